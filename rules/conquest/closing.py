"""One closing as it goes along: what it goes by, and all that has come of it so far."""

from collections.abc import Mapping

from rules import closing
from rules.conquest.inputs import Settings
from rules.conquest.state import ConquestState, StockReason, StocksChanged
from rules.rows import PlayerId


class Closing(closing.Closing[ConquestState, Settings]):
    """A closing of Conquest."""

    def stock_change(
        self, player: PlayerId, reason: StockReason, changes: Mapping[str, int], item: str = ""
    ) -> StocksChanged:
        """The outcome of adding these amounts to the player's stocks."""
        totals = {stock: self.state.stock(player, stock) + by for stock, by in changes.items()}
        return StocksChanged(player, reason, dict(changes), totals, item)
