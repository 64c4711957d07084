"""Au'daan's settings, and the Rules tab that reads them back."""

from collections.abc import Iterator

from rules.audaan.state import AudaanInputs, Settings
from rules.audaan.weather import ENDANGERED, effects_table
from rules.words import counted
from sheets_sync.base import limits
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.rulebook import THE_START
from sheets_sync.schema import kinds
from sheets_sync.schema.declarations import Setting

_AMOUNT = kinds.whole(0, 100)

SETTINGS = (
    Setting(
        "Apocalyptic tiles per turn",
        kinds.whole(0, limits.TILES),
        "How many tiles the Apocalypse takes as each turn opens.",
        "A4",
        is_common=True,
    ),
    Setting(
        "Without a route",
        kinds.choice("advance", "stay"),
        "For a player with no Route. advance is one edge, and a sprint on the last turn.",
        "A9",
        is_ruling=True,
        is_common=True,
    ),
    Setting("XP per game", _AMOUNT, "For each game between members.", "A3", is_ruling=True),
    Setting("XP per win", _AMOUNT, "On top of that, for the winner.", "A3", is_ruling=True),
    Setting(
        "Apocalypse lasts",
        kinds.choice("campaign", "turn", one_turn="turn", a_turn="turn", forever="campaign"),
        "How long a tile stays Apocalyptic.",
        "A4",
        is_ruling=True,
    ),
    Setting("Movement per game", _AMOUNT, "Movement points for each game.", "A6"),
    Setting("Movement per win", _AMOUNT, "On top of that, for the winner.", "A6"),
    Setting(
        "Outside games", _AMOUNT, "How many games against outsiders earn movement in a turn.", "A6"
    ),
    Setting(
        "Loser may take a spaceport corner",
        kinds.YES_NO,
        "Whether a contest's loser can retreat to another spaceport corner.",
        "A7",
        is_ruling=True,
    ),
    Setting("Edge cost", _AMOUNT, "Movement points for an ordinary step.", "A10"),
    Setting("Apocalypse cost", _AMOUNT, "For a step that touches an Apocalyptic tile.", "A10"),
    Setting(
        "Apocalypse touches",
        kinds.choice("corner", "edge"),
        "corner: either end is on the tile. edge: the step runs along it.",
        "A10",
        is_ruling=True,
    ),
    Setting(
        "Line cost",
        _AMOUNT,
        "For a step onto the line of a player whom you did not beat this turn.",
        "A10",
    ),
    Setting(
        "Free edges",
        kinds.whole(0, 1000),
        "Moving more edges than this means resting next turn.",
        "A12",
    ),
)


def chapters(inputs: AudaanInputs, turn: int) -> Chapters:
    settings, effects = inputs.settings, sorted(effects_table(inputs).items())
    where = "" if settings.loser_may_take_a_spaceport_corner else " off the spaceport"
    return {
        "Winning": [
            "You race along the edges of the tiles, from corner to corner, towards the spaceport.",
            f"Everyone on a corner of the spaceport after {counted(settings.turns, 'turn')} wins.",
            "If a corner is still shared, play-off turns settle it. In those, nobody moves.",
        ],
        THE_START: [
            "You start on a corner of your own on the rim: your Start, or one that is dealt."
        ],
        "Games": _games(settings),
        "Effects": [
            "Each turn, every tile that is not Apocalyptic gets one of these on a D6. A game uses "
            "the effect of one tile that either player borders, as you agree.",
            *(f"{face}: {name}. {text}".strip() for face, (name, text) in effects),
        ],
        "The Apocalypse": _apocalypse(settings) if settings.apocalyptic_tiles_per_turn else (),
        "Moving": _moving(settings),
        "Contests and push-backs": [
            "Players who stand on the same spaceport corner as a turn opens contest it. Whoever "
            f"loses a game between two of them goes to the nearest free corner{where}.",
            "If several are as near, you can choose with Retreat to on Orders.",
            "A player who has no game in a turn goes back one edge, if anyone names them under "
            "Push back on Orders.",
        ],
        "Experience": _experience(settings) if settings.xp_per_game or settings.xp_per_win else (),
    }


def _games(settings: Settings) -> Iterator[str]:
    yield "Play anyone, as often as you like."
    yield from _earnings("movement point", settings.movement_per_game, settings.movement_per_win)
    yield "Movement points are spent as the turn closes, and do not carry over."
    if settings.outside_games:
        yield (
            f"Up to {counted(settings.outside_games, 'game')} a turn against people outside the "
            "campaign can earn movement, wins first. Type Outsider as the Opponent."
        )


def _apocalypse(settings: Settings) -> Iterator[str]:
    tiles = counted(settings.apocalyptic_tiles_per_turn, "random tile")
    how_long = "for good" if settings.apocalypse_lasts == "campaign" else "for that turn"
    yield f"As each turn opens, the Apocalypse takes {tiles} {how_long}, but never the spaceport."
    yield f"On a corner of such a tile you are endangered. {ENDANGERED}"
    if settings.apocalypse_cost > settings.edge_cost:
        step = "starts or ends on" if settings.apocalypse_touches == "corner" else "runs along"
        yield f"A step that {step} such a tile costs {settings.apocalypse_cost}."


def _moving(settings: Settings) -> list[str]:
    line = (
        f"A step onto another player's line costs {settings.line_cost}, unless you beat them this "
        "turn. A line is every corner that they have stood on or passed."
    )
    advances = settings.without_a_route == "advance"
    return [
        f"A step along one edge costs {counted(settings.edge_cost, 'movement point')}.",
        *([line] if settings.line_cost > settings.edge_cost else []),
        "Where several costs apply, you pay the highest. Everyone moves at once, until their next "
        "step is more than they have left.",
        "To choose your way, list corners under Route on Orders. Or type stay, advance (one edge "
        "nearer the spaceport) or sprint (as far as you can go, by the cheapest way).",
        f"With no Route you {'advance, and in the last turn sprint' if advances else 'stay'}.",
        f"Move more than {counted(settings.free_edges, 'edge')}, and you rest next turn: you "
        "still play, but do not move.",
    ]


def _experience(settings: Settings) -> Iterator[str]:
    yield from _earnings("experience point", settings.xp_per_game, settings.xp_per_win)
    yield "Games against outsiders earn none."
    yield "To spend it, fill in Spend XP and Spend on, on Orders, with a row for each purchase."


def _earnings(unit: str, per_game: int, per_win: int) -> Iterator[str]:
    if per_game:
        yield f"Play a game: {counted(per_game, unit)}."
    if per_win:
        yield f"Win it: {per_win} more." if per_game else f"Win a game: {counted(per_win, unit)}."
