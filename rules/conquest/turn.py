"""C14: a Conquest turn from start to finish, with each mechanism's checks and steps in place."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from rules.board import PlainList
from rules.closing import Closing
from rules.conquest import (
    adjustments,
    banners,
    building,
    claims,
    marches,
    pairings,
    roll_tables,
    stakes,
    tallies,
)
from rules.conquest.checks import Tables, tiles_drafted
from rules.conquest.games import Game
from rules.conquest.gifts import pay
from rules.conquest.inputs import SCORE, ConquestInputs, Settings
from rules.conquest.play import ConquestClosing, OpenTurn, Play
from rules.conquest.roll_tables import FacesKept
from rules.conquest.state import ConquestState
from rules.conquest.tables import Claim
from rules.dice import Dice
from rules.events import Fact, Outcome, outcomes_in
from rules.hexagons import steps_between
from rules.problems import Problem, Source
from rules.rows import PlayerId, Tile
from rules.territory import turn as territory
from rules.territory.draft import DraftPlan, check_draft, share_out
from rules.territory.pairings import Issue, open_challenges
from rules.words import grouped

REVISION = 2
"""Raised whenever a change to the rules could give a closed turn another result.

In 1, an unplayed live challenge had no stake, and banners fell back with no regard to an Entry of 7
or to an ally's land as their home.
"""

_MOSTLY_OPEN = 2 / 3  # a draft of no more of the board than this spreads the players evenly


class CapitalFounded(Outcome, Fact, stored_as="CapitalFounded"):
    """C3: a player's first pick gains the feature Capital."""

    tile: Tile

    def apply(self, state: ConquestState) -> None:
        state.capitals.add(self.tile)


class WinAtReached(Fact):
    """C15: a side has the score that ends the campaign."""

    score: int


def validate(state: ConquestState, inputs: ConquestInputs) -> list[Problem]:
    """What is wrong with the tables and the open turn's rows. None of it depends on dice."""
    turn = _as_arranged(state, inputs)
    problems = [*building.unmeant_losses(state, turn.inputs), *_check_rules(turn)]
    problems += _check_rows(turn)
    if not (state.is_running and turn.settings.has_live_challenges):  # those are typed ahead
        problems += turn.reported.without_a_winner()
    if state.is_running:
        problems += stakes.foresee_stakes(turn)
    problems += [*marches.foresee_marches(turn), *pairings.foresee_attacks(turn)]
    problems += building.foresee_building(turn)
    return [*problems, *territory.tiles_left_behind(state, turn.inputs)]


def reported_games(state: ConquestState, inputs: ConquestInputs) -> list[Game]:
    return _as_arranged(state, inputs).reported.games


def _as_arranged(state: ConquestState, inputs: ConquestInputs) -> OpenTurn:
    inputs = inputs.at(state.turn)
    return OpenTurn(_begin(state, inputs).state, inputs)


def _check_rules(turn: OpenTurn) -> list[Problem]:
    """What is wrong with the settings and the tabs of rules."""
    if not turn.inputs.of(Claim):
        message = "Claims has no row, so no tile could ever be taken (C9)."
        remedy = "Add a tab Claims with a row such as Take: loser's, Where: adjacent."
        return [Source("Claims", 2).error("", message, remedy)]
    problems = [*Tables(turn), *roll_tables.check_rolling(turn), *stakes.check_stake_rows(turn)]
    return [*problems, *building.check_build_roll(turn), *banners.check_banners(turn)]


def _check_rules_at_setup(inputs: ConquestInputs) -> list[Problem]:
    return _check_rules(OpenTurn(ConquestState(), inputs))


def _check_rows(turn: OpenTurn) -> Iterator[Problem]:
    """What is wrong with the rows that the turn's closing carries out."""
    if turn.state.phase == "setup":
        yield from check_draft(turn.inputs, turn.settings.starting_tiles)
    yield from turn.reported.problems
    yield from claims.targets_of_draws(turn)
    yield from marches.sides_left_out(turn)
    yield from building.check_purchases(turn)
    yield from tallies.check_order_tallies(turn)
    yield from pairings.check_orders(turn)
    yield from territory.check_turn(turn.state, turn.inputs)
    yield from adjustments.check_adjustments(turn)


def close(state: ConquestState, inputs: ConquestInputs, dice: Dice) -> ConquestClosing:
    """Close the open turn, from inputs in which `validate` found no error."""
    closing = _begin(state, inputs.at(state.turn), dice)
    if state.phase == "setup":
        _start(closing)
    play = Play(closing)
    closing.problems += [*_check_rows(play), *play.reported.without_a_winner()]
    if state.phase == "setup":  # `simulate` closes it a thousand times
        closing.problems += play.inputs.derived(_check_rules_at_setup)
    for kept in state.of(FacesKept, state.turn):
        closing.table.put_first(kept.table, kept.subject, kept.unused)

    games, seated = _tell_games(play), play.roster.in_order(play.state.seated)
    pay(play, play.earnings.for_orders(), "tally", seated)
    _take_tiles(play, games)
    adjustments.give_up_land(play)
    adjustments.adjust(play)
    pay(play, play.earnings.income(), "income", seated)
    building.buy(play)

    earned = {player: play.state.stock(player, SCORE) for player in seated}
    play.tell(territory.count_up(closing, play.ground.worth, earned), "C15")
    corrected = dict(play.state.banners)
    if _ends(play):
        for awarded in tallies.leaders(play):
            play.tell(awarded, "C20", awarded.players)
    elif territory.open_turn(closing):
        _issue_turn(Play(closing, opens=True))
    else:
        banners.follow_correction(play, corrected)
    closing.problems += closing.table.left_over()
    return closing


def _begin(
    state: ConquestState, inputs: ConquestInputs, dice: Dice | None = None
) -> ConquestClosing:
    """A closing in which any new names and live challenges have been told."""
    closing = Closing(state, inputs, dice)
    for renamed in building.renamings(state, inputs):
        closing.tell(renamed, "R7")
    LiveConquest(closing.state, inputs).record_challenges(closing)
    return closing


def _start(closing: ConquestClosing) -> None:
    """C3: the draft, and the capitals that it founds."""
    share_out(closing, closing.inputs.derived(_draft_plan))
    if closing.settings.capitals:
        for player, tile in closing.state.first_picks.items():
            closing.tell(CapitalFounded(tile), "C3", [player])


def _tell_games(play: Play) -> list[Game]:
    """Tell and pay the reported games, then G6's. Returns them all."""
    games = []
    for game, rule in play.reported.to_tell(play.closing, "C5"):
        games.append(game)
        play.tell(game, rule, game.players, game.outcome(play.state.turn))
        with play.closing.because_of(game):
            pay(play, play.earnings.for_game(game), "game", game.players)
    return games


def _take_tiles(play: Play, games: Sequence[Game]) -> None:
    """Stakes, falling back, and then each player's building and claims."""
    purses, captures = claims.fill_purses(play, games), claims.Captures(play)
    stakes.settle_stakes(play, captures, games)
    if play.has_banners:
        banners.fall_back(play, games)
    buildings = grouped(building.building_orders(play), lambda order: order.player)
    for player, theirs in purses.items():
        for purse in theirs:
            play.tell(purse, "C8, C11", [player])
        building.build(play, buildings[player], theirs)
        for purse in theirs:
            with play.closing.because_of(purse.cause):
                captures.spend(purse)
    play.closing.problems += captures.unused(games)


def _ends(play: Play) -> bool:
    """C15: end the campaign if a side has reached Win at, or the last turn has closed."""
    state, settings, side_of = play.state, play.settings, play.roster.side_of
    playing = {side_of[player] for player in play.active}
    sides = [side for side in play.roster.sides if side in playing]

    def has_met_all(side: str) -> bool:
        games = ({side_of[player] for player in game.players} for game in state.games)
        return playing <= {side}.union(*(met for met in games if side in met))

    if settings.win_at is not None and state.turn > 0:
        there = [side for side in sides if state.tallies[-1].scores[side] >= settings.win_at]
        if settings.must_have_played_everyone:
            there = list(filter(has_met_all, there))
        if there:
            play.tell(WinAtReached(settings.win_at), "C15")
            territory.declare_winners(play.closing, there, "C15")
            return True
    if state.turn >= settings.turns:
        territory.declare_winners(play.closing, sides, "C15")
    return state.phase == "finished"


def _issue_turn(play: Play) -> None:
    """C6, C7, C16: the gifts, army sizes and pairings of the turn that has just opened."""
    method, had_banners = play.settings.method, play.has_banners
    roll_tables.roll_for_the_turn(play)
    armies = pairings.Armies(play)
    sizes = {player: armies.size(player).points for player in play.roster.in_order(play.active)}
    play.closing.note(pairings.TurnIssued(play.settings.pairings, sizes))
    if method.has_banners or had_banners:
        banners.raise_banners(play)
    if method.has_challenges:
        open_challenges(play.closing, armies.challenge)
    elif method.has_banners:
        marches.march(play)
        marches.pair_battles(play, armies)
    elif method.is_for_tiles:
        pairings.Attacks(play).pair(armies)
    roll_tables.roll_for_pairings(play, armies)
    roll_tables.finish_opening(play)


def _draft_plan(inputs: ConquestInputs) -> DraftPlan:
    """C3: the job spreads players out, unless most of the map is drafted and it has prizes."""
    turn, board, settings = OpenTurn(ConquestState(), inputs), inputs.board, inputs.settings
    prizes = {tile for tile in board.tiles if turn.ground.worth(tile) > settings.tile_worth}
    spreads = not prizes or tiles_drafted(turn) <= _MOSTLY_OPEN * len(board.tiles)
    distances = cache(board.distances)

    def borders_between(one: Tile, other: Tile) -> int:
        return 1 if isinstance(board, PlainList) else distances(one).get(other, len(board.tiles))

    steps = steps_between if settings.is_on_hexes else borders_between
    sought = set() if spreads else prizes
    return DraftPlan(settings.starting_tiles, sought, "a prize tile", steps, spreads)


class LiveConquest(territory.LivePlay[ConquestState, Settings]):
    """Conquest between closings."""

    def draft_plan(self) -> DraftPlan:
        return self.inputs.derived(_draft_plan)

    def challenge(self, challenger: PlayerId, defender: PlayerId) -> Issue:
        return self._armies.challenge(challenger, defender)

    def arranged(self) -> ConquestState:
        """R7: stocks and buildings show under their new names at once."""
        return _begin(self.state, self.inputs).state

    @cached_property
    def _armies(self) -> pairings.Armies:
        return pairings.Armies(OpenTurn(self.state, self.inputs))


OUTCOMES = outcomes_in("rules.territory", "rules.conquest")
