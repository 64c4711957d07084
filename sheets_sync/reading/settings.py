"""Reading the Settings tab."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from rules.problems import Problem, Source
from rules.rows import DatedSetting
from rules.words import listed
from sheets_sync import rulesets
from sheets_sync.base.command_text import quote
from sheets_sync.books.book import Book
from sheets_sync.books.table import Broken, Value
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.rows import RawRow, unread_rules
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.schema.common_settings import FROM_TURN, RULES, SETTINGS_TAB
from sheets_sync.schema.dates import Abbreviated
from sheets_sync.schema.declarations import Context, Setting, show
from sheets_sync.schema.names import Players, Tiles
from sheets_sync.schema.text import Unreadable, as_text, is_nothing, nearest, quoted, stem


def read_settings(tabs: InputTabs, history: History) -> "ParsedSettings | list[Problem]":
    """The settings; or only the problems, if it is not known which rules are played."""
    rows, problems = tabs.rows(SETTINGS_TAB)
    ruleset, top = history.ruleset, Source(tabs.title_of(SETTINGS_TAB), 1)
    if misnamed := list(tabs.misnamed(SETTINGS_TAB)):
        problems += misnamed
    elif not tabs.find(SETTINGS_TAB.title):
        remedy = "Put the tab back." if ruleset else _how_to_begin(tabs.book)
        problems.append(top.error("", "This workbook has no Settings tab.", remedy))
    elif not tabs.unreadable:
        row = next((r for r in rows if _setting_in(r, [RULES]) and "value" in r.cells), None)
        try:
            ruleset = _named_ruleset(row, ruleset)
        except Unreadable as fault:
            source = row.source if row else top
            problems.append(source.error("value", fault.message, fault.remedy))
    return ParsedSettings(rows, problems, ruleset, history) if ruleset else problems


def _how_to_begin(book: Book) -> str:
    """The advice for a workbook of the club's own, which `new` would not write over."""
    names = (f"{Path(book.name).with_suffix('')}-campaign{n or ''}.xlsx" for n in count())
    name = "club.xlsx" if book.link else next(name for name in names if not Path(name).exists())
    return (
        "So it is not a campaign's, and has been left as it is. Make one beside it, and copy your "
        f"players in: `campaign new joura {quote(name)}`. For other rules: `campaign setup`."
    )


def _named_ruleset(row: RawRow | None, recorded: AnyRuleSet | None) -> AnyRuleSet:
    choices = recorded.title if recorded else listed(rulesets.TITLES.values(), "or")
    if row is None:
        message = "Settings does not say which Rules are played."
        raise Unreadable(message, f"Add the setting Rules: {choices}.")
    typed = row.cells["value"]
    key = rulesets.key_for(as_text(typed))
    if key is None:
        raise Unreadable(f"There are no Rules called {quoted(typed)}.", f"Type {choices}.")
    if recorded and key != recorded.key:
        raise Unreadable("The Rules were fixed at set-up.", f"Type {choices} again.")
    return rulesets.load(key)


def _setting_in(row: RawRow, settings: Sequence[Setting]) -> Setting | None:
    name = stem(row.text("setting").replace("%", "percent").partition("(")[0])
    return next((s for s in settings if name in map(stem, (s.title, *s.synonyms))), None)


class ParsedSettings:
    """The Settings tab, understood. A setting that cannot be read keeps its recorded value."""

    def __init__(
        self, rows: Sequence[RawRow], problems: list[Problem], ruleset: AnyRuleSet, history: History
    ) -> None:
        self.ruleset, self.problems = ruleset, problems
        self._recorded = (history.setup() or Setup({}, ())).settings
        self._defaults = ruleset.default_settings()
        self._context = Context(Players(), Tiles(()))
        self._seen: dict[tuple[str, int | None], tuple[Any, Source]] = {}
        self.values: dict[str, Any] = dict(self._defaults)
        """By field, before any From turn."""
        self.sources: dict[str, Source] = {}
        """The row of each value that is not left to its default."""
        self.dated: list[DatedSetting] = []

        known = (RULES, *ruleset.all_settings)
        named = {row: setting for row in rows if (setting := _setting_in(row, known))}
        # The zone goes last, as it is judged by whether there is a deadline.
        for row in sorted(named, key=lambda row: named[row].field == "time_zone"):
            self.problems += self._read(row, named[row])
        for row in (row for row in rows if row not in named and "value" in row.cells):
            self.problems += _unknown(row, known)
        self.problems += unread_rules(list(named))
        self.problems += dict.fromkeys(filter(None, map(RawRow.may_be_crossed_out, named)))
        self.problems += self._keep_fixed(rows[0].source if rows else Source("Settings", 1))

    def _read(self, row: RawRow, setting: Setting) -> Iterator[Problem]:
        if "value" in row.cells and (struck := row.crossed_out(self._context)):
            yield struck
        dating = row.parse(self._context, [FROM_TURN])
        yield from dating.problems
        from_turn = dating.values.get("from_turn", 0)
        if from_turn > 1 and not self._may_be_dated(setting):
            message = f"{setting.title} cannot have a From turn (G5): it holds in every turn."
            yield row.source.error("from_turn", message, "Clear this cell.")
        from_turn = from_turn if self._may_be_dated(setting) else 0
        if setting is RULES:
            return
        try:
            is_typed, value = self._value(setting, row.cells.get("value"))
            if is_typed or from_turn:
                self._set(setting, value, from_turn, row.source)
        except Unreadable as fault:
            if isinstance(fault, Abbreviated) and self._can_stand(fault):
                return
            report = row.source.warning if setting.cosmetic else row.source.error
            yield report("value", f"{setting.title}: {fault.message}", fault.remedy)
            if not (from_turn or setting.cosmetic):
                self.values[setting.field] = (self._defaults | self._recorded)[setting.field]
                self.sources[setting.field] = row.source

    def _value(self, setting: Setting, typed: Value | None) -> tuple[bool, Any]:
        """Whether a value is given, and that value or else the default."""
        try:
            if typed is not None:
                return True, setting.kind.meaning_of(typed, self._context)
        except Unreadable:
            # "n/a" is a blank, but a 0 is not.
            if not (isinstance(typed, str) and is_nothing(typed)) or typed.strip() == "0":
                raise
        return False, self._defaults[setting.field]

    def _set(self, setting: Setting, value: Any, from_turn: int, source: Source) -> None:
        field = setting.field
        first, first_source = self._seen.setdefault((field, from_turn), (value, source))
        if first != value:
            message = f"It is also set, differently, in {first_source.cell('value')}."
            or_date = ", or give each a From turn of its own" if self._may_be_dated(setting) else ""
            raise Unreadable(message, f"Delete one of the two rows{or_date}.")
        if not from_turn:
            self.values[field], self.sources[field] = value, source
        elif first_source is source:
            dated = DatedSetting(setting=field, value=value, from_turn=from_turn, source=source)
            self.dated.append(dated)

    def _may_be_dated(self, setting: Setting) -> bool:
        """G5: the rule set's own settings can change from turn to turn, and so can the quorum."""
        is_own = setting in self.ruleset.settings and not setting.is_fixed
        return is_own or setting.field in ("table_dice", "quorum_percent")

    def _can_stand(self, zone: Abbreviated) -> bool:
        """R8: EST counts as a blank if there is no deadline, or if deadlines already go by it."""
        was = self._recorded
        is_in_use = bool(was.get("first_deadline")) and was["time_zone"] == zone.once_read_as
        return is_in_use or not self.values["first_deadline"]

    def _keep_fixed(self, top: Source) -> Iterator[Problem]:
        for setting in (setting for setting in self.ruleset.settings if setting.is_fixed):
            field, title = setting.field, setting.title
            if self._recorded and self._recorded[field] != self.values[field]:
                self.values[field] = self._recorded[field]
                message = f"{title} was fixed at set-up."
                remedy = f"Set {title} to {show(self._recorded[field])} again."
                yield self.sources.get(field, top).error("value", message, remedy)


def _unknown(row: RawRow, settings: Sequence[Setting]) -> Iterator[Problem]:
    """The error for a row that names no setting, unless it is a title or a leftover."""
    name, titles = row.cells.get("setting"), (setting.title for setting in settings)
    if name is None or isinstance(name, Broken):
        if not (row.is_above_header or is_nothing(row.cells["value"])):
            yield row.source.error("setting", "This Value has no Setting.", "Name it, or clear it.")
        return
    meant = nearest(str(name), titles, at_least=0.8 if row.is_above_header else 0.6)
    if meant or not row.is_above_header:
        advice = "Delete the row, or move your own notes to another column."
        remedy = f"Did you mean {meant}?" if meant else advice
        yield row.source.error("setting", f"There is no setting {quoted(name)}.", remedy)
