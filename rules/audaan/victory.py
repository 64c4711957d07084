"""A13: who has escaped when the last turn closes."""

from collections.abc import Sequence

from rules.audaan.contests import contests
from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState
from rules.events import Journal, Reached
from rules.inputs import Roster
from rules.rows import PlayerId


def end_or_play_off(journal: Journal[AudaanState], inputs: AudaanInputs, course: Course) -> None:
    state, roster = journal.state, inputs.roster
    if contests(state, roster.active(state, state.turn + 1), course):
        text = "A spaceport corner is still contested, so the campaign goes on to a play-off."
        journal.tell(text, "A13", (), Reached("playoff", state.turn + 1))
        return
    # Other people's play-offs cost nobody a corner that they held when the last turn closed.
    finishers = roster.active(state, min(state.turn, inputs.settings.turns))
    arrived = [player for player in finishers if state.position(player) in course.finish]

    def stays_until(player: PlayerId) -> int:
        return min(roster[player].last_turn or state.turn + 1, state.turn + 1)

    longest = {state.position(p): stays_until(p) for p in sorted(arrived, key=stays_until)}
    yielding = [p for p in arrived if stays_until(p) < longest[state.position(p)]]
    for player in yielding:
        text = (
            f"{roster.name(player)} is not staying for a play-off, and so gives up corner "
            f"{state.position(player)}."
        )
        journal.tell(text, "A13, G4", [player])
    winners = tuple(player for player in arrived if player not in yielding)
    journal.tell(verdict(winners, roster), "A13", winners, Reached("finished", state.turn, winners))


def verdict(winners: Sequence[PlayerId], roster: Roster) -> str:
    if not winners:
        return "Nobody has reached the spaceport, so nobody wins."
    if len(winners) == 1:
        return f"{roster.listed(winners)} is on the spaceport, and wins the campaign."
    return f"{roster.listed(winners)} are on the spaceport, and win the campaign."
