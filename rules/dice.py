"""D1, D3, D4: dice that follow from a key and from what they are rolled for, and nothing else."""

import hashlib
import hmac
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rules.rows import PlayerId, Tile


class Roll(NamedTuple):
    """Dice that were rolled together, and what for."""

    purpose: str
    faces: tuple[int, ...]
    sides: int = 6
    typed: int = 0
    """How many of the faces, from the first, were rolled at the table."""

    @property
    def total(self) -> int:
        return sum(self.faces)

    def __str__(self) -> str:
        faces = "+".join(map(str, self.faces))
        if not self.typed:
            return faces
        mark = "table dice" if self.typed == len(self.faces) else "the first a table die"
        return f"{faces} ({mark})"


class Dice:
    """The dice that follow from one key."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    def face(self, purpose: str, die: int, sides: int) -> int:
        """One die of a roll. 256 bits modulo its sides are even to within one part in 2**230."""
        digest = hmac.digest(self._key, f"{purpose}\n{die}".encode(), "sha256")
        return int.from_bytes(digest) % sides + 1

    def roll(
        self, *purpose: object, count: int = 1, sides: int = 6, table: deque[int] | None = None
    ) -> Roll:
        """A roll for this purpose. Faces waiting in `table` are used before any is rolled (D2)."""
        label = "\n".join(map(str, purpose))
        faces = [table.popleft() for _ in range(min(count, len(table)))] if table else []
        typed = len(faces)
        faces += [self.face(label, die, sides) for die in range(typed, count)]
        return Roll(label, tuple(faces), sides, typed)

    def made(self, roll: Roll) -> bool:
        """Whether every face that the job rolled is the one that this key gives."""
        rolled = enumerate(roll.faces[roll.typed :], roll.typed)
        are_right = (self.face(roll.purpose, die, roll.sides) == face for die, face in rolled)
        return roll.sides > 0 and all(are_right)


def closing_key(secret: bytes, salt: str, turn: int) -> bytes:
    return hmac.digest(secret, f"key\n{salt}\n{turn}".encode(), "sha256")


def key_hash(key: bytes) -> str:
    """The hash of the key as the Log prints it, so that any SHA-256 tool can check it."""
    return hashlib.sha256(key.hex().encode()).hexdigest()


def roll_off(
    players: Sequence[PlayerId], roll: Callable[[PlayerId, int], Roll]
) -> dict[PlayerId, tuple[Roll, ...]]:
    """D3: highest first, with each player's rolls. The tied roll again, among themselves."""
    rolls: dict[PlayerId, list[Roll]] = {player: [] for player in players}
    ranked: list[PlayerId] = []
    ties = [list(players)]  # the highest last
    while ties:
        tied = ties.pop()
        if len(tied) < 2:
            ranked += tied
            continue
        by_total: dict[int, list[PlayerId]] = {}
        for player in tied:
            rolls[player].append(roll(player, len(rolls[player]) + 1))
            by_total.setdefault(rolls[player][-1].total, []).append(player)
        ties += (by_total[total] for total in sorted(by_total))
    return {player: tuple(rolls[player]) for player in ranked}


def draw_lot(tiles: Sequence[Tile], dice: Dice, *purpose: object) -> tuple[Tile, list[Roll]]:
    """One of the tiles, and the roll that chose it if there was a choice."""
    if len(tiles) == 1:
        return tiles[0], []
    lot = dice.roll(*purpose, sides=len(tiles))
    return tiles[lot.total - 1], [lot]


def rolled(rolls: Sequence[Roll]) -> str:
    """A roll-off in words: "3+4 = 7, a tie, then 1+2 = 3"."""
    return ", a tie, then ".join(f"{r} = {r.total}" if len(r.faces) > 1 else str(r) for r in rolls)
