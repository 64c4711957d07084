"""The middle of the picture, of whichever kind of board, with the keys that explain its marks."""

from collections.abc import Iterator, Mapping

from rules.rows import Tile
from sheets_sync.drawing.colours import SEA
from sheets_sync.drawing.map.legend import signs_for
from sheets_sync.drawing.map.occupation import banners_by_tile, realms_of
from sheets_sync.drawing.map.picture.canvas import Box, Canvas
from sheets_sync.drawing.map.picture.cards import Cards
from sheets_sync.drawing.map.picture.land import draw_land, draw_link, draw_shallows, links
from sheets_sync.drawing.map.picture.pieces import (
    MOST_BANNERS_DRAWN,
    PieceRow,
    draw_march,
    draw_thrust,
    marks_of,
    rows_of,
    thrusts,
)
from sheets_sync.drawing.map.picture.plots import Geometry, geometry_of
from sheets_sync.drawing.map.picture.race import draw_race, race_keys
from sheets_sync.drawing.map.picture.stacks import Stacks, TileRoom, labels_for
from sheets_sync.drawing.scene import Banner, Key, Scene


def draw_board(scene: Scene, most_pixels: int) -> tuple[Canvas, list[Key]]:
    signs = signs_for(scene.tiles.values())
    rows = rows_of(scene, signs)
    keys = [*(Key(feature, icon=sign.icon) for feature, sign in signs.items()), *_mark_keys(scene)]
    if scene.form == "list" or not scene.tiles:
        return Cards(scene, rows, most_pixels).draw(), [*keys, *_crowd_notes(scene)]

    geometry = geometry_of(scene, most_pixels)
    canvas = Canvas(Box(0, 0, geometry.width, geometry.height), SEA)
    draw_shallows(canvas, geometry)
    if scene.runners is None:
        keys += _draw_realms(canvas, scene, geometry, rows)
    else:
        draw_race(canvas, scene, geometry, rows)
        keys += race_keys(scene)
    return canvas, [*keys, *geometry.notes, *_crowd_notes(scene)]


def _draw_realms(
    canvas: Canvas, scene: Scene, geometry: Geometry, rows: Mapping[Tile, PieceRow]
) -> list[Key]:
    """Draw, from the bottom up: land, routes, marches, words and pieces, and arrows."""
    realms = realms_of(scene, lambda tile: [edge.across for edge in geometry.plots[tile].edges])
    room = TileRoom(scene, geometry, rows)
    stacks = Stacks(room, labels_for(realms, room))
    draw_land(canvas, scene, geometry, realms)
    routes = list(links(scene, geometry))
    for one, other in routes:
        draw_link(canvas, geometry, one, other)
    for tile in banners_by_tile(scene.banners):
        for row, middle, size in stacks.placed_rows(tile):
            for piece, at in row.places(middle, size):
                if isinstance(piece, Banner) and piece.came_from:
                    draw_march(canvas, geometry, piece, at)
    stacks.draw(canvas)
    for thrust in thrusts(scene, geometry) if geometry.has_room else ():
        draw_thrust(canvas, geometry, thrust, stacks.taken)
    return [Key("Also a border", icon="link")] if routes else []


def _mark_keys(scene: Scene) -> Iterator[Key]:
    if scene.captures:
        yield Key(
            f"Taken in turn {scene.last_turn}", icon="capture" if scene.form == "list" else "taken"
        )
    if any(stake.is_battle for stake in scene.stakes):
        yield Key(f"Battle in turn {scene.last_turn + 1}", icon="battle")
    if "target" in marks_of(scene).values():
        yield Key("Unopposed", icon="target")
    if scene.banners:
        yield Key("Banner", icon="banner")
    if any(banner.fortified for banner in scene.banners):
        yield Key("Fortified", icon="wall")
    if scene.form != "list" and any(banner.came_from for banner in scene.banners):
        yield Key("Its march", icon="march")


def _crowd_notes(scene: Scene) -> Iterator[Key]:
    for tile, banners in banners_by_tile(scene.banners).items():
        if len(banners) > MOST_BANNERS_DRAWN:
            names = (
                f"{b.holder.initials} {b.number}{' (fortified)' * b.fortified}" for b in banners
            )
            yield Key(f"Banners on {tile}: {', '.join(names)}")
