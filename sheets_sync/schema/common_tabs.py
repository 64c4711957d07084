"""The tabs and columns that every rule set has."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rules.rows import Adjustment, BoardTile, GameRow, Order, Player, Row, TableRoll
from rules.words import listed
from sheets_sync.base import limits
from sheets_sync.books.table import Value
from sheets_sync.schema import kinds, people, places
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema, never

_TURN_SYNONYMS = ("Week", "Round", "Turn number", "Turn no", "Week number", "Wk", "Which turn")
_PLAYER_SYNONYMS = ("Name", "Player name", "Your name", "General", "Commander", "Who are you")
_OPPONENT_SYNONYMS = (
    *("Player 2", "Player B", "P2", "Defender", "Versus", "Vs", "Against"),
    *("Opponent name", "Your opponent", "Who did you play"),
)
_LONGEST_NOTE = 500
# An address is let through, to be refused with the right remedy.
_NAME_OF_A_PLAYER = kinds.NAME._replace(reads_nothing=True, reads_addresses=True)
_WINNER = people.winner(has_conceded=False)
_essential = partial(Column, required=True, telling=True)
"""A column that its tab must have, and without which a row says nothing."""

CONTACT_FIELDS = ("email", "discord")
SCORES = ("score", "opponent_score")
TILE = Column(
    "Tile",
    places.NEW_TILE,
    "Row letter and column number. Rows B, D, F… sit half a tile to the right. The set of tiles "
    "is fixed at set-up.",
    ("Hex", "Tile ID"),
    required=True,
    width=70,
)
SPEND_ON = Column(
    "Spend on",
    kinds.text(200),
    "What you buy.",
    ("Spent on", "Purchase"),
    is_purchase=True,
    width=170,
)


def players_tab(*own: Column) -> TabSchema:
    """The tab Players, with a rule set's own columns after the name."""
    return TabSchema(
        "Players",
        Player,
        "One player a row.",
        (
            _essential(
                "Player",
                _NAME_OF_A_PLAYER,
                "The name used everywhere. To rename a player or seat a substitute, change it "
                "and put the old name under Aliases.",
                _PLAYER_SYNONYMS,
                width=140,
                stored_as="name",
            ),
            *own,
            Column(
                "Email",
                people.EMAIL,
                "Where their turn reports go. Blank: no mail.",
                ("Email address", "Mail"),
                cosmetic=True,
                width=220,
            ),
            Column(
                "Discord",
                people.DISCORD_ID,
                "Their Discord user id, so that a reminder can mention them.",
                ("Discord ID", "Discord user ID"),
                cosmetic=True,
                width=170,
            ),
            Column(
                "Short name",
                kinds.text(20),
                "Their label on the map, if their name is long.",
                cosmetic=True,
                width=100,
            ),
            Column(
                "Army",
                kinds.spelt_alike("army"),
                "What they play.",
                ("Army list", "Codex"),
                is_used=lambda context: context.rules_name_an_army,
                width=140,
            ),
            Column(
                "Aliases",
                people.ALIASES,
                "Nicknames and former names, with commas between.",
                ("Nickname", "Also known as", "AKA"),
                is_used=never,
                width=150,
            ),
            Column(
                "Colour",
                people.COLOUR,
                "Their colour on the map, such as dark red or #0072B2. Blank: one is picked.",
                ("Color",),
                cosmetic=True,
            ),
            Column(
                "Last turn",
                kinds.OPTIONAL_TURN,
                "For someone who drops out: the last turn that they play.",
                ("Last week", "Final turn"),
                width=90,
            ),
        ),
    )


def board_tab(features_help: str, *own: Column, tile: Column = TILE) -> TabSchema:
    """The tab Board, with a rule set's own columns at the end."""
    return TabSchema(
        "Board",
        BoardTile,
        "One tile a row, in any shape. Absent or empty: the standard board.",
        (
            tile,
            Column(
                "Name",
                kinds.NAME,
                "Optional. Players may type it in place of the tile.",
                ("Tile name",),
                width=160,
            ),
            Column("Features", places.FEATURES, features_help, ("Terrain",), width=220),
            *own,
        ),
    )


def results_tab(
    row: type[GameRow],
    *own: Column,
    player: Kind = people.PLAYER,
    opponent: Kind = people.PLAYER,
    winner: Kind = _WINNER,
    uses_scores: Callable[[Context], bool] = never,
) -> TabSchema:
    """The tab Results, with a rule set's own columns and its own ways to name players."""
    return TabSchema(
        "Results",
        row,
        "One game a row. Either player may report it.",
        (
            _turn(kinds.turn(lowest=1), "The number shown on the This turn tab."),
            _essential(
                "Player",
                player,
                "Your name, and any partner's." if player is people.TEAM else "Your name.",
                (*_PLAYER_SYNONYMS, "Player 1", "Player A", "P1", "Challenger", "Attacker"),
            ),
            _essential(
                "Opponent",
                opponent,
                f"Whom you played: {opponent.takes}.",
                _OPPONENT_SYNONYMS,
            ),
            _essential(
                "Winner",
                winner,
                "The winner's name, or draw. Blank: not played yet, unless both scores are given.",
                ("Who won", "Won by", "Victor", "Result", "Winner name"),
                unless=SCORES,
            ),
            Column(
                "Score",
                people.SCORE,
                "What the Player scored, or both scores as 45-20. With no Winner, the two decide.",
                ("Player score", "Player's score", "Your score", "My score", "Player 1 score"),
                is_used=uses_scores,
                width=65,
            ),
            Column(
                "Opponent score",
                people.OPPONENT_SCORE,
                "What the Opponent scored.",
                ("Opponent's score", "Their score", "Player 2 score"),
                is_used=uses_scores,
                width=120,
            ),
            *own,
            Column(
                "Game",
                kinds.whole(1, 999),
                "Leave blank. For a rematch in the same turn, type 2, then 3…",
                ("Game number", "Game no"),
                is_used=never,
                width=65,
            ),
            Column(
                "Notes",
                kinds.prose(_LONGEST_NOTE),
                "Anything you like. The news quotes it with the result.",
                is_used=never,
                cosmetic=True,
                width=220,
            ),
        ),
        for_players=True,
    )


def orders_tab(row: type[Order], *own: Column, says_nothing_alone: str = "") -> TabSchema:
    """The tab Orders. Any of the `own` columns makes a row count, but `says_nothing_alone`."""
    return TabSchema(
        "Orders",
        row,
        "Optional choices. Without them, campaign chooses for you.",
        (
            _turn(
                kinds.turn(lowest=0, standing=True),
                "The turn at whose end this is carried out: 0 for set-up, or all for every turn.",
            ),
            Column("Player", people.PLAYER, "Your name.", _PLAYER_SYNONYMS, required=True),
            *(column._replace(telling=column.field != says_nothing_alone) for column in own),
        ),
        for_players=True,
    )


def dice_tab(
    row: type[TableRoll],
    roll: Kind,
    subjects: Mapping[str, Kind],
    dice: Mapping[str, Kind],
    roll_help: str,
) -> TabSchema:
    """The tab Dice. `subjects` and `dice` give, for each Roll, what For and Dice take."""
    return TabSchema(
        "Dice",
        row,
        "Dice rolled at the table, used before campaign rolls any.",
        (
            _turn(
                kinds.turn(lowest=0),
                "The turn that the roll belongs to. A roll that opens a turn must be here before "
                "that turn opens.",
            ),
            Column("Roll", roll, roll_help, required=True, width=140),
            Column(
                "For",
                _depending_on("roll", subjects),
                "Whom or what the roll is for.",
                ("Player", "Tile"),
                stored_as="subject",
            ),
            _essential(
                "Dice",
                _depending_on("roll", dice),
                "What was rolled, with spaces between.",
                ("Faces", "Dice rolled"),
                width=160,
            ),
        ),
    )


def adjustments_tab(
    values: Mapping[str, Kind], change_help: str, player: Kind = people.PLAYER, /, **synonyms: str
) -> TabSchema:
    """The tab Adjustments. `values` gives, for each Change, what Value takes."""
    return TabSchema(
        "Adjustments",
        Adjustment,
        "The organiser's last word. Every row is shown in the Log.",
        (
            _turn(kinds.turn(lowest=0), "The turn at whose end this is carried out."),
            Column("Player", player, "Whom it is for.", _PLAYER_SYNONYMS),
            _essential(
                "Change",
                kinds.choice(*values, **synonyms),
                change_help,
                ("Adjustment", "Action"),
                width=130,
            ),
            _essential(
                "Value",
                _depending_on("change", values),
                "What the Change takes.",
                ("Amount",),
                width=90,
            ),
            Column("Reason", kinds.text(500), "Shown in the Log.", ("Why",), width=260),
        ),
    )


def _turn(kind: Kind, help: str) -> Column:
    return Column("Turn", kind, help, _TURN_SYNONYMS, required=True, width=60)


def _depending_on(field: str, by_word: Mapping[str, Kind]) -> Kind:
    """A cell whose kind goes by the word in an earlier cell of its row."""

    def read(value: Value, context: Context) -> Any:
        kind = by_word.get(context.row.get(field, ""))
        return kind.read(value, context) if kind else None

    takes = listed(dict.fromkeys(kind.takes for kind in by_word.values()), "or")
    return Kind(
        takes,
        read,
        reads_zero=any(kind.reads_zero for kind in by_word.values()),
        names_players=any(kind.names_players for kind in by_word.values()),
        as_text=True,
    )


DISPATCHES = TabSchema(
    "Dispatches",
    Row,  # it is for the news alone, so the rules never see one
    "The organiser's own words, to head the news.",
    (
        _turn(kinds.turn(lowest=1), "The turn whose opening news this heads."),
        _essential(
            "Text",
            kinds.prose(limits.CELL_CHARACTERS)._replace(reads_addresses=True),  # not players'
            f"What you want to say, in up to {limits.CELL_CHARACTERS:,} characters.",
            ("Dispatch", "Message"),
            width=600,
        ),
    ),
)
