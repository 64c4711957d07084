"""Au'daan positions on a strip of five tiles, where every corner is on the rim.

 1 -- 2 -- 3 -- 4 -- 5 -- 6 -- 7 -- 8 -- 9 - 10 - 11
 |   A1    |   A2    |   A3    |   A4    |spaceport|
12 - 13 - 14 - 15 - 16 - 17 - 18 - 19 - 20 - 21 - 22
"""

from rules.audaan import turn
from rules.audaan.course import features_for
from rules.audaan.state import AudaanOrder, AudaanState, Move, Settings
from rules.rows import DRAW, OUTSIDER, SPACEPORT, BoardTile, Report
from tests.rules.play import OPEN_TURN, Campaign, adjustment, player

STRIP = {"A1": (), "A2": (), "A3": (), "A4": (), "A5": (SPACEPORT,)}
STANDARD = features_for(3)


def before_setup(starts, board=STRIP, key="key", **settings):
    """Unless the settings say otherwise there is no Apocalypse, and nobody moves unasked."""
    settings = {"apocalyptic_tiles_per_turn": 0, "without_a_route": "stay", **settings}
    rows = [player(name, start=start) for name, start in starts.items()]
    rows += [BoardTile(tile=tile, features=features) for tile, features in board.items()]
    return Campaign(turn, AudaanState(), Settings(**settings), rows, key)


def position(starts, **settings):
    """With turn 1 open."""
    return before_setup(starts, **settings).close()


def game(one, other, winner, **cells):
    return Report(turn=OPEN_TURN, player=one, opponent=other, winner=winner, **cells)


def win(winner, loser, **cells):
    return game(winner, loser, winner, **cells)


def draw(one, other, **cells):
    return game(one, other, DRAW, **cells)


def outside(who, *, won):
    return game(who, OUTSIDER, who if won else OUTSIDER)


def order(who, turn=OPEN_TURN, **cells):
    return AudaanOrder(turn=turn, player=who, **cells)


def marching(who, route, points):
    """An order, and the points to pay for it."""
    return order(who, route=route), adjustment("add movement", who, points)


def move_of(campaign, who):
    return next(move for move in campaign.outcomes(Move) if move.player == who)


def corners(campaign):
    return {who: campaign.state.position(who) for who in campaign.state.seated}
