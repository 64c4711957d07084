from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.joura.conquest import ConquestAttempt
from rules.joura.inputs import Terrain, features_for
from rules.rows import DRAW, BoardTile
from tests.rules.joura.positions import before_setup, game, position, recruit, win
from tests.rules.play import adjustment, saying


def test_j13_a_spaceport_scores_two_for_a_side_and_one_for_a_general():
    campaign = position("Ann:Spaceport Bob:Spaceport+River . Eve Eve Fay", turns=1).close()
    assert campaign.log[-2:] == [
        "Red won the campaign, 4 to 3!",
        "Best general: Eve, with 2 tiles.",
    ]
    assert (campaign.state.winners, campaign.state.best_generals) == (("Red",), ("Eve",))


def test_j13_a_tile_is_worth_its_richest_feature():
    campaign = before_setup("Ann:Spaceport+Hive Eve").add(Terrain(feature="Hive", worth=5)).close()
    assert campaign.state.tallies[-1].scores == {"Red": 5, "Blue": 1}


def test_j13_the_last_turns_conquests_count_and_ties_are_shared():
    campaign = position("Ann Eve Eve Eve", turns=1).close(win("Ann", "Eve", 5, 5))
    assert campaign.state.winners == ("Red", "Blue")
    assert campaign.state.best_generals == ("Ann", "Eve")


def test_the_organiser_has_the_last_word_after_the_conquests():
    campaign = position("Ann Eve").close(
        adjustment("give tile", "Fay", "A2", "a slip."),
        adjustment("give tile", None, "A1"),
        win("Ann", "Eve", 5, 5),
    )
    assert campaign.state.owners == {"A1": None, "A2": "Fay"}
    assert "The organiser gave A2 to Fay (it was Ann's): a slip." in campaign.log
    assert "The organiser opened A1 (it was Ann's)." in campaign.log


def test_g4_a_newcomer_may_be_given_a_tile_unless_no_turn_is_left_to_join():
    gift = adjustment("give tile", "Cat", "A2")
    assert position("Ann . Eve").add(recruit("Cat")).close(gift).state.owners["A2"] == "Cat"
    errors = position("Ann . Eve", turns=1).add(recruit("Cat")).errors(gift)
    assert saying("had not joined", errors) == [("error", 1, "player")]


@settings(max_examples=30)
@given(st.data(), st.integers(1, 4), st.integers(1, 4), st.sampled_from(["turn start", "live"]))
def test_tiles_are_conserved_and_change_hands_only_by_conquest(data, reds, blues, reach):
    names = ["Ann", "Bob", "Cat", "Dan"][:reds] + ["Eve", "Fay", "Gus", "Hal"][:blues]
    tiles = [BoardTile(tile=tile, features=on_it) for tile, on_it in features_for(2).items()]
    campaign = position(tiles, " ".join(names), key=data.draw(st.integers()), reach=reach)
    share = len(tiles) // len(names)
    assert campaign.state.tile_counts() == dict.fromkeys(names, share)
    while campaign.state.is_running:
        owners, rows = dict(campaign.state.owners), []
        for pairing in campaign.state.pairings:
            number = 1 + sum({*row.players} == {*pairing.players} for row in rows)
            winner = data.draw(st.sampled_from([*pairing.players, DRAW]))
            mission = data.draw(st.sampled_from(["", "Planet Strike"]))
            dice = data.draw(st.sampled_from([(), (1, 1), (6, 6)]))
            rows.append(game(*pairing.players, winner, game=number, mission=mission, dice=dice))
        campaign.close(*rows)
        for event in campaign.events:
            if isinstance(conquest := event.outcome, ConquestAttempt):
                roller, opponent = event.players
                assert owners[conquest.tile] == opponent
                owners[conquest.tile] = roller if conquest.captured else opponent
        assert campaign.state.owners == owners
        assert Counter(campaign.state.tallies[-1].tiles).total() == share * len(names)
