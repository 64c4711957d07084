"""A side may be renamed after set-up, but nobody may leave one."""

import pytest

from rules.rows import Player
from sheets_sync.reading.roster import identify_sides
from tests.club import JOURA, Club, cells

NAMES = ("Ann", "Bob", "Eve", "Kim", "Zed")
SEATED = [Player(id=name, name=name, side=side) for name, side in zip(NAMES, "NNSS", strict=False)]


def identified(typed, seated=SEATED):
    today = [
        Player(id=name, name=name, side=side.strip("_"))
        for name, side in zip(NAMES, typed.split(), strict=False)
    ]
    players, problems = identify_sides(today, seated, may_be_blank=True)
    shown = " ".join(f"{p.side}={p.side_name}".rstrip("=") for p in players)
    return shown, [problem.message.split()[0] for problem in problems]


@pytest.mark.parametrize(
    ("typed", "sides"),
    [
        ("n N S S", "N N S S"),
        ("n n S S", "N=n N=n S S"),
        ("X X S S X", "N=X N=X S S N=X"),
        ("S S N N", "N=S N=S S=N S=N"),
        ("X X S S N", "N=X N=X S S N+=N"),
        ("N N S S _", "N N S S Zed"),
    ],
    ids=["one slip", "respelt", "renamed", "swapped", "old name reused", "newcomer alone"],
)
def test_a_side_keeps_its_identity_under_a_new_name(typed, sides):
    assert identified(typed) == (sides, [])


@pytest.mark.parametrize(
    ("typed", "blamed"),
    [
        ("N X S S", ["Bob"]),
        ("N S S S", ["Bob"]),
        ("S S S S", ["Ann", "Bob"]),
        ("_ _ S S", ["Ann", "Bob"]),
    ],
    ids=["partly renamed", "changed sides", "merged", "split"],
)
def test_any_other_change_is_an_error(typed, blamed):
    assert identified(typed)[1] == blamed


def test_a_renamed_side_plays_on_and_old_rows_may_keep_its_old_name(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.add("Results", "1 | Ann | Eve | North | B2 | 6 6")
    club.run("--through", 1)
    club.type("Players", "B2", "Crown")
    [problem] = club.status()["problems"]
    assert "give Bob the new name too" in problem["message"]
    club.type("Players", "B3", "Crown")
    report = club.run("--through", 2)
    assert (list(report["scores"]), cells(report, "error")) == (["Crown", "South"], [])
    assert not [problem for problem in report["problems"] if "Results" in problem["cell"]]
