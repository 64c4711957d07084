"""Handing a campaign over, by following the advice word for word."""

import re
import shlex
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

from sheets_sync.books.folder import private_files
from tests.club import call


@pytest.fixture
def handed_over(audaan, tmp_path, monkeypatch):
    """The secret's file of a campaign that began on another computer."""
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("CAMPAIGN_HOME", str(tmp_path / "other computer"))
        audaan.run()
        return Path(re.search("is in (.*)", audaan.call("secret").stdout)[1])


def follow_advice(club, **blanks):
    refusal = club.call("run")
    assert refusal.exit_code == 2
    words = shlex.split(re.search(r"`campaign ([^`]* --add [^`]*)`", refusal.output)[1])
    result = call(*(blanks.get(word, word) for word in words))
    assert result.exit_code == 0, result.output


def test_a_second_campaign_is_taken_over_and_the_first_goes_on(joura, audaan, handed_over):
    joura.run()
    follow_advice(audaan, FILE=handed_over)
    for club in (joura, audaan):
        assert club.through(1)["turn"] == 2
        assert "new secret" not in club.text("Log")


def test_one_file_passes_on_the_secret_contacts_and_picture_and_nothing_of_another(
    joura, audaan, smtp, tmp_path, monkeypatch
):
    Image.new("RGB", (80, 60), "tan").save(tmp_path / "map.png")
    monkeypatch.chdir(tmp_path)
    for club, address in ((joura, "ann@joura.example"), (audaan, "ann@race.example")):
        club.call("contact", "Ann", address)
        club.run()
    assert joura.call("picture", tmp_path / "map.png").exit_code == 0
    picture = private_files(joura.book_folder.path)["picture/picture.jpeg"]
    said = joura.call("secret").stdout
    file = Path(re.search("is in (.*)", said)[1])
    assert ("Take care" in said, b"race.example" in file.read_bytes()) == (False, False)

    monkeypatch.setenv("CAMPAIGN_HOME", str(tmp_path / "other computer"))
    assert audaan.call("secret", "--add", file).exit_code == 2
    follow_advice(joura, FILE=file)
    joura.run("--through", 1, mail=True)
    assert len(smtp.to("ann@joura.example")) == 1
    assert private_files(joura.book_folder.path)["picture/picture.jpeg"] == picture
    assert audaan.call("run").exit_code == 2


def test_only_its_own_kinds_of_file_are_unpacked(audaan, handed_over, home):
    with ZipFile(handed_over, "a") as archive:
        for name in ("campaign.env", "picture/../memo.json", "picture/deeper/map.png"):
            archive.writestr(name, "stray")
    follow_advice(audaan, FILE=handed_over)
    assert not any(b"stray" in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_an_older_campaigns_bare_secret_is_added_or_brought_back(joura, home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setenv("CAMPAIGN_SECRET", "as an earlier version made it")
        joura.run()
    (home / "secret").write_text("as an earlier version made it\n")
    joura.through(1)
    (home / "secret").write_text("copied over it")
    follow_advice(joura)
    assert joura.through(2)["turn"] == 3


def test_a_campaign_that_cannot_start_makes_no_secret(joura, home):
    joura.set("Turns", "many")
    joura.run(status=1)
    assert list(home.glob("secret*")) == []


def test_a_wrong_file_is_not_added(audaan, handed_over, home):
    assert audaan.call("secret", "--add", audaan.path).exit_code == 2
    assert audaan.call("secret").exit_code == 2
    assert not home.exists()


def test_a_campaign_that_has_not_started_needs_none(joura):
    assert "any computer" in joura.call("secret").output
