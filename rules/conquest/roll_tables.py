"""C19: a club's roll tables, the dice that follow from their Rolls, and what can be wrong."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rules.conquest.inputs import BANNERS, CLAIMS, Amount, ConquestInputs, Earning, RollTableRow
from rules.problems import Problem
from rules.words import grouped, listed

MOST_DICE = 20
_FEWEST_SIDES_OF_SEVERAL = 4
_D66 = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]


def dice_for(lowest: int, highest: int) -> Amount:
    """The dice that a table with these Rolls is meant for, or its only total."""
    if lowest == highest:
        return Amount(lowest)
    if (lowest, highest) == (11, 66):
        return Amount(1, dice=2, is_d66=True)
    sides = math.ceil(highest / lowest)
    if sides < _FEWEST_SIDES_OF_SEVERAL:
        return Amount(1, dice=1, sides=highest)
    return Amount(1, dice=lowest, sides=sides)


class RollTable:
    """One table: its rows, and the roll that gives its total."""

    def __init__(self, rows: Sequence[RollTableRow]) -> None:
        self.name = rows[0].table
        if not any(row.roll for row in rows):
            rows = [replace(row, roll=(number, number)) for number, row in enumerate(rows, 1)]
        self.rows = rows
        ends = [end for row in rows for end in row.roll or ()]
        self.roll = dice_for(min(ends), max(ends))

    @property
    def dice_in_words(self) -> str:
        """As they stand in a sentence: "a D6", or "2D6"."""
        return f"a {self.roll}" if str(self.roll).startswith("D") else str(self.roll)

    def rows_for(self, total: int) -> list[RollTableRow]:
        """All the rows that cover the total, in order."""
        return [row for row in self.rows if row.roll and row.roll[0] <= total <= row.roll[1]]

    @cached_property
    def results(self) -> list[list[RollTableRow]]:
        """The rows that apply, for each total at which a row begins."""
        return [self.rows_for(total) for total in {row.roll[0] for row in self.rows if row.roll}]

    def faults(self) -> Iterator[Problem]:
        """What keeps the table from being rolled on."""
        dice, blank = self.roll.dice, [row for row in self.rows if not row.roll]
        for row in blank:
            yield row.source.error(
                "roll",
                f"This row of {self.name} has no Roll, though others have one (C19).",
                "Type its number or range. To have the rows numbered from 1, clear every Roll.",
            )
        if blank or not dice:
            return
        totals = _D66 if self.roll.is_d66 else range(dice, dice * self.roll.sides + 1)
        if dice > MOST_DICE:
            yield self.rows[0].source.error(
                "roll",
                f"The lowest Roll of {self.name} is {dice}, which would take as many dice, "
                f"and the limit is {MOST_DICE} (C19).",
                "Begin the table at 1.",
            )
        elif missing := [total for total in totals if not self.rows_for(total)]:
            beside = self.rows_for(missing[0] - 1) or self.rows
            yield beside[0].source.error(
                "roll",
                f"{self.name} is rolled with {self.dice_in_words}, "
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
