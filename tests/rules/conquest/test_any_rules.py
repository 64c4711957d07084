"""What holds under any rule tables and settings, tried on seeded random ones."""

import re
from collections import Counter
from copy import copy
from functools import cache
from random import Random
from typing import NamedTuple

import msgspec
import pytest

from rules.conquest.bounds import Bounds
from rules.conquest.building import BuildTried
from rules.conquest.claims import ClaimsLapsed, Purse
from rules.conquest.games import Fought, ReportedGames
from rules.conquest.gifts import Paid, Promised
from rules.conquest.inputs import ConquestReport
from rules.conquest.play import OpenTurn
from rules.conquest.reach import Taker
from rules.conquest.roll_tables import TableRolled
from rules.conquest.stakes import StakeOpened
from rules.conquest.state import Attempted, Built, Granted, StocksChanged
from rules.conquest.tables import Earning
from rules.conquest.terrain import Ground
from rules.conquest.turn import LiveConquest
from rules.occasions import Occasions
from rules.rows import Adjustment
from rules.territory.state import TileGiven
from sheets_sync.record.entries import StoredEvent, store_events, store_rows
from sheets_sync.rulesets.conquest.definition import RULE_SET
from sheets_sync.rulesets.conquest.views import ConquestViews
from tests.rules.conquest.positions import issued, targets_in
from tests.rules.conquest.random_clubs import FEATURES, RandomClub
from tests.rules.conquest.rule_book import RuleBook
from tests.rules.play import Campaign

UPSETS = Attempted, Built, Granted, StakeOpened
SEEDS = range(80)


class Closing(NamedTuple):
    seed: int
    before: Campaign
    rows: list
    after: Campaign

    def __repr__(self):
        return f"turn {self.before.state.turn} of seed {self.seed}"

    def again(self, rows=None, **more):
        return copy(self.before).close(*(self.rows if rows is None else rows), **more)


@cache
def every_closing():
    closings = []
    for seed in SEEDS:
        club = RandomClub(seed)
        while club.campaign.state.phase != "finished":
            club.comings_and_goings()
            before, rows = copy(club.campaign), club.rows()
            before.setup = list(before.setup)
            club.campaign.close(*rows)
            after = copy(club.campaign)
            after.setup = before.setup
            closings.append(Closing(seed, before, rows, after))
    return closings


@pytest.fixture
def closings():
    return every_closing()


@pytest.fixture
def turns(closings):
    """All but the set-ups."""
    return [closing for closing in closings if closing.before.state.is_running]


def test_the_random_clubs_bring_about_every_outcome(closings):
    seen = {type(event.outcome) for closing in closings for event in closing.after.events}
    beyond_them = {"ChallengesEnded", "Renamed"}  # they have no clock, and rename nothing
    assert {kind.stored_as for kind in RULE_SET.outcomes if kind not in seen} == beyond_them


def test_every_fact_has_a_whole_sentence(closings):
    for closing in closings:
        for event in closing.after.events:
            assert bool(event.wording) == (event.fact is not None), closing
        for text in (*closing.after.log, *(problem.text for problem in closing.after.problems)):
            assert text.endswith((".", "?", "!")) and not text[0].islower(), text
            assert not any(slip in text for slip in (" None", "  ", " ,", "..", "()", "('")), text


def test_no_tile_is_lost_or_doubled_or_changes_hands_untold(turns):
    for closing in turns:
        owners, taken = dict(closing.before.state.owners), set()
        side_of = closing.after.inputs().roster.side_of
        for outcome in closing.after.outcomes((Attempted, StakeOpened, TileGiven)):
            if isinstance(outcome, TileGiven):
                owners[outcome.tile] = outcome.owner
                continue
            assert outcome.tile not in taken and outcome.holder == owners[outcome.tile], closing
            taker = getattr(outcome, "player", None)
            assert side_of.get(taker) != side_of.get(outcome.holder), closing
            if not taker or outcome.captured:
                owners[outcome.tile] = taker
                taken.add(outcome.tile)
        assert owners == closing.after.state.owners, closing
        assert closing.after.state_fits(), closing


def test_every_claim_is_spent_or_lapses_and_no_purse_is_overspent(turns):
    for closing in turns:
        left = Counter()
        for event in closing.after.events:
            if isinstance(fact := event.fact, Purse):
                left[event.players[0]] += fact.claims
            elif isinstance(fact, ClaimsLapsed):
                assert fact.claims > 0, closing
                left[event.players[0]] -= fact.claims
            elif isinstance(fact, BuildTried) and fact.price.of == "claims":
                left[event.players[0]] -= fact.price.amount
            elif isinstance(event.outcome, Attempted):
                left[event.players[0]] -= event.outcome.cost
        assert not any(left.values()), closing


def test_c16_no_row_is_paid_more_often_than_its_most(turns):
    for closing in turns:
        times = Counter()
        for event in closing.after.events:
            if isinstance(fact := event.fact, Paid):
                times.update({(each.row, event.players): each.times for each in fact.payments})
            elif isinstance(fact, Promised):
                times[fact.row, event.players] += fact.times
            elif isinstance(fact, TableRolled):
                who = () if fact.row.occasion == "pairing" else event.players
                times[fact.row, who] += 1 / fact.row.amount.number
        alike = Counter(closing.before.inputs().of(Earning))
        assert all(n <= (row.most or n) * alike[row] for (row, _), n in times.items()), closing


def test_c16_a_sides_score_is_its_land_and_its_stocks_with_the_openings_gifts(closings):
    for closing in closings:
        state = closing.after.state
        inputs = closing.before.inputs().at(closing.before.state.turn)
        ground, scores = Ground(state, inputs), dict.fromkeys(inputs.roster.sides, 0)
        for player, side in inputs.roster.side_of.items():
            held = (tile for tile, owner in state.owners.items() if owner == player)
            scores[side] += state.stock(player, "score") + sum(map(ground.worth, held))
        assert state.tallies[-1].scores == scores, closing


def test_c17_conditions_go_by_the_stocks_that_the_closing_left(closings):
    for closing in (closing for closing in closings if closing.after.state.is_running):
        closed = [event for event in closing.after.events if event not in issued(closing.after)]
        left, opened = closing.before.state.copy().apply(closed), closing.after.state
        for player in left.seated:
            assert opened.stock_before_gifts(player, "gold") == left.stock(player, "gold"), closing


def test_no_purse_is_larger_than_the_warnings_allow_for(closings, turns):
    def is_a_gift_of_claims(row):
        return isinstance(row, Adjustment) and str(row.value).endswith(("claim", "claims"))

    helped = {each.seed for each in closings if any(map(is_a_gift_of_claims, each.rows))}
    for closing in (closing for closing in turns if closing.seed not in helped):
        state, inputs = closing.before.state, closing.before.inputs()
        turn = OpenTurn(state, inputs.at(state.turn))
        purses = [e.fact.claims for e in closing.after.events if isinstance(e.fact, Purse)]
        assert max(purses, default=0) <= Bounds(turn).purse(turn), closing


def test_nothing_is_bought_on_credit(closings):
    for closing in closings:
        for change in closing.after.outcomes(StocksChanged):
            if change.reason in ("building", "purchase"):
                assert min(change.totals.values()) >= 0, closing


def test_those_who_have_left_do_nothing_and_the_benched_are_not_paired(turns):
    for closing in turns:
        roster, state = closing.after.inputs().roster, closing.after.state
        deeds = (e for e in closing.after.events if isinstance(e.outcome, (Attempted, Built)))
        doers = {event.outcome.player for event in deeds if event.rule != "C22"}
        assert doers <= set(roster.active(state, closing.before.state.turn)), closing
        if state.is_running:
            paired = {player for pairing in state.pairings for player in pairing.players}
            with_banners = {player for player, _ in state.banners}
            assert paired | with_banners <= set(roster.expected(state)), closing


def test_enemy_banners_share_a_tile_only_in_a_battle(closings):
    for closing in (closing for closing in closings if closing.after.state.is_running):
        state, side_of = closing.after.state, closing.after.inputs().roster.side_of
        present = {(banner.tile, side_of[banner.player]) for banner in state.banners.values()}
        shared = {tile for tile, sides in Counter(t for t, _ in present).items() if sides > 1}
        assert shared <= {pairing.stake for pairing in state.pairings if pairing.is_a_game}, closing


def test_what_validate_foresees_comes_true(turns):
    for closing in turns:
        warned = {(problem.place, problem.column) for problem in closing.after.problems}
        taken_at_stake = {each.tile for each in closing.after.outcomes(Attempted) if not each.cost}
        for problem in closing.before.check(*closing.rows):
            is_moot = (
                problem.column == "stake" and closing.rows[problem.row - 1].stake in taken_at_stake
            )
            is_a_maybe = re.search(" would (be chosen|not move)| only if ", problem.message)
            if problem.tab == "Turns" and not (is_moot or is_a_maybe):
                assert (problem.place, problem.column) in warned, (closing, problem)


def test_replay_and_a_correction_that_changes_nothing_give_the_same_state(turns):
    for closing in turns[::2]:
        assert store_events(closing.again().events) == store_events(closing.after.events), closing
        opening = issued(closing.after) if closing.after.state.is_running else ()
        assert closing.again(issued=opening).state == closing.after.state, closing


def test_a_corrected_turn_can_be_followed_by_the_next_as_it_was_played(turns):
    for closing, following in zip(turns[::2], turns[1::2], strict=False):
        if closing.seed == following.seed:
            corrected = closing.again(rows=[], issued=issued(closing.after))
            corrected.setup = following.before.setup
            if corrected.state.is_running:
                assert corrected.state.pairings == closing.after.state.pairings, closing
                assert corrected.close(*following.rows).state_fits(), closing


def test_the_order_of_rows_changes_no_games_dice(turns):
    def dice_by_game(closing, rows):
        reported = ReportedGames(closing.before.state, closing.before.inputs(*rows))
        reported.label_for_dice(Occasions())
        return {game.rows[0].identity: game.dice_label for game in reported.games}

    for closing in turns:
        games = [row for row in closing.rows if isinstance(row, ConquestReport)]
        labels, backwards = dice_by_game(closing, games), dice_by_game(closing, games[::-1])
        assert len(set(labels.values())) == len(labels), closing
        if labels.keys() == backwards.keys():
            assert labels == backwards, closing


def test_no_die_is_used_twice(closings):
    for closing in closings:
        purposes = [roll.purpose for event in closing.after.events for roll in event.rolls]
        assert len(set(purposes)) == len(purposes), closing


def test_outcomes_and_rows_survive_the_record(closings):
    def kept(value, kind):
        return msgspec.json.decode(msgspec.json.encode(value), type=kind)

    for closing in closings[::3]:
        for event in (event for event in closing.after.events if event.outcome):
            stored = kept(store_events([event])[0], StoredEvent)
            kind = RULE_SET.outcomes_by_name[stored.kind]
            assert msgspec.convert(stored.outcome, kind) == event.outcome, closing
            assert stored.rolls == event.rolls, closing
        for row in closing.before.inputs(*closing.rows).rows:
            [[stored]] = kept(store_rows([row]), dict).values()
            assert msgspec.convert(stored, type(row)) == row, closing


def terms_of(targets):
    return {tile: (each.cost, each.needs, each.modifier) for tile, each in targets.items()}


def test_c9_c12_reach_agrees_with_the_rule_book_as_the_map_changes(turns):
    for closing in turns[::2]:
        chance, state = Random(closing.seed), closing.before.state.copy()
        inputs = closing.before.inputs().at(state.turn)
        turn, players = OpenTurn(state, inputs, closing.before.state), list(inputs.roster.side_of)
        ground, reach, now, changed = turn.ground, turn.reach, dict(state.owners), set()
        for_claims = now if inputs.settings.reach == "live" else state.owners
        for tile in chance.sample(list(now), 3):
            player, loser, other = (chance.choice(players) for _ in range(3))
            beaten = frozenset([loser, other])
            taker = Taker(player, beaten, frozenset([loser]), frozenset([other]))
            reach.rolls_made.update(players if changed else ())

            expected = RuleBook(inputs, closing.before.state, ground, now, for_claims, changed)
            targets = targets_in(reach.offers(taker, 2))
            assert terms_of(targets) == expected.in_range(taker, 2), closing
            if targets:
                best = min(targets.values(), key=reach.rank).tile
                assert reach.choice(reach.offers(taker, 2), ()).tile == best, closing

            stakes = RuleBook(
                inputs, closing.before.state, ground, now, state.owners, changed
            ).attackable(player)
            assert terms_of(targets_in(reach.attacks(Taker(player)))) == stakes, closing
            one_by_one = (o.terms for each in now for o in reach.attacks(Taker(player), {each}))
            assert terms_of({target.tile: target for target in one_by_one}) == stakes, closing

            now[tile] = chance.choice([None, player])
            changed.add(tile)
            reach.transfer(tile, now[tile])
            site = chance.choice(list(now))
            Built(player, site, chance.choice(FEATURES), ground.sites[site].features[:1]).apply(
                state
            )
            reach.refresh(site)


def test_this_turn_names_the_tile_that_the_closing_tries_first(turns):
    """Later tries hang on the dice, and so do the claims that a table gives or a building uses."""
    previewed = Counter()
    for closing in turns:
        first = next((e for e in closing.after.events if isinstance(e.outcome, UPSETS)), None)
        if not first or not isinstance(first.outcome, Attempted):
            continue
        tried, state = first.outcome, closing.before.state
        facts = [event.fact for event in closing.after.events[: closing.after.events.index(first)]]
        is_unforeseen = any(isinstance(fact, BuildTried | ClaimsLapsed) for fact in facts)
        if is_unforeseen or any(game.unplayed for game in closing.after.outcomes(Fought)):
            continue
        inputs = closing.before.inputs(*closing.rows).at(state.turn)
        views = ConquestViews(LiveConquest(state, inputs).arranged(), inputs)
        if tried.cost:
            plan = next(line for line in views.unless_told(tried.player) if "try first" in line)
            assert f"try first for {tried.tile}:" in plan, closing
        else:
            stakes = " ".join(text for _, text in views.briefing(tried.player))
            assert re.search(f"you (take|roll for) {tried.tile}|to take {tried.tile}", stakes), (
                closing
            )
        previewed["claim" if tried.cost else "stake"] += 1
    assert min(previewed["claim"], previewed["stake"]) >= 5
