"""A marker is planted wherever an organiser can type, and only those on the list may get out."""

import re
from datetime import datetime
from html import unescape

import pytest
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName

from tests.books.xlsx.workbooks import unzipped
from tests.club import call
from tests.clubs import JUST_AFTER, MONDAY, FileClub, SheetClub
from tests.record.forging import as_json
from tests.servers.smtp_fixtures import files_of, html_of, text_of

MAY_GO = {
    *("MKname", "MKshort", "MKalias", "MKnotes", "MKtile"),
    *("MKdispatchpast", "MKdispatchopen", "MKreasonpast"),
}
DISCORD_ID = "123456789012345678"


def tabs(rules):
    """Each address has a marker too. Whosever it is, none may go."""
    is_race = rules == "Au'daan"
    change = "add xp | 1" if is_race else "give tile | A2"
    return {
        "Settings": f"""
            MKsettingstitle
            Setting       | Value                       | What it does
            Rules         | {rules}                     | MKhelp
            Campaign name | MKname of MKorg@club.example
            Turns         | 3
        """,
        "Players": [
            ["MKplayerstitle"],
            ["Player", "Side", "Email", "Discord", "Short name", "Aliases", "MKphone"],
            ["Ann", "North", "ann@club.example", None, "MKshort", "MKalias, MKann@work.example"],
            ["Bob", "North", "MKbob@club.example", DISCORD_ID, None, None, "MKnumber"],
            ["Eve", "South", "MKeve at home", "MKeve#1234"],
            ["Fay", "South"],
        ],
        "Results": f"""
            Turn | Player | Opponent | Winner | Notes | MKpaid
            1 | MKann@work.example | Eve | Ann | MKnotes MKshop@town.example | MKowes
            1 | Bob | Fay | Fay | <@{DISCORD_ID}> MKbob@club.example
            1 | Fay | MKwho@town.example | Fay
        """,
        "Adjustments": f"""
            Turn  | Player | Change | Value        | Reason                           | MKwhy
            1     | Ann    | {change}              | MKreasonpast MKref@town.example  | MKaside
            2     | Ann    | {change}              | MKreasonopen
            3     | Ann    | {change}              | MKreasonlater
            3     | Ann    | MKchangelater | 1
        """,
        "Dispatches": """
            Turn   | Text                              | MKdraft
            1      | MKdispatchpast MKbob@club.example | MKunsent
            2      | MKdispatchopen
            3      | MKdispatchlater
            MKsoon | MKdispatchundated
        """,
        "Dice": "Turn | Roll | For | Dice \n 3 | MKrolllater | Ann | 6",
        "MKkitty": "Who | Owes \n Ann | MKdebt",
        "MKplot": "MKambush",
    }


def hide_more(workbook):
    workbook["MKplot"].sheet_state = "hidden"
    players = workbook["Players"]
    players["A3"].comment = Comment("MKcomment", "MKauthor")
    players["A4"].hyperlink = "mailto:MKlink@club.example"
    players["J3"] = '=HYPERLINK("https://MKformula.example")'
    players.oddFooter.left.text = "MKfooter"
    workbook.defined_names["MKdefined"] = DefinedName("MKdefined", attr_text='"MKvalue"')
    workbook.properties.creator = "MKcreator"


def markers(*texts):
    return set(re.findall(rf"MK[a-z]+|{DISCORD_ID}", unescape(" ".join(texts))))


def inside(workbook):
    """Every part of the file, less the Record's base64, in which any letters can turn up."""
    return re.sub(r"(entry|more):[\w+/=]+", "", b" ".join(unzipped(workbook).values()).decode())


@pytest.mark.parametrize(
    ("rules", "kind"), [("Joura", "xlsx"), ("Au'daan", "google"), ("Conquest", "xlsx")]
)
def test_only_what_is_on_the_list_gets_out(request, tmp_path, smtp, discord, rules, kind):
    club = FileClub(tmp_path / "club.xlsx", tabs(rules))
    if rules != "Au'daan":
        club.add("Board", "Tile | Owner | Name | MKloot (own)", "A1 | Ann | MKtile | MKtreasure")
        club.add("Board", "A2 | Bob", "A3 | Eve", "B1 | Fay", "B2")
    if rules == "Conquest":
        club.add("Claims", "Take | Where | MKhouse (own)", "loser's | adjacent | MKrule")
    club.edit(hide_more)
    if kind == "google":
        google = request.getfixturevalue("google")
        club = SheetClub(google, google.upload(club.path))
    club.call("contact", "Fay", "MKfay@club.example")
    assert club.run("--through", 1, "--skip-errors", "--now", MONDAY, mail=True)["turn"] == 2
    club.type("Results", "D2", "draw")
    assert club.call("correct", "--from", 1, "--yes", "--skip-errors").exit_code == 0

    said = [post.text for post in discord.posts] + [club.call("news").output]
    for letter in smtp.to("ann@club.example"):
        workbooks = (data for name, data in files_of(letter).items() if name.endswith(".xlsx"))
        said += [letter["Subject"], text_of(letter), html_of(letter), *map(inside, workbooks)]
    for name in ("chronicle.html", "copy.xlsx"):
        assert club.call("export", tmp_path / name).exit_code == 0
    copy = FileClub(tmp_path / "copy.xlsx")
    chronicle = re.sub(r'"data:[^"]*"', "", (tmp_path / "chronicle.html").read_text())
    said += [chronicle, inside(copy.path.read_bytes()), str(as_json(copy.campaign.record))]
    assert markers(*said) == MAY_GO - ({"MKtile"} if rules == "Au'daan" else set())

    assert copy.call("verify").exit_code == 0
    assert copy.status() | {"problems": []} == club.status() | {"problems": []}
    assert "Something that only the organiser sees" in copy.text("Problems")
    whole = call("export", club.path, tmp_path / "whole.xlsx", "--whole")
    assert "give it to no player" in whole.output
    kept = markers(inside((tmp_path / "whole.xlsx").read_bytes()))
    assert {"MKambush", "MKnumber", "MKbob", "MKdispatchlater"} <= kept


def test_an_overdue_error_in_the_organisers_own_column_is_not_quoted_in_the_chat(timed, discord):
    timed.play(1, "Ann | Eve | Ann", "Bob | Fay | Fay")
    timed.type("Board", "E1", "MKloot")
    timed.type("Board", "E2", "MKtreasure")
    timed.run("--now", JUST_AFTER, mail=True, status=1)
    (post,) = discord.posts
    assert ("only the organiser sees" in post.text, markers(post.text)) == (True, set())


def test_the_players_copy_keeps_a_forms_time_stamps_but_not_its_addresses(audaan, tmp_path):
    audaan.add("Results form", "Timestamp | Email Address | Turn | Player | Opponent | Winner")
    sent = datetime(2027, 1, 5, 21, 30, 15)
    outsider = "Outsider Zed MKzed@town.example"
    audaan.add("Results form", [sent, "ann@club.example", 1, "Ann", outsider, "Ann"])
    audaan.run("--through", 1)
    audaan.call("export", tmp_path / "copy.xlsx")
    copy = FileClub(tmp_path / "copy.xlsx")
    assert copy.rows("Results form")[1][:3] == [sent, 1, "Ann"]
    assert markers(inside(copy.path.read_bytes())) == set()
    assert (audaan.status()["problems"], copy.status()["problems"]) == ([], [])


def test_a_name_may_not_be_an_address(joura):
    joura.add("Players", "Gus gus@club.example | South")
    (problem,) = joura.run(status=1)["problems"]
    assert (problem["cell"], "gus@" in problem["message"]) == ("Players!A6", False)


def test_an_older_entry_keeps_its_digest_but_none_of_its_addresses_is_repeated(
    joura, monkeypatch, tmp_path
):
    joura.add("Adjustments", "Turn | Player | Change | Value | Reason")
    joura.add("Adjustments", "1 | Ann | give tile | B4 | Ask shop@town.example")
    with monkeypatch.context() as earlier:
        earlier.setattr("sheets_sync.base.addresses._HINT", re.compile("never found"))
        joura.through(1)
    assert "shop@town.example" in str(as_json(joura.campaign.record))
    assert joura.run("--through", 1)["problems"] == []

    joura.type("Results", "D2", "draw")
    assert joura.call("correct", "--from", 0, "--yes", "--no-mail").exit_code == 0
    assert "shop@" not in str(as_json(joura.campaign.record)[-1]) + joura.text("Log")
    assert joura.call("verify").exit_code == 0
