"""The order of effects: queue the news, back up, write once, keep a copy, send.

A crash between any two of them is mended by the next run.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rules.rows import Player
from sheets_sync.base.errors import Stop
from sheets_sync.books.folder import BookFolder
from sheets_sync.books.grid import Page
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import Verdict, verdict
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.delivery.sending import Delivery
from sheets_sync.job.audience import NOT_ITS_CHANNEL, allowed
from sheets_sync.news.messages.mailing import Mailing
from sheets_sync.news.rendering import Rendering
from sheets_sync.record.entries import Replies


@dataclass
class Saved:
    """What came of saving a campaign."""

    backup: Path | None
    """Of the workbook as it was; None if there was nothing new to write."""
    delivery: Delivery


def save_and_send(
    before: Campaign,
    rendering: Rendering,
    book_folder: BookFolder,
    channels: Channels | None,
    now: int,
    stopped: Verdict | None = None,
    patience: int = 0,
    answers: Mailing | None = None,
) -> Saved:
    """Write what is new since `before`, and tell whoever should hear of it.

    `stopped` is why the open turn did not close, and `patience` how many seconds an error may
    stand untold. `answers` are to replies. The caller holds the lock. Without channels, nothing
    is queued or sent.
    """
    after, outbox = rendering.campaign, Outbox.of(book_folder)
    had_a_channel = channels and channels.webhook
    if channels:
        from sheets_sync.job.alerts import tell_of_problems
        from sheets_sync.job.mailings import queue_news

        channels = allowed(channels, book_folder, after)
        outbox.drop_unlanded(before.record.digests)
        if answers:
            outbox.queue(answers)
        queue_news(before, rendering, book_folder, channels, now)
        due = stopped or verdict(after, now)
        tell_of_problems(after, due, book_folder, channels, now, patience)

    backup = None
    if views := _stale_views(before, rendering):
        # A Google Sheet is exported from its values, so the job's tabs are drawn for it.
        as_read = before.book.export(Rendering(before).views if before.book.link else ())
        backup = book_folder.back_up(as_read, "before")
        after.book.write(rendering.record, views)
    # The turn stands by now, and the next run keeps the copy if this one cannot.
    with suppress(Stop):
        _keep_a_copy(rendering, book_folder, is_new=backup is not None)

    if not channels:
        return Saved(backup, Delivery())
    players = after.parsed.today.setup.of(Player) if after.knows_its_rules else []
    delivery = outbox.deliver(after.record.digests, channels, now, players)
    if had_a_channel and not channels.webhook and after.record.digest != before.record.digest:
        delivery.notes.append(NOT_ITS_CHANNEL)
    return Saved(backup, delivery)


def _stale_views(before: Campaign, rendering: Rendering) -> list[Page]:
    if rendering.campaign.record.digest != before.record.digest:
        return rendering.views
    is_current = all(map(before.own_tabs.already_shows, rendering.views))
    return [] if is_current else rendering.views


def _keep_a_copy(rendering: Rendering, book_folder: BookFolder, *, is_new: bool) -> None:
    campaign = rendering.campaign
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
