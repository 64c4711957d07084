import os
import subprocess
import sys

import pytest

from sheets_sync.simulation import Scenario
from tests.club import AUDAAN, JOURA, Club
from tests.simulation.positions import duel, simulate


@pytest.mark.parametrize("tabs", [JOURA, AUDAAN], ids=["joura", "audaan"])
def test_it_writes_nothing_and_says_how_to_repeat_it(tmp_path, tabs):
    club = Club(tmp_path / "club.xlsx", tabs)
    workbook = club.path.read_bytes()
    result = club.call("simulate", "--runs", 5)
    assert (result.exit_code, result.stderr) == (0, "")
    assert list(tmp_path.iterdir()) == [club.path]
    assert club.path.read_bytes() == workbook

    assert "Next: " in result.stdout.splitlines()[-1]
    seed = result.stdout.partition("give --seed ")[2].partition(".")[0]
    assert club.call("simulate", "--runs", 5, "--seed", seed).stdout == result.stdout


def test_the_figures_follow_the_seed_and_not_the_secret(tmp_path, monkeypatch):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.run()
    report = simulate(club, runs=10)
    monkeypatch.setenv("CAMPAIGN_SECRET", "not the secret that the real dice come from")
    assert simulate(club, runs=10) == report
    assert simulate(club, runs=10, seed=2) | {"seed": 1} != report


def test_set_up_errors_are_listed(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.set("Turns", "several")
    result = club.call("simulate")
    assert result.exit_code == 1
    assert "Settings!B3" in result.stdout
    assert "cannot be played as it stands" in result.stderr


def test_faulty_rows_are_left_out_with_a_word(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.run()
    clean = simulate(club, runs=5)
    club.add("Results", "1 | Ann | Bob | Ann", "1 | Ann | Nobody | Ann", "2 | Eve | Fay | Eve")
    assert simulate(club, runs=5) == clean
    assert "Rows with errors are left out" in club.call("simulate", "--runs", 1).stdout


def test_a_finished_campaign_has_nothing_left_to_play(tmp_path):
    club = duel(tmp_path)
    club.run("--through", 1)
    result = club.call("simulate")
    assert result.exit_code == 0
    assert "nothing left to simulate" in result.stdout
    assert simulate(club)["runs"] == 0


def test_ctrl_c_gets_a_sentence(tmp_path, monkeypatch):
    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Scenario, "play", press_ctrl_c)
    result = duel(tmp_path).call("simulate", "--json")
    assert (result.exit_code, result.stdout) == (130, "")
    assert "Stopped. Nothing was written." in result.stderr


def test_the_weekly_job_does_not_import_the_simulation(tmp_path):
    command = [sys.executable, "-m", "sheets_sync", "run", duel(tmp_path).path, "--no-mail"]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    imports = subprocess.run(command, env=environment, capture_output=True, check=True).stderr
    assert b"rules.joura" in imports
    assert b"sheets_sync.simulation" not in imports
