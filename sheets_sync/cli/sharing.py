"""The `news`, `mail` and `export` commands."""

import sys
from pathlib import Path

import click
from msgspec.structs import replace

from sheets_sync.base.addresses import is_address
from sheets_sync.base.errors import NeedsMending, TryLater, Unusable
from sheets_sync.base.files import write_atomically
from sheets_sync.books.book import Book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.terminal import Call
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Delivery, send_now
from sheets_sync.job.audience import allowed
from sheets_sync.job.mailings import closing_mailing, trial_mailing
from sheets_sync.news.maps import map_warning
from sheets_sync.news.messages.mailing import Mailing
from sheets_sync.news.messages.turn_news import TurnNews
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
@terminal.number_option("--turn", help="The news as turn N closed.")
@click.option("--post", is_flag=True, help="Post it on Discord as well, with the map.")
def news(book_name: str, turn: int | None, post: bool) -> None:
    """Print what happened in the latest turn, the standings, the next games and the deadline.

    \b
    Example:
      campaign news joura.xlsx
      campaign news joura.xlsx --turn 2
    """
    with Call(book_name).opened(to_run=post) as call:
        campaign = _set_up_campaign(call, "news yet")
        latest = campaign.state.last_closed
        if turn is not None and turn > latest:
            raise Unusable(f"Turn {turn} has not closed. --turn takes a turn from 0 to {latest}.")
        if post and turn not in (None, latest):
            raise Unusable("Only the latest news can be posted. Leave out --turn or --post.")
        terminal.echo(TurnNews(campaign, [latest if turn is None else turn]).as_text())
        if post:
            _post_again(campaign, call)


@terminal.command(to_run=True)
@click.option("--to", metavar="ADDRESS", help="Send one trial message here, and none to players.")
@click.option("--dry-run", is_flag=True, help="List who would get it, and send nothing.")
@terminal.out_option
def mail(call: Call, to: str | None, dry_run: bool) -> None:
    """Send the mail about the latest turn again. Nothing is posted on Discord.

    \b
    Example:
      campaign mail joura.xlsx --to me@club.example
    """
    if to is not None and not is_address(to):
        raise Unusable(f'"{to}" is not an email address. Give --to one such as me@club.example.')
    channels = _channels(call)
    rendering = Rendering(_set_up_campaign(call, "mail to send"))
    mailing = trial_mailing(rendering, to) if to else closing_mailing(rendering, channels)
    if dry_run:
        for letter in mailing.letters:
            call.say(f"{letter.name} <{letter.address}>: {letter.headline}")
        call.say(*filter(None, [mailing.remark]))
        call.say("Nothing was sent. To send it, leave out --dry-run.")
        return
    _tell_of(send_now(replace(mailing, posts=()), channels), call)
    call.say(
        "If it does not arrive, look in the spam folder."
        if channels.server
        else "Open a message to read it."
    )


def _set_up_campaign(call: Call, what_is_lacking: str) -> Campaign:
    campaign = call.whole_campaign()
    if not campaign.history.closings:
        raise NeedsMending(
            f"There is no {what_is_lacking}, as the campaign is not set up. "
            "First: `campaign run BOOK`."
        )
    return campaign


def _channels(call: Call) -> Channels:
    if channels := call.channels:
        return channels
    raise Unusable("Nothing was sent.")


def _post_again(campaign: Campaign, call: Call) -> None:
    channels = allowed(_channels(call), campaign.folder, campaign)
    if not channels.webhook:
        raise Unusable("This campaign has no Discord channel. To name one: `campaign setup BOOK`.")
    post = TurnNews(campaign).for_chat()
    picture = Rendering(campaign).map_to_send("map")
    delivery = send_now(Mailing("news", (), picture=picture, posts=(post,)), channels)
    _tell_of(delivery, call)
    if not delivery.sent:
        sys.exit(Unusable.exit_status)


def _tell_of(delivery: Delivery, call: Call) -> None:
    call.tell_of(delivery)
    if delivery.failure:
        raise TryLater("When that is mended, run the same command again.")


@terminal.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@terminal.number_option("--turn", help="For a .png: the map after turn N. Turn 0 is set-up.")
@click.option("--whole", is_flag=True, help="For a workbook: all of it, not the players' copy.")
@click.option("--force", is_flag=True, help="Replace a workbook that is there already.")
def export(call: Call, file: Path, turn: int | None, whole: bool, force: bool) -> None:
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
    _check_file(file, call.book, whole=whole, force=force)
    suffix = file.suffix.lower()
    if turn is not None and suffix != ".png":
        raise Unusable("--turn chooses one map. Save it as a .png, or leave --turn out.")
    campaign = call.whole_campaign()
    data = Rendering(campaign).workbook if whole else _contents(campaign, suffix, turn)
    try:
        write_atomically(file.resolve(), data)
    except OSError as error:
        raise Unusable(
            f"{file} cannot be written: {error.strerror}. Choose another place."
        ) from error
    call.say(_SAVED.get(suffix, _WHOLE_SAVED if whole else _COPY_SAVED).format(file=file))
    if suffix in _SAVED and (warning := map_warning(campaign)):
        call.say(warning, is_error=True)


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
    closed = len(campaign.history.closings)
    if turn is not None and turn >= closed:
        choice = f"Choose a --turn from 0 (set-up) to {closed - 1}, or leave" if closed else "Leave"
        reason = f"Turn {turn} has not closed" if closed else "The campaign is not set up yet"
        raise Unusable(f"{reason}. {choice} --turn out for the map as it stands.")
    match suffix:
        case ".png":
            return Rendering(campaign).map_in_full(turn)
        case ".gif":
            return Rendering(campaign).animation
        case ".html":
            return Rendering(campaign).chronicle
    return Rendering(campaign).players_copy
