"""Parts as XML, in bounded memory.

The parser is only ever given text that starts at the root element, so it meets no DTD and has no
entity to expand.
"""

import codecs
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from sheets_sync.books.xlsx.archive import Archive, Damaged, RefusedWorkbook

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

_MOST_CHARACTERS = 32 * 1024 * 1024
_MOST_TAGS = 1_000_000
_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_PROLOGUE = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)
_START_TAG = re.compile(r"""<([\w:.-]+)(?:[^<>"']+|"[^"]*"|'[^']*')*+>""")


def local_name(element: Element) -> str:
    """An element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def read_text(archive: Archive, part: str) -> str:
    """A whole part, from its root element on."""
    return _joined(_text_chunks(archive, part), part)


def read_tree(archive: Archive, part: str) -> Element:
    """A whole part, parsed."""
    return parse(read_text(archive, part), part)


def parse(xml: str, part: str) -> Element:
    """Parse some XML, naming its part if it is damaged."""
    if xml.count("<") > _MOST_TAGS:
        raise _oversized(part)
    try:
        return fromstring(xml)
    except (ParseError, UnicodeError):
        raise Damaged(f"{part} is not well-formed XML") from None


class LongPart:
    """A part that is mostly one long list, such as a tab's rows, read once and in batches."""

    def __init__(self, archive: Archive, part: str, *, container: str, item: str) -> None:
        self._part = part
        self._chunks = _text_chunks(archive, part)
        self._pending = ""
        start = self._read_to(re.compile(rf"<([\w.-]{{1,64}}:|){container}(?:\s[^<>]*|/)?>"))
        self.prefix = start[1]
        self._head, self._pending = self._pending[: start.end()], self._pending[start.end() :]
        self._is_empty = start[0].endswith("/>")
        self._item_start, self._list_end = f"<{self.prefix}{item}", f"</{self.prefix}{container}"

        root = _START_TAG.match(self._head)
        if root is None:
            raise Damaged(f"{part} is not well-formed XML")
        # A batch needs the namespaces that the tags around it declare.
        self._around = start[0], f"{self._list_end}>"
        self._root_end = f"</{root[1]}>"
        if start.start():
            self._around = root[0] + start[0], f"{self._list_end}>{self._root_end}"

    def preface(self) -> Element:
        """What comes before the list, in a part whose root is not the list itself."""
        list_end = "" if self._is_empty else f"{self._list_end}>"
        return parse(self._head + list_end + self._root_end, self._part)

    def batches(self) -> Iterator[str]:
        """The list as text, some whole items at a time."""
        if self._is_empty:
            return
        searched = 0
        while (end := self._pending.find(self._list_end, searched)) < 0:
            if (cut := self._pending.rfind(self._item_start, searched)) > 0:
                batch, self._pending = self._pending[:cut], self._pending[cut:]
                yield batch
            searched = max(0, len(self._pending) - len(self._list_end))
            self._read_more()
        batch, self._pending = self._pending[:end], self._pending[end:]
        yield batch

    def items(self, batch: str) -> Iterator[Element]:
        """One batch, parsed."""
        before, after = self._around
        tree = parse(before + batch + after, self._part)
        return iter(tree if after == f"{self._list_end}>" else tree[0])

    def remainder(self) -> Element:
        """The part without its list, once the batches have all been taken."""
        tail = self._pending + _joined(self._chunks, self._part)
        return parse(self._head + tail, self._part)

    def _read_to(self, pattern: re.Pattern[str]) -> re.Match[str]:
        searched = 0
        while not (found := pattern.search(self._pending, searched)):
            searched = max(0, len(self._pending) - 4096)
            self._read_more()
        return found

    def _read_more(self) -> None:
        chunk = next(self._chunks, None)
        if chunk is None:
            raise Damaged(f"{self._part} ends too soon")
        # Doubling keeps one enormous item from being copied over and over.
        while len(chunk) < len(self._pending) and (more := next(self._chunks, "")):
            chunk += more
        self._pending += chunk
        if len(self._pending) > _MOST_CHARACTERS:
            raise _oversized(self._part)


def _text_chunks(archive: Archive, part: str) -> Iterator[str]:
    chunks = archive.chunks(part)
    first = next(chunks, b"")
    try:
        encoding = _encoding(first)
        b"<".decode(encoding, "ignore")  # refuses codecs that are not for text, such as zlib
        decoder = codecs.getincrementaldecoder(encoding)()
        yield _from_root(decoder.decode(first), part)
        yield from map(decoder.decode, chunks)
    except (LookupError, UnicodeError):
        raise Damaged(f"{part} is not readable text") from None


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    declared = _ENCODING.match(start)
    # Some programs declare UTF-16 and write UTF-8; real UTF-16 would not have matched.
    if declared and not declared[1].lower().startswith(b"utf"):
        return declared[1].decode()
    return "utf-8-sig"


def _from_root(start: str, part: str) -> str:
    xml = _PROLOGUE.sub("", start, count=1)
    if xml.startswith("<!DOCTYPE"):
        raise Damaged(f"{part} has a DTD, which no spreadsheet program writes")
    if not re.match(r"<\w", xml):
        raise Damaged(f"{part} is not XML")
    return xml


def _joined(chunks: Iterator[str], part: str) -> str:
    pieces, length = [], 0
    for chunk in chunks:
        pieces.append(chunk)
        length += len(chunk)
        if length > _MOST_CHARACTERS:
            raise _oversized(part)
    return "".join(pieces)


def _oversized(part: str) -> RefusedWorkbook:
    return RefusedWorkbook(
        f"holds more than can be read at once (in {part}). "
        "Copy the cells that matter into a new workbook, and use that."
    )
