"""Made-up weeks of Au'daan, and what `simulate` makes of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from rules.audaan.contests import contests
from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs, Settings
from rules.audaan.state import AudaanState
from rules.games import Duels
from rules.hexagons import Corner
from rules.rows import OUTSIDER, PlayerId, Report
from rules.words import counted, listed
from sheets_sync.drawing.blocks import Block
from sheets_sync.rulesets.forecast import (
    Chance,
    Forecast,
    Forecaster,
    Observation,
    Pair,
    Sample,
    coin_tosses,
)

# Advice is given above these.
_OFTEN_NOBODY = 0.2
_OFTEN_A_PLAY_OFF = 0.6
_NEARLY_EVERYONE = 0.8
_UNFAIR_GAP = 0.2


def pretend_results(
    state: AudaanState, inputs: AudaanInputs, games_each: int, random: Random
) -> list[Report]:
    pairs = _games_to_come(state, inputs, games_each, random)
    return coin_tosses(Report, state.turn, pairs, random)


def _games_to_come(
    state: AudaanState, inputs: AudaanInputs, games_each: int, random: Random
) -> list[Pair]:
    """Rivals for a corner play each other. The rest is at random, until each has their games.

    Anyone left without an opponent plays an outsider, so an odd number slows nobody down.
    """
    players = inputs.roster.active(state, state.turn)
    played = Duels[Report](state, inputs).games
    games: list[Pair] = []
    for rivals in contests(state, inputs).values():
        for game in played:
            if game.winner in rivals and game.loser in rivals:
                rivals.remove(game.loser)
        random.shuffle(rivals)
        games += _in_pairs(rivals)
    if state.phase != "open":
        return games

    wanted = Counter(dict.fromkeys(players, games_each))
    wanted.subtract(player for game in played for player in game.members)
    wanted.subtract(player for pair in games for player in pair)
    while keen := [player for player in players if wanted[player] > 0]:
        random.shuffle(keen)
        keen.sort(key=lambda player: -wanted[player])  # whoever sits out needs the fewest
        this_round = list(_in_pairs(keen)) or [(keen[0], OUTSIDER)]
        wanted.subtract(player for pair in this_round for player in pair)
        games += this_round
    return games


def _in_pairs(players: Sequence[PlayerId]) -> Iterator[Pair]:
    return zip(players[::2], players[1::2], strict=False)


def observe(states: Sequence[AudaanState], inputs: AudaanInputs) -> Iterator[Observation]:
    """What was true of one simulated race.

    To arrive is to be on the spaceport at the very end, and so to win (A13).
    """
    end, course, roster = states[-1], inputs.derived(Course), inputs.roster
    racers = roster.active(end, end.turn)
    arrived = {player for player in racers if end.position(player) in course.finish}
    for player in racers:
        start = end.trails[player][0][0]
        yield from (("starts on", start), ("starts", player, start))
        if player in arrived:
            yield from (("arrives", player), ("arrives from", start))
    if len(arrived) in (0, len(racers)):
        yield "everyone" if arrived else "nobody"
    if any(contests(state, inputs) for state in states):
        yield "contest"
    if any(state.phase == "playoff" for state in states):
        yield "play-off"
    if end.is_running:
        yield "unsettled"


def conclude(sample: Sample, state: AudaanState, inputs: AudaanInputs) -> Forecast:
    course = inputs.derived(Course)
    starts = {
        corner: sample.chance(("arrives from", corner), given=("starts on", corner))
        for corner in sorted(course.edges_left)
        if sample.facts["starts on", corner]
    }
    racers = [p for p in inputs.roster if p.plays_in(max(inputs.settings.turns, state.turn))]
    arrives = {p.name: sample.chance(("arrives", p.id)) for p in racers}
    own_start = {
        p.name: next((c for c in starts if sample.facts["starts", p.id, c] == sample.runs), None)
        for p in racers
    }
    overall = {
        "nobody_arrives": ("Nobody arrives", sample.chance("nobody")),
        "everyone_arrives": ("Everyone arrives", sample.chance("everyone")),
        "contest": ("There is a contest", sample.chance("contest")),
        "play_off": ("It goes to a play-off", sample.chance("play-off")),
    }
    return Forecast(
        assumptions=list(_assumptions(sample, inputs)),
        tables=[
            Block(
                "Players",
                ["Everyone on the spaceport at the end has arrived, and they share the win."],
                ("Player", "Start", "Arrives"),
                [(name, str(own_start[name] or "by lot"), str(c)) for name, c in arrives.items()],
            ),
            Block(
                "Starts",
                (),
                ("Corner", "Edges away", "Arrives"),
                [(corner, course.edges_left[corner], str(c)) for corner, c in starts.items()],
            ),
            Block("How it goes", rows=[(label, str(c)) for label, c in overall.values()]),
        ],
        report={
            "games": sample.games_each,
            "players": {
                name: {"start": own_start[name], "arrives": chance.as_json()}
                for name, chance in arrives.items()
            },
            "starts": {
                str(corner): {"edges": course.edges_left[corner], "arrives": chance.as_json()}
                for corner, chance in starts.items()
            },
            **{key: chance.as_json() for key, (_, chance) in overall.items()},
        },
        advice=list(_advice(sample, state, inputs, starts)),
    )


def _assumptions(sample: Sample, inputs: AudaanInputs) -> Iterator[str]:
    yield (
        f"Everyone plays {counted(sample.games_each, 'game')} a turn (--games), against members "
        "at random. Anyone left without an opponent plays an outsider."
    )
    if inputs.settings.without_a_route == "advance":
        yield (
            "With no Route, a player advances one edge a turn and sprints in the last, so spare "
            "points are lost. Players who plan their way may do better."
        )


def _advice(
    sample: Sample, state: AudaanState, inputs: AudaanInputs, starts: Mapping[Corner, Chance]
) -> Iterator[str]:
    course, is_early = inputs.derived(Course), state.turn <= 1
    nobody, everyone, play_off = map(sample.chance, ("nobody", "everyone", "play-off"))
    nearest = min((course.edges_left[corner] for corner in starts), default=0)
    if nobody.share > _OFTEN_NOBODY:
        yield (
            f"Nobody arrives in {nobody.percent} of campaigns. "
            f"{' '.join(_to_ease(state, inputs, nearest))}"
        )

    harder = _to_harden(sample.games_each, inputs.settings, nearest)
    if sample.facts["unsettled"]:
        yield (
            f"A contest is never settled in {sample.chance('unsettled').percent} of campaigns, as "
            "its loser has nowhere to go. The board needs more tiles."
        )
    elif play_off.share > _OFTEN_A_PLAY_OFF and state.phase != "playoff":
        # With twice as many starts as corners, a harder race is crowded all the same.
        can_thin = is_early and len(starts) < 2 * len(course.finish)
        yield (
            f"The spaceport's {len(course.finish)} corners are crowded: {play_off.percent} of "
            "campaigns go to a play-off, so keep a week spare." + (f" {harder}" if can_thin else "")
        )
    elif everyone.share > _NEARLY_EVERYONE and is_early:
        yield f"Everyone arrives in {everyone.percent} of campaigns. {harder}"

    if starts and is_early:
        best = max(starts, key=lambda corner: starts[corner].low)
        worst = min(starts, key=lambda corner: starts[corner].high)
        if starts[best].low - starts[worst].high > _UNFAIR_GAP:
            yield (
                f"The starts are unfair: {starts[best].percent} arrive from corner {best}, but "
                f"{starts[worst].percent} from corner {worst}. "
                + (
                    "Under Start on Players, choose corners that are equally far and evenly spread."
                    if state.phase == "setup"
                    else 'Even them up with "move to" rows on Adjustments.'
                )
            )


def _to_harden(games_each: int, settings: Settings, nearest_start: int) -> str:
    """A race is only hard if an edge takes some wins, and there are no turns to spare."""
    wins = max(1, round(games_each / 3))
    cost = games_each * settings.movement_per_game + wins * settings.movement_per_win
    changes = [f"raise Edge cost to {max(cost, settings.edge_cost + 1)}"]
    if 0 < nearest_start < settings.turns:
        changes.append(f"lower Turns to {nearest_start}")
    return f"For a harder race, {listed(changes)} on Settings."


def _to_ease(state: AudaanState, inputs: AudaanInputs, nearest_start: int) -> Iterator[str]:
    settings = inputs.settings
    if settings.without_a_route == "stay":
        yield "Nobody moves without a Route here. Set Without a route to advance, on Settings."
        return
    yield (
        f"Raise Movement per game to {settings.movement_per_game + 1} on Settings, or play more "
        "games a turn (try it with --games)."
    )
    if nearest_start > settings.turns:
        yield (
            f"One edge a turn cannot cover {nearest_start} edges, so raise Turns too, or have "
            "players type sprint under Route on Orders."
        )
    if state.phase == "setup" and nearest_start > 1:
        yield "A template made with a smaller --radius is a shorter race."


FORECASTER = Forecaster(pretend_results, observe, conclude)
