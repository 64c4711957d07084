"""A run as the command line makes it: one that can find nothing new says what the last one said.

Most runs are hourly ones that change nothing, and understanding a large workbook takes seconds.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from rules.problems import Problem
from sheets_sync import __version__
from sheets_sync.base import secrets
from sheets_sync.base.command_text import as_called
from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import (
    is_reminder_time,
    still_missing,
    turning_points,
    verdict,
    waiting_notes,
)
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Delivery, Outbox
from sheets_sync.job.audience import allowed
from sheets_sync.job.closing import live_step
from sheets_sync.job.replies import is_quiet
from sheets_sync.job.run import Options, Run, run_campaign
from sheets_sync.news.log import announcement
from sheets_sync.news.maps import map_warning
from sheets_sync.news.pages import turn_notes
from sheets_sync.reading.contacts import load_contacts
from sheets_sync.record.entries import ClosingEntry, Interim
from sheets_sync.record.history import ClosedTurn, UnpackedEntry
from sheets_sync.rulesets.wording import log_sentences

_FILE = "idle-run.json"
_MOST_EVENTS = 50


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """A run in sentences, whose commands still say BOOK, and as the JSON."""

    happened: list[str]
    problems: list[Problem]
    """Those that stand and those of the turns that it closed, as anyone may see them."""
    problems_in_full: list[Problem]
    """With the faults in secret orders."""
    saving: list[str]
    """Sentences on whether the workbook was written."""
    what_next: list[str]
    report: dict[str, Any]
    exit_status: int


class _IdleRun(msgspec.Struct):
    """What a run would say, for as long as nothing changes and no turning point is passed."""

    circumstances: str
    since: int
    until: int | None
    summary: Summary


def run_or_repeat(book: Book, options: Options) -> tuple[Summary, Delivery]:
    """Run the job, unless it is known to have nothing to do. If it stops, tell the organiser."""
    with BookFolder(book).locked():
        campaign = None
        try:
            book.read()
            options = replace(options, sources=options.sources.read(book))
            if summary := _recall(book, options):
                return summary, Delivery()
            as_read, campaign = book.fingerprint, Campaign.from_snapshot(book, options.sources)
            run = run_campaign(campaign, options)
            # A Google Sheet must be read again before it is known what a write has left there.
            if not (run.backup and book.fingerprint == as_read):
                _remember(run, options)
            return _summary_of(run), run.delivery
        except Exception as error:
            if options.channels:
                _after_stall(error, book, campaign, options.channels, options)
            raise


def _after_stall(
    error: Exception, book: Book, campaign: Campaign | None, channels: Channels, options: Options
) -> None:
    """Do what can still be done when a whole run has stopped: say so, and send what is owed."""
    from sheets_sync.job.alerts import tell_of_stall

    book_folder, now = BookFolder(book), options.now
    with suppress(Stop):
        if not options.confirm:  # someone at the terminal needs no letter
            tell_of_stall(error, book, channels, now)
        # Mail follows a changed address, unless the workbook itself may be what is wrong.
        sound = campaign if isinstance(error, TryLater | Unusable) else None
        players, codes = (sound.players_today, sound.codes) if sound else ((), None)
        digests, channels = [book_folder.last_seen().digest], allowed(channels, book_folder, None)
        Outbox.of(book_folder).deliver(digests, channels, now, players, codes)


def _recall(book: Book, options: Options) -> Summary | None:
    book_folder = BookFolder(book)
    if options.through is not None or (options.channels and not Outbox.of(book_folder).is_empty):
        return None
    idle = book_folder.read_note(_FILE, _IdleRun)
    if idle is None:
        return None
    is_in_time = idle.since <= options.now and (idle.until is None or options.now < idle.until)
    if not is_in_time or idle.circumstances != _circumstances(book, options):
        return None
    return idle.summary if not options.mailbox or is_quiet(options.mailbox, book_folder) else None


def _remember(run: Run, options: Options) -> None:
    """Keep what the next run would say, if that would have nothing to do."""
    campaign, now = run.campaign, options.now
    is_saved = campaign.folder.last_seen().digest == campaign.record.digest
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
        _circumstances(campaign.book, options),
        since=max((point for point in points if point <= now), default=0),
        until=min((point for point in points if point > now), default=None),
        summary=_summary_of(Run(campaign, stopped=due)),
    )
    campaign.folder.leave_note(_FILE, idle)


def _circumstances(book: Book, options: Options) -> str:
    """A hash of all that a run goes by, apart from the time."""
    book_folder, channels, sources = BookFolder(book), options.channels, options.sources
    facts = (
        (__version__, as_called()),
        [(each.name, each.fingerprint) for each in (book, *sources.books)],
        (book_folder.last_seen(), sorted(secrets.known()), load_contacts(book_folder.path)),
        (options.skip_errors, sources.orders is None, channels and channels.organiser),
        (sources.reply_to, options.mailbox is None),
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _summary_of(run: Run) -> Summary:
    campaign = run.campaign
    noted = [noted.problem for closing in run.closings for noted in closing.warnings]
    problems = list(dict.fromkeys([*campaign.problems, *noted]))
    return Summary(
        happened=list(_what_happened(run)),
        problems=problems,
        problems_in_full=list(dict.fromkeys([*campaign.problems_in_full, *noted])),
        saving=list(_saving(run)),
        what_next=list(map(campaign.with_orders, _what_next(run))),
        report=campaign.report(problems),
        exit_status=run.exit_status,
    )


def _what_happened(run: Run) -> Iterator[str]:
    yield from run.from_the_mailbox
    for entry in run.added:
        if isinstance(entry, ClosingEntry):
            yield f"Turn {entry.turn} is closed." if entry.turn else "Set-up is done."
            yield from (f"  {text}" for text in _highlights(entry))
        elif isinstance(entry, Interim):
            texts = log_sentences(UnpackedEntry(entry).events, run.campaign.inputs.roster)
            yield from texts[:_MOST_EVENTS]
            if len(texts) > _MOST_EVENTS:
                yield "The Log tab has the rest."
        else:
            yield from announcement(entry, run.campaign.job_settings)
    if run.has_drawn_picture and (warning := map_warning(run.campaign)):
        yield f"warning: {warning}"


def _highlights(closing: ClosingEntry) -> list[str]:
    """What concerns everyone. A draft or a big club's turn is long, and is left to the Log."""
    closed = ClosedTurn(closing)
    events = [event for event in closed.events if event.wording and event.turn == closing.turn]
    if closing.turn == 0 or len(events) > _MOST_EVENTS:
        events = [event for event in events if not event.players]
    changes = closing.changes if closing.turn else []  # set-up's are all the club's own settings
    texts = [*changes, *closing.skipped, *log_sentences(events, closed.roster)]
    return [*texts[: 2 * _MOST_EVENTS], "The Log tab has it all, with the reasons."]


def _saving(run: Run) -> Iterator[str]:
    if run.backup:
        yield "The workbook is up to date."
    elif run.campaign.is_a_campaign:
        yield "There was nothing new, so the workbook is untouched."
    if run.delivery.failure:
        yield "Nothing is undone by that: the next run sends just what is owed."


def _what_next(run: Run) -> Iterator[str]:
    campaign, stopped = run.campaign, run.stopped
    if campaign.state.phase == "finished":
        if not run.closings:
            yield from campaign.views.result()
        yield "The campaign is over. For the final standings: `campaign status BOOK`."
    elif stopped and (stopped.errors or not run.closings):
        yield from waiting_notes(campaign) if stopped.errors else still_missing(campaign)
        yield stopped.reason
    elif campaign.state.is_running:
        already = "" if run.closings else "That turn was closed already. "
        yield f"{already}Turn {campaign.state.turn} is open. {' '.join(turn_notes(campaign))}"
        yield from waiting_notes(campaign)
        how = "report their games by mail" if campaign.codes else "enter their games on Results"
        yield f"Next: players {how}. Then: `campaign run BOOK`."
