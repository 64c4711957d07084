"""The middle of the picture, of whichever kind of board, with the keys that explain its marks."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from rules.rows import Tile
from sheets_sync.drawing.colours import SEA
from sheets_sync.drawing.map.legend import Sign, few_enough, repeats_name, signs_for
from sheets_sync.drawing.map.occupation import banners_by_tile, realms_of
from sheets_sync.drawing.map.picture.canvas import Box, Canvas
from sheets_sync.drawing.map.picture.cards import Cards
from sheets_sync.drawing.map.picture.land import draw_land, draw_link, draw_shallows, links
from sheets_sync.drawing.map.picture.pieces import MOST_BANNERS_DRAWN, Marker, marks_of, rows_of
from sheets_sync.drawing.map.picture.plots import geometry_of
from sheets_sync.drawing.map.picture.race import draw_race, race_keys
from sheets_sync.drawing.map.picture.stacks import TileRoom, draw_stacks, labels_for
from sheets_sync.drawing.scene import Key, Scene


def draw_board(scene: Scene, most_pixels: int) -> tuple[Canvas, list[Key]]:
    signs = signs_for(scene)
    rows = rows_of(scene, signs)
    keys = [*_feature_keys(scene, signs), *_mark_keys(scene)]
    if scene.backdrop and scene.backdrop.pins:
        from sheets_sync.drawing.map.picture.overlay import Overlay

        pins = scene.backdrop.pins
        canvas, more = Overlay(_narrowed(scene, pins), scene.backdrop, rows).draw()
        return canvas, [*keys, *more, *_unpinned_notes(scene, pins), *_crowd_notes(scene)]
    if scene.form == "list" or not scene.tiles:
        return Cards(scene, rows, most_pixels).draw(), [*keys, *_crowd_notes(scene)]

    geometry = geometry_of(scene, most_pixels)
    if scene.backdrop:
        canvas = Canvas.of(scene.backdrop.image, geometry.width, geometry.height)
    else:
        canvas = Canvas(Box(0, 0, geometry.width, geometry.height), SEA)
        draw_shallows(canvas, geometry)
    if scene.runners is None:
        keys += _draw_realms(canvas, TileRoom(scene, geometry, rows))
    else:
        draw_race(canvas, scene, geometry, rows)
        keys += race_keys(scene)
    return canvas, [*keys, *geometry.notes, *_crowd_notes(scene)]


def _narrowed(scene: Scene, tiles: Collection[Tile]) -> Scene:
    """The scene with only these tiles."""
    return replace(
        scene,
        tiles={tile: scene.tiles[tile] for tile in tiles},
        borders={t: [near for near in scene.borders.get(t, ()) if near in tiles] for t in tiles},
        captures=[capture for capture in scene.captures if capture.tile in tiles],
        stakes=[stake for stake in scene.stakes if stake.tile in tiles],
    )


def _draw_realms(canvas: Canvas, room: TileRoom) -> list[Key]:
    """Draw, from the bottom up: land, routes, words and pieces, marches, and arrows."""
    scene, geometry = room.scene, room.geometry
    realms = realms_of(scene, lambda tile: [edge.across for edge in geometry.plots[tile].edges])
    draw_land(canvas, scene, geometry, realms)
    routes, keys = few_enough(list(links(scene, geometry)))
    for one, other in routes:
        draw_link(canvas, geometry, one, other)
    marker = Marker(canvas, scene, geometry)
    draw_stacks(marker, room, labels_for(realms, room))
    marker.footsteps()
    if geometry.has_room:
        marker.arrows(geometry.radius)
    return keys


def _feature_keys(scene: Scene, signs: Mapping[str, Sign]) -> list[Key]:
    unexplained = {
        feature
        for tile, look in scene.tiles.items()
        for feature in look.features
        if not repeats_name(feature, tile, look)
    }
    return [Key(name, icon=sign.icon) for name, sign in signs.items() if name in unexplained]


def _unpinned_notes(scene: Scene, pins: Collection[Tile]) -> list[Key]:
    places = [
        f"{look.name or tile} ({look.holder.label if look.holder else 'open'})"
        for tile, look in scene.tiles.items()
        if tile not in pins
    ]
    return [Key(f"Not on the picture: {', '.join(places)}")] if places else []


def _mark_keys(scene: Scene) -> Iterator[Key]:
    is_cards = scene.form == "list" and not scene.backdrop
    if scene.captures:
        yield Key(f"Taken in turn {scene.last_turn}", icon="capture" if is_cards else "taken")
    if any(stake.is_battle for stake in scene.stakes):
        yield Key(f"Battle in turn {scene.last_turn + 1}", icon="battle")
    if "target" in marks_of(scene).values():
        yield Key("Unopposed", icon="target")
    if scene.banners:
        yield Key("Banner", icon="banner")
    if any(banner.fortified for banner in scene.banners):
        yield Key("Fortified", icon="wall")
    if not is_cards and any(banner.came_from for banner in scene.banners):
        yield Key("Its march", icon="march")


def _crowd_notes(scene: Scene) -> Iterator[Key]:
    for tile, banners in banners_by_tile(scene.banners).items():
        if len(banners) > MOST_BANNERS_DRAWN:
            names = (b.name + (" (fortified)" if b.fortified else "") for b in banners)
            yield Key(f"Banners on {tile}: {', '.join(names)}")
