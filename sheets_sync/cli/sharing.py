"""`export` and `mail`."""

import sys
from pathlib import Path

import click

from rules.words import turn_name
from sheets_sync.cli import terminal
from sheets_sync.errors import NeedsMending, Unusable

_NOT_SET_UP = "The campaign is not set up yet. First: `campaign run BOOK`."


@click.command(short_help="Save the campaign as an .xlsx, or its map as a .png.")
@terminal.book_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace a workbook that is there already.")
def export(book_name: str, file: Path, force: bool) -> None:
    """Save the whole campaign as an .xlsx, or its map as a .png. It needs no secret.

    \b
    Example:
      campaign export joura.xlsx map.png
    """
    with terminal.opened(book_name) as (book, voice):
        from sheets_sync.campaign import Campaign
        from sheets_sync.files import write_atomically
        from sheets_sync.job.saving import Edition
        from sheets_sync.job.trust import require_whole

        is_picture = file.suffix.lower() == ".png"
        if not is_picture and file.suffix.lower() != book.suffix:
            raise Unusable(
                f"{file} must end in {book.suffix} for the workbook, or .png for the map."
            )
        if str(file.resolve()) == book.place:
            raise Unusable(f"{file} is the campaign's own workbook. Give the copy another name.")
        if file.exists() and not (is_picture or force):
            raise Unusable(f"{file} is there already. Choose another name, or add --force.")
        edition = Edition(Campaign.read(book))
        require_whole(edition.campaign)
        if is_picture and not edition.campaign.history.closings:
            raise NeedsMending(f"There is no map to draw. {_NOT_SET_UP}")
        data = edition.picture if is_picture else edition.workbook
        try:
            write_atomically(file.resolve(), data)
        except OSError as error:
            raise Unusable(
                f"{file} cannot be written: {error.strerror}. Choose another place."
            ) from error
        if is_picture:
            voice.say(f"The map is saved as {file}, ready to post in the club's chat.")
        else:
            voice.say(f"A copy is saved as {file}. Results still go in the original.")


@click.command(short_help="Send the latest turn's mail again.")
@terminal.book_argument
@click.option("--to", metavar="ADDRESS", help="Send one trial message here, and none to players.")
@click.option("--dry-run", is_flag=True, help="List who would get it, and send nothing.")
@terminal.out_option
def mail(book_name: str, to: str | None, dry_run: bool, out: Path | None) -> None:
    """Send the mail of the latest closing again.

    \b
    Example:
      campaign mail joura.xlsx --to me@club.example
    """
    with terminal.opened(book_name) as (book, voice):
        from sheets_sync.campaign import Campaign
        from sheets_sync.job.saving import Edition
        from sheets_sync.job.trust import require_whole
        from sheets_sync.mail.address import is_address
        from sheets_sync.mail.occasions import closing_letters, trial_letter, with_attachments
        from sheets_sync.mail.outbox import send_now

        if to is not None and not is_address(to):
            raise Unusable(
                f'"{to}" is not an email address. Give --to one such as me@club.example.'
            )
        post, campaign = terminal.post_for(book, out), Campaign.read(book)
        require_whole(campaign)
        if not campaign.history.closings:
            raise NeedsMending(f"There is no mail to send. {_NOT_SET_UP}")
        letters = [trial_letter(campaign, to)] if to else closing_letters(campaign, post)
        if dry_run:
            voice.say(
                *(f"{letter.name} <{letter.address}>: {letter.subject}" for letter in letters)
            )
            voice.say("Nothing was sent. To send it, leave out --dry-run.")
            return
        occasion = turn_name(campaign.state.last_closed) + (" trial" if to else "")
        delivery = send_now(with_attachments(Edition(campaign), occasion, letters), post)
        voice.tell_of(delivery)
        if delivery.failure:
            voice.say("When that is mended, run the same command again.")
            sys.exit(3)
        voice.say(
            "If it does not arrive, look in the spam folder."
            if post.server
            else "Open a message to read it."
        )
