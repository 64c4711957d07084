"""What every kind of board is drawn with: washes, boundaries, arrows and footsteps.

Sizes here are shares of a tile's radius, unless they are said to be in pixels.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product

from PIL import Image

from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import INK, RED, SEA, WHITE, ink_on, mix
from sheets_sync.drawing.map.picture import canvas, pieces
from sheets_sync.drawing.map.picture.canvas import Box, Canvas, Figure, Stamp, between, box_round
from sheets_sync.drawing.map.picture.lettering import Typesetting
from sheets_sync.drawing.map.picture.plots import Geometry
from sheets_sync.drawing.map.positions import Point
from sheets_sync.drawing.scene import Holder, Key, Scene

_LEAST_DETAILED_RADIUS = 18  # pixels
_FINEST_TEXTURE, _COARSEST_TEXTURE = 9, 24  # pixels
_MOST_ROUTES = 200
_NOT_NAMES = ("the", "mr", "mrs", "ms", "dr", "sir", "lord", "lady", "team")

_LINES = {"inner": 0.018, "allied": 0.03, "frontier": 0.035, "front": 0.14, "shore": 0.035}
"""From the bottom up."""
_SHALLOWS = ((0.62, mix(SEA, WHITE, 0.25)), (0.3, mix(SEA, WHITE, 0.55)))
"""Paler water along the coast."""
_TEXTURE_PITCH = 0.3
_HALF_ARROWS, _ARROW_RIM = (0.35, 0.26), 0.065
_PLACES_ON_AN_EDGE = (0.5, 0.3, 0.7, 0.15, 0.85)

VEIL = 0.55
"""The opacity of open land, over the club's own picture."""


class Painter:
    """A board that is being drawn, and what any kind may have. Each kind places its own words."""

    def __init__(self, scene: Scene, geometry: Geometry) -> None:
        self.scene, (self.plots, size, self.radius, notes) = scene, geometry
        self.edges = [(tile, *edge) for tile, plot in self.plots.items() for edge in plot.edges]
        self.shores = [path for _, path, across in self.edges if not across]
        self.pieces = pieces.pieces_of(scene)
        self.captures = {each.tile: each for each in scene.captures if each.tile in self.plots}
        self.realms = scene.realms({tile: plot.touching for tile, plot in self.plots.items()})
        self.names = _short_names(scene)
        self.has_room = self.radius >= _LEAST_DETAILED_RADIUS
        """Whether tiles are large enough for fine detail: codes, rims and arrows."""
        self.keys = list(notes)
        """What the legend must add."""
        self.free = Image.new("L", size, 255)
        """Black where later marks must keep clear."""
        self._banners_at: dict[Tile, Point] = {}

        self.shade = None
        if scene.backdrop:
            self.canvas = Canvas(scene.backdrop.image.resize(size, Image.Resampling.LANCZOS))
            self.shade = self.canvas.image.convert("L")
        else:
            self.canvas = Canvas(Image.new("RGB", size, f"#{SEA}"))
            for (share, colour), path in product(_SHALLOWS, self.shores):
                self.canvas.line(path, min(self.radius, 90) * share, colour)

    def paint(self, tiles: Sequence[Tile], fill: Colour, rim: Sequence[Stamp]) -> None:
        """One holder's tiles, with their side's texture, and as much of the rim as is on them."""
        holder = self.scene.tiles[tiles[0]].holder
        outlines = [outline for tile in tiles for outline in self.plots[tile].outlines]
        box = box_round(chain(*outlines))
        pitch = max(_FINEST_TEXTURE, min(_COARSEST_TEXTURE, round(self.radius * _TEXTURE_PITCH)))
        patch = canvas.wash(box, fill, holder.side.texture if holder else "plain", pitch)
        mask = canvas.mask_of(box, outlines)
        if self.shade:
            patch = canvas.shaded(patch, self.shade.crop(box), mask)
        Canvas(patch).put(Figure(stamps=rim), -complex(*box[:2]))
        self.canvas.image.paste(patch, box, mask)

    def draw_boundaries(self, thinnest: float, faint: Callable[[Colour], Colour]) -> None:
        """Heavy where sides meet, and faint within a realm."""
        lines = [
            (self.scene.boundary(tile, across), path, self.scene.tiles[tile].colour)
            for tile, path, across in self.edges
            if across is None or tile < across
        ]
        least = {"front": 3 * thinnest, "frontier": 1.5, "shore": 1.5}
        for layer, share in _LINES.items():
            width = max(self.radius * share, thinnest, least.get(layer, 0))
            for kind, path, fill in lines:
                if kind == layer:
                    self.canvas.line(path, width, faint(fill) if kind == "inner" else INK)

    def routes(
        self, shortest_border: float, most: int = _MOST_ROUTES, *, has_key: bool = True
    ) -> list[tuple[Tile, Tile]]:
        """The neighbours that hardly touch in the picture, or do not, and so need a line.

        If those would be a tangle, there is only a note.
        """
        routes = []
        for tile, plot in self.plots.items():
            plain = [near for path, near in plot.edges if canvas.length_of(path) > shortest_border]
            borders = [near for near in self.scene.borders.get(tile, ()) if near in self.plots]
            routes += [(tile, near) for near in borders if tile < near and near not in plain]
        if len(routes) > most:
            note = f"{len(routes):,} further borders are too many to draw. Board lists them."
            self.keys.insert(0, Key(note))
            return []
        if routes and has_key:
            self.keys.insert(0, Key("Also a border", icon="link"))
        return routes

    def place(self, figure: Figure, middle: Point) -> None:
        """Draw it, and keep later marks off it."""
        self.canvas.put(figure, middle)
        reach = complex(figure.width, figure.height) / 2
        self.free.paste(0, box_round((middle - reach, middle + reach)))

    def _hidden_by(self, box: Box) -> int:
        """How many pixels of earlier marks are in the box, or are beyond the picture."""
        return self.free.crop(box).histogram()[0]

    def draw_stack(self, tile: Tile, figures: Sequence[Figure], top: Point) -> None:
        """One below another, with any banners in the first."""
        for figure in figures:
            self._banners_at.setdefault(tile, top + figure.height / 2 * 1j)
            self.place(figure, top + figure.height / 2 * 1j)
            top += figure.height * 1j

    def draw_footsteps(self) -> None:
        """From the tile that each banner left to its flag, passing under all else."""
        size = max(3, self.radius * 0.09)
        for banner in self.scene.banners:
            if banner.came_from not in self.plots or banner.tile not in self.plots:
                continue
            left, flag = self.plots[banner.came_from], self._banners_at[banner.tile]
            path = towards(left.middle, flag, left.radius * 0.6), flag
            steps = {at: box_round([at], size * 1.2) for at in canvas.dots_along(path, size * 2.1)}
            clear = [at for at, box in steps.items() if not self._hidden_by(box)]
            for at in reversed(clear):
                rings = [(0.8, INK), (0.5, WHITE)]
                if at == clear[0]:
                    rings = [(1.4, INK), (1.15, WHITE), (0.85, banner.holder.colour)]
                for share, colour in rings:
                    self.canvas.disc(at, size * share, colour)
                self.free.paste(0, steps[at])

    def draw_arrows(self, radius: float) -> None:
        """Each across whichever part of its border hides the least, and to suit this radius."""
        for tile, origins, colour in self.attacks():
            plot, hidden = self.plots[tile], {}
            ways = [(path, self.plots[near]) for path, near in plot.edges if near in origins]
            longest = max(canvas.length_of(path) for path, _ in ways)
            ways = [(path, near) for path, near in ways if canvas.length_of(path) >= longest / 3]
            for size, share, (path, origin) in product(_HALF_ARROWS, _PLACES_ON_AN_EDGE, ways):
                step, rest = divmod(share * (len(path) - 1), 1)
                at = between(path[int(step)], path[int(step) + 1], rest)
                way = plot.middle - origin.middle
                arrow = canvas.pointing(pieces.ARROW, at, way, radius * size)
                hidden[arrow] = self._hidden_by(box_round(arrow))
                if not hidden[arrow]:  # the handsomest are tried first
                    break
            arrow, rim = min(hidden, key=hidden.__getitem__), WHITE if colour == RED else INK
            self.canvas.line((*arrow, arrow[0]), max(2.5, radius * _ARROW_RIM), rim)
            self.canvas.line(arrow, 0, colour)
            self.free.paste(0, box_round(arrow))

    def attacks(self) -> Iterator[tuple[Tile, list[Tile], Colour]]:
        """For each arrow: its tile, the neighbours that it may come from, and its colour.

        There is none for an attack from afar, nor beside a banner, which shows its own way.
        """
        looks, borders = self.scene.tiles, self.scene.borders

        def bases(tile: Tile, attacker: Holder) -> list[Tile]:
            touching = self.plots[tile].touching if tile in self.plots else []
            held = [near for near in touching if looks[near].holder == attacker]
            return [near for near in held if near in borders.get(tile, ())]

        # An advance of several tiles is followed outwards from the land that was held before.
        waiting = {tile: looks[tile].holder for tile in self.captures}
        while advances := {
            tile: origins
            for tile, taker in waiting.items()
            if taker and (origins := [near for near in bases(tile, taker) if near not in waiting])
        }:
            for tile, origins in advances.items():
                del waiting[tile]
                yield tile, origins, WHITE
        if not self.scene.banners:
            for tile, players, _ in self.scene.stakes:
                for player in players:
                    if player != looks[tile].holder and (origins := bases(tile, player)):
                        yield tile, origins, RED


def tag(setting: Typesetting, land: Colour) -> Figure:
    """Words on a plate that stands out from land of this colour."""
    text = setting.inked(ink_on(ink_on(land)))
    plate = canvas.pill(text.width + text.height * 0.72, text.height * 1.12, ink_on(land))
    return canvas.piled(Figure(text.width + text.height * 0.3, text.height * 1.3), plate, text)


def towards(start: Point, end: Point, length: float) -> Point:
    """So far along the way, but no more than half of it."""
    return between(start, end, length / max(2 * length, abs(end - start)))


def _short_names(scene: Scene) -> dict[Holder, list[str]]:
    """What each player on the map may be called, from their label down to their initials."""
    named = [*(look.holder for look in scene.tiles.values()), *(c.loser for c in scene.captures)]
    first_words = {holder: holder.label.split()[0] for holder in named if holder}
    uses, names = Counter(first_words.values()), {}
    for holder, word in first_words.items():
        is_a_name = uses[word] == 1 and word.casefold().rstrip(".") not in _NOT_NAMES
        names[holder] = [holder.label, *([word] if is_a_name else []), holder.initials]
    return names
