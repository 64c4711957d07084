"""What is said of late games and other changes to closed turns. Each remedy has been tried."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from rules.inputs import Inputs, Roster
from rules.problems import Place, Problem
from rules.rows import GameRow, Player, PlayerId, TurnRow, is_outsider
from rules.words import listed, turn_name
from sheets_sync.base.command_text import ANY_ORDERS, with_orders
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.closed_rows import (
    ThenAndNow,
    match_today,
    rows_to_correct,
    setup_to_correct,
)
from sheets_sync.campaign.examining import examine
from sheets_sync.campaign.late_games import (
    LateGame,
    LateGames,
    skipped_in_format_2,
    was_left_out,
)
from sheets_sync.reading.replies import SEND_AGAIN
from sheets_sync.reading.rows import describe, essence
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.history import ClosedTurn, History
from sheets_sync.schema.declarations import field_name


class LateChange(NamedTuple):
    """A problem with a closed turn's row, and whether it is worth a letter."""

    problem: Problem
    news: object = None
    """If the organiser is to be told at once: what stays the same until there is more to tell."""
    players: Sequence[PlayerId] = ()
    """Those who are told too."""
    is_settled: bool = False
    """Whether it asks nothing of anyone."""
    advice: str = "The organiser has been told too."
    """For the players, in place of a remedy that only the organiser can follow."""


def late_changes(late: LateGames, open_inputs: Inputs[Any]) -> Iterator[LateChange]:
    """What to say of each late game, each other change to a closed turn, and an end put off."""
    turns: list[_ChangedTurn] = []
    for closed in late.history.closings:
        turns.append(_ChangedTurn(closed, late, open_inputs, turns))
    for turn in turns:
        for change in turn.changes():
            yield _by_mail(change) if change.problem.tab == REPLIES else change
    yield from map(LateChange, _end_moved(late.parsed, late.history))


def _by_mail(change: LateChange) -> LateChange:
    """The change as one that came by mail: it has no cell to mend, and has been answered."""
    problem = change.problem
    if not change.is_settled:
        problem = problem._replace(remedy=f"{problem.remedy} {SEND_AGAIN}")
    return change._replace(problem=problem, players=())


def setting_that_ended(history: History) -> str:
    """The title of the setting that brought a finished campaign to its end."""
    is_early = history.state.turn < history.closings[-1].setup.settings["turns"]
    return "Win at" if is_early else "Turns"


def _end_moved(parsed: ParsedWorkbook, history: History) -> Iterator[Problem]:
    """A warning if a finished campaign's end has been put off, which says how to play on."""
    if history.state.phase != "finished":
        return
    title, then = setting_that_ended(history), history.closings[-1].setup.settings
    field, today = field_name(title), parsed.today
    source = today.setting_sources.get(field)
    value = today.setup.settings[field]
    if source and then[field] is not None and (value is None or value > then[field]):
        last = min(then["turns"], history.state.turn)  # play-offs are taken back too
        yield source.warning(
            "value",
            f"The campaign ended with turn {history.state.turn}, so raising {title} does nothing "
            "by itself (G3).",
            f"To play on, the organiser runs {_reopen_and_close(last, history, last)}.",
        )


class _ChangedTurn:
    """A closed turn beside the rows that it has today."""

    def __init__(
        self, closed: ClosedTurn, late: LateGames, inputs: Inputs[Any], turns: list["_ChangedTurn"]
    ) -> None:
        """`inputs` are the open turn's, and `turns` are all that are closed."""
        self._closed, self._late, self._open_inputs, self._turns = closed, late, inputs, turns
        self._parsed, self._history, self._turn = late.parsed, late.history, closed.entry.turn
        self._is_closed = f"{turn_name(self._turn).capitalize()} is closed"
        self._rows = [row for row in late.parsed.rows if row.closing == self._turn]
        self._games = [game for game in late.games if game.rows[0].turn == self._turn]

    def changes(self) -> Iterator[LateChange]:
        """One for each row that is late, faulty, changed, added or deleted."""
        for game in self._games:
            yield from self._late_game(game)
        faulty = [row for row in self._rows if not row.row]
        for parsed in faulty:
            yield from self._faulty(parsed)
        flagged = {row.source.place for row in faulty}
        late = {row.source.place for game in self._games for row in game.rows}
        for match in self._differences:
            then, now = match.then, match.now
            is_a_game = any(isinstance(row, GameRow) and row.is_played for row in (then, now))
            news = [essence(row)[1:] for row in (then, now) if row] if is_a_game else None
            if now and now.source.place not in late:
                yield LateChange(self._changed(match, now), news)
            elif then and not now and then.source.place not in flagged:
                yield from (LateChange(problem, news) for problem in self._deleted(match, then))

    def _faulty(self, row: ParsedRow) -> Iterator[LateChange]:
        """A faulty game may be a late one, so its players hear of it unless it has been skipped."""
        is_a_game, players = issubclass(row.tab.row, GameRow), sorted(row.mentioned)
        is_known = was_left_out(row, self._history) or skipped_in_format_2(row.source, self._closed)
        is_news = is_a_game and not is_known
        for problem in row.problems:
            advice = problem.remedy
            if is_a_game and self._late.count_next:
                advice += " A late game then counts in the open turn, but a change does not."
            remedy = f"{advice} {self._how_to_correct(apart_from=problem.place)}"
            message = f"{self._is_closed}, and this row does not count as it stands. "
            warning = problem._replace(
                level="warning", message=message + problem.message, remedy=remedy
            )
            news = (row.turn, players, problem.message) if is_news and problem.is_error else None
            yield LateChange(warning, news, players, advice=advice)

    def _late_game(self, game: LateGame) -> Iterator[LateChange]:
        """G9: one for each row with its result, so that `--skip-errors` leaves them all out."""
        players = sorted(player for player in game.rows[0].players if not is_outsider(player))
        is_settled = game.fate in ("counts", "second report")
        news: object = (game.fate, self._turn, players, game.number)
        if game.fate in ("second report", "left out"):
            news = None
        is_in_doubt = game.fate in ("refused", "settled unplayed", "perhaps counted")
        is_error = is_in_doubt and self._late.count_next
        for row in (row for row in game.rows if row.tells_a_result):
            message, remedy = self._explain(game, row)
            problem = row.source.warning("turn", message, remedy)
            if is_error:
                problem = row.source.error("winner", message, f"{remedy} {_how_to_drop(row)}")
            if not (game.fate == "second report" and row.source.tab == REPLIES):
                yield LateChange(problem, news, players, is_settled)

    def _explain(self, game: LateGame, row: GameRow) -> tuple[str, str]:
        """What has become of a late game, and what can be done about it."""
        turn, roster = self._turn, self._open_inputs.roster
        late = f"{roster.versus(row.players)} was reported after turn {turn} had closed"
        correct = f"the organiser runs `campaign correct BOOK --from {turn}`"
        match game:
            case LateGame(fate="counts"):
                return (
                    f"{late}, so it will count in turn {self._history.state.turn}, with that "
                    "turn's dice (G9).",
                    f"Nothing needs doing. To count it in turn {turn} instead, {correct}.",
                )
            case LateGame(fate="settled unplayed"):
                message = f"{late}, and Unplayed game had given a result in its place (G9)."
            case LateGame(fate="perhaps counted", changed=GameRow() as changed):
                first = self._turns[min(turn, changed.closing)]
                return (
                    f"{late}, but may be a game that has counted, and has since been changed or "
                    f"deleted (G9). That was: {self._describe(changed)}.",
                    f"If it is another game, put that one back. {first._how_to_correct()}",
                )
            case LateGame(fate="refused", refusal=Problem() as refusal):
                message = f"{late}, and that turn could not have had it. {refusal.message}"
                if still := self._refused_today.get(row.source.place):
                    otherwise = f"If another game of that turn is the slip, mend it, and {correct}."
                    return message, f"{still.remedy} {otherwise}"
            case LateGame(fate="second report"):
                return (
                    f"{self._is_closed}, and has counted this game, so a further report of it "
                    "changes nothing (G9).",
                    f"You can clear this row. If it was a rematch, type {row.game + 1} under Game. "
                    f"To use what it adds, {correct}.",
                )
            case LateGame(fate="disputes", refusal=Problem() as refusal):
                return (
                    f"{self._is_closed}, and the game stays as it counted. {refusal.message}",
                    f"{refusal.remedy} Then `campaign check BOOK` says what to do next.",
                )
            case LateGame(fate="lapses"):
                message = f"{late}, so it counts for nothing (G9)."
            case _:
                message = f"{self._is_closed} without this row, which the organiser skipped."
        return message, self._how_to_count(ThenAndNow(type(row), None, row), row)

    def _changed(self, match: ThenAndNow, row: TurnRow) -> Problem:
        message = f"{self._is_closed} without this row, so it does not count."
        if match.then:
            was = self._describe(match.then)
            message = f"{self._is_closed}, so this change does not count. The row was: {was}."
        if self._names_a_later_player(row):
            remedy = "It names someone who had not joined by then (G4). Give it a later Turn."
        elif match.then:
            remedy = self._how_to_count(match, row)
        elif isinstance(row, GameRow):
            remedy = "If it was played, type its Winner. If not, clear the row or mend its Turn."
        else:
            remedy = f"{self._how_to_count(match, row)} {self._how_to_move(row)}".strip()
        return row.source.warning("turn", message, remedy)

    def _deleted(self, match: ThenAndNow, row: TurnRow) -> Iterator[Problem]:
        if self._closed.ruleset.tabs_by_row[type(row)].title in self._parsed.unreadable_tabs:
            return
        if isinstance(row, GameRow) and not row.is_played:  # it may be a late game by now
            return
        was = self._describe(row)
        message = f"{self._is_closed}, so a row that has been deleted still counts: {was}."
        remedy = self._how_to_reissue() if match.only_opens_next_turn else self._how_to_correct()
        # Another row may have moved up into its place, and must not be blamed.
        is_taken = row.source.place in self._late.by_place
        source = row.source._replace(row=1) if is_taken else row.source
        yield source.warning("turn", message, f"Put it back. {remedy}")

    def _how_to_count(self, match: ThenAndNow, row: TurnRow) -> str:
        """The remedy that works: a correction, else a reopening, else mending the row first."""
        if match.only_opens_next_turn:
            return self._how_to_reissue()
        if row.source.place not in self._refused_by_correction:
            return self._how_to_correct()
        if refusal := self._refused_today.get(row.source.place):
            return (
                f"Nor could it count as it stands: {refusal.text} Then `campaign check BOOK` says "
                "what to do next."
            )
        return (
            "It needs today's Settings or Players, and a correction keeps those of the time. "
            f"{self._how_to_reopen()}"
        )

    def _how_to_correct(self, apart_from: Place | None = None) -> str:
        in_the_way = self._in_the_way(lambda turn: turn._refused_by_correction, apart_from)
        remedy = (
            f"{in_the_way}To make the change count, the organiser runs "
            f"`campaign correct BOOK --from {self._turn}`"
        )
        if self._turn == self._history.state.last_closed:
            commands = _reopen_and_close(self._turn, self._history)
            remedy += f"; or, to open the next turn afresh as well, {commands}"
        return f"{remedy}."

    def _how_to_reissue(self) -> str:
        if self._turn == self._history.state.last_closed:
            return self._how_to_reopen()
        return (
            f"Turn {self._turn + 1} was played as it was issued, and only taking back every turn "
            f"since would change that. {self._how_to_reopen()}"
        )

    def _how_to_reopen(self) -> str:
        commands = _reopen_and_close(self._turn, self._history)
        in_the_way = self._in_the_way(lambda turn: turn._refused_today)
        return f"{in_the_way}To make the change count, the organiser runs {commands}."

    def _in_the_way(
        self,
        refused_in: Callable[["_ChangedTurn"], Mapping[Place, Problem]],
        apart_from: Place | None = None,
    ) -> str:
        """A sentence on the rows that would stop this turn, or a later one, closing again."""
        errors: list[Problem] = []
        for turn in self._turns[self._turn :]:
            errors += (p for row in turn._rows for p in row.problems if p.is_error)
            if turn._differences or turn._games:
                errors += refused_in(turn).values()
        cells = dict.fromkeys(error.cell for error in errors if error.place != apart_from)
        return f"First see to {listed(cells, most=3)}, which cannot count either. " if cells else ""

    def _how_to_move(self, row: TurnRow) -> str:
        """The offer to count it in the open turn instead. Empty if it would not fit there."""
        state, inputs = self._history.state, self._open_inputs
        if not state.is_running:
            return ""
        moved = replace(row, turn=state.turn + row.turn - self._turn)
        problems = self._closed.ruleset.validate(state, inputs.with_rows([moved]))
        is_refused = any(problem.place == row.source.place for problem in problems)
        return "" if is_refused else f"Or give it Turn {moved.turn}."

    def _names_a_later_player(self, row: TurnRow) -> bool:
        """Whether it names someone who was not on Players at the closing; for a game, before it."""
        closing = max(0, self._turn - 1) if isinstance(row, GameRow) else self._turn
        knows = self._history.closings[closing].knows
        return not knows(self._late.by_place[row.source.place].mentioned)

    def _describe(self, row: TurnRow) -> str:
        players = [*self._closed.rows_of(Player), *self._parsed.today.setup.of(Player)]
        return describe(row, self._closed.ruleset.tabs_by_row[type(row)], Roster(players))

    @cached_property
    def _differences(self) -> list[ThenAndNow]:
        return [match for match in match_today(self._closed, self._rows) if match.differs]

    @cached_property
    def _refused_by_correction(self) -> dict[Place, Problem]:
        return self._refusals(is_reopened=False)

    @cached_property
    def _refused_today(self) -> dict[Place, Problem]:
        return self._refusals(is_reopened=not self._parsed.today.has_faulty_rows)

    def _refusals(self, *, is_reopened: bool) -> dict[Place, Problem]:
        """What closing the turn again would refuse. A reopening goes by today's set-up."""
        closed, today = self._closed, self._parsed.today.setup
        parsed = self._late.rows_to_close_again(self._turn, self._turn)
        state, rows = self._history.state_before(self._turn), rows_to_correct(closed, parsed)
        if is_reopened:
            return examine(closed.ruleset, state, today, rows).refusals
        setup = setup_to_correct(closed, parsed, today)
        return examine(closed.ruleset, state, setup, rows, closed).refusals


def _how_to_drop(row: GameRow) -> str:
    if row.source.tab == REPLIES:
        return 'If it should not count, its player replies "Winner: not played".'
    fields = ("winner", "score", "opponent_score")
    cells = listed(row.source.cell(field) for field in fields if field in row.source.columns)
    return f"If it should not count, clear {cells}."


def _reopen_and_close(turn: int, history: History, through: int | None = None) -> str:
    """The commands that take back this turn and all since, and close them again."""
    latest = history.state.last_closed
    times = {1: "", 2: " twice"}.get(latest - turn + 1, f" {latest - turn + 1} times")
    last = latest if through is None else through
    commands = f"`campaign reopen BOOK`{times} and then `campaign run BOOK --through {last}`"
    return with_orders(commands, ANY_ORDERS) if history.has_used_secret_orders else commands
