from itertools import combinations

import pytest

from rules.audaan.course import Course
from rules.audaan.state import Settings
from rules.rows import SPACEPORT
from sheets_sync.rulesets.audaan.news import what_it_takes
from tests.rules.audaan.positions import STANDARD, STRIP, before_setup, corners, position
from tests.rules.play import saying


def undealt(players):
    return {f"Player {number}": None for number in range(players)}


@pytest.mark.parametrize("board", [{"A1": ()}, STRIP | {"A1": (SPACEPORT,)}])
def test_a2_the_board_needs_exactly_one_spaceport(board):
    assert [error.column for error in before_setup({"Ann": 1}, board).errors()] == ["features"]


def test_a2_a_start_is_a_rim_corner_of_ones_own():
    errors = before_setup({"Ann": 1, "Bob": 1, "Cat": 40, "Dan": 999}, STANDARD).errors()
    assert saying("already Ann's start", errors) == [("error", 2, "start")]
    assert saying("not on the rim", errors) == [("error", 3, "start"), ("error", 4, "start")]


def test_a2_nobody_starts_on_an_island():
    assert saying("cut off", before_setup({"Ann": 1}, {"A1": (), "A3": (SPACEPORT,)}).errors())


@pytest.mark.parametrize(("players", "apart"), [(2, 13), (3, 9), (4, 6), (6, 4), (12, 2)])
def test_a2_dealt_starts_are_equally_near_and_spread_round_the_rim(players, apart):
    campaign = position(undealt(players), board=STANDARD)
    course, starts = Course(campaign.inputs()), list(corners(campaign).values())
    assert {course.edges_left[start] for start in starts} == {5}
    assert set(starts) <= set(course.corners.rim)
    assert min(course.corners.edges_to([a])[b] for a, b in combinations(starts, 2)) >= apart
    assert campaign.problems == []


def test_a2_unequal_distances_get_a_warning():
    campaign = position({"Ann": None, "Bob": 1})
    assert corners(campaign)["Bob"] == 1
    assert saying("1 to 8 edges", campaign.problems) == [("warning", 2, "start")]


def test_a2_starts_are_shared_only_when_the_rim_is_full():
    full, overfull = position(undealt(16)), position(undealt(17))
    assert len(set(corners(full).values())) == len(set(corners(overfull).values())) == 16
    assert not saying("share a start", full.problems)
    assert saying("share a start", overfull.problems)


def test_a2_set_up_says_what_the_race_takes():
    assert what_it_takes([1], Settings()).startswith(
        "The starts are 1 edge from the spaceport. That costs at least 2 movement points: 1 win in"
    )
    text = what_it_takes([5, 7], Settings())
    assert "5 to 7 edges" in text and "14 movement points: 7 wins" in text and "--radius 2" in text
