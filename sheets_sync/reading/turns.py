"""Reading the tabs whose rows belong to a turn: Results, Orders, Dice and Adjustments."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from rules.inputs import ASKS_FROM_REVISION, Roster
from rules.problems import Problem, Source
from rules.rows import EVERY_TURN, BoardTile, GameRow, Order, Player, PlayerId, TableRoll, TurnRow
from rules.words import listed
from sheets_sync.base.variables import MAIL_FROM
from sheets_sync.books.table import Table
from sheets_sync.reading import games
from sheets_sync.reading.chosen_words import names_introduced
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.rows import ParsedCells, RawRow, essence, raw_rows
from sheets_sync.reading.setup import ParsedSetup
from sheets_sync.reading.time_stamps import in_order_sent, sender_column
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.declarations import Context, TabSchema
from sheets_sync.schema.names import Players, Tiles
from sheets_sync.schema.text import Unreadable, fold


class ParsedRow(NamedTuple):
    """One row that belongs to a turn, and what is wrong with it."""

    tab: TabSchema
    source: Source
    turn: int | None
    """None if its Turn cannot be read."""
    row: TurnRow | None
    """None if it has an error, or says too little to count."""
    problems: list[Problem]
    mentioned: set[PlayerId]
    closing: int | None
    """The turn whose closing carries it out."""
    player: PlayerId | None = None
    """Whose row it is, if its Player is one name that can be read."""
    raw: RawRow | None = None
    """Its cells as they are typed."""
    sender: PlayerId | None = None
    """R10: whose address a form has recorded, if they are none of the row's players."""

    @property
    def players(self) -> list[PlayerId]:
        """Those whose row it is: a game's players, or the one who gave an order."""
        if issubclass(self.tab.row, GameRow):
            return sorted(self.mentioned)
        return [self.player] if self.player and self.tab.for_players else []


class TurnReader:
    """Reads rows, each in the context of its own turn."""

    def __init__(self, ruleset: AnyRuleSet, today: ParsedSetup, history: History) -> None:
        self._ruleset, self._today, self._history = ruleset, today, history
        self._context_of = cache(self._new_context)
        self.problems: list[Problem] = []
        """Those of the tabs as a whole."""

    def read(self, input_tabs: InputTabs, tab: TabSchema) -> list[ParsedRow]:
        """The rows of the tab, then those that a form has delivered."""
        zone = self._today.context.settings["time_zone"]
        by_tab = input_tabs.rows_by_tab(tab, self.problems)
        return [row for raws in by_tab for row in self._read(raws, zone)]

    def read_table(self, table: Table, tab: TabSchema) -> list[ParsedRow]:
        """The rows of a table that is on no tab. Its time stamps are in UTC."""
        return list(self._read(list(raw_rows(table, tab, self.problems)), "UTC"))

    def _read(self, raws: list[RawRow], zone: str) -> Iterator[ParsedRow]:
        stamps: dict[int, int] = {}
        if raws and raws[0].tab.for_players:
            raws, stamps = in_order_sent(raws, zone, self.problems)
        still_count: list[Source] = []
        lines: set[object] = set()
        for raw in raws:
            parsed = self._read_row(raw)
            if parsed is None:
                continue
            if not self._context_of(parsed.turn).asks:
                parsed = self._as_it_was_read(parsed, raw)
            parsed = self._unless_cancelled(parsed, raw, still_count)
            parsed = self._with_sender_checked(parsed, raw)
            row, sent = parsed.row, stamps.get(raw.source.row)
            line = tuple((place, fold(str(value))) for place, value in raw.line.items())
            if isinstance(row, GameRow) and line in lines and sent is None:
                row = replace(row, is_a_copy=True)
            elif row and sent:
                row = replace(row, sent=sent)
            lines.add(line)
            yield parsed._replace(row=row, raw=raw)
        self.problems += _still_count(still_count)

    def _read_row(self, raw: RawRow) -> ParsedRow | None:
        """One row as it is understood, or None for a title, a total or a leftover."""
        if not raw.cells or raw.is_total(self._today.context):
            return None
        tab, turn = raw.tab, _turn_of(raw, self._today.context)
        context, is_for_games = self._context_of(turn), issubclass(tab.row, GameRow)

        def not_counted(problem: Problem, mentioned: set[PlayerId]) -> ParsedRow:
            return ParsedRow(tab, raw.source, turn, None, [problem], mentioned, turn)

        if raw.is_leftover(context) and not self._counts_though_bare(raw, turn):
            if raw.is_above_header or self._is_closed(turn):
                return None
            text = games.game_in_words(raw, turn, context) if is_for_games else _stray_text(raw)
            return not_counted(*text) if text else None
        parsed = raw.parse(context)
        if raw.is_above_header and not _is_sorted_there(raw, parsed):
            return None
        if is_for_games:
            if warning := games.bye(raw, context):
                return None if self._is_closed(turn) else not_counted(warning, parsed.mentioned)
            warning = games.half_a_game(raw, context) if parsed.mentioned else None
            if warning and (self._is_closed(turn) or not games.shows_play(raw, context)):
                return not_counted(warning, parsed.mentioned)
            parsed = games.with_its_result(raw, parsed)
            parsed.values["is_numbered"] = "game" in parsed.values
        closing = turn
        if issubclass(tab.row, TableRoll) and turn is not None:
            parsed.problems.extend(_dice_faults(tab.row, raw, parsed, turn))
            closing = _dice_closing(tab.row, parsed, turn, self._history.state.turn)
        row = tab.row(source=raw.source, **parsed.values) if parsed.is_sound else None
        assert row is None or isinstance(row, TurnRow)
        if isinstance(row, TableRoll) and row.opens is not None:
            row = self._at_its_moment(row)
            closing = row.closing
        player = parsed.values["player"] if isinstance(parsed.values.get("player"), str) else None
        return ParsedRow(
            tab, raw.source, turn, row, parsed.problems, parsed.mentioned, closing, player
        )

    def _counts_though_bare(self, raw: RawRow, turn: int | None) -> bool:
        """R4: dice or a score show a game. G8: a Turn and a name show that a player is back."""
        context = self._context_of(turn)
        if turn is None or turn == EVERY_TURN:
            return False
        if issubclass(raw.tab.row, GameRow):
            is_a_total = not raw.text("turn").isdigit()  # as beside "Week 1"
            return not (is_a_total or self._is_closed(turn)) and games.shows_play(raw, context)
        is_back = issubclass(raw.tab.row, Order) and context.players.find(raw.text("player"))
        return bool(is_back and context.settings.get("idle_turns"))

    def _new_context(self, turn: int | None) -> Context:
        """What a row may refer to. In a closed turn, a name means first what it meant then."""
        today = self._today
        if turn is None or turn == EVERY_TURN:
            return today.context
        if not self._is_closed(turn):
            return replace(today.context, settings=today.setup.settings_in(turn))
        closed = self._history.closings[turn]
        then, spellings = closed.setup, dict(today.context.spellings)
        players = Players(then.of(Player), today.setup.of(Player), today.known_players)
        tiles = Tiles(
            today.context.tiles.all,
            lambda: then.of(BoardTile),
            lambda: today.setup.of(BoardTile),
            are_hexes=today.context.tiles.are_hexes,
        )
        for group, names in names_introduced(self._ruleset, then).items():
            spellings[group] = spellings.get(group, {}) | names
        asks, settings = closed.entry.revision >= ASKS_FROM_REVISION, then.settings_in(turn)
        return Context(players, tiles, spellings, settings, setup_rows=then.rows, asks=asks)

    def _at_its_moment(self, row: TableRoll) -> TableRoll:
        """C19: faces that come too late for their turn's opening serve its closing, if they can."""
        is_late = row.also_closes and self._is_closed(row.closing) and not self._was_used(row)
        return replace(row, opens=False) if is_late else row

    def _as_it_was_read(self, today: ParsedRow, raw: RawRow) -> ParsedRow:
        """The row without what was passed over at the time, if that is how its turn used it.

        Otherwise a correction would take a reworded column for a change, and move a published roll.
        """
        if today.row and self._was_used(today.row):
            return today
        doubtful = {*raw.header.reworded, *games.SCORES}
        faults = {problem.column for problem in today.problems}
        for unread in ({f for f in doubtful if raw.source.columns.get(f) in faults}, doubtful):
            then = self._read_row(raw.without(unread))
            if then and then.row and self._was_used(then.row):
                return then
        return today

    def _unless_cancelled(
        self, parsed: ParsedRow, raw: RawRow, still_count: list[Source]
    ) -> ParsedRow:
        """R6: a line or a word that may cancel a row is an error, unless a closing has used it."""
        problem = raw.crossed_out(self._context_of(parsed.turn))
        if not problem and isinstance(parsed.row, GameRow) and parsed.row.is_played:
            problem = games.cancelled(raw)
        if not problem or not (parsed.row or any(p.is_error for p in parsed.problems)):
            return parsed
        if parsed.row and self._was_used(parsed.row):
            still_count.append(raw.source)
            return parsed
        return parsed._replace(row=None, problems=[problem, *parsed.problems])

    def _with_sender_checked(self, parsed: ParsedRow, raw: RawRow) -> ParsedRow:
        """R10: an error if a form says that the row came from some other player."""
        place = sender_column(raw) if raw.tab.for_players else None
        if not (place and parsed.row) or self._was_used(parsed.row):
            return parsed
        address, roster = fold(str(raw.line[place])), Roster(self._today.setup.of(Player))
        owners = [player.id for player in roster if fold(player.email) == address]
        organiser = re.split(r"[\s<>]", fold(os.environ.get(MAIL_FROM, "")))
        if not owners or address in organiser or not set(owners).isdisjoint(parsed.players):
            return parsed
        error = raw.at(place).error(
            "",
            f"This row is for {roster.listed(parsed.players)}, but was sent from "
            f"{roster.name(owners[0])}'s address (R10).",
            "If it should count all the same, clear the address. If not, clear the row.",
        )
        return parsed._replace(row=None, problems=[error, *parsed.problems], sender=owners[0])

    def _was_used(self, row: TurnRow) -> bool:
        return self._is_closed(row.closing) and essence(row) in self._recorded

    @cached_property
    def _recorded(self) -> set[object]:
        closings = self._history.closings
        return {essence(row) for closed in closings for row in closed.rows_of(TurnRow)}

    def _is_closed(self, turn: int | None) -> bool:
        return turn is not None and 0 <= turn < len(self._history.closings)


def _turn_of(raw: RawRow, context: Context) -> int | None:
    try:
        turn: int = raw.read(raw.tab.column("turn"), context)
    except Unreadable:
        return None
    return turn


def _is_sorted_there(raw: RawRow, parsed: ParsedCells) -> bool:
    """R1: whether a row above the header is a real one, and not "Week 1 | Due | Friday"."""
    is_like_a_row = raw.text("turn").isdigit() or "winner" in raw.cells or parsed.is_sound
    names_its_players = "player" in parsed.values or len(parsed.mentioned) > 1
    return len(raw.cells) > 2 and (names_its_players or ("turn" in parsed.values and is_like_a_row))


def _still_count(ticked_off: Sequence[Source]) -> Iterator[Problem]:
    """One warning for them all, since some clubs cross out every row that is done."""
    if ticked_off:
        rows = listed((source.row for source in ticked_off), most=5)
        yield ticked_off[0].warning(
            "turn",
            f"A closed turn stays as it closed, so these rows still count: {rows}.",
            "To cancel one, delete it, and `campaign check BOOK` will say what to do next. "
            "Otherwise take off the line, or the word that cancels it.",
        )


def _stray_text(raw: RawRow) -> tuple[Problem, set[PlayerId]] | None:
    """A warning if someone may have written a whole order as a sentence in one cell."""
    for field in ("reason", "turn"):
        value = raw.cells.get(field)
        if isinstance(value, str) and len(value.split()) > (2 if field == "turn" else 0):
            message = "This row has some text but little else, so it counts for nothing."
            return raw.source.warning(
                field, message, "If it should count, fill in the columns."
            ), set()
    return None


def _dice_faults(
    kind: type[TableRoll], raw: RawRow, parsed: ParsedCells, turn: int
) -> Iterator[Problem]:
    roll = parsed.values.get("roll")
    if roll and (turn == 0) != (roll in kind.AT_SETUP):
        remedy = "Type 1 or a later turn." if turn == 0 else "Type 0."
        yield raw.source.error("turn", f"Turn {turn} has no {roll} roll.", remedy)
    may_be_for_nobody = roll in (None, *kind.FOR_NOBODY) or "opens" in parsed.values
    if not may_be_for_nobody and "subject" not in parsed.values and parsed.is_sound:
        yield raw.source.error("subject", f"This {roll} roll is for nobody.", "Fill in For.")


def _dice_closing(kind: type[TableRoll], parsed: ParsedCells, turn: int, open_turn: int) -> int:
    """The closing that uses a roll. One that cannot be placed holds up the first that it might."""
    roll, opens = parsed.values.get("roll"), parsed.values.get("opens")
    if roll and (turn == 0) == (roll in kind.AT_SETUP):
        return kind(turn=turn, roll=roll, dice=(), opens=opens).closing
    return max(turn - 1, min(turn, open_turn))
