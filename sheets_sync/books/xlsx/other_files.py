"""What a file is that is no readable .xlsx. Each text follows its name, and gives the remedy."""

from collections.abc import Collection

UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

INSTEAD = "Name the campaign's .xlsx file instead."
_CONVERT = 'Open it in Excel or LibreOffice, save it as "Excel Workbook (.xlsx)", and use that file'
_GO_BACK = "go back to an earlier copy."
CUT_SHORT = f"is cut short or damaged. Copy or download it again, or {_GO_BACK}"
HAS_A_PASSWORD = "is encrypted with a password. Open it and save it again without one."
STRICT = f'is a "Strict Open XML" spreadsheet, not an ordinary .xlsx. {_CONVERT}.'


def damaged(detail: str) -> str:
    return (
        f"is damaged ({detail}). Open it in Excel or LibreOffice and save it again, or {_GO_BACK}"
    )


def not_a_zip(data: bytes) -> str:
    if not data:
        return f"is empty. If it is still being copied or synchronised, wait; otherwise {_GO_BACK}"
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return HAS_A_PASSWORD
        return f"is in an old Office format such as .xls. {_CONVERT}."
    if data.startswith(b"%PDF"):
        return f"is a PDF, not a workbook. {INSTEAD}"
    encoding = "utf-16" if data.startswith(UTF16_MARKS) else "utf-8-sig"
    start = data[:2048].decode(encoding, "replace").lstrip().lower()
    if "\0" in start:
        return f"is not a workbook. {INSTEAD}"
    if start.startswith("<") and ("<html" in start or "<table" in start):
        return (
            "is a web page (HTML), not a workbook. Download it again as .xlsx, "
            "or give the Google Sheet's link instead."
        )
    if start.startswith("<"):
        return f"is an XML file, not an .xlsx. {_CONVERT}."
    if '"doc_id"' in start:
        return "is only a shortcut to a Google Sheet. Give the sheet's link instead."
    return (
        "is plain text such as CSV, which cannot hold a campaign's tabs. "
        "Make a workbook with `campaign new`, and paste your rows into it."
    )


def other_zip(parts: Collection[str]) -> str:
    """This goes by the names in the zip, in lower case."""
    if "xl/workbook.bin" in parts:
        return f"is a binary workbook (.xlsb). {_CONVERT}."
    if "content.xml" in parts:
        return f"is an OpenDocument file (.ods). {_CONVERT}."
    if any(name.endswith((".iwa", "index.zip")) for name in parts):
        return (
            "is an Apple Numbers file. In Numbers choose File > Export To > Excel, "
            "and use that file."
        )
    if any(name.startswith("xl/") for name in parts):
        return damaged("its list of tabs is missing")
    return f"is a zip archive or another kind of document, not a workbook. {INSTEAD}"
