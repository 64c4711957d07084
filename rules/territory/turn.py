"""The steps of a turn that Joura and Conquest take alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.dice import Dice
from rules.events import Fact, Joined, Journal, Reached
from rules.games import SUBSTITUTE, why_absent
from rules.problems import Problem
from rules.rows import Adjustment, Order, PlayerId
from rules.table_dice import TableDice, ignored_table_dice
from rules.territory.inputs import TerritoryInputs, TerritoryOrder
from rules.territory.order import fix_order
from rules.territory.state import Benched, Returned, TerritoryState, TerritoryStateT, TileGiven
from rules.words import counted


@dataclass(frozen=True)
class TileAdjusted(Fact):
    """The organiser gives a tile away, or opens it."""

    row: Adjustment
    holder: PlayerId | None


@dataclass(frozen=True)
class NewPlayer(Fact):
    """G4: someone joins this side as a turn opens."""

    side: str


def check_turn(state: TerritoryState, inputs: TerritoryInputs) -> Iterator[Problem]:
    yield from _mistimed_orders(inputs)
    yield from ignored_table_dice(inputs)
    yield from _gifts_to_strangers(state, inputs)
    yield from _tiles_left_behind(state, inputs)


def give_tile(journal: Journal[TerritoryStateT], row: Adjustment) -> None:
    tile = str(row.value)
    holder = journal.state.owners[tile]
    concerned = filter(None, (row.player, holder))
    journal.tell(TileAdjusted(row, holder), "", concerned, TileGiven(tile, row.player))


def open_turn(
    journal: Journal[TerritoryStateT], inputs: TerritoryInputs, dice: Dice, table: TableDice
) -> bool:
    """Open the next turn as far as its order. Returns whether pairings are still to be made.

    They are not in a correction, which keeps the whole opening as it was issued.
    """
    if journal.repeat(inputs.issued):
        table.set_aside("challenge order", "entry")
        return False
    turn = journal.state.turn + 1
    journal.note(Reached("open", turn))
    for player in inputs.roster.joining(journal.state, turn):
        journal.tell(NewPlayer(player.side), "G4", [player.id], Joined(player.id))
    _bench_the_idle(journal, inputs.at(turn))
    fix_order(journal, inputs.at(turn), dice, table)
    return True


def _bench_the_idle(journal: Journal[TerritoryStateT], inputs: TerritoryInputs) -> None:
    """G8: bench those who have not played for Idle turns, and bring back those heard from."""
    state, limit = journal.state, inputs.settings.idle_turns
    if not (limit or state.benched):
        return
    closed = state.turn - 1
    last_game = {p: game.turn for game in state.games if not game.unplayed for p in game.players}
    gave_orders = {order.player for order in inputs.of(Order) if order.turn == closed}
    for player in inputs.roster.active(state, state.turn):
        idle_turns = closed - max(last_game.get(player, 0), state.expected_since[player] - 1)
        if player in state.benched:
            if not limit or not idle_turns or player in gave_orders:
                journal.tell(Returned(player), "G8", [player])
        elif limit and idle_turns >= limit:
            journal.tell(Benched(player, idle_turns), "G8", [player])


def _mistimed_orders(inputs: TerritoryInputs) -> Iterator[Problem]:
    for order in inputs.of(TerritoryOrder):
        if order.draft_picks and order.turn > 0:
            yield order.source.warning(
                "draft_picks", "The draft is over (J2).", "Draft picks count only with Turn 0."
            )
        if order.targets and order.turn == 0:
            yield order.source.warning(
                "targets", "Turn 0 has no conquests (J7).", "Give Targets a later Turn, or all."
            )


def _gifts_to_strangers(state: TerritoryState, inputs: TerritoryInputs) -> Iterator[Problem]:
    """Adjustments for someone who is not seated, and does not join as the next turn opens."""
    present = set(state.seated)
    if state.turn < inputs.settings.turns:
        present.update(player.id for player in inputs.roster.joining(state, state.turn + 1))
    for row in inputs.of(Adjustment):
        if row.player and row.player not in present:
            yield row.source.error("player", *why_absent(row.player, state, inputs.roster))


def _tiles_left_behind(state: TerritoryState, inputs: TerritoryInputs) -> Iterator[Problem]:
    next_turn = min(state.turn + 1, inputs.settings.turns)
    leavers = [player for player in inputs.roster if not player.plays_in(next_turn)]
    tiles = state.tile_counts() if leavers else {}
    for player in leavers:
        if held := tiles.get(player.id):
            yield player.source.warning(
                "last_turn",
                f"{player.name}'s last turn is {player.last_turn}, and their "
                f"{counted(held, 'tile')} will stay on the map (G4).",
                f'To hand a tile on, add a "give tile" row on Adjustments. {SUBSTITUTE}',
            )
