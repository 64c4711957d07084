"""A letter as an email, with plain text, HTML, the map and attachments; and saving it as a file.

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
from functools import lru_cache
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from rules.words import counted
from sheets_sync.base.addresses import for_the_wire, is_address
from sheets_sync.base.files import folder_name, safe_name, write_atomically
from sheets_sync.delivery.channels import Channel, Halted, Refused, Sender
from sheets_sync.news.messages.mailing import Attachment, Letter, Mailing

_LONGEST_NAME = 70
_LONGEST_SUBJECT = 250
_TEXT_WIDTH = 72
_FIGURE = re.compile(r"[-+−–=▲▼\d\s.,/%]*")

Pieces = list[bytes]
"""A part of a message, to be joined only once it is whole."""


class Composer:
    """Makes one sender's emails, and encodes each file once however many letters carry it."""

    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._encoded: dict[Attachment, bytes] = {}

    def compose(self, mailing: Mailing, index: int) -> bytes:
        """The mailing's letter of this index, which always gets the same Message-ID."""
        letter = mailing.letters[index]
        if not is_address(letter.address):
            raise Refused("that is not an email address")
        has_map = any(section.shows_map for section in letter.sections)
        picture = mailing.picture if has_map else None
        picture_id = self._id_for(mailing.id, mailing.after_digest)

        text = _body("plain", "letter.txt", letter, picture and picture.filename)
        html = _body("html", "letter.html", letter, picture and f"cid:{picture_id}")
        if picture:
            shown = [f"Content-ID: <{picture_id}>\r\n".encode(), *self._file(picture, "inline")]
            html = _multipart("related", [html, shown])
        body = _multipart("alternative", [text, html])
        workbook = mailing.whole_workbook if letter.gets_whole_workbook else mailing.workbook
        if files := [self._file(file) for file in (workbook, *mailing.keepsakes) if file]:
            body = _multipart("mixed", [body, *files])

        message_id = self._id_for(mailing.id, mailing.after_digest, mailing.nonce, index, letter)
        headers = (
            f"From: {_mailbox(*self._sender)}\n"
            f"To: {_mailbox(letter.name, for_the_wire(letter.address))}\n"
            f"Subject: {_subject(letter.subject)}\n"
            f"Message-ID: <{message_id}>\n"
            f"Date: {formatdate(localtime=True)}\n"
            "Auto-Submitted: auto-generated\n"
            "MIME-Version: 1.0\n"
        )
        return b"".join([headers.replace("\n", "\r\n").encode(), *body])

    def _id_for(self, *identity: object) -> str:
        domain = self._sender.address.rpartition("@")[2]
        return f"{sha256(msgspec.msgpack.encode(identity)).hexdigest()[:32]}@{domain}"

    def _file(self, file: Attachment, disposition: str = "attachment") -> Pieces:
        if file not in self._encoded:
            name, kind = one_line(file.filename).replace("=?", ""), file.media_type.split("/")
            part = MIMEPart(policy.SMTP)
            part.set_content(file.data, *kind, filename=name, disposition=disposition)
            self._encoded[file] = part.as_bytes()
        return [self._encoded[file]]


class FolderChannel(Channel):
    """For an organiser with no mail server: each mailing gets a folder, with its .eml files."""

    receipt = "saved"
    key = "folder"

    def __init__(self, folder: Path, sender: Sender) -> None:
        self._folder, self._composer = folder, Composer(sender)
        self._used: list[Path] = []

    def send(self, mailing: Mailing, index: int) -> None:
        folder = self._folder / folder_name(mailing.id)
        name = f"{index + 1:02}-{safe_name(mailing.letters[index].name)}.eml"
        message = self._composer.compose(mailing, index)
        try:
            if folder not in self._used:
                # These can be passed on to players, which the organiser's workbook cannot.
                for file in filter(None, (mailing.picture, mailing.workbook, *mailing.keepsakes)):
                    stem, _, suffix = file.filename.rpartition(".")
                    write_atomically(folder / f"{safe_name(stem)}.{safe_name(suffix)}", file.data)
                self._used.append(folder)
            write_atomically(folder / name, message)
        except OSError as error:
            raise Halted(
                f"The mail could not be saved in {folder}: {error.strerror}. "
                "Make room there, or choose another folder with --out."
            ) from error

    def finish(self, sent: int) -> str:
        messages, folders = counted(sent, "message"), ", ".join(map(str, self._used))
        return f"No mail server is set up, so the mail ({messages}) is saved in {folders}"


def _body(subtype: str, template: str, letter: Letter, picture: object) -> Pieces:
    headers = f"Content-Type: text/{subtype}; charset=utf-8\n"
    headers += "Content-Transfer-Encoding: quoted-printable\n\n"
    text = _TEMPLATES.get_template(template).render(letter=letter, picture=picture)
    lines = "".join(f"{line}\n" for line in text.splitlines())
    part = headers.encode() + binascii.b2a_qp(lines.encode(errors="replace"))
    part = part.replace(b"\n.", b"\n=2E")  # SMTP would eat a line's first full stop
    return [part.replace(b"\n", b"\r\n")]


def _multipart(subtype: str, parts: Sequence[Pieces]) -> Pieces:
    boundary = f"=_{subtype}"  # neither base64 nor quoted-printable can hold "=_"
    pieces = [f'Content-Type: multipart/{subtype}; boundary="{boundary}"\r\n'.encode()]
    for part in parts:
        pieces += [f"\r\n--{boundary}\r\n".encode(), *part]
    return [*pieces, f"\r\n--{boundary}--\r\n".encode()]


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


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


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


def _in_columns(table: Sequence[Sequence[str]]) -> str:
    rows = [[one_line(cell) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    padded = (map(str.ljust, row, widths) for row in rows)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _figure_columns(table: Sequence[Sequence[str]]) -> set[int]:
    """The columns with nothing but figures under their heading, which are not to be broken."""
    cells = (cell for row in table[1:] for cell in enumerate(row))
    wordy = {column for column, cell in cells if not _FIGURE.fullmatch(cell)}
    return set(range(len(table[0]))) - wordy


_TEMPLATES = Environment(
    loader=PackageLoader("sheets_sync.delivery.mail"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(fill=_fill, in_columns=_in_columns, figure_columns=_figure_columns)
