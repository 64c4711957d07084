"""The map in coloured cells, with its legend merged across whatever columns the board has made."""

from math import ceil

from sheets_sync.books.grid import Page, Span, Style
from sheets_sync.drawing.colours import SLATE, ink_on
from sheets_sync.drawing.map.cells.land import (
    COLUMNS_PER_CARD,
    COLUMNS_PER_HALF_TILE,
    draw_cards,
    draw_land,
    mark_keys,
    padded_height,
)
from sheets_sync.drawing.map.cells.race import columns_per_half_tile, draw_race
from sheets_sync.drawing.map.legend import LONG_LEGEND, flow, has_swatch
from sheets_sync.drawing.map.positions import BrickPlan
from sheets_sync.drawing.measure import PADDING, text_width
from sheets_sync.drawing.scene import Key, Scene

_HEADLINE = Style(size=12, bold=True, ink=SLATE, valign="middle")
_HEADLINE_HEIGHT = 30
_MARKS = Key("Reading the map", heading=True)

_FONT_SIZE = 10
_LEAST_WIDTH = 720
_LEAST_KEY_WIDTH = 130
_GAP_ABOVE = 14
_GAP_BETWEEN_SWATCHES = 4


def draw_map(scene: Scene, page: Page, top: int) -> None:
    """Draws the board from row `top` down, and the legend beneath it. The title is the caller's."""
    if scene.headline:
        page.put(top, 1, scene.headline, _HEADLINE)
        page.heights[top] = _HEADLINE_HEIGHT
        top += 1
    if scene.form == "list" or not scene.tiles:
        draw_cards(scene, page, top)
        keys, pitch = [], COLUMNS_PER_CARD
    elif scene.runners is None:
        plan = BrickPlan(scene)
        keys, pitch = [*draw_land(scene, plan, page, top), *plan.notes], COLUMNS_PER_HALF_TILE
    else:
        plan = BrickPlan(scene)
        keys, pitch = [*draw_race(scene, plan, page, top), *plan.notes], columns_per_half_tile(plan)
    marks = [*keys, *mark_keys(scene), *scene.notes]
    legend = [*_who_is_who(scene), *([_MARKS, *marks] if marks else [])]
    draw_legend(legend, page, max(page.heights) + 1, pitch)
    page.one_page = True


def _who_is_who(scene: Scene) -> list[Key]:
    """The legend's lines for players.

    In cells, only runners go by their initials, unless the picture may leave its own unexplained.
    """
    if scene.runners is None and len(scene.legend) <= LONG_LEGEND:
        return list(scene.legend)
    return [key._replace(text=f"{key.initials} {key.text}".strip()) for key in scene.legend]


def draw_legend(keys: list[Key], page: Page, top: int, pitch: int) -> None:
    """The map's columns repeat every `pitch`, and each key takes a whole number of repeats."""
    pattern = [page.widths[column] for column in range(1, pitch + 1)]
    repeat = sum(pattern)
    repeats = max(len(page.widths) // pitch, ceil(_LEAST_WIDTH / repeat))
    page.widths.update(enumerate(pattern * repeats, 1))
    gap = pattern[0]  # a key leaves out its first column, which parts it from its neighbour

    def repeats_wanted(key: Key) -> int:
        width = text_width(key.text, _FONT_SIZE, bold=True) + PADDING + gap
        return ceil(max(width, _LEAST_KEY_WIDTH) / repeat)

    row = top
    page.heights[row] = _GAP_ABOVE
    for line in flow(keys, repeats, repeats_wanted):
        row += 1
        share = repeats // line.columns
        for index, key in enumerate(line.keys):
            span = Span(row, index * share * pitch + 2, row, (index + 1) * share * pitch)
            page.put_across(span, key.text, _style(key))
        width = share * repeat - gap
        page.heights[row] = max(padded_height(key.text, width, _FONT_SIZE) for key in line.keys)
        if has_swatch(line.keys[0]):
            row += 1
            page.heights[row] = _GAP_BETWEEN_SWATCHES


def _style(key: Key) -> Style:
    style = Style(size=_FONT_SIZE, valign="middle", wrap=True)
    if key.heading:
        return style._replace(bold=True, ink=SLATE)
    if key.fill:
        style = style._replace(fill=key.fill, ink=ink_on(key.fill))
    return style._replace(align="center") if has_swatch(key) else style
