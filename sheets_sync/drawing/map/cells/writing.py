"""The words of a map in cells: what each tile says, the room that takes, and the legend."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import ceil

from rules.rows import Tile
from rules.words import clipped, listed
from sheets_sync.books.grid import Colour, Page, Span, Style
from sheets_sync.drawing.colours import SLATE, ink_on
from sheets_sync.drawing.map.legend import LONG_LEGEND, flow, has_swatch, repeats_name, signs_for
from sheets_sync.drawing.measure import PADDING, height_for, text_width
from sheets_sync.drawing.scene import Key, Scene

_FONT_SIZE = 9
_WIDEST_TILE = 116
_LONGEST_LINE = 200
_SHORT = 5
"""So many letters fit any tile, and need not be measured."""
_MOST_BANNERS = 8
_MOST_NAMES = 3
_TAKEN, _BANNER = "►", "⚑"

_KEY = Style(valign="middle", wrap=True)
_LEAST_LEGEND_WIDTH = 720
_LEAST_KEY_WIDTH = 130
_GAP_ABOVE_LEGEND = 14
_GAP_BETWEEN_SWATCHES = 4


def lines_of(scene: Scene) -> dict[Tile, list[str]]:
    """What each tile says, beginning with its code."""
    signs, lines = signs_for(scene), {}
    for tile, look in scene.tiles.items():
        features = [f"{signs[name].symbol} {name}" for name in look.features]
        is_said = any(repeats_name(name, tile, look) for name in look.features)
        lines[tile] = list(filter(None, [tile, "" if is_said else look.name, *features, look.note]))
    for capture in scene.captures:
        lines[capture.tile].append(f"{_TAKEN} {capture.caption()}")
    for stake in scene.stakes:
        names = listed([player.label for player in stake.players], "v", _MOST_NAMES)
        lines[stake.tile].append(f"{'BATTLE' if stake.is_battle else 'Unopposed'}: {names}")
    for tile, banners in scene.banners_by_tile().items():
        for banner in banners[:_MOST_BANNERS]:
            march = f" from {banner.came_from}" if banner.came_from else ""
            wall = ", fortified" if banner.fortified else ""
            lines[tile].append(f"{_BANNER} {banner.holder.label} {banner.number}{march}{wall}")
        if len(banners) > _MOST_BANNERS:
            lines[tile].append(f"{_BANNER} {len(banners) - _MOST_BANNERS} more")
    return lines


@lru_cache(maxsize=2048)
def tile_style(fill: Colour, *, bold: bool = False, frame: Colour | None = None) -> Style:
    style = Style(fill, ink_on(fill), _FONT_SIZE, bold, align="center", valign="middle")
    return style._replace(wrap=True, border=frame, thick=frame is not None)


def tile_width(lines: Mapping[Tile, Sequence[str]], least: int) -> int:
    """Wide enough for every line up to a limit, and beyond that for every word."""

    def widest(texts: set[str]) -> int:
        return max((text_width(text, _FONT_SIZE, bold=True) + PADDING for text in texts), default=0)

    distinct = {line for of_tile in lines.values() for line in of_tile if len(line) > _SHORT}
    words = {word for line in distinct for word in line.split()}
    return max(least, min(widest(distinct), _WIDEST_TILE), min(widest(words), 2 * _WIDEST_TILE))


def put_tile(page: Page, span: Span, lines: Sequence[str], width: int, style: Style) -> None:
    """Write the lines in a cell of this width, and make its row tall enough for them."""
    shown = [clipped(line, _LONGEST_LINE) for line in lines]
    page.put_across(span, "\n".join(shown), style)
    measured = (line if len(line) > _SHORT else "" for line in shown)
    height = sum(height_for(line, width, _FONT_SIZE, bold=True, padding=0) for line in measured)
    page.heights[span.top] = max(page.heights.get(span.top, 0), height + PADDING)


def legend_of(scene: Scene, of_the_board: Sequence[Key]) -> list[Key]:
    """Who is who, and then what the board's marks and the symbols of `lines_of` mean."""
    players, marks = list(scene.legend), list(of_the_board)
    # In cells, only runners go by their initials, unless the picture may leave its own unexplained.
    if scene.runners is not None or len(players) > LONG_LEGEND:
        players = [key._replace(text=f"{key.initials} {key.text}".strip()) for key in players]
    if scene.captures:
        marks.append(Key(f"{_TAKEN} Taken in turn {scene.last_turn}"))
    if scene.banners:
        marks.append(Key(f"{_BANNER} Banner, with its number"))
    marks += scene.notes
    return [*players, Key("Reading the map", heading=True), *marks] if marks else players


def draw_legend(keys: list[Key], page: Page, pitch: int) -> None:
    """Beneath the board, whose columns repeat every `pitch`. Each key takes whole repeats."""
    pattern = [page.widths[column] for column in range(1, pitch + 1)]
    repeat = sum(pattern)
    repeats = max(len(page.widths) // pitch, ceil(_LEAST_LEGEND_WIDTH / repeat))
    page.widths.update(enumerate(pattern * repeats, 1))
    gap = pattern[0]  # a key leaves out its first column, which parts it from its neighbour

    def repeats_wanted(key: Key) -> int:
        return ceil(max(text_width(key.text, bold=True) + PADDING + gap, _LEAST_KEY_WIDTH) / repeat)

    row = max(page.heights) + 1
    page.heights[row] = _GAP_ABOVE_LEGEND
    for line, columns in flow(keys, repeats, repeats_wanted):
        row += 1
        share = repeats // columns
        for index, key in enumerate(line):
            span = Span(row, index * share * pitch + 2, row, (index + 1) * share * pitch)
            page.put_across(span, key.text, _key_style(key))
        width = share * repeat - gap
        page.heights[row] = max(height_for(k.text, width, bold=True, padding=PADDING) for k in line)
        if has_swatch(line[0]):
            row += 1
            page.heights[row] = _GAP_BETWEEN_SWATCHES


def _key_style(key: Key) -> Style:
    if key.heading:
        return _KEY._replace(bold=True, ink=SLATE)
    style = _KEY._replace(fill=key.fill, ink=ink_on(key.fill)) if key.fill else _KEY
    return style._replace(align="center") if has_swatch(key) else style
