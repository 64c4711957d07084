"""Au'daan as a rule set, with its tabs and the kinds of cell that only it has."""

import re
from collections.abc import Iterable
from datetime import datetime, time
from itertools import pairwise

from rules.audaan import turn
from rules.audaan.course import Course, features_for, nearest_starts
from rules.audaan.state import AudaanOrder, AudaanRoll, AudaanState, Effect, Settings
from rules.audaan.weather import STANDARD_EFFECTS
from rules.events import outcomes_in
from rules.games import Duels
from rules.hexagons import Corner, Corners, corners_of
from rules.inputs import Inputs
from rules.rows import SPACEPORT, BoardTile, Report
from sheets_sync.books.table import Value
from sheets_sync.rulesets.audaan.news import AudaanNarrator, what_it_takes
from sheets_sync.rulesets.audaan.rulebook import SETTINGS, chapters
from sheets_sync.rulesets.audaan.views import AudaanViews
from sheets_sync.rulesets.contract import RuleSet
from sheets_sync.schema import common_tabs, kinds, numbers, people, places
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema
from sheets_sync.schema.text import Unreadable, as_text, clock_numbers, fold, quoted, stem

_WORDS = {
    stem(spelling): word
    for word, spellings in {
        "stay": ("stay", "stay put", "stay here", "hold", "wait", "rest", "no move", "don't move"),
        "advance": ("advance", "forward"),
        "sprint": ("sprint", "dash"),
    }.items()
    for spelling in spellings
}
_BETWEEN = re.compile(r"\b(to|then|and|via|from|corners?)\b|[-\s,;:./|&+>=#()\[\]→➔➡⇒]")
_CORNER = re.compile("0{0,3}[1-9][0-9]{0,30}")
_HIGHEST_CORNER = 99_999


def _corners(context: Context) -> Corners:
    return corners_of(tuple(context.tiles.all))


def _corner(value: Value, context: Context) -> Corner:
    typed = fold(value).removeprefix("corner") if isinstance(value, str) else value
    # Players is read before Board, so a Start is held against the board later, by the rules.
    highest = len(_corners(context).spots) if context.tiles.all else _HIGHEST_CORNER
    try:
        return numbers.whole(typed, 1, highest)
    except Unreadable:
        raise Unreadable(
            f"There is no corner {quoted(value)}.", "Type one of the numbers on the Map."
        ) from None


def _route(value: Value, context: Context) -> tuple[Corner, ...] | str:
    if isinstance(value, datetime):
        raise Unreadable(
            f"The spreadsheet turned this Route into a date ({as_text(value)}).",
            "Type the corners again with spaces between, such as 11 12.",
        )
    if isinstance(value, time):
        return clock_numbers(value)
    if isinstance(value, float):
        return _from_decimal(value, _corners(context))
    text = fold(as_text(value))
    if word := _WORDS.get(stem(text)):
        return word
    pieces = _BETWEEN.sub(" ", text).split()
    if not (pieces and all(map(_CORNER.fullmatch, pieces))):
        raise Unreadable(
            f"{quoted(value)} is not a Route.",
            "Type corner numbers with spaces between, or stay, advance or sprint.",
        )
    route = tuple(map(int, pieces))
    if len(route) == 1 and route[0] >= 1000:
        # A spreadsheet takes the comma of a typed 120,121 for a thousands separator.
        corners, regrouped = _corners(context), tuple(map(int, f"{route[0]:,}".split(",")))
        if route[0] not in corners.spots and _follows_edges(regrouped, corners):
            return regrouped
    if max(route) > _HIGHEST_CORNER:
        raise Unreadable(
            f"{quoted(value)} runs corners together.", "Type them with spaces between."
        )
    return route


def _is_plainly_a_route(value: Value, context: Context) -> bool:
    route = _route(value, context)
    if isinstance(route, str):
        return True
    return isinstance(value, str) and len(route) > 1 and _follows_edges(route, _corners(context))


def _from_decimal(value: float, corners: Corners) -> tuple[Corner, ...]:
    """The route behind a decimal. Only the board can say that 29.3 was typed as 29,30."""
    first, _, second = as_text(value).partition(".")
    if first.isdigit() and second.isdigit():
        readings = [(int(first), int(second + noughts)) for noughts in ("", "0", "00")]
        if len(likely := [route for route in readings if _follows_edges(route, corners)]) == 1:
            return likely[0]
    raise Unreadable(
        f"The spreadsheet turned this Route into the number {as_text(value)}.",
        "Type the corners again with spaces between, such as 25 26.",
    )


def _follows_edges(route: Iterable[Corner], corners: Corners) -> bool:
    return all(end in corners.neighbours.get(start, ()) for start, end in pairwise(route))


def _face(value: Value, _: Context) -> tuple[int, ...]:
    rolled = numbers.faces(value, in_pairs=False)
    if len(rolled) > 1:
        raise Unreadable(f"{quoted(value)} is more than one die.", "Type one face, 1 to 6.")
    return rolled


CORNER = Kind("a corner", _corner)
ROUTE = Kind(
    "a list of corners, or stay, advance or sprint",
    _route,
    ("stay", "advance", "sprint"),
    as_text=True,
    is_telltale=_is_plainly_a_route,
)
FACE = Kind("one face", _face)
_CHANGE = kinds.whole(-1000, 1000)

PLAYERS = common_tabs.players_tab(
    Column(
        "Start",
        CORNER,
        "A corner on the rim. Blank: one is dealt. Read once, when they are seated.",
        ("Start corner", "Starting corner"),
        read_once=(
            "Start is read once, so changing it does not move {name} (A2).",
            'Clear the cell. To move them, use "move to" on Adjustments.',
        ),
        width=70,
    )
)
BOARD = common_tabs.board_tab("Spaceport, on exactly one tile.")
EFFECTS = TabSchema(
    "Effects",
    Effect,
    "What each roll does to a tile. Replace these to suit your edition of the game.",
    (
        Column("Roll", kinds.whole(1, 6), "The face of the D6.", ("D6",), required=True, width=60),
        Column("Name", kinds.NAME, "Shown on the map.", ("Effect",), required=True, width=150),
        Column(
            "Text",
            kinds.text(2000),
            "The rule, shown to players who border such a tile.",
            ("Rule", "Description"),
            width=460,
        ),
    ),
    examples=tuple(
        {"Roll": roll, "Name": name, "Text": text}
        for roll, (name, text) in enumerate(STANDARD_EFFECTS.items(), 1)
    ),
)

RESULTS = common_tabs.results_tab(Report, opponent=people.PLAYER_OR_OUTSIDER)
ORDERS = common_tabs.orders_tab(
    AudaanOrder,
    Column(
        "Route",
        ROUTE,
        "Corners, each next to the one before, such as 15 14 26. Or stay; advance (one edge); "
        "or sprint (as far as your points go).",
        ("Path", "Move"),
        width=150,
    ),
    Column(
        "Push back",
        people.PLAYERS,
        "Players to send back one edge if they play no game this turn.",
        ("Push",),
        width=120,
    ),
    Column(
        "Retreat to",
        CORNER,
        "Where to go if you lose a contest, among the nearest free corners.",
        ("Retreat",),
        width=95,
    ),
    Column(
        "Spend XP",
        kinds.whole(0, 100_000)._replace(reads_zero=False),
        "The price of one purchase. Use a row for each.",
        ("XP", "XP spent"),
        is_purchase=True,
        width=90,
    ),
    common_tabs.SPEND_ON,
)
DICE = common_tabs.dice_tab(
    AudaanRoll,
    kinds.choice("effect", "apocalypse", weather="effect", apocalyptic="apocalypse"),
    {"effect": places.TILE},
    {"effect": FACE, "apocalypse": places.TILES},
    "effect (For: a tile; Dice: one face) or apocalypse (Dice: the tiles).",
)
ADJUSTMENTS = common_tabs.adjustments_tab(
    {"move to": CORNER, "add xp": _CHANGE, "add movement": _CHANGE},
    "move to: Value is a corner. add xp or add movement: Value is the amount, which may be "
    "negative.",
    move="move to",
    xp="add xp",
    add_movement_points="add movement",
)


def _board_advice(radius: int) -> str:
    features = features_for(radius)
    rows = [BoardTile(tile=tile, features=features[tile]) for tile in features]
    course = Course(Inputs(Settings(), rows))
    edges_left = [course.edges_left[corner] for corner in nearest_starts(course, 1)]
    return what_it_takes(edges_left, Settings())


RULE_SET = RuleSet(
    key="audaan",
    settings_class=Settings,
    settings=SETTINGS,
    players=PLAYERS,
    board=BOARD,
    rule_tabs=(EFFECTS,),
    turn_tabs=(RESULTS, ORDERS, DICE, ADJUSTMENTS),
    features={SPACEPORT: SPACEPORT},
    board_of_radius=features_for,
    board_advice=_board_advice,
    state_class=AudaanState,
    outcomes=outcomes_in("rules.events", "rules.audaan"),
    validate=turn.validate,
    reported_games=lambda state, inputs: Duels[Report](state, inputs).games,
    close=turn.close,
    revision=turn.REVISION,
    has_play_offs=True,
    rulebook=chapters,
    narrator=AudaanNarrator,
    views=AudaanViews,
)
