import pytest

from rules.hexagons import tile_at
from sheets_sync import rulesets
from sheets_sync.base import limits
from tests.club import AUDAAN, JOURA, Club, cells
from tests.reading.typist import problems, read

ROWS = {
    "Players": (limits.PLAYERS, ["Player", "Side"], lambda n: [f"P{n}", n % 2]),
    "Board": (limits.TILES, ["Tile"], lambda n: [tile_at(1 + n // 100, 1 + n % 100)]),
    "Shields": (limits.RULE_ROWS, ["Army", "Modifier"], lambda n: [f"Army {n}", -1]),
}


@pytest.mark.parametrize("title", ROWS)
def test_a_tab_may_reach_its_limit_but_not_pass_it(title):
    most, header, row = ROWS[title]
    full = [header, *map(row, range(most))]
    at_the_limit = read(JOURA | {"Board": None}, **{title: [*full, [0, 0]]})
    assert "error" not in problems(at_the_limit).values()
    [problem] = read(JOURA | {"Board": None}, **{title: [*full, row(most)]}).problems
    assert (problem.cell, problem.level) == (f"{title}!A{most + 2}", "error")
    assert f"limit of {most:,}" in problem.message


@pytest.mark.parametrize("title", ["Players", "Board"])
def test_a_running_campaign_waits_while_a_tab_is_too_long(tmp_path, title):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.run("--through", 0)
    most, _, row = ROWS[title]
    club.add(title, *map(row, range(most)))
    report = club.run("--through", 1, status=1)
    assert (report["turn"], cells(report, "error")) == (1, [f"{title}!A{most + 2}"])


def test_only_the_first_few_strangers_get_a_suggestion():
    games = [[1, f"Ann{n}", "Eve", "Eve"] for n in range(100)]
    rows = read(Results=[["Turn", "Player", "Opponent", "Winner"], *games]).rows
    assert rows[0].problems[0].remedy == "Did you mean Ann?"
    assert "Aliases" in rows[-1].problems[0].remedy


ABSURD = ["(", "1", "1 ", "1,", "s", "a-", "<", "- ", "\u0301\u0316", "\ufdfa", "Outsider-", "A1 "]


@pytest.mark.long
@pytest.mark.parametrize("length", [limits.CELL_CHARACTERS - 1, 32_000])
@pytest.mark.parametrize("filling", ABSURD, ids=ascii)
@pytest.mark.parametrize(("key", "base"), [("joura", JOURA), ("audaan", AUDAAN)])
def test_absurd_cells_everywhere_give_short_messages(key, base, filling, length):
    cell = (filling * length)[: length - 1] + "x"
    ruleset = rulesets.load(key)
    tabs = {
        tab.title: [[*(column.title for column in tab.columns), cell], [cell] * len(tab.columns)]
        for tab in ruleset.tabs_by_row.values()
    }
    settings = [[setting.title, cell] for setting in ruleset.all_settings]
    tabs["Settings"] = [["Setting", "Value"], ["Rules", key], [cell, cell], *settings]
    typed = read(base, **tabs)
    found = [*typed.problems, *(problem for row in typed.rows for problem in row.problems)]
    assert {problem.tab for problem in found} == set(tabs)
    assert max(len(problem.text) for problem in found) < 400


def test_a_long_note_is_no_fault():
    header = ["Turn", "Player", "Opponent", "Winner", "Notes"]
    assert problems(read(Results=[header, [1, "Ann", "Eve", "Ann", "Waaagh! " * 4000]])) == {}
