"""C8, C16, C20: which rows of Earnings are due to whom, and how often. Nothing here has dice."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from rules.conquest.conditions import Circumstances, Conditions, connected_tiles
from rules.conquest.games import Game
from rules.conquest.inputs import (
    ARMY_POINTS,
    Amount,
    ConquestInputs,
    ConquestOrder,
    Earning,
    RollTableRow,
)
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile
from rules.territory.pairings import percent_of
from rules.territory.reach import Holdings
from rules.territory.state import Pairing
from rules.words import grouped


class Due(NamedTuple):
    """A row of Earnings that applies to a player, and each thing that it is paid for."""

    player: PlayerId
    """A pairing's challenger, and blank for everyone."""
    row: Earning
    occasions: Sequence[str | int]
    """Tiles, the units of a tally, or one game, capture or pairing. Each has its own dice."""
    game: Game | None = None
    tile: Tile | None = None
    """What was captured, or is at stake."""

    def label(self, occasion: str | int) -> str:
        """D1: what tells this occasion's dice from the others'."""
        if self.game and isinstance(occasion, int):
            return f"{self.game.dice_label}, {occasion}"
        return str(occasion)


def stocks_given(inputs: ConquestInputs) -> list[str]:
    """Every stock that Earnings or a roll table gives, in any turn."""
    return inputs.derived(_stocks_given)


def _stocks_given(inputs: ConquestInputs) -> list[str]:
    rows: list[Earning | RollTableRow] = [*inputs.of(Earning), *inputs.of(RollTableRow)]
    return list(dict.fromkeys(row.gives for row in rows if row.gives_a_stock))


def in_points(amounts: Iterable[Amount], game_points: int) -> Fraction | int:
    """What these army points add up to, not yet rounded."""
    each = (percent_of(game_points, a.number) if a.is_percent else int(a.number) for a in amounts)
    return sum(each, start=0)


class Earnings:
    """The rows of Earnings that are in force in one turn.

    Per and Most count on from one game, capture or pairing to the next, so ask about each once, in
    its turn. Land may be asked about as often as is wanted.
    """

    def __init__(
        self, state: ConquestState, inputs: ConquestInputs, conditions: Conditions | None = None
    ) -> None:
        """Once the turn's closing has changed `state`, give the `conditions` from before that."""
        self._state, self._inputs, turn = state, inputs, state.turn
        self.rows = [row for row in inputs.of(Earning) if turn and row.is_in_force(turn)]
        self.conditions = conditions or Conditions(state, inputs)
        self._rows_for = grouped(self.rows, lambda row: row.occasion)
        self._land_rows = [row for row in self.rows if row.occasion in ("turn", "tile")]
        self._places = {player: place for place, player in enumerate(state.order)}
        self._games: Counter[PlayerId] = Counter()
        self._counts: Counter[tuple[int, PlayerId]] = Counter()

    def _in_the_order(self, players: Iterable[PlayerId]) -> list[PlayerId]:
        """C4: these players in the turn's order. Any who have no place in it come last."""
        return sorted(players, key=lambda player: self._places.get(player, math.inf))

    def number_among_alike(self, row: Earning) -> int:
        """Which this is, from 1, of the rows that give just the same for the same."""
        says = row.paid_for, row.gives, row.amount
        alike = (each for each in self.rows if (each.paid_for, each.gives, each.amount) == says)
        return next(number for number, each in enumerate(alike, 1) if each is row)

    def total(self, player: PlayerId, gives: str) -> int:
        """The claims, banners or tiles (below 0) that an active player has for this turn.

        That is what their land gave as it opened, and the gifts so far that count in it.
        """
        return sum(int(amount.number) for amount in self._for_this_turn(player, gives))

    def army_points(self, player: PlayerId) -> Fraction | int:
        """As `total`, and not yet rounded."""
        amounts = self._for_this_turn(player, ARMY_POINTS)
        return in_points(amounts, self._inputs.settings.game_points)

    def for_game(self, game: Game) -> list[Due]:
        """Row by row, each for the game's players in the order."""
        self._games.update(game.players)
        players, stake = self._in_the_order(game.players), self.conditions.stake_of(game)
        at_stake, dues = self.conditions.at_stake(stake), []
        for row, player in product(self._rows_for["game"], players):
            occasions = _occasions_in(game, row, player)
            at = at_stake._replace(game=game, game_number=self._games[player])
            is_met = occasions and self.conditions.hold(row.conditions, player, at)
            if is_met and (paid := self._counted(row, player, occasions)):
                dues.append(Due(player, row, paid, game, stake))
        return dues

    def for_capture(
        self, player: PlayerId, tile: Tile, label: str, at: Circumstances
    ) -> Iterator[Due]:
        for row in self._rows_for["capture"]:
            is_met = self.conditions.hold(row.conditions, player, at)
            if is_met and self._counted(row, player, [label]):
                yield Due(player, row, [label], tile=tile)

    def for_orders(self) -> Iterator[Due]:
        """C20: the tallies on Orders, in which a player's rows add up."""
        figures: Counter[tuple[PlayerId, str]] = Counter()
        for order in self._inputs.of(ConquestOrder):
            for title, figure in order.tallies:
                figures[order.player, title] += figure
        for row, player in product(self._rows_for["orders"], self.active()):
            paid = _paid(row, range(1, figures[player, row.paid_for] + 1))
            if paid and self.conditions.hold(row.conditions, player):
                yield Due(player, row, paid)

    def income(self, holdings: Holdings, ground: Ground) -> Iterator[Due]:
        """The stocks for turn and land, and the land's tables, by the map of each moment."""
        roster, turn = self._inputs.roster, self._state.turn
        players = self._in_the_order(roster.in_order(self._state.seated))
        for row in self._land_rows:
            if not (row.gives_a_stock or row.is_rolled_at_closing):
                continue
            serves_leavers = row.gives_a_stock and row.occasion == "tile"  # C2
            for player in players:
                is_served = serves_leavers or roster[player].plays_in(turn)
                if is_served and (paid := self._for_land(row, player, holdings, ground)):
                    yield Due(player, row, paid)

    def tables_for_the_turn(self) -> Iterator[Due]:
        """Those for everyone and for turn: row by row, each for the players in the order."""
        for row in self.rows:
            if row.occasion == "everyone":
                yield Due("", row, [""])
            elif row.occasion == "turn" and row.is_a_table and _paid(row, [""]):
                meeting = (p for p in self.active() if self.conditions.hold(row.conditions, p))
                yield from (Due(player, row, [""]) for player in meeting)

    def for_pairings(self, pairings: Sequence[Pairing]) -> Iterator[tuple[int, Due]]:
        """Row by row, each for the games as listed, with the place of each in the list."""
        for row in self._rows_for["pairing"]:
            alike: Counter[tuple[PlayerId, str | None]] = Counter()
            for place, pairing in enumerate(pairings):
                about = pairing.stake or pairing.defender
                alike[pairing.challenger, about] += 1
                label = f"{about}, {alike[pairing.challenger, about]}"
                at = self.conditions.at_stake(pairing.stake)
                is_met = pairing.is_a_game and self.conditions.hold(row.conditions, "", at)
                if is_met and self._counted(row, "", [label]):
                    yield place, Due(pairing.challenger, row, [label], tile=pairing.stake)

    def active(self) -> list[PlayerId]:
        """The active players, in the order."""
        return self._in_the_order(self._inputs.roster.active(self._state, self._state.turn))

    def _for_this_turn(self, player: PlayerId, gives: str) -> Iterator[Amount]:
        opened = self.conditions
        for row in self._land_rows:
            if row.gives == gives:
                paid = self._for_land(row, player, opened.holdings, opened.ground)
                yield row.amount.times(len(paid))
        yield from self._state.gifts.get((self._state.turn, player, gives), ())

    def _for_land(
        self, row: Earning, player: PlayerId, holdings: Holdings, ground: Ground
    ) -> Sequence[str | int]:
        """What the row is paid for: the turn itself, or tiles that the player holds themselves."""
        hold = self.conditions.hold
        if row.occasion == "turn":
            return _paid(row, [""]) if hold(row.conditions, player) else []
        held = holdings.held[player]
        tiles = held if row.paid_for == "tile" else ground.with_feature(row.paid_for, held)
        if row.conditions:
            asks_the_way = any(each.test == "connected" for each in row.conditions)
            connected = connected_tiles(player, holdings, ground) if asks_the_way else set()

            def at(tile: Tile) -> Circumstances:
                return Circumstances(ground.sites[tile].features, is_connected=tile in connected)

            tiles = [tile for tile in tiles if hold(row.conditions, player, at(tile))]
        return _paid(row, holdings.board.in_order(tiles))

    def _counted(
        self, row: Earning, player: PlayerId, occasions: Sequence[str | int]
    ) -> Sequence[str | int]:
        """Those of the occasions that are paid, counting on from the turn's earlier ones."""
        earlier = self._counts[id(row), player]
        self._counts[id(row), player] += len(occasions)
        return _paid(row, occasions, earlier)


def _paid(row: Earning, occasions: Sequence[str | int], earlier: int = 0) -> Sequence[str | int]:
    """C16: every Per-th occasion, and Most at the most, when so many have been counted already."""
    every_per_th = occasions[(row.per - 1 - earlier) % row.per :: row.per]
    if row.most is None:
        return every_per_th
    return every_per_th[: max(0, row.most - earlier // row.per)]


def _occasions_in(game: Game, row: Earning, player: PlayerId) -> Sequence[str | int]:
    """The game itself, if it went as the row asks; or the units of the player's tally."""
    if row.tally_on:
        return range(1, game.figure(player, row.paid_for) + 1)
    result = "win" if player in game.winners else "loss" if game.winners else "draw"
    by_enough = result == "win" and row.margin is not None and game.margin >= row.margin
    return [game.dice_label] if row.paid_for in (result, "game") or by_enough else []
