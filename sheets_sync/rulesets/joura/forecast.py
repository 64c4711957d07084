"""Made-up weeks of Joura, and what `simulate` makes of them."""

from random import Random

from rules.joura.conquest import JouraState
from rules.joura.inputs import JouraInputs, JouraReport
from rules.joura.turn import JouraGames
from rules.rows import Report
from rules.words import counted
from sheets_sync.rulesets.forecast import Forecast, Forecaster, Sample, coin_tosses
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
    """A result for each unreported pairing that would count (J6), however keen the club is."""
    played, pairs = JouraGames(state, inputs), []
    for one, other in (pairing.players for pairing in played.unreported.values()):
        if played.room[one] > 0 and played.room[other] > 0:
            played.room.subtract((one, other))
            pairs.append((one, other))
    return coin_tosses(JouraReport, state.turn, pairs, random)


def conclude(sample: Sample, state: JouraState, inputs: JouraInputs) -> Forecast:
    games = inputs.settings.games_per_turn
    assumption = (
        f"Every pairing is played: up to {counted(games, 'game')} each a turn, as Games per turn "
        "says (--games plays no part). Bonus points change no odds, and no pretend game is a "
        "massacre, a concession or a Planet Strike."
    )
    return TerritoryForecast(sample, state, inputs).forecast([assumption], games, _REMEDIES, {})


FORECASTER = Forecaster(pretend_results, observe, conclude)
