"""Where a player's banners stand, where they can go, and what they will do next."""

from collections import defaultdict
from collections.abc import Iterator

from rules.conquest.banners.march import Ways, banner_orders
from rules.conquest.inputs import FORTIFY, HOLD, NO_ENTRY, ConquestInputs
from rules.conquest.state import Banner, ConquestState
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile
from rules.words import listed
from sheets_sync.drawing.blocks import Fact
from sheets_sync.rulesets.news import place_name
from sheets_sync.rulesets.territory.briefing import places

_MOST_SHOWN = 12


class BannerBriefing:
    """Each player's banners. `next_turn` is the inputs of the next march, if there is to be one."""

    def __init__(
        self,
        state: ConquestState,
        inputs: ConquestInputs,
        next_turn: ConquestInputs | None,
        ground: Ground,
    ) -> None:
        self._inputs, self._next_turn, self._ground = inputs, next_turn, ground
        self._ways = Ways(state, next_turn or inputs, ground)
        self._orders = banner_orders(inputs)
        self._battles = {pairing.stake for pairing in state.pairings if pairing.is_a_game}
        self._banners: defaultdict[PlayerId, list[Banner]] = defaultdict(list)
        for banner in sorted(state.banners.values(), key=lambda banner: banner.number):
            self._banners[banner.player].append(banner)

    def facts(self, player: PlayerId) -> Iterator[Fact]:
        banners = self._banners[player]
        for banner in banners[:_MOST_SHOWN]:
            yield f"Banner {banner.number}", f"{self._position(banner)}{self._choices(banner)}"
        if rest := banners[_MOST_SHOWN:]:
            yield "More banners", listed(f"{banner.number} at {banner.tile}" for banner in rest)

    def plans(self, player: PlayerId) -> Iterator[str]:
        """What each banner will do in the next march, unless it is given another order."""
        if not self._next_turn:
            return
        for banner in self._banners[player][:_MOST_SHOWN]:
            order = self._orders.get(banner.key)
            if not (order and order.move_to):
                advances = self._next_turn.settings.without_an_order == "advance"
                deed = "advances on the nearest tile to take" if advances else "stays where it is"
                yield f"Banner {banner.number} has no order, so it {deed}."
            else:
                deeds = {HOLD: "holds", FORTIFY: "fortifies"}
                heading = f"heads for {place_name(self._inputs, order.move_to)}"
                yield f"Banner {banner.number} {deeds.get(order.move_to, heading)}."

    def _position(self, banner: Banner) -> str:
        fortified = ", fortified" if banner.fortified else ""
        in_battle = ", in battle" if banner.tile in self._battles else ""
        return f"At {place_name(self._inputs, banner.tile)}{fortified}{in_battle}."

    def _choices(self, banner: Banner) -> str:
        goals = self._ways.within_a_march(banner) if self._next_turn else []
        by_entry: defaultdict[int, list[Tile]] = defaultdict(list)
        for tile in goals:
            by_entry[self._ground.sites[tile].entry or 0].append(tile)
        by_entry.pop(NO_ENTRY, None)
        lines = []
        for entry, tiles in sorted(by_entry.items()):
            lead = f"On a roll of {entry}+, it can enter" if entry else "It can march to"
            lines.append(f"\n{lead} {places(self._inputs, tiles, 'or')}.")
        return "".join(lines)
