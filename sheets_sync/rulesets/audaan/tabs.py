"""Au'daan's tabs and columns."""

from rules.audaan.inputs import AudaanOrder, AudaanRoll, Effect
from rules.audaan.weather import STANDARD_EFFECTS
from rules.rows import Report
from sheets_sync.rulesets.audaan.cells import CORNER, FACE, ROUTE
from sheets_sync.schema import common_tabs, kinds, people, places
from sheets_sync.schema.declarations import Column, ReadOnce, TabSchema

_CHANGE = kinds.whole(-1000, 1000)

PLAYERS = common_tabs.players_tab(
    Column(
        "Start",
        CORNER,
        "A corner on the rim. Blank: one is dealt. Read once, when they are seated.",
        ("Start corner", "Starting corner"),
        read_once=ReadOnce(
            "warning",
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
    examples=tuple({"Roll": e.roll, "Name": e.name, "Text": e.text} for e in STANDARD_EFFECTS),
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
