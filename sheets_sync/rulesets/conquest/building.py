"""C13: building on the map, and buying things off it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from rules.conquest.building import Bought, BuildTried
from rules.conquest.earnings import stocks_given
from rules.conquest.inputs import SCORE, Award, ConquestInputs, Earning, Terrain
from rules.conquest.state import Razed, Renamed
from rules.events import Event
from rules.rows import PlayerId, Tile
from rules.words import grouped, listed, to_roll
from sheets_sync.drawing.blocks import Labelled, labelled
from sheets_sync.rulesets.conquest.cells import NEEDS, SPENDING
from sheets_sync.rulesets.conquest.earnings import quantities
from sheets_sync.rulesets.conquest.mechanism import Briefing, Mechanism, TurnRules
from sheets_sync.rulesets.contract import Chapters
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


COLUMNS = (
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
        SPENDING,
        "The price of something off the map, such as 50 gold. Use a row for each.",
        ("Spent",),
        is_used=lambda context: bool(context.spellings.get("stock")),
        is_purchase=True,
        width=90,
    ),
    SPEND_ON,
)
SETTINGS = (
    Setting("Build roll", NEEDS, "What the dice must reach to build. Blank: no roll.", "C13"),
    Setting(
        "Captured buildings",
        kinds.choice("stay", "razed", raze="razed", destroyed="razed", kept="stay"),
        "What becomes of what was built on a tile when it is taken.",
        "C13",
    ),
)


def _chapters(rules: TurnRules) -> Chapters:
    return {"Building and spending": _building(rules)}


def _building(rules: TurnRules) -> Iterator[str]:
    if rules.buildings:
        yield from (f"{row.feature} costs {row.price} to build." for row in rules.buildings)
        yield from _building_rules(rules)
    if stocks := _to_spend(rules.inputs, rules.earnings):
        yield (
            f"To spend {listed(sorted(stocks), 'or')} on something off the map, fill in Spend "
            "and Spend on, on Orders."
        )


def _to_spend(inputs: ConquestInputs, in_force: Sequence[Earning]) -> set[str]:
    """The stocks that buy things, which those that only count towards a title do not."""
    for_titles = {row.most for row in inputs.of(Award)}
    for_titles -= {row.gives for row in in_force if not row.tally_on}
    return set(stocks_given(inputs)) - for_titles - {SCORE}


def _building_rules(rules: TurnRules) -> Iterator[str]:
    settings = rules.settings
    yield (
        "To build on a tile that you hold, fill in Build and Build on, on Orders. You build "
        "before you spend any claims on tiles."
    )
    if settings.build_roll:
        yield f"Building needs {rules.needs(settings.build_roll)}. You pay even if it fails."
    for group, rows in grouped(rules.buildings, lambda row: row.group.casefold()).items():
        if group and len(rows) > 1:
            features = listed(row.feature for row in rows)
            yield f"A tile can have only one of {features}: the new replaces the old."
    is_razed = settings.captured_buildings == "razed"
    yield f"When a tile is taken, what was built on it {'is razed' if is_razed else 'stays'}."


class _Briefing(Briefing):
    def of_player(self, player: PlayerId) -> list[Labelled]:
        return labelled("You can build", self._buildings(player))

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        for row in self._buildable:
            options = tile_options(
                self.inputs, "build_on", self._sites(player, row), build=row.feature
            )
            if options:
                yield Choice(f"{row.feature}, for {row.price}. Build it on", options)
        if _to_spend(self.inputs, self.turn.earnings.rows):
            yield Choice("Off the map", [Option("Buy something", {}, ("spend", "spend_on"))])

    def orders(self) -> Iterator[str]:
        if self._buildable:
            yield "Build and Build on: what to build and where, with a row for each."

    def _buildings(self, player: PlayerId) -> Iterator[str]:
        held, settings = self.turn.held(player), self.settings
        roll = ""
        if settings.build_roll:
            roll = f" and {to_roll(settings.build_roll, settings.dice_count)}"
        for row in self._buildable:
            if sites := self._sites(player, row):
                where = places(self.inputs, sites, "or")
                where = "any tile of yours" if len(sites) == len(held) > 1 else where
                yield f"{row.feature}, for {row.price}{roll}, on {where}"

    def _sites(self, player: PlayerId, row: Terrain) -> list[Tile]:
        sites = self.turn.ground.sites
        return [tile for tile in self.turn.held(player) if row.feature not in sites[tile].features]

    @cached_property
    def _buildable(self) -> Sequence[Terrain]:
        return [row for row in self.inputs.of(Terrain) if row.can_be_built]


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
def _renamed(fact: Renamed, event: Event) -> Wording:
    fate = f"is now called {fact.new}" if fact.new else "is gone"
    return news(f"The {fact.kind} {fact.old} {fate}.")


@wording_of.register
def _razed(fact: Razed, event: Event) -> Wording:
    return news(f"{doer(*event.players)} razed the {listed(fact.features)} on {place(fact.tile)}.")


@wording_of.register
def _bought(fact: Bought, event: Event) -> Wording:
    outcome = fact.outcome
    cost = quantities({stock: -change for stock, change in outcome.changes.items()})
    item = f" on {outcome.item}" if outcome.item else ""
    left = in_log(f", leaving {quantities(outcome.totals)}")
    return news(f"{who(outcome.player)} spent {cost}{item}{left}.")


MECHANISM = Mechanism(SETTINGS, _chapters, briefing=_Briefing, columns=COLUMNS)
