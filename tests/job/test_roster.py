"""Renames, substitutes, late joiners, drop-outs and changed settings."""

import json

from tests.club import cells
from tests.clubs import EVERYONE, problem_at, recipients, standing
from tests.servers.smtp_fixtures import text_of


def test_a_rename_changes_the_name_everywhere_and_no_die(club):
    before = club.through(2)
    club.call("reopen", "--yes", "--no-mail")
    club.type("Players", "A2", "Anya")
    assert "Aliases" in problem_at(club.run("--through", 2, status=1), "Players!A2")
    club.type("Players", "D2", "Ann")
    after = club.run("--through", 2)
    assert standing(after) == json.loads(json.dumps(standing(before)).replace('"Ann"', '"Anya"'))
    assert not any("closed" in problem["message"] for problem in after["problems"])
    assert "Ann is now called Anya" in club.text("Log")


def test_a_substitute_takes_over_the_seat_and_the_mail(club, smtp):
    club.through(1)
    for cell, value in {"A3": "Gus", "C3": "gus@club.example", "D3": "Bob"}.items():
        club.type("Players", cell, value)
    club.play(2, "Gus | Eve | Gus")
    report = club.run(mail=True)
    assert (report["turn"], "Bob" in json.dumps(standing(report))) == (3, False)
    assert set(recipients(smtp.messages)) ^ set(EVERYONE) == {
        "bob@club.example",
        "gus@club.example",
    }
    assert "gus@" not in club.text("Log")


def test_a_late_joiner_is_seated_when_the_next_turn_opens(club, smtp):
    is_joura = club.through(1)["rules"] == "joura"
    club.add("Players", ["Gus", "North" if is_joura else None, "gus@club.example"])
    seated = "order" if is_joura else "positions"
    assert "Gus" not in club.run()[seated]
    club.play(2, "Ann | Eve | Ann", "Gus | Fay | Gus")
    assert cells(club.run(status=1), "error") == ["Results!B5"]
    club.delete_row("Results", 5)
    assert "Gus" in club.run(mail=True)[seated]
    assert len(smtp.to("gus@club.example")) == 1


def test_someone_who_leaves_hears_of_their_last_turn_and_no_more(club, smtp):
    club.type("Players", "E3", 1)
    club.play(1, "Bob | Eve | draw")
    report = club.run(mail=True)
    assert "Players!E3" in cells(report, "warning")
    assert "Bob" not in report.get("order", [])
    assert recipients(smtp.take()) == EVERYONE
    club.play(2, "Ann | Eve | Ann")
    club.run(mail=True)
    assert set(EVERYONE) - set(recipients(smtp.take())) == {"bob@club.example"}


def test_a_changed_setting_applies_from_the_next_closing_and_is_announced(joura, smtp):
    joura.add("Results", "1 | Ann | Eve | Ann | A3 | 2 3", "2 | Ann | Eve | Ann | B2 | 2 3")
    joura.run("--through", 1)
    joura.set("Adjacent roll", 6)
    joura.type("Board", "C7", "River")
    report = joura.run(mail=True)
    rolls = [(roll["needs"], roll["modifier"], roll["captured"]) for roll in report["conquests"]]
    assert rolls == [(4, 0, True), (6, -1, False)]
    for told in (joura.text("Log"), text_of(smtp.messages[0])):
        assert "Adjacent roll is now 6 (was 4)" in told
        assert "River" in told


def test_the_rules_are_fixed_at_set_up(joura):
    joura.run()
    joura.set("Rules", "Au'daan")
    report = joura.run(status=1)
    assert (report["rules"], cells(report, "error")) == ("joura", ["Settings!B2"])


def test_peoples_own_map_and_record_are_left_alone(club):
    for title in ("Map", "Record"):
        club.add(title, "ours | not the job's")
    club.through(1)
    assert club.through(2)["turn"] == 3
    assert club.rows("Map") == club.rows("Record") == [["ours", "not the job's"]]
    assert "A3" in club.text("Map (campaign)")
    assert "format:3" in club.text("Record (campaign)")
    club.delete_tab("Record")
    assert club.run()["turn"] == 3
