from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.board import Board
from sheets_sync.drawing.map.picture import MOST_PIXELS, draw_board
from sheets_sync.drawing.map.picture.land import DrawnLand
from sheets_sync.drawing.map.picture.plots import geometry_of
from sheets_sync.drawing.map.positions import BrickPlan, positions_of
from sheets_sync.drawing.scene import Scene, TileLook
from tests.drawing.map.scenes import as_territories, owned_scene

NAMES = st.sampled_from("abcdefghij")
COORDINATES = st.sampled_from([0, 1, 2, -7.5, 300, 1e9])


def territories(names, borders, positions=None):
    neighbours = Board(sorted(names), borders).neighbours
    return Scene(dict.fromkeys(neighbours, TileLook()), "territories", neighbours, positions or {})


def links(scene, geometry):
    return DrawnLand(scene, geometry).routes(geometry.radius * 0.3, most=10**6)


@st.composite
def any_territories(draw):
    """With islands, tangles, shared positions and missing ones."""
    names = draw(st.sets(NAMES, min_size=1))
    borders = draw(st.lists(st.tuples(NAMES, NAMES), max_size=20))
    positions = draw(st.dictionaries(NAMES, st.tuples(COORDINATES, COORDINATES)))
    return territories(names, borders, positions)


@settings(max_examples=40)
@given(any_territories())
def test_what_touches_borders_and_every_border_is_shown(scene):
    geometry = geometry_of(scene, MOST_PIXELS)
    touching = {(tile, near) for tile, plot in geometry.plots.items() for near in plot.touching}
    borders = {(tile, near) for tile, around in scene.borders.items() for near in around}
    routes = {
        pair for one, other in links(scene, geometry) for pair in ((one, other), (other, one))
    }
    assert touching <= borders == touching | routes
    width, height = geometry.size
    for plot in geometry.plots.values():
        assert all(0 <= at.real <= width and 0 <= at.imag <= height for at in plot.outlines[0])
    assert len(set(BrickPlan(scene).places.values())) == len(scene.tiles)


def test_territories_lie_at_their_x_and_y_in_any_unit():
    positions = {"a": (10, 10), "b": (500, 10), "c": (10, 400)}
    scene = territories("abc", ["ab", "ac"], positions)
    a, b, c = (plot.middle for plot in geometry_of(scene, MOST_PIXELS).plots.values())
    assert b.real > a.real + 100 > c.real
    assert c.imag > a.imag + 100 > b.imag


def test_a_flat_map_is_found_again_from_its_borders_alone():
    scene = as_territories(owned_scene(), placed=False)
    assert links(scene, geometry_of(scene, MOST_PIXELS)) == []
    assert "Also a border" not in [key.text for key in draw_board(scene, MOST_PIXELS)[1]]


def test_a_tangle_of_borders_is_counted_and_not_drawn():
    names = [f"Place {n}" for n in range(40)]
    scene = territories(names, combinations(names, 2))
    untouched = len(links(scene, geometry_of(scene, MOST_PIXELS)))
    (note,) = draw_board(scene, MOST_PIXELS)[1]
    assert note.text.startswith(f"{untouched} further borders are too many to draw")


def test_a_territory_with_no_position_goes_among_its_neighbours():
    placed = {"a": (0, 0), "b": (10, 0), "c": (0, 10), "d": (10, 10)}
    at = positions_of(territories("abcde", ["ea", "eb", "ec", "ed"], placed))
    assert all(
        abs(at["e"] - at[one]) < abs(at[one] - at[two]) for one, two in combinations("abcd", 2)
    )
