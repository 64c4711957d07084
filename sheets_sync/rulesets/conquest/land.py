"""C1–C3, C15, C18: the map and its places, the sides, the start and victory."""

from collections.abc import Iterable, Iterator
from typing import Any

from rules.conquest.games import Game
from rules.conquest.inputs import ARMY_POINTS, SCORE, ConquestInputs
from rules.conquest.tables import Amount, Terrain, stocks_given
from rules.conquest.turn import CapitalFounded, WinAtReached
from rules.events import Event
from rules.rows import BoardTile, PlayerId, Tile
from rules.territory.draft import is_typed
from rules.words import counted
from sheets_sync.base import limits
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.drawing.scene import ICON_SYNONYMS, ICONS
from sheets_sync.rulesets.conquest.earnings import OCCASION
from sheets_sync.rulesets.conquest.gifts import amount_of
from sheets_sync.rulesets.conquest.mechanism import (
    CLUBS_TEXT,
    Mechanism,
    Schema,
    Turn,
    as_sentences,
)
from sheets_sync.rulesets.facts import Wording, news, personal, wording_of
from sheets_sync.rulesets.news import place_name
from sheets_sync.rulesets.rulebook import THE_START
from sheets_sync.rulesets.territory import rulebook as shared
from sheets_sync.rulesets.territory import tabs
from sheets_sync.rulesets.territory.views import Match
from sheets_sync.rulesets.territory.views import places as places_in_words
from sheets_sync.rulesets.wording import place, whose
from sheets_sync.schema import common_tabs, kinds, places
from sheets_sync.schema.declarations import Column, Context, Kind, Setting
from sheets_sync.schema.text import Unreadable, as_text, quoted, stem

_MOST_TEXTS = 10
_COORDINATE = kinds.decimal(-1_000_000, 1_000_000)


def _new_feature(value: Value, context: Context) -> str:
    if stem(as_text(value)) in map(stem, OCCASION.choices):
        message = f"{quoted(value)} has a meaning of its own on Earnings."
        raise Unreadable(message, "Give it another name.")
    return str(kinds.spelt_alike("feature").read(value, context))


def _army_points(value: Value, _: Context) -> Amount:
    return amount_of(ARMY_POINTS, value)


_SETTINGS = (
    Setting(
        "Map",
        kinds.choice("hexes", "territories", hexagons="hexes", regions="territories"),
        "With territories, each row of Board is a place under any name. Fixed at set-up.",
        "C1",
        is_common=True,
        is_fixed=True,
    ),
    Setting(
        "Sides share land",
        kinds.YES_NO,
        "Whether the tiles of a player's whole side count as their land.",
        "C2",
    ),
    Setting(
        "Starting tiles",
        kinds.whole(0, limits.TILES),
        "How many tiles each player drafts. Blank: an equal share of them all.",
        "C3",
    ),
    Setting("Capitals", kinds.YES_NO, "Whether each player's first pick becomes a Capital.", "C3"),
    Setting("Tile worth", tabs.WORTH, "What a tile scores, unless a feature has a Worth.", "C15"),
    Setting(
        "Win at",
        kinds.whole_or_blank(1, 1_000_000),
        "A side that reaches this score wins at once. Blank: play to the last turn.",
        "C15",
    ),
    Setting(
        "Must have played everyone",
        kinds.YES_NO,
        "Whether a side must have met every other before it can win early.",
        "C15",
    ),
)
PLAYERS = common_tabs.players_tab(
    tabs.SIDE._replace(help=f"Blank: a side of their own. {tabs.SIDE.help}")
)
BOARD = common_tabs.board_tab(
    "Capital, or any from Terrain, with commas between.",
    tabs.OWNER,
    Column(
        "Borders",
        places.TILES,
        "The tiles that it borders, with commas between; one of the two is enough. Hexes that "
        "touch need none. If no territory has any, all border each other.",
        ("Neighbours", "Neighbors", "Adjacent to", "Next to"),
        width=240,
    ),
    Column("X", _COORDINATE, "Optional. How far to the right a territory is drawn.", width=50),
    Column("Y", _COORDINATE, "Optional. How far down a territory is drawn.", width=50),
    Column("Text", CLUBS_TEXT, "What this place does at the table.", width=320),
    tile=common_tabs.TILE._replace(
        kind=places.NEW_TILE_OR_TERRITORY,
        help="A row letter and a column number or, with Map set to territories, any name. The set "
        "of tiles is fixed at set-up.",
        synonyms=(*common_tabs.TILE.synonyms, "Territory", "Region"),
        width=130,
    ),
)
_TERRAIN = (
    tabs.FEATURE._replace(kind=Kind("text", _new_feature, as_text=True, introduces="feature")),
    Column("Worth", tabs.WORTH, "What the tile scores. Blank: the setting Tile worth.", width=70),
    Column("Safe", kinds.yes_no("safe"), "yes if the tile can never be taken.", width=60),
    Column(
        "Defender points",
        Kind("a whole number or a percentage", _army_points, as_text=True),
        "Added to the army of whoever defends the tile, such as 100 or 5%.",
        width=120,
    ),
    Column("Text", CLUBS_TEXT, "What the feature does at the table.", width=420),
    Column(
        "Icon",
        kinds.choice(*ICONS, **ICON_SYNONYMS),
        "Its little picture on the map. Blank: one that suits its name, or else a badge.",
    ),
    tabs.WAS,
)


class Land(Mechanism):
    schema = Schema(_SETTINGS, {"Orders": [tabs.DRAFT_PICKS], "Terrain": _TERRAIN})

    def chapters(self) -> dict[str, Iterable[str]]:
        return {
            "Winning": _winning(self.turn),
            "Sides and land": _sides_and_land(self.turn),
            THE_START: _start(self.inputs),
            "At the table": _texts(self.inputs),
        }

    def effects(self, row: Terrain) -> Iterator[str]:
        if row.safe:
            yield "its tile cannot be taken"
        if row.defender_points and row.defender_points.number and not row.army:
            yield f"whoever defends its tile adds {row.defender_points} army points"

    def report(self) -> dict[str, Any]:
        return {"features": {tile: site.features for tile, site in self.turn.ground.sites.items()}}

    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        held = self.turn.held(player)
        yield "You hold", places_in_words(self.inputs, held) or "No tiles."
        texts = list(self._texts_of(held, says_where=True))
        if texts[_MOST_TEXTS:]:
            texts[_MOST_TEXTS:] = ["The Rules tab has the rest."]
        yield from labelled("Your places", texts)

    def of_game(self, player: PlayerId, match: Match[Game], win: Game | None) -> Iterator[Labelled]:
        """The place's Text and, since that or a mission may speak of it, who defends."""
        if not match.pairing.is_a_game:
            return
        stake = match.pairing.stake
        texts = list(self._texts_of([stake])) if stake and stake in self.inputs.tiles else []
        game = Game(match.players, (), stake, pairing=match.pairing if match.is_issued else None)
        if (texts or match.mission) and (role := self.turn.role(player, game)):
            yield "Your part", f"You are the {role}."
        yield from labelled("The place", texts)

    def _texts_of(self, tiles: Iterable[Tile], *, says_where: bool = False) -> Iterator[str]:
        """The club's words for these tiles, and then once for each of their features."""
        ground, with_feature = self.turn.ground, dict[str, list[Tile]]()
        for tile in tiles:
            if text := as_sentences(self.inputs.tiles[tile].text):
                yield f"{place_name(self.inputs, tile)}: {text}" if says_where else text
            for feature in ground.sites[tile].features:
                if ground.row(feature).text:
                    with_feature.setdefault(feature, []).append(tile)
        for feature, those in with_feature.items():
            where = f", on {places_in_words(self.inputs, those)}" if says_where else ""
            yield f"{feature}{where}: {as_sentences(ground.row(feature).text)}"


def _has_teams(turn: Turn) -> bool:
    return turn.roster.has_teams or turn.settings.sides_share_land


def _winning(turn: Turn) -> Iterator[str]:
    settings = turn.settings
    yield f"After {counted(settings.turns, 'turn')}, the highest score wins."
    if settings.win_at is not None:
        who = "a side" if _has_teams(turn) else "anyone"
        yield f"But {who} with a score of {settings.win_at} as a turn closes wins at once."
        if settings.must_have_played_everyone:
            yield "To win early, a side must also have played every other side."

    features = (row for row in turn.terrain if not row.army)
    worths = [row for row in features if row.worth not in (None, settings.tile_worth)]
    if settings.tile_worth:
        holder = "your side holds" if _has_teams(turn) else "you hold"
        yield f"Each tile that {holder} counts {settings.tile_worth} towards the score."
    instead = " instead" if settings.tile_worth else " towards the score while you hold it"
    yield from (f"Each {row.feature} tile counts {row.worth}{instead}." for row in worths)
    if len(worths) > 1:
        yield "With several of these, a tile counts the highest."
    if SCORE in stocks_given(turn.inputs):
        yield "Score that you earn is added, and is never lost with a tile."
    yield shared.BEST_GENERAL


def _sides_and_land(turn: Turn) -> Iterator[str]:
    if _has_teams(turn):
        yield from shared.sides(turn.inputs)
    elif turn.roster.sides:
        yield "Everyone plays for themselves."
    holder = "anyone on your side holds" if turn.settings.sides_share_land else "you hold"
    yield f"Your land is the tiles that {holder}. A tile that nobody holds is open."
    if not turn.settings.is_on_hexes:
        has_borders = any(row.borders for row in turn.inputs.of(BoardTile))
        borders = "the Board tab lists their borders" if has_borders else "all are neighbours"
        yield f"The tiles are named territories, and {borders}."
    if any(row.where != "anywhere" for row in (*turn.claim_rows, *turn.stake_rows)):
        yield "With no land, you count as next to every tile, so nobody is ever out."


def _start(inputs: ConquestInputs) -> Iterator[str]:
    settings = inputs.at(0).settings
    yield from shared.draft(inputs, settings.starting_tiles)
    if settings.capitals and settings.starting_tiles != 0 and not is_typed(inputs):
        yield "Your first pick becomes a Capital."


def _texts(inputs: ConquestInputs) -> Iterator[str]:
    for row in inputs.of(Terrain):
        if row.text and not row.army:
            yield f"{row.feature}: {as_sentences(row.text)}"
    for tile, its_row in inputs.tiles.items():
        if its_row.text:
            yield f"{place_name(inputs, tile)}: {as_sentences(its_row.text)}"


@wording_of.register
def _told(fact: CapitalFounded | WinAtReached, event: Event) -> Wording:
    if isinstance(fact, CapitalFounded):
        return personal(f"{place(fact.tile)} is {whose(event.players[0])} Capital.")
    return news(f"The winning score, {fact.score}, was reached, so the campaign ended.")
