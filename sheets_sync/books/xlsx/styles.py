"""Finding our styles in a workbook's stylesheet, and adding only those that it lacks."""

from collections.abc import Hashable
from functools import cache
from xml.etree.ElementTree import Element

from sheets_sync.books.grid import FONT, Style
from sheets_sync.books.xlsx.notation import add_child, editable, local_name, opaque, section

_TEXT_FORMAT = 49
_BUILT_IN_FORMATS = {None: 0, "percent": 10, "date": 14, "time": 21, "date and time": 22}
_PLAIN_FORMAT = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
_NO_FILL = '<fill><patternFill patternType="none"/></fill>'
# In the stylesheet's own order, with what each list must begin with.
_FIRST_ENTRIES = {
    "fonts": ['<font><sz val="11"/><name val="Calibri"/></font>'],
    "fills": [_NO_FILL, '<fill><patternFill patternType="gray125"/></fill>'],
    "borders": ["<border/>"],
    "cellStyleXfs": [_PLAIN_FORMAT],
    "cellXfs": [_PLAIN_FORMAT],
}
_APPLIED = [f"apply{part}" for part in ("NumberFormat", "Font", "Fill", "Border", "Alignment")]
# openpyxl adds or drops these when it saves. Were they told apart, the lists would grow each turn.
_IMPLIED = {("val", "1"), ("patternType", "none"), ("pivotButton", "0"), ("quotePrefix", "0")}
_IMPLIED |= {(name, "1") for name in _APPLIED}


class Stylesheet:
    """A workbook's styles. Cells point into its lists by position, so they are only added to."""

    def __init__(self, root: Element) -> None:
        self.root, self.is_changed = root, False
        self._lists: dict[str, Element] = {}
        self._positions: dict[tuple[str, Hashable], int] = {}
        self._numbers: dict[Style, int] = {}
        for name, first in _FIRST_ENTRIES.items():
            entries = self._lists[name] = section(root, name, after=("numFmts", *self._lists))
            self._positions |= {(name, _identity(entry)): at for at, entry in enumerate(entries)}
            for xml in first[len(entries) :]:
                self._add(name, xml)

    def number(self, style: Style) -> int:
        """The number that a cell carries to have this style."""
        if style not in self._numbers:
            self._numbers[style] = self._position("cellXfs", self._cell_format(style))
        return self._numbers[style]

    def _position(self, name: str, xml: str) -> int:
        if (name, _identity_of_text(xml)) not in self._positions:
            self._add(name, xml)
        return self._positions[name, _identity_of_text(xml)]

    def _add(self, name: str, xml: str) -> None:
        entries, self.is_changed = self._lists[name], True
        self._positions[name, _identity_of_text(xml)] = len(entries)
        add_child(entries, xml)
        entries.set("count", str(len(entries)))

    def _cell_format(self, style: Style) -> str:
        number_format = _TEXT_FORMAT if style.as_text else _BUILT_IN_FORMATS[style.shown_as]
        font = self._position("fonts", _font(style))
        fill = self._position("fills", _fill(style))
        border = self._position("borders", _border(style))
        applied = " ".join(f'{name}="1"' for name in _APPLIED)
        vertical = "center" if style.valign == "middle" else "top"
        wrap = ' wrapText="1"' if style.wrap else ""
        return (
            f'<xf numFmtId="{number_format}" fontId="{font}" fillId="{fill}" borderId="{border}" '
            f'xfId="0" {applied}>'
            f'<alignment horizontal="{style.align}" vertical="{vertical}"{wrap}/></xf>'
        )


@cache  # a map has hundreds of styles, but they are made of a few dozen parts
def _identity_of_text(xml: str) -> Hashable:
    return _identity(editable(xml))


def _identity(entry: Element, depth: int = 3) -> Hashable:
    """A key for what an entry means, whatever its prefixes, spacing and order."""
    inside = frozenset(_identity(child, depth - 1) for child in entry) if depth else len(entry)
    attributes = frozenset(pair for pair in entry.items() if not pair[0].startswith("xmlns"))
    return local_name(entry), attributes - _IMPLIED, inside


def _font(style: Style) -> str:
    marks = {"<b/>": style.bold, "<i/>": style.italic, "<strike/>": style.struck}
    look = f'<sz val="{style.size}"/><color rgb="{opaque(style.ink)}"/><name val="{FONT}"/>'
    return f"<font>{''.join(filter(marks.get, marks))}{look}</font>"


def _fill(style: Style) -> str:
    if not style.fill:
        return _NO_FILL
    colour = f'<fgColor rgb="{opaque(style.fill)}"/>'
    return f'<fill><patternFill patternType="solid">{colour}</patternFill></fill>'


def _border(style: Style) -> str:
    line = colour = ""
    if style.border:
        line = ' style="thick"' if style.thick else ' style="thin"'
        colour = f'<color rgb="{opaque(style.border)}"/>'
    sides = (f"<{side}{line}>{colour}</{side}>" for side in ("left", "right", "top", "bottom"))
    return f"<border>{''.join(sides)}<diagonal/></border>"
