"""A map of land in cells, and the words on its tiles.

Tiles are laid like bricks, with realms and fronts drawn in the joints. A plain list of territories
is a card for each holder, and one for the open ones.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil, dist
from statistics import fmean

from rules.rows import Tile
from rules.words import clipped, listed
from sheets_sync.books.grid import Colour, Page, Span, Style
from sheets_sync.drawing.colours import BLACK, RED, RULED, SEA, WHITE, ink_on, mix
from sheets_sync.drawing.map.legend import repeats_name, signs_for
from sheets_sync.drawing.map.occupation import (
    banners_by_tile,
    boundary_between,
    fill_of,
    holdings,
    realms_of,
)
from sheets_sync.drawing.map.positions import BrickPlan
from sheets_sync.drawing.measure import PADDING, height_for, text_width
from sheets_sync.drawing.scene import Flag, Key, Scene

COLUMNS_PER_HALF_TILE = 2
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

COLUMNS_PER_CARD = 2
_CARDS_ACROSS = 4
_CARD_GAP = 8
_LEAST_CARD_WIDTH = 172
_SHORTEST_OPEN_CARD = 4

TILE_FONT_SIZE = 9
_WIDEST_TILE = 116
_LONGEST_LINE = 200
_SHORT = 5
"""So many letters fit any tile, and need not be measured."""
_MOST_BANNERS = 8
_MOST_NAMES = 3
_TAKEN, _BANNER = "►", "⚑"


def draw_land(scene: Scene, plan: BrickPlan, page: Page, top: int) -> list[Key]:
    """Rows and columns alternate, joint first: a tile spans a half, a joint and another half.

    Returns what the legend must add to explain the joints.
    """
    details = details_of(scene)
    neighbours = {tile: _bordering(scene, plan, tile) for tile in scene.tiles}
    labelled = {
        _heart(realm.tiles, plan, details) for realm in realms_of(scene, neighbours.__getitem__)
    }
    lines = {}
    for tile, look in scene.tiles.items():
        label = [f"● {look.holder.label}"] if look.holder and tile in labelled else []
        afar = [near for near in scene.borders.get(tile, ()) if near not in neighbours[tile]]
        borders = [f"↔ {listed(afar, most=_MOST_BORDERS_NAMED)}"] if afar else []
        lines[tile] = [tile, *label, *details[tile], *borders]

    width = tile_width(lines, _LEAST_WIDTH)
    for column in range(2 * plan.halves + 1):
        page.widths[1 + column] = ceil((width - _JOINT) / 2) if column % 2 else _JOINT
    for row in range(2 * plan.rows + 1):
        page.heights[top + row] = _LEAST_HEIGHT if row % 2 else _JOINT

    frames = frames_of(scene)
    joints: dict[tuple[int, int], tuple[int, Colour]] = {}
    for tile, look in scene.tiles.items():
        down, across = plan.places[tile]
        row, left = top + 2 * down + 1, 2 * across + 2
        style = tile_style(fill_of(look), bold=tile in labelled, frame=frames.get(tile))
        page.put_across(Span(row, left, row, left + 2), cell_text(lines[tile]), style)
        page.heights[row] = max(page.heights[row], tile_height(lines[tile], width))
        for side, joint in _joints(scene, plan, tile, neighbours[tile]):
            for down, across in side:
                at = row + down, left + across
                joints[at] = max(joint, joints.get(at, joint))
    for (row, column), (_, colour) in joints.items():
        page.put(row, column, None, _painted(colour))

    used = {colour for _, colour in joints.values()}
    meanings = {
        Key("Where sides meet", BLACK): BLACK in used,
        Key("No border here", _WATER): _WATER in used,
        Key("↔ Also borders these"): any(text[-1].startswith("↔") for text in lines.values()),
    }
    return [key for key, is_shown in meanings.items() if is_shown]


@lru_cache(maxsize=2048)
def tile_style(fill: Colour, *, bold: bool = False, frame: Colour | None = None) -> Style:
    style = Style(fill, ink_on(fill), TILE_FONT_SIZE, bold, align="center", valign="middle")
    return style._replace(wrap=True, border=frame, thick=frame is not None)


def frames_of(scene: Scene) -> dict[Tile, Colour]:
    """White round what has just been taken, and red round a battle."""
    captured = {capture.tile: WHITE for capture in scene.captures}
    return captured | {stake.tile: RED for stake in scene.stakes if stake.is_battle}


def _bordering(scene: Scene, plan: BrickPlan, tile: Tile) -> list[Tile]:
    """Those of the tile's neighbours that touch it on the page."""
    borders = scene.borders.get(tile, ())
    return [near for near in plan.around(tile) if near and near in borders]


def _heart(realm: Sequence[Tile], plan: BrickPlan, details: Mapping[Tile, list[str]]) -> Tile:
    """The tile that bears the realm's label: near its middle, and with little else to say."""
    if len(realm) == 1:
        return realm[0]
    places = {tile: (2 * plan.places[tile][0], plan.places[tile][1]) for tile in realm}
    middle = [fmean(axis) for axis in zip(*places.values(), strict=True)]
    return min(realm, key=lambda tile: dist(places[tile], middle) + 2 * len(details[tile]))


def _joints(
    scene: Scene, plan: BrickPlan, tile: Tile, bordering: Sequence[Tile]
) -> Iterator[tuple[Sequence[tuple[int, int]], tuple[int, Colour]]]:
    """Each side that is painted, with its weight and colour. Where two meet, the heavier wins."""
    look, is_large = scene.tiles[tile], len(scene.tiles) > _MOST_TILES_IN_FULL
    for side, near in zip(_SIDES, plan.around(tile), strict=True):
        if near is None and not is_large:
            yield side, (_WEIGHTS["coast"], SEA)
        if near is None or near < tile:
            continue
        kind = boundary_between(look.holder, scene.tiles[near].holder)
        if near not in bordering:
            yield side, (_WEIGHTS["water"], _WATER)
        elif kind == "front":
            yield side[1:2] if is_large else side, (_WEIGHTS[kind], BLACK)
        elif not is_large:
            colour = mix(fill_of(look), BLACK, 0.07) if kind == "inner" else WHITE
            yield side, (_WEIGHTS[kind], colour)


@lru_cache(maxsize=2048)
def _painted(fill: Colour) -> Style:
    return Style(fill)


def draw_cards(scene: Scene, page: Page, top: int) -> None:
    """Cards stand side by side in bands, with a cell for each territory."""
    lines = {tile: [tile, *details] for tile, details in details_of(scene).items()}
    width = tile_width(lines, _LEAST_CARD_WIDTH)
    page.widths.update(enumerate([_CARD_GAP, width] * _CARDS_ACROSS, 1))
    page.heights[top] = _CARD_GAP

    held = holdings(scene)
    open_tiles = held.pop(None, [])
    share = max(_SHORTEST_OPEN_CARD, ceil(len(open_tiles) / _CARDS_ACROSS))
    cards = [
        *((holder.label, tiles) for holder, tiles in held.items() if holder),
        *(("Open", open_tiles[n : n + share]) for n in range(0, len(open_tiles), share)),
    ]
    frames = frames_of(scene)
    for first in range(0, len(cards), _CARDS_ACROSS):
        band_top = max(page.heights) + 1
        for place, (heading, tiles) in enumerate(cards[first : first + _CARDS_ACROSS], 1):
            fill = fill_of(scene.tiles[tiles[0]])
            cells = [([heading], tile_style(fill, bold=True))]
            for tile in tiles:
                style = tile_style(mix(WHITE, fill, 0.15), bold=tile in frames)
                border = RED if frames.get(tile) == RED else RULED
                cells.append((lines[tile], style._replace(border=border)))
            for row, (text, style) in enumerate(cells, band_top):
                page.put(row, place * COLUMNS_PER_CARD, cell_text(text), style)
                page.heights[row] = max(page.heights.get(row, 0), tile_height(text, width))
        page.heights[max(page.heights) + 1] = _CARD_GAP


def details_of(scene: Scene) -> dict[Tile, list[str]]:
    """What each tile says below its own name and its holder's."""
    signs, details = signs_for(scene), {}
    for tile, look in scene.tiles.items():
        features = [f"{signs[name].symbol} {name}" for name in look.features]
        is_said = any(repeats_name(name, tile, look) for name in look.features)
        details[tile] = ["" if is_said else look.name, *features, look.note]
    for capture in scene.captures:
        details[capture.tile].append(f"{_TAKEN} {capture.caption()}")
    for stake in scene.stakes:
        names = listed([player.label for player in stake.players], "v", _MOST_NAMES)
        details[stake.tile].append(f"{'BATTLE' if stake.is_battle else 'Unopposed'}: {names}")
    for tile, banners in banners_by_tile(scene.banners).items():
        details[tile] += map(_banner_line, banners[:_MOST_BANNERS])
        if len(banners) > _MOST_BANNERS:
            details[tile].append(f"{_BANNER} {len(banners) - _MOST_BANNERS} more")
    return {tile: list(filter(None, lines)) for tile, lines in details.items()}


def mark_keys(scene: Scene) -> list[Key]:
    """What the symbols in `details_of` mean."""
    meanings = {
        f"{_TAKEN} Taken in turn {scene.last_turn}": scene.captures,
        f"{_BANNER} Banner, with its number": scene.banners,
    }
    return [Key(text) for text, is_shown in meanings.items() if is_shown]


def cell_text(lines: Iterable[str]) -> str:
    return "\n".join([clipped(line, _LONGEST_LINE) for line in lines])


def tile_width(lines: Mapping[Tile, Sequence[str]], least: int) -> int:
    """Wide enough for every line up to a limit, and beyond that for every word."""
    distinct = {line for of_tile in lines.values() for line in of_tile if len(line) > _SHORT}
    words = {word for line in distinct for word in line.split()}
    widest_line, widest_word = (max(map(_width, texts), default=0) for texts in (distinct, words))
    return max(least, min(widest_line, _WIDEST_TILE), min(widest_word, 2 * _WIDEST_TILE))


def tile_height(lines: Sequence[str], width: int) -> int:
    heights = [_line_height(line if len(line) > _SHORT else "", width) for line in lines]
    return sum(heights) + PADDING


def padded_height(text: str, width: int, size: int) -> int:
    """A row's height for bold text, with a little air above and below."""
    return height_for(text, width, size, bold=True, padding=PADDING)


@lru_cache(maxsize=8192)
def _line_height(line: str, width: int) -> int:
    return height_for(clipped(line, _LONGEST_LINE), width, TILE_FONT_SIZE, bold=True, padding=0)


def _width(text: str) -> int:
    return text_width(text, TILE_FONT_SIZE, bold=True) + PADDING


def _banner_line(banner: Flag) -> str:
    march = f" from {banner.came_from}" if banner.came_from else ""
    wall = ", fortified" if banner.fortified else ""
    return f"{_BANNER} {banner.holder.label} {banner.number}{march}{wall}"
