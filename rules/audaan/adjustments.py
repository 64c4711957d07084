"""The organiser's last word in Au'daan."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.audaan.inputs import AudaanInputs
from rules.audaan.state import AudaanState, Experience, Placed
from rules.corners import Corner
from rules.events import Fact, Journal
from rules.games import why_absent
from rules.problems import Problem
from rules.rows import Adjustment


@dataclass(frozen=True)
class Adjusted(Fact):
    """A row of Adjustments, with the player's corner before it and their XP after."""

    row: Adjustment
    corner: Corner
    xp: int


def check_adjustments(state: AudaanState, inputs: AudaanInputs) -> Iterator[Problem]:
    present = state.seated or {player.id for player in inputs.roster.joining(state, 1)}
    movers = inputs.roster.active(state, state.turn) if state.phase == "open" else []
    for row in inputs.of(Adjustment):
        if not row.player:
            yield row.source.error("player", f'"{row.change}" needs a Player.', "Type their name.")
        elif row.player not in present:
            yield row.source.error("player", *why_absent(row.player, state, inputs.roster))
        elif row.change == "add movement" and row.player not in movers:
            yield row.source.warning(
                "change",
                f"{inputs.roster.name(row.player)} has no Move in this turn, so these points are "
                "not used (A6).",
                'To shift a player anyway, use "move to".',
            )


def adjust(journal: Journal[AudaanState], inputs: AudaanInputs, *changes: str) -> None:
    state = journal.state
    for row in inputs.of(Adjustment):
        if row.change not in changes or row.player is None or row.player not in state.seated:
            continue
        player, xp = row.player, state.xp[row.player]
        outcome: Placed | Experience | None = None
        if row.change == "move to":
            outcome = Placed(player, row.number)
        elif row.change == "add xp":
            xp = max(0, xp + row.number)
            outcome = Experience(player, xp)
        journal.tell(Adjusted(row, state.position(player), xp), "", [player], outcome)
