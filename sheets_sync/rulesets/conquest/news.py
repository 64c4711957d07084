"""What Conquest's news says of the turn that opens."""

from collections.abc import Iterator

from rules.conquest.inputs import CAPITAL
from rules.conquest.state import ConquestState
from rules.rows import Tile
from sheets_sync.rulesets.news import Happening
from sheets_sync.rulesets.territory.news import TerritoryNarrator
from sheets_sync.rulesets.wording import who

_ORDERS = {"attacks": "your Attack next", "banners": "a Move to for each banner"}


class ConquestNarrator(TerritoryNarrator[ConquestState]):
    """Tells a closing of Conquest."""

    PRIZE = CAPITAL

    def is_prize(self, tile: Tile) -> bool:
        return tile in self.after.capitals or super().is_prize(tile)

    def summaries(self) -> Iterator[Happening]:
        yield from super().summaries()
        if self.before.method == "free":
            yield from self.the_idle()

    def outlook(self) -> Iterator[Happening]:
        yield from super().outlook()
        if self.after.method == "free":
            yield self._army_sizes()
        else:
            yield from self.the_unpaired()
        turn = self.after.turn
        settings = self.inputs.at(turn + 1).settings
        if turn < settings.turns and (order := _ORDERS.get(settings.pairings)):
            yield self.announce(
                f"For next turn, give an order with {order}, and {turn} under Turn."
            )

    def _army_sizes(self) -> Happening:
        sizes, bonuses = self.after.army_points, self._bonuses()

        def words(armies: str) -> str:
            return " ".join(["Arrange your own games, against any enemy.", armies, *bonuses])

        armies = f"Points: {', '.join(f'{who(player)} {size}' for player, size in sizes.items())}."
        if len(set(sizes.values())) == 1:
            armies = f"Armies have {next(iter(sizes.values()))} points."
        own = {player: words(f"Your army has {size} points.") for player, size in sizes.items()}
        return self.announce(words(armies), own)

    def _bonuses(self) -> list[str]:
        settings = self.inputs.at(self.after.turn).settings
        percent, points = settings.bonus_percent_per_tile, settings.bonus_points_per_tile
        extra = settings.game_points * percent / 100 + points
        bonuses = []
        if extra:
            bonuses.append(f"Whoever has less land adds {extra:g} for each tile of difference.")
        if output := settings.output_bonus:
            bonuses.append(
                f"The higher Output adds {output}: {2 * output} if it is double, and {3 * output} "
                "if triple."
            )
        return bonuses
