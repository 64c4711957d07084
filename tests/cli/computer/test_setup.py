"""`campaign setup`, with its answers piped in."""

import os
from datetime import date
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from sheets_sync.base import variables
from sheets_sync.base.errors import Unusable
from sheets_sync.cli.computer import accounts, questions, setup
from tests.club import call
from tests.clubs import FileClub, SheetClub, recipients, secret_file
from tests.phones import buttons_of

NEXT_YEAR = date.today().year + 1
RACE = ("audaan", "", "Ann, Bob", f"{NEXT_YEAR}-01-10")


@pytest.fixture(autouse=True)
def laptop(linux, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def forget(monkeypatch):
    """The servers' fixtures set the variables that a new organiser has yet to give."""

    def unset(*kept):
        for name in set(variables.NAMES) - set(kept):
            monkeypatch.delenv(name, raising=False)

    return unset


def set_up(*answers, book=()):
    result = call("setup", *book, input="".join(f"{answer}\n" for answer in answers))
    assert result.exit_code == 0, result.output
    return result.output


def test_from_nothing_to_a_campaign_that_runs_by_itself(smtp, imap, discord, forget, linux, home):
    forget()
    output = set_up(
        *("1", "Winter War", "North, South", "Ann ann@club.example, Bob", "Eve, Fay"),
        *(f"10 Jan {NEXT_YEAR} 8pm", "n", ""),
        *(smtp.organiser, f"127.0.0.1:{smtp.port}", smtp.password, "y", imap.url),
        *(discord.url, "", "y", "y"),
    )
    club = FileClub("winter-war.xlsx")
    report = club.status()
    assert (report["turn"], list(report["scores"])) == (1, ["North", "South"])
    assert report["deadline"].startswith(f"{NEXT_YEAR}-01-10T20:00")
    assert recipients(smtp.messages) == ["ann@club.example", smtp.organiser]
    assert (len(discord.posts), linux.entries()) == (1, 1)
    assert "I won" in dict(buttons_of(smtp.to("ann@club.example")[0]))
    assert smtp.password not in output and discord.token not in output
    for folder in (home, club.book_folder.path):
        assert (folder / "campaign.env").stat().st_mode & 0o777 == 0o600

    def everything():
        files = (club.path, secret_file(home), home / "campaign.env", linux.crontab)
        return [file.read_bytes() for file in files], variables.saved(club.book_folder.path)

    before = everything()
    assert "scheduled already" in set_up(book=[club.path])
    assert "stays as it is" in set_up("2", "Winter War", "", "", "n", "", "y")
    assert everything() == before


def test_skipping_everything_changes_nothing(tmp_path):
    before = set(tmp_path.rglob("*"))
    set_up()
    set_up(*[""] * 20)
    assert set(tmp_path.rglob("*")) == before


def test_a_workbook_with_no_players_is_made_but_not_started(linux):
    output = set_up("empires")
    assert FileClub("conquest.xlsx").status()["phase"] == "setup"
    assert "campaign setup conquest.xlsx" in output
    assert linux.entries() == 0


@pytest.mark.parametrize(("style", "phase"), [("empires", "open"), ("realms", "setup")])
def test_a_picture_is_asked_for_and_its_territories_are_placed_before_the_start(style, phase):
    Image.new("RGB", (80, 60), "tan").save("our map.png")
    answers = (style, "", "Ann, Bob", "", "n", "", "", "")
    output = set_up(*answers, "conquest.xlsx", "'our map.png'", "y")
    assert "conquest.xlsx is not a PNG, JPEG or WebP picture" in output
    assert FileClub("conquest.xlsx").status()["phase"] == phase
    assert Path("conquest-pins.html").exists() == (style == "realms")
    assert "The picture's file" not in set_up(book=["conquest.xlsx"])


def test_your_own_rules_are_pointed_to_before_the_offer_to_start():
    output = set_up("empires", "", "Ann, Bob", "", "n", *[""] * 8)
    assert 0 < output.find("own-rules.md") < output.find("Start it now?")


def test_some_other_file_is_never_overwritten(tmp_path):
    shopping = FileClub("audaan.xlsx", {"Shopping": "Dice | 12"})
    before = shopping.snapshot()
    set_up(*RACE, "n", "", "race")
    assert shopping.snapshot() == before
    assert FileClub("race.xlsx").status()["rules"] == "audaan"


def test_an_answer_that_does_not_work_is_asked_again_and_not_saved(smtp, forget):
    forget()
    account = (smtp.organiser, smtp.url)
    set_up("", "", "me@hotmail.co.uk", "me", *account, "wrong", "n")
    assert variables.saved() == {}
    set_up("", "", *account, "wrong", "n", *account, smtp.password)
    assert variables.saved()[variables.SMTP_PASSWORD] == smtp.password
    assert smtp.messages == []


@pytest.mark.parametrize(
    ("address", "outgoing", "incoming"),
    [
        ("club@Gmail.com", "smtp://smtp.gmail.com", "imaps://imap.gmail.com"),
        ("club@icloud.com", "smtp://smtp.mail.me.com", "imaps://club@imap.mail.me.com"),
        ("club@fastmail.com", "smtps://smtp.fastmail.com:465", "imaps://imap.fastmail.com"),
    ],
)
def test_a_usual_provider_takes_an_address_a_password_and_one_yes(
    monkeypatch, address, outgoing, incoming
):
    for trial, name in (("try_mail", variables.SMTP_URL), ("try_replies", variables.IMAP_URL)):
        monkeypatch.setattr(
            accounts, trial, partial(os.environ.get, name)
        )  # and connect to nothing
    assert "opens only those messages" in " ".join(
        set_up("", "", address, "a password", "y").split()
    )
    saved = variables.saved()
    assert (saved[variables.SMTP_URL], saved[variables.IMAP_URL]) == (outgoing, incoming)
    set_up("", "", "y", "other@yahoo.com", "another", "n")
    assert variables.saved()[variables.IMAP_URL] == ""


def test_a_second_campaign_stays_out_of_the_first_ones_channel(
    joura, audaan, start_discord, forget
):
    first, second = start_discord(), start_discord()
    forget()
    variables.save(variables.env_file(), {variables.DISCORD_URL: first.url})
    joura.run(mail=True)
    assert len(first.take()) == 1

    set_up(*RACE, "n", "", "", "n", "", "", "y")
    set_up("", "n", second.url, "", "y", book=[audaan.path])
    assert (len(first.posts), len(second.take())) == (0, 1)
    assert FileClub("audaan.xlsx").status()["turn"] == 1

    set_up(book=[joura.path])
    joura.run("--through", 1, mail=True)
    assert (len(first.posts), len(second.posts)) == (1, 0)


def test_a_google_sheet_is_filled_and_its_key_is_kept(google, sheet, forget):
    forget(variables.SHEETS_URL)
    output = set_up(*RACE, "y", "nowhere.json", f"'{google.key_file}'", sheet.url, "", "", "", "y")
    assert "as an Editor, with " in output
    google.key_file.unlink()
    assert SheetClub(google, sheet).status()["turn"] == 1
    assert os.stat(variables.saved()[variables.KEY_FILE]).st_mode & 0o777 == 0o600  # noqa: PTH116


def test_a_campaign_whose_secret_is_elsewhere_is_not_scheduled(timed, home, linux):
    secret_file(home).unlink()
    assert "--add" in set_up("", "", "", "y", book=[timed.path])
    assert (linux.entries(), list(home.glob("secrets/*"))) == (0, [])


@pytest.mark.parametrize(
    "typed",
    [
        "Ann Lee ann@club.example, Bob",
        "Ann Lee <ann@club.example>; Bob;",
        "Ann Lee(ann@club.example),Bob",
        "Ann Lee, ann@club.example, Bob",
    ],
)
def test_players_are_read_as_people_list_them(typed):
    expected = [{"Player": "Ann Lee", "Email": "ann@club.example"}, {"Player": "Bob"}]
    assert setup.read_players("", [], typed) == expected


@pytest.mark.parametrize(
    "typed", ["Ann ann@club", "ann@club.example", "Ann a@club.example Bob", "Bob, EVE", "x" * 61]
)
def test_a_slip_among_the_players_is_refused(typed):
    with pytest.raises(Unusable):
        setup.read_players("", [{"Player": "Eve"}], typed)


@pytest.mark.parametrize(
    "typed", ["my key.json", "'my key.json'", '"my key.json"', r"my\ key.json"]
)
def test_a_dragged_file_is_found(typed):
    assert questions.as_path(typed) == "my key.json"
