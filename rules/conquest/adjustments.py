"""C21, C22: what follows a closing's claims: land that is given up, and the organiser's word."""

from collections.abc import Iterator

from rules.conquest.banners import BannerPlaced
from rules.conquest.inputs import BANNERS, EVERYONE, NOT_STOCKS, TILES, ConquestOrder
from rules.conquest.play import OpenTurn, Play
from rules.conquest.state import Banner, Built, ConquestState, Gift, Granted, StocksChanged
from rules.conquest.tables import Amount
from rules.events import Fact, Outcome
from rules.problems import Problem
from rules.rows import Adjustment, PlayerId, Quantity, Tile
from rules.territory.state import TileGiven
from rules.territory.turn import give_tile


class GaveUp(Fact):
    """A player gives up a tile, which becomes open."""

    tile: Tile


class NothingToGiveUp(Fact):
    """A player is let off so many tiles."""

    tiles: int


class FeatureRemoved(Outcome, stored_as="FeatureRemoved"):
    """A tile loses a feature, whether or not it was built."""

    tile: Tile
    feature: str

    def apply(self, state: ConquestState) -> None:
        state.built[self.tile] = state.built.get(self.tile, frozenset()) - {self.feature}
        state.replaced[self.tile] = state.replaced.get(self.tile, frozenset()) | {self.feature}


class Adjusted(Fact):
    """A row of Adjustments is carried out."""

    row: Adjustment
    outcome: StocksChanged | Granted | Built | FeatureRemoved | BannerPlaced


def tiles_owed(turn: OpenTurn, player: PlayerId) -> int:
    """How many tiles the turn has so far called on the player to give up."""
    return max(0, -turn.earnings.total(player, TILES))


def to_give_up(turn: OpenTurn, player: PlayerId) -> list[Tile]:
    """The tiles as they would go: those under Give up, then the lowest Worth, then the last."""
    order = turn.inputs.orders(ConquestOrder, "give_up").get(player)
    free = turn.now.held[player] & turn.reach.takeable
    named = [tile for tile in order.give_up if tile in free] if order else []
    others = sorted(free, key=lambda tile: (turn.ground.worth(tile), -turn.board.places[tile]))
    return list(dict.fromkeys([*named, *others]))


def give_up_land(play: Play) -> None:
    """Open the tiles that each player owes, in the order."""
    orders = play.inputs.orders(ConquestOrder, "give_up")
    for player in play.active:
        owed = tiles_owed(play, player)
        tiles = to_give_up(play, player)[:owed] if owed else []
        for tile in tiles:
            is_named = player in orders and tile in orders[player].give_up
            play.tell(GaveUp(tile), "C21", [player], TileGiven(tile, None), by_job=not is_named)
            play.reach.transfer(tile, None)
        if len(tiles) < owed:
            play.tell(NothingToGiveUp(owed - len(tiles)), "C21", [player])


def check_adjustments(turn: OpenTurn) -> Iterator[Problem]:
    """Rows that name the wrong number of players, or give what no turn will use."""
    for row in turn.inputs.of(Adjustment):
        has_player, is_for_a_tile = row.player or row.group, row.change.endswith(" feature")
        if row.change == "give tile" and row.group:
            message = "A tile can be given to only one player (C22)."
            yield row.source.error("player", message, "Name one player, or nobody to make it open.")
        elif is_for_a_tile and has_player:
            why = "changes a tile, whoever holds it, so it takes no Player (C22)."
            yield row.source.error("player", f'"{row.change}" {why}', "Clear this cell.")
        elif not (has_player or is_for_a_tile or row.change == "give tile"):
            remedy = "Type a name, several with commas between, a side, or all."
            yield row.source.error("player", f'"{row.change}" needs a Player.', remedy)
        elif why := _why_idle(turn, row):
            yield _does_nothing(row, why)


def adjust(play: Play) -> None:
    """Carry out the rows of Adjustments, in row order."""
    for row in play.inputs.of(Adjustment):
        if _why_idle(play, row):
            continue
        players = _players_of(play, row)
        match row.value:
            case Quantity() as quantity:
                _add(play, row, players, quantity)
            case (int(number), tile):
                for player in players:
                    outcome = BannerPlaced(Banner(player, number, tile))
                    play.tell(Adjusted(row, outcome), "C22", [player], outcome)
            case (str(feature), tile):
                _change_feature(play, row, feature, tile)
            case _:
                give_tile(play.closing, row)
                play.reach.transfer(str(row.value), row.player)


def _players_of(turn: OpenTurn, row: Adjustment) -> list[PlayerId]:
    """Those whom the row names, with the active players of each side that it names."""
    roster = turn.roster
    named = {name for name in (row.player, *row.group) if name and name in roster}
    sides = set(roster.sides if EVERYONE in row.group else row.group) - named
    return roster.in_order(named.union(p for p in turn.active if roster.side_of[p] in sides))


def _add(play: Play, row: Adjustment, players: list[PlayerId], quantity: Quantity) -> None:
    state = play.state
    if len(players) == 1 and quantity.of not in NOT_STOCKS:
        change = state.stock_change(players[0], "adjustment", {quantity.of: quantity.amount})
        play.tell(Adjusted(row, change), "C22", players, change)
    elif players:
        turn = state.turn + 1 if quantity.of in NOT_STOCKS else state.turn
        granted = Granted(tuple(players), (Gift(quantity.of, Amount(quantity.amount), turn),))
        play.tell(Adjusted(row, granted), "C22", players, granted)


def _change_feature(play: Play, row: Adjustment, feature: str, tile: Tile) -> None:
    has_it, holder = feature in play.ground.sites[tile].features, play.state.owners[tile]
    if has_it == (row.change == "add feature"):
        why = f"{tile} has {feature} already" if has_it else f"{tile} has no {feature}"
        play.warn(_does_nothing(row, why))
        return
    gain = play.ground.gain
    outcome = FeatureRemoved(tile, feature) if has_it else gain(holder or "", tile, feature)
    play.tell(Adjusted(row, outcome), "C22", filter(None, [holder]), outcome)
    play.reach.refresh(tile)


def _why_idle(turn: OpenTurn, row: Adjustment) -> str:
    """Why nothing can come of the row, if it is for a next turn or for banners that there lack."""
    gives = row.value.of if isinstance(row.value, Quantity) else ""
    if gives in NOT_STOCKS and not turn.next_method:
        return f"{gives} count in the next turn, and there is none"
    method = turn.next_method or turn.settings.method
    if (gives == BANNERS or row.change == "move banner") and not method.has_banners:
        return f"Pairings is {method.name}, so there are no banners"
    return ""


def _does_nothing(row: Adjustment, why: str) -> Problem:
    message = f"This row does nothing, as {why} (C22)."
    return row.source.warning("value", message, "Mend it, or delete it.")
