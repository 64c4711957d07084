"""The kinds of cell that Joura and Conquest share."""

from rules.territory.inputs import PASS
from sheets_sync.books.table import Value
from sheets_sync.schema import faces, kinds, places
from sheets_sync.schema.declarations import Context, Kind


def _order_dice(value: Value, context: Context) -> tuple[int, ...]:
    """J3: only turn 1's challenge order is on 2D6."""
    return faces.faces(value, in_pairs=context.row.get("turn") == 1)


MODIFIER = kinds.whole(-20, 20)
WORTH = kinds.whole(0, 1000)
TARGETS = places.tile_list(dict.fromkeys(("pass", "no roll", "decline"), PASS))
PAIRS = Kind("faces", lambda value, _: faces.faces(value, in_pairs=True))
ORDER_DICE = Kind("faces", _order_dice)
SINGLE_FACES = Kind("faces", lambda value, _: faces.faces(value, in_pairs=False))
