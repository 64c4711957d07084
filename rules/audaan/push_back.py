"""A8: a player who has not played can be pushed back."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs, AudaanOrder
from rules.audaan.movement_points import Earnings
from rules.audaan.state import AudaanState, Path, PushedBack
from rules.corners import Corner
from rules.events import Fact, Journal
from rules.rows import PlayerId


@dataclass(frozen=True)
class Pushed(Fact):
    """Someone has named a player under Push back."""

    has_played: bool
    start: Corner
    end: Corner | None


def push_back(
    journal: Journal[AudaanState],
    inputs: AudaanInputs,
    course: Course,
    earned: Mapping[PlayerId, Earnings],
) -> None:
    roster = inputs.roster
    named_by: dict[PlayerId, set[PlayerId]] = {}
    for pusher, order in inputs.orders(AudaanOrder, "push_back").items():
        for player in order.push_back:
            if player == pusher:
                message = f"{roster.name(pusher)} cannot push themselves back (A8)."
                journal.problems.append(order.source.warning("push_back", message, "Name a rival."))
            elif pusher in earned and player in earned:
                named_by.setdefault(player, set()).add(pusher)

    for player in roster.in_order(named_by):
        way, has_played = journal.state.ways[player], bool(earned[player].games)
        shorter = () if has_played else way_if_pushed(way, inputs, course)
        pushed = Pushed(has_played, way[-1], shorter[-1] if shorter else None)
        outcome = PushedBack(player, shorter) if shorter else None
        journal.tell(pushed, "A8", [player, *roster.in_order(named_by[player])], outcome)


def way_if_pushed(way: Path, inputs: AudaanInputs, course: Course) -> Path:
    """A player's way after a push-back. It is empty if there is nowhere to go."""
    # Revision 0 of the rules let a push-back return a contest's loser to the spaceport.
    if len(way) < 2 or way[-2] not in course.finish or inputs.revision == 0:
        return way[:-1]
    neighbours = course.corners.neighbours[way[-1]]
    return (max(neighbours, key=course.edges_left.__getitem__),)
