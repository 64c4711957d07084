"""A Joura turn from start to finish: `validate` and `close`."""

from collections import Counter
from collections.abc import Iterator

from rules.closing import Closing
from rules.dice import Dice
from rules.events import Fact
from rules.hexagons import steps_between
from rules.inputs import Roster
from rules.joura.conquest import ConquestRolls, drawn_games, foresee_targets
from rules.joura.games import JouraGame, JouraGames
from rules.joura.inputs import JouraInputs
from rules.joura.state import JouraClosing, JouraState
from rules.joura.terrain import Landscape, check_shields
from rules.problems import Problem
from rules.rows import Adjustment, PlayerId
from rules.territory.draft import DraftPlan, check_draft, share_out
from rules.territory.pairings import Issue, IssueChallenge, bonus, check_wishes, open_challenges
from rules.territory.state import Pairing
from rules.territory.turn import (
    LivePlay,
    check_turn,
    count_up,
    declare_winners,
    give_tile,
    open_turn,
    tiles_left_behind,
)
from rules.words import listed

REVISION = 2
"""Raised whenever a change to the rules could give a closed turn another result."""


class Challenged(Fact):
    """A pairing, and by how many tiles one of the two is behind."""

    pairing: Pairing
    tiles_behind: int


class MercenariesAllowed(Fact):
    """J5: somebody has bonus points this turn."""


def validate(state: JouraState, inputs: JouraInputs) -> list[Problem]:
    inputs = inputs.at(state.turn)
    games = JouraGames(LIVE.arranged(state, inputs), inputs)
    problems = list(_check_rows(state, inputs, games))
    if inputs.settings.challenges != "live":
        problems += games.without_a_winner()
    problems += foresee_targets(state, inputs, games.late + games.games)
    return [*problems, *tiles_left_behind(state, inputs)]


def reported_games(state: JouraState, inputs: JouraInputs) -> list[JouraGame]:
    return JouraGames(state, inputs.at(state.turn)).games


def close(state: JouraState, inputs: JouraInputs, dice: Dice) -> JouraClosing:
    """Close the open turn, from inputs in which `validate` found no error."""
    inputs = inputs.at(state.turn)
    closing = Closing(state, inputs, dice)
    LIVE.record_challenges(closing)
    games = JouraGames(closing.state, inputs)
    closing.problems += [*_check_rows(state, inputs, games), *games.without_a_winner()]
    if state.phase == "setup":
        share_out(closing, _draft_plan(inputs))

    ConquestRolls(closing).roll_for(games.tell(closing))
    for row in inputs.of(Adjustment):
        give_tile(closing, row)

    closing.tell(count_up(closing, inputs.derived(Landscape).worth), "J13")
    if state.turn >= inputs.settings.turns:
        declare_winners(closing, inputs.roster.sides, "J13")
    elif open_turn(closing):
        open_challenges(closing, _challenge_issuer(closing.state, closing.inputs))
        if any(pairing.bonus_to for pairing in closing.state.pairings):
            closing.tell(MercenariesAllowed(), "J5")
    closing.problems += closing.table.left_over()
    return closing


def _check_rows(state: JouraState, inputs: JouraInputs, games: JouraGames) -> Iterator[Problem]:
    yield from _check_sides(inputs.roster)
    yield from check_shields(inputs)
    if state.phase == "setup":
        yield from check_draft(inputs)
    yield from games.problems
    yield from drawn_games(games.late + games.games)
    yield from check_wishes(state, inputs)
    yield from check_turn(state, inputs)


def _check_sides(roster: Roster) -> Iterator[Problem]:
    """J1: there are exactly two."""
    if len(roster.sides) == 2:
        return
    two_largest = [side for side, _ in Counter(roster.side_of.values()).most_common(2)]
    names = [roster.side_name(side) for side in two_largest]
    if len(names) == 1:
        yield next(iter(roster)).source.error(
            "side",
            f"Everyone is on the side {names[0]}, but Joura needs two sides (J1).",
            "Give the other team's players a Side of their own.",
        )
    for player in roster:
        if player.side not in two_largest:
            yield player.source.error(
                "side",
                f'"{roster.side_name(player.side)}" would be a third side, but Joura has exactly '
                "two (J1).",
                f"Type {listed(names, 'or')}.",
            )


def _draft_plan(inputs: JouraInputs) -> DraftPlan:
    return DraftPlan(None, inputs.derived(Landscape).spaceports, "a spaceport", steps_between)


def _challenge_issuer(state: JouraState, inputs: JouraInputs) -> IssueChallenge:
    """J5: army sizes by the tile counts as the turn opened."""
    tiles, settings = state.tile_counts(), inputs.settings

    def issue(challenger: PlayerId, defender: PlayerId) -> Issue:
        behind, ahead = sorted((challenger, defender), key=tiles.__getitem__)
        gap = tiles[ahead] - tiles[behind]
        extra = bonus(gap, settings, None if tiles[behind] else settings.nomad_bonus_cap)
        sizes = {ahead: settings.game_points, behind: settings.game_points + int(extra.points)}
        points = sizes[challenger], sizes[defender]
        bonus_to = behind if extra.terms else None
        pairing = Pairing(challenger, defender, points, bonus_to, extra.terms)
        return Issue(pairing, Challenged(pairing, gap), "J4, J5")

    return issue


LIVE = LivePlay(_draft_plan, _challenge_issuer)
