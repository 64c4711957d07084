"""What the job can ask of a rule set while a turn is open, short of closing it."""

from collections.abc import Iterable
from typing import Any, Generic

from rules.closing import Closing
from rules.dice import Dice
from rules.events import StateT
from rules.inputs import Inputs
from rules.problems import Problem
from rules.rows import PlayerId, Tile, TurnRow


class BetweenClosings(Generic[StateT]):
    """A rule set's live draft and live challenges. This base is for one that has neither."""

    picks_field = ""
    """The field of Orders that names a pick."""

    def is_drafting(self, state: StateT, inputs: Inputs[Any]) -> bool:
        """Whether set-up is a live draft."""
        return False

    def next_pick(self, state: StateT, inputs: Inputs[Any]) -> PlayerId | None:
        """Whom a live draft is waiting for."""
        return None

    def free_tiles(self, state: StateT) -> list[Tile]:
        """Those that can still be picked."""
        return []

    def draft_slips(
        self, state: StateT, inputs: Inputs[Any], rows: Iterable[TurnRow]
    ) -> Iterable[Problem]:
        """Warnings for picks that people believe they have made. The rows are of any turn."""
        return ()

    def has_live_challenges(self, inputs: Inputs[Any]) -> bool:
        """Whether players make their own challenges as each turn opens."""
        return False

    def next_challenger(self, state: StateT, inputs: Inputs[Any]) -> PlayerId | None:
        """Whose challenge is waited for, in a state that `arranged` has given."""
        return None

    def free_enemies(self, state: StateT, inputs: Inputs[Any], player: PlayerId) -> list[PlayerId]:
        """Those whom the player can still challenge."""
        return []

    def hours_to_wait(self, state: StateT, inputs: Inputs[Any]) -> int | None:
        """How long a pick or the challenges are waited for. None is for ever."""
        return None

    def arranged(self, state: StateT, inputs: Inputs[Any]) -> StateT:
        """The state with the challenges that are on Results so far."""
        return state

    def step(
        self, state: StateT, inputs: Inputs[Any], dice: Dice, *, is_overdue: bool
    ) -> Closing[StateT, Any] | None:
        """Whatever picks or pairings are due now, if any may be."""
        return None
