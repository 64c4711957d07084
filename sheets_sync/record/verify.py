"""D4: checking every die against its key, and every key against its hash. It needs no secret."""

from collections.abc import Iterator

from rules.dice import key_hash
from rules.events import Event
from rules.words import turn_name
from sheets_sync.record.codec import Record
from sheets_sync.record.entries import ClosingEntry, Correction, Entry, Interim, Override
from sheets_sync.record.history import ClosedTurn, History, UnpackedEntry
from sheets_sync.rulesets.wording import Reader


class Audit:
    """What is found in every closing, even those that were taken back or corrected."""

    def __init__(self, record: Record, history: History) -> None:
        turns = enumerate(history.closings)
        events = (e for turn, c in turns for e in (*history.interim_events(turn), *c.events))
        rolls = [roll for event in events for roll in event.rolls]
        # The counts are of the turns that stand.
        self.table_dice = sum(roll.typed for roll in rolls)
        self.dice = sum(len(roll.faces) for roll in rolls) - self.table_dice
        self.keys = len(history.closings[1:])

        self.faults: list[str] = []
        self.overrides: list[str] = []
        self._hashes: dict[int, str] = {}
        self._keys: dict[int, str] = {}
        self._unchecked: list[Event] = []  # a live draft's dice wait for set-up to show its key
        for entry in record.entries:
            self._check(entry)

    def _check(self, entry: Entry) -> None:
        match entry:
            case Interim():
                self._unchecked += UnpackedEntry(entry).events
            case Override():  # a new secret changes every key that has not been shown
                self.overrides.append(entry.text)
                self._hashes = {t: hash for t, hash in self._hashes.items() if t <= entry.turn}
                if entry.key_hash:
                    self._hashes[entry.turn] = entry.key_hash
                self._unchecked = []
            case Correction():
                for closing in entry.closings:
                    self._check(closing)
            case ClosingEntry():
                self.faults += [*self._broken_promises(entry), *self._wrong_dice(entry)]
                self._unchecked = []

    def _broken_promises(self, closing: ClosingEntry) -> Iterator[str]:
        """A sentence for each that this closing breaks. Its own are noted."""
        turn, name, next_hash = closing.turn, turn_name(closing.turn), closing.next_key_hash
        if turn and self._hashes.get(turn) != key_hash(bytes.fromhex(closing.key)):
            yield f"The key of {name} does not match the hash shown before it."
        if self._keys.setdefault(turn, closing.key) != closing.key:
            yield f"The key of {name} changed when it was closed again."
        if next_hash and self._hashes.setdefault(turn + 1, next_hash) != next_hash:
            yield f"The hash of turn {turn + 1}'s key changed when {name} was closed again."

    def _wrong_dice(self, closing: ClosingEntry) -> Iterator[str]:
        closed = ClosedTurn(closing)
        for event in (*self._unchecked, *closed.events):
            faces = tuple(face for roll in event.rolls for face in roll.faces)
            claimed = event.outcome.faces() if event.outcome else None
            if claimed not in (None, faces) or not all(map(closed.dice.made, event.rolls)):
                told = Reader(closed.roster, is_log=True).say(event.wording)
                yield f"These dice do not follow from the key of {turn_name(closing.turn)}: {told}"
