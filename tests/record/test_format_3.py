"""Workbooks and a home folder that format 3 wrote in mid-campaign. They are never made again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.clubs import MONDAY, FileClub
from tests.servers.imap_fixtures import message
from tests.servers.smtp_fixtures import files_of

FROZEN = Path(__file__).parent / "format-3"


def expected(name):
    return json.loads((FROZEN / f"{name}.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["joura", "audaan", "banners", "saga"])
def test_it_opens_verifies_and_carries_on_with_the_same_dice(name, tmp_path, monkeypatch):
    """Turn 1 was corrected, and turn 3's games are typed in. The first two had a late game."""
    club, frozen = FileClub(shutil.copy(FROZEN / f"{name}.xlsx", tmp_path)), expected(name)
    assert club.rows("Record")[2] == ["format:3"]
    assert frozen["status"].items() <= club.status().items()
    assert club.call("verify").exit_code == 0

    monkeypatch.setenv("CAMPAIGN_SECRET", (FROZEN / "secret").read_text())
    assert frozen["next turn"].items() <= club.run("--through", 3, "--now", MONDAY).items()
    events = club.campaign.record.entries[-1].events
    rolls = [[roll.purpose, list(roll.faces)] for event in events for roll in event.rolls]
    assert rolls == frozen["next rolls"]


def test_the_home_folder_keeps_its_secret_contacts_picture_replies_and_owed_mail(
    imap, smtp, home, tmp_path
):
    """Fay has mailed a win and a secret target, Bob is owed word of it, and Ann has her letter."""
    shutil.copytree(FROZEN / "club" / "home", home)
    club = FileClub(shutil.copy(FROZEN / "club" / "club.xlsx", tmp_path))
    frozen = expected("club/club")
    assert frozen["status"].items() <= club.run("--through", 1, "--now", MONDAY, mail=True).items()
    assert [letter.recipient for letter in smtp.take()] == ["bob@club.example"]

    imap.deliver(message("Re: " + frozen["Ann's subject"], "Opponent: Fay\nWinner: me"))
    report = club.run("--through", 2, "--now", MONDAY, mail=True)
    assert frozen["next turn"].items() <= report.items()
    assert ("Fay", "B1") in [(each["player"], each["tile"]) for each in report["conquests"]]
    attached = [name for letter in smtp.to("eve@club.example") for name in files_of(letter)]
    assert any(name.endswith("map.jpeg") for name in attached)
