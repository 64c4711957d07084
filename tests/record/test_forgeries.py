"""Records whose digest fits, but whose entries have been rewritten."""

import shutil
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.clubs import TABS, FileClub
from tests.record.forging import as_json, forge

FROZEN = Path(__file__).parent / "format-1"
OUTCOME, ROLLS = 5, 6


@pytest.fixture
def club(tmp_path):
    club = FileClub(tmp_path / "joura.xlsx", TABS["joura"])
    club.through(2)
    return club


def conquest(entries):
    return next(event for event in entries[1]["events"] if event[4] == "Conquest")


def change_the_shown_die(entries):
    dice = conquest(entries)[OUTCOME]["dice"]
    dice[0] = dice[0] % 6 + 1


def change_the_rolled_die(entries):
    change_the_shown_die(entries)
    conquest(entries)[ROLLS][0][1] = conquest(entries)[OUTCOME]["dice"]


def close_again_with_another_hash(entries):
    reopening = {"type": "reopening", "turn": 2, "at": 0, "changed_rows": []}
    entries += [reopening, entries[2] | {"next_key_hash": "0" * 64}]


def test_verify_prints_the_digest_of_a_sound_record(club):
    result = club.call("verify")
    assert result.exit_code == 0
    assert club.campaign.record.digest in result.output


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (change_the_shown_die, "do not follow from the key of turn 1"),
        (change_the_rolled_die, "do not follow from the key of turn 1"),
        (lambda entries: entries[2].update(key="0" * 64), "key of turn 2 does not match"),
        (lambda entries: entries[0].update(key="0" * 64), "do not follow from the key of set-up"),
        (close_again_with_another_hash, "hash of turn 3's key changed"),
        (lambda entries: entries.pop(1), "makes no sense"),
    ],
)
def test_verify_catches_a_forgery(club, change, finding):
    forge(club, change)
    result = club.call("verify")
    assert result.exit_code == 1
    assert finding in result.output


def test_the_dice_of_a_turn_that_was_taken_back_are_checked_too(club):
    for _ in range(2):
        club.call("reopen", "--yes", "--no-mail")
    forge(club, change_the_rolled_die)
    assert club.call("verify").exit_code == 1


def paths_in(value, path=()):
    """Of long lists, only the ends: their items are much alike."""
    if isinstance(value, dict | list):
        keys = list(value) if isinstance(value, dict) else range(len(value))
        for key in keys if len(keys) < 30 else [*keys[:4], *keys[-8:]]:
            yield (*path, key)
            yield from paths_in(value[key], (*path, key))


NONSENSE = st.sampled_from([None, True, -1, 0, 10**15, "", "Zed", "Z9", [], {}, [[]], ["Zed"]])


@pytest.mark.long
@settings(max_examples=20)
@given(st.sampled_from(list(TABS)), st.randoms(use_true_random=True), NONSENSE)
def test_no_forgery_causes_a_traceback_or_gets_past_run(
    tmp_path_factory, monkeypatch, rules, chance, nonsense
):
    monkeypatch.setenv("CAMPAIGN_SECRET", (FROZEN / "secret").read_text())
    club = FileClub(shutil.copy(FROZEN / f"{rules}.xlsx", tmp_path_factory.mktemp("forged")))
    *parents, last = chance.choice(list(paths_in(as_json(club.campaign.record))))
    forge(club, lambda entries: reduce(getitem, parents, entries).__setitem__(last, nonsense))
    assert club.call("status").exit_code in (0, 1, 2)
    assert club.call("verify").exit_code in (0, 1, 2)
    assert club.call("run", "--json", "--no-mail").exit_code in (1, 2)
