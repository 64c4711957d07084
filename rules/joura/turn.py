"""A Joura turn from start to finish: `validate` and `close`."""

from collections.abc import Iterator, Sequence

from rules.dice import Dice
from rules.events import Joined, Journal, Reached
from rules.games import SUBSTITUTE, why_absent
from rules.joura.battlefield import drawn_games, foresee_targets
from rules.joura.bonus import MERCENARIES
from rules.joura.conquest import Conquests
from rules.joura.draft import check_draft, share_out
from rules.joura.games import JouraGame, counted_games
from rules.joura.inputs import JouraInputs, JouraOrder
from rules.joura.pairings import check_wishes, pair_up
from rules.joura.sides import check_sides
from rules.joura.state import JouraState, NextInOrder, Pairing, TileGiven, WentShort
from rules.joura.terrain import check_shields
from rules.joura.turn_order import fix_order
from rules.joura.victory import count_up, declare_winners
from rules.problems import Problem
from rules.rows import Adjustment
from rules.table_dice import TableDice, ignored_table_dice
from rules.words import counted


def validate(state: JouraState, inputs: JouraInputs) -> list[Problem]:
    games, problems = _review(state, inputs)
    return [*problems, *foresee_targets(state, inputs, games)]


def close(state: JouraState, inputs: JouraInputs, dice: Dice) -> Journal[JouraState]:
    """Takes inputs in which `validate` found no error."""
    journal, table = Journal(state), TableDice(inputs)
    games, journal.problems = _review(state, inputs)
    if state.phase == "setup":
        for player in inputs.roster.joining(state, 1):
            journal.note(Joined(player.id))
        share_out(journal, inputs, dice, table)
    _tell_games(journal, inputs, games)
    Conquests(journal, inputs, dice, table).roll_for(games)
    _adjust(journal, inputs)
    count_up(journal, inputs, before=state.owners)
    if state.turn >= inputs.settings.turns:
        declare_winners(journal, inputs)
    else:
        _open_next_turn(journal, inputs, dice, table)
    journal.problems += table.left_over()
    return journal


def _review(state: JouraState, inputs: JouraInputs) -> tuple[list[JouraGame], list[Problem]]:
    games, problems = counted_games(state, inputs)
    return games, [
        *check_sides(inputs.roster),
        *check_shields(inputs),
        *(check_draft(inputs) if state.phase == "setup" else ()),
        *problems,
        *drawn_games(games),
        *check_wishes(state, inputs),
        *_mistimed_orders(inputs),
        *ignored_table_dice(inputs),
        *_gifts_to_strangers(state, inputs),
        *_tiles_left_behind(state, inputs),
    ]


def _tell_games(
    journal: Journal[JouraState], inputs: JouraInputs, games: Sequence[JouraGame]
) -> None:
    for game in games:
        journal.tell(f"{game.describe(inputs.roster)}.", "J6", game.players, game.outcome)


def _adjust(journal: Journal[JouraState], inputs: JouraInputs) -> None:
    for row in inputs.of(Adjustment):
        tile = str(row.value)
        holder = journal.state.owners[tile]
        was = f"{inputs.roster.name(holder)}'s" if holder else "open"
        deed = f"gives {tile} to {inputs.roster.name(row.player)}" if row.player else None
        text = f"The organiser {deed or f'makes {tile} open'} (it was {was}){row.because}."
        journal.tell(text, "", filter(None, (row.player, holder)), TileGiven(tile, row.player))


def _open_next_turn(
    journal: Journal[JouraState], inputs: JouraInputs, dice: Dice, table: TableDice
) -> None:
    turn = journal.state.turn + 1
    journal.note(Reached("open", turn))
    for player in inputs.roster.joining(journal.state, turn):
        journal.tell(f"{player.name} joins {player.side}.", "G4", [player.id], Joined(player.id))
    if journal.repeat(inputs.issued, NextInOrder, Pairing, WentShort):
        table.set_aside("challenge order")
    else:
        fix_order(journal, inputs, dice, table)
        pair_up(journal, inputs)
    if any(pairing.bonus_to for pairing in journal.state.pairings):
        journal.tell(MERCENARIES, "J5")


def _mistimed_orders(inputs: JouraInputs) -> Iterator[Problem]:
    for order in inputs.of(JouraOrder):
        if order.draft_picks and order.turn > 0:
            yield order.source.warning(
                "draft_picks", "The draft is over (J2).", "Draft picks count only with Turn 0."
            )
        if order.targets and order.turn == 0:
            yield order.source.warning(
                "targets", "Turn 0 has no conquests (J7).", "Give Targets a later Turn, or all."
            )


def _gifts_to_strangers(state: JouraState, inputs: JouraInputs) -> Iterator[Problem]:
    """Someone who joins as the next turn opens may be given a tile to start with."""
    present = set(state.seated)
    if state.turn < inputs.settings.turns:
        present.update(player.id for player in inputs.roster.joining(state, state.turn + 1))
    for row in inputs.of(Adjustment):
        if row.player and row.player not in present:
            yield row.source.error("player", *why_absent(row.player, state, inputs.roster))


def _tiles_left_behind(state: JouraState, inputs: JouraInputs) -> Iterator[Problem]:
    tiles = state.tile_counts()
    for player in inputs.roster:
        if tiles[player.id] and not player.plays_in(min(state.turn + 1, inputs.settings.turns)):
            yield player.source.warning(
                "last_turn",
                f"{player.name}'s last turn is {player.last_turn}, and their "
                f"{counted(tiles[player.id], 'tile')} will stay on the map (G4).",
                f'To hand a tile on, add a "give tile" row on Adjustments. {SUBSTITUTE}',
            )
