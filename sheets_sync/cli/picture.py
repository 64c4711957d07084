"""The `picture` command."""

from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from rules.words import counted, listed
from sheets_sync.base.command_text import as_called, quote
from sheets_sync.base.errors import Unusable
from sheets_sync.base.files import safe_name, write_atomically
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.terminal import Call
from sheets_sync.job.audience import note_outline
from sheets_sync.news.own_picture import OwnPicture, read_marks, read_picture
from sheets_sync.news.pin_page import write_pin_page

_FILE = click.Path(path_type=Path)
_TO_SEE_IT = "To see the map: `campaign export BOOK map.png`."


@terminal.command()
@click.argument("file", type=_FILE, required=False)
@click.option(
    "--pins/--regions",
    "only_pins",
    default=None,
    help="Only discs and lines, as for a star chart; or tinted regions, as is usual.",
)
@click.option(
    "--names/--no-names",
    default=None,
    help="Write the territories' names, or not. Left out, it goes by the picture's lettering.",
)
@click.option("--marks", type=_FILE, metavar="FILE", help="Take the strokes that the page saved.")
@click.option("--remove", is_flag=True, help="Take the picture away. The drawn map returns.")
@terminal.json_option
def picture(
    call: Call,
    file: Path | None,
    only_pins: bool | None,
    names: bool | None,
    marks: Path | None,
    remove: bool,
) -> None:
    """Draw the map on FILE from now on: a PNG, JPEG or WebP that the club has painted or bought.

    Hexes are laid over it. For territories, it writes a page on which you click to place them.
    Run it again without FILE to see their regions there, and the Borders that those suggest.

    \b
    Example:
      campaign picture club.xlsx map.jpg
      campaign picture club.xlsx
      campaign picture club.xlsx --marks marks.json
    """
    is_changed = bool(file or marks) or only_pins is not None or names is not None
    if remove and is_changed:
        raise click.UsageError("--remove takes the picture away. Give it nothing but BOOK.")
    jpeg = read_picture(file) if file else None
    strokes = read_marks(marks) if marks else None
    campaign = Campaign.read(call.book)
    if (is_changed or remove) and campaign.own_folder != campaign.folder.path:
        raise Unusable(
            f"{call.book.name} is a copy of another workbook, and shows that one's picture. Change "
            "it there. If the workbook has only been moved, first: `campaign run BOOK`."
        )
    own = OwnPicture(campaign, as_typed=True)
    if jpeg:
        own.keep(jpeg)
        note_outline(campaign)
    if remove:
        own.remove()
        call.say("The campaign has no picture now, and its map is drawn.")
    elif not own.file.exists():
        raise Unusable("This campaign has no picture. Give one: `campaign picture BOOK FILE`.")
    else:
        if only_pins is not None:
            own.choose(replace(own.choices, only_pins=only_pins))
        if names is not None:
            own.choose(replace(own.choices, writes_names=names))
        if strokes:
            own.mark(strokes)
        lay_out(campaign, own, call)
    if call.as_json:
        touching = own.survey.touching if own.survey else []
        terminal.print_json({"suggested_borders": touching})


def lay_out(campaign: Campaign, own: OwnPicture, call: Call) -> None:
    """Say how the picture will be used. For territories, write the page."""
    if not own.image:
        raise Unusable(own.warning())
    if own.is_under_hexes:
        call.say(f"The hexes are laid over the picture. {_TO_SEE_IT}")
        if campaign.ruleset.board.has_column("x") and not campaign.history.closings:
            call.say(
                "To play for its own territories instead, set Map to territories on Settings, and "
                "then: `campaign picture BOOK`."
            )
        return
    tab = own.board[0].source.tab if own.board else None
    call.stop_at_errors(
        (problem for problem in campaign.parsed.today.problems if problem.tab == tab),
        "The picture is kept. Mend that, and then: `campaign picture BOOK`.",
    )
    page = _write_page(campaign, own)
    call.say(*_findings(own))
    if own.pins and (warning := own.warning()):
        call.say(f"warning: {warning}", is_error=True)
    call.say(
        f"To place pins and Borders, open this page in a browser, or reload it: {page}",
        *([_TO_SEE_IT] if own.backdrop() else []),
    )


def _write_page(campaign: Campaign, own: OwnPicture) -> Path:
    """Beside the workbook or, for a Google Sheet, in the current folder."""
    book = campaign.book
    beside = Path.cwd() / f"{safe_name(campaign.name)}.xlsx" if book.link else Path(book.place)
    page = beside.with_name(f"{beside.stem}-pins.html")
    command = f"{as_called()} picture {quote(book.name)}"
    try:
        write_atomically(page, write_pin_page(campaign, own, command))
    except OSError as error:
        raise Unusable(
            f"The picture is kept, but {page} cannot be written: {error.strerror}."
        ) from error
    return page


def _findings(own: OwnPicture) -> Iterator[str]:
    if not own.pins:
        yield "The picture is kept. It is used as soon as the territories have pins."
        return
    shown_as = "region" if own.survey else "disc"
    yield f"The picture has {counted(len(own.pins), shown_as)}, from X and Y on Board."
    if not own.survey:
        return
    if not own.survey.has_sea and all(stroke.tile for stroke in own.strokes):
        yield (
            "No sea or margin was found, so all of the picture counts as land. If it has one, mark "
            "that as nobody's with the page's Brush. For a star chart or a city plan, add --pins."
        )
    if own.choices.writes_names is None and not own.writes_names:
        yield "It seems to have its own lettering, so no names are written. --names adds them."
    if strays := {stroke.tile for stroke in own.strokes if stroke.tile} - own.pins.keys():
        yield f"The marks for {listed(sorted(strays), most=5)} wait until Board has a pin for each."
    typed = {frozenset((row.tile, near)) for row in own.board for near in row.borders}
    if new := [pair for pair in own.survey.touching if frozenset(pair) not in typed]:
        yield f"The regions suggest {counted(len(new), 'more border')}, which the page offers."
