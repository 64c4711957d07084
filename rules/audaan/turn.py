"""An Au'daan turn from start to finish: `validate` and `close`, adjustments, and who escapes."""

from collections.abc import Iterator

from rules.audaan.contests import ContestOpen, contests, push_back, settle_contests
from rules.audaan.course import Course, StartDistances, check_spaceport, check_starts, seat_players
from rules.audaan.earnings import earn_xp, earnings, spend_xp
from rules.audaan.inputs import AudaanInputs, AudaanOrder
from rules.audaan.movement import Race, move
from rules.audaan.state import Apocalypse, AudaanState, Experience, Placed, Progress, Weather
from rules.audaan.weather import check_apocalypse_dice, roll_weather
from rules.dice import Dice
from rules.events import Fact, Journal, Reached
from rules.games import SUBSTITUTE, CountedGame, not_yet_played, played_games, why_absent
from rules.hexagons import Corner
from rules.problems import Problem
from rules.rows import EVERY_TURN, Adjustment, PlayerId, Report
from rules.table_dice import TableDice, refused_dice
from rules.words import turn_name

REVISION = 2
"""Raised whenever a change to the rules could give a closed turn another result."""


def validate(state: AudaanState, inputs: AudaanInputs) -> list[Problem]:
    """The turn's problems, found by rehearsing all that needs no dice."""
    inputs = inputs.at(state.turn)
    if errors := list(check_spaceport(inputs)):
        return errors
    journal = Journal(state)
    until_the_move(journal, inputs)
    adjust(journal, inputs, "add xp")
    if state.phase != "setup":
        spend_xp(journal, inputs)
    return journal.problems


def reported_games(state: AudaanState, inputs: AudaanInputs) -> list[CountedGame]:
    games, _ = played_games(inputs.of(Report), state, inputs, {})
    return [CountedGame(game.reports) for game in games]


def close(state: AudaanState, inputs: AudaanInputs, dice: Dice) -> Journal[AudaanState]:
    """Close the open turn, from inputs in which `validate` found no error."""
    inputs = inputs.at(state.turn)
    journal, course, table = Journal(state), inputs.derived(Course), TableDice(inputs)
    race = until_the_move(journal, inputs)
    if state.phase == "setup":
        seat_players(journal, inputs, dice, turn=1)
        starts = [course.edges_left[way[0]] for way in journal.state.ways.values()]
        journal.tell(StartDistances(starts, inputs.settings), "A2")
    adjust(journal, inputs, "add movement")
    resting = move(journal, inputs, race) if race else ()
    adjust(journal, inputs, "move to", "add xp")
    spend_xp(journal, inputs)

    positions = {player: way[-1] for player, way in journal.state.ways.items()}
    edges_left = {
        p: course.edges_left[at] for p, at in positions.items() if at in course.edges_left
    }
    journal.note(Progress(edges_left, resting if state.turn < inputs.settings.turns else ()))
    if state.turn < inputs.settings.turns:
        journal.note(Reached("open", state.turn + 1))
    else:
        end_or_play_off(journal, inputs)
    if journal.state.is_running:
        _open_turn(journal, inputs.at(journal.state.turn), dice, table)
    journal.problems += table.left_over()
    return journal


def until_the_move(journal: Journal[AudaanState], inputs: AudaanInputs) -> Race | None:
    """Play the games, contests and push-backs. Set-up and play-offs have no Move to return."""
    state, roster = journal.state, inputs.roster
    late, late_problems = played_games(inputs.late, state, inputs, {})
    on_time, problems = played_games(inputs.of(Report), state, inputs, {})
    games = [*late, *on_time]
    journal.problems += [
        *check_starts(state, inputs),
        *late_problems,
        *problems,
        *not_yet_played(inputs.of(Report), roster),
        *_idle_orders(state, inputs),
        *check_adjustments(state, inputs),
        *refused_dice(inputs),
        *check_apocalypse_dice(state, inputs),
        *_lines_left_behind(state, inputs),
    ]
    for game in games:
        journal.tell(game, "A1, G9" if game.first.late else "A1", game.members, game.outcome)
    if state.phase == "open":
        earn_xp(journal, inputs, games)
    settle_contests(journal, inputs, on_time)
    if state.phase != "open":
        return None
    earned = earnings(roster.active(state, state.turn), games, inputs, state)
    push_back(journal, inputs, earned)
    race = Race(state, inputs, earned)
    journal.problems += race.check_routes()
    return race


def _open_turn(
    journal: Journal[AudaanState], inputs: AudaanInputs, dice: Dice, table: TableDice
) -> None:
    state = journal.state
    journal.repeat(inputs.issued, Placed)
    if inputs.roster.joining(state, state.turn):
        seat_players(journal, inputs, dice, state.turn)
    for corner, rivals in contests(state, inputs).items():
        journal.tell(ContestOpen(corner), "A7", rivals)
    if state.phase == "playoff":
        return
    if journal.repeat(inputs.issued, Apocalypse, Weather):
        table.set_aside("apocalypse", "effect")
    else:
        roll_weather(journal, inputs, dice, table)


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


def adjust(journal: Journal[AudaanState], inputs: AudaanInputs, *changes: str) -> None:
    state = journal.state
    for row in inputs.of(Adjustment):
        if row.change not in changes or row.player is None or row.player not in state.seated:
            continue
        player, xp = row.player, state.xp[row.player]
        outcome: Placed | Experience | None = None
        if row.change == "move to":
            outcome = Placed(player, row.number)
        elif row.change == "add xp":
            xp = max(0, xp + row.number)
            outcome = Experience(player, xp)
        journal.tell(RacerAdjusted(row, state.position(player), xp), "", [player], outcome)


class PlayOffNeeded(Fact):
    """The last turn has closed with a contest still open."""


class CornerYielded(Fact):
    """A player leaves rather than play off for their corner."""

    corner: Corner


class Escaped(Fact):
    """Those who end the campaign on the spaceport."""

    winners: tuple[PlayerId, ...]


def end_or_play_off(journal: Journal[AudaanState], inputs: AudaanInputs) -> None:
    state, roster, course = journal.state, inputs.roster, inputs.derived(Course)
    if contests(state, inputs, state.turn + 1):
        journal.tell(PlayOffNeeded(), "A13", (), Reached("playoff", state.turn + 1))
        return
    # Other people's play-offs cost nobody a corner that they held when the last turn closed.
    finishers = roster.active(state, min(state.turn, inputs.settings.turns))
    arrived = [player for player in finishers if state.position(player) in course.finish]

    def stays_until(player: PlayerId) -> int:
        return min(roster[player].last_turn or state.turn + 1, state.turn + 1)

    longest = {state.position(p): stays_until(p) for p in sorted(arrived, key=stays_until)}
    yielding = [p for p in arrived if stays_until(p) < longest[state.position(p)]]
    for player in yielding:
        journal.tell(CornerYielded(state.position(player)), "A13, G4", [player])
    winners = tuple(player for player in arrived if player not in yielding)
    journal.tell(Escaped(winners), "A13", winners, Reached("finished", state.turn, winners))
