"""Made-up weeks of Au'daan, and what `simulate` makes of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from random import Random

from rules.audaan.course import Course
from rules.audaan.games import contests, knock_out
from rules.audaan.state import AudaanInputs, AudaanState
from rules.games import Duels
from rules.hexagons import Corner
from rules.rows import OUTSIDER, PlayerId, Report
from rules.words import counted
from sheets_sync.drawing.blocks import Block, Line
from sheets_sync.rulesets import forecast as shared
from sheets_sync.rulesets.forecast import Chance, Forecast, Forecaster, Observation, Sample

# Advice is given above these.
_OFTEN_NOBODY = 0.2
_OFTEN_A_PLAY_OFF = 0.6
_NEARLY_EVERYONE = 0.8
_UNFAIR_GAP = 0.2


def pretend_results(
    state: AudaanState, inputs: AudaanInputs, games_each: int, random: Random
) -> list[Report]:
    """Rivals for a corner play each other. The rest is at random, until each has their games.

    Anyone left without an opponent plays an outsider, so an odd number slows nobody down.
    """
    played, still_open = Duels[Report](state, inputs).games, contests(state, inputs)
    knock_out(still_open, played)
    pairs: list[shared.Pair] = []
    for rivals in still_open.values():
        random.shuffle(rivals)
        pairs += _in_pairs(rivals)

    players = inputs.roster.active(state, state.turn) if state.phase == "open" else []
    wanted = Counter(dict.fromkeys(players, games_each))
    wanted.subtract(chain(*(game.members for game in played), *pairs))
    while keen := [player for player in players if wanted[player] > 0]:
        random.shuffle(keen)
        keen.sort(key=lambda player: -wanted[player])  # whoever sits out needs the fewest
        this_round = list(_in_pairs(keen)) or [(keen[0], OUTSIDER)]
        wanted.subtract(chain(*this_round))
        pairs += this_round
    return shared.coin_tosses(Report, state.turn, pairs, random)


def _in_pairs(players: Sequence[PlayerId]) -> Iterator[shared.Pair]:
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
    edges_left, settings = inputs.derived(Course).edges_left, inputs.settings
    starts = [corner for corner in sorted(edges_left) if sample.facts["starts on", corner]]
    forecast = Forecast([], [], {"games": sample.games_each, "players": {}, "starts": {}}, [])
    forecast.assumptions.append(
        f"Everyone plays {counted(sample.games_each, 'game')} a turn (--games), against members "
        "at random. Anyone left without an opponent plays an outsider."
    )
    if settings.without_a_route == "advance":
        forecast.assumptions.append(
            "With no Route, a player advances one edge a turn and sprints in the last, so spare "
            "points are lost. Players who plan their way may do better."
        )

    rows: list[Line] = []
    for player in (p for p in inputs.roster if p.plays_in(max(settings.turns, state.turn))):
        start = sample.certain(("starts", player.id), starts)
        arrives = sample.chance(("arrives", player.id))
        forecast.report["players"][player.name] = {"start": start, "arrives": arrives.as_json()}
        rows.append((player.name, str(start or "by lot"), str(arrives)))
    note = "Everyone on the spaceport at the end has arrived, and they share the win."
    forecast.tables.append(Block("Players", [note], ("Player", "Start", "Arrives"), rows))

    chances = {at: sample.chance(("arrives from", at), given=("starts on", at)) for at in starts}
    rows = [(corner, edges_left[corner], str(chances[corner])) for corner in starts]
    forecast.tables.append(Block("Starts", (), ("Corner", "Edges away", "Arrives"), rows))
    for at, arrives in chances.items():
        forecast.report["starts"][str(at)] = {"edges": edges_left[at], "arrives": arrives.as_json()}

    figures = {
        "nobody_arrives": ("Nobody arrives", sample.chance("nobody")),
        "everyone_arrives": ("Everyone arrives", sample.chance("everyone")),
        "contest": ("There is a contest", sample.chance("contest")),
        "play_off": ("It goes to a play-off", sample.chance("play-off")),
    }
    forecast.add_figures(figures)
    forecast.advice.extend(_advice(sample, state, inputs, chances))
    return forecast


def _advice(
    sample: Sample, state: AudaanState, inputs: AudaanInputs, starts: Mapping[Corner, Chance]
) -> Iterator[str]:
    course, settings, is_early = inputs.derived(Course), inputs.settings, state.turn <= 1
    nobody, everyone, play_off = map(sample.chance, ("nobody", "everyone", "play-off"))
    nearest = min((course.edges_left[corner] for corner in starts), default=0)
    if nobody.share > _OFTEN_NOBODY:
        easier = " ".join(_to_ease(state, inputs, nearest))
        yield f"Nobody arrives in {nobody.percent} of campaigns. {easier}"

    # A race is only hard if an edge takes some wins, and there are no turns to spare.
    wins = max(1, round(sample.games_each / 3))
    cost = sample.games_each * settings.movement_per_game + wins * settings.movement_per_win
    turns = f" and lower Turns to {nearest}" if 0 < nearest < settings.turns else ""
    dearer = f"raise Edge cost to {max(cost, settings.edge_cost + 1)}"
    harder = f"For a harder race, {dearer}{turns} on Settings."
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

    if not (starts and is_early):
        return
    best = max(starts, key=lambda corner: starts[corner].low)
    worst = min(starts, key=lambda corner: starts[corner].high)
    if starts[best].low - starts[worst].high > _UNFAIR_GAP:
        remedy = "Under Start on Players, choose corners that are equally far and evenly spread."
        if state.phase != "setup":
            remedy = 'Even them up with "move to" rows on Adjustments.'
        yield (
            f"The starts are unfair: {starts[best].percent} arrive from corner {best}, but "
            f"{starts[worst].percent} from corner {worst}. {remedy}"
        )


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
