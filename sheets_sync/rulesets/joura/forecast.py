"""Made-up weeks of Joura, and what `simulate` makes of them."""

from collections import Counter
from random import Random

from rules.joura.games import JouraGames
from rules.joura.inputs import JouraInputs, JouraReport
from rules.joura.state import JouraState
from rules.rows import Report
from rules.words import counted
from sheets_sync.rulesets.forecast import Forecast, Forecaster, Pair, Sample, coin_tosses
from sheets_sync.rulesets.territory.forecast import Remedies, TerritoryForecast, observe

_REMEDIES = Remedies(
    more_land="Give everyone more tiles: list more on Board, or make a template with a larger "
    "--radius. Seven or more each makes it rare.",
    slower_conquest="To slow the conquests, raise Adjacent roll and Ally roll on Settings.",
    favoured="Look at what favours it on Shields, Orders, Dice and Adjustments.",
    idle="Even up Side on Players, so that everyone has an opponent.",
)


def pretend_results(
    state: JouraState, inputs: JouraInputs, games_each: int, random: Random
) -> list[Report]:
    """A made-up result for each unreported pairing, however keen the club is."""
    return coin_tosses(JouraReport, state.turn, _games_to_come(state, inputs), random)


def _games_to_come(state: JouraState, inputs: JouraInputs) -> list[Pair]:
    """The pairings that are unreported and would still count (J6)."""
    played = JouraGames(state, inputs)
    active = inputs.roster.active(state, state.turn)
    room = Counter(dict.fromkeys(active, inputs.settings.games_per_turn))
    room.subtract(player for game in played.games for player in game.players)
    games = []
    for pairing in played.unreported.values():
        has_room = all(room[player] > 0 for player in pairing.players)
        if has_room and pairing.defender:
            room.subtract(pairing.players)
            games.append((pairing.challenger, pairing.defender))
    return games


def conclude(sample: Sample, state: JouraState, inputs: JouraInputs) -> Forecast:
    games = inputs.settings.games_per_turn
    assumption = (
        f"Every pairing is played: up to {counted(games, 'game')} each a turn, as Games per turn "
        "says (--games plays no part). Bonus points change no odds, and no pretend game is a "
        "massacre, a concession or a Planet Strike."
    )
    return TerritoryForecast(sample, state, inputs).forecast([assumption], games, _REMEDIES, {})


FORECASTER = Forecaster(pretend_results, observe, conclude)
