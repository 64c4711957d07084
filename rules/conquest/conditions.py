"""C17: the conditions under If, which rows they fit, and whether they hold."""

from collections.abc import Collection, Iterable, Set
from functools import cache, cached_property
from typing import NamedTuple

from rules.conquest.games import Game
from rules.conquest.inputs import CAPITAL, Condition, ConquestInputs, Test
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile
from rules.territory.reach import Holdings

OF_THE_PLAYER: tuple[Test, ...] = ("army", "side", "holds", "tiles", "stock")
_OF_A_GAME: tuple[Test, ...] = (
    *("attacker", "defender", "underdog", "against army", "against side", "against tiles"),
    *("massacre", "conceded", "played", "first games"),
)
FITTING: dict[str, tuple[Test, ...]] = {
    "game": (*OF_THE_PLAYER, *_OF_A_GAME, "feature", "open"),
    "capture": (*OF_THE_PLAYER, "feature", "open", "first time"),
    "tile": (*OF_THE_PLAYER, "feature", "connected"),
    "turn": OF_THE_PLAYER,
    "orders": OF_THE_PLAYER,
    "pairing": ("feature", "open"),
    "everyone": (),
    "claim": (*OF_THE_PLAYER, "feature"),
}
"""What can be asked on each `OccasionKind` of Earnings, and on Claims."""


class Circumstances(NamedTuple):
    """What conditions can ask about one game, capture, pairing or tile."""

    features: Collection[str] = ()
    is_open: bool = False
    is_first_time: bool = False
    is_connected: bool = False
    game: Game | None = None
    game_number: int = 0
    """Which of the player's games of the turn it is, from 1."""


def connected_tiles(player: PlayerId, holdings: Holdings, ground: Ground) -> Set[Tile]:
    """The tiles from which a way through the player's land leads to a Capital in it."""
    land = holdings.land(player)
    ring = set(ground.with_feature(CAPITAL, land))
    reached = set(ring)
    while ring:
        ring = (holdings.board.bordering(ring) & land) - reached
        reached |= ring
    return reached


class Conditions:
    """Judges conditions in one turn. Land and stocks go by how the previous closing left them."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs) -> None:
        """`state` is any from between the turn's opening and the first step of its closing."""
        self._state, self._inputs = state.copy(), inputs
        self._features_held = cache(self._features_of_land)

    @cached_property
    def holdings(self) -> Holdings:
        """Who held what as the turn opened."""
        return Holdings(self._state.owners, self._inputs)

    @cached_property
    def ground(self) -> Ground:
        """The features as the turn opened."""
        return Ground(self._state, self._inputs)

    def hold(
        self,
        conditions: Iterable[Condition],
        player: PlayerId,
        at: Circumstances = Circumstances(),  # noqa: B008 (it is immutable)
    ) -> bool:
        return all(self._is_so(each, player, at) != each.is_negated for each in conditions)

    def at_stake(self, stake: Tile | None) -> Circumstances:
        if stake is None:
            return Circumstances()
        return Circumstances(self.ground.sites[stake].features, not self._state.owners[stake])

    def at_capture(
        self, tile: Tile, holder: PlayerId | None, features: Collection[str]
    ) -> Circumstances:
        """`holder` and `features` are those of just before it was taken."""
        return Circumstances(features, not holder, tile not in self._taken_before)

    @cached_property
    def _taken_before(self) -> set[Tile]:
        return {attempt.tile for attempt in self._state.conquests if attempt.captured}

    def _is_so(self, condition: Condition, player: PlayerId, at: Circumstances) -> bool:
        match condition.test:
            case "army":
                return self._inputs.roster[player].army == condition.word
            case "side":
                return self._inputs.roster.side_of[player] == condition.word
            case "holds":
                return condition.word in self._features_held(player)
            case "tiles":
                return condition.admits(self._size(player))
            case "stock":
                return condition.admits(self._state.stock_before_gifts(player, condition.word))
            case "feature":
                return condition.word in at.features
            case "open":
                return at.is_open
            case "first time":
                return at.is_first_time
            case "connected":
                return at.is_connected
            case "first games":
                return condition.admits(at.game_number)
        return at.game is not None and self._is_so_of_game(condition, player, at.game)

    def _is_so_of_game(self, condition: Condition, player: PlayerId, game: Game) -> bool:
        roster = self._inputs.roster
        enemies = roster.enemies(player, game.players)
        match condition.test:
            case "attacker" | "defender":
                return self.role(player, game) == condition.test
            case "underdog":
                return self._size(player) < max(map(self._size, enemies))
            case "against army":
                return any(roster[enemy].army == condition.word for enemy in enemies)
            case "against side":
                return any(roster.side_of[enemy] == condition.word for enemy in enemies)
            case "against tiles":
                return condition.admits(max(map(self._size, enemies)))
            case "massacre":
                return game.is_a_massacre
            case "conceded":
                return game.was_conceded
        return bool(game.rows)  # played

    def role(self, player: PlayerId, game: Game) -> Test | None:
        """Attacker or defender, in a game that has them."""
        side_of = self._inputs.roster.side_of
        if stake := self.stake_of(game):
            defends = stake in self.holdings.of_side(player)
        elif game.pairing:
            defends = side_of[player] != side_of[game.pairing.challenger]
        else:
            return None
        return "defender" if defends else "attacker"

    def stake_of(self, game: Game) -> Tile | None:
        """M6: with banners, only a battle's own game has a stake, whatever is typed."""
        if self._state.method.has_banners and not game.is_for_a_paired_stake:
            return None
        return game.stake

    def _size(self, player: PlayerId) -> int:
        return len(self.holdings.land(player))

    def _features_of_land(self, player: PlayerId) -> Set[str]:
        sites = (self.ground.sites[tile] for tile in self.holdings.land(player))
        return {name for site in sites for name in site.features}
