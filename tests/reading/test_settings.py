from datetime import datetime

import pytest

from rules.rows import DatedSetting
from sheets_sync.books.table import Broken
from tests.club import JOURA, Club
from tests.reading.typist import CONQUEST, problems, read


def typed_with(*rows):
    return read(Settings=[["Setting", "Value"], ["Rules", "Joura"], *rows])


UNDERSTOOD = [
    ("Days per turn", 14, ["14 days", "2 weeks", "1 fortnight", "14d"]),
    ("Days per turn", 7, ["n/a", "-", "none", "one week"]),
    ("Reminder hours", 48, ["48 hrs", "2 days", "48h"]),
    ("Reminder hours", 0, [0, "none", "off"]),
    ("Table dice", False, [False, "No", "none", 0]),
    ("Challenge order", "fewest tiles", ["Fewest tiles first", "least"]),
    ("First deadline", "2027-01-13", ["2027-01-13", "13/01/2027", "1/13/27", "2027/1/13", 46400]),
    ("First deadline", "2027-01-13", ["Wed 13th Jan 27", "January 13, 2027", "13 Jan 2027 24:00"]),
    ("First deadline", "2027-04-03", [datetime(2027, 4, 3), "Saturday 03/04/2027"]),
    ("First deadline", "2027-09-05", ["the 5th of Sept 2027"]),
    ("First deadline", "2027-01-13T20:00:00", ["13 Jan 2027 at 8pm", "2027-01-13 20.00"]),
    ("First deadline", "2027-01-13T20:00:00", ["13.01.2027 20h", datetime(2027, 1, 13, 20)]),
    ("First deadline", "2027-01-13T12:00:00", ["13 Jan 2027 noon", "13 Jan 2027, 12 p.m."]),
    ("First deadline", "2027-01-13T20:00:00+00:00", ["2027-01-13T20:00Z", "13 Jan 2027 8pm UTC"]),
    ("First deadline", "2027-01-13T20:00:00+01:00", ["13 Jan 2027 20:00 GMT+1"]),
    ("First deadline", "2027-01-13T20:00:00-05:30", ["2027-01-13T20:00:00-05:30"]),
    ("Skip deadlines", ("2027-01-13", "2027-01-20"), ["2027-01-20 2027-01-13"]),
    ("Skip deadlines", ("2027-01-13", "2027-01-20"), ["2027-01-13 / 2027-01-20"]),
    ("Skip deadlines", ("2027-01-13", "2027-01-20"), ["Wed, Jan 13, 2027, 20 Jan 2027"]),
    ("Skip deadlines", (), ["none"]),
    ("Time zone", "Europe/London", ["Europe/London", "europe / london", "London", "UK"]),
    ("Time zone", "America/New_York", ["New York", "UTC-5 New York", "America/New_York (EST)"]),
    ("Time zone", "Europe/London", ["London (GMT)", "London, UTC+0", "UK time", "GMT London"]),
    ("Time zone", "Europe/Amsterdam", ["(UTC+01:00) Amsterdam, Berlin, Bern"]),
    ("Time zone", "Asia/Beirut", ["Beirut", "Beirut +2"]),
    ("Time zone", "UTC+5:30", ["UTC+5:30", "GMT +0530", "+05:30"]),
    ("Time zone", "UTC-3:30", ["UTC-3:30"]),
    ("Time zone", "UTC", ["UTC", "utc+0", "Etc/UTC", "(UTC)"]),
    ("Time zone", "Etc/GMT-1", ["UTC+1", "GMT +01:00", "Etc/GMT-1"]),
    ("Time zone", "Etc/GMT+1", ["UTC−1", "Etc/GMT+1"]),
]
REFUSED = [
    ("First deadline", "4 March 2027 or 3 April 2027", ["03/04/2027"]),
    ("First deadline", "could be", ["27-01-10"]),
    ("First deadline", "day, month and year", ["10 Jan", "Jan 2027", "2027-13-01", "next week"]),
    ("First deadline", "not a place", ["10 Jan 2027 20:00 BST", "10 Jul 2027 8pm GMT"]),
    ("First deadline", "range of hours", ["11 July 2027 7pm-10", "2027-07-11 10:00–12:00"]),
    ("First deadline", "range of hours", ["11 July 2027, 7 to 10pm", "11.7.2027 19h-22h"]),
    ("First deadline", "weekday does not fit", ["Monday 10 Jan 2027"]),
    ("First deadline", "no clock shows", ["10 Jan 2027 25:00"]),
    ("First deadline", "in the year 1927", [datetime(1927, 1, 10)]),
    ("Skip deadlines", "day, month and year", ["10-17 Jan 2027", "2027-01-10 to 2027-01-24"]),
    ("Time zone", "no time zone", ["UTC+5.5", "localtime", "UTC-13", "Europe/Londn"]),
    ("Turns", "from 1 to 100", [0, "0", 101, False, "5 weeks"]),
    ("Turns", "#REF!", [Broken("#REF!")]),
]


def each(table):
    return [(title, outcome, value) for title, outcome, values in table for value in values]


@pytest.mark.parametrize(("title", "expected", "value"), each(UNDERSTOOD), ids=ascii)
def test_understood(title, expected, value):
    typed = typed_with([title, value])
    assert problems(typed) == {}
    assert typed.today.setup.settings[title.lower().replace(" ", "_")] == expected


@pytest.mark.parametrize(("title", "cause", "value"), each(REFUSED), ids=ascii)
def test_refused(title, cause, value):
    [problem] = typed_with([title, value]).problems
    assert (problem.cell, problem.level) == ("Settings!B3", "error")
    assert cause in problem.message


@pytest.mark.parametrize("name", ["days per turns", "DAYS-PER-TURN:", "Days per turn (7)"])
def test_a_setting_may_be_named_loosely(name):
    assert typed_with([name, 3]).today.setup.settings["days_per_turn"] == 3


def test_a_setting_may_be_repeated_but_not_contradicted():
    assert problems(typed_with(["Turns", 3], ["Turns", "three"])) == {}
    assert problems(typed_with(["Turns", 3], ["Turns", 4])) == {"Settings!B4": "error"}


def test_above_the_header_a_misspelt_setting_is_an_error_and_a_title_is_not():
    above = [["Spring league", 2027], ["Adjacant roll", 3], ["Turns", 3]]
    typed = read(Settings=[*above, ["Setting", "Value"], ["Rules", "Joura"]])
    assert problems(typed) == {"Settings!A2": "error"}
    assert typed.today.setup.settings["turns"] == 3


def dated(rules, *rows):
    return read(
        CONQUEST if rules == "Conquest" else JOURA,
        Settings=[["Setting", "Value", "From turn"], ["Rules", rules], *rows],
        Board=None,
    )


def test_a_from_turn_gives_a_later_value_and_a_blank_one_is_the_default():
    rows = ["Most claims", 3], ["Most claims", 1, "Week 2"], ["Most claims", None, 4]
    setup = dated("Conquest", *rows, ["Idle turns", "never"], ["Turns", 6, 1]).today.setup
    assert [setup.settings[f] for f in ("most_claims", "idle_turns", "turns")] == [3, None, 6]
    assert [(row.value, row.from_turn) for row in setup.of(DatedSetting)] == [(1, 2), (None, 4)]


@pytest.mark.parametrize(
    ("rules", "rows", "cell", "level"),
    [
        ("Joura", [["Turns", 6, 3]], "C3", "error"),
        ("Conquest", [["Days per turn", 14, 3]], "C3", "error"),
        ("Conquest", [["Map", "hexes", 2]], "C3", "error"),
        ("Conquest", [["Move", 2, 3], ["Move", 1, 3]], "B4", "error"),
        ("Conquest", [["Move", 2, "soon"]], "C3", "error"),
        ("Joura", [["Adjacent roll", 5, "agreed at the pub"]], "C3", "error"),
    ],
)
def test_faults_in_a_from_turn(rules, rows, cell, level):
    assert problems(dated(rules, *rows)) == {f"Settings!{cell}": level}


def test_g5_a_turn_may_have_a_quorum_of_its_own(tmp_path):
    settings = "Setting | Value | From turn \n Rules | Joura \n Quorum percent | 0 | 2"
    club = Club(
        tmp_path / "club.xlsx", JOURA | {"Settings": f"{settings} \n Quorum percent | 50 | 3"}
    )
    club.run("--through", 1)
    assert [club.run()["turn"] for _ in range(2)] == [3, 3]
    assert "In turn 2 only – A turn closes when the organiser says." in club.text("Rules")
