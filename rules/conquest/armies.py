"""C7: army sizes."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from rules.conquest.earnings import Earnings, in_points
from rules.conquest.inputs import Amount, ConquestInputs
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground, Lands
from rules.events import Fact
from rules.rows import PlayerId, Tile
from rules.territory.pairings import Issue, bonus
from rules.territory.state import Pairing
from rules.words import counted

Parts = dict[str, Fraction | int]
"""What an army gets on top of Game points, by reason."""


class Size(NamedTuple):
    """One player's army in one game."""

    game_points: int
    parts: Parts

    @property
    def points(self) -> int:
        """The sum, rounded down once."""
        return max(0, math.floor(self.game_points + sum(self.parts.values())))


class Paired(Fact):
    """A pairing, with how each army's size is made up."""

    pairing: Pairing
    sizes: dict[PlayerId, Size]


class Armies:
    """Everyone's army size, by the map as a turn opens."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs, ground: Ground) -> None:
        self._inputs, self._ground = inputs, ground
        self._holdings = Lands(state.owners, inputs)
        self._army_points = cache(Earnings(state, inputs).army_points)
        self._outputs: dict[str, int] = {}
        self._sizes: dict[Pairing, dict[PlayerId, Size]] = {}

    def size(self, player: PlayerId, game: Sequence[PlayerId] = ()) -> Size:
        """The player's army in a game with these players. Alone, it has neither bonus."""
        side_of, settings = self._inputs.roster.side_of, self._inputs.settings
        parts: Parts = {"earnings": self._army_points(player)}
        if enemies := [other for other in game if side_of[other] != side_of[player]]:
            land = self._holdings.land
            behind = max(len(land(enemy)) for enemy in enemies) - len(land(player))
            if behind > 0:
                parts[f"being {counted(behind, 'tile')} behind"] = bonus(behind, settings).points
            if settings.output_bonus:
                parts["Output"] = settings.output_bonus * self._output_lead(player, enemies)
        return Size(settings.game_points, {why: part for why, part in parts.items() if part})

    def pair(
        self,
        attackers: Sequence[PlayerId],
        defender: PlayerId | None,
        stake: Tile | None = None,
        further: Mapping[PlayerId, Parts] = {},
    ) -> Paired:
        """A pairing of these players, challenger first, with any further parts for their armies."""
        players = [*attackers, defender] if defender else attackers
        sizes = {player: self.size(player, players) for player in players}
        defence = self._defender_points(stake) if stake and len(players) > 1 else 0
        for player, size in sizes.items():
            if defence and stake in self._holdings.of_side(player):
                size.parts[f"defending {stake}"] = defence
            size.parts.update(further.get(player, {}))
        points = tuple(size.points for size in sizes.values())
        pairing = Pairing(attackers[0], defender, points, None, "", stake, tuple(attackers[1:]))
        self._sizes[pairing] = sizes
        return Paired(pairing, sizes)

    def points_with(self, pairing: Pairing, amounts: Sequence[Amount]) -> tuple[int, ...]:
        """C16: the armies of a pairing that `pair` has made, with these army points on top."""
        added = {"rolled": in_points(amounts, self._inputs.settings.game_points)}
        sizes = self._sizes[pairing].values()
        return tuple(size._replace(parts=size.parts | added).points for size in sizes)

    def _defender_points(self, stake: Tile) -> Fraction | int:
        """C18: what the stake's features give each of its defenders."""
        rows = map(self._ground.row, self._ground.sites[stake].features)
        amounts = [row.defender_points for row in rows if row.defender_points]
        return in_points(amounts, self._inputs.settings.game_points)

    def challenge(self, challenger: PlayerId, defender: PlayerId) -> Issue:
        paired = self.pair([challenger], defender)
        return Issue(paired.pairing, paired, "C6, C7")

    def _output_lead(self, player: PlayerId, enemies: Sequence[PlayerId]) -> int:
        """How many times the Output bonus is paid: once for more, up to three for triple."""
        own, highest = self._output(player), max(map(self._output, enemies))
        return min(3, own // max(1, highest)) if own > highest else 0

    def _output(self, player: PlayerId) -> int:
        land_name = self._holdings.land_name(player)
        if land_name not in self._outputs:
            land = self._holdings.land(player)
            self._outputs[land_name] = sum(self._ground.sites[tile].output for tile in land)
        return self._outputs[land_name]
