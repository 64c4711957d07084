"""Whoever is waited for is told once, by mail and on Discord."""

import pytest

from tests.clubs import FIRST_DEADLINE, JUST_AFTER, MONDAY, PLAYERS, recipients
from tests.servers.smtp_fixtures import files_of, text_of

IDS = {name: f"{place}" * 18 for place, name in enumerate(("Ann", "Bob", "Eve", "Fay"), 1)}
ROSTER = [
    ["Player", "Side", "Email", "Discord", "Last turn"],
    *(
        [name, "North" if name < "C" else "South", f"{name.lower()}@club.example", id]
        for name, id in IDS.items()
    ),
]


@pytest.fixture
def club_with(make_club):
    def club_with(*settings, **tabs):
        club = make_club(Players=ROSTER, **tabs)
        club.add("Settings", ["First deadline", FIRST_DEADLINE], *settings)
        return club

    return club_with


@pytest.fixture
def told(smtp, discord):
    """Runs twice, and gives the one letter and the one post that this made."""

    def told(club, now):
        for _ in range(2):
            report = club.run("--now", now, mail=True)
        (letter,), (post,) = smtp.take(), discord.take()
        name = letter["To"].addresses[0].display_name
        assert post.pinged == [IDS[name]]
        return report, name, letter

    return told


def test_each_pick_of_a_live_draft_calls_its_player(club_with, told):
    club = club_with("Drafting | live", Board="Tile \n A1 \n A2 \n A3 \n A4")
    report, first, letter = told(club, MONDAY)
    assert (report["next_pick"], list(files_of(letter))) == (first, ["map.png"])
    for words in ("A1, A2, A3 and A4", "Draft picks", "Tuesday 5 January 2027, 12:00"):
        assert words in text_of(letter)
    club.add("Orders", f"0 | {first} | A2")
    report, second, letter = told(club, MONDAY)
    assert (report["next_pick"], "A1, A3 and A4" in text_of(letter)) == (second, True)


def test_each_challenger_is_called_and_everyone_hears_when_the_rest_are_paired(
    club_with, told, smtp, discord
):
    club = club_with("Challenges | live")
    club.run("--now", MONDAY)
    report, first, letter = told(club, MONDAY)
    assert (first, report["next_challenger"]) == ("Eve", "Eve")
    assert "Challenge Ann or Bob" in text_of(letter)
    club.play(1, "Eve | Bob")
    assert told(club, MONDAY)[1] == "Ann"
    club.run("--now", "2027-01-06T13:00Z", mail=True)
    assert recipients(smtp.messages) == PLAYERS
    assert "Eve (2000) v Bob (2200)" in discord.posts[0].text


@pytest.mark.parametrize("who_pairs", ["the players", "the job"])
def test_the_news_asks_for_challenges_only_until_they_are_made(club_with, who_pairs):
    club = club_with("Challenges | live", "Games per turn | 1")
    club.run("--now", MONDAY)
    assert "Make your own challenges" in club.call("news").output
    if who_pairs == "the players":
        club.play(1, "Eve | Bob", "Ann | Fay")
    else:
        club.run("--now", "2027-01-06T13:00Z")
    news = club.call("news").output
    assert ("Make your own challenges" in news, news.count(" v ")) == (False, 2)


def test_a_call_that_could_not_be_sent_is_withdrawn_once_it_is_answered(club_with, smtp):
    club = club_with("Challenges | live")
    club.run("--now", MONDAY)
    smtp.outage = True
    club.run("--now", MONDAY, mail=True, status=3)
    smtp.outage = False
    club.play(1, "Eve | Bob")
    club.run("--now", MONDAY, mail=True)
    assert recipients(smtp.messages) == ["ann@club.example"]


def test_grace_hours_call_the_players_of_an_unreported_game(club_with, smtp, discord):
    club = club_with("Grace hours | 12")
    club.run("--now", MONDAY)
    club.play(1, "Ann | Eve | Ann", "Ann | Fay | Ann", "Bob | Eve | Bob")
    for now in (JUST_AFTER, "2027-01-10T23:00Z"):
        club.run("--now", now, mail=True)
    assert recipients(smtp.messages) == ["bob@club.example", "fay@club.example"]
    (post,) = discord.posts
    assert post.pinged == [IDS["Bob"], IDS["Fay"]]
    for text in (post.text, text_of(smtp.messages[0])):
        assert "until Monday 11 January 2027, 08:00" in text


def test_those_who_were_still_to_play_someone_who_has_left_are_told_once(club_with, smtp, discord):
    club = club_with()
    club.run("--through", 1, "--now", MONDAY)
    club.type("Players", "E5", 1)
    for _ in range(2):
        club.run("--now", MONDAY, mail=True)
    assert recipients(smtp.messages) == ["ann@club.example", "bob@club.example"]
    text = text_of(smtp.messages[0])
    assert ("Fay has left" in text, "You v Eve" in text, "You v Fay" in text) == (True, True, False)
    assert [post.pinged for post in discord.posts] == [[]]


def test_a_benched_player_and_the_organiser_are_told(club_with, smtp):
    club = club_with("Idle turns | 1", "Challenges | live", "Challenge hours | 0")
    club.play(1, "Ann | Eve | draw", "Bob | Eve | draw")
    club.run("--through", 1, "--now", MONDAY, mail=True)
    assert "You had no game for 1 turn, and are benched" in text_of(smtp.to("fay@club.example")[0])
    assert "own challenges" not in text_of(smtp.to("fay@club.example")[0])
    assert "The order is Eve, you and Bob." in text_of(smtp.to("ann@club.example")[0])
    assert "Fay had no game for 1 turn, and is benched" in text_of(smtp.to(smtp.organiser)[0])
