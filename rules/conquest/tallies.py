"""C20: what can be wrong with the figures that players report, and who leads for each title."""

from collections.abc import Iterator

from rules.conquest.closing import Closing
from rules.conquest.inputs import Award, ConquestInputs, ConquestOrder
from rules.conquest.state import Awarded, ConquestState
from rules.games import highest
from rules.problems import Problem
from rules.rows import EVERY_TURN

COUNTED_FOR_AWARDS = ("tiles", "games", "wins", "captures")


def check_order_tallies(state: ConquestState, inputs: ConquestInputs) -> Iterator[Problem]:
    """Figures on Orders that no turn would pay for."""
    for order in inputs.of(ConquestOrder):
        title = next((title for title, figure in order.tallies if figure), None)
        if title is None:
            continue
        if order.turn == EVERY_TURN:
            report = order.source.error if state.is_running else order.source.warning
            message = f"A row with {title} cannot have Turn all (C20)."
            yield report("turn", message, "Give it a turn's number.")
        elif not state.is_running:
            message = f"{title} counts for nothing in turn 0, since set-up pays no tallies (C16)."
            yield order.source.warning("turn", message, "To have it count, type 1.")
        elif order.player not in inputs.roster.active(state, state.turn):
            name = inputs.roster.name(order.player)
            message = f"{name} is not playing in this turn, so {title} counts for nothing (C2)."
            yield order.source.warning("turn", message, "Mend the Turn, or delete the row.")


def leaders(state: ConquestState, inputs: ConquestInputs) -> list[Awarded]:
    """For each title, the active players who have most so far or, at the end, those who won it."""
    if state.phase == "finished":
        return state.titles
    return [_leading(award, state, inputs) for award in inputs.of(Award)]


def give_titles(closing: Closing) -> None:
    """As the campaign ends."""
    for award in closing.inputs.of(Award):
        awarded = _leading(award, closing.state, closing.inputs)
        closing.tell(awarded, "C20", awarded.players)


def _leading(award: Award, state: ConquestState, inputs: ConquestInputs) -> Awarded:
    counts, active = state.counts(award.most), inputs.roster.active(state, state.turn)
    players = highest({player: counts[player] for player in active if counts[player] > 0})
    return Awarded(award.title, award.most, players, counts[players[0]] if players else 0)
