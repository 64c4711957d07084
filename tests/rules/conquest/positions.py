"""Conquest positions, drawn as text. A to D are Red, E to H are Blue, and the rest play alone."""

from dataclasses import replace

from rules.conquest import turn
from rules.conquest.inputs import ConquestOrder, ConquestReport, Settings
from rules.conquest.state import Attempted, ConquestState
from rules.conquest.tables import Amount, Claim, Earning, RollTableRow, Terrain
from rules.rows import DRAW, BoardTile, DatedSetting, Quantity
from tests.rules.joura.positions import board
from tests.rules.play import OPEN_TURN, Campaign, player, table_roll


def recruit(name, **cells):
    return player(name, side="Red" if name < "E" else "Blue" if name < "I" else name, **cells)


def earning(paid_for, gives, amount=1, **cells):
    amount = amount if isinstance(amount, Amount) else Amount(amount)
    return Earning(paid_for=paid_for, gives=gives, amount=amount, **cells)


def rolls_on(paid_for, table, times=1, **cells):
    return earning(paid_for, table, times, is_a_table=True, **cells)


def result(table, name="", gives="", amount=1, **cells):
    amount = amount if isinstance(amount, Amount) else Amount(amount)
    return RollTableRow(table=table, name=name, gives=gives, amount=amount, **cells)


def faces_for(table, who, *faces, **moment):
    return replace(table_roll(table, who, *faces), **moment)


def claim(take="loser's", where="adjacent", **cells):
    return Claim(take=take, where=where, **cells)


def stake(take="loser's", where="adjacent", **cells):
    return claim(take, where, cost="stake", **cells)


def feature(name, price="", **cells):
    return Terrain(feature=name, price=quantity(price) if price else None, **cells)


def quantity(text):
    amount, of = text.split()
    return Quantity(int(amount), of)


def from_turn(number, **setting):
    [(name, value)] = setting.items()
    return DatedSetting(setting=name, value=value, from_turn=number)


def territory(name, owner=None, borders=""):
    return BoardTile(tile=name, owner=owner, borders=tuple(borders.split()))


STAKES = (stake("open"), stake("loser's"))


def before_setup(tiles, *tables, players="Ann Eve", key="key", **settings):
    """Without rows of Claims, a win gives a claim on a bordering tile of the loser's."""
    tiles = board(tiles) if isinstance(tiles, str) else tiles
    if not any(isinstance(row, Claim) for row in tables):
        tables = (*tables, claim())
        if not any(isinstance(row, Earning) and row.gives == "claims" for row in tables):
            tables = (*tables, earning("win", "claims"))
    rows = [*tables, *map(recruit, players.split()), *tiles]
    return Campaign(turn, ConquestState(), Settings(**settings), rows, key)


def position(tiles, *tables, orders=(), players="Ann Eve", **settings):
    """With turn 1 open. Of those with as much land, whoever is named first goes first."""
    totals = [(6, 6), (6, 5), (5, 5), (5, 4), (4, 4), (4, 3)]
    rolls = [
        table_roll("challenge order", name, *faces)
        for name, faces in zip(players.split(), totals, strict=False)
    ]
    return before_setup(tiles, *tables, players=players, **settings).close(*orders, *rolls)


def game(ones, others, winners="", targets="", **cells):
    return ConquestReport(
        turn=OPEN_TURN,
        player=tuple(ones.split()),
        opponent=tuple(others.split()),
        winner=(DRAW,) if winners == "draw" else tuple(winners.split()),
        targets=tuple(targets.split()),
        **cells,
    )


def win(winners, losers, *dice, **cells):
    return game(winners, losers, winners, dice=dice, **cells)


def draw(ones, others, **cells):
    return game(ones, others, "draw", **cells)


def order(who, turn=OPEN_TURN, **cells):
    lists = ("targets", "attack_next", "challenge_next", "draft_picks", "retreat_to", "give_up")
    cells |= {name: tuple(cells[name].split()) for name in lists if name in cells}
    return ConquestOrder(turn=turn, player=who, **cells)


def attacks(**tiles):
    return [order(who, attack_next=tile) for who, tile in tiles.items()]


def targets_in(offers):
    return {tile: offer.target(tile) for offer in offers for tile in offer.tiles}


def tries(campaign, *fields):
    """Of each try for a tile in the latest closing, one field or a tuple of several."""
    fields = fields or ("tile",)
    found = [tuple(getattr(each, f) for f in fields) for each in campaign.outcomes(Attempted)]
    return found if len(fields) > 1 else [value for (value,) in found]


def pairings(campaign):
    """The open turn's, each as its stake and its players, challenger first."""
    return [(p.stake, " ".join(p.players)) for p in campaign.state.pairings]


def stocks(campaign, stock):
    return {who: total for (who, of), total in campaign.state.stocks.items() if of == stock}


def issued(campaign):
    """How the latest closing opened the next turn, as a correction is given it."""
    return [event for event in campaign.events if event.turn == campaign.state.turn]
