"""A run with nothing new writes nothing, and nothing shows a die before its turn closes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import Dice
from tests.clubs import JUST_AFTER, MONDAY, TABS, FileClub, assert_settled, recipients
from tests.servers.smtp_fixtures import text_of


@pytest.mark.long
def test_each_step_of_a_campaign_leaves_nothing_for_the_next_run(club):
    club.set("Turns", 3)
    club.run()
    assert_settled(club)
    club.play(1, "Ann | Eve | Ann", "Bbo | Fay | Fay")
    club.run(status=1)
    assert_settled(club, status=1)
    club.run("--skip-errors")
    assert_settled(club)
    club.type("Results", "B3", "Bob")
    assert club.call("correct", "--from", 1, "--yes", "--no-mail").exit_code == 0
    assert_settled(club)
    for _ in range(2):
        assert club.call("reopen", "--yes", "--no-mail").exit_code == 0
        assert_settled(club)
    assert club.run("--through", 9)["phase"] == "finished"
    assert_settled(club)


def test_a_skipped_row_of_dice_is_placed_alike_by_this_run_and_the_next(joura):
    joura.add("Dice", "Turn | Roll | For | Dice", "2 | sandwich | Ann | 3")
    joura.run("--through", 1, "--skip-errors")
    assert_settled(joura, "--through", 1)


def test_a_view_that_someone_has_scribbled_on_is_drawn_again(club):
    club.run()
    drawn = club.rows("Standings")
    club.type("Standings", "A5", "Bob was here")
    club.run()
    assert club.rows("Standings") == drawn


NAMES = st.sampled_from(["Ann", "Bob", "Eve", "Fay", "Gus", "Outsider"])
GAMES = st.tuples(st.integers(1, 3), NAMES, NAMES, st.sampled_from([1, 2, "draw", None]))


@settings(max_examples=15)
@given(st.sampled_from(list(TABS)), st.lists(GAMES, max_size=6), st.integers(0, 3), st.booleans())
def test_a_rerun_changes_nothing(tmp_path_factory, rules, games, through, skip_errors):
    club = FileClub(tmp_path_factory.mktemp("club") / "book.xlsx", TABS[rules])
    club.add("Results", *([*g[:3], g[g[3]] if g[3] in (1, 2) else g[3]] for g in games))
    flags = ["--no-mail", "--through", through, *["--skip-errors"] * skip_errors]
    status = club.call("run", *flags).exit_code
    assert status in (0, 1)
    assert_settled(club, *flags, status=status)


def test_a_rerun_sends_nothing_and_makes_no_backup(smtp, timed):
    timed.play(1, "Ann | Eve | Ann")
    timed.run("--now", JUST_AFTER, mail=True)
    assert len(smtp.take()) == 5
    backups = set(timed.book_folder.backups.iterdir())
    timed.run("--now", JUST_AFTER, mail=True)
    assert (smtp.messages, set(timed.book_folder.backups.iterdir())) == ([], backups)


def test_check_a_blocked_run_and_reminders_roll_no_die(club, smtp, monkeypatch):
    club.set("First deadline", "2027-01-10 20:00")
    club.run("--now", MONDAY)
    club.play(1, "Ann | Eve | Ann", "Bob | Fay | Fya")
    with monkeypatch.context() as patch:
        patch.setattr(Dice, "face", lambda *_: pytest.fail("a die was rolled"))
        before = club.snapshot()
        shown = club.call("check", "--now", JUST_AFTER).output
        assert club.snapshot() == before
        shown += club.call("run", "--now", "2027-01-10T08:00Z").output
        assert {"bob@club.example", "fay@club.example"} <= set(recipients(smtp.messages))
        shown += club.call("run", "--now", JUST_AFTER).output
    shown += "".join([*map(text_of, smtp.messages), club.text("Log"), club.text("This turn")])
    club.run("--now", JUST_AFTER, "--skip-errors")
    key = club.campaign.history.keys[1].hex()
    assert key in club.text("Log")
    assert key not in shown


def test_a_name_that_no_font_can_draw_is_warned_of_only_when_a_picture_is_drawn(joura):
    joura.set("Campaign name", "War \U00011f04\U00011f12")  # Kawi
    assert " font" in joura.call("run").output
    assert " font" not in joura.call("run").output
