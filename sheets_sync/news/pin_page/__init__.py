"""The page on which pins, borders and marks are placed by clicking. It is one file."""

from base64 import b64encode
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sheets_sync.books.table import Broken, Table, Value
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.colours import side_colour
from sheets_sync.news.own_picture import OwnPicture
from sheets_sync.reading.input_tabs import InputTab
from sheets_sync.schema.names import BETWEEN_ITEMS
from sheets_sync.schema.text import as_text

_PLACED = ("tile", "borders", "x", "y")


def write_pin_page(campaign: Campaign, picture: OwnPicture, command: str) -> bytes:
    """`command` is what the organiser types to come back to the page."""
    board, survey = _board(campaign, picture), picture.survey
    given = {
        **board,
        "strokes": picture.strokes,
        "suggested": survey.touching if survey else [],
        "isFixed": bool(campaign.history.closings),
        "notInNames": BETWEEN_ITEMS.pattern,
        # Unsaved work is dropped once what it began from has been replaced, and not before.
        "rowsKey": _digest(campaign.book.place, board["rows"], board["borders"]),
        "marksKey": _digest(campaign.book.place, picture.strokes),
    }
    environment = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("page.html").render(
        name=campaign.name,
        command=command,
        given=given,
        picture=b64encode(picture.file.read_bytes()).decode(),
        survey=survey,
        colour_of=side_colour,
        has_regions=not picture.choices.only_pins,
    )
    return page.encode(errors="replace")


def _board(campaign: Campaign, picture: OwnPicture) -> dict[str, Any]:
    """All of Board from its header down, so that pasting it back parts no row from its cells."""
    tab = campaign.ruleset.board
    board, *_ = campaign.parsed.read_as(tab) or [InputTab(Table(tab.title), tab)]
    table, top = board.table, board.header.row
    columns = {field: places[0] - 1 for field, places in board.header.places.items()}
    lines = [table.rows.get(n, {}) for n in range(top, max(table.rows, default=top) + 1)]
    width = max(max(line, default=0) for line in lines)
    titles, *cells = [[_shown(line.get(n + 1, "")) for n in range(width)] for line in lines]
    for field in _PLACED:
        if field not in columns:
            columns[field] = len(titles)
            titles.append(tab.column(field).title)

    rows: list[dict[str, Any]] = [{"line": number} for number in range(len(cells))]
    for row in picture.board:
        rows[row.source.row - top - 1] |= {"name": row.tile, "pin": picture.pins.get(row.tile)}
    return {
        "tab": table.title,
        "corner": f"A{top}",
        "titles": titles,
        "cells": cells,
        "columns": columns,
        "rows": rows,
        "borders": [(row.tile, near) for row in picture.board for near in row.borders],
    }


def _shown(value: Value) -> str:
    """A cell as it is to be pasted back. Text is not tidied, since the column may be the club's."""
    if isinstance(value, Broken):
        return value.error or ""
    return value if isinstance(value, str) else as_text(value)


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:20]
