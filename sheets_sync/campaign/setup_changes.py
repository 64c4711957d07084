"""What has changed on the set-up tabs since the closing before, for the Log."""

from collections.abc import Iterator

from rules.inputs import Roster
from rules.rows import DatedSetting, Player, Row
from rules.words import listed
from sheets_sync.reading.rows import cell_text
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.rulesets.rulebook import rule_blocks
from sheets_sync.schema.declarations import TabSchema, show

_PRIVATE = ("email", "discord", "short_name", "aliases", "colour")
"""The columns of Players that are of no concern to the other players."""
_NOT_LISTED = (*_PRIVATE, "name", "last_turn", "side")  # those three have sentences of their own
_ONLY_DRAWN = ("x", "y", "icon")
"""Moving a pin or choosing an icon changes no rule, and is no news."""


class SetupChanges:
    """Sentences on how a set-up differs from an earlier one or, with none, from the usual."""

    def __init__(self, ruleset: AnyRuleSet, before: Setup | None, now: Setup) -> None:
        # Neither answer to Table dice is unusual: a new workbook has no, and a blank is yes.
        usual = ruleset.default_settings() | {"table_dice": now.settings["table_dice"]}
        self._ruleset, self._before, self._now = ruleset, before or Setup(usual, ()), now
        self._is_first, self._roster = before is None, Roster(now.of(Player))

    def __iter__(self) -> Iterator[str]:
        """Newcomers are left out, as the rules tell when they join."""
        yield from self._settings()
        if not self._is_first:
            yield from dict.fromkeys(self._players())
            for tab in (self._ruleset.board, *self._ruleset.rule_tabs):
                if tab.key_fields:
                    yield from self._named_rows(tab)
            yield from self._rules()

    def newcomers(self) -> list[str]:
        known = Roster(self._before.of(Player))
        return [f"{p.name} was added to Players." for p in self._roster if p.id not in known]

    def _settings(self) -> Iterator[str]:
        wording = "{} is {} (usually {})." if self._is_first else "{} is now {} (was {})."
        for setting in self._ruleset.all_settings:
            was, has = self._before.settings[setting.field], self._now.settings[setting.field]
            if was != has and (setting.rule or not self._is_first):
                yield wording.format(setting.title, show(has) or "blank", show(was) or "blank")
        titles = {setting.field: setting.title for setting in self._ruleset.all_settings}
        old, new = self._before.of(DatedSetting), self._now.of(DatedSetting)
        for verb, rows, others in (("is", new, old), ("is no longer", old, new)):
            for row in (row for row in rows if row not in others):
                value = show(row.value) or "blank"
                yield f"From turn {row.from_turn}, {titles[row.setting]} {verb} {value}."

    def _players(self) -> Iterator[str]:
        for old in self._before.of(Player):
            if old.id not in self._roster:
                yield f"{old.name} was taken off Players."
                continue
            new = self._roster[old.id]
            if new.name != old.name:
                yield f"{old.name} is now called {new.name}."
            if new.last_turn is None and old.last_turn is not None:
                yield f"{new.name} is not leaving after all."
            elif new.last_turn != old.last_turn:
                yield f"{new.name}'s last turn is turn {new.last_turn}."
            was, has = old.side_name or old.side, new.side_name or new.side
            is_alone = (was, has) == (old.name, new.name)  # and so is their own side
            if was != has and not is_alone:
                renamed = f"The side {was} is now called {has}."
                yield renamed if old.side == new.side else f"{new.name} is now on the side {has}."
            cells = self._cells(self._ruleset.players, old, new, *_NOT_LISTED)
            yield from (f"{new.name}'s {text}" for text in cells)

    def _named_rows(self, tab: TabSchema) -> Iterator[str]:
        def by_name(setup: Setup) -> dict[tuple[object, ...], Row]:
            return {tuple(getattr(r, f) for f in tab.key_fields): r for r in setup.of(tab.row)}

        old, new = by_name(self._before), by_name(self._now)
        for key in new | old:
            label = f"{tab.title}, {' for '.join(map(str, filter(None, key)))}"
            if key not in new:
                yield f"{label}: removed."
            elif old.get(key) != new[key]:
                unsaid = _ONLY_DRAWN if key in old else (*_ONLY_DRAWN, tab.columns[0].field)
                cells = self._cells(tab, old.get(key), new[key], *unsaid)
                yield from (f"{label}: {text}" for text in cells)

    def _cells(self, tab: TabSchema, old: Row | None, new: Row, *unsaid: str) -> Iterator[str]:
        """A sentence for each cell that has changed, but for the `unsaid` fields."""
        for column in (column for column in tab.columns if column.field not in unsaid):
            values = (getattr(row, column.field, None) for row in (old, new))
            was, has = (cell_text("" if v is None else v, column, self._roster) for v in values)
            if was != has:
                yield f"{column.title} is now {has or 'blank'} (was {was or 'blank'})."

    def _rules(self) -> list[str]:
        """Changes to tabs whose rows have no name, such as Earnings, as the Rules tab puts them."""
        ruleset, before, now = self._ruleset, self._before, self._now
        unnamed = (tab for tab in ruleset.rule_tabs if not tab.key_fields)
        changed = [tab.title for tab in unnamed if before.of(tab.row) != now.of(tab.row)]
        if not changed:
            return []

        def sentences(setup: Setup) -> dict[str, None]:
            blocks = rule_blocks(ruleset, ruleset.inputs(setup), setup.job_settings, is_set_up=True)
            return dict.fromkeys(sentence for block in blocks for sentence in block.notes)

        kinds = tuple(tab.row for tab in ruleset.rule_tabs)
        old_rows = [row for row in before.rows if isinstance(row, kinds)]
        old_rows += (row for row in now.rows if not isinstance(row, kinds))
        old, new = sentences(now._replace(rows=old_rows)), sentences(now)
        changes = [f"No longer a rule – {sentence}" for sentence in old if sentence not in new]
        changes += (f"New rule – {sentence}" for sentence in new if sentence not in old)
        return changes or [f"{listed(changed)} changed, but the Rules tab reads as it did."]
