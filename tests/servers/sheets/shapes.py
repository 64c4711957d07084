"""The part of the API that the server speaks. Any other field is refused.

A dict is a message, a list repeats its one item, a set is an enumeration.
"""

from tests.servers.sheets.errors import Refused, require

COLOUR = {"red": float, "green": float, "blue": float, "alpha": float}
COLOUR_STYLE = {"rgbColor": COLOUR}
RANGE = dict.fromkeys(
    ("sheetId", "startRowIndex", "endRowIndex", "startColumnIndex", "endColumnIndex"), int
)
LINES = {"sheetId": int, "dimension": {"ROWS", "COLUMNS"}, "startIndex": int, "endIndex": int}
BORDER = {"style": {"SOLID", "SOLID_MEDIUM", "SOLID_THICK", "NONE"}, "colorStyle": COLOUR_STYLE}
FORMAT = {
    "numberFormat": {
        "type": {"TEXT", "NUMBER", "PERCENT", "CURRENCY", "DATE", "TIME", "DATE_TIME"},
        "pattern": str,
    },
    "backgroundColorStyle": COLOUR_STYLE,
    "borders": dict.fromkeys(("top", "bottom", "left", "right"), BORDER),
    "horizontalAlignment": {"LEFT", "CENTER", "RIGHT"},
    "verticalAlignment": {"TOP", "MIDDLE", "BOTTOM"},
    "wrapStrategy": {"OVERFLOW_CELL", "CLIP", "WRAP"},
    "textFormat": {
        "fontFamily": str,
        "fontSize": int,
        "bold": bool,
        "italic": bool,
        "strikethrough": bool,
        "foregroundColorStyle": COLOUR_STYLE,
    },
}
VALUE = {"stringValue": str, "numberValue": float, "boolValue": bool, "formulaValue": str}
CELL = {
    "userEnteredValue": VALUE,
    "userEnteredFormat": FORMAT,
    "note": str,
    "textFormatRuns": [{"startIndex": int, "format": FORMAT["textFormat"]}],
    "chipRuns": [{"startIndex": int, "chip": {"personProperties": {"email": str}}}],
}
PROPERTIES = {
    "sheetId": int,
    "title": str,
    "index": int,
    "sheetType": {"GRID"},
    "hidden": bool,
    "tabColorStyle": COLOUR_STYLE,
    "gridProperties": {
        "rowCount": int,
        "columnCount": int,
        "frozenRowCount": int,
        "frozenColumnCount": int,
        "hideGridlines": bool,
    },
}
LINE_PROPERTIES = {"pixelSize": int, "hiddenByUser": bool}
PROTECTION = {
    "protectedRangeId": int,
    "range": RANGE,
    "description": str,
    "warningOnly": bool,
    "requestingUserCanEdit": bool,
    "editors": {"users": [str], "groups": [str]},
}
RULE = {
    "condition": {"type": {"ONE_OF_LIST", "ONE_OF_RANGE"}, "values": [{"userEnteredValue": str}]},
    "inputMessage": str,
    "strict": bool,
    "showCustomUi": bool,
}
REQUEST = {
    "addSheet": {"properties": PROPERTIES},
    "deleteSheet": {"sheetId": int},
    "updateSheetProperties": {"properties": PROPERTIES, "fields": str},
    "updateCells": {
        "start": {"sheetId": int, "rowIndex": int, "columnIndex": int},
        "range": RANGE,
        "rows": [{"values": [CELL]}],
        "fields": str,
    },
    "repeatCell": {"range": RANGE, "cell": CELL, "fields": str},
    "mergeCells": {"range": RANGE, "mergeType": {"MERGE_ALL"}},
    "unmergeCells": {"range": RANGE},
    "updateDimensionProperties": {"range": LINES, "properties": LINE_PROPERTIES, "fields": str},
    "autoResizeDimensions": {"dimensions": LINES},
    "setDataValidation": {"range": RANGE, "rule": RULE},
    "addProtectedRange": {"protectedRange": PROTECTION},
    "clearBasicFilter": {"sheetId": int},
    "deleteTable": {"tableId": str},
}
BATCH = {"requests": [REQUEST]}

RESULT = VALUE | {"errorValue": {"type": str, "message": str}}
CELL_AS_READ = CELL | {"effectiveValue": RESULT, "effectiveFormat": FORMAT}
SPREADSHEET = {
    "spreadsheetId": str,
    "spreadsheetUrl": str,
    "properties": {"title": str, "locale": str, "timeZone": str, "autoRecalc": str},
    "sheets": [
        {
            "properties": PROPERTIES,
            "merges": [RANGE],
            "protectedRanges": [PROTECTION],
            "basicFilter": {"range": RANGE},
            "tables": [{"tableId": str}],
            "data": [{"startRow": int, "rowData": [{"values": [CELL_AS_READ]}]}],
        }
    ],
}


def check(value, shape, where="body"):
    if isinstance(shape, dict) and isinstance(value, dict):
        for name, inner in value.items():
            if name not in shape:
                raise Refused(f'Invalid JSON payload received. Unknown name "{name}" at {where}.')
            if inner is not None:
                check(inner, shape[name], f"{where}.{name}")
        if shape is COLOUR:
            require(all(0 <= level <= 1 for level in value.values()), f"Invalid colour at {where}")
        if shape is VALUE or shape is REQUEST:
            require(len(value) == 1, f"Exactly one kind must be set at {where}")
    elif isinstance(shape, list) and isinstance(value, list):
        for index, inner in enumerate(value):
            check(inner, shape[0], f"{where}[{index}]")
    elif not _fits(value, shape):
        raise Refused(f"Invalid value at '{where}', {value!r:.80}")


def _fits(value, shape):
    if isinstance(shape, set):
        return isinstance(value, str) and value in shape
    if shape is int:
        return type(value) is int and 0 <= value < 2**31
    if shape is float:
        return type(value) in (int, float) and abs(value) < float("inf")
    return type(value) is shape
