"""The page "Your own rules", typed into the ready-made workbooks just as it is printed."""

import re
from copy import deepcopy
from pathlib import Path

import openpyxl
import pytest

from rules.conquest.roll_tables import RolledOn
from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.simulation import Scenario
from sheets_sync.starter.contents import styles_of
from tests.club import Club

PAGE = (Path(__file__).parents[2] / "docs" / "own-rules.md").read_text(encoding="utf-8")
EXAMPLE, RECIPES = re.split(r"\n## ", PAGE)[1:3]
ON_THE_MAP, WITH_BANNERS = RECIPES.split("### Banners")
TYPED_TABS = ("Settings", "Players", "Board", "Terrain", "Earnings", "Claims", "Results", "Orders")
KEYS = {"Settings": ("Setting", "From turn"), "Terrain": ("Feature",), "Board": ("Tile",)}


def tables_in(text):
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        header, _, *lines = ([c.strip() for c in r.split("|")[1:-1]] for r in table.splitlines())
        yield [dict(zip(header, line, strict=True)) for line in lines]


def recipes_in(text):
    return {row["You want"]: row["Type this"] for table in tables_in(text) for row in table}


class Organiser:
    """Someone with the tabs of a new workbook before them, who types what the page says."""

    def __init__(self, path, style):
        Club.from_template(path, "conquest", "--style", style, "--example")
        self.titles, self.rows = {}, {}
        for sheet in openpyxl.load_workbook(path):
            if sheet.title in TYPED_TABS:
                titles, *lines = sheet.values
                self.titles[sheet.title] = list(titles)
                self.rows[sheet.title] = [dict(zip(titles, line, strict=True)) for line in lines]

    def type(self, tab, row):
        titles, rows = self.titles.setdefault(tab, []), self.rows.setdefault(tab, [])
        titles += [title for title in row if title not in titles]
        key = KEYS.get(tab, ())
        same = [old for old in rows if key and all(old.get(t) == row.get(t) for t in key)]
        if same:
            same[0].update(row)
        else:
            rows.append(row)

    def follow(self, recipe):
        for line in recipe.split("<br>"):
            tab, words = line.split(": ", 1)
            row = dict(re.findall(r"([A-Z][\w ]*) `([^`]*)`", words))
            if words == "delete every row":
                self.rows[tab] = []
            elif words.startswith("add the column"):
                self.titles[tab] += re.findall("`([^`]*)`", words)
            elif tab == "Settings":
                when = row.pop("From turn", None)
                for name, value in row.items():
                    self.type(tab, {"Setting": name, "Value": value, "From turn": when})
            else:
                self.type(tab, row)

    def campaign(self, folder):
        grids = {
            tab: [titles, *([row.get(title) or None for title in titles] for row in self.rows[tab])]
            for tab, titles in self.titles.items()
        }
        return Campaign.read(open_book(str(Club(folder / "club.xlsx", grids).path)))


@pytest.fixture(scope="module")
def worked_example(tmp_path_factory):
    organiser = Organiser(tmp_path_factory.mktemp("recipes") / "club.xlsx", "expansion")
    organiser.rows |= {"Earnings": [], "Claims": [], "Terrain": []}
    tabs = ("Earnings", "Claims", "Terrain", "Settings")
    for tab, rows in zip(tabs, tables_in(EXAMPLE), strict=True):
        for row in rows:
            organiser.type(tab, row)
    return organiser


@pytest.fixture(scope="module")
def banners(tmp_path_factory):
    return Organiser(tmp_path_factory.mktemp("recipes") / "club.xlsx", "banners")


def assert_plays(organiser, recipe, folder):
    organiser = deepcopy(organiser)
    organiser.follow(recipe)
    campaign = organiser.campaign(folder)
    assert [problem.line for problem in campaign.problems] == []
    end = Scenario.of(campaign, games_each=1, seed=1).play(0)[-1]
    assert end.phase == "finished"
    assert end.conquests
    assert bool(end.of(RolledOn)) == ("Roll tables" in recipe)


def test_the_worked_example_is_usually_won_as_its_paragraph_says(worked_example, tmp_path):
    campaign = worked_example.campaign(tmp_path)
    assert campaign.problems == []
    assert Scenario.of(campaign, games_each=1, seed=1).facts(range(30))["win at"] >= 24


@pytest.mark.long
@pytest.mark.parametrize("wish", list(recipes_in(ON_THE_MAP)))
def test_a_recipe_plays(worked_example, tmp_path, wish):
    assert_plays(worked_example, recipes_in(ON_THE_MAP)[wish], tmp_path)


@pytest.mark.parametrize("wish", list(recipes_in(WITH_BANNERS)))
def test_a_recipe_for_banners_plays(banners, tmp_path, wish):
    assert_plays(banners, recipes_in(WITH_BANNERS)[wish], tmp_path)


def test_the_page_lists_the_styles_as_the_command_does():
    listed = {row["Style"].strip("`"): row["How it plays"] for row in next(tables_in(PAGE))}
    assert listed == {key: style.summary for key, style in styles_of("conquest").items()}
