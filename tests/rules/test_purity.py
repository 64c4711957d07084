import ast
import sys
from pathlib import Path

import rules
from tests.rules.audaan import positions as audaan
from tests.rules.joura import positions as joura

IMPURE = {"datetime", "io", "os", "pathlib", "random", "secrets", "socket", "subprocess", "time"}


def imported_packages():
    for path in Path(rules.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_the_rules_import_only_pure_parts_of_the_standard_library():
    assert set(imported_packages()) - (sys.stdlib_module_names - IMPURE) == {"rules"}


def test_closing_a_turn_leaves_the_old_state_alone():
    for campaign, rows in (
        (joura.position("Ann Eve"), [joura.win("Ann", "Eve", 6, 6)]),
        (audaan.position({"Ann": 1}), audaan.marching("Ann", "sprint", 6)),
    ):
        old, was = campaign.state, repr(campaign.state)
        campaign.close(*rows)
        assert repr(old) == was != repr(campaign.state)
