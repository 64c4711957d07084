"""Finding our styles in a workbook's stylesheet, and adding only those that it lacks."""

from collections.abc import Hashable
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from sheets_sync.books.grid import FONT, Colour, Style
from sheets_sync.books.xlsx.archive import Damaged
from sheets_sync.books.xlsx.editing import Document, element
from sheets_sync.books.xlsx.notation import opaque
from sheets_sync.books.xlsx.parsing import MAIN, local_name, parse

_NORMAL = element("cellStyle", name="Normal", xfId=0, builtinId=0)
EMPTY_STYLESHEET = element("styleSheet", element("cellStyles", _NORMAL, count=1), xmlns=MAIN)

_TEXT_FORMAT = 49
_BUILT_IN_FORMATS = {None: 0, "percent": 10, "date": 14, "time": 21, "date and time": 22}
_PLAIN_FORMAT = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
# In the stylesheet's own order, with what each list must begin with.
_FIRST_ENTRIES = {
    "numFmts": [],
    "fonts": ['<font><sz val="11"/><name val="Calibri"/></font>'],
    "fills": [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")],
    "borders": ["<border/>"],
    "cellStyleXfs": [_PLAIN_FORMAT],
    "cellXfs": [_PLAIN_FORMAT],
}
# openpyxl adds or drops these when it saves. Were they told apart, the lists would grow each turn.
_IMPLIED = {
    ("val", "1"),
    ("patternType", "none"),
    ("pivotButton", "0"),
    ("quotePrefix", "0"),
    *((f"apply{part}", "1") for part in ("NumberFormat", "Font", "Fill", "Border", "Alignment")),
}


class _Entries:
    """One of the stylesheet's lists. Cells point into it by position, so it is only added to."""

    def __init__(self, existing: list[Element], first: list[str]) -> None:
        self.count = len(existing)
        self.added: list[str] = []
        self._positions = {_identity(entry): at for at, entry in enumerate(existing)}
        for xml in first[self.count :]:
            self._add(xml)

    def position(self, xml: str) -> int:
        known = self._positions.get(_identity_of_text(xml))
        return self._add(xml) if known is None else known

    def _add(self, xml: str) -> int:
        self._positions[_identity_of_text(xml)] = self.count
        self.added.append(xml)
        self.count += 1
        return self.count - 1


class Stylesheet:
    """A workbook's styles, to which ours are added as they are asked for."""

    def __init__(self, xml: str, part: str) -> None:
        self._xml = xml
        tree = parse(xml, part)
        if local_name(tree) != "styleSheet":
            raise Damaged(f"{part} holds no styles")
        self._lists = {
            name: _Entries(tree.findall(f"{{*}}{name}/*"), first)
            for name, first in _FIRST_ENTRIES.items()
        }
        self._numbers: dict[Style, int] = {}

    def number(self, style: Style) -> int:
        """The number that a cell carries to have this style."""
        if style not in self._numbers:
            self._numbers[style] = self._lists["cellXfs"].position(self._cell_format(style))
        return self._numbers[style]

    def changed_xml(self) -> str | None:
        """The new stylesheet, or None if every style that was asked for was there already."""
        if not any(entries.added for entries in self._lists.values()):
            return None
        document = Document(self._xml)
        for position, (name, entries) in enumerate(self._lists.items()):
            if entries.added:
                if not document.has(name):
                    earlier = list(self._lists)[:position]
                    document.insert_after(earlier, element(name), parent="styleSheet")
                document.append(name, "".join(entries.added))
                document.set(name, "count", entries.count)
        return str(document)

    def _cell_format(self, style: Style) -> str:
        font = _font(style.size, style.ink, style.bold, style.italic, style.struck)
        return element(
            "xf",
            _alignment(style.align, style.valign, style.wrap),
            numFmtId=_TEXT_FORMAT if style.as_text else _BUILT_IN_FORMATS[style.shown_as],
            fontId=self._lists["fonts"].position(font),
            fillId=self._lists["fills"].position(_fill(style.fill)),
            borderId=self._lists["borders"].position(_border(style.border, style.thick)),
            xfId=0,
            applyNumberFormat=1,
            applyFont=1,
            applyFill=1,
            applyBorder=1,
            applyAlignment=1,
        )


@cache
def _identity_of_text(xml: str) -> Hashable:
    return _identity(fromstring(xml))


def _identity(entry: Element, depth: int = 3) -> Hashable:
    """A key for what an entry means, whatever its prefixes, spacing and order."""
    children = frozenset(_identity(child, depth - 1) for child in entry) if depth else len(entry)
    return local_name(entry), frozenset(entry.items()) - _IMPLIED, children


# A map has hundreds of styles, but they are made of a few dozen parts.
@cache
def _font(size: int, ink: Colour, bold: bool, italic: bool, struck: bool) -> str:
    marks = ("<b/>" if bold else "") + ("<i/>" if italic else "") + ("<strike/>" if struck else "")
    look = element("sz", val=size) + element("color", rgb=opaque(ink)) + element("name", val=FONT)
    return element("font", marks + look)


@cache
def _fill(fill: Colour | None) -> str:
    colour = element("fgColor", rgb=opaque(fill)) if fill else ""
    return element("fill", element("patternFill", colour, patternType="solid" if fill else "none"))


@cache
def _border(border: Colour | None, thick: bool) -> str:
    colour = element("color", rgb=opaque(border)) if border else ""
    line = ("thick" if thick else "thin") if border else None
    sides = (element(side, colour, style=line) for side in ("left", "right", "top", "bottom"))
    return element("border", "".join(sides) + element("diagonal"))


@cache
def _alignment(align: str, valign: str, wrap: bool) -> str:
    vertical = "center" if valign == "middle" else "top"
    return element("alignment", horizontal=align, vertical=vertical, wrapText=1 if wrap else None)
