"""What the commands share: their options, and how they speak."""

import functools
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from sheets_sync.base import limits, variables
from sheets_sync.base.command_text import as_called, spell_out
from sheets_sync.base.errors import Stop, TryLater

if TYPE_CHECKING:
    from rules.problems import Problem
    from sheets_sync.books.book import Book
    from sheets_sync.delivery.channels import Channels
    from sheets_sync.delivery.sending import Delivery
    from sheets_sync.drawing.blocks import Block

CommandT = TypeVar("CommandT", bound=Callable[..., Any])
_MOST_PROBLEMS = 100


def _seconds(_: click.Context, __: click.Parameter, typed: str | None) -> int:
    """The time given to --now, or else the present, in seconds since 1970."""
    if typed is None:
        return int(time.time())
    try:
        moment = datetime.fromisoformat(typed.strip().upper())
        if moment.year not in limits.YEARS:
            raise ValueError(typed)
    except ValueError:
        raise click.BadParameter("type a time such as 2027-01-10T20:00Z") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


book_argument = click.argument("book_name", metavar="BOOK")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
now_option = click.option(
    "--now", metavar="TIME", callback=_seconds, help="Stand in for the clock: 2027-01-10T20:00Z."
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="With no mail server, save the mail here.",
)
skip_errors_option = click.option(
    "--skip-errors", is_flag=True, help="Go on without the faulty rows, and log each one."
)


def mail_options(command: CommandT) -> CommandT:
    """Give a command --no-mail and --out."""
    no_mail_option = click.option("--no-mail", is_flag=True, help="Send, save and post nothing.")
    return no_mail_option(out_option(command))


def noted_if_scheduled(run: Callable[..., None]) -> Callable[..., None]:
    """Make `run` note its start and end for `doctor` when it has --timestamp, as schedules do."""

    @functools.wraps(run)
    def noted(**options: Any) -> None:
        if not options["timestamp"]:
            return run(**options)
        from sheets_sync.cli.computer.run_log import scheduled_run

        with scheduled_run(options["book_name"], options["now"]):
            return run(**options)

    return noted


class Printer:
    """What a command speaks through. With JSON on standard output, words go to standard error."""

    def __init__(self, book_name: str, *, as_json: bool = False) -> None:
        self._book_name, self._as_json = book_name, as_json

    def say(self, *lines: str, is_error: bool = False) -> None:
        """Print these lines, with each `campaign run BOOK` in them made ready to paste."""
        for line in lines:
            echo(spell_out(line, self._book_name, as_called()), err=self._as_json or is_error)

    def list_problems(self, problems: Sequence["Problem"]) -> None:
        """Print each problem with its cell, or the first of very many."""
        for problem in problems[:_MOST_PROBLEMS]:
            level = click.style(problem.level, fg="red" if problem.is_error else "yellow")
            self.say(f"{level}: {problem.line}")
        if len(problems) > _MOST_PROBLEMS:
            self.say(f"… and {len(problems) - _MOST_PROBLEMS:,} more.")

    def tell_of(self, delivery: "Delivery") -> None:
        """Say what was sent, and what is still owed."""
        self.say(*delivery.summary())
        self.say(*delivery.failures, is_error=True)

    def show(self, blocks: Sequence["Block"]) -> None:
        """Print each block as a heading, its notes and a table."""
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        def aligned(cell: object) -> Text:
            return Text(str(cell), justify="right" if isinstance(cell, int) else None)

        console = Console(stderr=self._as_json, highlight=False)
        with console.capture() as shown:
            for block in blocks:
                console.print(Text(block.heading, style="bold"), *map(Text, block.notes), sep="\n")
                table = Table(box=box.SIMPLE_HEAD, show_header=bool(block.header), show_edge=False)
                for title in block.header:
                    table.add_column(Text(title), overflow="fold")
                for row in block.rows:
                    table.add_row(*map(aligned, row))
                if block.rows:
                    console.print(table)
                console.print()
        echo(shown.get().removesuffix("\n"), err=self._as_json)


@contextmanager
def opened(
    book_name: str, *, as_json: bool = False, to_run: bool = False, as_real: bool = False
) -> Iterator[tuple["Book", Printer]]:
    """The frame of a command on a workbook: as `stopping`, with that workbook's own variables.

    `to_run` is for a command that may write or send, and so must know a copy when it meets one.
    """
    from sheets_sync.books import open_book
    from sheets_sync.books.folder import BookFolder

    printer = Printer(book_name, as_json=as_json)
    with exit_on_stop(printer):
        book = open_book(book_name)
        folder = BookFolder(book).path
        if to_run:
            from sheets_sync.job.audience import settle_in

            with variables.loaded(folder):
                printer.say(*filter(None, [settle_in(book, as_real=as_real)]))
        with _variables_loaded(printer, folder):
            yield book, printer


@contextmanager
def stopping(printer: Printer) -> Iterator[None]:
    """The frame of any other command: `campaign.env` is loaded, and a `Stop` ends it politely."""
    with exit_on_stop(printer), _variables_loaded(printer):
        yield


@contextmanager
def exit_on_stop(printer: Printer) -> Iterator[None]:
    """Print whatever stops the command as a sentence, and exit with its status."""
    try:
        yield
    except Stop as stop:
        printer.say(str(stop), is_error=True)
        sys.exit(stop.exit_status)


def _variables_loaded(
    printer: Printer, book_folder: Path | None = None
) -> AbstractContextManager[None]:
    printer.say(*variables.ignored_lines(book_folder), is_error=True)
    return variables.loaded(book_folder)


def echo(text: str, *, err: bool = False) -> None:
    """Print one line. Output that cannot be written never stops a turn.

    It makes the exit status 3 afterwards, unless the reader has merely left, as `head` does.
    """
    try:
        click.echo(text, err=err)
    except OSError as error:
        stream = sys.stderr if err else sys.stdout
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())
        if not isinstance(error, BrokenPipeError):
            echo(f"The output cannot be written: {error.strerror}.", err=True)
            click.get_current_context().call_on_close(lambda: sys.exit(TryLater.exit_status))


def print_json(value: object) -> None:
    """Print one line of JSON on standard output."""
    echo(json.dumps(value))


@contextmanager
def json_if_distrusted(as_json: bool) -> Iterator[None]:
    """Print the JSON that a script expects, even when the Record stops the command."""
    from sheets_sync.campaign.report import report
    from sheets_sync.job.trust import Distrusted

    try:
        yield
    except Distrusted as refusal:
        if as_json:
            print_json(report(refusal.campaign, [refusal.problem]))
        raise


def channels_for(book: "Book", out: Path | None) -> "Channels | None":
    """Where this workbook's news goes: nowhere, from a copy. `out` is the folder given to --out."""
    from sheets_sync.books.folder import BookFolder
    from sheets_sync.delivery.channels import open_channels

    folder = BookFolder(book)
    return None if folder.last_seen().copy_of else open_channels(out or folder.path / "mail")


def is_interactive() -> bool:
    """Whether someone is at the terminal to answer a question."""
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def ask(question: str) -> bool:
    """Ask for a yes or a no. Ctrl-C is a no."""
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        return False
