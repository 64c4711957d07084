"""What every map of land has: plots in their colours, the lines between them, and marks of war."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import RED, WHITE, ink_on, rim_of
from sheets_sync.drawing.map.picture.canvas import (
    Box,
    Figure,
    between,
    dots_along,
    length_of,
    piled,
    pill,
    pointing,
)
from sheets_sync.drawing.map.picture.icons import ARROW, INK
from sheets_sync.drawing.map.picture.lettering import Typesetting
from sheets_sync.drawing.map.picture.pieces import pieces_of
from sheets_sync.drawing.map.picture.plots import Geometry
from sheets_sync.drawing.map.positions import Point
from sheets_sync.drawing.scene import Holder, Key, Scene

_LEAST_DETAILED_RADIUS = 18
_FINEST_TEXTURE, _COARSEST_TEXTURE = 9, 24  # pixels
_MOST_ROUTES = 200
_NOT_NAMES = ("the", "mr", "mrs", "ms", "dr", "sir", "lord", "lady", "team")

# These are shares of a tile's radius.
_LINES = {"inner": 0.018, "allied": 0.03, "frontier": 0.035, "front": 0.14, "shore": 0.035}
"""From the bottom up."""
_TEXTURE_PITCH = _RIM = 0.3
_HALF_ARROWS, _ARROW_RIM = (0.35, 0.26), 0.065
_PLACES_ON_AN_EDGE = (0.5, 0.3, 0.7, 0.15, 0.85)


class Painter:
    """A map of land that is being drawn. What kind it is decides where its words go."""

    def __init__(self, scene: Scene, geometry: Geometry) -> None:
        self.scene, self.plots, self.radius = scene, geometry.plots, geometry.radius
        self.canvas, self.pieces = geometry.canvas(scene), pieces_of(scene)
        self.shade = self.canvas.image.convert("L") if scene.backdrop else None
        self.captures = {each.tile: each for each in scene.captures if each.tile in self.plots}
        self.realms = scene.realms({tile: plot.touching for tile, plot in self.plots.items()})
        self.names = _short_names(scene)
        self.has_room = self.radius >= _LEAST_DETAILED_RADIUS
        """Whether tiles are large enough for fine detail: codes, rims and arrows."""
        self.keys = list(geometry.notes)
        """What the legend must add."""
        self.taken: list[Box] = []
        """What later marks must keep clear of."""
        self._banners_at: dict[Tile, Point] = {}

    def paint(self, tiles: Sequence[Tile], fill: Colour, *, is_rimmed: bool) -> None:
        """One holder's tiles, in this colour with their side's texture, and rimmed in its tone."""
        holder, plots = self.scene.tiles[tiles[0]].holder, [self.plots[tile] for tile in tiles]
        pitch = max(_FINEST_TEXTURE, min(_COARSEST_TEXTURE, round(self.radius * _TEXTURE_PITCH)))
        with self.canvas.within([line for plot in plots for line in plot.outlines]) as patch:
            patch.paint(fill, holder.side.texture if holder else "plain", pitch, self.shade)
            if holder and is_rimmed:
                for path, across in (edge for plot in plots for edge in plot.edges):
                    if self.scene.boundary(tiles[0], across) not in ("inner", "allied"):
                        patch.line(path, self.radius * _RIM, rim_of(holder.side.colour))

    def draw_boundaries(self, thinnest: float, faint: Callable[[Colour], Colour]) -> None:
        """Heavy where sides meet, and faint within a realm."""
        scene = self.scene
        lines = [
            (scene.boundary(tile, across), path, scene.tiles[tile].colour)
            for tile, plot in self.plots.items()
            for path, across in plot.edges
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
            plain = [across for path, across in plot.edges if length_of(path) > shortest_border]
            borders = [near for near in self.scene.borders.get(tile, ()) if near in self.plots]
            routes += [(tile, near) for near in borders if tile < near and near not in plain]
        if len(routes) > most:
            note = f"{len(routes):,} further borders are too many to draw. Board lists them."
            self.keys.insert(0, Key(note))
            return []
        if routes and has_key:
            self.keys.insert(0, Key("Also a border", icon="link"))
        return routes

    def draw_stack(self, tile: Tile, figures: Sequence[Figure], top: Point) -> None:
        """One below another, with any banners in the first."""
        for figure in figures:
            self._banners_at.setdefault(tile, top + figure.height / 2 * 1j)
            self.taken.append(self.canvas.put(figure, top + figure.height / 2 * 1j))
            top += figure.height * 1j

    def draw_footsteps(self) -> None:
        """From the tile that each banner left to its flag, passing under all else."""
        size = max(3, self.radius * 0.09)
        for banner in self.scene.banners:
            if banner.came_from not in self.plots or banner.tile not in self.plots:
                continue
            left, flag = self.plots[banner.came_from], self._banners_at[banner.tile]
            path = towards(left.middle, flag, left.radius * 0.6), flag
            nearby = Box.holding(path).widened(size * 2).meeting(self.taken)
            steps = dots_along(path, size * 2.1)
            boxes = {at: Box.around(at, size * 2.4, size * 2.4) for at in steps}
            clear = [at for at, box in boxes.items() if not box.meeting(nearby)]
            for at in reversed(clear):
                rings = [(0.8, INK), (0.5, WHITE)]
                if at == clear[0]:
                    rings = [(1.4, INK), (1.15, WHITE), (0.85, banner.holder.colour)]
                for share, colour in rings:
                    self.canvas.disc(at, size * share, colour)
                self.taken.append(boxes[at])

    def draw_arrows(self, radius: float) -> None:
        """Each across whichever part of its border hides the least, and to suit this radius."""
        for tile, origins, colour in self.attacks():
            plot, hidden = self.plots[tile], {}
            ways = [(path, self.plots[near]) for path, near in plot.edges if near in origins]
            longest = max(length_of(path) for path, _ in ways)
            ways = [way for way in ways if length_of(way[0]) >= longest / 3]
            border = Box.holding([point for path, _ in ways for point in path])
            taken = border.widened(radius).meeting(self.taken)
            for size, share, (path, origin) in product(_HALF_ARROWS, _PLACES_ON_AN_EDGE, ways):
                step, rest = divmod(share * (len(path) - 1), 1)
                at = between(path[int(step)], path[int(step) + 1], rest)
                arrow = tuple(pointing(ARROW, at, plot.middle - origin.middle, radius * size))
                hidden[arrow] = sum(map(Box.holding(arrow).overlap, taken))
                if not hidden[arrow]:  # the handsomest are tried first
                    break
            arrow, rim = min(hidden, key=hidden.__getitem__), WHITE if colour == RED else INK
            self.canvas.line((*arrow, arrow[0]), max(2.5, radius * _ARROW_RIM), rim)
            self.canvas.line(arrow, 0, colour)
            self.taken.append(Box.holding(arrow))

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
    plate = pill(text.width + text.height * 0.72, text.height * 1.12, ink_on(land))
    return piled(Figure(text.width + text.height * 0.3, text.height * 1.3), plate, text)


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
