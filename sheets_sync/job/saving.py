"""The order of effects: queue mail, back up, write once, keep a copy, send.

A crash between any two of them is mended by the next run.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sheets_sync.campaign import Campaign
from sheets_sync.errors import Stop
from sheets_sync.home import Shelf
from sheets_sync.mail.outbox import Delivery, Outbox
from sheets_sync.mail.post import Post
from sheets_sync.views.grid import Page
from sheets_sync.views.pages import record_page, view_pages


class Edition:
    """A campaign drawn, once, for the workbook and for mail alike."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    @cached_property
    def views(self) -> list[Page]:
        return view_pages(self.campaign)

    @cached_property
    def record(self) -> Page:
        return record_page(self.campaign)

    @cached_property
    def workbook(self) -> bytes:
        return self.campaign.book.export([*self.views, self.record])

    @cached_property
    def picture(self) -> bytes:
        from sheets_sync.views.map.picture import draw_picture

        return draw_picture(self.campaign.views.scene(self.campaign.map_title))


@dataclass
class Saved:
    backup: Path | None
    """Of the workbook as it was; None if there was nothing new to write."""
    delivery: Delivery


def outbox_on(shelf: Shelf) -> Outbox:
    return Outbox(shelf.folder / "outbox")


def save(
    before: Campaign,
    edition: Edition,
    shelf: Shelf,
    post: Post | None,
    queue_mail: Callable[[Post], None],
) -> Saved:
    """The caller holds the lock. Without a post, nothing is queued or sent."""
    after, outbox = edition.campaign, outbox_on(shelf)
    if post:
        outbox.drop_unlanded(before.record.digests)
        queue_mail(post)

    backup = None
    if views := _stale_views(before, edition):
        # A Google Sheet is exported from its values, so the job's tabs are drawn for it.
        as_read = before.book.export(Edition(before).views if before.book.link else ())
        backup = shelf.keep(as_read, "before")
        after.book.write(edition.record, views)
    # The turn stands by now, and the next run keeps the copy if this one cannot.
    with suppress(Stop):
        _keep_a_copy(edition, shelf, is_new=backup is not None)
    return Saved(backup, outbox.deliver(after.record.digests, post) if post else Delivery())


def _stale_views(before: Campaign, edition: Edition) -> list[Page]:
    if edition.campaign.record.digest != before.record.digest:
        return edition.views
    is_current = all(map(before.own_tabs.already_shows, edition.views))
    return [] if is_current else edition.views


def _keep_a_copy(edition: Edition, shelf: Shelf, *, is_new: bool) -> None:
    campaign = edition.campaign
    has_moved_on = shelf.memo().digest != campaign.record.digest
    if campaign.record.entries and (is_new or has_moved_on):
        label = f"turn-{campaign.state.turn}" if has_moved_on else "after"
        copy = shelf.keep(edition.workbook, label)
        shelf.remember(digest=campaign.record.digest, copy=copy.name)
    shelf.remember(deadline=campaign.deadline_in_seconds)
