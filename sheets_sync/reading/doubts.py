"""R2: what is typed where nothing reads it, and which closing that holds.

Most such columns and tabs are the club's own, and get no comment. The rest are told by what the
schema's readers make of their cells, and by what is absent.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

from rules.problems import Problem, Source
from rules.rows import EVERY_TURN, GameRow, Order, Player, PlayerId, Report
from rules.words import is_near_miss, listed
from sheets_sync.books.table import Table, Value
from sheets_sync.reading.input_tabs import OWN_TAB, InputTab, InputTabs
from sheets_sync.reading.rows import Header, Line, RawRow, before_aside
from sheets_sync.reading.turns import ParsedRow, TurnReader
from sheets_sync.schema import numbers, people
from sheets_sync.schema.common_tabs import SCORES
from sheets_sync.schema.dates import is_time_stamp, possible_moments, seconds_of
from sheets_sync.schema.declarations import Column, Context, TabSchema
from sheets_sync.schema.text import fold, is_nothing, letters_of, stem, words_of

Names = tuple[PlayerId, ...]

_WIDEST = 60  # filled cells of a row
_ORDINAL = "([2-9](nd|rd|th)?|two|second|third|fourth)"
_ROLE = "(player|opponent|opp|winner|result|game|p)"
_FURTHER_PLAYER = re.compile(
    rf"(.*\b(partner|team ?mate)s?( \d| of .*)?|{_ROLE} ?({_ORDINAL}|[bcd])|{_ORDINAL} {_ROLE}"
    r"|(other|further|extra|additional|co) (player|opponent)s?)( s)?( names?)?"
)
_ALLY = {"ally", "allies", "alongside", "with"}
_NUMBERS = re.compile(r"[-+]?\d+([.,]\d+|([ ,]+\d+)*)")


class Doubt(NamedTuple):
    """An error in a column or tab that is not read. `--skip-errors` goes on without that."""

    problem: Problem
    turn: int
    """The turn whose closing it holds, or EVERY_TURN."""
    row: Source
    """The row that gives rise to it. A closing that counts this row late is held too."""
    mentioned: frozenset[PlayerId] = frozenset()
    hides_rows: bool = False
    """If so, the turn cannot be said to lack its quorum."""
    can_be_skipped: bool = True


class _Stray(NamedTuple):
    """A game or an order that nothing reads."""

    noun: str
    header: Header
    place: int
    """The column of its first name."""
    players: frozenset[PlayerId]
    is_told_by: Callable[[ParsedRow], bool]


class DoubtSearch:
    """Looks where nothing reads, for what bears on the open turn or a later one."""

    def __init__(self, book: InputTabs, rows: Sequence[ParsedRow], reader: TurnReader) -> None:
        self._book, self._reader, self._open_turn = book, reader, reader.history.state.turn
        self._context = replace(reader.today.context, row={})
        self._by_place = {parsed.source.place: parsed for parsed in rows}
        self._rows_of: defaultdict[PlayerId, list[ParsedRow]] = defaultdict(list)
        for parsed in rows:
            for player in parsed.mentioned:
                self._rows_of[player].append(parsed)

    def doubts(self, tabs: Sequence[TabSchema]) -> Iterator[Doubt]:
        """Those of the book, whose `tabs` have been read and gave the rows."""
        for found in self._book.read.values():
            if found.tab.row is Player:
                yield from self._on_players(found.rows)
            elif found.tab in tabs:
                yield from chain.from_iterable(map(self._in_row, found.rows))
        for table in self._book.unread_tables(if_any=self._context.players.named_in):
            yield from self._on_unread_tab(table, [tab for tab in tabs if tab.for_players])

    def _on_players(self, raws: Sequence[RawRow]) -> Iterator[Doubt]:
        turn = self._open_turn
        context = replace(self._context, row={"turn": turn})
        players = [raw for raw in raws if context.players.find(raw.text("name"))]
        problems = [problem for raw in players for problem in _unread_columns(raw, context, set())]
        if turn == 0 and players:
            problems += _unread_sides(players)
        for problem in dict.fromkeys(problems):
            yield Doubt(problem, EVERY_TURN if turn else 0, Source(problem.tab, problem.row))

    def _in_row(self, raw: RawRow) -> Iterator[Doubt]:
        parsed, context = self._by_place.get(raw.source.place), self._context
        if parsed and parsed.row and (error := raw.may_be_crossed_out()):
            yield Doubt(error, parsed.row.closing, raw.source, can_be_skipped=False)
        if raw.is_above_header or not raw.unread:
            return
        if raw.tab.for_players and (beside := list(self._beside(raw))):
            yield from beside
            return
        # An order may have nothing but its Turn and Player under titles that are read.
        turn = parsed.closing if parsed else raw.tried("turn", context)
        named = parsed.mentioned if parsed else set(context.players.named_in(raw.text("player")))
        if turn is not None and (not self._reader.was_used(parsed.row) if parsed else named):
            for problem in _unread_columns(raw, replace(context, row={"turn": turn}), named):
                yield Doubt(problem, turn, raw.source, frozenset(named))

    def _on_unread_tab(self, table: Table, tabs: Sequence[TabSchema]) -> Iterable[Doubt]:
        """One doubt for each turn, at its first such row."""
        firsts: dict[int, Doubt] = {}
        headers = [InputTab(table, tab).header for tab in tabs]
        for number, line in table.rows.items():
            for stray, turn in self._strays_in(line, headers, is_on_its_tab=False):
                title, source = stray.header.tab.title, Source(table.title, number)
                message = f"This tab is not read, but has {stray.noun} that {title} lacks (R2)."
                advice = f"Copy its rows to {title}."
                if not (stray.header.missing or self._book.find(f"{title} form")):
                    advice = f'Call it "{title} form", or copy its rows to {title}.'
                error = source.error("", message, f"{advice} {OWN_TAB}")
                firsts.setdefault(turn, Doubt(error, turn, source, stray.players, hides_rows=True))
        return firsts.values()

    def _beside(self, raw: RawRow) -> Iterator[Doubt]:
        """A row that has slipped out from under the titles, or belongs to a list beside them."""
        header, line = raw.header, raw.line
        if not raw.is_leftover(self._context):
            aside = (at for at in raw.unread if not (at in header.titles and _adjoins(header, at)))
            line = {place: line[place] for place in aside}
        for stray, turn in self._strays_in(line, [replace(header, places={})], is_on_its_tab=True):
            if stray.place in raw.unread:
                message = f"This looks like {stray.noun}, outside the columns that are read (R2)."
                advice = "Give it a row of its own, under the titles. If the column is your own"
                error = raw.at(stray.place).error("", message, f"{advice}, title it Notes (own).")
                yield Doubt(error, turn, raw.source, stray.players, hides_rows=True)

    def _strays_in(
        self, line: Line, headers: Sequence[Header], *, is_on_its_tab: bool
    ) -> Iterator[tuple[_Stray, int]]:
        """A game or an order in these cells, with each turn from which it could be missing."""
        cells = _LooseCells(line, self._context, is_on_its_tab=is_on_its_tab)
        for header in headers if cells.named else ():
            is_a_game = header.tab.is_for_games
            turns = [t for t in cells.turns(header) if t >= self._open_turn or t == EVERY_TURN]
            first_turn = 1 if is_a_game else 0
            is_new = any(self._is_new(sent, first_turn) for sent in cells.sent_with_no_turn(header))
            if (turns or is_new) and (stray := (cells.game if is_a_game else cells.order)(header)):
                known = list(filter(stray.is_told_by, self._rows_of[max(stray.players)]))
                yield from ((stray, t) for t in turns if all(each.turn != t for each in known))
                if is_new and all(self._reader.was_used(each.row) for each in known if each.row):
                    yield stray, max(self._open_turn, first_turn)
                return

    def _is_new(self, sent: datetime, first_turn: int) -> bool:
        """Whether an answer that names no turn was sent too late for any but the open one."""
        closed = self._reader.history.closings[first_turn:]
        return not closed or seconds_of(sent, self._reader.zone) > closed[-1].entry.at


class _LooseCells:
    """A row that nothing reads, and what it would say under a header, which may lack any title."""

    def __init__(self, line: Line, context: Context, *, is_on_its_tab: bool) -> None:
        self._cells, self._context = dict(islice(line.items(), _WIDEST)), context
        self._is_on_its_tab = is_on_its_tab
        names = {at: context.players.named_in(value) for at, value in self._cells.items()}
        self.named = {at: players for at, players in names.items() if players}
        """The cells that hold nothing but names."""
        self._first = min(self.named, default=0)

    @cached_property
    def _stamp(self) -> int | None:
        """The column of its time stamp, if it is a form's answer."""
        return next((at for at, value in self._cells.items() if is_time_stamp(value)), None)

    def _numbers(self, header: Header) -> dict[int, int]:
        """The cells that could be its Turn."""
        column, places = header.tab.column("turn"), header.places.get("turn", self._cells)
        read = {place: column.tried(self._cells.get(place), self._context) for place in places}
        return {place: turn for place, turn in read.items() if turn is not None}

    def turns(self, header: Header) -> set[int]:
        """Those that it could be for."""
        read = self._numbers(header)
        leading = [at for at in read if at < self._first or "turn" in header.places]
        return {read[place] for place in leading or read}

    def sent_with_no_turn(self, header: Header) -> Iterable[datetime]:
        """What its time stamp could be, if that leads to its first name with no Turn between.

        Only titles that ask for a result or an order tell such an answer from a vote.
        """
        stamp, first, fields = self._stamp, self._first, header.places.keys()
        telling = {c.field for c in header.tab.columns if c.telling} - {"player", "opponent"}
        is_asked_for = fields & telling or fields >= set(SCORES)
        if stamp is None or stamp > first or not is_asked_for:
            return ()
        is_dated = any("turn" in header.places or stamp < n < first for n in self._numbers(header))
        return () if is_dated else possible_moments(self._cells[stamp]).values()

    def order(self, header: Header) -> _Stray | None:
        """The one that it gives, if it has a tile or an order's word beside its name."""
        said, is_anywhere = [], self._is_on_its_tab or (self._stamp and self._numbers(header))
        beside = {place: value for place, value in self._cells.items() if place != self._first}
        for column in (column for column in header.tab.columns if column.telling):
            titled = header.places.get(column.field, ())
            for place in (place for place in beside if is_anywhere or place in titled):
                if column.is_given_away_by(beside[place], self._context):
                    said.append((column.field, column.tried(beside[place], self._context)))

        def is_told_by(parsed: ParsedRow) -> bool:
            return any(getattr(parsed.row, field, None) == what for field, what in said)

        players = frozenset(self.named[self._first])
        return _Stray("an order", header, self._first, players, is_told_by) if said else None

    def game(self, header: Header) -> _Stray | None:
        """The one that it reports, if it has two players and a result."""
        cells, named = self._cells, self.named
        titled = {field: places[0] for field, places in header.places.items() if places[0] in cells}
        places = [at for at in named if at != titled.get("winner")]
        is_titled = titled.get("player") in named and titled.get("opponent") in named
        if is_titled:
            places = [titled["player"], titled["opponent"]]
        lists = list(dict.fromkeys(named[at] for at in places))[:2]
        if len(lists) < 2 and titled.get("winner") in named:
            lists = self._winner_and_beaten(header, named[titled["winner"]])
        if len(lists) < 2:
            return None
        winners: set[PlayerId] | None = set() if titled.keys() >= set(SCORES) else None
        if "winner" in titled:
            result = cells[titled["winner"]]
            winners = self._winners_by(result, lists)
            is_off = is_nothing(result) or people.result_in(str(result)) == "not played"
            winners = None if is_off or not (is_titled or winners) else winners
        elif winners is None and "winner" not in header.places:
            winners = self._untitled_winners(header, places, lists)
        if winners is None:
            return None
        # A list of the club's own may number its rows, but a form's answer numbers a rematch.
        typed = cells[titled["game"]] if "game" in titled and self._stamp else None
        number = header.tab.column("game").tried(typed, self._context)
        players = frozenset(chain(*lists))

        def is_told_by(parsed: ParsedRow) -> bool:
            row = parsed.row
            if row is None:  # a faulty row of these players has an error of its own
                return parsed.tab.is_for_games and players <= parsed.mentioned
            if not (isinstance(row, GameRow) and row.is_played and players <= set(row.players)):
                return False
            ends_alike = not (winners and row.winners) or not winners.isdisjoint(row.winners)
            return ends_alike and number in (None, row.game)

        return _Stray("a game", header, self._first, players, is_told_by)

    def _winner_and_beaten(self, header: Header, winners: Names) -> list[Names]:
        """The two lists, where the other is under Loser, or both are in one cell: Ann v Eve."""
        for place, value in self._cells.items():
            beaten = self._context.players.mentioned_in(value).difference(winners)
            words = {*words_of(str(value)), *words_of(header.title(place))}
            if beaten and not words.isdisjoint(("v", "vs", "loser")):
                return [winners, tuple(beaten)]
        return []

    def _winners_by(self, result: Value, lists: Sequence[Names]) -> set[PlayerId]:
        """Those who win by a cell that has their names, their side, or a word such as lost."""
        known, (own, others) = self._context.players, lists
        side = known.find_side(str(result))
        return {
            *known.named_in(result),
            *known.mentioned_in(result),
            *people.winners_by(people.result_in(str(result)), own, others),
            *(player for player in (*own, *others) if known.side_of(player) == side),
        }

    def _untitled_winners(
        self, header: Header, places: Sequence[int], lists: Sequence[Names]
    ) -> set[PlayerId] | None:
        """Those whom some cell calls winners; or none for a yes or no; or None for a fixture."""
        mentions = [player for at in places for player in self.named[at]]
        twice = {player for player in chain(*lists) if mentions.count(player) > 1}
        titles = {header.title(at).rstrip("0123456789 ") for at in places}
        are_two_fixtures = len(places) % 2 == 0 and len(titles - {""}) < len(places)
        if twice and (self._stamp or not are_two_fixtures):
            return twice
        others = {at: str(value) for at, value in self._cells.items() if at not in self.named}
        sides = {fold(text) for text in others.values() if self._context.players.find_side(text)}
        if len(sides) == 1:
            return self._winners_by(sides.pop(), lists)
        for at, text in others.items():
            # A lone letter may as well be a table, or a size of shirt.
            is_a_word = len(text) > 1 or (self._stamp and at > max(places))
            if is_a_word and people.result_in(text) not in (None, "not played"):
                return self._winners_by(text, lists)
            asks_who_won = not {"win", "won"}.isdisjoint(words_of(header.title(at)))
            if asks_who_won and numbers.is_yes_or_no(self._cells[at]):
                return set()
        return None


def _adjoins(header: Header, place: int) -> bool:
    """Whether there is no gap in the titles between this column and those that are read."""
    between = (*range(place + 1, min(header.taken)), *range(max(header.taken) + 1, place))
    return all(at in header.titles for at in between)


def _unread_columns(raw: RawRow, context: Context, named: Set[PlayerId]) -> Iterator[Problem]:
    """An error for each of a row's unread cells that its closing could depend on."""
    tab = raw.tab
    for place, value in raw.unread.items():
        if is_nothing(value) or raw.header.is_for_remarks(place):
            continue
        if tab.is_for_games and _adds_a_player(raw, place, context, named):
            what, advice = "a further player", "Give each game a row of its own."
            if not issubclass(tab.row, Report):
                advice = f"List partners under Player or Opponent. {advice}"
        elif meant := listed(_columns_meant(raw, place, context), "or"):
            what, advice = meant, f"To make it count, put it under the title {meant}."
        elif issubclass(tab.row, Order) and _is_an_amount(raw, place, context):
            titles = (c.title for c in tab.columns if not c.required and c.is_used(context))
            what, advice = "part of an order", f"Orders go under {listed(titles, 'or')}."
        else:
            continue
        yield raw.header.not_read(place, f"but it could hold {what} (R2)", advice)


def _unread_sides(raws: Sequence[RawRow]) -> Iterator[Problem]:
    """Where Side is lacking, an error for each column that puts every player in a team."""
    header = raws[0].header
    if not header.tab.has_column("side") or "side" in header.places:
        return
    for place in raws[0].unread:
        is_numbered = "team" in words_of(header.title(place))
        cells = (raw.unread[place] for raw in raws if place in raw.unread)
        names = (cell for cell in cells if _is_a_name(cell) or (is_numbered and type(cell) is int))
        teams = Counter(stem(str(name)) for name in names)
        if teams.total() == len(raws) and len(teams) > 1 and min(teams.values()) > 1:
            advice = "To make it count, put it under the title Side."
            yield header.not_read(place, "but it could hold Side (R2)", advice)


def _adds_a_player(raw: RawRow, place: int, context: Context, named: Set[PlayerId]) -> bool:
    header, value = raw.header, raw.line[place]
    words, found = words_of(before_aside(header.title(place))), set(context.players.named_in(value))
    is_someone_else = not found.issubset(named)
    if _FURTHER_PLAYER.fullmatch(" ".join(words)):
        is_for_a_rematch = not {"winner", "result", "game"}.isdisjoint(words)
        return _is_a_name(value) and (is_for_a_rematch or is_someone_else or not found)
    above = (header.table.rows.get(row, ()) for row in range(1, header.row + 1))
    is_untitled = _adjoins(header, place) and not any(place in line for line in above)
    # A referee has a title. Allies may as well be troops, so only a member's name counts.
    return is_someone_else and (is_untitled or not _ALLY.isdisjoint(words))


def _columns_meant(raw: RawRow, place: int, context: Context) -> list[str]:
    """The titles of the columns that these rules use, and that this cell could belong under."""
    title, value = raw.header.title(place), raw.line[place]
    by_title, by_cell = [], []
    for column in raw.tab.columns:
        is_lacking = column.field not in raw.header.places
        # Under no title, a list may have run on from a column that is there.
        if (title and not is_lacking) or column.cosmetic or not column.is_used(context):
            continue
        if _is_titled_like(title, column.title) and _reads_as(value, column, context):
            by_title.append(column.title)
        elif column.is_given_away_by(value, context):
            by_cell.append(column.title)
        elif is_lacking and column.field in SCORES:
            has_both = isinstance(raw.tried("score", context), tuple)
            if not has_both and _reads_as(value, column, context):
                by_cell.append(column.title)
    return by_title or by_cell


@lru_cache(maxsize=1 << 10)
def _is_titled_like(title: str, own_title: str) -> bool:
    """Whether it has the column's own title in it, or a near miss of that."""
    words = (*words_of(title), letters_of(title))

    def has(wanted: str) -> bool:
        return any(stem(word) == stem(wanted) or is_near_miss(word, wanted) for word in words)

    return all(map(has, words_of(own_title))) or has(letters_of(own_title))


def _reads_as(value: Value, column: Column, context: Context) -> bool:
    """A column that takes any text is not taken to read a mere number, or a yes."""
    return column.tried(value, context) is not None and (column.is_exact or _is_a_name(value))


def _is_an_amount(raw: RawRow, place: int, context: Context) -> bool:
    """Whether a cell is a bare number, or one such as 50 gold that could be spent."""
    value = raw.line[place]
    if possible_moments(value) or stem(raw.header.title(place)) == "id":  # as Microsoft Forms has
        return False
    purchases = (c for c in raw.tab.columns if c.is_purchase and c.is_exact)
    is_a_price = str(value)[:1].isdigit() and any(c.tried(value, context) for c in purchases)
    is_typed = isinstance(value, str) and _NUMBERS.fullmatch(value.strip()) is not None
    return is_a_price or is_typed or type(value) in (int, float)


def _is_a_name(value: Value) -> bool:
    has_letters = isinstance(value, str) and any(map(str.isalpha, value))
    return has_letters and not (numbers.is_yes_or_no(value) or possible_moments(value))
