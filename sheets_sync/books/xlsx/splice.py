"""Putting pages into a workbook that people use, without disturbing anything of theirs.

Loading and saving it with a library would lose whatever that library does not know. Here only the
pages' own parts and the few that index them are changed.
"""

import posixpath
from collections.abc import Container, Sequence
from itertools import chain, count
from xml.etree.ElementTree import Element

from sheets_sync.books.grid import Page
from sheets_sync.books.xlsx.archive import Damaged, RefusedWorkbook, zipped
from sheets_sync.books.xlsx.contents import CONTENT_TYPES, TabEntry, WorkbookIndex, links_part
from sheets_sync.books.xlsx.editing import DECLARATION, Document, element
from sheets_sync.books.xlsx.notation import encoded
from sheets_sync.books.xlsx.parsing import LINKS, MAIN, local_name, parse, read_text
from sheets_sync.books.xlsx.reading import open_rows
from sheets_sync.books.xlsx.sheet import SharedTexts, SheetWriter, mailto_links, shared_texts_xml
from sheets_sync.books.xlsx.styles import EMPTY_STYLESHEET, Stylesheet

# Links that only a tab's own XML could use, so that redrawing it would leave them dangling.
_LOST_IN_REDRAWING = ("table", "tableSingleCells", "hyperlink")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def workbook_of(pages: Sequence[Page]) -> bytes:
    """A new .xlsx of these pages alone, without their notes or drop-downs."""
    return Splice(WorkbookIndex(_blank_workbook(pages[0].title)), texts={}).with_pages(pages)


class Splice:
    """The changes to one workbook, gathered until they are zipped."""

    def __init__(self, contents: WorkbookIndex, texts: SharedTexts | None = None) -> None:
        self._texts = texts
        self._contents = contents
        self._archive = contents.archive
        self._changes: dict[str, str | None] = {}
        self._documents: dict[str, Document] = {}
        self._link_ids = set(contents.links)
        self._tabs = list(contents.tabs)
        self._overwrote_formulas = False

        if part := contents.part("styles"):
            self._styles = Stylesheet(read_text(self._archive, part), part)
        else:
            self._forget("styles")
            part, _ = self._add_part("styles", "styles.xml")
            self._styles = Stylesheet(EMPTY_STYLESHEET, part)
        self._styles_part = part

    def with_pages(self, pages: Sequence[Page]) -> bytes:
        """The workbook with these pages in place of the tabs that have their titles, or added."""
        for page in pages:
            self._put(page)
        self._keep_active_tab_visible()
        self._recalculate_on_opening()
        # Excel offers a repair if this lists a formula that has gone, and rebuilds it if absent.
        if self._overwrote_formulas:
            self._forget("calcChain")
        if self._texts:
            part, _ = self._add_part("sharedStrings", "sharedStrings.xml")
            self._changes[part] = shared_texts_xml(self._texts)
        if styles := self._styles.changed_xml():
            self._changes[self._styles_part] = styles
        edited = {part: str(document) for part, document in self._documents.items()}
        return self._archive.with_parts(self._changes | edited)

    def _put(self, page: Page) -> None:
        tab = self._contents.find(page.title)
        if tab is None:
            part, old = self._add_tab(page), None
        elif tab.part is None:
            raise RefusedWorkbook(
                f'has a chart or another special tab called "{tab.title}", and the campaign needs '
                "that name. Rename the tab."
            )
        else:
            part, old = tab.part, self._without_rows(tab.part)
            self._set_hidden(self._tabs.index(tab), page.hidden)
            self._drop_dangling_links(part)
        self._changes[part] = SheetWriter(page, old, self._styles, self._texts).xml()
        if page.addresses:
            self._changes[links_part(part)] = _links_xml("hyperlink", mailto_links(page))

    def _without_rows(self, part: str) -> Element | None:
        """A tab that is about to be redrawn, without its rows. Notes whether they had formulas."""
        try:
            sheet = open_rows(self._archive, part)
            for batch in sheet.batches():
                self._overwrote_formulas |= f"<{sheet.prefix}f" in batch
            return sheet.remainder()
        except RefusedWorkbook:  # redrawing the tab mends it
            self._overwrote_formulas = True
            return None

    def _add_tab(self, page: Page) -> str:
        part, link_id = self._add_part("worksheet", "worksheets/sheet1.xml")
        number = max(tab.number for tab in self._tabs) + 1
        self._tabs.append(TabEntry(page.title, number, page.hidden, part))
        sheet = element(
            "sheet",
            name=encoded(page.title),
            sheetId=number,
            state="hidden" if page.hidden else None,
            **{"xmlns:r": LINKS, "r:id": link_id},
        )
        self._workbook.append("sheets", sheet)
        return part

    def _add_part(self, kind: str, name: str) -> tuple[str, str]:
        """Enter a new part in the indexes. Returns its name, and the id that links to it."""
        folder = posixpath.dirname(self._contents.workbook_part)
        linked = (tab.part.lower() for tab in self._tabs if tab.part)
        part = _unused(posixpath.join(folder, name), {*self._archive.parts(), *linked})
        link_id = _unused("rId1", self._link_ids)
        self._link_ids.add(link_id)

        target = part.removeprefix(f"{folder}/")
        link = element("Relationship", Id=link_id, Type=f"{LINKS}/{kind}", Target=target)
        self._links.append("Relationships", link)
        self._types.remove("Override", attribute="PartName", value=f"/{part}")
        self._types.append("Types", _content_type(part, kind))
        return part, link_id

    def _forget(self, kind: str) -> None:
        for link in self._contents.links.values():
            if link.kind == kind:
                self._links.remove("Relationship", attribute="Type", value=f"{LINKS}/{kind}")
                self._delete(link.target)

    def _drop_dangling_links(self, tab_part: str) -> None:
        """Take away a tab's hyperlinks, and any Excel table, whose headers would no longer fit."""
        for link in self._contents.links_from(tab_part).values():
            if link.kind not in _LOST_IN_REDRAWING:
                continue
            links = self._document(links_part(tab_part), "Relationships")
            links.remove("Relationship", attribute="Type", value=f"{LINKS}/{link.kind}")
            if link.kind != "hyperlink":
                for query in self._contents.links_from(link.target).values():
                    self._delete(query.target)
                self._delete(link.target)

    def _delete(self, part: str) -> None:
        self._types.remove("Override", attribute="PartName", value=f"/{part}")
        for name in (part, links_part(part)):
            if name in self._archive:
                self._changes[name] = None

    def _set_hidden(self, position: int, hidden: bool) -> None:
        if self._tabs[position].hidden != hidden:
            self._tabs[position] = self._tabs[position]._replace(hidden=hidden)
            self._workbook.set("sheet", "state", "hidden" if hidden else "visible", index=position)

    def _keep_active_tab_visible(self) -> None:
        if all(tab.hidden for tab in self._tabs):
            self._set_hidden(0, False)
        shown = [position for position, tab in enumerate(self._tabs) if not tab.hidden]
        if self._contents.active_position not in shown and self._workbook.has("workbookView"):
            self._workbook.set("workbookView", "activeTab", shown[0])
            self._workbook.set("workbookView", "firstSheet", shown[0])

    def _recalculate_on_opening(self) -> None:
        """Ask for recalculation, or people's formulas over our tabs would show old results."""
        if not self._workbook.has("calcPr"):
            self._workbook.insert_after(_BEFORE_CALCULATION, element("calcPr"), parent="workbook")
        self._workbook.set("calcPr", "fullCalcOnLoad", 1)

    @property
    def _workbook(self) -> Document:
        return self._document(self._contents.workbook_part, "workbook")

    @property
    def _links(self) -> Document:
        return self._document(links_part(self._contents.workbook_part), "Relationships")

    @property
    def _types(self) -> Document:
        return self._document(CONTENT_TYPES, "Types")

    def _document(self, part: str, root: str) -> Document:
        if part not in self._documents:
            xml = read_text(self._archive, part)
            if local_name(parse(xml, part)) != root:
                raise Damaged(f"{part} holds something else")
            self._documents[part] = Document(xml)
        return self._documents[part]


def _unused(wanted: str, taken: Container[str]) -> str:
    """The name itself if it is free, or else the first that is when it is numbered."""
    stem, suffix = posixpath.splitext(wanted)
    names = chain([wanted], (f"{stem.rstrip('1')}{number}{suffix}" for number in count(2)))
    return next(name for name in names if name not in taken and name.lower() not in taken)


def _content_type(part: str, kind: str) -> str:
    """The entry that says what kind of part this is."""
    name = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"
    return element("Override", PartName=f"/{part}", ContentType=name)


def _blank_workbook(title: str) -> bytes:
    """The least that is a workbook: one empty tab."""
    workbook, tab = "xl/workbook.xml", "xl/worksheets/sheet1.xml"
    links_type = "application/vnd.openxmlformats-package.relationships+xml"
    types = (
        element("Default", Extension="rels", ContentType=links_type),
        element("Default", Extension="xml", ContentType="application/xml"),
        _content_type(workbook, "sheet.main"),
        _content_type(tab, "worksheet"),
    )
    sheet = element("sheet", name=encoded(title), sheetId=1, **{"r:id": "rId1"})
    index = element("bookViews", element("workbookView")) + element("sheets", sheet)
    return zipped(
        {
            CONTENT_TYPES: element("Types", "".join(types), xmlns=f"{_PACKAGE}/content-types"),
            links_part(""): _links_xml("officeDocument", {"rId1": workbook}),
            workbook: element("workbook", index, xmlns=MAIN, **{"xmlns:r": LINKS}),
            links_part(workbook): _links_xml("worksheet", {"rId1": "worksheets/sheet1.xml"}),
            tab: element("worksheet", element("sheetData"), xmlns=MAIN),
        }
    )


def _links_xml(kind: str, targets: dict[str, str]) -> str:
    """A part that holds links of one kind, given their targets by id."""
    mode = "External" if kind == "hyperlink" else None
    links = "".join(
        element("Relationship", Id=link_id, Type=f"{LINKS}/{kind}", Target=target, TargetMode=mode)
        for link_id, target in targets.items()
    )
    return DECLARATION + element("Relationships", links, xmlns=f"{_PACKAGE}/relationships")
