"""Made-up Conquest weeks for `demo` and `simulate`, and what the latter counts and advises."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from rules.conquest.inputs import SCORE_TALLY, ConquestInputs, ConquestOrder, ConquestReport
from rules.conquest.play import OpenTurn
from rules.conquest.reach import Taker, tiles_in
from rules.conquest.state import ConquestState
from rules.conquest.tables import Claim, Earning
from rules.rows import PlayerId, Tile
from rules.words import counted
from sheets_sync.rulesets.forecast import Forecast, Forecaster, Observation, Sample
from sheets_sync.rulesets.territory import forecast as territory

_SELDOM, _OFTEN = 0.1, 0.5
_MANY_GAMES = 5
_REMEDIES = territory.Remedies(
    more_land="Give everyone more tiles, with Starting tiles or a larger board. Or set Capitals "
    "to yes, and make Capital Safe on Terrain.",
    slower_conquest="To slow the conquests, raise Needs or Cost on Claims.",
    favoured="Look at what favours it on Terrain, Orders, Dice and Adjustments.",
    idle="Bring the enemies closer with a smaller board or more Starting tiles, or even up the "
    "sides. With banners, set Without an order to advance and Tiles defend themselves to yes.",
)

Meeting = tuple[Sequence[PlayerId], Tile | None]
"""The players of a game, and its stake."""


def pretend_results(
    state: ConquestState, inputs: ConquestInputs, games_each: int, random: Random
) -> list[ConquestReport | ConquestOrder]:
    """Every unreported pairing or, with none issued, games at random; and everyone's tallies."""
    turn = OpenTurn(state, inputs)
    is_paired = state.method.is_paired
    meetings = list(_paired_games(turn) if is_paired else _free_games(turn, games_each, random))
    if _players_name_stakes(turn):
        meetings = list(_with_stakes(turn, meetings, random))
    widest = _widest_margin(turn)
    games = [_tossed(turn, meeting, widest, random) for meeting in meetings]

    def figures(highest: dict[str, int]) -> tuple[tuple[str, int], ...]:
        return tuple((title, random.randint(0, figure)) for title, figure in highest.items())

    if most := _highest_figures(turn, "Results"):
        games = [replace(g, tallies=figures(most), opponent_tallies=figures(most)) for g in games]
    orders = []
    if most := _highest_figures(turn, "Orders"):
        have_typed = {order.player for order in inputs.of(ConquestOrder) if order.tallies}
        silent = (player for player in turn.roster.expected(state) if player not in have_typed)
        orders = [ConquestOrder(turn=state.turn, player=p, tallies=figures(most)) for p in silent]
    return [*games, *orders]


def _highest_figures(turn: OpenTurn, tab: str) -> dict[str, int]:
    """For each tally on a tab, the most that a player reports at once: twice its largest Per.

    Where a game's row has a Most, it is Per, since such a tally is often just yes or no.
    """
    highest: dict[str, int] = {}
    for row in turn.inputs.of(Earning):
        if row.tally_on == tab and row.paid_for != SCORE_TALLY:
            figure = row.per if tab == "Results" and row.most is not None else 2 * row.per
            highest[row.paid_for] = max(figure, highest.get(row.paid_for, 0))
    return highest


def _players_name_stakes(turn: OpenTurn) -> bool:
    """Whether a game can have a stake, but only if its players name one."""
    is_given = turn.settings.method.is_for_tiles or turn.settings.without_a_stake == "choose"
    return bool(turn.stake_rows) and not is_given


def _free_games_each(turn: OpenTurn, wanted: int) -> int:
    """As many of the games that each player wants as Most games allows."""
    return wanted if turn.settings.most_games is None else min(wanted, turn.settings.most_games)


def _widest_margin(turn: OpenTurn) -> int:
    """Half as much again as the largest "win by", so that a third of wins reach that.

    Without one it is 0, for no scores, unless Score is a tally.
    """
    rows = turn.inputs.of(Earning)
    for_score = (2 * row.per for row in rows if row.tally_on and row.paid_for == SCORE_TALLY)
    return max((row.margin or 0 for row in rows), default=0) * 3 // 2 or max(for_score, default=0)


def _paired_games(turn: OpenTurn) -> Iterator[Meeting]:
    for pairing in turn.reported.unreported.values():
        players = [player for player in pairing.players if player in turn.active]
        if len(turn.roster.teams(players)) > 1:
            yield players, pairing.stake


def _free_games(turn: OpenTurn, games_each: int, random: Random) -> Iterator[Meeting]:
    """Round after round, until no two enemies both want another game."""
    players, side_of = turn.roster.expected(turn.state), turn.roster.side_of
    wanted = Counter(dict.fromkeys(players, _free_games_each(turn, games_each)))
    wanted.subtract(player for game in turn.reported.games for player in game.players)
    while True:
        keen = [player for player in players if wanted[player] > 0]
        if len({side_of[player] for player in keen}) < 2:
            return
        random.shuffle(keen)
        keen.sort(key=lambda player: -wanted[player])  # whoever sits out needs the fewest
        while keen:
            player = keen.pop(0)
            if enemy := next((other for other in keen if side_of[other] != side_of[player]), None):
                keen.remove(enemy)
                wanted.subtract((player, enemy))
                yield (player, enemy), None


def _with_stakes(turn: OpenTurn, meetings: list[Meeting], random: Random) -> Iterator[Meeting]:
    """The first player of each game names a tile that a win would give them, by lot."""
    staked = {game.stake for game in turn.reported.games}
    for (player, enemy), _ in meetings:
        among = (turn.now.held[None] | turn.now.held[enemy]) - staked
        choices = turn.board.in_order(tiles_in(turn.reach.attacks(Taker(player), among)))
        stake = random.choice(choices) if choices else None
        staked.add(stake)
        yield (player, enemy), stake


def _tossed(turn: OpenTurn, meeting: Meeting, widest_margin: int, random: Random) -> ConquestReport:
    """A row for the game, which each of its sides is as likely to win."""
    players, stake = meeting
    winners = random.choice(turn.roster.teams(players))
    random.shuffle(winners)
    losers_score = random.randint(0, widest_margin) if widest_margin else None
    return ConquestReport(
        turn=turn.state.turn,
        player=tuple(winners),
        opponent=tuple(player for player in players if player not in winners),
        winner=tuple(winners),
        score=None if losers_score is None else losers_score + random.randint(1, widest_margin),
        opponent_score=losers_score,
        stake=stake,
    )


def observe(states: Sequence[ConquestState], inputs: ConquestInputs) -> Iterator[Observation]:
    yield from territory.observe(states, inputs)
    end = states[-1]
    if any(attempt.captured and attempt.holder for attempt in end.conquests):
        yield "war"
    win_at = inputs.at(end.turn).settings.win_at
    if win_at and any(end.tallies[-1].scores[side] >= win_at for side in end.winners):
        yield "win at"
    battles = (state.pairings for state in states if state.method.has_banners)
    seats = (sum(len(p.players) for p in pairings if p.is_a_game) for pairings in battles)
    if max(seats, default=0) >= _MANY_GAMES * len(end.seated):
        yield "crowded"
    if end.turn == 1 < inputs.settings.turns:
        yield "over at once"


def conclude(sample: Sample, state: ConquestState, inputs: ConquestInputs) -> Forecast:
    today = OpenTurn(state, inputs)
    to_come = today.every_turn[max(0, state.turn - 1) :] or [today]
    settings = to_come[0].settings
    figures = {"war": ("A tile is taken from an enemy", sample.chance("war"))}
    if settings.win_at:
        figures["win_at_reached"] = f"Someone reaches {settings.win_at}", sample.chance("win at")
    free_games = _free_games_each(today, sample.games_each)
    games = {"free": free_games, "challenges": settings.games_per_turn}.get(settings.pairings)
    assumptions = list(_assumptions(to_come, free_games))
    shared = territory.TerritoryForecast(sample, state, inputs)
    forecast = shared.forecast(assumptions, games, _REMEDIES, figures)
    if state.turn <= 1:
        forecast.advice.extend(_advice(sample, today))
    return forecast


def _assumptions(turns: Sequence[OpenTurn], free_games: int) -> Iterator[str]:
    are_paired = [turn.settings.method.is_paired for turn in turns]
    if not all(are_paired):
        games = counted(free_games, "game")
        yield f"With free Pairings, everyone plays {games} a turn (--games), against any enemy."
    if any(are_paired):
        yield "Every pairing is played, and no other game (--games plays no part in that)."
    if any(map(_players_name_stakes, turns)):
        yield "Each game's stake is drawn by lot, from the tiles that one of its players could win."
    if widest := _widest_margin(turns[0]):
        yield f"A game is won by anything from 1 to {widest}, each as likely."
    for tab, when in (("Results", "game"), ("Orders", "turn")):
        for title, figure in _highest_figures(turns[0], tab).items():
            yield f"Each player reports 0 to {figure} for {title} in a {when}, each as likely."
    if turns[0].buildings:
        yield "Nobody builds unless Orders says so."
    yield "Army sizes change no odds, and no pretend game is a massacre or a concession."


def _advice(sample: Sample, turn: OpenTurn) -> Iterator[str]:
    war, reached, at_once = map(sample.chance, ("war", "win at", "over at once"))
    if war.high < _SELDOM and any(row.take != "open" for row in turn.inputs.of(Claim)):
        yield (
            f"A tile is taken from an enemy in {war.percent} of campaigns. For more of a war, "
            "make the board smaller, raise Turns, or make enemies' tiles easier on Claims."
        )
    if turn.settings.win_at and reached.high < _SELDOM:
        yield f"Win at is reached in {reached.percent} of campaigns. Lower it, or raise Turns."
    if sample.chance("crowded").share > _OFTEN:
        yield (
            f"Players average {_MANY_GAMES} or more battles in some turn of most campaigns. If "
            "that is too many to play, raise Tiles per banner, or use a smaller board."
        )
    if at_once.low > _SELDOM:
        yield (
            f"The campaign is over after one turn {at_once.percent} of the time. Raise Win at, or "
            "lower Starting tiles."
        )


FORECASTER = Forecaster(pretend_results, observe, conclude)
