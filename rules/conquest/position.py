"""One turn under the rules that are in force in it, and C17: whether a row's conditions hold."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Self

from rules.conquest.games import Game, ReportedGames
from rules.conquest.inputs import ATTACKS, ConquestInputs, ConquestOrder, PairingMethod
from rules.conquest.state import ConquestState
from rules.conquest.tables import Answer, Claim, Condition, Earning, Terrain, Test
from rules.conquest.terrain import Ground, Lands
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.territory.state import Pairing

Circumstances = Mapping[Test, Answer]
"""What conditions can ask about one game, capture, pairing or tile. What is left out is not so."""


class Position:
    """The map and the rows of one turn. Nothing here has dice.

    Conditions go by `opened`, the state as the turn opened, which a closing leaves behind.
    """

    def __init__(
        self, state: ConquestState, inputs: ConquestInputs, opened: ConquestState | None = None
    ) -> None:
        self.state, self.inputs, self.opened = state, inputs, opened or state
        self.settings, self.roster, self.board = inputs.settings, inputs.roster, inputs.board
        self.earning_rows = [row for row in inputs.of(Earning) if row.is_in_force(state.turn)]
        self.claims_in_force = [row for row in inputs.of(Claim) if row.is_in_force(state.turn)]
        self.stake_rows = [row for row in self.claims_in_force if row.is_for_stakes]
        self.claim_rows = [row for row in self.claims_in_force if not row.is_for_stakes]
        self.buildings = [row for row in inputs.of(Terrain) if row.price and not row.army]
        self.places = {player: place for place, player in enumerate(state.order)}
        self.active = self.in_the_order(inputs.roster.active(state, state.turn))
        self._features_held: dict[PlayerId, set[str]] = {}

    @property
    def has_banners(self) -> bool:
        return self.state.method.has_banners

    @cached_property
    def now(self) -> Lands:
        return Lands(self.state.owners, self.inputs)

    @cached_property
    def at_start(self) -> Lands:
        return self.now if self.opened is self.state else Lands(self.opened.owners, self.inputs)

    @cached_property
    def ground(self) -> Ground:
        return Ground(self.state, self.inputs)

    @cached_property
    def ground_at_start(self) -> Ground:
        return self.ground if self.opened is self.state else Ground(self.opened, self.inputs)

    @cached_property
    def reported(self) -> ReportedGames:
        return ReportedGames(self.state, self.inputs)

    @cached_property
    def every_turn(self) -> list[Self]:
        """G5: from turn 1 to the last."""
        return [self.in_turn(number) for number in range(1, self.settings.turns + 1)]

    @property
    def next_method(self) -> PairingMethod | None:
        """How the next turn will be paired, if there is one."""
        is_last = self.state.turn >= self.settings.turns
        return None if is_last else self.inputs.at(self.state.turn + 1).settings.method

    def warning(self, setting: str, message: str, remedy: str) -> Problem:
        return self.inputs.setting_source(setting).warning("value", message, remedy)

    def in_turn(self, number: int) -> Self:
        """The map as it stands, under another turn's rules."""
        return type(self)(replace(self.state, turn=number), self.inputs.at(number))

    def in_the_order(self, players: Iterable[PlayerId]) -> list[PlayerId]:
        """C4: these players in the turn's order. Any who have no place in it come last."""
        return sorted(players, key=lambda player: self.places.get(player, math.inf))

    def figures_on_orders(self, tally: str) -> Counter[PlayerId]:
        """C20: a player's rows add up."""
        figures: Counter[PlayerId] = Counter()
        for order in self.inputs.of(ConquestOrder):
            figures[order.player] += dict(order.tallies).get(tally, 0)
        return figures

    def lone_attacks(self) -> list[Pairing]:
        """C6: the pairings that have no game, of those who are still playing."""
        lone = (pairing for pairing in self.state.pairings if not pairing.is_a_game)
        return [each for each in lone if self.roster[each.challenger].plays_in(self.state.turn)]

    def absent_holder(self, paired: Pairing | Game | None) -> PlayerId | None:
        """C2, G8: a paired stake's holder, if they have left or, under attack, are benched."""
        holder = self.opened.owners[paired.stake] if paired and paired.stake else None
        has_left = holder and not self.roster[holder].plays_in(self.state.turn)
        is_benched = holder in self.state.benched and self.state.method == ATTACKS
        return holder if has_left or is_benched else None

    def stake_of(self, game: Game) -> Tile | None:
        """M6: with banners, only a battle's own game has a stake, whatever is typed."""
        return None if self.has_banners and not game.is_for_a_paired_stake else game.stake

    def role(self, player: PlayerId, game: Game) -> Test | None:
        """Attacker or defender, in a game that has them."""
        if stake := self.stake_of(game):
            defends = stake in self.at_start.of_side(player)
        elif game.pairing:
            defends = self.roster.side_of[player] != self.roster.side_of[game.pairing.challenger]
        else:
            return None
        return "defender" if defends else "attacker"

    def meets(self, row: Earning | Claim, player: PlayerId, at: Circumstances) -> bool:
        """Whether all the row's conditions hold."""
        return all(each.is_met_by(self._answer(each, player, at)) for each in row.conditions)

    def at_stake(self, stake: Tile | None) -> Circumstances:
        if stake is None:
            return {}
        features = self.ground_at_start.sites[stake].features
        return {"feature": features, "open": not self.opened.owners[stake]}

    def at_game(self, player: PlayerId, game: Game, number: int) -> Circumstances:
        """`number` says which of the player's games of the turn it is, from 1."""
        enemies = [self.roster[enemy] for enemy in self.roster.enemies(player, game.players)]
        largest = max(len(self.at_start.land(enemy.id)) for enemy in enemies)
        role = self.role(player, game)
        return {
            **self.at_stake(self.stake_of(game)),
            "attacker": role == "attacker",
            "defender": role == "defender",
            "underdog": len(self.at_start.land(player)) < largest,
            "against army": [enemy.army for enemy in enemies],
            "against side": [enemy.side for enemy in enemies],
            "against tiles": largest,
            "massacre": game.is_a_massacre,
            "conceded": game.was_conceded,
            "played": bool(game.rows),
            "first games": number,
        }

    def _answer(self, condition: Condition, player: PlayerId, at: Circumstances) -> Answer:
        match condition.test:
            case "army":
                return [self.roster[player].army]
            case "side":
                return [self.roster[player].side]
            case "holds":
                return self._features_of_land(player)
            case "tiles":
                return len(self.at_start.land(player))
            case "stock":
                return self.opened.stock_before_gifts(player, condition.word)
        return at.get(condition.test, False)

    def _features_of_land(self, player: PlayerId) -> set[str]:
        if player not in self._features_held:
            sites = map(self.ground_at_start.sites.__getitem__, self.at_start.land(player))
            self._features_held[player] = {name for site in sites for name in site.features}
        return self._features_held[player]
