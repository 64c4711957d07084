"""A7, A8: losing ground, by a contest for a spaceport corner or for not having played."""

from collections.abc import Mapping, Sequence

from rules.audaan.course import Course
from rules.audaan.earnings import MovementPoints
from rules.audaan.inputs import AudaanInputs, AudaanOrder
from rules.audaan.state import AudaanClosing, AudaanState, Path, PushedBack, Retreat
from rules.events import Fact
from rules.games import Duel
from rules.hexagons import Corner
from rules.rows import PlayerId, Report
from rules.words import grouped, listed


class ContestOpen(Fact):
    """Players stand on one spaceport corner as a turn opens."""

    corner: Corner


class ContestLost(Fact):
    """A game pushes its loser off a contested corner."""

    corner: Corner
    winner: PlayerId
    loser: PlayerId
    retreat: Path


def contests(
    state: AudaanState, inputs: AudaanInputs, turn: int | None = None
) -> dict[Corner, list[PlayerId]]:
    """The spaceport corners that are shared by players of the open turn, or of this one."""
    if not state.is_running:
        return {}
    standing = grouped(inputs.roster.active(state, turn or state.turn), state.position)
    finish = sorted(inputs.derived(Course).finish)
    return {corner: standing[corner] for corner in finish if len(standing[corner]) > 1}


def settle_contests(closing: AudaanClosing, games: Sequence[Duel[Report]]) -> None:
    for_corners = contests(closing.state, closing.inputs).values()
    for game in games:
        for rivals in for_corners:
            if game.winner in rivals and game.loser in rivals:
                rivals.remove(game.loser)
                _push_off(closing, game)


def _push_off(closing: AudaanClosing, game: Duel[Report]) -> None:
    state, inputs, course = closing.state, closing.inputs, closing.inputs.derived(Course)
    occupied = set(map(state.position, inputs.roster.active(state, state.turn)))
    corner, loser = state.position(game.loser), inputs.roster.name(game.loser)
    if not inputs.settings.loser_may_take_a_spaceport_corner:
        occupied |= course.finish
    for ring in course.corners.rings([corner]):
        if nearest := {end: path for end, path in ring.items() if end not in occupied}:
            break
    else:
        closing.tell(ContestLost(corner, game.winner, game.loser, ()), "A7", game.players)
        return

    order = inputs.orders(AudaanOrder, "retreat_to").get(game.loser)
    wish = order.retreat_to if order else None
    usual = min(nearest, key=lambda end: (end not in course.finish, end))
    end = wish if wish and wish in nearest else usual
    if order and end != wish:
        instead = f"so {loser} retreats to {end}"
        message = f"Corner {wish} is not among the nearest free corners, {instead} (A7)."
        remedy = f"The choice is {listed(sorted(nearest), 'or')}."
        closing.problems.append(order.source.warning("retreat_to", message, remedy))
    fact = ContestLost(corner, game.winner, game.loser, nearest[end])
    by_job = end != wish and len(nearest) > 1
    closing.tell(fact, "A7", game.players, Retreat(game.loser, nearest[end]), by_job=by_job)


class Pushed(Fact):
    """Someone has named a player under Push back."""

    has_played: bool
    start: Corner
    end: Corner | None


def push_back(closing: AudaanClosing, earned: Mapping[PlayerId, MovementPoints]) -> None:
    inputs, roster = closing.inputs, closing.roster
    named_by: dict[PlayerId, set[PlayerId]] = {}
    for pusher, order in inputs.orders(AudaanOrder, "push_back").items():
        for player in order.push_back:
            if player == pusher:
                message = f"{roster.name(pusher)} cannot push themselves back (A8)."
                closing.problems.append(order.source.warning("push_back", message, "Name a rival."))
            elif pusher in earned and player in earned:
                named_by.setdefault(player, set()).add(pusher)

    for player in roster.in_order(named_by):
        way, has_played = closing.state.ways[player], bool(earned[player].games)
        shorter = () if has_played else way_if_pushed(way, inputs)
        pushed = Pushed(has_played, way[-1], shorter[-1] if shorter else None)
        outcome = PushedBack(player, shorter) if shorter else None
        closing.tell(pushed, "A8", [player, *roster.in_order(named_by[player])], outcome)


def way_if_pushed(way: Path, inputs: AudaanInputs) -> Path:
    """A player's way after a push-back. It is empty if there is nowhere to go."""
    course = inputs.derived(Course)
    # Revision 0 of the rules let a push-back return a contest's loser to the spaceport.
    if len(way) < 2 or way[-2] not in course.finish or inputs.revision == 0:
        return way[:-1]
    neighbours = course.corners.neighbours[way[-1]]
    return (max(neighbours, key=course.edges_left.__getitem__),)
