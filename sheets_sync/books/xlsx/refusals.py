"""Why a file cannot be used, and what it is if not an .xlsx. WorkbookIndex decide, not the name."""

from collections.abc import Collection

_SAVE_AS = 'save it as "Excel Workbook (.xlsx)"'
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class RefusedWorkbook(Exception):
    """A fault in the file. Its message follows the file's name, and ends with the remedy."""


class Damaged(RefusedWorkbook):
    """A file that breaks the rules of the format."""

    def __init__(self, detail: str) -> None:
        super().__init__(
            f"is damaged ({detail}). Open it in Excel or LibreOffice and save it again, "
            "or go back to an earlier copy."
        )


def _needs_converting(kind: str) -> RefusedWorkbook:
    return RefusedWorkbook(
        f"is {kind}. Open it in Excel or LibreOffice, {_SAVE_AS}, and use that file."
    )


def strict_workbook() -> RefusedWorkbook:
    """The refusal of Excel's other .xlsx, which has different names for everything inside."""
    return _needs_converting('a "Strict Open XML" spreadsheet, not an ordinary .xlsx')


def encrypted() -> RefusedWorkbook:
    """The refusal of a workbook that has a password."""
    return RefusedWorkbook("is encrypted with a password. Open it and save it again without one.")


def not_a_zip(data: bytes) -> RefusedWorkbook:
    """The refusal of a file that is no zip, saying what it seems to be."""
    if not data:
        return RefusedWorkbook(
            "is empty. If it is still being copied or synchronised, wait; "
            "otherwise go back to an earlier copy."
        )
    if data.startswith(b"PK"):
        return RefusedWorkbook(
            "is cut short or damaged. Copy or download it again, or go back to an earlier copy."
        )
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return encrypted()
        return _needs_converting("in an old Office format such as .xls")
    if data.startswith(b"%PDF"):
        return RefusedWorkbook("is a PDF, not a workbook. Name the campaign's .xlsx file instead.")
    encoding = "utf-16" if data.startswith(_UTF16_MARKS) else "utf-8-sig"
    start = data[:2048].decode(encoding, "replace").lstrip().lower()
    if "\0" in start:
        return RefusedWorkbook("is not a workbook. Name the campaign's .xlsx file instead.")
    return _text_file(start)


def _text_file(start: str) -> RefusedWorkbook:
    if start.startswith("<") and ("<html" in start or "<table" in start):
        return RefusedWorkbook(
            "is a web page (HTML), not a workbook. Download it again as .xlsx, "
            "or give the Google Sheet's link instead."
        )
    if start.startswith("<"):
        return _needs_converting("an XML file, not an .xlsx")
    if '"doc_id"' in start:
        return RefusedWorkbook(
            "is only a shortcut to a Google Sheet. Give the sheet's link instead."
        )
    return RefusedWorkbook(
        "is plain text such as CSV, which cannot hold a campaign's tabs. "
        "Make a workbook with `campaign new`, and paste your rows into it."
    )


def other_zip(parts: Collection[str]) -> RefusedWorkbook:
    """The refusal of a zip that is no .xlsx, going by the names in it, in lower case."""
    if "xl/workbook.bin" in parts:
        return _needs_converting("a binary workbook (.xlsb)")
    if "content.xml" in parts:
        return _needs_converting("an OpenDocument file (.ods)")
    if any(name.endswith((".iwa", "index.zip")) for name in parts):
        return RefusedWorkbook(
            "is an Apple Numbers file. In Numbers choose File > Export To > Excel, "
            "and use that file."
        )
    if any(name.startswith("xl/") for name in parts):
        return Damaged("its list of tabs is missing")
    return RefusedWorkbook(
        "is a zip archive or another kind of document, not a workbook. "
        "Name the campaign's .xlsx file instead."
    )
