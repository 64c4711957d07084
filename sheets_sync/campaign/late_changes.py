"""Warnings about changes that come too late to count, each with a remedy that has been tried."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from rules.events import State
from rules.inputs import Inputs, Roster
from rules.problems import Place, Problem
from rules.rows import GameRow, Player, TurnRow
from rules.territory.state import TerritoryState
from rules.territory.unplayed import challenges_reported
from rules.words import listed, turn_name
from sheets_sync.base.command_text import ANY_ORDERS, with_orders
from sheets_sync.campaign.closed_rows import (
    ThenAndNow,
    match_today,
    rows_to_correct,
    setup_to_correct,
)
from sheets_sync.campaign.examining import Examined, examine
from sheets_sync.reading.rows import describe
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.history import ClosedTurn, History
from sheets_sync.schema.declarations import field_name


def late_changes(
    parsed: ParsedWorkbook, history: History, open_inputs: Inputs[Any]
) -> Iterator[Problem]:
    """A warning for each row of a closed turn that has changed, and for an end put off too late."""
    by_turn: defaultdict[int | None, list[ParsedRow]] = defaultdict(list)
    for row in parsed.rows:
        by_turn[row.closing].append(row)
    taken_places = {row.source.place for row in parsed.rows}
    today = _Today(parsed, history, open_inputs, taken_places, [])
    today.turns.extend(
        _ChangedTurn(closed, by_turn[closed.entry.turn], today) for closed in history.closings
    )
    for turn in today.turns:
        yield from turn.warnings()
    yield from _end_moved(parsed, history)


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


class _Today(NamedTuple):
    """What every closed turn is held against."""

    parsed: ParsedWorkbook
    history: History
    open_inputs: Inputs[Any]
    taken_places: set[Place]
    """Those where any row stands."""
    turns: list["_ChangedTurn"]


class _ChangedTurn:
    """A closed turn beside the rows that it has today."""

    def __init__(self, closed: ClosedTurn, rows: Sequence[ParsedRow], today: _Today) -> None:
        self._closed, self._rows, self._today = closed, rows, today
        self._parsed, self._history = today.parsed, today.history
        self._turn = closed.entry.turn
        self._is_closed = f"{turn_name(self._turn).capitalize()} is closed"

    def warnings(self) -> Iterator[Problem]:
        """One for each row that is faulty, changed, added or deleted."""
        faulty = [row for row in self._rows if not row.row]
        for problem in (problem for row in faulty for problem in row.problems):
            yield problem._replace(
                level="warning",
                message=(
                    f"{self._is_closed}, and this row does not count as it stands. "
                    f"{problem.message}"
                ),
                remedy=f"{problem.remedy} {self._how_to_correct(apart_from=problem.place)}",
            )
        already_flagged = {row.source.place for row in faulty}
        for match in self._differences:
            if match.now:
                yield self._changed(match, match.now)
            elif match.then and match.then.source.place not in already_flagged:
                yield from self._deleted(match, match.then)

    def _changed(self, match: ThenAndNow, row: TurnRow) -> Problem:
        message = f"{self._is_closed} without this row, so it does not count."
        if match.then:
            was = self._describe(match.then)
            message = f"{self._is_closed}, so this change does not count. The row was: {was}."
        if self._names_a_later_player(row):
            remedy = "It names someone who had not joined by then (G4). Give it a later Turn."
        elif match.then:
            remedy = self._how_to_count(match, row)
        else:
            remedy = f"{self._how_to_count(match, row)} {self._how_to_move(row)}".strip()
        return row.source.warning("turn", message, remedy)

    def _deleted(self, match: ThenAndNow, row: TurnRow) -> Iterator[Problem]:
        if self._closed.ruleset.tabs_by_row[type(row)].title in self._parsed.unreadable_tabs:
            return
        was = self._describe(row)
        message = f"{self._is_closed}, so a row that has been deleted still counts: {was}."
        remedy = self._how_to_reissue() if match.only_opens_next_turn else self._how_to_correct()
        # Another row may have moved up into its place, and must not be blamed.
        is_taken = row.source.place in self._today.taken_places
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
        for turn in self._today.turns[self._turn :]:
            errors += (p for row in turn._rows for p in row.problems if p.is_error)
            errors += refused_in(turn).values() if turn._differences else ()
        cells = dict.fromkeys(error.cell for error in errors if error.place != apart_from)
        return f"First see to {listed(cells, most=3)}, which cannot count either. " if cells else ""

    def _how_to_move(self, row: TurnRow) -> str:
        """The offer to count it in the open turn instead. Empty if it would not fit there."""
        state, inputs = self._history.state, self._today.open_inputs
        if not state.is_running:
            return ""
        moved = replace(row, turn=state.turn + row.turn - self._turn)
        offer = f"Or give it Turn {moved.turn}."
        if isinstance(moved, GameRow):
            if not _has_room(moved, state, inputs):
                return ""
            taken = {game.identity for game in inputs.of(GameRow)}
            numbered = (replace(moved, game=number) for number in count(moved.game))
            free = next(game for game in numbered if game.identity not in taken)
            if free.game != moved.game:
                offer = f"Or give it Turn {moved.turn} and Game {free.game}."
            moved = free
        problems = self._closed.ruleset.validate(state, inputs.with_rows([moved]))
        its_own = [problem for problem in problems if problem.place == row.source.place]
        # A game counts even if it was not paired. Any other row is of no use with a warning.
        is_refused = any(p.is_error or not isinstance(row, GameRow) for p in its_own)
        return "" if is_refused else offer

    def _names_a_later_player(self, row: TurnRow) -> bool:
        """Whether it names someone who was not on Players at the closing; for a game, before it."""
        closing = max(0, self._turn - 1) if isinstance(row, GameRow) else self._turn
        known = {player.id for player in self._history.closings[closing].rows_of(Player)}
        return any(each.row is row and not each.mentioned <= known for each in self._rows)

    def _describe(self, row: TurnRow) -> str:
        players = [*self._closed.rows_of(Player), *self._parsed.today.setup.of(Player)]
        return describe(row, self._closed.ruleset.tabs_by_row[type(row)], Roster(players))

    @cached_property
    def _differences(self) -> list[ThenAndNow]:
        matches = match_today(self._closed, self._rows)
        return [match for match in matches if match.differs]

    @cached_property
    def _state(self) -> State:
        return self._history.state_before(self._turn)

    @cached_property
    def _refused_by_correction(self) -> dict[Place, Problem]:
        closed = self._closed
        setup = setup_to_correct(closed, self._rows, self._parsed.today.setup)
        rows = rows_to_correct(closed, self._rows)
        return _refusals(examine(closed.ruleset, self._state, setup, rows, closed.issued))

    @cached_property
    def _refused_today(self) -> dict[Place, Problem]:
        """What a reopening would refuse, which goes by today's set-up."""
        if self._parsed.today.has_faulty_rows:
            return self._refused_by_correction
        today = self._parsed.today.setup
        rows = rows_to_correct(self._closed, self._rows)
        return _refusals(examine(self._closed.ruleset, self._state, today, rows))


def _refusals(examined: Examined) -> dict[Place, Problem]:
    return {problem.place: problem for problem in reversed(examined.row_errors)}


def _has_room(game: GameRow, state: State, inputs: Inputs[Any]) -> bool:
    """Whether its players could play it in the open turn as well as all their pairings."""
    if not isinstance(state, TerritoryState):
        return True
    entered = list({row.identity: row.players for row in inputs.of(GameRow)}.values())
    reported = set(challenges_reported(state.pairings, entered))
    to_come = [each.players for n, each in enumerate(state.pairings) if n not in reported]
    busiest = max(sum(player in each for each in (*entered, *to_come)) for player in game.players)
    return bool(busiest < inputs.settings.games_per_turn)


def _reopen_and_close(turn: int, history: History, through: int | None = None) -> str:
    """The commands that take back this turn and all since, and close them again."""
    latest = history.state.last_closed
    times = {1: "", 2: " twice"}.get(latest - turn + 1, f" {latest - turn + 1} times")
    last = latest if through is None else through
    commands = f"`campaign reopen BOOK`{times} and then `campaign run BOOK --through {last}`"
    return with_orders(commands, ANY_ORDERS) if history.has_used_secret_orders else commands
