"""Joura positions, drawn as text. Names from A to D are Red; the rest are Blue."""

from rules.hexagons import tile_at
from rules.joura import turn
from rules.joura.conquest import JouraState
from rules.joura.inputs import JouraReport, Settings
from rules.rows import DRAW, BoardTile
from rules.territory.state import TerritoryOrder
from tests.rules.play import OPEN_TURN, Campaign, player

FOUR = "Ann Bob Eve Fay"
EIGHT = "Ann Bob Cat Dan Eve Fay Gus Hal"


def board(picture):
    """A word for each tile, a line for each row: `Ann`, `Eve:River+Ruins`, or `.` if open."""
    for row, line in enumerate(picture.strip().splitlines(), 1):
        for column, word in enumerate(line.split(), 1):
            owner, _, features = word.partition(":")
            yield BoardTile(
                tile=tile_at(row, column),
                owner=None if owner == "." else owner,
                features=tuple(name.replace("_", " ") for name in features.split("+") if name),
            )


def recruit(name, **cells):
    return player(name, side="Red" if name < "E" else "Blue", **cells)


def before_setup(tiles, players=FOUR, key="key", **settings):
    tiles = board(tiles) if isinstance(tiles, str) else tiles
    rows = [*map(recruit, players.split()), *tiles]
    return Campaign(turn, JouraState(), Settings(**settings), rows, key)


def position(picture, players=FOUR, **settings):
    """With turn 1 open."""
    return before_setup(picture, players, **settings).close()


def game(one, other, winner, **cells):
    return JouraReport(turn=OPEN_TURN, player=one, opponent=other, winner=winner, **cells)


def win(winner, loser, *dice, **cells):
    return game(winner, loser, winner, dice=dice, **cells)


def draw(one, other, **cells):
    return game(one, other, DRAW, **cells)


def order(who, turn=OPEN_TURN, **cells):
    return TerritoryOrder(turn=turn, player=who, **cells)
