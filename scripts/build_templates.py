"""Rebuild the ready-made workbooks in templates/. Run it with the project's own Python."""

from pathlib import Path

from sheets_sync import rulesets
from sheets_sync.books.xlsx.splice import workbook_of
from sheets_sync.starter.contents import contents_of, styles_of
from sheets_sync.starter.pages import template_pages

FOLDER = Path(__file__).resolve().parent.parent / "templates"
FILES = {
    f"{rules}.xlsx" if len(styles_of(rules)) == 1 else f"{rules}-{style}.xlsx": (rules, style)
    for rules in rulesets.TITLES
    for style in styles_of(rules)
}


def template(file_name: str) -> bytes:
    rules, style = FILES[file_name]
    contents = contents_of(rulesets.load(rules), styles_of(rules)[style])
    return workbook_of(template_pages(contents))


if __name__ == "__main__":
    for name in FILES:
        (FOLDER / name).write_bytes(template(name))
        print(f"Wrote templates/{name}")
