"""Joura's settings, and the Rules tab that reads them back."""

from collections.abc import Iterator

from rules.joura.inputs import (
    SHIELD_GENERATOR,
    Feature,
    JouraInputs,
    Landscape,
    Settings,
    Shield,
)
from rules.rows import SPACEPORT
from rules.words import counted, listed, signed
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.joura.views import MERCENARIES
from sheets_sync.rulesets.rulebook import THE_START
from sheets_sync.rulesets.territory import rulebook as shared
from sheets_sync.rulesets.territory.tabs import MODIFIER
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Setting

_NEEDED = kinds.whole(2, 20)

SETTINGS = (
    *shared.SETTINGS,
    Setting(
        "Nomad bonus cap",
        kinds.percent_cap(1000),
        "The most bonus, in percent, for a player with no tiles.",
        "J5",
    ),
    Setting("Adjacent roll", _NEEDED, "Needed on 2D6 for a tile that borders your own.", "J8"),
    Setting("Ally roll", _NEEDED, "Needed on 2D6 for a tile that borders an ally's.", "J8"),
    Setting(
        "Strike roll",
        _NEEDED,
        "Needed on 2D6 for any tile, with a spaceport and a Planet Strike.",
        "J8",
    ),
    Setting(
        "Shield modifier",
        MODIFIER,
        "For armies not on Shields. −1 is a placeholder: the original's table is missing.",
        "J10",
        is_ruling=True,
    ),
    Setting(
        "Second tile modifier", MODIFIER, "To a player's further rolls in the same turn.", "J10"
    ),
    Setting(
        "Second tile follows",
        kinds.choice("capture", "attempt"),
        "Whether that modifier starts after a capture, or after any attempt.",
        "J10",
        is_ruling=True,
    ),
)


def chapters(inputs: JouraInputs, turn: int) -> Chapters:
    on_board = shared.features_on_board(inputs)
    known = inputs.derived(Landscape).features
    features = {name: feature for name, feature in known.items() if name in on_board}
    return {
        "Winning": _winning(inputs.settings, features),
        "Sides": shared.sides(inputs),
        THE_START: shared.draft(inputs),
        "Games": _games(inputs.settings),
        "Army size": _army_size(inputs.settings),
        "Taking tiles": _taking_tiles(inputs.settings, has_spaceports=SPACEPORT in features),
        "Modifiers to the roll": _modifiers(inputs, features),
    }


def _winning(settings: Settings, features: dict[str, Feature]) -> Iterator[str]:
    yield f"After {counted(settings.turns, 'turn')}, the side with the higher score wins."
    yield "Each tile that your side holds scores 1."
    for name, feature in features.items():
        if feature.worth != 1:
            yield f"Each {name} tile scores {feature.worth} instead."
    yield shared.BEST_GENERAL


def _games(settings: Settings) -> Iterator[str]:
    yield shared.order(settings)
    yield from shared.challenges(settings)
    limit = counted(settings.games_per_turn, "game")
    yield f"A game against another enemy counts too, but nobody may have more than {limit} a turn."
    yield from shared.absence(settings)


def _army_size(settings: Settings) -> Iterator[str]:
    yield f"Armies are {settings.game_points} points, unless you agree another size."
    if bonus := shared.bonus_per_tile(settings):
        yield f"The player with fewer tiles gets {bonus} more for each tile of difference."
        yield f"With no tiles at all, your bonus is at most {settings.nomad_bonus_cap:g}%."
        yield MERCENARIES


def _taking_tiles(settings: Settings, *, has_spaceports: bool) -> Iterator[str]:
    yield "Win a game: roll 2D6 for one tile of the loser's. A draw earns no roll."
    yield f"A tile next to one of yours needs {settings.adjacent_roll}+."
    yield f"A tile next to an ally's needs {settings.ally_roll}+, even if you hold none yourself."
    if has_spaceports:
        yield (
            f"Any tile needs {settings.strike_roll}+, if you hold a Spaceport and the Mission on "
            "Results is Planet Strike."
        )
    moment = "at the moment of the roll" if settings.reach == "live" else "as the turn opened"
    yield f"Winners roll in order as the turn closes. Borders go by the map {moment}."
    yield (
        "To choose the tile, list Targets in your game's row or on Orders, or type pass. "
        "Otherwise the easiest is tried."
    )
    yield f"{shared.DOUBLES} Two ones also give the loser a roll for a tile of yours."
    yield from shared.table_dice(settings)


def _modifiers(inputs: JouraInputs, features: dict[str, Feature]) -> Iterator[str]:
    settings = inputs.settings
    in_use = {name: feature for name, feature in features.items() if feature.modifier}
    yield from shared.modifiers((each.modifier, f"for {name}") for name, each in in_use.items())
    yield from shared.groups((name, feature.group) for name, feature in in_use.items())
    if shielded := [name for name in (SHIELD_GENERATOR, SPACEPORT) if name in features]:
        shield = f"for the shield of a {listed(shielded, 'or a')}, once"
        yield from shared.modifiers([(settings.shield_modifier, shield)])
        for row in inputs.of(Shield):
            yield f"If the tile's holder plays {row.army}, its shield is {signed(row.modifier)}."
    deed = "captured" if settings.second_tile_follows == "capture" else "rolled for"
    second_tile = settings.second_tile_modifier, f"if you have already {deed} a tile this turn"
    yield from shared.modifiers([second_tile])
    yield from shared.victory_modifiers(settings)
