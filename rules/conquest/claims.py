"""C11, C12: purses of claims, and trying for a tile with the table's dice or the job's."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, takewhile

from rules.conquest.games import Game, wishes_of
from rules.conquest.gifts import pay
from rules.conquest.inputs import CLAIMS, ConquestOrder
from rules.conquest.play import OpenTurn, Play
from rules.conquest.position import Circumstances
from rules.conquest.reach import Taker
from rules.conquest.state import Attempted, ConquestState
from rules.dice import Roll
from rules.events import Fact, Outcome
from rules.occasions import Occasion
from rules.problems import Problem
from rules.rows import PASS, PlayerId, Tile
from rules.territory.reach import Target
from rules.words import grouped, listed


class Tried(Fact):
    """A try for a tile, and how hard it was."""

    target: Target
    outcome: Attempted
    is_unopposed: bool
    """Whether it is a lone attacker's."""


class Razed(Outcome, Fact, stored_as="Razed"):
    """C13: a captured tile loses what was built on it."""

    tile: Tile
    features: tuple[str, ...]

    def apply(self, state: ConquestState) -> None:
        state.built[self.tile] = frozenset()


class ClaimsLapsed(Fact):
    """What was left in a purse is lost."""

    claims: int
    passed: bool


class Purse(Fact, frozen=False):
    """Claims that a player has to spend together."""

    taker: Taker
    games: Sequence[Game]
    source: Game | None
    """The game whose own purse it is."""
    cause: Game | None
    """The game that earned claims for it, if just one did."""
    opponents: Sequence[PlayerId]
    """Those of `source`."""
    earned: int
    claims: int
    """As many of those earned as Most claims allows."""
    left: int

    def choice(self, turn: OpenTurn, order: ConquestOrder | None) -> Target | ClaimsLapsed:
        """The first of the player's Targets that is in range, or else the job's own choice."""
        offers = turn.reach.offers(self.taker, self.left)
        target = turn.reach.choice(offers, wishes_of(self.taker.player, self.games, order))
        return target or ClaimsLapsed(self.left, passed=bool(offers))


def fill_purses(turn: OpenTurn, games: Sequence[Game]) -> dict[PlayerId, list[Purse]]:
    """Each active player's purses, in the order of play. Call it before any tile is taken."""
    settings, earnings = turn.settings, turn.earnings
    is_pooled = settings.claims_are_spent == "pooled"
    games_of: defaultdict[PlayerId, list[Game]] = defaultdict(list)
    for game in games:
        earnings.for_game(game)
        for player in game.players:
            games_of[player].append(game)
    lone_attacks = grouped(turn.lone_attacks(), lambda pairing: pairing.challenger)

    def purse(taker: Taker, its_games: Sequence[Game], source: Game | None, earned: int) -> Purse:
        for game in its_games:
            taker = taker.after(game, turn.absent_holder(game.pairing))
        earners = [game for game in its_games if earnings.claims[game, taker.player] > 0]
        cause = earners[0] if is_pooled and len(earners) == 1 else source
        opponents = turn.roster.enemies(taker.player, source.players) if source else ()
        claims = earned if settings.most_claims is None else min(earned, settings.most_claims)
        return Purse(taker, its_games, source, cause, opponents, earned, claims, left=claims)

    def purses_of(player: PlayerId) -> Iterator[Purse]:
        others = earnings.total(player, CLAIMS)
        for game in games_of[player]:
            earned = earnings.claims[game, player]
            if is_pooled:
                others += earned
            elif earned > 0:
                yield purse(Taker(player), [game], game, earned)
        if others > 0:
            absent = map(turn.absent_holder, lone_attacks[player])
            taker = Taker(player, frozenset(filter(None, absent)))
            yield purse(taker, games_of[player], None, others)

    return {player: [each for each in purses_of(player) if each.claims] for player in turn.active}


class Captures:
    """One closing's tries for tiles, as stakes and by claims alike."""

    def __init__(self, play: Play) -> None:
        self._play, self._reach = play, play.reach
        self._orders = play.inputs.orders(ConquestOrder, "targets")
        self._tried: defaultdict[PlayerId, set[Tile]] = defaultdict(set)
        self._taken_before = {each.tile for each in play.state.conquests if each.captured}
        self._captured: Counter[PlayerId] = Counter()
        self._faces_of = cache(self._typed_faces)
        """What is left of a game's Dice, for one of its winners."""

    def spend(self, purse: Purse) -> None:
        """Spend a purse, tile after tile, until nothing is in range."""
        reach, player = self._reach, purse.taker.player
        order, earlier_rolls = self._orders.get(player), reach.rolls_made[player]
        wishes = wishes_of(player, purse.games, order)
        label = purse.source.dice_label if purse.source else "other claims"
        again: Target | None = None
        while purse.left:
            choice = again or purse.choice(self._play, order)
            if isinstance(choice, ClaimsLapsed):
                self._play.tell(choice, "C11", [player])
                return
            purse.left -= choice.cost
            # D1: only rolls are counted, so that a tile taken without one moves no die.
            purpose = label, reach.rolls_made[player] - earlier_rolls + 1
            self.attempt(player, choice, purse.games, purpose, by_job=choice.tile not in wishes)
            has_missed = purse.left and choice.tile in reach.takeable
            again = reach.once_more(choice, purse.taker, purse.left) if has_missed else None

    def attempt(
        self,
        player: PlayerId,
        target: Target,
        games: Sequence[Game],
        purpose: Sequence[object],
        *,
        by_job: bool,
    ) -> None:
        """Try for the tile. `games` are those whose Dice may be used."""
        state, tile = self._play.state, target.tile
        self._tried[player].add(tile)
        rolls = [] if target.needs is None else [self._roll(player, target, games, purpose)]
        faces, holder = rolls[0].faces if rolls else (), state.owners[tile]
        roll = faces, target.modifier, target.needs, target.falls_to(faces)
        outcome = Attempted(state.turn, player, tile, *roll, holder, target.cost)
        rule = ("C11" if target.cost else "C10") + (", C12" if rolls else "")
        tried = Tried(target, outcome, is_unopposed=not (games or target.cost))
        self._play.tell(tried, rule, filter(None, (player, holder)), outcome, rolls, by_job=by_job)
        if outcome.captured:
            self._take_possession(player, tile, holder, " ".join(map(str, purpose)))

    def _take_possession(
        self, player: PlayerId, tile: Tile, holder: PlayerId | None, attempt: str
    ) -> None:
        """C8, C13: raze what is to be razed, and pay for the capture."""
        play, occasions = self._play, self._play.closing.occasions
        just_before: Circumstances = {
            "feature": play.ground.sites[tile].features,
            "open": not holder,
            "first time": tile not in self._taken_before,
        }
        self._reach.transfer(tile, player)
        if (built := play.state.built.get(tile)) and play.settings.captured_buildings == "razed":
            play.tell(Razed(tile, tuple(sorted(built))), "C13", [player])
            self._reach.refresh(tile)
        # D1: the name that its earnings are rolled by stays with the tile, or else with the try.
        occasion = Occasion(f"captures of {player}", (player,), (tile, attempt))
        occasions.meet([occasion])
        self._captured[player] += 1
        name = occasions.name(occasion, count(self._captured[player]))
        pay(play, play.earnings.for_capture(player, tile, name, just_before), "capture", [player])

    def _roll(
        self, player: PlayerId, target: Target, games: Sequence[Game], purpose: Sequence[object]
    ) -> Roll:
        """Table dice are one stream: the games' Dice, then the player's rows on the Dice tab."""
        closing, typed = self._play.closing, deque[int]()
        from_games = (self._faces_of(game, player) for game in games)
        for faces in (*from_games, closing.table.waiting("capture", player)):
            while faces and len(typed) < target.dice:
                typed.append(faces.popleft())
        self._reach.rolls_made[player] += 1
        purpose = closing.state.turn, "capture", player, *purpose
        return closing.dice.roll(*purpose, count=target.dice, table=typed)

    def _typed_faces(self, game: Game, player: PlayerId) -> deque[int]:
        row = game.row_with("dice", player) if self._play.settings.table_dice else None
        return deque(row.dice if row else ())

    def unused(self, games: Sequence[Game]) -> Iterator[Problem]:
        """A warning for each game of whose Targets none was tried, or whose Dice were left."""
        winners = [(game, player) for game in games for player in game.winners]
        for game, player in winners:
            row = game.row_with("targets", player)
            named = list(takewhile(lambda tile: tile != PASS, row.targets if row else ()))
            if row and named and self._tried[player].isdisjoint(named):
                yield row.source.warning(
                    "targets",
                    f"None of these Targets was tried: {listed(named, most=4)}. They were out of "
                    "range, or the claims were gone (C11).",
                    "The This turn tab lists what each player can take.",
                )
        for game, player in winners:
            if (row := game.row_with("dice", player)) and (left := self._faces_of(game, player)):
                message = f"No roll called for these dice: {' '.join(map(str, left))} (D2)."
                yield row.source.warning("dice", message, "The Log shows the rolls that were made.")


def targets_of_draws(turn: OpenTurn) -> Iterator[Problem]:
    """A warning for each drawn game that has Targets or Dice."""
    drawn = (game for game in turn.reported.counted if not game.winners)
    for row in (row for game in drawn for row in game.rows if row.targets or row.dice):
        message = "Targets and Dice on Results are the winner's, so a draw uses neither (C5)."
        remedy = "Each player can name Targets on Orders instead."
        yield row.source.warning("targets" if row.targets else "dice", message, remedy)
