"""The pieces on each tile (features, battles and banners), and the legend's keys to them."""

from collections.abc import Iterator, Sequence

from rules.rows import Tile
from sheets_sync.drawing.colours import WHITE, ink_on
from sheets_sync.drawing.map.legend import repeats_name, signs_for
from sheets_sync.drawing.map.picture.canvas import Figure, piled, row, stroke
from sheets_sync.drawing.map.picture.icons import INK, WIDTH_OF_AN_ICON, icon
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.drawing.scene import Flag, Key, Scene

Pieces = Sequence[str | Flag]
"""From left to right. A string is an icon."""

_MOST_OF_A_KIND = 4
"""Of features, or of banners, on one tile. Any more are counted there."""
_FLAG = (-0.56 - 0.48j, 0.62 - 0.48j, 0.47 - 0.13j, 0.62 + 0.22j, -0.56 + 0.22j)
_FOOT_OF_THE_POLE = -0.56 + 0.55j
_WIDTH_OF_A_FLAG = 1.3
_LONGEST_SPAN = 2.5


def pieces_of(scene: Scene) -> dict[Tile, Pieces]:
    signs, standing, marks = signs_for(scene), scene.banners_by_tile(), _marks(scene)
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
    return sum([_WIDTH_OF_A_FLAG if isinstance(p, Flag) else WIDTH_OF_AN_ICON for p in pieces])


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
        if not repeats_name(feature, tile, look)
    }
    keys = {Key(f, icon=sign.icon): f in unexplained for f, sign in signs_for(scene).items()}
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
