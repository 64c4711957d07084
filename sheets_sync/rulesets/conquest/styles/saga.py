"""The style saga: a story with omens, missions, finds and titles, for no game in particular."""

from collections.abc import Mapping

from sheets_sync.rulesets.conquest.styles.common import shown, style
from sheets_sync.rulesets.conquest.styles.maps import HexPattern
from sheets_sync.rulesets.conquest.tallies import columns_for_tally
from sheets_sync.rulesets.styles_contract import TypedRow, TypedValue, table

_OMENS = {
    "Long night": "It is dark in round 1 of every game: all ranges are halved.",
    "Floods": "Agree on one third of the table. It is difficult ground.",
    "Fair winds": "Before round 1, each player may make a free move with one unit.",
    "Lean harvest": "The granaries are bare, and every army marches light.",
    "The great muster": "Beacons burn on every hill, and the levies come in.",
    "A comet": "All take it as a sign of their own victory. Reroll one die a game.",
    "Old maps": "A pedlar knows every path. The attacker chooses the table edge.",
    "Whispers": "Before deploying, you may ask where one enemy unit will stand. It must.",
    "Storms": "Nothing flies, and nothing may come on as a reserve before round 3.",
    "A feast day": "The camps are merry. The first unit of each army that would flee stays.",
}
_MISSIONS = {
    "Pitched battle": "Play your game's usual mission. Deed: defeat the enemy's leader.",
    "The relic": "Whoever holds a marker at the centre at the end wins. Deed: reach it first.",
    "Ambush": "The defender deploys first, in the middle. Deed: lose no unit in round 1.",
    "The crossing": "Get more points into the enemy's half. Deed: get your leader there.",
    "Raid": "Small forces. Hold most of three markers. Deed: hold all three at once.",
    "Last stand": "The defender wins if a third of the army lives. Deed: keep your leader alive.",
    "Messenger": "Each names a unit in secret, to reach the far edge. Deed: stop theirs.",
    "Lost in the hills": "Half of each army comes on in round 2. Deed: defeat a unit before that.",
}
_FINDS = {
    "Empty country": "Wind, grass and a long way to the next well.",
    "A friendly village": "Its young people ask to march with you.",
    "Fever marsh": "Your scouts come back shivering.",
    "A buried crown": "Nobody knows whose it was. It fits.",
    "Fallen walls": "Under the ivy stands a city that no chart shows.",
    "A holy spring": "Pilgrims are on the road before your tents are up.",
}
_GIFTS: dict[str, tuple[str, TypedValue]] = {
    "Lean harvest": ("army points", "-10%"),
    "The great muster": ("army points", "10%"),
    "Raid": ("army points", "-25%"),
    "A friendly village": ("army points", "5%"),
    "Fever marsh": ("army points", "-5%"),
    "A buried crown": ("score", 1),
    "Fallen walls": ("Ruins", ""),
    "A holy spring": ("Shrine", ""),
}


def _roll_table(title: str, texts: Mapping[str, str]) -> list[TypedRow]:
    """A table whose results are all as likely. Its Rolls are left blank, so rows can be added."""
    lines = [(title, name, text, *_GIFTS.get(name, ())) for name, text in texts.items()]
    return table(("Table", "Name", "Text", "Gives", "Amount"), *lines)


SAGA = style(
    key="saga",
    summary="A story. Omens, missions, land to explore, points for painting, and titles to win.",
    introduction="Each turn opens with an omen, and each game has a mission. For four turns the "
    "winners explore open land, and find what is there; then comes the war. Some places have rules "
    "of their own. The highest score after the last turn wins, and there are other titles to earn.",
    for_players=(
        "Every mission has a Deed, worth a point whether you win or lose. In the game's row, type "
        "yes under Deed if you did it, and under Opponent Deed if they did.",
        "Finished painting a unit? Add a row on Orders with how many under Painted.",
        "To fight for a place, agree on it first and put the game on Results with that Stake. This "
        "turn then shows its rules and your armies. With no Stake the winner takes the first tile "
        "under Targets, or else one is chosen for them.",
    ),
    for_organiser=(
        "Make the story yours: reword Roll tables and the Text on Terrain to suit your game, and "
        "add as many rows as you like.",
    ),
    settings={
        "Turns": 8,
        "Pairings": "challenges",
        "Games per turn": 1,
        "Game points": 1000,
        "Starting tiles": 2,
        "Draft": "snake",
        "Capitals": "yes",
        "Bonus percent per tile": "2%",
        "Without a stake": "choose",
    },
    tables={
        "Earnings": table(
            ("For", "Gives", "Amount", "If", "Most"),
            ("everyone", "Omen"),
            ("pairing", "Mission"),
            ("capture", "Finds", "", "open"),
            ("Deed", "score", 1, "", 1),
            ("Deed", "glory", 1, "", 1),
            ("Painted", "score", 1, "", 1),
            ("Painted", "paintwork", 1),
        ),
        "Claims": table(
            ("Take", "Where", "Cost", "Needs", "From turn", "Until turn"),
            ("open", "nearest", "stake", "", "", 4),
            ("loser's", "nearest", "stake", 6, "", 4),
            ("loser's", "nearest", "stake", "", 5),
            ("open", "nearest", "stake", 6, 5),
        ),
        "Terrain": table(
            ("Feature", "Text", "Defender points", "Worth", "Safe"),
            ("Capital", "", "", "", "yes"),
            ("Forest", "While you hold any, you may add a wood to your half of the table."),
            ("Ruins", "While you hold any, one of your units starts each game in cover.", "5%"),
            ("Shrine", "While you hold any, you may reroll one die in each game."),
            ("Citadel", "A game for it is a siege, and the defender has a wall.", "10%", 2),
        ),
        "Roll tables": [
            *_roll_table("Omen", _OMENS),
            *_roll_table("Mission", _MISSIONS),
            *_roll_table("Finds", _FINDS),
        ],
        "Awards": table(
            ("Title", "Most"),
            ("Warlord", "wins"),
            ("Pathfinder", "captures"),
            ("Hero of the Songs", "glory"),
            ("Master of the Brush", "paintwork"),
        ),
    },
    own_columns={
        "Results": columns_for_tally("Deed", "Results"),
        "Orders": columns_for_tally("Painted", "Orders"),
    },
    columns=shown(
        Results=("Stake", "Targets", "Deed", "Opponent Deed"),
        Orders=("Challenge next", "Targets", "Painted"),
    )
    | {"Roll tables": ("Roll",), "Awards": ()},
    board=HexPattern("Citadel", {(1, 0): "Ruins", (2, 1): "Shrine", (2, 0): "Forest"}).board,
    tiles_per_player=4,
)
