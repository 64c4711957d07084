"""What a rule set is: a record of its tabs, settings and rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from msgspec.structs import asdict

from rules.closing import BetweenClosings, Closing
from rules.dice import Dice
from rules.events import Event, Joined, Outcome, Reached, StateT
from rules.games import CountedGame
from rules.inputs import CommonSettings, Inputs, RowT
from rules.problems import Problem
from rules.rows import DatedSetting, GameRow, Row, Tile, TurnRow
from sheets_sync.rulesets import TITLES
from sheets_sync.rulesets.news import Narrator
from sheets_sync.rulesets.views import Views
from sheets_sync.schema import common_settings
from sheets_sync.schema.declarations import Column, Setting, TabSchema

if TYPE_CHECKING:
    from sheets_sync.rulesets.forecast import Forecaster

SettingsT = TypeVar("SettingsT", bound=CommonSettings)
Chapters = Mapping[str, Iterable[str]]
"""Sentences under their headings. A heading that has none is left out."""


class Setup(NamedTuple):
    """The tabs that describe a campaign, as typed today or as a closing recorded them."""

    settings: dict[str, Any]
    """By field, defaults included."""
    rows: Sequence[Row]

    def of(self, kind: type[RowT]) -> list[RowT]:
        return [row for row in self.rows if isinstance(row, kind)]

    def settings_in(self, turn: int) -> dict[str, Any]:
        """G5: the settings that are in force in this turn."""
        dated = sorted(self.of(DatedSetting), key=lambda row: row.from_turn)
        return self.settings | {row.setting: row.value for row in dated if row.from_turn <= turn}

    @property
    def job_settings(self) -> common_settings.JobSettings:
        return common_settings.JobSettings(
            **{f: self.settings[f] for f in common_settings.JobSettings.__struct_fields__}
        )


@dataclass(frozen=True, kw_only=True)
class RuleSet(Generic[StateT, SettingsT]):
    """One game that the job can run."""

    key: str
    """Its package here, and its name in commands, JSON and the Record."""

    settings_class: type[SettingsT]
    settings: tuple[Setting, ...]
    players: TabSchema
    board: TabSchema
    rule_tabs: tuple[TabSchema, ...]
    """Further set-up tabs, each keyed by its first column. They are read before Board."""
    turn_tabs: tuple[TabSchema, ...]
    """Results first."""
    own_columns: Callable[[Iterable[Row]], Mapping[str, Sequence[Column]]] = lambda rows: {}
    """By tab, the further columns that these set-up rows give a meaning to."""
    tally_columns: Callable[[str, str], Sequence[Column]] = lambda title, tab: ()
    """Those for one figure that players report on a tab, as a style starts with them."""
    setup_faults: Callable[[Sequence[Row]], Iterable[Problem]] = lambda rows: ()
    """What is wrong with set-up rows taken together. It is asked even if some are faulty."""
    features: Mapping[str, str]
    """Each word for a standard feature, with the feature's own name."""
    board_of_radius: Callable[[int], Mapping[Tile, tuple[str, ...]]]
    board_advice: Callable[[int], str] | None = None
    """What `new` says of that board, if a style's own words cannot."""

    state_class: type[StateT]
    outcomes: tuple[type[Outcome], ...]
    validate: Callable[[StateT, Inputs[SettingsT]], list[Problem]]
    reported_games: Callable[[StateT, Inputs[SettingsT]], Sequence[CountedGame[Any]]]
    """Those that the turn's own rows come to, by which a late game is told from a second report."""
    close: Callable[[StateT, Inputs[SettingsT], Dice], Closing[StateT, SettingsT]]
    revision: int
    """Of the rules. A closing stores it."""
    has_play_offs: bool = False
    has_pairings: bool = False
    live: type[BetweenClosings[StateT, SettingsT]] = BetweenClosings

    rulebook: Callable[[Inputs[SettingsT], int], Chapters]
    """The Rules tab for one turn, given the inputs with the settings that are then in force."""
    narrator: type[Narrator[StateT]]
    views: Callable[[StateT, Inputs[SettingsT]], Views]

    @property
    def title(self) -> str:
        return TITLES[self.key]

    def forecaster(self) -> "Forecaster":
        """Its `forecast` module's FORECASTER. Few runs need it, so it is imported only here."""
        forecaster: Forecaster = import_module(f"{__package__}.{self.key}.forecast").FORECASTER
        return forecaster

    @cached_property
    def all_settings(self) -> tuple[Setting, ...]:
        return common_settings.SETTINGS + self.settings

    @cached_property
    def tabs_by_row(self) -> dict[type[Row], TabSchema]:
        return {
            tab.row: tab for tab in (self.players, self.board, *self.rule_tabs, *self.turn_tabs)
        }

    @cached_property
    def row_classes(self) -> tuple[type[Row], ...]:
        """The class of every row that a closing stores."""
        return (*self.tabs_by_row, DatedSetting)

    @cached_property
    def outcomes_by_name(self) -> dict[str, type[Outcome]]:
        kinds: list[type[Outcome]] = [Joined, Reached, *self.outcomes]
        return {kind.stored_as: kind for kind in kinds}

    def with_columns(self, columns: Mapping[str, Sequence[Column]]) -> Self:
        """The rule set as one workbook has it, with further columns on its turn tabs."""
        if not columns:
            return self
        tabs = (tab.with_columns(columns.get(tab.title, ())) for tab in self.turn_tabs)
        return replace(self, turn_tabs=tuple(tabs))

    def default_settings(self) -> dict[str, Any]:
        return asdict(common_settings.JobSettings()) | vars(self.settings_class())

    def inputs(
        self, setup: Setup, rows: Sequence[TurnRow] = (), issued: Sequence[Event] = ()
    ) -> Inputs[SettingsT]:
        values = {each.name: setup.settings[each.name] for each in fields(self.settings_class)}
        late = [row for row in rows if isinstance(row, GameRow) and row.late]
        if late:
            rows = [row for row in rows if not (isinstance(row, GameRow) and row.late)]
        return Inputs(self.settings_class(**values), [*setup.rows, *rows], issued, late=late)


AnyRuleSet = RuleSet[Any, Any]
