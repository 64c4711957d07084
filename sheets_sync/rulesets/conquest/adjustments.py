"""C21, C22: giving up land, and the organiser's Adjustments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from rules.conquest import adjustments as rule
from rules.conquest.banners import MOST_BANNERS, BannerPlaced
from rules.conquest.inputs import ARMY_POINTS, BANNERS, CLAIMS, EVERYONE, NOT_STOCKS, TILES
from rules.conquest.state import Built, StocksChanged
from rules.conquest.tables import Giver
from rules.events import Event
from rules.rows import Player, PlayerId, Quantity, Tile
from rules.words import counted, listed
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.gifts import MOST_STOCK, quantity
from sheets_sync.rulesets.conquest.mechanism import Mechanism, Schema
from sheets_sync.rulesets.facts import Wording, news, personal, wording_of
from sheets_sync.rulesets.territory.tabs import GIVE_TILE_HELP
from sheets_sync.rulesets.territory.views import places as places_in_words
from sheets_sync.rulesets.views import Choice, tile_options
from sheets_sync.rulesets.wording import doer, if_several, in_log, place, who, whose
from sheets_sync.schema import common_tabs, numbers, people, places
from sheets_sync.schema.declarations import Column, Context, Kind
from sheets_sync.schema.names import read_list
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, suggestion

_ALL = ("all", "everyone", "everybody", "all players")
_BEFORE_THE_TILE = re.compile(r" (?:on|at|in|to|from) ", re.IGNORECASE)
_BANNER_TO = re.compile(
    r"(?:banner ?)?#?(\d+) ?(?:to |on |at |-+>|→|:) ?(.+)|to (.+)", re.IGNORECASE
)
_GIVING_UP = (
    "Tiles that you must give up go as the turn closes, after the claims. They become open, and "
    "keep their features.",
    "To choose, list them under Give up on Orders. Otherwise those that score least go.",
    "You never give up a Safe tile, or one that you took in that turn. What you cannot give up "
    "then, you do not owe.",
)


def _recipients(value: Value, context: Context) -> PlayerId | None:
    """One player. Several, a side or all go into the row's `group` instead."""
    seated = [row for row in context.setup_rows if isinstance(row, Player)]
    sides = {fold(player.side_name or player.side): player.side for player in seated}
    groups = dict.fromkeys(_ALL, EVERYONE) | sides

    def find(typed: str) -> str | None:
        return context.players.find(typed) or groups.get(fold(typed))

    def unknown(typed: str) -> Unreadable:
        fault = context.players.unknown(typed, context.suggestions)
        teams = (player.side_name or player.side for player in seated if player.side != player.id)
        return Unreadable(fault.message, suggestion(typed, teams, fault.remedy))

    named = tuple(dict.fromkeys(read_list(value, find, unknown)))
    players = {player.id for player in seated}.intersection(named)
    context.mentioned.update(players)
    if len(named) == 1 and context.players.find(as_text(value)):
        return named[0]
    context.row["group"] = named
    return None


def _feature_on_a_tile(value: Value, context: Context) -> tuple[str, Tile]:
    """From "Fort on C4". Either name may itself have such a word in it."""
    text, fault = as_text(value), None
    for gap in _BEFORE_THE_TILE.finditer(text):
        try:
            feature = places.FEATURE.read(text[: gap.start()], context)
            return feature, places.TILE.read(text[gap.end() :], context)
        except Unreadable as this_fault:
            fault = fault or this_fault
    message = f"{quoted(value)} does not name both a feature and a tile."
    raise fault or Unreadable(message, "Type them like this: Fort on C4.")


def _banner_to_a_tile(value: Value, context: Context) -> tuple[int, Tile]:
    """From "2 to C4", or from "C4" for banner 1."""
    text = as_text(value)
    parts = None if context.tiles.find(text) else _BANNER_TO.fullmatch(text)
    if not parts:
        return 1, places.TILE.read(value, context)
    number = numbers.whole(parts[1] or 1, 1, MOST_BANNERS)
    return number, places.TILE.read(parts[2] or parts[3], context)


_FEATURE_ON_A_TILE = Kind("a feature on a tile", _feature_on_a_tile)
_TAB = common_tabs.adjustments_tab(
    {
        "give tile": places.TILE,
        "add": quantity(-MOST_STOCK, CLAIMS, ARMY_POINTS, BANNERS),
        "add feature": _FEATURE_ON_A_TILE,
        "remove feature": _FEATURE_ON_A_TILE,
        "move banner": Kind("a banner to a tile", _banner_to_a_tile),
    },
    f"{GIVE_TILE_HELP} add: -50 gold, or claims, army points or banners for the next turn. add "
    "feature, remove feature: Fort on C4, with no Player. move banner: 2 to C4.",
    people.PLAYER._replace(takes="players, a side or all", read=_recipients),
    give="give tile",
)
_GIVE_UP = Column(
    "Give up",
    places.TILES,
    "The tiles to lose first, if you must give any up in this turn.",
    ("Give up tiles", "Abandon"),
    is_a_wish_list=True,
    width=130,
)


class Adjustments(Mechanism):
    schema = Schema(columns={"Orders": [_GIVE_UP]}, tabs=[_TAB])

    def chapters(self) -> dict[str, Iterable[str]]:
        return {"Giving up land": _GIVING_UP if self._land_can_be_lost else ()}

    def of_player(self, player: PlayerId) -> Iterable[Labelled]:
        return labelled("Give up", self.plans(player))

    def plans(self, player: PlayerId) -> Iterator[str]:
        owed = self._owed(player)
        if owed and (tiles := rule.to_give_up(self.turn, player)[:owed]):
            named = places_in_words(self.inputs, tiles)
            yield f"You owe {counted(owed, 'tile')}. As the map stands, you give up {named}."

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        if not self._owed(player):
            return
        tiles = rule.to_give_up(self.turn, player)
        if len(tiles) > self._owed(player):
            note = "You can send several tiles to give up: the latest goes first."
            options = tile_options(self.inputs, "give_up", tiles)
            yield Choice("The tile to give up", options, note=note)

    def orders(self) -> Iterator[str]:
        if self._land_can_be_lost:
            yield "Give up: the tiles that you would lose first, if you must give any up."

    def _owed(self, player: PlayerId) -> int:
        if not self._land_can_be_lost:
            return 0
        return self._owed_for_games[player] + rule.tiles_owed(self.turn, player)

    @cached_property
    def _land_can_be_lost(self) -> bool:
        return any(row.gives == TILES for row in self.inputs.of(Giver))

    @cached_property
    def _owed_for_games(self) -> Counter[PlayerId]:
        """What the games that have been reported call for, before any dice."""
        earnings, owed = self.turn.earnings, Counter[PlayerId]()
        for due in (due for game in self.turn.reported.games for due in earnings.for_game(game)):
            if due.row.gives == TILES:
                owed[due.player] -= int(due.row.amount.number) * len(due.occasions)
        return owed


@wording_of.register
def _told(fact: rule.GaveUp | rule.NothingToGiveUp, event: Event) -> Wording:
    if isinstance(fact, rule.GaveUp):
        is_open = f"{if_several('are', 'is')} now open"
        return news(f"{doer(*event.players)} gave up {place(fact.tile)}, which {is_open}.")
    let_off = f"owed {counted(fact.tiles, 'tile')} more, but had none that could be given up"
    return personal(f"{who(*event.players)} {let_off}.")


@wording_of.register
def _adjusted(fact: rule.Adjusted, event: Event) -> Wording:
    match fact.outcome:
        case BannerPlaced(banner):
            deed = f"put {whose(banner.player)} banner {banner.number} on {place(banner.tile)}"
        case Built(_, tile, feature, replaces):
            instead = f", in place of {listed(replaces)}" if replaces else ""
            deed = f"added {feature} to {place(tile)}{instead}"
        case rule.FeatureRemoved(tile, feature):
            deed = f"removed {feature} from {place(tile)}"
        case _:
            deed = _added(fact, event)
    return news(f"The organiser {deed}{fact.row.because}.")


def _added(fact: rule.Adjusted, event: Event) -> str:
    change, players = fact.row.value, who(*event.players)
    assert isinstance(change, Quantity)
    amount = f"{Quantity(abs(change.amount), change.of)}"
    if event.players[1:]:
        amount += " each"
    deed = f"took {amount} from {players}" if change.amount < 0 else f"gave {amount} to {players}"
    if isinstance(fact.outcome, StocksChanged):
        return deed + in_log(f", making {Quantity(fact.outcome.totals[change.of], change.of)}")
    return f"{deed}, for turn {event.turn + 1}" if change.of in NOT_STOCKS else deed
