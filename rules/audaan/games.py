"""A3, A6–A8: what games bring: experience, movement points, and ground lost by losing or idling."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from rules.audaan.course import Course
from rules.audaan.state import (
    AudaanClosing,
    AudaanInputs,
    AudaanOrder,
    AudaanState,
    Experience,
    Path,
    Purchase,
    PushedBack,
    Retreat,
)
from rules.events import Fact, Played
from rules.games import Duel
from rules.hexagons import Corner
from rules.reports import distinct_purchases
from rules.rows import EVERY_TURN, Adjustment, PlayerId, Report, is_outsider
from rules.words import counted, grouped, listed, signed, some

Games = Sequence[Duel[Report]]


class XpEarned(Fact):
    """What a player's games against members have earned."""

    games: int
    wins: int
    earned: int
    in_hand: int


class MovementPoints(NamedTuple):
    """A player's movement points, and where they came from."""

    points: int
    games: int
    """Those that count."""
    wins: int
    uncounted: int
    """Games against outsiders beyond the limit."""
    granted: int
    friends: frozenset[PlayerId]
    """A10: whose lines cost nothing extra: their own, and those of the players they beat."""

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


def earn(closing: AudaanClosing, games: Games) -> dict[PlayerId, MovementPoints]:
    """Pay the games' experience. Returns each active player's movement points."""
    state, settings, theirs = closing.state, closing.settings, defaultdict(list)
    for game in games:
        for player in game.members:
            theirs[player].append(game)
    for player in closing.roster.in_order(theirs):
        if played := [game for game in theirs[player] if not is_outsider(game.players[1])]:
            wins = sum(player in game.winners for game in played)
            earned = len(played) * settings.xp_per_game + wins * settings.xp_per_win
            fact = XpEarned(len(played), wins, earned, in_hand=state.xp[player] + earned)
            closing.tell(fact, "A3", [player], Experience(player, fact.in_hand))
    active = closing.roster.active(state, state.turn)
    return {player: _movement_points(closing, player, theirs[player]) for player in active}


def _movement_points(closing: AudaanClosing, player: PlayerId, games: Games) -> MovementPoints:
    settings, counting = closing.settings, []
    outside: Counter[int] = Counter()  # G9: each game goes by its own turn's limit
    if any(game.first.late for game in games):
        theirs = (g for g in closing.before.games if isinstance(g, Played) and g.player == player)
        outside.update(game.late_from or game.turn for game in theirs if is_outsider(game.opponent))
    for game in sorted(games, key=lambda game: player not in game.winners):
        if is_outsider(game.players[1]):
            outside[game.first.turn] += 1
            if outside[game.first.turn] > settings.outside_games:
                continue
        counting.append(game)
    beaten = [game.loser for game in counting if player in game.winners]
    rows = (row for row in closing.inputs.of(Adjustment) if row.player == player)
    granted = sum(row.number for row in rows if row.change == "add movement")
    points = len(counting) * settings.movement_per_game + len(beaten) * settings.movement_per_win
    return MovementPoints(
        points=max(0, points + granted),
        games=len(counting),
        wins=len(beaten),
        uncounted=len(games) - len(counting),
        granted=granted,
        friends=frozenset([player, *beaten]),
    )


def spend_xp(closing: AudaanClosing) -> None:
    orders = [order for order in closing.inputs.of(AudaanOrder) if order.spend_xp or order.spend_on]
    if closing.inputs.asks:
        orders, errors = distinct_purchases(orders, lambda order: (order.spend_xp, order.spend_on))
        closing.problems += errors
    for order in orders:
        player, price = order.player, order.spend_xp
        in_hand = closing.state.xp.get(player, 0)
        if not price:
            why = (
                "Spend on is filled in, but no XP is spent (A3).",
                "Type the price under Spend XP.",
            )
        elif order.turn == EVERY_TURN:
            why = "Spend XP cannot be a standing order (A3).", "Give the purchase a turn's number."
        elif closing.state.phase == "playoff":
            why = "Nothing is spent in a play-off (A13).", "The purchase is not made."
        elif price > in_hand:
            why = (
                f"{closing.roster.name(player)} cannot afford {price} XP with {in_hand} in hand, "
                "so the whole purchase is refused (A3).",
                "XP earned in the same turn counts. Spend less, or order it in a later turn.",
            )
        else:
            closing.tell(Purchase(player, price, order.spend_on, in_hand - price), "A3", [player])
            continue
        closing.problems.append(order.source.warning("spend_xp", *why))


class ContestOpen(Fact):
    """Players stand on one spaceport corner as a turn opens."""

    corner: Corner


class ContestLost(Fact):
    """A game pushes its loser off a contested corner."""

    game: Duel[Report]
    corner: Corner
    retreat: Path


def contests(
    state: AudaanState, inputs: AudaanInputs, turn: int | None = None
) -> dict[Corner, list[PlayerId]]:
    """The spaceport corners that are shared by players of the open turn, or of this one."""
    players = inputs.roster.active(state, turn or state.turn) if state.is_running else []
    standing, finish = grouped(players, state.position), sorted(inputs.derived(Course).finish)
    return {corner: standing[corner] for corner in finish if len(standing[corner]) > 1}


def knock_out(rivals_by_corner: Mapping[Corner, list[PlayerId]], games: Games) -> Games:
    """Take whoever loses to a rival out of their contest. Returns the games that did so."""
    decisive = []
    for game, rivals in product(games, rivals_by_corner.values()):
        if game.winner in rivals and game.loser in rivals:
            rivals.remove(game.loser)
            decisive.append(game)
    return decisive


def push_off(closing: AudaanClosing, game: Duel[Report]) -> None:
    """A7: the loser of a contest walks to the nearest free corner, if there is one."""
    state, course, loser = closing.state, closing.inputs.derived(Course), game.loser
    corner = state.position(loser)
    occupied = set(map(state.position, closing.roster.active(state, state.turn)))
    if not closing.settings.loser_may_take_a_spaceport_corner:
        occupied |= course.finish
    for ring in course.corners.rings([corner]):
        if nearest := {end: path for end, path in ring.items() if end not in occupied}:
            break
    else:
        closing.tell(ContestLost(game, corner, ()), "A7", game.players)
        return

    order = closing.inputs.orders(AudaanOrder, "retreat_to").get(loser)
    wish = order.retreat_to if order else None
    end = min(nearest, key=lambda end: (end != wish, end not in course.finish, end))
    if order and end != wish:
        instead = f"so {closing.roster.name(loser)} retreats to {end}"
        message = f"Corner {wish} is not among the nearest free corners, {instead} (A7)."
        remedy = f"The choice is {listed(sorted(nearest), 'or')}."
        closing.problems.append(order.source.warning("retreat_to", message, remedy))
    fact, by_job = ContestLost(game, corner, nearest[end]), end != wish and len(nearest) > 1
    closing.tell(fact, "A7", game.players, Retreat(loser, nearest[end]), by_job=by_job)


class Pushed(Fact):
    """Someone has named a player under Push back."""

    has_played: bool
    start: Corner
    end: Corner | None


def push_back(closing: AudaanClosing, earned: Mapping[PlayerId, MovementPoints]) -> None:
    roster, named_by = closing.roster, defaultdict(set)
    for pusher, order in closing.inputs.orders(AudaanOrder, "push_back").items():
        for player in order.push_back:
            if player == pusher:
                message = f"{roster.name(pusher)} cannot push themselves back (A8)."
                closing.problems.append(order.source.warning("push_back", message, "Name a rival."))
            elif pusher in earned and player in earned:
                named_by[player].add(pusher)

    for player in roster.in_order(named_by):
        way, has_played = closing.state.ways[player], bool(earned[player].games)
        shorter = () if has_played else way_if_pushed(way, closing.inputs)
        pushed = Pushed(has_played, way[-1], shorter[-1] if shorter else None)
        outcome = PushedBack(player, shorter) if shorter else None
        closing.tell(pushed, "A8", [player, *roster.in_order(named_by[player])], outcome)


def way_if_pushed(way: Path, inputs: AudaanInputs) -> Path:
    """A player's way after a push-back. It is empty if there is nowhere to go."""
    course = inputs.derived(Course)
    # Revision 0 of the rules let a push-back return a contest's loser to the spaceport.
    if len(way) < 2 or way[-2] not in course.finish or inputs.revision == 0:
        return way[:-1]
    return (max(course.corners.neighbours[way[-1]], key=course.edges_left.__getitem__),)
