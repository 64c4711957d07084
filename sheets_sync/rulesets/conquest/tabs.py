"""Conquest's tabs and columns, but for Orders, whose columns are each with their mechanism."""

import re
from contextlib import suppress

from rules.conquest.inputs import (
    SCORE_TALLY,
    Claim,
    ConquestReport,
    ConquestRoll,
    Earning,
    Settings,
    Terrain,
)
from rules.rows import PASS, Tile
from sheets_sync.books.table import Value
from sheets_sync.drawing.map.legend import ICON_SYNONYMS, ICONS
from sheets_sync.rulesets.conquest import cells
from sheets_sync.rulesets.conquest.conditions import if_column
from sheets_sync.rulesets.conquest.mechanism import has_claims
from sheets_sync.rulesets.conquest.roll_tables import with_table_rolls
from sheets_sync.rulesets.territory import tabs as shared
from sheets_sync.rulesets.territory.tabs import MODIFIER, SINGLE_FACES, WORTH
from sheets_sync.schema import common_tabs, kinds, numbers, people, places
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, stem, suggestion

_FARTHEST = 100
_WHOSE_WORDS = kinds.choice(
    "open",
    "enemy's",
    "loser's",
    neutral="open",
    unclaimed="open",
    unowned="open",
    empty="open",
    any_enemy="enemy's",
    the_loser="loser's",
)
_WHERE_WORDS = kinds.choice(
    "adjacent",
    "beside an ally",
    "within N",
    "nearest",
    "anywhere",
    bordering="adjacent",
    next_to="adjacent",
    beside="adjacent",
    neighbouring="adjacent",
    beside_ally="beside an ally",
    next_to_an_ally="beside an ally",
    adjacent_to_an_ally="beside an ally",
    closest="nearest",
    any="anywhere",
)
_TILE_AFTER = re.compile(r" (tiles?|hex(es)?|territor(y|ies)|land)$")
_WITHIN = re.compile(r"within ?(.*)")


def _take(value: Value, context: Context) -> str:
    whose: str = _WHOSE_WORDS.read(_TILE_AFTER.sub("", fold(as_text(value))), context)
    return whose


def _where(value: Value, context: Context) -> str:
    text = _TILE_AFTER.sub("", fold(as_text(value)))
    if within := _WITHIN.fullmatch(text):
        with suppress(Unreadable):
            return f"within {numbers.whole(within[1], 1, _FARTHEST, {'step': 1, 'border': 1})}"
        raise Unreadable(
            f"{quoted(value)} does not say how far.",
            f"Type a number from 1 to {_FARTHEST} after it, such as within 2.",
        )
    where: str = _WHERE_WORDS.read(text, context)
    return where


def _cost(value: Value, _: Context) -> int | str:
    if stem(as_text(value)) in (stem("stake"), stem("a stake"), stem("the stake")):
        return "stake"
    with suppress(Unreadable):
        return numbers.whole(value, 0, cells.MOST_CLAIMS, {"claim": 1})
    advice = f"Type a number of claims, up to {cells.MOST_CLAIMS}, or stake."
    raise Unreadable(
        f"{quoted(value)} is not a Cost.", suggestion(as_text(value), ["stake"], advice)
    )


def _move_faces(value: Value, context: Context) -> tuple[int, ...]:
    dice = Settings(move=context.settings.get("move", 1)).move_dice
    count, sides = dice or (1, 6)
    rolled = numbers.faces(value, in_pairs=count == 2)
    if max(rolled) > sides:
        message = f"{quoted(value)} cannot be rolled for Move, which is on a D{sides} (M3)."
        raise Unreadable(message, f"Type each face, 1 to {sides}, with spaces between.")
    return rolled


def _stake(value: Value, context: Context) -> Tile:
    can_be_declined = "choose" in context.ever("without_a_stake")
    if not can_be_declined and (tile := context.tiles.find(as_text(value))):
        return tile
    found = places.tile_or_word(as_text(value), {PASS: PASS}, context)
    return found or str(places.TILE.read(value, context))


def _capture_faces(value: Value, context: Context) -> tuple[int, ...]:
    return numbers.faces(value, in_pairs=context.settings.get("capture_dice") != "D6")


def _has_stakes(context: Context) -> bool:
    return any(row.is_for_stakes for row in context.rows(Claim))


def _has_scores(context: Context) -> bool:
    return any(row.margin or row.paid_for == SCORE_TALLY for row in context.rows(Earning))


def _or_in_a_condition(column: Column) -> Column:
    """Massacre or Conceded, which a row of Earnings may ask about too."""

    def is_used(context: Context) -> bool:
        tests = {each.test for row in context.rows(Earning) for each in row.conditions}
        return column.is_used(context) or column.field in tests

    return column._replace(is_used=is_used)


_TAKE = _WHOSE_WORDS._replace(read=_take)
_WHERE = Kind(
    _WHERE_WORDS.takes, _where, ("adjacent", "beside an ally", "within 2", "nearest", "anywhere")
)
_COST = Kind(
    f"0 to {cells.MOST_CLAIMS}, or stake", _cost, ("1", "2", "3", "stake"), reads_zero=True
)
_FEATURE_COST = kinds.whole(-cells.MOST_CLAIMS, cells.MOST_CLAIMS, {"claim": 1})
_CAPTURE_FACES = Kind("faces", _capture_faces, as_text=True, is_telltale=numbers.are_spaced)
_MOVE_FACES = Kind("faces", _move_faces)
_STAKE = places.TILE._replace(takes="a tile, or pass", read=_stake)
_COORDINATE = kinds.decimal(-1_000_000, 1_000_000)
_IN_FORCE = (
    Column(
        "From turn",
        kinds.OPTIONAL_TURN,
        "The first turn in which this row holds. Blank: from the start.",
        ("From", "First turn"),
        width=85,
    ),
    Column(
        "Until turn",
        kinds.until_turn("from_turn"),
        "The last turn in which this row holds. Blank: to the end.",
        ("Until", "To turn", "Last turn"),
        width=85,
    ),
)

PLAYERS = common_tabs.players_tab(
    shared.SIDE._replace(help=f"Blank: a side of their own. {shared.SIDE.help}")
)
BOARD = common_tabs.board_tab(
    "Capital, or any from Terrain, with commas between.",
    shared.OWNER,
    Column(
        "Borders",
        places.TILES,
        "The tiles that it borders, with commas between; one of the two is enough. Hexes that "
        "touch need none. If no territory has any, all border each other.",
        ("Neighbours", "Neighbors", "Adjacent to", "Next to"),
        width=240,
    ),
    Column("X", _COORDINATE, "Optional. How far to the right a territory is drawn.", width=50),
    Column("Y", _COORDINATE, "Optional. How far down a territory is drawn.", width=50),
    Column("Text", cells.CLUBS_TEXT, "What this place does at the table.", width=320),
    tile=common_tabs.TILE._replace(
        kind=places.NEW_TILE_OR_TERRITORY,
        help="A row letter and a column number or, with Map set to territories, any name. The set "
        "of tiles is fixed at set-up.",
        synonyms=(*common_tabs.TILE.synonyms, "Territory", "Region"),
        width=130,
    ),
)
EARNINGS = TabSchema(
    "Earnings",
    Earning,
    "What results and land give. Every row that applies is paid.",
    (
        Column(
            "For",
            cells.PAID_FOR,
            "Paid for each win, draw, loss or game; win by 10; capture; turn; tile held, or one "
            "with a feature; or 1 in a column of yours on Results or Orders. pairing and everyone "
            "roll on a table as a turn opens.",
            required=True,
            telling=True,
            width=130,
            stored_as="paid_for",
        ),
        Column(
            "Gives",
            cells.GIVES,
            "claims take tiles. army points and banners count for one turn. tiles are given up. A "
            "roll table is rolled on. score, or any word such as gold, is a stock, and is kept.",
            required=True,
            telling=True,
        ),
        Column(
            "Amount",
            cells.AMOUNT,
            "A whole number. For army points, 5% will do too; for a stock, dice such as 2D6x10.",
            required=True,
            may_be_blank=True,
            if_blank=cells.no_amount,
            telling=True,
            width=90,
        ),
        if_column(is_on_claims=False),
        Column("Per", cells.counting(1), "Paid once for so many in a turn. Blank: 1.", width=55),
        Column(
            "Most",
            cells.counting(0),
            "How often a player can be paid this in a turn. Blank: no limit.",
            width=55,
        ),
        *_IN_FORCE,
        shared.WAS,
    ),
    keyed_by=(),
)
CLAIMS = TabSchema(
    "Claims",
    Claim,
    "Which tiles can be taken, and how. A tile is taken only where a row allows it.",
    (
        Column(
            "Take",
            _TAKE,
            "open: nobody holds it. enemy's: any enemy does. loser's: someone whom you beat does.",
            required=True,
            telling=True,
        ),
        Column(
            "Where",
            _WHERE,
            "How it must lie: adjacent to your land, beside an ally, within so many borders, the "
            "nearest such tile, or anywhere.",
            required=True,
            telling=True,
            width=130,
        ),
        Column(
            "Holding",
            places.FEATURE,
            "A feature that the taker's land must have. Blank: none.",
            telling=True,
        ),
        Column(
            "Needs",
            cells.NEEDS,
            "The least total on the dice, after modifiers. Blank: no roll.",
            telling=True,
            width=70,
        ),
        Column(
            "Cost",
            _COST,
            "In claims; blank is 1. With stake, the row is for a tile that a game was played for.",
            width=70,
        ),
        if_column(is_on_claims=True),
        *_IN_FORCE,
    ),
    keyed_by=(),
)
TERRAIN = TabSchema(
    "Terrain",
    Terrain,
    "What each feature does. Every feature but Capital must be here.",
    (
        shared.FEATURE._replace(kind=cells.NEW_FEATURE),
        Column("Modifier", MODIFIER, "Added to a roll for a tile that has it.", width=80),
        Column(
            "Group",
            kinds.spelt_alike("group"),
            "Within a group, only the lowest Modifier on a tile counts, and a new building "
            "replaces the old.",
        ),
        Column(
            "Nearby",
            MODIFIER,
            "Added to a roll for a tile that lacks it, if its holder has it next door.",
            width=75,
        ),
        Column(
            "Army",
            kinds.spelt_alike("army"),
            "Makes this a further row, whose Modifier and Nearby hold when the tile's holder "
            "plays this army.",
        ),
        Column("Worth", WORTH, "What the tile scores. Blank: the setting Tile worth.", width=70),
        Column("Cost", _FEATURE_COST, "Extra claims to take the tile.", width=65),
        Column("Safe", kinds.yes_no("safe"), "yes if the tile can never be taken.", width=60),
        Column(
            "Price",
            cells.PRICE,
            "What it costs to build, such as 1 claim or 100 gold. Blank: it cannot be built.",
            width=90,
        ),
        Column("Output", kinds.whole(0, 100_000), "Counts towards the Output bonus.", width=70),
        Column(
            "Entry",
            kinds.whole_or_blank(1, 99)._replace(as_text=True),
            "What a banner must roll on a D6 to march onto the tile. Blank: no roll. 7: never.",
            width=65,
        ),
        Column(
            "Defender points",
            cells.DEFENDER_POINTS,
            "Added to the army of whoever defends the tile, such as 100 or 5%.",
            width=120,
        ),
        Column("Text", cells.CLUBS_TEXT, "What the feature does at the table.", width=420),
        Column(
            "Icon",
            kinds.choice(*ICONS, **ICON_SYNONYMS),
            "Its little picture on the map. Blank: one that suits its name, or else a badge.",
        ),
        shared.WAS,
    ),
    keyed_by=("feature", "army"),
)

RESULTS = common_tabs.results_tab(
    ConquestReport,
    Column(
        "Stake",
        _STAKE,
        "The tile that the game was played for. Blank: that of your pairing, if it has one.",
        ("At stake", "Played for"),
        is_the_stake=True,
        is_used=_has_stakes,
        telling=True,
    ),
    shared.GAME_TARGETS._replace(synonyms=("Target tile",), is_used=has_claims),
    shared.GAME_DICE._replace(kind=_CAPTURE_FACES),
    _or_in_a_condition(shared.MASSACRE),
    _or_in_a_condition(shared.CONCEDED),
    Column("Mission", None, "For your own use. It is not read.", ("Scenario",)),
    player=people.TEAM,
    opponent=people.TEAM,
    winner=people.winner(has_conceded=True, several=True),
    uses_scores=_has_scores,
)
_ROLLS = shared.ROLLS | {
    "capture": _CAPTURE_FACES,
    "build": _CAPTURE_FACES,
    "entry": SINGLE_FACES,
    "move": _MOVE_FACES,
}
_DICE = common_tabs.dice_tab(
    ConquestRoll,
    kinds.choice(
        *_ROLLS,
        **shared.ROLL_SYNONYMS,
        capture_roll="capture",
        build_roll="build",
        entry_roll="entry",
    ),
    dict.fromkeys(_ROLLS, people.PLAYER),
    _ROLLS,
    "draft order (Turn 0), challenge order, unplayed, capture, build, move, entry or a roll "
    "table. For is a player. The faces of all their rolls follow in the same Dice cell.",
)
DICE = with_table_rolls(_DICE)
ROLL_NAMES = tuple(_ROLLS)
