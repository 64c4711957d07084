"""spreadsheets.get and spreadsheets.values.batchGet."""

import re

from openpyxl.utils import get_column_letter, range_boundaries

from tests.servers.sheets import masks, shapes
from tests.servers.sheets.errors import Refused, require
from tests.servers.sheets.model import OWNER, Area

ERROR_TYPES = {
    "#N/A": "N_A",
    "#DIV/0!": "DIVIDE_BY_ZERO",
    "#REF!": "REF",
    "#NAME?": "NAME",
    "#VALUE!": "VALUE",
    "#NUM!": "NUM",
    "#NULL!": "NULL_VALUE",
    "#ERROR!": "ERROR",
}
CELLS = r"[A-Z]{1,3}\d+|[A-Z]{1,3}\d*:[A-Z]{1,3}\d*|\d+:\d+"


def get(spreadsheet, query, user, *, grid_data=True):
    [fields] = query.get("fields", [None])
    mask = masks.parse(fields, shapes.SPREADSHEET) if fields else None
    if mask:
        asked = mask.get("sheets", {})
        with_data = asked is None or "data" in asked
    else:
        with_data = query.get("includeGridData", [""])[0].lower() == "true"
    located = [locate(spreadsheet, text) for text in query.get("ranges", [])]
    sheets = []
    for tab in spreadsheet.tabs:
        areas = [area for at, area in located if at is tab] if located else [tab.whole]
        if areas:
            sheets.append(_sheet(spreadsheet, tab, user, areas if with_data and grid_data else []))
    reply = {
        "spreadsheetId": spreadsheet.key,
        "properties": {
            "title": "Our campaign",
            "locale": spreadsheet.locale,
            "autoRecalc": "ON_CHANGE",
            "timeZone": spreadsheet.time_zone,
        },
        "sheets": sheets,
        "spreadsheetUrl": f"https://docs.google.com/spreadsheets/d/{spreadsheet.key}/edit",
    }
    return masks.select(reply, mask)


def batch_get(spreadsheet, query):
    unformatted = query.get("valueRenderOption") == ["UNFORMATTED_VALUE"]
    ranges = []
    for text in query.get("ranges", []):
        tab, area = locate(spreadsheet, text)
        grid = _ragged(tab, area, lambda cell: _bare(cell, unformatted, spreadsheet.locale), "")
        values = {"values": grid} if grid else {}
        ranges.append({"range": _name(tab, area), "majorDimension": "ROWS", **values})
    return {"spreadsheetId": spreadsheet.key, **({"valueRanges": ranges} if ranges else {})}


def locate(spreadsheet, text):
    """A bare name that looks like a cell is a cell of the first tab, even if a tab is so called."""
    if re.fullmatch(CELLS, text):
        tab, cells = spreadsheet.tabs[0], text
    elif found := re.fullmatch(rf"(?:'((?:[^']|'')+)'|([^'!]+))(?:!({CELLS}))?", text):
        tab, cells = spreadsheet.titled(found[2] or found[1].replace("''", "'")), found[3]
    else:
        tab = None
    if tab is None or not tab.grid:
        raise Refused(f"Unable to parse range: {text}")
    left, top, right, bottom = range_boundaries(cells) if cells else [None] * 4
    rows, columns = tab.whole
    area = Area(rows[(top or 1) - 1 : bottom], columns[(left or 1) - 1 : right])
    require(area.rows and area.columns, f"Range ({text}) exceeds grid limits.")
    return tab, area


def properties(spreadsheet, tab):
    told = {name: value for name, value in tab.properties.items() if value is not False}
    if tab.grid:
        told["gridProperties"] = {name: value for name, value in tab.grid.items() if value}
    return told | {"index": spreadsheet.tabs.index(tab)}


def protection(spreadsheet, lock, user):
    told = {
        "protectedRangeId": lock.id,
        "range": _without_id_0(lock.range),
        "description": lock.description,
        "warningOnly": lock.warning_only,
    }
    if lock.lets_in(user) and spreadsheet.roles[user] == "writer":
        editors = list(dict.fromkeys([*lock.editors, OWNER]))
        told |= {"requestingUserCanEdit": True, "editors": {"users": editors}}
    return {name: value for name, value in told.items() if value not in (None, False)}


def result(cell):
    """The server works out no formulas: one that was not given a result shows nothing."""
    entered = cell.get("userEnteredValue", {})
    return entered.get("result", {}) if "formulaValue" in entered else entered


def _sheet(spreadsheet, tab, user, areas):
    sheet = {
        "properties": properties(spreadsheet, tab),
        "merges": [_grid_range(tab, merge) for merge in tab.merges],
        "protectedRanges": [protection(spreadsheet, lock, user) for lock in tab.protections],
        "basicFilter": tab.filtered and {"range": _grid_range(tab, tab.whole)},
        "tables": [{"tableId": table} for table in tab.tables],
        "data": [_grid_data(tab, area) for area in areas if tab.grid],
    }
    return {name: value for name, value in sheet.items() if value}


def _grid_data(tab, area):
    rows = [{"values": cells} if cells else {} for cells in _ragged(tab, area, _in_full, {})]
    block = {"startRow": area.rows.start, "startColumn": area.columns.start, "rowData": rows}
    return {name: value for name, value in block.items() if value}


def _ragged(tab, area, render, blank):
    """Blank cells at the end of a row, and blank rows at the end of the range, are left out."""
    rows = {}
    for (row, column), cell in tab.cells.items():
        if row in area.rows and column in area.columns and (shown := render(cell)) != blank:
            rows.setdefault(row, {})[column] = shown
    return [
        [cells.get(at, blank) for at in range(area.columns.start, max(cells, default=-1) + 1)]
        for cells in (
            rows.get(row, {}) for row in range(area.rows.start, max(rows, default=-1) + 1)
        )
    ]


def _in_full(cell):
    effective = {"effectiveValue": result(cell), "effectiveFormat": cell.get("userEnteredFormat")}
    return {name: value for name, value in (cell | effective).items() if value}


def _bare(cell, unformatted, locale):
    match result(cell):
        case {"stringValue": text}:
            return text
        case {"boolValue": truth}:
            return truth if unformatted else str(truth).upper()
        case {"numberValue": number} if unformatted:
            return int(number) if number == int(number) else number
        case {"numberValue": number}:
            return f"{number:g}".replace(".", "." if locale.startswith("en") else ",")
        case {"errorValue": error}:
            code = next(code for code, kind in ERROR_TYPES.items() if kind == error["type"])
            return f"{code} ({error['message']})" if unformatted else code
    return ""


def _name(tab, area):
    title = tab.title
    if not title.isalnum() or re.fullmatch(CELLS, title):
        title = "'" + title.replace("'", "''") + "'"
    left, right = get_column_letter(area.columns.start + 1), get_column_letter(area.columns.stop)
    return f"{title}!{left}{area.rows.start + 1}:{right}{area.rows.stop}"


def _grid_range(tab, area):
    rows = {"startRowIndex": area.rows.start, "endRowIndex": area.rows.stop}
    columns = {"startColumnIndex": area.columns.start, "endColumnIndex": area.columns.stop}
    return _without_id_0({"sheetId": tab.id} | rows | columns)


def _without_id_0(grid_range):
    return {name: value for name, value in grid_range.items() if (name, value) != ("sheetId", 0)}
