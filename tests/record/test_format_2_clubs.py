"""A workbook of every Conquest style, and a home folder, that format 2 wrote in mid-campaign.

They are never made again: clubs have theirs. If a test here fails, the change would break a
campaign in progress.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from sheets_sync.base import variables
from tests.clubs import MONDAY, FileClub
from tests.servers.smtp_fixtures import files_of

FROZEN = Path(__file__).parent / "format-2"
STYLES = ["alliances", "attacks", "banners", "empires", "expansion", "realms", "turf"]
AT_HOME = json.loads((FROZEN / "club" / "club.json").read_text())


@pytest.mark.parametrize("style", STYLES)
def test_each_style_opens_verifies_and_carries_on_with_the_same_dice(style, tmp_path, monkeypatch):
    """Turns 1 and 2 are closed, and turn 3's games are typed in."""
    club = FileClub(shutil.copy(FROZEN / "styles" / f"{style}.xlsx", tmp_path))
    frozen = json.loads((FROZEN / "styles" / f"{style}.json").read_text())
    assert frozen["status"].items() <= club.status().items()
    assert club.call("verify").exit_code == 0

    monkeypatch.setenv("CAMPAIGN_SECRET", (FROZEN / "secret").read_text())
    assert frozen["next turn"].items() <= club.run("--through", 3, "--now", MONDAY).items()
    events = club.campaign.record.entries[-1].events
    rolls = [[roll.purpose, list(roll.faces)] for event in events for roll in event.rolls]
    assert rolls == frozen["next rolls"]
    assert club.call("verify").exit_code == 0


@pytest.fixture
def at_home(tmp_path, home):
    """Joura with turn 1 closed, and Eve's letter and the post owed. A race shares its secret."""
    shutil.copytree(FROZEN / "club" / "home", home)
    for name in ("club", "race"):
        path = Path(shutil.copy(FROZEN / "club" / f"{name}.xlsx", tmp_path))
        # A workbook's folder is named after its path, which differs on every computer.
        (folder,) = home.glob(f"books/{name}-*")
        place = hashlib.sha256(bytes(path.resolve())).hexdigest()[:10]
        folder.rename(folder.with_name(f"{name}-{place}"))
    return FileClub(tmp_path / "club.xlsx")


def test_the_home_folder_keeps_its_variables(at_home):
    saved = variables.saved()
    assert saved[variables.MAIL_FROM] == "organiser@club.example"
    assert saved[variables.SMTP_PASSWORD] == "it's a back\\slash, ünd more"


def test_the_home_folder_sends_just_what_it_owes_and_keeps_its_channel(
    smtp, discord, at_home, monkeypatch
):
    monkeypatch.delenv(variables.DISCORD_URL)
    variables.save(variables.env_file(), {variables.DISCORD_URL: discord.url})
    report = at_home.run("--now", MONDAY, "--through", 1, mail=True)
    assert AT_HOME["status"].items() <= report.items()
    (message,) = smtp.take()
    assert (message.recipient, len(files_of(message))) == ("eve@club.example", 2)
    assert len(discord.take()) == 1

    report = at_home.run("--now", MONDAY, "--through", 2, mail=True)
    assert AT_HOME["next turn"].items() <= report.items()
    assert (len(smtp.take()), len(discord.take())) == (5, 1)
    assert at_home.call("verify").exit_code == 0


def test_the_home_folder_still_notices_a_stale_copy(at_home, home):
    shutil.copy(min(home.glob("books/club-*/backups/*-turn-1.xlsx")), at_home.path)
    assert "older" in at_home.run(status=1)["problems"][0]["message"]


def test_the_home_folder_corrects_with_the_same_dice(at_home):
    for winner in ("draw", "Ann"):
        at_home.type("Results", "D2", winner)
        assert at_home.call("correct", "--from", 1, "--yes", "--no-mail").exit_code == 0
    assert AT_HOME["status"].items() <= at_home.status().items()
    assert AT_HOME["next turn"].items() <= at_home.run("--through", 2, "--now", MONDAY).items()


def test_handing_over_names_the_campaign_that_shares_the_secret(at_home):
    assert "the same secret rolls the dice of race," in at_home.call("secret").output


@pytest.mark.parametrize("name", ["what-if.xlsx", "desktop/club.xlsx"])
def test_a_copy_sends_nothing_even_before_the_original_is_run_again(smtp, at_home, name):
    variables.save(variables.env_file(), {variables.DISCORD_URL: ""})
    (at_home.path.parent / "desktop").mkdir()
    copy = FileClub(shutil.copy(at_home.path, at_home.path.parent / name))
    assert f"is a copy of {at_home.path}" in copy.call("run", "--through", 2).output
    assert smtp.take() == []
    at_home.run("--through", 2, mail=True)
    assert len(smtp.take()) == 6


@pytest.mark.parametrize("name", ["spring.xlsx", "games/spring.xlsx"])
def test_a_workbook_that_is_moved_before_it_is_run_again_carries_on(smtp, at_home, name):
    variables.save(variables.env_file(), {variables.DISCORD_URL: ""})
    (at_home.path.parent / "games").mkdir()
    FileClub(at_home.path.rename(at_home.path.parent / name)).run("--through", 2, mail=True)
    assert len(smtp.take()) == 6


def test_one_whose_original_cannot_be_found_is_a_copy_until_it_is_made_real(smtp, at_home, home):
    variables.save(variables.env_file(), {variables.DISCORD_URL: ""})
    (folder,) = home.glob("books/club-*")
    folder.rename(folder.with_name("club-0123456789"))
    assert "was run here as club" in at_home.call("run", "--through", 1).output
    assert smtp.take() == []
    at_home.run("--real", "--through", 2, mail=True)
    assert len(smtp.take()) == 6
