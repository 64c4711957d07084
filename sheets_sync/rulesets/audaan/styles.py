"""What a new Au'daan workbook starts with."""

from rules.audaan.course import Course, features_for, nearest_starts
from rules.audaan.state import Settings
from rules.inputs import Inputs
from rules.rows import BoardTile
from sheets_sync.rulesets.audaan.news import what_it_takes
from sheets_sync.rulesets.styles_contract import PlayStyle, board_rows, table


def _board_advice(radius: int) -> str:
    features = features_for(radius)
    rows = [BoardTile(tile=tile, features=features[tile]) for tile in features]
    course = Course(Inputs(Settings(), rows))
    edges_left = [course.edges_left[corner] for corner in nearest_starts(course, 1)]
    return what_it_takes(edges_left, Settings())


STYLES = (
    PlayStyle(
        key="standard",
        summary="A race to the spaceport, in which every game earns movement.",
        introduction="The planet is tearing itself apart. Every game earns movement points, which "
        "carry you along the edges of the map. Everyone on a corner of the spaceport after the "
        "last turn wins.",
        for_players=(
            "Played someone outside the campaign? Type Outsider as the Opponent. For a second "
            "game against the same member in one turn, type 2 under Game.",
            "Want to choose your way, push back an idle rival or spend XP? Add a row on Orders. "
            "Otherwise you advance one edge a turn, and sprint in the last.",
        ),
        for_organiser=(
            "Leave Start blank, and the players are dealt corners around the rim. Effects holds "
            "the six weather rules: replace them to suit your edition of the game.",
        ),
        board=lambda radius: board_rows(features_for(radius)),
        board_advice=_board_advice,
        tiles_per_player=0,  # a larger board would only make the race longer
        example_players=table(
            ("Player", "Army"),
            ("Ann", "Guard"),
            ("Bob", "Marines"),
            ("Chloé", "Eldar"),
            ("Dmitri", "Necrons"),
            ("Eve", "Tau"),
            ("Fay", "Orks"),
        ),
        example_orders={
            1: [{"Turn": "all", "Player": "Bob", "Route": "sprint"}],
            2: [{"Turn": 2, "Player": "Ann", "Spend XP": 4, "Spend on": "Veteran squad"}],
            3: [
                {
                    "Turn": 3,
                    "Player": "Eve",
                    "Route": "sprint",
                    "Spend XP": 6,
                    "Spend on": "Relic blade",
                }
            ],
        },
    ),
)
