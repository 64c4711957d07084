"""The cells that say who won: the scores, and a Winner's names, side or word for the result."""

import re
from collections.abc import Sequence
from datetime import datetime, time
from typing import Literal

from rules.rows import DRAW, OUTSIDER, PlayerId, is_outsider
from rules.words import listed
from sheets_sync.books.table import Value
from sheets_sync.schema import numbers, people
from sheets_sync.schema.declarations import Context, Kind
from sheets_sync.schema.names import read_list
from sheets_sync.schema.text import (
    Unreadable,
    as_text,
    fold,
    in_brackets,
    is_in_quotes,
    quoted,
    suggestion,
    words_of,
)

Result = Literal["won", "me", "lost", "draw", "not played"]
Winners = tuple[PlayerId, ...]

_WORDINGS: dict[Result, str] = {
    "won": "w, win, wins, won, we won, we did, us, a win, victory, victorious, player, player 1, "
    "p1, sieg, gewonnen, victoire, gagné, victoria, gané, ganado, vittoria, vinto, winst, "
    "wygrana, vinst",
    "me": "me, myself, i, i won, i win, i did, ich, moi, yo, io, ik, j'ai gagné",
    "lost": "l, loss, lose, lost, a loss, i lost, i lose, we lost, defeat, defeated, beaten, "
    "them, they won, they did, opponent, my opponent, player 2, p2, niederlage, verloren, "
    "défaite, perdu, j'ai perdu, derrota, perdí, perdido, sconfitta, perso, verlies, "
    "przegrana, förlust",
    "draw": "d, draw, drew, drawn, a draw, we drew, tie, tied, a tie, =, ½, stalemate, "
    "unentschieden, remis, nul, match nul, égalité, empate, pareggio, gelijkspel",
    "not played": "not played, not yet, not yet played, unplayed, pending, postponed",
}
CANCELLED = ("cancelled", "canceled", "void", "not played")
_RESULTS = {fold(word): result for result, words in _WORDINGS.items() for word in words.split(", ")}
_RESULTS.update(dict.fromkeys(CANCELLED, "not played"))
_DEGREE = re.compile(r"^(major|minor|narrow|crushing|close|big) ")
_NAME_AND_WIN = re.compile(r"(.+?)(?:'s)? (?:won|wins?|victory)")
_PLACING = re.compile(r"(?<![^\s,;])(\d\d?[.):]|\d\d?(st|nd|rd|th)\b)")
_SCORELINE = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:[-:]|to) ?(\d+(?:[.,]\d+)?)")
_MOST_SCORE = 1_000_000
_UNMISTAKABLE = {"draw", "tie", "tied"}
"""These are a draw even in a game with Drawbridge or Tiernan."""


def result_in(text: str) -> Result | None:
    """The result that a word such as "won" or "tie" stands for."""
    return _RESULTS.get(_DEGREE.sub("", fold(text)))


def winner(*, has_conceded: bool, several: bool = False) -> Kind:
    """The kind of a Winner column. `has_conceded` says whether Results has such a column."""

    def read(value: Value, context: Context) -> Winners | PlayerId | None:
        found = _winners(value, context, has_conceded=has_conceded, several=several)
        if not found:
            return None
        return found if several else found[0]

    takes = "names, a side, won, lost or draw" if several else "a name, won, lost or draw"
    return people.PLAYER._replace(takes=takes, read=read, choices="winners")


def _winners(value: Value, context: Context, *, has_conceded: bool, several: bool) -> Winners:
    text = as_text(value)
    game = _listed_under("player", context) + _listed_under("opponent", context)
    if (word := in_brackets(text)) and (result := result_in(word)):
        return _meaning(result, context)
    if named := _player_in_game(text, game, context):
        _refuse_if_also_a_result(text, named, context)
        return (named,)
    if result := result_in(text):
        return _by_result(text, result, game, context)
    if said_to_win := _NAME_AND_WIN.fullmatch(fold(text)):
        name = said_to_win[1]
        if named := _player_in_game(name, game, context):
            return (named,)
        text = name if context.players.find_side(name) else text
    if winners := _by_side(text, game, context, several=several):
        return winners
    # The rules say what is wrong with a winner who did not play.
    if bystander := context.players.find(text) or people.outsider(text):
        context.mentioned.update([] if is_outsider(bystander) else [bystander])
        return (bystander,)
    if people.is_forfeit(text):
        conceded = ", and yes under Conceded" if has_conceded else ""
        raise Unreadable(
            f"{quoted(text)} does not say who won.", f"Type the winner's name here{conceded}."
        )
    if not several:
        raise _unknown(text, game, context)
    if context.asks and len(_PLACING.findall(text)) > 1:
        message = f"{quoted(text)} could be those who won, or the order of finishing (R4)."
        raise Unreadable(message, "Type only the winners' names, with no numbers.")
    winners = read_list(value, context.players.find, lambda name: _unknown(name, game, context))
    context.mentioned.update(winners)
    return tuple(dict.fromkeys(winners))


def _listed_under(field: str, context: Context) -> Winners:
    """The players that a cell of the row names, or nobody if it could not be read."""
    named: Winners | PlayerId = context.row.get(field, ())
    return named if isinstance(named, tuple) else (named,)


def _player_in_game(text: str, game: Sequence[PlayerId], context: Context) -> PlayerId | None:
    if (player := context.players.find(text)) in game:
        return player
    outsiders = (player for player in game if is_outsider(player))
    return next((player for player in outsiders if _names_outsider(text, player)), None)


def _names_outsider(text: str, opponent: PlayerId) -> bool:
    """Tom, Outsider and Outsider Tom all do for Outsider Tom."""
    if outsider := people.outsider(text):
        return OUTSIDER in (outsider, opponent) or fold(outsider) == fold(opponent)
    return fold(text) == fold(opponent.removeprefix(OUTSIDER))


def _meaning(result: Result, context: Context) -> Winners:
    own, others = _listed_under("player", context), _listed_under("opponent", context)
    return {"won": own, "me": own[:1], "lost": others, "draw": (DRAW,), "not played": ()}[result]


def _refuse_if_also_a_result(text: str, named: PlayerId, context: Context) -> None:
    """R5: an alias such as Victory could be either, unless it is in quotes."""
    result, name = result_in(text), context.players.name(named)
    is_in_full = fold(text) == fold(name) or is_in_quotes(text)
    if result and context.asks and not is_in_full and _meaning(result, context)[:1] != (named,):
        message = f"{quoted(text)} could be a result, or a name for {name} (R5)."
        raise Unreadable(message, f"Type {name}, or for the result, ({fold(text)}).")


def _by_result(text: str, result: Result, game: Winners, context: Context) -> Winners:
    own, others = _listed_under("player", context), _listed_under("opponent", context)
    meant = _meaning(result, context)
    if fold(text) not in _UNMISTAKABLE:
        _refuse_if_short_for_another(text, meant, game, context)
    is_free_for_all = len(own) == 1 and len(set(map(context.players.side_of, others))) > 1
    if result == "lost" and is_free_for_all:
        names = listed(map(context.players.name, others))
        raise Unreadable(f"{quoted(text)} does not say which of {names} won.", "Type the name.")
    return meant


def _by_side(text: str, game: Winners, context: Context, *, several: bool) -> Winners:
    find_side = context.players.find_side
    side = find_side(text) or find_side(fold(text).removeprefix("the "))
    members = tuple(player for player in game if side and context.players.side_of(player) == side)
    if not members or (len(members) > 1 and not several):
        return ()
    _refuse_if_short_for_another(text, members, game, context)
    return members


def _refuse_if_short_for_another(
    text: str, meant: Winners, game: Winners, context: Context
) -> None:
    """W is no sure win for Ann if her opponent is Will."""
    if not meant:
        return
    word = fold(text)
    for player in game:
        name = context.players.name(player)
        begins_a_name = re.search(rf"(?<!\w){re.escape(word)}", fold(name))
        ends_a_name = len(word) > 3 and fold(name).endswith(word)  # Drew, for Andrew
        if player not in meant and (begins_a_name or ends_a_name):
            winners = listed(map(context.players.name, meant))
            meaning = "a draw" if meant == (DRAW,) else f"a win for {winners}"
            raise Unreadable(
                f"{quoted(text)} could be {meaning}, or short for {name}.",
                f"Type {winners} or {name}.",
            )


def _unknown(text: str, game: Winners, context: Context) -> Unreadable:
    """The fault of a Winner that is not understood.

    It never suggests an alias, which would give one player every game with this word.
    """
    names = [context.players.name(player) for player in game]
    advice = f"Type {listed([*names, 'draw'], 'or')}."
    if len(game) < 2:
        advice = "Type the winner's name, or draw."
    # "Eve lost" is no slip for Eve.
    spelt_alike = [name for name in (*names, "draw") if len(words_of(name)) >= len(words_of(text))]
    return Unreadable(
        f"{quoted(text)} does not name a player in this game.",
        suggestion(text, spelt_alike, advice),
    )


def _score(field: str) -> Kind:
    """The score of the names under this field. R4: the Player's may be followed by the other."""

    def read(value: Value, context: Context) -> float | tuple[float, ...]:
        text = fold(as_text(value))
        if isinstance(value, datetime | time):
            raise Unreadable(
                f"The spreadsheet turned this score into a date or a time ({text}).",
                "Type one number under Score and the other under Opponent score, or both here "
                "as 3 to 1.",
            )
        if context.asks and "," in text and len(_listed_under(field, context)) > 1:
            message = f"{quoted(value)} could be one score, or one for each name (C5)."
            raise Unreadable(message, "Type one number for them all, with no comma.")
        both = _SCORELINE.fullmatch(text) if field == "player" else None
        if both:
            return tuple(numbers.decimal(each, 0, _MOST_SCORE) for each in both.groups())
        return numbers.decimal(value, -_MOST_SCORE, _MOST_SCORE)

    return Kind("a number", read, reads_zero=True, as_text=field == "player")


SCORE, OPPONENT_SCORE = _score("player"), _score("opponent")
