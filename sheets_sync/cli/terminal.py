"""What the commands share: their options, their frame, and how they speak."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import Any, Self

import click

from rules.problems import Problem
from sheets_sync.base import limits, variables
from sheets_sync.base.command_text import as_called, spell_out, with_orders
from sheets_sync.base.errors import NeedsMending, Stop, TryLater, Unusable
from sheets_sync.books import open_book
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign, Distrusted
from sheets_sync.delivery.channels import Channels, open_channels, read_reply_address, read_server
from sheets_sync.delivery.outbox import Delivery
from sheets_sync.drawing.blocks import Block
from sheets_sync.job.audience import follow_before_set_up, settle_in
from sheets_sync.job.replies import OpenMailbox
from sheets_sync.reading.sources import Sources

Function = Callable[..., None]
Option = Callable[[Function], Function]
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


def number_option(*names: str, least: int = 0, most: int | None = None, **more: Any) -> Option:
    """An option that takes a whole number, N."""
    kind = click.IntRange(least, most)
    return click.option(*names, type=kind, metavar="N", show_default=True, **more)


def mail_options(command: Function) -> Function:
    """Give a command --no-mail and --out."""
    no_mail_option = click.option("--no-mail", is_flag=True, help="Send, save and post nothing.")
    return no_mail_option(out_option(command))


@dataclass
class Call:
    """One call of a command: the options that commands share, what those name, and how it speaks.

    With JSON on standard output, words go to standard error.
    """

    book_name: str | None = None
    orders_name: str | None = None
    as_json: bool = False
    no_replies: bool = False
    no_mail: bool = False
    out: Path | None = None
    real: bool = False

    @classmethod
    def taken_from(cls, given: dict[str, Any]) -> Self:
        """A call of the shared options. They are taken out, which leaves the command's own."""
        return cls(**{name: given.pop(name) for name in given.keys() & cls.__annotations__})

    @contextmanager
    def opened(self, *, to_run: bool = False) -> Iterator[Self]:
        """The frame of a command: its variables are loaded, and a `Stop` ends it politely.

        `to_run` is for a command that may write or send, and so must know a copy when it meets one.
        """
        with self.exit_on_stop():
            folder = None if self.book_name is None else self.find_folder(to_run)
            self.say(*variables.ignored_lines(folder), is_error=True)
            with variables.loaded(folder):
                yield self

    def find_folder(self, to_run: bool) -> Path:
        """The workbook's own folder, with what was kept for it under any earlier name."""
        folder = BookFolder(self.book).path
        with variables.loaded(folder):
            follow_before_set_up(self.book)
            if to_run and (news := settle_in(self.book, as_real=self.real)):
                self.say(news)
        return folder

    @contextmanager
    def exit_on_stop(self) -> Iterator[None]:
        """Print whatever stops the command as a sentence, and exit with its status."""
        try:
            yield
        except Stop as stop:
            self.say(str(stop), is_error=True)
            sys.exit(stop.exit_status)

    @cached_property
    def book(self) -> Book:
        return open_book(self.book_name or "")

    @cached_property
    def sources(self) -> Sources:
        return sources_for(self.book, self.orders_name)

    @property
    def channels(self) -> Channels | None:
        """Where the workbook's news goes: nowhere, from a copy."""
        folder = BookFolder(self.book)
        if self.no_mail or folder.last_seen().copy_of:
            return None
        return open_channels(self.out or folder.path / "mail")

    @property
    def mailbox(self) -> OpenMailbox | None:
        """The mailbox that the variables name. Nothing is connected to yet."""
        server = None if self.no_replies else read_server(os.environ, "IMAP")
        if server is None:
            return None
        from sheets_sync.delivery.mail.mailbox import opened_mailbox

        return partial(opened_mailbox, server, self.sources.reply_to)

    def whole_campaign(self) -> Campaign:
        """The campaign, for a command that only shows it, and so takes any undamaged copy."""
        campaign = Campaign.read(self.book, sources_for(self.book))
        campaign.require_sound(only_to_show=True)
        return campaign

    def say(self, *lines: str, is_error: bool = False) -> None:
        """Print these lines, with each `campaign run BOOK` in them made ready to paste."""
        for line in lines:
            if self.orders_name is not None:
                line = with_orders(line, self.orders_name)
            echo(spell_out(line, self.book_name or "", as_called()), err=self.as_json or is_error)

    def list_problems(self, problems: Sequence[Problem]) -> None:
        """Print each problem with its cell, or the first of very many."""
        for problem in problems[:_MOST_PROBLEMS]:
            level = click.style(problem.level, fg="red" if problem.is_error else "yellow")
            self.say(f"{level}: {problem.line}")
        if len(problems) > _MOST_PROBLEMS:
            self.say(f"… and {len(problems) - _MOST_PROBLEMS:,} more.")

    def stop_at_errors(self, problems: Iterable[Problem], remedy: str) -> None:
        """If any of these problems are errors, list those and stop."""
        if errors := [problem for problem in problems if problem.is_error]:
            self.list_problems(errors)
            raise NeedsMending(remedy)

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

        console = Console(stderr=self.as_json, highlight=False)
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
        echo(shown.get().removesuffix("\n"), err=self.as_json)


def command(*, to_run: bool = False) -> Callable[[Function], click.Command]:
    """Make a command that takes BOOK. It gets an opened `Call` in place of the shared options."""

    def decorate(function: Function) -> click.Command:
        @wraps(function)
        def framed(**given: Any) -> None:
            with Call.taken_from(given).opened(to_run=to_run) as call:
                function(call, **given)

        return click.command(book_argument(framed))

    return decorate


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
