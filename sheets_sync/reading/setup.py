"""Reading the tabs that describe the campaign: Settings, Players, Board and a rule set's own."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

from rules.hexagons import STANDARD_RADIUS
from rules.problems import Problem, Source
from rules.rows import BoardTile, Player, Row, Tile
from rules.words import listed
from sheets_sync.base import limits
from sheets_sync.base.addresses import is_address
from sheets_sync.reading import chosen_words, roster
from sheets_sync.reading.contacts import Contacts, with_contacts
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.own_columns import unread_rules
from sheets_sync.reading.rows import ChosenWord, RawRow, changes_to_read_once, essence
from sheets_sync.reading.settings import ParsedSettings
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.schema.declarations import Context, TabSchema
from sheets_sync.schema.names import Players, Tiles
from sheets_sync.schema.text import Unreadable, fold, stem


class ParsedSetup:
    """The set-up tabs as they are typed today. Each adds to the context for the next."""

    def __init__(
        self,
        input_tabs: InputTabs,
        settings_rows: Sequence[RawRow],
        ruleset: AnyRuleSet,
        history: History,
        contacts: Contacts,
    ) -> None:
        self._input_tabs, self._ruleset, self._history = input_tabs, ruleset, history
        self._recorded = history.setup() or Setup({}, ())
        self._fixed_tiles = {row.tile: row for row in self._recorded.of(BoardTile)}
        self._faults: list[Problem] = []
        self._doubts: list[Problem] = []
        """Problems that leave every row fit for the rules."""
        self._chosen: list[ChosenWord] = []

        settings = ParsedSettings(settings_rows, ruleset, history)
        self.setting_sources = settings.sources
        self.known_players = history.known_players()
        """From every roster that was ever recorded."""
        self.context = self._first_context(settings.values)
        players = self._players(contacts)
        of_players, self._chosen = self._chosen, []
        rows = [*players, *self._rule_tabs(), *self._board(), *settings.dated]
        self.setup = Setup(settings.values, rows)
        self.context.setup_rows = rows
        self.context.rules_name_an_army = any(each.kind == "army" for each in self._chosen)

        faulty = {problem.place for problem in self._faults if problem.is_error}
        self._faults += (fault for fault in ruleset.setup_faults(rows) if fault.place not in faulty)
        self.has_faulty_rows = any(problem.is_error for problem in self._faults)
        """If so, `setup` serves to recognise names, and must not be given to the rules."""
        self.problems = [
            *settings.problems,
            *self._faults,
            *chosen_words.near_misses(
                of_players, self._chosen, history.seated_players(), self.context
            ),
            *chosen_words.unplayed_armies(self._chosen, players),
            *dict.fromkeys(self._doubts),
        ]

    def _first_context(self, settings: dict[str, Any]) -> Context:
        are_hexes = self._ruleset.inputs(Setup(settings, ())).settings.is_on_hexes
        features = {stem(word): name for word, name in self._ruleset.features.items()}
        tabs = {tab.title: tab for tab in self._ruleset.turn_tabs}
        return Context(
            Players(self.known_players),
            Tiles((), are_hexes=are_hexes),
            {"feature": features},
            settings,
            spare_titles=cache(lambda title: self._input_tabs.spare_titles(tabs[title])),
        )

    def _players(self, contacts: Contacts) -> list[Player]:
        tab, known = self._ruleset.players, self.known_players
        seated = self._history.seated_players()
        rows = self._parse(tab, self._raw_rows(tab, limits.PLAYERS))
        if rows:
            self._faults = _once_for_column(self._faults, rows[0].source.columns.get("discord"))
        players = roster.identify([row for row in rows if isinstance(row, Player)], known)
        players = with_contacts(players, contacts)
        self._faults += roster.addresses_as_names(players, known)
        if tab.has_column("side"):
            may_be_blank = not tab.column("side").required
            players, changes = roster.identify_sides(players, seated, may_be_blank=may_be_blank)
            self._faults += changes
        top = Source(self._input_tabs.title_of(tab), players[0].source.row if players else 2)
        if tab.title not in self._input_tabs.unreadable:
            self._faults += roster.check_roster(tab, players, seated, top)
        present = {player.id for player in players} | self._history.state.seated
        self.context.players = Players(players, (p for p in known if p.id in present))
        self.context.setup_rows = players
        return players

    def _rule_tabs(self) -> Iterator[Row]:
        tabs = [(tab, self._raw_rows(tab, limits.RULE_ROWS)) for tab in self._ruleset.rule_tabs]
        self._read_names_ahead(tabs)
        chosen_words.keep_spellings(
            chosen_words.names_introduced(self._ruleset, self._recorded), self.context
        )
        for tab, raws in tabs:
            self._doubts += chosen_words.learn_former_names(tab, raws, self.context)
        for tab, raws in tabs:
            yield from self._without_repeats(tab, self._parse(tab, raws))

    def _board(self) -> list[BoardTile]:
        tab, fixed = self._ruleset.board, self._fixed_tiles
        top = Source(self._input_tabs.title_of(tab), 1)
        self.context.spellings["territory"] = {fold(tile): tile for tile in fixed}

        earlier_faults = len(self._faults)
        raws = self._raw_rows(tab, limits.TILES)
        if any("borders" in raw.cells for raw in raws):  # which may name a tile further down
            naming = (raw.without(raw.cells.keys() - {"tile", "name"}) for raw in raws)
            ahead = (raw.parse(self.context).values for raw in naming)
            self._know_tiles([BoardTile(**values) for values in ahead if "tile" in values], {})
        typed = self._without_repeats(tab, self._parse(tab, raws))
        is_sound = not any(problem.is_error for problem in self._faults[earlier_faults:])
        tiles = [row for row in typed if isinstance(row, BoardTile)] or self._default_board(top)

        self._know_tiles(tiles, fixed)
        if fixed and is_sound:
            self._faults += _changes_to_fixed(tab, tiles, fixed, top)
        if not self.context.tiles.are_hexes:  # C1: their order is that of the rows at set-up
            places = {tile: place for place, tile in enumerate(fixed)}
            tiles.sort(key=lambda row: places.get(row.tile, len(places)))
        return [_with_owner_of(fixed.get(row.tile, row), row) for row in tiles]

    def _read_names_ahead(self, tabs: Sequence[tuple[TabSchema, Sequence[RawRow]]]) -> None:
        """Terrain has prices in stocks from Earnings, which pays for features from Terrain.

        Every tab's first column comes first, since a stock is what is no feature or roll table.
        """
        for columns in (slice(1), slice(1, None)):
            for tab, raws in tabs:
                naming = [c for c in tab.columns[columns] if c.kind and c.kind.introduces]
                for column, raw in product(naming, raws):
                    self.context.row = {}
                    if not raw.is_above_header:
                        with suppress(Unreadable):  # it is reported when the row is read in full
                            raw.read(column, self.context)
        self.context.row = {}

    def _know_tiles(self, rows: Sequence[BoardTile], fixed: dict[Tile, BoardTile]) -> None:
        tiles = fixed or {row.tile: row for row in rows}
        self.context.tiles = Tiles(tiles, lambda: rows, are_hexes=self.context.tiles.are_hexes)

    def _default_board(self, source: Source) -> list[BoardTile]:
        if self.context.tiles.are_hexes:
            board = self._ruleset.board_of_radius(STANDARD_RADIUS)
            return [BoardTile(tile=tile, features=board[tile], source=source) for tile in board]
        if self._ruleset.board.title not in self._input_tabs.unreadable:
            message = "Map is set to territories, but Board lists none."
            self._faults.append(source.error("tile", message, "Type one name a row under Tile."))
        return []

    def _raw_rows(self, tab: TabSchema, most: int) -> list[RawRow]:
        def counts(raw: RawRow) -> bool:
            is_a_total = not tab.is_whole and raw.is_total(self.context)
            return not (raw.is_leftover(self.context) or is_a_total)

        raws, problems = self._input_tabs.rows(tab, most=most, keep=counts)
        self._faults += problems
        return raws

    def _parse(self, tab: TabSchema, raws: Sequence[RawRow]) -> list[Row]:
        """A faulty player or tile is kept if it has a name, so that one slip causes one error."""
        rows, name = [], tab.columns[0].field
        raws = [raw for raw in raws if not self._is_a_heading(raw, raws)]
        for raw in raws:
            parsed = raw.parse(self.context)
            self._faults += parsed.problems
            self._chosen += parsed.chosen
            if doubt := self._crossing_out(raw, parsed.values):
                self._doubts.append(doubt)
            is_needed = tab.is_whole or tab.row in (Player, BoardTile)
            if parsed.is_sound or (name in parsed.values and is_needed):
                rows.append(tab.row(source=raw.source, **parsed.values))
        if tab.row is not Player:
            self._doubts += unread_rules(raws)
        return rows

    def _is_a_heading(self, raw: RawRow, raws: Sequence[RawRow]) -> bool:
        """R1: a row above the header is one, unless sorting the tab has put a real row there."""
        if not raw.is_above_header:
            return False
        tab = raw.tab
        read = [
            column for column in tab.columns if raw.tried(column.field, self.context) is not None
        ]
        first, sure = tab.columns[0], [c for c in read if c.is_exact]
        if self._is_known(raw, raws) or (first in sure and len(raw.cells) > 1):
            return False
        above = [other.source.row for other in raws if other.is_above_header]
        if raw.header.row - raw.source.row > len(above) - above.index(raw.source.row):
            return True  # sorting leaves no empty row
        is_a_hex = tab.row is BoardTile and self.context.tiles.are_hexes and first in read
        if is_a_hex or len(sure) >= (2 if first.is_exact else 1):
            return False
        if tab.row in (Player, BoardTile) and _is_sorted_with_its_header(raws):
            message = "This row is above the header, and could be a heading or be sorted there."
            remedy = "Move the header to the top. If this is a heading, put an empty row under it."
            self._doubts.append(raw.source.error("", message, remedy))
        return True

    def _is_known(self, raw: RawRow, raws: Sequence[RawRow]) -> bool:
        """Whether it is a fixed tile or a seated player, or has a player's side or address."""
        if raw.tab.row is not Player:
            return fold(raw.text("tile")) in map(fold, self._fixed_tiles)
        sides = {fold(row.text("side")) for row in raws if not row.is_above_header} - {""}
        has_an_address = is_address(raw.tried("email", self.context) or "")
        is_seated = self.context.players.find(raw.text("name")) is not None
        return is_seated or has_an_address or fold(raw.text("side")) in sides

    def _crossing_out(self, raw: RawRow, values: dict[str, Any]) -> Problem | None:
        """R6: a line takes out no tile after set-up, and no player who is seated."""
        struck = raw.crossed_out(self.context)
        is_fixed, remedy = (
            raw.tab.row is BoardTile and bool(self._fixed_tiles),
            "Take the line off.",
        )
        if raw.tab.row is Player:
            names = (values.get("name", ""), *values.get("aliases", ()))
            is_fixed = any(map(self.context.players.find, names))
            remedy = "For someone who drops out, fill in Last turn. Otherwise take the line off."
        if "last_turn" in values:  # the line only says the same again
            return None
        if not is_fixed:
            return struck or raw.may_be_crossed_out()
        if struck:
            return raw.source.warning(raw.struck[0], f"{struck.message} It still counts.", remedy)
        return None

    def _without_repeats(self, tab: TabSchema, rows: list[Row]) -> list[Row]:
        """R1: two rows for one tile are an error even if alike, since two places may be meant."""
        if not tab.key_fields:
            return rows
        column = tab.columns[0]
        firsts: dict[object, Row] = {}
        for row in rows:
            first = firsts.setdefault(tuple(getattr(row, field) for field in tab.key_fields), row)
            if first is not row and (tab.row is BoardTile or essence(first) != essence(row)):
                name, other_cell = getattr(row, column.field), first.source.cell(column.field)
                message = f"{column.title} {name} is also in {other_cell}."
                remedy = "Delete one of the two rows, or rename one."
                self._faults.append(row.source.error(column.field, message, remedy))
        return list(firsts.values())


def _is_sorted_with_its_header(raws: Sequence[RawRow]) -> bool:
    column = raws[0].tab.columns[0]
    names = [fold(raw.text(column.field)) for raw in raws]
    names.insert(sum(raw.is_above_header for raw in raws), fold(column.title))
    return sorted(names) in (names, names[::-1])


def _once_for_column(problems: list[Problem], letter: str | None) -> list[Problem]:
    """The problems, with one for all the cells of this column: it may be the club's own."""
    alike = [problem for problem in problems if problem.column == letter]
    if len(alike) < 2:
        return problems
    rows = listed((problem.row for problem in alike), most=5)
    first = alike[0]._replace(message=f"{alike[0].message} Rows {rows} need a look.")
    return [first, *(problem for problem in problems if problem.column != letter)]


def _with_owner_of(at_setup: BoardTile, row: BoardTile) -> BoardTile:
    return row if row.owner == at_setup.owner else replace(row, owner=at_setup.owner)


def _changes_to_fixed(
    tab: TabSchema, tiles: Sequence[BoardTile], fixed: dict[Tile, BoardTile], top: Source
) -> Iterator[Problem]:
    ways_out = (
        "To rename a tile, fill in its Name. "
        "To change the board, take back every turn with `campaign reopen BOOK`."
    )
    today = {row.tile for row in tiles}
    if missing := [tile for tile in fixed if tile not in today]:
        message = (
            f"The tiles were fixed at set-up, but Board no longer has {listed(missing, most=12)}."
        )
        yield top.error("tile", message, f"Put the missing rows back. {ways_out}")
    for row in tiles:
        if row.tile not in fixed and row.source != top:
            message = f"The tiles were fixed at set-up, and {row.tile} was not among them."
            yield row.source.error("tile", message, f"Delete this row. {ways_out}")
        elif row.tile in fixed:
            yield from changes_to_read_once(tab, fixed[row.tile], row)
