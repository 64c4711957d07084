from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.board import hex_board
from rules.hexagons import Corners, hexagon, hexagon_centre, is_tile, place, steps_between, tile_at
from rules.joura.inputs import STANDARD_FEATURES, features_for

shapes = st.sets(st.builds(tile_at, st.integers(1, 5), st.integers(1, 5)), min_size=1)


def test_b1_even_rows_sit_half_a_tile_to_the_right():
    neighbours = hex_board(tuple(hexagon(3))).neighbours
    assert neighbours["E5"] == ["D4", "D5", "E4", "E6", "F4", "F5"]
    assert neighbours["B4"] == ["A4", "A5", "B3", "B5", "C4", "C5"]


def test_b1_a_hole_borders_nothing():
    assert hex_board(("A1", "A3", "B1")).neighbours == {"A1": ["B1"], "A3": [], "B1": ["A1"]}


def test_b1_reading_order_is_by_row_then_column():
    assert sorted(["AA1", "B10", "Z3", "B9"], key=place) == ["B9", "B10", "Z3", "AA1"]


@given(st.integers(1, 702), st.integers(1, 999))
def test_b1_a_name_gives_its_place_back(row, column):
    assert is_tile(tile_at(row, column))
    assert place(tile_at(row, column)) == (row, column)


@pytest.mark.parametrize("name", ["A0", "A01", "AAA1", "A1000", "a1", "1A", ""])
def test_b1_other_names_are_no_tiles(name):
    assert not is_tile(name)


@given(shapes)
def test_b1_neighbours_are_the_tiles_one_step_away(tiles):
    for tile, neighbours in hex_board(tuple(tiles)).neighbours.items():
        assert set(neighbours) == {other for other in tiles if steps_between(tile, other) == 1}


def test_b2_the_standard_board():
    spans = {"A": (3, 6), "B": (2, 6), "C": (2, 7), "D": (1, 7), "E": (2, 7), "F": (2, 6)}
    spans["G"] = spans["A"]
    assert hexagon(3) == [f"{r}{c}" for r, (a, z) in spans.items() for c in range(a, z + 1)]
    assert hexagon_centre(3) == "D4"


@pytest.mark.parametrize("radius", [1, 2, 3, 4, 11])
def test_b2_features_are_the_same_from_opposite_sides(radius):
    features = list(features_for(radius).values())
    assert len(features) == 3 * radius * (radius + 1) + 1
    assert features == features[::-1]


def test_b2_the_standard_board_has_every_feature_more_than_once():
    counts = Counter(name for names in features_for(3).values() for name in names)
    assert min(counts[name] for name in STANDARD_FEATURES) >= 2


def test_b3_corners_of_the_standard_board():
    corners = Corners(hexagon(3))
    assert (len(corners.spots), len(corners.tiles_along), len(corners.rim)) == (96, 132, 42)
    assert corners.of_tile["A3"] == (1, 2, 3, 13, 12, 11)
    assert corners.of_tile["D4"] == (40, 41, 42, 57, 56, 55)


def test_b3_the_corners_round_a_hole_are_rim():
    corners = Corners(tile for tile in hexagon(3) if tile != "D4")
    assert {40, 41, 42, 55, 56, 57} <= set(corners.rim)


def test_b3_an_island_has_no_distance():
    assert set(Corners(["A1", "A3"]).edges_to([1])) == {1, 2, 3, 7, 8, 9}


@given(shapes)
def test_b3_neighbouring_tiles_share_one_edge(tiles):
    shared = {tuple(along) for along in Corners(tiles).tiles_along.values() if len(along) > 1}
    pairs = {
        (tile, near) for tile, nears in hex_board(tuple(tiles)).neighbours.items() for near in nears
    }
    assert shared == {(one, other) for one, other in pairs if place(one) < place(other)}
