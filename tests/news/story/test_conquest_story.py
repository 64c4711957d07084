import pytest

from sheets_sync.news.story import story_of
from tests.clubs import FileClub
from tests.news.messages.links import REPORT_LINK, buttons_in
from tests.servers.smtp_fixtures import text_of

# Port - Mill - Ford - Keep, in a line
TABS = {
    "Settings": "Setting | Value \n Rules | Conquest \n Map | territories",
    "Players": """
        Player | Side  | Email
        Ann    | Crown | ann@club.example
        Bob    | Crown
        Eve    |
    """,
    "Board": """
        Tile | Owner | Borders | Features
        Port | Ann   | Mill
        Mill | Bob   | Ford
        Ford | Eve   | Keep
        Keep | Eve   |         | Capital
    """,
    "Earnings": "For | Gives | Amount \n win | claims | 2 \n tile | gold | 10",
    "Claims": "Take | Where | Needs | Cost \n loser's | anywhere | 7",
    "Terrain": "Feature | Price \n Fort | 1 claim",
    "Results": "Turn | Player | Opponent | Winner | Targets | Dice | Stake | Notes",
    "Orders": "Turn | Player | Build | Build on | Spend | Spend on | Move to",
}
STAKES = "Take | Where | Needs | Cost \n loser's | anywhere | | stake"


@pytest.fixture
def conquest(tmp_path):
    return lambda **tabs: FileClub(tmp_path / "conquest.xlsx", TABS | tabs)


def story_after(club, turn):
    club.run("--through", turn)
    return story_of(club.campaign, turn)


def texts(happenings):
    return [happening.text for happening in happenings]


def test_claims_are_told_with_the_win_that_earned_them(conquest):
    club = conquest()
    club.add("Results", "1 | Ann | Eve | Ann | Keep | 1 2 4 4 | | Bloody")
    story = story_after(club, 1)
    (game,) = story.public_happenings
    assert (game.to_player["Ann"], game.quote) == (
        "You beat Eve but failed to take Keep. Needed 7+ on 2D6, rolled 3 (1+2). "
        "Then you took Keep. Needed 7+ on 2D6, rolled 8 (4+4).",
        "Bloody",
    )
    assert texts(story.headlines) == [
        "Crown took the lead.",
        "Ann took the capital at Keep from Eve.",
    ]
    assert texts(story.standings)[0] == "Score: Crown 3 (+1), Eve 1 (−1)"
    assert story.outlook[0].to_player["Eve"].endswith("Your army has 2000 points.")


def test_a_winner_with_nothing_in_range_hears_that_their_claims_lapsed(conquest):
    club = conquest(Claims="Take | Where \n loser's | adjacent")
    club.add("Results", "1 | Ann | Eve | Ann")
    (game,) = story_after(club, 1).public_happenings
    assert game.to_player == {
        "Ann": "You beat Eve but had nothing in range, so 2 claims lapsed.",
        "Eve": "Ann beat you.",
    }


def test_each_capture_is_told_with_the_game_that_paid_for_it(conquest):
    club = conquest(
        Claims="Take | Where \n enemy's | anywhere",
        Earnings="For | Gives | Amount \n win | claims | 1 \n loss | claims | 1",
        Results="Turn | Player | Opponent | Winner | Targets | Game",
    )
    club.add("Results", "1 | Ann | Eve | Ann | Keep", "1 | Ann | Eve | Ann | Ford | 2")
    first, second = texts(story_after(club, 1).public_happenings)
    assert first == "Ann beat Eve and took Keep. Eve took Port from Ann."
    assert second == "Ann beat Eve and took Ford. Eve took Mill from Bob."


def test_buildings_and_purchases_are_public_and_earnings_personal(conquest):
    club = conquest(Claims=STAKES)
    club.add("Results", "1 | Eve | Bob | Eve | | | Ford")
    club.add("Orders", "1 | Eve | Fort | Keep", "1 | Eve | | | 15 gold | ale")
    story = story_after(club, 1)
    assert texts(story.public_happenings) == [
        "Eve beat Bob and held Ford.",
        "Eve built the Fort on Keep.",
        "Eve spent 15 gold on ale.",
    ]
    assert story.happenings[-2].to_player == {"Eve": "You earned 20 gold for 2 tiles."}


def test_a_battle_of_banners_is_mailed_with_its_stake_and_told_with_its_retreat(conquest, smtp):
    club = conquest(Claims=STAKES)
    club.add("Settings", "Pairings | banners", "Move | 2", ["Report link", REPORT_LINK])
    club.add("Orders", *(f"0 | {name} | | | | | Ford" for name in ("Ann", "Bob")))
    club.type("Board", "D5", None)
    club.run("--through", 0, mail=True)
    (letter,) = smtp.to("ann@club.example")
    assert "Play Eve." in text_of(letter)
    assert "You and Bob v Eve, for Ford" in text_of(letter)
    assert buttons_in(letter)[1] == ("I lost", "1", "Ann", "Bob, Eve", "Eve", "Ford")

    club.add("Results", "1 | Ann | Bob, Eve | Ann | | | Ford")
    told = [happening.to_player.get("Eve") for happening in story_after(club, 1).happenings]
    assert told[0] == (
        "Ann and Bob beat you, and Ann took Ford. Your banner 1 fell back from Ford to Keep."
    )


def test_a_player_with_no_battle_hears_so_and_why_their_banner_stopped(conquest, smtp):
    board = TABS["Board"].replace("Mill | Bob   | Ford", "Mill | Bob | Ford | Marsh")
    club = conquest(
        Claims=STAKES,
        Board=board,
        Terrain="Feature | Entry \n Marsh | 3",
        Dice="Turn | Roll | For | Dice \n 1 | entry | Ann | 2",
    )
    club.set("Pairings", "banners")
    club.add("Orders", "0 | Ann | | | | | Mill")
    for turn in (0, 1):
        club.run("--through", turn, mail=True)
    first, second = map(text_of, smtp.to("ann@club.example"))
    for words in ("You have no game to play", "Your banner 1 stayed on Port", "Needed 3+"):
        assert words in first
    assert "was reported" not in second


def test_a_correction_that_takes_back_the_end_or_brings_it_leads_with_that(conquest, smtp, discord):
    board = TABS["Board"] + "Moor | | Port"
    club = conquest(Claims="Take | Where \n open | anywhere", Board=board)
    club.add("Settings", "Win at | 3", "Pairings | challenges")
    club.add("Results", "1 | Ann | Eve | Ann")
    assert story_after(club, 1).happenings[0].text == "Ann beat Eve and took Moor, which was open."

    def corrected_to(winner):
        club.type("Results", "D2", winner)
        assert club.call("correct", "--from", 1, "--yes").exit_code == 0
        return text_of(smtp.take()[0]), discord.take()[0].text

    letter, post = corrected_to("draw")
    in_order = ["not over after all", "Your turn 2", "Before, in turn 1: Ann beat Eve", "drew."]
    assert sorted(in_order, key=letter.index) == in_order
    assert ("not over after all" in post, "Turn 2: games and points" in post) == (True, True)
    for text in corrected_to("Ann"):
        assert text.index("No later game counts") < text.index("Crown won") < text.index("Before")
