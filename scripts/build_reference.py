"""Rebuild docs/reference.md from the schema. Run it with the project's own Python."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from rules.words import listed
from sheets_sync import rulesets
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.rulesets.territory import rulebook as territory
from sheets_sync.schema import common_settings
from sheets_sync.schema.common_tabs import DISPATCHES
from sheets_sync.schema.declarations import Column, Setting, TabSchema, show

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"
INTRODUCTION = """\
# Settings, tabs and columns

<!-- Made by scripts/build_reference.py from the schema. -->

Only the tabs Settings and Players must exist (in Conquest, Claims too), and only the **bold**
columns. [Typing](typing.md) says how values may be written.

## Settings

A blank Value means the default, and "whether" takes yes or no. A rule set's settings can
[change by turn](rules.md#g5-settings-that-change-by-turn).
"""
ABOUT_TABS = """\
## Tabs

A row of Results, Orders or Adjustments is carried out when its Turn closes. `Results form` and
`Orders form` are read after Results and Orders. A numbered turn's order beats one for `all`, and a
later row an earlier one. *Other titles* that work are given once.
"""

_PLAIN_FROM_THE_MEANING = re.compile(r"(an?|one|two|names|faces|text|yes or no)\b")

Line = tuple[str, ...]


def reference() -> str:
    known = [rulesets.load(key) for key in rulesets.TITLES]
    return "\n".join([INTRODUCTION, *_settings(known), ABOUT_TABS, *_tabs(known)])


def _settings(known: Sequence[AnyRuleSet]) -> Iterator[str]:
    """Each setting once, under the rule sets that have it."""
    choices = listed(rulesets.TITLES.values(), "or")
    rules = ("Rules", "", _explained(choices, common_settings.RULES_HELP))
    yield from _settings_table("Every campaign", known, common_settings.SETTINGS, first=[rules])

    shared = {setting.title for setting in territory.SETTINGS}
    sharing = [r for r in known if shared <= {setting.title for setting in r.settings}]
    yield from _settings_table(listed(r.title for r in sharing), sharing, territory.SETTINGS)
    for ruleset in known:
        own = [setting for setting in ruleset.settings if setting.title not in shared]
        yield from _settings_table(ruleset.title, [ruleset], own)


def _settings_table(
    heading: str,
    users: Sequence[AnyRuleSet],
    settings: Iterable[Setting],
    first: Iterable[Line] = (),
) -> Iterator[str]:
    yield f"### {heading}\n"
    lines = [*first, *(_setting_line(setting, users) for setting in settings)]
    yield from _table(("Setting", "Default", "Meaning"), lines)


def _setting_line(setting: Setting, users: Sequence[AnyRuleSet]) -> Line:
    default = _each({r.title: show(r.default_settings()[setting.field]) for r in users}, "; ")
    versions = (s for ruleset in users for s in ruleset.all_settings if s.title == setting.title)
    citations = ", ".join(dict.fromkeys(s.citation for s in versions if s.citation))
    title = f"{setting.title} ({citations})" if citations else setting.title
    return title, default, _explained(setting.kind.takes, setting.help)


def _explained(takes: str, meaning: str) -> str:
    """The meaning, with any bounds or choice of words that it does not give itself."""
    if _PLAIN_FROM_THE_MEANING.match(takes):
        return meaning
    if all(word in meaning for word in re.split(", | or ", takes)):
        return meaning
    return meaning + " (" + re.sub(r"^(\d+) to ", r"\1–", takes) + ")"


def _each(texts: Mapping[str, str], between: str = " ") -> str:
    """One text if the rule sets agree, or else each text after those that have it."""
    users: dict[str, list[str]] = {}
    for title, text in texts.items():
        users.setdefault(text, []).append(title)
    if len(users) <= 1:
        return "".join(users)
    return between.join(f"{', '.join(titles)}: {text}" for text, titles in users.items())


def _tabs(known: Sequence[AnyRuleSet]) -> Iterator[str]:
    """Each tab once, with the columns of every rule set that has it."""
    versions: dict[str, dict[str, TabSchema]] = {}
    for ruleset in known:
        for tab in (
            *ruleset.turn_tabs,
            DISPATCHES,
            ruleset.players,
            ruleset.board,
            *ruleset.rule_tabs,
        ):
            versions.setdefault(tab.title, {})[ruleset.title] = tab
    told: set[tuple[str, str]] = set()
    for title, tabs in versions.items():
        yield f"### {title}{_only_in(list(tabs), len(known))}\n"
        yield _each({ruleset: tab.help for ruleset, tab in tabs.items()}) + "\n"
        yield from _table(("Column", "Meaning"), _columns(tabs, told))


def _columns(tabs: Mapping[str, TabSchema], told: set[tuple[str, str]]) -> Iterator[Line]:
    """A line for each column. `told` gathers the other titles that the page has given so far."""
    by_title: dict[str, dict[str, Column]] = {}
    for ruleset, tab in tabs.items():
        for column in tab.columns:
            by_title.setdefault(column.title, {})[ruleset] = column
    for title, versions in by_title.items():
        meaning = _each({name: _meaning(column) for name, column in versions.items()})
        synonyms = dict.fromkeys(word for c in versions.values() for word in c.synonyms)
        if others := [word for word in synonyms if (title, word) not in told]:
            told.update((title, word) for word in others)
            meaning += f" *{', '.join(others)}*"
        required = [name for name, column in versions.items() if column.required]
        if len(required) == len(versions):
            title = f"**{title}**"
        elif required:
            meaning = f"{listed(required)} must have it. {meaning}"
        yield title + _only_in(list(versions), len(tabs)), meaning


def _meaning(column: Column) -> str:
    return _explained(column.kind.takes if column.kind else "", column.help)


def _only_in(users: Sequence[str], everyone: int) -> str:
    return f" ({', '.join(users)})" if len(users) < everyone else ""


def _table(header: Line, lines: Iterable[Line]) -> Iterator[str]:
    yield f"| {' | '.join(header)} |"
    yield "|---" * len(header) + "|"
    for line in lines:
        yield f"| {' | '.join(line)} |"
    yield ""


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
    print("Wrote docs/reference.md")
