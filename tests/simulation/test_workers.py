import multiprocessing

import pytest

from sheets_sync import simulation
from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.simulation import Scenario
from tests.club import AUDAAN, JOURA, Club


def scenario(path, tabs):
    club = Club(path / "club.xlsx", tabs)
    club.run()
    return Scenario.of(Campaign.read(open_book(str(club.path))), games_each=2, seed=7)


@pytest.mark.parametrize("tabs", [JOURA, AUDAAN], ids=["joura", "audaan"])
def test_other_processes_find_just_what_this_one_does(tmp_path, tabs):
    position, children = scenario(tmp_path, tabs), []
    shared = simulation.sample(
        position, 12, lambda _: children.extend(multiprocessing.active_children()), workers=2
    )
    assert children
    assert not multiprocessing.active_children()
    assert shared == simulation.sample(position, 12, workers=1)


def test_one_process_does_it_all_where_no_other_can_start(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError("no semaphores here")

    monkeypatch.setattr(simulation, "ProcessPoolExecutor", refuse)
    position, progress = scenario(tmp_path, JOURA), []
    assert simulation.sample(position, 10, progress.append, workers=2).facts == position.facts(
        range(10)
    )
    assert sum(progress) == 10
