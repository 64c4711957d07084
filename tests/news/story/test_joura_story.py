import pytest

from sheets_sync.news.story import stories_of, story_of
from tests.club import JOURA
from tests.servers.smtp_fixtures import text_of

RESULTS = "Turn | Player | Opponent | Winner | Targets | Dice | Notes"
BOARD = JOURA["Board"].replace("A3   | Eve", "A3 | Eve | | Hive Primus")


@pytest.fixture
def story_after(make_club):
    def story_after(*games, **tabs):
        club = make_club(**{"Results": RESULTS, "Board": BOARD} | tabs)
        club.play(1, *games)
        club.run("--through", 1)
        return story_of(club.campaign, 1)

    return story_after


def texts(happenings):
    return [happening.text for happening in happenings]


def test_a_game_is_told_with_its_roll_and_notes_to_everyone_and_to_each_player(story_after):
    story = story_after("Ann | Eve | Ann | A3 | 3 5 | A  close one", "Bob | Fay | draw")
    won, drawn = story.public_happenings
    roll = "Needed 4+ on 2D6, rolled 8 (3+5)."
    assert (won.text, won.quote) == (
        f"Ann beat Eve and took Hive Primus (A3). {roll}",
        "A close one",
    )
    assert won.to_player == {
        "Ann": f"You beat Eve and took Hive Primus (A3). {roll}",
        "Eve": f"Ann beat you and took Hive Primus (A3). {roll}",
    }
    assert won.brief == "Ann beat Eve and took Hive Primus (A3)."
    assert drawn.to_player["Fay"] == "You and Bob drew."
    assert texts(story.headlines) == ["North took the lead."]
    assert texts(story.standings) == [
        "Score: North 5 (+1), South 3 (−1)",
        "Tiles: Ann 3, Eve 2, Bob 1, Fay 1",
    ]


def test_each_win_gets_its_own_roll_counter_roll_or_reason_for_none(story_after):
    games = "Ann | Eve | Ann | A3 | 1 1", "Bob | Fay | Bob", "Bob | Eve | Eve | pass"
    story = story_after(*games, Dice="Turn | Roll | For | Dice \n 1 | counter | Eve | 4 4")
    assert texts(story.public_happenings) == [
        "Ann beat Eve but failed to take Hive Primus (A3). Needed 4+ on 2D6, rolled 2 (1+1). "
        "On that double one, Eve struck back and took A2. Needed 4+ on 2D6, rolled 8 (4+4).",
        "Bob beat Fay but had no tile in reach.",
        "Eve beat Bob but passed up the roll.",
    ]


def test_headlines_come_in_order_of_importance_and_modifiers_are_in_what_was_needed(story_after):
    board = BOARD.replace("B1   | Bob", "B1 | Bob | Spaceport")
    story = story_after("Bob | Eve | Eve | B1 | 6 6", Board=board)
    assert texts(story.headlines) == [
        "South took the lead.",
        "Bob lost their last tile.",
        "Eve took the spaceport at B1 from Bob.",
    ]
    assert story.headlines[1].to_player == {"Bob": "You lost your last tile."}
    assert "Needed 7+ on 2D6" in story.happenings[0].text


def test_the_last_story_leads_with_the_winners_and_looks_no_further(story_after):
    settings = JOURA["Settings"] + "\n Turns | 1"
    story = story_after("Ann | Eve | Ann | A3 | 3 5", Settings=settings)
    assert texts(story.headlines) == [
        "North won the campaign, 5 to 3!",
        "Best general: Ann, with 3 tiles.",
    ]
    assert (story.outlook, story.fixtures) == ([], [])


def test_every_turn_has_a_story_with_the_dispatch_for_the_turn_that_it_opens(make_club):
    gift = "Turn | Player | Change | Value | Reason \n 1 | Bob | give tile | B4 | Best painted"
    club = make_club(Dispatches="Turn | Text \n 2 | Rain.", Adjustments=gift)
    club.run("--through", 1)
    set_up, first = stories_of(club.campaign)
    assert (set_up.dispatch, first.dispatch) == ("", "Rain.")
    assert set_up.happenings[0].to_player == {"Ann": "You started with A1 and A2."}
    assert (set_up.public_happenings, len(set_up.fixtures)) == ([], 4)
    assert texts(first.public_happenings) == ["The organiser gave B4 to Bob: Best painted."]
    assert first.happenings[0].text.endswith("reported no game, so that pairing lapsed.")


def test_a_newcomer_is_told_of_in_the_chronicle_and_when_two_turns_close_at_once(joura, smtp):
    joura.run()
    joura.add("Players", "Zed | North | zed@club.example")
    joura.run("--through", 2, mail=True)
    assert "You joined North." in text_of(smtp.to("zed@club.example")[0])
    assert "Zed joined North." in text_of(smtp.to(smtp.organiser)[0])
    chronicle = joura.path.with_suffix(".html")
    joura.call("export", chronicle)
    assert "Zed joined North." in chronicle.read_text(encoding="utf-8")
