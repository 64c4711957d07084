"""Made-up Conquest weeks, for `demo` and `simulate`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from rules.conquest.claims import Reach, tiles_in
from rules.conquest.games import ReportedGames
from rules.conquest.inputs import (
    SCORE_TALLY,
    Claim,
    ConquestInputs,
    ConquestOrder,
    ConquestReport,
    Earning,
    Settings,
    Tallies,
)
from rules.conquest.modifiers import Taker
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile
from rules.words import grouped
from sheets_sync.rulesets.forecast import numbered

Meeting = tuple[Sequence[PlayerId], Tile | None]
"""The players of a game, and its stake."""


def pretend_results(
    state: ConquestState, inputs: ConquestInputs, games_each: int, random: Random
) -> list[ConquestReport | ConquestOrder]:
    """Every unreported pairing or, with none issued, games at random; and everyone's tallies."""
    fixtures = ReportedGames(state, inputs)
    if state.method.is_paired:
        meetings = list(_paired_games(state, inputs, fixtures))
    else:
        meetings = list(_free_games(state, inputs, fixtures, games_each, random))
    has_stakes = any(row.is_for_stakes and row.is_in_force(state.turn) for row in inputs.of(Claim))
    if has_stakes and players_name_stakes(inputs.settings):
        meetings = list(_with_stakes(meetings, state, inputs, fixtures, random))
    widest = widest_margin(inputs)
    rows = [_tossed(meeting, state.turn, inputs, widest, random) for meeting in meetings]
    if highest := highest_figures(inputs, "Results"):
        figures = partial(_figures, highest, random)
        rows = [replace(row, tallies=figures(), opponent_tallies=figures()) for row in rows]
    games = numbered(rows, (row for game in fixtures.games for row in game.rows))
    return [*games, *_orders_with_tallies(state, inputs, random)]


def highest_figures(inputs: ConquestInputs, tab: str) -> dict[str, int]:
    """For each tally on a tab, the most that a player reports at once: twice its largest Per.

    Where a game's row has a Most, it is Per, since such a tally is often just yes or no.
    """
    highest: dict[str, int] = {}
    for row in inputs.of(Earning):
        if row.tally_on == tab and row.paid_for != SCORE_TALLY:
            figure = row.per if tab == "Results" and row.most is not None else 2 * row.per
            highest[row.paid_for] = max(figure, highest.get(row.paid_for, 0))
    return highest


def _figures(highest: dict[str, int], random: Random) -> Tallies:
    return tuple((title, random.randint(0, figure)) for title, figure in highest.items())


def _orders_with_tallies(
    state: ConquestState, inputs: ConquestInputs, random: Random
) -> Iterator[ConquestOrder]:
    """A row for each player who is expected, and has not typed their figures yet."""
    if not (highest := highest_figures(inputs, "Orders")):
        return
    have_typed = {order.player for order in inputs.of(ConquestOrder) if order.tallies}
    for player in inputs.roster.expected(state):
        if player not in have_typed:
            yield ConquestOrder(turn=state.turn, player=player, tallies=_figures(highest, random))


def players_name_stakes(settings: Settings) -> bool:
    """Whether a game has a stake only if its players name one."""
    return not settings.method.is_for_tiles and settings.without_a_stake != "choose"


def free_games_each(inputs: ConquestInputs, wanted: int) -> int:
    """As many of the games that each player wants as Most games allows."""
    limit = inputs.settings.most_games
    return wanted if limit is None else min(wanted, limit)


def widest_margin(inputs: ConquestInputs) -> int:
    """Half as much again as the largest "win by", so that a third of wins reach that.

    Without one it is 0, for no scores, unless Score is a tally.
    """
    rows = inputs.of(Earning)
    for_score = (2 * row.per for row in rows if row.tally_on and row.paid_for == SCORE_TALLY)
    return max((row.margin or 0 for row in rows), default=0) * 3 // 2 or max(for_score, default=0)


def _paired_games(
    state: ConquestState, inputs: ConquestInputs, fixtures: ReportedGames
) -> Iterator[Meeting]:
    roster = inputs.roster
    for pairing in fixtures.unreported:
        players = [player for player in pairing.players if roster[player].plays_in(state.turn)]
        if len({roster.side_of[player] for player in players}) > 1:
            yield players, pairing.stake


def _free_games(
    state: ConquestState,
    inputs: ConquestInputs,
    fixtures: ReportedGames,
    games_each: int,
    random: Random,
) -> Iterator[Meeting]:
    """Round after round, until no two enemies both want another game."""
    players, side_of = inputs.roster.expected(state), inputs.roster.side_of
    wanted = Counter(dict.fromkeys(players, free_games_each(inputs, games_each)))
    wanted.subtract(player for game in fixtures.games for player in game.players)
    while True:
        keen = [player for player in players if wanted[player] > 0]
        if len({side_of[player] for player in keen}) < 2:
            return
        random.shuffle(keen)
        keen.sort(key=lambda player: -wanted[player])  # whoever sits out needs the fewest
        while keen:
            player = keen.pop(0)
            enemy = next((other for other in keen if side_of[other] != side_of[player]), None)
            if enemy:
                keen.remove(enemy)
                wanted.subtract((player, enemy))
                yield (player, enemy), None


def _with_stakes(
    meetings: Sequence[Meeting],
    state: ConquestState,
    inputs: ConquestInputs,
    fixtures: ReportedGames,
    random: Random,
) -> Iterator[Meeting]:
    """The first player of each game names a tile that a win would give them, by lot."""
    reach = Reach(state, inputs, Ground(state, inputs))
    staked = {game.stake for game in fixtures.games}
    for (player, enemy), _ in meetings:
        on_offer = reach.narrowed(reach.now.held[None] | reach.now.held[enemy])
        tiles = tiles_in(on_offer.attacks(Taker(player)))
        choices = inputs.board.in_order(tiles.difference(staked))
        stake = random.choice(choices) if choices else None
        staked.add(stake)
        yield (player, enemy), stake


def _tossed(
    meeting: Meeting, turn: int, inputs: ConquestInputs, widest_margin: int, random: Random
) -> ConquestReport:
    """A row for the game, which each of its sides is as likely to win."""
    players, stake = meeting
    sides = grouped(players, inputs.roster.side_of.__getitem__)
    winners = random.choice(list(sides.values()))
    random.shuffle(winners)
    losers_score = random.randint(0, widest_margin) if widest_margin else None
    return ConquestReport(
        turn=turn,
        player=tuple(winners),
        opponent=tuple(player for player in players if player not in winners),
        winner=tuple(winners),
        score=None if losers_score is None else losers_score + random.randint(1, widest_margin),
        opponent_score=losers_score,
        stake=stake,
    )
