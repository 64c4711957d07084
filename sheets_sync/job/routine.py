"""A run as the command line makes it: one that can find nothing new says what the last one said.

Most runs are hourly ones that change nothing, and understanding a large workbook takes seconds.
"""

import hashlib

import msgspec

from sheets_sync import __version__
from sheets_sync.base import secrets
from sheets_sync.base.command_text import as_called
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import turning_points, verdict
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.delivery.sending import Delivery
from sheets_sync.job.live import live_step
from sheets_sync.job.replies import is_quiet
from sheets_sync.job.run import Options, Run, guarded, run_campaign
from sheets_sync.job.summary import Summary, summary_of
from sheets_sync.news.messages.calls import is_reminder_time
from sheets_sync.reading.contacts import load_contacts
from sheets_sync.reading.sources import Sources

_FILE = "idle-run.json"


class _IdleRun(msgspec.Struct):
    """What a run would say, for as long as nothing changes and no turning point is passed."""

    circumstances: str
    since: int
    until: int | None
    summary: Summary


def run_or_repeat(book: Book, options: Options) -> tuple[Summary, Delivery]:
    """Run the job, unless it is known to have nothing to do."""
    with guarded(book, options) as book_folder:
        book.read()
        sources = options.sources.read(book)
        if summary := _recall(book, sources, book_folder, options):
            return summary, Delivery()
        as_read = book.fingerprint
        run = run_campaign(Campaign.from_snapshot(book, sources), book_folder, options)
        # A Google Sheet must be read again before it is known what a write has left there.
        if not (run.backup and book.fingerprint == as_read):
            _remember(run, book_folder, options)
        return summary_of(run), run.delivery


def _recall(
    book: Book, sources: Sources, book_folder: BookFolder, options: Options
) -> Summary | None:
    if options.through is not None or (options.channels and not Outbox.of(book_folder).is_empty):
        return None
    idle = book_folder.read_note(_FILE, _IdleRun)
    if idle is None:
        return None
    is_in_time = idle.since <= options.now and (idle.until is None or options.now < idle.until)
    is_same = idle.circumstances == _circumstances(book, sources, book_folder, options)
    if not (is_in_time and is_same):
        return None
    return idle.summary if not options.mailbox or is_quiet(options.mailbox, book_folder) else None


def _remember(run: Run, book_folder: BookFolder, options: Options) -> None:
    """Keep what the next run would say, if that would have nothing to do."""
    campaign, now = run.campaign, options.now
    is_saved = book_folder.last_seen().digest == campaign.record.digest
    if not (is_saved and campaign.knows_its_rules):
        return
    due = verdict(campaign, now, skip_errors=options.skip_errors)
    if due.action != "wait" or live_step(campaign, b"", now, skip_errors=options.skip_errors):
        return
    if due.errors and options.channels:  # R9: time alone makes them news again
        return
    # A run that moved the campaign on leaves a reminder to the next.
    has_moved_on = run.added or options.through is not None
    if has_moved_on and is_reminder_time(campaign, now):
        return
    points = turning_points(campaign)
    idle = _IdleRun(
        _circumstances(campaign.book, campaign.sources, book_folder, options),
        since=max((point for point in points if point <= now), default=0),
        until=min((point for point in points if point > now), default=None),
        summary=summary_of(Run(campaign, stopped=due)),
    )
    book_folder.leave_note(_FILE, idle)


def _circumstances(book: Book, sources: Sources, book_folder: BookFolder, options: Options) -> str:
    """A hash of all that a run goes by, apart from the time."""
    channels = options.channels
    facts = (
        (__version__, as_called()),
        [(each.name, each.fingerprint) for each in (book, *sources.books)],
        (book_folder.last_seen(), sorted(secrets.known()), load_contacts(book_folder.path)),
        (options.skip_errors, sources.orders is None, channels and channels.organiser),
        (sources.reply_to, options.mailbox is None),
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
