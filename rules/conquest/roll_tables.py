"""C19: a club's roll tables: their dice, what can be wrong with them, and rolling on them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product

from rules.conquest.earnings import Due
from rules.conquest.inputs import BANNERS, CLAIMS, SCORE, ConquestInputs
from rules.conquest.pairings import Armies
from rules.conquest.play import Play
from rules.conquest.position import Position
from rules.conquest.state import ConquestState, Gift, Granted, Kept
from rules.conquest.tables import Amount, Earning, RollTableRow
from rules.events import Fact, Outcome
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.words import grouped, listed

MOST_DICE = 20
_FEWEST_SIDES_OF_SEVERAL = 4
_D66 = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]


def dice_for(lowest: int, highest: int) -> Amount:
    """The dice that a table with these Rolls is meant for, or its only total."""
    if lowest == highest:
        return Amount(lowest)
    if (lowest, highest) == (11, 66):
        return Amount(1, dice=2, is_d66=True)
    sides = math.ceil(highest / lowest)
    if sides < _FEWEST_SIDES_OF_SEVERAL:
        return Amount(1, dice=1, sides=highest)
    return Amount(1, dice=lowest, sides=sides)


class RollTable:
    """One table: its rows, and the roll that gives its total."""

    def __init__(self, rows: Sequence[RollTableRow]) -> None:
        self.name = rows[0].table
        if not any(row.roll for row in rows):
            rows = [replace(row, roll=(number, number)) for number, row in enumerate(rows, 1)]
        self.rows = rows
        ends = [end for row in rows for end in row.roll or ()]
        self.roll = dice_for(min(ends), max(ends))

    @property
    def dice_in_words(self) -> str:
        """As they stand in a sentence: "a D6", or "2D6"."""
        return f"a {self.roll}" if str(self.roll).startswith("D") else str(self.roll)

    def rows_for(self, total: int) -> list[RollTableRow]:
        """All the rows that cover the total, in order."""
        return [row for row in self.rows if row.roll and row.roll[0] <= total <= row.roll[1]]

    @cached_property
    def results(self) -> list[list[RollTableRow]]:
        """The rows that apply, for each total at which a row begins."""
        return [self.rows_for(total) for total in {row.roll[0] for row in self.rows if row.roll}]

    def faults(self) -> Iterator[Problem]:
        """What keeps the table from being rolled on."""
        dice, blank = self.roll.dice, [row for row in self.rows if not row.roll]
        for row in blank:
            message = f"This row of {self.name} has no Roll, though others have one (C19)."
            remedy = "Type its number or range. To have the rows numbered from 1, clear every Roll."
            yield row.source.error("roll", message, remedy)
        if blank or not dice:
            return
        totals = _D66 if self.roll.is_d66 else range(dice, dice * self.roll.sides + 1)
        if dice > MOST_DICE:
            yield self.rows[0].source.error(
                "roll",
                f"The lowest Roll of {self.name} is {dice}, which would take as many dice, "
                f"and the limit is {MOST_DICE} (C19).",
                "Begin the table at 1.",
            )
        elif missing := [total for total in totals if not self.rows_for(total)]:
            beside = self.rows_for(missing[0] - 1) or self.rows
            yield beside[0].source.error(
                "roll",
                f"{self.name} is rolled with {self.dice_in_words}, "
                f"but has no row for {listed(missing, 'or', most=6)} (C19).",
                "Add a row, or widen a Roll. The dice follow from the lowest and highest Roll.",
            )


def tables_of(rows: Iterable[RollTableRow]) -> dict[str, RollTable]:
    """The tables by name, in the order in which they first appear."""
    by_name = grouped(rows, lambda row: row.table)
    return {name: RollTable(its_rows) for name, its_rows in by_name.items()}


def roll_tables(inputs: ConquestInputs) -> dict[str, RollTable]:
    """The campaign's tables, by name."""
    return inputs.derived(_all_tables)


def _all_tables(inputs: ConquestInputs) -> dict[str, RollTable]:
    return tables_of(inputs.of(RollTableRow))


def gifts_out_of_place(table: RollTable, earnings: Sequence[Earning]) -> Iterator[Problem]:
    """Errors for what the table cannot give, seeing what it is rolled for."""
    givers = [row for row in earnings if row.is_a_table and row.gives == table.name]
    with_no_tile = [row for row in givers if row.occasion not in ("capture", "tile")]
    is_for_pairings = any(row.occasion == "pairing" for row in givers)
    for row in table.rows:
        if row.is_a_feature and with_no_tile:
            yield row.source.error(
                "gives",
                f"{table.name} is rolled for {with_no_tile[0].paid_for}, so there is no tile to "
                f"gain {row.gives} (C19).",
                "A feature can be found only on a table for capture, tile or a feature.",
            )
        elif row.gives in (CLAIMS, BANNERS) and is_for_pairings:
            message = f"{table.name} is rolled for a pairing, so it cannot give {row.gives} (C16)."
            yield row.source.error("gives", message, "Give army points, tiles or a stock.")


def check_rolling(turn: Position) -> Iterator[Problem]:
    """Tables that nobody rolls on, and rows that roll for pairings that are never issued."""
    rolling = [row for row in turn.inputs.of(Earning) if row.is_a_table]
    for name, table in roll_tables(turn.inputs).items():
        if all(row.gives != name for row in rolling):
            message = f"Nobody ever rolls on {name}, as no row of Earnings gives it (C19)."
            remedy = f"Add a row there such as For: win, Gives: {name}."
            yield table.rows[0].source.warning("table", message, remedy)
    for row in (row for row in rolling if row.occasion == "pairing"):
        settings = [each.settings for each in turn.every_turn if row in each.earning_rows]
        if any(each.has_live_challenges for each in settings):
            message = "With live challenges, no pairing is issued as a turn opens (C16, J14)."
            remedy = "Set Challenges to ahead, or type turn or everyone here."
            yield row.source.error("paid_for", message, remedy)
        elif settings and not any(each.method.is_paired for each in settings):
            message = "This row is never paid, since with free Pairings none is issued (C16)."
            remedy = "For one roll that serves all the turn's games, type everyone."
            yield row.source.warning("paid_for", message, remedy)


class RolledOn(Kept, stored_as="RolledOn"):
    """A roll on one of the club's tables, with its result as the table then had it."""

    turn: int
    table: str
    players: tuple[PlayerId, ...]
    """Empty for everyone."""
    tile: Tile | None
    dice: tuple[int, ...]
    name: str = ""
    text: str = ""
    opens: bool = False
    """Whether it was made as its turn opened."""
    pairing: int | None = None
    """The place in the turn's list of the pairing that it was made for."""

    def faces(self) -> tuple[int, ...]:
        return self.dice


class TableRolled(Fact):
    """A roll on a table, and the row of Earnings that called for it."""

    row: Earning
    table: RollTable
    total: int
    gifts: tuple[Gift, ...]
    """As the table has them, so an Amount may be dice."""
    outcome: RolledOn


class Received(Fact):
    """What the dice came to, in the Amounts of the table's result that has this name."""

    result: str
    gifts: tuple[Gift, ...]


class Resized(Outcome, Fact, stored_as="Resized"):
    """C16: the armies of the pairing at this place in the list, after a roll on its table."""

    place: int
    points: tuple[int, ...]
    result: str = ""

    def apply(self, state: ConquestState) -> None:
        state.pairings[self.place] = replace(state.pairings[self.place], points=self.points)


class ScoresMoved(Outcome, stored_as="ScoresMoved"):
    """C16: the score that a turn's opening gives each side is added to the latest count."""

    changes: dict[str, int]

    def apply(self, state: ConquestState) -> None:
        latest = state.tallies[-1]
        scores = {side: was + self.changes.get(side, 0) for side, was in latest.scores.items()}
        state.tallies[-1] = replace(latest, scores=scores)


class FacesKept(Kept, stored_as="FacesKept"):
    """D2: typed faces that a turn's opening did not use, of a table that its closing rolls too."""

    table: str
    subject: str
    unused: tuple[int, ...]


def missions_in(state: ConquestState) -> dict[int | None, str]:
    """The Names of what was rolled for the open turn's pairings, by their places."""
    named = (each for each in state.of(RolledOn, state.turn) if each.name)
    by_place = grouped(named, lambda rolled: rolled.pairing)
    return {place: ", ".join(each.name for each in rolls) for place, rolls in by_place.items()}


def roll_on_table(
    play: Play, due: Due, players: Sequence[PlayerId], pairing: int | None = None
) -> Iterator[TableRolled]:
    """Make each roll that is due, and give what it says to the players, or with none to all."""
    state, opens = play.state, due.row.is_rolled_at_opening
    table = roll_tables(play.inputs)[due.row.gives]
    typed = play.closing.table.waiting(table.name, due.player, opens=opens)
    for occasion, number in product(due.occasions, range(1, int(due.row.amount.number) + 1)):
        purpose = *play.earnings.purpose("table", due, occasion), number
        roll = play.roll(table.roll, purpose, typed)
        total = table.roll.rolled(roll.faces)
        rows = table.rows_for(total)
        name = next((row.name for row in rows if row.name), "")
        text = "\n".join(row.text for row in rows if row.text)
        tile = str(occasion) if due.row.occasion == "tile" else due.tile
        rolled = RolledOn(
            state.turn, table.name, tuple(players), tile, roll.faces, name, text, opens, pairing
        )
        giving = [row for row in rows if row.gives and not row.is_a_feature]
        gifts = tuple(due.gift(row.gives, row.amount, state.turn) for row in giving)
        fact = TableRolled(due.row, table, total, gifts, rolled)
        play.tell(fact, "C19", players, rolled, [roll] if roll.faces else [])
        _give(play, fact, players or play.roster.active(state, state.turn), purpose)
        for row in rows:
            if tile and row.is_a_feature and row.gives not in play.ground.sites[tile].features:
                play.tell(play.ground.gain(due.player, tile, row.gives), "C19", [due.player])
                play.reach.refresh(tile)
        yield fact


def _give(
    play: Play, result: TableRolled, players: Sequence[PlayerId], purpose: Sequence[object]
) -> None:
    """Give each of the players the result's gifts. Each rolls for an Amount in dice."""
    if plain := tuple(gift for gift in result.gifts if not gift.amount.dice):
        play.closing.note(Granted(tuple(players), plain))
    by_dice = [gift for gift in result.gifts if gift.amount.dice]
    for player in players if by_dice else []:
        gifts, rolls = [], []
        for place, gift in enumerate(by_dice):
            rolls.append(play.roll(gift.amount, (*purpose, player, place)))
            gifts.append(gift._replace(amount=Amount(gift.amount.rolled(rolls[-1].faces))))
        fact = Received(result.outcome.name or result.table.name, tuple(gifts))
        play.tell(fact, "C19", [player], Granted((player,), fact.gifts), rolls)


def roll_for_the_turn(play: Play) -> None:
    """C16: the tables for everyone and for turn."""
    for due in play.earnings.tables_for_the_turn():
        list(roll_on_table(play, due, [due.player] if due.player else []))


def roll_for_pairings(play: Play, armies: Armies) -> None:
    """C16: the tables for pairing, whose army points count in that game alone."""
    issued = list(play.state.pairings)
    added: defaultdict[int, list[Amount]] = defaultdict(list)
    for place, due in play.earnings.for_pairings(issued):
        players = issued[place].players
        for result in roll_on_table(play, due, players, place):
            if amounts := [gift.amount for gift in result.gifts if gift.is_for_one_game]:
                added[place] += amounts
                points = armies.points_with(issued[place], added[place])
                name = result.outcome.name or result.table.name
                play.tell(Resized(place, points, name), "C16", players)


def finish_opening(play: Play) -> None:
    """Bring the scores up to date, and keep the typed faces that the closing may call for."""
    changes: Counter[str] = Counter()
    for player, side in play.roster.side_of.items():
        gifts = play.state.gifts.get((play.state.turn, player, SCORE))
        if gained := gifts and sum(int(amount.number) for amount in gifts):
            changes[side] += gained
    if changes:
        play.closing.note(ScoresMoved(dict(changes)))
    for table, subject, faces in play.closing.table.take_for_the_closing():
        play.closing.note(FacesKept(table, subject, faces))
