"""Reading the tabs whose rows belong to a turn: Results, Orders, Dice and Adjustments."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from rules.inputs import ASKS_FROM_REVISION
from rules.problems import Problem, Source
from rules.rows import (
    DRAW,
    EVERY_TURN,
    GameRow,
    Order,
    Player,
    PlayerId,
    Report,
    TableRoll,
    TurnRow,
)
from rules.words import listed
from sheets_sync.base.addresses import is_address
from sheets_sync.base.variables import MAIL_FROM
from sheets_sync.books.table import Table
from sheets_sync.reading.input_tabs import InputTab, InputTabs
from sheets_sync.reading.rows import ParsedCells, RawRow, essence
from sheets_sync.reading.setup import ParsedSetup
from sheets_sync.record.history import History
from sheets_sync.schema import people
from sheets_sync.schema.common_tabs import SCORES
from sheets_sync.schema.dates import is_time_stamp
from sheets_sync.schema.declarations import Context, TabSchema
from sheets_sync.schema.text import fold, letters_of

_SENDER = re.compile("(your|senders?)?(e?mail(address?e?)?|username)")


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
        if self.tab.is_for_games:
            return sorted(self.mentioned)
        return [self.player] if self.player and self.tab.for_players else []


class TurnReader:
    """Reads rows, each in the context of its own turn."""

    def __init__(self, today: ParsedSetup, history: History) -> None:
        self.today, self.history = today, history
        recorded = history.setup() or today.setup
        self.zone: str = today.setup.settings["time_zone"] or recorded.settings["time_zone"]
        """R8: that of a form's time stamps. If it is left blank, set-up has recorded one."""
        self._context_of = cache(self._new_context)
        self.problems: list[Problem] = []
        """Those of the tabs as a whole."""

    def read(self, input_tabs: InputTabs, tab: TabSchema) -> list[ParsedRow]:
        """The rows of the tab, then those that a form has delivered."""
        return [row for found in input_tabs.read_as(tab) for row in self._read(found, self.zone)]

    def read_table(self, table: Table, tab: TabSchema) -> list[ParsedRow]:
        """The rows of a table that is on no tab. Its time stamps are in UTC."""
        return list(self._read(InputTab(table, tab).read(), "UTC"))

    def was_used(self, row: TurnRow | None) -> bool:
        """Whether a closing has carried out a row that says the same."""
        return row is not None and self._is_closed(row.closing) and essence(row) in self._recorded

    @cached_property
    def _recorded(self) -> set[object]:
        return {essence(row) for closed in self.history.closings for row in closed.rows_of(TurnRow)}

    def _is_closed(self, turn: int | None) -> bool:
        return turn is not None and 0 <= turn < len(self.history.closings)

    def _new_context(self, turn: int | None) -> Context:
        """What a row may refer to."""
        if turn is None or turn == EVERY_TURN:
            return self.today.context
        if not self._is_closed(turn):
            return replace(self.today.context, settings=self.today.setup.settings_in(turn))
        closed = self.history.closings[turn]
        asks, settings = closed.entry.revision >= ASKS_FROM_REVISION, closed.setup.settings_in(turn)
        return replace(self.today.context_then(closed.setup), settings=settings, asks=asks)

    def _read(self, found: InputTab, zone: str) -> Iterator[ParsedRow]:
        ticked_off: list[Source] = []
        lines: set[object] = set()
        for raw, sent in found.in_order_sent(zone):
            parsed = self._read_row(raw)
            if parsed is None:
                continue
            if not (self._context_of(parsed.turn).asks or self.was_used(parsed.row)):
                parsed = self._as_it_was_read(parsed, raw)
            if cancellation := self._cancellation(parsed, raw):
                if self.was_used(parsed.row):
                    ticked_off.append(raw.source)
                else:
                    parsed = parsed._replace(row=None, problems=[cancellation, *parsed.problems])
            parsed = self._with_sender_checked(parsed, raw)
            row, line = parsed.row, tuple((at, fold(str(value))) for at, value in raw.line.items())
            if isinstance(row, GameRow) and line in lines and sent is None:
                row = replace(row, is_a_copy=True)
            elif row and sent:
                row = replace(row, sent=sent)
            lines.add(line)
            yield parsed._replace(row=row, raw=raw)
        self.problems += found.faults
        if ticked_off:  # one warning for them all, since some clubs cross out all that is done
            rows = listed((source.row for source in ticked_off), most=5)
            message = f"A closed turn stays as it closed, so these rows still count: {rows}."
            remedy = (
                "To cancel one, delete it, and `campaign check BOOK` will say what to do next. "
                "Otherwise take off the line, or the word that cancels it."
            )
            self.problems.append(ticked_off[0].warning("turn", message, remedy))

    def _read_row(self, raw: RawRow) -> ParsedRow | None:
        """One row as it is understood, or None for a title, a total or a leftover."""
        if not raw.cells or raw.is_total(self.today.context):
            return None
        tab = raw.tab
        turn = raw.parse(self.today.context, [tab.column("turn")]).values.get("turn")
        context, is_closed = self._context_of(turn), self._is_closed(turn)

        def outcome(cells: ParsedCells, row: TurnRow | None = None) -> ParsedRow:
            return ParsedRow(tab, raw.source, turn, row, cells.problems, cells.mentioned, turn)

        if raw.is_leftover(context) and not self._counts_though_bare(raw, turn):
            if raw.is_above_header or is_closed:
                return None
            text = _told_in_words(raw, turn, context) if tab.is_for_games else _stray_text(raw)
            return text and outcome(text)
        cells = raw.parse(context)
        if raw.is_above_header and not _is_sorted_there(raw, cells):
            return None
        if tab.is_for_games:
            if warning := _bye(raw, context):
                return None if is_closed else outcome(cells._replace(problems=[warning]))
            warning = _half_a_game(raw, context) if cells.mentioned else None
            if warning and (is_closed or not _shows_play(raw, context)):
                return outcome(cells._replace(problems=[warning]))
            _settle_result(raw, cells)
        closing = turn
        if issubclass(tab.row, TableRoll) and turn is not None:
            closing = self._place_roll(tab.row, raw.source, cells)
        row = tab.row(source=raw.source, **cells.values) if cells.is_sound else None
        assert row is None or isinstance(row, TurnRow)
        player = cells.values["player"] if isinstance(cells.values.get("player"), str) else None
        return outcome(cells, row)._replace(closing=closing, player=player)

    def _counts_though_bare(self, raw: RawRow, turn: int | None) -> bool:
        """R4: dice or a score show a game. G8: a Turn and a name show that a player is back."""
        context = self._context_of(turn)
        if turn is None or turn == EVERY_TURN:
            return False
        if raw.tab.is_for_games:
            is_a_total = not raw.text("turn").isdigit()  # as beside "Week 1"
            return not (is_a_total or self._is_closed(turn)) and _shows_play(raw, context)
        is_back = issubclass(raw.tab.row, Order) and context.players.find(raw.text("player"))
        return bool(is_back and context.settings.get("idle_turns"))

    def _place_roll(self, kind: type[TableRoll], source: Source, cells: ParsedCells) -> int:
        """The closing that uses a roll. One that cannot be placed holds the first that it might."""
        values, turn, roll = cells.values, cells.values["turn"], cells.values.get("roll")
        if roll and (turn == 0) != (roll in kind.AT_SETUP):
            remedy = "Type 1 or a later turn." if turn == 0 else "Type 0."
            cells.problems.append(source.error("turn", f"Turn {turn} has no {roll} roll.", remedy))
            roll = None
        if not roll:
            return int(max(turn - 1, min(turn, self.history.state.turn)))
        if cells.is_sound and not (roll in kind.FOR_NOBODY or values.keys() & {"opens", "subject"}):
            message = f"This {roll} roll is for nobody."
            cells.problems.append(source.error("subject", message, "Fill in For."))
        made = kind(**{"dice": (), **values})
        # C19: faces that come too late for their turn's opening serve its closing, if they can.
        is_late = cells.is_sound and self._is_closed(made.closing) and not self.was_used(made)
        if made.also_closes and is_late:
            values["opens"] = False
            return made.turn
        return made.closing

    def _as_it_was_read(self, today: ParsedRow, raw: RawRow) -> ParsedRow:
        """The row without what was passed over at the time, if that is how its turn used it.

        Otherwise a correction would take a reworded column for a change, and move a published roll.
        """
        doubtful = {*raw.header.reworded, *SCORES}
        faults = {problem.column for problem in today.problems}
        for unread in ({f for f in doubtful if raw.source.columns.get(f) in faults}, doubtful):
            then = self._read_row(raw.without(unread))
            if then and self.was_used(then.row):
                return then
        return today

    def _cancellation(self, parsed: ParsedRow, raw: RawRow) -> Problem | None:
        """R6: an error for a line or a word that may cancel a row that would count, once mended."""
        if not (parsed.row or any(problem.is_error for problem in parsed.problems)):
            return None
        struck = raw.crossed_out(self._context_of(parsed.turn))
        is_played = isinstance(parsed.row, GameRow) and parsed.row.is_played
        return struck or (_cancelled(raw) if is_played else None)

    def _with_sender_checked(self, parsed: ParsedRow, raw: RawRow) -> ParsedRow:
        """R10: an error if a form says that the row came from some other player."""
        place = _sender_column(raw) if raw.tab.for_players else None
        if not (place and parsed.row) or self.was_used(parsed.row):
            return parsed
        address, today = fold(str(raw.line[place])), self.today.setup.of(Player)
        owners = [player.id for player in today if fold(player.email) == address]
        organiser = re.split(r"[\s<>]", fold(os.environ.get(MAIL_FROM, "")))
        if not owners or address in organiser or not set(owners).isdisjoint(parsed.players):
            return parsed
        name = self._context_of(parsed.turn).players.name  # even of one who is off Players
        theirs, sender = listed(map(name, parsed.players)), name(owners[0])
        message = f"This row is for {theirs}, but was sent from {sender}'s address (R10)."
        remedy = "If it should count all the same, clear the address. If not, clear the row."
        error = raw.at(place).error("", message, remedy)
        return parsed._replace(row=None, problems=[error, *parsed.problems], sender=owners[0])


def _sender_column(raw: RawRow) -> int | None:
    """Where a form has recorded the sender's address: under Email, or just after its time stamp."""
    for place, value in raw.unread.items():
        if "@" in str(value) and is_address(str(value)):
            is_titled = _SENDER.fullmatch(letters_of(raw.header.title(place)))
            if is_titled or is_time_stamp(raw.line.get(place - 1)):
                return place
    return None


def _is_sorted_there(raw: RawRow, cells: ParsedCells) -> bool:
    """R1: whether a row above the header is a real one, and not "Week 1 | Due | Friday"."""
    is_like_a_row = raw.text("turn").isdigit() or "winner" in raw.cells or cells.is_sound
    names_its_players = "player" in cells.values or len(cells.mentioned) > 1
    return len(raw.cells) > 2 and (names_its_players or ("turn" in cells.values and is_like_a_row))


def _stray_text(raw: RawRow) -> ParsedCells | None:
    """A warning if someone may have written a whole order as a sentence in one cell."""
    for field in ("reason", "turn"):
        value = raw.cells.get(field)
        if isinstance(value, str) and len(value.split()) > (2 if field == "turn" else 0):
            message = "This row has some text but little else, so it counts for nothing."
            warning = raw.source.warning(field, message, "If it should count, fill in the columns.")
            return ParsedCells({}, [warning], set(), [])
    return None


def _of_a_played_game(raw: RawRow) -> set[str]:
    return {column.field for column in raw.tab.columns if column.needs_a_winner}.union(SCORES)


def _shows_play(raw: RawRow, context: Context) -> bool:
    """R4: whether the row has dice, a yes or a score, which no fixture has."""
    said = (raw.tried(field, context) for field in _of_a_played_game(raw).intersection(raw.cells))
    return any(value and value != (0, 0) for value in said)


def _bye(raw: RawRow, context: Context) -> Problem | None:
    """A warning if the row says that there was nobody to play."""
    for field in ("opponent", "player", "winner"):
        is_nobody = field == "opponent" and people.is_nobody(raw.text(field), context)
        if is_nobody or people.is_bye(raw.text(field), context):
            message = "A bye is not a game, so this row counts for nothing."
            remedy = "You can leave it or clear it. To reward a bye, use Adjustments."
            return raw.source.warning(field, message, remedy)
    return None


def _half_a_game(raw: RawRow, context: Context) -> Problem | None:
    """A warning if the row has a Player, and nothing else that tells."""
    others = (c for c in raw.tab.columns if c.telling and c.field != "player")
    if next(raw.said(others, context), None) is not None:
        return None
    message = "This row names no Opponent, so it counts for nothing."
    return raw.source.warning("opponent", message, "Fill in the game, or clear the row.")


def _told_in_words(raw: RawRow, turn: int | None, context: Context) -> ParsedCells | None:
    """R4: the problem of a row with no players, if its text names two."""
    read = (raw.places[field] for field in ("notes", "turn") if field in raw.cells)
    for place in (*read, *filter(raw.header.is_for_remarks, raw.unread)):
        if len(named := context.players.mentioned_in(raw.line[place])) > 1:
            report = raw.at(place).warning if turn is None else raw.at(place).error
            message = "This names two players, but the row has no Player or Opponent (R4)."
            remedy = "Fill in the game. If it is a remark, clear its Turn."
            return ParsedCells({}, [report("", message, remedy)], named, [])
    return None


def _cancelled(raw: RawRow) -> Problem | None:
    """R6: an error if the row's Notes, or a cell that is not read, calls its game off."""
    for_people = (c.field for c in raw.tab.columns if c.field == "notes" or c.kind is None)
    places = (place for field in for_people for place in raw.header.places.get(field, ()))
    for place in (*places, *raw.unread):
        if place in raw.line and fold(str(raw.line[place])).strip("()") in people.CANCELLED:
            message = "This says that the game is off, but it has a result (R6)."
            remedy = "To cancel it, type cancelled under Winner. If it counts, clear this cell."
            return raw.at(place).error("", message, remedy)
    return None


def _settle_result(raw: RawRow, cells: ParsedCells) -> None:
    """C5, R4: share out a scoreline, let scores decide, and leave nothing of a game that is off."""
    values = cells.values
    if isinstance(values.get("score"), tuple):
        values["score"], theirs = values["score"]
        if values.setdefault("opponent_score", theirs) != theirs:
            message = "Score holds both scores, and Opponent score differs from the second (R4)."
            cells.problems.append(raw.source.error("opponent_score", message, "Clear this cell."))
    own, theirs = map(values.get, SCORES)
    if "winner" not in values and people.result_in(raw.text("winner")) == "not played":
        of_a_fixture = raw.cells.keys() - _of_a_played_game(raw)
        for field in values.keys() - of_a_fixture:  # tallies too, which no one cell holds
            del values[field]
    elif "winner" not in values and issubclass(raw.tab.row, Report):
        if own == theirs == 0:  # which is what a list of fixtures holds before they are played
            del values["score"], values["opponent_score"]
        elif own is not None and theirs is not None:
            leader = values.get("player" if own > theirs else "opponent")
            values["winner"] = DRAW if own == theirs else leader
    values["is_numbered"] = "game" in values
