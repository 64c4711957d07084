"""What one of the job's tabs keeps when it is redrawn: the things that people hung on it."""

from typing import NamedTuple

from sheets_sync.books.xlsx.archive import Archive
from sheets_sync.books.xlsx.contents import is_true
from sheets_sync.books.xlsx.faults import Refused
from sheets_sync.books.xlsx.parsing import LINKS
from sheets_sync.books.xlsx.reading import open_rows

# In the order that a sheet must list them. Notes and buttons are "legacy" drawings.
_LINKED = ("drawing", "legacyDrawing", "legacyDrawingHF", "picture")


class Keepsakes(NamedTuple):
    links: tuple[tuple[str, str], ...] = ()
    """Each element that points at another part, and the id that it points with."""
    code_name: str | None = None
    """What macros call the tab."""
    selected: bool = False
    zoom: str | None = None
    had_formulas: bool = False


def keepsakes_of(archive: Archive, part: str) -> Keepsakes:
    try:
        sheet = open_rows(archive, part)
        with_formulas = sum(f"<{sheet.prefix}f" in batch for batch in sheet.batches())
        rest = sheet.remainder()
    except Refused:  # redrawing the tab mends it
        return Keepsakes(had_formulas=True)

    def attribute(path: str, name: str) -> str | None:
        found = rest.find(path)
        return None if found is None else found.get(name)

    targets = {name: attribute(f"{{*}}{name}", f"{{{LINKS}}}id") for name in _LINKED}
    return Keepsakes(
        links=tuple((name, target) for name, target in targets.items() if target),
        code_name=attribute("{*}sheetPr", "codeName"),
        selected=is_true(attribute("{*}sheetViews/{*}sheetView", "tabSelected")),
        zoom=attribute("{*}sheetViews/{*}sheetView", "zoomScale"),
        had_formulas=with_formulas > 0,
    )
