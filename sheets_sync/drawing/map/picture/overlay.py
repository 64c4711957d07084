"""Territories on the club's own picture: tinted regions or plain discs, and all that marks them."""

from itertools import chain, product
from math import pi, sqrt
from statistics import median

from PIL import Image, ImageChops, ImageFilter, ImageStat

from rules.rows import Tile
from sheets_sync.drawing.colours import INK, WHITE, ink_on, mix
from sheets_sync.drawing.map.picture import canvas
from sheets_sync.drawing.map.picture.lettering import Face, Typesetting, fit
from sheets_sync.drawing.map.picture.painter import Painter, tag, towards
from sheets_sync.drawing.map.picture.pieces import in_tiers, row_of
from sheets_sync.drawing.map.picture.plots import WIDTH, Geometry, Plot, outline_of
from sheets_sync.drawing.map.positions import Point
from sheets_sync.drawing.map.regions import ink_of
from sheets_sync.drawing.scene import Backdrop, Holder, Key, Scene

_TILES_AT_USUAL_WIDTH = 100
_OPEN_LAND = "E6E6E6"
_PALE_PICTURE = 170
_LEAST_RADIUS, _MOST_RADIUS, _LEAST_FOR_ARROWS = 30, 70, 58
"""What words and marks are in proportion to, in pixels."""
_LABEL_SIZES, _INITIALS_SIZES = (38, 31, 26), (27, 21)
_HELD_DISC, _OPEN_DISC = 0.44, 0.26
_MOST_LINES_A_DISC = 6
_SHORTEST_PLAIN_BORDER, _ASHORE = 6, 12  # pixels
_SHORE_POINTS = 60
_ROUND_THE_WORLD = 0.6
"""Neighbours that are this share of the width apart are joined across the picture's sides."""

# How much is lost by covering a pixel, up to 255.
_GRAIN = 4
_ON_LETTERING, _OFF_ITS_LAND, _AT_THE_FRINGE = 255, 120, 36
_ON_WHAT_IS_TAKEN = [min(share * 4, 120 + share // 4) for share in range(256)]
"""Covering even a little of another mark is dear."""
_GOOD_PLACE = 26


class Overlay(Painter):
    """Those territories that have a pin. Words go wherever they hide least of the picture."""

    def __init__(self, scene: Scene, backdrop: Backdrop) -> None:
        _, pins, self._survey, self._writes_names = backdrop
        super().__init__(scene, _geometry_of(scene, backdrop))
        if places := [
            f"{look.name or tile} ({look.holder.label if look.holder else 'open'})"
            for tile, look in scene.tiles.items()
            if tile not in pins
        ]:
            self.keys.append(Key(f"Not on the picture: {', '.join(places)}"))
        ink = ink_of(self.canvas.image.reduce(2)).reduce(_GRAIN // 2)
        worst = _ON_LETTERING // 12 if self._writes_names else _ON_LETTERING
        self._losses = ink.point(lambda level: min(worst, max(0, level - 10) * worst // 25))

    def draw(self) -> None:
        """From the bottom up."""
        if self._survey:
            self._tint()
            for ends in self.routes(_SHORTEST_PLAIN_BORDER):
                self._draw_crossing(*(self.plots[tile] for tile in ends))
        else:
            self._draw_lines()
        self.draw_arrows(max(self.radius * 1.15, _LEAST_FOR_ARROWS))
        for tile in self.plots:
            self._draw_contents(tile)
        if self._survey:
            for holder, tiles in self.realms:
                self._draw_label(holder, tiles)
        else:  # where names crowd, they must not hide who holds what
            for tile in self.plots:
                self._draw_disc(tile)
        self.draw_footsteps()

    def _tint(self) -> None:
        """Each region in its holder's colour, with the picture's light and shade, and its lines."""
        if self.shade and ImageStat.Stat(self.shade).median[0] < _PALE_PICTURE:
            for path in self.shores:  # blue land must show on a blue sea
                self.canvas.line(path, 8, WHITE, 0.7)
        for tile, plot in self.plots.items():
            holder, rim = self.scene.tiles[tile].holder, []
            if tile in self.captures:  # its white rim must show beside a heavy line too
                for path, across in plot.edges:
                    front = (
                        self.radius * 0.14 if self.scene.boundary(tile, across) == "front" else 0
                    )
                    rim.append(canvas.stroke(path, 10 + front, WHITE))
            self.paint([tile], holder.colour if holder else _OPEN_LAND, rim)
            for outline in plot.outlines:  # borders are no lettering
                canvas.draw_stroke(self._losses, [point / _GRAIN for point in outline], 2, 0)
        self.draw_boundaries(2, lambda fill: mix(fill, INK, 0.5))

    def _draw_crossing(self, *ends: Plot) -> None:
        """A dashed line, the shortest way, between neighbours whose regions do not touch."""
        width, (west, east) = self.canvas.image.width, sorted(ends, key=lambda end: end.middle.real)
        # The western one may count as lying further east, beyond the picture's side.
        shift = width if (east.middle - west.middle).real > width * _ROUND_THE_WORLD else 0
        shores = ([p for outline in plot.outlines for p in outline] for plot in (west, east))
        ways = product(*(shore[:: 1 + len(shore) // _SHORE_POINTS] for shore in shores))
        start, end = min(ways, key=lambda way: abs(way[0] + shift - way[1]))
        start, end = towards(start, west.middle, _ASHORE), towards(end, east.middle, _ASHORE)
        self.canvas.dashed_line((start, end - shift), 3)
        if shift:
            self.canvas.dashed_line((end, start + shift), 3)

    def _draw_lines(self) -> None:
        """A line for each border, heavy where sides meet. Room is kept for the discs."""
        lines: dict[int, list[tuple[Point, Point]]] = {2: [], 6: []}
        for one, other in self.routes(0, len(self.plots) * _MOST_LINES_A_DISC, has_key=False):
            is_front = self.scene.boundary(one, other) == "front"
            lines[6 if is_front else 2].append((self.plots[one].middle, self.plots[other].middle))
        for (casing, colour), width in product(((3, WHITE), (0, INK)), lines):
            self.canvas.long_lines(lines[width], width + casing, colour)
        for tile, plot in self.plots.items():
            self.free.paste(0, canvas.box_round([plot.middle], self._disc_size(tile) + 4))

    def _disc_size(self, tile: Tile) -> float:
        return self.radius * (_HELD_DISC if self.scene.tiles[tile].holder else _OPEN_DISC)

    def _draw_disc(self, tile: Tile) -> None:
        """With its holder's initials, and a wider white ring if it has just been taken."""
        look, pin, size = self.scene.tiles[tile], self.plots[tile].middle, self._disc_size(tile)
        rings = [(10, INK), (8, WHITE)] if tile in self.captures else [(3.5, WHITE)]
        for wider, colour in (*rings, (2, INK), (0, look.colour)):
            self.canvas.disc(pin, size + wider, colour)
        if look.holder:
            face = Face(round(size * 1.05), bold=True)
            self.canvas.put(face.write(look.holder.initials, ink_on(look.colour), size * 1.6), pin)

    def _draw_contents(self, tile: Tile) -> None:
        """Its pieces, its name and whom it was taken from."""
        radius, look = self.radius, self.scene.tiles[tile]
        face = Face(round(radius * 0.2 + 7))
        fill = look.colour if look.holder and self._survey else WHITE
        figures = [row_of(tier, radius * 0.4 + 14) for tier in in_tiers(self.pieces[tile])]
        if self._writes_names:
            name = fit(look.name or tile, radius * 2.4, face.size * 2.3, face)
            figures.append(name.inked(ink_on(fill), halo=fill))
        if (capture := self.captures.get(tile)) and capture.loser:
            text = capture.caption(min(self.names[capture.loser][:2], key=len))
            figures.append(tag(Typesetting((text,), face), fill))
        width, height, _ = canvas.column(*figures)
        if height:
            _, middle = self._best_place([tile], width, height)
            self.draw_stack(tile, figures, middle - height / 2 * 1j)

    def _draw_label(self, holder: Holder, tiles: list[Tile]) -> None:
        """On a plate, so as not to pass for the picture's lettering, and as large as has room."""
        *names, initials = self.names[holder]
        for name, size in (*product(names, _LABEL_SIZES), *product([initials], _INITIALS_SIZES)):
            face = Face(size, bold=True)
            width, height = face.width(name) + size * 0.7, size * 1.3
            loss, middle = self._best_place(tiles, width, height)
            if loss < _GOOD_PLACE:
                break
        layers = (3, INK), (0, WHITE), (-4, holder.colour)
        plate = [canvas.pill(width + wider, height + wider, colour) for wider, colour in layers]
        self.place(canvas.piled(*plate, face.write(name, ink_on(holder.colour))), middle)

    def _best_place(self, tiles: list[Tile], width: float, height: float) -> tuple[int, Point]:
        """How much a box of this size must hide, and its middle: on this land, and well inside."""
        outlines = [line for tile in tiles for line in self.plots[tile].outlines]
        if not self._survey:
            disc = canvas.ring(self.plots[tiles[0]].middle, self._disc_size(tiles[0]) + 6)
            outlines = [[*disc, disc[0]]]
        outlines = [[point / _GRAIN for point in outline] for outline in outlines]
        across, down = width / _GRAIN + 1, height / _GRAIN + 1
        margin = max(across, down)
        window = canvas.box_round(chain(*outlines), margin)
        corner, far = complex(*window[:2]) * _GRAIN, complex(*window[2:]) * _GRAIN
        taken = ImageChops.invert(self.free.crop(canvas.box_round((corner, far))).reduce(_GRAIN))
        elsewhere = canvas.mask_of(window, outlines).point(lambda n: 0 if n else _OFF_ITS_LAND)

        spread = ImageFilter.BoxBlur((across / 2, down / 2))
        losses = ImageChops.add(self._losses.crop(window), elsewhere).filter(spread)
        losses = ImageChops.add(losses, taken.filter(spread).point(_ON_WHAT_IS_TAKEN))
        # It may hang over the edge of its land, but must not part from it.
        x, y = round(margin - across / 2), round(margin - down / 2)
        losses = losses.crop((x, y, losses.width - x, losses.height - y))
        fringe = Image.radial_gradient("L").resize(losses.size)
        levels = ImageChops.add(losses, fringe.point(lambda n: n * _AT_THE_FRINGE // 255)).tobytes()
        best = levels.index(min(levels))
        row, place = divmod(best, losses.width)
        return losses.tobytes()[best], corner + complex(x + place + 0.5, y + row + 0.5) * _GRAIN


def _geometry_of(scene: Scene, backdrop: Backdrop) -> Geometry:
    image, survey = backdrop.image, backdrop.survey
    most = WIDTH * min(2, max(1, sqrt(len(backdrop.pins) / _TILES_AT_USUAL_WIDTH)))
    scale = min(most / image.width, 2 * most / image.height)
    width, height = (max(1, round(side * scale)) for side in image.size)
    pins = {tile: complex(x * width, y * height) / 100 for tile, (x, y) in backdrop.pins.items()}
    plots = {}
    for tile, pin in pins.items():
        if survey:
            zoom, loops = width / survey.size[0], survey.regions[tile]
            fences = [[(complex(x, y) * zoom, near) for x, y, near in loop] for loop in loops]
            area = sum(canvas.area_of(outline_of(fence)) for fence in fences)
            plots[tile] = Plot.within(fences, pin, sqrt(abs(area) / pi) * 0.8)
        else:  # a disc has no edges, so a point on the line to each neighbour stands for one
            radius = min((abs(at - pin) for at in pins.values() if at != pin), default=WIDTH) * 0.6
            borders = [near for near in scene.borders.get(tile, ()) if near in pins]
            edges = [([towards(pin, pins[near], radius + 10)] * 2, near) for near in borders]
            plots[tile] = Plot(pin, radius, (), edges)
    usual = median(plot.radius for plot in plots.values())
    return Geometry(plots, (width, height), min(max(usual, _LEAST_RADIUS), _MOST_RADIUS))
