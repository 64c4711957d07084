"""A3, A6: the experience and movement points that games earn, and spending experience."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.audaan.inputs import AudaanInputs, AudaanOrder
from rules.audaan.state import AudaanClosing, AudaanState, Experience, Purchase
from rules.events import Fact, Played, State
from rules.games import Duel
from rules.reports import distinct_purchases
from rules.rows import DRAW, EVERY_TURN, Adjustment, PlayerId, Report, is_outsider
from rules.words import counted, listed, signed, some


class XpEarned(Fact):
    """What a player's games against members have earned."""

    games: int
    wins: int
    earned: int
    in_hand: int


def earn_xp(closing: AudaanClosing, games: Sequence[Duel[Report]]) -> None:
    settings = closing.settings
    between_members = [game for game in games if len(game.members) == 2]
    played: Counter[PlayerId] = Counter(p for game in between_members for p in game.players)
    won = Counter(game.winner for game in between_members if game.winner != DRAW)
    for player in closing.roster.in_order(played):
        earned = played[player] * settings.xp_per_game + won[player] * settings.xp_per_win
        in_hand = closing.state.xp[player] + earned
        fact = XpEarned(played[player], won[player], earned, in_hand)
        closing.tell(fact, "A3", [player], Experience(player, in_hand))


def spend_xp(closing: AudaanClosing) -> None:
    orders = [order for order in closing.inputs.of(AudaanOrder) if order.spend_xp or order.spend_on]
    if closing.inputs.asks:
        orders, errors = distinct_purchases(orders, lambda order: (order.spend_xp, order.spend_on))
        closing.problems += errors
    for order in orders:
        name, in_hand = closing.roster.name(order.player), closing.state.xp.get(order.player, 0)
        if refusal := _refusal(order, closing.state, name, in_hand):
            closing.problems.append(order.source.warning("spend_xp", *refusal))
            continue
        left = in_hand - order.spend_xp
        purchase = Purchase(order.player, order.spend_xp, order.spend_on, left)
        closing.tell(purchase, "A3", [order.player])


def _refusal(
    order: AudaanOrder, state: AudaanState, name: str, in_hand: int
) -> tuple[str, str] | None:
    if not order.spend_xp:
        return "Spend on is filled in, but no XP is spent (A3).", "Type the price under Spend XP."
    if order.turn == EVERY_TURN:
        return "Spend XP cannot be a standing order (A3).", "Give the purchase a turn's number."
    if state.phase == "playoff":
        return "Nothing is spent in a play-off (A13).", "The purchase is not made."
    if order.spend_xp > in_hand:
        return (
            f"{name} cannot afford {order.spend_xp} XP with {in_hand} in hand, so the whole "
            "purchase is refused (A3).",
            "XP earned in the same turn counts. Spend less, or order it in a later turn.",
        )
    return None


class MovementPoints(NamedTuple):
    """A player's movement points, and where they came from."""

    points: int
    games: int
    """Those that count."""
    wins: int
    uncounted: int
    """Games against outsiders beyond the limit."""
    granted: int
    beaten: frozenset[PlayerId]

    def __str__(self) -> str:
        sources = [counted(self.games, "game")] if self.games else []
        if self.wins:
            sources.append(counted(self.wins, "win"))
        if self.granted:
            sources.append(f"the organiser's {signed(self.granted)}")
        text = some(self.points, "movement point")
        if sources:
            text += f" from {listed(sources)}"
        if self.uncounted:
            text += f" (not counting {counted(self.uncounted, 'game')} against outsiders)"
        return text


def earnings(
    players: Sequence[PlayerId], games: Sequence[Duel[Report]], inputs: AudaanInputs, state: State
) -> dict[PlayerId, MovementPoints]:
    settings = inputs.settings
    inside: defaultdict[PlayerId, list[Duel[Report]]] = defaultdict(list)
    outside: defaultdict[PlayerId, list[Duel[Report]]] = defaultdict(list)
    for game in games:
        for player in game.members:
            (inside if len(game.members) == 2 else outside)[player].append(game)
    granted: Counter[PlayerId | None] = Counter()
    for row in inputs.of(Adjustment):
        if row.change == "add movement":
            granted[row.player] += row.number

    def earned_by(player: PlayerId) -> MovementPoints:
        wins_first = sorted(outside[player], key=lambda game: game.winner != player)
        allowed = list(_within_the_limit(wins_first, settings.outside_games, state))
        counting = inside[player] + allowed
        won = [game for game in counting if game.winner == player]
        points = len(counting) * settings.movement_per_game + len(won) * settings.movement_per_win
        return MovementPoints(
            points=max(0, points + granted[player]),
            games=len(counting),
            wins=len(won),
            uncounted=len(wins_first) - len(allowed),
            granted=granted[player],
            beaten=frozenset(game.loser for game in won),
        )

    return {player: earned_by(player) for player in players}


def _within_the_limit(
    games: Sequence[Duel[Report]], limit: int, state: State
) -> Iterator[Duel[Report]]:
    """One player's games against outsiders that count. G9: each goes by its own turn's limit."""
    so_far: Counter[int] = Counter()
    if any(game.first.late for game in games):
        earlier = (g for g in state.games if isinstance(g, Played) and g.turn < state.turn)
        theirs = (g for g in earlier if g.player == games[0].first.player)
        so_far.update(g.late_from or g.turn for g in theirs if is_outsider(g.opponent))
    for game in games:
        so_far[game.first.turn] += 1
        if so_far[game.first.turn] <= limit:
            yield game
