"""R1, R2: what is typed where nothing reads it, and which closing that holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from rules.problems import Problem, Source
from rules.rows import DRAW, EVERY_TURN, GameRow, Order, Player, PlayerId, TurnRow
from sheets_sync.books.table import Table, Value
from sheets_sync.reading.headers import Header, Headers, Line
from sheets_sync.reading.input_tabs import OWN_TAB, InputTabs
from sheets_sync.reading.own_columns import unread_columns, unread_sides
from sheets_sync.reading.rows import RawRow
from sheets_sync.reading.time_stamps import is_time_stamp
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.record.history import History
from sheets_sync.schema import kinds, people
from sheets_sync.schema.declarations import Context, TabSchema
from sheets_sync.schema.text import fold, is_nothing, words_of

Names = tuple[PlayerId, ...]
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
    search = _Search(rows, context, history)
    doubts: list[Doubt] = []
    for tab, raws in input_tabs.read.values():
        if tab.row is Player:
            doubts += search.on_players(raws)
        elif tab in tabs:
            doubts += (doubt for raw in raws for doubt in search.in_row(raw))
    for table in input_tabs.unread_tables(if_any=lambda value: people.named_in(value, context)):
        headers = [Headers(tab).find(table) for tab in tabs if tab.for_players]
        doubts += search.on_unread_tab(table, headers, input_tabs)
    return doubts


class _Game(NamedTuple):
    players: frozenset[PlayerId]
    winners: set[PlayerId]
    """As far as they can be told."""
    number: int | None


class _Search:
    """Looks where nothing reads, for what bears on the open turn or a later one."""

    def __init__(self, rows: Sequence[ParsedRow], context: Context, history: History) -> None:
        self._context, self._history, self._open_turn = context, history, history.state.turn
        self._by_place = {parsed.source.place: parsed for parsed in rows}
        self._rows: defaultdict[object, list[ParsedRow]] = defaultdict(list)
        for parsed in rows:
            for player in parsed.mentioned:
                self._rows[parsed.turn, player].append(parsed)

    def on_players(self, raws: Sequence[RawRow]) -> Iterator[Doubt]:
        turn = self._open_turn
        context = replace(self._context, row={"turn": turn})
        players = [raw for raw in raws if context.players.find(raw.text("name"))]
        problems = [problem for raw in players for problem in unread_columns(raw, context, ())]
        if turn == 0:
            problems += unread_sides(players)
        for problem in dict.fromkeys(problems):
            yield Doubt(problem, EVERY_TURN if turn else 0, Source(problem.tab, problem.row))

    def in_row(self, raw: RawRow) -> Iterator[Doubt]:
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
        named = parsed.mentioned if parsed else people.named_in(raw.text("player"), context)
        if turn is not None and (parsed or named) and not (parsed and self._has_counted(parsed)):
            for problem in unread_columns(raw, replace(context, row={"turn": turn}), named):
                yield Doubt(problem, turn, raw.source, frozenset(named))

    def _has_counted(self, parsed: ParsedRow) -> bool:
        return parsed.closing in range(len(self._history.closings)) and parsed.row in self._recorded

    @cached_property
    def _recorded(self) -> set[TurnRow]:
        return {row for closed in self._history.closings for row in closed.rows_of(TurnRow)}

    def on_unread_tab(
        self, table: Table, headers: list[Header], book: InputTabs
    ) -> Iterable[Doubt]:
        """One doubt for each turn, at its first such row."""
        firsts: dict[int, Doubt] = {}
        for number, line in table.rows.items():
            for header, _, turn, players in self._in(line, headers, is_on_its_tab=False):
                title, source = header.tab.title, Source(table.title, number)
                message = f"This tab is not read, but has {_noun(header)} that {title} lacks (R2)."
                advice = f"Copy its rows to {title}."
                if not (header.missing or book.find(f"{title} form")):
                    advice = f'Call it "{title} form", or copy its rows to {title}.'
                error = source.error("", message, f"{advice} {OWN_TAB}")
                firsts.setdefault(turn, Doubt(error, turn, source, players, hides_rows=True))
        return firsts.values()

    def _beside(self, raw: RawRow) -> Iterator[Doubt]:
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
        cells = _LooseCells(line, self._context)
        if not cells.named:
            return
        first = min(cells.named)
        for header in headers:
            turns = [t for t in cells.turns(header) if t >= self._open_turn or t == EVERY_TURN]
            if turns and issubclass(header.tab.row, Order):
                said = cells.orders(header, anywhere=is_on_its_tab or cells.is_an_answer)
                players = frozenset(cells.named[first])
                for turn in (t for t in turns if said and not self._has_order(t, players, said)):
                    yield header, first, turn, players
            elif turns and (game := cells.game(header)):
                for turn in (turn for turn in turns if not self._has_game(turn, game)):
                    yield header, first, turn, game.players
                return

    def _has_game(self, turn: int, game: _Game) -> bool:
        """Whether Results has it. A faulty row of these players has an error of its own."""
        players, winners, number = game
        for parsed in self._rows[turn, max(players)]:
            row = parsed.row
            if row is None and issubclass(parsed.tab.row, GameRow) and players <= parsed.mentioned:
                return True
            if not (isinstance(row, GameRow) and row.is_played and players <= set(row.players)):
                continue
            ends_alike = not (winners and row.winners) or winners.intersection(row.winners)
            if ends_alike and number in (None, row.game):
                return True
        return False

    def _has_order(self, turn: int, players: frozenset[PlayerId], said: _Said) -> bool:
        theirs = (parsed.row for parsed in self._rows[turn, max(players)])
        return any(getattr(row, field, None) == what for row in theirs for field, what in said)


class _LooseCells:
    """A row that nothing reads, and what it would say under a header, which may lack any title."""

    def __init__(self, line: Line, context: Context) -> None:
        self._cells, self._context = dict(islice(line.items(), _WIDEST)), context
        names = {at: people.named_in(value, context) for at, value in self._cells.items()}
        self.named = {at: players for at, players in names.items() if players}
        """The cells that hold nothing but names."""

    @cached_property
    def is_an_answer(self) -> bool:
        return any(map(is_time_stamp, self._cells.values()))

    def turns(self, header: Header) -> set[int]:
        """Those that it could be for."""
        column, titled = header.tab.column("turn"), header.places.get("turn")
        read = {
            at: column.tried(self._cells.get(at), self._context) for at in titled or self._cells
        }
        numbered = [at for at, turn in read.items() if turn is not None]
        leading = [at for at in numbered if at < min(self.named) or titled]
        return {read[at] for at in leading or numbered}

    def orders(self, header: Header, *, anywhere: bool) -> _Said:
        """The tiles and orders' words beside its name: anywhere, or only under their titles."""
        said = []
        for column in (column for column in header.tab.columns if column.telling):
            for place, value in self._cells.items():
                is_in_place = anywhere or place in header.places.get(column.field, ())
                if (
                    is_in_place
                    and place != min(self.named)
                    and column.is_given_away_by(value, self._context)
                ):
                    said.append((column.field, column.tried(value, self._context)))
        return said

    def game(self, header: Header) -> _Game | None:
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
        if "winner" in titled:
            result = cells[titled["winner"]]
            winners = self._winners_by(result, lists)
            is_off = is_nothing(result) or people.result_in(str(result)) == "not played"
            is_played = not is_off and (is_titled or bool(winners))
        elif {"score", "opponent_score"} <= titled.keys():
            winners, is_played = set(), True
        elif "winner" in header.places:
            return None
        else:
            found = self._untitled_winners(header, places, lists)
            winners, is_played = found or set(), found is not None
        # A list of the club's own may number its rows, but a form's answer numbers a rematch.
        number = cells[titled["game"]] if "game" in titled and self.is_an_answer else None
        number = header.tab.column("game").tried(number, self._context)
        return _Game(frozenset(chain(*lists)), winners, number) if is_played else None

    def _winner_and_beaten(self, header: Header, winners: Names) -> list[Names]:
        """The two lists, where the other is under Loser, or both are in one cell: Ann v Eve."""
        for place, value in self._cells.items():
            beaten = people.mentioned_in(value, self._context).difference(winners)
            words = {*words_of(str(value)), *words_of(header.titles.get(place, ""))}
            if beaten and not words.isdisjoint(("v", "vs", "loser")):
                return [winners, tuple(beaten)]
        return []

    def _winners_by(self, result: Value, lists: Sequence[Names]) -> set[PlayerId]:
        """Those who win by a cell that has their names, their side, or a word such as lost."""
        known, (own, others) = self._context.players, lists
        by_word = {"won": own, "me": own, "lost": others, "draw": (DRAW,)}
        side = known.find_side(str(result))
        return {
            *people.named_in(result, self._context),
            *people.mentioned_in(result, self._context),
            *by_word.get(people.result_in(str(result)) or "", ()),
            *(player for player in (*own, *others) if known.side_of(player) == side),
        }

    def _untitled_winners(
        self, header: Header, places: Sequence[int], lists: Sequence[Names]
    ) -> set[PlayerId] | None:
        """Those whom some cell calls winners; or none for a yes or no; or None for a fixture."""
        mentions = [player for at in places for player in self.named[at]]
        twice = {player for player in chain(*lists) if mentions.count(player) > 1}
        titles = {header.titles.get(at, "").rstrip("0123456789 ") for at in places}
        are_two_fixtures = len(places) % 2 == 0 and len(titles - {""}) < len(places)
        if twice and (self.is_an_answer or not are_two_fixtures):
            return twice
        others = {at: str(value) for at, value in self._cells.items() if at not in self.named}
        sides = {fold(text) for text in others.values() if self._context.players.find_side(text)}
        if len(sides) == 1:
            return self._winners_by(sides.pop(), lists)
        for at, text in others.items():
            # A lone letter may as well be a table, or a size of shirt.
            is_a_word = len(text) > 1 or (self.is_an_answer and at > max(places))
            if is_a_word and people.result_in(text) not in (None, "not played"):
                return self._winners_by(text, lists)
            asks_who_won = not {"win", "won"}.isdisjoint(words_of(header.titles.get(at, "")))
            if asks_who_won and kinds.is_yes_or_no(self._cells[at]):
                return set()
        return None


def _noun(header: Header) -> str:
    return "an order" if issubclass(header.tab.row, Order) else "a game"
