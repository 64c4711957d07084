"""C10, M6: what becomes of the tiles that games were played for."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rules.conquest.captures import Captures
from rules.conquest.claims import Reach
from rules.conquest.games import Game, wishes_of
from rules.conquest.inputs import ATTACKS, ConquestInputs, ConquestOrder
from rules.conquest.modifiers import Taker
from rules.conquest.state import ConquestState, StakeOpened
from rules.events import Fact
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.territory.reach import Target
from rules.territory.state import Pairing


class StakeKept(Fact):
    """The winner's side holds the stake already, or the game was drawn."""

    tile: Tile
    holder: PlayerId | None
    was_drawn: bool = False


class StakeRefused(Fact):
    """The rules give the stake to nobody."""

    tile: Tile
    why: str
    for_want_of_a_row: bool = False


class NoStakeChosen(Fact):
    """The winner of a game with no stake passes, or has nothing in range."""

    passed: bool


StakeFate = Target | StakeOpened | StakeKept | StakeRefused


class Stakes:
    """What each stake comes to, on the map of the moment. It has no dice."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs, reach: Reach) -> None:
        self._state, self._inputs, self._reach = state, inputs, reach
        self._has_banners = state.method.has_banners
        self._rule = "C10, M6" if self._has_banners else "C10"
        self._orders = inputs.orders(ConquestOrder, "targets")

    def absent_holder(self, pairing: Pairing | None) -> PlayerId | None:
        """C2: the holder of a pairing's stake, if they count as beaten without playing."""
        return self._absentee(pairing.stake) if pairing and pairing.stake else None

    def of_game(self, game: Game, tile: Tile) -> StakeFate:
        if self._has_banners and not game.is_for_a_paired_stake:
            return StakeRefused(tile, "only the first game of a battle is played for a tile")
        if not game.winners:
            return self._after_a_draw(game, tile)
        forfeits = self._forfeits(tile) if game.is_for_a_paired_stake else None
        return self._for_taker(Taker(game.winners[0]).after(game, forfeits), tile)

    def is_left_to_choose(self, game: Game) -> bool:
        """Whether the game's first winner chooses its stake."""
        may_choose = self._inputs.settings.without_a_stake == "choose" and not self._has_banners
        return may_choose and bool(game.winners and self._reach.stake_rows) and not game.stake

    def wishes(self, game: Game) -> list[Tile]:
        """The tiles that the game's first winner would choose, best first."""
        winner = game.winners[0]
        return wishes_of(winner, [game], self._orders.get(winner))

    def chosen(self, game: Game) -> Target | NoStakeChosen:
        """The stake that the game's first winner tries for, chosen as with claims."""
        if game.declines_a_stake:
            return NoStakeChosen(passed=True)
        offers = self._reach.stakes_to_choose(Taker(game.winners[0]).after(game))
        return self._reach.choice(offers, self.wishes(game)) or NoStakeChosen(passed=bool(offers))

    def of_lone_attack(self, player: PlayerId, tile: Tile) -> StakeFate:
        beaten = frozenset(filter(None, [self._forfeits(tile)]))
        return self._for_taker(Taker(player, beaten), tile)

    def _for_taker(self, taker: Taker, tile: Tile) -> StakeFate:
        reach, name = self._reach, self._inputs.roster.name
        holder = reach.now.owners[tile]
        if tile in reach.now.of_side(taker.player):
            return StakeKept(tile, holder)
        if why := self._why_untakeable(tile):
            return StakeRefused(tile, why)
        if holder and not any(tile in reach.now.land(loser) for loser in taker.beaten):
            why = f"it is held by {name(holder)}, who did not lose a game for it"
            return StakeRefused(tile, why)
        target = reach.stake(taker, tile, at_a_banner=self._has_banners)
        no_row = f"no stake row on Claims lets {name(taker.player)} take it"
        return target or StakeRefused(tile, no_row, for_want_of_a_row=True)

    def foresee(self, games: Sequence[Game]) -> Iterator[Problem]:
        """Stakes that cannot be taken whatever the dice do, while there is time to mend them."""
        rows = () if self._has_banners else self._reach.stake_rows
        goes_by_nearest = any(row.where == "nearest" for row in rows)
        staked = [game for game in games if game.stake or self.is_left_to_choose(game)]
        for place, game in enumerate(staked):
            fate = self.of_game(game, game.stake) if game.stake else None
            if not isinstance(fate, StakeRefused):
                continue
            # Once an earlier stake has been taken, another tile is the nearest.
            may_come_in_reach = fate.for_want_of_a_row and goes_by_nearest and place > 0
            if not may_come_in_reach:
                yield self.warning(game, fate)

    def warning(self, game: Game, refusal: StakeRefused) -> Problem:
        return game.rows[0].source.warning(
            "stake",
            f"Nothing happens to the stake, {refusal.tile}: {refusal.why} ({self._rule}).",
            "The game counts all the same. If the Stake is a slip, mend it.",
        )

    def _forfeits(self, tile: Tile) -> PlayerId | None:
        """Who counts as a loser of a paired stake, played or not. With banners, any holder does."""
        return self._reach.now.owners[tile] if self._has_banners else self._absentee(tile)

    def _absentee(self, tile: Tile) -> PlayerId | None:
        """The tile's holder, if they have left or, where it is attacked, are benched (G8)."""
        holder = self._reach.at_start.owners[tile]
        has_left = holder and not self._inputs.roster[holder].plays_in(self._state.turn)
        is_benched = holder in self._state.benched and self._state.method == ATTACKS
        return holder if has_left or is_benched else None

    def _after_a_draw(self, game: Game, tile: Tile) -> StakeFate:
        holder = self._reach.now.owners[tile]
        if not holder or self._inputs.settings.drawn_stake == "stays":
            return StakeKept(tile, holder, was_drawn=True)
        if why := self._why_untakeable(tile):
            return StakeRefused(tile, why)
        if not any(tile in self._reach.now.land(player) for player in game.players):
            name = self._inputs.roster.name(holder)
            return StakeRefused(tile, f"it is held by {name}, who did not play in this game")
        return StakeOpened(tile, holder)

    def _why_untakeable(self, tile: Tile) -> str:
        if tile in self._reach.changed_hands:
            return "it has already changed hands this turn"
        return "" if self._reach.is_takeable(tile) else "it is Safe"


def lone_attacks(state: ConquestState, inputs: ConquestInputs) -> list[Pairing]:
    """The pairings that have no game, of those who are still playing."""
    lone = (pairing for pairing in state.pairings if not pairing.is_a_game)
    return [pairing for pairing in lone if inputs.roster[pairing.challenger].plays_in(state.turn)]


def settle_stakes(captures: Captures, stakes: Stakes, games: Sequence[Game]) -> None:
    """Settle those of the games, in the order given, and then those of the lone attackers."""
    closing = captures.closing
    for game in games:
        with closing.because_of(game):
            if game.stake:
                fate = stakes.of_game(game, game.stake)
                players = (*game.winners, *game.losers) or game.players
                _carry_out(captures, fate, players, [game], game.dice_label)
                if isinstance(fate, StakeRefused) and game.rows:
                    closing.problems.append(stakes.warning(game, fate))
            elif stakes.is_left_to_choose(game):
                choice = stakes.chosen(game)
                by_job = isinstance(choice, Target) and choice.tile not in stakes.wishes(game)
                _carry_out(captures, choice, game.winners[:1], [game], game.dice_label, by_job)
    attacks: Counter[PlayerId] = Counter()
    for pairing in lone_attacks(closing.state, captures.inputs):
        player = pairing.challenger
        attacks[player] += 1
        fate = stakes.of_lone_attack(player, pairing.stake or "")
        _carry_out(captures, fate, [player], [], f"unopposed {attacks[player]}")


def _carry_out(
    captures: Captures,
    fate: StakeFate | NoStakeChosen,
    players: Sequence[PlayerId],
    games: Sequence[Game],
    dice_label: str,
    by_job: bool = False,
) -> None:
    """The first of the players is the one who would take the stake."""
    if isinstance(fate, Target):
        captures.attempt(players[0], fate, games, ("stake", dice_label), by_job=by_job)
    elif isinstance(fate, StakeOpened):
        captures.closing.tell(fate, "C10", dict.fromkeys((*players, fate.holder)))
        captures.reach.transfer(fate.tile, None)
    else:
        captures.closing.tell(fate, "C10", players)
