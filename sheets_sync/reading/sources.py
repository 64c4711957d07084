"""Where rows come from beside the workbook's own tabs. Each source is public or secret (M8)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rules.problems import Problem, Source
from rules.rows import EVERY_TURN, Order
from rules.words import without
from sheets_sync.base.command_text import ANY_ORDERS, with_orders
from sheets_sync.base.errors import Unusable
from sheets_sync.books.book import Book
from sheets_sync.reading.doubts import DoubtSearch
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.replies import (
    is_mailed_order,
    tab_of,
    with_mailed_games,
    with_mailed_orders,
)
from sheets_sync.reading.rows import essence
from sheets_sync.reading.turns import ParsedRow, TurnReader
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.record.entries import MailedRow
from sheets_sync.record.history import ClosedTurn, History

SECRET = "[secret] "
"""Stands before the name of a secret source's tab. No tab that is read has such a name."""
RowSource = Callable[[ParsedWorkbook, History], ParsedWorkbook]
"""Somewhere that rows come from. It adds its rows and problems to what has been read so far."""
PUBLIC_SOURCES: Sequence[RowSource] = (with_mailed_games,)


def is_secret(place: Problem | Source) -> bool:
    return place.tab.startswith(SECRET)


def with_orders_book(book: Book, parsed: ParsedWorkbook, history: History) -> ParsedWorkbook:
    """Adds the orders in a second workbook, which only the organiser can open."""
    tab, input_tabs = tab_of(parsed, Order), InputTabs(book, book.titles, mark=SECRET)
    if not input_tabs.of(tab):
        raise Unusable(
            f"{book.name} has no tab called Orders or Orders form, so it holds no secret "
            "orders. Give one of its tabs such a name."
        )
    reader = TurnReader(parsed.today, history)
    rows = [*parsed.rows, *reader.read(input_tabs, tab)]
    doubts = DoubtSearch(input_tabs, rows, reader).doubts([tab])
    return replace(
        parsed,
        rows=rows,
        problems=[*parsed.problems, *reader.problems],
        doubts=[*parsed.doubts, *doubts],
        unreadable_tabs=parsed.unreadable_tabs | input_tabs.unreadable,
        has_orders_book=True,
    )


@dataclass(frozen=True)
class Sources:
    """What a command has to read beside the workbook."""

    orders: Book | None = None
    without_orders: bool = False
    """Whether to go on without a workbook of secret orders, though one has been used before."""
    reply_to: str = ""
    """The address whose mailbox is read for replies, if one is."""
    copies: Sequence[Book] = ()
    """Those that a sync program left when two people saved at once."""

    def read(self, book: Book) -> "Sources":
        """Read all that goes with this workbook."""
        copies = book.conflicted_copies()
        if self.orders:
            self.orders.read()
            copies = [copy for copy in copies if copy.place != self.orders.place]
        return replace(self, copies=copies)

    @property
    def books(self) -> list[Book]:
        return [book for book in (self.orders, *self.copies) if book]

    def secret(self, history: History, mailed_orders: Sequence[MailedRow]) -> list[RowSource]:
        """Those whose rows and problems are secret, which no other problem mentions."""
        sources: list[RowSource] = [partial(with_orders_book, self.orders)] if self.orders else []
        if to_come := [order for order in mailed_orders if order.turn >= len(history.closings)]:
            sources.append(partial(with_mailed_orders, to_come))
        return sources

    def lack(self, history: History) -> str:
        """Why no turn can close with only these. Empty if one can."""
        if self.orders or self.without_orders or not history.has_used_secret_orders:
            return ""
        return (
            "This campaign has secret orders, so no turn closes without them. Add --orders and the "
            "workbook that holds them. To go on without them, add --orders none."
        )

    def named_in(self, text: str, history: History) -> str:
        """A message for the organiser, with what its commands need to read these too."""
        if self.orders:
            return with_orders(text, self.orders.name)
        return with_orders(text, ANY_ORDERS) if history.has_used_secret_orders else text


def with_sources(
    parsed: ParsedWorkbook, history: History, sources: Sequence[RowSource]
) -> ParsedWorkbook:
    """The workbook's rows, and then each source's.

    A closed turn's secret rows are public by now. The Record stands in for a source that is absent.
    """
    for source in sources:
        parsed = source(parsed, history)
    recorded = [row for closed in history.closings for row in _stand_ins(closed, parsed)]
    return replace(parsed, rows=[*parsed.rows, *recorded]) if recorded else parsed


def _stand_ins(closed: ClosedTurn, parsed: ParsedWorkbook) -> Iterator[ParsedRow]:
    """The turn's secret rows that no source has. One copied to the workbook counts once."""
    absent, others = list[Order](), list[Order]()
    for row in closed.rows_of(Order):
        is_at_hand = parsed.has_orders_book and not is_mailed_order(row.source)
        is_absent = is_secret(row.source) and not is_at_hand
        (absent if is_absent and row.turn != EVERY_TURN else others).append(row)
    if absent:
        today = (each.row for each in parsed.rows if isinstance(each.row, Order))
        for row in without(absent, without(today, others, essence), essence):
            tab = closed.ruleset.tabs_by_row[type(row)]
            yield ParsedRow(tab, row.source, row.turn, row, [], {row.player}, row.turn, row.player)
