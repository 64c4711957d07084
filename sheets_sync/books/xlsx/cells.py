"""The value of one cell, and whether it is struck through.

Dates and percentages are plain numbers but for their cell's format.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import Literal
from xml.etree.ElementTree import Element

from sheets_sync.base import limits
from sheets_sync.books.table import DAY_ZERO, Broken, Value, as_moment, as_number, as_percent
from sheets_sync.books.xlsx.archive import Damaged, RefusedWorkbook
from sheets_sync.books.xlsx.contents import WorkbookIndex, is_true, whole
from sheets_sync.books.xlsx.notation import decoded
from sheets_sync.books.xlsx.parsing import MAIN, LongPart, read_tree

_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^][]*\]|general')
_VALUE, _FORMULA, _INLINE, _TEXT, _RUN = (f"{{{MAIN}}}{tag}" for tag in ("v", "f", "is", "t", "r"))
_RUN_FONT, _STRIKE = f"{{{MAIN}}}rPr", f"{{{MAIN}}}strike"


Meaning = Literal["plain", "percent", "date", "duration"]
"""What a number format makes of a number."""
_BUILT_IN: dict[int, Meaning] = {
    **dict.fromkeys((9, 10), "percent"),
    **dict.fromkeys((*range(14, 23), *range(27, 37), 45, 47, *range(50, 59)), "date"),
    46: "duration",
}


def _meaning(code: str) -> Meaning:
    for_positives = _LITERALS.sub("", code.lower()).partition(";")[0]
    if "[" in for_positives:
        return "duration"
    if re.search("[dmyhs]", for_positives):
        return "date"
    return "percent" if "%" in for_positives else "plain"


class CellReader:
    """Reads a workbook's cells, and its shared texts and styles only as far as they are needed."""

    def __init__(self, contents: WorkbookIndex) -> None:
        self.contents = contents
        self._shared: list[str] = []
        self._shared_strikes: dict[int, bool] = {}
        self._has_met_runs = False
        self._unread = self._shared_items()

    def value(self, cell: Element) -> Value:
        """What the cell holds: the empty string if it is blank."""
        kind = cell.get("t")
        if kind == "inlineStr" and (inline := cell.find(_INLINE)) is not None:
            return self._plain_text(inline)
        stored = cell.findtext(_VALUE)
        if stored is not None and kind in ("str", "inlineStr"):
            return decoded(stored)
        if not stored:
            return "" if cell.find(_FORMULA) is None else Broken(None)
        match kind:
            case "s":
                return self._shared_text(int(stored))
            case "b":
                return is_true(stored.strip().lower())
            case "e":
                return Broken(stored)
            case "d":
                return _iso_date(stored)
            case _:
                return self._number(stored, int(cell.get("s") or 0))

    @property
    def knows_of_strikes(self) -> bool:
        """Whether any cell read so far could be struck through. In most workbooks, none could."""
        return self._has_met_runs or bool(self._struck_styles)

    def is_struck(self, cell: Element, style: int) -> bool:
        """Whether any of a cell that has been read is struck through, given its style's number."""
        own_strike = None
        if cell.get("t") == "s" and self._shared_strikes:
            own_strike = self._shared_strikes.get(whole(cell.findtext(_VALUE)))
        elif (inline := cell.find(_INLINE)) is not None:
            own_strike = _own_strike(inline)
        return style in self._struck_styles if own_strike is None else own_strike

    def can_strike(self, rule: Element) -> bool:
        """Whether a conditional format strikes through, by a shared style or by one of its own."""
        number = rule.get("dxfId")
        shared = self._stylesheet.findall("{*}dxfs/*")[whole(number) :][:1] if number else []
        fonts = (font for style in (rule, *shared) for font in style.iterfind(".//{*}font"))
        return any(map(_strikes, fonts))

    def _plain_text(self, rich: Element) -> str:
        """A text without its formatting or phonetic guides."""
        plain = rich.findtext(_TEXT, "")
        for run in rich.findall(_RUN):
            self._has_met_runs = True
            plain += run.findtext(_TEXT, "")
        return decoded(plain)

    def _number(self, stored: str, style: int) -> Value:
        try:
            number = float(stored)
        except ValueError:
            return stored
        if not math.isfinite(number):
            return Broken("#NUM!")
        known = 0 <= style < len(self._meanings)
        meaning = self._meanings[style] if known else "plain"
        if meaning == "percent":
            return as_percent(number)
        if meaning != "plain" and number >= 0:
            with suppress(OverflowError):  # one that no calendar holds stays a number
                return as_moment(number, self._day_zero(number), is_duration=meaning == "duration")
        return as_number(number)

    def _day_zero(self, serial: float) -> datetime:
        if self.contents.counts_from_1904:
            return datetime(1904, 1, 1)
        # Excel counts a 29 February 1900 that never was.
        return DAY_ZERO + timedelta(days=1) if serial < 60 else DAY_ZERO

    @cached_property
    def _stylesheet(self) -> Element:
        part = self.contents.part("styles")
        return read_tree(self.contents.archive, part) if part else Element("styleSheet")

    @cached_property
    def _meanings(self) -> list[Meaning]:
        """What each style makes of a number, in the order that cells number the styles."""
        by_format = _BUILT_IN | {
            whole(custom.get("numFmtId")): _meaning(custom.get("formatCode", ""))
            for custom in self._stylesheet.iterfind("{*}numFmts/{*}numFmt")
        }
        styles = self._stylesheet.iterfind("{*}cellXfs/*")
        return [by_format.get(whole(style.get("numFmtId")), "plain") for style in styles]

    @cached_property
    def _struck_styles(self) -> set[int]:
        fonts = self._stylesheet.iterfind("{*}fonts/*")
        struck_fonts = {number for number, font in enumerate(fonts) if _strikes(font)}
        styles = enumerate(self._stylesheet.iterfind("{*}cellXfs/*"))
        return {number for number, style in styles if whole(style.get("fontId")) in struck_fonts}

    def _shared_text(self, index: int) -> str:
        while not 0 <= index < len(self._shared):
            item = next(self._unread, None)
            if item is None:
                raise Damaged("the text of a cell is missing")
            if (strike := _own_strike(item)) is not None:
                self._shared_strikes[len(self._shared)] = strike
            self._shared.append(self._plain_text(item))
            if len(self._shared) > limits.FILLED_CELLS:
                raise RefusedWorkbook(
                    f"has more than the limit of {limits.FILLED_CELLS:,} different texts. "
                    "Move large tabs to another workbook."
                )
        return self._shared[index]

    def _shared_items(self) -> Iterator[Element]:
        if part := self.contents.part("sharedStrings"):
            texts = LongPart(self.contents.archive, part, container="sst", item="si")
            for batch in texts.batches():
                yield from texts.items(batch)


def _strikes(font: Element) -> bool:
    strike = font.find(_STRIKE)
    return strike is not None and is_true(strike.get("val", "1"))


def _own_strike(rich: Element) -> bool | None:
    """Whether a text's own runs strike any of it through. None if it is left to the cell's font."""
    runs = rich.findall(_RUN)
    if not runs:
        return None
    fonts = [run.find(_RUN_FONT) for run in runs if run.findtext(_TEXT, "").strip()]
    if any(font is not None and _strikes(font) for font in fonts):
        return True
    return None if None in fonts or rich.findtext(_TEXT) else False


def _iso_date(stored: str) -> Value:
    for kind in (datetime, time):
        with suppress(ValueError):
            return kind.fromisoformat(stored).replace(tzinfo=None)
    return stored
