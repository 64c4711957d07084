import pytest

from sheets_sync.books.xlsx import XlsxBook
from sheets_sync.campaign.campaign import Campaign
from tests.club import AUDAAN, Club

TWO_WINS = ("1 | Ann | Bob | Ann", "1 | Ann | Eve | Ann")


@pytest.fixture
def club(tmp_path):
    dice = """
        Turn | Roll       | For | Dice
        1    | apocalypse |     | A5
        1    | effect     | A4  | 3
        2    | apocalypse |     | G3
    """
    club = Club(tmp_path / "club.xlsx", AUDAAN | {"Dice": dice})
    club.set("Apocalyptic tiles per turn", 1)
    club.set("Quorum percent", 100)
    club.run()
    return club


def test_this_turn_tells_a_player_all_that_they_need(club):
    club.add("Results", *TWO_WINS)
    club.run()
    lines = dict(club.briefing("Ann"))
    assert lines["Position"] == "Corner 5, 5 edges from the spaceport."
    assert "endangered" in lines["Watch out"]
    assert lines["Earned so far"] == "4 movement points from 2 games and 2 wins."
    assert lines["Next step"].splitlines() == [
        f"To {corner} costs 3 (Apocalyptic A5)" for corner in (4, 6, 15)
    ]
    assert lines["To arrive"] == "12 points as things stand, by 15 → 14 → 26 → 27 → 41."
    assert lines["Your move"].endswith("you move 5 → 15.")
    assert "A4: Dust Clouds. The whole game uses the Night Fighting rules." in lines["Your tiles"]
    assert lines["XP in hand"] == "0"


def test_this_turn_warns_of_rest_and_push_back(club):
    club.add("Results", *TWO_WINS, "1 | Ann | Fay | Ann")
    club.add("Orders", "1 | Ann | 15 14")
    club.run()
    warnings = dict(club.briefing("Ann"))["Watch out"]
    assert "resting" in warnings
    assert "open to a push-back to corner 15" in warnings


def test_an_idle_player_is_told_of_a_push_back_until_they_play(club):
    club.add("Results", *TWO_WINS)
    club.run("--through", 1)
    club.add("Orders", "2 | Bob | | Ann")
    warning = (
        "A push-back has been ordered against you. Unless you report a game, you go back to "
        "corner 5."
    )
    views = Campaign.read(XlsxBook(str(club.path))).views
    assert warning in dict(views.briefing("Ann"))["Watch out"]
    assert views.unless_told("Ann")[0] == warning

    club.add("Results", "2 | Ann | Eve | Eve")
    views = Campaign.read(XlsxBook(str(club.path))).views
    assert "push-back" not in str([views.briefing("Ann"), views.unless_told("Ann")])


def test_a_contest_is_shown_until_it_is_played(club):
    club.add(
        "Adjustments",
        "Turn | Player | Change | Value",
        "1 | Ann | move to | 41",
        "1 | Bob | move to | 41",
    )
    club.run("--through", 1)
    assert "contest with Bob" in dict(club.briefing("Ann"))["Watch out"]
    assert "Not reported: Ann v Bob." in club.call("check").output
    club.add("Results", "2 | Ann | Bob | Bob")
    club.run()
    assert "pushed to corner 40" in dict(club.briefing("Ann"))["Watch out"]
    assert "Not reported" not in club.call("check").output


def test_a_broken_route_is_flagged_before_the_turn_closes(club):
    club.add("Orders", "1 | Ann | 15 26")
    assert "corner 26 is no neighbour" in club.call("check").output
    assert club.run()["turn"] == 1
    assert "Orders!C2" in club.text("Problems")


def test_the_log_map_and_standings_follow_a_move(club):
    club.add("Results", *TWO_WINS)
    club.add("Orders", "1 | Ann | 15 14 | | | 3 | Banner")
    club.run("--through", 1)
    log = club.text("Log")
    assert "Ann moved 5 → 15 for 3: Apocalyptic A5. (rule A10)" in log
    assert (
        "Ann stopped on corner 15 with 1 point left: the step to 14 cost 3 (Apocalyptic A5)" in log
    )
    assert "AN Ann, at corner 15" in club.text("Map")
    assert "A5\n✹ Apocalypse" in club.text("Map")
    standings = club.rows("Standings")
    assert ["Ann", 1, 4, 2, 2, 0, 0] in standings
    assert ["Ann", 1, 3, 4] in standings
    assert ["Ann", "Banner (3)"] in standings


def test_a_late_joiner_is_new_on_standings_for_one_turn(club):
    club.add("Players", "Gus | 3")
    club.run("--through", 1)
    assert ["Gus", 1, 5, "new", 0, 0, 0, 0] in club.rows("Standings")
    club.add("Adjustments", "Turn | Player | Change | Value", "2 | Ann | move to | 41")
    club.run("--through", 2)
    assert ["Gus", 2, 5, "▼ 1 place", 0, 0, 0, 0] in club.rows("Standings")


def test_a_leaver_is_marked_in_every_table_of_standings(tmp_path):
    players = "Player | Start | Last turn\nAnn | 5\nBob | 3 | 1\nEve | 8"
    club = Club(tmp_path / "club.xlsx", AUDAAN | {"Players": players})
    club.run("--through", 1)
    views = Campaign.read(XlsxBook(str(club.path))).views
    assert views.history().heading == "Turn by turn"
    for table in (*views.standings(), views.history()):
        assert sorted(row[0] for row in table.rows) == ["Ann", "Bob (left)", "Eve"]


def test_players_with_alike_names_get_initials_of_their_own(tmp_path):
    club = Club(tmp_path / "club.xlsx", AUDAAN | {"Players": "Player \n Ann \n Anna \n Andy \n A"})
    club.run()
    legend = [cell for row in club.rows("Map") for cell in row if "at corner" in str(cell)]
    assert [key.split()[0] for key in legend] == ["AN", "AA", "AD", "A"]
