"""C16 to C20, as players are told of them: on the tabs, in the news and in the chronicle."""

import pytest

from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.messages.turn_news import TurnNews
from tests.club import Club

TABS = {
    "Settings": "Setting | Value \n Rules | Conquest \n Pairings | challenges \n Turns | 1",
    "Players": "Player | Army | Email\nAnn | Elves | a@club.example \n Eve | Orcs | e@club.example",
    "Board": """
        Tile | Owner | Features | Name   | Text
        A1   | Ann
        A2   | Eve   | Fort     | Bridge | Only one unit crosses at a time
        A3   | Eve
    """,
    "Terrain": "Feature | Text | Defender points \n Fort | The defender has a wall. | 5%",
    "Claims": "Take | Where | Cost | If \n loser's | anywhere | stake | not Orcs",
    "Earnings": """
        For      | Gives       | Amount | If                  | Per | Most
        everyone | Omen
        pairing  | Mission
        turn     | Luck        |        | Elves
        Kills    | gold        | 10     | not 3 tiles or more | 5   | 2
        loss     | army points | 100
    """,
    "Roll tables": """
        Table   | Name  | Text               | Gives       | Amount
        Omen    | Frost | Nothing moves fast
        Mission | Raid  | Burn the stores.   | army points | -500
        Luck    | Purse | It was in a ditch. | gold        | 7
    """,
    "Awards": "Title | Most \n Magnate | gold",
    "Results": "Turn | Player | Opponent | Winner | Stake | Kills \n 1 | Ann | Eve | | A2",
}


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path / "club.xlsx", TABS)
    club.run("--through", 0)
    return club


def letters(club):
    campaign = Campaign.read(open_book(str(club.path)))
    made = TurnNews(campaign)
    return {player: repr(list(filter(None, made.for_player(player)))) for player in made.readers}


def test_the_rules_tab_says_every_row(club):
    rules = club.text("Rules")
    for sentence in (
        "As each turn opens, if you play Elves: a roll on Luck.",
        "For every 5 that you report under Kills on Results, if your land is 2 tiles or fewer, at "
        "most twice a turn: 10 gold.",
        "Lose a game: 100 more army points next turn.",
        "anywhere on the map, if you do not play Orcs.",
        "Bridge (A2): Only one unit crosses at a time.",
        "Fort: whoever defends its tile adds 5% army points.",
        "Mission 1: Raid. Burn the stores. Gives −500 army points.",
        "Magnate goes to whoever has most gold at the end.",
    ):
        assert sentence in rules


def test_a_games_card_has_its_mission_its_place_and_its_armies(club):
    for card in (letters(club)["Ann"], club.text("This turn")):
        for words in ("1500 points against", "1600", "You are the attacker.", "Raid. Burn the"):
            assert words in card
        assert "Only one unit crosses" in card and "Fort: The defender has a wall." in card


def test_everyones_result_reaches_all_and_a_players_own_only_them(club):
    told = letters(club)
    assert all("Omen: Frost. Nothing moves fast." in letter for letter in told.values())
    assert "Purse. It was in a ditch. That gave you 7 gold." in told["Ann"]
    assert "ditch" not in told["Eve"] + club.call("news").output
    assert all(name in club.text("Log") for name in ("Frost", "Raid", "Purse"))


def test_titles_are_on_standings_and_then_in_the_last_news_and_the_chronicle(club, tmp_path):
    assert ["Magnate", "Ann, with 7 gold."] in club.rows("Standings")
    club.add("Results", "1 | Eve | Ann | Eve | A2 | 6")
    club.run("--through", 1)
    assert "Eve won the title Magnate, with 10 gold." in club.call("news").output
    club.call("export", tmp_path / "story.html")
    assert "<dt>Magnate</dt><dd><b>Eve</b>" in (tmp_path / "story.html").read_text("utf-8")
