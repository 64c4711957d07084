"""Scenes like those that the rule sets describe, at any size."""

from random import Random

from rules.board import hex_board
from rules.hexagons import centre, corners_of, hexagon
from sheets_sync.drawing.colours import Palette, side_colour, side_texture
from sheets_sync.drawing.scene import (
    Capture,
    Flag,
    Holder,
    Key,
    Runner,
    Scene,
    Side,
    Stake,
    TileLook,
    initials_of,
)

NAMES = ("Zoë", "Дмитрий", "Bartholomew Featherstonehaugh", "Łucja", "Kenji", "Mary-Anne O'Neill")
FEATURES = ("Spaceport", "River", "Mountains", "Ruins", "Hive city", "Warp gate")


def holders(players, sides=2, names=NAMES):
    palette, taken, made = Palette(set()), set(), []
    for player in range(players):
        rounds, index = divmod(player, len(names))
        label, number = f"{names[index]} {rounds or ''}".strip(), player % sides
        side = Side(f"Side {number}", side_colour(number), side_texture(number))
        made.append(Holder(label, initials_of(label, taken), palette.for_member_of(number), side))
    return made


def hex_scene(looks, extra_borders=(), **more):
    return Scene(looks, borders=hex_board(tuple(looks), extra_borders).neighbours, **more)


def owned_scene(tiles=None, players=8, sides=2, names=NAMES, banners=False):
    """Realms that have grown from scattered seeds, with a little of everything on them."""
    chance, everyone = Random(1), holders(players, sides, names)
    board = hex_board(tuple(tiles or hexagon(3)))
    seeds = chance.sample(board.tiles, min(players, len(board.tiles)))
    owners = dict(zip(seeds, everyone, strict=False))
    for tile in seeds:
        for near in board.neighbours[tile]:
            if near not in owners and chance.random() < 0.5:
                owners[near] = owners[tile]
                seeds.append(near)
    looks = {
        tile: TileLook(
            chance.choice(("Hive Primus", "The Whispering Marshes", *[""] * 12)),
            tuple(chance.sample(FEATURES, chance.choice((0, 0, 0, 0, 1, 1, 1, 2)))),
            owners.get(tile),
        )
        for tile in board.tiles
    }
    scene = hex_scene(looks, title="The war for Joura", subtitle="turn 4 of 5", last_turn=3)
    scene.legend = [
        Key(f"{h.label}, 5 tiles", h.colour, h.side.texture, h.initials) for h in everyone
    ]
    scene.captures = [Capture(tile, chance.choice(everyone)) for tile in seeds[::-7]]
    scene.stakes = [
        Stake(tile, (owners[tile], *rivals[:1]))
        for tile in seeds[2::8]
        if (
            rivals := [
                h for n in board.neighbours[tile] if (h := owners.get(n)) != owners[tile] and h
            ]
        )
    ]
    if banners:
        marches = [(tile, chance.choice([tile, *board.neighbours[tile]])) for tile in seeds[::3]]
        scene.banners = [
            Flag(owners[start], 1 + n % 3, end, None if start == end else start, start == end)
            for n, (start, end) in enumerate(marches)
        ]
    return scene


def as_territories(scene, placed=True):
    """The same land under names, jostled out of its rows."""
    chance = Random(3)
    scene.form = "territories"
    if placed:
        scene.positions = {
            tile: (x * 50 + chance.uniform(-28, 28), row * 87 + chance.uniform(-28, 28))
            for tile in scene.tiles
            for row, x in [centre(tile)]
        }
    return scene


def as_list(scene):
    scene.form, scene.borders = "list", {}
    return scene


def raced_scene(tiles=None, players=8):
    chance, palette = Random(2), Palette(set())
    tiles = tuple(tiles or hexagon(3))
    looks = {tile: TileLook(note=chance.choice(("Hurricane Winds", "Dust"))) for tile in tiles}
    spaceport = tiles[len(tiles) // 2]
    looks[spaceport] = TileLook(features=("Spaceport",), fill="CFE2F3", note="Dust")
    corners = corners_of(tiles)
    distance = corners.edges_to(corners.of_tile[spaceport])
    runners, legend = [], []
    for seat, holder in enumerate(holders(players)):
        trail, colour = [chance.choice(corners.rim)], palette.for_runner(seat)
        for _ in range(chance.randrange(3, 9)):
            trail.append(min(corners.neighbours[trail[-1]], key=lambda c: distance.get(c, 0)))
        runners.append(Runner(holder.initials, colour, trail[-1], (tuple(trail),), trail[-3:]))
        legend.append(Key(f"{holder.label}, at {trail[-1]}", colour, initials=holder.initials))
    return Scene(looks, runners=runners, legend=legend, title="The flight from Au'daan")
