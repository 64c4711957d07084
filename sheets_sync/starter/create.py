"""Making a new workbook."""

from collections.abc import Sequence

from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.rulesets.styles_contract import PlayStyle, TypedRow, styles_of
from sheets_sync.starter.contents import Contents, contents_of, example_players
from sheets_sync.starter.pages import template_pages


def create_book(
    book: Book,
    ruleset: AnyRuleSet,
    *,
    style: PlayStyle | None = None,
    radius: int | None = None,
    example: bool = False,
    settings: TypedRow | None = None,
    players: Sequence[TypedRow] = (),
) -> None:
    """Make a workbook in a style, or else in the rule set's first. Settings go by title."""
    style = style or next(iter(styles_of(ruleset.key).values()))
    contents = contents_of(
        ruleset,
        style,
        radius=radius,
        settings=settings or {},
        players=example_players(style) if example else players,
    )
    fill_book(book, contents)


def fill_book(book: Book, contents: Contents) -> None:
    book.create(template_pages(contents))
    BookFolder(book).clear_for_a_new_campaign()
