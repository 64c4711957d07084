"""What is said of late games and other changes to closed turns. Each remedy has been tried."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Literal, NamedTuple

from rules.inputs import Inputs, Roster
from rules.problems import Place, Problem
from rules.rows import GameRow, Player, PlayerId, TurnRow, is_outsider
from rules.words import listed, turn_name
from sheets_sync.base.command_text import ANY_ORDERS, with_orders
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign import examining
from sheets_sync.campaign.examining import ChangedRow, changed_rows, examine
from sheets_sync.campaign.late_games import LateGame, LateGames, skipped_in_format_2, was_left_out
from sheets_sync.reading.replies import SEND_AGAIN
from sheets_sync.reading.rows import describe, essence
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.record.history import History

WHAT_NEXT = "`campaign check BOOK` says what to do next."
_Way = Literal["correct", "reopen"]
"""Of closing a turn again. Only a reopening goes by today's set-up."""


class LateChange(NamedTuple):
    """A problem with a closed turn's row, and whether it is worth a letter."""

    problem: Problem
    news: object = None
    """If the organiser is to be told at once: what stays the same until there is more to tell.

    The home folder keeps a hash of it, so a later version must give the same.
    """
    players: Sequence[PlayerId] = ()
    """Those who are told too."""
    is_settled: bool = False
    """Whether it asks nothing of anyone."""
    advice: str = "The organiser has been told too."
    """For the players, in place of a remedy that only the organiser can follow."""


def late_changes(late: LateGames, open_inputs: Inputs[Any]) -> Iterator[LateChange]:
    """What to say of each late game, and of each other change to a closed turn."""
    turns: list[_ChangedTurn] = []
    for turn in range(len(late.history.closings)):
        turns.append(_ChangedTurn(turn, late, open_inputs, turns))
    for change in (change for each in turns for change in each.changes()):
        problem = change.problem
        if problem.tab == REPLIES:  # it has no cell to mend, and has been answered
            remedy = problem.remedy if change.is_settled else f"{problem.remedy} {SEND_AGAIN}"
            change = change._replace(problem=problem._replace(remedy=remedy), players=())
        yield change


def reopen_and_close(turn: int, through: int, history: History) -> str:
    """The commands that take back this turn and all since, and close them again."""
    reopenings = history.state.last_closed - turn + 1
    times = {1: "", 2: " twice"}.get(reopenings, f" {reopenings} times")
    commands = f"`campaign reopen BOOK`{times} and then `campaign run BOOK --through {through}`"
    return with_orders(commands, ANY_ORDERS) if history.has_used_secret_orders else commands


class _ChangedTurn:
    """A closed turn beside the rows that it has today."""

    def __init__(
        self, turn: int, late: LateGames, inputs: Inputs[Any], turns: list["_ChangedTurn"]
    ) -> None:
        """`inputs` are the open turn's, and `turns` are all that are closed."""
        self._turn, self._late, self._open_inputs, self._turns = turn, late, inputs, turns
        self._history, self._closed = late.history, late.history.closings[turn]
        self._is_closed = f"{turn_name(turn).capitalize()} is closed"
        self._rows = [row for row in late.parsed.rows if row.closing == turn]
        self._games = [game for game in late.games if game.rows[0].turn == turn]
        self._changed = list(changed_rows(self._closed, (each.row for each in self._rows)))
        self._refused = cache(self._refusals)

    def changes(self) -> Iterator[LateChange]:
        """One for each row that is late, faulty, changed, added or deleted."""
        for game in self._games:
            yield from self._late_game(game)
        faulty = [row for row in self._rows if not row.row]
        for parsed in faulty:
            yield from self._faulty(parsed)
        flagged = {row.source.place for row in faulty}
        late = {row.source.place for game in self._games for row in game.rows}
        for change in self._changed:
            tab, then, now = change
            is_a_game = any(isinstance(row, GameRow) and row.is_played for row in (then, now))
            news = [essence(row)[1:] for row in (then, now) if row] if is_a_game else None
            if now and now.source.place not in late:
                yield LateChange(self._added_or_changed(change, now), news)
            elif then and not now and then.source.place not in flagged:
                is_a_fixture = isinstance(then, GameRow) and not is_a_game  # it may be late by now
                if not is_a_fixture and tab.title not in self._late.parsed.unreadable_tabs:
                    yield LateChange(self._deleted(change, then), news)

    def _faulty(self, row: ParsedRow) -> Iterator[LateChange]:
        """A faulty game may be a late one, so its players hear of it unless it has been skipped."""
        is_a_game, players = row.tab.is_for_games, sorted(row.mentioned)
        is_known = was_left_out(row, self._history) or skipped_in_format_2(row.source, self._closed)
        lead = f"{self._is_closed}, and this row does not count as it stands."
        for problem in row.problems:
            advice = problem.remedy
            if is_a_game and self._late.count_next:
                advice += " A late game then counts in the open turn, but a change does not."
            remedy = f"{advice} {self._how_to('correct', apart_from=problem.place)}"
            said = problem._replace(message=f"{lead} {problem.message}", remedy=remedy)
            is_news = is_a_game and problem.is_error and not is_known
            news = (row.turn, players, problem.message) if is_news else None
            yield LateChange(said._replace(level="warning"), news, players, advice=advice)

    def _late_game(self, game: LateGame) -> Iterator[LateChange]:
        """G9: one for each row with its result, so that `--skip-errors` leaves them all out."""
        players = sorted(player for player in game.rows[0].players if not is_outsider(player))
        is_news = game.fate not in ("second report", "left out")
        news = (game.fate, self._turn, players, game.number) if is_news else None
        is_in_doubt = game.fate in ("refused", "settled unplayed", "perhaps counted")
        for row in game.rows:
            if not row.tells_a_result or (game.fate, row.source.tab) == ("second report", REPLIES):
                continue
            message, remedy = self._explain(game, row)
            problem = row.source.warning("turn", message, remedy)
            if is_in_doubt and self._late.count_next:
                problem = row.source.error("winner", message, f"{remedy} {_how_to_drop(row)}")
            yield LateChange(problem, news, players, game.fate in ("counts", "second report"))

    def _explain(self, game: LateGame, row: GameRow) -> tuple[str, str]:
        """What has become of a late game, and what can be done about it."""
        turn, roster, remedy = self._turn, self._open_inputs.roster, ""
        late = f"{roster.versus(row.players)} was reported after turn {turn} had closed"
        correct = f"the organiser runs `campaign correct BOOK --from {turn}`"
        match game.fate, game.because:
            case "counts", _:
                open_turn = self._history.state.turn
                message = f"{late}, so it will count in turn {open_turn}, with that turn's dice"
                remedy = f"Nothing needs doing. To count it in turn {turn} instead, {correct}."
                return f"{message} (G9).", remedy
            case "lapses", _:
                message = f"{late}, so it counts for nothing (G9)."
            case "settled unplayed", _:
                message = f"{late}, and Unplayed game had given a result in its place (G9)."
            case "perhaps counted", GameRow() as changed:
                message = (
                    f"{late}, but may be a game that has counted, and has since been changed or "
                    f"deleted (G9). That was: {self._describe(changed)}."
                )
                first = self._turns[min(turn, changed.closing)]
                remedy = f"If it is another game, put that one back. {first._how_to('correct')}"
            case "refused", Problem() as refusal:
                message = f"{late}, and that turn could not have had it. {refusal.message}"
                if still := self._refused("reopen").get(row.source.place):
                    otherwise = f"If another game of that turn is the slip, mend it, and {correct}."
                    remedy = f"{still.remedy} {otherwise}"
            case "second report", _:
                return (
                    f"{self._is_closed}, and has counted this game, so a further report of it "
                    "changes nothing (G9).",
                    f"You can clear this row. If it was a rematch, type {row.game + 1} under Game. "
                    f"To use what it adds, {correct}.",
                )
            case "disputes", Problem() as refusal:
                message = f"{self._is_closed}, and the game stays as it counted. {refusal.message}"
                remedy = f"{refusal.remedy} Then {WHAT_NEXT}"
            case _:
                message = f"{self._is_closed} without this row, which the organiser skipped."
        return message, remedy or self._how_to_count(row)

    def _added_or_changed(self, change: ChangedRow, row: TurnRow) -> Problem:
        message = f"{self._is_closed} without this row, so it does not count."
        if change.then:
            was = self._describe(change.then)
            message = f"{self._is_closed}, so this change does not count. The row was: {was}."
        # A game's players must have joined before its turn opened.
        joined_by = max(0, self._turn - 1) if isinstance(row, GameRow) else self._turn
        named = self._late.parsed.named_at(row.source.place)
        if not self._history.closings[joined_by].knows(named):
            remedy = "It names someone who had not joined by then (G4). Give it a later Turn."
        elif isinstance(row, GameRow) and not change.then:
            remedy = "If it was played, type its Winner. If not, clear the row or mend its Turn."
        else:
            is_issued = change.only_opens_next_turn
            remedy = self._how_to_reissue() if is_issued else self._how_to_count(row)
            if not change.then and (turn := self._turn_to_move_to(row)):
                remedy += f" Or give it Turn {turn}."
        return row.source.warning("turn", message, remedy)

    def _deleted(self, change: ChangedRow, row: TurnRow) -> Problem:
        was = self._describe(row)
        message = f"{self._is_closed}, so a row that has been deleted still counts: {was}."
        remedy = self._how_to_reissue() if change.only_opens_next_turn else self._how_to("correct")
        # Another row may have moved up into its place, and must not be blamed.
        is_taken = row.source.place in self._late.parsed.by_place
        source = row.source._replace(row=1) if is_taken else row.source
        return source.warning("turn", message, f"Put it back. {remedy}")

    def _how_to_count(self, row: TurnRow) -> str:
        """The remedy that works: a correction, else a reopening, else mending the row first."""
        if row.source.place not in self._refused("correct"):
            return self._how_to("correct")
        if refusal := self._refused("reopen").get(row.source.place):
            return f"Nor could it count as it stands: {refusal.text} Then {WHAT_NEXT}"
        why = "It needs today's Settings or Players, and a correction keeps those of the time."
        return f"{why} {self._how_to('reopen')}"

    def _how_to_reissue(self) -> str:
        if self._turn == self._history.state.last_closed:
            return self._how_to("reopen")
        return (
            f"Turn {self._turn + 1} was played as it was issued, and only taking back every turn "
            f"since would change that. {self._how_to('reopen')}"
        )

    def _how_to(self, way: _Way, apart_from: Place | None = None) -> str:
        """The commands, after any rows that would stop this turn or a later one closing again."""
        errors: list[Problem] = []
        for turn in self._turns[self._turn :]:
            errors += (p for row in turn._rows for p in row.problems if p.is_error)
            if turn._changed or turn._games:
                errors += turn._refused(way).values()
        cells = dict.fromkeys(error.cell for error in errors if error.place != apart_from)
        lead = f"First see to {listed(cells, most=3)}, which cannot count either. " if cells else ""
        latest = self._history.state.last_closed
        commands = reopen = reopen_and_close(self._turn, latest, self._history)
        if way == "correct":
            commands = f"`campaign correct BOOK --from {self._turn}`"
            if self._turn == latest:
                commands += f"; or, to open the next turn afresh as well, {reopen}"
        return f"{lead}To make the change count, the organiser runs {commands}."

    def _turn_to_move_to(self, row: TurnRow) -> int | None:
        """The Turn with which the open turn would carry the row out. None if it would not fit."""
        state = self._history.state
        if not state.is_running:
            return None
        moved = replace(row, turn=state.turn + row.turn - self._turn)
        problems = self._closed.ruleset.validate(state, self._open_inputs.with_rows([moved]))
        return None if any(p.place == row.source.place for p in problems) else moved.turn

    def _describe(self, row: TurnRow) -> str:
        players = [*self._closed.rows_of(Player), *self._late.parsed.today.setup.of(Player)]
        return describe(row, self._closed.ruleset.tabs_by_row[type(row)], Roster(players))

    def _refusals(self, way: _Way) -> dict[Place, Problem]:
        """What closing the turn again in this way would refuse."""
        closed, today = self._closed, self._late.parsed.today
        parsed = self._late.rows_to_close_again(self._turn, self._turn)
        rows = examining.rows_to_correct(closed, parsed)
        state = self._history.state_before(self._turn)
        if way == "reopen" and not today.has_faulty_rows:
            return examine(closed.ruleset, state, today.setup, rows).refusals
        setup = examining.setup_to_correct(closed, parsed, today.setup)
        return examine(closed.ruleset, state, setup, rows, closed).refusals


def _how_to_drop(row: GameRow) -> str:
    if row.source.tab == REPLIES:
        return 'If it should not count, its player replies "Winner: not played".'
    fields = ("winner", "score", "opponent_score")
    cells = listed(row.source.cell(field) for field in fields if field in row.source.columns)
    return f"If it should not count, clear {cells}."
