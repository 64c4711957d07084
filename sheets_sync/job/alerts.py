"""R9: word of what is wrong, for those who can mend it, and no more often than they need."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.problems import Problem
from rules.rows import EVERY_TURN
from rules.words import turn_name
from sheets_sync.base.command_text import as_called, spell_out
from sheets_sync.base.errors import Stop, TryLater
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder, Told
from sheets_sync.books.own_tabs import REPLIES
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import HOUR
from sheets_sync.campaign.due import Verdict, lost_deadline
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Outbox
from sheets_sync.news.log import without_rule_numbers
from sheets_sync.news.messages.mailing import Button, Letter, Mailing, Post, Section, shortened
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
    """For the organiser, who is always told."""
    shared_line: str = ""
    """For the other `readers`."""
    readers: Sequence[str] = ()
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
    writer, memo = _AlertWriter(campaign), campaign.folder.last_seen()
    deadline = campaign.deadline_in_seconds
    if campaign.review.setup_errors and memo.digest == campaign.record.digest:
        deadline = memo.deadline or deadline  # a slip on Settings may be the very error
    missed = deadline if deadline and deadline <= now else campaign.history.postponed_at
    errors = list(writer.errors(due, is_overdue=missed is not None))
    first_seen = {each.mark: memo.errors_seen.get(each.mark, now) for each in errors}
    errors = [each for each in errors if now - first_seen[each.mark] >= patience]
    notices = {each.mark: each for each in writer.notices(due) if each.mark not in memo.told}

    told, to_tell = {}, writer.by_reader(notices.values())
    for reader, theirs in writer.by_reader(errors).items():
        marks, last = tuple(each.mark for each in theirs), memo.errors_told.get(reader, Told())
        told[reader] = Told(marks, last.at)
        if not set(marks) <= set(last.marks) or _is_time_again(last.at, now, deadline, missed):
            told[reader] = Told(marks, now)
            to_tell[reader][:0] = theirs
    if to_tell:
        _queue(writer.telling(to_tell, due, channels), sorted(to_tell.items()), campaign.folder)
    campaign.folder.remember(errors_seen=first_seen, errors_told=told, told=(*memo.told, *notices))


def _is_time_again(told_at: int, now: int, deadline: int | None, missed: int | None) -> bool:
    """Whether to repeat an error. `missed` is when a deadline of this turn last went by."""
    if missed and told_at < missed:
        return True
    return bool(missed or not deadline) and now - told_at >= _WEEK


class _AlertWriter(Writer):
    """Finds what is wrong, and words it for each who is to hear of it."""

    def errors(self, due: Verdict, *, is_overdue: bool) -> Iterator[_Alert]:
        campaign, review = self.campaign, self.campaign.full_review
        for error, seen in zip(due.errors, as_players_see(due.errors, campaign), strict=True):
            readers, is_the_organisers = review.players_of(error), review.is_the_organisers(error)
            if (is_overdue or not is_the_organisers) and error not in campaign.secret_faults:
                readers = [*readers, _CHAT]
            alert = self._alert(error, readers, self.turn)
            is_private = seen != error and is_the_organisers
            yield alert._replace(shared_line=seen.line) if is_private else alert

    def notices(self, due: Verdict) -> Iterator[_Alert]:
        """What holds no turn, but would go unseen on a Problems tab that nobody opens."""
        for problem, player in self.campaign.secret_faults.items():
            if problem not in due.errors:
                alert = self._alert(problem, [player] if player else [], problem.level)
                yield alert._replace(topic="a secret order needs a look")
        for late in self.campaign.review.late_changes:
            if late.news and not late.problem.is_error:
                advice = self._alert(late.problem._replace(remedy=late.advice)).shared_line
                topic = "a late game" if late.is_settled else "a game of a closed turn needs a look"
                yield _Alert(_mark(late.news), late.problem.line, advice, late.players, topic)
        if warning := lost_deadline(self.campaign):
            mark = _mark("no deadline", self.campaign.folder.last_seen().latest_deadline)
            yield _Alert(mark, warning, topic="the deadline is gone")

    def by_reader(self, alerts: Iterable[_Alert]) -> defaultdict[str, list[_Alert]]:
        """The alerts of each who can be reached. One who gets an address later hears then."""
        by_reader = defaultdict(list)
        for alert in alerts:
            reached = {_ORGANISER, *(player.id for player in self.reached(alert.readers))}
            for reader in reached | {_CHAT}.intersection(alert.readers):
                by_reader[reader].append(alert)
        return by_reader

    def telling(self, alerts: dict[str, list[_Alert]], due: Verdict, channels: Channels) -> Mailing:
        turn, book = turn_name(self.turn), self.campaign.book
        letters, posts = [], []
        for reader in sorted(alerts, key=lambda reader: (reader == _ORGANISER, reader)):
            is_organiser = reader == _ORGANISER
            errors, notices = list[str](), list[str]()
            for each in alerts[reader]:
                line = self.campaign.with_orders(each.line) if is_organiser else each.shared_line
                (notices if each.topic else errors).append(line)
            advice = f"Mend this, or ask the organiser to. Until then, {turn} cannot close."
            sections = [Section("Worth a look" if errors else "", points=shortened(notices))]
            if errors:
                lead, points = due.reason if is_organiser else advice, list(dict.fromkeys(errors))
                sections.insert(0, Section("What to mend", [lead], shortened(points)))
            news = alerts[reader][0].topic or f"an error is keeping {turn} open"  # errors are first
            if is_organiser:
                letters.append(letter_to_organiser(book, channels, self.headline(news), *sections))
            elif reader == _CHAT:
                button = Button("The campaign sheet", book.link) if book.link else None
                posts.append(Post(self.headline(news), list(filter(None, sections)), button=button))
            else:
                letters.append(self.letter(self.contacts([reader])[0], news, sections))
        return Mailing("", letters, posts=posts)

    def _alert(self, problem: Problem, readers: Sequence[str] = (), cause: object = None) -> _Alert:
        """A problem, for these readers. It is news again once `cause` changes."""
        where, text = problem.cell, without_rule_numbers(problem.text)
        if is_secret(problem):  # its player cannot see the cell
            row = self.campaign.full_review.parsed.by_place.get(problem.place)
            has_a_turn = row and row.turn not in (None, EVERY_TURN)
            where = f"Your order with Turn {row.turn}" if row and has_a_turn else "Your order"
        players = sorted(reader for reader in readers if reader != _CHAT)
        message, place = (_CELL.sub("", each) for each in (problem.message, where))
        mark = _mark(cause, problem.tab, message, players, place)
        if problem.tab != REPLIES:  # a reply is named by its sender
            text = f"{where}: {text}"
        return _Alert(mark, problem.line, spell_out(text, self.campaign.book_name), readers)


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
    return Letter.to_organiser(channels.organiser, subject, spelt, book.link)


def _queue(mailing: Mailing, content: object, book_folder: BookFolder) -> None:
    """Queue an alert under an id that a run which crashes just here will give it again."""
    number = book_folder.last_seen().alerts_sent + 1
    Outbox.of(book_folder).queue(replace(mailing, id=f"alert-{number}-{_mark(content)[:8]}"))
    book_folder.remember(alerts_sent=number)


def _mark(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
