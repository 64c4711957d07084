"""Rows above a header: usually titles, but sorting a tab can put real rows there."""

import re
from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace

from rules.problems import Problem
from rules.rows import BoardTile, Player
from sheets_sync.mail.address import is_address
from sheets_sync.tabs.headers import RawRow
from sheets_sync.tabs.rows import Parsed, parse
from sheets_sync.tabs.schema import Context, Tab
from sheets_sync.tabs.text import fold

_TITLE = re.compile(r"\d|:|\S+ \S+ \S|player|roster|campaign|club|league|joura|daan")


def is_turn_row(raw: RawRow, parsed: Parsed) -> bool:
    """Even a faulty one, so that its fault is reported."""
    return len(raw.cells) > 2 and bool("turn" in parsed.values or parsed.mentioned)


def is_setup_row(raw: RawRow, tab: Tab, context: Context, sides: Collection[str]) -> bool:
    """`sides` are those of the players below the header, folded."""
    # A title must not become the spelling of a side or a feature.
    parsed = parse(raw, tab, replace(context, spellings=deepcopy(context.spellings)))
    if tab.row is BoardTile:
        return "tile" in parsed.values
    if tab.row is Player:
        name, side, email = (parsed.values.get(field, "") for field in ("name", "side", "email"))
        return bool(context.players.find(name)) or fold(side) in sides or is_address(email)
    return parsed.is_sound and len(raw.cells) > 1


def doubt(raw: RawRow, tab: Tab) -> list[Problem]:
    """A warning for a set-up row that is passed over, unless it is plainly a title."""
    name = raw.cells.get("name") if tab.row is Player else None
    could_be_player = isinstance(name, str) and not _TITLE.search(name.strip()[:80].lower())
    if len(raw.cells) == 1 and not could_be_player:
        return []
    message = "This row is above the header, so it is not read."
    return [raw.source.warning("", message, "If it should count, move it below.")]
