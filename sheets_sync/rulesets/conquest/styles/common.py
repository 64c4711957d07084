"""What Conquest's styles have in common."""

from collections.abc import Callable

from rules.hexagons import hexagon
from sheets_sync.rulesets.styles_contract import table

EARNINGS = ("For", "Gives", "Amount", "From turn", "Until turn")
EARNINGS_IF = ("For", "Gives", "Amount", "If")
CLAIMS = ("Take", "Where", "Cost", "Needs", "Holding")

COLUMNS: dict[str, tuple[str, ...]] = {
    "Players": ("Email", "Discord", "Short name", "Army", "Aliases", "Colour", "Last turn"),
    "Board": ("Name", "Features", "Owner"),
    "Terrain": ("Icon",),
    "Earnings": (),
    "Claims": (),
    "Adjustments": ("Player", "Reason"),
}
"""Besides these, a tab shows every column in which the style has typed something."""
IN_EVERY_GAME = ("Game", "Notes")

SIX_PLAYERS = table(
    ("Player", "Army"),
    ("Ann", "Knights"),
    ("Bob", "Dwarves"),
    ("Chloé", "Elves"),
    ("Dmitri", "Undead"),
    ("Eve", "Orcs"),
    ("Fay", "Lizardfolk"),
)


def room_at(tiles_per_player: int) -> Callable[[int], str]:
    """What `new` says of a board of hexes, where each player needs so many tiles."""

    def advice(radius: int) -> str:
        tiles = len(hexagon(radius))
        players = tiles // tiles_per_player
        room = f"is room for up to {players} players" if players > 1 else "is too few to play on"
        return f"The board has {tiles} tiles, which {room}. A larger --radius gives more."

    return advice
