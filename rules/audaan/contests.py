"""A7: two on one spaceport corner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs, AudaanOrder
from rules.audaan.state import AudaanState, Path, Retreat
from rules.corners import Corner
from rules.events import Fact, Journal
from rules.games import Game
from rules.rows import DRAW, PlayerId, Report
from rules.words import listed


@dataclass(frozen=True)
class ContestOpen(Fact):
    """Players stand on one spaceport corner as a turn opens."""

    corner: Corner


@dataclass(frozen=True)
class ContestLost(Fact):
    """A game pushes its loser off a contested corner."""

    corner: Corner
    winner: PlayerId
    loser: PlayerId
    retreat: Path


def contests(
    state: AudaanState, players: Sequence[PlayerId], course: Course
) -> dict[Corner, list[PlayerId]]:
    standing: dict[Corner, list[PlayerId]] = {corner: [] for corner in sorted(course.finish)}
    for player in players:
        if state.position(player) in standing:
            standing[state.position(player)].append(player)
    return {corner: rivals for corner, rivals in standing.items() if len(rivals) > 1}


def open_contests(state: AudaanState, inputs: AudaanInputs) -> dict[Corner, list[PlayerId]]:
    if not state.is_running:
        return {}
    return contests(state, inputs.roster.active(state, state.turn), Course(inputs))


def settle_contests(
    journal: Journal[AudaanState],
    inputs: AudaanInputs,
    course: Course,
    games: Sequence[Game[Report]],
) -> None:
    state = journal.state
    players = inputs.roster.active(state, state.turn)
    for_corners = contests(state, players, course).values()
    orders = inputs.orders(AudaanOrder, "retreat_to")
    for game in games:
        for rivals in for_corners:
            if game.winner != DRAW and game.winner in rivals and game.loser in rivals:
                rivals.remove(game.loser)
                occupied = {state.position(player) for player in players}
                _push_off(journal, inputs, course, game, occupied, orders.get(game.loser))


def _push_off(
    journal: Journal[AudaanState],
    inputs: AudaanInputs,
    course: Course,
    game: Game[Report],
    occupied: set[Corner],
    order: AudaanOrder | None,
) -> None:
    corner = journal.state.position(game.loser)
    loser = inputs.roster.name(game.loser)
    if not inputs.settings.loser_may_take_a_spaceport_corner:
        occupied = occupied | course.finish
    for ring in _rings(course, corner):
        if nearest := {end: path for end, path in ring.items() if end not in occupied}:
            break
    else:
        journal.tell(ContestLost(corner, game.winner, game.loser, ()), "A7", game.players)
        return

    wish = order.retreat_to if order else None
    usual = min(nearest, key=lambda end: (end not in course.finish, end))
    end = wish if wish and wish in nearest else usual
    if order and end != wish:
        journal.problems.append(
            order.source.warning(
                "retreat_to",
                f"Corner {wish} is not among the nearest free corners, so {loser} retreats to "
                f"{end} (A7).",
                f"The choice is {listed(sorted(nearest), 'or')}.",
            )
        )
    journal.tell(
        ContestLost(corner, game.winner, game.loser, nearest[end]),
        "A7",
        game.players,
        Retreat(game.loser, nearest[end]),
        by_job=end != wish and len(nearest) > 1,
    )


def _rings(course: Course, start: Corner) -> Iterator[dict[Corner, Path]]:
    """The corners one edge away, then two…, each with its way by the lowest corner numbers."""
    seen = {start}
    ring: dict[Corner, Path] = {start: ()}
    while ring:
        further: dict[Corner, Path] = {}
        for corner, path in ring.items():
            for near in course.corners.neighbours[corner]:
                if near not in seen:
                    seen.add(near)
                    further[near] = (*path, near)
        yield (ring := further)
