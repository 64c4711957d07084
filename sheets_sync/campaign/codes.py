"""The code in the subject of each letter and button, which alone says who is speaking.

    Joura: I beat Eve [c4kq2m7x 5ohw…]

The first word is the campaign's, for a mailbox to be searched by. The second is a hint at the
player, a signature, and the turn with whatever the button says. Those are enciphered with a stream
drawn from the signature, as in SIV, whose standard form would double the length of a letter's code.
"""

import hmac
import re
from base64 import b32decode, b32encode
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from hashlib import shake_256
from typing import NamedTuple
from urllib.parse import quote
from zlib import crc32

import msgspec

from rules.rows import Player, PlayerId
from rules.words import turn_name

Cells = Mapping[str, str | int | Sequence[str | int]]
"""What a button says, by field. Each value is a player's id, a tile, or anything as it is typed."""

_HINT, _SIGNATURE = 2, 8  # bytes
_ORDER_BYTES = 28  # an order is padded to a multiple of this, so that its length tells nothing
_LONGEST_TEXT = 100  # Outlook cuts a subject at 255 characters
_Content = tuple[int, bool, list[list[str | int]]]


class Code(NamedTuple):
    """What a genuine code says."""

    tag: str
    player: PlayerId
    turn: int
    is_order: bool
    cells: dict[str, str]
    """A button's, by field, as they would be typed. A letter's code has none."""
    signature: str


class Codes:
    """Makes and reads one campaign's codes."""

    def __init__(
        self,
        secret: bytes,
        reply_to: str,
        turn: int,
        players: Iterable[Player],
        words: Iterable[str],
    ) -> None:
        """Make codes for this turn.

        `words` are those that buttons often say, such as tiles, for which a number can stand.
        """
        self._key = hmac.digest(secret, b"codes", "sha256")
        self._reply_to, self._turn = reply_to, turn
        self._players = {player.id: player for player in players}
        self._words = {_number(word): word for word in (*words, *self._players)}
        self.tag = "c" + _spelt(hmac.digest(self._key, b"tag", "sha256"))[:7]
        """The word that all of this campaign's codes begin with."""

    @property
    def fingerprint(self) -> str:
        """Differs whenever other codes would be genuine."""
        signatures = (self._sign(player, b"") for player in self._players)
        return shake_256(b"".join(sorted(signatures))).hexdigest(8)

    def mark_of(self, player: PlayerId) -> str:
        """Differs whenever this player's earlier buttons would not work."""
        return self._sign(player, self._reply_to.lower().encode())[:4].hex()

    def for_turn(self, turn: int) -> "Codes":
        """The same campaign's codes for another turn."""
        codes = copy(self)
        codes._turn = turn
        return codes

    def for_a_trial(self) -> "Codes":
        """Codes that look the same and count for nothing, for a letter that is sent elsewhere."""
        codes = copy(self)
        codes._key, codes.tag = b"", "ctrial"
        return codes

    def subject(self, player: PlayerId, text: str) -> str:
        """The subject of a letter that this player can answer."""
        return self._coded(player, text, {}, is_order=False)

    def game_link(self, player: PlayerId, text: str, cells: Cells, body: str = "") -> str:
        """A mailto link that reports a game, with `text` as its subject.

        `body` may have lines to fill in, such as "Score: ". With no `cells`, they say it all.
        """
        return self._link(self._coded(player, text, cells, is_order=False), body)

    def order_link(self, player: PlayerId, cells: Cells, body: str = "") -> str:
        """A mailto link that gives an order. Nothing in it spells out the `cells`."""
        text = f"My order for {turn_name(self._turn)}"
        return self._link(self._coded(player, text, cells, is_order=True), body)

    def read(self, subject: str) -> Code | None:
        """The code in a subject. None if it has none that is genuine today."""
        # Mail programs fold a long subject anywhere.
        found = re.search(rf"{self.tag}([a-z2-7]+)", "".join(subject.lower().split()))
        hint, signature, plain = self._opened(found[1] if found else "")
        for player in self._players:
            if _hint(player) == hint and hmac.compare_digest(self._sign(player, plain), signature):
                turn, is_order, said = msgspec.msgpack.decode(plain.lstrip(b"\0"), type=_Content)
                cells = dict(map(self._unpacked, said))
                return Code(self.tag, player, turn, is_order, cells, signature.hex())
        return None

    def renewed(self, text: str, player: PlayerId) -> str:
        """A letter of ours, with each code in it signed afresh for its player's new address."""

        def signed_afresh(found: re.Match[str]) -> str:
            *_, plain = self._opened(found[2])
            return found[1] + self._sealed(player, plain)

        return re.sub(rf"({self.tag}(?: |%20))([a-z2-7]+)", signed_afresh, text)

    def _coded(self, player: PlayerId, text: str, cells: Cells, *, is_order: bool) -> str:
        said = []
        for field, value in cells.items():
            values = [value] if isinstance(value, str | int) else value
            said.append([self._packed(str(word)) for word in (field, *values)])
        plain = msgspec.msgpack.encode((self._turn, is_order, said))
        if is_order:
            plain = bytes(-len(plain) % _ORDER_BYTES) + plain
        return f"{text[:_LONGEST_TEXT]} [{self.tag} {self._sealed(player, plain)}]"

    def _sealed(self, player: PlayerId, plain: bytes) -> str:
        signature = self._sign(player, plain)
        return _spelt(_hint(player) + signature + self._enciphered(plain, signature))

    def _opened(self, code: str) -> tuple[bytes, bytes, bytes]:
        """A code's hint, its signature and what it says. All are empty if it is misspelt."""
        with suppress(ValueError):
            data = b32decode(code.upper() + "=" * (-len(code) % 8))
            if _spelt(data) == code:
                hint, signature = data[:_HINT], data[_HINT : _HINT + _SIGNATURE]
                return hint, signature, self._enciphered(data[_HINT + _SIGNATURE :], signature)
        return b"", b"", b""

    def _packed(self, word: str) -> str | int:
        return _number(word) if len(word) > 4 and self._words.get(_number(word)) == word else word

    def _unpacked(self, packed: list[str | int]) -> tuple[str, str]:
        """A field, and its value as it would be typed today."""
        field, *words = (self._words.get(w, "?") if isinstance(w, int) else w for w in packed)
        names = (self._players[w].name if w in self._players else w.strip() for w in words)
        return field, ", ".join(names)

    def _sign(self, player: PlayerId, plain: bytes) -> bytes:
        """It covers the player's address, so that a new one ends their old codes."""
        address = self._players[player].email.strip().lower()
        signed = msgspec.msgpack.encode((player, address, plain))
        return hmac.digest(self._key, signed, "sha256")[:_SIGNATURE]

    def _enciphered(self, data: bytes, signature: bytes) -> bytes:
        stream = shake_256(self._key + signature).digest(len(data))
        return bytes(a ^ b for a, b in zip(data, stream, strict=True))

    def _link(self, subject: str, body: str) -> str:
        # Not urlencode, whose + for a space Apple Mail shows as a plus.
        link = f"mailto:{quote(self._reply_to, safe='@')}?subject={quote(subject, safe='')}"
        lines = body.replace("\n", "\r\n")
        return f"{link}&body={quote(lines, safe='')}" if body else link


def _number(word: str) -> int:
    return crc32(word.encode(errors="replace"))


def _hint(player: PlayerId) -> bytes:
    return _number(player).to_bytes(4)[:_HINT]


def _spelt(data: bytes) -> str:
    return b32encode(data).decode().rstrip("=").lower()
