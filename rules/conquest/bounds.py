"""The most that a club's rules could ever give, for the warnings about rules that cannot work.

Each figure may be too high and is never too low, so a warning that rests on one is true.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from rules.conquest.inputs import CAPITAL, CLAIMS, GAME_RESULTS, MOST_IN_A_TALLY, SCORE
from rules.conquest.position import Position
from rules.conquest.roll_tables import roll_tables
from rules.conquest.tables import Earning, Giver, RollTableRow, Terrain
from rules.rows import Tile
from rules.territory.draft import is_typed

_OF_GAMES = ("game", "pairing")
_LONGEST_ODDS = 36  # a tile that is in range falls to one roll in so many, at the worst


class Bounds:
    """Upper bounds on purses, rolls and scores, from one position over the whole campaign."""

    def __init__(self, today: Position) -> None:
        self._today, self._inputs, self._ground = today, today.inputs, today.ground
        self._gains = [gain for row in today.inputs.of(Earning) for gain in self._at_best(row)]
        found = {row.gives for row in today.inputs.of(RollTableRow) if row.is_a_feature}
        self._gainable = {row.feature for row in today.buildings} | found
        will_draft = today.state.phase == "setup" and not is_typed(today.inputs)
        self._players = len(today.roster.side_of)
        self.capitals = self._players if will_draft and today.settings.capitals else 0
        """How many the draft will found."""
        self.tiles_with = cache(self._tiles_with)

    def _tiles_with(self, feature: str) -> int:
        """How many tiles could ever have a feature. "tile" stands for any."""
        if feature == "tile" or feature in self._gainable:
            return len(self._ground.sites)
        founded = self.capitals if feature == CAPITAL else 0
        return len(self._ground.with_feature(feature, self._ground.sites)) + founded

    def gains(self, turn: Position, gives: str) -> list[Earning]:
        """The rows that could give this for a turn, each table as its best results.

        C16: claims that come as a turn closes, and not from a game, count in the next.
        """

        def counts(row: Earning) -> bool:
            may_be_held_over = gives == CLAIMS and row.occasion in ("capture", "orders", "tile")
            number = turn.state.turn
            return row.is_in_force(number) or (may_be_held_over and row.is_in_force(number - 1))

        return [row for row in self._gains if row.gives == gives and counts(row)]

    def purse(self, turn: Position, *, after_a_win: bool = False) -> float:
        """The claims in one purse, or in one whose player has beaten someone."""
        from_land = self._from_land(turn, CLAIMS, players=1)
        if turn.settings.claims_are_spent == "pooled":
            most = from_land + self._from_games(turn, CLAIMS)
        else:
            results = ["win"] if after_a_win else GAME_RESULTS
            most = max(from_land, self.from_a_game(turn, CLAIMS, results))
        cap = turn.settings.most_claims
        return most if cap is None else min(most, cap)

    def from_a_game(self, turn: Position, gives: str, results: Sequence[str] = GAME_RESULTS) -> int:
        """What one player gets for a game with the best of these results."""
        by_result = dict.fromkeys(GAME_RESULTS, 0)
        for row in self.gains(turn, gives):
            if row.occasion in _OF_GAMES:
                result = row.paid_for if row.margin is None else "win"
                for each in [result] if result in by_result and not row.tally_on else by_result:
                    by_result[each] += _most(row) * self._occasions(row, players=1)
        return max(by_result[result] for result in results)

    def cost_of_features(self, tile: Tile) -> int:
        """The least that a tile's features could ever add to a claim's Cost."""
        rows = map(self._ground.row, self._ground.sites[tile].features)
        lasting = sum(row.cost for row in rows if not (row.price and row.cost > 0))
        may_be_gained = (*self._gainable, CAPITAL) if self.capitals else self._gainable
        return lasting + sum(min(0, self._ground.row(name).cost) for name in may_be_gained)

    def roll(self, turn: Position) -> float:
        """A capture roll, with its modifiers."""
        settings = turn.settings
        neighbours = settings.own_neighbour_modifier, settings.holder_neighbour_modifier
        grows = max(settings.further_attempt_modifier, *neighbours) > 0
        if grows or (settings.doubles_decide and settings.dice_count == 2):
            return math.inf
        terrain = (max(0, row.modifier or 0, row.nearby or 0) for row in self._inputs.of(Terrain))
        victory = max(0, settings.massacre_modifier) + max(0, settings.concession_modifier)
        return 6 * settings.dice_count + sum(terrain) + victory

    def score(self, until: Position) -> float:
        """One side's score as this turn closes."""
        if any(row.gives == SCORE and not row.amount.number for row in self._inputs.of(Earning)):
            return math.inf  # such a row is there so that Adjustments can add score
        state = self._today.state
        earned: float = sum(max(0, state.stock(player, SCORE)) for player in state.seated)
        for turn in self._today.every_turn[max(0, state.turn - 1) : until.state.turn]:
            earned += self._from_games(turn, SCORE) * max(1, self._players)
            earned += self._from_land(turn, SCORE, self._players)
        return earned + self._worth_of_the_map(until.settings.tile_worth)

    def table_rolls(self, row: Earning) -> int:
        """The rolls on a table that a row could call for in a turn."""
        return int(row.amount.number) * self._times_paid(row) if row.is_a_table else 0

    def dice_for_amounts(self, row: Earning) -> int:
        """The dice that a row could roll in a turn for Amounts: its own, or its table's."""
        if not row.is_a_table:
            return row.amount.dice and row.amount.dice * self._times_paid(row)
        table = roll_tables(self._inputs)[row.gives]
        dice = (sum(each.amount.dice for each in rows) for rows in table.results)
        receivers = {"everyone": self._players, "pairing": 2}
        return self.table_rolls(row) * max(dice) * receivers.get(row.occasion, 1)

    def capture_rolls(self, turn: Position) -> int:
        """Roughly the rolls that a turn's claims could pay for, if each player has one game."""
        if not any(row.needs for row in turn.claim_rows):
            return 0
        players = self._players
        claims = players * self.from_a_game(turn, CLAIMS) + self._from_land(turn, CLAIMS, players)
        if turn.settings.most_claims is not None:
            claims = min(claims, 2 * players * turn.settings.most_claims)  # two purses each
        return min(claims, _LONGEST_ODDS * len(self._ground.sites))

    def _worth_of_the_map(self, tile_worth: int) -> int:
        row = self._ground.row
        built = max((row(name).worth or 0 for name in self._gainable), default=0)
        most = 0
        for site in self._ground.sites.values():
            rows = [row(name) for name in site.features if row(name).worth is not None]
            may_be_plain = all(each.price for each in rows)
            most += max(built, tile_worth * may_be_plain, *(each.worth or 0 for each in rows))
        return most + self.capitals * max(0, row(CAPITAL).worth or 0)

    def _from_games(self, turn: Position, gives: str) -> float:
        """What one player gets for all their games of a turn."""
        settings, each = turn.settings, self.from_a_game(turn, gives)
        if settings.most_games is None or settings.method.is_for_tiles:
            return math.inf if each else 0
        paired = settings.games_per_turn if settings.method.is_paired else 0
        return each * (settings.most_games + paired)

    def _from_land(self, turn: Position, gives: str, players: int) -> int:
        """What so many players get in a turn for all but their games."""
        rows = (row for row in self.gains(turn, gives) if row.occasion not in _OF_GAMES)
        return sum(_most(row) * self._occasions(row, players) for row in rows)

    def _occasions(self, row: Earning, players: int) -> int:
        """How often so many players could be paid a row, if each has one game."""
        if row.tally_on:
            return players * (MOST_IN_A_TALLY if row.most is None else row.most)
        if row.occasion not in ("capture", "tile"):
            return players
        tiles = self.tiles_with("tile" if row.paid_for == "capture" else row.paid_for)
        return tiles // row.per if row.most is None else min(tiles // row.per, players * row.most)

    def _times_paid(self, row: Earning) -> int:
        """How often the whole club could be paid a row. A tally goes by the figures so far."""
        if not row.tally_on:
            return 1 if row.occasion == "everyone" else self._occasions(row, self._players)
        figures = self._today.figures_on_orders(row.paid_for)
        for game in self._today.reported.counted:
            figures.update({player: game.figure(player, row.paid_for) for player in game.players})
        each = (figure // row.per for figure in figures.values())
        return sum(times if row.most is None else min(times, row.most) for times in each)

    def _at_best(self, row: Earning) -> Iterator[Earning]:
        """The row or, if it gives a table, one for the most that the table gives of each thing."""
        if not row.is_a_table:
            yield row
            return
        best: Counter[str] = Counter()
        for result in roll_tables(self._inputs)[row.gives].results:
            gifts: Counter[str] = Counter()
            for each in result:
                gifts[each.gives] += _most(each)
            best |= gifts
        for gives, most in best.items():
            yield replace(row, gives=gives, amount=row.amount.times(most), is_a_table=False)


def _most(row: Giver) -> int:
    """The most that a row gives on one occasion."""
    return max(0, row.amount.rolled([row.amount.sides] * row.amount.dice))
