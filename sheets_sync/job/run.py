"""The weekly job: take replies, set up or close what is due, redraw, mail, and say how it went.

Its effects keep one order: queue the news, back up, write once, keep a copy, send. A crash between
any two of them is mended by the next run.
"""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from rules.dice import closing_key, key_hash
from rules.problems import Problem
from sheets_sync import __version__
from sheets_sync.base import limits, secrets
from sheets_sync.base.command_text import as_called
from sheets_sync.base.errors import NeedsMending, Stop, TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign import due
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import Verdict, verdict
from sheets_sync.delivery.channels import Channels
from sheets_sync.delivery.outbox import Delivery, Outbox
from sheets_sync.job.audience import NOT_ITS_CHANNEL, allowed
from sheets_sync.job.closing import Closer
from sheets_sync.job.replies import Fetched, OpenMailbox, fetch, is_quiet
from sheets_sync.news.log import announcement
from sheets_sync.news.maps import map_warning
from sheets_sync.news.pages import turn_notes
from sheets_sync.news.rendering import Rendering
from sheets_sync.reading.contacts import load_contacts
from sheets_sync.reading.sources import Sources
from sheets_sync.record.entries import ClosingEntry, Entry, Interim, Override, Postponement, Replies
from sheets_sync.record.history import ClosedTurn, UnpackedEntry
from sheets_sync.rulesets.wording import log_sentences

_IDLE_RUN = "idle-run.json"
_MOST_EVENTS = 50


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


class Run:
    """A run, or an amendment, of a campaign that has just been read. The caller holds the lock."""

    def __init__(self, campaign: Campaign, options: Options) -> None:
        self.before = self.campaign = campaign
        self.stopped: Verdict | None = None
        """Why the open turn did not close. None if this run was not to close it."""
        self.secret, self.delivery, self.has_written = b"", Delivery(), False
        self._options, self._fetched = options, Fetched(campaign)
        self._has_drawn_picture = False

    @property
    def added(self) -> Sequence[Entry]:
        """The entries that it has added to the Record."""
        return self.campaign.record.entries[len(self.before.record.entries) :]

    @property
    def closings(self) -> list[ClosingEntry]:
        return [entry for entry in self.added if isinstance(entry, ClosingEntry)]

    @property
    def exit_status(self) -> int:
        """1 if errors hold the turn open, 3 if mail is still owed, and otherwise 0."""
        if self.stopped and self.stopped.errors:
            return NeedsMending.exit_status
        return TryLater.exit_status if self.delivery.failure else 0

    def check_the_record(self) -> None:
        """Find the secret. A failed check stops the run or, if it is overridden, gets an entry."""
        campaign, history, state = self.campaign, self.campaign.history, self.campaign.state
        fault, lack = campaign.record_fault, campaign.lack_of_secret
        if not self._options.accept_record:
            campaign.require_sound()
        if lack and not self._options.new_secret:
            raise Unusable(lack)
        found = secrets.find(campaign.record.knows_secret)
        if history.key_hashes and not campaign.record.secret_mark:  # it has lost its seal
            turn, hashed = max(history.key_hashes.items())
            found = secrets.find(lambda s: key_hash(closing_key(s, history.salt, turn)) == hashed)
        self.secret = found or secrets.for_a_new_campaign()
        secrets.back_up()
        if lack:  # so that this very run can sign new buttons
            secrets.keep(self.secret)

        promised = history.key_hashes.get(state.turn) if state.is_running else None
        actual = key_hash(Closer(campaign, self.secret).key_of(state.turn)) if promised else None
        texts = [f"a Record that failed its check. {fault}"] if fault else []
        if lack or promised != actual:
            texts.append("a new secret.")
        if promised != actual:
            texts[-1] += f" This turn's key is a new one; the old one had the SHA-256 {promised}."
        if lack and history.replies:
            lost = "This turn's orders by mail are lost, and earlier letters cannot be answered."
            texts[-1] += f" {lost}"
        for text in texts:
            told = f"the organiser went on with {text}"
            self.add(Override(turn=state.turn, at=self._options.now, text=told, key_hash=actual))

    def add(self, entry: Entry) -> None:
        """Add an entry to the Record. Nothing is written yet."""
        self.campaign = self.campaign.after(entry, self.secret)

    def do_what_is_due(self) -> None:
        """Take replies, close turns, save and send."""
        if not self.before.is_a_campaign and not self.before.record.damage:
            self.before.require_sound()
            self.stopped = verdict(self.before, self._options.now)
            return
        self.check_the_record()
        self._fetched = fetch(self.campaign, self._options.mailbox, self._options.now)
        self.campaign = self._fetched.campaign
        self.stopped = self._fetched.hold or self._advance()
        if self.added:
            secrets.keep(self.secret)
        self.save_and_send()

    def _advance(self) -> Verdict | None:
        """Close what is due, and say why the next turn is not, if this run was to close that too.

        Without `--through` that is set-up if need be, and then one turn at most.
        """
        now, through, skip = self._options.now, self._options.through, self._options.skip_errors
        first, forced = self.campaign.state.turn, through is not None
        # However large N is, a play-off that nobody settles is not run on for ever.
        last = max(1, first) if through is None else min(through, max(first, limits.TURNS))
        while (turn := self.campaign.state.turn) <= last:
            makes_every_pick = forced and turn == 0
            closer = Closer(self.campaign, self.secret)
            if not makes_every_pick and (step := closer.live_step(now, skip_errors=skip)):
                if turn == 0:
                    self._require_sources()
                self.add(step)
            found = verdict(self.campaign, now, forced=forced, skip_errors=skip)
            if found.action == "wait":
                return found
            if found.action == "postpone":
                self.add(Postponement(turn=turn, at=now, text=found.reason))
                continue
            self._require_sources()
            if not (forced or self.campaign.deadline) and (reason := self._why_not(turn)):
                return Verdict("wait", reason)
            self.add(Closer(self.campaign, self.secret).close_open_turn(now))
            if not self.campaign.state.is_running:
                break
        return None

    def _require_sources(self) -> None:
        if reason := self.campaign.sources.lack(self.campaign.history):
            raise Unusable(reason)

    def _why_not(self, turn: int) -> str:
        """Ask before closing a turn that has no deadline, and lacks something. Empty for yes."""
        campaign, confirm = self.campaign, self._options.confirm
        if not self._options.has_terminal and (warning := due.lost_deadline(campaign)):
            is_all_paired = campaign.state.paired_games and not campaign.next_challenger
            is_all_reported = is_all_paired and not campaign.views.missing_games()
            return "" if is_all_reported else f"Turn {turn} stays open. {warning}"
        if not confirm:
            return ""
        missing = due.still_missing(campaign) if turn else due.landless_by_hand(campaign)
        if not missing or confirm(turn, missing):
            return ""
        by_hand = f"`campaign run BOOK --through {turn}`"
        if turn:
            return f"Turn {turn} stays open. To close it as it is: {by_hand}."
        advice = "Type the rest, or clear them all for a draft. To begin with the board as it is"
        return f"Set-up waits. {missing[0]} {advice}: {by_hand}."

    def save_and_send(self) -> None:
        """Write what is new, and tell whoever should hear. With no channels, nothing is queued."""
        before, after, options, now = self.before, self.campaign, self._options, self._options.now
        rendering, outbox = Rendering(after), Outbox.of(after.folder)
        channels = options.channels and allowed(options.channels, after.folder, after)
        if channels:
            from sheets_sync.job.alerts import tell_of_problems
            from sheets_sync.job.mailings import queue_new_buttons, queue_news

            outbox.drop_unlanded(before.record.digests)
            if self._fetched.answers:
                outbox.queue(self._fetched.answers.for_players(after))
            queue_news(before, rendering, channels, now)
            stopped = self.stopped or verdict(after, now)
            tell_of_problems(after, stopped, channels, now, options.patience)

        views = rendering.views
        if views and (self.added or not all(map(before.own_tabs.already_shows, views))):
            # A Google Sheet is exported from its values, so the job's tabs are drawn for it.
            as_read = before.book.export(Rendering(before).views if before.book.link else ())
            after.folder.back_up(as_read, "before")
            after.book.write(rendering.record, views)
            self.has_written = True
        # The turn stands by now, and the next run keeps the copy if this one cannot.
        with suppress(Stop):
            self._keep_a_copy(rendering)
        self._fetched.settle()

        if channels:
            queue_new_buttons(after, now)
            digests, players = after.record.digests, after.players_today
            self.delivery = outbox.deliver(digests, channels, now, players, after.codes)
            if self.added and channels != options.channels:
                self.delivery.notes.append(NOT_ITS_CHANNEL)
        self._has_drawn_picture = rendering.has_drawn_picture

    def _keep_a_copy(self, rendering: Rendering) -> None:
        campaign, record, folder = self.campaign, self.campaign.record, self.campaign.folder
        has_moved_on = folder.last_seen().digest != record.digest
        if record.entries and (self.has_written or has_moved_on):
            is_a_milestone = has_moved_on and not isinstance(record.entries[-1], Replies)
            label = f"turn-{campaign.state.turn}" if is_a_milestone else "after"
            copy = folder.back_up(rendering.workbook, label)
            folder.remember(digest=record.digest, copy=copy.name)
        folder.remember(campaign=record.campaign_id, place=campaign.book.place)
        # A slip on Settings can seem to move the deadline, and is no news to players.
        if not (campaign.knows_its_rules and campaign.review.setup_errors):
            deadline = campaign.deadline_in_seconds
            latest = deadline or folder.last_seen().latest_deadline
            folder.remember(deadline=deadline, latest_deadline=latest)

    def summary(self) -> Summary:
        campaign = self.campaign
        noted = [noted.problem for closing in self.closings for noted in closing.warnings]
        problems = list(dict.fromkeys([*campaign.problems, *noted]))
        happened = [*self._fetched.lines, *(t for entry in self.added for t in self._told(entry))]
        if self._has_drawn_picture and (warning := map_warning(campaign)):
            happened.append(f"warning: {warning}")
        saving = []
        if self.has_written:
            saving.append("The workbook is up to date.")
        elif campaign.is_a_campaign:
            saving.append("There was nothing new, so the workbook is untouched.")
        if self.delivery.failure:
            saving.append("Nothing is undone by that: the next run sends just what is owed.")
        return Summary(
            happened=happened,
            problems=problems,
            problems_in_full=list(dict.fromkeys([*campaign.problems_in_full, *noted])),
            saving=saving,
            what_next=list(map(campaign.with_orders, self._what_next())),
            report=campaign.report(problems),
            exit_status=self.exit_status,
        )

    def _told(self, entry: Entry) -> Iterator[str]:
        if isinstance(entry, Interim):
            texts = log_sentences(UnpackedEntry(entry).events, self.campaign.inputs.roster)
            yield from texts[:_MOST_EVENTS]
            if len(texts) > _MOST_EVENTS:
                yield "The Log tab has the rest."
        elif isinstance(entry, ClosingEntry):
            closed = ClosedTurn(entry)
            events = [e for e in closed.events if e.wording and e.turn == entry.turn]
            if entry.turn == 0 or len(events) > _MOST_EVENTS:  # then only what concerns everyone
                events = [event for event in events if not event.players]
            changes = entry.changes if entry.turn else []  # set-up's are the club's own settings
            texts = [*changes, *entry.skipped, *log_sentences(events, closed.roster)]
            yield f"Turn {entry.turn} is closed." if entry.turn else "Set-up is done."
            yield from (f"  {text}" for text in texts[: 2 * _MOST_EVENTS])
            yield "  The Log tab has it all, with the reasons."
        else:
            yield from announcement(entry, self.campaign.job_settings)

    def _what_next(self) -> Iterator[str]:
        campaign, stopped = self.campaign, self.stopped
        if campaign.state.phase == "finished":
            if not self.closings:
                yield from campaign.views.result()
            yield "The campaign is over. For the final standings: `campaign status BOOK`."
        elif stopped and (stopped.errors or not self.closings):
            yield from (due.waiting_notes if stopped.errors else due.still_missing)(campaign)
            yield stopped.reason
        elif campaign.state.is_running:
            already = "" if self.closings else "That turn was closed already. "
            yield f"{already}Turn {campaign.state.turn} is open. {' '.join(turn_notes(campaign))}"
            yield from due.waiting_notes(campaign)
            how = "report their games by mail" if campaign.codes else "enter their games on Results"
            yield f"Next: players {how}. Then: `campaign run BOOK`."


class _IdleRun(msgspec.Struct):
    """What a run would say, for as long as nothing changes and no turning point is passed."""

    circumstances: str
    since: int
    until: int | None
    summary: Summary


def run_or_repeat(book: Book, options: Options) -> tuple[Summary, Delivery]:
    """Run the job, unless it is known to have nothing to do. If it stops, tell the organiser.

    Most runs are hourly ones that change nothing, and understanding a large workbook takes seconds.
    """
    folder, campaign, now = BookFolder(book), None, options.now
    with folder.locked():
        try:
            book.read()
            options = replace(options, sources=options.sources.read(book))
            if summary := _recall(book, options):
                return summary, Delivery()
            as_read, campaign = book.fingerprint, Campaign.from_snapshot(book, options.sources)
            run = Run(campaign, options)
            run.do_what_is_due()
            # A Google Sheet must be read again before it is known what a write has left there.
            if not (run.has_written and book.fingerprint == as_read):
                _remember(run, options)
            return run.summary(), run.delivery
        except Exception as error:
            if not (channels := options.channels):
                raise
            from sheets_sync.job.alerts import tell_of_stall

            with suppress(Stop):  # do what can still be done: say so, and send what is owed
                if not options.confirm:  # someone at the terminal needs no letter
                    tell_of_stall(error, book, channels, now)
                # Mail follows a changed address, unless the workbook itself may be what is wrong.
                sound = campaign if isinstance(error, TryLater | Unusable) else None
                players, codes = (sound.players_today, sound.codes) if sound else ((), None)
                digests, channels = [folder.last_seen().digest], allowed(channels, folder, None)
                Outbox.of(folder).deliver(digests, channels, now, players, codes)
            raise


def _recall(book: Book, options: Options) -> Summary | None:
    folder = BookFolder(book)
    if options.through is not None or (options.channels and not Outbox.of(folder).is_empty):
        return None
    idle = folder.read_note(_IDLE_RUN, _IdleRun)
    if not (idle and idle.since <= options.now < (idle.until or math.inf)):
        return None
    if idle.circumstances != _circumstances(book, options):
        return None
    return idle.summary if not options.mailbox or is_quiet(options.mailbox, folder) else None


def _remember(run: Run, options: Options) -> None:
    """Keep what the next run would say, if that would have nothing to do."""
    campaign, now, skip = run.campaign, options.now, options.skip_errors
    is_saved = campaign.folder.last_seen().digest == campaign.record.digest
    if not (is_saved and campaign.knows_its_rules):
        return
    found = verdict(campaign, now, skip_errors=skip)
    if found.action != "wait" or Closer(campaign, b"").live_step(now, skip_errors=skip):
        return
    if found.errors and options.channels:  # R9: time alone makes them news again
        return
    # A run that moved the campaign on leaves a reminder to the next.
    if (run.added or options.through is not None) and due.is_reminder_time(campaign, now):
        return
    points, next_run = due.turning_points(campaign), Run(campaign, options)
    next_run.stopped = found
    idle = _IdleRun(
        _circumstances(campaign.book, options),
        since=max((point for point in points if point <= now), default=0),
        until=min((point for point in points if point > now), default=None),
        summary=next_run.summary(),
    )
    campaign.folder.leave_note(_IDLE_RUN, idle)


def _circumstances(book: Book, options: Options) -> str:
    """A hash of all that a run goes by, apart from the time."""
    folder, channels, sources = BookFolder(book), options.channels, options.sources
    facts = (
        (__version__, as_called()),
        [(each.name, each.fingerprint) for each in (book, *sources.books)],
        (folder.last_seen(), sorted(secrets.known()), load_contacts(folder.path)),
        (options.skip_errors, sources.orders is None, channels and channels.organiser),
        (sources.reply_to, options.mailbox is None),
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
