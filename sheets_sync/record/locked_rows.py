"""M8: secret orders, kept in the Record where only the organiser's secret can read them.

Those are the standing ones, which a correction needs as they were, and those that came by mail.
"""

import base64
import hmac
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import msgspec

from rules.rows import TurnRow
from sheets_sync.record.entries import StoredRows, store_rows
from sheets_sync.record.history import ClosedTurn

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

T = TypeVar("T")
_NONCE_BYTES = 12
_BLOCK = 256  # padded to a multiple of this, so that the length does not tell what was ordered


def lock(rows: Sequence[TurnRow], secret: bytes) -> str:
    """The rows, encrypted, as text."""
    return encrypted(store_rows(rows), secret) if rows else ""


def unlock(closed: ClosedTurn, secret: bytes) -> list[TurnRow] | None:
    """The rows that this closing locked away, or None if the secret has changed since."""
    if not closed.entry.locked_rows:
        return []
    stored = decrypted(closed.entry.locked_rows, secret, StoredRows)
    if stored is None:
        return None
    return ClosedTurn(msgspec.structs.replace(closed.entry, rows=stored)).rows_of(TurnRow)


def encrypted(value: object, secret: bytes) -> str:
    plain = msgspec.json.encode(value)
    plain += b" " * (-len(plain) % _BLOCK)
    nonce = os.urandom(_NONCE_BYTES)
    return base64.b64encode(nonce + _cipher(secret).encrypt(nonce, plain, None)).decode()


def decrypted(text: str, secret: bytes, kind: type[T]) -> T | None:
    """What `encrypted` was given. None if that was with another secret."""
    from cryptography.exceptions import InvalidTag

    try:
        data = base64.b64decode(text)
        plain = _cipher(secret).decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return None
    return msgspec.json.decode(plain, type=kind)


def _cipher(secret: bytes) -> "AESGCM":
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(hmac.digest(secret, b"locked rows", "sha256"))
