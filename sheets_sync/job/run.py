"""The weekly job: take replies, set up or close what is due, redraw, and mail.

Its effects keep one order: queue the news, back up, write once, keep a copy, send. A crash between
any two of them is mended by the next run.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sheets_sync.base import limits, secrets
from sheets_sync.base.errors import NeedsMending, Stop, TryLater, Unusable
from sheets_sync.books.grid import Page
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import (
    Verdict,
    has_lost_its_deadline,
    is_all_reported,
    landless_by_hand,
    still_missing,
    verdict,
    without_a_deadline,
)
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Delivery, Outbox
from sheets_sync.job.audience import NOT_ITS_CHANNEL, allowed
from sheets_sync.job.closing import close_open_turn, live_step
from sheets_sync.job.replies import Fetched, OpenMailbox, fetch
from sheets_sync.job.trust import require_sound, trusted
from sheets_sync.news.rendering import Rendering
from sheets_sync.reading.sources import Sources
from sheets_sync.record.entries import ClosingEntry, Entry, Postponement, Replies


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the organiser asks of a run."""

    now: int
    through: int | None = None
    skip_errors: bool = False
    accept_record: bool = False
    new_secret: bool = False
    channels: Channels | None = None
    sources: Sources = field(default_factory=Sources)
    mailbox: OpenMailbox | None = None
    """Where replies are fetched from, if they are."""
    confirm: Callable[[int, Sequence[str]], bool] | None = None
    """If someone is there to ask: given the turn and what it still lacks, whether to close it."""
    has_terminal: bool = False
    patience: int = 0
    """R9: for how many seconds an error may stand before anyone is told."""


@dataclass
class Run:
    """What came of a run or an amendment."""

    campaign: Campaign
    added: Sequence[Entry] = ()
    """The entries that this run added to the Record."""
    stopped: Verdict | None = None
    """Why the open turn did not close. None if this run was not to close it."""
    backup: Path | None = None
    """Of the workbook as it was. None if there was nothing new to write."""
    delivery: Delivery = field(default_factory=Delivery)
    has_drawn_picture: bool = False
    from_the_mailbox: Sequence[str] = ()
    """Sentences on the replies that it took."""

    @property
    def closings(self) -> list[ClosingEntry]:
        """The turns that it closed."""
        return [entry for entry in self.added if isinstance(entry, ClosingEntry)]

    @property
    def exit_status(self) -> int:
        """1 if errors hold the turn open, 3 if mail is still owed, and otherwise 0."""
        if self.stopped and self.stopped.errors:
            return NeedsMending.exit_status
        return TryLater.exit_status if self.delivery.failure else 0


def run_campaign(before: Campaign, options: Options) -> Run:
    """Do all that is due in a campaign that has just been read. The caller holds the lock."""
    if not before.is_a_campaign and not before.record.damage:
        require_sound(before, None)
        return Run(before, stopped=verdict(before, options.now))
    campaign, secret = trusted(
        before, options.now, accept_record=options.accept_record, new_secret=options.new_secret
    )
    fetched = fetch(campaign, options.mailbox, options.now)
    campaign, stopped = fetched.campaign, fetched.hold
    if not stopped:
        campaign, stopped = _advance(campaign, secret, options)
    if campaign.record.digest != before.record.digest:
        secrets.keep(secret)
    return save_and_send(before, campaign, options, stopped, fetched)


def _advance(
    campaign: Campaign, secret: bytes, options: Options
) -> tuple[Campaign, Verdict | None]:
    """Close what is due, and say why the next turn is not, if this run was to close that too.

    Without `--through` that is set-up if need be, and then one turn at most.
    """
    now, through, first = options.now, options.through, campaign.state.turn
    # However large N is, a play-off that nobody settles is not run on for ever.
    last = max(1, first) if through is None else min(through, max(first, limits.TURNS))
    while campaign.state.turn <= last:
        campaign = _after_live_step(campaign, secret, options)
        due = verdict(campaign, now, forced=through is not None, skip_errors=options.skip_errors)
        if due.action == "wait":
            return campaign, due
        if due.action == "postpone":
            entry = Postponement(turn=campaign.state.turn, at=now, text=due.reason)
            campaign = campaign.after(entry, secret)
            continue
        _require_sources(campaign)
        if declined := _declined(campaign, options):
            return campaign, declined
        campaign = campaign.after(close_open_turn(campaign, secret, now), secret)
        if not campaign.state.is_running:
            break
    return campaign, None


def _after_live_step(campaign: Campaign, secret: bytes, options: Options) -> Campaign:
    is_draft = campaign.state.turn == 0
    if is_draft and options.through is not None:
        return campaign  # the closing makes all the picks that are left
    step = live_step(campaign, secret, options.now, skip_errors=options.skip_errors)
    if step and is_draft:
        _require_sources(campaign)
    return campaign.after(step, secret) if step else campaign


def _require_sources(campaign: Campaign) -> None:
    if reason := campaign.sources.lack(campaign.history):
        raise Unusable(reason)


def _declined(campaign: Campaign, options: Options) -> Verdict | None:
    """Ask before closing a turn that lacks something. The verdict, if the answer is no."""
    if options.through is not None or campaign.deadline:
        return None
    turn, memo = campaign.state.turn, campaign.folder.last_seen()
    if not options.has_terminal and has_lost_its_deadline(campaign, memo):
        reason = campaign.with_orders(f"Turn {turn} stays open. {without_a_deadline(campaign)}")
        return None if is_all_reported(campaign) else Verdict("wait", reason)
    if not options.confirm:
        return None
    missing = still_missing(campaign) if turn else landless_by_hand(campaign)
    if not missing or options.confirm(turn, missing):
        return None
    by_hand = f"`campaign run BOOK --through {turn}`"
    if turn:
        return Verdict("wait", f"Turn {turn} stays open. To close it as it is: {by_hand}.")
    return Verdict(
        "wait",
        f"Set-up waits. {missing[0]} Type the rest, or clear them all for a draft. To begin with "
        f"the board as it is: {by_hand}.",
    )


def save_and_send(
    before: Campaign,
    after: Campaign,
    options: Options,
    stopped: Verdict | None = None,
    fetched: Fetched | None = None,
) -> Run:
    """Write what is new since `before`, and tell whoever should hear of it.

    The caller holds the lock. Without channels, nothing is queued or sent.
    """
    book_folder = after.folder
    rendering, outbox, now = Rendering(after), Outbox.of(book_folder), options.now
    result = Run(after, after.record.entries[len(before.record.entries) :], stopped)
    channels = options.channels and allowed(options.channels, book_folder, after)
    if channels:
        from sheets_sync.job.alerts import tell_of_problems
        from sheets_sync.job.mailings import queue_new_buttons, queue_news

        outbox.drop_unlanded(before.record.digests)
        if fetched and fetched.answers:
            outbox.queue(fetched.answers.for_players(after))
        queue_news(before, rendering, channels, now)
        due = stopped or verdict(after, now)
        tell_of_problems(after, due, channels, now, options.patience)

    if views := _stale_views(before, rendering):
        # A Google Sheet is exported from its values, so the job's tabs are drawn for it.
        as_read = before.book.export(Rendering(before).views if before.book.link else ())
        result.backup = book_folder.back_up(as_read, "before")
        after.book.write(rendering.record, views)
    # The turn stands by now, and the next run keeps the copy if this one cannot.
    with suppress(Stop):
        _keep_a_copy(rendering, is_new=result.backup is not None)
    if fetched:
        fetched.settle()
        result.from_the_mailbox = fetched.lines

    if channels:
        queue_new_buttons(after, now)
        digests, players = after.record.digests, after.players_today
        result.delivery = outbox.deliver(digests, channels, now, players, after.codes)
        if result.added and channels != options.channels:
            result.delivery.notes.append(NOT_ITS_CHANNEL)
    result.has_drawn_picture = rendering.has_drawn_picture
    return result


def _stale_views(before: Campaign, rendering: Rendering) -> list[Page]:
    if rendering.campaign.record.digest != before.record.digest:
        return rendering.views
    is_current = all(map(before.own_tabs.already_shows, rendering.views))
    return [] if is_current else rendering.views


def _keep_a_copy(rendering: Rendering, *, is_new: bool) -> None:
    campaign, book_folder = rendering.campaign, rendering.campaign.folder
    has_moved_on = book_folder.last_seen().digest != campaign.record.digest
    if campaign.record.entries and (is_new or has_moved_on):
        is_a_milestone = has_moved_on and not isinstance(campaign.record.entries[-1], Replies)
        label = f"turn-{campaign.state.turn}" if is_a_milestone else "after"
        copy = book_folder.back_up(rendering.workbook, label)
        book_folder.remember(digest=campaign.record.digest, copy=copy.name)
    book_folder.remember(campaign=campaign.record.campaign_id, place=campaign.book.place)
    # A slip on Settings can seem to move the deadline, and is no news to players.
    if not (campaign.knows_its_rules and campaign.review.setup_errors):
        deadline = campaign.deadline_in_seconds
        latest = deadline or book_folder.last_seen().latest_deadline
        book_folder.remember(deadline=deadline, latest_deadline=latest)
