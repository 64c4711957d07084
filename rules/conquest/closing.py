"""One closing as it goes along: what it goes by, and all that has come of it so far."""

from collections.abc import Mapping

from rules.conquest.inputs import ConquestInputs
from rules.conquest.state import ConquestState, StockReason, StocksChanged
from rules.dice import Dice
from rules.events import Journal
from rules.rows import PlayerId
from rules.table_dice import TableDice


class Closing(Journal[ConquestState]):
    """The journal of a closing, with its inputs and its dice."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs, dice: Dice) -> None:
        super().__init__(state, inputs.published)
        self.inputs, self.dice, self.table = inputs, dice, TableDice(inputs)
        """Once the next turn has opened, `inputs` have its settings."""

    def stock_change(
        self, player: PlayerId, reason: StockReason, changes: Mapping[str, int], item: str = ""
    ) -> StocksChanged:
        """The outcome of adding these amounts to the player's stocks."""
        totals = {stock: self.state.stock(player, stock) + by for stock, by in changes.items()}
        return StocksChanged(player, reason, dict(changes), totals, item)
