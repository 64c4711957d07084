"""The styles that are played on hexes."""

from rules.hexagons import hexagon
from sheets_sync.rulesets.conquest.styles.common import claims, earnings, shown, style
from sheets_sync.rulesets.conquest.styles.maps import HexPattern
from sheets_sync.rulesets.styles_contract import table

_TO_BUILD = ("Draft picks", "Challenge next", "Targets", "Build", "Build on")


def _room_for_banners(radius: int) -> str:
    """More land means more banners, so too large a board gives too many battles."""
    tiles = len(hexagon(radius))
    fewest = max(2, len(hexagon(radius - 1)) // 3 + 1)
    advice = f"The board has {tiles} tiles, which suits {fewest} to {max(2, tiles // 3)} players."
    if radius <= 2:
        return f"{advice} A larger --radius gives more."
    return f"{advice} Fewer would wait long for a battle, so give them a smaller --radius."


EMPIRES = style(
    key="empires",
    summary="Everyone for themselves. A win earns a roll for a tile, or a building. First to ten.",
    introduction="Everyone rules an empire of their own. Each win earns a roll for a tile of the "
    "loser's or for open land, or else a building. The first to a score of ten wins.",
    for_players=(
        "Want a particular tile? Type it under Targets in your game's row. Otherwise you roll for "
        "the tile with the best odds.",
        "Would you rather build? Add a row on Orders with Build and Build on. You roll for it if "
        "you win a game that turn. Terrain lists what can be built.",
    ),
    settings={
        "Turns": 10,
        "Pairings": "challenges",
        "Games per turn": 1,
        "Game points": 1500,
        "Starting tiles": 4,
        "Draft": "snake",
        "Output bonus": 50,
        "Doubles decide": "yes",
        "Massacre modifier": 1,
        "Build roll": 5,
        "Win at": 10,
    },
    tables={
        "Earnings": earnings(("win", "claims", 1)),
        "Claims": table(
            ("Take", "Where", "Cost", "Needs", "Until turn"),
            ("loser's", "adjacent", 1, 5),
            ("open", "nearest", 1, 4, 5),
            ("loser's", "anywhere", 1, 6),
            # Or a small club, which never runs out of open land, would never go to war.
            ("open", "nearest", 1, 7),
        ),
        "Terrain": table(
            ("Feature", "Price", "Group", "Modifier", "Worth", "Output"),
            ("Fortress", "1 claim", "Building", -2),
            ("Forge", "1 claim", "Building", "", "", 1),
            ("City", "1 claim", "Building", "", 2),
        ),
    },
    columns=shown(Results=("Targets", "Dice", "Massacre"), Orders=_TO_BUILD, Dice=("For",)),
    board=HexPattern("Forge", {(2, 1): "Forge"}).board,
    tiles_per_player=4,
)

EXPANSION = style(
    key="expansion",
    summary="No dice. A win, draw or loss gives 3, 2 or 1 claims on open land. Mines give gold.",
    introduction="The land lies open, and every game lets you claim some, even one that you lose. "
    "Mines give gold to build with. From turn 4, a win also takes a tile from the loser. The "
    "highest score after the last turn wins.",
    for_players=(
        "Want particular tiles? Add a row on Orders with your Targets. Otherwise your claims go "
        "on the nearest open tiles, and then on those of whoever you beat.",
        "To spend gold, add a row on Orders with Build and Build on. Terrain lists what can be "
        "built. For something off the map, fill in Spend and Spend on.",
    ),
    settings={
        "Turns": 6,
        "Pairings": "challenges",
        "Games per turn": 1,
        "Game points": 1500,
        "Starting tiles": 1,
        "Capitals": "yes",
        "Claims are spent": "pooled",
        "Most claims": 6,
        "Without a stake": "choose",
    },
    tables={
        "Earnings": earnings(
            ("win", "claims", 3),
            ("draw", "claims", 2),
            ("loss", "claims", 1),
            ("Mine", "gold", 50),
        ),
        "Claims": table(
            ("Take", "Where", "Cost", "From turn"),
            ("open", "nearest", 1),
            ("loser's", "nearest", 2),
            ("loser's", "nearest", "stake", 4),
        ),
        "Terrain": table(
            ("Feature", "Price", "Cost", "Worth", "Safe"),
            ("Capital", "", "", "", "yes"),
            ("Mine",),
            ("Fort", "100 gold", 1),
            ("Town", "150 gold", "", 2),
        ),
    },
    columns=shown(Results=("Stake",), Orders=(*_TO_BUILD, "Spend", "Spend on")),
    board=HexPattern("Mine", {(2, 0): "Mine", (4, 2): "Mine"}).board,
    radius=4,
    tiles_per_player=7,
)

ALLIANCES = style(
    key="alliances",
    summary="Three or more teams that share their land. Bigger wins take more. Open land first.",
    introduction="Teams share their land and their score. A win takes a tile and a big win takes "
    "more, from open land while there is any within reach. The highest score after the last turn "
    "wins.",
    for_players=(
        "Play anyone on another team. Fill in Score and Opponent score, since a big win takes "
        "more tiles. For a game of doubles, type both names, with a comma between.",
        "Want particular tiles? Type them under Targets in your game's row.",
    ),
    for_organiser=(
        "Give every player a Side. Make three or more teams, of about the same size.",
        "Earnings counts a win by 20 as big. Change that to suit the scores of your game.",
    ),
    settings={
        "Turns": 6,
        "Pairings": "free",
        "Game points": 2000,
        "Sides share land": "yes",
        "Starting tiles": 2,
        "Open tiles first": "yes",
        "Bonus points per tile": 10,
    },
    tables={
        "Earnings": earnings(
            ("win", "claims", 1),
            ("win by 20", "claims", 1),
            ("win by 40", "claims", 1),
        ),
        "Claims": claims(("open", "adjacent", 1), ("loser's", "nearest", 1)),
        "Terrain": table(("Feature", "Worth"), ("Citadel", 3), ("Shrine", 2)),
    },
    columns=shown(
        Players=("Side",),
        Results=("Score", "Opponent score", "Targets"),
        Orders=("Draft picks", "Targets"),
    ),
    board=HexPattern("Citadel", {(2, 0): "Shrine"}).board,
    radius=4,
    tiles_per_player=4,
    sides=("Order", "Ruin", "Wild"),
    example_players=table(
        ("Player", "Side", "Army"),
        ("Ann", "Order", "Knights"),
        ("Bob", "Order", "Dwarves"),
        ("Chloé", "Order", "Elves"),
        ("Dmitri", "Ruin", "Undead"),
        ("Eve", "Ruin", "Daemons"),
        ("Fay", "Ruin", "Ratfolk"),
        ("Gus", "Wild", "Orcs"),
        ("Hana", "Wild", "Lizardfolk"),
        ("Ivo", "Wild", "Ogres"),
    ),
)

ATTACKS = style(
    key="attacks",
    summary="Each turn you name a bordering tile and fight its holder for it. Armies grow.",
    introduction="Each turn you attack a tile that borders your land, and play its holder for it. "
    "Each tile scores 1, and so does each attack that you beat off. Armies grow as the turns go "
    "by. The highest score after the last turn wins.",
    for_players=(
        "To choose next turn's attack, add a row on Orders with this turn's number and Attack "
        "next (Turn 0 for the first). Otherwise a tile is chosen for you.",
        "If you play the same person for two tiles, say which is which under Stake.",
    ),
    for_organiser=(
        "Everyone attacks once and may be attacked, so expect about two games each a turn. Game "
        "points has a row on Settings for each size of army.",
    ),
    settings={
        "Turns": 6,
        "Days per turn": 14,
        "Pairings": "attacks",
        "Game points": 500,
        "Draft": "snake",
        "Bonus points per tile": 10,
        "Unplayed game": "lapses",
    },
    later_settings=(("Game points", 1000, 3), ("Game points", 1500, 5)),
    tables={
        "Claims": claims(("loser's", "adjacent", "stake"), ("open", "adjacent", "stake")),
        # Whoever is attacked most has most to lose, so a defence must have something to win.
        "Earnings": earnings(("Farmland", "army points", 25), ("win", "score", 1, "defender")),
        "Terrain": table(("Feature",), ("Farmland",)),
    },
    columns=shown(Results=("Stake",), Orders=("Draft picks", "Attack next")),
    board=HexPattern("", {(2, 1): "Farmland"}).board,
    tiles_per_player=3,
)

BANNERS = style(
    key="banners",
    summary="Armies march on the map, and where they meet you fight. More land, more banners.",
    introduction="Your armies are banners that march across the map. Where one meets an enemy, "
    "you play a game for that tile. Each tile scores 1, and so does each game that you win. The "
    "highest score after the last turn wins.",
    for_players=(
        "To steer a banner, add a row on Orders with this turn's number (0 for the first march), "
        "the Banner and Move to: a tile, hold or fortify. Otherwise it heads for new land.",
        "A battle that is not played is rolled off. If you play the same person for two "
        "tiles, say which is which under Stake.",
    ),
    for_organiser=(
        "The first turn or two have few battles, while the banners spread out. To end turn 1 "
        "early, run: campaign run WORKBOOK --through 1",
        "Everyone can read the Orders tab. To keep marches secret, collect them in a second "
        "workbook, and run: campaign run WORKBOOK --orders SECOND",
    ),
    settings={
        "Turns": 8,
        "Days per turn": 14,
        "Pairings": "banners",
        "Game points": 1500,
        "Starting tiles": 1,
        "Capitals": "yes",
        "Banners": 1,
        "Tiles per banner": 5,
        "Move": 1,
        "Without an order": "advance",
        "Tiles defend themselves": "yes",
        "Support points": 100,
        "Fortify points": 150,
        "Unplayed game": "roll off",
    },
    tables={
        "Earnings": earnings(("win", "score", 1, "played")),
        "Claims": claims(("open", "anywhere", "stake"), ("enemy's", "anywhere", "stake")),
        "Terrain": table(
            ("Feature", "Entry", "Safe"),
            ("Capital", "", "yes"),
            ("River", 2),
            ("Mountain", 3),
        ),
    },
    columns=shown(Results=("Stake",), Orders=("Draft picks", "Banner", "Move to", "Retreat to")),
    board=HexPattern("Mountain", {(1, 0): "River", (2, 0): "Mountain"}, has_plain_rim=True).board,
    board_advice=_room_for_banners,
    least_radius=2,
    tiles_per_player=3,
)
