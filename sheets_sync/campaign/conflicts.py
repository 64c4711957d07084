"""What is left when two write at once: a sync program's spare copies, and Google's spare tabs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path

from rules.inputs import Roster
from rules.problems import Problem, Source
from rules.rows import GameRow, Player
from sheets_sync.base.errors import Stop
from sheets_sync.books.book import Book
from sheets_sync.books.own_tabs import RECORD, OwnTabs
from sheets_sync.books.xlsx import is_surely_a_copy
from sheets_sync.campaign.late_games import was_left_out
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.rows import describe, essence
from sheets_sync.reading.turns import ParsedRow
from sheets_sync.reading.workbook import ParsedWorkbook, read_workbook
from sheets_sync.record.codec import Record, decode
from sheets_sync.record.history import History


def with_conflicts(
    parsed: ParsedWorkbook,
    own_tabs: OwnTabs,
    place: str,
    copies: Sequence[Book],
    record: Record,
    history: History,
) -> ParsedWorkbook:
    """The workbook with a faulty row for each that only a copy has, and the spare tabs' faults."""
    rows = list(parsed.rows)
    for copy in copies:
        theirs = _read_copy(copy, place, record, history)
        if theirs and theirs.ruleset.key == parsed.ruleset.key:
            rows += _stranded_rows(Path(copy.place).name, theirs, parsed, history)
    return replace(parsed, rows=rows, problems=[*parsed.problems, *_spare_tabs(own_tabs, record)])


def _spare_tabs(own_tabs: OwnTabs, record: Record) -> Iterator[Problem]:
    for title, name in own_tabs.clashes.items():
        source = Source(title, 1)
        message = f"Two runs wrote at the same instant, and Google kept a second {name} as {title}."
        if name == RECORD and decode(own_tabs.lines(title)).digest not in record.digests:
            # An error, or a turn could be rolled twice.
            remedy = (
                "It holds something that Record lacks. Under View, Hidden sheets, show both. If "
                "players were mailed rolls that the Log does not show, delete Record; otherwise "
                f"delete {title}. Schedule runs on one computer only."
            )
            yield source.error("", message, remedy)
        else:
            yield source.warning("", message, f"It is not used. Delete the tab {title}.")


def _stranded_rows(
    file: str, theirs: ParsedWorkbook, parsed: ParsedWorkbook, history: History
) -> Iterator[ParsedRow]:
    """The rows that the copy has and the workbook lacks, each as an error in the open turn."""
    roster, turn = Roster(theirs.today.setup.of(Player)), history.state.turn
    missed = [*_missed_games(theirs, parsed, history), *_missed_rows(theirs, parsed, turn)]
    for row in missed:
        source = row.source._replace(tab=f"[{file}]{row.source.tab}")
        cells = f": {describe(row.row, row.tab, roster)}" if row.row else ""
        is_late = row.closing != turn
        error = source.error(
            "turn",
            f"Two people saved at once, and row {source.row} of {row.source.tab} in the copy "
            f'"{file}" is not in this workbook{cells}.',
            f"Copy the row over{', and it is a late game (G9)' if is_late else ''}. If it should "
            "not count, move that file out of the folder.",
        )
        stranded = row._replace(source=source, row=None, problems=[error], closing=turn)
        if not (is_late and was_left_out(stranded, history)):
            yield stranded


def _missed_rows(theirs: ParsedWorkbook, parsed: ParsedWorkbook, turn: int) -> Iterator[ParsedRow]:
    """The open turn's."""
    ours = _rows_of_turn(parsed, turn)
    unmatched = Counter(map(_content, ours))
    for row in _rows_of_turn(theirs, turn):
        unmatched[_content(row)] -= 1
        if unmatched[_content(row)] < 0 and not any(_tells_more(mine, row) for mine in ours):
            yield row


def _missed_games(
    theirs: ParsedWorkbook, parsed: ParsedWorkbook, history: History
) -> Iterator[ParsedRow]:
    """G9: those of closed turns. One that has since been changed or deleted here is not missed."""
    turns = range(len(history.closings))
    closings = (closed for turn in turns for closed in history.every_closing_of(turn))
    recorded = (row for closed in closings for row in closed.rows_of(GameRow))
    today = (each.row for each in parsed.rows if isinstance(each.row, GameRow))
    known = {_which_game(row) for row in (*recorded, *today) if row.is_played}
    for each in theirs.rows:
        game = each.row if isinstance(each.row, GameRow) and each.row.is_played else None
        if game and 0 < game.turn < history.state.turn and _which_game(game) not in known:
            yield each


def _which_game(row: GameRow) -> object:
    return row.turn, frozenset(row.players), row.game, row.played_for


def stored_record(own_tabs: OwnTabs) -> Record:
    return decode(own_tabs.lines(RECORD)) if own_tabs.exists(RECORD) else Record()


def _read_copy(copy: Book, place: str, record: Record, history: History) -> ParsedWorkbook | None:
    """The copy's rows.

    None if it cannot be read, or is another campaign's: that has another first entry. One with no
    Record may be from before set-up, but also a sister that `new --like` has made.
    """
    try:
        own_tabs = OwnTabs(copy, copy.titles)
        theirs = stored_record(own_tabs)
        if theirs.texts and theirs.texts[:1] != record.texts[:1]:
            return None
        if not (theirs.texts or is_surely_a_copy(Path(place), Path(copy.place))):
            return None
        parsed = read_workbook(InputTabs(copy, own_tabs.others), history, {})
    except Stop:
        return None
    return parsed if isinstance(parsed, ParsedWorkbook) else None


def _rows_of_turn(parsed: ParsedWorkbook, turn: int) -> list[ParsedRow]:
    """Those that this turn's closing would use, or stop at."""
    rows = (row for row in parsed.rows if row.closing == turn)
    return [row for row in rows if row.row or any(problem.is_error for problem in row.problems)]


def _content(row: ParsedRow) -> object:
    """What a row says. Of a faulty one, only its faults and its players are known."""
    if row.row:
        return essence(row.row)
    return row.tab.title, frozenset(row.mentioned), *(problem.message for problem in row.problems)


def _tells_more(mine: ParsedRow, theirs: ParsedRow) -> bool:
    """Whether both report one game, perhaps the other way round, and `mine` leaves nothing out."""
    ours, other = mine.row, theirs.row
    if not (isinstance(ours, GameRow) and isinstance(other, GameRow)):
        return False
    names = {field.name for field in fields(other) if field.compare} - {"player", "opponent"}
    filled = (name for name in names if getattr(other, name) not in (None, "", (), False))
    return ours.identity == other.identity and all(
        getattr(ours, name) == getattr(other, name) for name in filled
    )
