"""Territories on the club's own picture: tinted regions or plain discs, and all that marks them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import dist, pi, sqrt
from statistics import median

from PIL import Image, ImageChops, ImageFilter, ImageStat

from rules.rows import Tile
from sheets_sync.drawing.colours import WHITE, ink_on
from sheets_sync.drawing.map.picture.canvas import Box, Canvas, Point, Polyline, between
from sheets_sync.drawing.map.picture.icons import INK
from sheets_sync.drawing.map.picture.lettering import Face, Typesetting, fit
from sheets_sync.drawing.map.picture.pieces import Caption, Painter, PieceRow
from sheets_sync.drawing.map.picture.plots import WIDTH, Geometry, Plot, PlotEdge
from sheets_sync.drawing.map.regions import Region, Survey, ink_of
from sheets_sync.drawing.scene import Backdrop, Holder, Key, Scene

_TILES_AT_USUAL_WIDTH = 100
_OPEN_LAND = "E6E6E6"
_PALE_PICTURE = 170
_RADII = 30, 70
"""The least and the most that words and marks are in proportion to, in pixels."""
_LEAST_FOR_ARROWS = 58
_LABEL_SIZES = (38, 31, 26)
_INITIALS_SIZES = (27, 21)
_HELD_DISC, _OPEN_DISC = 0.44, 0.26
_MOST_LINES_A_DISC = 6
_ASHORE = 12
_ROUND_THE_WORLD = 0.6
"""Neighbours that are this share of the width apart are joined across the picture's sides."""

# How much is lost by covering a pixel, up to 255.
_GRAIN = 4
_ON_LETTERING, _OFF_ITS_LAND, _AT_THE_FRINGE = 255, 120, 36
_ON_WHAT_IS_TAKEN = [min(share * 4, 120 + share // 4) for share in range(256)]
"""Covering even a little of another mark is dear."""
_GOOD_PLACE = 26


class Overlay(Painter):
    """Those of a scene's territories that have a pin, on its backdrop."""

    def __init__(self, scene: Scene, backdrop: Backdrop, rows: Mapping[Tile, PieceRow]) -> None:
        image, pins, self._survey, self._writes_names = backdrop
        most = WIDTH * min(2, max(1, sqrt(len(pins) / _TILES_AT_USUAL_WIDTH)))
        scale = min(most / image.width, 2 * most / image.height)
        width, height = (max(1, round(side * scale)) for side in image.size)
        self._pins = {tile: (x * width / 100, y * height / 100) for tile, (x, y) in pins.items()}
        self._scale = width / self._survey.size[0] if self._survey else 1
        self._regions = self._survey.regions if self._survey else {}
        self._masks = {tile: self._mask_of(region) for tile, region in self._regions.items()}
        pinned = replace(
            scene,
            tiles={tile: scene.tiles[tile] for tile in pins},
            borders={t: [near for near in scene.borders.get(t, ()) if near in pins] for t in pins},
            captures=[capture for capture in scene.captures if capture.tile in pins],
            stakes=[stake for stake in scene.stakes if stake.tile in pins],
        )
        canvas = Canvas.of(image, width, height)
        super().__init__(canvas, pinned, self._geometry_of(pinned, width, height), rows)
        ink = ink_of(canvas.image.reduce(2)).reduce(_GRAIN // 2)
        worst = _ON_LETTERING // 12 if self._writes_names else _ON_LETTERING
        self._losses = ink.point(lambda level: min(worst, max(0, level - 10) * worst // 25))

    def draw(self) -> list[Key]:
        """From the bottom up. Returns what the legend must add."""
        borders = [(a, b) for a, around in self.scene.borders.items() for b in around if a < b]
        if self._survey:
            self._tint(self._survey)
            apart = [(a, b) for a, b in borders if b not in self._regions[a].contacts]
            for pair in self.routes(apart):
                self._draw_crossing(*sorted(pair, key=self._pins.__getitem__))
        else:
            self._draw_lines(borders)
        self.draw_arrows(max(self.radius * 1.15, _LEAST_FOR_ARROWS))
        for tile in self._pins:
            self._draw_stack(tile)
        if self._survey:
            for holder, tiles in self.scene.realms(lambda tile: self._regions[tile].contacts):
                self._draw_label(holder, tiles)
        else:  # where names crowd, they must not hide who holds what
            for tile in self._pins:
                self._draw_disc(tile)
        self.draw_footsteps()
        return self.keys

    def _geometry_of(self, scene: Scene, width: int, height: int) -> Geometry:
        """Discs have no edges, so a point on the line to each neighbour stands for one."""
        pins, plots = self._pins, {}
        for tile, pin in pins.items():
            borders = scene.borders[tile]
            if region := self._regions.get(tile):
                radius = sqrt(region.mask.histogram()[255] / pi) * self._scale * 0.8
                touching = filter(region.contacts.__contains__, borders)
                paths = {near: self._enlarged(region.contacts[near]) for near in touching}
            else:
                gaps = (dist(pin, other) for other in pins.values() if other != pin)
                radius = min(gaps, default=WIDTH) * 0.6
                paths = {near: (_towards(pin, pins[near], radius + 10),) * 2 for near in borders}
            edges = tuple(PlotEdge(path, near) for near, path in paths.items())
            plots[tile] = Plot(pin, radius, (), edges)
        usual = median(plot.radius for plot in plots.values())
        return Geometry(plots, width, height, min(max(usual, _RADII[0]), _RADII[1]))

    def _enlarged(self, pixels: Iterable[Point]) -> tuple[Point, ...]:
        return tuple(((x + 0.5) * self._scale, (y + 0.5) * self._scale) for x, y in pixels)

    def _mask_of(self, region: Region) -> tuple[Box, Image.Image]:
        """Where the region is on the canvas, with a margin, and its smooth mask."""
        box = Box(*(round(side * self._scale) for side in Box(*region.box).widened(3)))
        mask = region.mask
        padded = mask.crop((-3, -3, mask.width + 3, mask.height + 3))
        return box, padded.resize((int(box.width), int(box.height)), Image.Resampling.BICUBIC)

    def _tint(self, survey: Survey) -> None:
        """Each region in its holder's colour, with the picture's light and shade, and its lines."""
        canvas, looks, radius = self.canvas, self.scene.tiles, self.radius
        shade, lines = canvas.image.convert("L"), partial(_lines, survey, canvas.image.size)
        if ImageStat.Stat(shade).median[0] < _PALE_PICTURE:  # blue land must show on a blue sea
            canvas.fill(WHITE, mask=lines(bool, 8).point(lambda level: level * 0.7))
        for tile, (box, mask) in self._masks.items():
            holder = looks[tile].holder
            texture = holder.side.texture if holder else "plain"
            fill = holder.colour if holder else _OPEN_LAND
            patch = Canvas(box, fill, texture, round(radius * 0.3))
            patch.shade(shade, mask)
            canvas.lay(patch, mask)

        holders = {tile: look.holder for tile, look in looks.items() if look.holder}
        sides, front = {tile: holder.side for tile, holder in holders.items()}, radius * 0.1 + 3
        # What was just taken has a white rim, which must show beside a heavy line too.
        rims = ImageChops.lighter(lines(str, 10), lines(sides.get, front + 8, only_between=True))
        for box, mask in map(self._masks.__getitem__, self.captures):
            canvas.fill(WHITE, box, ImageChops.darker(rims.crop(box), mask))
        canvas.fill(INK, mask=lines(str, 2).point(lambda level: level // 2))
        canvas.fill(INK, mask=lines(holders.get, 2.5))
        canvas.fill(INK, mask=lines(sides.get, front, only_between=True))
        self._losses.paste(0, mask=rims.reduce(_GRAIN))  # borders are no lettering

    def _draw_crossing(self, west: Tile, east: Tile) -> None:
        """A dashed line, the shortest way, between neighbours whose regions do not touch."""
        width = self.geometry.width
        # The western one may count as lying further east, beyond the picture's side.
        shift = width if self._pins[east][0] - self._pins[west][0] > width * _ROUND_THE_WORLD else 0
        shores = product(*(self._enlarged(self._regions[tile].shore) for tile in (west, east)))
        start, end = min(shores, key=lambda ends: dist((ends[0][0] + shift, ends[0][1]), ends[1]))
        start = _towards(start, self._pins[west], _ASHORE)
        end = _towards(end, self._pins[east], _ASHORE)
        self.canvas.dashed_line((start, (end[0] - shift, end[1])), 3)
        if shift:
            self.canvas.dashed_line((end, (start[0] + shift, start[1])), 3)

    def _draw_lines(self, borders: list[tuple[Tile, Tile]]) -> None:
        """A line for each border, heavy where sides meet. Room is kept for the discs."""
        pins = self._pins
        lines: dict[int, list[Polyline]] = {2: [], 6: []}
        for one, other in self.routes(borders, len(pins) * _MOST_LINES_A_DISC, has_key=False):
            is_front = self.scene.boundary(one, other) == "front"
            lines[6 if is_front else 2].append((pins[one], pins[other]))
        for (casing, colour), width in product(((3, WHITE), (0, INK)), lines):
            self.canvas.long_lines(lines[width], width + casing, colour)
        self.taken += map(self._disc_of, pins)

    def _disc_of(self, tile: Tile) -> Box:
        share = _HELD_DISC if self.scene.tiles[tile].holder else _OPEN_DISC
        return Box.around(self._pins[tile], 8, 8).widened(self.radius * share)

    def _draw_disc(self, tile: Tile) -> None:
        """With its holder's initials, and a wider white ring if it has just been taken."""
        look, pin = self.scene.tiles[tile], self._pins[tile]
        size = self._disc_of(tile).width / 2 - 4
        rings = [(10, INK), (8, WHITE)] if tile in self.captures else [(3.5, WHITE)]
        for wider, colour in (*rings, (2, INK), (0, look.colour)):
            self.canvas.disc(pin, size + wider, colour)
        if holder := look.holder:
            self.canvas.initials(pin, holder.initials, size * 1.05, size * 1.6, ink_on(look.colour))

    def _draw_stack(self, tile: Tile) -> None:
        """Its pieces, its name and whom it was taken from."""
        radius, look = self.radius, self.scene.tiles[tile]
        face = Face(round(radius * 0.2 + 7))
        captions = []
        if self._writes_names:
            name = fit(look.name or tile, radius * 2.4, face.size * 2.3, face)
            captions += [Caption(name)] if name else []
        if (capture := self.captures.get(tile)) and capture.loser:
            text = capture.caption(min(self.names[capture.loser][:2], key=len))
            captions.append(Caption(Typesetting((text,), face), is_tag=True))
        rows = self.rows[tile].in_tiers() if tile in self.rows else []
        if not (rows or captions):
            return

        size = radius * 0.4 + 14
        width = max([row.span * size for row in rows] + [c.setting.width + 6 for c in captions])
        height = len(rows) * size + sum(caption.height for caption in captions)
        land = self._masks.get(tile) or (self._disc_of(tile).widened(2), None)
        _, (x, y) = self._best_place([land], width, height)
        fill = look.holder.colour if look.holder and self._survey else WHITE
        self.draw_rows(rows, size, x, y - height / 2)
        self.draw_captions(captions, fill, x, y - height / 2 + len(rows) * size)

    def _draw_label(self, holder: Holder, tiles: list[Tile]) -> None:
        """On a plate, so as not to pass for the picture's lettering, and as large as has room."""
        *names, initials = self.names[holder]
        ways = [*product(names, _LABEL_SIZES), *product([initials], _INITIALS_SIZES)]
        land = [self._masks[tile] for tile in tiles]
        for name, size in ways:
            setting = Typesetting((name,), Face(size, bold=True))
            width, height = setting.width + size * 0.7, size * 1.3
            loss, (x, y) = self._best_place(land, width, height)
            if loss < _GOOD_PLACE:
                break
        reach = max(0, width - height) / 2
        for wider, colour in ((3, INK), (0, WHITE), (-4, holder.colour)):
            self.canvas.line(((x - reach, y), (x + reach, y)), height + wider, colour)
        self.canvas.write((x, y), setting, ink_on(holder.colour))
        self.taken.append(Box.around((x, y), width + 4, height + 4))

    def _best_place(
        self, land: Sequence[tuple[Box, Image.Image | None]], width: float, height: float
    ) -> tuple[int, Point]:
        """How much a box of this size must hide, and its middle: on this land, and well inside."""
        bounds = Box.holding(corner for box, _ in land for corner in box.corners)
        elsewhere = Image.new("L", self._losses.size, _OFF_ITS_LAND)
        for box, mask in land:
            left, top, right, bottom = _in_grains(box)
            size = right - left, bottom - top
            elsewhere.paste(0, (left, top, right, bottom), mask.resize(size) if mask else None)
        margin, free = max(width, height), Image.new("L", self._losses.size, 255)
        for box in bounds.widened(margin).meeting(self.taken):
            free.paste(0, _in_grains(box.widened(2)))

        window = _in_grains(bounds.widened(margin))
        spread = ImageFilter.BoxBlur((width / _GRAIN / 2, height / _GRAIN / 2))
        taken = ImageChops.invert(free.crop(window))  # as is what lies beyond the picture's edge
        losses = ImageChops.add(self._losses.crop(window), elsewhere.crop(window)).filter(spread)
        losses = ImageChops.add(losses, taken.filter(spread).point(_ON_WHAT_IS_TAKEN))
        # It may hang over the edge of its land, but must not part from it.
        x, y = (round((margin - side / 2) / _GRAIN) for side in (width, height))
        losses = losses.crop((x, y, losses.width - x, losses.height - y))
        fringe = Image.radial_gradient("L").resize(losses.size)
        levels = ImageChops.add(losses, fringe.point(lambda n: n * _AT_THE_FRINGE // 255)).tobytes()
        down, across = divmod(levels.index(min(levels)), losses.width)
        middle = (window[0] + x + across + 0.5) * _GRAIN, (window[1] + y + down + 0.5) * _GRAIN
        return losses.tobytes()[down * losses.width + across], middle


def _towards(start: Point, end: Point, length: float) -> Point:
    """So far along the way, but no more than half of it."""
    return between(start, end, length / max(2 * length, dist(start, end)))


def _in_grains(box: Box) -> tuple[int, int, int, int]:
    left, top, right, bottom = (round(side / _GRAIN) for side in box)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _lines(
    survey: Survey,
    size: tuple[int, int],
    group_of: Callable[[Tile], object],
    width: float,
    *,
    only_between: bool = False,
) -> Image.Image:
    """A mask of the lines round each group of regions, or only of those between two groups."""
    groups, numbers = Image.new("RGB", survey.size), dict[object, int]()
    for tile, region in survey.regions.items():
        if group := group_of(tile):
            high, low = divmod(numbers.setdefault(group, len(numbers)), 256)
            groups.paste((255, high, low), region.box, region.mask)
    edges = Image.new("L", survey.size)
    for right, down in ((1, 0), (0, 1)):
        shifted = groups.copy()
        shifted.paste(groups, (-right, -down))
        differs = ImageChops.difference(groups, shifted).point(lambda n: 255 * bool(n)).convert("L")
        if only_between:
            differs = ImageChops.darker(differs, ImageChops.darker(groups, shifted).getchannel("R"))
        edges.paste(255, mask=differs.point(lambda level: 255 * bool(level)))
    # Blurring a hairline and hardening it again makes it wide and smooth.
    enlarged = edges.resize(size, Image.Resampling.BILINEAR)
    blurred = enlarged.filter(ImageFilter.GaussianBlur(width / 2.6))
    peak = min(255, 255 * size[0] / survey.size[0] / width)
    return blurred.point(lambda level: min(255, max(0, round((level / peak - 0.3) * 900))))
