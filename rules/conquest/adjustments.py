"""C21, C22: what follows a closing's claims: land that is given up, and the organiser's word."""

from collections.abc import Iterator

from rules.conquest.claims import Reach
from rules.conquest.closing import Closing
from rules.conquest.earnings import Earnings
from rules.conquest.inputs import (
    BANNERS,
    EVERYONE,
    NOT_STOCKS,
    TILES,
    Amount,
    ConquestInputs,
    ConquestOrder,
)
from rules.conquest.state import (
    Banner,
    BannerPlaced,
    Built,
    ConquestState,
    FeatureRemoved,
    Gift,
    Granted,
    StocksChanged,
)
from rules.events import Fact
from rules.problems import Problem
from rules.rows import Adjustment, PlayerId, Quantity, Tile
from rules.territory.state import TileGiven
from rules.territory.turn import give_tile

_FOR_A_TILE = ("add feature", "remove feature")


class GaveUp(Fact):
    """A player gives up a tile, which becomes open."""

    tile: Tile


class NothingToGiveUp(Fact):
    """A player is let off so many tiles."""

    tiles: int


class Adjusted(Fact):
    """A row of Adjustments is carried out."""

    row: Adjustment
    outcome: StocksChanged | Granted | Built | FeatureRemoved | BannerPlaced


def tiles_owed(player: PlayerId, earnings: Earnings) -> int:
    """How many tiles the turn has so far called on the player to give up."""
    return max(0, -earnings.total(player, TILES))


def to_give_up(player: PlayerId, owed: int, inputs: ConquestInputs, reach: Reach) -> list[Tile]:
    """The tiles that would go: those under Give up, then the lowest Worth, then the last."""
    order = inputs.orders(ConquestOrder, "give_up").get(player)
    free = set(filter(reach.is_takeable, reach.now.held[player]))
    named = [tile for tile in order.give_up if tile in free] if order else []
    places = inputs.board.places
    others = sorted(free, key=lambda tile: (reach.ground.worth(tile), -places[tile]))
    return list(dict.fromkeys([*named, *others]))[:owed]


def give_up_land(closing: Closing, reach: Reach, earnings: Earnings) -> None:
    """Open the tiles that each player owes, in the order."""
    orders = closing.inputs.orders(ConquestOrder, "give_up")
    for player in earnings.active():
        owed = tiles_owed(player, earnings)
        if not owed:
            continue
        tiles = to_give_up(player, owed, closing.inputs, reach)
        for tile in tiles:
            is_named = player in orders and tile in orders[player].give_up
            closing.tell(GaveUp(tile), "C21", [player], TileGiven(tile, None), by_job=not is_named)
            reach.transfer(tile, None)
        if len(tiles) < owed:
            closing.tell(NothingToGiveUp(owed - len(tiles)), "C21", [player])


def check_adjustments(state: ConquestState, inputs: ConquestInputs) -> Iterator[Problem]:
    """Rows that name the wrong number of players, or give what no turn will use."""
    for row in inputs.of(Adjustment):
        if fault := _fault_in_player(row):
            yield row.source.error("player", *fault)
        elif why := _why_idle(row, state, inputs):
            yield _does_nothing(row, why)


def adjust(closing: Closing, reach: Reach) -> None:
    """Carry out the rows of Adjustments, in row order."""
    for row in closing.inputs.of(Adjustment):
        if _why_idle(row, closing.state, closing.inputs):
            continue
        players = _players_of(row, closing.state, closing.inputs)
        match row.value:
            case Quantity() as quantity:
                _add(closing, row, players, quantity)
            case (int(number), tile):
                for player in players:
                    outcome = BannerPlaced(Banner(player, number, tile))
                    closing.tell(Adjusted(row, outcome), "C22", [player], outcome)
            case (str(feature), tile):
                _change_feature(closing, row, feature, tile, reach)
            case _:
                give_tile(closing, row)
                reach.transfer(str(row.value), row.player)


def _players_of(row: Adjustment, state: ConquestState, inputs: ConquestInputs) -> list[PlayerId]:
    """Those whom the row names, with the active players of each side that it names."""
    roster = inputs.roster
    named = {name for name in (row.player, *row.group) if name and name in roster}
    sides = set(roster.sides if EVERYONE in row.group else row.group) - named
    active = roster.active(state, state.turn)
    return roster.in_order(named.union(p for p in active if roster.side_of[p] in sides))


def _add(closing: Closing, row: Adjustment, players: list[PlayerId], quantity: Quantity) -> None:
    state = closing.state
    if len(players) == 1 and quantity.of not in NOT_STOCKS:
        change = closing.stock_change(players[0], "adjustment", {quantity.of: quantity.amount})
        closing.tell(Adjusted(row, change), "C22", players, change)
    elif players:
        turn = state.turn + 1 if quantity.of in NOT_STOCKS else state.turn
        granted = Granted(tuple(players), (Gift(quantity.of, Amount(quantity.amount), turn),))
        closing.tell(Adjusted(row, granted), "C22", players, granted)


def _change_feature(
    closing: Closing, row: Adjustment, feature: str, tile: Tile, reach: Reach
) -> None:
    has_it, is_added = feature in reach.ground.sites[tile].features, row.change == "add feature"
    if has_it == is_added:
        why = f"{tile} has {feature} already" if has_it else f"{tile} has no {feature}"
        closing.problems.append(_does_nothing(row, why))
        return
    holder = closing.state.owners[tile]
    outcome: Built | FeatureRemoved = FeatureRemoved(tile, feature)
    if is_added:
        outcome = reach.ground.gain(holder or "", tile, feature)
    closing.tell(Adjusted(row, outcome), "C22", filter(None, [holder]), outcome)
    reach.refresh(tile)


def _fault_in_player(row: Adjustment) -> tuple[str, str] | None:
    """A message and a remedy, if the Player does not suit the Change."""
    has_player = bool(row.player or row.group)
    if row.change == "give tile":
        message = "A tile can be given to only one player (C22)."
        return (message, "Name one player, or nobody to make it open.") if row.group else None
    if row.change in _FOR_A_TILE:
        message = f'"{row.change}" changes a tile, whoever holds it, so it takes no Player (C22).'
        return (message, "Clear this cell.") if has_player else None
    remedy = "Type a name, several with commas between, a side, or all."
    return None if has_player else (f'"{row.change}" needs a Player.', remedy)


def _why_idle(row: Adjustment, state: ConquestState, inputs: ConquestInputs) -> str:
    """Why nothing can come of the row, if it is for a next turn or for banners that there lack."""
    gives = row.value.of if isinstance(row.value, Quantity) else ""
    is_last = state.turn >= inputs.settings.turns
    if gives in NOT_STOCKS and is_last:
        return f"{gives} count in the next turn, and there is none"
    method = (inputs if is_last else inputs.at(state.turn + 1)).settings.method
    if (gives == BANNERS or row.change == "move banner") and not method.has_banners:
        return f"Pairings is {method.name}, so there are no banners"
    return ""


def _does_nothing(row: Adjustment, why: str) -> Problem:
    message = f"This row does nothing, as {why} (C22)."
    return row.source.warning("value", message, "Mend it, or delete it.")
