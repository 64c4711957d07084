"""G9: games whose turn has closed without them, and what becomes of each."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from rules.events import Event, GameResult, State
from rules.games import CountedGame
from rules.inputs import Inputs
from rules.problems import Place, Problem, Source
from rules.rows import GameRow, Lateness, PlayerId
from sheets_sync.campaign.closed_rows import match_rows, setup_to_correct
from sheets_sync.campaign.examining import examine
from sheets_sync.reading.rows import essence
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.history import ClosedTurn, History

Fate = Literal[
    "counts",
    "lapses",
    "refused",
    "settled unplayed",
    "perhaps counted",
    "second report",
    "disputes",
    "left out",
]
"""Of these, the last three are of rows that only look like late games."""


class LateGame(NamedTuple):
    """The rows of a game that were not there, or had no result, when its turn closed."""

    rows: Sequence[GameRow]
    fate: Fate
    refusal: Problem | None = None
    """Why its own turn would not have had it."""
    changed: GameRow | None = None
    """A game that has counted, and that this one may be."""
    number: int = 0
    """Tells it from the other games that its players had in that turn."""


class LateGames:
    """Today's rows of Results for closed turns, held against those that have counted."""

    def __init__(self, parsed: ParsedWorkbook, history: History) -> None:
        self._typed, self.history = parsed, history
        self.by_place = {row.source.place: row for row in parsed.rows}
        """Every row, as it was typed."""
        self._lateness: dict[Place, Lateness] = {}
        self._recorded: dict[int, list[tuple[GameRow, GameRow | None]]] = {}
        """By turn: each recorded row, and what it is today if it is still there."""
        self.games: list[LateGame] = []
        """Those that have not counted yet."""
        for turn, rows in self._match().items():
            self.games += self._judge(history.closings[turn], rows)
        self.parsed = replace(parsed, rows=list(map(self._stamped, parsed.rows)))
        """The workbook with each late game under the closing that counts it, or has."""

    @property
    def count_next(self) -> bool:
        """Whether the open turn takes late games."""
        setting = self._typed.today.setup.settings["late_games"]
        return self.history.state.phase == "open" and setting == "count next"

    def rows_to_close_again(self, turn: int, first: int) -> list[ParsedRow]:
        """A turn's rows in a correction from `first` on. Those turns' late games move back."""
        rows = []
        for typed, stamped in zip(self._typed.rows, self.parsed.rows, strict=True):
            is_moved_back = typed.closing is not None and typed.closing >= first
            row = typed if is_moved_back else stamped
            if row.closing == turn:
                rows.append(row)
        return rows

    def marks_of(self, places: Iterable[Place]) -> list[str]:
        """What a closing keeps of the rows of Results that it leaves out."""
        rows = [self.by_place[place] for place in set(places) if place in self.by_place]
        return sorted(_mark(row) for row in rows if issubclass(row.tab.row, GameRow))

    def _stamped(self, parsed: ParsedRow) -> ParsedRow:
        late = self._lateness.get(parsed.source.place)
        if late is None or not isinstance(parsed.row, GameRow):
            return parsed
        return parsed._replace(row=replace(parsed.row, late=late), closing=late.counted_in)

    def _match(self) -> dict[int, list[GameRow]]:
        """Find each recorded row again. Returns, by turn, today's rows that tell of more."""
        recorded, today = defaultdict(list), defaultdict(list)
        for closed in self.history.closings:
            for game in closed.rows_of(GameRow):
                recorded[game.turn].append(game)
        for parsed in self._typed.rows:
            if isinstance(parsed.row, GameRow):
                today[parsed.row.turn].append(parsed.row)

        faulty = {row.source.place: row for row in self._typed.rows if not row.row}
        new: defaultdict[int, list[GameRow]] = defaultdict(list)
        for turn in range(1, len(self.history.closings)):
            is_plain = not (faulty or any(row.late for row in recorded[turn]))
            if is_plain and recorded[turn] == today[turn]:
                self._recorded[turn] = list(zip(recorded[turn], today[turn], strict=True))
                continue  # as nearly always
            found: dict[int, GameRow] = {}
            # No other row can be one that still stands in its place, but has been garbled. Where
            # rows were skipped, a faulty one is more likely one of those, that has moved.
            garbled = {} if self.history.closings[turn].entry.skipped else faulty
            legible = [r for r in recorded[turn] if not _is_garbled(r, garbled.get(r.source.place))]
            for _, then, now in match_rows(legible, today[turn]):
                assert isinstance(then, GameRow | None) and isinstance(now, GameRow | None)
                if then and now and _is_the_same_game(then, now):
                    found[id(then)] = now
                    if then.late:
                        self._lateness[now.source.place] = then.late
                elif now:
                    new[turn].append(now)
            self._recorded[turn] = [(row, found.get(id(row))) for row in recorded[turn]]
        return new

    def _judge(self, closed: ClosedTurn, new: Sequence[GameRow]) -> Iterator[LateGame]:
        """Put the new rows to the rules of their own turn, after all that has counted in it."""
        turn = closed.entry.turn
        have_joined = self.history.closings[turn - 1].knows
        parsed = [self.by_place[row.source.place] for row in new]
        left_out = {row.source.place for row in parsed if was_left_out(row, self.history)}
        strangers = {row.source.place for row in parsed if not have_joined(row.mentioned)}
        yield from (LateGame([row], "left out") for row in new if row.source.place in left_out)
        fresh = [row for row in new if row.source.place not in left_out | strangers]
        results = [row for row in fresh if row.tells_a_result]
        if not results:
            return

        # A row that was left out still has its say in a game that another row reports anew.
        meetings = set(map(_meeting, fresh))
        new = [*fresh, *(r for r in new if r.source.place in left_out and _meeting(r) in meetings)]
        counted, fixtures = self._as_recorded(turn, new)
        state = self.history.state_before(turn)
        setup = setup_to_correct(closed, parsed, self._typed.today.setup)
        examined = examine(closed.ruleset, state, setup, [*counted, *new, *fixtures], closed)

        refusals = examined.refusals
        disputed = {_meeting(row) for row in counted if row.source.place in refusals}
        for row in results:
            if refusal := refusals.get(row.source.place):
                yield self._refused(row, refusal, closed, is_disputed=_meeting(row) in disputed)

        ousted = _ousted_results(closed, state, examined.inputs)
        new_by_place = {row.source.place: row for row in new}
        counted_places = {row.source.place for row in counted}
        so_far: Counter[object] = Counter()
        for game in closed.ruleset.reported_games(state, examined.inputs):
            places = [row.source.place for row in game.rows]
            rows = [new_by_place[place] for place in places if place in new_by_place]
            so_far[_meeting(game.rows[0])] += 1
            if left_out.issuperset(row.source.place for row in rows):
                continue
            is_new = counted_places.isdisjoint(places)
            late = self._late(rows, game, ousted) if is_new else LateGame(rows, "second report")
            yield late._replace(number=so_far[_meeting(rows[0])])

    def _as_recorded(self, turn: int, new: Sequence[GameRow]) -> tuple[list[GameRow], ...]:
        """The turn's recorded rows with a result and those with none, each where it stands now."""
        counted, fixtures = list[GameRow](), list[GameRow]()
        filled_in = {row.source.place for row in new}
        for number, (then, now) in enumerate(self._recorded[turn]):
            source = now.source if now else Source("Record", number + 1)
            if then.tells_a_result:
                counted.append(replace(then, source=source, late=None))
            elif now or then.source.place not in filled_in:
                fixtures.append(replace(then, source=source, late=None))
        return counted, fixtures

    def _refused(
        self, row: GameRow, refusal: Problem, closed: ClosedTurn, *, is_disputed: bool
    ) -> LateGame:
        if skipped_in_format_2(row.source, closed):
            return LateGame([row], "left out")
        if is_disputed:
            return LateGame([row], "disputes", refusal)
        if changed := self._changed_like(row):
            return LateGame([row], "perhaps counted", changed=changed)
        return LateGame([row], "refused", refusal)

    def _late(
        self, rows: Sequence[GameRow], game: CountedGame[Any], ousted: Iterable[frozenset[PlayerId]]
    ) -> LateGame:
        if changed := self._changed_like(rows[0]):
            return LateGame(rows, "perhaps counted", changed=changed)
        if any(not players.isdisjoint(rows[0].players) for players in ousted):
            return LateGame(rows, "settled unplayed")
        if not self.count_next:
            return LateGame(rows, "lapses")
        number = len(self._lateness) + 1
        late = Lateness(self.history.state.turn, number, game.stake, game.is_for_a_paired_stake)
        self._lateness |= {row.source.place: late for row in rows}
        return LateGame(rows, "counts")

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
        return [
            then
            for then, now in rows
            if then.tells_a_result and (now is None or essence(now) != essence(then))
        ]


def was_left_out(row: ParsedRow, history: History) -> bool:
    """Whether --skip-errors has passed over the row, just as it stands."""
    mark = _mark(row)
    return any(mark in closed.entry.left_out for closed in history.closings)


def _mark(row: ParsedRow) -> str:
    """A hash of the row as it is typed, wherever on its tab that is."""
    cells, is_struck = (row.raw.line.values(), bool(row.raw.struck)) if row.raw else ((), False)
    typed = [str(value).removesuffix(".0") for value in cells]
    return hashlib.sha256(ascii((row.source.tab, typed, is_struck)).encode()).hexdigest()[:12]


def _meeting(row: GameRow) -> frozenset[PlayerId]:
    return frozenset(row.players)


def _is_garbled(then: GameRow, faulty: ParsedRow | None) -> bool:
    """Whether the faulty row that stands in a recorded one's place seems to be that very row."""
    if faulty is None or faulty.turn != then.turn or not faulty.mentioned:
        return False
    return faulty.mentioned <= _meeting(then)


def _is_the_same_game(then: GameRow, now: GameRow) -> bool:
    """Whether a row tells of no other game than it did, however much it has been changed."""
    return _meeting(then) == _meeting(now) and then.tells_a_result >= now.tells_a_result


def _ousted_results(
    closed: ClosedTurn, state: State, inputs: Inputs[Any]
) -> list[frozenset[PlayerId]]:
    """G6: the players of each unplayed game that would have had no result, given these rows."""

    def unplayed(events: Iterable[Event]) -> Counter[frozenset[PlayerId]]:
        games = (event.outcome for event in events if isinstance(event.outcome, GameResult))
        return Counter(frozenset(game.players) for game in games if game.unplayed)

    if not (published := unplayed(closed.events)):
        return []
    replayed = closed.ruleset.close(state, inputs, closed.dice)
    return list(published - unplayed(replayed.events))


def skipped_in_format_2(source: Source, closed: ClosedTurn) -> bool:
    """Formats 1 and 2 kept only a sentence, with its cell, for a row that was left out."""
    tab = re.escape(source.cell("turn").rpartition("!")[0])
    cell = re.compile(rf"{tab}![A-Z]+{source.row}:")
    return not closed.entry.left_out and any(map(cell.search, closed.entry.skipped))
