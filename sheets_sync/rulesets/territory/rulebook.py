"""The settings that Joura and Conquest share, and their sentences of the Rules tab."""

from collections.abc import Iterable, Iterator, Mapping

from rules.rows import BoardTile
from rules.territory.draft import is_typed
from rules.territory.state import TerritoryInputs, TerritorySettings
from rules.words import counted, grouped, listed, signed
from sheets_sync.base import limits
from sheets_sync.rulesets.territory.tabs import MODIFIER
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Setting

_AHEAD_OR_LIVE = kinds.choice("ahead", "live", in_advance="ahead")
_UNPLAYED = {
    "lapses": "it counts for nothing",
    "draw": "it counts as a draw",
    "challenger wins": "the challenger wins it",
    "defender wins": "the defender wins it",
    "roll off": "the challenger and the defender each roll a D6, and the higher wins it",
}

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
            *_UNPLAYED,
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
DOUBLES = "Two sixes always capture, and two ones always fail."
BEST_GENERAL = "The best general is whoever ends with most tiles. Ties are shared."


def citing(rules: Mapping[str, str]) -> tuple[Setting, ...]:
    """The shared settings, with another rule set's own numbers in place of Joura's."""
    return tuple(
        setting._replace(rule=rules[setting.rule], is_ruling=False)
        if setting.rule in rules
        else setting
        for setting in SETTINGS
    )


def sides(inputs: TerritoryInputs) -> Iterator[str]:
    """Who is on each side."""
    for side, members in grouped(inputs.roster, lambda player: player.side).items():
        names = [player.name for player in members]
        if names != [inputs.roster.side_name(side)]:
            yield f"{inputs.roster.side_name(side)}: {listed(names, most=40)}."


def features_on_board(inputs: TerritoryInputs) -> set[str]:
    return {feature for row in inputs.of(BoardTile) for feature in row.features}


def draft(inputs: TerritoryInputs, tiles_each: int | None = None) -> Iterator[str]:
    settings = inputs.at(0).settings
    if is_typed(inputs):
        yield "Everyone starts with the tiles that the Board tab gives them."
        return
    if tiles_each == 0:
        yield "Nobody starts with any tiles."
        return
    share = counted(tiles_each, "tile") if tiles_each else "an equal share"
    yield f"The players roll off on 2D6, and then pick tiles in turn until each has {share}."
    if settings.draft == "snake":
        yield "Every second round of picks runs backwards."
    yield "List tiles under Draft picks on Orders, with Turn 0. You get the first that is free."
    if settings.drafting == "ahead":
        yield "If none of them is free, a tile is picked for you."
    elif settings.pick_hours:
        hours = counted(settings.pick_hours, "hour")
        yield f"The draft waits for each player. After {hours}, a tile is picked for you."
    else:
        yield "The draft waits for each player, for as long as it takes."


def order(settings: TerritorySettings) -> str:
    return f"Each turn, players go in order, {settings.challenge_order} first. Ties roll off."


def challenges(settings: TerritorySettings) -> Iterator[str]:
    games = counted(settings.games_per_turn, "game")
    yield f"Players challenge enemies in that order, until each has {games} for the turn."
    if settings.challenges == "ahead":
        yield (
            "To choose your opponent for next turn, name them under Challenge next on Orders. "
            "Otherwise one is chosen for you."
        )
        return
    yield "To challenge, add a row on Results with you as Player, your Opponent, and no Winner."
    if settings.challenge_hours:
        hours = counted(settings.challenge_hours, "hour")
        yield f"Once the turn has been open for {hours}, the rest are paired for you."


def unplayed_game(settings: TerritorySettings) -> str:
    return f"If a paired game is not reported, {_UNPLAYED[settings.unplayed_game]}."


def absence(settings: TerritorySettings, *, has_pairings: bool = True) -> Iterator[str]:
    if has_pairings:
        yield unplayed_game(settings)
    if settings.idle_turns:
        yield (
            f"After {counted(settings.idle_turns, 'turn')} with no game you are benched, and "
            "nobody waits for you. A reported game, or any row on Orders, brings you back."
        )


def bonus_per_tile(settings: TerritorySettings) -> str:
    """The bonus in words, such as "5% and 50 points". It is empty if there is none."""
    percent, points = settings.bonus_percent_per_tile, settings.bonus_points_per_tile
    parts = [f"{percent:g}%" if percent else "", counted(points, "point") if points else ""]
    return " and ".join(filter(None, parts))


def modifiers(amounts: Iterable[tuple[int, str]]) -> Iterator[str]:
    """A sentence for each modifier that is not 0, given with when it applies."""
    return (f"{signed(amount)} {when}." for amount, when in amounts if amount)


def victory_modifiers(settings: TerritorySettings) -> Iterator[str]:
    massacre = settings.massacre_modifier, "if your win was a massacre (Massacre, on Results)"
    concession = settings.concession_modifier, "if the loser conceded (Conceded, on Results)"
    return modifiers([massacre, concession])


def groups(group_of: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Which features do not add up, given each with its Group."""
    for group, members in grouped(group_of, lambda each: each[1].casefold()).items():
        if group and len(members) > 1:
            features = listed(feature for feature, _ in members)
            yield f"Of {features} on one tile, only the lowest modifier counts."


def table_dice(settings: TerritorySettings) -> Iterator[str]:
    if settings.table_dice:
        yield "If you roll at the table, type the faces under Dice in your game's row."
