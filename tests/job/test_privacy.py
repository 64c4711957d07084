"""What goes to players holds nobody's address or Discord id but their own."""

import re
import zipfile
from io import BytesIO

import openpyxl
import pytest

from tests.clubs import FIRST_DEADLINE, MONDAY, FileClub, recipients
from tests.record.forging import as_json
from tests.servers.smtp_fixtures import files_of, html_of, text_of

PLAYERS = [
    ["Player", "Side", "Email", "Discord"],
    ["Ann", "North", "ann@club.example"],
    ["Bob", "North", "bob@club.example", "123456789012345678"],
    ["Eve", "South", "eve at home", "evey#1234"],
    ["Fay", "South", "fay@club.example"],
]
PRIVATE = ("bob@club.example", "fay@club.example", "123456789012345678", "eve at home", "evey#1234")


def workbook_of(message):
    return next(data for name, data in files_of(message).items() if name.endswith(".xlsx"))


def inside(workbook):
    with zipfile.ZipFile(BytesIO(workbook)) as archive:
        return "".join(archive.read(part).decode() for part in archive.namelist())


@pytest.mark.parametrize("kind", ["xlsx", "google"])
def test_a_players_mail_has_no_other_address_and_the_organisers_has_all(
    make_club, smtp, tmp_path, kind
):
    club = make_club("joura", kind, Players=PLAYERS, Kitty="Paid \n fay@club.example")
    club.play(1, "Ann | Eve | Ann")
    club.run("--through", 1, mail=True)
    (letter,) = smtp.to("ann@club.example")
    copy = FileClub(tmp_path / "copy.xlsx")
    copy.path.write_bytes(workbook_of(letter))
    record = str(as_json(copy.campaign.record))
    sent = "".join([text_of(letter), html_of(letter), inside(workbook_of(letter)), record])
    assert [text for text in PRIVATE if text in sent] == []
    assert copy.call("verify").exit_code == 0
    assert copy.status()["owners"] == club.status()["owners"]
    whole = inside(workbook_of(smtp.to(smtp.organiser)[0]))
    assert all(text in whole for text in PRIVATE)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_BYTES_IN_ALL"])
def test_past_a_limit_only_players_get_a_workbook_that_is_cut_down(joura, smtp, monkeypatch, limit):
    monkeypatch.setattr(f"sheets_sync.job.mailings.{limit}", 1000)
    joura.run(mail=True)
    players, organisers = (
        set(openpyxl.load_workbook(BytesIO(workbook_of(smtp.messages[place]))).sheetnames)
        for place in (0, -1)
    )
    assert players == {"Map", "Standings", "This turn"}
    assert organisers > players | {"Players", "Record"}
    assert "too large to mail" in text_of(smtp.messages[0])


def test_a_secret_fault_is_told_once_to_its_player_and_the_organiser_alone(
    audaan, smtp, discord, tmp_path
):
    rows = "Turn | Player | Route | Push back \n 1 | Ann | 15 77 \n 1 | Bob | | Bbbq, Eve"
    orders = FileClub(tmp_path / "orders.xlsx", {"Orders": rows})
    audaan.set("First deadline", FIRST_DEADLINE)
    for now in (MONDAY, "2027-01-10T08:00Z", "2027-01-10T09:00Z"):
        audaan.call("run", "--orders", orders.path, "--now", now)
    for word, player in (("77", "ann"), ("Bbbq", "bob")):
        knowing = [
            message for message in smtp.messages if re.search(rf"\b{word}\b", _said(message))
        ]
        assert recipients(knowing) == [f"{player}@club.example", smtp.organiser]
    assert "Your order with Turn 1" in text_of(smtp.to("bob@club.example")[1])
    assert "Orders are secret" in discord.posts[0].text
    assert [post.text.count("Bbbq") for post in discord.posts] == [0, 0]
    assert "push-back has" not in text_of(smtp.to("eve@club.example")[-1])


def _said(message):
    """The text of a letter, up to any list of corners that it gives its reader."""
    return text_of(message).partition("Where you stand")[0]
