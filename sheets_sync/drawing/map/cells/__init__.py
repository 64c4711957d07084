"""The map in coloured cells.

Land is laid like bricks, with realms and fronts drawn in the joints. A plain list of territories
is a card for each holder. A race has numbered corners, and trails along the edges.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import ceil, dist
from statistics import fmean

from rules.hexagons import corners_of
from rules.rows import Tile
from rules.words import listed
from sheets_sync.books.grid import Colour, Page, Span, Style
from sheets_sync.drawing.colours import BLACK, GREY, RED, RULED, SEA, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.map.cells.writing import (
    draw_legend,
    legend_of,
    lines_of,
    put_tile,
    tile_style,
    tile_width,
)
from sheets_sync.drawing.map.positions import BrickPlan
from sheets_sync.drawing.measure import text_width
from sheets_sync.drawing.scene import Key, Scene, Traffic

_HEADLINE = Style(size=12, bold=True, ink=SLATE, valign="middle")
_HEADLINE_HEIGHT = 30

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
_WEIGHTS = {"inner": 0, "allied": 1, "frontier": 1, "coast": 2, "water": 3, "front": 4}
_WATER = mix(SEA, "3C8DBC", 0.35)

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
    keys, pitch = [], 2
    if scene.form == "list" or not scene.tiles:
        _draw_cards(scene, page, top)
    elif scene.runners is None:
        plan = BrickPlan(scene)
        keys = _draw_land(scene, plan, page, top) + plan.notes
    else:
        plan = BrickPlan(scene)
        reach = 1 if plan.rows * plan.halves <= _LARGEST_SMALL_BOARD else 0
        keys, pitch = _draw_race(scene, plan, page, top, reach) + plan.notes, 2 + 2 * reach
    draw_legend(legend_of(scene, keys), page, pitch)
    page.one_page = True


def _draw_land(scene: Scene, plan: BrickPlan, page: Page, top: int) -> list[Key]:
    """Rows and columns alternate, joint first: a tile spans a half, a joint and another half.

    Returns what the legend must add to explain the joints.
    """
    lines, frames, labelled = lines_of(scene), _frames(scene), set()
    touching = {
        tile: [near for near in plan.around(tile) if near and near in scene.borders.get(tile, ())]
        for tile in scene.tiles
    }
    for holder, realm in scene.realms(touching.__getitem__):
        labelled.add(heart := _heart(realm, plan, lines))
        lines[heart].insert(1, f"● {holder.label}")
    for tile in scene.tiles:
        if afar := [near for near in scene.borders.get(tile, ()) if near not in touching[tile]]:
            lines[tile].append(f"↔ {listed(afar, most=_MOST_BORDERS_NAMED)}")

    width = tile_width(lines, _LEAST_WIDTH)
    page.widths.update(enumerate([_JOINT, ceil((width - _JOINT) / 2)] * plan.halves + [_JOINT], 1))
    page.heights.update(enumerate([_JOINT, _LEAST_HEIGHT] * plan.rows + [_JOINT], top))
    joints: dict[tuple[int, int], tuple[int, Colour]] = {}
    for tile, look in scene.tiles.items():
        down, across = plan.places[tile]
        row, left = top + 2 * down + 1, 2 * across + 2
        style = tile_style(look.colour, bold=tile in labelled, frame=frames.get(tile))
        put_tile(page, Span(row, left, row, left + 2), lines[tile], width, style)
        for side, joint in _joints(scene, plan, tile, touching[tile]):
            for down, across in side:
                at = row + down, left + across
                joints[at] = max(joint, joints.get(at, joint))
    for (row, column), (_, colour) in joints.items():
        page.put(row, column, None, Style(colour))

    used = {colour for _, colour in joints.values()}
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


def _heart(realm: Sequence[Tile], plan: BrickPlan, lines: Mapping[Tile, list[str]]) -> Tile:
    """The tile that bears the realm's label: near its middle, and with little else to say."""
    places = {tile: (2 * plan.places[tile][0], plan.places[tile][1]) for tile in realm}
    middle = [fmean(axis) for axis in zip(*places.values(), strict=True)]
    return min(realm, key=lambda tile: dist(places[tile], middle) + 2 * (len(lines[tile]) - 1))


def _joints(
    scene: Scene, plan: BrickPlan, tile: Tile, touching: Sequence[Tile]
) -> Iterator[tuple[Sequence[tuple[int, int]], tuple[int, Colour]]]:
    """Each side that is painted, with its weight and colour. Where two meet, the heavier wins."""
    look, is_large = scene.tiles[tile], len(scene.tiles) > _MOST_TILES_IN_FULL
    for side, near in zip(_SIDES, plan.around(tile), strict=True):
        if near is None and not is_large:
            yield side, (_WEIGHTS["coast"], SEA)
        if near is None or near < tile:
            continue
        kind = scene.boundary(tile, near)
        if near not in touching:
            yield side, (_WEIGHTS["water"], _WATER)
        elif kind == "front":
            yield side[1:2] if is_large else side, (_WEIGHTS[kind], BLACK)
        elif not is_large:
            colour = mix(look.colour, BLACK, 0.07) if kind == "inner" else WHITE
            yield side, (_WEIGHTS[kind], colour)


def _draw_cards(scene: Scene, page: Page, top: int) -> None:
    """Cards stand side by side in bands, with a cell for each territory."""
    lines, frames, held = lines_of(scene), _frames(scene), scene.holdings()
    width = tile_width(lines, _LEAST_CARD_WIDTH)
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
            cells = [([heading], tile_style(fill, bold=True))]
            for tile in tiles:
                style = tile_style(mix(WHITE, fill, 0.15), bold=tile in frames)
                border = RED if frames.get(tile) == RED else RULED
                cells.append((lines[tile], style._replace(border=border)))
            for row, (text, style) in enumerate(cells, top):
                put_tile(page, Span(row, column, row, column), text, width, style)
        page.heights[max(page.heights) + 1] = _CARD_GAP


def _draw_race(scene: Scene, plan: BrickPlan, page: Page, top: int, reach: int) -> list[Key]:
    """A corner extends `reach` cells on each side of its middle one. Returns the legend's part.

    A small board has thin edges, for which each corner must be a merge of three cells by three. On
    a large one a corner is one cell and an unused edge is blank, which takes a third of the cells.
    """
    corners, traffic = corners_of(tuple(scene.tiles)), Traffic(scene.runners or ())
    lines, pitch = lines_of(scene), 2 + 2 * reach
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
    width = tile_width(lines, inside + 2 * _LEAST_EDGE_LENGTH)
    page.widths.update(enumerate([*columns, ceil((width - inside) / 2)] * plan.halves + columns, 1))
    page.heights.update(enumerate([*rows, _LEAST_TILE_HEIGHT] * plan.rows + rows, top))

    for tile, look in scene.tiles.items():
        above, left = middles[corners.of_tile[tile][0]]
        row, right = above + pitch // 2, left + 2 * pitch
        style = tile_style(look.colour, bold=bool(look.features))
        put_tile(page, Span(row, left + 1, row, right - 1), lines[tile], width, style)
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
    return _sharing_notes(traffic) + traffic.crowd_notes(room_for=1)


def _sharing_notes(traffic: Traffic) -> list[Key]:
    sharers = {len(colours) for colours in (*traffic.through.values(), *traffic.along.values())}
    notes = []
    if 2 in sharers:
        notes.append(Key("Where two lines meet, one colour fills the cell and the other rims it."))
    if max(sharers, default=0) > 2:
        notes.append(Key("On three or more lines", _THREE_OR_MORE))
    return notes


@lru_cache(maxsize=1024)
def _painted(*colours: Colour) -> Style:
    """A cell can show two colours: the first as its fill, and the second as its border."""
    fill = colours[0] if len(colours) <= 2 else _THREE_OR_MORE
    style = Style(fill, ink_on(fill), _CORNER_FONT_SIZE, align="center", valign="middle")
    return style._replace(border=colours[1], thick=True) if len(colours) == 2 else style
