"""Whatever is typed, the outcome is a value or a problem, and never a traceback."""

import json
import tempfile
from datetime import datetime
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheets_sync import rulesets
from sheets_sync.books.table import Broken, Percent
from sheets_sync.schema.text import Unreadable
from tests.club import AUDAAN, JOURA, Club, table
from tests.reading.typist import CONQUEST, context

BASES = {"joura": JOURA, "audaan": AUDAAN, "conquest": CONQUEST}
WORDS = [
    *("Ann", "Eve", "Bob", "Outsider", "draw", "North", "A1", "B2", "D4", "pass", "River", "all"),
    *("Turn", "Player", "none", "yes", "sprint", "Spaceport", "counter", "effect", "apocalypse"),
    *("give tile", "move to", "add xp", "draft order", "challenge order", "Jan", "Sun", "pm"),
    *("UTC", "k", "0", "1", "2", "3", "6", "15", "2027", "99999", "٣", "²", "½", "①"),
    *(
        "Old Ford",
        "Keep",
        "gold",
        "claims",
        "army points",
        "win",
        "by",
        "within",
        "D6",
        "x",
        "stake",
    ),
    *(
        "won",
        "bye",
        "Total",
        "Fort",
        "hold",
        "add",
        "capture",
        "open",
        "anywhere",
        "2027-01-05 19:30",
    ),
]
PHRASES = st.lists(st.sampled_from([*WORDS, *" ,.-+:/()=%#\n"]), min_size=1, max_size=7).map(
    "".join
)
FINITE = st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.one_of(
    PHRASES,
    st.text(min_size=1),
    st.integers(),
    FINITE,
    FINITE.map(int),
    st.booleans(),
    st.datetimes(),
    st.times(),
    FINITE.map(Percent),
    st.sampled_from([Broken(None), Broken("#N/A")]),
)
CELLS = st.one_of(
    st.none(),
    st.sampled_from(WORDS),
    PHRASES,
    st.integers(-1, 100),
    st.sampled_from([True, False, 3.4, "=A1", "#N/A", datetime(2027, 3, 4)]),
)
TO_THE_LEFT = [
    {"opponent": " Outsider Tim", "roll": "counter", "change": "give tile"},
    {"roll": "challenge order", "change": "move to", "turn": 2},
    {"roll": "effect", "change": "add xp"},
    {"roll": "apocalypse"},
    {"roll": "capture", "change": "add", "gives": "army points", "player": ("Ann", "Bob")},
]


@pytest.mark.long
@pytest.mark.parametrize("key", BASES)
def test_every_reader_gives_a_value_that_can_be_recorded_or_a_refusal(key):
    ruleset = rulesets.load(key)
    columns = [column for tab in ruleset.tabs_by_row.values() for column in tab.columns]
    kinds = {declared.kind for declared in (*columns, *ruleset.all_settings)} - {None}
    contexts = [context(**row) for row in TO_THE_LEFT]

    @settings(max_examples=120)
    @given(VALUES, st.sampled_from(contexts))
    def check(value, beside):
        for kind in kinds:
            try:
                assert msgspec.json.encode(kind.read(value, beside))
            except Unreadable as fault:
                assert fault.message and fault.remedy

    check()


@st.composite
def typed_over(draw, key):
    """A sound campaign, with a few rows of anything added."""
    ruleset = rulesets.load(key)
    tabs = {title: table(rows) for title, rows in BASES[key].items()}
    for tab in draw(st.lists(st.sampled_from(list(ruleset.tabs_by_row.values())), max_size=3)):
        rows = tabs.setdefault(tab.title, [[column.title for column in tab.columns]])
        sound_start = draw(st.sampled_from([[], [0, "Ann"], [1, "Ann"], [1, "Ann", "Eve", "Ann"]]))
        row = sound_start + draw(st.lists(CELLS, max_size=len(rows[0]) + 4))
        rows.insert(draw(st.integers(0, len(rows))), row)
    if setting := draw(st.none() | st.sampled_from(ruleset.all_settings)):
        tabs["Settings"].append([setting.title, draw(CELLS), draw(st.none() | CELLS)])
    return tabs


@pytest.mark.long
@pytest.mark.parametrize("key", BASES)
@settings(max_examples=14)
@given(data=st.data())
def test_a_run_closes_the_turn_or_says_what_to_mend(key, data, tmp_path):
    club = Club(Path(tempfile.mkdtemp(dir=tmp_path)) / "club.xlsx", data.draw(typed_over(key)))
    result = club.call("run", "--through", 1, "--skip-errors", "--no-mail", "--json")
    report = json.loads(result.stdout)
    if result.exit_code == 0:
        assert report["turn"] == 2 or report["phase"] == "finished"
    else:
        assert result.exit_code == 1
        assert any(problem["level"] == "error" for problem in report["problems"])
