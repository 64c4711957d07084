"""Fetching the replies that are new.

The Record knows which have been taken. The home folder's note of what has been looked at only
saves looking again, so a run that dies at any point loses none and repeats none.
"""

import hashlib
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import msgspec
from msgspec import structs

from rules.words import counted
from sheets_sync.base import limits
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import Verdict

if TYPE_CHECKING:
    from sheets_sync.delivery.mail.mailbox import Mailbox
    from sheets_sync.news.messages.answers import Answers

OpenMailbox = Callable[[], AbstractContextManager["Mailbox"]]

_FILE = "mailbox.json"
_DAY = 24 * 60 * 60
_NO_MAILBOX = (
    "Players have replied by mail, but CAMPAIGN_IMAP_URL is not set, so no more replies are read. "
    "To set it: `campaign setup BOOK`."
)


class _Looked(msgspec.Struct, frozen=True):
    """What a search of the mailbox came across, all of which is dealt with."""

    tag: str
    since: int
    seen: dict[str, list[int]]
    codes: str
    """The fingerprint of those that were genuine then."""
    digest: str = ""
    """Of the Record that has those replies."""


@dataclass
class Fetched:
    """What came of looking in the mailbox."""

    campaign: Campaign
    """With the new replies in its Record. Nothing is written."""
    answers: "Answers | None" = None
    lines: list[str] = field(default_factory=list)
    """For the organiser, who may be a player too: so they tell of no order."""
    hold: Verdict | None = None
    """Why nothing may close, if replies are left for the next run."""
    looked: _Looked | None = None

    def settle(self) -> None:
        """Note what has been looked at, once the Record is written."""
        if self.looked and not self.hold:
            looked = structs.replace(self.looked, digest=self.campaign.record.digest)
            self.campaign.folder.leave_note(_FILE, looked)


def is_quiet(open_mailbox: OpenMailbox, book_folder: BookFolder) -> bool:
    """Whether nobody has written since the last run. It needs no workbook, so it is quick."""
    looked = book_folder.read_note(_FILE, _Looked)
    if looked is None:
        return False
    with open_mailbox() as mailbox:
        if mailbox.search(looked.tag, looked.since, looked.seen):
            return False
    if mailbox.seen != looked.seen:
        book_folder.leave_note(_FILE, structs.replace(looked, seen=mailbox.seen))
    return True


def fetch(campaign: Campaign, open_mailbox: OpenMailbox | None, now: int) -> Fetched:
    """Take the replies that are new. Raises a `Stop` if the mailbox cannot be read."""
    codes = open_mailbox and campaign.codes
    if not (open_mailbox and codes):
        is_unset = campaign.history.replies and not campaign.sources.reply_to
        return Fetched(campaign, lines=[_NO_MAILBOX] if is_unset else [])
    if campaign.parsed.today.has_faulty_rows:
        # A reply could be turned away for a slip of the organiser's.
        return Fetched(campaign, lines=["Any replies wait until the errors are mended."])
    looked = campaign.folder.read_note(_FILE, _Looked)
    if looked and (
        looked.codes != codes.fingerprint or looked.digest not in campaign.record.digests
    ):
        looked = None
    since = min(campaign.record.entries[0].at, int(time.time())) - 2 * _DAY
    known, new = {id for taken in campaign.replies_taken for id in taken.ids}, {}
    with open_mailbox() as mailbox:
        found = mailbox.search(codes.tag, since, looked.seen if looked else {})
        genuine = {envelope: code for envelope in found if (code := codes.read(envelope.subject))}
        for envelope, code in genuine.items():
            id = hashlib.sha256(ascii((envelope.id, code.signature)).encode()).hexdigest()[:16]
            if id not in known:
                known.add(id)
                new[envelope] = id
        texts = mailbox.texts(list(new)[: limits.REPLIES_A_RUN], codes.tag)

    fetched = Fetched(campaign, looked=_Looked(codes.tag, since, mailbox.seen, codes.fingerprint))
    if left := len(new) - len(texts):
        waiting = counted(left, "more reply", "more replies")
        fetched.hold = Verdict("wait", f"Nothing closes until the next run has taken {waiting}.")
    if texts:
        from sheets_sync.job.taking import Taking

        taking = Taking(campaign)
        for envelope in (envelope for envelope in new if envelope in texts):
            taking.add(new[envelope], envelope, genuine[envelope], texts[envelope])
        fetched.answers = taking.finish(now)
        fetched.campaign = fetched.answers.campaign
        fetched.lines.append(f"The mailbox has {counted(len(texts), 'new reply', 'new replies')}.")
        fetched.lines += fetched.answers.for_organiser()
    if strangers := len(found) - len(genuine):
        fetched.lines.append(
            f"Passed over: {counted(strangers, 'message')} whose code is not genuine. It was "
            "altered, or its player's address has changed since."
        )
    return fetched
