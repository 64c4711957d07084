import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.audaan.course import Course, features_for
from rules.audaan.movement import Roads
from tests.rules.audaan.positions import (
    before_setup,
    corners,
    draw,
    marching,
    move_of,
    order,
    outside,
    position,
    win,
)
from tests.rules.play import adjustment, saying, table_roll

THREE = {"Ann": 1, "Bob": 12, "Cat": 22}


def with_apocalypse(starts, tile, **settings):
    campaign = before_setup(starts, apocalyptic_tiles_per_turn=1, **settings)
    return campaign.close(table_roll("apocalypse", "", tile))


def path(campaign, route, points=99, *rows):
    return move_of(campaign.close(*marching("Ann", route, points), *rows), "Ann").path


def costs(campaign, route, *rows):
    return move_of(campaign.close(*marching("Ann", route, 99), *rows), "Ann").costs


def test_a8_an_idle_player_goes_back_one_edge_a_turn_as_far_as_their_start():
    campaign = position(THREE).close(*marching("Ann", (2, 3), 4))
    pushes = order("Bob", push_back=("Ann",)), order("Cat", push_back=("Ann",))
    assert [corners(campaign.close(*pushes))["Ann"] for _ in range(3)] == [2, 1, 1]


@pytest.mark.parametrize(
    ("row", "settings", "corner"),
    [
        (win("Cat", "Ann"), {}, 2),
        (outside("Ann", won=False), {}, 2),
        (outside("Ann", won=False), {"outside_games": 0}, 1),
    ],
)
def test_a8_any_game_that_counts_is_a_defence(row, settings, corner):
    campaign = position(THREE, **settings).close(*marching("Ann", (2,), 2))
    assert corners(campaign.close(row, order("Bob", push_back=("Ann",))))["Ann"] == corner


def test_a8_nobody_is_pushed_by_themselves_or_behind_the_organisers_move():
    campaign = position(THREE).close(*marching("Ann", (2,), 2))
    campaign.close(order("Ann", push_back=("Ann",)))
    assert corners(campaign)["Ann"] == 2
    assert saying("themselves", campaign.problems) == [("warning", 1, "push_back")]
    campaign.close(adjustment("move to", "Ann", 7)).close(order("Bob", push_back=("Ann",)))
    assert corners(campaign)["Ann"] == 7


@pytest.mark.parametrize(("revision", "expected"), [(None, [19, 19]), (0, [9, 8])])
def test_a8_a_push_back_never_ends_on_the_spaceport_except_in_old_turns(revision, expected):
    campaign = position({"Ann": 8, "Bob": 1}, free_edges=9)
    campaign.close(*marching("Ann", (9, 20), 4))
    push = order("Bob", push_back=("Ann",))
    assert [corners(campaign.close(push, revision=revision))["Ann"] for _ in range(2)] == expected


@pytest.mark.parametrize("route", [(2, 3, 14), (1, 2, 3, 14)])
def test_a9_a_route_may_begin_with_ones_own_corner(route):
    assert path(position(THREE), route) == (2, 3, 14)


def test_a9_a_route_stops_before_a_corner_that_is_no_neighbour():
    campaign = position(THREE)
    problems = campaign.check(order("Ann", route=(2, 4, 5)))
    assert saying("From 2 the next corner is 1 or 3", problems) == [("warning", 1, "route")]
    assert path(campaign, (2, 4, 5)) == (2,)


@pytest.mark.parametrize(
    ("starts", "word", "walked"),
    [
        ({"Ann": 6}, "stay", ()),
        ({"Ann": 6}, "advance", (7,)),
        ({"Ann": 6}, "sprint", (7, 8, 9)),
        ({"Ann": 7, "Bob": 9}, "advance", (8,)),
        ({"Ann": 7, "Bob": 9, "Cat": 8}, "advance", (18,)),
        ({"Ann": 7, "Bob": 9}, "sprint", (18, 19, 20)),
        ({"Ann": 9, "Bob": 10}, "sprint", ()),
        ({"Ann": 9, "Bob": 10}, "advance", ()),
    ],
)
def test_a9_words_head_for_the_free_spaceport_corners(starts, word, walked):
    assert path(position(starts), word) == walked


def test_a9_when_every_spaceport_corner_is_taken_any_will_do():
    holders = {f"Holder {corner}": corner for corner in (9, 10, 11, 20, 21, 22)}
    assert path(position({"Ann": 18, **holders}), "sprint") == (19, 20)


@pytest.mark.parametrize(("blank", "walked"), [("advance", [(7,), (8, 9)]), ("stay", [(), ()])])
def test_a9_a_blank_route_advances_and_sprints_in_the_last_turn(blank, walked):
    campaign = position({"Ann": 6}, turns=2, without_a_route=blank)
    points = adjustment("add movement", "Ann", 9)
    assert [move_of(campaign.close(points), "Ann").path for _ in range(2)] == walked


def best_of_all_ways(course, roads, start, goals):
    """By trying every way that does not cross itself."""
    ways, best = [(0, (start,))], (float("inf"),)
    while ways:
        cost, way = ways.pop()
        if way[-1] in goals:
            best = min(best, (cost, len(way), way[1:]))
            continue
        for near in set(course.corners.neighbours[way[-1]]).difference(way):
            ways.append((cost + roads.cost(way[-1], near, frozenset()), (*way, near)))
    return best[2]


@given(
    st.data(),
    st.fixed_dictionaries(
        {
            "edge_cost": st.integers(0, 3),
            "line_cost": st.integers(0, 9),
            "apocalypse_cost": st.integers(0, 9),
            "apocalypse_touches": st.sampled_from(["corner", "edge"]),
            "apocalyptic_tiles_per_turn": st.integers(0, 3),
            "key": st.integers(),
        }
    ),
)
def test_a9_a_sprint_is_the_best_of_all_ways(data, settings):
    campaign = position({"Bob": 1}, board=features_for(1), **settings)
    course = Course(campaign.inputs())
    roads = Roads(campaign.state, campaign.inputs())
    roads.add_line("Bob", data.draw(st.sets(st.integers(1, 24))))
    roads.goals = data.draw(st.sets(st.sampled_from(sorted(course.finish)), min_size=1))
    for start in course.corners.rim:
        best = best_of_all_ways(course, roads, start, roads.goals)
        assert roads.sprint(start, frozenset()) == best


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (2, 3, 3, 3, 3, 2)),
        ({"apocalypse_touches": "edge"}, (2, 2, 3, 3, 2, 2)),
        ({"apocalypse_cost": 7, "edge_cost": 1}, (1, 7, 7, 7, 7, 1)),
        ({"edge_cost": 4}, (4,) * 6),
    ],
)
def test_a10_steps_that_touch_the_apocalypse_cost_more(settings, expected):
    assert costs(with_apocalypse({"Ann": 1}, "A2", **settings), (2, 3, 4, 5, 6, 7)) == expected


def test_a10_only_the_highest_cost_applies():
    campaign = with_apocalypse({"Ann": 2, "Bob": 3}, "A2", line_cost=5)
    assert costs(campaign, (3, 4)) == (5, 3)
    assert "Ann moved 2 → 3 for 5: Bob's line." in campaign.log
    assert "Ann moved 3 → 4 for 3: Apocalyptic A2." in campaign.log


@pytest.mark.parametrize(
    ("games", "expected"),
    [
        ([draw("Ann", "Bob")], (3, 3, 3)),
        ([win("Ann", "Bob")], (2, 3, 3)),
        ([win("Ann", "Bob"), win("Ann", "Cat")], (2, 2, 2)),
    ],
)
def test_a10_a_line_is_dear_unless_all_its_owners_were_beaten(games, expected):
    campaign = position({"Ann": 1, "Bob": 2, "Cat": 4})
    campaign.close(*marching("Bob", (3,), 9), *marching("Cat", (3,), 9))
    assert costs(campaign, (2, 3, 4), *games) == expected


def test_a10_the_log_names_every_line_that_is_crossed():
    campaign = position({"Ann": 1, "Bob": 2, "Cat": 3}).close(*marching("Cat", (2,), 3))
    assert costs(campaign, (2, 1)) == (3, 2)
    assert "Ann moved 1 → 2 for 3: the lines of Bob and Cat." in campaign.log


def test_a10_a_line_outlasts_a_push_back():
    campaign = position({"Ann": 1, "Bob": 3}).close(*marching("Bob", (2,), 2))
    assert costs(campaign, (2,), order("Ann", push_back=("Bob",))) == (3,)
    assert corners(campaign)["Bob"] == 3


def test_a10_a_walk_ends_at_the_first_step_that_is_too_dear():
    campaign = position({"Ann": 1, "Bob": 3})
    assert path(campaign, (2, 3, 4), 4) == (2,)
    assert (
        "Ann stopped on corner 2 with 2 points left: the step to 3 cost 3 (Bob's line)."
        in campaign.log
    )


@pytest.mark.parametrize(
    ("ann", "bob", "ends"), [(3, 3, (2, 2)), (2, 2, (1, 3)), (3, 2, (2, 3)), (2, 1, (2, 3))]
)
def test_a11_two_who_head_for_one_corner_both_pay_for_a_line(ann, bob, ends):
    campaign = position({"Ann": 1, "Bob": 3})
    campaign.close(*marching("Ann", (2,), ann), *marching("Bob", (2,), bob))
    assert (corners(campaign)["Ann"], corners(campaign)["Bob"]) == ends


def test_a11_a_route_counts_against_others_even_if_the_second_cut_drops_it():
    campaign = position({"Ann": 1, "Bob": 3})
    assert costs(campaign, (2,), *marching("Bob", (2,), 2)) == (3,)
    assert corners(campaign)["Bob"] == 3


def test_a11_a_sprint_is_not_chosen_again_for_the_others_moves():
    campaign = position({"Ann": 7, "Bob": 10}, line_cost=50)
    assert path(campaign, "sprint", 9, *marching("Bob", (9,), 2)) == (8,)


@pytest.mark.parametrize(
    ("route", "free_edges", "resting"), [((2,), 1, False), ((2, 3), 1, True), ((2, 3), 2, False)]
)
def test_a12_moving_more_than_the_free_edges_means_a_rest(route, free_edges, resting):
    campaign = position(THREE, free_edges=free_edges).close(*marching("Ann", route, 9))
    assert ("Ann" in campaign.state.resting) == resting


def test_a12_a_resting_player_earns_xp_and_moves_again_the_turn_after():
    campaign = position(THREE).close(*marching("Ann", (2, 3), 4))
    assert path(campaign, (4,), 9, win("Ann", "Bob")) == ()
    assert saying("resting", campaign.problems) == [("warning", 1, "route")]
    assert campaign.state.xp["Ann"] == 2
    assert path(campaign, (4,)) == (4,)


def test_a12_nobody_rests_after_the_last_turn():
    campaign = position(THREE, turns=1)
    assert path(campaign, (2, 3, 4)) == (2, 3, 4)
    assert campaign.state.resting == set()
