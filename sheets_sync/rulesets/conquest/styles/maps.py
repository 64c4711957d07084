"""The maps that Conquest's styles start with."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.hexagons import centre, hexagon, hexagon_centre, steps_between
from rules.rows import Tile
from sheets_sync.rulesets.styles_contract import TypedRow, table

_RINGS_IN_PATTERN = 4
_STEPS_IN_PATTERN = 3


class HexPattern(NamedTuple):
    """Features that lie alike in all six directions, so that no corner of the map is better."""

    middle: str
    features: Mapping[tuple[int, int], str]
    """By ring, and by steps along it from its nearest corner. A large board repeats them."""
    has_plain_rim: bool = False
    """Whether the outermost ring, where capitals go, is left bare."""

    def board(self, radius: int) -> list[TypedRow]:
        middle, rows = hexagon_centre(radius), list[TypedRow]()
        for tile in hexagon(radius):
            is_bare = self.has_plain_rim and steps_between(tile, middle) == radius
            rows.append({"Tile": tile, "Features": "" if is_bare else self._on(tile, middle)})
        return rows

    def _on(self, tile: Tile, middle: Tile) -> str:
        if tile == middle:
            return self.middle
        (row, x), (middle_row, middle_x) = centre(tile), centre(middle)
        down, across = row - middle_row, x - middle_x
        along_axes = (abs(down), abs(across - down) // 2, abs(across + down) // 2)
        ring = (max(along_axes) - 1) % _RINGS_IN_PATTERN + 1
        return self.features.get((ring, min(along_axes) % _STEPS_IN_PATTERN), "")


# A coast of twelve, where the capitals go. Each borders one abbey, and is as far from the throne.
REALM = table(
    ("Tile", "X", "Y", "Features", "Borders"),
    ("Frostgate", 61, 2, "", "Ravenscar, Coldwater, Wolfmere"),
    ("Ravenscar", 86, 8, "", "Gull Point, Wolfmere, Greyfell"),
    ("Gull Point", 102, 26, "", "Stormwatch, Greyfell, Emberdale"),
    ("Stormwatch", 112, 50, "", "Dawn Coast, Emberdale, Ironpeak"),
    ("Dawn Coast", 103, 75, "", "Starfall, Ironpeak, Goldenvale"),
    ("Starfall", 86, 90, "", "Wreckers' Bay, Goldenvale, Otterbourne"),
    ("Wreckers' Bay", 61, 99, "", "Amber Sands, Otterbourne, Windy Tor"),
    ("Amber Sands", 34, 89, "", "Smokehollow, Windy Tor, Ashford"),
    ("Smokehollow", 15, 74, "", "Mistfen, Ashford, Barrow Downs"),
    ("Mistfen", 8, 51, "", "Westhaven, Barrow Downs, Thornwood"),
    ("Westhaven", 17, 27, "", "Saltmarsh, Thornwood, Harrowmoor"),
    ("Saltmarsh", 35, 7, "", "Frostgate, Harrowmoor, Coldwater"),
    ("Wolfmere", 69, 18, "Abbey", "Greyfell, Northward"),
    ("Greyfell", 84, 29, "", "Emberdale, Northward, Kingsfield"),
    ("Emberdale", 93, 42, "Abbey", "Ironpeak, Kingsfield"),
    ("Ironpeak", 93, 58, "", "Goldenvale, Kingsfield, Redmarch"),
    ("Goldenvale", 83, 72, "Abbey", "Otterbourne, Redmarch"),
    ("Otterbourne", 68, 80, "", "Windy Tor, Redmarch, Southguard"),
    ("Windy Tor", 52, 81, "Abbey", "Ashford, Southguard"),
    ("Ashford", 37, 71, "", "Barrow Downs, Southguard, Queensmead"),
    ("Barrow Downs", 26, 57, "Abbey", "Thornwood, Queensmead"),
    ("Thornwood", 28, 42, "", "Harrowmoor, Queensmead, Oakenhall"),
    ("Harrowmoor", 36, 29, "Abbey", "Coldwater, Oakenhall"),
    ("Coldwater", 51, 19, "", "Wolfmere, Oakenhall, Northward"),
    ("Northward", 66, 33, "Castle", "Kingsfield, Highcrown"),
    ("Kingsfield", 79, 45, "Castle", "Redmarch, Highcrown"),
    ("Redmarch", 74, 62, "Castle", "Southguard, Highcrown"),
    ("Southguard", 55, 68, "Castle", "Queensmead, Highcrown"),
    ("Queensmead", 41, 54, "Castle", "Oakenhall, Highcrown"),
    ("Oakenhall", 46, 38, "Castle", "Northward, Highcrown"),
    ("Highcrown", 60, 50, "Throne"),
)

UNDERCITY = table(
    ("Tile", "Features"),
    ("The Rust Market", "Racket"),
    ("Gallows Bridge", "Racket"),
    ("The Velvet Pit", "Racket"),
    ("Smugglers' Stair", "Racket"),
    ("The Last Lantern", "Racket"),
    ("Tollgate Nine", "Racket"),
    ("Cinder Foundry", "Works"),
    ("The Drip", "Works"),
    ("Old Pump House", "Works"),
    ("Mushroom Vaults", "Works"),
    ("Sparkwire Yard", "Works"),
    ("The Boneworks", "Works"),
    ("Chapel of Sparks", "Landmark"),
    ("The Hanging Clock", "Landmark"),
    ("Drowned Station", "Landmark"),
    ("Widow's Spire", "Landmark"),
    ("Tallow Row",),
    ("Ratcatcher Alley",),
    ("The Warrens",),
    ("Slagside",),
    ("Echo Tunnels",),
    ("Beggars' Gantry",),
    ("Ashfall Court",),
    ("Nobody's Landing",),
    ("Fuse Lane",),
    ("The Sump Steps",),
)
