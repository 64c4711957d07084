import pytest

from rules.audaan.course import Course
from rules.audaan.state import Effect
from rules.audaan.weather import STANDARD_EFFECTS, is_endangered
from tests.rules.audaan.positions import STANDARD, before_setup, position
from tests.rules.play import saying, table_roll

TWO = {"Ann": 3, "Bob": 13}


@pytest.mark.parametrize(
    ("per_turn", "lasts", "counts"),
    [(3, "campaign", [3, 4, 4]), (1, "campaign", [1, 2, 3]), (2, "turn", [2, 2, 2])],
)
def test_a4_the_apocalypse_spreads_but_spares_the_spaceport(per_turn, lasts, counts):
    campaign = before_setup(TWO, apocalyptic_tiles_per_turn=per_turn, apocalypse_lasts=lasts)
    struck = [campaign.close().state.apocalyptic for _ in counts]
    assert [len(tiles) for tiles in struck] == counts
    assert not any("A5" in tiles for tiles in struck)


def test_a4_any_tile_but_the_spaceport_can_be_struck():
    campaigns = (position(TWO, key=key, apocalyptic_tiles_per_turn=1) for key in range(30))
    assert {tile for c in campaigns for tile in c.state.apocalyptic} == {"A1", "A2", "A3", "A4"}


def test_a4_typed_tiles_come_first_unless_they_cannot_be_struck():
    campaign = before_setup(TWO, apocalyptic_tiles_per_turn=2)
    campaign.close(table_roll("apocalypse", "", "A5", "A2", "A2", "A4"))
    assert "The Apocalypse has taken A2 and A4. Rolled with table dice: A2 and A4." in campaign.log
    assert len(saying("passed over", campaign.problems)) == 2


def test_a4_a_player_on_a_corner_of_such_a_tile_is_endangered():
    campaign = before_setup(TWO, apocalyptic_tiles_per_turn=1)
    campaign.close(table_roll("apocalypse", "", "A2"))
    course = Course(campaign.inputs())
    assert [who for who in TWO if is_endangered(campaign.state, course, who)] == ["Ann"]


def test_a5_every_other_tile_gets_a_new_effect_each_turn():
    campaign = position({"Ann": 3}, board=STANDARD, apocalyptic_tiles_per_turn=2)
    first = campaign.state.effects
    state = campaign.close().state
    assert set(state.effects) == set(STANDARD) - state.apocalyptic
    assert any(effect.face != first[tile].face for tile, effect in state.effects.items())


def test_a5_each_face_has_its_effect():
    names = [
        before_setup(TWO).close(table_roll("effect", "A1", face)).state.effects["A1"].name
        for face in range(1, 7)
    ]
    assert ", ".join(names) == (
        "Eldritch Storm, Lightning Strikes, Dust Clouds, EM Disruption, Earthquake, Hurricane Winds"
    )


def test_a5_a_clubs_effects_replace_the_standard_ones():
    campaign = before_setup(TWO)
    campaign.add(
        Effect(roll=1, name="Fog", text="Halve ranges."), Effect(roll=2, name="Earthquake")
    )
    campaign.close(table_roll("effect", "A1", 1), table_roll("effect", "A2", 2))
    assert campaign.state.effects["A1"].text == "Halve ranges."
    assert campaign.state.effects["A2"].text == STANDARD_EFFECTS["Earthquake"]


def test_a5_a_correction_keeps_the_roll_that_was_issued():
    starts, dice = {"Ann": 1}, (table_roll("effect", "A1", 1), table_roll("apocalypse", "", "A2"))
    first = position(starts, apocalyptic_tiles_per_turn=1, apocalypse_lasts="turn").close(*dice)
    again = position(starts, key="another").close(*dice, issued=first.events)
    assert (again.state.effects, again.state.apocalyptic) == (first.state.effects, {"A2"})
    assert again.problems == []
