"""Reading through real books and a real history."""

from datetime import datetime

from tests.club import JOURA, Club, cells
from tests.servers.sheets.entering import Chip


def test_a_google_sheet_shows_its_strikes_chips_and_time_stamps(make_club):
    club = make_club("audaan", "google")
    club.type("Players", "C2", Chip("Ann Smith", "smith@club.example"))
    club.run("--through", 0)
    club.add("Results", "1 | Ann | Eve | won", "1 | Bob | Fay | Bob")
    club.add("Orders form", "Zeitstempel | Turn | Player | Route")
    club.add("Orders form", [datetime(2027, 1, 6, 8), 1, "Ann", "15"])
    club.add("Orders form", [datetime(2027, 1, 5, 8), 1, "Ann", "stay"])
    club.sheet.strike("Results", "D3", 0, 1)
    assert cells(club.run("--through", 1, status=1), "error") == ["Results!D3"]
    assert club.run("--through", 1, "--skip-errors")["positions"]["Ann"] == 15
    assert club.campaign.inputs.roster["Ann"].email == "smith@club.example"


def test_a_live_draft_fixes_the_board_and_allows_new_names(tmp_path):
    board = "Tile \n A1 \n A2 \n A3 \n A4"
    club = Club(tmp_path / "club.xlsx", JOURA | {"Board": board})
    club.set("Drafting", "live")
    waiting_for = club.run()["next_pick"]
    row = 2 + ["Ann", "Bob", "Eve", "Fay"].index(waiting_for)
    club.type("Players", f"A{row}", "Zed")
    club.type("Players", f"D{row}", waiting_for)
    for cell in ("B2", "B3"):
        club.type("Players", cell, "Crown")
    report = club.run()
    assert (report["next_pick"], cells(report, "error")) == ("Zed", [])
    club.add("Board", "A5")
    assert cells(club.status(), "error") == ["Board!A6"]
