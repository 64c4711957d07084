"""The pieces on each tile (features, battles and banners), and the legend's keys to them.

Their icons are pale with a dark outline, so that they show on any colour.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from math import sin
from typing import NamedTuple

from PIL import Image

from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import GOLD, INK, RED, WHITE, ink_on
from sheets_sync.drawing.map.picture import canvas
from sheets_sync.drawing.map.picture.canvas import Figure, Polyline, piled, ring, row, stroke
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.drawing.scene import Flag, Key, Scene

Pieces = Sequence[str | Flag]
"""From left to right. A string is an icon."""

_MOST_OF_A_KIND = 4
"""Of features, or of banners, on one tile. Any more are counted there."""
_FLAG = (-0.56 - 0.48j, 0.62 - 0.48j, 0.47 - 0.13j, 0.62 + 0.22j, -0.56 + 0.22j)
_FOOT_OF_THE_POLE = -0.56 + 0.55j
_WIDTH_OF_A_FLAG, _WIDTH_OF_AN_ICON = 1.3, 1.06
_LONGEST_SPAN = 2.5

_STONE = "F7F3E8"
_SHADE = "B4AEA2"
_SLATE = "4D6C99"
_WATER = "8FD3F7"
_LEAF = "7DC383"
_FLAME = "F2762E"

_GRID = 20
_MARGIN = 1.5
_OUTLINE = 1.7


class _Part(NamedTuple):
    """A shape on a grid of 20 by 20. Later parts lie on top."""

    path: Polyline
    colour: Colour
    stroke: float = 0
    """The width of a line. With 0, the shape is filled."""
    outlined: bool = True


def _path(points: str) -> Polyline:
    pairs = (pair.split(",") for pair in points.split())
    return [complex(float(x), float(y)) for x, y in pairs]


def _solid(points: str, colour: Colour = _STONE) -> _Part:
    return _Part(_path(points), colour)


def _detail(points: str, colour: Colour = INK, stroke: float = 0) -> _Part:
    return _Part(_path(points), colour, stroke, outlined=False)


def _wave(y: float, height: float = 1.6, stroke: float = 2.4) -> _Part:
    path = [complex(x / 2, y + height * sin(x / 2.9)) for x in range(2, 39)]
    return _Part(path, _WATER, stroke)


def _pine(top: complex, size: float) -> _Part:
    shape = _path("0,0 3.4,5.5 1.9,5.5 5,11.5 0.9,11.5 0.9,14")
    mirrored = [-point.conjugate() for point in reversed(shape)]
    return _Part([top + point * size for point in (*shape, *mirrored)], _LEAF)


def _mound(x: float, half_width: float, height: float) -> _Part:
    steps = (step / 6 for step in range(-6, 7))
    return _Part([complex(x + half_width * t, 17 - height * (1 - t * t)) for t in steps], _LEAF)


_MIDDLE = 10 + 10j
_STAR = tuple(chain(*zip(ring(10 + 11j, 10, 5, -90), ring(10 + 11j, 4.3, 5, -54), strict=True)))
_HEXAGON = ring(_MIDDLE, 8, 6, 30)
_RED_DISC = (_Part(ring(_MIDDLE, 10), WHITE), _Part(ring(_MIDDLE, 9), RED, outlined=False))
ARROW = _path("-1,-0.17 0.05,-0.27 -0.04,-0.66 1,0 -0.04,0.66 0.05,0.27 -1,0.17")
"""From −1 to 1, pointing to the right."""

_ICONS: dict[str, tuple[_Part, ...]] = {
    "peaks": (
        _solid("8,18 14.5,6.5 20,18"),
        _detail("14.5,6.5 20,18 16,18", _SHADE),
        _solid("0,18 7.5,2 15,18"),
        _detail("7.5,2 15,18 9,18 9.8,13 7.4,9.5 8.4,7", _SHADE),
    ),
    "hills": (_mound(13.5, 6.3, 8.5), _mound(7.5, 7.3, 12)),
    "field": (
        _solid("4,5.5 16,5.5 19.5,16.5 0.5,16.5", GOLD),
        *(_detail(f"{10 + 3.2 * n},7 {10 + 4.8 * n},15", stroke=1) for n in (-1, 0, 1)),
    ),
    "church": (
        _Part(_path("6,5 6,0.5"), _STONE, 0.1),
        _solid("9,18.5 9,9.5 16,9.5 19,13 19,18.5", _SHADE),
        _solid("2,18.5 2,9 6,3 10,9 10,18.5"),
        _detail("4.5,18.5 4.5,14 6,12.5 7.5,14 7.5,18.5"),
    ),
    "throne": (
        _solid("5,13 4.5,2 7.8,4.3 10,0.5 12.2,4.3 15.5,2 15,13", GOLD),
        _detail("7.2,12 7.2,6.8 12.8,6.8 12.8,12", RED),
        _solid("2,10 4.6,10 4.6,12.8 15.4,12.8 15.4,10 18,10 17,19 14.5,19 14.5,16 5.5,16 5.5,19 "
               "3,19", GOLD),
    ),
    "star": (_Part(_STAR, GOLD),),
    "coins": (
        _Part(ring(13 + 8j, 6), GOLD),
        _Part(ring(7.5 + 12j, 6.5), GOLD),
        _detail("7.5,9.2 7.5,14.8", stroke=1.4),
    ),
    "river": (_wave(6.5), _wave(13.5)),
    "marsh": (
        _Part(_path("10,15 10,2"), _LEAF, 1.8),
        _Part(_path("7,15 6,9 3.5,5"), _LEAF, 1.8),
        _Part(_path("13,15 14,9 16.5,5"), _LEAF, 1.8),
        _wave(16.5, 0.9),
    ),
    "forest": (_pine(14.5 + 3.5j, 1.05), _pine(6.5 + 1j, 1.28)),
    "ruins": (
        _solid("3,17 3,5 6.4,5 6.4,17"),
        _solid("8.8,17 8.8,5 12.2,5 12.2,17"),
        _solid("14.6,17 14.6,9.5 18,12 18,17"),
        _solid("1.8,2 11,2 13.5,5 1.8,5"),
        _solid("1,16.5 19.5,16.5 19.5,18.5 1,18.5", _SHADE),
    ),
    "tower": (
        _solid("3.5,1 6.3,1 6.3,3.6 8.6,3.6 8.6,1 11.4,1 11.4,3.6 13.7,3.6 13.7,1 16.5,1 16.5,6.5 "
               "14.6,8.3 15.6,19 4.4,19 5.4,8.3 3.5,6.5"),
        _detail("12.4,8.3 14.6,8.3 15.6,19 13,19", _SHADE),
        _detail("8,19 8,14 10,12.2 12,14 12,19"),
    ),
    "city": (
        _solid("1,19 1,10 6.5,8 6.5,19", _SHADE),
        _solid("13.5,19 13.5,6.5 19,9 19,19", _SHADE),
        _solid("6.5,19 6.5,5 8.6,5 10,0 11.4,5 13.5,5 13.5,19"),
        *(_detail(f"8.8,{y} 11.2,{y}", stroke=1.3) for y in (8.5, 12, 15.5)),
    ),
    "house": (
        _solid("4,18 4,9 16,9 16,18"),
        _solid("1,10 10,2 19,10", _FLAME),
        _detail("8.3,18 8.3,13 11.7,13 11.7,18"),
    ),
    "factory": (
        _solid("14,18 14.6,1.5 17.8,1.5 18.5,18", _SHADE),
        _solid("1,18.5 1,10.5 7,6.5 7,10.5 13,6.5 13,10.5 19,10.5 19,18.5"),
        *(_detail(f"{x},14.5 {x + 1.6},14.5", stroke=1.8) for x in (4, 9.2, 14.4)),
    ),
    "mine": (
        _Part(_path("3,18 14,5"), "C79A62", 2.2),
        _solid("4.5,2 10.5,1.6 15.3,4 18.4,8.8 19,15 16.2,10.2 12.8,6.8 9.2,4.2"),
    ),
    "temple": (
        *(_solid(f"{x},17 {x},7 {x + 2.6},7 {x + 2.6},17") for x in (3.2, 8.7, 14.2)),
        _solid("1,7.5 10,1.5 19,7.5", GOLD),
        _solid("1,16.5 19,16.5 19,18.5 1,18.5"),
    ),
    "port": (
        _solid("1,14.5 19,14.5 15.5,19 4,19", "C79A62"),
        _solid("10.8,0.5 18,12.3 10.8,12.3"),
        _solid("8.6,3.5 8.6,12.3 2.5,12.3"),
    ),
    "power": (_solid("12.5,0.5 3.5,11.5 9,11.5 7.3,19.5 16.5,8 11,8", GOLD),),
    "crown": (
        _solid("3,16.5 0.8,4.5 6.3,9.5 10,2 13.7,9.5 19.2,4.5 17,16.5", GOLD),
        _detail("3.6,13.6 16.4,13.6", stroke=0.9),
    ),
    "shield": (
        _solid("10,0.8 17.8,3.5 17.5,11 14.8,16 10,19.5 5.2,16 2.5,11 2.2,3.5"),
        _detail("10,0.8 17.8,3.5 17.5,11 14.8,16 10,19.5", _WATER),
    ),
    "landing pad": (
        _Part(ring(_MIDDLE, 10, 8, 22.5), GOLD),
        _Part(ring(_MIDDLE, 7.3), INK, outlined=False),
        _detail("10,3.6 12,7 12.1,11.5 14.2,14.6 11,13.8 9,13.8 5.8,14.6 7.9,11.5 8,7", WHITE),
    ),
    "flame": (
        _solid("10.5,0.5 14.5,6 17,12 16,16.3 12.6,19 7.4,19 4,16.3 3,12 5.3,6.5 7.3,9", _FLAME),
        _detail("10.3,9.5 13.2,14.8 11.8,18 8.4,18 7,15", GOLD),
    ),
    "badge": (_Part(ring(_MIDDLE, 9.5), _STONE),),
    "battle": (
        *_RED_DISC,
        _detail("5.3,14.7 14.6,5.4", WHITE, 1.7),
        _detail("14.7,14.7 5.4,5.4", WHITE, 1.7),
        _detail("4.9,11.3 8.7,15.1", WHITE, 1.3),
        _detail("15.1,11.3 11.3,15.1", WHITE, 1.3),
    ),
    "target": (
        *_RED_DISC,
        _Part(ring(_MIDDLE, 5.8), WHITE, outlined=False),
        _Part(ring(_MIDDLE, 3), RED, outlined=False),
    ),
    "capture": (_Part([_MIDDLE + 9.5 * point for point in ARROW], WHITE),),
    "taken": (
        _Part(ring(_MIDDLE, 10.4, 6, 30), _SLATE),
        _Part((*_HEXAGON, _HEXAGON[0]), WHITE, 1.8, outlined=False),
    ),
    "banner": (
        _Part(_path("3,19 3,1"), _STONE, 0.6),
        _solid("3,1.5 19,1.5 15.5,7 19,12.5 3,12.5"),
    ),
    "wall": (
        _solid("0.5,16 0.5,6 4.7,6 4.7,9.5 7.9,9.5 7.9,6 12.1,6 12.1,9.5 15.3,9.5 15.3,6 19.5,6 "
               "19.5,16", _SHADE),
    ),
    "march": tuple(_Part(ring(x + 10j, 1.7), WHITE) for x in (2.5, 10, 17.5)),
    "link": tuple(_detail(f"{x},10 {x + 3.5},10", stroke=2) for x in (1, 8.2, 15.4)),
    "move": (_Part(_path("7,4 13.5,10 7,16"), WHITE, 2.4),),
}  # fmt: skip


@lru_cache(maxsize=256)
def icon(name: str, size: int) -> Figure:
    """Any name that is not a picture's is written on a plain badge."""
    if name not in _ICONS:
        letters = Face(round(size / 2), bold=True).write(name, INK, within=size * 0.76)
        return piled(icon("badge", size), letters)
    side = max(1, round(size * (1 + 2 * _MARGIN / _GRID))) * canvas.OVERSIZE
    image, scale = Image.new("RGBA", (side, side)), side / (_GRID + 2 * _MARGIN)
    for part in _ICONS[name]:
        path = [(point + complex(_MARGIN, _MARGIN)) * scale for point in part.path]
        if part.outlined:
            outline = path if part.stroke else (*path, path[0])
            canvas.draw_stroke(image, outline, (part.stroke + _OUTLINE) * scale, f"#{INK}")
        canvas.draw_stroke(image, path, part.stroke * scale, f"#{part.colour}")
    return piled(Figure(size * _WIDTH_OF_AN_ICON, size), Figure.of(image.reduce(canvas.OVERSIZE)))


def pieces_of(scene: Scene) -> dict[Tile, Pieces]:
    signs, standing, marks = scene.signs(), scene.banners_by_tile(), _marks(scene)
    pieces: dict[Tile, Pieces] = {}
    for tile, look in scene.tiles.items():
        armies = _counted(standing.get(tile, []))
        if tile in marks:
            armies.insert(len(armies) // 2, marks[tile])
        pieces[tile] = _counted([signs[feature].icon for feature in look.features]) + armies
    return pieces


def _marks(scene: Scene) -> dict[Tile, str]:
    """The icon for each stake. A banner that is unopposed speaks for itself."""
    shown = [stake for stake in scene.stakes if stake.is_battle or not scene.banners]
    return {stake.tile: "battle" if stake.is_battle else "target" for stake in shown}


def _counted(pieces: Pieces) -> list[str | Flag]:
    more = len(pieces) - _MOST_OF_A_KIND + 1
    return [*pieces[:-more], f"+{more}"] if more > 1 else list(pieces)


def span_of(pieces: Pieces) -> float:
    """How wide their row is, if its height is 1."""
    return sum([_WIDTH_OF_A_FLAG if isinstance(p, Flag) else _WIDTH_OF_AN_ICON for p in pieces])


def in_tiers(pieces: Pieces) -> list[Pieces]:
    """One row or, if that would be long, the banners and their battle above the features."""
    armies = [p for p in pieces if isinstance(p, Flag) or p in ("battle", "target")]
    features = [piece for piece in pieces if piece not in armies]
    tiers = (armies, features) if span_of(pieces) > _LONGEST_SPAN else (pieces,)
    return [tier for tier in tiers if tier]


def row_of(pieces: Pieces, size: float) -> Figure:
    return row(*(_banner(p, size) if isinstance(p, Flag) else icon(p, round(size)) for p in pieces))


def _banner(banner: Flag, size: float) -> Figure:
    flag, colour = [point * size for point in _FLAG], banner.holder.colour
    outline = (_FOOT_OF_THE_POLE * size, *flag[::-1], flag[-1])
    name = Face(round(size * 0.52), bold=True).write(banner.name, ink_on(colour), size * 0.92)
    walls = (-0.28 + 0.4j, 0.24 + 0.4j) if banner.fortified else ()
    lines = (size * 0.07 + 3.5, WHITE), (max(2, size * 0.07), INK)
    cloth = [*(stroke(outline, *line) for line in lines), stroke(flag, 0, colour)]
    return piled(
        Figure(size * _WIDTH_OF_A_FLAG, size, cloth),
        name.moved(size * (-0.04 - 0.13j)),
        *(icon("wall", round(size * 0.68)).moved(size * at) for at in walls),
    )


def keys_to_pieces(scene: Scene) -> list[Key]:
    """What the features' icons and the marks mean."""
    unexplained = {
        feature
        for tile, look in scene.tiles.items()
        for feature in look.features
        if not look.is_called(feature, tile)
    }
    keys = {Key(f, icon=sign.icon): f in unexplained for f, sign in scene.signs().items()}
    marks, banners, turn = _marks(scene).values(), scene.banners, scene.last_turn
    is_map = scene.form != "list" or bool(scene.backdrop)
    keys |= {
        Key(f"Taken in turn {turn}", icon="taken" if is_map else "capture"): bool(scene.captures),
        Key(f"Battle in turn {turn + 1}", icon="battle"): "battle" in marks,
        Key("Unopposed", icon="target"): "target" in marks,
        Key("Banner", icon="banner"): bool(banners),
        Key("Fortified", icon="wall"): any(banner.fortified for banner in banners),
        Key("Its march", icon="march"): is_map and any(banner.came_from for banner in banners),
    }
    return [key for key, is_shown in keys.items() if is_shown]


def crowds_of_banners(scene: Scene) -> Iterator[Key]:
    """Names all the banners on each tile that has too many to draw."""
    for tile, banners in scene.banners_by_tile().items():
        if len(banners) > _MOST_OF_A_KIND:
            names = (b.name + (" (fortified)" if b.fortified else "") for b in banners)
            yield Key(f"Banners on {tile}: {', '.join(names)}")
