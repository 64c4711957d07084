"""D4: checking every die against its key, and every key against its hash. It needs no secret."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rules.dice import Dice, key_hash
from rules.events import Event
from rules.words import turn_name
from sheets_sync.record.codec import Record
from sheets_sync.record.entries import ClosingEntry, Correction, Entry, Interim, Override
from sheets_sync.record.history import ClosedTurn, History, UnpackedEntry
from sheets_sync.rulesets.wording import Reader


@dataclass
class Audit:
    """What was checked, and what was found. The counts are of the turns that stand."""

    dice: int = 0
    table_dice: int = 0
    keys: int = 0
    faults: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)


def audit(record: Record, history: History) -> Audit:
    """Check every closing, even those that were taken back or corrected."""
    result, keys = _counted(history), _Promises()
    unchecked: list[Event] = []  # a live draft's dice wait for set-up to show its key
    for entry in record.entries:
        if isinstance(entry, Interim):
            unchecked += UnpackedEntry(entry).events
        if isinstance(entry, Override):
            result.overrides.append(entry.text)
            keys.override(entry)
            unchecked = []
        for closing in _closings_in(entry):
            events, unchecked = [*unchecked, *ClosedTurn(closing).events], []
            result.faults += [*keys.broken_by(closing), *_wrong_dice(closing, events)]
    return result


def _counted(history: History) -> Audit:
    turns = enumerate(history.closings)
    events = [e for turn, closed in turns for e in (*history.interim_events(turn), *closed.events)]
    rolls = [roll for event in events for roll in event.rolls]
    typed = sum(roll.typed for roll in rolls)
    rolled = sum(len(roll.faces) for roll in rolls) - typed
    return Audit(dice=rolled, table_dice=typed, keys=len(history.closings[1:]))


class _Promises:
    """The hashes and keys that have been shown so far, by turn."""

    def __init__(self) -> None:
        self._hashes: dict[int, str] = {}
        self._keys: dict[int, str] = {}

    def override(self, entry: Override) -> None:
        """A new secret, which everyone is told about, changes every key not yet shown."""
        self._hashes = {turn: hash for turn, hash in self._hashes.items() if turn <= entry.turn}
        if entry.key_hash:
            self._hashes[entry.turn] = entry.key_hash

    def broken_by(self, closing: ClosingEntry) -> Iterator[str]:
        """A sentence for each promise that this closing breaks. Its own are noted."""
        turn, name, next_hash = closing.turn, turn_name(closing.turn), closing.next_key_hash
        if turn and self._hashes.get(turn) != key_hash(bytes.fromhex(closing.key)):
            yield f"The key of {name} does not match the hash shown before it."
        if self._keys.setdefault(turn, closing.key) != closing.key:
            yield f"The key of {name} changed when it was closed again."
        if next_hash and self._hashes.setdefault(turn + 1, next_hash) != next_hash:
            yield f"The hash of turn {turn + 1}'s key changed when {name} was closed again."


def _closings_in(entry: Entry) -> list[ClosingEntry]:
    if isinstance(entry, Correction):
        return entry.closings
    return [entry] if isinstance(entry, ClosingEntry) else []


def _wrong_dice(closing: ClosingEntry, events: list[Event]) -> Iterator[str]:
    dice = Dice(bytes.fromhex(closing.key))
    for event in events:
        faces = tuple(face for roll in event.rolls for face in roll.faces)
        claimed = event.outcome.faces() if event.outcome else None
        if claimed not in (None, faces) or not all(map(dice.made, event.rolls)):
            told = Reader(ClosedTurn(closing).roster, is_log=True).say(event.wording)
            yield f"These dice do not follow from the key of {turn_name(closing.turn)}: {told}"
