"""What has changed on the set-up tabs since the closing before, for the Log."""

from collections.abc import Iterable, Iterator

from rules.inputs import Roster
from rules.rows import DatedSetting, Player, Row
from rules.words import listed
from sheets_sync.reading.rows import cell_text
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.rulesets.rulebook import rule_blocks
from sheets_sync.schema.declarations import Column, TabSchema, show

_PRIVATE = ("email", "discord", "short_name", "aliases", "colour")
"""The columns of Players that are of no concern to the other players."""
_NOT_LISTED = (*_PRIVATE, "name", "last_turn", "side")  # those three have sentences of their own
_ONLY_DRAWN = ("x", "y", "icon")
"""Moving a pin or choosing an icon changes no rule, and is no news."""


def setup_changes(ruleset: AnyRuleSet, before: Setup | None, now: Setup) -> list[str]:
    """A sentence for each change. At set-up, one for each setting that is not the default.

    Newcomers are left out, as the rules tell when they join.
    """
    # Neither answer to Table dice is unusual: a new workbook starts with no, and a blank is yes.
    usual = ruleset.default_settings() | {"table_dice": now.settings["table_dice"]}
    settings = before.settings if before else usual
    wording = "{} is now {} (was {})." if before else "{} is {} (usually {})."
    changes = [
        wording.format(
            s.title, show(now.settings[s.field]) or "blank", show(settings[s.field]) or "blank"
        )
        for s in ruleset.all_settings
        if settings[s.field] != now.settings[s.field] and (before or s.rule)
    ]
    changes += _dated_changes(ruleset, before, now)
    if before:
        roster = Roster(now.of(Player))
        changes += dict.fromkeys(_player_changes(ruleset.players, before, now, roster))
        for tab in (ruleset.board, *ruleset.rule_tabs):
            if tab.key_fields:
                changes += _row_changes(tab, before, now, roster)
        changes += _rule_changes(ruleset, before, now)
    return changes


def newcomers(before: Setup, now: Setup) -> list[str]:
    """A sentence for each player who has been added."""
    known = {player.id for player in before.of(Player)}
    return [f"{p.name} was added to Players." for p in now.of(Player) if p.id not in known]


def _player_changes(tab: TabSchema, before: Setup, now: Setup, roster: Roster) -> Iterator[str]:
    for old in before.of(Player):
        if old.id not in roster:
            yield f"{old.name} was taken off Players."
            continue
        new = roster[old.id]
        if new.name != old.name:
            yield f"{old.name} is now called {new.name}."
        if new.last_turn is None and old.last_turn is not None:
            yield f"{new.name} is not leaving after all."
        elif new.last_turn != old.last_turn:
            yield f"{new.name}'s last turn is turn {new.last_turn}."
        yield from _side_change(old, new)
        listed_columns = (column for column in tab.columns if column.field not in _NOT_LISTED)
        yield from (f"{new.name}'s {text}" for text in _cells(listed_columns, old, new, roster))


def _side_change(old: Player, new: Player) -> Iterator[str]:
    was, has = old.side_name or old.side, new.side_name or new.side
    if was == has or (was, has) == (old.name, new.name):  # someone alone is their own side
        return
    if old.side == new.side:
        yield f"The side {was} is now called {has}."
    else:
        yield f"{new.name} is now on the side {has}."


def _row_changes(tab: TabSchema, before: Setup, now: Setup, roster: Roster) -> Iterator[str]:
    old, new = ({_key(row, tab): row for row in setup.of(tab.row)} for setup in (before, now))
    for key in dict.fromkeys((*new, *old)):
        if old.get(key) == new.get(key):
            continue
        names = (getattr(old.get(key) or new[key], field) for field in tab.key_fields)
        label = f"{tab.title}, {' for '.join(map(str, filter(None, names)))}"
        if key not in new:
            yield f"{label}: removed."
            continue
        columns = tab.columns if key in old else tab.columns[1:]
        of_rules = (column for column in columns if column.field not in _ONLY_DRAWN)
        yield from (f"{label}: {text}" for text in _cells(of_rules, old.get(key), new[key], roster))


def _cells(columns: Iterable[Column], old: Row | None, new: Row, roster: Roster) -> Iterator[str]:
    """A sentence for each of these cells that has changed."""
    for column in columns:
        values = (getattr(row, column.field, None) for row in (old, new))
        was, has = (cell_text("" if each is None else each, column, roster) for each in values)
        if was != has:
            yield f"{column.title} is now {has or 'blank'} (was {was or 'blank'})."


def _key(row: Row, tab: TabSchema) -> object:
    """What makes a row the same row from one closing to the next."""
    return tuple(getattr(row, field) for field in tab.key_fields)


def _rule_changes(ruleset: AnyRuleSet, before: Setup, now: Setup) -> list[str]:
    """Changes to the tabs whose rows have no name, such as Earnings, as the Rules tab puts them."""
    unnamed = (tab for tab in ruleset.rule_tabs if not tab.key_fields)
    changed = [tab.title for tab in unnamed if before.of(tab.row) != now.of(tab.row)]
    if not changed:
        return []
    kinds = tuple(tab.row for tab in ruleset.rule_tabs)
    old_rows = [row for row in before.rows if isinstance(row, kinds)]
    old_rows += (row for row in now.rows if not isinstance(row, kinds))
    old, new = (_rules(ruleset, setup) for setup in (now._replace(rows=old_rows), now))
    changes = [f"No longer a rule – {sentence}" for sentence in old if sentence not in new]
    changes += (f"New rule – {sentence}" for sentence in new if sentence not in old)
    return changes or [f"{listed(changed)} changed, but the Rules tab reads as it did."]


def _rules(ruleset: AnyRuleSet, setup: Setup) -> dict[str, None]:
    blocks = rule_blocks(ruleset, ruleset.inputs(setup), setup.job_settings, is_set_up=True)
    return dict.fromkeys(sentence for block in blocks for sentence in block.notes)


def _dated_changes(ruleset: AnyRuleSet, before: Setup | None, now: Setup) -> Iterator[str]:
    titles = {setting.field: setting.title for setting in ruleset.all_settings}
    old, new = before.of(DatedSetting) if before else [], now.of(DatedSetting)
    for verb, rows, others in (("is", new, old), ("is no longer", old, new)):
        for row in (row for row in rows if row not in others):
            value = show(row.value) or "blank"
            yield f"From turn {row.from_turn}, {titles[row.setting]} {verb} {value}."
