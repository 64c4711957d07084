"""The settings that Joura and Conquest share."""

from collections.abc import Mapping

from sheets_sync.base import limits
from sheets_sync.rulesets.territory.cells import MODIFIER
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Setting

_AHEAD_OR_LIVE = kinds.choice("ahead", "live", in_advance="ahead")

SETTINGS = (
    Setting(
        "Games per turn",
        kinds.whole(1, 20),
        "The most challenges that a player makes or takes in a turn.",
        "J4",
        is_common=True,
    ),
    Setting(
        "Game points",
        kinds.whole(10, 1_000_000),
        "The army size, before any bonus.",
        "J5",
        is_common=True,
    ),
    Setting(
        "Draft",
        kinds.choice("straight", "snake", serpentine="snake"),
        "With snake, every second round of picks runs backwards.",
        "J2",
    ),
    Setting(
        "Drafting",
        _AHEAD_OR_LIVE,
        "ahead: picks are listed before set-up. live: set-up waits for each player's pick.",
        "J15",
    ),
    Setting(
        "Pick hours",
        kinds.HOURS,
        "How long a live draft waits for a player before picking for them. 0 for ever.",
        "J15",
    ),
    Setting(
        "Challenge order",
        kinds.choice(
            "most tiles",
            "fewest tiles",
            most="most tiles",
            fewest="fewest tiles",
            least="fewest tiles",
            least_tiles="fewest tiles",
            most_tiles_first="most tiles",
            fewest_tiles_first="fewest tiles",
        ),
        "Who goes first.",
        "J3",
    ),
    Setting(
        "Challenges",
        _AHEAD_OR_LIVE,
        "ahead: pairings come with the new turn. live: players challenge after seeing the map.",
        "J14",
    ),
    Setting(
        "Challenge hours",
        kinds.HOURS,
        "How long live challenges stay open before the rest are paired. 0 for ever.",
        "J14",
    ),
    Setting(
        "Unplayed game",
        kinds.choice(
            "lapses",
            "draw",
            "challenger wins",
            "defender wins",
            "roll off",
            tie="draw",
            roll="roll off",
            dice="roll off",
            challenger="challenger wins",
            attacker_wins="challenger wins",
            defender="defender wins",
        ),
        "What a pairing counts as if its turn closes with no game reported.",
        "G6",
    ),
    Setting(
        "Idle turns",
        kinds.whole_or_blank(1, limits.TURNS),
        "After this many turns without a game, a player is no longer paired. Blank: never.",
        "G8",
    ),
    Setting(
        "Bonus percent per tile",
        kinds.percent(),
        "Extra army size for each tile that a player is behind.",
        "J5",
    ),
    Setting(
        "Bonus points per tile",
        kinds.whole(0, 100_000),
        "Flat extra points for each tile behind, on top of the percentage.",
        "J5",
    ),
    Setting(
        "Reach",
        kinds.choice("turn start", "live", start="turn start", start_of_turn="turn start"),
        "Which map gives the borders: as the turn opened, or at each roll.",
        "J8",
        is_ruling=True,
    ),
    Setting("Massacre modifier", MODIFIER, "To the roll after a massacre.", "J10"),
    Setting("Concession modifier", MODIFIER, "To the roll when the loser conceded.", "J10"),
)


def citing(rules: Mapping[str, str]) -> tuple[Setting, ...]:
    """The shared settings, with another rule set's own numbers in place of Joura's."""
    return tuple(
        setting._replace(rule=rules[setting.rule], is_ruling=False)
        if setting.rule in rules
        else setting
        for setting in SETTINGS
    )
