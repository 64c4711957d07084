"""What Conquest's styles have in common."""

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
