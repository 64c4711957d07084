import shutil
from pathlib import Path

import msgspec
import openpyxl
import pytest

from sheets_sync import rulesets
from sheets_sync.books import open_book
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.simulation import Scenario
from sheets_sync.starter.contents import contents_of, styles_of
from sheets_sync.starter.create import create_book
from tests.club import Club, call

STYLES = styles_of("conquest")


def in_style(path, style, *flags):
    return Club.from_template(path / "club.xlsx", "conquest", "--style", style, *flags)


@pytest.mark.parametrize("style", STYLES)
def test_a_style_sets_up_without_a_problem_and_results_alone_make_a_war(tmp_path, style):
    club = in_style(tmp_path, style, "--example")
    rules = club.rows("Rules")
    report = club.run()
    assert (report["phase"], report["turn"], report["problems"]) == ("open", 1, [])
    assert len(rules) > 20
    assert rules[-3:] == club.rows("Rules")[-3:]

    campaign = Campaign.read(open_book(str(club.path)))
    facts = Scenario.of(campaign, games_each=2, seed=1).facts(range(3))
    assert facts["war"] == 3


@pytest.mark.parametrize("style", STYLES.values(), ids=STYLES)
def test_a_style_names_only_tabs_columns_and_settings_that_exist(style):
    ruleset, filled_in, _ = contents_of(rulesets.load("conquest"), style)
    columns = {tab.title: {c.title for c in tab.columns} for tab in ruleset.tabs_by_row.values()}
    for title, shown in filled_in.columns.items():
        assert set(shown).union(*style.rows.get(title, ())) <= columns[title]
    assert style.rows.keys() <= filled_in.columns.keys()
    assert style.settings.keys() <= {setting.title for setting in ruleset.all_settings}


def test_a_further_file_is_a_further_style_and_a_misspelt_key_is_refused(tmp_path, monkeypatch):
    folder = tmp_path / "conquest" / "styles"
    shutil.copytree(Path(rulesets.__path__[0], "conquest", "styles"), folder)
    monkeypatch.setattr(rulesets, "__path__", [str(tmp_path)])
    text = (folder / "4-attacks.toml").read_text("utf-8")
    (folder / "10-border-war.toml").write_text(text, "utf-8")
    assert list(styles_of("conquest")) == [*STYLES, "border-war"]

    (folder / "10-border-war.toml").write_text(text.replace("pattern", "patern"), "utf-8")
    with pytest.raises(msgspec.ValidationError, match="patern"):
        styles_of("conquest")


@pytest.mark.parametrize("players", [4, 6, 8])
def test_every_capital_of_realms_is_on_the_coast(tmp_path, players):
    book = open_book(str(tmp_path / "club.xlsx"))
    rows = [{"Player": f"Player {number}"} for number in range(players)]
    create_book(book, contents_of(rulesets.load("conquest"), STYLES["realms"], players=rows))
    campaign = Campaign.read(book)
    start = Scenario.of(campaign, games_each=1, seed=1).play(0)[1]
    steps_to_throne = campaign.inputs.board.distances("Highcrown")
    assert [steps_to_throne[tile] for tile in start.capitals] == [3] * players


def sample_of(folder, style, players, runs):
    book = open_book(str(folder / "club.xlsx"))
    rows = [{"Player": f"Player {number}"} for number in range(players)]
    create_book(book, contents_of(rulesets.load("conquest"), STYLES[style], players=rows))
    return Scenario.of(Campaign.read(book), games_each=1, seed=1).facts(range(runs))


@pytest.mark.parametrize(
    ("style", "players"), [("expansion", 5), ("expansion", 2), ("realms", 3), ("empires", 3)]
)
def test_a_small_club_goes_to_war_too(tmp_path, style, players):
    assert sample_of(tmp_path, style, players, runs=5)["war"] == 5


@pytest.mark.long
def test_no_seat_of_realms_for_five_wins_twice_as_often_as_another(tmp_path):
    facts = sample_of(tmp_path, "realms", 5, runs=200)
    wins = [facts["seat wins", seat] for seat in range(1, 6)]
    assert max(wins) <= 2 * min(wins)


def test_banners_seldom_gives_anyone_three_games_in_a_turn(tmp_path):
    facts = sample_of(tmp_path, "banners", 6, runs=30)
    turns = {fact: times for fact, times in facts.items() if fact[0] == "games"}
    assert sum(times for fact, times in turns.items() if fact[2] >= 3) < sum(turns.values()) / 10


def test_a_win_in_turf_takes_a_territory_with_no_stake_typed(tmp_path):
    club = in_style(tmp_path, "turf", "--example")
    club.add("Results", {"Turn": 1, "Player": "Ann", "Opponent": "Bob", "Winner": "Ann"})
    (conquest,) = club.run("--through", 1)["conquests"]
    assert (conquest["player"], conquest["captured"]) == ("Ann", True)


def test_what_a_style_leaves_out_is_on_more_options_and_can_be_added(tmp_path):
    club = in_style(tmp_path, "turf", "--example")
    workbook = openpyxl.load_workbook(club.path)
    assert "Dice" not in workbook.sheetnames
    assert club.rows("Orders") == [["Turn", "Player", "Draft picks", "Spend", "Spend on"]]
    shown = {row[0] for row in club.rows("Settings")}
    offered = {row[0] for row in club.rows("More options")}
    titles = {setting.title for setting in rulesets.load("conquest").all_settings}
    assert titles - shown == titles & offered
    assert {"Banners", "Move to", "One more tab: Dice"} <= offered

    club.set("Tile worth", 10)
    assert min(club.run()["scores"].values()) >= 20


def test_without_a_style_they_are_listed_and_nothing_is_made(tmp_path):
    result = call("new", "conquest", tmp_path / "club.xlsx")
    assert result.exit_code == 2
    assert all(key in result.stdout for key in STYLES)
    assert not (tmp_path / "club.xlsx").exists()
    assert (
        "--style realms" in call("new", "conquest", tmp_path / "a.xlsx", "--style", "relms").stderr
    )
    assert "only one way" in call("new", "joura", tmp_path / "a.xlsx", "--style", "turf").stderr


@pytest.mark.parametrize(
    ("style", "players", "tiles"),
    [("empires", 4, 37), ("empires", 10, 61), ("banners", 6, 19), ("banners", 7, 37)],
)
def test_the_board_is_sized_for_players_who_are_known(tmp_path, style, players, tiles):
    book = open_book(str(tmp_path / "club.xlsx"))
    rows = [{"Player": f"Player {number}"} for number in range(players)]
    create_book(book, contents_of(rulesets.load("conquest"), STYLES[style], players=rows))
    campaign = Campaign.read(book)
    assert (len(campaign.inputs.tiles), campaign.problems) == (tiles, [])
