"""C5: who won a game, going by the Winner and the scores of the rows that report it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rules.inputs import Roster
from rules.problems import Problem
from rules.rows import DRAW, GameRow, PlayerId
from rules.words import listed

_OUTRIGHT = ("conceded", "massacre")


class Team(NamedTuple):
    """The names under Player or under Opponent, with their score."""

    players: tuple[PlayerId, ...]
    score: float


class Result(NamedTuple):
    """How a game ended."""

    winners: tuple[PlayerId, ...]
    """The first winner first. Empty for a draw."""
    margin: float


def errors_on(rows: Iterable[GameRow], field: str, message: str, remedy: str) -> list[Problem]:
    """An error on each of a game's rows, so that `--skip-errors` leaves out the whole game."""
    return [row.source.error(field, message, remedy) for row in rows]


def has_result(rows: Sequence[GameRow]) -> bool:
    """Whether a game's rows give a result, if only by each giving its own player's score."""
    return any(row.is_played for row in rows) or bool(scored_teams(rows))


def named_result(row: GameRow, roster: Roster) -> object:
    """What a row says under Winner, in a form that two rows of one game must share."""
    if not row.winners:
        return None
    return DRAW if DRAW in row.winners else frozenset(with_allies(row.winners, row.players, roster))


def with_allies(
    named: Sequence[PlayerId], players: Sequence[PlayerId], roster: Roster
) -> tuple[PlayerId, ...]:
    """These winners, followed by any of their sides who were in the game."""
    allies = {p for team in roster.teams(players) if not set(team).isdisjoint(named) for p in team}
    return tuple(dict.fromkeys([*named, *(player for player in players if player in allies)]))


def result_of(
    rows: Sequence[GameRow], roster: Roster, *, asks: bool = True
) -> Result | list[Problem] | None:
    """The result, or why there cannot be one. None if the game has not been played."""
    if len(rows) > 1 and _scores_disagree(rows):
        cells = listed((row.source.cell("score") for row in rows), most=4)
        remedy = "Make them agree. If it was a rematch, give the later row another Game number."
        message = f"{cells} report the same game but disagree on the scores (C5)."
        return errors_on(rows, "score", message, remedy)

    teams, players = scored_teams(rows), rows[0].players
    named = next((row.winners for row in rows if row.winners), ())
    if not (named or teams):
        return None
    sides = len(roster.teams(players))
    if asks and not named and sides > 2:
        message = "Two scores cannot decide a game of three or more sides (C5)."
        return errors_on(rows, "winner", message, "Type the winner's name under Winner.")
    if named == (DRAW,) or (not named and teams[0].score == teams[1].score):
        return Result((), 0)
    winners = with_allies(named or teams[0].players, players, roster)
    if len(winners) == len(players) and sides > 1:
        message = "Everyone in this game wins it, but a game needs a loser (C5)."
        return errors_on(rows, "winner", message, "Name only the winners, or type draw.")
    if not teams:
        return Result(winners, 0)

    higher, lower = teams
    row_by_row = (scored_teams([row]) for row in rows if len(rows) > 1)
    tellings = filter(None, (teams, *row_by_row))
    is_behind = higher.score > lower.score and any(winners[0] in t[1].players for t in tellings)
    if is_behind and not any(getattr(row, field, None) for row in rows for field in _OUTRIGHT):
        message = (
            f"The Winner is {roster.name(winners[0])}, but with the lower score, "
            f"{lower.score:g} to {higher.score:g} (C5)."
        )
        remedy = "Mend the Winner or the scores."
        if hasattr(rows[0], "conceded"):
            remedy += " If it was won outright, type yes under Conceded or Massacre."
        return errors_on(rows, "winner", message, remedy)
    return Result(winners, 0 if is_behind else round(higher.score - lower.score, 9))


def _scored(row: GameRow) -> list[Team]:
    """Those of the row's two lists that it gives a score for."""
    lists = zip(row.lists, row.scores, strict=True)
    return [Team(players, score) for players, score in lists if score is not None]


def scored_teams(rows: Sequence[GameRow]) -> list[Team]:
    """The two lists, the higher first, if the rows between them give a score for both."""
    scores = {frozenset(team.players): team.score for row in rows for team in _scored(row)}
    for row in rows if scores else ():
        lists = row.lists
        if all(frozenset(players) in scores for players in lists):
            teams = (Team(players, scores[frozenset(players)]) for players in lists)
            return sorted(teams, key=lambda team: -team.score)
    return []


def _scores_disagree(rows: Sequence[GameRow]) -> bool:
    """Whether a list has two scores or, with the names shared out differently, the game has."""
    scores: dict[frozenset[PlayerId], float] = {}
    for team in (team for row in rows for team in _scored(row)):
        if scores.setdefault(frozenset(team.players), team.score) != team.score:
            return True
    whole = [scored_teams([row]) for row in rows if len(_scored(row)) == 2]
    if len({(higher.score, lower.score) for higher, lower in whole}) > 1:
        return True
    ahead = {frozenset(higher.players) for higher, lower in whole if higher.score > lower.score}
    return len(ahead) > 1 and not any(row.winners for row in rows)
