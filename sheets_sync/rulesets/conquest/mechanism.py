"""What a mechanism is: one part of Conquest, as the organiser sets it and as players are told it.

Each has a file here, which also holds the wording of its facts, and its rule in `rules.conquest`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, NamedTuple

from rules.conquest.games import Game
from rules.conquest.inputs import CAPITAL, PairingMethod
from rules.conquest.play import OpenTurn
from rules.conquest.reach import Offer
from rules.conquest.tables import RollTableRow, Terrain
from rules.problems import Problem
from rules.rows import PlayerId, Row, Tile
from rules.words import to_roll
from sheets_sync.books.grid import Colour
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Block, Labelled
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.territory.rulebook import features_on_board
from sheets_sync.rulesets.territory.views import Match, lines_by_terms, terms
from sheets_sync.rulesets.views import Choice
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Column, Context, Kind, Setting, TabSchema
from sheets_sync.schema.text import Unreadable, as_text

_LONGEST_TEXT = 1000


class Turn(OpenTurn):
    """The open turn, with what the mechanisms need to tell of it."""

    @cached_property
    def has_rolls(self) -> bool:
        return any(row.needs is not None for row in self.claims_in_force)

    @cached_property
    def terrain(self) -> list[Terrain]:
        """The rows of the features that are on the map, or that could come to be."""
        in_use = features_on_board(self.inputs) | {row.feature for row in self.buildings}
        in_use |= {CAPITAL} if self.inputs.at(0).settings.capitals else set()
        in_use |= {row.gives for row in self.inputs.of(RollTableRow) if row.is_a_feature}
        return [row for row in self.inputs.of(Terrain) if row.feature in in_use]

    def next_if(self, method: PairingMethod) -> "Turn | None":
        """The map as it stands under the next turn's rules, if that turn is paired in this way."""
        return self.in_turn(self.state.turn + 1) if self.next_method == method else None

    def needs(self, total: int) -> str:
        return to_roll(total, self.settings.dice_count)

    def held(self, player: PlayerId) -> list[Tile]:
        return self.inputs.board.in_order(self.now.held[player])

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


class Schema(NamedTuple):
    """What a mechanism adds to the workbook."""

    settings: Sequence[Setting] = ()
    columns: Mapping[str, Sequence[Column]] = {}
    """By the title of their tab."""
    tabs: Sequence[TabSchema] = ()
    rolls: Mapping[str, Kind] = {}
    """Its Rolls of the Dice tab, each with the faces that it takes."""
    faults: Callable[[Sequence[Row]], Iterable[Problem]] = lambda rows: ()
    """What is wrong with its set-up rows, taken together."""


class Mechanism:
    """What one part of the rules shows of a turn. It calls the rules, and never copies them."""

    schema = Schema()

    def __init__(self, turn: Turn) -> None:
        self.turn, self.state, self.inputs = turn, turn.state, turn.inputs
        self.settings, self.roster = turn.settings, turn.roster

    def chapters(self) -> Mapping[str, Iterable[str]]:
        """Its sentences of the Rules tab, by heading. It may add to another's chapter."""
        return {}

    def effects(self, row: Terrain) -> Iterable[str]:
        """What a row of Terrain does in it, as phrases for the chapter Features."""
        return ()

    def report(self) -> dict[str, Any]:
        """Its keys of the JSON. This alone is also asked before set-up."""
        return {}

    def overview(self) -> Iterable[Block]:
        """What everyone needs to know, to head This turn."""
        return ()

    def of_player(self, player: PlayerId) -> Iterable[Labelled]:
        """What the player needs to know that is about no one game."""
        return ()

    def of_game(self, player: PlayerId, match: Match[Game], win: Game | None) -> Iterable[Labelled]:
        """The same for a game or lone attack. `win` is the game as they have won it, or would."""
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


def pairs_by(method: str) -> Callable[[Context], bool]:
    """The test that any turn is paired in this way, so that its columns are in use."""
    return lambda context: method in context.ever("pairings")


def as_sentences(text: str) -> str:
    """A club's own words on one line, with a stop at the end of each line that they had."""
    lines = filter(None, text.splitlines())
    return " ".join(line if line[-1] in ".!?…:\"')" else f"{line}." for line in lines)


def _clubs_text(value: Value, context: Context) -> str | None:
    if len(as_text(value)) > _LONGEST_TEXT:
        message = f"This Text has more than the limit of {_LONGEST_TEXT:,} characters."
        raise Unreadable(message, "Shorten it.")
    text: str | None = kinds.prose(2 * _LONGEST_TEXT).read(value, context)
    return text


CLUBS_TEXT = Kind(
    f"up to {_LONGEST_TEXT:,} characters", _clubs_text, reads_nothing=True, as_text=True
)
NEEDS = kinds.whole_or_blank(1, 30)._replace(as_text=True)
POINTS = kinds.whole(0, 100_000)
