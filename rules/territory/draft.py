"""J2, J15, C3: who holds which tile when the campaign begins."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from rules.dice import roll_off
from rules.events import Fact, Joined
from rules.problems import Problem
from rules.rows import BoardTile, PlayerId, Tile
from rules.territory.inputs import TerritoryInputs, TerritoryOrder
from rules.territory.picks import DraftPlan, FreeLand, Reason
from rules.territory.state import (
    BoardLaid,
    NextInOrder,
    TerritoryClosing,
    TerritoryState,
    TileGiven,
)
from rules.words import counted, listed

_WISHED: Reason = "wish"


class PlaceInDraft(Fact):
    """A player's place in the draft order."""

    place: int


class Picked(Fact):
    """A pick of the draft."""

    round: int
    tile: Tile
    reason: Reason
    prize_name: str


class LeftOpen(Fact):
    """The tiles that nobody drafted."""

    tiles: tuple[Tile, ...]


def is_typed(inputs: TerritoryInputs) -> bool:
    """Whether the club has drafted at the table, and filled in Owner on Board."""
    return any(row.owner for row in inputs.tiles.values())


def check_draft(inputs: TerritoryInputs, tiles_each: int | None = None) -> Iterator[Problem]:
    players = [player.id for player in inputs.roster if player.plays_in(1)]
    needed = len(players) * (1 if tiles_each is None else tiles_each)
    if is_typed(inputs):
        yield from _check_typed_board(inputs, players)
    elif len(inputs.tiles) < needed:
        yield inputs.first_source(BoardTile).error(
            "tile",
            f"{counted(len(inputs.tiles), 'tile')} cannot be shared among {len(players)} players"
            f"{f' at {tiles_each} each' if tiles_each else ''} (J2).",
            f"List at least {needed} tiles on Board"
            f"{', or lower Starting tiles on Settings' if tiles_each else ''}.",
        )


def _check_typed_board(inputs: TerritoryInputs, players: list[PlayerId]) -> Iterator[Problem]:
    owned = [row for row in inputs.tiles.values() if row.owner]
    shares = dict.fromkeys(players, 0)
    for row in owned:
        if row.owner in shares:
            shares[row.owner] += 1
        else:
            yield row.source.error(
                "owner",
                f"{inputs.roster.name(row.owner or '')} owns {row.tile}, but has Last turn 0 (G4).",
                "Give the tile to someone who plays, or clear that Last turn.",
            )
    if len(set(shares.values())) > 1:
        held = (f"{inputs.roster.name(player)} {share}" for player, share in shares.items())
        yield owned[0].source.warning(
            "owner",
            f"The Owners typed on Board give unequal shares: {listed(held, most=12)} (J2).",
            "The board stands as typed. For a draft, Owner must be empty at set-up.",
        )
    for order in inputs.orders(TerritoryOrder, "draft_picks").values():
        yield order.source.warning(
            "draft_picks",
            "These picks are not used, because Owners are typed on Board (J2).",
            "For a draft, Owner must be empty at set-up.",
        )


def share_out(
    closing: TerritoryClosing, plan: DraftPlan, *, most_by_job: int | None = None
) -> None:
    """Seat the players and draft, going on from wherever a live draft has got to.

    With `most_by_job`, the draft stops once the job would have to make more picks than that.
    """
    state, inputs = closing.state, closing.inputs
    if state.owners:
        closing.table.set_aside("draft order")
    else:
        _lay_board(closing)
    if not state.order:
        return

    land = FreeLand(inputs.board, plan, len(state.order))
    for player, home in state.first_picks.items():
        land.take(home, player)
    for held, owner in state.owners.items():
        if owner and held in land.free:
            land.take(held, owner)
    wishes = inputs.orders(TerritoryOrder, "draft_picks")
    for number, (round_number, player) in enumerate(picks_to_come(state, inputs, plan)):
        picks = wishes[player].draft_picks if player in wishes else ()
        wished = next((tile for tile in picks if tile in land.free), None)
        is_waited_for = most_by_job is not None and number >= most_by_job
        if is_waited_for and not wished and inputs.roster[player].plays_in(1):
            return
        tile, reason = (wished, _WISHED) if wished else land.sensible_pick(player)
        land.take(tile, player)
        picked = Picked(round_number, tile, reason, plan.prize_name)
        closing.tell(picked, "J2", [player], TileGiven(tile, player), by_job=not wished)
    if land.free and most_by_job is None:
        closing.tell(LeftOpen(tuple(land.free)), "J2")


def picks_to_come(
    state: TerritoryState, inputs: TerritoryInputs, plan: DraftPlan
) -> list[tuple[int, PlayerId]]:
    """The round and player of each pick that is still to be made."""
    if not state.order:
        return []
    rounds = len(inputs.tiles) // len(state.order)
    if plan.tiles_each is not None:
        rounds = min(rounds, plan.tiles_each)
    made: Counter[PlayerId] = state.tile_counts()
    picks = []
    for round_number in range(1, rounds + 1):
        is_reversed = inputs.settings.draft == "snake" and round_number % 2 == 0
        order = reversed(state.order) if is_reversed else state.order
        picks += [(round_number, player) for player in order if made[player] < round_number]
    return picks


def _lay_board(closing: TerritoryClosing) -> None:
    for newcomer in closing.roster.joining(closing.state, 1):
        closing.note(Joined(newcomer.id))
    board = BoardLaid({tile: row.owner for tile, row in closing.inputs.tiles.items()})
    if is_typed(closing.inputs):
        closing.tell(board, "J2")
        return
    closing.note(board)
    players = closing.roster.active(closing.state, 1)
    order = roll_off(players, partial(closing.roll, "draft order", count=2))
    for place, (player, rolls) in enumerate(order.items(), 1):
        closing.tell(PlaceInDraft(place), "J2, D3", [player], NextInOrder(player), rolls)
