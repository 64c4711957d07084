"""R7: a stock or building outlasts a change of name, and goes only if the club says so."""

from collections.abc import Iterator
from typing import Literal

from rules.conquest.inputs import CAPITAL, ConquestInputs
from rules.conquest.state import ConquestState
from rules.conquest.tables import Earning, Terrain, stocks_given
from rules.events import Fact, Outcome
from rules.problems import Problem, Source
from rules.words import is_the_same_word, renamed_or_gone


class Renamed(Outcome, Fact, stored_as="Renamed"):
    """All that there is of a stock or feature gets a new name or, with none, is dropped."""

    kind: Literal["stock", "feature"]
    old: str
    new: str

    def apply(self, state: ConquestState) -> None:
        if self.kind == "feature":
            for by_tile in (state.built, state.replaced):
                for tile in (tile for tile in by_tile if self.old in by_tile[tile]):
                    by_tile[tile] = (by_tile[tile] | {self.new}) - {self.old, ""}
            return
        for player in [player for player, stock in state.stocks if stock == self.old]:
            amount = state.stocks.pop((player, self.old))
            gifts = state.gifts.pop((state.turn, player, self.old), ())
            if self.new:
                state.stocks[player, self.new] = state.stock(player, self.new) + amount
            if self.new and gifts:
                key = state.turn, player, self.new
                state.gifts[key] = state.gifts.get(key, ()) + gifts


def renamings(state: ConquestState, inputs: ConquestInputs) -> list[Renamed]:
    """One for each stock that is held, or feature that stands, and is on no row of the rules."""
    held = sorted({stock for (_, stock), amount in state.stocks.items() if amount})
    built = sorted({feature for features in state.built.values() for feature in features})
    if not (inputs.asks and (held or state.replaced or built)):
        return []
    stocks = {old: row.gives for row in inputs.of(Earning) if row.gives_a_stock for old in row.was}
    features = {old: row.feature for row in inputs.of(Terrain) for old in row.was}
    known = {CAPITAL, *(row.feature for row in inputs.of(Terrain))}
    # A feature that a building has replaced must stay so under its new name.
    replaced = {feature for each in state.replaced.values() for feature in each} - {*built, *known}
    given = stocks_given(inputs)
    lost = [old for old in built if old not in known]
    lost += [old for old in sorted(replaced) if _heir(old, features)]
    renamed = [Renamed("stock", old, _heir(old, stocks)) for old in held if old not in given]
    return renamed + [Renamed("feature", old, _heir(old, features)) for old in lost]


def unmeant_losses(state: ConquestState, inputs: ConquestInputs) -> Iterator[Problem]:
    """An error for each that no row takes over, unless Different words says that it is gone."""
    words = (each.rpartition(":") for each in inputs.settings.different_words)
    gone = [word for word, _, fate in words if is_the_same_word(fate, "gone")]
    for lost in (each for each in renamings(state, inputs) if not each.new):
        if any(is_the_same_word(lost.old, word) for word in gone):
            continue
        tab, what = "Earnings", f"Players hold {lost.old}, but nothing gives it any more"
        if lost.kind == "feature":
            tab, what = "Terrain", f"{lost.old} has been built, but is no longer on Terrain"
        yield Source(tab, 1).error("", f"{what} (R7).", renamed_or_gone(lost.old, tab))


def _heir(old: str, heirs: dict[str, str]) -> str:
    return next((new for was, new in heirs.items() if is_the_same_word(was, old)), "")
