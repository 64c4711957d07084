"""G9: games whose turn has closed without them, and what becomes of each."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from typing import Any, Literal, NamedTuple

from rules.events import Event, GameResult, State
from rules.inputs import Inputs
from rules.problems import Place, Problem, Source
from rules.rows import GameRow, Lateness, PlayerId
from rules.words import grouped
from sheets_sync.campaign.examining import examine, match_rows, setup_to_correct
from sheets_sync.reading.rows import essence
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.entries import ClosingEntry
from sheets_sync.record.history import ClosedTurn, History

Late = Literal["counts", "lapses", "refused", "settled unplayed", "perhaps counted"]
OnlyLooksLate = Literal["second report", "disputes", "left out"]


class LateGame(NamedTuple):
    """The rows of a game that were not there, or had no result, when its turn closed."""

    rows: Sequence[GameRow]
    fate: Late | OnlyLooksLate
    because: Problem | GameRow | None = None
    """Why its own turn would not have had it, or else the counted game that it may be."""
    number: int = 0
    """Tells it from the other games that its players had in that turn."""


class LateGames:
    """Today's rows of Results for closed turns, held against those that have counted."""

    def __init__(self, parsed: ParsedWorkbook, history: History) -> None:
        self._typed, self.history = parsed, history
        setting = parsed.today.setup.settings["late_games"]
        self.count_next = history.state.phase == "open" and setting == "count next"
        """Whether the open turn takes late games."""
        self._lateness: dict[Place, Lateness] = {}
        self._recorded: dict[int, list[tuple[GameRow, GameRow | None]]] = {}
        """By turn: each recorded row, and what it is today if it is still there."""

        recorded = (game for closed in history.closings for game in closed.rows_of(GameRow))
        then, now = (grouped(games, lambda game: game.turn) for games in (recorded, parsed.games))
        turns = range(1, len(history.closings))
        new = {turn: self._match(turn, then[turn], now[turn]) for turn in turns}
        self.games = [game for turn in turns for game in self._judge(turn, new[turn])]
        """Those that have not counted yet."""
        self.parsed = replace(parsed, rows=list(map(self._stamped, parsed.rows)))
        """The workbook with each late game under the closing that counts it, or has."""

    def rows_to_close_again(self, turn: int, first: int) -> list[ParsedRow]:
        """A turn's rows in a correction from `first` on. Those turns' late games move back."""
        both = zip(self._typed.rows, self.parsed.rows, strict=True)
        rows = (typed if (typed.closing or 0) >= first else stamped for typed, stamped in both)
        return [row for row in rows if row.closing == turn]

    def marks_of(self, places: Iterable[Place]) -> list[str]:
        """What a closing keeps of the rows of Results that it leaves out."""
        rows = filter(None, map(self._typed.by_place.get, set(places)))
        return sorted(_mark(row) for row in rows if row.tab.is_for_games)

    def _stamped(self, parsed: ParsedRow) -> ParsedRow:
        late = self._lateness.get(parsed.source.place)
        if late is None or not isinstance(parsed.row, GameRow):
            return parsed
        return parsed._replace(row=replace(parsed.row, late=late), closing=late.counted_in)

    def _match(self, turn: int, recorded: list[GameRow], today: list[GameRow]) -> list[GameRow]:
        """Find each of a turn's recorded rows again. Returns today's rows that tell of more."""
        # No other row can be one that still stands in its place, but has been garbled. Where rows
        # were skipped, a faulty one is more likely one of those, that has moved.
        has_skipped = self.history.closings[turn].entry.skipped
        legible = [row for row in recorded if has_skipped or not self._is_garbled(row)]
        found, new = {}, []
        for then, now in match_rows(legible, today):
            if then and now and _is_the_same_game(then, now):
                found[id(then)] = now
                if then.late:
                    self._lateness[now.source.place] = then.late
            elif now:
                new.append(now)
        self._recorded[turn] = [(row, found.get(id(row))) for row in recorded]
        return new

    def _is_garbled(self, then: GameRow) -> bool:
        """Whether a faulty row stands in a recorded one's place, and seems to be that very row."""
        there = self._typed.by_place.get(then.source.place)
        if there is None or there.row or there.turn != then.turn:
            return False
        return bool(there.mentioned) and there.mentioned <= _meeting(then)

    def _judge(self, turn: int, new: list[GameRow]) -> Iterator[LateGame]:
        """Put the new rows to the rules of their own turn, after all that has counted in it."""
        before, closed = self.history.closings[turn - 1 : turn + 1]
        parsed = [self._typed.by_place[row.source.place] for row in new]
        fresh, left_out = [], []
        for row, typed in zip(new, parsed, strict=True):
            if was_left_out(typed, self.history):
                left_out.append(row)
                yield LateGame([row], "left out")
            elif before.knows(typed.mentioned):
                fresh.append(row)
        if not any(row.tells_a_result for row in fresh):
            return

        # A row that was left out still has its say in a game that another row reports anew.
        meetings = set(map(_meeting, fresh))
        new = fresh + [row for row in left_out if _meeting(row) in meetings]
        counted, fixtures = self._as_recorded(turn, _places(new))
        state = self.history.state_before(turn)
        setup = setup_to_correct(closed, parsed, self._typed.today.setup)
        examined = examine(closed.ruleset, state, setup, [*counted, *new, *fixtures], closed)

        refusals = examined.refusals
        disputed = {_meeting(row) for row in counted if row.source.place in refusals}
        for row in fresh:
            if not (row.tells_a_result and (refusal := refusals.get(row.source.place))):
                continue
            if skipped_in_format_2(row.source, closed):
                yield LateGame([row], "left out")
            elif _meeting(row) in disputed:
                yield LateGame([row], "disputes", refusal)
            elif changed := self._changed_like(row):
                yield LateGame([row], "perhaps counted", changed)
            else:
                yield LateGame([row], "refused", refusal)

        ousted = _ousted_players(closed, state, examined.inputs)
        new_by_place = {row.source.place: row for row in new}
        fresh_places, counted_places = _places(fresh), _places(counted)
        so_far: Counter[object] = Counter()
        for game in closed.ruleset.reported_games(state, examined.inputs):
            places = [row.source.place for row in game.rows]
            so_far[_meeting(game.rows[0])] += 1
            if fresh_places.isdisjoint(places):
                continue
            rows = [new_by_place[place] for place in places if place in new_by_place]
            late = partial(LateGame, rows, number=so_far[_meeting(rows[0])])
            if not counted_places.isdisjoint(places):
                yield late("second report")
            elif changed := self._changed_like(rows[0]):
                yield late("perhaps counted", changed)
            elif not ousted.isdisjoint(rows[0].players):
                yield late("settled unplayed")
            elif self.count_next:
                counted_in, number = self.history.state.turn, len(self._lateness) + 1
                lateness = Lateness(counted_in, number, game.stake, game.is_for_a_paired_stake)
                self._lateness |= dict.fromkeys(_places(rows), lateness)
                yield late("counts")
            else:
                yield late("lapses")

    def _as_recorded(self, turn: int, filled_in: set[Place]) -> tuple[list[GameRow], ...]:
        """The turn's recorded rows with a result and those with none, each where it stands now."""
        counted, fixtures = list[GameRow](), list[GameRow]()
        for number, (then, now) in enumerate(self._recorded[turn], 1):
            row = replace(then, source=now.source if now else Source("Record", number), late=None)
            if then.tells_a_result:
                counted.append(row)
            elif now or then.source.place not in filled_in:
                fixtures.append(row)
        return counted, fixtures

    def _changed_like(self, row: GameRow) -> GameRow | None:
        """A counted game that has since been changed or deleted, and that this row could be."""
        for then in self._changed:
            shares_a_player = then.turn == row.turn and _meeting(then) & _meeting(row)
            if shares_a_player or _meeting(then) == _meeting(row):
                return then
        return None

    @cached_property
    def _changed(self) -> list[GameRow]:
        rows = (each for rows in self._recorded.values() for each in rows)
        changed = (then for then, now in rows if now is None or essence(now) != essence(then))
        return [row for row in changed if row.tells_a_result]


def was_left_out(row: ParsedRow, history: History) -> bool:
    """Whether --skip-errors has passed over the row, just as it stands."""
    mark = _mark(row)
    return any(
        mark in closed.entry.left_out or _is_quoted_by(closed.entry, row)
        for closed in history.closings
    )


def _is_quoted_by(closing: ClosingEntry, row: ParsedRow) -> bool:
    """Whether format 1 or 2 skipped it for a text that is still there, and may be read by now."""
    if closing.left_out or closing.turn != row.turn or not row.raw:
        return False
    typed = [(row.source.cell(field), row.raw.text(field)) for field in row.raw.cells]
    skipped = product(closing.skipped, typed)
    return any(f"{cell}:" in said and f'"{text}"' in said for said, (cell, text) in skipped)


def skipped_in_format_2(source: Source, closed: ClosedTurn) -> bool:
    """Formats 1 and 2 kept only a sentence, with its cell, for a row that was left out."""
    tab = re.escape(source.cell("turn").rpartition("!")[0])
    cell = re.compile(rf"{tab}![A-Z]+{source.row}:")
    return not closed.entry.left_out and any(map(cell.search, closed.entry.skipped))


def _mark(row: ParsedRow) -> str:
    """A hash of the row as it is typed, wherever on its tab that is."""
    cells, is_struck = (row.raw.line.values(), bool(row.raw.struck)) if row.raw else ((), False)
    typed = [str(value).removesuffix(".0") for value in cells]
    return hashlib.sha256(ascii((row.source.tab, typed, is_struck)).encode()).hexdigest()[:12]


def _places(rows: Iterable[GameRow]) -> set[Place]:
    return {row.source.place for row in rows}


def _meeting(row: GameRow) -> frozenset[PlayerId]:
    return frozenset(row.players)


def _is_the_same_game(then: GameRow, now: GameRow) -> bool:
    """Whether a row tells of no other game than it did, however much it has been changed."""
    return _meeting(then) == _meeting(now) and then.tells_a_result >= now.tells_a_result


def _ousted_players(closed: ClosedTurn, state: State, inputs: Inputs[Any]) -> set[PlayerId]:
    """G6: those of any unplayed game that would have had no result, given these rows."""

    def unplayed(events: Iterable[Event]) -> Counter[frozenset[PlayerId]]:
        games = (event.outcome for event in events if isinstance(event.outcome, GameResult))
        return Counter(frozenset(game.players) for game in games if game.unplayed)

    if ousted := unplayed(closed.events):
        ousted -= unplayed(closed.ruleset.close(state, inputs, closed.dice).events)
    return {player for players in ousted for player in players}
