"""J4: who challenges whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from rules.events import Journal
from rules.joura.bonus import bonus
from rules.joura.inputs import JouraInputs, JouraOrder
from rules.joura.pairing_search import Challenge, Search
from rules.joura.reach import Front
from rules.joura.sides import sides_of
from rules.joura.state import JouraState, Pairing, WentShort
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId
from rules.words import counted, some


def check_wishes(state: JouraState, inputs: JouraInputs) -> Iterator[Problem]:
    roster = inputs.roster
    for player, order in inputs.orders(JouraOrder, "challenge_next").items():
        if state.turn >= inputs.settings.turns and order.turn != EVERY_TURN:
            yield order.source.warning(
                "challenge_next",
                "There is no next turn to make this challenge in (J4).",
                "A turn's pairings come from Challenge next of the turn before.",
            )
        for wish in dict.fromkeys(order.challenge_next):
            if roster[wish].side == roster[player].side:
                why = "is on the same side"
            elif order.turn != EVERY_TURN and not roster[wish].plays_in(state.turn + 1):
                why = f"leaves after turn {roster[wish].last_turn}"
            else:
                continue
            yield order.source.warning(
                "challenge_next",
                f"{roster.name(player)} cannot challenge {roster.name(wish)}, who {why} (J4).",
                "That name is passed over. Name someone who is playing for the other side.",
            )


def pair_up(journal: Journal[JouraState], inputs: JouraInputs) -> None:
    state, roster = journal.state, inputs.roster
    front = Front(state.owners, inputs)
    played: defaultdict[PlayerId, Counter[PlayerId]] = defaultdict(Counter)
    for game in state.games:
        played[game.player][game.opponent] += 1
        played[game.opponent][game.player] += 1
    wishes = inputs.orders(JouraOrder, "challenge_next")
    challenges = Search(
        order=state.order,
        sides={player: roster[player].side for player in state.order},
        games_each=inputs.settings.games_per_turn,
        wishes={player: order.challenge_next for player, order in wishes.items()},
        games_short=state.games_short,
        played=played,
        in_reach={side: front.bordered_by(side) for side in sides_of(roster)},
    ).run()

    tiles = state.tile_counts()
    for challenge in challenges:
        _issue(journal, inputs, challenge, tiles)
    games = Counter(player for pairing in state.pairings for player in pairing.players)
    for player in state.order:
        if short := inputs.settings.games_per_turn - games[player]:
            text = (
                f"{roster.name(player)} has {some(games[player], 'game')} this turn: "
                "everyone on the other side is fully booked."
            )
            so_far = state.games_short.get(player, 0) + short
            journal.tell(text, "J4", [player], WentShort(player, so_far))


def _issue(
    journal: Journal[JouraState],
    inputs: JouraInputs,
    challenge: Challenge,
    tiles: Counter[PlayerId],
) -> None:
    players = challenger, defender = challenge.challenger, challenge.defender
    behind, ahead = sorted(players, key=tiles.__getitem__)
    extra = bonus(tiles[behind], tiles[ahead], inputs.settings)
    points = dict.fromkeys(players, inputs.settings.game_points)
    points[behind] += extra.points
    name = inputs.roster.name
    sizes = f"{points[ahead]} points each"
    if extra.terms:
        sizes = (
            f"{points[challenger]} points against {points[defender]}; {name(behind)} is "
            f"{counted(tiles[ahead] - tiles[behind], 'tile')} behind and gets {extra.terms}"
        )
    pairing = Pairing(
        *players,
        (points[challenger], points[defender]),
        behind if extra.terms else None,
        extra.terms,
    )
    text = f"{name(challenger)} challenges {name(defender)}: {sizes}."
    journal.tell(text, "J4, J5", players, pairing, by_job=challenge.wish is None)
