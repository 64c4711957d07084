"""The list of rule sets. Each is a package here whose `definition` module has a RULE_SET."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sheets_sync.rulesets.contract import AnyRuleSet

TITLES = {
    "joura": "Joura",
    "audaan": "Au'daan",
    "conquest": "Conquest",
}
_OTHER_NAMES = {"settlers": "audaan"}


def load(key: str) -> "AnyRuleSet":
    """The rule set with this key. A run pays for importing only the rule set that it plays."""
    ruleset: AnyRuleSet = import_module(f"{__name__}.{key}.definition").RULE_SET
    return ruleset


def key_for(typed: str) -> str | None:
    letters = "".join(filter(str.isalpha, typed.casefold().replace("\u02bc", "")))
    return letters if letters in TITLES else _OTHER_NAMES.get(letters)
