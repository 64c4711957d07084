"""The legend beneath a map in cells, merged across whatever columns the map has made."""

from bisect import bisect_left
from itertools import accumulate

from sheets_sync.views.colours import BLACK, SLATE, ink_on
from sheets_sync.views.grid import Page, Span, Style
from sheets_sync.views.map.cell_text import PADDING, height_for, text_width
from sheets_sync.views.map.legend import flow, has_swatch
from sheets_sync.views.scene import Key

_FONT_SIZE = 10
_LEAST_WIDTH = 720
_LEAST_KEY_WIDTH = 130
_SPARE_COLUMN = 30
_GAP_ABOVE = 14
_GAP_BETWEEN_SWATCHES = 4


def draw_legend(keys: list[Key], page: Page, top: int) -> None:
    while sum(page.widths.values()) < _LEAST_WIDTH:
        page.widths[len(page.widths) + 1] = _SPARE_COLUMN
    # Column N runs from borders[N - 1] to borders[N].
    borders = [0, *accumulate(page.widths[column] for column in sorted(page.widths))]
    widest_column = max(page.widths.values())

    def room_wanted(key: Key) -> int:
        # A key must end where a column does, which can cost it part of one.
        needed = text_width(key.text, _FONT_SIZE) + PADDING
        return max(needed, _LEAST_KEY_WIDTH) + widest_column

    row = top
    page.heights[row] = _GAP_ABOVE
    for line in flow(keys, borders[-1], room_wanted):
        row += 1
        share = borders[-1] // line.columns
        for index, key in enumerate(line.keys):
            before = bisect_left(borders, index * share)
            right = bisect_left(borders, (index + 1) * share)
            if has_swatch(key):
                right = max(before + 1, right - 1)  # leaves a column between swatches
            page.put_across(Span(row, before + 1, row, right), key.text, _style(key))
            height = height_for(key.text, borders[right] - borders[before], _FONT_SIZE)
            page.heights[row] = max(page.heights.get(row, 0), height)
        if has_swatch(line.keys[0]):
            row += 1
            page.heights[row] = _GAP_BETWEEN_SWATCHES


def _style(key: Key) -> Style:
    style = Style(size=_FONT_SIZE, valign="middle", wrap=True)
    if key.heading:
        return style._replace(bold=True, ink=SLATE)
    if key.fill:
        style = style._replace(fill=key.fill, ink=ink_on(key.fill))
    if key.highlighted:
        style = style._replace(border=BLACK, thick=True)
    return style._replace(align="center") if has_swatch(key) else style
