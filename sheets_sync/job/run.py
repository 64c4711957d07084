"""The weekly job: set up, close what is due, redraw, and mail."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from rules.problems import Problem
from sheets_sync.base import limits, secrets
from sheets_sync.base.errors import NeedsMending, TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder, LastSeen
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
from sheets_sync.delivery.sending import Delivery
from sheets_sync.job.closing import close_open_turn
from sheets_sync.job.live import live_step
from sheets_sync.job.replies import OpenMailbox, fetch
from sheets_sync.job.saving import save_and_send
from sheets_sync.job.trust import distrust, record_fault, trusted
from sheets_sync.news.rendering import Rendering
from sheets_sync.reading.sources import Sources
from sheets_sync.record.entries import ClosingEntry, Entry, Postponement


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
    delivery: Delivery = field(default_factory=Delivery)
    has_drawn_picture: bool = False
    from_the_mailbox: Sequence[str] = ()
    """Sentences on the replies that it took."""

    @property
    def closings(self) -> list[ClosingEntry]:
        """The turns that it closed."""
        return [entry for entry in self.added if isinstance(entry, ClosingEntry)]

    @property
    def problems(self) -> list[Problem]:
        """The problems that stand, and those of the turns that it closed."""
        return self._with_noted(self.campaign.problems)

    @property
    def problems_in_full(self) -> list[Problem]:
        """The same for the organiser's eyes alone, with the faults in secret orders."""
        return self._with_noted(self.campaign.problems_in_full)

    @property
    def exit_status(self) -> int:
        """1 if errors hold the turn open, 3 if mail is still owed, and otherwise 0."""
        if self.stopped and self.stopped.errors:
            return NeedsMending.exit_status
        return TryLater.exit_status if self.delivery.failure else 0

    def _with_noted(self, problems: Sequence[Problem]) -> list[Problem]:
        noted = (noted.problem for closing in self.closings for noted in closing.warnings)
        return list(dict.fromkeys((*problems, *noted)))


def run(book: Book, options: Options) -> Run:
    """Read the workbook, and do all that is due."""
    with guarded(book, options) as book_folder:
        return run_campaign(Campaign.read(book, options.sources), book_folder, options)


@contextmanager
def guarded(book: Book, options: Options) -> Iterator[BookFolder]:
    """Hold the workbook's lock. If the run stops, tell the organiser and send what is owed."""
    book_folder = BookFolder(book)
    with book_folder.locked():
        try:
            yield book_folder
        except Exception as error:
            if options.channels:
                from sheets_sync.job.alerts import after_stall

                is_attended = options.confirm is not None
                after_stall(
                    error, book, book_folder, options.channels, options.now, is_attended=is_attended
                )
            raise


def run_campaign(before: Campaign, book_folder: BookFolder, options: Options) -> Run:
    """Do all that is due in a campaign that has just been read. The caller holds the lock."""
    if not before.is_a_campaign and not before.record.damage:
        if fault := record_fault(before, book_folder, None):
            raise distrust(before, book_folder, fault)
        return Run(before, stopped=verdict(before, options.now))
    campaign, secret = trusted(
        before,
        book_folder,
        options.now,
        accept_record=options.accept_record,
        new_secret=options.new_secret,
    )
    fetched = fetch(campaign, options.mailbox, book_folder, options.now)
    campaign, stopped = fetched.campaign, fetched.hold
    if not stopped:
        campaign, stopped = _advance(campaign, secret, options, book_folder.last_seen())
    added = campaign.record.entries[len(before.record.entries) :]
    if added:
        secrets.keep(secret)
    rendering = Rendering(campaign)
    answers = fetched.answers.mailing(campaign) if fetched.answers else None
    saved = save_and_send(
        before,
        rendering,
        book_folder,
        options.channels,
        options.now,
        stopped,
        options.patience,
        answers,
    )
    fetched.settle(book_folder)
    has_drawn_picture = rendering.has_drawn_picture
    return Run(
        campaign, added, stopped, saved.backup, saved.delivery, has_drawn_picture, fetched.lines
    )


def _advance(
    campaign: Campaign, secret: bytes, options: Options, memo: LastSeen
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
        if declined := _declined(campaign, options, memo):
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


def _declined(campaign: Campaign, options: Options, memo: LastSeen) -> Verdict | None:
    """Ask before closing a turn that lacks something. The verdict, if the answer is no."""
    if options.through is not None or campaign.deadline:
        return None
    turn = campaign.state.turn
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
