"""C11: the purses of claims that a turn earns, and spending them tile after tile."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from rules.conquest.captures import Captures
from rules.conquest.claims import Reach
from rules.conquest.earnings import Earnings
from rules.conquest.games import Game, wishes_of
from rules.conquest.inputs import CLAIMS, ConquestInputs, ConquestOrder
from rules.conquest.modifiers import Taker
from rules.conquest.stakes import Stakes, lone_attacks
from rules.conquest.state import ConquestState
from rules.events import Fact
from rules.problems import Problem
from rules.rows import PASS, PlayerId, Tile
from rules.territory.reach import Target
from rules.words import listed


class PurseFilled(Fact):
    """A player has claims to spend."""

    claims: int
    earned: int
    """Before Most claims capped them."""
    opponents: tuple[PlayerId, ...]
    """Of the game that earned them, if one did."""


@dataclass
class Purse:
    """Claims that are spent together."""

    taker: Taker
    games: Sequence[Game]
    label: str
    """D1: what tells its rolls from those of the player's other purses."""
    filled: PurseFilled
    claims: int
    """What is left of them."""
    cause: Game | None
    """The game that earned claims for it, if just one did."""

    def wishes(self, order: ConquestOrder | None) -> list[Tile]:
        return wishes_of(self.taker.player, self.games, order)


class ClaimsLapsed(Fact):
    """What was left in a purse is lost."""

    claims: int
    passed: bool


def fill_purses(
    state: ConquestState,
    inputs: ConquestInputs,
    reach: Reach,
    games: Sequence[Game],
    rolled: Mapping[tuple[Game | None, PlayerId], int] = {},
) -> dict[PlayerId, list[Purse]]:
    """Each active player's purses, in the order of play. Call it before any tile is taken.

    `rolled` are the claims that each game's roll tables have given.
    """
    settings, from_games = inputs.settings, Counter(rolled)
    earnings = Earnings(state, inputs, reach.conditions)
    stakes = Stakes(state, inputs, reach)
    games_of: defaultdict[PlayerId, list[Game]] = defaultdict(list)
    for game in games:
        for player in game.players:
            games_of[player].append(game)
        for due in earnings.for_game(game):
            if due.row.gives == CLAIMS:
                from_games[game, due.player] += int(due.row.amount.number) * len(due.occasions)
    walkovers: defaultdict[PlayerId, set[PlayerId]] = defaultdict(set)
    for pairing in lone_attacks(state, inputs):
        walkovers[pairing.challenger].update(filter(None, [stakes.absent_holder(pairing)]))

    def purse(taker: Taker, its_games: Sequence[Game], source: Game | None, earned: int) -> Purse:
        for game in its_games:
            taker = taker.after(game, stakes.absent_holder(game.pairing))
        most = earned if settings.most_claims is None else settings.most_claims
        earners = [game for game in its_games if from_games[game, taker.player] > 0]
        is_pooled_from_one = settings.claims_are_spent == "pooled" and len(earners) == 1
        cause = earners[0] if is_pooled_from_one else source
        opponents = inputs.roster.enemies(taker.player, source.players) if source else ()
        filled = PurseFilled(min(earned, most), earned, tuple(opponents))
        label = source.dice_label if source else "other claims"
        return Purse(taker, its_games, label, filled, filled.claims, cause)

    def purses_of(player: PlayerId) -> Iterator[Purse]:
        others = earnings.total(player, CLAIMS)
        for game in games_of[player]:
            earned = from_games[game, player]
            if settings.claims_are_spent == "pooled":
                others += earned
            elif earned > 0:
                yield purse(Taker(player), [game], game, earned)
        if others > 0:
            yield purse(Taker(player, frozenset(walkovers[player])), games_of[player], None, others)

    return {player: [p for p in purses_of(player) if p.claims] for player in earnings.active()}


def spend_claims(captures: Captures, purse: Purse, order: ConquestOrder | None) -> None:
    """Spend a purse, tile after tile, until nothing is in range."""
    player = purse.taker.player
    wishes = purse.wishes(order)
    reach = captures.reach
    again: Target | None = None
    earlier_rolls = reach.rolls_made[player]
    while purse.claims:
        choice = again or choose(reach, purse.taker, purse.claims, wishes)
        if isinstance(choice, ClaimsLapsed):
            captures.closing.tell(choice, "C11", [player])
            return
        purse.claims -= choice.cost
        # D1: only rolls are counted, so that a tile taken without one moves no die.
        purpose = purse.label, reach.rolls_made[player] - earlier_rolls + 1
        captures.attempt(player, choice, purse.games, purpose, by_job=choice.tile not in wishes)
        has_missed = reach.is_takeable(choice.tile)
        again = reach.once_more(choice, purse.taker, purse.claims) if has_missed else None


def choose(
    reach: Reach, taker: Taker, claims: int, wishes: Sequence[Tile]
) -> Target | ClaimsLapsed:
    """The first wish that is in range, or else the job's own choice."""
    offers = reach.offers(taker, claims)
    return reach.choice(offers, wishes) or ClaimsLapsed(claims, passed=bool(offers))


def unused_targets(captures: Captures, games: Sequence[Game]) -> Iterator[Problem]:
    """A warning for each game that names tiles of which none was tried."""
    for game in games:
        for player in game.winners:
            row = game.row_with("targets", player)
            named = list(takewhile(lambda tile: tile != PASS, row.targets if row else ()))
            if row and named and captures.tried[player].isdisjoint(named):
                yield row.source.warning(
                    "targets",
                    f"None of these Targets was tried: {listed(named, most=4)}. They were out of "
                    "range, or the claims were gone (C11).",
                    "The This turn tab lists what each player can take.",
                )


def targets_of_draws(games: Sequence[Game]) -> Iterator[Problem]:
    """A warning for each drawn game that has Targets or Dice."""
    for game in games:
        for row in () if game.winners else game.rows:
            if row.targets or row.dice:
                yield row.source.warning(
                    "targets" if row.targets else "dice",
                    "Targets and Dice on Results are the winner's, so a draw uses neither (C5).",
                    "Each player can name Targets on Orders instead.",
                )
