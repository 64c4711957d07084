"""Telling the organiser, once for each cause, why the campaign is not moving."""

import hashlib
from collections.abc import Iterable, Sequence

from sheets_sync.books.book import Book
from sheets_sync.campaign import Campaign
from sheets_sync.commands import as_called, spell_out
from sheets_sync.errors import Stop, TryLater
from sheets_sync.home import Shelf
from sheets_sync.job.due import Verdict
from sheets_sync.job.saving import outbox_on
from sheets_sync.mail.letter import Letter, Mailing, Section
from sheets_sync.mail.post import Post
from sheets_sync.mail.turn_letters import ORGANISER, shortened
from sheets_sync.record.entries import Postponement

# A workbook left open, or Google being down, is only news once it has held up a turn this long.
_PATIENCE = 3 * 60 * 60
_OWN_FAULT = "campaign has a fault of its own. To see where: `campaign run BOOK`."


def tell_of_errors(campaign: Campaign, stopped: Verdict, shelf: Shelf, post: Post) -> None:
    """An error that merely moves to another row, or that remains, is no new cause."""
    causes = [f"{error.tab} {error.message}" for error in stopped.errors]
    points = [f"{error.cell}: {error.text}" for error in stopped.errors]
    subject = f"{campaign.name}: errors are keeping the turn open"
    letter = _letter(campaign.book, post, subject, stopped.reason, points)
    _tell_once(causes, campaign.record.digest, letter, shelf)


def tell_of_stall(error: Exception, book: Book, shelf: Shelf, post: Post, now: int) -> None:
    """For whatever stops a whole run, in a campaign that has run from this computer before."""
    memo = shelf.memo()
    is_overdue = memo.deadline is not None and now >= memo.deadline + _PATIENCE
    if post.sender and memo.digest and (is_overdue or not isinstance(error, TryLater)):
        # Only a Stop's words are known to hold no secret.
        cause = str(error) if isinstance(error, Stop) else _OWN_FAULT
        letter = _letter(book, post, "The campaign is stalled", "The job cannot run.", [cause])
        _tell_once([cause], memo.digest, letter, shelf)


def postponement_mailing(campaign: Campaign, entry: Postponement, post: Post) -> Mailing:
    advice = f"To close it now all the same: `campaign run BOOK --through {entry.turn}`."
    subject = f"{campaign.name}: turn {entry.turn}'s deadline has moved"
    letter = _letter(campaign.book, post, subject, f"{entry.text} {advice}", [])
    digest = campaign.record.digest
    return Mailing(f"deadline-moved-{digest[:10]}", (letter,), after_digest=digest)


def _tell_once(causes: Iterable[str], digest: str, letter: Letter, shelf: Shelf) -> None:
    """A cause that comes back once the Record has moved on is news again."""
    memo = shelf.memo()
    texts = (f"{digest} {cause}".encode(errors="replace") for cause in causes)
    marks = {hashlib.sha256(text).hexdigest()[:16] for text in texts}
    if new := sorted(marks.difference(memo.told)):
        outbox_on(shelf).queue(Mailing(f"alert-{new[0]}", (letter,)))
        shelf.remember(told=(*memo.told[-1000:], *new))


def _letter(book: Book, post: Post, subject: str, text: str, points: Sequence[str]) -> Letter:
    def ready(sentence: str) -> str:
        return spell_out(sentence, book.place, as_called())

    section = Section("What to do", (ready(text),), shortened([ready(point) for point in points]))
    address = post.sender.address if post.sender else ""
    return Letter(address, ORGANISER, subject, subject, (section,), book.link)
