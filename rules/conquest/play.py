"""What every mechanism is given: the open turn to look at, or a turn that is being played."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property

from rules.closing import Closing
from rules.conquest.earnings import Earnings
from rules.conquest.inputs import Settings
from rules.conquest.position import Position
from rules.conquest.reach import Reach
from rules.conquest.state import ConquestState
from rules.conquest.tables import Amount
from rules.dice import Roll

ConquestClosing = Closing[ConquestState, Settings]


class OpenTurn(Position):
    """A position, with what can be earned and taken in it. It has no dice."""

    @cached_property
    def earnings(self) -> Earnings:
        return Earnings(self)

    @cached_property
    def reach(self) -> Reach:
        return Reach(self)


class Play(OpenTurn):
    """A turn as one closing plays it: the turn that closes, or the opening of the next.

    Whoever tells of a tile that changes hands or features must then tell `reach`.
    """

    def __init__(self, closing: ConquestClosing, *, opens: bool = False) -> None:
        opened = closing.state if opens else closing.before
        if closing.events and not opens:  # renaming, live challenges and the draft come first
            opened = closing.state.copy()
        super().__init__(closing.state, closing.inputs, opened)
        self.closing, self.tell, self.warn = closing, closing.tell, closing.problems.append

    def roll(
        self, amount: Amount, purpose: Sequence[object], typed: deque[int] | None = None
    ) -> Roll:
        """The dice of an Amount, or of a table."""
        return self.closing.dice.roll(*purpose, count=amount.dice, sides=amount.sides, table=typed)
