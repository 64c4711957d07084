"""D2: the Dice tab's faces, handed out in order."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from rules.inputs import CommonSettings, Inputs
from rules.problems import Problem
from rules.rows import GameRow, TableRoll, TurnRow


class TableDice:
    """The faces on the Dice tab that have not been used yet."""

    def __init__(self, inputs: Inputs[CommonSettings]) -> None:
        self.rows = inputs.of(TableRoll) if inputs.settings.table_dice else []
        self._waiting: dict[tuple[str, str, bool], deque[Any]] = {}
        for row in self.rows:
            self._waiting.setdefault(_stream_of(row), deque()).extend(row.dice)

    def waiting(self, roll: str, subject: str = "", *, opens: bool = False) -> deque[Any] | None:
        """C19: with `opens`, the faces for a club's own table as the next turn opens."""
        return self._waiting.get((roll, subject, opens))

    def take_for_the_closing(self) -> Iterator[tuple[str, str, tuple[int, ...]]]:
        """C19: remove the faces that an opening has left for its turn's closing. Says whose."""
        for row in self.rows:
            if row.opens and row.also_closes and (faces := self._waiting[_stream_of(row)]):
                yield row.roll, row.subject, tuple(faces)
                faces.clear()

    def put_first(self, roll: str, subject: str, faces: Sequence[int]) -> None:
        self._waiting.setdefault((roll, subject, False), deque()).extendleft(reversed(faces))

    def set_aside(self, *rolls: str) -> None:
        """A correction keeps these rolls as they were issued, so their dice are not left over."""
        for (roll, _, opens), faces in self._waiting.items():
            if opens or roll in rolls:
                faces.clear()

    def left_over(self) -> Iterator[Problem]:
        last_rows = {_stream_of(row): row for row in self.rows}
        for key, row in last_rows.items():
            if left := self._waiting[key]:
                yield row.source.warning(
                    "dice",
                    f"No {row.roll} roll called for these dice: {' '.join(map(str, left))} (D2).",
                    "If they were meant for another roll, check this row's Turn, Roll and For.",
                )


def _stream_of(row: TableRoll) -> tuple[str, str, bool]:
    return row.roll, row.subject, bool(row.opens)


def refused_dice(inputs: Inputs[CommonSettings]) -> Iterator[Problem]:
    """D2: an error for each row with typed dice, where the job rolls them all."""
    if inputs.asks and not inputs.settings.table_dice:
        for row in (row for row in inputs.of(TurnRow) if getattr(row, "dice", ())):
            yield row.source.error(
                "dice",
                "Typed dice cannot be used, because Table dice is set to no (D2).",
                "Clear this cell, and they are rolled for you; or set Table dice to yes."
                if isinstance(row, GameRow)
                else "Clear this row, and they are rolled for you; or set Table dice to yes.",
            )
