"""A13: who has escaped when the last turn closes."""

from rules.audaan.contests import contests
from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState
from rules.events import Journal, Reached


def end_or_play_off(journal: Journal[AudaanState], inputs: AudaanInputs, course: Course) -> None:
    state, roster = journal.state, inputs.roster
    staying = roster.active(state, state.turn + 1)
    if contests(state, staying, course):
        text = "A spaceport corner is still contested, so the campaign goes on to a play-off."
        journal.tell(text, "A13", (), Reached("playoff", state.turn + 1))
        return
    arrived = [p for p in roster.active(state, state.turn) if state.position(p) in course.finish]
    claimed = {state.position(player) for player in staying}
    yielding = [p for p in arrived if p not in staying and state.position(p) in claimed]
    for player in yielding:
        text = (
            f"{roster.name(player)} is not staying for a play-off, and so gives up corner "
            f"{state.position(player)}."
        )
        journal.tell(text, "A13, G4", [player])
    winners = tuple(player for player in arrived if player not in yielding)
    text = "Nobody has reached the spaceport, so nobody wins."
    if winners:
        verdict = "is on the spaceport, and wins"
        if len(winners) > 1:
            verdict = "are on the spaceport, and win"
        text = f"{roster.listed(winners)} {verdict} the campaign."
    journal.tell(text, "A13", winners, Reached("finished", state.turn, winners))
