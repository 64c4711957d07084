"""D1: a correction finds every published roll again, whichever format the turn closed in."""

import shutil
from pathlib import Path

import pytest

from tests.clubs import MONDAY, FileClub

TABS = {
    "Settings": "Setting | Value \n Rules | Conquest \n Build roll | 7",
    "Players": "Player \n Ann \n Eve \n Kim",
    "Board": "Tile | Owner \n A1 | Ann \n A2 | Ann \n A3 | Eve \n A4 | Eve \n A5 | Eve \n A6 | Kim",
    "Earnings": "For | Gives | Amount \n win | gold | 5",
    "Claims": "Take | Where | Needs | Cost \n loser's | anywhere | 7 | stake",
    "Terrain": "Feature | Price \n Keep | 9 gold \n Mill | 1 gold",
    "Results": "Turn | Player | Opponent | Winner | Stake",
    "Orders": "Turn | Player | Build | Build on",
}


@pytest.fixture
def club(tmp_path):
    return FileClub(tmp_path / "club.xlsx", TABS)


def rolls(club, turn=1):
    """The faces of each try for a tile, and of each other roll of the turn."""
    events = (e for e in club.campaign.history.closings[turn].events if e.turn == turn and e.rolls)
    return [(getattr(e.outcome, "tile", None), e.rolls[0]) for e in events]


def close_again(club, way, turn=1):
    if way == "correct":
        result = club.call("correct", "--from", turn, "--yes", "--no-mail")
        assert "is made" in result.output and "would move" not in result.output, result.output
    else:
        assert club.call("reopen", "--yes", "--no-mail").exit_code == 0
        club.run("--through", turn)
    assert club.call("verify").exit_code == 0


@pytest.mark.parametrize("way", ["correct", "reopen"])
def test_a_game_keeps_its_roll_through_one_edit_after_another(club, way):
    club.add("Results", "1 | Ann | Eve | Ann | A4")
    club.run("--through", 1, "--now", MONDAY)
    (published,) = rolls(club)

    club.add("Results", "1 | Ann | Eve | Ann | A3")
    close_again(club, way)
    kept, (_, late) = rolls(club)
    assert kept == published and late.purpose != published[1].purpose

    club.type("Results", "E3", "A5")
    close_again(club, way)
    assert rolls(club) == [published, ("A5", late)]

    club.type("Results", "C2", "Eve, Kim")
    close_again(club, way)
    assert rolls(club) == [published, ("A5", late)]


def test_a_build_keeps_its_roll_when_an_earlier_one_becomes_affordable(club):
    club.add("Results", "1 | Ann | Eve | Ann")
    club.add("Orders", "1 | Ann | Keep | A1", "1 | Ann | Mill | A2")
    club.run("--through", 1, "--now", MONDAY)
    ((_, mill),) = rolls(club)
    club.add("Results", "1 | Ann | Kim | Ann")
    close_again(club, "correct")
    (_, keep), (_, mill_again) = rolls(club)
    assert mill_again == mill and keep.purpose != mill.purpose


@pytest.mark.parametrize("style", ["attacks", "banners", "empires", "realms"])
def test_a_turn_that_format_2_closed_keeps_its_rolls(style, tmp_path, monkeypatch):
    frozen = Path(__file__).parents[1] / "record" / "format-2"
    monkeypatch.setenv("CAMPAIGN_SECRET", (frozen / "secret").read_text())
    club = FileClub(shutil.copy(frozen / "styles" / f"{style}.xlsx", tmp_path))
    published = {roll for _, roll in rolls(club, 2)}
    games = [game for game in club.campaign.state.games if game.turn == 2]
    game = next(game for game in games if game.winners and len(game.players) == 2)
    third = next(p.name for p in club.campaign.inputs.roster if p.id not in game.players)

    def add_a_third_player(workbook):
        sheet = workbook["Results"]
        columns = {cell.value: cell.column - 1 for cell in sheet[1]}
        for row in sheet.iter_rows(min_row=2):
            turn, one, other = (row[columns[title]] for title in ("Turn", "Player", "Opponent"))
            if turn.value == 2 and {one.value, other.value} == set(game.players):
                loser = other if one.value in game.winners else one
                loser.value += f", {third}"
                return

    club.edit(add_a_third_player)
    close_again(club, "correct", 2)
    assert published <= {roll for _, roll in rolls(club, 2)}
