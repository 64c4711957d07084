"""What is read for the news alone. None of it can hold up a turn."""

import pytest

from rules.rows import Player
from sheets_sync.books.table import Broken
from tests.club import AUDAAN
from tests.reading.typist import as_table, problems, read, said, sound_rows

ID = "123456789012345678"
FORM = "https://docs.google.com/forms/d/e/1FA-x_9/viewform?usp=pp_url&entry.1=TURN&entry.2=PLAYER"


def ann_with(title, value):
    typed = read(AUDAAN, Players=[["Player", title], ["Ann", value], ["Eve"]])
    return typed.today.setup.of(Player)[0], typed


@pytest.mark.parametrize("value", [ID, f"<@{ID}>", f"'{ID} "])
def test_a_discord_id(value):
    ann, typed = ann_with("Discord", value)
    assert (ann.discord, problems(typed)) == (ID, {})


@pytest.mark.parametrize(
    ("title", "value", "says"),
    [
        ("Discord", int(ID), "held as a number"),
        ("Discord", "1.23457E+17", "held as a number"),
        ("Discord", "ann#1234", "not a Discord id"),
        ("Email", "ann@home@club", "not an email address"),
    ],
)
def test_a_faulty_contact_gets_a_warning_that_does_not_show_it(title, value, says):
    ann, typed = ann_with(title, value)
    assert (ann.discord, problems(typed)) == ("", {"Players!B2": "warning"})
    assert says in said(typed)
    assert str(value) not in said(typed)


def test_a_smart_chip_gives_its_address_unless_the_cell_shows_one():
    players = as_table("Players", "Player | Email \n Ann | Ann Smith \n Eve | eve@new.example")
    players.addresses = {(2, 2): "ann@club.example", (3, 2): "eve@old.example"}
    emails = [player.email for player in read(AUDAAN, Players=players).today.setup.of(Player)]
    assert emails == ["ann@club.example", "eve@new.example"]


def test_a_short_name_that_is_not_short_is_left_out():
    assert ann_with("Short name", "AS")[0].short_name == "AS"
    ann, typed = ann_with("Short name", "A" * 21)
    assert (ann.short_name, problems(typed)) == ("", {"Players!B2": "warning"})


@pytest.mark.parametrize(
    ("notes", "kept"),
    [
        (" Close  one\n\n\n\nRematch? ", "Close one\n\nRematch?"),
        ("x" * 9000, "x" * 499 + "…"),
        (Broken(None), ""),
    ],
    ids=["tidied", "cut", "broken"],
)
def test_notes(notes, kept):
    rows = [["Turn", "Player", "Opponent", "Winner", "Notes"], [1, "Ann", "Eve", "Ann", notes]]
    typed = read(Results=rows)
    assert (sound_rows(typed)[0].notes, problems(typed)) == (kept, {})


def test_dispatches_are_gathered_by_turn_and_their_faults_are_warnings():
    typed = read(
        Dispatches="Turn | Text \n 1 | War! \n Week 1 | Bring dice. \n soon | Hm \n 2 | ~No"
    )
    assert typed.dispatches == {1: "War!\n\nBring dice."}
    assert problems(typed) == {"Dispatches!A4": "warning", "Dispatches!B5": "warning"}


def test_a_dispatch_past_the_final_news_gets_a_warning():
    typed = read(Dispatches="Turn | Text \n 6 | Well fought. \n 7 | Too late")
    assert problems(typed) == {"Dispatches!A3": "warning"}
    assert "never sent, as the campaign ends with turn 5" in said(typed)


def test_a_clubs_own_dispatches_tab_stays_quiet():
    typed = read(Dispatches="Author | Battle report \n Ann | It rained.")
    assert (typed.dispatches, problems(typed), typed.unreadable_tabs) == ({}, {}, set())


@pytest.mark.parametrize(
    "link",
    [
        FORM,
        "https://forms.gle/abc",
        "http://docs.google.com/forms/d/1",
        "https://docs.google.com.club.example/forms/d/1",
        "https://docs.google.com/forms/../url?q=elsewhere",
        "https://docs.google.com/forms/%2e%2e/url",
        f"{FORM} or https://club.example",
    ],
)
def test_only_a_link_to_a_google_form_is_used(link):
    typed = read(Settings=[["Setting", "Value"], ["Rules", "Joura"], ["Report link", link]])
    expected = (FORM, {}) if link == FORM else ("", {"Settings!B3": "warning"})
    assert (typed.today.setup.job_settings.report_link, problems(typed)) == expected


def test_words_that_reach_every_player_hold_no_players_contacts():
    words = f"Ask 'Ann@Club.example', <@{ID}> or shop@town.example."
    typed = read(
        AUDAAN,
        Players=[["Player", "Email", "Discord"], ["Ann", "ann@club.example"], ["Eve", None, ID]],
        Results=f"Turn | Player | Opponent | Winner | Notes \n 1 | Ann | Eve | Ann | {words}",
        Orders="Turn | Player | Route \n 1 | ann@club.example | stay",
        Adjustments=f"Turn | Player | Change | Value | Reason \n 1 | Ann | add xp | 1 | {words}",
        Dispatches=f"Turn | Text \n 1 | {words}",
    )
    game, adjustment = sound_rows(typed)
    assert {game.notes, adjustment.reason} == {"Ask 'Ann', <@Eve> or [address]."}
    assert typed.dispatches[1] == "Ask 'Ann', <@Eve> or shop@town.example."
    assert said(typed) == "This is an address or an id, not a name. Did you mean Ann?"


def test_a_whole_column_of_discord_names_gets_one_warning():
    typed = read(AUDAAN, Players="Player | Discord \n Ann | ann#1 \n Eve | eve#2")
    assert problems(typed) == {"Players!B2": "warning"}
    assert "Rows 2 and 3" in said(typed)
