"""Joura as a rule set, with its tabs and columns."""

from rules.events import outcomes_in
from rules.joura import turn
from rules.joura.conquest import JouraState
from rules.joura.inputs import (
    SHIELD_GENERATOR,
    STANDARD_FEATURES,
    JouraReport,
    JouraRoll,
    Settings,
    Shield,
    Terrain,
    features_for,
)
from rules.territory.state import TerritoryOrder
from sheets_sync.rulesets.contract import RuleSet
from sheets_sync.rulesets.joura.rulebook import SETTINGS, chapters
from sheets_sync.rulesets.joura.views import JouraNarrator, JouraViews
from sheets_sync.rulesets.territory import tabs as shared
from sheets_sync.rulesets.territory.tabs import MODIFIER, PAIRS, WORTH
from sheets_sync.schema import common_tabs, kinds, numbers, people, places
from sheets_sync.schema.declarations import Column, TabSchema

PLAYERS = common_tabs.players_tab(
    shared.SIDE._replace(
        help=f"One of exactly two, such as Imperium and Chaos. {shared.SIDE.help}", required=True
    )
)
BOARD = common_tabs.board_tab(
    "River, Ruins, Mountains, Spaceport, Shield generator, or your own from Terrain, with "
    "commas between.",
    shared.OWNER,
)
TERRAIN = TabSchema(
    "Terrain",
    Terrain,
    "What each feature does. Change these, or add your own.",
    (
        shared.FEATURE,
        Column(
            "Modifier",
            MODIFIER,
            "Added to a roll for the tile. Blank: the usual value, or 0.",
            required=True,
            may_be_blank=True,
            width=90,
        ),
        Column(
            "Group",
            kinds.NAME,
            "Within a group, only the lowest Modifier on a tile counts. Blank: the usual group, "
            "or one of its own.",
        ),
        Column(
            "Worth",
            WORTH,
            "What the tile scores for its side. Blank: the usual value, or 1.",
            width=80,
        ),
        shared.WAS,
    ),
    examples=tuple(
        {"Feature": name, "Modifier": f.modifier, "Group": f.group, "Worth": f.worth}
        for name, f in STANDARD_FEATURES.items()
        if f.modifier
    ),
)
SHIELDS = TabSchema(
    "Shields",
    Shield,
    "Optional. A shield's strength for each army, in place of Shield modifier.",
    (
        Column(
            "Army",
            kinds.spelt_alike("army"),
            "As on Players. An army that is not listed gets Shield modifier from Settings.",
            required=True,
            width=180,
        ),
        Column(
            "Modifier",
            MODIFIER,
            "Added to a roll for a shielded tile that this army holds, such as -2.",
            required=True,
            width=90,
        ),
    ),
)

RESULTS = common_tabs.results_tab(
    JouraReport,
    shared.MASSACRE,
    shared.CONCEDED,
    Column(
        "Mission",
        kinds.text(200)._replace(
            choices=("Planet Strike",), is_telltale=lambda value, _: "planet" in str(value).lower()
        ),
        "Planet Strike lets a winner who holds a spaceport roll for any tile. Other missions "
        "change nothing.",
        ("Scenario",),
        width=120,
    ),
    Column("Points", None, "The size of game that you agreed. It is not read.", width=70),
    shared.GAME_TARGETS,
    shared.GAME_DICE._replace(kind=numbers.TWO_FACES),
    winner=people.winner(has_conceded=True),
)
ORDERS = common_tabs.orders_tab(
    TerritoryOrder, shared.DRAFT_PICKS, shared.CHALLENGE_NEXT, shared.ORDER_TARGETS
)
_ROLLS = shared.ROLLS | {"counter": PAIRS}
DICE = common_tabs.dice_tab(
    JouraRoll,
    kinds.choice(*_ROLLS, **shared.ROLL_SYNONYMS, counter_roll="counter", counter_attack="counter"),
    dict.fromkeys(_ROLLS, people.PLAYER),
    _ROLLS,
    "draft order (Turn 0), challenge order, counter or unplayed. For is a player. Rerolls follow "
    "in the same Dice cell.",
)
ADJUSTMENTS = common_tabs.adjustments_tab(
    {"give tile": places.TILE}, shared.GIVE_TILE_HELP, give="give tile"
)


RULE_SET = RuleSet(
    key="joura",
    settings_class=Settings,
    settings=SETTINGS,
    players=PLAYERS,
    board=BOARD,
    rule_tabs=(TERRAIN, SHIELDS),
    turn_tabs=(RESULTS, ORDERS, DICE, ADJUSTMENTS),
    features={name: name for name in STANDARD_FEATURES} | {"Shield": SHIELD_GENERATOR},
    board_of_radius=features_for,
    state_class=JouraState,
    outcomes=outcomes_in("rules.events", "rules.territory", "rules.joura"),
    validate=turn.validate,
    reported_games=lambda state, inputs: turn.JouraGames(state, inputs.at(state.turn)).games,
    close=turn.close,
    revision=turn.REVISION,
    has_pairings=True,
    live=turn.LiveJoura,
    rulebook=chapters,
    narrator=JouraNarrator,
    views=JouraViews,
)
