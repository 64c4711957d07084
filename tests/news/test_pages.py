import openpyxl
import pytest

from tests.club import JOURA, Club

NOW = ("--now", "2027-01-04T12:00Z")
OPEN_BOARD = "Tile | Features \n A1 | Spaceport \n" + "\n".join(f"A{n}" for n in range(2, 9))
DRAFT_ORDER = """
    Turn | Roll        | For | Dice
    0    | draft order | Ann | 6 6
    0    | draft order | Eve | 5 5
    0    | draft order | Bob | 4 4
    0    | draft order | Fay | 3 3
"""


@pytest.fixture
def joura(tmp_path):
    def joura(*settings, **tabs):
        tabs["Settings"] = "\n".join([JOURA["Settings"], *settings])
        return Club(tmp_path / "club.xlsx", JOURA | tabs)

    return joura


def test_a_live_draft_shows_whose_pick_it_is_and_logs_the_picks(joura):
    club = joura("Drafting | live", Board=OPEN_BOARD, Dice=DRAFT_ORDER)
    club.add("Orders", "0 | Ann | A4")
    club.run(*NOW)
    rows = club.rows("This turn")
    assert rows[2:6] == [
        ["It is Eve's pick"],
        ["With no pick by Tuesday 5 January 2027, 12:00 (UTC), one is made for Eve."],
        ["Next: Bob, Fay, Ann, Eve."],
        ["7 picks to go."],
    ]
    assert ["Spaceport", "A1"] in rows
    assert ["No features", "A2, A3, A5, A6, A7 and A8"] in rows
    assert ["1. Ann", "A4"] in rows
    assert "Ann took A4" in club.text("Log")

    club.run("--through", 0, *NOW)
    assert club.text("Log").count("Ann took A4") == 1


def test_live_challenges_say_who_is_next_and_until_when(joura):
    club = joura("Challenges | live")
    club.run(*NOW)
    text = club.text("This turn")
    assert "Eve is next to challenge" in text
    assert "paired after Wednesday 6 January 2027, 12:00 (UTC)" in text

    club.add("Results", "1 | Eve | Bob")
    club.run(*NOW)
    assert "Ann is next to challenge" in club.text("This turn")
    assert club.briefing("Bob")[0] == ["v Eve", "Your 2200 points against their 2000."]

    club.run("--now", "2027-01-06T13:00Z")
    assert "next to challenge" not in club.text("This turn")
    assert "During turn 1\nEve challenges Bob" in club.text("Log")


def test_grace_hours_and_the_benched_are_shown(joura):
    club = joura("First deadline | 2027-01-10 20:00", "Grace hours | 6", "Idle turns | 1")
    club.add("Results", "1 | Ann | Eve | draw")
    club.run(*NOW)
    assert "6 hours of grace, until Monday 11 January 2027, 02:00" in club.text("This turn")
    club.run("--through", 1, *NOW)
    assert "Benched, and so not paired: Bob and Fay." in club.text("This turn")
    assert dict(club.briefing("Bob"))["Note"].startswith("You are benched")


def test_the_rules_are_there_before_set_up_and_follow_the_settings(joura):
    club = joura("Adjacent roll | 5", "Turns | soon")
    club.run(status=1)
    assert "A tile next to one of yours needs 5+." in club.text("Rules")
    assert "errors on Problems" in club.text("Rules")
    club.set("Turns", 3)
    club.set("Adjacent roll", 6)
    club.run()
    assert "A tile next to one of yours needs 6+." in club.text("Rules")
    assert "errors on Problems" not in club.text("Rules")


def test_a_club_s_own_rules_tab_is_left_alone(joura):
    club = joura(Rules="No named characters.")
    club.run()
    assert club.rows("Rules") == [["No named characters."]]
    assert "Rules (campaign)" in openpyxl.load_workbook(club.path).sheetnames
