"""C8, C16, C20: which rows of Earnings are due to whom, and how often. Nothing here has dice."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import product
from typing import NamedTuple

from rules.conquest.games import Game
from rules.conquest.inputs import ARMY_POINTS, CAPITAL, CLAIMS, NOT_STOCKS, TILES
from rules.conquest.position import Circumstances, Position
from rules.conquest.state import Gift
from rules.conquest.tables import Amount, Earning
from rules.conquest.terrain import Ground, Lands
from rules.rows import PlayerId, Tile
from rules.territory.state import Pairing
from rules.words import grouped

Occasions = Sequence[str | int]
"""Tiles, the units of a tally, or one game, capture or pairing. Each has its own dice."""


class Due(NamedTuple):
    """A row of Earnings that applies to a player, and each thing that it is paid for."""

    player: PlayerId
    """A pairing's challenger, and blank for everyone."""
    row: Earning
    occasions: Occasions
    game: Game | None = None
    tile: Tile | None = None
    """What was captured, or is at stake."""

    def gift(self, gives: str, amount: Amount, turn: int) -> Gift:
        """C16, C21: what the row or its table gives, with the turn or game in which that counts."""
        occasion = self.row.occasion
        if (occasion, gives) in (("game", CLAIMS), ("pairing", ARMY_POINTS)):
            return Gift(gives, amount, turn, is_for_one_game=True)
        is_too_late = occasion == "tile" if gives == TILES else gives in NOT_STOCKS
        waits = is_too_late and not self.row.is_rolled_at_opening
        return Gift(gives, amount, turn + 1 if waits else turn)


class Earnings:
    """The rows of Earnings that are in force in one turn.

    Per and Most count on from one occasion to the next, so ask about each in its turn, and about
    a capture or a pairing only once.
    """

    def __init__(self, turn: Position) -> None:
        self._turn, self._state = turn, turn.state
        self._rows = turn.earning_rows if turn.state.turn else []
        self._rows_for = grouped(self._rows, lambda row: row.occasion)
        self._land_rows = [row for row in self._rows if row.occasion in ("turn", "tile")]
        self._counts: Counter[tuple[int, PlayerId]] = Counter()
        self._games: Counter[PlayerId] = Counter()
        self._dues: dict[Game, list[Due]] = {}
        self.claims: Counter[tuple[Game | None, PlayerId]] = Counter()
        """What each game that has been asked about puts into each player's purse."""

    def purpose(self, word: str, due: Due, occasion: str | int) -> tuple[object, ...]:
        """D1: a row's dice go by what it says. Rows that say the same are counted off."""
        says = due.row.paid_for, due.row.gives, due.row.amount
        alike = (row for row in self._rows if (row.paid_for, row.gives, row.amount) == says)
        number = next(number for number, row in enumerate(alike, 1) if row is due.row)
        if due.game and isinstance(occasion, int):
            occasion = f"{due.game.dice_label}, {occasion}"
        return self._state.turn, word, due.player, *says, number, occasion

    def amounts(self, player: PlayerId, gives: str) -> list[Amount]:
        """What the player's land gave as the turn opened, and the gifts so far that count in it."""
        turn, amounts = self._turn, []
        for row in self._land_rows:
            if row.gives == gives:
                paid = self._for_land(row, player, turn.at_start, turn.ground_at_start)
                amounts.append(row.amount.times(len(paid)))
        return [*amounts, *self._state.gifts.get((self._state.turn, player, gives), ())]

    def total(self, player: PlayerId, gives: str) -> int:
        """The claims, banners or tiles (below 0) that an active player has for this turn."""
        return sum([int(amount.number) for amount in self.amounts(player, gives)])

    def for_game(self, game: Game) -> list[Due]:
        """Row by row, each for the game's players in the order."""
        if game not in self._dues:
            self._games.update(game.players)
            self._dues[game] = list(self._for_game(game))
        return self._dues[game]

    def _for_game(self, game: Game) -> Iterator[Due]:
        turn = self._turn
        for row, player in product(self._rows_for["game"], turn.in_the_order(game.players)):
            if not (occasions := _occasions_in(game, row, player)):
                continue
            at = turn.at_game(player, game, self._games[player]) if row.conditions else {}
            if paid := self._counted(row, player, occasions, at):
                if row.gives == CLAIMS:
                    self.claims[game, player] += int(row.amount.number) * len(paid)
                yield Due(player, row, paid, game, turn.stake_of(game))

    def for_capture(
        self, player: PlayerId, tile: Tile, label: str, at: Circumstances
    ) -> Iterator[Due]:
        for row in self._rows_for["capture"]:
            if self._counted(row, player, [label], at):
                yield Due(player, row, [label], tile=tile)

    def for_orders(self) -> Iterator[Due]:
        for row in self._rows_for["orders"]:
            figures = self._turn.figures_on_orders(row.paid_for)
            for player in self._turn.active:
                if paid := self._counted(row, player, range(1, figures[player] + 1), {}):
                    yield Due(player, row, paid)

    def income(self) -> Iterator[Due]:
        """The stocks for turn and land, and the land's tables, by the map of each moment."""
        turn = self._turn
        for row in self._land_rows:
            players = turn.active if row.gives_a_stock or row.is_rolled_at_closing else []
            if row.gives_a_stock and row.occasion == "tile":  # C2: those who have left too
                players = turn.in_the_order(turn.roster.in_order(self._state.seated))
            for player in players:
                if paid := self._for_land(row, player, turn.now, turn.ground):
                    yield Due(player, row, paid)

    def tables_for_the_turn(self) -> Iterator[Due]:
        """Those for everyone and for turn: row by row, each for the players in the order."""
        for row in self._rows:
            if row.is_a_table and row.occasion in ("everyone", "turn"):
                players = self._turn.active if row.occasion == "turn" else [""]
                yield from (Due(p, row, [""]) for p in players if self._counted(row, p, [""], {}))

    def for_pairings(self, pairings: Sequence[Pairing]) -> Iterator[tuple[int, Due]]:
        """Row by row, each for the games as listed, with the place of each in the list."""
        for row in self._rows_for["pairing"]:
            alike: Counter[tuple[PlayerId, str | None]] = Counter()
            for place, pairing in enumerate(pairings):
                about = pairing.stake or pairing.defender
                alike[pairing.challenger, about] += 1
                label = f"{about}, {alike[pairing.challenger, about]}"
                at = self._turn.at_stake(pairing.stake)
                if pairing.is_a_game and self._counted(row, "", [label], at):
                    yield place, Due(pairing.challenger, row, [label], tile=pairing.stake)

    def _for_land(self, row: Earning, player: PlayerId, lands: Lands, ground: Ground) -> Occasions:
        """What the row is paid for: the turn itself, or tiles that the player holds themselves."""
        if row.occasion == "turn":
            return _paid(row, [""]) if self._turn.meets(row, player, {}) else []
        held = lands.held[player]
        tiles = held if row.paid_for == "tile" else ground.with_feature(row.paid_for, held)
        if row.conditions:
            asks_the_way = any(each.test == "connected" for each in row.conditions)
            connected = _connected(player, lands, ground) if asks_the_way else set()

            def at(tile: Tile) -> Circumstances:
                return {"feature": ground.sites[tile].features, "connected": tile in connected}

            tiles = [tile for tile in tiles if self._turn.meets(row, player, at(tile))]
        return _paid(row, lands.board.in_order(tiles))

    def _counted(
        self, row: Earning, player: PlayerId, occasions: Occasions, at: Circumstances
    ) -> Occasions:
        """Those of the occasions that are paid, if the If is met, counting on from earlier ones."""
        if not self._turn.meets(row, player, at):
            return []
        earlier = self._counts[id(row), player]
        self._counts[id(row), player] = earlier + len(occasions)
        return _paid(row, occasions, earlier)


def _paid(row: Earning, occasions: Occasions, earlier: int = 0) -> Occasions:
    """C16: every Per-th occasion, and Most at the most, when so many have been counted already."""
    every_per_th = occasions[(row.per - 1 - earlier) % row.per :: row.per]
    if row.most is None:
        return every_per_th
    return every_per_th[: max(0, row.most - earlier // row.per)]


def _occasions_in(game: Game, row: Earning, player: PlayerId) -> Occasions:
    """The game itself, if it went as the row asks; or the units of the player's tally."""
    if row.tally_on:
        return range(1, game.figure(player, row.paid_for) + 1)
    result = "win" if player in game.winners else "loss" if game.winners else "draw"
    by_enough = result == "win" and row.margin is not None and game.margin >= row.margin
    return [game.dice_label] if row.paid_for in (result, "game") or by_enough else []


def _connected(player: PlayerId, lands: Lands, ground: Ground) -> Set[Tile]:
    """C17: the tiles from which a way through the player's land leads to a Capital in it."""
    land = lands.land(player)
    beside_it = lands.board.bordering(land) - land
    return set().union(*lands.board.rings(ground.with_feature(CAPITAL, land), beside_it))
