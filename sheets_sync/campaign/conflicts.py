"""What is left when two write at once: a sync program's spare copies, and Google's spare tabs."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from rules.inputs import Roster
from rules.problems import Problem, Source
from rules.rows import GameRow, Player
from rules.words import without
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


def stored_record(own_tabs: OwnTabs) -> Record:
    return decode(own_tabs.lines(RECORD)) if own_tabs.exists(RECORD) else Record()


def spare_tabs(own_tabs: OwnTabs, record: Record) -> Iterator[Problem]:
    """A problem for each tab of the job's that Google has kept twice."""
    for title, name in own_tabs.clashes.items():
        source = Source(title, 1)
        message = f"Two runs wrote at the same instant, and Google kept a second {name} as {title}."
        if name == RECORD and decode(own_tabs.lines(title)).digest not in record.digests:
            remedy = (
                "It holds something that Record lacks. Under View, Hidden sheets, show both. If "
                "players were mailed rolls that the Log does not show, delete Record; otherwise "
                f"delete {title}. Schedule runs on one computer only."
            )
            yield source.error("", message, remedy)  # or a turn could be rolled twice
        else:
            yield source.warning("", message, f"It is not used. Delete the tab {title}.")


def stranded_rows(
    copy: Book, book: Book, ours: ParsedWorkbook, record: Record, history: History
) -> Iterator[ParsedRow]:
    """The rows that a copy has and the workbook lacks, each as an error in the open turn."""
    file, turn = Path(copy.place), history.state.turn
    try:
        own_tabs = OwnTabs(copy, copy.titles)
        # Another campaign has another first entry. A copy with no Record may be from before
        # set-up, but also a sister that `new --like` has made.
        first = stored_record(own_tabs).texts[:1]
        if not (first == record.texts[:1] if first else is_surely_a_copy(Path(book.place), file)):
            return
        theirs = read_workbook(InputTabs(copy, own_tabs.others), history, {})
    except Stop:
        return
    if not isinstance(theirs, ParsedWorkbook) or theirs.ruleset.key != ours.ruleset.key:
        return
    roster, mine = Roster(theirs.today.setup.of(Player)), _rows_of_turn(ours, turn)
    unmatched = without(_rows_of_turn(theirs, turn), mine, _content)
    missed = [row for row in unmatched if not any(_tells_more(each, row) for each in mine)]
    for row in (*_missed_games(theirs, ours, history), *missed):
        source = row.source._replace(tab=f"[{file.name}]{row.source.tab}")
        cells = f": {describe(row.row, row.tab, roster)}" if row.row else ""
        is_late = row.closing != turn
        error = source.error(
            "turn",
            f"Two people saved at once, and row {source.row} of {row.source.tab} in the copy "
            f'"{file.name}" is not in this workbook{cells}.',
            f"Copy the row over{', and it is a late game (G9)' if is_late else ''}. If it should "
            "not count, move that file out of the folder.",
        )
        stranded = row._replace(source=source, row=None, problems=[error], closing=turn)
        if not (is_late and was_left_out(stranded, history)):
            yield stranded


def _missed_games(
    theirs: ParsedWorkbook, ours: ParsedWorkbook, history: History
) -> Iterator[ParsedRow]:
    """G9: those of closed turns. One that has since been changed or deleted here is not missed."""
    turns = range(len(history.closings))
    closings = (closed for turn in turns for closed in history.every_closing_of(turn))
    recorded = (row for closed in closings for row in closed.rows_of(GameRow))
    known = {_which_game(row) for row in (*recorded, *ours.games) if row.is_played}
    for game in theirs.games:
        if game.is_played and game.turn < history.state.turn and _which_game(game) not in known:
            yield theirs.by_place[game.source.place]


def _which_game(row: GameRow) -> object:
    return row.turn, frozenset(row.players), row.game, row.played_for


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
    is_told = all(getattr(ours, name) == getattr(other, name) for name in filled)
    return ours.identity == other.identity and is_told
