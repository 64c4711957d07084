"""C14: a Conquest turn from start to finish: `validate` and `close`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from rules.board import PlainList
from rules.conquest.adjustments import adjust, check_adjustments, give_up_land
from rules.conquest.armies import Armies
from rules.conquest.attacks import pair_attacks
from rules.conquest.banners import battles, homes, march
from rules.conquest.building import build, building_orders, buy, check_purchases, foresee_building
from rules.conquest.captures import Captures
from rules.conquest.checks import check_tables, tiles_drafted
from rules.conquest.claims import Reach
from rules.conquest.closing import Closing
from rules.conquest.games import Game, ReportedGames
from rules.conquest.gifts import OpeningGifts
from rules.conquest.inputs import PAIRING_METHODS, SCORE, ConquestInputs, ConquestOrder
from rules.conquest.purses import fill_purses, spend_claims, targets_of_draws, unused_targets
from rules.conquest.renaming import renamings, unmeant_losses
from rules.conquest.stakes import Stakes, settle_stakes
from rules.conquest.state import CapitalFounded, ConquestState, TurnIssued
from rules.conquest.tallies import check_order_tallies, give_titles
from rules.conquest.terrain import Ground
from rules.dice import Dice
from rules.events import Fact
from rules.hexagons import steps_between
from rules.inputs import Inputs
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId, Tile
from rules.territory.draft import DraftPlan, check_draft, share_out
from rules.territory.pairings import (
    IssueChallenge,
    Lapsed,
    check_wishes,
    lapses,
    open_challenges,
    unplayed_winner,
)
from rules.territory.turn import (
    LivePlay,
    check_turn,
    count_up,
    declare_winners,
    open_turn,
    tiles_left_behind,
)
from rules.words import grouped

REVISION = 2
"""Raised whenever a change to the rules could give a closed turn another result.

In 1, an unplayed live challenge had no stake, and banners fell back with no regard to an Entry of 7
or to an ally's land as their home.
"""

_MOSTLY_OPEN = 2 / 3  # a draft of no more of the board than this spreads the players evenly


class WinAtReached(Fact):
    """C15: a side has the score that ends the campaign."""

    score: int


def validate(state: ConquestState, inputs: ConquestInputs) -> list[Problem]:
    """What is wrong with the tables and the open turn's rows. None of it depends on dice."""
    inputs = inputs.at(state.turn)
    losses, state = list(unmeant_losses(state, inputs)), LIVE.arranged(state, inputs)
    reported, ground = ReportedGames(state, inputs), Ground(state, inputs)
    problems = [*losses, *check_tables(state, inputs), *_check_rows(state, inputs, reported)]
    if not (state.is_running and inputs.settings.has_live_challenges):  # those are typed ahead
        problems += reported.without_a_winner()
    if state.is_running:
        stakes = Stakes(state, inputs, Reach(state, inputs, ground))
        problems += stakes.foresee(reported.late + reported.games)
    problems += [*march.foresee_marches(state, inputs, ground), *_safe_attacks(inputs, ground)]
    return [*problems, *foresee_building(state, inputs, ground), *tiles_left_behind(state, inputs)]


def reported_games(state: ConquestState, inputs: ConquestInputs) -> list[Game]:
    inputs = inputs.at(state.turn)
    return ReportedGames(LIVE.arranged(state, inputs), inputs).games


def close(state: ConquestState, inputs: ConquestInputs, dice: Dice) -> Closing:
    """Close the open turn, from inputs in which `validate` found no error."""
    inputs = inputs.at(state.turn)
    closing = Closing(state, inputs, dice)
    for renamed in renamings(state, inputs):
        closing.tell(renamed, "R7")
    LIVE.record_challenges(closing)
    reported = ReportedGames(closing.state, inputs)
    closing.problems += [*_check_rows(state, inputs, reported), *reported.without_a_winner()]
    if state.phase == "setup":
        closing.problems += check_tables(state, inputs)
        _start(closing)

    ground = Ground(closing.state, inputs)
    captures = Captures(closing, Reach(closing.state, inputs, ground))
    games = _tell_games(captures, reported)
    gifts, seated = captures.gifts, inputs.roster.in_order(closing.state.seated)
    gifts.pay(gifts.earnings.for_orders(), "tally", seated)
    _take_tiles(captures, games)
    give_up_land(closing, captures.reach, gifts.earnings)
    adjust(closing, captures.reach)
    gifts.pay(gifts.earnings.income(captures.reach.now, ground), "income", seated)
    buy(closing)

    earned = {player: closing.state.stock(player, SCORE) for player in closing.state.seated}
    closing.tell(count_up(closing, ground.worth, earned), "C15")
    banners = dict(closing.state.banners)
    if _ends(closing):
        give_titles(closing)
    elif open_turn(closing):
        _issue_turn(closing)
    elif closing.state.banners:
        homes.follow_correction(closing, state, banners)
    closing.problems += closing.table.left_over()
    return closing


def _check_rows(
    state: ConquestState, inputs: ConquestInputs, reported: ReportedGames
) -> Iterator[Problem]:
    if state.phase == "setup":
        yield from check_draft(inputs, inputs.settings.starting_tiles)
    yield from reported.problems
    yield from targets_of_draws(reported.late + reported.games)
    yield from battles.sides_left_out(state, inputs, reported.games)
    yield from check_purchases(state, inputs)
    yield from check_order_tallies(state, inputs)
    yield from _check_orders(state, inputs)
    yield from check_turn(state, inputs)
    yield from check_adjustments(state, inputs)


def _check_orders(state: ConquestState, inputs: ConquestInputs) -> Iterator[Problem]:
    """Orders for a kind of pairing that is not in use, or for a turn that will not come."""
    if not inputs.of(ConquestOrder):
        return
    is_the_last_turn = state.turn >= inputs.settings.turns
    next_method = inputs.at(state.turn + 1).settings.method
    if next_method.has_challenges:
        yield from check_wishes(state, inputs)
    for order in (order for order in inputs.of(ConquestOrder) if order.turn != EVERY_TURN):
        for method in PAIRING_METHODS:
            if not (method.orders and getattr(order, method.orders)):
                continue
            if method != next_method:
                why = f"Pairings is {next_method.name}, not {method.name}"
                message = f"This is not used, as {why} (C6)."
                yield order.source.warning(method.orders, message, "Clear the cell.")
            elif is_the_last_turn and not method.has_challenges:
                message = "This is not used, as there is no next turn (C6)."
                remedy = "An order for a turn is written under the turn before it."
                yield order.source.warning(method.orders, message, remedy)
        if order.retreat_to and not state.method.has_banners:
            message = "This is not used, as there are no battles of banners in this turn (M7)."
            remedy = "Retreat to is written under the turn in which the battle is fought."
            yield order.source.warning("retreat_to", message, remedy)


def _safe_attacks(inputs: ConquestInputs, ground: Ground) -> Iterator[Problem]:
    for order in inputs.orders(ConquestOrder, "attack_next").values():
        if order.turn != EVERY_TURN and ground.safe.issuperset(order.attack_next):
            message = "A Safe tile cannot be attacked, so another would be chosen (C9)."
            yield order.source.warning("attack_next", message, "Name a tile in reach.")


def _start(closing: Closing) -> None:
    """C3: the draft, and the capitals that it founds."""
    share_out(closing, _draft_plan(closing.inputs))
    if closing.inputs.settings.capitals:
        for player, tile in closing.state.first_picks.items():
            closing.tell(CapitalFounded(tile), "C3", [player])


def _tell_games(captures: Captures, reported: ReportedGames) -> list[Game]:
    """Tell and pay the reported games, then G6's. Returns them all."""
    closing, inputs, games = captures.closing, captures.inputs, []

    def tell(game: Game, rule: str) -> None:
        games.append(game)
        closing.tell(game, rule, game.players, game.outcome(closing.state.turn))
        with closing.because_of(game):
            captures.gifts.pay(captures.gifts.earnings.for_game(game), "game", game.players)

    labels = reported.label_for_dice(closing.occasions)
    for game in reported.late:
        tell(game, "C5, G9")
    for game in reported.games:
        tell(game, "C5")
    for pairing, label in zip(reported.unreported.values(), labels, strict=True):
        if lapses(pairing, closing.state, inputs):
            closing.tell(Lapsed(pairing), "G6", pairing.players)
        else:
            winner = unplayed_winner(closing, pairing, label)
            tell(reported.unplayed_game(pairing, winner, label), "G6")
    return games


def _take_tiles(captures: Captures, games: Sequence[Game]) -> None:
    """Stakes, falling back, and then each player's building and claims."""
    closing, inputs, reach = captures.closing, captures.inputs, captures.reach
    purses = fill_purses(closing.state, inputs, reach, games, captures.gifts.claims_rolled)
    settle_stakes(captures, Stakes(closing.state, inputs, reach), games)
    if closing.state.method.has_banners:
        homes.fall_back(closing, reach, games)

    buildings = grouped(building_orders(inputs), lambda order: order.player)
    orders = inputs.orders(ConquestOrder, "targets")
    for player, theirs in purses.items():
        for purse in theirs:
            closing.tell(purse.filled, "C8, C11", [player])
        build(captures, buildings[player], theirs)
        for purse in theirs:
            with closing.because_of(purse.cause):
                spend_claims(captures, purse, orders.get(player))
    closing.problems += [*unused_targets(captures, games), *captures.unused_dice(games)]


def _ends(closing: Closing) -> bool:
    """C15: end the campaign if a side has reached Win at, or the last turn has closed."""
    state, settings, side_of = closing.state, closing.inputs.settings, closing.inputs.roster.side_of
    playing = {side_of[player] for player in closing.inputs.roster.active(state, state.turn)}
    sides = [side for side in closing.inputs.roster.sides if side in playing]

    if settings.win_at is not None and state.turn > 0:
        there = [side for side in sides if state.tallies[-1].scores[side] >= settings.win_at]
        if settings.must_have_played_everyone:
            there = [side for side in there if playing <= _sides_met(side, state, side_of)]
        if there:
            closing.tell(WinAtReached(settings.win_at), "C15")
            declare_winners(closing, there, "C15")
            return True
    if state.turn >= settings.turns:
        declare_winners(closing, sides, "C15")
    return state.phase == "finished"


def _sides_met(side: str, state: ConquestState, side_of: Mapping[PlayerId, str]) -> set[str]:
    """The side itself, and those that it has been in a game with."""
    games = ({side_of[player] for player in game.players} for game in state.games)
    return {side}.union(*(sides for sides in games if side in sides))


def _issue_turn(closing: Closing) -> None:
    """C6, C7: the army sizes and pairings of the turn that has just opened."""
    state, inputs, method = closing.state, closing.inputs, closing.inputs.settings.method
    had_banners = state.method.has_banners
    gifts = OpeningGifts(closing)
    gifts.roll_for_the_turn()
    ground = Ground(state, inputs)
    armies = Armies(state, inputs, ground)
    active = inputs.roster.active(state, state.turn)
    sizes = {player: armies.size(player).points for player in active}
    closing.note(TurnIssued(inputs.settings.pairings, sizes))
    if method.has_banners or had_banners:
        homes.raise_banners(closing, ground)
    if method.has_challenges:
        open_challenges(closing, armies.challenge)
    elif method.has_banners:
        march.march(closing, ground)
        battles.pair_battles(closing, armies)
    elif method.is_for_tiles:
        pair_attacks(closing, Reach(state, inputs, ground), armies)
    gifts.roll_for_pairings(armies)
    gifts.finish()


def _draft_plan(inputs: ConquestInputs) -> DraftPlan:
    """C3: the job spreads players out, unless most of the map is drafted and it has prizes."""
    ground, board = Ground(ConquestState(), inputs), inputs.board
    prizes = {tile for tile in board.tiles if ground.worth(tile) > inputs.settings.tile_worth}
    spreads = not prizes or tiles_drafted(inputs) <= _MOSTLY_OPEN * len(board.tiles)
    distances = cache(board.distances)

    def borders_between(one: Tile, other: Tile) -> int:
        return 1 if isinstance(board, PlainList) else distances(one).get(other, len(board.tiles))

    steps = steps_between if inputs.settings.is_on_hexes else borders_between
    tiles_each = inputs.settings.starting_tiles
    return DraftPlan(tiles_each, set() if spreads else prizes, "a prize tile", steps, spreads)


def _challenge_issuer(state: ConquestState, inputs: ConquestInputs) -> IssueChallenge:
    return Armies(state, inputs, Ground(state, inputs)).challenge


class _LiveConquest(LivePlay):
    """Conquest between closings."""

    def arranged(self, state: Any, inputs: Inputs[Any]) -> Any:
        """R7: stocks and buildings show under their new names at once."""
        if renamed := renamings(state, inputs):
            state = state.copy()
            for each in renamed:
                each.apply(state)
        return super().arranged(state, inputs)


LIVE = _LiveConquest(_draft_plan, _challenge_issuer)
