"""Reading the tabs that describe the campaign: Settings, Players, Board and a rule set's own."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

from rules.hexagons import STANDARD_RADIUS
from rules.problems import Problem, Source
from rules.rows import BoardTile, Player, Row, Tile
from rules.words import listed
from sheets_sync.base import limits
from sheets_sync.base.addresses import is_address
from sheets_sync.reading.chosen_words import (
    keep_spellings,
    learn_former_names,
    names_introduced,
    near_misses,
    unplayed_armies,
)
from sheets_sync.reading.contacts import Contacts, with_contacts
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.own_columns import unread_rules
from sheets_sync.reading.raw_rows import RawRow
from sheets_sync.reading.roster import addresses_as_names, check_roster, identify, identify_sides
from sheets_sync.reading.rows import (
    ChosenWord,
    changes_to_read_once,
    crossed_out,
    essence,
    is_leftover,
    is_total,
    may_be_crossed_out,
    parse,
    read_cell,
)
from sheets_sync.reading.settings import ParsedSettings
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.schema.declarations import Context, TabSchema
from sheets_sync.schema.names import Players, Tiles
from sheets_sync.schema.text import Unreadable, fold, stem


@dataclass
class ParsedSetup:
    """The set-up tabs as they are typed today."""

    setup: Setup
    problems: list[Problem]
    has_faulty_rows: bool
    """If so, `setup` serves to recognise names, and must not be given to the rules."""
    context: Context
    setting_sources: dict[str, Source]
    known_players: list[Player]
    """From every roster that was ever recorded."""


def read_setup(
    input_tabs: InputTabs,
    settings_rows: Sequence[RawRow],
    ruleset: AnyRuleSet,
    history: History,
    contacts: Contacts,
) -> ParsedSetup:
    settings = ParsedSettings(settings_rows, ruleset, history)
    are_hexes = ruleset.inputs(Setup(settings.values, ())).settings.is_on_hexes
    features = {stem(word): name for word, name in ruleset.features.items()}
    known = history.known_players()
    context = Context(
        Players(known),
        Tiles((), are_hexes=are_hexes),
        {"feature": features},
        settings.values,
    )
    turn_tabs = {tab.title: tab for tab in ruleset.turn_tabs}
    context.spare_titles = cache(lambda title: input_tabs.spare_titles(turn_tabs[title]))
    reader = _SetupReader(input_tabs, ruleset, history, context)
    players = reader.players(known, contacts)
    rows = [*players, *reader.rule_tabs(), *reader.board(), *settings.dated]
    context.setup_rows = rows
    context.rules_name_an_army = any(each.kind == "army" for each in reader.words_of_rules)
    seated = history.seated_players()
    doubts = [
        *near_misses(reader.words_of_players, reader.words_of_rules, seated, context),
        *unplayed_armies(reader.words_of_rules, players),
        *dict.fromkeys(reader.doubts),
    ]
    faulty = {problem.place for problem in reader.problems if problem.is_error}
    reader.problems += (fault for fault in ruleset.setup_faults(rows) if fault.place not in faulty)
    return ParsedSetup(
        Setup(settings.values, rows),
        settings.problems + reader.problems + doubts,
        any(problem.is_error for problem in reader.problems),
        context,
        settings.sources,
        known,
    )


class _SetupReader:
    """Reads one set-up tab after another. Each adds to the context that the next is read in."""

    def __init__(
        self, input_tabs: InputTabs, ruleset: AnyRuleSet, history: History, context: Context
    ) -> None:
        self._input_tabs, self._ruleset, self._history = input_tabs, ruleset, history
        self._context = context
        self._recorded = history.setup() or Setup({}, ())
        self._fixed_tiles = {row.tile: row for row in self._recorded.of(BoardTile)}
        self.problems: list[Problem] = []
        self.doubts: list[Problem] = []
        """Problems that leave every row fit for the rules."""
        self.words_of_players: list[ChosenWord] = []
        self.words_of_rules: list[ChosenWord] = []

    def players(self, known: Sequence[Player], contacts: Contacts) -> list[Player]:
        tab = self._ruleset.players
        seated = self._history.seated_players()
        rows = self._parse(tab, self._raw_rows(tab, limits.PLAYERS))
        if rows:
            self.problems = _once_for_column(self.problems, rows[0].source.columns.get("discord"))
        players = identify([row for row in rows if isinstance(row, Player)], known)
        players = with_contacts(players, contacts)
        self.problems += addresses_as_names(players, known)
        if tab.has_column("side"):
            may_be_blank = not tab.column("side").required
            players, changes = identify_sides(players, seated, may_be_blank=may_be_blank)
            self.problems += changes
        top = Source(self._input_tabs.title_of(tab), players[0].source.row if players else 2)
        if tab.title not in self._input_tabs.unreadable:
            self.problems += check_roster(tab, players, seated, top)
        present = {player.id for player in players} | self._history.state.seated
        self._context.players = Players(players, (p for p in known if p.id in present))
        self._context.setup_rows = players
        return players

    def rule_tabs(self) -> Iterator[Row]:
        tabs = [(tab, self._raw_rows(tab, limits.RULE_ROWS)) for tab in self._ruleset.rule_tabs]
        self._read_names_ahead(tabs)
        keep_spellings(names_introduced(self._ruleset, self._recorded), self._context)
        for tab, raws in tabs:
            self.doubts += learn_former_names(tab, raws, self._context)
        for tab, raws in tabs:
            yield from self._without_repeats(tab, self._parse(tab, raws))

    def board(self) -> list[BoardTile]:
        tab = self._ruleset.board
        top = Source(self._input_tabs.title_of(tab), 1)
        fixed = self._fixed_tiles
        self._context.spellings["territory"] = {fold(tile): tile for tile in fixed}

        earlier_problems = len(self.problems)
        raws = self._raw_rows(tab, limits.TILES)
        self._read_tiles_ahead(tab, raws)
        typed = self._without_repeats(tab, self._parse(tab, raws))
        is_sound = not any(problem.is_error for problem in self.problems[earlier_problems:])
        tiles = [row for row in typed if isinstance(row, BoardTile)] or self._default_board(top)

        self._know_tiles(tiles, fixed)
        if fixed and is_sound:
            self.problems += _changes_to_fixed(tab, tiles, fixed, top)
        if not self._context.tiles.are_hexes:  # C1: their order is that of the rows at set-up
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
                    self._context.row = {}
                    if not raw.is_above_header:
                        with suppress(Unreadable):  # it is reported when the row is read in full
                            read_cell(raw, column, tab, self._context)
        self._context.row = {}

    def _read_tiles_ahead(self, tab: TabSchema, raws: Sequence[RawRow]) -> None:
        """Borders may name a tile that is further down."""
        if any("borders" in raw.cells for raw in raws):
            naming = tab._replace(columns=(tab.column("tile"), tab.column("name")))
            parsed = (parse(raw, naming, self._context).values for raw in raws)
            self._know_tiles([BoardTile(**values) for values in parsed if "tile" in values], {})

    def _know_tiles(self, rows: Sequence[BoardTile], fixed: dict[Tile, BoardTile]) -> None:
        tiles = fixed or {row.tile: row for row in rows}
        self._context.tiles = Tiles(tiles, lambda: rows, are_hexes=self._context.tiles.are_hexes)

    def _default_board(self, source: Source) -> list[BoardTile]:
        if self._context.tiles.are_hexes:
            board = self._ruleset.board_of_radius(STANDARD_RADIUS)
            return [BoardTile(tile=tile, features=board[tile], source=source) for tile in board]
        if self._ruleset.board.title not in self._input_tabs.unreadable:
            message = "Map is set to territories, but Board lists none."
            self.problems.append(source.error("tile", message, "Type one name a row under Tile."))
        return []

    def _raw_rows(self, tab: TabSchema, most: int) -> list[RawRow]:
        def counts(raw: RawRow) -> bool:
            is_a_total = not tab.is_whole and is_total(raw, self._context)
            return not (is_leftover(raw, tab, self._context) or is_a_total)

        raws, problems = self._input_tabs.rows(tab, most=most, keep=counts)
        self.problems += problems
        return raws

    def _parse(self, tab: TabSchema, raws: Sequence[RawRow]) -> list[Row]:
        """A faulty player or tile is kept if it has a name, so that one slip causes one error."""
        rows, name = [], tab.columns[0].field
        chosen = self.words_of_players if tab.row is Player else self.words_of_rules
        raws = [raw for raw in raws if not self._is_a_heading(raw, raws, tab)]
        for raw in raws:
            parsed = parse(raw, tab, self._context)
            self.problems += parsed.problems
            chosen += parsed.chosen
            if raw.struck or raw.may_be_struck:
                self.doubts += self._crossing_out(raw, tab, parsed.values)
            is_needed = tab.is_whole or tab.row in (Player, BoardTile)
            if parsed.is_sound or (name in parsed.values and is_needed):
                rows.append(tab.row(source=raw.source, **parsed.values))
        if tab.row is not Player:
            self.doubts += unread_rules(raws, tab)
        return rows

    def _is_a_heading(self, raw: RawRow, raws: Sequence[RawRow], tab: TabSchema) -> bool:
        """R1: a row above the header is one, unless sorting the tab has put a real row there."""
        if not raw.is_above_header:
            return False
        read = [
            c for c in tab.columns if c.tried(raw.cells.get(c.field), self._context) is not None
        ]
        first, sure = tab.columns[0], [c for c in read if c.kind and c.kind.is_exact]
        if self._is_known(raw, raws, tab) or (first in sure and len(raw.cells) > 1):
            return False
        above = [other.source.row for other in raws if other.is_above_header]
        if raw.header.row - raw.source.row > len(above) - above.index(raw.source.row):
            return True  # sorting leaves no empty row
        is_a_hex = tab.row is BoardTile and self._context.tiles.are_hexes and first in read
        if is_a_hex or len(sure) >= (2 if first.kind and first.kind.is_exact else 1):
            return False
        if tab.row in (Player, BoardTile) and _is_sorted_with_its_header(raws, tab):
            message = "This row is above the header, and could be a heading or be sorted there."
            remedy = "Move the header to the top. If this is a heading, put an empty row under it."
            self.doubts.append(raw.source.error("", message, remedy))
        return True

    def _is_known(self, raw: RawRow, raws: Sequence[RawRow], tab: TabSchema) -> bool:
        """Whether it is a fixed tile or a seated player, or has a player's side or address."""
        name = str(raw.cells.get(tab.columns[0].field, ""))
        if tab.row is not Player:
            return tab.row is BoardTile and fold(name) in self._context.spellings["territory"]
        sides = {fold(str(row.cells.get("side"))) for row in raws if not row.is_above_header}
        has_a_side = "side" in raw.cells and fold(str(raw.cells["side"])) in sides
        email = tab.column("email").tried(raw.cells.get("email"), self._context)
        return bool(self._context.players.find(name)) or has_a_side or is_address(email or "")

    def _crossing_out(self, raw: RawRow, tab: TabSchema, values: dict[str, Any]) -> list[Problem]:
        """R6: a line takes out no tile after set-up, and no player who is seated."""
        problem = crossed_out(raw, tab, self._context)
        is_fixed, remedy = tab.row is BoardTile and bool(self._fixed_tiles), "Take the line off."
        if tab.row is Player:
            names = (values.get("name", ""), *values.get("aliases", ()))
            is_fixed = any(map(self._context.players.find, names))
            remedy = "For someone who drops out, fill in Last turn. Otherwise take the line off."
        if "last_turn" in values:  # the line only says the same again
            return []
        if problem and is_fixed:
            return [
                raw.source.warning(raw.struck[0], f"{problem.message} It still counts.", remedy)
            ]
        if problem:
            return [problem]
        return [may_be_crossed_out(raw)] if raw.may_be_struck and not is_fixed else []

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
                self.problems.append(row.source.error(column.field, message, remedy))
        return list(firsts.values())


def _is_sorted_with_its_header(raws: Sequence[RawRow], tab: TabSchema) -> bool:
    column = tab.columns[0]
    names = [fold(str(raw.cells.get(column.field, ""))) for raw in raws]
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
        yield top.error(
            "tile",
            f"The tiles were fixed at set-up, but Board no longer has {listed(missing, most=12)}.",
            f"Put the missing rows back. {ways_out}",
        )
    for row in tiles:
        if row.tile not in fixed and row.source != top:
            message = f"The tiles were fixed at set-up, and {row.tile} was not among them."
            yield row.source.error("tile", message, f"Delete this row. {ways_out}")
        elif row.tile in fixed:
            yield from changes_to_read_once(tab, fixed[row.tile], row)
