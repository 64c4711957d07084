"""R9: word of what is wrong, for those who can mend it, and no more often than they need."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.problems import Problem
from rules.rows import EVERY_TURN
from rules.words import turn_name
from sheets_sync.base.command_text import as_called, spell_out
from sheets_sync.base.errors import Stop, TryLater
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder, LastSeen, Told
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import HOUR
from sheets_sync.campaign.due import Verdict, lost_deadline
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.news.log import without_rule_numbers
from sheets_sync.news.messages.mailing import (
    ORGANISER,
    Button,
    Letter,
    Mailing,
    Post,
    Section,
    shortened,
)
from sheets_sync.news.messages.writer import Writer
from sheets_sync.news.players_copy import as_players_see
from sheets_sync.reading.sources import is_secret

# A workbook left open, or Google being down, is only news once it has held up a turn this long.
_PATIENCE = 3 * HOUR
_WEEK = (7 * 24 - 1) * HOUR  # less an hour, or a weekly run that is a second early would miss it
_OWN_FAULT = "campaign has a fault of its own. To see where: `campaign run BOOK`."
_CELL = re.compile(r"![A-Z]+\d+")

# A name never starts with a space, so these can stand among players as readers.
_ORGANISER, _CHAT = " organiser", " chat"


class _Alert(NamedTuple):
    """One thing to tell, and to whom."""

    mark: str
    """Stays the same from run to run, even if the row moves."""
    line: str
    """For the organiser."""
    shared_line: str
    """For the other readers."""
    readers: Sequence[str]
    topic: str = ""
    """For the subject of its letter. An error that holds the turn has none."""


def tell_of_problems(
    campaign: Campaign, due: Verdict, channels: Channels, now: int, patience: int
) -> None:
    """Queue one letter for each person, and one post, with whatever they should hear now.

    An error is told once it has stood for `patience` seconds, again after the deadline, and from
    then on weekly. Anything else is told once.
    """
    if not campaign.history.ruleset:  # until set-up, the organiser is at the keyboard
        return
    book_folder, memo = campaign.folder, campaign.folder.last_seen()
    deadline = campaign.deadline_in_seconds
    if campaign.review.setup_errors and memo.digest == campaign.record.digest:
        deadline = memo.deadline or deadline  # a slip on Settings may be the very error
    missed = deadline if deadline and deadline <= now else campaign.history.postponed_at
    errors = list(_errors(campaign, due.errors, is_overdue=missed is not None))
    first_seen = {each.mark: memo.errors_seen.get(each.mark, now) for each in errors}
    errors = [each for each in errors if now - first_seen[each.mark] >= patience]
    by_mark = {each.mark: each for each in _notices(campaign, due, memo)}
    notices = [each for mark, each in by_mark.items() if mark not in memo.told]

    told, to_tell = {}, _by_reader(campaign, notices)
    for reader, theirs in _by_reader(campaign, errors).items():
        marks, last = tuple(each.mark for each in theirs), memo.errors_told.get(reader, Told())
        told[reader] = Told(marks, last.at)
        if not set(marks) <= set(last.marks) or _is_time_again(last.at, now, deadline, missed):
            told[reader] = Told(marks, now)
            to_tell[reader][:0] = theirs
    if to_tell:
        _queue(_mailing(campaign, due, to_tell, channels), sorted(to_tell.items()), book_folder)
    marks = (*memo.told, *(each.mark for each in notices))
    book_folder.remember(errors_seen=first_seen, errors_told=told, told=marks)


def _is_time_again(told_at: int, now: int, deadline: int | None, missed: int | None) -> bool:
    """Whether to repeat an error. `missed` is when a deadline of this turn last went by."""
    if missed and told_at < missed:
        return True
    return bool(missed or not deadline) and now - told_at >= _WEEK


def _errors(campaign: Campaign, errors: Sequence[Problem], *, is_overdue: bool) -> Iterator[_Alert]:
    review = campaign.full_review
    secret = campaign.secret_faults
    for error, seen in zip(errors, as_players_see(errors, campaign), strict=True):
        players = review.players_of(error)
        is_open = is_overdue or not review.is_the_organisers(error)
        readers = [*players, _CHAT] if is_open and error not in secret else players
        alert = _alert(campaign, error, readers, campaign.state.turn)
        is_private = seen != error and review.is_the_organisers(error)
        yield alert._replace(shared_line=seen.line) if is_private else alert


def _notices(campaign: Campaign, due: Verdict, memo: LastSeen) -> Iterator[_Alert]:
    """What holds no turn, but would go unseen on a Problems tab that nobody opens."""
    for problem, player in campaign.secret_faults.items():
        if problem not in due.errors:
            alert = _alert(campaign, problem, [player] if player else [], problem.level)
            yield alert._replace(topic="a secret order needs a look")
    for change in campaign.review.late_changes:
        if change.news and not change.problem.is_error:
            for_players = change.problem._replace(remedy=change.advice)
            alert = _alert(campaign, for_players, change.players, None)
            topic = "a late game" if change.is_settled else "a game of a closed turn needs a look"
            yield alert._replace(mark=_mark(change.news), line=change.problem.line, topic=topic)
    if warning := lost_deadline(campaign):
        mark = _mark("no deadline", memo.latest_deadline)
        yield _Alert(mark, warning, "", [_ORGANISER], "the deadline is gone")


def _alert(campaign: Campaign, problem: Problem, readers: Sequence[str], cause: object) -> _Alert:
    """A problem, for the organiser and these readers. It is news again once `cause` changes."""
    where = problem.cell
    if is_secret(problem):  # its player cannot see the cell
        row = campaign.full_review.rows_by_place.get(problem.place)
        has_a_turn = row and row.turn not in (None, EVERY_TURN)
        where = f"Your order with Turn {row.turn}" if row and has_a_turn else "Your order"
    players = sorted(reader for reader in readers if reader != _CHAT)
    mark = _mark(cause, problem.tab, _CELL.sub("", problem.message), players, _CELL.sub("", where))
    text = without_rule_numbers(problem.text)
    if problem.tab != REPLIES:  # a reply is named by its sender
        text = f"{where}: {text}"
    shared_line = spell_out(text, campaign.book_name)
    return _Alert(mark, problem.line, shared_line, [_ORGANISER, *readers])


def _by_reader(campaign: Campaign, alerts: Sequence[_Alert]) -> defaultdict[str, list[_Alert]]:
    """The alerts of each reader who can be reached. One who gets an address later hears then."""
    named = {reader for alert in alerts for reader in alert.readers}
    reached = {_ORGANISER, _CHAT, *(player.id for player in Writer(campaign).reached(named))}
    by_reader = defaultdict(list)
    for alert in alerts:
        for reader in reached.intersection(alert.readers):
            by_reader[reader].append(alert)
    return by_reader


def _mailing(
    campaign: Campaign, due: Verdict, alerts: dict[str, list[_Alert]], channels: Channels
) -> Mailing:
    writer, turn, book = Writer(campaign), turn_name(campaign.state.turn), campaign.book
    letters, posts = [], []
    for reader, theirs in sorted(alerts.items(), key=lambda item: (item[0] == _ORGANISER, item[0])):
        errors, notices = list[str](), list[str]()
        for each in theirs:
            line = campaign.with_orders(each.line) if reader == _ORGANISER else each.shared_line
            (notices if each.topic else errors).append(line)
        advice = f"Mend this, or ask the organiser to. Until then, {turn} cannot close."
        advice = due.reason if reader == _ORGANISER else advice
        to_mend = Section("What to mend", [advice], shortened([*dict.fromkeys(errors)]))
        sections = [to_mend] if errors else []
        if notices:
            sections.append(Section("Worth a look" if errors else "", points=shortened(notices)))
        news = theirs[0].topic or f"an error is keeping {turn} open"  # errors come first
        if reader == _ORGANISER:
            letters.append(letter_to_organiser(book, channels, writer.headline(news), *sections))
        elif reader == _CHAT:
            button = Button("The campaign sheet", book.link) if book.link else None
            posts.append(Post(writer.headline(news), sections, button=button))
        else:
            letters.append(writer.letter(writer.contacts([reader])[0], news, sections))
    return Mailing("", letters, posts=posts)


def tell_of_stall(error: Exception, book: Book, channels: Channels, now: int) -> None:
    """Say what stopped a run, if the campaign has run here before. It is repeated as errors are."""
    book_folder = BookFolder(book)
    memo = book_folder.last_seen()
    is_overdue = memo.deadline is not None and now >= memo.deadline + _PATIENCE
    if not (channels.sender and memo.digest) or (isinstance(error, TryLater) and not is_overdue):
        return
    # Only a Stop's words are known to hold no secret.
    cause = str(error) if isinstance(error, Stop) else _OWN_FAULT
    mark, last = _mark(memo.digest, cause), memo.stall_told
    missed = memo.deadline if memo.deadline and memo.deadline <= now else None
    marks = last.marks if mark in last.marks else (*last.marks[-9:], mark)
    if marks != last.marks or _is_time_again(last.at, now, memo.deadline, missed):
        section = Section("What to do", ["campaign cannot run."], [cause])
        letter = letter_to_organiser(book, channels, "The campaign is stalled", section)
        _queue(Mailing("", [letter]), mark, book_folder)
        book_folder.remember(stall_told=Told(marks, now))


def letter_to_organiser(book: Book, channels: Channels, subject: str, *sections: Section) -> Letter:
    """A letter whose commands are ready to paste."""

    def ready(texts: Sequence[str]) -> list[str]:
        return [spell_out(text, book.place, as_called()) for text in texts]

    spelt = [Section(each.heading, ready(each.paragraphs), ready(each.points)) for each in sections]
    return Letter(channels.organiser, ORGANISER, subject, subject, spelt, book.link)


def _queue(mailing: Mailing, content: object, book_folder: BookFolder) -> None:
    """Queue an alert under an id that a run which crashes just here will give it again."""
    number = book_folder.last_seen().alerts_sent + 1
    Outbox.of(book_folder).queue(replace(mailing, id=f"alert-{number}-{_mark(content)[:8]}"))
    book_folder.remember(alerts_sent=number)


def _mark(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
