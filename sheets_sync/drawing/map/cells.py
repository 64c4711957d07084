"""The map in coloured cells.

Land is laid like bricks, with realms and fronts drawn in the joints. A plain list of territories
is a card for each holder. A race has numbered corners, and trails along the edges.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import ceil

from rules.hexagons import corners_of
from rules.rows import Tile
from rules.words import clipped, listed
from sheets_sync.books.grid import Colour, Page, Span, Style
from sheets_sync.drawing.colours import BLACK, GREY, RED, RULED, SEA, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.layout import PADDING, height_for, text_width
from sheets_sync.drawing.map.positions import BrickPlan, middle_of
from sheets_sync.drawing.scene import LONG_LEGEND, Key, Scene, Traffic, flow

_HEADLINE = Style(size=12, bold=True, ink=SLATE, valign="middle")
_HEADLINE_HEIGHT = 30
_FONT_SIZE = 9
_WIDEST_TILE = 116
_LONGEST_LINE = 200
_SHORT = 5
"""So many letters fit any tile, and need not be measured."""
_MOST_BANNERS = 8
_MOST_NAMES = 3
_TAKEN, _BANNER = "►", "⚑"

_KEY = Style(valign="middle", wrap=True)
_HEADING = _KEY._replace(bold=True, ink=SLATE)
_LEAST_LEGEND_WIDTH = 720
_LEAST_KEY_WIDTH = 130
_GAP_ABOVE_LEGEND = 14
_GAP_BETWEEN_SWATCHES = 4

_JOINT = 6
_LEAST_WIDTH = 92
_LEAST_HEIGHT = 64
_MOST_TILES_IN_FULL = 400
"""A larger board has only its fronts painted, which takes a third of the cells."""
_MOST_BORDERS_NAMED = 8
_SIDES = (
    ((-1, -1), (-1, 0), (-1, 1)),
    ((-1, 1), (-1, 2), (-1, 3)),
    ((-1, 3), (0, 3), (1, 3)),
    ((1, 3), (1, 2), (1, 1)),
    ((1, 1), (1, 0), (1, -1)),
    ((1, -1), (0, -1), (-1, -1)),
)
"""From a tile's first cell to the joints along each side, in the order of `BrickPlan.around`."""
_WATER = mix(SEA, "3C8DBC", 0.35)
_JOINTS = {"allied": WHITE, "frontier": WHITE, "shore": SEA, "water": _WATER, "front": BLACK}
_WEIGHTS = {WHITE: 1, SEA: 2, _WATER: 3, BLACK: 4}
"""Where two joints meet, the heavier shows."""

_CARDS_ACROSS = 4
_CARD_GAP = 8
_LEAST_CARD_WIDTH = 172
_SHORTEST_OPEN_CARD = 4

_THREE_OR_MORE = GREY
_UNUSED_EDGE = "B8BCC2"
_LARGEST_SMALL_BOARD = 600  # rows times half tiles: a hexagon of radius 8
_CORNER_FONT_SIZE = 8
_CORNER_HEIGHT = 21
_EDGE_THICKNESS = 7
_LEAST_EDGE_LENGTH = 22
_LEAST_TILE_HEIGHT = 52
_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0))
"""From a tile's place to its corners, in the order of `Corners.of_tile`."""


def draw_map(scene: Scene, page: Page, top: int) -> None:
    """Draws the board from row `top` down, and the legend beneath it. The title is the caller's."""
    if scene.headline:
        page.put(top, 1, scene.headline, _HEADLINE)
        page.heights[top] = _HEADLINE_HEIGHT
        top += 1
    plan = BrickPlan(scene) if scene.tiles and scene.form != "list" else None
    keys, reach = [], 0
    if plan is None:
        _draw_cards(scene, page, top)
    elif scene.runners is None:
        keys = _draw_land(scene, plan, page, top) + plan.notes
    else:
        reach = 1 if plan.rows * plan.halves <= _LARGEST_SMALL_BOARD else 0
        keys = _draw_race(scene, plan, page, top, reach) + plan.notes
    _draw_legend(_legend_of(scene, keys), page, pitch=2 + 2 * reach)
    page.one_page = True


def _draw_land(scene: Scene, plan: BrickPlan, page: Page, top: int) -> list[Key]:
    """Rows and columns alternate, joint first: a tile spans a half, a joint and another half.

    Returns what the legend must add to explain the joints.
    """
    lines, frames, labelled = _lines_of(scene), _frames(scene), set()
    touching = {
        tile: [near for near in plan.around(tile) if near and near in scene.borders.get(tile, ())]
        for tile in scene.tiles
    }
    for holder, realm in scene.realms(touching):
        # The label is near the realm's middle, on a tile that has little else to say.
        places = {tile: complex(2 * plan.places[tile][0], plan.places[tile][1]) for tile in realm}
        middle = middle_of(list(places.values()))
        heart = min(realm, key=lambda tile: abs(places[tile] - middle) + 2 * (len(lines[tile]) - 1))
        labelled.add(heart)
        lines[heart].insert(1, f"● {holder.label}")
    for tile in scene.tiles:
        if afar := [near for near in scene.borders.get(tile, ()) if near not in touching[tile]]:
            lines[tile].append(f"↔ {listed(afar, most=_MOST_BORDERS_NAMED)}")

    width = _tile_width(lines, _LEAST_WIDTH)
    page.widths.update(enumerate([_JOINT, ceil((width - _JOINT) / 2)] * plan.halves + [_JOINT], 1))
    page.heights.update(enumerate([_JOINT, _LEAST_HEIGHT] * plan.rows + [_JOINT], top))
    for tile, look in scene.tiles.items():
        down, across = plan.places[tile]
        row, left = top + 2 * down + 1, 2 * across + 2
        style = _tile_style(look.colour, bold=tile in labelled, frame=frames.get(tile))
        _put_tile(page, Span(row, left, row, left + 2), lines[tile], width, style)

    used = _draw_joints(scene, plan, page, top)
    meanings = {
        Key("Where sides meet", BLACK): BLACK in used,
        Key("No border here", _WATER): _WATER in used,
        Key("↔ Also borders these"): any(text[-1].startswith("↔") for text in lines.values()),
    }
    return [key for key, is_shown in meanings.items() if is_shown]


def _frames(scene: Scene) -> dict[Tile, Colour]:
    """White round what has just been taken, and red round a battle."""
    captured = {capture.tile: WHITE for capture in scene.captures}
    return captured | {stake.tile: RED for stake in scene.stakes if stake.is_battle}


def _draw_joints(scene: Scene, plan: BrickPlan, page: Page, top: int) -> set[Colour]:
    """Returns the colours that they have."""
    is_large = len(scene.tiles) > _MOST_TILES_IN_FULL
    joints: dict[tuple[int, int], tuple[int, Colour]] = {}
    for tile, (row, x) in plan.places.items():
        for side, near in zip(_SIDES, plan.around(tile), strict=True):
            if near and near < tile:
                continue
            is_apart = near and near not in scene.borders.get(tile, ())
            kind = "water" if is_apart else scene.boundary(tile, near)
            if is_large and kind not in ("water", "front"):
                continue
            colour = _JOINTS.get(kind) or mix(scene.tiles[tile].colour, BLACK, 0.07)
            joint = _WEIGHTS.get(colour, 0), colour
            for down, across in side[1:2] if is_large and kind == "front" else side:
                at = top + 2 * row + 1 + down, 2 * x + 2 + across
                joints[at] = max(joint, joints.get(at, joint))
    for at, (_, colour) in joints.items():
        page.put(*at, None, Style(colour))
    return {colour for _, colour in joints.values()}


def _draw_cards(scene: Scene, page: Page, top: int) -> None:
    """Cards stand side by side in bands, with a cell for each territory."""
    lines, frames, held = _lines_of(scene), _frames(scene), scene.holdings()
    width = _tile_width(lines, _LEAST_CARD_WIDTH)
    page.widths.update(enumerate([_CARD_GAP, width] * _CARDS_ACROSS, 1))
    page.heights[top] = _CARD_GAP

    open_tiles = held.pop(None, [])
    share = max(_SHORTEST_OPEN_CARD, ceil(len(open_tiles) / _CARDS_ACROSS))
    cards = [(holder.label, tiles) for holder, tiles in held.items() if holder]
    cards += [("Open", open_tiles[n : n + share]) for n in range(0, len(open_tiles), share)]
    for first in range(0, len(cards), _CARDS_ACROSS):
        top = max(page.heights) + 1
        for place, (heading, tiles) in enumerate(cards[first : first + _CARDS_ACROSS], 1):
            fill, column = scene.tiles[tiles[0]].colour, 2 * place
            cells = [([heading], _tile_style(fill, bold=True))]
            for tile in tiles:
                style = _tile_style(mix(WHITE, fill, 0.15), bold=tile in frames)
                border = RED if frames.get(tile) == RED else RULED
                cells.append((lines[tile], style._replace(border=border)))
            for row, (text, style) in enumerate(cells, top):
                _put_tile(page, Span(row, column, row, column), text, width, style)
        page.heights[max(page.heights) + 1] = _CARD_GAP


def _draw_race(scene: Scene, plan: BrickPlan, page: Page, top: int, reach: int) -> list[Key]:
    """A corner extends `reach` cells on each side of its middle one. Returns the legend's part.

    A small board has thin edges, for which each corner must be a merge of three cells by three. On
    a large one a corner is one cell and an unused edge is blank, which takes a third of the cells.
    """
    corners, traffic = corners_of(tuple(scene.tiles)), Traffic(scene.runners or ())
    lines, pitch = _lines_of(scene), 2 + 2 * reach
    middles = {
        corner: (top + reach + (row + down) * pitch, 1 + reach + (x + across) * pitch)
        for tile, (row, x) in plan.places.items()
        for corner, (down, across) in zip(corners.of_tile[tile], _RING, strict=True)
    }
    # As numbers, or Excel flags every corner as a number stored as text.
    labels: dict[int, int | str] = {corner: corner for corner in corners.spots}
    labels |= {corner: "".join(traffic.marker_words(corner, 1)) for corner in traffic.standing}

    def split(pixels: int) -> list[int]:
        beside = ceil((pixels - _EDGE_THICKNESS) / 2)
        return [beside, _EDGE_THICKNESS, beside] if reach else [pixels]

    widest = max(text_width(str(label), _CORNER_FONT_SIZE, bold=True) for label in labels.values())
    columns, rows = split(max(widest + 10, 27)), split(_CORNER_HEIGHT)
    inside = sum(columns) + 2 * sum(columns[:reach])
    width = _tile_width(lines, inside + 2 * _LEAST_EDGE_LENGTH)
    page.widths.update(enumerate([*columns, ceil((width - inside) / 2)] * plan.halves + columns, 1))
    page.heights.update(enumerate([*rows, _LEAST_TILE_HEIGHT] * plan.rows + rows, top))

    for tile, look in scene.tiles.items():
        above, left = middles[corners.of_tile[tile][0]]
        row, right = above + pitch // 2, left + 2 * pitch
        style = _tile_style(look.colour, bold=bool(look.features))
        _put_tile(page, Span(row, left + 1, row, right - 1), lines[tile], width, style)
        if reach:  # the tile reaches up and down between the corners to meet its edges
            for sliver in product((row - 1, row + 1), (left + 2, right - 2)):
                page.put(*sliver, None, _painted(look.colour))
    for ends in corners.tiles_along:
        if reach or ends in traffic.along:
            (row, column), (end_row, end_column) = middles[ends[0]], middles[ends[1]]
            style = _painted(*traffic.along.get(ends, [_UNUSED_EDGE]))
            page.put((row + end_row) // 2, (column + end_column) // 2, None, style)
    for corner, label in labels.items():
        (row, column), style = middles[corner], _painted(*traffic.through.get(corner, [RULED]))
        if here := traffic.standing.get(corner):
            style = _painted(BLACK, here[0].colour)._replace(bold=True)
        span = Span(row - reach, column - reach, row + reach, column + reach)
        page.put_across(span, label, style)
    sharers = {len(colours) for colours in (*traffic.through.values(), *traffic.along.values())}
    meanings = {
        Key("Where two lines meet, one colour fills the cell and the other rims it."): 2 in sharers,
        Key("On three or more lines", _THREE_OR_MORE): max(sharers, default=0) > 2,
    }
    return [key for key, is_shown in meanings.items() if is_shown] + traffic.crowd_notes(room_for=1)


@lru_cache(maxsize=1024)
def _painted(*colours: Colour) -> Style:
    """A cell can show two colours: the first as its fill, and the second as its border."""
    fill = colours[0] if len(colours) <= 2 else _THREE_OR_MORE
    style = Style(fill, ink_on(fill), _CORNER_FONT_SIZE, align="center", valign="middle")
    return style._replace(border=colours[1], thick=True) if len(colours) == 2 else style


def _lines_of(scene: Scene) -> dict[Tile, list[str]]:
    """What each tile says, beginning with its code."""
    signs, lines = scene.signs(), {}
    for tile, look in scene.tiles.items():
        features = [f"{signs[name].symbol} {name}" for name in look.features]
        is_said = any(look.is_called(name, tile) for name in look.features)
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
def _tile_style(fill: Colour, *, bold: bool = False, frame: Colour | None = None) -> Style:
    style = Style(fill, ink_on(fill), _FONT_SIZE, bold, align="center", valign="middle")
    return style._replace(wrap=True, border=frame, thick=frame is not None)


def _tile_width(lines: Mapping[Tile, Sequence[str]], least: int) -> int:
    """Wide enough for every line up to a limit, and beyond that for every word."""

    def widest(texts: set[str]) -> int:
        return max((text_width(text, _FONT_SIZE, bold=True) + PADDING for text in texts), default=0)

    distinct = {line for of_tile in lines.values() for line in of_tile if len(line) > _SHORT}
    words = {word for line in distinct for word in line.split()}
    return max(least, min(widest(distinct), _WIDEST_TILE), min(widest(words), 2 * _WIDEST_TILE))


def _put_tile(page: Page, span: Span, lines: Sequence[str], width: int, style: Style) -> None:
    """Write the lines in a cell of this width, and make its row tall enough for them."""
    shown = [clipped(line, _LONGEST_LINE) for line in lines]
    page.put_across(span, "\n".join(shown), style)
    measured = (line if len(line) > _SHORT else "" for line in shown)
    height = sum(height_for(line, width, _FONT_SIZE, bold=True, padding=0) for line in measured)
    page.heights[span.top] = max(page.heights.get(span.top, 0), height + PADDING)


def _legend_of(scene: Scene, of_the_board: Sequence[Key]) -> list[Key]:
    """Who is who, and then what the board's marks and the symbols of `_lines_of` mean."""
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


def _draw_legend(keys: list[Key], page: Page, pitch: int) -> None:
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
            style = _KEY._replace(fill=key.fill, ink=ink_on(key.fill)) if key.fill else _KEY
            style = style._replace(align="center") if key.has_swatch else style
            page.put_across(span, key.text, _HEADING if key.heading else style)
        width = share * repeat - gap
        page.heights[row] = max(height_for(k.text, width, bold=True, padding=PADDING) for k in line)
        if line[0].has_swatch:
            row += 1
            page.heights[row] = _GAP_BETWEEN_SWATCHES
