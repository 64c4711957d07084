"""What the commands share: their options, their frame, and how they speak."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from rules.problems import Problem
from sheets_sync.base import limits, variables
from sheets_sync.base.command_text import as_called, spell_out, with_orders
from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.books import open_book
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.delivery.channels import Channels, open_channels
from sheets_sync.delivery.mail.account import read_mailbox, read_reply_address
from sheets_sync.delivery.sending import Delivery
from sheets_sync.drawing.blocks import Block
from sheets_sync.job.audience import follow_before_set_up, settle_in
from sheets_sync.job.replies import OpenMailbox
from sheets_sync.job.trust import Distrusted, require_whole
from sheets_sync.reading.sources import Sources

CommandT = TypeVar("CommandT", bound=Callable[..., Any])
_MOST_PROBLEMS = 100
INTERRUPTED = 130  # what a shell reports for Ctrl-C

orders_option = click.option(
    "--orders",
    "orders_name",
    metavar="BOOK",
    help='A second workbook, with secret orders; or "none", to go on without it.',
)
no_replies_option = click.option(
    "--no-replies", is_flag=True, help="Go on without looking in the mailbox."
)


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


class Printer:
    """What a command speaks through. With JSON on standard output, words go to standard error."""

    def __init__(
        self, book_name: str, orders_name: str | None = None, *, as_json: bool = False
    ) -> None:
        self._book_name, self._orders_name, self._as_json = book_name, orders_name, as_json

    def say(self, *lines: str, is_error: bool = False) -> None:
        """Print these lines, with each `campaign run BOOK` in them made ready to paste."""
        for line in lines:
            if self._orders_name is not None:
                line = with_orders(line, self._orders_name)
            echo(spell_out(line, self._book_name, as_called()), err=self._as_json or is_error)

    def list_problems(self, problems: Sequence[Problem]) -> None:
        """Print each problem with its cell, or the first of very many."""
        for problem in problems[:_MOST_PROBLEMS]:
            level = click.style(problem.level, fg="red" if problem.is_error else "yellow")
            self.say(f"{level}: {problem.line}")
        if len(problems) > _MOST_PROBLEMS:
            self.say(f"… and {len(problems) - _MOST_PROBLEMS:,} more.")

    def tell_of(self, delivery: Delivery) -> None:
        """Say what was sent, and what is still owed."""
        self.say(*delivery.summary())
        self.say(*delivery.failures, is_error=True)

    def show(self, blocks: Sequence[Block]) -> None:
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
    book_name: str,
    orders_name: str | None = None,
    *,
    as_json: bool = False,
    to_run: bool = False,
    as_real: bool = False,
) -> Iterator[tuple[Book, Printer]]:
    """The frame of a command: its workbook's variables are loaded, and a `Stop` ends it politely.

    `to_run` is for a command that may write or send, and so must know a copy when it meets one.
    """
    printer = Printer(book_name, orders_name, as_json=as_json)
    with exit_on_stop(printer):
        book = open_book(book_name)
        folder = BookFolder(book).path
        with variables.loaded(folder):
            follow_before_set_up(book)
            if to_run:
                printer.say(*filter(None, [settle_in(book, as_real=as_real)]))
        with _variables_loaded(printer, folder):
            yield book, printer


@contextmanager
def without_a_book() -> Iterator[Printer]:
    """The same for a command that names no workbook."""
    printer = Printer("")
    with exit_on_stop(printer), _variables_loaded(printer):
        yield printer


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
    try:
        yield
    except Distrusted as refusal:
        if as_json:
            print_json(refusal.campaign.report([refusal.problem]))
        raise


def whole_campaign(book: Book) -> Campaign:
    """The campaign, for a command that only shows it, and so takes any copy that is not damaged."""
    campaign = Campaign.read(book, sources_for(book))
    require_whole(campaign)
    return campaign


def channels_for(book: Book, out: Path | None) -> Channels | None:
    """Where this workbook's news goes: nowhere, from a copy. `out` is the folder given to --out."""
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


def sources_for(book: Book, orders_name: str | None = None) -> Sources:
    """What is to be read beside a workbook, given the value of --orders."""
    reply_to = read_reply_address(os.environ)
    if orders_name is None or orders_name.strip().lower() == "none":
        return Sources(without_orders=orders_name is not None, reply_to=reply_to)
    orders = open_book(orders_name)
    if not (orders.link or Path(orders.place).exists()):
        raise Unusable(f"There is no file {orders_name}. Check the name that follows --orders.")
    if orders.place == book.place:
        raise Unusable(
            "--orders names the campaign's own workbook, which every player can read. Keep "
            "secret orders in a second workbook, and name that."
        )
    return Sources(orders, reply_to=reply_to)


def mailbox_for(sources: Sources) -> OpenMailbox | None:
    """The mailbox that the variables name. Nothing is connected to yet."""
    server = read_mailbox(os.environ)
    if server is None:
        return None
    from sheets_sync.delivery.mail.mailbox import opened_mailbox

    return partial(opened_mailbox, server, sources.reply_to)
