"""A workbook's list of tabs, and each tab as a table.

openpyxl's read-only mode gives no merges, and cannot tell a blank from a formula that was never
worked out, so the rows are read here. The size that a tab declares is ignored: it is often stale.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import cached_property
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from sheets_sync.base import limits
from sheets_sync.books.table import DAY_ZERO, Broken, Meaning, Table, Value, as_shown, check_length
from sheets_sync.books.xlsx.archive import CONVERT, Archive, LongPart
from sheets_sync.books.xlsx.notation import (
    LINK_ID,
    MAIN,
    column_number,
    decoded,
    is_true,
    span_of,
    whole,
)

_VALUE, _FORMULA, _INLINE, _TEXT, _RUN = (f"{{{MAIN}}}{tag}" for tag in ("v", "f", "is", "t", "r"))
_SHORTEST_FILLED_ROW = len("<row><c><v>1</v></c></row>")
_LAST_COLUMN = 16_384
_EXCELS_DAY_ZERO, _MACS_DAY_ZERO = datetime(1899, 12, 31), datetime(1904, 1, 1)
_MAILTO = re.compile("mailto:([^?]+)", re.IGNORECASE)
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^][]*\]|general')
_BUILT_IN_FORMATS: dict[int, Meaning] = {
    **dict.fromkeys((9, 10), "percent"),
    **dict.fromkeys((*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)), "date"),
    46: "duration",
}

Content = tuple[Value, bool | None]
"""What a cell holds ("" if nothing), and whether it is struck through (None if its font says)."""


class TabEntry(NamedTuple):
    """One tab, as the workbook lists it."""

    title: str
    hidden: bool
    part: str | None
    """None for a tab without cells, such as a chart."""


class Workbook:
    """Reads a workbook's tabs, and its shared texts and styles only as far as they are needed."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        links = archive.links("").values()
        parts = (part for kind, part in links if kind == "officeDocument" and part in archive)
        self.part = next((part for part in parts if not part.endswith(".bin")), "")
        """The one that lists the tabs."""
        index = archive.tree(self.part) if self.part else Element("nothing")
        if index.tag.rpartition("}")[2] != "workbook":
            raise archive.not_a_workbook()
        if "purl.oclc.org" in index.tag:
            kind = 'a "Strict Open XML" spreadsheet, not an ordinary .xlsx'
            raise archive.refusal(f"is {kind}. {CONVERT}")

        self.links = archive.links(self.part)
        self.tabs = list(map(self._tab, index.iterfind(f"{{{MAIN}}}sheets[1]/{{*}}sheet")))
        options = index.iterfind("{*}workbookPr")
        self._counts_from_1904 = any(is_true(each.get("date1904")) for each in options)
        self._texts: list[Content] = []
        self._unread_texts = self._shared_items()

    def find(self, title: str) -> TabEntry | None:
        """The tab with this title. To a spreadsheet, case makes no difference."""
        alike = [tab for tab in self.tabs if tab.title.lower() == title.lower()]
        return min(alike, key=lambda tab: tab.title != title, default=None)

    def part_for(self, kind: str) -> str | None:
        """Where the workbook keeps its "styles" or "sharedStrings", if it has any."""
        parts = (link.target for link in self.links.values() if link.kind == kind)
        return next((part for part in parts if part in self.archive), None)

    def open_rows(self, part: str) -> LongPart:
        return LongPart(self.archive, part, container="sheetData", item="row")

    def table(self, tab: TabEntry, last_row: int | None) -> Table:
        """Read a tab. A look at its top has no merges or links, which come after the last row."""
        table = Table(tab.title, hidden=tab.hidden)
        if tab.part is None:
            return table
        sheet = self.open_rows(tab.part)
        if last_row is None and sheet.size > _SHORTEST_FILLED_ROW * limits.FILLED_ROWS:
            self._check_size(self.open_rows(tab.part), tab.title)
        column_styles = _column_styles(sheet.root)
        try:
            for number, row in _numbered_rows(sheet):
                if last_row is not None and number > last_row:
                    break
                self._read_row(table, number, row, column_styles)
                check_length(len(table.rows), tab.title, self.archive.name)
        except ValueError:
            raise self.archive.damaged(f'a cell on the tab "{tab.title}" makes no sense') from None
        table.rows = {row: dict(sorted(table.rows[row].items())) for row in sorted(table.rows)}
        if last_row is None:
            sheet.finish()
            self._add_details(table, sheet.root, tab.part)
        return table

    def _tab(self, sheet: Element) -> TabEntry:
        link = self.links.get(sheet.get(LINK_ID, ""))
        part = link.target if link and link.kind == "worksheet" else None
        hidden = sheet.get("state", "visible") != "visible"
        return TabEntry(decoded(sheet.get("name", "")), hidden, part)

    def _check_size(self, sheet: LongPart, title: str) -> None:
        """Refuse too large a tab in a fraction of the time that parsing it would take."""
        prefix, pattern = sheet.prefix, re.escape(sheet.prefix)
        has_value = re.compile(rf"</{pattern}[vt]>(?<=[^>]</{pattern}.>)").search
        row_count = cell_count = 0
        for batch in sheet.batches():
            if _is_only_formatting(batch, prefix):
                continue
            for row in batch.split(f"</{prefix}row>"):
                # A formula without a value is blank only if its type is "str".
                row_count += bool(has_value(row) or (f"<{prefix}f" in row and "str" not in row))
            check_length(row_count, title, self.archive.name)
            cell_count += batch.count(f"</{prefix}c>") - batch.count(f'"></{prefix}c>')
            if cell_count > limits.FILLED_CELLS:
                raise self.archive.refusal(
                    f"has more than the limit of {limits.FILLED_CELLS:,} filled cells on the tab "
                    f'"{title}". Move the columns that are not needed to another tab.'
                )

    def _read_row(self, table: Table, number: int, row: Element, styles: dict[int, int]) -> None:
        """Add a row. A cell without a style of its own has its row's, or else its column's."""
        row_style = row.get("s") if is_true(row.get("customFormat")) else None
        column, struck_styles = 0, self._struck_styles
        for cell in row:
            name = cell.get("r")
            column = column_number(name.rstrip("0123456789")) if name else column + 1
            value, is_struck = self._content(cell) if len(cell) else ("", None)
            if value == "":
                continue
            table.rows.setdefault(number, {})[column] = value  # a row may come in several pieces
            if is_struck is None and struck_styles:
                style = cell.get("s") or row_style
                is_struck = (whole(style) if style else styles.get(column, 0)) in struck_styles
            if is_struck:
                table.struck.add((number, column))

    def _add_details(self, table: Table, sheet: Element, part: str) -> None:
        """Add the merges, the mailto links of filled cells, and where a rule may strike through."""
        merges = sheet.iterfind("{*}mergeCells/{*}mergeCell")
        table.merges = [span for merge in merges if (span := span_of(merge.get("ref", "")))]

        hyperlinks = sheet.findall("{*}hyperlinks/{*}hyperlink")
        links = self.archive.links(part) if hyperlinks else {}
        for hyperlink in hyperlinks:
            link = links.get(hyperlink.get(LINK_ID, ""))
            mailto, span = link and _MAILTO.match(link.target), span_of(hyperlink.get("ref", ""))
            if mailto and span and span.left in table.rows.get(span.top, {}):
                table.addresses[span.top, span.left] = unquote(mailto[1])

        # One that refers to another tab is kept in an extension, with its range as an element.
        for formatting in sheet.iterfind(".//{*}conditionalFormatting"):
            if any(map(self._can_strike, formatting.iterfind("{*}cfRule"))):
                ranges = formatting.get("sqref") or formatting.findtext("{*}sqref", "")
                table.may_be_struck += filter(None, map(span_of, ranges.split()))

    def _can_strike(self, rule: Element) -> bool:
        """Whether a conditional format strikes through, by a shared style or by one of its own."""
        is_shared = "dxfId" in rule.attrib and whole(rule.get("dxfId")) in self._striking_formats
        return is_shared or _strikes(rule, ".//{*}font/{*}strike")

    def _content(self, cell: Element) -> Content:
        kind = cell.get("t")
        if kind == "inlineStr" and (inline := cell.find(_INLINE)) is not None:
            return _rich_text(inline)
        stored = cell.findtext(_VALUE)
        if stored is not None and kind in ("str", "inlineStr"):
            return decoded(stored), None
        if not stored:
            return "" if cell.find(_FORMULA) is None else Broken(None), None
        match kind:
            case "s":
                return self._shared_text(int(stored))
            case "b":
                return is_true(stored.strip().lower()), None
            case "e":
                return Broken(stored), None
            case "d":
                return _iso_date(stored), None
        return self._number(stored, int(cell.get("s") or 0)), None

    def _number(self, stored: str, style: int) -> Value:
        try:
            number = float(stored)
        except ValueError:
            return stored
        if not math.isfinite(number):
            return Broken("#NUM!")
        # Excel counts a 29 February 1900 that never was.
        day_zero = _EXCELS_DAY_ZERO if number < 60 else DAY_ZERO
        meaning = self._meanings.get(style, "plain")
        return as_shown(number, meaning, _MACS_DAY_ZERO if self._counts_from_1904 else day_zero)

    @cached_property
    def _stylesheet(self) -> Element:
        part = self.part_for("styles")
        return self.archive.tree(part) if part else Element("styleSheet")

    @cached_property
    def _meanings(self) -> dict[int, Meaning]:
        """What each style makes of a number. Dates and percentages are plain ones but for that."""
        by_format = _BUILT_IN_FORMATS | {
            whole(custom.get("numFmtId")): _meaning(custom.get("formatCode", ""))
            for custom in self._stylesheet.iterfind("{*}numFmts/{*}numFmt")
        }
        styles = enumerate(self._stylesheet.iterfind("{*}cellXfs/*"))
        return {at: by_format.get(whole(style.get("numFmtId")), "plain") for at, style in styles}

    @cached_property
    def _struck_styles(self) -> set[int]:
        struck_fonts = self._that_strike("{*}fonts/*")
        styles = enumerate(self._stylesheet.iterfind("{*}cellXfs/*"))
        return {at for at, style in styles if whole(style.get("fontId")) in struck_fonts}

    @cached_property
    def _striking_formats(self) -> set[int]:
        return self._that_strike("{*}dxfs/*")

    def _that_strike(self, path: str) -> set[int]:
        """The positions, in one of the stylesheet's lists, of the entries that strike through."""
        entries = enumerate(self._stylesheet.iterfind(path))
        return {at for at, entry in entries if _strikes(entry, ".//{*}strike")}

    def _shared_text(self, index: int) -> Content:
        while not 0 <= index < len(self._texts):
            item = next(self._unread_texts, None)
            if item is None:
                raise self.archive.damaged("the text of a cell is missing")
            self._texts.append(_rich_text(item))
            if len(self._texts) > limits.FILLED_CELLS:
                raise self.archive.refusal(
                    f"has more than the limit of {limits.FILLED_CELLS:,} different texts. "
                    "Move large tabs to another workbook."
                )
        return self._texts[index]

    def _shared_items(self) -> Iterator[Element]:
        if part := self.part_for("sharedStrings"):
            texts = LongPart(self.archive, part, container="sst", item="si")
            yield from chain.from_iterable(map(texts.items, texts.batches()))


def _numbered_rows(sheet: LongPart) -> Iterator[tuple[int, Element]]:
    number = 0
    for batch in sheet.batches():
        if _is_only_formatting(batch, sheet.prefix):
            # Rows without a number count on from the last one, so that one is still needed.
            last = batch[batch.rfind(f"<{sheet.prefix}row") :]
            if " r=" in last.partition(">")[0]:
                batch = last
        for row in sheet.items(batch):
            number = int(row.get("r", "").removesuffix(".0") or number + 1)
            yield number, row


def _is_only_formatting(batch: str, prefix: str) -> bool:
    return not any(f"<{prefix}{tag}" in batch for tag in ("v", "is", "f"))


def _column_styles(sheet: Element) -> dict[int, int]:
    """By column. However many ranges overlap, each column is looked at only once."""
    ranges = sheet.iterfind("{*}cols/{*}col[@style]")
    numbers = ([whole(each.get(name)) for name in ("min", "max", "style")] for each in ranges)
    styles, done = {}, 0
    for first, last, style in sorted(numbers):
        first, done = max(first, done + 1), max(done, min(last, _LAST_COLUMN))
        styles.update(dict.fromkeys(range(first, done + 1), style))
    return styles


def _rich_text(rich: Element) -> Content:
    """A text without its formatting or phonetic guides. Its runs may have fonts of their own."""
    plain, runs = rich.findtext(_TEXT, ""), rich.findall(_RUN)
    if not runs:
        return decoded(plain), None
    text = decoded(plain + "".join(run.findtext(_TEXT, "") for run in runs))
    visible = [run for run in runs if run.findtext(_TEXT, "").strip()]
    if any(_strikes(run, "{*}rPr/{*}strike") for run in visible):
        return text, True
    has_cells_font = plain or any(run.find("{*}rPr") is None for run in visible)
    return text, None if has_cells_font else False


def _strikes(within: Element, path: str) -> bool:
    return any(is_true(strike.get("val", "1")) for strike in within.iterfind(path))


def _meaning(code: str) -> Meaning:
    for_positives = _LITERALS.sub("", code.lower()).partition(";")[0]
    if "[" in for_positives:
        return "duration"
    if re.search("[dmyhs]", for_positives):
        return "date"
    return "percent" if "%" in for_positives else "plain"


def _iso_date(stored: str) -> Value:
    for kind in (datetime, time):
        with suppress(ValueError):
            return kind.fromisoformat(stored).replace(tzinfo=None)
    return stored
