"""An Au'daan turn from start to finish: `validate` and `close`, adjustments, and who escapes."""

from collections.abc import Iterator

from rules.audaan import games, weather
from rules.audaan.course import Course, StartDistances, check_spaceport, check_starts, seat_players
from rules.audaan.movement import Race
from rules.audaan.state import (
    Apocalypse,
    AudaanClosing,
    AudaanInputs,
    AudaanOrder,
    AudaanState,
    Experience,
    Placed,
    Progress,
    Weather,
)
from rules.closing import refused_dice
from rules.dice import Dice
from rules.events import Fact, Reached
from rules.games import SUBSTITUTE, Duels, why_absent
from rules.hexagons import Corner
from rules.problems import Problem
from rules.rows import EVERY_TURN, Adjustment, PlayerId, Report
from rules.words import turn_name

REVISION = 2
"""Raised whenever a change to the rules could give a closed turn another result."""


class RacerAdjusted(Fact):
    """A row of Adjustments, with the player's corner before it and their XP after."""

    row: Adjustment
    corner: Corner
    xp: int


class PlayOffNeeded(Fact):
    """The last turn has closed with a contest still open."""


class CornerYielded(Fact):
    """A player leaves rather than play off for their corner."""

    corner: Corner


class Escaped(Fact):
    """The event's players end the campaign on the spaceport."""


def validate(state: AudaanState, inputs: AudaanInputs) -> list[Problem]:
    """The turn's problems, found by rehearsing all that needs no dice."""
    if errors := list(check_spaceport(inputs)):
        return errors
    rehearsal = AudaanTurn(state, inputs.at(state.turn))
    rehearsal.adjust("add xp")
    if state.phase != "setup":
        games.spend_xp(rehearsal)
    return rehearsal.problems


def close(state: AudaanState, inputs: AudaanInputs, dice: Dice) -> AudaanClosing:
    """Close the open turn, from inputs in which `validate` found no error."""
    closing = AudaanTurn(state, inputs.at(state.turn), dice)
    edges_left, ways = inputs.derived(Course).edges_left, closing.state.ways
    if state.phase == "setup":
        seat_players(closing, turn=1)
        starts = [edges_left[way[0]] for way in ways.values()]
        closing.tell(StartDistances(starts, closing.settings), "A2")
    closing.adjust("add movement")
    resting = closing.race.move() if closing.race else ()
    closing.adjust("move to", "add xp")
    games.spend_xp(closing)

    progress = {player: edges_left[at] for player, (*_, at) in ways.items() if at in edges_left}
    closing.note(Progress(progress, resting))
    if state.turn < inputs.settings.turns:
        closing.note(Reached("open", state.turn + 1))
    elif games.contests(closing.state, inputs, state.turn + 1):
        closing.tell(PlayOffNeeded(), "A13", (), Reached("playoff", state.turn + 1))
    else:
        closing.declare_winners()
    if closing.state.is_running:
        closing.open_turn()
    closing.problems += closing.table.left_over()
    return closing


class AudaanTurn(AudaanClosing):
    """A closing that has been played as far as the Move: its games, contests and push-backs."""

    def __init__(self, state: AudaanState, inputs: AudaanInputs, dice: Dice | None = None) -> None:
        super().__init__(state, inputs, dice)
        results = Duels[Report](state, inputs)
        self.problems += [
            *check_starts(state, inputs),
            *results.problems,
            *results.not_yet_played(),
            *_check_rows(state, inputs),
        ]
        for game in results.counted:
            self.tell(game, "A1, G9" if game.first.late else "A1", game.members, game.outcome)
        earned = games.earn(self, results.counted) if state.phase == "open" else {}
        for game in games.knock_out(games.contests(state, inputs), results.games):
            games.push_off(self, game)
        self.race: Race | None = None  # set-up and play-offs have no Move
        if state.phase == "open":
            games.push_back(self, earned)
            self.race = Race(self, earned)

    def adjust(self, *changes: str) -> None:
        for row in self.inputs.of(Adjustment):
            if row.change in changes and row.player and row.player in self.state.seated:
                player, xp = row.player, self.state.xp[row.player]
                outcome: Placed | Experience | None = None
                if row.change == "move to":
                    outcome = Placed(player, row.number)
                elif row.change == "add xp":
                    xp = max(0, xp + row.number)
                    outcome = Experience(player, xp)
                adjusted = RacerAdjusted(row, self.state.position(player), xp)
                self.tell(adjusted, "", [player], outcome)

    def open_turn(self) -> None:
        self.inputs = self.inputs.at(self.state.turn)
        self.repeat(self.inputs.issued, Placed)
        if self.roster.joining(self.state, self.state.turn):
            seat_players(self, self.state.turn)
        for corner, rivals in games.contests(self.state, self.inputs).items():
            self.tell(games.ContestOpen(corner), "A7", rivals)
        if self.state.phase == "playoff":
            return
        if self.repeat(self.inputs.issued, Apocalypse, Weather):
            self.table.set_aside("apocalypse", "effect")
        else:
            weather.roll_weather(self)

    def declare_winners(self) -> None:
        state, finish = self.state, self.inputs.derived(Course).finish
        # Other people's play-offs cost nobody a corner that they held when the last turn closed.
        finishers = self.roster.active(state, min(state.turn, self.settings.turns))
        arrived = [player for player in finishers if state.position(player) in finish]

        def stays_until(player: PlayerId) -> int:
            return min(self.roster[player].last_turn or state.turn + 1, state.turn + 1)

        longest = {state.position(p): stays_until(p) for p in sorted(arrived, key=stays_until)}
        winners = tuple(p for p in arrived if stays_until(p) == longest[state.position(p)])
        for player in arrived:
            if player not in winners:
                self.tell(CornerYielded(state.position(player)), "A13, G4", [player])
        self.tell(Escaped(), "A13", winners, Reached("finished", state.turn, winners))


def _check_rows(state: AudaanState, inputs: AudaanInputs) -> Iterator[Problem]:
    roster, next_turn = inputs.roster, min(state.turn + 1, inputs.settings.turns)
    movers = set(roster.active(state, state.turn) if state.phase == "open" else ())
    for order in inputs.of(AudaanOrder):
        is_for_this_move = order.turn != EVERY_TURN and (order.route or order.push_back)
        if is_for_this_move and order.player not in movers:
            yield order.source.warning(
                "route" if order.route else "push_back",
                f"{roster.name(order.player)} has no Move in {turn_name(state.turn)}, so this "
                "order is not used (A1).",
                "Nobody moves at set-up, in a play-off, before joining or after their Last turn.",
            )
    present = state.seated or {player.id for player in roster.joining(state, 1)}
    for row in inputs.of(Adjustment):
        if not row.player:
            yield row.source.error("player", f'"{row.change}" needs a Player.', "Type their name.")
        elif row.player not in present:
            yield row.source.error("player", *why_absent(row.player, state, roster))
        elif row.change == "add movement" and row.player not in movers:
            name = roster.name(row.player)
            message = f"{name} has no Move in this turn, so these points are not used (A6)."
            yield row.source.warning("change", message, 'To shift a player anyway, use "move to".')
    yield from refused_dice(inputs)
    yield from weather.check_apocalypse_dice(state, inputs)
    for player in roster:
        if player.id in state.seated and not player.plays_in(next_turn):
            message = f"{player.name}'s last turn is {player.last_turn}; their line will stay (G4)."
            yield player.source.warning("last_turn", message, SUBSTITUTE)
