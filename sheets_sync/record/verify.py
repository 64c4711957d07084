"""D4: checking every die against its key, and every key against its hash. It needs no secret."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rules.dice import Dice, key_hash
from rules.words import turn_name
from sheets_sync.record.codec import Record
from sheets_sync.record.entries import Closing, Correction, Override
from sheets_sync.record.history import Closed


@dataclass
class Audit:
    dice: int = 0
    table_dice: int = 0
    keys: int = 0
    faults: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)


def audit(record: Record) -> Audit:
    """Closings that were taken back or corrected are checked too."""
    result = Audit()
    promised: dict[int, str] = {}
    shown: dict[int, str] = {}
    for entry in record.entries:
        if isinstance(entry, Override):
            result.overrides.append(entry.text)
            if entry.key_hash:
                promised[entry.turn] = entry.key_hash
        closings = entry.closings if isinstance(entry, Correction) else [entry]
        for closing in (closing for closing in closings if isinstance(closing, Closing)):
            name, key = turn_name(closing.turn), bytes.fromhex(closing.key)
            if closing.turn and promised.get(closing.turn) != key_hash(key):
                result.faults.append(f"The key of {name} does not match the hash shown before it.")
            if shown.setdefault(closing.turn, closing.key) != closing.key:
                result.faults.append(f"The key of {name} changed when it was closed again.")
            result.keys += closing.turn > 0
            result.faults += _wrong_dice(closing, result)
            if closing.next_key_hash:
                promised[closing.turn + 1] = closing.next_key_hash
    return result


def _wrong_dice(closing: Closing, result: Audit) -> Iterator[str]:
    dice = Dice(bytes.fromhex(closing.key))
    for event in Closed(closing).events:
        faces = tuple(face for roll in event.rolls for face in roll.faces)
        typed = sum(roll.typed for roll in event.rolls)
        result.dice += len(faces) - typed
        result.table_dice += typed
        claimed = event.outcome.faces() if event.outcome else None
        if claimed not in (None, faces) or not all(map(dice.made, event.rolls)):
            yield (
                f"These dice do not follow from the key of {turn_name(closing.turn)}: {event.text}"
            )
