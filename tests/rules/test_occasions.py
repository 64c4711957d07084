"""D1: after any edit to a closed turn, a roll with the same player and occasion is the same."""

from dataclasses import replace
from random import Random

import pytest

from rules.conquest.building import BuildTried
from rules.conquest.games import Fought
from rules.conquest.inputs import ConquestReport
from rules.conquest.state import Attempted, StocksChanged
from rules.conquest.tables import Amount
from rules.dice import Dice
from rules.occasions import Occasion, Occasions
from rules.rows import DRAW
from tests.rules.conquest.positions import earning, order, position, win
from tests.rules.conquest.random_clubs import FEATURES, RandomClub

LOOT = Amount(1, dice=2, sides=100)


def close(campaign, rows, published=None):
    inputs = replace(campaign.inputs(*rows), published=published)
    return campaign.rules.close(campaign.state, inputs, Dice(b"key"))


def rolls_by_occasion(journal):
    """A game is known by its Notes, which the naming of dice does not look at."""
    rolls, game, game_for = {}, None, {}
    for event in journal.events:
        outcome, faces = event.outcome, [roll.faces for roll in event.rolls if roll.sides == 100]
        if isinstance(outcome, Fought):
            game = outcome.notes
            if outcome.winners:
                game_for.setdefault((outcome.winners[0], outcome.stake), []).append(game)
        elif isinstance(outcome, StocksChanged) and outcome.reason == "game" and game:
            rolls["loot", outcome.player, game] = faces
        elif isinstance(outcome, Attempted) and outcome.dice and not outcome.cost:
            games = game_for.get((outcome.player, outcome.tile), [])
            if len(games) == 1 and games[0] and not event.rolls[0].typed:
                rolls["stake", outcome.player, games[0]] = outcome.dice
        elif isinstance(event.fact, BuildTried) and event.rolls and not event.rolls[0].typed:
            built = ("build", event.players[0], event.fact.tile, event.fact.feature)
            rolls.setdefault(built, event.rolls[0].faces)
    return rolls


def edited(rows, club, chance, tag):
    """The rows with one of the things that an organiser adds or mends."""
    rows, pick = list(rows), chance.choice
    place = pick([n for n, row in enumerate(rows) if isinstance(row, ConquestReport)])
    row, tile, name = rows[place], pick(club.tiles), pick(club.names)
    own = [tile for tile, owner in club.campaign.state.owners.items() if owner == name]
    match pick(["late", "stake", "third", "winner", "number", "targets", "delete", "build"]):
        case "late":
            rows.append(replace(row, stake=tile, notes=tag))
        case "stake":
            rows[place] = replace(row, stake=tile)
        case "third":
            rows[place] = replace(row, opponent=(*row.opponent, name))
        case "winner":
            rows[place] = replace(row, winner=(pick([DRAW, *row.players]),), score=None)
        case "number":
            rows[place] = replace(row, game=chance.randint(3, 99))
        case "targets":
            rows[place] = replace(row, targets=(tile,))
        case "delete":
            rows[place] = order(name)
        case "build":
            rows.insert(0, order(name, build=pick(FEATURES), build_on=pick(own or [tile])))
    return rows


def one_row_a_game(rows):
    """Each game gets Notes of its own, and no table dice."""
    seen = set()
    for number, row in enumerate(rows):
        if not isinstance(row, ConquestReport):
            yield row
        elif (game := (frozenset(row.players), row.game)) not in seen:
            seen.add(game)
            yield replace(row, notes=f"row {number}", dice=())


@pytest.mark.long
@pytest.mark.parametrize("seed", [*range(40), 505])
def test_d1_no_edit_to_a_closed_turn_moves_a_roll(seed):
    club, chance = RandomClub(seed), Random(seed)
    campaign = club.campaign.add(earning("win", "loot", LOOT), earning("loss", "loot", LOOT))
    campaign.settings = replace(campaign.settings, win_at=None, build_roll=5)
    campaign.close(*club.rows()).close(*club.rows())
    rows = list(one_row_a_game(club.rows()))
    first = close(campaign, rows)
    published, rolls = [first.occasions.met], rolls_by_occasion(first)
    for number in range(6):
        if not any(isinstance(row, ConquestReport) for row in rows):
            break
        changed = edited(rows, club, chance, f"late {number}")
        if campaign.errors(*changed):
            continue
        rows, again = changed, close(campaign, changed, published)
        published = [*published, again.occasions.met]
        purposes = [roll.purpose for event in again.events for roll in event.rolls]
        assert len(set(purposes)) == len(purposes)
        now = rolls_by_occasion(again)
        for occasion in now.keys() & rolls.keys():
            if occasion[0] != "loot" or _same_result(first, again, occasion):
                assert now[occasion] == rolls[occasion], occasion
        first, rolls = again, now


def _same_result(one, other, occasion):
    """A loser's loot is rolled by another row of Earnings than a winner's."""
    _, player, notes = occasion
    games = (game for each in (one, other) for game in each.state.games if game.notes == notes)
    return len({game.result_for(player) for game in games}) == 1


def test_d1_what_a_capture_earns_stays_with_its_tile_or_else_with_the_try():
    tables = earning("capture", "loot", LOOT), earning("win", "claims")
    campaign = position("Ann Eve Eve\nKim Kim Kim", *tables, players="Ann Eve Kim")

    def loot(journal):
        paid = (e for e in journal.events if isinstance(e.outcome, StocksChanged))
        return [event.rolls for event in paid]

    first = close(campaign, [win("Ann", "Eve")])
    late = close(campaign, [win("Ann", "Kim"), win("Ann", "Eve")], [first.occasions.met])
    assert loot(late)[0] != loot(late)[1] == loot(first)[0]

    one, other = (replace(win("Ann", "Kim"), targets=(tile,)) for tile in ("B1", "B2"))
    campaign = position("Kim Ann Eve\nKim Kim Kim", *tables, players="Ann Eve Kim")
    first = close(campaign, [one])
    mended = close(campaign, [other], [first.occasions.met])
    assert first.state.owners != mended.state.owners and loot(first) == loot(mended)


def test_d1_anything_new_takes_a_name_that_no_closing_has_used():
    occasions = Occasions([[Occasion("games", ("Ann", "Eve"), ("A1",), "1")]])
    new = Occasion("games", ("Ann", "Bob"), ("A1",))
    occasions.meet([new])
    assert occasions.name(new, [1, 2]) == "2"
