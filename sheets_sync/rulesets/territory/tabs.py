"""The columns, and the kinds of cell, that Joura and Conquest share."""

from rules.rows import PASS, BoardTile
from sheets_sync.books.table import Value
from sheets_sync.schema import kinds, numbers, people, places
from sheets_sync.schema.declarations import Column, Context, Kind

MODIFIER = kinds.whole(-20, 20)
WORTH = kinds.whole(0, 1000)
TARGETS = places.tile_list(dict.fromkeys(("pass", "no roll", "decline"), PASS))
PAIRS = Kind("faces", lambda value, _: numbers.faces(value, in_pairs=True))
# J3: only turn 1's challenge order is on 2D6.
ORDER_DICE = Kind("faces", lambda value, c: numbers.faces(value, in_pairs=c.row.get("turn") == 1))
SINGLE_FACES = Kind("faces", lambda value, _: numbers.faces(value, in_pairs=False))


def _side(value: Value, context: Context) -> str:
    side: str = kinds.NAME.read(value, context)
    context.chosen.append(("side", side))
    return side


def _is_set_up(context: Context) -> bool:
    return not context.row.get("turn")


SIDE = Column(
    "Side",
    kinds.NAME._replace(read=_side, reads_zero=True),
    "Players cannot change sides once they are seated. To rename a side, change all its cells.",
    ("Team", "Alliance"),
    is_used=_is_set_up,
    telling=True,
)
OWNER = Column(
    "Owner",
    people.PLAYER,
    "Leave empty for campaign to draft. Fill in only if you drafted at the table. Read once, "
    "at set-up.",
    ("Owned by", "Holder"),
    read_once=(
        "Owner is read once, at set-up, so this does not change who holds {name}.",
        'Clear the cell. To hand the tile over, use "give tile" on Adjustments.',
    ),
)
WAS = Column(
    "Was", kinds.WORDS, "After a change of name, the old one. The new one takes over all of it."
)
FEATURE = Column(
    "Feature",
    kinds.spelt_alike("feature")._replace(introduces="feature"),
    "As it is written on Board.",
    ("Terrain",),
    required=True,
    width=160,
)

MASSACRE = Column(
    "Massacre",
    kinds.yes_no("massacre", "massacred"),
    "yes if the win was a massacre.",
    ("Massacred", "Was it a massacre"),
    needs_a_winner=True,
    is_used=lambda context: any(context.ever("massacre_modifier")),
    width=90,
)
CONCEDED = Column(
    "Conceded",
    kinds.yes_no("conceded", "concede", "concession"),
    "yes if the loser conceded.",
    ("Concede", "Concession"),
    needs_a_winner=True,
    is_used=lambda context: any(context.ever("concession_modifier")),
    width=90,
)
GAME_TARGETS = Column(
    "Targets",
    TARGETS,
    "The tiles that the winner wants, first choice first, such as C4, C5; or pass. Blank: "
    "the best odds.",
    ("Target tile", "Tile"),
    telling=True,
)
GAME_DICE = Column(
    "Dice",
    PAIRS,
    "Only if the roll for a tile was made at the table: the faces, such as 3 4.",
    ("Roll", "Dice roll", "Conquest roll"),
    needs_a_winner=True,
    is_used=lambda context: any(context.ever("table_dice")),
    telling=True,
    width=70,
)

DRAFT_PICKS = Column(
    "Draft picks",
    places.TILES,
    "With Turn 0: the tiles that you want, first choice first.",
    ("Picks", "Draft"),
    is_used=lambda c: _is_set_up(c) and not any(row.owner for row in c.rows(BoardTile)),
    width=170,
)
CHALLENGE_NEXT = Column(
    "Challenge next",
    people.PLAYERS,
    "Whom you want to challenge in the turn after this one, first choice first.",
    ("Challenge", "Next challenge"),
    width=150,
)
ORDER_TARGETS = Column(
    "Targets",
    TARGETS,
    "The tiles that you want when a game names none, first choice first; or pass.",
    ("Target tile",),
    is_a_wish_list=True,
    width=150,
)

ROLLS = {
    "draft order": PAIRS,
    "challenge order": ORDER_DICE,
    "unplayed": SINGLE_FACES,
}
ROLL_SYNONYMS = {"draft": "draft order", "challenge": "challenge order", "roll_off": "unplayed"}
GIVE_TILE_HELP = "give tile: Value is the tile. With no Player it becomes open."
