"""Typing into the reading layer with no file in between, which is quick enough for tables."""

from datetime import datetime

from rules.rows import Player
from sheets_sync import rulesets
from sheets_sync.books.table import Table
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.workbook import read_workbook
from sheets_sync.record.history import History
from sheets_sync.schema.declarations import Context
from sheets_sync.schema.names import Players, Tiles
from sheets_sync.schema.text import Unreadable
from tests.club import JOURA, table

NAMES = ("Ann", "Bob", "Chloé", "Ann B", "O'Neil", "Jean-Luc", "J.R.", "Tom (Orks)", "7", "X")


# Port (Ann) - Old Ford (Eve) - Keep (Kim), and Bob is on Ann's side.
CONQUEST = {
    "Settings": "Setting | Value | From turn \n Rules | Conquest \n Map | territories",
    "Players": "Player | Side \n Ann | Crown \n Bob | Crown \n Eve \n Kim",
    "Board": """
        Tile     | Owner | Features | Borders
        Port     | Ann   | Mine     | Old Ford
        Old Ford | Eve   |          | Keep
        Keep     | Kim
    """,
    "Terrain": "Feature | Price \n Mine \n Fort | 100 gold",
    "Earnings": "For | Gives | Amount \n win | claims | 1 \n Mine | Gold | 10",
    "Claims": "Take | Where \n loser's | adjacent",
}


class MemoryBook:
    name = "memory.xlsx"

    def __init__(self, tabs):
        self._tabs, self.titles = tabs, list(tabs)

    def table(self, title, last_row=None):
        typed = self._tabs[title]
        if isinstance(typed, Table):
            return typed
        return as_table(title, typed)


def as_table(title, typed, merges=()):
    """In text, ~Ann is crossed out, and @2027-01-05T19:30 is a date with a time."""
    made = Table(title, merges=list(merges))
    for row, cells in enumerate(table(typed) if isinstance(typed, str) else typed, 1):
        for place, cell in enumerate(cells, 1):
            if isinstance(cell, str) and cell.startswith("~"):
                made.struck.add((row, place))
                [[cell]] = table(cell[1:])
            if isinstance(cell, str) and cell.startswith("@20"):
                cell = datetime.fromisoformat(cell[1:])
            if cell is not None:
                made.rows.setdefault(row, {})[place] = cell
    return made


def read(base=JOURA, **tabs):
    """A campaign before set-up. A tab given as None is left out."""
    tabs = {title: rows for title, rows in (base | tabs).items() if rows is not None}
    return read_workbook(InputTabs(MemoryBook(tabs), list(tabs)), History([]), {})


def all_problems(typed):
    of_rows = (problem for row in typed.rows for problem in row.problems)
    return [*typed.problems, *of_rows, *dict.fromkeys(doubt.problem for doubt in typed.doubts)]


def problems(typed):
    """The level of each problem, by cell."""
    return {problem.cell: problem.level for problem in all_problems(typed)}


def said(typed):
    """The words of every problem."""
    return " ".join(problem.text for problem in all_problems(typed))


def sound_rows(typed):
    return [parsed.row for parsed in typed.rows if parsed.row]


def games(typed):
    return [(row.turn, row.player, row.opponent, row.winner) for row in sound_rows(typed)]


def names(typed):
    return [player.name for player in typed.today.setup.of(Player)]


def context(**row):
    """NAMES on the standard board, where C4 is Cinder Gate. `row` holds the cells to the left."""
    tiles = rulesets.load("joura").board_of_radius(3)
    board = rulesets.load("joura").board.row
    return Context(
        Players(Player(id=name, name=name) for name in NAMES),
        Tiles(tiles, [board(tile="C4", name="Cinder Gate")]),
        read().today.context.spellings,
        row=row,
    )


def reading(kind, value, **row):
    return kind.read(value, context(**row))


def refusal(kind, value, **row):
    try:
        understood = reading(kind, value, **row)
    except Unreadable as fault:
        return f"{fault.message} {fault.remedy}"
    raise AssertionError(f"{value!r} was read as {understood!r}")
