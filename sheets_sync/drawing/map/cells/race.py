"""A map in cells with numbered corners, trails along the edges, and everyone's position.

A small board has thin edges, for which each corner must be a merge of three cells by three. On a
large one a corner is one cell and an unused edge is left blank, which takes a third of the cells.
"""

from functools import lru_cache
from math import ceil

from rules.hexagons import Corner, Corners, corners_of
from rules.rows import Tile
from sheets_sync.books.grid import Colour, Page, Span, Style
from sheets_sync.drawing.colours import BLACK, GREY, RULED, ink_on
from sheets_sync.drawing.map.cells.land import (
    cell_text,
    details_of,
    tile_height,
    tile_style,
    tile_width,
)
from sheets_sync.drawing.map.occupation import Traffic, fill_of, marker_words
from sheets_sync.drawing.map.positions import BrickPlan
from sheets_sync.drawing.measure import text_width
from sheets_sync.drawing.scene import Key, Scene, TileLook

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


def draw_race(scene: Scene, plan: BrickPlan, page: Page, top: int) -> list[Key]:
    """Draw a race's map in cells.

    Returns what the legend must add to explain shared corners and edges.
    """
    corners, traffic = corners_of(tuple(scene.tiles)), Traffic(scene.runners or ())
    lines = {tile: [tile, *details] for tile, details in details_of(scene).items()}
    labels = {corner: str(corner) for corner in corners.spots}
    labels |= {at: "".join(marker_words(here, 1)) for at, here in traffic.standing.items()}

    lattice = _Lattice(plan, corners, page, top)
    width = lattice.set_sizes(lines, list(labels.values()))
    for tile, look in scene.tiles.items():
        lattice.draw_tile(tile, look, lines[tile], width)
    for side in corners.tiles_along:
        lattice.draw_edge(*side, traffic.along.get(side, []))
    for corner, label in labels.items():
        lattice.draw_corner(corner, label, _corner_style(corner, traffic))

    return [*_sharing_notes(traffic), *traffic.crowd_notes(room_for=1)]


def columns_per_half_tile(plan: BrickPlan) -> int:
    return 4 if _has_thin_edges(plan) else 2


def _has_thin_edges(plan: BrickPlan) -> bool:
    return plan.rows * plan.halves <= _LARGEST_SMALL_BOARD


class _Lattice:
    """The rows and columns that corners, edges and tiles fall on."""

    def __init__(self, plan: BrickPlan, corners: Corners, page: Page, top: int) -> None:
        self.plan, self.corners, self.page, self.top = plan, corners, page, top
        self.thin_edges = _has_thin_edges(plan)
        self.reach = 1 if self.thin_edges else 0
        """How many cells a corner extends on each side of its middle one."""
        pitch = columns_per_half_tile(plan)
        self.middles = {
            corner: (top + self.reach + (row + down) * pitch, 1 + self.reach + (x + across) * pitch)
            for tile, (row, x) in plan.places.items()
            for corner, (down, across) in zip(corners.of_tile[tile], _RING, strict=True)
        }

    def set_sizes(self, lines: dict[Tile, list[str]], labels: list[str]) -> int:
        """Size the rows and columns. Returns the width of a tile."""
        label = max(text_width(label, _CORNER_FONT_SIZE, bold=True) for label in labels)
        corner_columns = self._across_corner(max(label + 10, 27))
        inside = sum(corner_columns) + 2 * sum(corner_columns[: self.reach])
        width = tile_width(lines, inside + 2 * _LEAST_EDGE_LENGTH)
        columns = [*corner_columns, ceil((width - inside) / 2)] * self.plan.halves + corner_columns
        corner_rows = self._across_corner(_CORNER_HEIGHT)
        rows = [*corner_rows, _LEAST_TILE_HEIGHT] * self.plan.rows + corner_rows
        self.page.widths.update(enumerate(columns, 1))
        self.page.heights.update(enumerate(rows, self.top))
        return width

    def draw_tile(self, tile: Tile, look: TileLook, lines: list[str], width: int) -> None:
        ring = self.corners.of_tile[tile]
        (above, left), (below, right) = self.middles[ring[0]], self.middles[ring[3]]
        row = (above + below) // 2
        span = Span(row, left + 1, row, right - 1)
        style = tile_style(fill_of(look), bold=bool(look.features))
        self.page.put_across(span, cell_text(lines), style)
        self.page.heights[row] = max(self.page.heights[row], tile_height(lines, width))
        if self.thin_edges:
            # The tile reaches up and down between the corners to meet its edges.
            for sliver_row in (row - 1, row + 1):
                for column in (left + 2, right - 2):
                    self.page.put(sliver_row, column, None, _painted(fill_of(look)))

    def draw_edge(self, one: Corner, other: Corner, trails: list[Colour]) -> None:
        if trails or self.thin_edges:
            (row, column), (other_row, other_column) = self.middles[one], self.middles[other]
            between = (row + other_row) // 2, (column + other_column) // 2
            self.page.put(*between, None, _painted(*trails or [_UNUSED_EDGE]))

    def draw_corner(self, corner: Corner, label: str, style: Style) -> None:
        (row, column), reach = self.middles[corner], self.reach
        span = Span(row - reach, column - reach, row + reach, column + reach)
        # As a number, or Excel flags every corner as a number stored as text.
        self.page.put_across(span, corner if label == str(corner) else label, style)

    def _across_corner(self, pixels: int) -> list[int]:
        if not self.thin_edges:
            return [pixels]
        beside = ceil((pixels - _EDGE_THICKNESS) / 2)
        return [beside, _EDGE_THICKNESS, beside]


def _sharing_notes(traffic: Traffic) -> list[Key]:
    sharers = {len(colours) for colours in (*traffic.through.values(), *traffic.along.values())}
    notes = []
    if 2 in sharers:
        notes.append(Key("Where two lines meet, one colour fills the cell and the other rims it."))
    if max(sharers, default=0) > 2:
        notes.append(Key("On three or more lines", _THREE_OR_MORE))
    return notes


def _corner_style(corner: Corner, traffic: Traffic) -> Style:
    if here := traffic.standing.get(corner):
        return _painted(BLACK, here[0].colour)._replace(bold=True)
    return _painted(*traffic.through.get(corner, [RULED]))


@lru_cache(maxsize=1024)
def _painted(*colours: Colour) -> Style:
    """A cell can show two colours: the first as its fill, and the second as its border."""
    fill = colours[0] if len(colours) <= 2 else _THREE_OR_MORE
    style = Style(fill, ink_on(fill), _CORNER_FONT_SIZE, align="center", valign="middle")
    return style._replace(border=colours[1], thick=True) if len(colours) == 2 else style
