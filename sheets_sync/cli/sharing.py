"""The `news` and `mail` commands."""

import sys
from pathlib import Path

import click
from msgspec.structs import replace

from sheets_sync.base.addresses import is_address
from sheets_sync.base.errors import NeedsMending, TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.sending import Delivery, send_now
from sheets_sync.job.audience import allowed
from sheets_sync.job.mailings import closing_mailing, trial_mailing
from sheets_sync.news.messages.mailing import Mailing
from sheets_sync.news.messages.turn_news import news_post, news_text
from sheets_sync.news.rendering import Rendering
from sheets_sync.news.story import story_of


@click.command
@terminal.book_argument
@click.option("--turn", type=click.IntRange(0), metavar="N", help="The news as turn N closed.")
@click.option("--post", is_flag=True, help="Post it on Discord as well, with the map.")
def news(book_name: str, turn: int | None, post: bool) -> None:
    """Print what happened in the latest turn, the standings, the next games and the deadline.

    \b
    Example:
      campaign news joura.xlsx
      campaign news joura.xlsx --turn 2
    """
    with terminal.opened(book_name, to_run=post) as (book, printer):
        campaign = _set_up_campaign(book, "news yet")
        latest = campaign.state.last_closed
        if turn is not None and turn > latest:
            raise Unusable(f"Turn {turn} has not closed. --turn takes a turn from 0 to {latest}.")
        if post and turn not in (None, latest):
            raise Unusable("Only the latest news can be posted. Leave out --turn or --post.")
        terminal.echo(news_text(campaign, story_of(campaign, latest if turn is None else turn)))
        if post:
            _post_again(campaign, printer)


@click.command
@terminal.book_argument
@click.option("--to", metavar="ADDRESS", help="Send one trial message here, and none to players.")
@click.option("--dry-run", is_flag=True, help="List who would get it, and send nothing.")
@terminal.out_option
def mail(book_name: str, to: str | None, dry_run: bool, out: Path | None) -> None:
    """Send the mail about the latest turn again. Nothing is posted on Discord.

    \b
    Example:
      campaign mail joura.xlsx --to me@club.example
    """
    with terminal.opened(book_name, to_run=True) as (book, printer):
        if to is not None and not is_address(to):
            raise Unusable(
                f'"{to}" is not an email address. Give --to one such as me@club.example.'
            )
        channels = _channels(book, out)
        rendering = Rendering(_set_up_campaign(book, "mail to send"))
        if to:
            mailing = trial_mailing(rendering, to)
        else:
            mailing = closing_mailing(rendering, channels, rendering.campaign.state.last_closed)
        if dry_run:
            for letter in mailing.letters:
                printer.say(f"{letter.name} <{letter.address}>: {letter.headline}")
            printer.say(*filter(None, [mailing.remark]))
            printer.say("Nothing was sent. To send it, leave out --dry-run.")
            return
        _tell_of(send_now(replace(mailing, posts=()), channels), printer)
        printer.say(
            "If it does not arrive, look in the spam folder."
            if channels.server
            else "Open a message to read it."
        )


def _set_up_campaign(book: Book, what_is_lacking: str) -> Campaign:
    campaign = terminal.whole_campaign(book)
    if not campaign.history.closings:
        raise NeedsMending(
            f"There is no {what_is_lacking}, as the campaign is not set up. "
            "First: `campaign run BOOK`."
        )
    return campaign


def _channels(book: Book, out: Path | None) -> Channels:
    if channels := terminal.channels_for(book, out):
        return channels
    raise Unusable("Nothing was sent.")


def _post_again(campaign: Campaign, printer: terminal.Printer) -> None:
    channels = allowed(_channels(campaign.book, None), campaign.folder, campaign)
    if not channels.webhook:
        raise Unusable("This campaign has no Discord channel. To name one: `campaign setup BOOK`.")
    post = news_post(campaign, [story_of(campaign, campaign.state.last_closed)])
    picture = Rendering(campaign).map_to_send("map")
    delivery = send_now(Mailing("news", (), picture=picture, posts=(post,)), channels)
    _tell_of(delivery, printer)
    if not delivery.sent:
        sys.exit(Unusable.exit_status)


def _tell_of(delivery: Delivery, printer: terminal.Printer) -> None:
    printer.tell_of(delivery)
    if delivery.failure:
        raise TryLater("When that is mended, run the same command again.")
