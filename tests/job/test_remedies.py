"""Whatever a message advises must work: these tests do as they are told."""

import re
import shlex

import pytest

from tests.club import call
from tests.clubs import FIRST_DEADLINE, JUST_AFTER, MONDAY, FileClub, problem_at

COMMAND = re.compile(r"`campaign ((?:reopen|correct|run) [^`]*)`( twice| \d+ times)?")


def ways(message):
    """Each series of commands that the message offers."""
    offers = [COMMAND.findall(offer) for offer in message.split("; or,")]
    return [offer for offer in offers if offer]


def follow(commands):
    for command, repeats in commands:
        arguments = [*shlex.split(command), "--no-mail", "--now", MONDAY]
        arguments += [] if arguments[0] == "run" else ["--yes"]
        for _ in range(int(re.sub(r"\D", "", repeats.replace("twice", "2")) or 1)):
            result = call(*arguments)
            assert result.exit_code == 0, result.output


def games(club):
    return [(game.turn, *game.players, *game.victors) for game in club.campaign.state.games]


def advice(club, cell):
    return problem_at(club.status(), cell)


@pytest.mark.parametrize(("rules", "turns_since"), [("joura", 0), ("audaan", 1)])
def test_a_game_skipped_for_a_wrong_last_turn_can_be_made_to_count(make_club, rules, turns_since):
    club = make_club(rules)
    club.run()
    club.type("Players", "E2", 1)
    club.through(1)
    club.play(2, "Ann | Eve | Ann")
    club.run("--through", 2 + turns_since, "--skip-errors")
    assert ways(advice(club, "Results!A4")) == []
    assert "change their Last turn" in advice(club, "Results!A4")
    club.type("Players", "E2", None)
    follow(ways(advice(club, "Results!A4"))[0])
    assert (2, "Ann", "Eve", "Ann") in games(club)
    assert rules == "audaan" or 2 in [roll["turn"] for roll in club.status()["conquests"]]
    assert club.status()["problems"] == []


def test_a_game_that_needs_a_raised_limit_is_told_to_reopen(joura):
    joura.through(2)
    joura.play(1, "Ann | Fay | Ann", "Ann | Eve | Eve | | | | | 2")
    assert "over the limit" in advice(joura, "Results!D7")
    joura.set("Games per turn", 3)
    refusal = joura.call("correct", "--from", 1).output
    assert "raise Games per turn" not in refusal
    follow(ways(refusal)[0])
    assert (1, "Ann", "Eve", "Eve") in games(joura)


def test_a_late_challenge_is_not_promised_a_correction_which_keeps_the_pairings(joura):
    joura.through(1)
    joura.add("Orders", "1 | Bob | | Eve")
    message = advice(joura, "Orders!A2")
    assert "campaign correct" not in message
    assert "give it Turn 2." in message
    assert "stay as they were announced" in joura.call("correct", "--from", 1).output


@pytest.mark.parametrize("rules", ["joura", "audaan"])
def test_raising_turns_after_the_end_says_how_to_play_on(make_club, rules):
    club = make_club(rules)
    club.set("Turns", 1)
    club.through(1)
    club.set("Turns", 3)
    (problem,) = club.run()["problems"]
    follow(ways(problem["message"])[0])
    assert (club.status()["phase"], club.status()["turn"]) == ("open", 2)


def test_a_campaign_that_was_won_early_names_win_at_and_can_be_played_on(make_club):
    settings = "Setting | Value \n Rules | Conquest \n Win at | 2"
    claims = "Take | Where | Cost \n loser's | adjacent | stake"
    club = make_club(Settings=settings, Claims=claims, Board="Tile\nA1\nA2\nA3\nA4")
    assert club.through(2)["turn"] == 1
    assert "raise Win at" in advice(club, "Results!A4")
    club.set("Win at", 9)
    follow(ways(advice(club, "Settings!B3"))[0])
    assert (club.status()["phase"], club.status()["turn"]) == ("open", 2)


def test_after_a_trial_is_taken_back_the_turns_close_at_their_deadlines(timed):
    timed.through(2)
    follow([(f"reopen {timed.path}", " 3 times"), (f"run {timed.path} --through 0", "")])
    assert timed.status()["deadline"].startswith(FIRST_DEADLINE[:10])
    assert timed.run("--now", JUST_AFTER)["deadline"].startswith("2027-01-17")
    assert timed.run("--now", "2027-01-17T20:01Z")["turn"] == 3


def test_verify_counts_table_dice_once_after_a_correction(joura):
    joura.play(1, "Ann | Eve | Ann | | 3 4")
    joura.run("--through", 1)
    joura.play(1, "Bob | Fay | draw")
    follow([(f"correct {joura.path} --from 1", "")])
    assert "2 table dice" in joura.call("verify").output


def test_a_clubs_own_league_is_told_how_to_begin_a_campaign(tmp_path):
    league = FileClub(tmp_path / "our league.xlsx", {"Results": "Home | Away \n Ann | Bob"})
    for _ in range(2):
        (command,) = re.findall("`campaign (new [^`]*)`", league.call("run").output)
        assert call(*shlex.split(command)).exit_code == 0
