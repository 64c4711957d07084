"""C19: a club's roll tables, the dice that follow from their Rolls, and what can be wrong."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rules.conquest.inputs import BANNERS, CLAIMS, ConquestInputs, Earning, RollTableRow
from rules.problems import Problem
from rules.words import grouped, listed

MOST_DICE = 20
_FEWEST_SIDES_OF_SEVERAL = 4


class DiceToRoll(NamedTuple):
    """The dice of a table. A table with only one total has none."""

    number: int
    sides: int = 6
    is_d66: bool = False
    """Two dice, read as tens and units."""

    def __str__(self) -> str:
        return "D66" if self.is_d66 else f"{self.number if self.number > 1 else ''}D{self.sides}"

    @property
    def in_words(self) -> str:
        """As it stands in a sentence: "a D6", or "2D6"."""
        return str(self) if str(self)[0].isdigit() else f"a {self}"

    @property
    def totals(self) -> Sequence[int]:
        if self.is_d66:
            return [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        return range(self.number, self.number * self.sides + 1)


def dice_for(lowest: int, highest: int) -> DiceToRoll:
    """The dice that a table with these Rolls is meant for."""
    if lowest == highest:
        return DiceToRoll(0)
    if (lowest, highest) == (11, 66):
        return DiceToRoll(2, is_d66=True)
    sides = -(-highest // lowest)
    if sides < _FEWEST_SIDES_OF_SEVERAL:
        return DiceToRoll(1, highest)
    return DiceToRoll(lowest, sides)


class RollTable:
    """One table: its rows, and its dice."""

    def __init__(self, rows: Sequence[RollTableRow]) -> None:
        self.name = rows[0].table
        if not any(row.roll for row in rows):
            rows = [replace(row, roll=(number, number)) for number, row in enumerate(rows, 1)]
        self.rows = rows
        spans = [row.roll for row in rows if row.roll]
        self._lowest = min(low for low, _ in spans)
        self.dice = dice_for(self._lowest, max(high for _, high in spans))

    def total(self, faces: Sequence[int]) -> int:
        if self.dice.is_d66:
            return 10 * faces[0] + faces[1]
        return sum(faces) if faces else self._lowest

    def rows_for(self, total: int) -> list[RollTableRow]:
        """All the rows that cover the total, in order."""
        return [row for row in self.rows if row.roll and row.roll[0] <= total <= row.roll[1]]

    @cached_property
    def results(self) -> list[list[RollTableRow]]:
        """The rows that apply, for each total at which a row begins."""
        return [self.rows_for(total) for total in {row.roll[0] for row in self.rows if row.roll}]

    def faults(self) -> Iterator[Problem]:
        """What keeps the table from being rolled on."""
        if blank := [row for row in self.rows if not row.roll]:
            for row in blank:
                yield row.source.error(
                    "roll",
                    f"This row of {self.name} has no Roll, though others have one (C19).",
                    "Type its number or range. To have the rows numbered from 1, clear every Roll.",
                )
        elif self.dice.number > MOST_DICE:
            yield self.rows[0].source.error(
                "roll",
                f"The lowest Roll of {self.name} is {self._lowest}, which would take as many dice, "
                f"and the limit is {MOST_DICE} (C19).",
                "Begin the table at 1.",
            )
        elif self.dice.number:
            yield from self._totals_with_no_row()

    def _totals_with_no_row(self) -> Iterator[Problem]:
        missing = [total for total in self.dice.totals if not self.rows_for(total)]
        if missing:
            beside = self.rows_for(missing[0] - 1) or self.rows
            yield beside[0].source.error(
                "roll",
                f"{self.name} is rolled with {self.dice.in_words}, "
                f"but has no row for {listed(missing, 'or', most=6)} (C19).",
                "Add a row, or widen a Roll. The dice follow from the lowest and highest Roll.",
            )


def tables_of(rows: Iterable[RollTableRow]) -> dict[str, RollTable]:
    """The tables by name, in the order in which they first appear."""
    by_name = grouped(rows, lambda row: row.table)
    return {name: RollTable(its_rows) for name, its_rows in by_name.items()}


def roll_tables(inputs: ConquestInputs) -> dict[str, RollTable]:
    """The campaign's tables, by name."""
    return inputs.derived(_all_tables)


def _all_tables(inputs: ConquestInputs) -> dict[str, RollTable]:
    return tables_of(inputs.of(RollTableRow))


def gifts_out_of_place(table: RollTable, earnings: Sequence[Earning]) -> Iterator[Problem]:
    """Errors for what the table cannot give, seeing what it is rolled for."""
    givers = [row for row in earnings if row.is_a_table and row.gives == table.name]
    with_no_tile = [row for row in givers if row.occasion not in ("capture", "tile")]
    is_for_pairings = any(row.occasion == "pairing" for row in givers)
    for row in table.rows:
        if row.is_a_feature and with_no_tile:
            yield row.source.error(
                "gives",
                f"{table.name} is rolled for {with_no_tile[0].paid_for}, so there is no tile to "
                f"gain {row.gives} (C19).",
                "A feature can be found only on a table for capture, tile or a feature.",
            )
        elif row.gives in (CLAIMS, BANNERS) and is_for_pairings:
            yield row.source.error(
                "gives",
                f"{table.name} is rolled for a pairing, so it cannot give {row.gives} (C16).",
                "Give army points, tiles or a stock.",
            )
