"""The styles that are played for named places."""

from sheets_sync.rulesets.conquest.styles.common import claims, earnings, shown, style
from sheets_sync.rulesets.conquest.styles.maps import REALM, UNDERCITY
from sheets_sync.rulesets.styles_contract import table

_NO_NAMES = {"Board": ("Features", "Owner")}

REALMS = style(
    key="realms",
    summary="A map of named territories, with borders, capitals and scoring places.",
    introduction="The old king is dead. March inland from your capital, and take the abbeys, the "
    "castles and the throne, which scores every turn. From turn 3, a win also takes a territory "
    "from the loser. The highest score after the last turn wins.",
    for_players=(
        "Want particular territories? Add a row on Orders with your Targets. Otherwise your "
        "claims go on open land while there is any, and then on that of whoever you beat.",
    ),
    for_organiser=(
        "For a map of your own, retype Board: one territory a row, with those that it Borders. X "
        "and Y say where to draw it, and may be left blank.",
    ),
    settings={
        "Turns": 6,
        "Map": "territories",
        "Pairings": "challenges",
        "Games per turn": 1,
        "Game points": 1500,
        "Starting tiles": 1,
        "Capitals": "yes",
        "Claims are spent": "pooled",
        "Without a stake": "choose",
    },
    tables={
        "Earnings": earnings(
            ("win", "claims", 2),
            ("draw", "claims", 1),
            ("loss", "claims", 1),
            ("Throne", "score", 1),
        ),
        "Claims": table(
            ("Take", "Where", "Cost", "From turn"),
            ("open", "nearest", 1),
            ("loser's", "nearest", 2),
            ("loser's", "nearest", "stake", 3),
        ),
        "Terrain": table(
            ("Feature", "Worth", "Safe"),
            ("Capital", "", "yes"),
            ("Abbey", 2),
            ("Castle", 2),
            ("Throne", 2),
        ),
    },
    # No Draft picks, or the first to pick would make the throne a capital, safe for ever.
    columns=shown(Results=("Stake",), Orders=("Challenge next", "Targets")) | _NO_NAMES,
    board=lambda radius: REALM,
    board_advice=lambda radius: (
        f"The map has {len(REALM)} territories, which is room for up to 8 players."
    ),
    radius=None,
    example_orders={
        1: [{"Turn": 1, "Player": "Ann", "Challenge next": "Eve"}],
        2: [{"Turn": "all", "Player": "Fay", "Targets": "Highcrown, Northward, Redmarch"}],
    },
)

TURF = style(
    key="turf",
    summary="A gang league. One territory from a list is staked on each game, and turf pays.",
    introduction="Gangs fight over the undercity. Every game is played for one territory, and "
    "what you hold pays credits each turn. Each territory scores 1, and so does seizing a "
    "Landmark. The highest score after the last turn wins.",
    for_players=(
        "Play whom you like. First agree on a territory that is open or that one of you holds, "
        "and type it under Stake in your game's row. The winner gets it. With no Stake, the winner "
        "takes the first of their Targets, or else one is picked for them.",
        "To buy fighters or gear, add a row on Orders with Spend (such as 50 credits) and Spend "
        "on. Standings shows what you have left.",
    ),
    for_organiser=("For territories of your own, retype Board: one name a row.",),
    settings={
        "Turns": 6,
        "Map": "territories",
        "Pairings": "free",
        "Game points": 1000,
        "Starting tiles": 2,
        "Draft": "snake",
        "Drawn stake": "stays",
        "Without a stake": "choose",
    },
    tables={
        "Earnings": earnings(
            ("win", "credits", 30),
            ("draw", "credits", 20),
            ("loss", "credits", 10),
            ("tile", "credits", 10),
            ("Racket", "credits", "D6x10"),
            ("Works", "credits", 30),
            # Not a higher Worth, which would go to whoever picks first in the draft.
            ("capture", "score", 1, "Landmark"),
        ),
        "Claims": claims(("open", "anywhere", "stake"), ("loser's", "anywhere", "stake")),
        "Terrain": table(("Feature",), ("Racket",), ("Works",), ("Landmark",)),
    },
    columns=shown(Results=("Stake", "Targets"), Orders=("Draft picks", "Spend", "Spend on"))
    | _NO_NAMES,
    board=lambda radius: UNDERCITY,
    board_advice=lambda radius: (
        f"The list has {len(UNDERCITY)} territories, which is enough for up to 12 gangs."
    ),
    radius=None,
    example_players=table(
        ("Player", "Army"),
        ("Ann", "Iron Saints"),
        ("Bob", "Gutter Kings"),
        ("Chloé", "Red Widows"),
        ("Dmitri", "Lamplighters"),
        ("Eve", "Ash Hounds"),
        ("Fay", "The Quiet"),
    ),
)
