from rules.board import hex_board, territory_board
from rules.hexagons import hexagon, steps_between
from rules.territory.draft import DraftPlan, FreeLand

ROAD = territory_board(
    ("Port", "Mill", "Ford", "Moor", "Isle"),
    (("Port", "Mill"), ("Ford", "Mill"), ("Moor", "Mill"), ("Moor", "Ford")),
)


def test_c1_two_tiles_border_if_either_lists_the_other():
    assert ROAD.neighbours["Mill"] == ["Port", "Ford", "Moor"]
    assert hex_board(("A3", "A1"), (("A3", "A1"),)).neighbours == {"A1": ["A3"], "A3": ["A1"]}


def test_c1_distance_is_the_fewest_borders_and_leaves_out_islands():
    assert ROAD.distances("Port") == {"Port": 0, "Mill": 1, "Ford": 2, "Moor": 2}
    assert ROAD.nearest(["Port"], {"Ford", "Moor", "Isle"}) == {"Ford", "Moor"}
    assert "Ford" not in set().union(*ROAD.rings(["Port"], avoiding={"Mill"}))


def test_c1_in_a_plain_list_every_tile_borders_every_other():
    board = territory_board(("Pit", "Den", "Bar"), ())
    assert board.distances("Den") == {"Den": 0, "Pit": 1, "Bar": 1}
    assert board.neighbours_among("Den", {"Den", "Bar"}) == {"Bar"}


def test_c3_first_picks_are_spread_evenly_where_much_stays_open():
    board = hex_board(tuple(hexagon(3)))
    land = FreeLand(board, DraftPlan(1, set(), "", steps_between, spreads=True), players=6)
    homes = []
    for player in "ABCDEF":
        homes.append(land.sensible_pick(player)[0])
        land.take(homes[-1], player)
    gaps = [min(steps_between(home, other) for other in homes if other != home) for home in homes]
    assert min(gaps) >= 2
    assert min(steps_between("D4", home) for home in homes) >= 2
