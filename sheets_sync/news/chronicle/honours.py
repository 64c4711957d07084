"""The chronicle's honours: the best general, the keenest player and the luckiest."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from rules.dice import Roll
from rules.games import highest
from rules.rows import PlayerId
from rules.words import counted
from sheets_sync.campaign.campaign import Campaign

_MOST_NAMED = 5
_AVERAGE_FACE = 3.5
_LOTS = ("attack\n", "advance\n", "table\n")
"""Rolls among equals, and on a club's tables, where a 6 is no better than a 1."""

_Award = tuple[Sequence[PlayerId], str]


class Honour(NamedTuple):
    """A title, who has earned it, and by what."""

    title: str
    names: str
    feat: str


def honours_of(campaign: Campaign) -> list[Honour]:
    """The honours that have been earned.

    Ties are shared. An honour that nobody has earned is left out.
    """
    generals = campaign.ruleset.best_generals(campaign.state, campaign.inputs)
    awards = {
        "Best general": generals,
        "Most games": _most_games(campaign),
        "Luckiest dice": _luckiest(campaign),
    }
    return [
        Honour(title, campaign.inputs.roster.listed(players, most=_MOST_NAMED), feat)
        for title, (players, feat) in awards.items()
        if players
    ]


def _most_games(campaign: Campaign) -> _Award:
    played = (game for game in campaign.state.games if not game.unplayed)
    games = Counter(p for game in played for p in game.players if p in campaign.inputs.roster)
    return highest(games), counted(max(games.values(), default=0), "game")


def _luckiest(campaign: Campaign) -> _Award:
    """Whoever's six-sided dice were least likely to be so high, so that one 6 is not enough."""
    faces: dict[PlayerId, list[int]] = {}
    for closed in campaign.history.closings:
        for event in closed.events:
            rolled = [face for roll in filter(_is_luck, event.rolls) for face in roll.faces]
            if rolled and event.players:
                faces.setdefault(event.players[0], []).extend(rolled)
    luck = {player: (fmean(own) - _AVERAGE_FACE) * sqrt(len(own)) for player, own in faces.items()}
    luckiest = highest({player: score for player, score in luck.items() if score > 0})
    if not luckiest:
        return (), ""
    best = faces[luckiest[0]]
    return luckiest, f"an average of {fmean(best):.1f} on {counted(len(best), 'die', 'dice')}"


def _is_luck(roll: Roll) -> bool:
    what_for = roll.purpose.partition("\n")[2]  # after the turn
    return roll.sides == 6 and not what_for.startswith(_LOTS)
