"""The `doctor` command."""

from typing import TYPE_CHECKING

import click

from rules.words import counted
from sheets_sync.base.errors import Unusable
from sheets_sync.cli import terminal

if TYPE_CHECKING:
    from sheets_sync.books.book import Book

_COLOURS = {"ok": "green", "off": None, "note": "yellow", "FAILED": "red"}


@click.command(short_help="Try each part of this computer's set-up.")
@click.argument("book_name", metavar="[BOOK]", required=False)
def doctor(book_name: str | None) -> None:
    """Try the home folder, secret, workbook, Google, mail, replies, Discord, fonts and schedule.

    It says how to mend each part that fails, and then exits 2. A part that is not set up is no
    failure. It changes nothing and sends nothing.

    \b
    Example:
      campaign doctor joura.xlsx
    """
    if book_name:
        with terminal.opened(book_name) as (book, printer):
            _examine(book, printer)
    else:
        printer = terminal.Printer("")
        with terminal.stopping(printer):
            _examine(None, printer)


def _examine(book: "Book | None", printer: terminal.Printer) -> None:
    from sheets_sync.cli.computer.checks import findings

    levels = []
    for part, (level, text) in findings(book):
        label = click.style(f"{level:<7}", fg=_COLOURS[level])
        first, *more = text.splitlines()
        printer.say(f"{label} {part}: {first}", *(f"{'':<8}{line}" for line in more))
        levels.append(level)
    if failures := levels.count("FAILED"):
        raise Unusable(f"\n{counted(failures, 'part')} failed. Mend as above, and try again.")
    notes = ", but see the notes" if "note" in levels else ""
    printer.say(f"\nNothing has failed{notes}.")
    if not book:
        printer.say("To try a campaign as well, name its workbook: `campaign doctor BOOK`.")


COMMANDS = (doctor,)
