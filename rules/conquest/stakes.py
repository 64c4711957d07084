"""C10, M6: what becomes of the tiles that games were played for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rules.conquest.claims import Captures
from rules.conquest.games import Game, wishes_of
from rules.conquest.inputs import PAIRING_METHODS, ConquestOrder
from rules.conquest.play import OpenTurn, Play
from rules.conquest.reach import Taker
from rules.conquest.state import ConquestState
from rules.conquest.tables import Claim
from rules.events import Fact, Outcome
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.territory.reach import Target
from rules.territory.state import Pairing
from rules.words import listed


class StakeOpened(Outcome, Fact, stored_as="StakeOpened"):
    """A drawn game leaves its stake open."""

    tile: Tile
    holder: PlayerId

    def apply(self, state: ConquestState) -> None:
        state.owners[self.tile] = None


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

    def __init__(self, turn: OpenTurn) -> None:
        self._turn = turn
        self._orders = turn.inputs.orders(ConquestOrder, "targets")

    def of_game(self, game: Game, tile: Tile) -> StakeFate:
        if not self._turn.stake_of(game):
            return StakeRefused(tile, "only the first game of a battle is played for a tile")
        if not game.winners:
            return self._after_a_draw(game, tile)
        forfeits = self._forfeits(game) if game.is_for_a_paired_stake else None
        return self._for_taker(Taker(game.winners[0]).after(game, forfeits), tile)

    def of_lone_attack(self, pairing: Pairing) -> StakeFate:
        beaten = frozenset(filter(None, [self._forfeits(pairing)]))
        return self._for_taker(Taker(pairing.challenger, beaten), pairing.stake or "")

    def is_left_to_choose(self, game: Game) -> bool:
        """Whether the game's first winner chooses its stake."""
        turn = self._turn
        may_choose = turn.settings.without_a_stake == "choose" and not turn.has_banners
        return may_choose and bool(game.winners and turn.stake_rows) and not game.stake

    def wishes(self, game: Game) -> list[Tile]:
        """The tiles that the game's first winner would choose, best first."""
        return wishes_of(game.winners[0], [game], self._orders.get(game.winners[0]))

    def chosen(self, game: Game) -> Target | NoStakeChosen:
        """The stake that the game's first winner tries for, chosen as with claims."""
        if game.declines_a_stake:
            return NoStakeChosen(passed=True)
        reach = self._turn.reach
        offers = reach.stakes_to_choose(Taker(game.winners[0]).after(game))
        return reach.choice(offers, self.wishes(game)) or NoStakeChosen(passed=bool(offers))

    def warning(self, game: Game, refusal: StakeRefused) -> Problem:
        rule = "C10, M6" if self._turn.has_banners else "C10"
        message = f"Nothing happens to the stake, {refusal.tile}: {refusal.why} ({rule})."
        remedy = "The game counts all the same. If the Stake is a slip, mend it."
        return game.rows[0].source.warning("stake", message, remedy)

    def _for_taker(self, taker: Taker, tile: Tile) -> StakeFate:
        now, name = self._turn.now, self._turn.roster.name
        if tile in now.of_side(taker.player):
            return StakeKept(tile, now.owners[tile])
        if refusal := self._refusal(tile, taker.beaten, "lose a game for it"):
            return refusal
        no_row = f"no stake row on Claims lets {name(taker.player)} take it"
        target = self._turn.reach.stake(taker, tile)
        return target or StakeRefused(tile, no_row, for_want_of_a_row=True)

    def _after_a_draw(self, game: Game, tile: Tile) -> StakeFate:
        holder = self._turn.now.owners[tile]
        if not holder or self._turn.settings.drawn_stake == "stays":
            return StakeKept(tile, holder, was_drawn=True)
        return self._refusal(tile, game.players, "play in this game") or StakeOpened(tile, holder)

    def _refusal(self, tile: Tile, losing: Iterable[PlayerId], deed: str) -> StakeRefused | None:
        """Why the tile cannot be lost by these players, who alone did that deed, if it cannot."""
        turn, holder = self._turn, self._turn.now.owners[tile]
        if tile in turn.reach.changed_hands:
            return StakeRefused(tile, "it has already changed hands this turn")
        if tile in turn.ground.safe:
            return StakeRefused(tile, "it is Safe")
        if holder and not any(tile in turn.now.land(player) for player in losing):
            name = turn.roster.name(holder)
            return StakeRefused(tile, f"it is held by {name}, who did not {deed}")
        return None

    def _forfeits(self, paired: Pairing | Game) -> PlayerId | None:
        """Who counts as a loser of a paired stake, played or not. With banners, any holder does."""
        if self._turn.has_banners and paired.stake:
            return self._turn.now.owners[paired.stake]
        return self._turn.absent_holder(paired)


def check_stake_rows(turn: OpenTurn) -> Iterator[Problem]:
    """Attacks, banners and a winner's choice each need a stake row."""
    rows = turn.inputs.of(Claim)
    has_any = any(row.is_for_stakes for row in rows)
    for method in (method for method in PAIRING_METHODS if method.is_for_tiles):
        turns = (each for each in turn.every_turn if each.settings.method == method)
        if bare := [each.state.turn for each in turns if not each.stake_rows]:
            which = f"{'turns' if bare[1:] else 'turn'} {listed(bare, most=4)}"
            when, source = f" for {which}" if has_any else "", rows[0].source
            report = source.error if method.has_banners and not has_any else source.warning
            yield report(
                "cost",
                f"Pairings is {method.name}, but Claims has no stake row{when}, so no tile can "
                f"be won that way ({'M6' if method.has_banners else 'C6'}).",
                "Add a row with stake under Cost.",
            )
    if not has_any and any(each.settings.without_a_stake == "choose" for each in turn.every_turn):
        message = "No winner can choose a stake, as Claims has no stake row (C10)."
        yield turn.warning("without_a_stake", message, "Add a row there with stake under Cost.")


def foresee_stakes(turn: OpenTurn) -> Iterator[Problem]:
    """Stakes that cannot be taken whatever the dice do, while there is time to mend them."""
    stakes, games = Stakes(turn), turn.reported.counted
    rows = () if turn.has_banners else turn.stake_rows
    goes_by_nearest = any(row.where == "nearest" for row in rows)
    staked = [game for game in games if game.stake or stakes.is_left_to_choose(game)]
    for place, game in enumerate(staked):
        fate = stakes.of_game(game, game.stake) if game.stake else None
        if isinstance(fate, StakeRefused):
            # Once an earlier stake has been taken, another tile is the nearest.
            may_come_in_reach = fate.for_want_of_a_row and goes_by_nearest and place > 0
            if not may_come_in_reach:
                yield stakes.warning(game, fate)


def settle_stakes(play: Play, captures: Captures, games: Sequence[Game]) -> None:
    """Settle those of the games, in the order given, and then those of the lone attackers."""
    stakes = Stakes(play)

    def carry_out(
        fate: StakeFate | NoStakeChosen, players: Sequence[PlayerId], label: str, *games: Game
    ) -> None:
        """The first of the players is the one who would take the stake."""
        if isinstance(fate, Target):
            by_job = any(not game.stake and fate.tile not in stakes.wishes(game) for game in games)
            captures.attempt(players[0], fate, games, ("stake", label), by_job=by_job)
        elif isinstance(fate, StakeOpened):
            play.tell(fate, "C10", dict.fromkeys((*players, fate.holder)))
            play.reach.transfer(fate.tile, None)
        else:
            play.tell(fate, "C10", players)

    for game in games:
        with play.closing.because_of(game):
            if game.stake:
                fate = stakes.of_game(game, game.stake)
                carry_out(fate, game.winners + game.losers or game.players, game.dice_label, game)
                if isinstance(fate, StakeRefused) and game.rows:
                    play.warn(stakes.warning(game, fate))
            elif stakes.is_left_to_choose(game):
                carry_out(stakes.chosen(game), game.winners[:1], game.dice_label, game)
    attacks: Counter[PlayerId] = Counter()
    for pairing in play.lone_attacks():
        player = pairing.challenger
        attacks[player] += 1
        carry_out(stakes.of_lone_attack(pairing), [player], f"unopposed {attacks[player]}")
