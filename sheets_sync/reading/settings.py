"""Reading the Settings tab."""

from collections.abc import Sequence
from typing import Any

from rules.problems import Problem, Source
from rules.rows import DatedSetting
from sheets_sync.books.table import Broken, Value
from sheets_sync.reading.own_columns import unread_rules
from sheets_sync.reading.rows import RawRow, read_value
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.common_settings import FROM_TURN
from sheets_sync.schema.dates import Abbreviated
from sheets_sync.schema.declarations import Context, Setting, show
from sheets_sync.schema.names import Players, Tiles
from sheets_sync.schema.text import Unreadable, is_nothing, nearest, quoted, stem

_RULES = {stem(word) for word in ("Rules", "Rule set")}


def rules_row(rows: Sequence[RawRow]) -> RawRow | None:
    """The row that says which rules are played."""
    return next((row for row in rows if _name(row) in _RULES and "value" in row.cells), None)


class ParsedSettings:
    """The Settings tab, understood. A setting that cannot be read keeps its recorded value."""

    def __init__(self, rows: Sequence[RawRow], ruleset: AnyRuleSet, history: History) -> None:
        self._ruleset = ruleset
        self._known = {
            stem(name): setting
            for setting in ruleset.all_settings
            for name in (setting.title, *setting.synonyms)
        }
        self._defaults = ruleset.default_settings()
        recorded = history.setup()
        self._recorded = recorded.settings if recorded else {}
        self._abbreviated: tuple[Abbreviated, Source] | None = None
        self._context = Context(Players(), Tiles(()))
        self._seen: dict[tuple[str, int | None], tuple[Any, Source]] = {}

        self.values: dict[str, Any] = dict(self._defaults)
        """By field, before any From turn."""
        self.sources: dict[str, Source] = {}
        """The row of each value that is not left to its default."""
        self.dated: list[DatedSetting] = []
        self.problems: list[Problem] = []
        read = [row for row in rows if _name(row) in self._known or _name(row) in _RULES]
        for row in rows:
            if row in read:
                self._read(row)
            elif "value" in row.cells:
                self.problems += _unknown(row, ruleset.all_settings)
        self._judge_abbreviated_zone()
        self.problems += unread_rules(read)
        self.problems += dict.fromkeys(filter(None, map(RawRow.may_be_crossed_out, read)))
        self._keep_fixed(rows[0].source if rows else Source("Settings", 1))

    def _read(self, row: RawRow) -> None:
        if "value" in row.cells and (struck := row.crossed_out(self._context)):
            self.problems.append(struck)
        setting = self._known.get(_name(row))
        if setting is None:
            self._from_turn(row, "Rules", may_have_one=False)
            return
        from_turn = self._from_turn(row, setting.title, may_have_one=self._may_be_dated(setting))
        try:
            is_typed, value = self._value(setting, row.cells.get("value"))
            if is_typed or from_turn is not None:
                self._set(setting, value, from_turn, row.source)
        except Abbreviated as fault:
            self._abbreviated = fault, row.source
        except Unreadable as fault:
            report = row.source.warning if setting.cosmetic else row.source.error
            self.problems.append(report("value", f"{setting.title}: {fault.message}", fault.remedy))
            if from_turn is None and not setting.cosmetic:
                self.values[setting.field] = (self._defaults | self._recorded)[setting.field]
                self.sources[setting.field] = row.source

    def _value(self, setting: Setting, typed: Value | None) -> tuple[bool, Any]:
        """Whether a value is given, and that value or else the default."""
        try:
            if typed is not None:
                return True, read_value(typed, setting.kind, self._context)
        except Unreadable:
            # "n/a" is a blank, but a 0 is not.
            if not (isinstance(typed, str) and is_nothing(typed)) or typed.strip() == "0":
                raise
        return False, self._defaults[setting.field]

    def _set(self, setting: Setting, value: Any, from_turn: int | None, source: Source) -> None:
        first, first_source = self._seen.setdefault((setting.field, from_turn), (value, source))
        if first != value:
            message = f"It is also set, differently, in {first_source.cell('value')}."
            or_date = ", or give each a From turn of its own" if self._may_be_dated(setting) else ""
            raise Unreadable(message, f"Delete one of the two rows{or_date}.")
        if from_turn is None:
            self.values[setting.field] = value
            self.sources[setting.field] = source
        elif first_source is source:
            self.dated.append(
                DatedSetting(setting=setting.field, value=value, from_turn=from_turn, source=source)
            )

    def _may_be_dated(self, setting: Setting) -> bool:
        """G5: the rule set's own settings can change from turn to turn, and so can the quorum."""
        is_own = setting in self._ruleset.settings and not setting.is_fixed
        return is_own or setting.field in ("table_dice", "quorum_percent")

    def _from_turn(self, row: RawRow, title: str, *, may_have_one: bool) -> int | None:
        """The turn from which the row holds, or None if it holds throughout."""
        try:
            turn: int | None = row.read(FROM_TURN, self._context)
        except Unreadable as fault:
            self.problems.append(row.source.error("from_turn", fault.message, fault.remedy))
            return None
        if turn and turn > 1 and not may_have_one:
            message = f"{title} cannot have a From turn (G5): it holds in every turn."
            self.problems.append(row.source.error("from_turn", message, "Clear this cell."))
        return turn if turn and may_have_one else None

    def _judge_abbreviated_zone(self) -> None:
        """R8: EST counts as a blank. With a deadline it is an error, unless it is in use."""
        if self._abbreviated is None or not self.values["first_deadline"]:
            return
        (fault, source), recorded = self._abbreviated, self._recorded
        if not (recorded.get("first_deadline") and recorded["time_zone"] == fault.once_read_as):
            self.problems.append(source.error("value", f"Time zone: {fault.message}", fault.remedy))

    def _keep_fixed(self, top: Source) -> None:
        for setting in self._ruleset.all_settings:
            was = self._recorded.get(setting.field, self.values[setting.field])
            if setting.is_fixed and was != self.values[setting.field]:
                self.values[setting.field] = was
                message = f"{setting.title} was fixed at set-up."
                remedy = f"Set {setting.title} to {show(was)} again."
                self.problems.append(
                    self.sources.get(setting.field, top).error("value", message, remedy)
                )


def _name(row: RawRow) -> str:
    name = row.cells.get("setting", "")
    return stem(name.replace("%", "percent").partition("(")[0]) if isinstance(name, str) else ""


def _unknown(row: RawRow, settings: Sequence[Setting]) -> list[Problem]:
    """The error for a row that names no setting, unless it is a title or a leftover."""
    name = row.cells.get("setting")
    if name is None or isinstance(name, Broken):
        if row.is_above_header or is_nothing(row.cells["value"]):
            return []
        return [row.source.error("setting", "This Value has no Setting.", "Name it, or clear it.")]
    titles = ["Rules", *(setting.title for setting in settings)]
    meant = nearest(str(name), titles, at_least=0.8 if row.is_above_header else 0.6)
    if row.is_above_header and not meant:
        return []
    advice = "Delete the row, or move your own notes to another column."
    remedy = f"Did you mean {meant}?" if meant else advice
    return [row.source.error("setting", f"There is no setting {quoted(name)}.", remedy)]
