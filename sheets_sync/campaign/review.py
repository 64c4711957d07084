"""Whether the open turn could close, and with which rows. No dice are involved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from rules.events import State
from rules.inputs import Inputs
from rules.problems import Place, Problem
from rules.reports import by_game, has_result
from rules.rows import EVERY_TURN, GameRow, Player, PlayerId, Row
from rules.words import listed
from sheets_sync.campaign.deadlines import idle_skips
from sheets_sync.campaign.examining import Examined, examine, rows_within
from sheets_sync.campaign.late_changes import late_changes, setting_that_ended
from sheets_sync.campaign.late_games import LateGames
from sheets_sync.reading.doubts import Doubt
from sheets_sync.reading.replies import as_fits_its_source
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import Setup
from sheets_sync.schema.common_settings import SETTINGS_TAB
from sheets_sync.schema.text import stem


class Review:
    """The open turn held against the rules: its usable rows, and all that is wrong."""

    def __init__(self, parsed: ParsedWorkbook, history: History) -> None:
        self.late = LateGames(parsed, history)
        parsed = self.late.parsed
        self.parsed, self._history, self._ruleset = parsed, history, parsed.ruleset
        self.state: State = history.state if history.ruleset else parsed.ruleset.state_class()
        self._last_turn = max(parsed.today.setup.settings["turns"], self.state.turn)
        self.due_rows = [row for row in parsed.rows if self._is_due(row)]

        today = None if parsed.today.has_faulty_rows else self._examine(parsed.today.setup)
        rule_problems = [*today.setup_errors, *today.warnings] if today else []
        self.doubts = self._due_doubts()
        binding = dict.fromkeys(doubt.problem for doubt in self.doubts if not doubt.can_be_skipped)
        self.setup_errors = [p for p in (*parsed.problems, *binding, *rule_problems) if p.is_error]

        self.setup, examined = self._usable_setup(today)
        self.inputs: Inputs[Any] = examined.inputs.at(self.state.turn)
        errors = [
            *(problem for row in self.due_rows for problem in row.problems if problem.is_error),
            *examined.row_errors,
            *dict.fromkeys(doubt.problem for doubt in self.doubts if doubt.can_be_skipped),
            *(self._past_the_end(row) for row in parsed.rows if self._is_beyond_the_end(row)),
        ]
        self.late_changes = list(late_changes(self.late, self.inputs))
        late = [change.problem for change in self.late_changes]
        fitted = partial(as_fits_its_source, history=history)
        self.row_errors = [p for p in (*map(fitted, errors), *late) if p.is_error]
        every = [*parsed.problems, *binding, *rule_problems, *errors, *self._row_problems()]
        found = dict.fromkeys([*map(fitted, every), *late])
        self.problems = sorted(found, key=lambda p: (not p.is_error, p.tab, p.row))
        self.mentioned = {row.source.place: row.mentioned for row in parsed.rows}
        """The players named in each row, by its tab and number."""

    @cached_property
    def rows_by_place(self) -> dict[Place, ParsedRow]:
        return {row.source.place: row for row in self.parsed.rows}

    def players_of(self, problem: Problem) -> list[PlayerId]:
        """R9: those whose row it is in, and anyone else who sent it."""
        if doubts := [doubt for doubt in self.doubts if doubt.problem == problem]:
            return sorted({player for doubt in doubts for player in doubt.mentioned})
        row = self.rows_by_place.get(problem.place)
        return [*row.players, *filter(None, [row.sender])] if row else []

    def is_the_organisers(self, problem: Problem) -> bool:
        """Whether it is on one of the tabs that only the organiser fills in."""
        tabs = (SETTINGS_TAB, *self._ruleset.tabs_by_row.values())
        return stem(problem.tab) in {stem(tab.title) for tab in tabs if not tab.for_players}

    def have_played(self) -> set[PlayerId]:
        """Those who have a game with a result in the open turn."""
        games = filter(has_result, by_game(self.inputs.of(GameRow)))
        return {player for rows in games for player in rows[0].players}

    @cached_property
    def expected(self) -> list[PlayerId]:
        """Those who count towards the quorum.

        G8: the benched do not, unless all are. Where games come from attacks or banners, and too
        few players have one to make a quorum, only those few count.
        """
        roster, state = self.inputs.roster, self.state
        players = roster.expected(state) or roster.active(state, state.turn)
        if state.has_games_for_all:
            return players
        paired = {p for game in state.paired_games for p in game}
        with_a_game = [player for player in players if player in paired]
        return with_a_game if len(with_a_game) < self._quorum_of(players) else players

    @cached_property
    def state_shown(self) -> State:
        """The state with any live challenges that are on Results so far."""
        state: State = self._ruleset.live.arranged(self.state, self.inputs)
        return state

    def has_quorum(self, *, once_mended: bool = False) -> bool:
        """Whether enough players have played for the turn to close.

        With `once_mended`, a faulty row of Results counts as a game, so that a typo is not taken
        for a holiday.
        """
        played = len(self.have_played().intersection(self.expected))
        if once_mended and any(doubt.hides_rows for doubt in self.doubts):
            return True
        if once_mended:
            faulty = {problem.place for problem in self.row_errors}
            games = (row for row in self.parsed.rows if issubclass(row.tab.row, GameRow))
            on_time = (row for row in games if not 0 < (row.turn or 0) < self.state.turn)
            played += 2 * sum(row.source.place in faulty for row in on_time)
        return played >= self.quorum

    @property
    def quorum(self) -> int:
        """How many players must have played."""
        return 1 if self.state.phase == "playoff" else self._quorum_of(self.expected)

    def _quorum_of(self, players: Sequence[PlayerId]) -> int:
        share = float(self.setup.settings_in(self.state.turn)["quorum_percent"]) / 100
        return math.ceil(round(len(players) * share, 6))

    def _usable_setup(self, today: Examined | None) -> tuple[Setup, Examined]:
        """Today's if it is fit for the rules; otherwise the last that was, if there is one."""
        setup = self.parsed.today.setup
        if (today is None or today.setup_errors) and (recorded := self._history.setup()):
            setup = Setup(setup.settings, _with_contacts(recorded.rows, setup.of(Player)))
            return setup, self._examine(setup)
        return setup, today or Examined(self._ruleset.inputs(setup), [], [], [])

    def _row_problems(self) -> Iterator[Problem]:
        for row in self.parsed.rows:
            if not self._is_closed(row):
                yield from (*row.problems, *self._waiting(row))
        yield from _idle_skips(self.parsed)
        rows = (parsed.row for parsed in self.parsed.rows if parsed.row)
        yield from self._ruleset.live.draft_slips(self.state, self.inputs, rows)

    def _examine(self, setup: Setup) -> Examined:
        rows, sources = rows_within(self.due_rows, setup), self.parsed.today.setting_sources
        examined = examine(self._ruleset, self.state, setup, rows, None, sources)
        if self.state.phase == "finished":
            examined.warnings.clear()  # they are all about a closing that will not come
        return examined

    def _is_due(self, row: ParsedRow) -> bool:
        if self.state.phase == "finished":
            return False
        if row.closing is None:  # no game belongs to set-up, whatever its Turn was meant to be
            return self.state.is_running or not issubclass(row.tab.row, GameRow)
        return row.closing in (self.state.turn, EVERY_TURN)

    def _due_doubts(self) -> list[Doubt]:
        """R2: those that hold this closing."""
        if self.state.phase == "finished":
            return []
        due, turns = {row.source.place for row in self.due_rows}, (self.state.turn, EVERY_TURN)
        doubts = self.parsed.doubts
        return [d for d in doubts if d.turn in turns or (d.row.place in due and not d.hides_rows)]

    def _is_closed(self, row: ParsedRow) -> bool:
        return row.closing is not None and 0 <= row.closing < len(self._history.closings)

    def _is_beyond_the_end(self, row: ParsedRow) -> bool:
        is_checked = self.state.is_running and not self._ruleset.has_play_offs
        return is_checked and (row.turn or 0) > self._last_turn

    def _past_the_end(self, row: ParsedRow) -> Problem:
        return row.source.error(
            "turn",
            f"There is no turn {row.turn}: the campaign ends with turn {self._last_turn} (G3).",
            "Mend the Turn, or raise Turns on Settings.",
        )

    def _waiting(self, row: ParsedRow) -> Iterator[Problem]:
        if row.row is None or row.row.closing <= self.state.turn or self._is_beyond_the_end(row):
            return
        if self.state.phase == "finished":
            yield row.source.warning(
                "turn",
                f"The campaign ended with turn {self.state.turn}, so this row does not count.",
                "If its Turn is a slip, mend it. To play on, raise "
                f"{setting_that_ended(self._history)} on Settings, and `campaign check BOOK` will "
                "say what to do next.",
            )
        elif isinstance(row.row, GameRow) and row.row.turn > max(1, self.state.turn):
            yield row.source.warning(
                "turn",
                f"This game is for turn {row.turn}, so it waits until then.",
                f"If it belongs to the open turn, type {max(1, self.state.turn)}.",
            )


def _with_contacts(recorded: Sequence[Row], today: Sequence[Player]) -> list[Row]:
    """Recorded rows with today's addresses, which the Record does not keep."""
    contacts = {player.id: player for player in today}
    return [
        replace(row, email=contacts[row.id].email, discord=contacts[row.id].discord)
        if isinstance(row, Player) and row.id in contacts
        else row
        for row in recorded
    ]


def _idle_skips(parsed: ParsedWorkbook) -> Iterator[Problem]:
    source = parsed.today.setting_sources.get("skip_deadlines")
    if source and (days := idle_skips(parsed.today.setup.job_settings)):
        yield source.warning(
            "value",
            f"No deadline falls on {listed(days, 'or', most=5)}, so there is nothing to skip.",
            "Type the date of the deadline itself.",
        )
