"""The options that say where else rows come from, which several commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sheets_sync.base.command_text import with_orders
from sheets_sync.base.errors import Unusable
from sheets_sync.cli import terminal

if TYPE_CHECKING:
    from sheets_sync.books.book import Book
    from sheets_sync.job.replies import OpenMailbox
    from sheets_sync.reading.sources import Sources

orders_option = click.option(
    "--orders",
    "orders_name",
    metavar="BOOK",
    help='A second workbook, with secret orders; or "none", to go on without it.',
)
no_replies_option = click.option(
    "--no-replies", is_flag=True, help="Go on without looking in the mailbox."
)


class _PrinterWithOrders(terminal.Printer):
    """A printer that adds --orders to each command that it suggests."""

    def __init__(self, book_name: str, orders_name: str, *, as_json: bool) -> None:
        super().__init__(book_name, as_json=as_json)
        self._orders_name = orders_name

    def say(self, *lines: str, is_error: bool = False) -> None:
        completed = (with_orders(line, self._orders_name) for line in lines)
        super().say(*completed, is_error=is_error)


def sources_for(book: "Book", orders_name: str | None = None) -> "Sources":
    """What is to be read beside a workbook, given the value of --orders."""
    from sheets_sync.books import open_book
    from sheets_sync.delivery.mail.account import read_reply_address
    from sheets_sync.reading.sources import Sources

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


def mailbox_for(sources: "Sources") -> "OpenMailbox | None":
    """The mailbox that the variables name. Nothing is connected to yet."""
    from sheets_sync.delivery.mail.account import read_mailbox

    server = read_mailbox(os.environ)
    if server is None:
        return None
    from sheets_sync.delivery.mail.mailbox import opened_mailbox

    return partial(opened_mailbox, server, sources.reply_to)


@contextmanager
def opened_with_sources(
    book_name: str,
    orders_name: str | None,
    *,
    as_json: bool = False,
    to_run: bool = False,
    as_real: bool = False,
) -> Iterator[tuple["Book", "Sources", terminal.Printer]]:
    """As `terminal.opened`, with what else there is to read."""
    frame = terminal.opened(book_name, as_json=as_json, to_run=to_run, as_real=as_real)
    with frame as (book, printer):
        if orders_name is not None:
            printer = _PrinterWithOrders(book_name, orders_name, as_json=as_json)
        yield book, sources_for(book, orders_name), printer
