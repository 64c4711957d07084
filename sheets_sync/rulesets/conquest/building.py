"""C13: building on the map, and buying things off it."""

from collections.abc import Iterable, Iterator, Sequence

from rules.conquest.building import BuildTried, Renamed
from rules.conquest.claims import Razed
from rules.conquest.inputs import CLAIMS, SCORE
from rules.conquest.state import StocksChanged
from rules.conquest.tables import Terrain, stocks_given
from rules.conquest.tallies import Award
from rules.events import Event
from rules.rows import PlayerId, Tile
from rules.words import grouped, listed
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.claims import CAPTURE_FACES
from sheets_sync.rulesets.conquest.gifts import quantities, quantity
from sheets_sync.rulesets.conquest.mechanism import NEEDS, Mechanism, Schema, Turn
from sheets_sync.rulesets.facts import Wording, news, wording_of
from sheets_sync.rulesets.territory.views import places
from sheets_sync.rulesets.views import Choice, Option, tile_options
from sheets_sync.rulesets.wording import doer, in_full, in_log, place, roll_told, who
from sheets_sync.schema import kinds
from sheets_sync.schema.common_tabs import SPEND_ON
from sheets_sync.schema.declarations import Column, Context, Setting
from sheets_sync.schema.places import FEATURE, TILE


def _has_buildings(context: Context) -> bool:
    return any(row.price for row in context.rows(Terrain))


_ORDERS = (
    Column(
        "Build",
        FEATURE,
        "A feature that has a Price on Terrain. Use a row for each.",
        ("Building",),
        is_used=_has_buildings,
        is_purchase=True,
    ),
    Column(
        "Build on",
        TILE,
        "The tile to build on, which you must hold.",
        ("Build at", "Build where"),
        is_used=_has_buildings,
        is_purchase=True,
    ),
    Column(
        "Spend",
        quantity(1),
        "The price of something off the map, such as 50 gold. Use a row for each.",
        ("Spent",),
        is_used=lambda context: bool(context.spellings.get("stock")),
        is_purchase=True,
        width=90,
    ),
    SPEND_ON,
)
_PRICE = Column(
    "Price",
    quantity(0, CLAIMS),
    "What it costs to build, such as 1 claim or 100 gold. Blank: it cannot be built.",
    width=90,
)
_SETTINGS = (
    Setting("Build roll", NEEDS, "What the dice must reach to build. Blank: no roll.", "C13"),
    Setting(
        "Captured buildings",
        kinds.choice("stay", "razed", raze="razed", destroyed="razed", kept="stay"),
        "What becomes of what was built on a tile when it is taken.",
        "C13",
    ),
)


class Building(Mechanism):
    schema = Schema(
        _SETTINGS, {"Orders": _ORDERS, "Terrain": [_PRICE]}, rolls={"build": CAPTURE_FACES}
    )

    def chapters(self) -> dict[str, Iterable[str]]:
        sentences = list(_building(self.turn)) if self.turn.buildings else []
        if stocks := listed(self._stocks_to_spend(), "or"):
            how = "fill in Spend and Spend on, on Orders"
            sentences.append(f"To spend {stocks} on something off the map, {how}.")
        return {"Building and spending": sentences}

    def of_player(self, player: PlayerId) -> list[Labelled]:
        lines, held, needs = [], self.turn.held(player), self.settings.build_roll
        roll = f" and {self.turn.needs(needs)}" if needs else ""
        for row, sites in self._sites(held):
            is_anywhere = len(sites) == len(held) > 1
            where = "any tile of yours" if is_anywhere else places(self.inputs, sites, "or")
            lines.append(f"{row.feature}, for {row.price}{roll}, on {where}")
        return labelled("You can build", lines)

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        for row, sites in self._sites(self.turn.held(player)):
            options = tile_options(self.inputs, "build_on", sites, build=row.feature)
            yield Choice(f"{row.feature}, for {row.price}. Build it on", options)
        if self._stocks_to_spend():
            yield Choice("Off the map", [Option("Buy something", {}, ("spend", "spend_on"))])

    def orders(self) -> Iterator[str]:
        if self.turn.buildings:
            yield "Build and Build on: what to build and where, with a row for each."

    def _sites(self, held: Sequence[Tile]) -> Iterator[tuple[Terrain, list[Tile]]]:
        """Each building that some of these tiles lack, with those tiles."""
        sites = self.turn.ground.sites
        for row in self.turn.buildings:
            if lacking := [tile for tile in held if row.feature not in sites[tile].features]:
                yield row, lacking

    def _stocks_to_spend(self) -> list[str]:
        """The stocks that buy things, which those that only count towards a title do not."""
        for_titles = {row.most for row in self.inputs.of(Award)}
        for_titles -= {row.gives for row in self.turn.earning_rows if not row.tally_on}
        return sorted(set(stocks_given(self.inputs)) - for_titles - {SCORE})


def _building(turn: Turn) -> Iterator[str]:
    yield from (f"{row.feature} costs {row.price} to build." for row in turn.buildings)
    yield (
        "To build on a tile that you hold, fill in Build and Build on, on Orders. You build "
        "before you spend any claims on tiles."
    )
    if needs := turn.settings.build_roll:
        yield f"Building needs {turn.needs(needs)}. You pay even if it fails."
    for group, rows in grouped(turn.buildings, lambda row: row.group.casefold()).items():
        if group and len(rows) > 1:
            features = listed(row.feature for row in rows)
            yield f"A tile can have only one of {features}: the new replaces the old."
    is_razed = turn.settings.captured_buildings == "razed"
    yield f"When a tile is taken, what was built on it {'is razed' if is_razed else 'stays'}."


@wording_of.register
def _build_tried(fact: BuildTried, event: Event) -> Wording:
    (player,), what = event.players, f"the {fact.feature} on {place(fact.tile)}"
    roll = roll_told(event.rolls[0], fact.needs) if fact.needs else ""
    if not fact.outcome:
        return news(f"{who(player)} paid {fact.price}, but failed to build {what}.{roll}")
    instead = f", in place of the {listed(fact.outcome.replaces)}" if fact.outcome.replaces else ""
    price = in_log(f", for {fact.price}", player)
    return news(f"{who(player)} built {what}{in_full(instead)}{price}.{roll}")


@wording_of.register
def _told(fact: Renamed | Razed | StocksChanged, event: Event) -> Wording:
    match fact:
        case Renamed():
            fate = f"is now called {fact.new}" if fact.new else "is gone"
            return news(f"The {fact.kind} {fact.old} {fate}.")
        case Razed():
            what = f"the {listed(fact.features)} on {place(fact.tile)}"
            return news(f"{doer(*event.players)} razed {what}.")
        case StocksChanged():
            cost = quantities({stock: -change for stock, change in fact.changes.items()})
            item = f" on {fact.item}" if fact.item else ""
            left = in_log(f", leaving {quantities(fact.totals)}")
            return news(f"{who(fact.player)} spent {cost}{item}{left}.")
