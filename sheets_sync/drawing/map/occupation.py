"""Who is where: realms and the lines between them, banners on tiles, and runners on corners."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from rules.hexagons import Corner, Edge, edge
from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import PAPER
from sheets_sync.drawing.scene import Flag, Holder, Key, Runner, Scene, TileLook

Boundary = Literal["inner", "allied", "frontier", "front"]
"""Within a realm; between allies; between a realm and open land; between sides."""


class Realm(NamedTuple):
    """Tiles of one player that touch one another, as they are drawn."""

    holder: Holder
    tiles: list[Tile]


def fill_of(look: TileLook) -> Colour:
    return look.holder.colour if look.holder else look.fill or PAPER


def boundary_between(one: Holder | None, other: Holder | None) -> Boundary:
    if one == other:
        return "inner"
    if one is None or other is None:
        return "frontier"
    return "allied" if one.side == other.side else "front"


def realms_of(scene: Scene, touching: Callable[[Tile], Iterable[Tile | None]]) -> list[Realm]:
    found = []
    seen: set[Tile] = set()
    for first, look in scene.tiles.items():
        if look.holder is None or first in seen:
            continue
        realm = [first]
        seen.add(first)
        for tile in realm:
            for near in touching(tile):
                if near and near not in seen and scene.tiles[near].holder == look.holder:
                    realm.append(near)
                    seen.add(near)
        found.append(Realm(look.holder, realm))
    return found


def holdings(scene: Scene) -> dict[Holder | None, list[Tile]]:
    """Each holder's tiles, side by side and the largest first, with the open ones last."""
    held: dict[Holder, list[Tile]] = {}
    for tile, look in scene.tiles.items():
        if look.holder:
            held.setdefault(look.holder, []).append(tile)
    by_size = sorted(held, key=lambda holder: -len(held[holder]))
    sides = list(dict.fromkeys(holder.side for holder in by_size))
    ordered: dict[Holder | None, list[Tile]] = {
        holder: held[holder] for holder in sorted(by_size, key=lambda h: sides.index(h.side))
    }
    if open_tiles := [tile for tile, look in scene.tiles.items() if not look.holder]:
        ordered[None] = open_tiles
    return ordered


def banners_by_tile(banners: Sequence[Flag]) -> dict[Tile, list[Flag]]:
    standing: dict[Tile, list[Flag]] = {}
    for banner in banners:
        standing.setdefault(banner.tile, []).append(banner)
    return standing


class Traffic:
    """Every list keeps the runners' order and has a runner once, however often they passed."""

    def __init__(self, runners: Iterable[Runner]) -> None:
        self.standing: dict[Corner, list[Runner]] = {}
        self.through: dict[Corner, list[Colour]] = {}
        self.along: dict[Edge, list[Colour]] = {}
        for runner in runners:
            self.standing.setdefault(runner.corner, []).append(runner)
            for corner in {corner for trail in runner.trails for corner in trail}:
                self.through.setdefault(corner, []).append(runner.colour)
            for side in {edge(*step) for trail in runner.trails for step in pairwise(trail)}:
                self.along.setdefault(side, []).append(runner.colour)

    def crowd_notes(self, room_for: int) -> list[Key]:
        """Names everyone on the corners that have more runners than a marker has room for."""
        crowds = [
            Key(f"Corner {corner}: {', '.join(runner.initials for runner in runners)}")
            for corner, runners in sorted(self.standing.items())
            if len(runners) > room_for
        ]
        heading = Key("Shared corners (+ counts the others there)", heading=True)
        return [heading, *crowds] if crowds else []


def marker_words(runners: list[Runner], room_for: int) -> list[str]:
    """Everyone's initials if there is room, or else the first runner's and a count of the rest."""
    if len(runners) <= room_for:
        return [runner.initials for runner in runners]
    return [runners[0].initials, f"+{len(runners) - 1}"]
