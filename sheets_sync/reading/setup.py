"""Reading the tabs that describe the campaign: Settings, Players, Board and a rule set's own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from typing import Any

from rules.hexagons import STANDARD_RADIUS
from rules.problems import Problem, Source
from rules.rows import BoardTile, Player, Row
from rules.words import grouped, is_near_miss, listed
from sheets_sync.base import limits
from sheets_sync.base.addresses import is_address
from sheets_sync.reading import roster
from sheets_sync.reading.contacts import Contacts, with_contacts
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.rows import ChosenWord, RawRow, essence, unread_rules
from sheets_sync.reading.settings import ParsedSettings
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import Setup
from sheets_sync.schema.declarations import Context, RowT, Spellings, TabSchema
from sheets_sync.schema.names import Players, Tiles
from sheets_sync.schema.text import fold, or_if_meant, quoted, stem


class ParsedSetup:
    """The set-up tabs as they are typed today. Each adds to the context for the next."""

    def __init__(
        self, input_tabs: InputTabs, settings: ParsedSettings, history: History, contacts: Contacts
    ) -> None:
        ruleset = settings.ruleset
        self._input_tabs, self._ruleset = input_tabs, ruleset
        self._known, self._seated = history.known_players(), history.seated_players()
        self._recorded = history.setup() or Setup({}, ())
        self._fixed_tiles = {row.tile: row for row in self._recorded.of(BoardTile)}
        self._faults: list[Problem] = []
        self._doubts: list[Problem] = []
        """Problems that leave every row fit for the rules."""
        self._chosen: list[ChosenWord] = []

        self.setting_sources = settings.sources
        self._are_hexes = ruleset.inputs(Setup(settings.values, ())).settings.is_on_hexes
        turn_tabs = {tab.title: tab for tab in ruleset.turn_tabs}
        self.context = Context(
            Players(self._known),
            Tiles((), are_hexes=self._are_hexes),
            {"feature": {stem(word): name for word, name in ruleset.features.items()}},
            settings.values,
            spare_titles=cache(lambda title: input_tabs.spare_titles(turn_tabs[title])),
        )
        players = self._players(contacts)
        of_players, self._chosen = self._chosen, []
        rows = [*players, *self._rule_tabs(), *self._board(), *settings.dated]
        self.setup = Setup(settings.values, rows)
        self.context.setup_rows = rows
        armies = [each for each in self._chosen if each.kind == "army"]
        self.context.rules_name_an_army = bool(armies)

        faulty = {problem.place for problem in self._faults if problem.is_error}
        self._faults += (fault for fault in ruleset.setup_faults(rows) if fault.place not in faulty)
        self.has_faulty_rows = any(problem.is_error for problem in self._faults)
        """If so, `setup` serves to recognise names, and must not be given to the rules."""
        self._doubts += (*self._near_misses(of_players), *_unplayed(armies, players))
        self.problems = [*settings.problems, *self._faults, *dict.fromkeys(self._doubts)]

    def context_then(self, then: Setup) -> Context:
        """For a row of a closed turn, in which a name means first what it meant then."""
        players = Players(then.of(Player), self.setup.of(Player), self._known)
        tiles = Tiles(self.context.tiles.all, then.rows, self.setup.rows, are_hexes=self._are_hexes)
        spellings = dict(self.context.spellings)
        for group, names in self._names_in(then).items():
            spellings[group] = spellings.get(group, {}) | names
        return Context(players, tiles, spellings, setup_rows=then.rows)

    def _players(self, contacts: Contacts) -> list[Player]:
        tab, known, seated = self._ruleset.players, self._known, self._seated
        rows = self._parse(Player, tab, self._raw_rows(tab, limits.PLAYERS))
        if rows:
            self._faults = _once_for_column(self._faults, rows[0].source.columns.get("discord"))
        players = with_contacts(roster.identify(rows, known), contacts)
        self._faults += roster.addresses_out_of_place(players, known)
        if tab.has_column("side"):
            may_be_blank = not tab.column("side").required
            players, changes = roster.identify_sides(players, seated, may_be_blank=may_be_blank)
            self._faults += changes
        top = Source(self._input_tabs.title_of(tab), players[0].source.row if players else 2)
        if tab.title not in self._input_tabs.unreadable:
            self._faults += roster.check_roster(tab, players, seated, top)
        present = {player.id for player in (*players, *seated)}
        self.context.players = Players(players, (p for p in known if p.id in present))
        self.context.setup_rows = players
        return players

    def _rule_tabs(self) -> Iterator[Row]:
        tabs = [(tab, self._raw_rows(tab, limits.RULE_ROWS)) for tab in self._ruleset.rule_tabs]
        below = [raw for _, raws in tabs for raw in raws if not raw.is_above_header]
        # Terrain has prices in stocks from Earnings, which pays for features from Terrain, so names
        # are read ahead. First columns come first, as a stock is what is no feature or roll table.
        for columns, raw in product((slice(1), slice(1, None)), below):
            for column in (c for c in raw.tab.columns[columns] if c.kind and c.kind.introduces):
                raw.parse(self.context, [column])
        self.context.row = {}
        self._keep_spellings()
        for raw in (raw for raw in below if "was" in raw.cells):
            self._doubts += self._learn_former_names(raw)
        for tab, raws in tabs:
            yield from self._without_repeats(tab, self._parse(tab.row, tab, raws))

    def _names_in(self, recorded: Setup) -> Spellings:
        """The features, stocks and roll tables that a recorded set-up has, as it spells them."""
        spellings: Spellings = {}
        for tab in self._ruleset.rule_tabs:
            for column in tab.columns:
                if column.kind and column.kind.introduces:
                    rows = filter(column.kind.introduces_in, recorded.of(tab.row))
                    names = (getattr(row, column.field) for row in rows)
                    group = spellings.setdefault(column.kind.introduces, {})
                    group.update({stem(name): name for name in names})
        return spellings

    def _keep_spellings(self) -> None:
        """Spell today's names as they were recorded. What is built and earned goes by that."""
        recorded = self._names_in(self._recorded)
        self.context.former_names = {key for names in recorded.values() for key in names}
        for group, names in recorded.items():
            today = self.context.spellings.get(group, {})
            today.update({key: names[key] for key in names if stem(today.get(key, "")) == key})

    def _learn_former_names(self, raw: RawRow) -> Iterator[Problem]:
        """R7: wherever a word under Was is still typed, it is to mean the name beside it."""
        naming = ((c, c.kind.introduces) for c in raw.tab.columns if c.kind and c.kind.introduces)
        column, group = next(naming)
        new, names = raw.tried(column.field, self.context), self.context.spellings.get(group, {})
        for old in raw.tried("was", self.context) or ():
            if new not in names.values():
                message = "Only a stock or a feature can take over from an old name (R7)."
                yield raw.source.error("was", message, "Clear this cell.")
            elif names.setdefault(stem(old), new) != new:
                message = f"{quoted(old)} is still in the rules, so it is no old name (R7)."
                remedy = f"Rename it on every row of {raw.tab.title}, or clear this cell."
                yield raw.source.error("was", message, remedy)

    def _near_misses(self, of_players: Sequence[ChosenWord]) -> Iterator[Problem]:
        """R5: an error for each word that is one slip from another of its kind, at the rarer."""
        chosen = [*of_players, *self._chosen]
        uses = Counter(fold(each.word) for each in chosen)
        ruled = {fold(each.word) for each in self._chosen}
        settled = {fold(player.side_name or player.side) for player in self._seated}
        alike: dict[object, dict[str, ChosenWord]] = {}
        for each in (each for each in chosen if not self.context.is_meant(each.word)):
            kind = "stock" if each.kind == "roll table" else each.kind  # both stand under Gives
            alike.setdefault((kind, fold(each.word)[:1]), {}).setdefault(fold(each.word), each)

        pairs = (pair for words in alike.values() for pair in combinations(words.values(), 2))
        # As typed, since only its capital marks off the B of TeamB.
        for pair in (pair for pair in pairs if is_near_miss(pair[0].word, pair[1].word)):
            usual, slip = sorted(pair, key=lambda w: (w.kind != "roll table", -uses[fold(w.word)]))
            both = {fold(usual.word), fold(slip.word)}
            if slip.kind == "army" and ruled.isdisjoint(both):
                continue
            if slip.kind == "side" and settled >= both:
                continue
            other = f"the {usual.kind} {quoted(usual.word)} in {usual.source.cell(usual.field)}"
            message = f"{quoted(slip.word)} is nearly {other} (R5)."
            remedy = f"Spell the two alike. {or_if_meant(slip.word)}"
            yield slip.source.error(slip.field, message, remedy)

    def _board(self) -> list[BoardTile]:
        tab, fixed = self._ruleset.board, self._fixed_tiles
        top = Source(self._input_tabs.title_of(tab), 1)
        self.context.spellings["territory"] = {fold(tile): tile for tile in fixed}

        earlier_faults = len(self._faults)
        raws = self._raw_rows(tab, limits.TILES)
        if any("borders" in raw.cells for raw in raws):  # which may name a tile further down
            naming = [tab.column("tile"), tab.column("name")]
            ahead = (raw.parse(self.context, naming).values for raw in raws)
            rows = {values["tile"]: BoardTile(**values) for values in ahead if "tile" in values}
            self.context.tiles = Tiles(rows, rows.values(), are_hexes=self._are_hexes)
        tiles = self._without_repeats(tab, self._parse(BoardTile, tab, raws))
        is_sound = not any(problem.is_error for problem in self._faults[earlier_faults:])
        if not tiles and self._are_hexes:
            board = self._ruleset.board_of_radius(STANDARD_RADIUS)
            tiles = [BoardTile(tile=tile, features=board[tile], source=top) for tile in board]
        elif not tiles and tab.title not in self._input_tabs.unreadable:
            message = "Map is set to territories, but Board lists none."
            self._faults.append(top.error("tile", message, "Type one name a row under Tile."))

        today = {row.tile: row for row in tiles}
        self.context.tiles = Tiles(fixed or today, tiles, are_hexes=self._are_hexes)
        if fixed and is_sound:
            self._faults += self._changes_to_board(today, top)
        for tile, row in today.items():
            if tile in fixed and row.owner != fixed[tile].owner:
                today[tile] = replace(row, owner=fixed[tile].owner)
        order = today if self._are_hexes else fixed | today  # C1: that of the rows at set-up
        return [today[tile] for tile in order if tile in today]

    def _changes_to_board(self, today: dict[str, BoardTile], top: Source) -> Iterator[Problem]:
        fixed = self._fixed_tiles
        ways_out = (
            "To rename a tile, fill in its Name. "
            "To change the board, take back every turn with `campaign reopen BOOK`."
        )
        if missing := listed((tile for tile in fixed if tile not in today), most=12):
            message = f"The tiles were fixed at set-up, but Board no longer has {missing}."
            yield top.error("tile", message, f"Put the missing rows back. {ways_out}")
        for tile, row in today.items():
            if tile in fixed:
                yield from self._ruleset.board.changes_to_read_once(fixed[tile], row)
            elif row.source != top:
                message = f"The tiles were fixed at set-up, and {tile} was not among them."
                yield row.source.error("tile", message, f"Delete this row. {ways_out}")

    def _raw_rows(self, tab: TabSchema, most: int) -> list[RawRow]:
        def counts(raw: RawRow) -> bool:
            is_a_total = not tab.is_whole and raw.is_total(self.context)
            return not (raw.is_leftover(self.context) or is_a_total)

        raws, problems = self._input_tabs.rows(tab, most, counts)
        self._faults += problems
        return raws

    def _parse(self, kind: type[RowT], tab: TabSchema, raws: Sequence[RawRow]) -> list[RowT]:
        """A faulty player or tile is kept if it has a name, so that one slip causes one error."""
        rows, is_needed = [], tab.is_whole or tab.row in (Player, BoardTile)
        raws = [raw for raw in raws if not (raw.is_above_header and self._is_a_heading(raw, raws))]
        for raw in raws:
            parsed = raw.parse(self.context)
            self._faults += parsed.problems
            self._chosen += parsed.chosen
            has_left = "last_turn" in parsed.values  # so a line would only say the same again
            if not has_left and (doubt := self._crossing_out(raw, parsed.values)):
                self._doubts.append(doubt)
            if parsed.is_sound or (tab.columns[0].field in parsed.values and is_needed):
                rows.append(kind(source=raw.source, **parsed.values))
        if tab.row is not Player:
            self._doubts += unread_rules(raws)
        return rows

    def _is_a_heading(self, raw: RawRow, raws: Sequence[RawRow]) -> bool:
        """R1: a row above the header is one, unless sorting the tab has put a real row there."""
        tab, first = raw.tab, raw.tab.columns[0]
        read = [c for c in tab.columns if raw.tried(c.field, self.context) is not None]
        sure = [column for column in read if column.is_exact]
        if self._is_known(raw, raws) or (first in sure and len(raw.cells) > 1):
            return False
        above = [other for other in raws if other.is_above_header]
        if raw.header.row - raw.source.row > len(above) - above.index(raw):
            return True  # sorting leaves no empty row
        is_a_hex = tab.row is BoardTile and self._are_hexes and first in read
        if is_a_hex or len(sure) >= (2 if first.is_exact else 1):
            return False
        names = [fold(other.text(first.field)) for other in raws]
        names.insert(len(above), fold(first.title))
        if tab.row in (Player, BoardTile) and sorted(names) in (names, names[::-1]):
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
        names = (values.get("name", ""), *values.get("aliases", ()))
        if raw.tab.row is BoardTile and self._fixed_tiles:
            remedy = "Take the line off."
        elif raw.tab.row is Player and any(map(self.context.players.find, names)):
            remedy = "For someone who drops out, fill in Last turn. Otherwise take the line off."
        else:
            return struck or raw.may_be_crossed_out()
        if struck is None:
            return None
        return raw.source.warning(raw.struck[0], f"{struck.message} It still counts.", remedy)

    def _without_repeats(self, tab: TabSchema, rows: list[RowT]) -> list[RowT]:
        """R1: two rows for one tile are an error even if alike, since two places may be meant."""
        if not tab.key_fields:
            return rows
        column = tab.columns[0]
        firsts: dict[object, RowT] = {}
        for row in rows:
            first = firsts.setdefault(tuple(getattr(row, field) for field in tab.key_fields), row)
            if first is not row and (tab.row is BoardTile or essence(first) != essence(row)):
                name, other_cell = getattr(row, column.field), first.source.cell(column.field)
                message = f"{column.title} {name} is also in {other_cell}."
                remedy = "Delete one of the two rows, or rename one."
                self._faults.append(row.source.error(column.field, message, remedy))
        return list(firsts.values())


def _unplayed(armies: Sequence[ChosenWord], players: Sequence[Player]) -> Iterator[Problem]:
    """R5: a warning for each tab that names armies which nobody plays, but not everyone's."""
    played = {fold(player.army) for player in players}
    for on_tab in grouped(armies, lambda each: each.source.tab).values():
        named = grouped(on_tab, lambda each: fold(each.word))
        unplayed = [uses[0] for army, uses in named.items() if army not in played]
        if unplayed and not (unplayed[0].field == "army" and played <= named.keys()):
            message = f"Nobody plays {listed((each.word for each in unplayed), 'or', most=5)} (R5)."
            remedy = "If someone does, type it under Army on Players."
            yield unplayed[0].source.warning(unplayed[0].field, message, remedy)


def _once_for_column(problems: list[Problem], letter: str | None) -> list[Problem]:
    """The problems, with one for all the cells of this column: it may be the club's own."""
    alike = [problem for problem in problems if problem.column == letter]
    if len(alike) < 2:
        return problems
    rows = listed((problem.row for problem in alike), most=5)
    first = alike[0]._replace(message=f"{alike[0].message} Rows {rows} need a look.")
    return [first, *(problem for problem in problems if problem.column != letter)]
