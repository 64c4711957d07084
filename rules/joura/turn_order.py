"""J3: the challenge order."""

from itertools import groupby

from rules.dice import Dice, Roll, roll_off, rolled
from rules.events import Journal
from rules.joura.inputs import JouraInputs
from rules.joura.state import JouraState, NextInOrder
from rules.rows import PlayerId
from rules.table_dice import TableDice
from rules.words import ordinal, some


def fix_order(
    journal: Journal[JouraState], inputs: JouraInputs, dice: Dice, table: TableDice
) -> None:
    state = journal.state
    tiles = state.tile_counts()

    def roll(player: PlayerId, attempt: int) -> Roll:
        typed = table.waiting("challenge order", player)
        count = 2 if state.turn == 1 else 1
        return dice.roll(state.turn, "challenge order", player, attempt, count=count, table=typed)

    ranked = sorted(
        inputs.roster.active(state, state.turn),
        key=tiles.__getitem__,
        reverse=inputs.settings.challenge_order == "most tiles",
    )
    for held, tied in groupby(ranked, key=tiles.__getitem__):
        for player, rolls in roll_off(list(tied), roll).items():
            text = (
                f"{inputs.roster.name(player)} is {ordinal(len(state.order) + 1)} to challenge, "
                f"with {some(held, 'tile')}{f'; rolled {rolled(rolls)}' if rolls else ''}."
            )
            journal.tell(text, "J3, D3" if rolls else "J3", [player], NextInOrder(player), rolls)
