import pytest

from rules.board import hex_board
from rules.hexagons import hexagon, tile_at
from rules.joura.inputs import features_for
from rules.rows import SPACEPORT, BoardTile
from rules.territory.state import TileGiven
from tests.rules.joura.positions import EIGHT, before_setup, order
from tests.rules.play import saying, table_roll

EVE_PICKS_FIRST = table_roll("draft order", "Ann", 1, 2), table_roll("draft order", "Eve", 2, 2)


def picks(campaign):
    return [(pick.owner, pick.tile) for pick in campaign.outcomes(TileGiven)]


def test_j1_one_side_is_too_few():
    assert saying("two sides", before_setup(". .", "Ann Bob").errors()) == [("error", 1, "side")]


def test_j1_the_smallest_of_three_sides_is_the_error():
    campaign = before_setup(". . . . .", "Ann Bob Cat Eve Fay").edit("Ann", side="Rde")
    assert saying("third side", campaign.errors()) == [("error", 1, "side")]


def test_j1_sides_may_differ_in_size():
    campaign = before_setup(". . . .", "Ann Eve Fay Gus").close()
    assert campaign.state.tallies[-1].scores == {"Red": 1, "Blue": 3}


@pytest.mark.parametrize(
    ("draft", "pickers"),
    [("straight", "Eve Ann Eve Ann Eve Ann"), ("snake", "Eve Ann Ann Eve Eve Ann")],
)
def test_j2_the_higher_roll_picks_first_round_after_round(draft, pickers):
    campaign = before_setup(". " * 7, "Ann Eve", draft=draft).close(*EVE_PICKS_FIRST)
    assert [who for who, _ in picks(campaign)] == pickers.split()
    assert list(campaign.state.owners.values()).count(None) == 1


def test_j2_a_pick_is_the_first_free_wish_and_then_the_jobs_choice():
    wishes = order("Ann", draft_picks=("A4", "A2", "A1")), order("Eve", draft_picks=("A4",))
    campaign = before_setup(". . . .", "Ann Eve").close(*EVE_PICKS_FIRST, *wishes)
    assert picks(campaign) == [("Eve", "A4"), ("Ann", "A2"), ("Eve", "A3"), ("Ann", "A1")]
    marks = [event.by_job for event in campaign.events if isinstance(event.outcome, TileGiven)]
    assert marks == [False, False, True, False]


def test_j2_the_job_takes_spaceports_first_and_then_keeps_land_together():
    tiles = [BoardTile(tile=tile, features=names) for tile, names in features_for(3).items()]
    made = picks(before_setup(tiles, EIGHT).close())
    assert {tile for _, tile in made[:4]} == {t.tile for t in tiles if SPACEPORT in t.features}
    board = hex_board(tuple(hexagon(3)))
    for number, (who, tile) in enumerate(made[8:], 8):
        land = [earlier for owner, earlier in made[:number] if owner == who]
        borders = {near for held in land for near in board.neighbours[held]}
        free_borders = borders - {earlier for _, earlier in made[:number]}
        assert tile in free_borders or not free_borders


@pytest.mark.parametrize("features", [(), (SPACEPORT,)])
def test_j2_the_largest_board_is_drafted_even_if_no_two_tiles_touch(features):
    places = [(row, column) for row in range(1, 100, 2) for column in range(1, 200, 2)]
    tiles = [BoardTile(tile=tile_at(*spot), features=features) for spot in places]
    assert before_setup(tiles, "Ann Eve").close().state.tile_counts() == {"Ann": 2500, "Eve": 2500}


def test_j2_typed_owners_stand_with_a_warning_if_unequal():
    campaign = before_setup("Ann Ann . Eve", "Ann Eve").close(order("Eve", draft_picks=("A3",)))
    assert campaign.state.owners == {"A1": "Ann", "A2": "Ann", "A3": None, "A4": "Eve"}
    assert saying("Ann 2 and Eve 1", campaign.problems) == [("warning", 3, "owner")]
    assert saying("not used", campaign.problems) == [("warning", 1, "draft_picks")]
    assert before_setup("Ann . Eve", "Ann Eve").check() == []


def test_j2_everyone_needs_a_tile_to_pick():
    assert saying("3 tiles cannot be shared among 4", before_setup(". . .").errors())
