import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from scripts import build_reference, build_templates
from sheets_sync import rulesets
from tests.club import Club, call, cells

each_ruleset = pytest.mark.parametrize("rules", ["joura", "audaan"])


def parts(data):
    """Unzipped, because builds of zlib compress differently."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("name", build_templates.FILES)
def test_the_ready_made_workbook_is_not_stale(name):
    committed = Path(build_templates.FOLDER, name).read_bytes()
    assert parts(committed) == parts(build_templates.template(name)), "run build_templates.py"


def test_the_reference_is_not_stale():
    committed = build_reference.PAGE.read_text(encoding="utf-8")
    assert committed == build_reference.reference(), "run build_reference.py"


@each_ruleset
def test_a_blank_template_lacks_only_its_players(tmp_path, rules):
    club = Club.from_template(tmp_path / "club.xlsx", rules)
    report = club.run(status=1)
    assert [problem["cell"] for problem in report["problems"]] == ["Players!A2"]
    assert "at least two players" in club.text("Problems")


@each_ruleset
def test_an_example_template_sets_up_without_a_problem(tmp_path, rules):
    club = Club.from_template(tmp_path / "club.xlsx", rules, "--example")
    report = club.run()
    assert (report["phase"], report["turn"], report["problems"]) == ("open", 1, [])
    assert "usually" not in club.text("Log"), "the template's values are the defaults"


@each_ruleset
def test_a_template_explains_itself(tmp_path, rules):
    workbook = openpyxl.load_workbook(Club.from_template(tmp_path / "club.xlsx", rules).path)
    assert workbook.sheetnames[:3] == ["Start here", "Results", "Orders"]
    ruleset = rulesets.load(rules)
    assert "Dice" not in (*workbook.sheetnames, *next(workbook["Results"].values))
    for title in {"Settings", *(tab.title for tab in ruleset.tabs_by_row.values())} - {"Dice"}:
        assert workbook[title].freeze_panes == "A2"
        assert all(cell.comment and cell.comment.text for cell in workbook[title][1])
    settings = {row[0]: row for row in workbook["Settings"].iter_rows(min_row=2, values_only=True)}
    assert settings.keys() == {"Rules", *(setting.title for setting in ruleset.all_settings)}
    assert all(row[4] for row in settings.values())
    assert settings["Table dice"][1:4] == ("no", None, "yes")
    assert settings["Table dice"][5] == "D2, ruling"
    assert workbook["Settings"]["C1"].value == "From turn"
    assert {"Rules", "Dispatches"} <= set(workbook.sheetnames)


def test_results_has_drop_downs_and_keeps_lists_as_text(tmp_path):
    path = Club.from_template(tmp_path / "club.xlsx", "joura").path
    results = openpyxl.load_workbook(path)["Results"]
    letters = {cell.value: cell.column_letter for cell in results[1]}
    offered = {
        title: rule.formula1
        for rule in results.data_validations.dataValidation
        for title, letter in letters.items()
        if f"{letter}2" in rule.sqref
    }
    assert offered["Turn"].startswith('"1,2,3')
    assert "Players" in offered["Player"]
    assert "Lists" in offered["Winner"]
    assert offered["Massacre"] == '"yes,no"'
    for title in ("Targets", "Notes"):
        assert results.column_dimensions[letters[title]].number_format == "@"


@pytest.mark.parametrize(("radius", "tiles"), [(2, 19), (3, 37), (4, 61)])
def test_radius_sizes_the_board(tmp_path, radius, tiles):
    club = Club.from_template(tmp_path / "club.xlsx", "joura", "--example", "--radius", radius)
    report = club.run()
    assert (len(report["owners"]), cells(report, "error")) == (tiles, [])


def test_new_says_how_long_the_race_is(tmp_path):
    standard = call("new", "audaan", tmp_path / "a.xlsx").output
    assert "5 edges" in standard
    assert "--radius 2" in standard
    assert "3 edges" in call("new", "Au'daan", tmp_path / "b.xlsx", "--radius", 2).output


def test_new_never_overwrites(tmp_path):
    path = tmp_path / "club.xlsx"
    path.write_bytes(b"the club's own")
    assert call("new", "joura", path).exit_code == 2
    assert path.read_bytes() == b"the club's own"


def test_a_new_campaign_may_take_an_old_one_s_place(tmp_path):
    club = Club.from_template(tmp_path / "club.xlsx", "joura", "--example")
    club.run()
    club.path.unlink()
    assert Club.from_template(club.path, "audaan", "--example").run()["rules"] == "audaan"
