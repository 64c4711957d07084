"""Made-up Conquest weeks for `demo` and `simulate`, and what the latter counts and advises."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from rules.conquest.claims import Reach, tiles_in
from rules.conquest.games import ReportedGames
from rules.conquest.inputs import (
    CHALLENGES,
    FREE,
    SCORE_TALLY,
    Claim,
    ConquestInputs,
    ConquestOrder,
    ConquestReport,
    Earning,
    Settings,
    Tallies,
    Terrain,
)
from rules.conquest.modifiers import Taker
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile
from rules.words import counted, grouped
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
    return [*rows, *_orders_with_tallies(state, inputs, random)]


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
    for pairing in fixtures.unreported.values():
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
    settings = inputs.at(max(1, state.turn)).settings
    figures = {"war": ("A tile is taken from an enemy", sample.chance("war"))}
    if settings.win_at:
        figures["win_at_reached"] = f"Someone reaches {settings.win_at}", sample.chance("win at")
    free_games = free_games_each(inputs, sample.games_each)
    games = {FREE: free_games, CHALLENGES: settings.games_per_turn}
    forecast = territory.TerritoryForecast(sample, state, inputs).forecast(
        list(_assumptions(sample, state, inputs)),
        games.get(settings.method),
        _REMEDIES,
        figures,
    )
    return forecast._replace(advice=[*forecast.advice, *_advice(sample, state, inputs)])


def _assumptions(sample: Sample, state: ConquestState, inputs: ConquestInputs) -> Iterator[str]:
    turns = range(max(1, state.turn), max(inputs.settings.turns, state.turn) + 1)
    each_turns = [inputs.at(turn).settings for turn in turns]
    methods = {settings.method for settings in each_turns}
    if FREE in methods:
        games = counted(free_games_each(inputs, sample.games_each), "game")
        yield f"With free Pairings, everyone plays {games} a turn (--games), against any enemy."
    if methods != {FREE}:
        yield "Every pairing is played, and no other game (--games plays no part in that)."
    if any(map(players_name_stakes, each_turns)) and any(
        row.is_for_stakes for row in inputs.of(Claim)
    ):
        yield "Each game's stake is drawn by lot, from the tiles that one of its players could win."
    if widest := widest_margin(inputs):
        yield f"A game is won by anything from 1 to {widest}, each as likely."
    for tab, when in (("Results", "game"), ("Orders", "turn")):
        for title, figure in highest_figures(inputs, tab).items():
            yield f"Each player reports 0 to {figure} for {title} in a {when}, each as likely."
    if any(row.price for row in inputs.of(Terrain)):
        yield "Nobody builds unless Orders says so."
    yield "Army sizes change no odds, and no pretend game is a massacre or a concession."


def _advice(sample: Sample, state: ConquestState, inputs: ConquestInputs) -> Iterator[str]:
    war, reached, at_once = map(sample.chance, ("war", "win at", "over at once"))
    if state.turn > 1:
        return
    if war.high < _SELDOM and any(row.take != "open" for row in inputs.of(Claim)):
        yield (
            f"A tile is taken from an enemy in {war.percent} of campaigns. For more of a war, "
            "make the board smaller, raise Turns, or make enemies' tiles easier on Claims."
        )
    if inputs.settings.win_at and reached.high < _SELDOM:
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
