import pytest

from sheets_sync.books.xlsx import XlsxBook
from sheets_sync.campaign.campaign import Campaign
from tests.club import Club

#   A1 Ann   A2 Ann   A3 Bob^   A4 Bob      ^ Fort
#       B1 open   B2 open   B3 Eve   B4 open
CONQUEST = {
    "Settings": "Setting | Value | From turn \n Rules | Conquest",
    "Players": "Player | Side | Last turn \n Ann \n Bob \n Eve",
    "Board": """
        Tile | Owner | Features | Name
        A1   | Ann
        A2   | Ann
        A3   | Bob   | Fort     | The Keep
        A4   | Bob
        B1   |
        B2   |       | Marsh
        B3   | Eve
        B4   |
    """,
    "Terrain": """
        Feature | Modifier | Cost | Price   | Entry
        Fort    | -2       |      | 50 gold
        Marsh   |          | 1    |         | 4
    """,
    "Earnings": "For | Gives | Amount \n win | claims | 2 \n tile | gold | 10",
    "Claims": """
        Take    | Where    | Needs | Cost
        open    | adjacent
        loser's | anywhere | 5
    """,
    "Results": "Turn | Player | Opponent | Winner | Stake",
    "Orders": "Turn | Player | Targets | Attack next | Banner | Move to",
}
STAKES = (
    "Take | Where | Needs | Cost \n enemy's | adjacent | 4 | stake \n open | adjacent | | stake"
)


@pytest.fixture
def set_up(tmp_path):
    def set_up(*settings, **tabs):
        tabs["Settings"] = "\n".join([CONQUEST["Settings"], *settings])
        club = Club(tmp_path / "club.xlsx", CONQUEST | tabs)
        club.run("--through", 0)
        return club

    return set_up


def views_of(club):
    return Campaign.read(XlsxBook(str(club.path))).views


def test_score_that_is_earned_is_in_the_standings_and_not_in_hand(set_up):
    club = set_up(Earnings=f"{CONQUEST['Earnings']} \n win | score | 1")
    assert dict(club.briefing("Eve"))["In hand"] == "0 gold"
    headers = {block.heading: block.header for block in views_of(club).standings()}
    assert headers["In hand"] == ("Player", "Gold")


def test_free_play_shows_both_sizes_targets_and_buildings(set_up):
    lines = dict(set_up("Bonus points per tile | 50").briefing("Eve"))
    assert lines == {
        "You hold": "B3",
        "In hand": "0 gold",
        "Games earn": "Win a game: 2 claims.",
        "With claims": "B4: 1 claim\nB2: 2 claims",
        "Army sizes": "Your 2050 points against their 2000: Ann and Bob.",
        "Beat Ann": "A1 or A2: 1 claim, 5+ on 2D6, 30 in 36 (83%)",
        "Beat Bob": "A4: 1 claim, 5+ on 2D6, 30 in 36 (83%)\n"
        "The Keep (A3): 1 claim, 7+ on 2D6, 21 in 36 (58%)",
        "You can build": "Fort, for 50 gold, on B3",
    }


def test_an_arranged_game_of_three_has_every_size(set_up):
    club = set_up("Bonus points per tile | 50")
    club.add("Results", "1 | Eve | Ann, Bob")
    views = views_of(club)
    (fixture,) = views.fixtures()
    assert fixture.points == {"Eve": 2050, "Ann": 2000, "Bob": 2000}
    assert views.briefing("Ann")[0] == (
        "v Eve and Bob",
        "Your 2000 points against Eve's 2050 and Bob's 2000.",
    )
    assert dict(views.game_briefing("Eve", fixture))["Targets"].startswith("A1, A2 or A4: 1 claim")
    assert views.missing_games() == []


def test_a_winner_is_told_what_their_claims_will_try(set_up):
    club = set_up()
    club.add("Results", "1 | Ann | Bob | Ann")
    assert views_of(club).unless_told("Ann") == [
        "You have 2 claims, and try first for B1: 1 claim."
    ]
    club.add("Orders", "1 | Ann | The Keep")
    assert "The Keep (A3): 1 claim, 7+ on 2D6" in views_of(club).unless_told("Ann")[0]
    assert views_of(club).unless_told("Bob") == []


def test_standings_have_one_ranking_and_the_stocks(set_up):
    club = set_up()
    club.add("Results", "1 | Eve | Ann | Eve")
    club.add("Orders", "1 | Eve | B2")
    club.run("--through", 1)
    rows = club.rows("Standings")
    assert ["Eve", 1, 2, "+1 point, ▲ 2 places", 1, 0, 0, "2 tiles"] in rows
    assert rows[rows.index(["Player", "Gold"]) + 1] == ["Ann", 20]
    assert ["Generals"] not in rows


def test_a_game_that_allies_won_together_counts_once_for_their_side(set_up):
    club = set_up(Players="Player | Side \n Ann | Red \n Bob | Blue \n Eve | Red")
    club.add("Results", "1 | Ann, Eve | Bob | Ann")
    club.run("--through", 1)
    red = next(row for row in club.rows("Standings") if row[0] == "Red")
    assert red[-4:-1] == [1, 0, 0]


def test_attacks_show_each_stake_and_what_can_be_attacked_next(set_up):
    orders = "Turn | Player | Attack next \n 0 | Ann | A3 \n 0 | Bob | pass \n 0 | Eve | B4"
    club = set_up("Pairings | attacks", "Turns | 2", Claims=STAKES, Orders=orders)
    ann, bob, eve = (dict(club.briefing(name)) for name in ("Ann", "Bob", "Eve"))
    assert ann["v Bob"] == "2000 points each, for The Keep (A3)."
    assert ann["Stake"] == "If you win, you roll for The Keep (A3): 6+ on 2D6, 26 in 36 (72%)."
    assert bob["Stake"] == "If you win, you keep The Keep (A3)."
    assert eve["Stake"] == "With no game to play, you take B4."
    assert ann["Attack next"].splitlines() == [
        "Open: B1 or B2",
        "Bob's The Keep (A3): 6+ on 2D6, 26 in 36 (72%)",
    ]
    club.run("--through", 1)
    assert "Attack next" not in club.text("This turn")


def test_banners_show_where_they_stand_and_can_go(set_up):
    orders = "Turn | Player | Move to \n 0 | Ann | A2"
    club = set_up("Pairings | banners", Claims=STAKES, Orders=orders)
    assert dict(club.briefing("Ann"))["Banner 1"].splitlines() == [
        "At A2.",
        "It can march to A1, The Keep (A3) or B1.",
        "On a roll of 4+, it can enter B2.",
    ]
    assert views_of(club).unless_told("Ann") == ["Banner 1 has no order, so it stays where it is."]

    club.add("Orders", "1 | Ann | A3")
    assert views_of(club).unless_told("Ann") == ["Banner 1 heads for The Keep (A3)."]
    club.run("--through", 1)
    lines = dict(club.briefing("Ann"))
    assert lines["v Bob"] == "2000 points each, for The Keep (A3)."
    assert lines["Banner 1"].startswith("At The Keep (A3), in battle.")


def test_a_tile_that_no_banner_can_enter_is_not_offered(set_up):
    orders = "Turn | Player | Move to \n 0 | Ann | A2"
    terrain = "Feature | Entry \n Fort \n Marsh | 7"
    club = set_up("Pairings | banners", Claims=STAKES, Orders=orders, Terrain=terrain)
    assert dict(club.briefing("Ann"))["Banner 1"].splitlines() == [
        "At A2.",
        "It can march to A1, The Keep (A3) or B1.",
    ]


def test_in_a_big_club_a_player_is_told_of_their_neighbours(set_up):
    names = [f"P{number}" for number in range(1, 41)]
    board = [
        ["Tile", "Owner"],
        *([f"A{n}", name] for n, name in enumerate(names, 1)),
        ["A41", "P40"],
    ]
    club = set_up("Bonus points per tile | 50", Players="\n".join(["Player", *names]), Board=board)
    lines = dict(club.briefing("P39"))
    assert lines["Army sizes"].splitlines()[:2] == [
        "2000 points each: P38.",
        "Your 2050 points against their 2000: P40.",
    ]
    assert "Against anyone else you have 2000 or more." in lines["Army sizes"]
    assert [label for label in lines if label.startswith("Beat")] == ["Beat P38", "Beat P40"]


def test_sizes_stay_as_the_turn_opened(set_up):
    club = set_up("Bonus points per tile | 50")
    club.set("Game points", 500)
    sizes = dict(views_of(club).briefing("Eve"))["Army sizes"]
    assert sizes == "Your 2050 points against their 2000: Ann and Bob."


def test_a_challenge_takes_the_stake_that_its_players_name(set_up):
    club = set_up("Pairings | challenges", "Challenges | live", Claims=STAKES)
    club.add("Results", "1 | Eve | Bob | | A4")
    views = views_of(club)
    assert views.briefing("Eve")[:2] == [
        ("v Bob", "2000 points each, for A4."),
        ("Stake", "If you win, you roll for A4: 4+ on 2D6, 33 in 36 (92%)."),
    ]
    assert views.missing_games() == [("Eve", "Bob")]


def test_a_loser_s_tile_is_shown_on_the_best_terms_of_any_row(set_up):
    club = set_up(Claims="Take | Where | Needs \n enemy's | adjacent \n loser's | anywhere | 5")
    assert dict(club.briefing("Eve"))["Beat Bob"] == "The Keep (A3) or A4: 1 claim"
