"""A club for tests: a real workbook, people who type in it, and the real command line."""

import json
import re
from itertools import takewhile
from pathlib import Path

import openpyxl
from click.testing import CliRunner

from sheets_sync.books.xlsx import XlsxBook
from sheets_sync.cli import campaign

#   A1 Ann*   A2 Ann   A3 Eve   A4 Fay        * spaceport
#        B1 Bob   B2 Eve   B3 Eve   B4 open
JOURA = {
    "Settings": "Setting | Value \n Rules | Joura",
    "Players": """
        Player | Side  | Email            | Aliases | Last turn
        Ann    | North | ann@club.example
        Bob    | North | bob@club.example
        Eve    | South | eve@club.example
        Fay    | South | fay@club.example
    """,
    "Board": """
        Tile | Owner | Features | Name
        A1   | Ann   | Spaceport
        A2   | Ann
        A3   | Eve
        A4   | Fay
        B1   | Bob
        B2   | Eve
        B3   | Eve
        B4   |
    """,
    "Results": "Turn | Player | Opponent | Winner | Targets | Dice | Massacre | Mission | Game",
    "Orders": "Turn | Player | Draft picks | Challenge next | Targets",
}

# The standard board. One way in is 5 15 14 26 27 41, and 41 is on the spaceport.
AUDAAN = {
    "Settings": "Setting | Value \n Rules | Au'daan \n Apocalyptic tiles per turn | 0",
    "Players": """
        Player | Start | Email            | Aliases | Last turn
        Ann    | 5     | ann@club.example
        Bob    | 92    | bob@club.example
        Eve    | 35    | eve@club.example
        Fay    | 62    | fay@club.example
    """,
    "Results": "Turn | Player | Opponent | Winner | Game",
    "Orders": "Turn | Player | Route | Push back | Retreat to | Spend XP | Spend on",
}


def table(text):
    """Rows from lines of `a | b`. Whole numbers become numbers, as they do when typed."""

    def typed(cell):
        return int(cell) if re.fullmatch(r"-?\d+", cell) else cell or None

    lines = [line for line in text.splitlines() if line.strip()]
    return [[typed(cell.strip()) for cell in line.split("|")] for line in lines]


def call(*arguments, input=None):
    """Runs `campaign` in this process. A traceback fails the test."""
    return CliRunner().invoke(campaign, list(map(str, arguments)), input, catch_exceptions=False)


class Club:
    def __init__(self, path, tabs=None):
        """Without `tabs`, the workbook is there already."""
        self.path = Path(path)
        if tabs is not None:
            workbook = openpyxl.Workbook()
            workbook.remove(workbook.active)
            for title, rows in tabs.items():
                sheet = workbook.create_sheet(title)
                for row in table(rows) if isinstance(rows, str) else rows:
                    sheet.append(row)
            workbook.save(self.path)

    @classmethod
    def from_template(cls, path, rules, *flags):
        assert call("new", rules, path, *flags).exit_code == 0
        return cls(path)

    def edit(self, change):
        workbook = openpyxl.load_workbook(self.path)
        change(workbook)
        workbook.save(self.path)

    def add(self, title, *rows):
        """Each row is `a | b` text, a list, or a dict by column title."""

        def append(workbook):
            sheet = workbook[title] if title in workbook else workbook.create_sheet(title)
            for row in rows:
                if isinstance(row, dict):
                    header = [cell.value for cell in sheet[1]]
                    assert set(row) <= set(header)
                    sheet.append([row.get(column) for column in header])
                else:
                    for cells in table(row) if isinstance(row, str) else [row]:
                        sheet.append(cells)

        self.edit(append)

    def type(self, title, cell, value):
        self.edit(lambda workbook: workbook[title].__setitem__(cell, value))

    def set(self, setting, value):
        names = [row[0] for row in self.rows("Settings")]
        if setting in names:
            self.type("Settings", f"B{names.index(setting) + 1}", value)
        else:
            self.add("Settings", [setting, value])

    def call(self, command, *flags, input=None):
        return call(command, self.path, *flags, input=input)

    def run(self, *flags, status=0, mail=False):
        """The JSON of a run that must end with this exit status."""
        result = self.call("run", "--json", *flags, *["--no-mail"] * (not mail))
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    def status(self):
        result = self.call("status", "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def rows(self, title):
        """Each filled row's filled cells."""
        book = XlsxBook(str(self.path))
        book.read()
        return [list(cells.values()) for cells in book.table(title).rows.values()]

    def briefing(self, name):
        """A player's rows on This turn."""
        rows = self.rows("This turn")
        return list(takewhile(lambda row: len(row) > 1, rows[rows.index([name]) + 1 :]))

    def text(self, title):
        return "\n".join(" | ".join(map(str, row)) for row in self.rows(title))


def cells(report, level):
    """The cells that have a problem of this level."""
    return [problem["cell"] for problem in report["problems"] if problem["level"] == level]
