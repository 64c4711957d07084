"""The zip around a workbook's parts: read within the limits, or refused, and written anew."""

import struct
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sheets_sync.base import limits

_FIRST_CHUNK_BYTES = 8 * 1024  # often, only the top of a tab is wanted
_CHUNK_BYTES = 64 * 1024
_MOST_PARTS = 50_000
_ZIP_ERRORS = (BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError)
_UNSUPPORTED = (NotImplementedError, RuntimeError)
_PART_SIGNATURE = b"PK\x01\x02"  # once for each part, in the zip's directory
_ENCRYPTED = 0x1
_PICTURES = (".jpg", ".jpeg", ".png", ".gif")
_PACKING_LEVEL = 3  # much quicker than the usual 6, and little larger
_HAS_A_PASSWORD = "is encrypted with a password. Open it and save it again without one."
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class RefusedWorkbook(Exception):
    """A fault in the file. Its message follows the file's name, and ends with the remedy."""


class Damaged(RefusedWorkbook):
    """A file that breaks the rules of the format."""

    def __init__(self, detail: str) -> None:
        super().__init__(
            f"is damaged ({detail}). Open it in Excel or LibreOffice and save it again, "
            "or go back to an earlier copy."
        )


def needs_converting(kind: str) -> RefusedWorkbook:
    return RefusedWorkbook(
        f'is {kind}. Open it in Excel or LibreOffice, save it as "Excel Workbook (.xlsx)", and use '
        "that file."
    )


def _not_a_zip(data: bytes) -> RefusedWorkbook:
    """The refusal of a file that is no zip, saying what it seems to be."""
    if not data:
        return RefusedWorkbook(
            "is empty. If it is still being copied or synchronised, wait; "
            "otherwise go back to an earlier copy."
        )
    if data.startswith(b"PK"):
        return RefusedWorkbook(
            "is cut short or damaged. Copy or download it again, or go back to an earlier copy."
        )
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return RefusedWorkbook(_HAS_A_PASSWORD)
        return needs_converting("in an old Office format such as .xls")
    if data.startswith(b"%PDF"):
        return RefusedWorkbook("is a PDF, not a workbook. Name the campaign's .xlsx file instead.")
    encoding = "utf-16" if data.startswith(_UTF16_MARKS) else "utf-8-sig"
    start = data[:2048].decode(encoding, "replace").lstrip().lower()
    if "\0" in start:
        return RefusedWorkbook("is not a workbook. Name the campaign's .xlsx file instead.")
    if start.startswith("<") and ("<html" in start or "<table" in start):
        return RefusedWorkbook(
            "is a web page (HTML), not a workbook. Download it again as .xlsx, "
            "or give the Google Sheet's link instead."
        )
    if start.startswith("<"):
        return needs_converting("an XML file, not an .xlsx")
    if '"doc_id"' in start:
        return RefusedWorkbook(
            "is only a shortcut to a Google Sheet. Give the sheet's link instead."
        )
    return RefusedWorkbook(
        "is plain text such as CSV, which cannot hold a campaign's tabs. "
        "Make a workbook with `campaign new`, and paste your rows into it."
    )


def other_zip(parts: Collection[str]) -> RefusedWorkbook:
    """The refusal of a zip that is no .xlsx, going by the names in it, in lower case."""
    if "xl/workbook.bin" in parts:
        return needs_converting("a binary workbook (.xlsb)")
    if "content.xml" in parts:
        return needs_converting("an OpenDocument file (.ods)")
    if any(name.endswith((".iwa", "index.zip")) for name in parts):
        return RefusedWorkbook(
            "is an Apple Numbers file. In Numbers choose File > Export To > Excel, "
            "and use that file."
        )
    if any(name.startswith("xl/") for name in parts):
        return Damaged("its list of tabs is missing")
    return RefusedWorkbook(
        "is a zip archive or another kind of document, not a workbook. "
        "Name the campaign's .xlsx file instead."
    )


class Archive:
    """A workbook's zip. Part names have no leading slash, and their case does not matter."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        if data.count(_PART_SIGNATURE) > _MOST_PARTS:
            raise Damaged(f"it has more than {_MOST_PARTS:,} parts")
        if not data.startswith(b"PK"):
            raise _not_a_zip(data)
        try:
            self._zip = ZipFile(BytesIO(data))
        except _ZIP_ERRORS + _UNSUPPORTED:
            raise _not_a_zip(data) from None
        self._entries = {_key(entry.filename): entry for entry in self._zip.infolist()}
        entries = self._entries.values()
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise RefusedWorkbook(_HAS_A_PASSWORD)
        if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
            raise RefusedWorkbook(
                f"unpacks to more than the limit of {limits.UNPACKED_BYTES // 2**20} MB. "
                "Move large tabs and pictures to another workbook."
            )
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise Damaged("it is packed in a way that spreadsheets do not use")
        if sum(entry.compress_size for entry in entries) > len(data):
            raise Damaged("its parts overlap")

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._entries

    def parts(self) -> list[str]:
        """The name of every part, in lower case."""
        return list(self._entries)

    def size(self, part: str) -> int:
        return self._entry(part).file_size

    def chunks(self, part: str) -> Iterator[bytes]:
        """A part's bytes, a little at a time, and never more than the size that it declares."""
        try:
            with self._zip.open(self._entry(part)) as file:
                yield file.read(_FIRST_CHUNK_BYTES)
                while chunk := file.read(_CHUNK_BYTES):
                    yield chunk
        except _ZIP_ERRORS + _UNSUPPORTED:
            raise Damaged(f"{part} cannot be unpacked") from None

    def with_parts(self, changes: Mapping[str, str | None]) -> bytes:
        """A new zip with these parts replaced, added or, for None, left out."""
        changed = {_key(part): xml for part, xml in changes.items()}
        added = [part for part in changes if part not in self]
        parts: dict[str, Iterable[bytes]] = {}
        for name in [entry.filename for entry in self._entries.values()] + added:
            if _key(name) not in changed:
                parts[name] = self.chunks(name)
            elif (xml := changed[_key(name)]) is not None:
                parts[name] = [xml.encode()]
        return _zip_of(parts)

    def _entry(self, part: str) -> ZipInfo:
        if part not in self:
            raise Damaged(f"{part} is missing")
        return self._entries[_key(part)]


def zipped(parts: Mapping[str, str]) -> bytes:
    """A new zip of these parts."""
    return _zip_of({name: [xml.encode()] for name, xml in parts.items()})


def packed_tight(workbook: bytes) -> bytes:
    """The same workbook, a tenth smaller. That is worth the time if it is sent many times over."""
    with ZipFile(BytesIO(workbook)) as archive:
        return _zip_of({name: [archive.read(name)] for name in archive.namelist()}, level=9)


def _zip_of(parts: Mapping[str, Iterable[bytes]], level: int = _PACKING_LEVEL) -> bytes:
    """The zip. Opened by name, each part is dated 1980, so the same parts give the same bytes."""
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, chunks in parts.items():
            # Pictures are packed already, and trying again is slow.
            archive.compresslevel = 0 if name.lower().endswith(_PICTURES) else level
            with archive.open(name, "w") as part:
                part.writelines(chunks)
    return file.getvalue()


def _key(part: str) -> str:
    return part.replace("\\", "/").lstrip("/").lower()
