"""Who may hear from a workbook: nobody from a copy, and a channel only of its own campaign."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sheets_sync.base import variables
from sheets_sync.base.addresses import is_made_up
from sheets_sync.base.errors import Stop
from sheets_sync.books import open_book
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder, LastSeen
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
        there = original.last_seen()
        has_strayed = seen.copy_of and record.digest != there.digest  # it has been tried out
        if not as_real and (has_strayed or there.is_older or _is_still_there(there.place, book)):
            place = there.place or f"the workbook that was run here as {original.label}"
            # A copy is often made afresh under one name, which is no reason to call it stale.
            digest = seen.digest if seen.digest in record.digests else ""
            folder.remember(copy_of=place, digest=digest)
            return (
                f"This is a copy of {place}, so nothing is sent or posted from it. To make this "
                "the real one, and that the copy: `campaign run BOOK --real`."
            )
        with original.locked():
            original.hand_on_to(folder)
        channel = _shared_channel() if there.is_older else there.channel
        folder.remember(place=book.place, channel=channel)
        return (
            "The campaign has moved here, with its backups, contacts and any mail that is owed. "
            "If it ran by itself, schedule it again: `campaign schedule BOOK --install`."
        )


def note_outline(campaign: Campaign) -> None:
    """Note what a workbook is known by until set-up gives it a Record, in case it is moved."""
    if campaign.knows_its_rules and not campaign.record.entries:
        campaign.folder.remember(place=campaign.book.place, outline=_outline(campaign))


def follow_before_set_up(book: Book) -> None:
    """Bring along the contacts, picture and channel of a workbook that was moved before set-up."""
    folder = BookFolder(book)
    for other in folder.others():
        seen = other.last_seen()
        is_left_behind = seen.outline and not (seen.digest or _is_still_there(seen.place, book))
        if is_left_behind and folder.last_seen() == LastSeen() and _fits(book, seen.outline):
            other.hand_on_to(folder)
            folder.remember(place=book.place)


def _outline(campaign: Campaign) -> tuple[str, ...]:
    names = (player.name for player in campaign.players_today)
    return campaign.ruleset.key, campaign.name, *names


def _fits(book: Book, outline: tuple[str, ...]) -> bool:
    """Whether a workbook is still to be set up, and has these rules and most of these names."""
    try:
        campaign = Campaign.read(book)
        rules, *names = _outline(campaign)
    except Stop:
        return False
    kept = [name for name in outline[1:] if name in names]
    return not campaign.record.entries and rules == outline[0] and len(kept) > len(outline[1:]) / 2


def allowed(channels: Channels, book_folder: BookFolder, campaign: Campaign | None) -> Channels:
    """The channels, less a Discord channel that is not this campaign's.

    A webhook that was not saved for any one workbook belongs to the campaigns that it has heard
    of, or else to the first real one. Without `campaign`, it takes on no new one.
    """
    webhook = channels.webhook
    if not webhook or book_folder.last_seen().channel == webhook.fingerprint:
        return channels
    if campaign is None:
        return channels._replace(webhook=None)
    is_example = any(is_made_up(player.email) for player in campaign.players_today)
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
    return channels if is_meant else channels._replace(webhook=None)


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

    That noted no place. Unless one is found, and is empty, the workbook may well be there still.
    """
    folder = BookFolder(book)
    memos = (other.last_seen() for other in folder.others())
    if not (record.entries and any(seen.is_real and not seen.campaign for seen in memos)):
        return None
    same = (other for other, kept in kept_records(folder) if kept.campaign_id == record.campaign_id)
    real = (other for other in same if other.last_seen().is_real)
    original = max(real, key=lambda other: other.last_seen().copy, default=None)  # the last run
    if original and original.last_seen().is_older and (place := _place_of(original, book)):
        original.remember(campaign=record.campaign_id, place=place, channel=_shared_channel())
    return original


def _place_of(older: BookFolder, near: Book) -> str:
    """The place that a folder is named after, if it is near this workbook or the current folder."""
    file = Path(near.place) if not near.link else Path.cwd() / "sheet.xlsx"
    above = {*file.parents, Path.cwd()}
    folders = above | {inner for outer in above for inner in outer.glob("*/")}
    stems = {file.stem, older.label, older.label.replace("-", " ")}
    guesses = [folder / f"{stem}{near.suffix}" for folder in folders for stem in stems]
    guesses += file.parent.glob("*.[xX][lL][sS][xXmM]")
    books = (open_book(str(guess)) for guess in guesses)
    return next((each.place for each in books if BookFolder(each).path == older.path), "")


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
