"""C5, C6, G1, G2, G6: games, pairings and attacks."""

import pytest

from rules.conquest.games import Fought
from rules.conquest.inputs import ConquestRoll
from rules.rows import EVERY_TURN
from rules.territory.state import Pairing
from tests.rules.conquest.positions import (
    STAKES,
    attacks,
    before_setup,
    draw,
    earning,
    feature,
    from_turn,
    game,
    issued,
    order,
    pairings,
    position,
    recruit,
    stake,
    stocks,
    tries,
    win,
)
from tests.rules.play import adjustment, saying

FIVE = "Ann Bob Eve Fay Kim"


def results(campaign):
    return [(" ".join(each.winners), each.margin) for each in campaign.outcomes(Fought)]


def siege(picture, players="Ann Eve Kim", *, tables=STAKES, settings=None, **tiles):
    """Turn 1 with attacks. Whoever is given no tile passes."""
    orders = attacks(**dict.fromkeys(players.split(), "pass") | tiles)
    settings = {"pairings": "attacks", **(settings or {})}
    return position(picture, *tables, players=players, orders=orders, **settings)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([game("Ann Bob", "Eve", "Bob")], ("Bob Ann", 0)),
        ([game("Ann", "Eve Kim", "Kim Ann")], ("Kim Ann", 0)),
        ([game("Ann", "Fay Eve", score=3, opponent_score=10.5)], ("Fay Eve", 7.5)),
        ([game("Ann", "Eve", score=4, opponent_score=4)], ("", 0)),
        ([game("Ann", "Eve", "Eve", score=4, opponent_score=4)], ("Eve", 0)),
        ([game("Ann", "Eve", "draw", score=9, opponent_score=1)], ("", 0)),
        ([game("Ann", "Eve", "Ann", score=9)], ("Ann", 0)),
        ([game("Ann", "Eve", "Ann", score=1, opponent_score=9, conceded=True)], ("Ann", 0)),
        ([game("Ann", "Eve", "Ann", score=9, opponent_score=1, conceded=True)], ("Ann", 8)),
        ([game("Ann", "Eve", "Eve"), game("Eve", "Ann", score=7, opponent_score=2)], ("Eve", 5)),
        ([game("Ann Bob", "Eve", "Ann"), game("Eve Bob", "Ann", "Bob")], ("Ann Bob", 0)),
    ],
)
def test_c5_the_winners_and_the_margin(rows, expected):
    assert results(position("Ann Eve", players=FIVE).close(*rows)) == [expected]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([win("Ann", "Bob")], "needs two sides"),
        ([win("Ann", "Eve Ann")], "named twice"),
        ([game("Ann", "Eve", "Kim")], "did not play"),
        ([game("Ann Bob", "Eve", "Bob Eve")], "needs a loser"),
        ([game("Ann", "Eve", "Ann", score=1, opponent_score=2)], "lower score"),
        ([win("Ann", "Eve"), win("Eve", "Ann")], "disagree on Winner"),
        (
            [win("Ann", "Eve", score=5), game("Eve", "Ann", "Ann", opponent_score=6)],
            "disagree on the scores",
        ),
        (
            [win("Ann", "Eve", 1, 2, 5, 6), game("Eve", "Ann", "Ann", dice=(1, 5, 2, 6))],
            "disagree on Dice",
        ),
        (
            [
                game("Ann", "Eve Kim", "Ann", score=9, opponent_score=1),
                game("Kim", "Ann Eve", score=9, opponent_score=1),
            ],
            "lower score",
        ),
    ],
)
def test_c5_rows_that_cannot_be_a_game_are_errors_in_any_order(rows, words):
    campaign = position("Ann Eve", players=FIVE)
    for ordered in (rows, rows[::-1]):
        assert len(saying(words, campaign.errors(*ordered))) == len(rows)


def test_c5_each_player_may_report_only_their_own_score():
    rows = game("Ann", "Eve", score=4), game("Eve", "Ann", score=9)
    campaign = position("Ann Eve")
    assert saying("no Winner", campaign.check(*rows)) == []
    assert results(campaign.close(*rows)) == [("Eve", 5)]


def test_g1_the_faces_of_one_roll_may_come_either_way_round():
    assert (
        position("Ann Eve").errors(win("Ann", "Eve", 1, 2), game("Eve", "Ann", "Ann", dice=(2, 1)))
        == []
    )


def test_g1_another_stake_or_game_number_is_another_game():
    rows = win("Ann", "Eve", stake="A1"), win("Ann", "Eve", game=2), win("Ann", "Eve", stake="A2")
    assert len(results(position("Ann Eve").close(*rows))) == 3


@pytest.mark.parametrize(("method", "warnings"), [("challenges", 0), ("free", 1)])
def test_g2_only_live_challenges_put_off_the_warning_for_a_blank_winner(method, warnings):
    campaign = position("Ann Eve", pairings=method, challenges="live")
    assert len(saying("no Winner", campaign.check(game("Ann", "Eve")))) == warnings


def test_c5_targets_are_those_of_the_rows_own_first_winner():
    campaign = position("Ann Eve Bob\n. Eve Eve", players="Ann Bob Eve").close(
        game("Ann Bob", "Eve", score=9, opponent_score=1),
        game("Bob Ann", "Eve", score=9, opponent_score=1, targets="B3"),
    )
    assert tries(campaign, "player", "tile") == [("Ann", "A2"), ("Bob", "B3")]


def test_c5_most_games_counts_only_those_that_were_not_paired():
    campaign = position("Ann Eve", pairings="challenges", most_games=1)
    rows = [win("Ann", "Eve", game=number) for number in (1, 2, 3)]
    assert saying("over the limit", campaign.check(*rows)) == [("error", 3, "player")]


def test_c6_a_challenge_goes_to_whoever_is_wished_for():
    wish = order("Ann", challenge_next="Kim")
    campaign = position(
        "Ann Eve Kim Lee", players="Ann Eve Kim Lee", orders=[wish], pairings="challenges"
    )
    assert pairings(campaign) == [(None, "Ann Kim"), (None, "Eve Lee")]


def test_j14_a_game_on_results_is_a_live_challenge():
    campaign = position("Ann Eve", pairings="challenges", challenges="live", most_games=0)
    assert pairings(campaign) == []
    campaign.close(win("Eve", "Ann"))
    assert campaign.log[0] == "Eve challenges Ann: 2000 points each."


def test_c6_an_attack_is_on_the_first_tile_that_a_stake_row_would_give():
    assert pairings(siege("Ann Eve Eve Kim", Ann="A4 A3 A1 A2")) == [("A2", "Ann Eve")]


def test_c6_all_who_attack_a_tile_meet_its_holder_in_one_game():
    campaign = siege("Ann Ann Eve Kim", Ann="A3", Kim="A3", Eve="A2")
    assert pairings(campaign) == [("A2", "Eve Ann"), ("A3", "Kim Ann Eve")]


def test_c6_of_allies_who_attack_an_open_tile_the_first_attacks_alone():
    campaign = siege("Bob . Ann Eve", "Ann Bob Eve", Ann="A2", Bob="A2")
    assert "Ann attacks A2 unopposed, along with Bob, so there is no game." in campaign.log
    assert tries(campaign.close(), "player", "tile", "cost") == [("Ann", "A2", 0)]
    assert "Ann took A2, which was open (unopposed)." in campaign.log


def test_c6_attacks_go_by_the_rows_of_the_new_turn():
    tables = stake(until_turn=1), stake("loser's", "anywhere", from_turn=2)
    campaign = siege("Ann Eve Eve Kim", tables=tables)
    campaign.close(*attacks(Ann="A3", Eve="pass", Kim="pass"))
    assert pairings(campaign) == [("A3", "Ann Eve")]


def test_c6_nearest_lets_each_enemys_nearest_tile_be_attacked():
    tables = [stake("loser's", "nearest")]
    campaign = siege("Ann Eve Eve Kim Kim", tables=tables, Ann="A3 A5 A4")
    assert pairings(campaign) == [("A4", "Ann Kim")]


def test_c6_the_job_chooses_a_game_against_someone_who_is_not_busy():
    tables = stake("open", "anywhere"), stake("loser's", "anywhere")
    orders = attacks(Eve="A1", Kim="A5", Lee="pass", Ann="A1")
    campaign = position(
        "Ann . Eve Kim Lee Lee",
        *tables,
        players="Ann Eve Kim Lee",
        orders=orders,
        pairings="attacks",
    )
    assert ("A4", "Ann Kim") in pairings(campaign)
    assert saying("Ann cannot attack A1", campaign.problems) == [("warning", 4, "attack_next")]


def test_c6_the_job_draws_lots_among_tiles_that_are_as_good():
    def attacked(key):
        campaign = position(
            "Eve Ann Eve", *STAKES, orders=attacks(Eve="pass"), key=key, pairings="attacks"
        )
        return campaign.state.pairings[0].stake

    assert {attacked(str(key)) for key in range(12)} == {"A1", "A3"}


def test_c6_a_row_takes_the_stake_of_its_only_pairing():
    campaign = siege("Ann Eve Kim", Ann="A2", Kim="A2").close(win("Kim", "Eve"))
    assert tries(campaign, "player", "tile") == [("Kim", "A2")]


def test_c6_a_row_that_fits_two_pairings_must_name_its_stake():
    campaign = siege("Ann Eve Kim", Ann="A2", Eve="A1")
    assert saying("type A2 or A1", campaign.check(win("Ann", "Eve"))) == [("error", 1, "stake")]


@pytest.mark.parametrize(
    ("method", "cells", "words"),
    [
        ("free", {"attack_next": "A2"}, "Pairings is free, not attacks"),
        ("attacks", {"challenge_next": "Ann"}, "Pairings is attacks, not challenges"),
        ("attacks", {"attack_next": "A2"}, "no next turn"),
        ("banners", {"move_to": "A2"}, "no next turn"),
        ("attacks", {"retreat_to": "A2"}, "no battles of banners"),
    ],
)
def test_c6_an_order_that_cannot_be_used_gets_one_warning(method, cells, words):
    campaign = position("Ann Eve", *STAKES[1:], pairings=method, turns=1)
    [problem] = campaign.check(order("Ann", **cells))
    assert words in problem.text
    standing = campaign.check(order("Eve", EVERY_TURN, **cells))
    assert standing == []


def test_g5_a_turn_closes_under_the_pairings_that_it_was_issued_with():
    tables = *STAKES, from_turn(2, pairings="banners"), from_turn(3, pairings="free")
    campaign = siege("Ann Eve Kim Kim Eve", tables=tables, Ann="A2")
    campaign.close(win("Ann", "Eve"), order("Kim", move_to="A2"))
    assert tries(campaign) == ["A2"]
    assert len(campaign.state.banners) == 3
    campaign.close()
    assert tries(campaign, "player", "tile") == [("Kim", "A2")]
    assert (campaign.state.banners, campaign.state.pairings) == ({}, [])


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("lapses", []),
        ("draw", [("", 0), ("", 0)]),
        ("challenger wins", [("Ann", 0), ("Eve", 0)]),
        ("defender wins", [("Eve", 0)]),
    ],
)
def test_g6_an_unplayed_game_counts_as_the_setting_says(setting, expected):
    settings = {"unplayed_game": setting}
    campaign = siege("Ann Eve . Kim", settings=settings, Ann="A2", Eve="A3", Kim="A3")
    assert results(campaign.close()) == expected


def test_g6_a_game_between_those_who_have_become_allies_lapses():
    campaign = siege("Ann Eve Kim", settings={"unplayed_game": "challenger wins"}, Ann="A2")
    assert results(campaign.edit("Eve", side="Red").close()) == []


def test_c2_the_tile_of_someone_who_has_left_is_attacked_as_if_open():
    tables = *STAKES, earning("turn", "gold"), earning("tile", "gold", 10)
    campaign = siege("Ann Eve Eve Kim", tables=tables).edit("Eve", last_turn=1)
    campaign.close(*attacks(Ann="A2", Eve="A1", Kim="pass"))
    assert pairings(campaign) == [("A2", "Ann")]
    campaign.close()
    assert tries(campaign, "player", "holder") == [("Ann", "Eve")]
    assert stocks(campaign, "gold")["Eve"] == 21 + 10


def test_c2_a_defender_who_leaves_during_the_turn_counts_as_beaten():
    campaign = siege("Ann Eve Kim", Ann="A2", Kim="A2").edit("Eve", last_turn=0)
    assert tries(campaign.close(win("Kim", "Ann")), "player", "holder") == [("Kim", "Eve")]


def test_g8_the_benched_neither_attack_nor_defend():
    campaign = siege("Ann Eve Kim", settings={"idle_turns": 1})
    campaign.close(draw("Ann", "Kim"), *attacks(Ann="A2", Kim="pass"))
    assert pairings(campaign) == [("A2", "Ann")]
    assert tries(campaign.close(), "holder") == ["Eve"]


def test_g4_a_late_joiner_has_no_land_and_so_may_attack_anywhere():
    campaign = siege("Ann Eve:Keep Kim", tables=(*STAKES, feature("Keep", safe=True)))
    campaign.add(recruit("Lee")).close(*attacks(Ann="pass", Eve="pass", Kim="pass", Lee="A2 A3"))
    assert pairings(campaign) == [("A3", "Lee Kim")]


def test_c10_after_a_correction_nobody_loses_a_tile_that_they_were_not_asked_to_defend():
    next_attacks = attacks(Ann="A2", Eve="pass", Kim="pass")
    first_time = siege("Ann . Eve Kim").close(*next_attacks)
    corrected = siege("Ann . Eve Kim")
    corrected.close(adjustment("give tile", "Eve", "A2"), issued=issued(first_time))
    assert pairings(corrected) == [("A2", "Ann")]
    assert corrected.close().state.owners["A2"] == "Eve"


def test_d1_a_pairing_has_the_same_dice_whichever_games_are_reported():
    def dice(*rows):
        tables, settings = [stake(needs=7)], {"unplayed_game": "challenger wins"}
        campaign = siege("Ann Eve Kim", tables=tables, settings=settings, Ann="A2", Eve="A1")
        return dict(tries(campaign.close(*rows), "tile", "dice"))

    ann, eve = win("Ann", "Eve", stake="A2"), win("Eve", "Ann", stake="A1")
    assert dice() == dice(ann) == dice(eve) == dice(eve, ann)


def test_d1_the_tile_that_a_lone_attacker_chose_moves_no_die():
    def dice(tile):
        campaign = siege(". Ann . Eve Kim", tables=[stake("open", needs=7)], Ann=tile)
        return tries(campaign.close(), "dice")

    assert dice("A1") == dice("A3")


@pytest.mark.parametrize(("revision", "owner"), [(None, "Ann"), (1, "Eve")])
def test_c10_an_unplayed_live_challenge_is_for_the_stake_in_its_row(revision, owner):
    settings = {"pairings": "challenges", "challenges": "live", "unplayed_game": "challenger wins"}
    campaign = position("Ann Eve Eve", *STAKES, **settings)
    campaign.close(game("Ann", "Eve", stake="A2"), revision=revision)
    assert campaign.state.owners["A2"] == owner
    assert saying("Unplayed game on Settings decides", campaign.problems)
    assert not saying("counts for nothing", campaign.problems)


@pytest.mark.parametrize(
    ("method", "forfeits"), [("attacks", True), ("challenges", False), ("free", False)]
)
def test_c2_a_benched_holder_forfeits_only_to_an_attack(method, forfeits):
    tables = *STAKES, from_turn(2, pairings=method)
    campaign = position("Eve Ann Kim", *tables, players="Ann Eve Kim", idle_turns=1)
    orders = attacks(Ann="A1", Kim="pass") if method == "attacks" else ()
    assert campaign.close(draw("Ann", "Kim"), *orders).state.benched == {"Eve"}
    pairing = Pairing("Ann", "Kim", (0, 0), None, "", stake="A1")
    campaign.state.pairings = [pairing]
    campaign.close(win("Ann", "Kim", stake="A1"))
    assert campaign.state.owners["A1"] == ("Ann" if forfeits else "Eve")


@pytest.mark.parametrize(
    ("by", "expected"),
    [("most wins", "Kim Eve Ann"), ("fewest wins", "Ann Eve Kim"), ("most gold", "Ann Eve Kim")],
)
def test_c4_the_order_may_go_by_reported_wins_or_a_stock(by, expected):
    tables = stake(), earning("loss", "gold"), from_turn(2, challenge_order=by)
    campaign = position("Ann Eve Kim", *tables, players="Ann Eve Kim")
    campaign.close(win("Kim", "Ann"), win("Kim", "Eve"), win("Eve", "Ann"))
    assert " ".join(campaign.state.order) == expected


def test_c4_an_unplayed_win_is_no_win_for_the_order():
    settings = {"pairings": "challenges", "unplayed_game": "challenger wins"}
    campaign = position("Ann Eve", stake(), challenge_order="most wins", **settings).close()
    assert sum("with no wins" in line for line in campaign.log) == 2


def test_c4_an_order_by_a_stock_that_nothing_gives_is_an_error():
    campaign = before_setup(
        "Ann Eve", earning("win", "gold"), from_turn(3, challenge_order="most glod")
    )
    assert saying("Did you mean most gold?", campaign.errors())


def test_g6_a_roll_off_goes_on_until_one_is_higher():
    campaign = position("Ann Eve", pairings="challenges", unplayed_game="roll off")
    rolls = [
        ConquestRoll(turn=1, roll="unplayed", subject=who, dice=faces)
        for who, faces in (("Ann", (4, 1)), ("Eve", (4, 2)))
    ]
    assert campaign.close(*rolls).state.owners["A1"] == "Eve"
    assert campaign.state.games[0].unplayed and not campaign.problems


def test_g6_a_roll_off_with_no_defender_lapses():
    campaign = siege("Ann . Eve Kim", settings={"unplayed_game": "roll off"}, Ann="A2", Eve="A2")
    assert campaign.close().state.games == []


@pytest.mark.parametrize(
    ("rows", "settings", "taken"),
    [
        ([win("Ann", "Eve")], {}, ["A1"]),
        ([win("Ann", "Eve", targets="B1 A3")], {}, ["A3"]),
        ([win("Ann", "Eve"), order("Ann", targets="B2")], {}, ["B2"]),
        ([win("Ann", "Eve", targets="A3")], {"open_tiles_first": True}, ["B2"]),
        ([win("Ann", "Eve", targets="pass")], {}, []),
        ([win("Ann", "Eve", stake="pass")], {}, []),
        ([win("Ann", "Eve", stake="A3")], {}, ["A3"]),
        ([win("Ann", "Eve"), win("Ann", "Eve", game=2)], {}, ["A1", "A3"]),
        ([draw("Ann", "Eve")], {}, []),
        ([win("Ann", "Eve")], {"without_a_stake": "nothing"}, []),
        ([win("Ann", "Eve")], {"pairings": "banners"}, []),
    ],
)
def test_c10_without_a_stake_the_winner_chooses_as_with_claims(rows, settings, taken):
    settings = {"without_a_stake": "choose"} | settings
    campaign = position("Eve Ann Eve\nKim .", *STAKES, players="Ann Eve Kim", **settings)
    assert tries(campaign.close(*rows)) == taken
