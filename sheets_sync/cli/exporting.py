"""The `export` command."""

from pathlib import Path

import click

from sheets_sync.base.errors import Unusable
from sheets_sync.base.files import write_atomically
from sheets_sync.books.book import Book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.news.maps import map_warning
from sheets_sync.news.rendering import Rendering

_SAVED = {
    ".png": "The map is saved as {file}, ready to post in the club's chat.",
    ".gif": "The map, turn by turn, is saved as {file}.",
    ".html": "The chronicle is saved as {file}. It opens in any browser, with no network.",
}
_COPY_SAVED = (
    "The players' copy is saved as {file}. Anyone may see it. Results still go in the original."
)
_WHOLE_SAVED = (
    "The whole workbook is saved as {file}. It holds any addresses, your own tabs and columns, and "
    "your rows for turns to come, so give it to no player."
)


@click.command
@terminal.book_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--turn",
    type=click.IntRange(min=0),
    metavar="N",
    help="For a .png: the map after turn N. Turn 0 is set-up.",
)
@click.option("--whole", is_flag=True, help="For a workbook: all of it, not the players' copy.")
@click.option("--force", is_flag=True, help="Replace a workbook that is there already.")
def export(book_name: str, file: Path, turn: int | None, whole: bool, force: bool) -> None:
    """Save the campaign in the form that FILE's ending names. It needs no secret.

    \b
      .png    the map
      .gif    the map, turn by turn
      .html   the chronicle: every turn's map and news, a chart and honours
      .xlsx   the players' copy of the workbook, with nothing private in it

    \b
    Example:
      campaign export joura.xlsx map.png
      campaign export joura.xlsx turn-2.png --turn 2
      campaign export joura.xlsx chronicle.html
    """
    with terminal.opened(book_name) as (book, printer):
        _check_file(file, book, whole=whole, force=force)
        suffix = file.suffix.lower()
        if turn is not None and suffix != ".png":
            raise Unusable("--turn chooses one map. Save it as a .png, or leave --turn out.")
        campaign = terminal.whole_campaign(book)
        data = Rendering(campaign).workbook if whole else _contents(campaign, suffix, turn)
        try:
            write_atomically(file.resolve(), data)
        except OSError as error:
            raise Unusable(
                f"{file} cannot be written: {error.strerror}. Choose another place."
            ) from error
        printer.say(_SAVED.get(suffix, _WHOLE_SAVED if whole else _COPY_SAVED).format(file=file))
        if suffix in _SAVED and (warning := map_warning(campaign)):
            printer.say(warning, is_error=True)


def _check_file(file: Path, book: Book, *, whole: bool, force: bool) -> None:
    if str(file.resolve()) == book.place:
        raise Unusable(f"{file} is the campaign's own workbook. Give the copy another name.")
    if whole and file.suffix.lower() != book.suffix:
        raise Unusable(f"--whole saves the workbook, so {file} must end in {book.suffix}.")
    if file.suffix.lower() in _SAVED:
        return
    if not whole and file.suffix.lower() != ".xlsx":
        raise Unusable(
            f"{file} must end in .xlsx for the players' copy, .png for the map, .gif for the map "
            "turn by turn, or .html for the chronicle. For the whole workbook, add --whole."
        )
    if file.exists() and not force:
        raise Unusable(f"{file} is there already. Choose another name, or add --force.")


def _contents(campaign: Campaign, suffix: str, turn: int | None) -> bytes:
    match suffix:
        case ".png":
            _check_turn(campaign, turn)
            return Rendering(campaign).map_in_full(turn)
        case ".gif":
            return Rendering(campaign).animation
        case ".html":
            return Rendering(campaign).chronicle
    return Rendering(campaign).players_copy


def _check_turn(campaign: Campaign, turn: int | None) -> None:
    closed = len(campaign.history.closings)
    if turn is not None and turn >= closed:
        choice = f"Choose a --turn from 0 (set-up) to {closed - 1}, or leave" if closed else "Leave"
        reason = f"Turn {turn} has not closed" if closed else "The campaign is not set up yet"
        raise Unusable(f"{reason}. {choice} --turn out for the map as it stands.")
