"""The same club on either kind of book, and the small things that the job's tests share."""

import subprocess
import sys
from pathlib import Path

from sheets_sync.books import open_book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from tests.club import AUDAAN, JOURA, Club, table

TABS = {"joura": JOURA, "audaan": AUDAAN}
PLAYERS = [f"{name}@club.example" for name in ("ann", "bob", "eve", "fay")]
EVERYONE = [*PLAYERS, "organiser@club.example"]

MONDAY = "2027-01-04T12:00Z"
FIRST_DEADLINE = "2027-01-10 20:00"
JUST_AFTER = "2027-01-10T20:01Z"


class FileClub(Club):
    def delete_row(self, title, number):
        self.edit(lambda workbook: workbook[title].delete_rows(number))

    def delete_tab(self, title):
        self.edit(lambda workbook: workbook.remove(workbook[title]))

    def snapshot(self):
        """Differs after any write by the job."""
        return self.path.read_bytes(), self.path.stat().st_mtime_ns

    def restore(self, snapshot):
        self.path.write_bytes(snapshot[0])

    def play(self, turn, *games):
        """Each game is `player | opponent | winner`."""
        self.add("Results", *(f"{turn} | {game}" for game in games))

    def through(self, turn):
        """Set-up, and then turns in which Ann and Fay win."""
        for each in range(max(1, self.status()["turn"]), turn + 1):
            self.play(each, "Ann | Eve | Ann", "Bob | Fay | Fay")
        return self.run("--through", turn, "--now", MONDAY)

    @property
    def campaign(self):
        return Campaign.read(open_book(str(self.path)))

    @property
    def book_folder(self):
        return BookFolder(open_book(str(self.path)))

    def start(self, command, *flags, **options):
        """In a process of its own."""
        arguments = [sys.executable, "-m", "sheets_sync", command, self.path, *flags]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        root = Path(__file__).parents[1]
        return subprocess.Popen(list(map(str, arguments)), text=True, cwd=root, **pipes | options)


class SheetClub(FileClub):
    """The organiser does all the typing, so no protection gets in the way."""

    def __init__(self, google, sheet):
        self.google, self.sheet, self.path = google, sheet, sheet.url

    def add(self, title, *rows):
        if title not in self.sheet.titles:
            self.sheet.add_tab(title)
        for row in rows:
            for cells in table(row) if isinstance(row, str) else [row]:
                self.sheet.append(title, cells, by=self.google.organiser)

    def type(self, title, cell, value):
        self.sheet.type(title, cell, value, by=self.google.organiser)

    def delete_row(self, title, number):
        self.sheet.delete_row(title, number, by=self.google.organiser)

    def delete_tab(self, title):
        self.sheet.delete_tab(title)

    def rows(self, title):
        return [[cell for cell in row if cell != ""] for row in self.sheet.rows(title) if row]

    def snapshot(self):
        return len(self.google.writes)


def secret_file(home):
    """Of the only campaign that has been set up."""
    (file,) = (home / "secrets").iterdir()
    return file


def recipients(messages):
    return sorted(message.recipient for message in messages)


def standing(report):
    """The campaign itself, less the problems."""
    return {key: value for key, value in report.items() if key != "problems"}


def problem_at(report, cell):
    (message,) = (problem["message"] for problem in report["problems"] if problem["cell"] == cell)
    return message


def assert_settled(club, *flags, status=0):
    """Another run finds nothing to write."""
    before = club.snapshot()
    club.run(*flags, status=status)
    assert club.snapshot() == before
