"""`simulate`."""

import sys
from random import randrange

import click

from sheets_sync.base.progress import progress
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.terminal import Call
from sheets_sync.drawing.blocks import Block
from sheets_sync.rulesets.forecast import Forecast
from sheets_sync.simulation import Scenario, sample

_FEW_RUNS = 200
_SEEDS = 1_000_000


@terminal.command()
@terminal.number_option(
    "--runs", least=1, most=100_000, default=1000, help="How many campaigns to play."
)
@terminal.number_option(
    "--games",
    least=1,
    most=20,
    default=2,
    help="Each player's games a turn, where players arrange their own.",
)
@click.option("--seed", type=int, metavar="S", help="A whole number. The same one repeats a trial.")
@terminal.json_option
def simulate(call: Call, runs: int, games: int, seed: int | None) -> None:
    """Play the rest of the campaign many times, or all of it before set-up, to see if it is fair.

    Whatever is typed already stands. Every other game is a coin toss, and whatever nobody has
    ordered is chosen as usual. It writes nothing, and its dice say nothing about the real ones.

    \b
    Example:
      campaign simulate club.xlsx
      campaign simulate race.xlsx --games 3 --seed 7
    """
    try:
        _simulate(call, runs, games, randrange(_SEEDS) if seed is None else seed)
    except KeyboardInterrupt:
        call.say(
            "\nStopped. Nothing was written. For a quicker answer, lower --runs.", is_error=True
        )
        sys.exit(terminal.INTERRUPTED)


def _simulate(call: Call, runs: int, games: int, seed: int) -> None:
    campaign = call.whole_campaign()
    if campaign.state.phase != "finished":
        call.stop_at_errors(
            campaign.review.setup_errors,
            "This campaign cannot be played as it stands. Mend that, then try again: "
            "`campaign simulate BOOK`.",
        )
    ruleset, state = campaign.ruleset, campaign.review.state
    heading = {"rules": ruleset.key, "phase": state.phase, "turn": state.turn, "seed": seed}
    if state.phase == "finished":
        call.say(
            f"{campaign.name} is finished, so there is nothing left to simulate.",
            *campaign.views.result(),
            "For the final standings: `campaign status BOOK`.",
        )
        if call.as_json:
            terminal.print_json({**heading, "runs": 0, "advice": []})
        return

    if any(problem.is_error for problem in campaign.problems):
        call.say("Rows with errors are left out. To see them: `campaign check BOOK`.")
    with progress("Playing", runs) as advance:
        played = sample(Scenario.of(campaign, games, seed), runs, advance)
    forecast = ruleset.forecaster().conclude(played, state, campaign.inputs)
    if call.as_json:
        terminal.print_json({**heading, "runs": runs, **forecast.report, "advice": forecast.advice})
    else:
        _show(forecast, campaign, runs, seed, call)


def _show(forecast: Forecast, campaign: Campaign, runs: int, seed: int, call: Call) -> None:
    times = "once" if runs == 1 else f"{runs:,} times"
    title = f"{campaign.name}, {campaign.stage}: played to the end {times}"
    notes = [
        "Whatever is typed already stands. Every other game is a coin toss.",
        *forecast.assumptions,
        "In brackets: the range that holds the true chance, 19 times in 20.",
    ]
    call.show([Block(f"{title} (seed {seed})", notes), *forecast.tables])
    call.say(*(f"Advice: {advice}" for advice in forecast.advice))
    if runs < _FEW_RUNS:
        call.say("So few runs give only a rough idea. Raise --runs before you act on it.")
    elif not forecast.advice:
        call.say("None of these figures looks bad.")
    call.say(
        f"Nothing was written. To repeat this trial, give --seed {seed}.",
        "Next: make any changes and try `campaign simulate BOOK` again, or go on with "
        "`campaign run BOOK`.",
    )
