"""M1–M7: armies that march on the map."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from rules.conquest.banners import Disbanded, Raised, Relocated, Withdrew
from rules.conquest.inputs import FORTIFY, HOLD, MARCHES, NO_ENTRY, Settings
from rules.conquest.marches import Journey, Ways, banner_orders
from rules.conquest.state import Banner
from rules.conquest.tables import Amount, Terrain
from rules.dice import rolled
from rules.events import Event
from rules.rows import PlayerId, Tile
from rules.words import counted, grouped, listed
from sheets_sync.base import limits
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.gifts import DICE, MOST_BANNERS_TYPED
from sheets_sync.rulesets.conquest.mechanism import POINTS, Mechanism, Schema, Turn, pairs_by
from sheets_sync.rulesets.facts import Wording, news, personal, wording_of
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.territory.tabs import SINGLE_FACES
from sheets_sync.rulesets.territory.views import places
from sheets_sync.rulesets.views import Choice, Option, tile_options
from sheets_sync.rulesets.wording import agreeing, in_log, place, roll_told, who, whose
from sheets_sync.schema import kinds, numbers
from sheets_sync.schema.declarations import Column, Context, Kind, Setting
from sheets_sync.schema.places import TILE, TILES, tile_or_word
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted

_LONGEST_MOVE = 10
_MOST_MOVE_DICE = 3
_MOST_SHOWN = 12
_MARCH_WORDS = {
    **dict.fromkeys(("hold", "stay", "stay put", "wait", "halt", "hold position"), HOLD),
    **dict.fromkeys(("fortify", "dig in", "entrench"), FORTIFY),
}


def _move_to(value: Value, context: Context) -> Tile:
    text = as_text(value)
    if goal := tile_or_word(text, _MARCH_WORDS, context):
        return goal
    unknown = context.tiles.unknown(text, context.suggestions)
    advice = f"{unknown.remedy} Name only where the banner should end up, or type hold or fortify."
    raise Unreadable(unknown.message, advice)


def _move(value: Value, _: Context) -> int | str:
    """M3: steps, or dice."""
    text = fold(as_text(value)).removesuffix(" steps")
    if not DICE.search(text):
        return numbers.whole(value, 0, _LONGEST_MOVE, {"step": 1})
    dice = DICE.fullmatch(text)
    count, sides = (int(dice["count"] or 1), int(dice["sides"])) if dice else (0, 0)
    if not (1 <= count <= _MOST_MOVE_DICE and 2 <= sides <= 6):
        remedy = f"Type up to {_MOST_MOVE_DICE} dice of 2 to 6 sides, such as D3, D6 or 2D6."
        raise Unreadable(f"{quoted(value)} cannot be rolled for a march (M3).", remedy)
    return str(Amount(1, dice=count, sides=sides))


def _move_faces(value: Value, context: Context) -> tuple[int, ...]:
    dice = Settings(move=context.settings.get("move", 1)).move_dice
    count, sides = dice or (1, 6)
    rolled = numbers.faces(value, in_pairs=count == 2)
    if max(rolled) > sides:
        message = f"{quoted(value)} cannot be rolled for Move, which is on a D{sides} (M3)."
        raise Unreadable(message, f"Type each face, 1 to {sides}, with spaces between.")
    return rolled


_MOVE = Kind(f"0 to {_LONGEST_MOVE}, or dice such as D3 or 2D6", _move, reads_zero=True)
_SETTINGS = (
    Setting(
        "Banners", kinds.whole(0, MOST_BANNERS_TYPED), "How many banners each player has.", "M1"
    ),
    Setting(
        "Tiles per banner",
        kinds.whole_or_blank(1, limits.TILES),
        "A player has one more banner for every so many tiles. Blank: none more.",
        "M1",
    ),
    Setting(
        "Without an order",
        kinds.choice("hold", "advance", stay="hold"),
        "What a banner does if it has no order. advance heads for the nearest tile to take.",
        "M2",
    ),
    Setting("Move", _MOVE, "How many steps a banner marches in a turn.", "M3"),
    Setting(
        "Tiles defend themselves",
        kinds.YES_NO,
        "Whether a tile's holder fights for it even with no banner there.",
        "M4",
    ),
    Setting(
        "Support points",
        POINTS,
        "Extra army size for each further banner in a battle, or beside it.",
        "M5",
    ),
    Setting("Fortify points", POINTS, "Extra army size for a banner that is fortified.", "M5"),
    Setting(
        "Beaten banners",
        kinds.choice("fall back", "scatter", retreat="fall back"),
        "fall back: to a tile nearby. scatter: off the map, to be raised again at home.",
        "M7",
    ),
)
_ORDERS = (
    Column(
        "Banner",
        kinds.whole(1, 9999, {"banner": 1}),
        "Which of your banners is to move. Blank: 1. Use a row for each.",
        ("Banner number", "Banner no"),
        is_used=pairs_by("banners"),
        width=70,
    ),
    Column(
        "Move to",
        TILE._replace(takes="a tile, hold or fortify", read=_move_to),
        "Where the banner heads as the next turn opens; or hold, or fortify.",
        ("Move", "March to", "March", "Destination"),
        is_used=pairs_by("banners"),
    ),
    Column(
        "Retreat to",
        TILES,
        "Where your beaten banners fall back as this turn closes, first choice first.",
        ("Retreat", "Fall back to"),
        is_used=pairs_by("banners"),
        width=130,
    ),
)
_ENTRY = Column(
    "Entry",
    kinds.whole_or_blank(1, 99)._replace(as_text=True),
    "What a banner must roll on a D6 to march onto the tile. Blank: no roll. 7: never.",
    width=65,
)
_ROLLS = {"move": Kind("faces", _move_faces), "entry": SINGLE_FACES}


class Banners(Mechanism):
    schema = Schema(_SETTINGS, {"Orders": _ORDERS, "Terrain": [_ENTRY]}, rolls=_ROLLS)

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn)
        self._next_turn, self._orders = turn.next_if(MARCHES), banner_orders(turn.inputs)
        self._next_settings = (self._next_turn or turn).settings
        self._battles = {pairing.stake for pairing in self.state.pairings if pairing.is_a_game}
        in_order = sorted(self.state.banners.values(), key=lambda banner: banner.number)
        self._banners = grouped(in_order, lambda banner: banner.player)

    def chapters(self) -> dict[str, Iterable[str]]:
        if not self.turn.has_banners:
            return {}
        chapters = {"Banners": _marching, "Battles": _battles, "Army size": _army_size}
        return {heading: sentences(self.settings) for heading, sentences in chapters.items()}

    def effects(self, row: Terrain) -> Iterator[str]:
        if row.entry and self.turn.has_banners:
            roll = f"a banner needs {row.entry}+ on a D6 to enter, or it stops"
            yield "no banner can enter" if row.entry >= NO_ENTRY else roll

    def report(self) -> dict[str, Any]:
        banners = [
            {"player": each.name, "number": number, "tile": tile, "fortified": fortified}
            for each in self.roster
            for _, number, tile, fortified, _ in self._banners[each.id]
        ]
        return {"banners": banners}

    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        banners = self._banners[player]
        for banner in banners[:_MOST_SHOWN]:
            yield from labelled(f"Banner {banner.number}", self._prospects(banner))
        if rest := banners[_MOST_SHOWN:]:
            yield "More banners", listed(f"{banner.number} at {banner.tile}" for banner in rest)

    def plans(self, player: PlayerId) -> Iterator[str]:
        """What each banner will do in the next march, unless it is given another order."""
        if not self._next_turn:
            return
        advances = self._next_settings.without_an_order == "advance"
        unordered = "advances on the nearest tile to take" if advances else "stays where it is"
        for banner in self._banners[player][:_MOST_SHOWN]:
            order, deed = self._orders.get(banner.key), f"has no order, so it {unordered}"
            if order and order.move_to:
                heading = f"heads for {place_name(self.inputs, order.move_to)}"
                deed = {HOLD: "holds", FORTIFY: "fortifies"}.get(order.move_to, heading)
            yield f"Banner {banner.number} {deed}."

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        if not self._next_turn:
            return
        words = {"Hold": HOLD} | (
            {"Fortify": FORTIFY} if self._next_settings.fortify_points else {}
        )
        for banner in self._banners[player][:_MOST_SHOWN]:
            number, sites = banner.number, self.turn.ground.sites
            goals = (t for t in self._ways.within_a_march(banner) if sites[t].entry != NO_ENTRY)
            marches = tile_options(self.inputs, "move_to", goals, banner=number)
            stays = [Option(word, {"banner": number, "move_to": words[word]}) for word in words]
            label = f"Where banner {number} marches from {place_name(self.inputs, banner.tile)}"
            yield Choice(label, marches, stays)

    def beyond_the_result(self, fixture: Fixture) -> Iterator[str]:
        if self.turn.has_banners and self.settings.beaten_banners != "scatter":
            yield "massacre"

    def orders(self) -> Iterator[str]:
        if self._next_turn:
            yield "Banner and Move to: a tile to head for, hold or fortify, with a row for each."

    @cached_property
    def _ways(self) -> Ways:
        return Ways(self._next_turn or self.turn)

    def _prospects(self, banner: Banner) -> Iterator[str]:
        """Where the banner is, and where it could go."""
        fortified = ", fortified" if banner.fortified else ""
        in_battle = ", in battle" if banner.tile in self._battles else ""
        yield f"At {place_name(self.inputs, banner.tile)}{fortified}{in_battle}."
        goals = self._ways.within_a_march(banner) if self._next_turn else []
        if goals and self._next_settings.move_dice:
            yield f"It rolls {self._next_settings.move} for its steps."
        by_entry = grouped(goals, lambda tile: self.turn.ground.sites[tile].entry or 0)
        for entry, tiles in sorted(by_entry.items()):
            lead = f"On a roll of {entry}+, it can enter" if entry else "It can march to"
            yield f"{lead} {places(self.inputs, tiles, 'or')}."


def _marching(settings: Settings) -> Iterator[str]:
    tiles = settings.tiles_per_banner
    more = f", and one more for every {counted(tiles, 'tile')} that you hold" if tiles else ""
    yield f"A banner is an army on the map. You have {counted(settings.banners, 'banner')}{more}."
    yield "New banners are raised at home: your Capital, or else your first tile, or your side's."
    steps = (
        f"{settings.move} steps" if settings.move_dice else counted(settings.longest_march, "step")
    )
    yield (
        f"As a turn opens, all banners march at once, up to {steps} by the shortest way. One that "
        "meets an enemy banner stops."
    )
    words = "a tile, hold or fortify" if settings.fortify_points else "a tile or hold"
    yield (
        "To order the next march, add a row on Orders for each banner, with its number under "
        f"Banner, and {words} under Move to."
    )
    advances = settings.without_an_order == "advance"
    deed = "heads for the nearest tile that it could take" if advances else "stays where it is"
    yield f"A banner with no order {deed}."


def _battles(settings: Settings) -> Iterator[str]:
    yield "Where enemy banners share a tile, their players fight one game for it."
    if settings.tiles_defend_themselves:
        yield "A tile's holder always defends it, even with no banner there."
    yield "A banner that meets nobody on an open or enemy tile tries for it without a game."
    yield "If the winner's side does not hold the tile, they try for it, whoever holds it."
    if settings.beaten_banners == "scatter":
        yield "Beaten banners leave the map, and are raised again at home."
        yield "After a draw, all but the holder's side fall back."
    else:
        yield "Beaten banners fall back. After a draw, all but the holder's side do."
        yield "If Results says that it was a Massacre, they are raised again at home instead."
    yield (
        "A banner falls back to a neighbouring tile of its side's that has no enemy banner: your "
        "Retreat to on Orders, or else the nearest to home. With none, it is raised again at home."
    )
    if settings.unplayed_game not in ("lapses", "draw"):
        yield "The tile's holder is the defender. Their first enemy in the order is the challenger."
    if settings.unplayed_game in ("defender wins", "roll off"):
        yield "An unfought battle that has no defender lapses."
    if settings.unplayed_game in ("lapses", "defender wins", "roll off"):
        yield "If a battle lapses, the banners stay. If it lapses twice, they part."


def _army_size(settings: Settings) -> Iterator[str]:
    if settings.support_points:
        yield (
            f"In a battle you get {settings.support_points} points more for each further banner of "
            "yours there, and for each of your side's next to it that has no battle of its own."
        )
    if settings.fortify_points:
        yield (
            f"You get {settings.fortify_points} points more if a banner of yours there is "
            "fortified. A banner fortifies on a tile with no battle, until it leaves."
        )


@wording_of.register
def _mustered(fact: Raised | Disbanded, event: Event) -> Wording:
    player, allowance = who(*event.players), counted(fact.allowance, "banner")
    banners = f"{'banners' if fact.numbers[1:] else 'banner'} {listed(fact.numbers, most=12)}"
    if isinstance(fact, Raised):
        raised = f"raised {banners} at {place(fact.home)}"
        return personal(f"{player} may have {allowance}, and {raised}.")
    may = f"may now have only {allowance}" if fact.allowance else "can have no banners this turn"
    return personal(f"{player} {may}, and so lost {banners}.")


@wording_of.register
def _march_ended(journey: Journey, event: Event) -> Wording:
    tile = place(journey.banner.tile)
    banner = f"{whose(journey.banner.player)} banner {journey.banner.number}"
    if journey.goal == FORTIFY and journey.banner.fortified:
        return personal(f"{banner} is fortified on {tile}.")
    if journey.goal == FORTIFY:
        return personal(f"{banner} could not fortify, as there is a battle on {tile}.")
    if journey.goal in (HOLD, journey.start):
        return personal(f"{banner} held on {tile}.")
    deed = f"stayed on {tile}"
    if journey.passed:
        deed = f"marched {' → '.join(map(place, (journey.start, *journey.passed)))}"
    goal = place(journey.goal) if journey.goal_may_be_told else "its goal"
    if journey.stop == "out of steps":
        deed += f", on its way to {goal}"
    elif journey.stop != "arrived":
        deed += f", short of {goal}"
    return personal(" ".join([f"{banner} {deed}.", *_on_the_way(journey)]))


def _on_the_way(journey: Journey) -> Iterator[str]:
    """A banner's Move and Entry rolls, and why it stopped."""
    if journey.move:
        yield f"It rolled {rolled([journey.move])} to move."
    for tile, needs, roll in journey.entries:
        yield f"It rolled to enter {place(tile)}.{roll_told(roll, needs)}"
    if enemy := journey.met:
        earlier = f"{who(enemy)} {agreeing([enemy], 'is', 'are')} earlier in the order"
        yield f"{whose(enemy)} banner was coming the other way, and {earlier}."
    elif journey.stop == "enemy":
        yield "An enemy banner stopped it there."
    elif journey.stop == "no way":
        yield "There was no way there."


@wording_of.register
def _withdrew(fact: Withdrew, event: Event) -> Wording:
    fell = fact.outcome
    banner, start = f"{whose(fell.player)} banner {fell.number}", place(fell.start)
    why = {
        "drawn": in_log(" after the draw"),
        "unfought": ", as its battle was unfought for a second turn",
        "massacred": " after the massacre",
    }.get(fact.why, in_log(" after the defeat"))
    if fell.end:
        return personal(f"{banner} fell back from {start} to {place(fell.end)}{why}.")
    cornered = "" if fact.why in ("massacred", "scattered") else " had nowhere to go, and"
    return personal(f"{banner}{cornered} was driven off the map at {start}{why}.")


@wording_of.register
def _relocated(fact: Relocated, event: Event) -> Wording:
    banner = f"{whose(fact.banner.player)} banner {fact.banner.number}"
    tile = place(fact.banner.tile)
    if fact.banner.came_from:
        return news(f"{banner} is on {tile} all the same, as that march had been announced.")
    deed = "is raised again at" if fact.was_raised_again else "stands on"
    return news(f"After the correction, {banner} {deed} {tile}. The pairings stay as announced.")
