"""A Stake may be a slip or its mending, so by mail it alone makes no further game."""

import pytest

from rules.rows import GameRow
from tests.clubs import FileClub
from tests.phones import buttons_of
from tests.servers.imap_fixtures import tapped

WON = "Opponent: Eve | Winner: me"


@pytest.fixture
def staking(playing, tmp_path):
    def start(*settings):
        tabs = {
            "Settings": " \n ".join(["Setting | Value \n Rules | Conquest", *settings]),
            "Players": "Player | Email \n Ann | ann@club.example \n Eve | eve@club.example",
            "Board": "Tile | Owner | Name \n A1 | Ann \n A2 | Eve | Mill \n A3 | Eve \n A4 | Eve",
            "Claims": "Take | Where | Cost \n loser's | anywhere | stake",
            "Results": "Turn | Player | Opponent | Winner | Stake",
        }
        return playing(FileClub(tmp_path / "club.xlsx", tabs))

    return start


def stakes(phones):
    """Of each game that counts in the open turn."""
    rows = (row for row in phones.club.campaign.inputs.of(GameRow) if row.is_played)
    return sorted(stake for stake, _ in {(row.stake, row.game) for row in rows})


def test_another_stake_replaces_a_report_and_a_number_makes_a_further_game(staking):
    phones = staking()
    for stake in ("A3", "mill"):
        phones.write("Ann", f"{WON} | Stake: {stake}")
        phones.run()
    assert stakes(phones) == ["A2"]
    assert "replaces your earlier report" in phones.told("Ann")
    assert "You v Ann, for Mill (A2)" in phones.told("Eve")
    phones.write("Ann", f"{WON} | Stake: A3 | Game: 2")
    phones.write("Ann", f"{WON} | Stake: A3 | {WON} | Stake: A4")
    phones.run()
    assert stakes(phones) == ["A2", "A3"]
    assert "which of your games" in phones.told("Ann")


@pytest.mark.parametrize("settled_by", ["Eve", "the organiser"])
def test_two_who_name_different_stakes_hold_the_turn(staking, settled_by):
    phones = staking()
    phones.write("Ann", f"{WON} | Stake: A3")
    phones.write("Eve", "Opponent: Ann | Winner: Ann | Stake: A3")
    phones.run()
    phones.write("Ann", f"{WON} | Stake: A2")
    assert "for A2, but Eve for A3" in phones.run("--through", 1, status=1)
    if settled_by == "Eve":
        phones.tap("Eve", "I lost")
    else:
        phones.club.play(1, "Ann | Eve | Ann | A2")
    phones.run()
    assert stakes(phones) == ["A2"]


def test_on_results_another_stake_is_another_game(staking):
    phones = staking()
    phones.club.play(1, "Ann | Eve | Ann | A2")
    phones.write("Ann", f"{WON} | Stake: A3")
    phones.run()
    assert stakes(phones) == ["A2", "A3"]


def test_games_that_were_arranged_for_two_stakes_are_two(staking):
    phones = staking()
    phones.club.play(1, "Ann | Eve | | A2", "Ann | Eve | | A3")
    for stake in ("A2", "A3"):
        phones.report("Ann", "Eve", "Ann", stake=stake, game="1")
    phones.run()
    assert stakes(phones) == ["A2", "A3"]


@pytest.mark.parametrize("is_late", [False, True])
def test_games_that_were_paired_for_two_stakes_are_two(staking, is_late):
    phones = staking("Pairings | attacks")
    phones.club.call("mail")
    letter = phones.smtp.to("ann@club.example")[-1]
    if is_late:
        phones.club.run("--through", 1)
    for link in (link for label, link in buttons_of(letter) if label == "I won"):
        phones.imap.deliver(tapped(link))
    phones.run()
    assert [row[5] for row in phones.club.rows("Replies")[4:]] == ["yes", "yes"]


def test_a_closed_game_that_is_sent_with_another_stake_does_not_count_again(staking):
    phones = staking()
    phones.write("Ann", f"{WON} | Stake: A3")
    phones.run("--through", 1)
    phones.write("Ann", f"{WON} | Stake: A2")
    phones.run()
    assert "The organiser is told" in phones.told("Ann")
    phones.run("--through", 2)
    assert len(phones.club.campaign.state.games) == 1


@pytest.mark.parametrize("first", [0, 1])
def test_the_button_for_a_pairs_other_challenge_is_for_another_game(staking, first):
    phones = staking("Pairings | challenges", "Games per turn | 2")
    for place, stake in ((first, "A2"), (0, "A3")):
        phones.club.call("mail")
        buttons = buttons_of(phones.smtp.to("ann@club.example")[-1])
        link = [link for label, link in buttons if label == "I won"][place]
        phones.imap.deliver(tapped(link, f"Stake: {stake}"))
        phones.run()
    assert stakes(phones) == ["A2", "A3"]
