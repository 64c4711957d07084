"""The rows in which a club writes its own rules: Earnings, Roll tables, Claims and Terrain."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rules.conquest.inputs import GAME_RESULTS, NOT_STOCKS, WIN_BY, ConquestInputs
from rules.rows import Quantity, Row

OccasionKind = Literal["game", "capture", "turn", "tile", "orders", "pairing", "everyone"]
"""C16: the kind of thing that a row of Earnings is paid for. Orders stands for a tally there."""
_OCCASIONS: dict[str, OccasionKind] = {
    **dict.fromkeys((*GAME_RESULTS, "game"), "game"),
    "capture": "capture",
    "turn": "turn",
    "tile": "tile",
    "pairing": "pairing",
    "everyone": "everyone",
}
Test = Literal[
    "army", "side", "holds", "tiles", "stock", "feature", "open", "first time", "connected",
    "attacker", "defender", "underdog", "against army", "against side", "against tiles",
    "massacre", "conceded", "played", "first games",
]  # fmt: skip
Answer = bool | int | Collection[str]
"""What a test finds: yes or no, a count, or the words that apply."""
_OF_THE_PLAYER: tuple[Test, ...] = ("army", "side", "holds", "tiles", "stock")
_OF_A_GAME: tuple[Test, ...] = (
    *("attacker", "defender", "underdog", "against army", "against side", "against tiles"),
    *("massacre", "conceded", "played", "first games"),
)
FITTING: dict[str, tuple[Test, ...]] = {
    "game": (*_OF_THE_PLAYER, *_OF_A_GAME, "feature", "open"),
    "capture": (*_OF_THE_PLAYER, "feature", "open", "first time"),
    "tile": (*_OF_THE_PLAYER, "feature", "connected"),
    "turn": _OF_THE_PLAYER,
    "orders": _OF_THE_PLAYER,
    "pairing": ("feature", "open"),
    "everyone": (),
    "claim": (*_OF_THE_PLAYER, "feature"),
}
"""What can be asked on each `OccasionKind` of Earnings, and on Claims."""


@dataclass(frozen=True)
class Amount:
    """C8, C19: what a row of Earnings gives, or a table is rolled with: 3, 5%, D3 or 2D6×10."""

    number: float
    """A whole number or a percentage. With dice, what their total is multiplied by."""
    is_percent: bool = False
    dice: int = 0
    sides: int = 6
    is_d66: bool = False
    """Its two dice are read as tens and units."""

    def rolled(self, faces: Sequence[int]) -> int:
        """What it comes to when its dice, if it has any, show these faces."""
        total = 10 * faces[0] + faces[1] if self.is_d66 else sum(faces)
        return int(self.number) * (total if self.dice else 1)

    def __str__(self) -> str:
        number = f"{self.number:.10g}".replace("-", "−")
        if not self.dice:
            return f"{number}%" if self.is_percent else number
        dice = "D66" if self.is_d66 else f"{self.dice if self.dice > 1 else ''}D{self.sides}"
        return dice if self.number == 1 else f"{dice}×{number}"

    def times(self, occasions: int) -> "Amount":
        """What an Amount with no dice comes to, when it is given so often."""
        return Amount(round(self.number * occasions, 6), self.is_percent)


@dataclass(frozen=True)
class Condition:
    """C17: one of the conditions under If."""

    test: Test
    word: str = ""
    """The army, side, feature or stock that it is about."""
    least: int | None = None
    most: int | None = None
    is_negated: bool = False

    def is_met_by(self, answer: Answer) -> bool:
        if isinstance(answer, bool):
            is_so = answer
        elif isinstance(answer, int):
            is_too_few = self.least is not None and answer < self.least
            is_so = not is_too_few and (self.most is None or answer <= self.most)
        else:
            is_so = self.word in answer
        return is_so != self.is_negated


class RuleRow(Row):
    """A row of Earnings or Claims, which may be in force for only some turns."""

    from_turn: int | None = None
    until_turn: int | None = None
    conditions: tuple[Condition, ...] = ()

    def is_in_force(self, turn: int) -> bool:
        has_ended = self.until_turn is not None and turn > self.until_turn
        return turn >= (self.from_turn or 0) and not has_ended


class Giver(Row):
    """A row of Earnings or of Roll tables."""

    gives: str = ""
    """One of NOT_STOCKS, a stock in lower case, or on Earnings a table and on a table a feature."""
    amount: Amount = Amount(1)

    @property
    def gives_a_stock(self) -> bool:
        return self.gives not in ("", *NOT_STOCKS)


class Earning(Giver, RuleRow, stored_as="Earnings"):
    """A row of Earnings."""

    paid_for: str
    """An occasion such as win or "win by 10", a feature as Terrain spells it, or a tally."""
    per: int = 1
    most: int | None = None
    tally_on: Literal["", "Results", "Orders"] = ""
    """The tab that has the column, if `paid_for` is a tally."""
    is_a_table: bool = False
    """Whether `gives` is one."""
    was: tuple[str, ...] = field(default=(), compare=False)
    """R7: the former names of its stock."""

    @property
    def occasion(self) -> OccasionKind:
        if self.tally_on:
            return "game" if self.tally_on == "Results" else "orders"
        return _OCCASIONS.get(self.paid_for) or ("tile" if self.margin is None else "game")

    @property
    def margin(self) -> int | None:
        """The N of "win by N"."""
        number = self.paid_for.removeprefix(WIN_BY)
        return int(number) if self.paid_for.startswith(WIN_BY) and number.isdecimal() else None

    @property
    def is_for_a_feature(self) -> bool:
        return self.occasion == "tile" and self.paid_for != "tile"

    @property
    def gives_a_stock(self) -> bool:
        return super().gives_a_stock and not self.is_a_table

    @property
    def is_rolled_at_opening(self) -> bool:
        return self.is_a_table and self.occasion in ("everyone", "turn", "pairing")

    @property
    def is_rolled_at_closing(self) -> bool:
        return self.is_a_table and not self.is_rolled_at_opening


class RollTableRow(Giver, stored_as="Roll tables"):
    """C19: a row of Roll tables."""

    table: str
    roll: tuple[int, int] | None = None
    """The lowest and highest total that it covers."""
    name: str = ""
    text: str = ""
    is_a_feature: bool = False
    """Whether `gives` is one."""

    @property
    def gives_a_stock(self) -> bool:
        return super().gives_a_stock and not self.is_a_feature


def stocks_given(inputs: ConquestInputs) -> list[str]:
    """Every stock that Earnings or a roll table gives, in any turn."""
    return list(dict.fromkeys(row.gives for row in inputs.of(Giver) if row.gives_a_stock))


class Claim(RuleRow, stored_as="Claims"):
    """A row of Claims."""

    take: Literal["open", "enemy's", "loser's"]
    where: str
    """adjacent, "beside an ally", "within 2", nearest or anywhere."""
    holding: str = ""
    needs: int | None = None
    cost: int | Literal["stake"] = 1

    @property
    def within(self) -> int | None:
        """The N of "within N"."""
        return int(self.where.split()[1]) if self.where.startswith("within ") else None

    @property
    def is_for_stakes(self) -> bool:
        return self.cost == "stake"


class Terrain(Row, stored_as="Terrain"):
    """A row of Terrain. One with an Army only replaces Modifier and Nearby."""

    feature: str
    army: str = ""
    modifier: int | None = None
    group: str = ""
    nearby: int | None = None
    worth: int | None = None
    cost: int = 0
    safe: bool = False
    price: Quantity | None = None
    output: int = 0
    entry: int | None = None
    defender_points: Amount | None = None
    text: str = ""
    icon: str = ""
    was: tuple[str, ...] = field(default=(), compare=False)
    """R7: the former names of its feature."""
