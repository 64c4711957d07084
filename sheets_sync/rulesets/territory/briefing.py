"""What a player is shown of tiles and their odds, and of a live draft (J15)."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rules.rows import PASS, PlayerId, Tile
from rules.territory.draft import picks_to_come
from rules.territory.inputs import TerritoryInputs
from rules.territory.picks import DraftPlan
from rules.territory.reach import Target
from rules.territory.state import TerritoryState
from rules.words import counted, grouped, listed, to_roll
from sheets_sync.drawing.blocks import Block, Line
from sheets_sync.rulesets.news import place_name
from sheets_sync.rulesets.views import Choice, Option, tile_options

_MOST_PLACES = 20
"""In one list. The rest are counted."""
_MOST_LINES = 8
_MOST_AHEAD = 4
_MOST_FREE = 200
_HOW_TO_PICK = (
    "To pick, add a row on Orders with Turn 0, your name, and tiles under Draft picks, best first. "
    "You get the first that is still free.",
    "List several, and the draft need not wait for you. A later row takes the place of your "
    "earlier one, and picks that have been made stay.",
)


def places(
    inputs: TerritoryInputs, tiles: Sequence[Tile], last: str = "and", most: int = _MOST_PLACES
) -> str:
    """Tiles in words, such as "B2, Hive Primus (C4) or D1"."""
    names = [place_name(inputs, tile) for tile in tiles[: most + 1]]
    if len(tiles) > most + 1:
        names[most:] = [f"{len(tiles) - most} more"]
    return listed(names, last)


def odds(target: Target) -> str:
    """What must show on the dice, and how likely that is: "6+ on 2D6, 26 in 36 (72%)"."""
    needed = to_roll(target.least_total, target.dice)
    share = target.chances / target.outcomes
    return f"{needed}, {target.chances} in {target.outcomes} ({share:.0%})"


def terms(target: Target) -> str:
    """A tile's cost and its odds, where it has them."""
    cost = counted(target.cost, "claim") if target.cost else ""
    roll = "" if target.needs is None else odds(target)
    return ", ".join(filter(None, [cost, roll]))


def lines_by_terms(inputs: TerritoryInputs, alike: Mapping[str, Sequence[Tile]]) -> Iterator[str]:
    """A line for each set of tiles that have the same `terms`, in the order given."""
    groups = list(alike.items())
    for text, tiles in groups[:_MOST_LINES]:
        yield ": ".join(filter(None, [places(inputs, tiles, "or"), text]))
    if harder := sum(len(tiles) for _, tiles in groups[_MOST_LINES:]):
        yield f"… and {counted(harder, 'harder tile')}"


def draft_blocks(
    state: TerritoryState, inputs: TerritoryInputs, plan: DraftPlan, until: str
) -> list[Block]:
    """Whose pick it is, how to pick, the order, and what is free. `until` may be empty."""
    held = grouped(state.owners, state.owners.__getitem__)
    to_come = [player for _, player in picks_to_come(state, inputs, plan)]
    order: list[Line] = [
        (f"{place}. {inputs.roster.name(player)}", places(inputs, held[player]) or "Nothing yet")
        for place, player in enumerate(state.order, 1)
    ]
    snake = ["Every second round runs backwards."] if inputs.settings.draft == "snake" else []
    return [
        _whose_pick(inputs, to_come, until),
        Block("How to pick", _HOW_TO_PICK),
        Block("Free tiles", rows=_by_features(inputs, held[None])),
        Block("The order, and the picks so far", snake, rows=order),
    ]


def _whose_pick(inputs: TerritoryInputs, to_come: Sequence[PlayerId], until: str) -> Block:
    if not to_come:
        return Block("The draft is over", ["Turn 1 opens once the organiser has finished set-up."])
    picker, *later = map(inputs.roster.name, to_come[: 1 + _MOST_AHEAD])
    notes = [f"With no pick by {until}, one is made for {picker}."] if until else []
    if later:
        notes.append(f"Next: {', '.join(later)}.")
    notes.append(f"{counted(len(to_come), 'pick')} to go.")
    return Block(f"It is {picker}'s pick", notes)


def _by_features(inputs: TerritoryInputs, tiles: Sequence[Tile]) -> list[Line]:
    alike = grouped(tiles, lambda tile: tuple(sorted(inputs.tiles[tile].features)))
    plain = "No features" if any(alike) else "Free"
    return [
        (listed(features) or plain, places(inputs, alike[features], most=_MOST_FREE))
        for features in sorted(alike)
    ]


def target_choice(inputs: TerritoryInputs, label: str, tiles: Iterable[Tile]) -> list[Choice]:
    """The choice of a tile to take, if there is any."""
    options = tile_options(inputs, "targets", tiles)
    no_tile = Option("Take no tile", {"targets": PASS})
    note = "You can send several tiles to take: the latest is tried first."
    return [Choice(label, options, [no_tile], note)] if options else []


def challenge_choice(
    state: TerritoryState, inputs: TerritoryInputs, player: PlayerId
) -> list[Choice]:
    """J4: the choice of whom to challenge, if the next turn's pairings go by it."""
    roster, turn = inputs.roster, state.turn + 1
    settings = inputs.at(turn).settings
    if turn > settings.turns or settings.challenges == "live":
        return []
    enemies = roster.enemies(player, roster.active(state, turn))
    options = [Option(roster.name(enemy), {"challenge_next": enemy}) for enemy in enemies]
    return [Choice("Whom to challenge next turn", options)] if len(options) > 1 else []
