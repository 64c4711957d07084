"""Putting pages into a workbook that people use, without disturbing anything of theirs.

Loading and saving it with a library would lose whatever that library does not know. Here only the
pages' own parts and the few that index them are changed. A new workbook is an empty one, spliced.
"""

import posixpath
from collections.abc import Container, Sequence
from itertools import chain, count
from urllib.parse import quote
from xml.etree.ElementTree import Element

from sheets_sync.base.errors import Unusable
from sheets_sync.books.grid import Page
from sheets_sync.books.xlsx import notation, sheet
from sheets_sync.books.xlsx.archive import CONTENT_TYPES, Archive, PartText, links_part
from sheets_sync.books.xlsx.notation import (
    LINKS,
    MAIN,
    add_child,
    children,
    element,
    section,
    whole,
)
from sheets_sync.books.xlsx.reading import Workbook
from sheets_sync.books.xlsx.styles import Stylesheet

_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats"
_NO_LINKS = f'<Relationships xmlns="{_PACKAGE}/relationships"/>'
_NO_STYLES = (
    f'<styleSheet xmlns="{MAIN}"><cellStyles count="1">'
    '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_EMPTY_WORKBOOK = {
    CONTENT_TYPES: f'<Types xmlns="{_PACKAGE}/content-types">'
    f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
    f'<Default Extension="vml" ContentType="{_TYPE}-officedocument.vmlDrawing"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    '<Override PartName="/xl/workbook.xml" '
    f'ContentType="{_TYPE}-officedocument.spreadsheetml.sheet.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
    f'<Relationship Id="rId1" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    "</Relationships>",
    "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">'
    "<bookViews><workbookView/></bookViews><sheets/></workbook>",
}


def workbook_of(pages: Sequence[Page]) -> bytes:
    """A new .xlsx of these pages alone. The same pages always give the same bytes."""
    empty = Workbook(Archive(Archive().with_parts(_EMPTY_WORKBOOK)))
    return Splice(empty, texts={}).with_pages(pages)


class Splice:
    """The changes to one workbook, gathered until they are zipped."""

    def __init__(self, workbook: Workbook, texts: sheet.SharedTexts | None = None) -> None:
        self._workbook, self._archive, self._texts = workbook, workbook.archive, texts
        self._changes: dict[str, str | None] = {}
        self._edited: dict[str, Element] = {}
        self._index = self._edit(workbook.part, "workbook")
        self._tabs = children(section(self._index, "sheets"), "sheet")

        if part := workbook.part_for("styles"):
            self._styles = Stylesheet(self._editable(part, "styleSheet"))
        else:
            self._unlink(workbook.part, "styles")
            part, _ = self._add_part(workbook.part, "styles", "styles.xml")
            self._styles = Stylesheet(notation.editable(_NO_STYLES))
        self._styles_part = part

    def with_pages(self, pages: Sequence[Page]) -> bytes:
        """The workbook with these pages in place of the tabs that have their titles, or added."""
        for page in pages:
            self._put(page)
        self._keep_active_tab_visible()
        # Without recalculation, people's formulas over our tabs would show old results.
        section(self._index, "calcPr", after=_BEFORE_CALCULATION).set("fullCalcOnLoad", "1")
        if self._texts:
            part, _ = self._add_part(self._workbook.part, "sharedStrings", "sharedStrings.xml")
            others = filter(None, self._changes.values())
            self._changes[part] = sheet.shared_texts_xml(self._texts, others)
        if self._styles.is_changed:
            self._edited[self._styles_part] = self._styles.root
        for part, root in self._edited.items():
            with self._archive.reading(part):
                self._changes[part] = notation.written(root)
        return self._archive.with_parts(self._changes)

    def _put(self, page: Page) -> None:
        tab = self._workbook.find(page.title)
        if tab is None:
            fittings = sheet.Fittings(is_selected=not self._shown())
            part = self._add_tab(page)
        elif tab.part is None:
            raise self._archive.refusal(
                f'has a chart or another special tab called "{tab.title}", and the campaign needs '
                "that name. Rename the tab."
            )
        else:
            part, fittings = tab.part, self._clear(tab.part)
            if tab.hidden != page.hidden:
                entry = self._tabs[self._workbook.tabs.index(tab)]
                entry.set("state", "hidden" if page.hidden else "visible")
        for place, address in page.addresses.items():
            mailto = f"mailto:{quote(address, '@')}"
            self._link(part, sheet.mail_link_id(place), "hyperlink", mailto)
        if page.notes:
            words, _ = self._add_part(part, "comments", "comments/comment1.xml")
            boxes, link_id = self._add_part(part, "vmlDrawing", "drawings/commentsDrawing1.vml")
            self._changes[words], self._changes[boxes] = sheet.notes_xml(page)
            fittings.drawings["legacyDrawing"] = link_id
        self._changes[part] = sheet.sheet_xml(page, fittings, self._styles, self._texts)

    def _add_tab(self, page: Page) -> str:
        part, link_id = self._add_part(self._workbook.part, "worksheet", "worksheets/sheet1.xml")
        entry = element(
            "sheet",
            name=notation.encoded(page.title),
            sheetId=max((whole(tab.get("sheetId")) for tab in self._tabs), default=0) + 1,
            state="hidden" if page.hidden else None,
            **{"xmlns:r": LINKS, "r:id": link_id},
        )
        self._tabs.append(add_child(section(self._index, "sheets"), entry))
        return part

    def _clear(self, part: str) -> sheet.Fittings:
        """Take away what redrawing a tab would leave dangling, and return what it keeps."""
        self._unlink(part, "hyperlink", "table", "tableSingleCells")
        try:
            old = self._workbook.open_rows(part)
            formulas = sum(f"<{old.prefix}f" in batch for batch in old.batches())
            old.finish()
            fittings = sheet.Fittings.of(old.root)
        except Unusable:  # redrawing the tab mends it
            formulas, fittings = True, sheet.Fittings()
        # Excel offers a repair if this lists a formula that has gone, and rebuilds it if absent.
        if formulas:
            self._unlink(self._workbook.part, "calcChain")
        return fittings

    def _shown(self) -> list[int]:
        return [at for at, tab in enumerate(self._tabs) if tab.get("state", "visible") == "visible"]

    def _keep_active_tab_visible(self) -> None:
        if not self._shown():
            self._tabs[0].set("state", "visible")
        first = str(self._shown()[0])
        for views in children(self._index, "bookViews"):
            for view in views:
                if whole(view.get("activeTab")) not in self._shown():
                    view.attrib |= {"activeTab": first, "firstSheet": first}

    def _add_part(self, source: str, kind: str, name: str) -> tuple[str, str]:
        """Enter a new part in the indexes. Returns its name, and the id of the link to it."""
        linked = (tab.part.lower() for tab in self._workbook.tabs if tab.part)
        written = (part.lower() for part, xml in self._changes.items() if xml)
        taken = {*self._archive.entries, *linked, *written}
        part = _unused(posixpath.join(posixpath.dirname(self._workbook.part), name), taken)
        link_id = _unused("rId1", {link.get("Id", "").lower() for link in self._links(source)})
        target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(source)}")
        self._link(source, link_id, kind, target)
        if part.endswith(".xml"):
            content_type = f"{_TYPE}-officedocument.spreadsheetml.{kind}+xml"
            entry = element("Override", PartName=f"/{part}", ContentType=content_type)
            add_child(self._types_without(part), entry)
        return part, link_id

    def _link(self, source: str, link_id: str, kind: str, target: str) -> None:
        mode = "External" if kind == "hyperlink" else None
        link = {"Id": link_id, "Type": f"{LINKS}/{kind}", "Target": target, "TargetMode": mode}
        add_child(self._links(source), element("Relationship", "", **link))

    def _unlink(self, source: str, *kinds: str) -> None:
        """Take away a part's links of these kinds, and the parts that they lead to."""
        links = [link for link in self._archive.links(source).values() if link.kind in kinds]
        for kind in {link.kind for link in links}:
            _remove(self._links(source), "Type", f"{LINKS}/{kind}")
        parts = [link.target for link in links if link.kind != "hyperlink"]
        queries = [link.target for part in parts for link in self._archive.links(part).values()]
        for part in (*parts, *queries):  # an Excel table may have one
            self._types_without(part)
            stored = (name for name in (part, links_part(part)) if name in self._archive)
            self._changes |= dict.fromkeys(stored, None)

    def _links(self, source: str) -> Element:
        part = links_part(source)
        if part not in self._archive and part not in self._edited:
            self._edited[part] = notation.editable(_NO_LINKS)
        return self._edit(part, "Relationships")

    def _types_without(self, part: str) -> Element:
        types = self._edit(CONTENT_TYPES, "Types")
        _remove(types, "PartName", f"/{part}")
        return types

    def _edit(self, part: str, root_name: str) -> Element:
        """A part's tree, which will be saved."""
        if part not in self._edited:
            self._edited[part] = self._editable(part, root_name)
        return self._edited[part]

    def _editable(self, part: str, root_name: str) -> Element:
        with self._archive.reading(part):
            root = notation.editable(PartText(self._archive, part).rest())
        if notation.local_name(root) != root_name:
            raise self._archive.damaged(f"{part} holds something else")
        return root


def _unused(wanted: str, taken: Container[str]) -> str:
    """The name itself if it is free, or else the first that is when it is numbered."""
    stem, suffix = posixpath.splitext(wanted)
    names = chain([wanted], (f"{stem.rstrip('1')}{number}{suffix}" for number in count(2)))
    return next(name for name in names if name.lower() not in taken)


def _remove(parent: Element, attribute: str, value: str) -> None:
    """Take out each child whose attribute has this value, in any case."""
    parent[:] = [child for child in parent if child.get(attribute, "").lower() != value.lower()]
