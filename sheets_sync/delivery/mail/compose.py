"""A letter as an email: plain text, HTML with the map inline, and attachments.

The parts are joined here as bytes. The standard library would encode or copy every attachment line
by line for each letter, which for a big club is most of a run's work.
"""

import binascii
import re
import textwrap
from collections.abc import Sequence
from email import policy
from email.header import Header
from email.message import MIMEPart
from email.utils import formatdate, quote
from functools import cache, lru_cache
from hashlib import sha256
from itertools import zip_longest

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from sheets_sync.base.addresses import for_the_wire, is_address
from sheets_sync.delivery.channels import Refused
from sheets_sync.delivery.mail.account import Sender
from sheets_sync.news.messages.mailing import Attachment, Letter, Mailing

_LONGEST_NAME = 70
_LONGEST_SUBJECT = 250
_TEXT_WIDTH = 72
_FIGURE = re.compile(r"[-+−–=▲▼\d\s.,/%]*")

Pieces = list[bytes]
"""A part of a message, to be joined only once it is whole."""
Table = tuple[tuple[str, ...], ...]


class Composer:
    """Makes one sender's emails, and encodes each file once however many letters carry it."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._domain = sender.address.rpartition("@")[2]
        self._encoded: dict[Attachment, bytes] = {}

    def compose(self, mailing: Mailing, index: int) -> bytes:
        """The mailing's letter of this index, which always gets the same Message-ID."""
        letter = mailing.letters[index]
        if not is_address(letter.address):
            raise Refused("that is not an email address")
        has_map = any(section.shows_map for section in letter.sections)
        picture = mailing.picture if has_map else None
        picture_id = self._id_for(mailing.id, mailing.after_digest)

        text = _text_part("plain", _body("letter.txt", letter, picture.filename if picture else ""))
        html = _text_part(
            "html", _body("letter.html", letter, f"cid:{picture_id}" if picture else "")
        )
        if picture:
            html = _multipart("related", [html, self._file_part(picture, picture_id)])
        body = _multipart("alternative", [text, html])
        if files := mailing.files_for(letter):
            body = _multipart("mixed", [body, *map(self._file_part, files)])

        message_id = self._id_for(mailing.id, mailing.after_digest, mailing.nonce, index, letter)
        headers = (
            f"From: {_mailbox(*self._sender)}",
            f"To: {_mailbox(letter.name, for_the_wire(letter.address))}",
            f"Subject: {_subject(letter.subject)}",
            f"Message-ID: <{message_id}>",
            f"Date: {formatdate(localtime=True)}",
            "Auto-Submitted: auto-generated",
            "MIME-Version: 1.0",
        )
        return b"".join([_with_crlf("\n".join(headers).encode() + b"\n"), *body])

    def _id_for(self, *identity: object) -> str:
        return f"{sha256(msgspec.msgpack.encode(identity)).hexdigest()[:32]}@{self._domain}"

    def _file_part(self, file: Attachment, content_id: str = "") -> Pieces:
        """A file as an attachment or, given an id, as a picture that the HTML shows."""
        if file not in self._encoded:
            name = one_line(file.filename).replace("=?", "")
            kind = file.media_type.split("/")
            disposition = "inline" if content_id else "attachment"
            part = MIMEPart(policy.SMTP)
            part.set_content(file.data, *kind, filename=name, disposition=disposition)
            self._encoded[file] = part.as_bytes()
        header = f"Content-ID: <{content_id}>\r\n" if content_id else ""
        return [header.encode(), self._encoded[file]]


def _text_part(subtype: str, text: str) -> Pieces:
    headers = (
        f"Content-Type: text/{subtype}; charset=utf-8\n"
        "Content-Transfer-Encoding: quoted-printable\n\n"
    )
    lines = "".join(f"{line}\n" for line in text.splitlines())
    part = headers.encode() + binascii.b2a_qp(lines.encode(errors="replace"))
    return [_with_crlf(part.replace(b"\n.", b"\n=2E"))]  # SMTP would eat a line's first full stop


def _multipart(subtype: str, parts: Sequence[Pieces]) -> Pieces:
    boundary = f"=_{subtype}"  # neither base64 nor quoted-printable can hold "=_"
    pieces = [f'Content-Type: multipart/{subtype}; boundary="{boundary}"\r\n'.encode()]
    for part in parts:
        pieces += [f"\r\n--{boundary}\r\n".encode(), *part]
    return [*pieces, f"\r\n--{boundary}--\r\n".encode()]


def _with_crlf(lines: bytes) -> bytes:
    return lines.replace(b"\n", b"\r\n")


def _is_plain(text: str) -> bool:
    """Whether a header can hold the text as it is. What looks encoded would be decoded."""
    return text.isascii() and "=?" not in text


def _subject(text: str) -> str:
    text = one_line(text)[:_LONGEST_SUBJECT]
    return Header(text, "ascii" if _is_plain(text) else "utf-8", header_name="Subject").encode()


def _mailbox(name: str, address: str) -> str:
    name = one_line(name)[:_LONGEST_NAME]
    if not name:
        return address
    if _is_plain(name):
        return f'"{quote(name)}" <{address}>'
    return f"{Header(name, 'utf-8', header_name='From').encode()} <{address}>"


def _body(template: str, letter: Letter, picture: str) -> str:
    return _templates().get_template(template).render(letter=letter, picture=picture)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("sheets_sync.delivery.mail"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(fill=_fill, in_columns=_in_columns, figure_columns=_figure_columns)
    return templates


@lru_cache(maxsize=1000)  # most of a letter's lines are in everyone's
def _fill(text: str, bullet: str = "") -> str:
    """Wrap text, but never break a link or a digest, which people copy."""
    return textwrap.fill(
        text,
        _TEXT_WIDTH,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _in_columns(table: Table) -> str:
    rows = [[one_line(cell) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    padded = (map(str.ljust, row, widths) for row in rows)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _figure_columns(table: Table) -> set[int]:
    """The columns with nothing but figures under their heading, which are not to be broken."""
    cells = (cell for row in table[1:] for cell in enumerate(row))
    wordy = {column for column, cell in cells if not _FIGURE.fullmatch(cell)}
    return set(range(len(table[0]))) - wordy
