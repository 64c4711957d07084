"""spreadsheets.batchUpdate: every request is applied, or none."""

import re
import secrets
from dataclasses import replace

from tests.servers.sheets import masks, reads, shapes
from tests.servers.sheets.errors import Refused, require
from tests.servers.sheets.model import Area, Protection, new_tab

CELL_CHARACTERS = 50_000
MOST_CELLS = 10_000_000


def batch_update(spreadsheet, body, user):
    shapes.check(body, shapes.BATCH)
    require(body.get("requests"), "Must specify at least one request.")
    draft = replace(spreadsheet, tabs=[tab.draft() for tab in spreadsheet.tabs])
    editor, replies = Editor(draft, user), []
    for index, request in enumerate(body["requests"]):
        [(kind, arguments)] = request.items()
        method = getattr(editor, re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", kind))
        try:
            reply = method(arguments)
        except Refused as refusal:
            raise Refused(f"Invalid requests[{index}].{kind}: {refusal}") from None
        replies.append({kind: reply} if reply else {})
    spreadsheet.tabs = draft.tabs
    return {"spreadsheetId": spreadsheet.key, "replies": replies}


class Editor:
    """One method for each kind of request."""

    def __init__(self, spreadsheet, user):
        self.spreadsheet, self.user = spreadsheet, user

    def add_sheet(self, request):
        tabs, wanted = self.spreadsheet.tabs, dict(request.get("properties", {}))
        index = wanted.pop("index", len(tabs))
        tab = new_tab(secrets.randbelow(2**31), f"Sheet{len(tabs) + 1}")
        grid = tab.grid | wanted.get("gridProperties", {})
        tab.properties |= wanted | {"gridProperties": grid}
        require(
            all(other.id != tab.id for other in tabs), f"Sheet with id {tab.id} already exists."
        )
        require(index <= len(tabs), "The new sheet index is too high.")
        tabs.insert(index, tab)
        if tab.title in self.spreadsheet.clashes:
            tabs += filter(None, [self.spreadsheet.clashes.pop(tab.title)])
            tab.properties["title"] += "_conflict123456"
        self._check(tab)
        return {"properties": reads.properties(self.spreadsheet, tab)}

    def delete_sheet(self, request):
        tab = self._tab(request)
        tab.allow(self.user, tab.whole)
        self.spreadsheet.tabs.remove(tab)
        self._check_one_shows()

    def update_sheet_properties(self, request):
        tab = self._tab(request["properties"])
        mask = masks.parse(request.get("fields"), shapes.PROPERTIES)
        require(not mask.keys() & {"sheetId", "sheetType", "index"}, "Cannot change that field.")
        if any(set(protection.range) == {"sheetId"} for protection in tab.protections):
            tab.allow(self.user, tab.whole)
        before = tab.whole
        tab.properties = masks.updated(tab.properties, request["properties"], mask)
        self._check(tab)
        if not tab.whole.holds(before):
            rows, columns = whole = tab.whole
            tab.cells = {(r, c): v for (r, c), v in tab.cells.items() if r in rows and c in columns}
            tab.merged = {at: merge for at, merge in tab.merged.items() if whole.holds(merge)}

    def update_cells(self, request):
        require(("start" in request) != ("range" in request), "Set one of start and range.")
        mask = masks.parse(request.get("fields"), shapes.CELL)
        rows = [row.get("values", []) for row in request.get("rows", [])]
        if "range" in request:
            tab, area = self._editable(request["range"])
            self._repeat(tab, area, {}, mask)
            top, left = area.rows.start, area.columns.start
        else:
            tab = self._tab(request["start"])
            top, left = (request["start"].get(name, 0) for name in ("rowIndex", "columnIndex"))
            area = tab.whole
        written = Area(
            range(top, top + len(rows)), range(left, left + max(map(len, rows), default=0))
        )
        require(area.holds(written), "Attempting to write beyond the last requested row or column.")
        tab.allow(self.user, written)
        for row, cells in enumerate(rows, top):
            for column, cell in enumerate(cells, left):
                self._set(tab, (row, column), cell, mask)

    def repeat_cell(self, request):
        mask = masks.parse(request.get("fields"), shapes.CELL)
        self._repeat(*self._editable(request["range"]), request.get("cell", {}), mask)

    def merge_cells(self, request):
        tab, area = self._editable(request["range"])
        require(not tab.filtered, "You can't merge cells that cross the borders of a filter.")
        self._check_frozen(tab, area)
        self._unmerge(tab, area)
        for index, place in enumerate(area.places()):
            tab.merged[place] = area
            if index and place in tab.cells:
                self._set(tab, place, {}, {"userEnteredValue": None})

    def unmerge_cells(self, request):
        self._unmerge(*self._editable(request["range"]))

    def update_dimension_properties(self, request):
        mask = masks.parse(request.get("fields"), shapes.LINE_PROPERTIES)
        self._resize(request["range"], request["properties"], mask)

    def auto_resize_dimensions(self, request):
        self._resize(request["dimensions"], {}, {"pixelSize": None})

    def set_data_validation(self, request):
        tab, area = self._editable(request["range"])
        condition = request["rule"]["condition"]
        values = [value["userEnteredValue"] for value in condition.get("values", [])]
        require(0 < len(values) <= 500, "The condition needs from 1 to 500 values.")
        if condition["type"] == "ONE_OF_RANGE":
            require(len(values) == 1 and values[0][0] == "=", "Invalid ConditionValue.")
            reads.locate(self.spreadsheet, values[0][1:].replace("$", ""))
        tab.rules.append((area, request["rule"]))

    def add_protected_range(self, request):
        wanted = request["protectedRange"]
        tab, _ = self._editable(wanted["range"])
        require(
            set(wanted["range"]) != {"sheetId"}
            or all(set(other.range) != {"sheetId"} for other in tab.protections),
            f'Sheet "{tab.title}" already has sheet protection.',
        )
        writers = [user for user, role in self.spreadsheet.roles.items() if role == "writer"]
        editors = wanted.get("editors", {"users": writers}).get("users") or [self.user]
        require(self.user in editors, "You can't remove yourself as an editor.")
        protection = Protection(
            secrets.randbelow(2**31),
            wanted["range"],
            editors,
            wanted.get("description"),
            wanted.get("warningOnly", False),
        )
        tab.protections.append(protection)
        return {"protectedRange": reads.protection(self.spreadsheet, protection, self.user)}

    def clear_basic_filter(self, request):
        self._editable(request)[0].filtered = False

    def delete_table(self, request):
        tabs = [tab for tab in self.spreadsheet.tabs if request["tableId"] in tab.tables]
        require(tabs, "No table with that id.")
        tabs[0].allow(self.user, tabs[0].whole)
        tabs[0].tables.remove(request["tableId"])

    def _tab(self, message):
        return self.spreadsheet.with_id(message.get("sheetId", 0))

    def _editable(self, grid_range):
        tab = self._tab(grid_range)
        area = tab.area(grid_range)
        tab.allow(self.user, area)
        return tab, area

    def _set(self, tab, place, cell, mask):
        value = cell.get("userEnteredValue") or {}
        require(
            len(value.get("stringValue", "")) <= CELL_CHARACTERS,
            f"Your input contains more than the maximum of {CELL_CHARACTERS} characters "
            "in a single cell.",
        )
        merge = tab.merged.get(place)
        if value and merge and place != (merge.rows.start, merge.columns.start):
            cell = cell | {"userEnteredValue": None}
        tab.cells[place] = masks.updated(tab.cell(place), cell, mask)

    def _repeat(self, tab, area, cell, mask):
        require(not tab.tables, "This operation is not allowed on cells in typed columns.")
        places = area.places()
        if area.rows == tab.whole.rows and "userEnteredValue" not in cell:
            places = [place for place in tab.cells if place[1] in area.columns]
            for column in area.columns:
                tab.columns[column] = masks.updated(tab.columns.get(column, {}), cell, mask)
        for place in places:
            self._set(tab, place, cell, mask)

    def _unmerge(self, tab, area):
        places = list(tab.merged) if area == tab.whole else area.places()
        for place in places:
            if merge := tab.merged.pop(place, None):
                require(
                    area.holds(merge),
                    "You must select all cells in a merged range to merge or unmerge them.",
                )

    def _resize(self, lines, wanted, mask):
        axis = "Row" if lines["dimension"] == "ROWS" else "Column"
        ends = {f"{end}{axis}Index": lines.get(f"{end}Index") for end in ("start", "end")}
        ends = {name: index for name, index in ends.items() if index is not None}
        tab, area = self._editable(ends | {"sheetId": lines.get("sheetId", 0)})
        for index in area.rows if axis == "Row" else area.columns:
            line = lines["dimension"], index
            tab.lines[line] = masks.updated(tab.lines.get(line, {}), wanted, mask)

    def _check(self, tab):
        require(0 < len(tab.properties.get("title", "")) <= 100, "The sheet name is not valid.")
        require(
            sum(other.title.lower() == tab.title.lower() for other in self.spreadsheet.tabs) == 1,
            f'A sheet with the name "{tab.title}" already exists. Please enter another name.',
        )
        rows, columns = tab.whole
        require(tab.grid.get("frozenRowCount", 0) < len(rows), "You can't freeze all rows.")
        require(
            tab.grid.get("frozenColumnCount", 0) < len(columns), "You can't freeze all columns."
        )
        cells = sum(
            len(each.whole.rows) * len(each.whole.columns) for each in self.spreadsheet.tabs
        )
        require(cells <= MOST_CELLS, f"This would go above the limit of {MOST_CELLS} cells.")
        for merge in tab.merges:
            self._check_frozen(tab, merge)
        self._check_one_shows()

    def _check_frozen(self, tab, merge):
        for lines, name in zip(merge, ("frozenRowCount", "frozenColumnCount"), strict=True):
            require(
                not lines.start < tab.grid.get(name, 0) < lines.stop,
                "You can't merge frozen and non-frozen rows or columns.",
            )

    def _check_one_shows(self):
        require(
            any(not tab.properties.get("hidden") for tab in self.spreadsheet.tabs),
            "You can't remove or hide all the visible sheets in a document.",
        )
