"""How a tab, column or setting is declared. The parser, the template and the docs all go by it."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

from rules.problems import Problem
from rules.rows import DatedSetting, GameRow, PlayerId, Row
from sheets_sync.base.addresses import without_addresses
from sheets_sync.books.table import Value
from sheets_sync.schema.names import Players, Suggestions, Tiles
from sheets_sync.schema.text import NAMES_TOO, Unreadable, fold, is_nothing, is_zero, stem

RowT = TypeVar("RowT", bound=Row)

Spellings = dict[str, dict[str, str]]
"""For each group of names, such as features or armies: the spelling of each, by its key."""


@dataclass
class Context:
    """What a cell may refer to."""

    players: Players
    tiles: Tiles
    spellings: Spellings = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """By field, as they are in the row's turn."""
    row: dict[str, Any] = field(default_factory=dict)
    """The fields of this row that have been read so far. A cell may add some beside its own."""
    row_above: Mapping[str, Any] = field(default_factory=dict)
    setup_rows: Sequence[Row] = ()
    """As they are in the row's turn. While the set-up tabs are read, only the players."""
    spare_titles: Callable[[str], Sequence[str]] = lambda tab: ()
    """C20: the titles of a tab's columns that the rule set does not know."""
    mentioned: set[PlayerId] = field(default_factory=set)
    """The players named in this row so far."""
    suggestions: Suggestions = field(default_factory=Suggestions)
    chosen: list[tuple[str, str]] = field(default_factory=list)
    """R5: the words of the club's own choosing in this cell, each after its kind.

    A reader adds ("army", "Orks"), ("side", …), ("stock", …) or ("roll table", …). They are held
    against each other for near misses.
    """
    rules_name_an_army: bool = False
    former_names: Container[str] = ()
    """R7: the stems of the features and stocks that the last closing had."""
    _by_kind: dict[object, list[Any]] = field(default_factory=dict)
    asks: bool = True
    """R4, R5: whether a cell with two readings is an error. A turn closed before that is spared."""

    def rows(self, kind: type[RowT]) -> list[RowT]:
        key = kind, len(self.setup_rows)
        if key not in self._by_kind:
            self._by_kind[key] = [row for row in self.setup_rows if isinstance(row, kind)]
        return self._by_kind[key]

    def ever(self, setting: str) -> list[Any]:
        """A setting's value, and any that it has from a later turn."""
        later = (row.value for row in self.rows(DatedSetting) if row.setting == setting)
        return [self.settings.get(setting), *later]

    def is_meant(self, word: str) -> bool:
        """R5: whether the setting Different words lists this."""
        return stem(word) in map(stem, self.settings.get("different_words", ()))


Listing = Literal["players", "winners", "opponents", "tiles", "turns", "setup turns", "all turns"]


class Kind(NamedTuple):
    """What a cell holds, and how it is read."""

    takes: str
    """In words, for the reference."""
    read: Callable[[Value, Context], Any]
    """Raises `Unreadable`. None stands for a blank."""
    choices: tuple[str, ...] | Listing = ()
    """For a drop-down: fixed words, or a list that the template fills in."""
    reads_zero: bool = False
    """It is given 0 and "none" too, which other kinds take for a blank."""
    names_players: bool = False
    """It is given "Nil" too, if that is somebody's name."""
    reads_nothing: bool = False
    """It is given "Nothing" and "None" too, since something may be called so."""
    reads_addresses: bool = False
    """It is given any address that is typed, which other kinds never see."""
    as_text: bool = False
    """A spreadsheet would turn some of its values into dates or decimals."""
    introduces: str = ""
    """The group of names that it adds to. It is read ahead, so that any tab may use them."""
    introduces_in: Callable[[Any], bool] = lambda row: True
    """Whether the cell of a row that has been read is such a name."""
    is_telltale: Callable[[Value, Context], bool] | None = None
    """R2: whether a value that it can read is a tile or an order's word, under any title."""

    def is_something(self, value: Value, context: Context) -> bool:
        """Whether a value is no word for nothing. Somebody may be called Nil."""
        if not is_nothing(value):
            return True
        if self.reads_nothing:
            return fold(str(value)) in NAMES_TOO
        return self.names_players and context.players.find(str(value)) is not None

    def is_given(self, value: Value, context: Context) -> bool:
        """Whether it takes a value for more than a blank."""
        return self.is_something(value, context) or (self.reads_zero and is_zero(value))

    def meaning_of(self, value: Value, context: Context) -> Any:
        """What is `read`. Addresses are taken out first, so that none can be stored or shown."""
        if isinstance(value, str) and not (self.reads_addresses or self.names_players):
            value = without_addresses(context.players.without_contacts(value))
        return self.read(value, context)


def always(*_: object) -> bool:
    return True


def never(_: Context) -> bool:
    return False


class Column(NamedTuple):
    """One column of a tab that people fill in."""

    title: str
    kind: Kind | None
    """None for a column that is there for people alone."""
    help: str
    synonyms: tuple[str, ...] = ()
    required: bool = False
    """The tab must have the column."""
    unless: tuple[str, ...] = ()
    """The fields of other columns that, together, do in place of this required one."""
    may_be_blank: bool = False
    """Though it is required. So may one that has `unless` or `if_blank`."""
    if_blank: Callable[[Context], Any] | None = None
    """What a blank means, if that depends on other cells. It may raise `Unreadable`."""
    telling: bool = False
    """A row with none of these filled is a leftover of filling down, and is passed over."""
    cosmetic: bool = False
    """A fault in it is only a warning."""
    is_purchase: bool = False
    """Rows that fill it add up, so one that is sent twice is paid for twice."""
    is_a_wish_list: bool = False
    """A tile that is tapped in a letter goes before the earlier ones, and does not replace them."""
    needs_a_winner: bool = False
    """On Results: it says how a game was won, so a draw or a fixture has no use for it."""
    is_the_stake: bool = False
    """On Results: it names the tile that a game is `played_for`."""
    is_used: Callable[[Context], bool] = always
    """R2: whether a campaign's rules use it, so that it must not be lost under another title."""
    read_once: tuple[str, str] | None = None
    """The message and remedy if it changes once it is taken in. {name} is the row's first cell."""
    width: int = 110
    stored_as: str = ""

    @property
    def field(self) -> str:
        return self.stored_as or field_name(self.title)

    @property
    def must_be_filled(self) -> bool:
        return self.required and not (self.may_be_blank or self.unless or self.if_blank)

    @property
    def is_exact(self) -> bool:
        """Whether it takes only some texts, so that to read one says something about a cell."""
        return self.kind is not None and not re.search("text|name", self.kind.takes)

    def read(self, value: Value | None, context: Context) -> Any:
        """What a cell means, or None for a blank. Raises `Unreadable`."""
        if self.kind and value is not None and self.kind.is_given(value, context):
            return self.kind.meaning_of(value, context)
        if self.must_be_filled:
            raise Unreadable(f"This row has no {self.title}.", "Fill it in, or clear the row.")
        return self.if_blank(context) if self.if_blank else None

    def tried(self, value: Value | None, context: Context) -> Any:
        """What it would make of this value, or None. The context is left as it was."""
        if value is None or self.kind is None:
            return None
        spellings = {group: dict(names) for group, names in context.spellings.items()}
        trial = replace(context, spellings=spellings, row={}, mentioned=set(), chosen=[])
        trial.suggestions = Suggestions(most=0)
        try:
            return self.kind.read(value, trial)
        except Unreadable:
            return None

    def is_given_away_by(self, value: Value, context: Context) -> bool:
        """R2: whether the value is a tile or an order's word, and these rules would use it here."""
        is_telltale = self.kind and self.kind.is_telltale
        # Territories may be numbered, but a number could be anything.
        if not (is_telltale and isinstance(value, str)) or is_nothing(value):
            return False
        is_read = self.is_used(context) and self.tried(value, context) is not None
        return is_read and is_telltale(value, context)


class TabSchema(NamedTuple):
    """One tab that people fill in."""

    title: str
    row: type[Row]
    help: str
    columns: tuple[Column, ...]
    for_players: bool = False
    """Open to everyone, and also read from a tab "<title> form"."""
    examples: tuple[Mapping[str, str | int], ...] = ()
    """The rows that a template starts with, by column title."""
    is_whole: bool = False
    """Its rows make sense only together, so none is passed over as a total, or for a fault."""
    keyed_by: tuple[str, ...] | None = None
    """Of a set-up tab, if not by its first column. Empty if rows may repeat."""
    remarks: tuple[str, ...] = ()
    """R1: the titles, beside Notes and the like, of columns that are there for people alone."""
    known_by: str = ""
    """The field without whose column a tab of this name is the club's own, and is not read."""

    @property
    def is_for_games(self) -> bool:
        return issubclass(self.row, GameRow)

    def column(self, field: str) -> Column:
        return next(column for column in self.columns if column.field == field)

    def with_columns(self, further: Sequence[Column]) -> "TabSchema":
        """The tab with further columns at its end, but before any Game and Notes."""
        place = [*(column.field for column in self.columns), "game"].index("game")
        return self._replace(columns=(*self.columns[:place], *further, *self.columns[place:]))

    def has_column(self, field: str) -> bool:
        return any(column.field == field for column in self.columns)

    def changes_to_read_once(self, before: Row, now: Row) -> Iterator[Problem]:
        """A warning for each cell that was taken in and has changed. To clear one is no change."""
        for column in self.columns:
            typed = getattr(now, column.field, None)
            if column.read_once and typed not in (None, "", getattr(before, column.field)):
                (message, remedy), name = column.read_once, getattr(now, self.columns[0].field)
                yield now.source.warning(column.field, message.format(name=name), remedy)

    @property
    def key_fields(self) -> tuple[str, ...]:
        """The fields that tell one row of a set-up tab from another."""
        return (self.columns[0].field,) if self.keyed_by is None else self.keyed_by


class Setting(NamedTuple):
    """One row of Settings. Its default is that of its field in the settings class."""

    title: str
    kind: Kind
    help: str
    rule: str = ""
    is_ruling: bool = False
    is_common: bool = False
    synonyms: tuple[str, ...] = ()
    cosmetic: bool = False
    """A fault in it is only a warning, and leaves it at its default."""
    is_fixed: bool = False
    """It cannot change after set-up."""

    @property
    def field(self) -> str:
        return field_name(self.title)

    @property
    def citation(self) -> str:
        return f"{self.rule}, ruling" if self.is_ruling else self.rule


@cache
def field_name(title: str) -> str:
    return title.lower().replace(" ", "_")


def show(value: object) -> str:
    """A value that has been read, as someone would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value))
    if isinstance(value, float):  # the Record gives 44 back as 44.0
        return str(value).removesuffix(".0")
    return "" if value is None else str(value).strip()
