"""R1, R2: what is typed where nothing reads it, and which closing that holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from rules.problems import Problem, Source
from rules.rows import EVERY_TURN, GameRow, Order, Player, PlayerId, TurnRow
from sheets_sync.books.table import Table
from sheets_sync.reading.headers import Header, Headers, Line
from sheets_sync.reading.input_tabs import OWN_TAB, InputTabs
from sheets_sync.reading.own_columns import unread_columns, unread_sides
from sheets_sync.reading.rows import RawRow
from sheets_sync.reading.time_stamps import is_time_stamp
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.record.history import History
from sheets_sync.schema import kinds, people
from sheets_sync.schema.declarations import Context, TabSchema
from sheets_sync.schema.text import is_nothing, words_of

_Said = Sequence[tuple[str, object]]
"""What cells would mean under each field of Orders."""
_WIDEST = 60  # filled cells of a row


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


def find_doubts(
    input_tabs: InputTabs,
    tabs: Sequence[TabSchema],
    rows: Sequence[ParsedRow],
    context: Context,
    history: History,
) -> list[Doubt]:
    """R2: the doubts of a book whose `tabs` have been read, which gave these rows."""
    strays = _Strays(tabs, rows, context, history.state.turn)
    closed = range(len(history.closings))
    by_place = {parsed.source.place: parsed for parsed in rows}
    recorded = cache(lambda: {row for each in history.closings for row in each.rows_of(TurnRow)})
    doubts: list[Doubt] = []
    for tab, raws in input_tabs.read.values():
        if tab.row is Player:
            doubts += _on_players(raws, context, history.state.turn)
        for raw in raws if tab in tabs else ():
            parsed = by_place.get(raw.source.place)
            if parsed and parsed.row and (error := raw.may_be_crossed_out()):
                doubts.append(Doubt(error, parsed.row.closing, raw.source, can_be_skipped=False))
            if raw.unread and not raw.is_above_header:
                beside = list(strays.beside(raw)) if tab.for_players else []
                doubts += beside
                has_counted = parsed and parsed.closing in closed and parsed.row in recorded()
                if not (beside or has_counted):
                    doubts += _in_columns(raw, parsed, context)
    for table in input_tabs.unread_tables(if_any=lambda value: people.named_in(value, context)):
        doubts += strays.on_unread_tab(table, input_tabs.find)
    return doubts


def _on_players(raws: Sequence[RawRow], context: Context, open_turn: int) -> Iterator[Doubt]:
    players = [raw for raw in raws if context.players.find(raw.text("name"))]
    context = replace(context, row={"turn": open_turn})
    problems = [problem for raw in players for problem in unread_columns(raw, context, ())]
    if open_turn == 0:
        problems += unread_sides(players)
    for problem in dict.fromkeys(problems):
        yield Doubt(problem, EVERY_TURN if open_turn else 0, Source(problem.tab, problem.row))


def _in_columns(raw: RawRow, parsed: ParsedRow | None, context: Context) -> Iterator[Doubt]:
    """An order may have nothing but its Turn and Player under titles that are read."""
    turn = parsed.closing if parsed else raw.tried("turn", context)
    named = frozenset(parsed.mentioned if parsed else people.named_in(raw.text("player"), context))
    if turn is None or not (parsed or named):
        return
    for problem in unread_columns(raw, replace(context, row={"turn": turn}), named):
        yield Doubt(problem, turn, raw.source, named)


class _Strays:
    """Finds the games and orders of the open turn, and of later ones, where nothing reads them."""

    def __init__(
        self, tabs: Sequence[TabSchema], rows: Sequence[ParsedRow], context: Context, open_turn: int
    ) -> None:
        self._tabs = [tab for tab in tabs if tab.for_players]
        self._context, self._open_turn = context, open_turn
        self._rows: dict[tuple[int | None, PlayerId], list[ParsedRow]] = {}
        for parsed in rows:
            for player in parsed.mentioned:
                self._rows.setdefault((parsed.turn, player), []).append(parsed)

    def on_unread_tab(self, table: Table, has: Callable[[str], object]) -> Iterable[Doubt]:
        """One doubt for each turn, at its first such row."""
        headers = [Headers(tab).find(table) for tab in self._tabs]
        firsts: dict[int, Doubt] = {}
        for number, line in table.rows.items():
            for header, _, turn, players in self._in(line, headers, is_on_its_tab=False):
                title, source = header.tab.title, Source(table.title, number)
                message = f"This tab is not read, but has {_noun(header)} that {title} lacks (R2)."
                advice = f"Copy its rows to {title}."
                if not (header.missing or has(f"{title} form")):
                    advice = f'Call it "{title} form", or copy its rows to {title}.'
                error = source.error("", message, f"{advice} {OWN_TAB}")
                firsts.setdefault(turn, Doubt(error, turn, source, players, hides_rows=True))
        return firsts.values()

    def beside(self, raw: RawRow) -> Iterator[Doubt]:
        """A row that has slipped out from under the titles, or belongs to a list beside them."""
        line = raw.line if raw.is_leftover(self._context) else raw.aside
        untitled = replace(raw.header, places={})
        for header, place, turn, players in self._in(line, [untitled], is_on_its_tab=True):
            if place in raw.unread:
                message = (
                    f"This looks like {_noun(header)}, outside the columns that are read (R2)."
                )
                advice = "Give it a row of its own, under the titles. If the column is your own"
                error = raw.at(place).error("", message, f"{advice}, title it Notes (own).")
                yield Doubt(error, turn, raw.source, players, hides_rows=True)

    def _in(
        self, line: Line, headers: Sequence[Header], *, is_on_its_tab: bool
    ) -> Iterator[tuple[Header, int, int, frozenset[PlayerId]]]:
        """Each game or order in these cells: its header, first name's column, turn and players."""
        cells = dict(islice(line.items(), _WIDEST))
        named = {at: who for at in cells if (who := people.named_in(cells[at], self._context))}
        if not named:
            return
        first = min(named)
        for header in headers:
            turns = self._turns(cells, header, first)
            if turns and issubclass(header.tab.row, Order):
                is_an_answer = is_on_its_tab or any(map(is_time_stamp, cells.values()))
                said = self._orders_in(cells, first, header, anywhere=is_an_answer)
                players = frozenset(named[first])
                for turn in (t for t in turns if said and not self._has_order(t, players, said)):
                    yield header, first, turn, players
            elif turns and (game := _game_in(cells, named, header, self._context)):
                players, winners = game
                for turn in (turn for turn in turns if not self._has_game(turn, players, winners)):
                    yield header, first, turn, players
                return

    def _turns(self, cells: Line, header: Header, first_name: int) -> list[int]:
        """The turns, from the open one on, that the row could be for."""
        column, titled = header.tab.column("turn"), header.places.get("turn")
        read = {at: column.tried(cells.get(at), self._context) for at in titled or cells}
        numbered = [at for at, turn in read.items() if turn is not None]
        places = titled or [at for at in numbered if at < first_name] or numbered
        turns = {read[at] for at in places if at in numbered}
        return [turn for turn in turns if turn >= self._open_turn or turn == EVERY_TURN]

    def _has_game(self, turn: int, players: frozenset[PlayerId], winners: set[PlayerId]) -> bool:
        """Whether Results has it. A faulty row of these players has an error of its own."""
        for parsed in self._rows.get((turn, max(players)), ()):
            row = parsed.row
            if row is None and issubclass(parsed.tab.row, GameRow) and players <= parsed.mentioned:
                return True
            if not (isinstance(row, GameRow) and row.is_played and players <= set(row.players)):
                continue
            if not (winners and row.winners) or winners.intersection(row.winners):
                return True
        return False

    def _has_order(self, turn: int, players: frozenset[PlayerId], said: _Said) -> bool:
        theirs = (parsed.row for parsed in self._rows.get((turn, max(players)), ()))
        return any(getattr(row, field, None) == what for row in theirs for field, what in said)

    def _orders_in(self, cells: Line, name: int, header: Header, *, anywhere: bool) -> _Said:
        """The tiles and orders' words beside a name: anywhere, or only under their titles."""
        said = []
        for column in (column for column in header.tab.columns if column.telling):
            for place in cells if anywhere else header.places.get(column.field, ()):
                is_an_order = place != name and place in cells
                if is_an_order and column.is_given_away_by(cells[place], self._context):
                    said.append((column.field, column.tried(cells[place], self._context)))
        return said


def _game_in(
    cells: Line, named: Mapping[int, tuple[PlayerId, ...]], header: Header, context: Context
) -> tuple[frozenset[PlayerId], set[PlayerId]] | None:
    """The players of the game that these cells report, and any who are named as its winners."""
    titled = {field: places[0] for field, places in header.places.items() if places[0] in cells}
    places = [at for at in named if at != titled.get("winner")]
    if titled.get("player") in named and titled.get("opponent") in named:
        places = [titled["player"], titled["opponent"]]
    lists = list(dict.fromkeys(named[at] for at in places))[:2]
    players = frozenset(player for names in lists for player in names)
    if len(lists) < 2:
        return None
    if {"score", "opponent_score"} <= titled.keys() and "winner" not in titled:
        return players, set()
    if "winner" in header.places:
        result = cells.get(header.places["winner"][0], "-")
        is_played = not is_nothing(result) and people.result_in(str(result)) != "not played"
        return (players, set(named.get(titled["winner"], ()))) if is_played else None

    mentions = [player for at in places for player in named[at]]
    twice = {player for player in players if mentions.count(player) > 1}
    titles = {header.titles.get(at, "").rstrip("0123456789 ") for at in places}
    is_an_answer = any(map(is_time_stamp, cells.values()))
    are_two_fixtures = len(places) % 2 == 0 and len(titles - {""}) < len(places)
    if twice and (is_an_answer or not are_two_fixtures):
        return players, twice
    others = {at: value for at, value in cells.items() if at not in named}
    sides = {context.players.find_side(str(value)) for value in others.values()} - {None}
    if len(sides) == 1:
        return players, {player for player in players if context.players.side_of(player) in sides}
    for at, value in others.items():
        # A lone letter may as well be a table, or a size of shirt.
        is_a_word = len(str(value)) > 1 or (is_an_answer and at > max(places))
        asks_who_won = not {"win", "won"}.isdisjoint(words_of(header.titles.get(at, "")))
        is_a_result = is_a_word and people.result_in(str(value)) not in (None, "not played")
        if is_a_result or (asks_who_won and kinds.is_yes_or_no(value)):
            return players, set()
    return None


def _noun(header: Header) -> str:
    return "an order" if issubclass(header.tab.row, Order) else "a game"
