"""What the Record adds up to: the closings that stand, their keys, and the state."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Generic, TypeVar

import msgspec

from rules.dice import Dice
from rules.events import Event, GameResult, Outcome, State
from rules.inputs import Roster, RowT
from rules.rows import Player, PlayerId, Row, TurnRow
from sheets_sync import rulesets
from sheets_sync.base.errors import Unusable
from sheets_sync.record import entries as stored
from sheets_sync.record.codec import decrypted
from sheets_sync.record.entries import ClosingEntry, Entry, Interim, StepEntry
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.schema.common_settings import JobSettings

EntryT = TypeVar("EntryT", bound=StepEntry, covariant=True)


class Incoherent(Exception):
    """The entries can be read, but no campaign could have made them."""


class UnpackedEntry(Generic[EntryT]):
    """An entry with its rows and events turned back into what the rules take."""

    def __init__(self, entry: EntryT) -> None:
        if entry.rules not in rulesets.TITLES:
            raise Unusable(
                "The Record is of a rule set that is not known here. Please upgrade campaign."
            )
        self.entry, self.ruleset = entry, rulesets.load(entry.rules)
        self._rows: dict[type[Row], list[Row]] = {}

    @cached_property
    def events(self) -> list[Event]:
        """What happened, in order."""
        events: list[Event] = []
        games: dict[int | None, GameResult] = {}
        for place, e in enumerate(self.entry.events):
            outcome = self._outcome(e)
            if isinstance(outcome, GameResult):
                games[place] = outcome
            told = e.turn, e.wording, e.rule, e.players
            events.append(Event(*told, outcome, e.rolls, e.by_job, e.audience, games.get(e.cause)))
        return events

    @cached_property
    def roster(self) -> Roster:
        """The players, under the names that they then had."""
        return Roster(self.rows_of(Player))

    @cached_property
    def setup(self) -> Setup:
        """The settings and set-up tabs that it went by."""
        kinds = [kind for kind in self.ruleset.row_classes if not issubclass(kind, TurnRow)]
        settings = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in self.entry.settings.items()
        }
        return Setup(
            self.ruleset.default_settings() | settings,
            [row for kind in kinds for row in self.rows_of(kind)],
        )

    def knows(self, players: Iterable[PlayerId]) -> bool:
        """Whether all these were on Players at the time."""
        return all(player in self.roster for player in players)

    def rows_of(self, wanted: type[RowT]) -> list[RowT]:
        """The entry's rows of this class, tab by tab."""
        kinds = [kind for kind in self.ruleset.row_classes if issubclass(kind, wanted)]
        for kind in kinds:
            if kind not in self._rows:
                rows = self.entry.rows.get(kind.stored_as, [])
                self._rows[kind] = [msgspec.convert(row, kind) for row in rows]
        return [row for kind in kinds for row in self._rows[kind] if isinstance(row, wanted)]

    def _outcome(self, event: stored.StoredEvent) -> Outcome | None:
        kinds = self.ruleset.outcomes_by_name
        if event.kind and event.kind not in kinds:
            raise Incoherent(f"there is no outcome {event.kind}")
        return msgspec.convert(event.outcome, kinds[event.kind]) if event.kind else None


Step = UnpackedEntry[StepEntry]


class ClosedTurn(UnpackedEntry[ClosingEntry]):
    """A turn as it closed."""

    def __init__(self, entry: ClosingEntry, before: Sequence[Step] = ()) -> None:
        """`before` are the entries that stood at the time, in order."""
        super().__init__(entry)
        self._before, self.dice = before, Dice(bytes.fromhex(entry.key))

    def state_before(self) -> State:
        """The state that it started from, even if earlier turns have been corrected since."""
        state: State = self.ruleset.state_class()
        return state.apply(event for entry in self._before for event in entry.events)

    def unlock(self, secret: bytes) -> list[TurnRow] | None:
        """M8: its standing secret orders, or None if the secret has changed since."""
        locked = self.entry.locked_rows
        rows = decrypted(locked, secret, stored.StoredRows) if locked else {}
        if rows is None:
            return None
        return ClosedTurn(msgspec.structs.replace(self.entry, rows=rows)).rows_of(TurnRow)

    @property
    def issued(self) -> list[Event]:
        """The events with which it opened the next turn."""
        return [event for event in self.events if event.turn > self.entry.turn]


class History:
    """What the Record's entries add up to, taken in order."""

    def __init__(self, entries: Sequence[Entry] = ()) -> None:
        self.closings: list[ClosedTurn] = []
        """Those that stand, by turn."""
        self.interims: list[UnpackedEntry[Interim]] = []
        """Those that stand, oldest first."""
        self.replies: list[stored.Replies] = []
        self.replies_undone = 0
        """How many of them came before a live draft was begun afresh, which ended their picks."""
        self.is_reopened = False
        """Whether a reopening left the open turn open, so that only --through closes it."""
        self.has_used_secret_orders = False
        """M8: whether a workbook of them has ever been read for a closing or a pick."""
        self.keys: dict[int, bytes] = {}
        """Every key that has been shown. A turn keeps its key, whatever is taken back."""
        self.key_hashes: dict[int, str] = {}
        self.salt = ""
        self.opened_at = 0
        """When the open turn opened."""
        self.postponed_at: int | None = None
        """When the open turn's deadline last moved."""
        self._every_closing: list[ClosedTurn] = []
        for entry in entries:
            self._add(entry)
        self.state = self.state_before(len(self.closings))
        if self.state.last_closed != len(self.closings) - 1:
            raise Incoherent("the events do not lead to the turn that follows the closings")

    @classmethod
    def checked(cls, entries: Sequence[Entry]) -> "History":
        """The history of entries that nobody vouches for. Raises `Incoherent`."""
        try:
            history = cls(entries)
            for closed in history._every_closing:
                # Rows and events are otherwise unpacked only when they are first wanted.
                closed.rows_of(Row)
                closed.ruleset.inputs(closed.setup, issued=closed.events)
                msgspec.convert(closed.setup.settings, closed.ruleset.settings_class)
                msgspec.convert(closed.setup.settings, JobSettings)
            ruleset, setup = history.ruleset, history.setup()
        except msgspec.ValidationError as fault:
            raise Incoherent(fault) from None
        inputs = ruleset.inputs(setup) if ruleset and setup else None
        if inputs and not history.state.fits(inputs.roster, inputs.tiles):
            raise Incoherent("the events name players or tiles that the campaign lacks")
        return history

    def after(self, entry: Entry) -> "History":
        """The history with one more entry. This one stays as it is."""
        later = copy(self)
        vars(later).update({name: copy(value) for name, value in vars(self).items()})
        later._add(entry)
        if isinstance(entry, ClosingEntry) and self.closings:
            later.state = self.state.copy().apply(later.closings[-1].events)
        else:
            later.state = later.state_before(len(later.closings))
        return later

    @property
    def ruleset(self) -> AnyRuleSet | None:
        """The campaign's rule set, once set-up or a live draft has fixed it."""
        return self._latest.ruleset if self._latest else None

    @property
    def mailed_games(self) -> list[stored.MailedGame]:
        """Every report that has come by mail, whether or not it counts."""
        return [game for entry in self.replies for game in entry.games]

    @property
    def waiting_since(self) -> int:
        """When a live draft last moved on, or else when the open turn opened."""
        return self.interims[-1].entry.at if self.interims and not self.closings else self.opened_at

    def state_before(self, turn: int) -> State:
        """The state that this turn's closing starts from."""
        state: State = self.ruleset.state_class() if self.ruleset else State()
        return state.apply(event for entry in self._before(turn) for event in entry.events)

    def interim_events(self, turn: int) -> list[Event]:
        """What happened while this turn was open: a live draft's picks, or late pairings."""
        return [event for step in self.interims if step.entry.turn == turn for event in step.events]

    def roster_in(self, turn: int) -> Roster:
        """The players as this turn's closing named them or, until then, as the latest did."""
        entry = self.closings[turn] if turn < len(self.closings) else self._latest
        return entry.roster if entry else Roster(())

    def every_closing_of(self, turn: int) -> list[ClosedTurn]:
        """Each time that the turn has closed, oldest first, whether or not that still stands."""
        return [closed for closed in self._every_closing if closed.entry.turn == turn]

    def setup(self) -> Setup | None:
        """The set-up tabs as of the latest closing, or as a live draft began."""
        return self._latest.setup if self._latest else None

    def known_players(self) -> list[Player]:
        """The players of every roster that was ever recorded, the one that stands first."""
        entries = filter(None, [self._latest, *reversed(self._every_closing)])
        return list(dict.fromkeys(player for entry in entries for player in entry.rows_of(Player)))

    def seated_players(self) -> list[Player]:
        """Those who have joined, as they were last recorded."""
        players = self._latest.rows_of(Player) if self._latest else []
        return [player for player in players if player.id in self.state.seated]

    @property
    def _latest(self) -> Step | None:
        """The latest entry that has the set-up tabs."""
        return self.closings[-1] if self.closings else next(iter(self.interims), None)

    def _before(self, turn: int) -> list[Step]:
        """The entries that lead up to this turn's closing. A turn's interims precede its own."""
        interims = [step for step in self.interims if step.entry.turn <= turn]
        entries: list[Step] = [*interims, *self.closings[:turn]]
        return sorted(entries, key=lambda each: each.entry.turn)

    def _add(self, entry: Entry) -> None:
        match entry:
            case ClosingEntry():
                self._close(entry)
                self.is_reopened = False
                self.opened_at, self.postponed_at = entry.at, None
            case Interim():
                self._admit(entry)
                self.interims.append(UnpackedEntry(entry))
            case stored.Reopening():
                if self.closings:
                    self.closings.pop()
                    self.is_reopened = True
                else:
                    self.replies_undone = len(self.replies)
                # Taking back set-up takes back its draft, so that the board can be changed.
                self._keep_interims_before(entry.turn + 1 if self.closings else 0)
                self.postponed_at = None
            case stored.Correction():
                self._correct(entry)
            case stored.Replies():
                self.replies.append(entry)
            case stored.Postponement():
                self.postponed_at = entry.at
            case stored.Override(key_hash=str(key_hash)):
                self.key_hashes[entry.turn] = key_hash

    def _close(self, entry: ClosingEntry) -> None:
        self._admit(entry)
        self.closings.append(ClosedTurn(entry, self._before(entry.turn)))
        self._every_closing.append(self.closings[-1])
        self.keys[entry.turn] = bytes.fromhex(entry.key)
        if entry.next_key_hash:
            self.key_hashes[entry.turn + 1] = entry.next_key_hash

    def _correct(self, entry: stored.Correction) -> None:
        if not (self.closings and entry.closings):
            raise Incoherent("there is nothing to correct")
        if not self.closings[-1].entry.next_key_hash:  # it may set a finished campaign going
            self.opened_at = entry.at
        del self.closings[entry.turn :]
        for closing in entry.closings:
            self._close(closing)
        is_running = entry.closings[-1].next_key_hash is not None
        self._keep_interims_before(len(self.closings) + is_running)

    def _keep_interims_before(self, turn: int) -> None:
        self.interims = [step for step in self.interims if step.entry.turn < turn]

    def _admit(self, entry: StepEntry) -> None:
        if entry.turn != len(self.closings) or (self.ruleset and entry.rules != self.ruleset.key):
            raise Incoherent(f"turn {entry.turn} is out of place")
        self.salt = entry.salt
        self.has_used_secret_orders |= entry.secret_orders
