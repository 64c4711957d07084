from math import comb

import pytest

from sheets_sync.rulesets.forecast import Chance


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (Chance(500, 1000), "50% (46–54%)"),
        (Chance(0, 1000), "0% (0–1%)"),
        (Chance(1, 1000), "under 1% (0–1%)"),
        (Chance(999, 1000), "over 99% (99–100%)"),
        (Chance(10, 10), "100% (72–100%)"),
        (Chance(0, 0), "never arose"),
    ],
)
def test_a_chance_never_claims_more_than_its_runs_show(chance, words):
    assert str(chance) == words


@pytest.mark.parametrize("truth", [0.01, 0.1, 0.5, 0.97])
def test_the_range_holds_the_true_chance_about_19_times_in_20(truth):
    runs = 200
    held = sum(
        comb(runs, times) * truth**times * (1 - truth) ** (runs - times)
        for times in range(runs + 1)
        if Chance(times, runs).low <= truth <= Chance(times, runs).high
    )
    assert 0.93 < held < 0.97
