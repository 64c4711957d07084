"""What one of Conquest's mechanisms gives: its settings, its part of the Rules tab, and briefings.

Each has a file here, which also holds the wording of its facts, and its rule in `rules.conquest`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from rules.conquest.claims import Offer, Reach
from rules.conquest.earnings import Earnings
from rules.conquest.games import Game, ReportedGames
from rules.conquest.inputs import (
    CAPITAL,
    Claim,
    Condition,
    ConquestInputs,
    Earning,
    PairingMethod,
    RollTableRow,
    Terrain,
)
from rules.conquest.stakes import Stakes
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.inputs import Roster
from rules.rows import PlayerId, Tile
from rules.words import counted, to_roll
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Labelled
from sheets_sync.rulesets.conquest.conditions import if_in_words
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.territory import rulebook as shared
from sheets_sync.rulesets.territory.views import Match, lines_by_terms, terms
from sheets_sync.rulesets.views import Choice
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Column, Context, Setting

POINTS = kinds.whole(0, 100_000)
_WHOSE = {"open": "an open tile", "enemy's": "any enemy's tile", "loser's": "a beaten enemy's tile"}
_NEAREST = {
    "open": "the open tile that is nearest to your land",
    "enemy's": "the enemy tile that is nearest to your land",
    "loser's": "the nearest to your land of a beaten enemy's tiles",
}
_WHERE = {
    "adjacent": "next to your land",
    "beside an ally": "next to an ally's tile",
    "anywhere": "anywhere on the map",
}


def has_claims(context: Context) -> bool:
    """Whether Claims has a row that is not for stakes, so that Targets are in use."""
    return not all(row.is_for_stakes for row in context.rows(Claim))


def pairs_by(method: str) -> Callable[[Context], bool]:
    """The test that any turn is paired in this way, so that its columns are in use."""
    return lambda context: method in context.ever("pairings")


class TurnRules:
    """The rules that are in force in one turn, for the Rules tab."""

    def __init__(self, inputs: ConquestInputs, turn: int) -> None:
        self.inputs, self.settings = inputs, inputs.settings
        self.earnings = [row for row in inputs.of(Earning) if row.is_in_force(turn)]
        in_force = [row for row in inputs.of(Claim) if row.is_in_force(turn)]
        self.stakes = [row for row in in_force if row.is_for_stakes]
        self.claims = [row for row in in_force if not row.is_for_stakes]
        self.has_rolls = any(row.needs is not None for row in in_force)
        self.has_banners = self.settings.method.has_banners

        self.buildings = [row for row in inputs.of(Terrain) if row.can_be_built]
        in_use = shared.features_on_board(inputs) | {row.feature for row in self.buildings}
        in_use |= {CAPITAL} if inputs.at(0).settings.capitals else set()
        in_use |= {row.gives for row in inputs.of(RollTableRow) if row.is_a_feature}
        self.terrain = [row for row in inputs.of(Terrain) if row.feature in in_use]
        self.features = [row for row in self.terrain if not row.army]
        self.has_teams = inputs.roster.has_teams or self.settings.sides_share_land

    def needs(self, total: int) -> str:
        return to_roll(total, self.settings.dice_count)


def tiles_allowed(row: Claim, *, says_where: bool = True) -> str:
    """The tiles that a row of Claims allows: "an open tile next to your land"."""
    if not says_where:
        return _WHOSE[row.take]
    if row.where == "nearest":
        return _NEAREST[row.take]
    if row.within is None:
        return f"{_WHOSE[row.take]} {_WHERE[row.where]}"
    return f"{_WHOSE[row.take]} within {counted(row.within, 'step')} of your land"


def as_sentences(text: str) -> str:
    """A club's own words on one line, with a stop at the end of each line that they had."""
    lines = filter(None, text.splitlines())
    return " ".join(line if line[-1] in ".!?…:\"')" else f"{line}." for line in lines)


def proviso(row: Claim, roster: Roster) -> str:
    """What else a row of Claims asks for, as the end of a sentence."""
    holding = [Condition("holds", row.holding)] if row.holding else []
    return if_in_words([*holding, *row.conditions], roster)


class OpenTurn:
    """The open turn as the rules see it, with the games that have been reported. It has no dice."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs) -> None:
        self.state, self.inputs = state, inputs

    @cached_property
    def ground(self) -> Ground:
        return Ground(self.state, self.inputs)

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.state, self.inputs, self.ground)

    @cached_property
    def stakes(self) -> Stakes:
        return Stakes(self.state, self.inputs, self.reach)

    @cached_property
    def earnings(self) -> Earnings:
        return Earnings(self.state, self.inputs)

    @cached_property
    def games(self) -> list[Game]:
        return ReportedGames(self.state, self.inputs).games

    def held(self, player: PlayerId) -> list[Tile]:
        return self.inputs.board.in_order(self.reach.now.held[player])

    def next_turn(self, method: PairingMethod) -> "OpenTurn | None":
        """The map as it stands under the next turn's rules, if that turn is paired in this way."""
        inputs = self.inputs.at(self.state.turn + 1)
        if self.state.turn < inputs.settings.turns and inputs.settings.method == method:
            return OpenTurn(replace(self.state, turn=self.state.turn + 1), inputs)
        return None

    def tiles(self, offers: Iterable[Offer], among: Set[Tile] | None = None) -> list[Tile]:
        """The tiles that `lines` lists, in the same order."""
        alike = self._by_terms(offers, among)
        return list(dict.fromkeys(tile for tiles in alike.values() for tile in tiles))

    def lines(self, offers: Iterable[Offer], among: Set[Tile] | None = None) -> Iterator[str]:
        """The offers that the dice could take, easiest first."""
        return lines_by_terms(self.inputs, self._by_terms(offers, among))

    def _by_terms(self, offers: Iterable[Offer], among: Set[Tile] | None) -> dict[str, list[Tile]]:
        possible = [offer for offer in offers if offer.terms.is_possible]
        possible.sort(key=lambda offer: self.reach.rank(offer.terms))
        alike: defaultdict[str, set[Tile]] = defaultdict(set)
        for offer in possible:
            if tiles := offer.tiles if among is None else offer.tiles & among:
                alike[terms(offer.terms)].update(tiles)
        return {text: self.inputs.board.in_order(tiles) for text, tiles in alike.items()}


class Prospect(NamedTuple):
    """One of a player's games, or their lone attack."""

    match: Match[Game]
    win: Game | None
    """The game as they have won it, or would. None if they did not win it, or there is no game."""


class Briefing:
    """What a mechanism shows in the open turn. It calls the rules, and never copies them."""

    def __init__(self, turn: OpenTurn) -> None:
        self.turn, self.state, self.inputs = turn, turn.state, turn.inputs
        self.settings, self.roster = turn.inputs.settings, turn.inputs.roster

    def report(self) -> dict[str, Any]:
        """Its keys of the JSON. This alone is also asked before set-up."""
        return {}

    def overview(self) -> Iterable[Block]:
        """What everyone needs to know, to head This turn."""
        return ()

    def of_player(self, player: PlayerId) -> Iterable[Labelled]:
        """What the player needs to know that is about no one game."""
        return ()

    def of_game(self, player: PlayerId, prospect: Prospect) -> Iterable[Labelled]:
        """What the player needs to know for one game."""
        return ()

    def on_offer(self, player: PlayerId, enemy: PlayerId | None) -> Iterable[str]:
        """What an arranged game could win from this enemy or, with None, of the open land."""
        return ()

    def plans(self, player: PlayerId) -> Iterable[str]:
        """What will be done for the player when the turn closes, as things stand."""
        return ()

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterable[Choice]:
        """The orders that the player could give, who may yet beat these enemies, or has."""
        return ()

    def beyond_the_result(self, fixture: Fixture) -> Iterable[str]:
        """The fields of Results that it would go by for this game."""
        return ()

    def orders(self) -> Iterable[str]:
        """What can be typed on Orders."""
        return ()

    def standings(self, colours: Mapping[PlayerId, Colour]) -> Iterable[Block]:
        """Further tables for Standings."""
        return ()


class Mechanism(NamedTuple):
    """One part of Conquest's rules, as the organiser sets it and as players are told of it."""

    settings: tuple[Setting, ...] = ()
    chapters: Callable[[TurnRules], Chapters] = lambda rules: {}
    """Its sentences of the Rules tab. Mechanisms may add to each other's chapters."""
    effects: Callable[[TurnRules, Terrain], Iterable[str]] = lambda rules, row: ()
    """What a row of Terrain does in it, as phrases for the chapter Features."""
    briefing: type[Briefing] = Briefing
    columns: tuple[Column, ...] = ()
    """Its columns of Orders."""
