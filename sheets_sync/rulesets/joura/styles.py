"""What a new Joura workbook starts with."""

from rules.hexagons import hexagon
from rules.joura.inputs import features_for
from sheets_sync.rulesets.styles_contract import PlayStyle, board_rows, table

STYLES = (
    PlayStyle(
        key="standard",
        summary="Two sides share out a map, and every win earns a roll for a tile.",
        introduction="Two sides fight over the tiles of a map. Every win earns a roll to capture "
        "a tile from the loser, and the side with the higher score after the last turn wins.",
        for_players=(
            "Want a particular tile? Type it under Targets in your game's row. Otherwise you "
            "roll for the tile with the best odds.",
            "Want particular starting tiles, or a particular opponent? Add a row on Orders. Draft "
            "picks and your first challenge have Turn 0.",
        ),
        for_organiser=(
            "Give every player one of two Sides. The tiles are shared out when you start the "
            "campaign, so first let anyone who cares enter Draft picks on Orders.",
            "The original rules' table of shields for each army is missing, so every shield is "
            "−1. That is a placeholder: if you have the table, enter it on Shields.",
        ),
        board=lambda radius: board_rows(features_for(radius)),
        board_advice=lambda radius: (
            f"The board has {len(hexagon(radius))} tiles, which the draft shares out equally."
        ),
        tiles_per_player=4,
        sides=("Imperium", "Chaos"),
        example_players=table(
            ("Player", "Side", "Army"),
            ("Ann", "Imperium", "Guard"),
            ("Bob", "Imperium", "Marines"),
            ("Chloé", "Imperium", "Sisters"),
            ("Dmitri", "Imperium", "Knights"),
            ("Eve", "Chaos", "Daemons"),
            ("Fay", "Chaos", "Renegades"),
            ("Gus", "Chaos", "Cultists"),
            ("Hana", "Chaos", "Orks"),
        ),
        example_orders={
            1: [{"Turn": 1, "Player": "Ann", "Challenge next": "Eve"}],
            2: [{"Turn": "all", "Player": "Fay", "Targets": "B3 C6 E3 F5"}],
        },
    ),
)
