"""The zip around a workbook's parts: read within the limits, and written anew."""

import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sheets_sync.base import limits
from sheets_sync.books.xlsx import refusals
from sheets_sync.books.xlsx.refusals import Damaged, RefusedWorkbook

_FIRST_CHUNK_BYTES = 8 * 1024  # often, only the top of a tab is wanted
_CHUNK_BYTES = 64 * 1024
_MOST_PARTS = 50_000
_ZIP_ERRORS = (BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError)
_UNSUPPORTED = (NotImplementedError, RuntimeError)
_PART_SIGNATURE = b"PK\x01\x02"  # once for each part, in the zip's directory
_ENCRYPTED = 0x1
_PICTURES = (".jpg", ".jpeg", ".png", ".gif")
_PACKING_LEVEL = 3  # much quicker than the usual 6, and little larger


class Archive:
    """A workbook's zip. Part names have no leading slash, and their case does not matter."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        if data.count(_PART_SIGNATURE) > _MOST_PARTS:
            raise Damaged(f"it has more than {_MOST_PARTS:,} parts")
        if not data.startswith(b"PK"):
            raise refusals.not_a_zip(data)
        try:
            self._zip = ZipFile(BytesIO(data))
        except (*_ZIP_ERRORS, *_UNSUPPORTED):
            raise refusals.not_a_zip(data) from None
        self._entries = {_key(entry.filename): entry for entry in self._zip.infolist()}
        self._check()

    def _check(self) -> None:
        entries = self._entries.values()
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise refusals.encrypted()
        if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
            raise RefusedWorkbook(
                f"unpacks to more than the limit of {limits.UNPACKED_BYTES // 2**20} MB. "
                "Move large tabs and pictures to another workbook."
            )
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise Damaged("it is packed in a way that spreadsheets do not use")
        if sum(entry.compress_size for entry in entries) > len(self.data):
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
        except (*_ZIP_ERRORS, *_UNSUPPORTED):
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
