"""A13: who has escaped when the last turn closes."""

from rules.audaan.contests import contests
from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState
from rules.events import Journal, Reached


def end_or_play_off(journal: Journal[AudaanState], inputs: AudaanInputs, course: Course) -> None:
    state, roster = journal.state, inputs.roster
    if contests(state, roster.active(state, state.turn + 1), course):
        text = "A spaceport corner is still contested, so the campaign goes on to a play-off."
        journal.tell(text, "A13", (), Reached("playoff", state.turn + 1))
        return
    winners = tuple(
        p for p in roster.active(state, state.turn) if state.position(p) in course.finish
    )
    text = "Nobody has reached the spaceport, so nobody wins."
    if winners:
        text = f"On the spaceport, and winning the campaign: {roster.listed(winners)}."
    journal.tell(text, "A13", winners, Reached("finished", state.turn, winners))
