"""Who may hear from a workbook: nobody from a copy, and a channel only of its own campaign."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rules.rows import Player
from sheets_sync.base import variables
from sheets_sync.base.addresses import is_made_up
from sheets_sync.base.errors import Stop
from sheets_sync.books import open_book
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.books.own_tabs import OwnTabs
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.conflicts import stored_record
from sheets_sync.delivery.channels import Channels, read_webhook
from sheets_sync.record.codec import Record

NOT_ITS_CHANNEL = (
    "Nothing is posted on Discord, as this computer's channel was not set up for this campaign. "
    "To give it that channel or another: `campaign setup BOOK`."
)


def settle_in(book: Book, *, as_real: bool = False) -> str:
    """Find out whether a workbook that is about to be run is a copy, or has been moved here.

    One that was moved takes over what was kept for it, as does a copy that is to be the real one.
    Returns what to tell the organiser, if anything.
    """
    folder = BookFolder(book)
    seen = folder.last_seen()
    if seen.is_real and seen.place:
        return ""
    with folder.locked():
        if seen.is_real:  # an earlier version ran it here, and posted in any shared channel
            folder.remember(place=book.place, channel=_shared_channel())
            return ""
        record = _record_of(book) if folder.others() else Record()
        original = folder.original(record.campaign_id) or _older_original(book, record)
        if original is None:
            folder.remember(copy_of="")
            return ""
        place = original.last_seen().place
        if not as_real and _is_still_there(place, book):
            # A copy is often made afresh under one name, which is no reason to call it stale.
            digest = seen.digest if seen.digest in record.digests else ""
            folder.remember(copy_of=place, digest=digest)
            return (
                f"This is a copy of {place}, so nothing is sent or posted from it. To make this "
                "the real one, and that the copy: `campaign run BOOK --real`."
            )
        with original.locked():
            original.hand_on_to(folder)
        folder.remember(place=book.place)
        return (
            "The campaign has moved here, with its backups, contacts and any mail that is owed. "
            "If it ran by itself, schedule it again: `campaign schedule BOOK --install`."
        )


def allowed(channels: Channels, book_folder: BookFolder, campaign: Campaign | None) -> Channels:
    """The channels, less a Discord channel that is not this campaign's.

    A webhook that was not saved for any one workbook belongs to the campaigns that it has heard
    of, or else to the first real one. Without `campaign`, it takes on no new one.
    """
    webhook = channels.webhook
    if not webhook or book_folder.last_seen().channel == webhook.fingerprint:
        return channels
    if campaign is None:
        return replace(channels, webhook=None)
    players = campaign.parsed.today.setup.of(Player) if campaign.knows_its_rules else []
    is_example = any(is_made_up(player.email) for player in players)
    others = (other.last_seen() for other in book_folder.others())
    is_taken = any(seen.channel == webhook.fingerprint or seen.is_older for seen in others)
    if _has_its_own_webhook(book_folder):
        is_meant = True
    elif webhook.fingerprint == _shared_channel():
        is_meant = not (is_taken or is_example)
    else:  # it was named for this very run
        is_meant = not (is_taken and is_example)
    if is_meant and not is_example:
        book_folder.remember(channel=webhook.fingerprint)
    return channels if is_meant else replace(channels, webhook=None)


def has_its_channel(book_folder: BookFolder) -> bool:
    """Whether a channel was saved for this workbook, or the home folder's has heard of it."""
    seen = book_folder.last_seen()
    has_been_heard = seen.is_older or (seen.channel and seen.channel == _shared_channel())
    return _has_its_own_webhook(book_folder) or bool(has_been_heard)


def kept_records(book_folder: BookFolder) -> Iterator[tuple[BookFolder, Record]]:
    """Each other workbook that has been run here, with the Record in its latest backup."""
    for other in book_folder.others():
        with suppress(Stop):  # the backup has been deleted
            yield other, _record_of(open_book(str(other.backups / other.last_seen().copy)))


def _record_of(book: Book) -> Record:
    return stored_record(OwnTabs(book, book.read()))


def _has_its_own_webhook(book_folder: BookFolder) -> bool:
    return variables.DISCORD_URL in variables.read(variables.env_file(book_folder.path))


def _shared_channel() -> str:
    """The fingerprint of the webhook in the home folder's own file, if it has one."""
    with suppress(Stop):
        if webhook := read_webhook(variables.saved()):
            return webhook.fingerprint
    return ""


def _older_original(book: Book, record: Record) -> BookFolder | None:
    """The folder of this campaign, if only an earlier version has run it.

    That noted no place, so the workbook is looked for beside this one.
    """
    folder = BookFolder(book)
    if not record.entries or all(other.last_seen().campaign for other in folder.others()):
        return None
    files = [] if book.link else Path(book.place).parent.glob("*.[xX][lL][sS][xXmM]")
    places = {BookFolder(each).path: each.place for each in map(open_book, map(str, files))}
    for other, kept in kept_records(folder):
        seen = other.last_seen()
        if kept.campaign_id != record.campaign_id or not seen.is_real:
            continue
        if place := seen.place or places.get(other.path):
            channel = _shared_channel() if seen.is_older else seen.channel
            other.remember(campaign=record.campaign_id, place=place, channel=channel)
            return other
        folder.remember(channel=_shared_channel())  # it seems to have been moved
    return None


def _is_still_there(place: str, book: Book) -> bool:
    """Whether there is another workbook at this place. A Google Sheet is taken to stay."""
    if not place:
        return False
    if open_book(place).link:
        return True
    try:
        # Where case does not count, Club.xlsx and club.xlsx are one file.
        return Path(place).exists() if book.link else not Path(place).samefile(book.place)
    except FileNotFoundError:
        return False
    except OSError:  # a folder that may not be looked into
        return True
