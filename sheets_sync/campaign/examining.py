"""Holding one closing's rows against the rules, without dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rules.events import State
from rules.inputs import Inputs
from rules.problems import Place, Problem, Source
from rules.rows import Player, TurnRow
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.record.history import ClosedTurn
from sheets_sync.rulesets.contract import AnyRuleSet, Setup


@dataclass
class Examined:
    """One closing's rows, held against the rules."""

    inputs: Inputs[Any]
    """The set-up, and the rows that have no error."""
    row_errors: list[Problem]
    """Those that `--skip-errors` can leave out."""
    setup_errors: list[Problem]
    warnings: list[Problem]

    @property
    def refusals(self) -> dict[Place, Problem]:
        """The first error of each row that was left out."""
        return {problem.place: problem for problem in reversed(self.row_errors)}


def examine(
    ruleset: AnyRuleSet,
    state: State,
    setup: Setup,
    rows: Sequence[TurnRow],
    closed: ClosedTurn | None = None,
    setting_sources: Mapping[str, Source] = {},
) -> Examined:
    """Leave out the rows that the rules refuse, until they refuse no more.

    A turn that has `closed` goes by the revision of the rules that closed it.
    """
    issued, revision = (closed.issued, closed.entry.revision) if closed else ((), None)
    row_errors: list[Problem] = []
    while True:
        inputs = ruleset.inputs(setup, rows, issued)
        inputs = replace(inputs, revision=revision, setting_sources=setting_sources)
        problems = ruleset.validate(state, inputs)
        places = {row.source.place for row in rows}
        found = [p for p in problems if p.is_error and p.place in places]
        if not found:
            errors = [problem for problem in problems if problem.is_error]
            return Examined(inputs, row_errors, errors, [p for p in problems if not p.is_error])
        row_errors += found
        faulty = {problem.place for problem in found}
        rows = [row for row in rows if row.source.place not in faulty]


def rows_within(parsed_rows: Sequence[ParsedRow], setup: Setup) -> list[TurnRow]:
    """The sound rows that name only players of this set-up."""
    players = {player.id for player in setup.of(Player)}
    return [parsed.row for parsed in parsed_rows if parsed.row and parsed.mentioned <= players]
