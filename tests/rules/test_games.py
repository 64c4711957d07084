import pytest

from rules.joura.conquest import ConquestAttempt
from rules.rows import EVERY_TURN
from tests.rules.audaan import positions as audaan
from tests.rules.joura.positions import game, order, position, recruit, win
from tests.rules.play import player, saying

FRONT = "Eve Ann Eve Fay Bob Fay"


def test_g1_two_reports_of_a_game_combine():
    campaign = position(FRONT).close(
        win("Ann", "Eve", massacre=True), game("Eve", "Ann", None, dice=(1, 2))
    )
    [conquest] = campaign.outcomes(ConquestAttempt)
    assert (conquest.dice, conquest.modifier, conquest.captured) == ((1, 2), 1, True)
    assert saying("Game", campaign.problems) == []


def test_g1_a_game_takes_the_place_of_its_first_row():
    rows = game("Bob", "Fay", None), win("Ann", "Eve"), win("Fay", "Bob")
    assert [game.winner for game in position(FRONT).close(*rows).state.games] == ["Fay", "Ann"]


def test_g1_another_game_number_is_a_rematch():
    campaign = position(FRONT).close(win("Ann", "Eve"), win("Eve", "Ann", game=2))
    assert campaign.log[:2] == ["Ann beat Eve.", "Eve beat Ann (game 2)."]


@pytest.mark.parametrize(
    ("field", "one", "other"),
    [
        ("winner", "Ann", "Eve"),
        ("massacre", True, False),
        ("conceded", False, True),
        ("dice", (3, 4), (2, 5)),
        ("mission", "Planet Strike", "Ambush"),
    ],
)
def test_g1_reports_that_disagree_are_errors(field, one, other):
    reports = ("Ann", "Eve", one), ("Eve", "Ann", other)
    rows = [game(*pair, **{"winner": "Ann", "game": 2, field: v}) for *pair, v in reports]
    errors = position(FRONT).errors(*rows)
    assert saying("type 3 under Game", errors) == [("error", 1, field), ("error", 2, field)]


def test_g1_swapped_faces_and_two_ordinary_missions_agree():
    rows = (
        win("Ann", "Eve", 3, 4, mission="Ambush"),
        game("Eve", "Ann", "Ann", dice=(4, 3), mission="Raid"),
    )
    assert position(FRONT).errors(*rows) == []


@pytest.mark.parametrize(
    ("first_reporter", "tile"), [(("Ann", "Eve"), "A3"), (("Eve", "Ann"), "A1")]
)
def test_g1_targets_come_from_the_winners_row_or_else_the_last(first_reporter, tile):
    campaign = position(FRONT).close(
        game(*first_reporter, "Ann", targets=("A3",), dice=(5, 5), sent=1),
        game("Eve", "Ann", "Ann", targets=("A1",), sent=2),
    )
    assert campaign.outcomes(ConquestAttempt)[0].tile == tile


def test_g1_games_against_outsiders_never_merge():
    campaign = audaan.position({"Ann": 1, "Bob": 12})
    campaign.close(audaan.outside("Ann", won=True), audaan.outside("Ann", won=False))
    assert (len(campaign.state.games), campaign.problems) == (2, [])


def test_g1_a_game_needs_two_players_and_one_of_them_as_winner():
    errors = position(FRONT).errors(win("Ann", "Ann"), game("Bob", "Fay", "Eve"))
    assert [(error.row, error.column) for error in errors] == [(1, "opponent"), (2, "winner")]


def test_g2_a_game_without_a_winner_counts_for_nothing():
    campaign = position(FRONT, games_per_turn=1)
    campaign.close(game("Ann", "Fay", None), win("Ann", "Eve"))
    assert [game.opponent for game in campaign.state.games] == ["Eve"]
    assert saying("no Winner", campaign.problems) == [("warning", 1, "winner")]


@pytest.mark.parametrize(("settings", "turns"), [({}, 5), ({"turns": 1}, 1), ({"turns": 7}, 7)])
def test_g3_each_closing_opens_the_next_turn_until_the_last(settings, turns):
    for campaign in position(FRONT, **settings), audaan.position({"Ann": 1}, **settings):
        for turn in range(1, turns + 1):
            assert (campaign.state.phase, campaign.state.turn) == ("open", turn)
            campaign.close()
        assert (campaign.state.phase, campaign.state.last_closed) == ("finished", turns)


def test_g3_a_numbered_order_beats_a_standing_one_and_a_later_an_earlier():
    orders = [order("Ann", targets=(tile,)) for tile in ("A1", "A3")]
    orders += [order("Ann", EVERY_TURN, targets=("A1",)), order("Ann", challenge_next=("Eve",))]
    campaign = position(FRONT).close(win("Ann", "Eve", 5, 5), *orders)
    assert campaign.outcomes(ConquestAttempt)[0].tile == "A3"


def test_g4_a_newcomer_joins_joura_landless_as_the_next_turn_opens():
    campaign = position(FRONT).add(recruit("Cat"))
    assert saying("had not joined", campaign.check(win("Cat", "Eve"))) == [("error", 1, "player")]
    campaign.close()
    assert (campaign.state.order[-1], campaign.state.tile_counts()["Cat"]) == ("Cat", 0)
    assert campaign.errors(win("Cat", "Eve")) == []


def test_g4_a_newcomer_joins_audaan_on_a_free_rim_corner():
    campaign = audaan.position({"Ann": 8, "Bob": 1}).add(player("Cat")).close()
    assert campaign.state.position("Cat") == 19


def test_g4_a_leaver_keeps_their_tiles_but_has_no_games():
    campaign = position(FRONT).edit("Eve", last_turn=1).close()
    assert "Eve" not in {who for pairing in campaign.state.pairings for who in pairing.players}
    assert campaign.state.tile_counts()["Eve"] == 2
    assert saying("give tile", campaign.check()) == [("warning", 3, "last_turn")]
    assert saying("left the campaign", campaign.check(win("Ann", "Eve"))) == [
        ("error", 1, "opponent")
    ]


def test_g4_a_leavers_tiles_score_but_they_cannot_be_best_general():
    campaign = position("Eve Eve Eve Ann", turns=2).edit("Eve", last_turn=1).close().close()
    assert (campaign.state.winners, campaign.state.best_generals) == (("Blue",), ("Ann",))


def test_g4_a_leaver_keeps_their_line_but_neither_blocks_nor_wins():
    campaign = audaan.position({"Ann": 8, "Bob": 9}, turns=2).edit("Bob", last_turn=1).close()
    campaign.close(*audaan.marching("Ann", "sprint", 3))
    move = audaan.move_of(campaign, "Ann")
    assert (move.path, move.costs, campaign.state.winners) == ((9,), (3,), ("Ann",))
