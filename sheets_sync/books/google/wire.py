"""How Google writes things: a sheet's link, whose host is never used, and ranges and requests.

The API counts from 0, and leaves a range's end out.
"""

import json
import re
from typing import Any

from sheets_sync.base.errors import Unusable
from sheets_sync.books.grid import Span

HOW_TO_COPY = "Open the sheet in your browser and copy the whole link from the address bar."

_KEY = r"([A-Za-z0-9_-]{25,})"
_IN_LINK = re.compile(rf"(?:/(?:spreadsheets|file)(?:/u/\d+)?/d/|[?&](?:id|key)=){_KEY}")
Json = dict[str, Any]


def key_in(name: str) -> str:
    """The key in a sheet's link, or the key itself."""
    if found := re.fullmatch(_KEY, name) or _IN_LINK.search(name):
        return found[1]
    if "/forms/" in name or "forms.gle/" in name:
        what = "a link to a Google Form, not to the sheet that it delivers to"
    elif "/d/e/" in name:
        what = "a link to a published copy, not to the sheet itself"
    else:
        what = "not the link of a Google Sheet"
    raise Unusable(f"{name} is {what}. {HOW_TO_COPY}")


def link_to(key: str) -> str:
    """A sheet's plainest link."""
    return f"https://docs.google.com/spreadsheets/d/{key}"


def encode(message: Json) -> bytes:
    """A message as compact JSON."""
    text = json.dumps(message, separators=(",", ":"), ensure_ascii=False)
    return text.encode(errors="replace")


def quoted(title: str) -> str:
    """A title as a range. Without quotes, a tab called D3 would be taken for a cell."""
    return "'" + title.replace("'", "''") + "'"


def grid_range(tab_id: int, span: Span) -> Json:
    """A span of one tab, in the API's words."""
    return {
        "sheetId": tab_id,
        "startRowIndex": span.top - 1,
        "endRowIndex": span.bottom,
        "startColumnIndex": span.left - 1,
        "endColumnIndex": span.right,
    }


def span_of(area: Json) -> Span:
    """The span of a range from Google, which leaves out every field that is 0."""
    return Span(
        area.get("startRowIndex", 0) + 1,
        area.get("startColumnIndex", 0) + 1,
        area.get("endRowIndex", 0),
        area.get("endColumnIndex", 0),
    )
