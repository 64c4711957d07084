"""R8, R9: an error reaches those who can mend it, and no turn closes for want of a deadline."""

import shutil
from email import message_from_bytes, policy

import pytest

from sheets_sync.books import open_book
from sheets_sync.delivery.channels import open_channels
from sheets_sync.job.run import Options, run_or_repeat
from tests.clubs import EVERYONE, FIRST_DEADLINE, JUST_AFTER, MONDAY, FileClub, recipients
from tests.record.test_format_3 import FROZEN
from tests.servers.smtp_fixtures import ORGANISER, text_of

ANN, BOB, EVE, FAY, _ = EVERYONE
TUESDAY = "2027-01-05T12:00Z"


@pytest.fixture
def timed(timed):
    timed.set("Reminder hours", 0)
    return timed


def told(club, smtp, *moments):
    """Who gets a letter from runs at these moments."""
    for moment in moments:
        club.call("run", "--now", moment)
    return recipients(smtp.take())


@pytest.mark.parametrize("kind", ["xlsx", "google"])
def test_r9_the_first_run_tells_the_organiser_and_the_rows_players(make_club, kind, smtp, discord):
    club = make_club("audaan", kind)
    club.run()
    club.play(1, "Ann | Evv | Ann", "Ann | Bob | Fya")
    club.add("Orders", "1 | Eve | nowhere | Fay")
    club.run(mail=True, status=1)

    assert recipients(smtp.messages) == [ANN, BOB, EVE, ORGANISER]
    (post,) = discord.posts
    ann, bob, organiser = (text_of(smtp.to(each)[0]) for each in (ANN, BOB, ORGANISER))
    for text in (ann, organiser, post.text):
        assert all(words in text for words in ("Results!C2", "Did you mean Eve?", "Results!D3"))
        assert kind == "xlsx" or club.campaign.book.link in text
    assert ("Results!D3" in bob, "Results!C2" in bob) == (True, False)
    assert post.pinged == []


def test_r9_an_error_is_told_again_after_the_deadline_and_then_weekly(timed, smtp, discord):
    timed.play(1, "Bob | Fay | Bob", "Ann | Evv | Ann")
    assert told(timed, smtp, TUESDAY) == [ANN, ORGANISER]
    timed.delete_row("Results", 2)
    assert told(timed, smtp, "2027-01-10T19:59Z") == []
    assert told(timed, smtp, JUST_AFTER, "2027-01-11T20:01Z") == [ANN, ORGANISER]
    assert told(timed, smtp, "2027-01-17T12:00Z") == []
    assert told(timed, smtp, "2027-01-17T20:01Z", "2027-01-18T20:01Z") == [ANN, ORGANISER]
    assert len(discord.posts) == 3


def test_r9_a_new_error_is_news_only_to_those_whom_it_concerns(timed, smtp):
    timed.play(1, "Ann | Evv | Ann")
    told(timed, smtp, TUESDAY)
    timed.play(1, "Bob | Evv | Bob")
    assert told(timed, smtp, TUESDAY) == [BOB, ORGANISER]
    timed.type("Results", "C2", "Eve")
    assert told(timed, smtp, TUESDAY) == []
    timed.type("Results", "C2", "Evv")
    assert told(timed, smtp, TUESDAY) == [ANN, ORGANISER]


def test_r9_a_run_with_no_mail_leaves_the_telling_to_the_next(timed, smtp):
    timed.play(1, "Ann | Evv | Ann")
    timed.run("--now", TUESDAY, status=1)
    assert told(timed, smtp, TUESDAY) == [ANN, ORGANISER]


def test_r9_an_error_in_the_turn_that_has_just_opened_is_told_at_once(timed, smtp):
    timed.play(1, "Ann | Eve | Ann")
    timed.play(2, "Bob | Evv | Bob")
    assert told(timed, smtp, JUST_AFTER) == sorted([*EVERYONE, BOB, ORGANISER])
    assert told(timed, smtp, JUST_AFTER) == []


@pytest.mark.parametrize("tab", ["Adjustments", "Settings"])
def test_r9_the_chat_hears_of_the_organisers_tabs_only_when_overdue(timed, smtp, discord, tab):
    timed.play(1, "Ann | Eve | Ann")
    if tab == "Settings":
        timed.set("First deadline", "Surprise")
    else:
        timed.add(tab, "Turn | Player | Change | Value", "1 | Ann | give tile | Surprise")
    assert (told(timed, smtp, TUESDAY), discord.posts) == ([ORGANISER], [])
    assert told(timed, smtp, JUST_AFTER) == [ORGANISER]
    assert [f"{tab}!" in post.text for post in discord.posts] == [True]


def test_r9_nobodys_address_is_posted_with_an_error(timed, smtp, discord):
    timed.play(1, f"Ann | {EVE} | Ann")
    timed.type("Players", "E3", BOB)
    told(timed, smtp, JUST_AFTER)
    assert ["@club" in post.text for post in discord.posts] == [False]


def test_r9_with_no_mail_account_the_letters_are_saved(timed, tmp_path):
    timed.play(1, "Ann | Evv | Ann")
    timed.call("run", "--now", TUESDAY, "--out", tmp_path / "out")
    saved = sorted(tmp_path.glob("out/**/*.eml"))
    assert [file.stem for file in saved] == ["01-Ann", "02-Organiser"]
    letter = message_from_bytes(saved[0].read_bytes(), policy=policy.default)
    assert "Results!C2" in text_of(letter)


def test_r9_watch_waits_until_an_error_has_stood_for_ten_minutes(joura, smtp, tmp_path):
    joura.run()
    joura.play(1, "Ann | Evv | Ann")
    letters = []
    for now in (1000, 1599, 1600, 1630):
        options = Options(now=now, channels=open_channels(tmp_path), patience=600)
        run_or_repeat(open_book(str(joura.path)), options)
        letters.append(len(smtp.take()))
    assert letters == [0, 0, 2, 0]


def test_r9_a_stall_is_told_again_after_the_deadline_and_then_weekly(timed, smtp):
    timed.delete_tab("Record")
    moments = (TUESDAY, TUESDAY, JUST_AFTER, "2027-01-12T20:01Z", "2027-01-17T20:01Z")
    assert [len(told(timed, smtp, moment)) for moment in moments] == [1, 0, 1, 0, 1]


def test_watch_refuses_a_wait_that_is_no_number(joura):
    assert joura.call("watch", "--every", "nan").exit_code == 2


def test_r8_without_its_deadline_a_turn_waits_for_every_pairing(timed, smtp):
    pairings = [(p["challenger"], p["defender"]) for p in timed.status()["pairings"]]
    games = [f"{one} | {other} | draw" for one, other in pairings]
    timed.play(1, *games[1:])
    timed.set("First deadline", None)
    for _ in range(2):
        assert timed.run("--now", TUESDAY, mail=True)["turn"] == 1
    assert ["First deadline" in text_of(letter) for letter in smtp.to(ORGANISER)] == [True]
    timed.play(1, games[0])
    assert timed.run("--now", TUESDAY, mail=True)["turn"] == 2
    timed.play(2, *games[1:])
    assert timed.run("--now", TUESDAY, mail=True)["turn"] == 2
    assert sum("is blank" in text_of(letter) for letter in smtp.to(ORGANISER)) == 1


def test_r8_a_deadline_that_no_closing_recorded_is_missed_too(audaan):
    audaan.run("--now", MONDAY)
    audaan.set("First deadline", FIRST_DEADLINE)
    audaan.run("--now", MONDAY)
    audaan.play(1, "Ann | Eve | Ann", "Bob | Fay | Bob")
    audaan.set("First deadline", None)
    assert audaan.run("--now", TUESDAY)["turn"] == 1
    assert audaan.run("--through", 1)["turn"] == 2


@pytest.mark.parametrize(
    ("name", "mark"),
    [("joura", "8e875b84421f769a"), ("audaan", "6124d1baeb8c5a4b"), ("saga", "d2f58ceb8a9add8f")],
)
def test_r9_a_changed_game_has_the_mark_that_home_folders_hold(name, mark, tmp_path, monkeypatch):
    """With another, an organiser who upgrades would be told of it again."""
    monkeypatch.setenv("CAMPAIGN_SECRET", (FROZEN / "secret").read_text())
    club = FileClub(shutil.copy(FROZEN / f"{name}.xlsx", tmp_path))
    club.type("Results", "D3", "draw")
    club.call("run", "--through", 0, "--now", MONDAY, "--out", tmp_path / "mail")
    assert club.book_folder.last_seen().told == (mark,)
