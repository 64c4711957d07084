"""The organiser's mailbox, over IMAP. It is only looked at: no flag changes, and nothing moves."""

import re
import ssl
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email import message_from_bytes, policy
from typing import Any, NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from rules.words import grouped
from sheets_sync.base import limits
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.base.tls import IF_NOT_TRUSTED, tls_context
from sheets_sync.delivery.channels import Server
from sheets_sync.delivery.mail.texts import MOST_BYTES, TextPart, text_parts

_TIMEOUT = 60
_BATCH = 250  # messages, since servers limit the length of a command
_MOST_PARTS = 10
_HEADERS = (
    "Subject Message-ID Date From To Cc In-Reply-To Content-Type Auto-Submitted Return-Path "
    "Precedence List-Id X-Autoreply"
)
_NOT_FOR_REPLIES = {b"\\noselect", b"\\nonexistent", b"\\sent", b"\\drafts"}
_OUTGOING_NAME = re.compile(r"(?i)(.*[./])?(sent( items| mail| messages)?|drafts?)")
_BESIDE_ALL = {b"\\all", b"\\junk", b"\\trash"}
_PASSING = re.compile(r"(?i)unavailable|inuse|try again|too many|temporar")
_WITHOUT = "No turn closes until it can be read. To go on without it, add --no-replies."

Seen = Mapping[str, Sequence[int]]
"""The UIDs that need no further look, by folder and UIDVALIDITY."""


class Envelope(NamedTuple):
    """What is known of a message from its headers."""

    folder: str
    uid: int
    id: str
    """The same for each copy of it."""
    subject: str
    arrived: int
    is_in_a_thread: bool
    """Whether it says which message it answers."""


class Mailbox:
    """A mailbox that is logged in to."""

    def __init__(self, client: IMAPClient, owner: str) -> None:
        self._client, self._owner = client, owner.lower()
        self.seen: dict[str, list[int]] = {}
        """What `search` has come across, to be given to it next time."""

    def search(self, word: str, since: int, seen: Seen) -> list[Envelope]:
        """The messages that people have sent with this word in the subject, oldest first."""
        day = datetime.fromtimestamp(since, UTC).date()
        found: list[Envelope] = []
        for folder in self._folders():
            key = f"{self._client.host} {self._owner} {folder} {self._examine(folder)}"
            # A list of UIDs, not the highest, since Gmail's search can lag behind delivery.
            self.seen[key] = list(self._client.search(["UNDRAFT", "SINCE", day, "SUBJECT", word]))
            unseen = sorted(set(self.seen[key]).difference(seen.get(key, ())))
            asked = ["INTERNALDATE", f"BODY.PEEK[HEADER.FIELDS ({_HEADERS.upper()})]"]
            for uid, items in self._fetch(unseen, asked):
                if envelope := self._envelope(folder, uid, items, word):
                    found.append(envelope)
        return sorted(found, key=lambda envelope: envelope.arrived)

    def texts(self, envelopes: Sequence[Envelope], word: str) -> dict[Envelope, str]:
        """The text of each message that is still there. No attachment is fetched."""
        texts: dict[Envelope, str] = {}
        for folder, theirs in grouped(envelopes, lambda envelope: envelope.folder).items():
            self._examine(folder)
            fetched = self._fetch([envelope.uid for envelope in theirs], ["BODYSTRUCTURE"])
            shapes = {uid: items[b"BODYSTRUCTURE"] for uid, items in fetched}
            pages = self._read({uid: text_parts(shapes[uid], as_html=True) for uid in shapes}, word)
            found = {uid: text for uid, text in pages.items() if text.strip()}
            blank = pages.keys() - found.keys()
            found |= self._read({uid: text_parts(shapes[uid]) for uid in blank}, word)
            texts |= {envelope: found[envelope.uid] for envelope in theirs if envelope.uid in found}
        return texts

    def _read(self, wanted: Mapping[int, Sequence[TextPart]], word: str) -> dict[int, str]:
        """By UID, the whole lines among the first characters of these parts."""
        pieces, texts = dict[tuple[int, TextPart], str](), {}
        places = [(uid, part) for uid, parts in wanted.items() for part in parts[:_MOST_PARTS]]
        for section, theirs in grouped(places, lambda place: place[1].section).items():
            part_of = dict(theirs)
            for uid, items in self._fetch(list(part_of), [f"BODY.PEEK[{section}]<0.{MOST_BYTES}>"]):
                pieces[uid, part_of[uid]] = part_of[uid].text(_content(items), word)
        gone = {uid for uid, part in places if (uid, part) not in pieces}
        for uid in wanted.keys() - gone:
            text = "".join(f"{pieces[uid, part]}\n" for part in wanted[uid][:_MOST_PARTS])
            texts[uid] = text[: limits.REPLY_CHARACTERS + 1].rpartition("\n")[0]
        return texts

    def _folders(self) -> list[str]:
        """Wherever a reply may have been put: by the server, by a filter or by hand."""
        flags_of = {
            str(name): {flag.lower() for flag in flags}
            for flags, _, name in self._client.list_folders()
        }
        has_all = any(b"\\all" in flags for flags in flags_of.values())
        others = (
            name
            for name, flags in flags_of.items()
            if flags.isdisjoint(_NOT_FOR_REPLIES)
            and not _OUTGOING_NAME.fullmatch(name)
            and (flags & _BESIDE_ALL or not has_all)
        )
        return ["INBOX", *(name for name in others if name.upper() != "INBOX")]

    def _examine(self, folder: str) -> int:
        """Open a folder read-only, and return its UIDVALIDITY."""
        return int(self._client.select_folder(folder, readonly=True).get(b"UIDVALIDITY", 0))

    def _fetch(self, uids: Sequence[int], asked: list[str]) -> Iterator[tuple[int, Any]]:
        for start in range(0, len(uids), _BATCH):
            batch = uids[start : start + _BATCH]
            # A server also tells, unasked, of what a phone has just marked as read.
            fetched = self._client.fetch(batch, asked)
            yield from ((uid, fetched[uid]) for uid in batch if uid in fetched)

    def _envelope(self, folder: str, uid: int, items: Any, word: str) -> Envelope | None:
        raw = _content(items)
        # Some servers answer any search with all that they have.
        if word.encode() not in raw.lower() and b"=?" not in raw:
            return None
        message = message_from_bytes(raw, policy=policy.default)
        subject = str(message["subject"] or "")
        headers = {name.lower(): value.strip().lower() for name, value in message.raw_items()}
        if word not in subject.lower() or _is_automatic(headers) or self._is_outgoing(headers):
            return None
        id = headers.get("message-id") or f"{headers.get('date')} {subject}"
        arrived = int(items[b"INTERNALDATE"].timestamp())
        return Envelope(folder, uid, id, subject, arrived, "in-reply-to" in headers)

    def _is_outgoing(self, headers: Mapping[str, str]) -> bool:
        """Whether the organiser wrote it to someone else. Gmail files that with all the rest."""
        owner = re.compile(rf"(?<![\w.+-]){re.escape(self._owner)}(?![\w.-])")
        readers = f"{headers.get('to', '')} {headers.get('cc', '')}"
        return bool(owner.search(headers.get("from", ""))) and not owner.search(readers)


@contextmanager
def opened_mailbox(server: Server, owner: str) -> Iterator[Mailbox]:
    """Log in to the mailbox of this address. Whatever fails, then or later, is a `Stop`."""
    user, context = server.user or "", tls_context() if server.implicit_tls else None
    try:
        client = IMAPClient(
            server.host, server.port, ssl=server.implicit_tls, ssl_context=context, timeout=_TIMEOUT
        )
        client.normalise_times = False
        try:
            log_in = client.login if (user + server.password).isascii() else client.plain_login
            log_in(user, server.password)
            yield Mailbox(client, owner)
        finally:
            with suppress(OSError, IMAPClientError):
                client.shutdown()
    except ssl.SSLCertVerificationError as error:
        raise TryLater(
            f"The certificate of the mailbox at {server} is not trusted. Check the host in "
            f"CAMPAIGN_IMAP_URL. {IF_NOT_TRUSTED} {_WITHOUT}"
        ) from error
    except (OSError, IMAPClientError) as error:
        # IMAPClient reports a dropped connection as a refused login.
        was_dropped = isinstance(error.__context__, IMAPClientAbortError)
        if isinstance(error, LoginError) and not (was_dropped or _PASSING.search(str(error))):
            raise Unusable(
                f"The mailbox at {server} refused the password of {user}. It is "
                "CAMPAIGN_IMAP_PASSWORD, or else CAMPAIGN_SMTP_PASSWORD. Most providers want an "
                f"app password, and some want IMAP turned on in their settings. {_WITHOUT}"
            ) from None
        raise TryLater(
            f"The mailbox at {server} could not be read. Check the connection and "
            f"CAMPAIGN_IMAP_URL. {_WITHOUT}"
        ) from error


def _is_automatic(headers: Mapping[str, str]) -> bool:
    """Whether a program sent it: an away message, a bounce, a receipt, or campaign itself."""
    return (
        not headers.get("auto-submitted", "no").startswith("no")
        or headers.get("return-path") in ("", "<>")
        or headers.get("precedence") in ("bulk", "junk", "list", "auto_reply")
        or headers.get("content-type", "").startswith("multipart/report")
        or "mailer-daemon" in headers.get("from", "")
        or not headers.keys().isdisjoint({"list-id", "x-autoreply"})
    )


def _content(items: Mapping[bytes, Any]) -> bytes:
    """The one piece of a message that was fetched. Servers spell its name in their own ways."""
    return next((value or b"" for name, value in items.items() if name.startswith(b"BODY[")), b"")
