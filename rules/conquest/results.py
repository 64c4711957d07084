"""C5: who won a game, going by the Winner and the scores of the rows that report it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.conquest.inputs import ConquestReport, tally_field
from rules.games import errors_on, winner_did_not_play
from rules.inputs import Roster
from rules.problems import Problem
from rules.rows import DRAW, PlayerId
from rules.words import listed


class Team(NamedTuple):
    """The names under Player or under Opponent, with their score."""

    players: tuple[PlayerId, ...]
    score: float


class Result(NamedTuple):
    """How a game ended."""

    winners: tuple[PlayerId, ...]
    """The first winner first. Empty for a draw."""
    margin: float


def row_faults(row: ConquestReport, roster: Roster) -> Iterator[Problem]:
    """What is wrong with one row, whatever other rows say."""
    twice = [player for player in row.players if row.players.count(player) > 1]
    strangers = [winner for winner in row.winner if winner not in row.players]
    if twice:
        message = f"{roster.name(twice[0])} is named twice in this game."
        yield row.source.error("opponent", message, "Name each player once.")
    elif strangers and not row.is_a_draw:
        yield winner_did_not_play(row, strangers[0], roster)
    elif len({roster.side_of[player] for player in row.players}) < 2:
        message = f"{roster.listed(row.players)} are allies, but a game needs two sides (C5)."
        yield row.source.error("opponent", message, "Mend the names, or delete the row.")


def named_result(row: ConquestReport, roster: Roster) -> object:
    """What a row says under Winner, in a form that two rows of one game must share."""
    if not row.winner:
        return None
    return DRAW if row.is_a_draw else frozenset(with_allies(row.winner, row.players, roster))


def with_allies(
    named: Sequence[PlayerId], players: Sequence[PlayerId], roster: Roster
) -> tuple[PlayerId, ...]:
    """These winners, followed by any of their sides who were in the game."""
    sides = {roster.side_of[player] for player in named}
    return tuple(dict.fromkeys([*named, *(p for p in players if roster.side_of[p] in sides)]))


def result_of(rows: Sequence[ConquestReport], roster: Roster) -> Result | list[Problem] | None:
    """The result, or why there cannot be one. None if the game has not been played."""
    if len(rows) > 1 and _scores_disagree(rows):
        cells = listed((row.source.cell("score") for row in rows), most=4)
        remedy = "Make them agree. If it was a rematch, give the later row another Game number."
        message = f"{cells} report the same game but disagree on the scores (C5)."
        return errors_on(rows, "score", message, remedy)

    teams = scored_teams(rows)
    named = next((row.winner for row in rows if row.winner), ())
    if not (named or teams):
        return None
    if named == (DRAW,) or (not named and teams[0].score == teams[1].score):
        return Result((), 0)
    winners = with_allies(named or teams[0].players, rows[0].players, roster)
    if len(winners) == len(rows[0].players):
        message = "Everyone in this game wins it, but a game needs a loser (C5)."
        return errors_on(rows, "winner", message, "Name only the winners, or type draw.")
    if not teams:
        return Result(winners, 0)

    higher, lower = teams
    row_by_row = (scored_teams([row]) for row in rows if len(rows) > 1)
    tellings = filter(None, (teams, *row_by_row))
    is_behind = higher.score > lower.score and any(winners[0] in t[1].players for t in tellings)
    if is_behind and not any(row.conceded for row in rows):
        message = (
            f"The Winner is {roster.name(winners[0])}, but with the lower score, "
            f"{lower.score:g} to {higher.score:g} (C5)."
        )
        remedy = "Mend the Winner or the scores. If the loser gave up, type yes under Conceded."
        return errors_on(rows, "winner", message, remedy)
    return Result(winners, 0 if is_behind else round(higher.score - lower.score, 9))


def _scored(row: ConquestReport) -> list[Team]:
    """Those of the row's two lists that it gives a score for."""
    lists = ((row.player, row.score), (row.opponent, row.opponent_score))
    return [Team(players, score) for players, score in lists if score is not None]


def scored_teams(rows: Sequence[ConquestReport]) -> list[Team]:
    """The two lists, the higher first, if the rows between them give a score for both."""
    scores = {frozenset(team.players): team.score for row in rows for team in _scored(row)}
    for row in rows if scores else ():
        lists = row.player, row.opponent
        if all(frozenset(players) in scores for players in lists):
            teams = (Team(players, scores[frozenset(players)]) for players in lists)
            return sorted(teams, key=lambda team: -team.score)
    return []


def _scores_disagree(rows: Sequence[ConquestReport]) -> bool:
    """Whether a list has two scores or, with the names shared out differently, the game has."""
    scores: dict[frozenset[PlayerId], float] = {}
    for team in (team for row in rows for team in _scored(row)):
        if scores.setdefault(frozenset(team.players), team.score) != team.score:
            return True
    whole = [scored_teams([row]) for row in rows if len(_scored(row)) == 2]
    if len({(higher.score, lower.score) for higher, lower in whole}) > 1:
        return True
    ahead = {frozenset(higher.players) for higher, lower in whole if higher.score > lower.score}
    return len(ahead) > 1 and not any(row.winner for row in rows)


def figures_at_odds(rows: Sequence[ConquestReport], roster: Roster) -> Iterator[Problem]:
    """C20: errors if two reports of one game give a player different figures for a tally."""
    titles = dict.fromkeys(t for row in rows for t, _ in (*row.tallies, *row.opponent_tallies))
    for title in titles if len(rows) > 1 else {}:
        for player in rows[0].players:
            figures = {row.figure(player, title) for row in rows} - {None}
            if len(figures) > 1:
                message = (
                    f"The reports of this game give {roster.name(player)} different figures for "
                    f"{title}: {listed(sorted(figure or 0 for figure in figures))} (C20)."
                )
                for row in rows:
                    field = tally_field(title, is_opponents=player not in row.player)
                    yield row.source.error(field, message, "Make them agree, or clear one.")
                return
