"""Whether the open turn could close, and with which rows. No dice are involved."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from rules.events import State
from rules.inputs import Inputs
from rules.problems import Problem
from rules.reports import by_game, has_result
from rules.rows import EVERY_TURN, GameRow, Player, PlayerId, Row
from rules.words import listed
from sheets_sync.campaign.deadlines import idle_skips
from sheets_sync.campaign.examining import Examined, examine, rows_within
from sheets_sync.campaign.late_changes import late_changes, reopen_and_close
from sheets_sync.campaign.late_games import LateGames
from sheets_sync.reading.replies import as_fits_its_source
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import Setup
from sheets_sync.schema.common_settings import SETTINGS_TAB
from sheets_sync.schema.declarations import field_name
from sheets_sync.schema.text import stem


class Review:
    """The open turn held against the rules: its usable rows, and all that is wrong."""

    def __init__(self, parsed: ParsedWorkbook, history: History) -> None:
        self.late = LateGames(parsed, history)
        parsed = self.late.parsed
        self.parsed, self._history, self._ruleset = parsed, history, parsed.ruleset
        self.state: State = history.state if history.ruleset else parsed.ruleset.state_class()
        self._is_over = self.state.phase == "finished"
        self.due_rows = [row for row in parsed.rows if self._is_due(row)]
        due = {row.source.place for row in self.due_rows}
        self.doubts = [
            doubt
            for doubt in parsed.doubts
            if self._is_now(doubt.turn) or (doubt.row.place in due and not doubt.hides_rows)
        ]
        """R2: those that hold this closing."""

        self.setup, examined, rule_problems = self._usable_setup()
        self.inputs: Inputs[Any] = examined.inputs.at(self.state.turn)
        binding = dict.fromkeys(doubt.problem for doubt in self.doubts if not doubt.can_be_skipped)
        of_setup = [*parsed.problems, *binding, *rule_problems, *self._idle_skips()]
        self.setup_errors = [problem for problem in of_setup if problem.is_error]
        out_of_turn = list(filter(None, map(self._out_of_turn, parsed.rows)))
        errors = [
            *(problem for row in self.due_rows for problem in row.problems if problem.is_error),
            *examined.row_errors,
            *dict.fromkeys(doubt.problem for doubt in self.doubts if doubt.can_be_skipped),
            *(problem for problem in out_of_turn if problem.is_error),
        ]
        self.late_changes = list(late_changes(self.late, self.inputs))
        late = [change.problem for change in self.late_changes]
        fitted = partial(as_fits_its_source, history=history)
        self.row_errors = [p for p in (*map(fitted, errors), *late) if p.is_error]

        closed = range(len(history.closings))
        of_rows = [p for row in parsed.rows if row.closing not in closed for p in row.problems]
        rows = (each.row for each in parsed.rows if each.row)
        slips = self._ruleset.live(self.state, self.inputs).draft_slips(rows)
        every = map(fitted, (*of_setup, *errors, *of_rows, *out_of_turn, *slips))
        found = dict.fromkeys([*every, *late, *self._end_put_off()])
        self.problems = sorted(found, key=lambda p: (not p.is_error, p.tab, p.row))

    def players_of(self, problem: Problem) -> list[PlayerId]:
        """R9: those whose row it is in, and anyone else who sent it."""
        if doubts := [doubt for doubt in self.doubts if doubt.problem == problem]:
            return sorted({player for doubt in doubts for player in doubt.mentioned})
        row = self.parsed.by_place.get(problem.place)
        return [*row.players, *filter(None, [row.sender])] if row else []

    def is_the_organisers(self, problem: Problem) -> bool:
        """Whether it is on one of the tabs that only the organiser fills in."""
        tabs = (SETTINGS_TAB, *self._ruleset.tabs_by_row.values())
        return stem(problem.tab) in {stem(tab.title) for tab in tabs if not tab.for_players}

    @cached_property
    def state_shown(self) -> State:
        """The state with any live challenges that are on Results so far."""
        state: State = self._ruleset.live(self.state, self.inputs).arranged()
        return state

    def have_played(self) -> set[PlayerId]:
        """Those who count towards the quorum, and have a game with a result in the open turn."""
        games = filter(has_result, by_game(self.inputs.of(GameRow)))
        return {player for rows in games for player in rows[0].players} & set(self.expected)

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

    def has_quorum(self, *, once_mended: bool = False) -> bool:
        """Whether enough players have played for the turn to close.

        With `once_mended`, a faulty row of Results counts as a game, so that a typo is not taken
        for a holiday.
        """
        played = len(self.have_played())
        if once_mended and any(doubt.hides_rows for doubt in self.doubts):
            return True
        if once_mended:
            faulty = {problem.place for problem in self.row_errors}
            games = (row for row in self.parsed.rows if row.tab.is_for_games)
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

    def _is_now(self, turn: int | None) -> bool:
        return not self._is_over and turn in (self.state.turn, EVERY_TURN)

    def _is_due(self, row: ParsedRow) -> bool:
        if row.closing is None and not self._is_over:
            # No game belongs to set-up, whatever its Turn was meant to be.
            return self.state.is_running or not row.tab.is_for_games
        return self._is_now(row.closing)

    def _usable_setup(self) -> tuple[Setup, Examined, list[Problem]]:
        """Today's set-up or, if that is unfit for the rules, the last that was fit.

        With it come the due rows as examined under it, and what the rules say of today's.
        """
        today, recorded = self.parsed.today, self._history.setup()
        examined = Examined(self._ruleset.inputs(today.setup))
        if not today.has_faulty_rows:
            examined = self._examine(today.setup)
        # Once it is over, the warnings are all about a closing that will not come.
        problems = [p for p in examined.others if p.is_error or not self._is_over]
        if not (recorded and (today.has_faulty_rows or any(p.is_error for p in problems))):
            return today.setup, examined, problems
        setup = Setup(today.setup.settings, _with_contacts(recorded.rows, today.setup.of(Player)))
        return setup, self._examine(setup), problems

    def _examine(self, setup: Setup) -> Examined:
        rows, sources = rows_within(self.due_rows, setup), self.parsed.today.setting_sources
        return examine(self._ruleset, self.state, setup, rows, None, sources)

    def _out_of_turn(self, parsed: ParsedRow) -> Problem | None:
        """What is to be said of a row whose turn has not come."""
        state, row, turn = self.state, parsed.row, parsed.turn or 0
        last = max(self.parsed.today.setup.settings["turns"], state.turn)
        if turn > last and state.is_running and not self._ruleset.has_play_offs:
            message = f"There is no turn {turn}: the campaign ends with turn {last} (G3)."
            remedy = "Mend the Turn, or raise Turns on Settings."
            return parsed.source.error("turn", message, remedy)
        if row is None or row.closing <= state.turn:
            return None
        if self._is_over:
            message = f"The campaign ended with turn {state.turn}, so this row does not count."
            remedy = (
                f"If its Turn is a slip, mend it. To play on, raise {self._ended_by} on Settings, "
                "and `campaign check BOOK` will say what to do next."
            )
        elif isinstance(row, GameRow) and turn > max(1, state.turn):
            message = f"This game is for turn {turn}, so it waits until then."
            remedy = f"If it belongs to the open turn, type {max(1, state.turn)}."
        else:
            return None
        return parsed.source.warning("turn", message, remedy)

    @property
    def _ended_by(self) -> str:
        """The title of the setting that brought a finished campaign to its end."""
        is_early = self.state.turn < self._history.closings[-1].setup.settings["turns"]
        return "Win at" if is_early else "Turns"

    def _end_put_off(self) -> Iterator[Problem]:
        """A warning if a finished campaign's end has been put off, which says how to play on."""
        if not self._is_over:
            return
        today, then = self.parsed.today, self._history.closings[-1].setup.settings
        field = field_name(self._ended_by)
        source, value = today.setting_sources.get(field), today.setup.settings[field]
        if source and then[field] is not None and (value is None or value > then[field]):
            last = min(then["turns"], self.state.turn)  # play-offs are taken back too
            yield source.warning(
                "value",
                f"The campaign ended with turn {self.state.turn}, so raising {self._ended_by} does "
                "nothing by itself (G3).",
                f"To play on, the organiser runs {reopen_and_close(last, last, self._history)}.",
            )

    def _idle_skips(self) -> Iterator[Problem]:
        source = self.parsed.today.setting_sources.get("skip_deadlines")
        days = listed(idle_skips(self.parsed.today.setup.job_settings), "or", most=5)
        if source and days:
            message = f"No deadline falls on {days}, so there is nothing to skip."
            yield source.warning("value", message, "Type the date of the deadline itself.")


def _with_contacts(recorded: Sequence[Row], today: Sequence[Player]) -> list[Row]:
    """Recorded rows with today's addresses, which the Record does not keep."""
    contacts = {player.id: player for player in today}
    return [
        replace(row, email=contacts[row.id].email, discord=contacts[row.id].discord)
        if isinstance(row, Player) and row.id in contacts
        else row
        for row in recorded
    ]
