"""A campaign at one moment: its Record, what people have typed, and what follows from the two."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from rules.closing import BetweenClosings
from rules.events import State
from rules.inputs import Inputs
from rules.problems import Problem, Source
from rules.rows import Player, PlayerId
from sheets_sync.base import secrets
from sheets_sync.base.command_text import as_called, spell_out
from sheets_sync.base.errors import NeedsMending, Stop
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.books.own_tabs import RECORD, OwnTabs
from sheets_sync.campaign.codes import Codes
from sheets_sync.campaign.conflicts import spare_tabs, stored_record, stranded_rows
from sheets_sync.campaign.deadlines import open_deadline
from sheets_sync.campaign.review import Review
from sheets_sync.reading.contacts import load_contacts
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.replies import is_mailed_order
from sheets_sync.reading.sources import PUBLIC_SOURCES, Sources, is_secret, with_sources
from sheets_sync.reading.workbook import ParsedWorkbook, read_workbook
from sheets_sync.record.codec import Record, decrypted
from sheets_sync.record.entries import Correction, Entry, Reopening, Taken
from sheets_sync.record.history import History, Incoherent
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.rulesets.views import Views
from sheets_sync.schema.common_settings import SETTINGS_TAB, JobSettings
from sheets_sync.schema.dates import known_zone


class Distrusted(NeedsMending):
    """The Record has failed its check, so nothing is written."""

    def __init__(self, campaign: "Campaign") -> None:
        copy = campaign.folder.backups / campaign.folder.last_seen().copy
        restore = "Restore the workbook from your own latest mail, or from its version history"
        if copy.is_file():
            restore = f"Restore the backup {copy}"
        remedy = (
            f"{restore}, and enter again any rows typed since. To go on with the Record as it is, "
            "which everyone will see in the Log: `campaign run BOOK --accept-record`."
        )
        source = Source(campaign.own_tabs.titles[RECORD], 1)
        self.campaign, self.problem = campaign, source.error("", campaign.record_fault, remedy)
        super().__init__(self.problem.line)


class Campaign:
    """A workbook as it was read, with its Record folded. `after` gives the next moment.

    All of it may be shown to any player, but for `full_review`, `secret_faults`,
    `problems_in_full`, and what comes of the `secret`.
    """

    def __init__(
        self,
        book: Book,
        own_tabs: OwnTabs,
        record: Record,
        history: History,
        sources: Sources,
        parsed: ParsedWorkbook | list[Problem] | None = None,
    ) -> None:
        self.book, self.own_tabs, self.record, self.history = book, own_tabs, record, history
        self.sources, self.folder = sources, BookFolder(book)
        if parsed is None:
            contacts = load_contacts(self.own_folder)
            parsed = read_workbook(InputTabs(book, own_tabs.others), history, contacts)
        self._parsed = parsed

    @classmethod
    def read(cls, book: Book, sources: Sources | None = None) -> "Campaign":
        """The campaign in a book, with the rows of any further sources."""
        book.read()
        return cls.from_snapshot(book, (sources or Sources()).read(book))

    @classmethod
    def from_snapshot(cls, book: Book, sources: Sources) -> "Campaign":
        """The campaign in a book that has been read. Entries that make no sense count as damage."""
        own_tabs = OwnTabs(book, book.titles)
        record = stored_record(own_tabs)
        if own_tabs.show_a_campaign and not (record.entries or record.damage):
            record = Record(damage="it has been deleted, emptied or renamed")
        while record.entries and not _is_signed_here(record):
            try:
                return cls(book, own_tabs, record, History.checked(record.entries), sources)
            except Incoherent:
                record = record.cut_short(f"entry {len(record.entries)} makes no sense")
        return cls(book, own_tabs, record, History(record.entries), sources)

    def after(self, entry: Entry, secret: bytes) -> "Campaign":
        """The campaign with one more entry in its Record. Nothing is written."""
        record = self.record.with_entry(entry).signed(secret)
        # Reading is slow. It comes out the same again unless history is rewritten, or there are
        # faulty rows, which are placed by the turn that is open.
        typed, is_amended = self._parsed, isinstance(entry, Reopening | Correction)
        is_settled = isinstance(typed, ParsedWorkbook) and all(row.row for row in typed.rows)
        parsed = typed if is_settled and not is_amended else None
        history = self.history.after(entry)
        return Campaign(self.book, self.own_tabs, record, history, self.sources, parsed)

    @cached_property
    def own_folder(self) -> Path:
        """Where this computer keeps its contacts and its picture. A copy shares its original's."""
        if self.folder.last_seen().is_real:
            return self.folder.path
        return (self.folder.original(self.record.campaign_id) or self.folder).path

    @property
    def knows_its_rules(self) -> bool:
        """Whether its rule set is known. If not, it has `problems` and little else."""
        return isinstance(self._parsed, ParsedWorkbook)

    @property
    def is_a_campaign(self) -> bool:
        """Whether this is a campaign's workbook at all, and not another named by mistake."""
        tabs = InputTabs(self.book, self.own_tabs.others)
        return self.knows_its_rules or tabs.find(SETTINGS_TAB.title) is not None

    @cached_property
    def parsed(self) -> ParsedWorkbook:
        """What people have typed. Raises `NeedsMending` if the rule set is not known."""
        if not isinstance(self._parsed, ParsedWorkbook):
            raise NeedsMending("\n".join(p.line for p in self._parsed))
        typed, record = self._parsed, self.record
        settings, rows = typed.today.setup.settings, list(typed.rows)
        settings["time_zone"] = settings["time_zone"] or self._zone_if_blank()
        for copy in self.sources.copies:
            rows += stranded_rows(copy, self.book, typed, record, self.history)
        problems = [*typed.problems, *spare_tabs(self.own_tabs, record)]
        return replace(typed, rows=rows, problems=problems)

    @property
    def ruleset(self) -> AnyRuleSet:
        """The rules that it is played by."""
        return self.parsed.ruleset

    @property
    def players_today(self) -> Sequence[Player]:
        """The rows of Players as they are typed now, with their addresses."""
        return self.parsed.today.setup.of(Player) if self.knows_its_rules else ()

    @cached_property
    def secret(self) -> bytes | None:
        """The one that the Record is signed with, if this computer has it."""
        return secrets.find(self.record.knows_secret) if self.record.entries else None

    @property
    def lack_of_secret(self) -> str:
        """What to say if this computer lacks the campaign's secret. Otherwise empty."""
        if self.secret or not (self.record.entries and self.record.secret_mark):
            return ""
        return (
            "This computer lacks the secret that this campaign was signed with. "
            f"{secrets.how_to_get(self.record.knows_secret)} If it is lost, go on with "
            "`campaign run BOOK --new-secret`, which everyone will see in the Log."
        )

    @property
    def record_fault(self) -> str:
        """What is wrong with the Record, if anything. Only its own secret checks its signature."""
        record, last_digest = self.record, self.folder.last_seen().digest
        if record.damage:
            return record.damage_in_words
        if self.secret and not record.is_signed_by(self.secret):
            return "The Record has been edited: its signature does not match."
        if last_digest and last_digest not in record.digests:
            return (
                "The Record is older than the one that this computer last wrote here, or is "
                "another campaign's. Someone may have saved a stale copy over the workbook."
            )
        return ""

    def require_sound(self, *, only_to_show: bool = False) -> None:
        """Refuse a Record that a run would refuse. To be shown, any undamaged one will do."""
        if self.record.damage if only_to_show else self.record_fault:
            raise Distrusted(self)

    @cached_property
    def codes(self) -> Codes | None:
        """The open turn's codes for letters and buttons. None unless players can reply by mail."""
        if not (self.sources.reply_to and self.knows_its_rules and self.secret):
            return None
        fields = [column.field for tab in self.ruleset.turn_tabs for column in tab.columns]
        return Codes(
            self.secret + self.history.salt.encode(),
            self.sources.reply_to,
            self.state.turn,
            self.players_today,
            [*fields, *self.parsed.today.context.tiles.all],
        )

    @cached_property
    def replies_taken(self) -> list[Taken]:
        """The secret part of each of the history's `replies`. It is empty without its secret."""
        locked = (entry.locked for entry in self.history.replies)
        return [decrypted(text, self.secret or b"", Taken) or Taken() for text in locked]

    @cached_property
    def review(self) -> Review:
        """The open turn held against the rules, as far as the public sources show it."""
        return Review(with_sources(self.parsed, self.history, PUBLIC_SOURCES), self.history)

    @cached_property
    def full_review(self) -> Review:
        """M8: the review with the secret sources too, which is what a closing goes by."""
        standing = self.replies_taken[self.history.replies_undone :]
        mailed = [order for taken in standing for order in taken.orders]
        secret = self.sources.secret(self.history, mailed)
        if not secret:
            return self.review
        sources = [*PUBLIC_SOURCES, *secret]
        return Review(with_sources(self.parsed, self.history, sources), self.history)

    @cached_property
    def secret_faults(self) -> dict[Problem, PlayerId | None]:
        """M8: the problems that only the secret rows show, each with whose row it is, if known.

        Those of an order by mail are not among them, as not even the organiser hears of one.
        """
        if not self.knows_its_rules or self.full_review is self.review:
            return {}
        full, known = self.full_review, set(self.review.problems)
        owners = {row.source.place: row.player for row in full.parsed.rows if is_secret(row.source)}
        new = (p for p in full.problems if p not in known and not is_mailed_order(p))
        return {p: owners.get(p.place) for p in new if p.is_error or is_secret(p)}

    @cached_property
    def problems(self) -> list[Problem]:
        """All that is wrong, errors first. One notice stands for any `secret_faults`."""
        if not self.secret_faults:
            return self.problems_in_full
        blocking = (*self.full_review.setup_errors, *self.full_review.row_errors)
        nowhere = Source("Secret orders", 1)
        report = nowhere.error if self.secret_faults.keys() & blocking else nowhere.warning
        who = "Only its player and the organiser are told what it is."
        notice = report("", "There is a fault in the secret orders (M8).", who)
        return sorted([*self.review.problems, notice], key=lambda problem: not problem.is_error)

    @property
    def problems_in_full(self) -> list[Problem]:
        """The problems for the organiser's eyes alone: the secret ones in place of their notice."""
        if not isinstance(self._parsed, ParsedWorkbook):
            return self._parsed
        return sorted([*self.review.problems, *self.secret_faults], key=lambda p: not p.is_error)

    @cached_property
    def state(self) -> State:
        """Where the campaign stands, with any live challenges that are on Results so far."""
        return self.review.state_shown if self.history.ruleset else self.history.state

    @property
    def has_a_live_draft(self) -> bool:
        """J15: whether set-up is still to be done, and is to wait for players' picks."""
        if not self.knows_its_rules or self.history.is_reopened:
            return False
        return self.ruleset.live(self.review.state, self.inputs).is_drafting

    @cached_property
    def live(self) -> BetweenClosings[Any, Any]:
        """How any live draft or live challenges stand."""
        return self.ruleset.live(self.state, self.inputs)

    @cached_property
    def next_pick(self) -> PlayerId | None:
        """J15: whom a live draft is waiting for."""
        return self.live.next_pick() if self.history.ruleset else None

    @cached_property
    def next_challenger(self) -> PlayerId | None:
        """J14: whose challenge is waited for."""
        return self.live.next_challenger() if self.history.ruleset else None

    @property
    def inputs(self) -> Inputs[Any]:
        """Today's set-up, and the open turn's shared rows that have no error."""
        return self.review.inputs

    @cached_property
    def active_players(self) -> list[PlayerId]:
        """Those who have joined and have not left."""
        return self.inputs.roster.active(self.state, self.state.turn)

    @cached_property
    def views(self) -> Views:
        """The rule set's account of the campaign."""
        return self.ruleset.views(self.state, self.inputs)

    @cached_property
    def job_settings(self) -> JobSettings:
        """The settings that are about deadlines and mail, not about the rules."""
        return self.parsed.today.setup.job_settings if self.knows_its_rules else JobSettings()

    @cached_property
    def deadline(self) -> datetime | None:
        """The open turn's, if it has one."""
        return open_deadline(self.job_settings, self.history)

    @property
    def deadline_in_seconds(self) -> int | None:
        """The deadline as the Record and the home folder keep it."""
        return int(self.deadline.timestamp()) if self.deadline else None

    @property
    def name(self) -> str:
        """Its Campaign name, or else its rule set's."""
        title = self.ruleset.title if self.knows_its_rules else "Campaign"
        return self.job_settings.campaign_name or title

    @property
    def book_name(self) -> str:
        """The workbook as players are shown it. Its folder is this computer's business."""
        return self.book.link or Path(self.book.place).name

    @property
    def stage(self) -> str:
        """How far the campaign has got, such as "turn 2 of 5"."""
        turn, phase = self.state.turn, self.state.phase
        if phase == "open":
            return f"turn {turn} of {max(turn, self.inputs.settings.turns)}"
        stages = {"setup": "before set-up", "playoff": f"turn {turn}, a play-off"}
        return stages.get(phase, "finished")

    def report(self, problems: Sequence[Problem]) -> dict[str, Any]:
        """The JSON of `status` and `run`, with these problems. It has nothing of secret orders."""
        ruleset = self.ruleset if self.knows_its_rules else None
        spelt = partial(spell_out, book=self.book.name, program=as_called())
        return {
            "rules": ruleset.key if ruleset else None,
            "phase": self.state.phase,
            "turn": self.state.turn,
            "deadline": self.deadline.isoformat() if self.deadline else None,
            "winners": [],
            "problems": [
                {"level": p.level, "cell": p.cell, "message": spelt(p.text)} for p in problems
            ],
            **(ruleset.views(self.review.state_shown, self.inputs).report() if ruleset else {}),
        }

    def with_orders(self, text: str) -> str:
        """M8: a message for the organiser, with --orders in its commands if they need it."""
        return self.sources.named_in(text, self.history)

    def _zone_if_blank(self) -> str:
        """R8: the zone that a campaign has had so far. A new one takes its workbook's."""
        set_ups = (closed.setup for closed in reversed(self.history.every_closing_of(0)))
        if recorded := self.history.setup() or next(set_ups, None):
            return recorded.job_settings.time_zone
        return known_zone(self.book.time_zone())


def _is_signed_here(record: Record) -> bool:
    try:
        return secrets.find(record.is_signed_by) is not None
    except Stop:  # looking at a campaign needs no home folder
        return False
