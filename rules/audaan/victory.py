"""A13: who has escaped when the last turn closes."""

from dataclasses import dataclass

from rules.audaan.contests import contests
from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState
from rules.corners import Corner
from rules.events import Fact, Journal, Reached
from rules.rows import PlayerId


@dataclass(frozen=True)
class PlayOffNeeded(Fact):
    """The last turn has closed with a contest still open."""


@dataclass(frozen=True)
class CornerYielded(Fact):
    """A player leaves rather than play off for their corner."""

    corner: Corner


@dataclass(frozen=True)
class Escaped(Fact):
    """Those who end the campaign on the spaceport."""

    winners: tuple[PlayerId, ...]


def end_or_play_off(journal: Journal[AudaanState], inputs: AudaanInputs, course: Course) -> None:
    state, roster = journal.state, inputs.roster
    if contests(state, roster.active(state, state.turn + 1), course):
        journal.tell(PlayOffNeeded(), "A13", (), Reached("playoff", state.turn + 1))
        return
    # Other people's play-offs cost nobody a corner that they held when the last turn closed.
    finishers = roster.active(state, min(state.turn, inputs.settings.turns))
    arrived = [player for player in finishers if state.position(player) in course.finish]

    def stays_until(player: PlayerId) -> int:
        return min(roster[player].last_turn or state.turn + 1, state.turn + 1)

    longest = {state.position(p): stays_until(p) for p in sorted(arrived, key=stays_until)}
    yielding = [p for p in arrived if stays_until(p) < longest[state.position(p)]]
    for player in yielding:
        journal.tell(CornerYielded(state.position(player)), "A13, G4", [player])
    winners = tuple(player for player in arrived if player not in yielding)
    journal.tell(Escaped(winners), "A13", winners, Reached("finished", state.turn, winners))
