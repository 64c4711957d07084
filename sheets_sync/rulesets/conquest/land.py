"""C1–C3, C15, C18: the map and its places, the sides, the start and victory."""

from collections.abc import Iterable, Iterator
from typing import Any

from rules.conquest.earnings import stocks_given
from rules.conquest.games import Game
from rules.conquest.inputs import SCORE, Terrain
from rules.conquest.state import CapitalFounded
from rules.conquest.turn import WinAtReached
from rules.events import Event
from rules.rows import BoardTile, PlayerId, Tile
from rules.territory.draft import is_typed
from rules.words import counted
from sheets_sync.base import limits
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.mechanism import (
    Briefing,
    Mechanism,
    Prospect,
    TurnRules,
    as_sentences,
)
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.facts import Wording, news, personal, wording_of
from sheets_sync.rulesets.news import place_name
from sheets_sync.rulesets.rulebook import THE_START
from sheets_sync.rulesets.territory import rulebook as shared
from sheets_sync.rulesets.territory.tabs import DRAFT_PICKS, WORTH
from sheets_sync.rulesets.territory.views import places
from sheets_sync.rulesets.wording import place, whose
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Setting

_MOST_TEXTS = 10

SETTINGS = (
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
    Setting("Tile worth", WORTH, "What a tile scores, unless a feature has a Worth.", "C15"),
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
COLUMNS = (DRAFT_PICKS,)


def _chapters(rules: TurnRules) -> Chapters:
    return {
        "Winning": _winning(rules),
        "Sides and land": _sides_and_land(rules),
        THE_START: _start(rules),
        "At the table": _texts(rules),
    }


def _winning(rules: TurnRules) -> Iterator[str]:
    settings = rules.settings
    yield f"After {counted(settings.turns, 'turn')}, the highest score wins."
    if settings.win_at is not None:
        who = "a side" if rules.has_teams else "anyone"
        yield f"But {who} with a score of {settings.win_at} as a turn closes wins at once."
        if settings.must_have_played_everyone:
            yield "To win early, a side must also have played every other side."

    worths = [row for row in rules.features if row.worth not in (None, settings.tile_worth)]
    if settings.tile_worth:
        holder = "your side holds" if rules.has_teams else "you hold"
        yield f"Each tile that {holder} counts {settings.tile_worth} towards the score."
    instead = " instead" if settings.tile_worth else " towards the score while you hold it"
    yield from (f"Each {row.feature} tile counts {row.worth}{instead}." for row in worths)
    if len(worths) > 1:
        yield "With several of these, a tile counts the highest."
    if SCORE in stocks_given(rules.inputs):
        yield "Score that you earn is added, and is never lost with a tile."
    yield shared.BEST_GENERAL


def _sides_and_land(rules: TurnRules) -> Iterator[str]:
    if rules.has_teams:
        yield from shared.sides(rules.inputs)
    elif rules.inputs.roster.sides:
        yield "Everyone plays for themselves."
    holder = "anyone on your side holds" if rules.settings.sides_share_land else "you hold"
    yield f"Your land is the tiles that {holder}. A tile that nobody holds is open."
    if not rules.settings.is_on_hexes:
        has_borders = any(row.borders for row in rules.inputs.of(BoardTile))
        borders = "the Board tab lists their borders" if has_borders else "all are neighbours"
        yield f"The tiles are named territories, and {borders}."
    if any(row.where != "anywhere" for row in (*rules.claims, *rules.stakes)):
        yield "With no land, you count as next to every tile, so nobody is ever out."


def _start(rules: TurnRules) -> Iterator[str]:
    settings = rules.inputs.at(0).settings
    yield from shared.draft(rules.inputs, settings.starting_tiles)
    if settings.capitals and settings.starting_tiles != 0 and not is_typed(rules.inputs):
        yield "Your first pick becomes a Capital."


def _texts(rules: TurnRules) -> Iterator[str]:
    for row in rules.inputs.of(Terrain):
        if row.text and not row.army:
            yield f"{row.feature}: {as_sentences(row.text)}"
    for tile, its_row in rules.inputs.tiles.items():
        if its_row.text:
            yield f"{place_name(rules.inputs, tile)}: {as_sentences(its_row.text)}"


def _effects(rules: TurnRules, row: Terrain) -> Iterator[str]:
    if row.safe:
        yield "its tile cannot be taken"
    if row.defender_points and row.defender_points.number and not row.army:
        yield f"whoever defends its tile adds {row.defender_points} army points"


class _Briefing(Briefing):
    def report(self) -> dict[str, Any]:
        return {"features": {tile: site.features for tile, site in self.turn.ground.sites.items()}}

    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        yield "You hold", places(self.inputs, self.turn.held(player)) or "No tiles."
        texts = list(self._texts_of(self.turn.held(player), says_where=True))
        if texts[_MOST_TEXTS:]:
            texts[_MOST_TEXTS:] = ["The Rules tab has the rest."]
        yield from labelled("Your places", texts)

    def of_game(self, player: PlayerId, prospect: Prospect) -> Iterator[Labelled]:
        """The place's Text and, since that or a mission may speak of it, who defends."""
        match, stake = prospect.match, prospect.match.pairing.stake
        if not match.pairing.is_a_game:
            return
        texts = list(self._texts_of([stake])) if stake and stake in self.inputs.tiles else []
        game = Game(match.players, (), stake, pairing=match.pairing if match.is_issued else None)
        if (texts or match.mission) and (role := self.turn.reach.conditions.role(player, game)):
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
            where = f", on {places(self.inputs, those)}" if says_where else ""
            yield f"{feature}{where}: {as_sentences(ground.row(feature).text)}"


@wording_of.register
def _capital_founded(fact: CapitalFounded, event: Event) -> Wording:
    return personal(f"{place(fact.tile)} is {whose(event.players[0])} Capital.")


@wording_of.register
def _win_at_reached(fact: WinAtReached, event: Event) -> Wording:
    return news(f"The winning score, {fact.score}, was reached, so the campaign ended.")


MECHANISM = Mechanism(SETTINGS, _chapters, _effects, _Briefing, COLUMNS)
