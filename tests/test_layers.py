"""What import-linter cannot see: a rule set's fields, named in a string."""

import ast
from pathlib import Path

import pytest

import sheets_sync

OWN_FIELDS = {"stake", "massacre", "conceded", "draft_picks", "challenges"}


@pytest.mark.parametrize("layer", ["record", "reading", "campaign", "news", "delivery", "job"])
def test_no_layer_above_the_rule_sets_names_their_own_fields(layer):
    found = [
        f"{file.name}:{node.lineno}"
        for file in (Path(sheets_sync.__file__).parent / layer).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in OWN_FIELDS
    ]
    assert found == []
