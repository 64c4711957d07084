"""The Record as lines of text that survive Excel, LibreOffice and Google.

Plain JSON does not survive them, so each entry is zlib in base64, cut into pieces that fit a cell.
Secret orders (M8) are kept in it encrypted, so that only the organiser's secret can read them.
"""

import base64
import hashlib
import hmac
import os
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec

from sheets_sync.base.errors import Unusable
from sheets_sync.record.entries import Entry, without_any_address

FORMAT = 3
"""The one that is written. Every older one is read."""
_PIECE = 30_000
_LARGEST_RECORD = 200 * 1024 * 1024  # unpacked
_LOCK, _NONCE_BYTES = b"locked rows", 12
_BLOCK = 256  # padded to a multiple of this, so that the length does not tell what was ordered
_NO_ENTRIES = hashlib.sha256(b"").hexdigest()
_SEAL = re.compile(rf"([0-9a-f]{{64}}):([0-9a-f]{{16}}):([0-9a-f]{{64}})|{_NO_ENTRIES}::")
T = TypeVar("T")


@dataclass(frozen=True)
class Record:
    """The entries, and the seal that vouches for them."""

    entries: tuple[Entry, ...] = ()
    texts: tuple[str, ...] = ()
    """Each entry as it was first written, so that its digest never changes."""
    digests: tuple[str, ...] = (_NO_ENTRIES,)
    """Of the Record after each entry. Each covers the one before."""
    secret_mark: str = ""
    """Tells a different secret from an edited Record."""
    signature: str = ""
    damage: str = ""
    """Why it is not what was sealed. `entries` then holds those that could be read."""

    @property
    def digest(self) -> str:
        """A hash of all the entries."""
        return self.digests[-1]

    @property
    def campaign_id(self) -> str:
        """The same in every copy of one campaign, however far it has got. Empty before set-up."""
        return self.digests[1] if self.entries else ""

    @property
    def damage_in_words(self) -> str:
        """The damage, as a sentence."""
        return f"The Record is not as campaign left it: {self.damage}."

    def with_entry(self, entry: Entry) -> "Record":
        """The Record with one more entry. It must be signed again."""
        data = msgspec.json.encode(entry)
        if _may_hold_an_address(data):
            entry = without_any_address(entry, self.entries)
            data = msgspec.json.encode(entry)
        return self._extended(entry, base64.b64encode(zlib.compress(data)).decode())

    def signed(self, secret: bytes) -> "Record":
        """The Record with a fresh seal."""
        mark, signature = self._seal(secret)
        return replace(self, secret_mark=mark, signature=signature, damage="")

    def knows_secret(self, secret: bytes) -> bool:
        """Whether this is the secret that it was sealed with."""
        return self._seal(secret)[0] == self.secret_mark

    def is_signed_by(self, secret: bytes) -> bool:
        """Whether this secret sealed it, with just these entries."""
        return self._seal(secret)[1] == self.signature

    def cut_short(self, damage: str) -> "Record":
        """The Record without its last entry, for this reason."""
        entries, texts, digests = self.entries[:-1], self.texts[:-1], self.digests[:-1]
        return replace(self, entries=entries, texts=texts, digests=digests, damage=damage)

    def lines(self) -> list[str]:
        """The text of the Record tab, one line to a cell."""
        lines = [f"format:{FORMAT}", f"seal:{self.digest}:{self.secret_mark}:{self.signature}"]
        for text in self.texts:
            for start in range(0, len(text), _PIECE):
                lines.append(f"{'more' if start else 'entry'}:{text[start : start + _PIECE]}")
        return lines

    def _extended(self, entry: Entry, text: str) -> "Record":
        digest = hashlib.sha256((self.digest + text).encode()).hexdigest()
        entries, texts = (*self.entries, entry), (*self.texts, text)
        return replace(self, entries=entries, texts=texts, digests=(*self.digests, digest))

    def _seal(self, secret: bytes) -> tuple[str, str]:
        mark = hmac.digest(secret, b"mark", "sha256")[:8]
        return mark.hex(), hmac.digest(secret, f"record\n{self.digest}".encode(), "sha256").hex()


def decode(lines: Iterable[object]) -> Record:
    """The Record in these lines, with any damage noted. Refuses a newer format."""
    parts: dict[str, list[str]] = {"format": [], "seal": [], "entry": []}
    damage = ""
    for line in lines:
        label, _, text = str(line).strip().partition(":")
        if label == "more" and parts["entry"]:
            parts["entry"][-1] += text
        elif label in parts:
            parts[label].append(text)
        else:
            damage = "something has been typed into it"
    for text in parts["format"]:
        if re.fullmatch("[0-9]{1,8}", text) and int(text) > FORMAT:
            raise Unusable(
                f"The Record has format {int(text)}, and this version of campaign reads up to "
                f"format {FORMAT}. Please upgrade campaign; the workbook has not been touched."
            )

    record, room = Record(), _LARGEST_RECORD
    for text in parts["entry"]:
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(text, validate=True), room)
            entry = msgspec.json.decode(data, type=Entry)
            if _may_hold_an_address(data):  # as older formats could, which is not to be repeated
                entry = without_any_address(entry, record.entries)
            record = record._extended(entry, text)
            room = max(1, room - len(data))
        except (ValueError, zlib.error, msgspec.MsgspecError, RecursionError):
            damage = f"entry {len(record.entries) + 1} cannot be read"
            break
    version = "\n".join(parts["format"])
    seal = _SEAL.fullmatch("\n".join(parts["seal"]))
    if not seal or version not in map(str, range(1, FORMAT + 1)):
        return replace(record, damage=damage or "its first lines are missing or changed")
    digest, mark, signature = seal[0].split(":")
    if digest != record.digest:
        damage = damage or "entries have been changed or removed"
    return replace(record, secret_mark=mark, signature=signature, damage=damage)


def _may_hold_an_address(data: bytes) -> bool:
    return b"@" in data or b"%40" in data


def encrypted(value: object, secret: bytes) -> str:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM  # few runs need it

    plain, nonce = msgspec.json.encode(value), os.urandom(_NONCE_BYTES)
    plain += b" " * (-len(plain) % _BLOCK)
    cipher = AESGCM(hmac.digest(secret, _LOCK, "sha256"))
    return base64.b64encode(nonce + cipher.encrypt(nonce, plain, None)).decode()


def decrypted(text: str, secret: bytes, kind: type[T]) -> T | None:
    """What `encrypted` was given. None if that was with another secret."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    cipher = AESGCM(hmac.digest(secret, _LOCK, "sha256"))
    try:
        data = base64.b64decode(text)
        plain = cipher.decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return None
    return msgspec.json.decode(plain, type=kind)
