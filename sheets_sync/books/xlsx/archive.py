"""The zip around a workbook's parts, and their XML: read in bounded memory, or refused.

The parser is only ever given text that starts at the root element, so it meets no DTD and has no
entity to expand.
"""

import posixpath
import re
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from shutil import copyfileobj
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from sheets_sync.base import limits
from sheets_sync.base.errors import Unusable

CONTENT_TYPES = "[Content_Types].xml"
INSTEAD = "Name the campaign's .xlsx file instead."
CONVERT = 'Open it in Excel or LibreOffice, save it as "Excel Workbook (.xlsx)", and use that file.'
_GO_BACK = "go back to an earlier copy."
_HAS_A_PASSWORD = "is encrypted with a password. Open it and save it again without one."
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_EMPTY_ZIP = b"PK\x05\x06" + bytes(18)
_PART_SIGNATURE = b"PK\x01\x02"  # once for each part, in the zip's directory
_ENCRYPTED = 0x1
_PICTURES = (".jpg", ".jpeg", ".png", ".gif")
_MOST_PARTS, _MOST_TAGS, _MOST_CHARACTERS = 50_000, 1_000_000, 32 * 1024 * 1024
_FIRST_CHUNK, _CHUNK = 8 * 1024, 64 * 1024  # often, only the top of a tab is wanted
_ZIP_ERRORS = (BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError)
_UNREADABLE = (*_ZIP_ERRORS, ValueError, LookupError, ParseError)
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_PROLOGUE = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)


class Link(NamedTuple):
    """A relationship: one part pointing at another, or at an address outside the file."""

    kind: str
    """The last word of its type, such as "worksheet" or "styles"."""
    target: str


class Archive:
    """A workbook's zip. Part names have no leading slash, and their case does not matter."""

    def __init__(self, data: bytes = _EMPTY_ZIP, name: str = "The workbook") -> None:
        self.data, self.name = data, name
        if data.count(_PART_SIGNATURE) > _MOST_PARTS:
            raise self.damaged(f"it has more than {_MOST_PARTS:,} parts")
        if not data.startswith(b"PK"):
            raise self.refusal(_not_a_zip(data))
        try:
            self._zip = ZipFile(BytesIO(data))
        except _UNREADABLE:
            remedy = f"Copy or download it again, or {_GO_BACK}"
            raise self.refusal(f"is cut short or damaged. {remedy}") from None
        self.entries = {_key(entry.filename): entry for entry in self._zip.infolist()}
        """By each part's name in lower case."""
        entries = self.entries.values()
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise self.refusal(_HAS_A_PASSWORD)
        if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
            raise self.refusal(
                f"unpacks to more than the limit of {limits.UNPACKED_BYTES // 2**20} MB. "
                "Move large tabs and pictures to another workbook."
            )
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise self.damaged("it is packed in a way that spreadsheets do not use")
        if sum(entry.compress_size for entry in entries) > len(data):
            raise self.damaged("its parts overlap")

    def __contains__(self, part: str) -> bool:
        return _key(part) in self.entries

    def refusal(self, fault: str) -> Unusable:
        """The failure for a fault, which follows the file's name and ends with the remedy."""
        return Unusable(f"{self.name} {fault}")

    def damaged(self, detail: str) -> Unusable:
        """The failure for a file that breaks the rules of the format."""
        remedy = f"Open it in Excel or LibreOffice and save it again, or {_GO_BACK}"
        return self.refusal(f"is damaged ({detail}). {remedy}")

    def not_a_workbook(self) -> Unusable:
        """The failure for a zip with no list of tabs, going by the names in it."""
        if "xl/workbook.bin" in self:
            return self.refusal(f"is a binary workbook (.xlsb). {CONVERT}")
        if "content.xml" in self:
            return self.refusal(f"is an OpenDocument file (.ods). {CONVERT}")
        if any(name.endswith((".iwa", "index.zip")) for name in self.entries):
            remedy = "In Numbers choose File > Export To > Excel, and use that file."
            return self.refusal(f"is an Apple Numbers file. {remedy}")
        if any(name.startswith("xl/") for name in self.entries):
            return self.damaged("its list of tabs is missing")
        kind = "a zip archive or another kind of document"
        return self.refusal(f"is {kind}, not a workbook. {INSTEAD}")

    @contextmanager
    def reading(self, part: str) -> Iterator[None]:
        """Take a failure to unpack, decode or parse for damage to this part."""
        try:
            yield
        except _UNREADABLE:
            raise self.damaged(f"{part} cannot be read") from None

    def open(self, part: str) -> IO[bytes]:
        """A part's bytes, and never more than the size that it declares."""
        if part not in self:
            raise self.damaged(f"{part} is missing")
        return self._zip.open(self.entries[_key(part)])

    def tree(self, part: str) -> Element:
        """A whole part, parsed."""
        with self.reading(part):
            return fromstring(PartText(self, part).rest())

    def links(self, source: str) -> dict[str, Link]:
        """The links of one part, by their ids."""
        if links_part(source) not in self:
            return {}
        links = {}
        for link in self.tree(links_part(source)):
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                path = posixpath.join(posixpath.dirname(source), target.replace("\\", "/"))
                part = posixpath.normpath(path).lstrip("/")
                target = part if part in self else unquote(part)
            links[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target)
        return links

    def with_parts(self, changes: Mapping[str, str | None], level: int = 3) -> bytes:
        """A new zip with these parts replaced, added or, for None, left out.

        Each is dated 1980, so the same parts give the same bytes. Packing at level 3 is much
        quicker than at the usual 6, and little larger.
        """
        changed = {_key(part): xml for part, xml in changes.items()}
        names = [entry.filename for entry in self.entries.values()]
        names += [part for part in changes if part not in self]
        file = BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED) as new:
            for name in names:
                # Pictures are packed already, and trying again is slow.
                new.compresslevel = 0 if name.lower().endswith(_PICTURES) else level
                if _key(name) not in changed:
                    with new.open(name, "w") as part, self.reading(name):
                        copyfileobj(self.open(name), part)
                elif xml := changed[_key(name)]:
                    with new.open(name, "w") as part:
                        part.write(xml.encode())
        return file.getvalue()


class PartText:
    """One part's XML from its root element on, read once and only as far as it is asked for."""

    def __init__(self, archive: Archive, part: str) -> None:
        self._archive, self._part = archive, part
        with archive.reading(part):
            file = archive.open(part)
            encoding = _encoding(file.read(512))
            file.seek(0)
            self._file = TextIOWrapper(file, encoding, newline="")
            self._pending = _PROLOGUE.sub("", self._file.read(_FIRST_CHUNK), count=1)
        if self._pending.startswith("<!DOCTYPE"):
            raise archive.damaged(f"{part} has a DTD, which no spreadsheet program writes")
        if not re.match(r"<\w", self._pending):
            raise archive.damaged(f"{part} is not XML")

    def rest(self) -> str:
        """All that has not been taken yet."""
        while self._read_more():
            continue
        return self._pending

    def _take(self, length: int) -> str:
        taken, self._pending = self._pending[:length], self._pending[length:]
        return taken

    def _read_more(self) -> bool:
        with self._archive.reading(self._part):
            # Ever larger steps keep one enormous item from being copied over and over.
            chunk = self._file.read(_CHUNK + len(self._pending) // 4)
        self._pending += chunk
        if len(self._pending) > _MOST_CHARACTERS or self._pending.count("<") > _MOST_TAGS:
            raise self._archive.refusal(
                f"holds more than can be read at once (in {self._part}). "
                "Copy the cells that matter into a new workbook, and use that."
            )
        return bool(chunk)


class LongPart(PartText):
    """A part that is mostly one long list, such as a tab's rows. Any batch of it can be skipped."""

    def __init__(self, archive: Archive, part: str, *, container: str, item: str) -> None:
        super().__init__(archive, part)
        opening = re.compile(rf"<([\w.-]{{1,64}}:|){container}(?:\s[^<>]*|/)?>")
        while not (start := opening.search(self._pending)):
            self._require_more()
        self.prefix, self.size = start[1], archive.entries[_key(part)].file_size
        self._item_start = f"<{self.prefix}{item}"
        self._list_end = "" if start[0].endswith("/>") else f"</{self.prefix}{container}"

        builder = TreeBuilder()
        holder = builder.start("holder", {})  # of the root, which can thus be seen while it grows
        self._parser = XMLParser(target=builder)
        with archive.reading(part):
            self._parser.feed(self._take(start.end()))
            self.root = holder[0]
            """What comes before the list. `finish` adds what comes after it."""
            self._list = holder.findall(f".//{{*}}{container}")[0]

    def batches(self) -> Iterator[str]:
        """The list as text, some whole items at a time."""
        while (end := self._pending.find(self._list_end)) < 0:
            yield self._take(max(0, self._pending.rfind(self._item_start)))
            self._require_more()
        if end:  # an empty list may have been closed by its own start tag
            yield self._take(end)

    def items(self, batch: str) -> list[Element]:
        """One batch, parsed."""
        with self._archive.reading(self._part):
            self._parser.feed(f"{batch}<end/>")
            *items, end = self._list
            if not end.tag.endswith("end"):
                raise ParseError("an item is left open")
        del self._list[:]
        return items

    def finish(self) -> None:
        """Parse the rest, once the batches have all been taken."""
        with self._archive.reading(self._part):
            self._parser.feed(self.rest())
            self._parser.close()

    def _require_more(self) -> None:
        if not self._read_more():
            raise self._archive.damaged(f"{self._part} ends too soon")


def packed_tight(workbook: bytes) -> bytes:
    """The same workbook, a tenth smaller. That is worth the time if it is sent many times over."""
    return Archive(workbook).with_parts({}, level=9)


def links_part(part: str) -> str:
    """The name of the part that holds this part's links."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _not_a_zip(data: bytes) -> str:
    """What a file seems to be, and the remedy."""
    if not data:
        return f"is empty. If it is still being copied or synchronised, wait; otherwise {_GO_BACK}"
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return _HAS_A_PASSWORD
        return f"is in an old Office format such as .xls. {CONVERT}"
    if data.startswith(b"%PDF"):
        return f"is a PDF, not a workbook. {INSTEAD}"
    encoding = "utf-16" if data.startswith(_UTF16_MARKS) else "utf-8-sig"
    start = data[:2048].decode(encoding, "replace").lstrip().lower()
    if "\0" in start:
        return f"is not a workbook. {INSTEAD}"
    if start.startswith("<") and ("<html" in start or "<table" in start):
        return (
            "is a web page (HTML), not a workbook. Download it again as .xlsx, "
            "or give the Google Sheet's link instead."
        )
    if start.startswith("<"):
        return f"is an XML file, not an .xlsx. {CONVERT}"
    if '"doc_id"' in start:
        return "is only a shortcut to a Google Sheet. Give the sheet's link instead."
    return (
        "is plain text such as CSV, which cannot hold a campaign's tabs. "
        "Make a workbook with `campaign new`, and paste your rows into it."
    )


def _key(part: str) -> str:
    return part.replace("\\", "/").lstrip("/").lower()


def _encoding(start: bytes) -> str:
    if start.startswith(_UTF16_MARKS):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    declared = _ENCODING.match(start)
    # Some programs declare UTF-16 and write UTF-8; real UTF-16 would not have matched.
    if declared and not declared[1].lower().startswith(b"utf"):
        return declared[1].decode()
    return "utf-8-sig"
