"""What keeps a published turn as it was: formats, revisions, and dice that cannot be fished for."""

import pytest

from rules.territory.reach import Target
from sheets_sync.record import history
from tests.clubs import MONDAY, standing


def correct(club):
    result = club.call("correct", "--from", 1, "--yes", "--no-mail")
    assert result.exit_code == 0, result.output
    return result.output


def dice(club):
    return [(roll["player"], roll["dice"]) for roll in club.status()["conquests"]]


@pytest.mark.parametrize("rules", ["joura", "audaan"])
def test_only_the_newest_format_is_written(make_club, rules):
    club = make_club(rules)
    club.through(1)
    assert club.rows("Record")[2] == ["format:3"]


def test_a_closing_stores_the_revision_of_its_rules(joura):
    joura.through(1)
    campaign = joura.campaign
    assert [c.entry.revision for c in campaign.history.closings] == [campaign.ruleset.revision] * 2


def test_a_correction_says_what_changed_rules_would_move(joura, monkeypatch):
    joura.add("Results", "1 | Ann | Eve | Ann | A3 | 5 5", "1 | Bob | Fay | Fay | pass")
    joura.run("--through", 1, "--now", MONDAY)
    joura.type("Results", "D3", "draw")
    assert "would move" not in joura.call("correct", "--from", 1).output
    monkeypatch.setattr(Target, "falls_to", lambda target, faces: False)
    shown = " ".join(joura.call("correct", "--from", 1).output.split())
    assert "does not give turn 1 the result that was published" in shown
    assert "Published: Turn 1: Ann took A3" in shown
    assert joura.status()["owners"]["A3"] == "Ann"


@pytest.mark.parametrize("way", ["correct", "reopen"])
def test_d1_another_game_number_gives_no_other_dice(joura, way):
    joura.play(1, "Ann | Eve | Ann", "Bob | Fay | draw")
    joura.run("--through", 1, "--now", MONDAY)
    published = dice(joura)
    for number in (2, 7, None):
        joura.type("Results", "I2", number)
        if way == "correct":
            correct(joura)
        else:
            joura.call("reopen", "--yes", "--no-mail")
            joura.run("--through", 1)
        assert dice(joura) == published
    assert joura.call("verify").exit_code == 0


def test_d1_swapping_two_games_numbers_does_not_swap_their_dice(joura):
    joura.add("Results", "1 | Ann | Eve | Ann | | | | | 1", "1 | Ann | Eve | draw | | | | | 2")
    before = standing(joura.run("--through", 1, "--now", MONDAY))
    joura.type("Results", "I2", 2)
    joura.type("Results", "I3", 1)
    correct(joura)
    assert standing(joura.status()) == before


def test_d1_a_late_game_cannot_choose_its_dice_by_its_number(make_club, same_dice):
    on_time, late = make_club("joura"), make_club("joura", "google")
    on_time.play(1, "Ann | Eve | Ann")
    for club in (on_time, late):
        club.run("--through", 1, "--now", MONDAY)
    late.add("Results", "1 | Ann | Eve | Ann | | | | | 42")
    correct(late)
    assert dice(late) == dice(on_time) != []


def test_a_fault_in_the_program_is_not_taken_for_tampering(joura, monkeypatch, tmp_path):
    joura.through(1)
    monkeypatch.setenv("CAMPAIGN_HOME", str(tmp_path / "a player's computer"))
    monkeypatch.setattr(history.History, "state_before", lambda *_: {}["a slip"])
    with pytest.raises(KeyError, match="a slip"):
        joura.call("verify")


def test_a_slip_on_a_set_up_tab_stops_nobodys_reminder(timed, smtp):
    timed.type("Board", "C2", "Spacport")
    timed.run("--now", "2027-01-10T12:00Z", mail=True, status=1)
    assert {f"{name}@club.example" for name in ("ann", "bob", "eve", "fay")} <= {
        message.recipient for message in smtp.messages
    }
