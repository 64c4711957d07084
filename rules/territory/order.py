"""J3, C4: the order in which players challenge and take tiles."""

from dataclasses import dataclass
from itertools import groupby

from rules.dice import Dice, Roll, roll_off
from rules.events import Fact, Journal
from rules.rows import PlayerId
from rules.table_dice import TableDice
from rules.territory.inputs import TerritoryInputs
from rules.territory.reach import Holdings
from rules.territory.state import NextInOrder, TerritoryStateT


@dataclass(frozen=True)
class PlaceInOrder(Fact):
    """A player's place, and the size of land that gave it."""

    place: int
    tiles: int


def fix_order(
    journal: Journal[TerritoryStateT], inputs: TerritoryInputs, dice: Dice, table: TableDice
) -> None:
    state = journal.state
    holdings = Holdings(state.owners, inputs)
    sizes = {p: len(holdings.land(p)) for p in inputs.roster.active(state, state.turn)}

    def roll(player: PlayerId, attempt: int) -> Roll:
        typed = table.waiting("challenge order", player)
        count = 2 if state.turn == 1 else 1
        return dice.roll(state.turn, "challenge order", player, attempt, count=count, table=typed)

    most_first = inputs.settings.challenge_order == "most tiles"
    ranked = sorted(sizes, key=sizes.__getitem__, reverse=most_first)
    for size, tied in groupby(ranked, key=sizes.__getitem__):
        for player, rolls in roll_off(list(tied), roll).items():
            place = PlaceInOrder(len(state.order) + 1, size)
            journal.tell(place, "J3, D3" if rolls else "J3", [player], NextInOrder(player), rolls)
