"""An Au'daan turn from start to finish: `validate` and `close`, adjustments, and who escapes."""

from collections.abc import Iterator

from rules.audaan.contests import ContestOpen, contests, push_back, settle_contests
from rules.audaan.course import Course, StartDistances, check_spaceport, check_starts, seat_players
from rules.audaan.earnings import earn_xp, earnings, spend_xp
from rules.audaan.inputs import AudaanInputs, AudaanOrder
from rules.audaan.movement import Race
from rules.audaan.state import (
    Apocalypse,
    AudaanClosing,
    AudaanState,
    Experience,
    Placed,
    Progress,
    Weather,
)
from rules.audaan.weather import check_apocalypse_dice, roll_weather
from rules.closing import Closing, refused_dice
from rules.dice import Dice
from rules.events import Fact, Reached
from rules.games import SUBSTITUTE, Duel, Duels, why_absent
from rules.hexagons import Corner
from rules.problems import Problem
from rules.rows import EVERY_TURN, Adjustment, PlayerId, Report
from rules.words import turn_name

REVISION = 2
"""Raised whenever a change to the rules could give a closed turn another result."""


def validate(state: AudaanState, inputs: AudaanInputs) -> list[Problem]:
    """The turn's problems, found by rehearsing all that needs no dice."""
    inputs = inputs.at(state.turn)
    if errors := list(check_spaceport(inputs)):
        return errors
    closing = Closing(state, inputs)
    until_the_move(closing)
    adjust(closing, "add xp")
    if state.phase != "setup":
        spend_xp(closing)
    return closing.problems


def reported_games(state: AudaanState, inputs: AudaanInputs) -> list[Duel[Report]]:
    return Duels[Report](state, inputs).games


def close(state: AudaanState, inputs: AudaanInputs, dice: Dice) -> AudaanClosing:
    """Close the open turn, from inputs in which `validate` found no error."""
    inputs = inputs.at(state.turn)
    closing, course = Closing(state, inputs, dice), inputs.derived(Course)
    race = until_the_move(closing)
    if state.phase == "setup":
        seat_players(closing, turn=1)
        starts = [course.edges_left[way[0]] for way in closing.state.ways.values()]
        closing.tell(StartDistances(starts, inputs.settings), "A2")
    adjust(closing, "add movement")
    resting = race.move(closing) if race else ()
    adjust(closing, "move to", "add xp")
    spend_xp(closing)

    positions = {player: way[-1] for player, way in closing.state.ways.items()}
    edges_left = {
        p: course.edges_left[at] for p, at in positions.items() if at in course.edges_left
    }
    closing.note(Progress(edges_left, resting))
    if state.turn < inputs.settings.turns:
        closing.note(Reached("open", state.turn + 1))
    else:
        end_or_play_off(closing)
    if closing.state.is_running:
        _open_turn(closing)
    closing.problems += closing.table.left_over()
    return closing


def until_the_move(closing: AudaanClosing) -> Race | None:
    """Play the games, contests and push-backs. Set-up and play-offs have no Move to return."""
    state, inputs, roster = closing.state, closing.inputs, closing.roster
    results = Duels[Report](state, inputs)
    games = results.late + results.games
    closing.problems += [
        *check_starts(state, inputs),
        *results.problems,
        *results.not_yet_played(),
        *_idle_orders(state, inputs),
        *check_adjustments(state, inputs),
        *refused_dice(inputs),
        *check_apocalypse_dice(state, inputs),
        *_lines_left_behind(state, inputs),
    ]
    for game in games:
        closing.tell(game, "A1, G9" if game.first.late else "A1", game.members, game.outcome)
    if state.phase == "open":
        earn_xp(closing, games)
    settle_contests(closing, results.games)
    if state.phase != "open":
        return None
    earned = earnings(roster.active(state, state.turn), games, inputs, state)
    push_back(closing, earned)
    race = Race(state, inputs, earned)
    closing.problems += race.check_routes()
    return race


def _open_turn(closing: AudaanClosing) -> None:
    state = closing.state
    inputs = closing.inputs = closing.inputs.at(state.turn)
    closing.repeat(inputs.issued, Placed)
    if inputs.roster.joining(state, state.turn):
        seat_players(closing, state.turn)
    for corner, rivals in contests(state, inputs).items():
        closing.tell(ContestOpen(corner), "A7", rivals)
    if state.phase == "playoff":
        return
    if closing.repeat(inputs.issued, Apocalypse, Weather):
        closing.table.set_aside("apocalypse", "effect")
    else:
        roll_weather(closing)


def _idle_orders(state: AudaanState, inputs: AudaanInputs) -> Iterator[Problem]:
    movers = set(inputs.roster.active(state, state.turn)) if state.phase == "open" else set()
    for order in inputs.of(AudaanOrder):
        is_for_this_move = order.turn != EVERY_TURN and (order.route or order.push_back)
        if is_for_this_move and order.player not in movers:
            yield order.source.warning(
                "route" if order.route else "push_back",
                f"{inputs.roster.name(order.player)} has no Move in {turn_name(state.turn)}, so "
                "this order is not used (A1).",
                "Nobody moves at set-up, in a play-off, before joining or after their Last turn.",
            )


def _lines_left_behind(state: AudaanState, inputs: AudaanInputs) -> Iterator[Problem]:
    next_turn = min(state.turn + 1, inputs.settings.turns)
    for player in inputs.roster:
        if player.id in state.seated and not player.plays_in(next_turn):
            yield player.source.warning(
                "last_turn",
                f"{player.name}'s last turn is {player.last_turn}; their line will stay (G4).",
                SUBSTITUTE,
            )


class RacerAdjusted(Fact):
    """A row of Adjustments, with the player's corner before it and their XP after."""

    row: Adjustment
    corner: Corner
    xp: int


def check_adjustments(state: AudaanState, inputs: AudaanInputs) -> Iterator[Problem]:
    present = state.seated or {player.id for player in inputs.roster.joining(state, 1)}
    movers = inputs.roster.active(state, state.turn) if state.phase == "open" else []
    for row in inputs.of(Adjustment):
        if not row.player:
            yield row.source.error("player", f'"{row.change}" needs a Player.', "Type their name.")
        elif row.player not in present:
            yield row.source.error("player", *why_absent(row.player, state, inputs.roster))
        elif row.change == "add movement" and row.player not in movers:
            yield row.source.warning(
                "change",
                f"{inputs.roster.name(row.player)} has no Move in this turn, so these points are "
                "not used (A6).",
                'To shift a player anyway, use "move to".',
            )


def adjust(closing: AudaanClosing, *changes: str) -> None:
    state = closing.state
    for row in closing.inputs.of(Adjustment):
        if row.change not in changes or row.player is None or row.player not in state.seated:
            continue
        player, xp = row.player, state.xp[row.player]
        outcome: Placed | Experience | None = None
        if row.change == "move to":
            outcome = Placed(player, row.number)
        elif row.change == "add xp":
            xp = max(0, xp + row.number)
            outcome = Experience(player, xp)
        closing.tell(RacerAdjusted(row, state.position(player), xp), "", [player], outcome)


class PlayOffNeeded(Fact):
    """The last turn has closed with a contest still open."""


class CornerYielded(Fact):
    """A player leaves rather than play off for their corner."""

    corner: Corner


class Escaped(Fact):
    """Those who end the campaign on the spaceport."""

    winners: tuple[PlayerId, ...]


def end_or_play_off(closing: AudaanClosing) -> None:
    state, roster, course = closing.state, closing.roster, closing.inputs.derived(Course)
    if contests(state, closing.inputs, state.turn + 1):
        closing.tell(PlayOffNeeded(), "A13", (), Reached("playoff", state.turn + 1))
        return
    # Other people's play-offs cost nobody a corner that they held when the last turn closed.
    finishers = roster.active(state, min(state.turn, closing.settings.turns))
    arrived = [player for player in finishers if state.position(player) in course.finish]

    def stays_until(player: PlayerId) -> int:
        return min(roster[player].last_turn or state.turn + 1, state.turn + 1)

    longest = {state.position(p): stays_until(p) for p in sorted(arrived, key=stays_until)}
    yielding = [p for p in arrived if stays_until(p) < longest[state.position(p)]]
    for player in yielding:
        closing.tell(CornerYielded(state.position(player)), "A13, G4", [player])
    winners = tuple(player for player in arrived if player not in yielding)
    closing.tell(Escaped(winners), "A13", winners, Reached("finished", state.turn, winners))
