"""Text, colours, spans and XML in the file's own terms."""

import re
from collections.abc import Container
from functools import cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, tostring
from xml.parsers import expat

from sheets_sync.books.grid import Colour, Span
from sheets_sync.books.table import column_letters

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
LINK_ID = f"{{{LINKS}}}id"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
CELL_LENGTH = 32_767
"""The longest text, in UTF-16 units. Excel calls a file with a longer text corrupt."""

_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{1,4}(?![0-9A-Za-z]))")
_CODE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_RANGE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})(?::([A-Z]{1,3})([0-9]{1,7}))?")


def encoded(text: str) -> str:
    """A text as a cell stores it: `_x000D_` stands for a character that XML cannot carry."""
    if text.isprintable() and "_x" not in text:  # nearly every text, and far quicker to tell
        return _storable(text)
    return _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", _storable(text))


def decoded(stored: str) -> str:
    """The text that a cell has stored."""
    if "_x" not in stored:
        return stored
    return _storable(_CODE.sub(lambda found: chr(int(found[1], 16)), stored))


def _storable(text: str) -> str:
    """What is left of a text once a cell has held it."""
    if text.isascii() and len(text) <= CELL_LENGTH:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) > 2 * CELL_LENGTH:
        units = units[: 2 * (CELL_LENGTH - 1)] + "…".encode("utf-16-le")
    return units.decode("utf-16-le", "replace")


def opaque(colour: Colour) -> str:
    """A colour with the two digits of opacity in front."""
    return f"FF{colour.upper()}"


def reference(span: Span) -> str:
    """A span's name, such as A1:B2."""
    return f"{column_letters(span.left)}{span.top}:{column_letters(span.right)}{span.bottom}"


@cache
def column_number(name: str) -> int:
    """A column's number, such as 27 for AA."""
    if not re.fullmatch("[A-Za-z]{1,3}", name):
        raise ValueError(f"{name!r} is not a column")
    number = 0
    for letter in name.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def span_of(cells: str) -> Span | None:
    """The span of a cell or range such as A1:B2. None for anything else."""
    if found := _RANGE.fullmatch(cells.replace("$", "")):
        left, top, right, bottom = found.groups()
        return Span(int(top), column_number(left), int(bottom or top), column_number(right or left))
    return None


def is_true(attribute: str | None) -> bool:
    return attribute in ("1", "true")


def whole(attribute: str | None) -> int:
    """An attribute's whole number: 0 if it is missing or senseless, as spreadsheets take it."""
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 12 else 0


def escape(text: str) -> str:
    """Text as it must be written between tags or in quotes."""
    text = text.replace("&", "&amp;").replace('"', "&quot;")
    return text.replace("<", "&lt;").replace(">", "&gt;")


def element(name: str, /, content: str = "", **attributes: object) -> str:
    """An element as text, without the attributes that are None."""
    pairs = "".join(
        f' {key}="{escape(str(value))}"' for key, value in attributes.items() if value is not None
    )
    return f"<{name}{pairs}>{content}</{name}>" if content else f"<{name}{pairs}/>"


def editable(xml: str) -> Element:
    """XML as a tree whose prefixes and namespace declarations stay just as they were written.

    ElementTree's own parser would rename some and drop others, and Excel call the file corrupt.
    """
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        raise ParseError(error) from None
    return builder.close()


def written(root: Element) -> str:
    """An editable tree as a part's text."""
    return DECLARATION + tostring(root, "unicode").replace("\r", "&#13;")


def local_name(editable: Element) -> str:
    return editable.tag.rpartition(":")[2]


def children(parent: Element, name: str) -> list[Element]:
    return [child for child in parent if local_name(child) == name]


def add_child(parent: Element, xml: str, position: int | None = None) -> Element:
    """Add an element to an editable tree, by default last. It takes its parent's prefix."""
    child = editable(xml)
    for each in child.iter():
        each.tag = parent.tag.removesuffix(local_name(parent)) + each.tag
    parent.insert(len(parent) if position is None else position, child)
    return child


def section(parent: Element, name: str, after: Container[str] = ()) -> Element:
    """The child of this name. If there is none, it is added after those that must precede it."""
    if found := children(parent, name):
        return found[0]
    earlier = [at for at, child in enumerate(parent, 1) if local_name(child) in after]
    return add_child(parent, element(name), max(earlier, default=0))
