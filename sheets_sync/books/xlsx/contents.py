"""A workbook's table of contents: which tabs it has, and in which part each thing is kept."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from sheets_sync.books.xlsx.archive import Archive, Damaged, needs_converting, other_zip
from sheets_sync.books.xlsx.notation import decoded
from sheets_sync.books.xlsx.parsing import LINKS, MAIN, local_name, read_text, read_tree

CONTENT_TYPES = "[Content_Types].xml"


class Link(NamedTuple):
    """A relationship: one part pointing at another, or at an address outside the file."""

    kind: str
    """The last word of its type, such as "worksheet" or "styles"."""
    target: str
    """The part's name, or the address."""


class TabEntry(NamedTuple):
    """One tab, as the workbook lists it."""

    title: str
    number: int
    """Its `sheetId`, which says nothing of its position."""
    hidden: bool
    part: str | None
    """None for a tab without cells, such as a chart."""


class WorkbookIndex:
    """A workbook's list of tabs, and its links to the other parts."""

    def __init__(self, data: bytes) -> None:
        self.archive = archive = Archive(data)
        self.workbook_part = self._workbook_part()
        workbook = read_tree(archive, self.workbook_part)
        if local_name(workbook) != "workbook":
            raise other_zip(archive.parts())
        if "purl.oclc.org" in workbook.tag:
            raise needs_converting('a "Strict Open XML" spreadsheet, not an ordinary .xlsx')

        self.links = self.links_from(self.workbook_part)
        if not self.links:
            raise Damaged(f"{links_part(self.workbook_part)} is missing")
        self.tabs = [
            self._tab(sheet.attrib) for sheet in workbook.iterfind("m:sheets/m:sheet", {"m": MAIN})
        ]
        if not self.tabs:
            raise Damaged("it has no tabs")
        self.has_macros = "macroEnabled.main" in read_text(archive, CONTENT_TYPES)
        properties = workbook.find(f"{{{MAIN}}}workbookPr")
        self.counts_from_1904 = properties is not None and is_true(properties.get("date1904"))
        view = workbook.find("m:bookViews/m:workbookView", {"m": MAIN})
        self.active_position = 0 if view is None else whole(view.get("activeTab"))

    def find(self, title: str) -> TabEntry | None:
        """The tab with this title. To a spreadsheet, case makes no difference."""
        alike = [tab for tab in self.tabs if tab.title.lower() == title.lower()]
        return min(alike, key=lambda tab: tab.title != title, default=None)

    def part(self, kind: str) -> str | None:
        """Where the workbook keeps its "styles", "sharedStrings" or "calcChain", if it has any."""
        parts = (link.target for link in self.links.values() if link.kind == kind)
        return next((part for part in parts if part in self.archive), None)

    def links_from(self, source: str) -> dict[str, Link]:
        """The links of one part, by their ids."""
        if links_part(source) not in self.archive:
            return {}
        links = {}
        for link in read_tree(self.archive, links_part(source)):
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                path = posixpath.join(posixpath.dirname(source), target.replace("\\", "/"))
                part = posixpath.normpath(path).lstrip("/")
                target = part if part in self.archive else unquote(part)
            links[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target)
        return links

    def _workbook_part(self) -> str:
        for kind, part in self.links_from("").values():
            if kind == "officeDocument" and part in self.archive and not part.endswith(".bin"):
                return part
        raise other_zip(self.archive.parts())

    def _tab(self, sheet: dict[str, str]) -> TabEntry:
        link = self.links.get(sheet.get(f"{{{LINKS}}}id", ""))
        return TabEntry(
            title=decoded(sheet.get("name", "")),
            number=whole(sheet.get("sheetId")),
            hidden=sheet.get("state", "visible") != "visible",
            part=link.target if link and link.kind == "worksheet" else None,
        )


def is_true(attribute: str | None) -> bool:
    """Whether an attribute says yes."""
    return attribute in ("1", "true")


def whole(attribute: str | None) -> int:
    """An attribute's whole number: 0 if it is missing or senseless, as spreadsheets take it."""
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 12 else 0


def links_part(part: str) -> str:
    """The name of the part that holds this part's links."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
