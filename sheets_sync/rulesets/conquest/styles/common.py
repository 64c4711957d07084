"""What Conquest's styles have in common."""

from functools import partial

from sheets_sync.rulesets.styles_contract import PlayStyle, table

_ALWAYS_SHOWN: dict[str, tuple[str, ...]] = {
    "Players": ("Email", "Discord", "Short name", "Army", "Aliases", "Colour", "Last turn"),
    "Board": ("Name", "Features", "Owner"),
    "Terrain": ("Icon",),
    "Earnings": (),
    "Claims": (),
    "Results": ("Game", "Notes"),
    "Adjustments": ("Player", "Reason"),
}
_SIX_PLAYERS = table(
    ("Player", "Army"),
    ("Ann", "Knights"),
    ("Bob", "Dwarves"),
    ("Chloé", "Elves"),
    ("Dmitri", "Undead"),
    ("Eve", "Orcs"),
    ("Fay", "Lizardfolk"),
)

style = partial(PlayStyle, example_players=_SIX_PLAYERS)
earnings = partial(table, ("For", "Gives", "Amount", "If"))
claims = partial(table, ("Take", "Where", "Cost", "Needs"))


def shown(**more: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """The usual columns and these, by tab. Any in which a style has typed something shows too."""
    return _ALWAYS_SHOWN | {tab: more[tab] + _ALWAYS_SHOWN.get(tab, ()) for tab in more}
