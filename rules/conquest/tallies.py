"""C20: what can be wrong with the figures that players report, and who leads for each title."""

from collections.abc import Iterator

from rules.conquest.inputs import ConquestOrder
from rules.conquest.play import OpenTurn
from rules.conquest.state import Kept
from rules.events import Fact
from rules.games import highest
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId, Row

COUNTED_FOR_AWARDS = ("tiles", "games", "wins", "captures")


class Award(Row, stored_as="Awards"):
    """A row of Awards."""

    title: str
    most: str
    """One of COUNTED_FOR_AWARDS, or a stock."""


class Awarded(Kept, Fact, stored_as="Awarded"):
    """A title goes to those who have most of something, who may be nobody."""

    title: str
    most: str
    players: tuple[PlayerId, ...]
    count: int


def check_order_tallies(turn: OpenTurn) -> Iterator[Problem]:
    """Figures on Orders that no turn would pay for."""
    for order in turn.inputs.of(ConquestOrder):
        title = next((title for title, figure in order.tallies if figure), None)
        if title is None:
            continue
        if order.turn == EVERY_TURN:
            report = order.source.error if turn.state.is_running else order.source.warning
            message = f"A row with {title} cannot have Turn all (C20)."
            yield report("turn", message, "Give it a turn's number.")
        elif not turn.state.is_running:
            message = f"{title} counts for nothing in turn 0, since set-up pays no tallies (C16)."
            yield order.source.warning("turn", message, "To have it count, type 1.")
        elif order.player not in turn.active:
            name = turn.roster.name(order.player)
            message = f"{name} is not playing in this turn, so {title} counts for nothing (C2)."
            yield order.source.warning("turn", message, "Mend the Turn, or delete the row.")


def leaders(turn: OpenTurn) -> list[Awarded]:
    """For each title, the active players who have most so far."""
    state, leading = turn.state, []
    for award in turn.inputs.of(Award):
        counts, active = state.counts(award.most), turn.roster.in_order(turn.active)
        players = highest({player: counts[player] for player in active if counts[player] > 0})
        most = counts[players[0]] if players else 0
        leading.append(Awarded(award.title, award.most, players, most))
    return leading


def title_holders(turn: OpenTurn) -> list[Awarded]:
    """As they were given at the end, or else as they stand."""
    return turn.state.of(Awarded) if turn.state.phase == "finished" else leaders(turn)
