"""Orders by mail: secret until their turn closes, and each carried out once."""

import io
import zipfile

import msgspec
import pytest

from tests.club import JOURA
from tests.clubs import FileClub

WON = "Opponent: Eve | Winner: me"


def routes(club):
    closed = club.campaign.history.closings[-1]
    return [(order["player"], order["route"]) for order in closed.entry.rows["Orders"]]


def test_a_title_of_both_tabs_goes_with_the_lines_beside_it(phones):
    phones.write("Ann", f"Targets: B2 | {WON}")
    phones.write("Bob", "Targets: B2 | Note: I am away next week.")
    phones.run("--no-mail")
    campaign = phones.club.campaign
    assert [game.cells["targets"] for game in campaign.history.mailed_games] == ["B2"]
    assert [order.player for order in campaign.replies_taken[0].orders] == ["Bob"]


def test_an_order_shows_only_in_its_players_answer(playing, audaan, home):
    phones = playing(audaan)
    tap = phones.order("Ann", route="sprint")
    phones.write("Eve", "Spend XP: 99 | Spend on: zeppelin")
    phones.write("Bob", "Route: zigzag")
    said = phones.run(command="check") + phones.run("--json")
    assert "sprint" in phones.told("Ann") and "zeppelin" in phones.told("Eve")
    assert "zigzag" in phones.told("Bob") and len(phones.letters) == 3

    seen = [said, str(tap), *(letter["subject"] for letter in phones.letters)]
    seen.append(msgspec.json.encode(audaan.campaign.record.entries).decode())
    for data in (file.read_bytes() for file in (audaan.path, *home.rglob("*")) if file.is_file()):
        if zipfile.is_zipfile(io.BytesIO(data)):
            archive = zipfile.ZipFile(io.BytesIO(data))
            data = b"".join(map(archive.read, archive.namelist()))
        seen.append(data.decode(errors="replace"))
    assert not [text for text in seen if "zeppelin" in text or "zigzag" in text]
    assert "sprint" not in said + str(tap)
    assert not audaan.status()["problems"]

    phones.run("--through", 1)
    assert ("Ann", "sprint") in [
        (o["player"], o.get("route"))
        for o in audaan.campaign.history.closings[1].entry.rows["Orders"]
    ]


@pytest.mark.parametrize(("stamp", "last"), [("17:00", "sprint"), ("19:00", "stay")])
def test_the_later_order_wins_by_mail_or_by_form(playing, make_club, stamp, last):
    form = f"Timestamp | Turn | Player | Route \n 2027-01-04 {stamp}:05 | 1 | Ann | stay"
    club = make_club("audaan", **{"Orders form": form})
    club.set("Time zone", "Asia/Tokyo")
    phones = playing(club)
    phones.write("Ann", "Route: sprint", at="2027-01-04T09:00Z")
    phones.run("--through", 1, "--no-mail")
    assert routes(phones.club)[-1] == ("Ann", last)
    phones.club.play(1, "Bob | Fay | Bob")
    phones.run("--from", 1, "--yes", "--no-mail", command="correct")
    assert routes(phones.club)[-1] == ("Ann", last)


def test_a_purchase_that_is_sent_twice_is_made_once(playing, audaan):
    phones = playing(audaan)
    phones.write("Ann", "Spend XP: 1 | Spend on: boots", at="2027-01-04T09:00Z")
    phones.write("Ann", "Route: stay | Spend XP: 1 | Spend on: Boots", at="2027-01-04T11:00Z")
    phones.run()
    assert "ordered that purchase already" in phones.told("Ann")
    assert sum(len(taken.orders) for taken in audaan.campaign.replies_taken) == 1


def test_a_live_draft_goes_by_mail(playing, make_club):
    club = make_club(Board="Tile \n A1 \n A2 \n A3 \n A4")
    club.set("Drafting", "live")
    phones, picks = playing(club), {}
    first = club.campaign.next_pick
    phones.order(first, draft_picks="A3")
    phones.run("--no-mail")
    phones.run("--yes", "--no-mail", command="reopen")
    phones.run("--no-mail")
    assert club.campaign.next_pick == first
    for tile in ("A4", "A2", "A1"):
        picks[tile] = club.campaign.next_pick
        phones.order(picks[tile], draft_picks=tile)
        phones.run()
    phones.run("--through", 0)
    assert club.campaign.state.owners.items() >= picks.items()


BANNERS = {
    "Settings": "Setting | Value \n Rules | Conquest \n Pairings | banners \n Banners | 2",
    "Players": JOURA["Players"],
    "Board": "Tile | Owner | Name \n A1 | Ann \n A2 | | Bridge \n A3 | Eve \n B1 | Bob \n B2 | Fay",
    "Claims": "Take | Where | Cost \n open | anywhere | stake",
    "Earnings": "For | Gives | Amount \n Kills | gold | 1 \n Painted | gold | 10",
    "Results": "Turn | Player | Opponent | Winner | Kills",
    "Orders": "Turn | Player | Move to | Painted \n 0 | Ann | A2 \n 0 | Bob | A2 \n 0 | Eve | A2",
}


def test_conquest_takes_partners_tallies_and_a_row_for_each_banner(playing, tmp_path):
    phones = playing(FileClub(tmp_path / "club.xlsx", BANNERS))
    phones.write(
        "Ann",
        "Score: 45 | Opponent score: 20 | Kills: 3 | Notes: Ask ann@home.example | Painted: 2 | "
        "Banner: 2 | Move to: B1 | Banner: 1 | Move to: fortify | Give up: A1",
    )
    phones.run()
    assert "Ann and Bob scored 45, and Eve 20. Kills 3. “Ask [address]”" in phones.told("Eve")
    assert "Painted" not in phones.told("Bob") and "Give up “A1”" in phones.told("Ann")
    report = phones.club.run("--through", 1)
    banners = [(b["tile"], b["fortified"]) for b in report["banners"] if b["player"] == "Ann"]
    assert banners == [("A2", True), ("B1", False)]
    assert "making 23 gold" in phones.club.text("Log")


def test_an_order_that_turns_faulty_holds_nothing(phones):
    phones.write("Ann", "Challenge next: Fay")
    phones.run()
    phones.club.type("Players", "E2", 0)
    assert "Turn 1 is closed" in phones.run("--through", 1, "--no-mail")


def test_an_order_that_the_rules_know_to_be_useless_is_answered_so(playing, tmp_path):
    phones = playing(FileClub(tmp_path / "club.xlsx", BANNERS))
    phones.write("Ann", "Banner: 7 | Move to: B1")
    phones.write("Bob", "Banner: 2 | Move to: B1")
    said = phones.run()
    assert "Ann has no banner 7" in phones.told("Ann") and "no banner" not in phones.told("Bob")
    assert "banner 7" not in said + phones.club.text("Problems") + phones.told("organiser")
