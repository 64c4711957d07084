"""What `simulate` assumes, counts and advises in Conquest, beyond what it does in Joura."""

from collections.abc import Iterator, Sequence

from rules.conquest.inputs import CHALLENGES, FREE, Claim, ConquestInputs, Terrain
from rules.conquest.state import ConquestState
from rules.words import counted
from sheets_sync.rulesets.conquest.pretend import (
    free_games_each,
    highest_figures,
    players_name_stakes,
    pretend_results,
    widest_margin,
)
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
