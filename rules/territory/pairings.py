"""J4, J5, C6, C7: who challenges whom, and with how big an army."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, permutations
from typing import NamedTuple

from rules.events import Fact
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId
from rules.territory.pairing_search import Search
from rules.territory.reach import Holdings
from rules.territory.state import (
    ChallengesOpened,
    Pairing,
    TerritoryClosing,
    TerritoryInputs,
    TerritoryOrder,
    TerritorySettings,
    TerritoryState,
    WentShort,
)

Wishes = Mapping[PlayerId, Sequence[PlayerId]]


class Issue(NamedTuple):
    """A pairing, with how its army sizes came about."""

    pairing: Pairing
    fact: Fact
    rule: str


IssueChallenge = Callable[[PlayerId, PlayerId], Issue]
"""A rule set's way to size a game between a challenger and a defender."""


class TooFewGames(Fact):
    """A player has only so many pairings."""

    games: int


class WishNotGranted(Fact):
    """A Challenge next that gave no game."""

    wished: PlayerId
    is_absent: bool
    is_an_ally: bool
    booked: PlayerId
    """Failing those, which of the two had no game left."""


def check_wishes(state: TerritoryState, inputs: TerritoryInputs) -> Iterator[Problem]:
    roster = inputs.roster
    for player, order in inputs.orders(TerritoryOrder, "challenge_next").items():
        if state.turn >= inputs.settings.turns and order.turn != EVERY_TURN:
            message = "There is no next turn to make this challenge in (J4)."
            remedy = "A turn's pairings come from Challenge next of the turn before."
            yield order.source.warning("challenge_next", message, remedy)
        for wish in dict.fromkeys(order.challenge_next):
            if roster[wish].side == roster[player].side:
                why = "is on the same side"
            elif order.turn != EVERY_TURN and not roster[wish].plays_in(state.turn + 1):
                why = f"leaves after turn {roster[wish].last_turn}"
            else:
                continue
            message = f"{roster.name(player)} cannot challenge {roster.name(wish)}, who {why} (J4)."
            remedy = "That name is passed over. Name someone who is playing for another side."
            yield order.source.warning("challenge_next", message, remedy)


def open_challenges(closing: TerritoryClosing, issue: IssueChallenge) -> None:
    """Pair everyone as a turn opens or, with live challenges, leave that to the players."""
    orders = closing.inputs.orders(TerritoryOrder, "challenge_next")
    wishes = {player: order.challenge_next for player, order in orders.items()}
    if closing.settings.challenges == "live":
        closing.tell(ChallengesOpened(closing.settings.challenge_hours, wishes), "J14")
    else:
        pair_up(closing, wishes, issue)


def challengers(state: TerritoryState, inputs: TerritoryInputs) -> list[PlayerId]:
    """Those who get pairings, in the order."""
    expected = set(inputs.roster.expected(state))
    return [player for player in state.order if player in expected]


def next_challenger(state: TerritoryState, inputs: TerritoryInputs) -> PlayerId | None:
    """J14: whose challenge is waited for, if anybody's is."""
    return _search(state, inputs, {}).next_challenger() if state.live_challenges else None


def pair_up(closing: TerritoryClosing, wishes: Wishes, issue: IssueChallenge) -> None:
    """Add to the pairings that the turn has until nobody can challenge."""
    state, side_of, limit = closing.state, closing.roster.side_of, closing.settings.games_per_turn
    search = _search(state, closing.inputs, wishes)
    for challenger, defender, wish in search.run():
        pairing, fact, rule = issue(challenger, defender)
        closing.tell(fact, rule, pairing.players, pairing, by_job=wish is None)

    opponents: dict[PlayerId, list[PlayerId]] = {player: [] for player in search.order}
    for one, other in (pairing.players for pairing in state.pairings):
        opponents.get(one, []).append(other)
        opponents.get(other, []).append(one)
    for player, met in opponents.items():
        for wished in dict.fromkeys(wishes.get(player, ())[:limit]):
            if wished not in met:
                is_absent, is_ally = wished not in opponents, side_of[player] == side_of.get(wished)
                booked = player if is_absent or len(opponents[wished]) < limit else wished
                closing.tell(WishNotGranted(wished, is_absent, is_ally, booked), "J4", [player])
        if len(met) < limit:
            so_far = state.games_short.get(player, 0) + limit - len(met)
            closing.tell(TooFewGames(len(met)), "J4", [player], WentShort(player, so_far))


def _search(state: TerritoryState, inputs: TerritoryInputs, wishes: Wishes) -> Search:
    order, side_of = challengers(state, inputs), inputs.roster.side_of
    holdings = Holdings(state.owners, inputs)
    lands = {side_of[player]: holdings.of_side(player) for player in order}
    borders = {side: inputs.board.bordering(land) for side, land in lands.items()}
    return Search(
        order=order,
        sides=side_of,
        games_each=inputs.settings.games_per_turn,
        wishes=wishes,
        games_short=state.games_short,
        played=Counter(chain.from_iterable(permutations(game.players, 2) for game in state.games)),
        in_reach={side: set(map(state.owners.get, tiles)) for side, tiles in borders.items()},
        already=[pairing.players for pairing in state.pairings],
    )


class Bonus(NamedTuple):
    """Extra army size for being behind."""

    points: Fraction | int
    """At `Game points`, and not yet rounded."""
    terms: str
    """For any other size of game: "+10%"."""


@lru_cache  # fractions are slow, and a simulation asks for the same few
def percent_of(points: int, percent: float) -> Fraction | int:
    """An exact share, so that rounding down never loses a point to binary."""
    share = points * Fraction(str(percent)) / 100
    return int(share) if share.denominator == 1 else share


def bonus(behind: int, settings: TerritorySettings, cap: float | None = None) -> Bonus:
    """The bonus for being so many tiles behind, held to any `cap` in percent for a nomad."""
    behind, size, percent = max(0, behind), settings.game_points, settings.bonus_percent_per_tile
    share, flat = percent_of(size * behind, percent), settings.bonus_points_per_tile * behind
    parts = ((share, f"+{percent * behind:g}%"), (flat, f"+{flat} points"))
    terms = " and ".join(text for amount, text in parts if amount)
    if cap is None or not terms:
        return Bonus(share + flat, terms)

    most = percent_of(size, cap)
    if not cap:
        terms = ""
    elif share >= most:
        terms = f"+{cap:g}%, the most for a nomad"
    elif flat:
        terms += f", at most {cap:g}% for a nomad"
    return Bonus(min(share + flat, most), terms)
