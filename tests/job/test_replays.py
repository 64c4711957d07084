"""Whole campaigns, typed in week by week. Each .json is a recording of how its campaign ends."""

import json
import tomllib
from pathlib import Path

import pytest

from tests.club import table
from tests.clubs import standing

CAMPAIGNS = Path(__file__).parent / "campaigns"


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "kind"), [("joura", "xlsx"), ("joura", "google"), ("audaan", "xlsx")]
)
def test_a_whole_campaign_ends_the_same_in_either_kind_of_book(make_club, same_dice, rules, kind):
    tabs = tomllib.loads((CAMPAIGNS / f"{rules}.toml").read_text())
    header, *games = table(tabs["Results"])
    club = make_club(rules, kind, **tabs | {"Board": [], "Results": [header]})
    report = club.run()
    for turn in sorted({game[0] for game in games}):
        assert (report["turn"], report["winners"]) == (turn, [])
        assert report["phase"] == ("open" if turn <= 5 else "playoff")
        club.add("Results", *(game for game in games if game[0] == turn))
        report = club.run()
    assert standing(report) == json.loads((CAMPAIGNS / f"{rules}.json").read_text())
    assert club.call("verify").exit_code == 0
