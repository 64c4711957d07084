"""The kinds of cell that name a player, describe one, or say who won."""

import re
from datetime import datetime, time
from typing import Literal

from rules.rows import DRAW, OUTSIDER, PlayerId, is_outsider
from rules.words import listed
from sheets_sync.books.table import Value
from sheets_sync.schema import kinds, numbers
from sheets_sync.schema.declarations import Context, Kind
from sheets_sync.schema.names import in_brackets, is_in_quotes, outsider, read_list
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, suggestion, words_of

_NOBODY = {"no", "nobody", "no one", "no-one"}
_FORFEIT = re.compile(
    r"\b(forfeit\w*|no[- ]?shows?|did(n'?t| not) (show|come|turn up)|walk[- ]?over|w/o|w\.o|ff|dns"
    r"|default\w*|conce[ds]\w+|resign\w*|surrender\w*|absent|kampflos|forfait|abandon\w*)\b"
)
_BYE = re.compile(
    r"\W*(a |has a |had a |gets a )?"
    r"(bye( week| round)?|sits out|sat out|no opponent|freilos|spielfrei|exempte?|descansa)\W*"
)
_DISCORD_ID = re.compile(r"'?<?@?!?([0-9]{17,20})>?")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+e\+?\d+")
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


def is_bye(text: str, context: Context) -> bool:
    """Whether a cell says that there was nobody to play. Somebody may be called Bye, though."""
    return bool(_BYE.fullmatch(fold(text))) and not context.players.find(text)


def is_nobody(text: str, context: Context) -> bool:
    return fold(text) in _NOBODY and not context.players.find(text)


def _player(value: Value, context: Context) -> PlayerId:
    text = as_text(value)
    if player := context.players.find(text):
        context.mentioned.add(player)
        return player
    if len(context.players.named_in(value)) > 1:
        raise Unreadable(f"{quoted(text)} is more than one player.", "Only one can be named here.")
    raise _unknown(text, context)


def _players(value: Value, context: Context) -> tuple[PlayerId, ...]:
    players = read_list(value, context.players.find, lambda name: _unknown(name, context))
    context.mentioned.update(players)
    return players


def _team(value: Value, context: Context) -> tuple[PlayerId, ...]:
    return tuple(dict.fromkeys(_players(value, context)))


def _players_or_nobody(value: Value, context: Context) -> tuple[PlayerId, ...] | None:
    return None if is_nobody(str(value), context) else _players(value, context)


def _unknown(text: str, context: Context) -> Unreadable:
    if _FORFEIT.search(fold(text)):
        remedy = "Name both players and the winner, even if one of them conceded or did not come."
        return Unreadable(f"{quoted(text)} is not a player.", remedy)
    return context.players.unknown(text, context.suggestions)


def _player_or_outsider(value: Value, context: Context) -> PlayerId:
    text = as_text(value)
    if not context.players.find(text) and (stranger := outsider(text)):
        return stranger
    try:
        return _player(text, context)
    except Unreadable as fault:
        raise fault.advise("For someone outside the campaign, type Outsider.") from None


def _aliases(value: Value, context: Context) -> tuple[str, ...]:
    if context.players.find(as_text(value)):
        return (as_text(value),)  # a former name, which may itself have a comma
    return kinds.pieces_of(value, "[,;/|\n]")


def _colour(value: Value, _: Context) -> str:
    typed = fold(as_text(value)).replace(" ", "")
    if re.fullmatch("#?[0-9a-f]{6}", typed):
        return typed.lstrip("#").upper()
    from PIL import ImageColor

    try:
        return bytes(ImageColor.getrgb(typed)[:3]).hex().upper()
    except ValueError:
        remedy = "Type a name such as dark red, or a code such as #0072B2."
        raise Unreadable(f"{quoted(value)} is not a colour, so one is picked.", remedy) from None


def _email(value: Value, _: Context) -> str:
    """Whether it is an address at all is checked with the rest of the roster."""
    text = as_text(value)
    if with_name := re.fullmatch(r"[^<>]*<([^<>]*)>", text):
        text = with_name[1]
    return re.sub("(?i)^mailto:", "", text).strip(",;. ")


def _discord_id(value: Value, _: Context) -> str:
    """A Discord id. No message quotes the cell, since every player sees the Problems tab."""
    how = (
        "In Discord, turn on Developer Mode and choose Copy User ID on their name. "
        "Paste it with an apostrophe in front. If the column is your own, give it another title."
    )
    text = as_text(value)
    if isinstance(value, int | float) or _ROUNDED_NUMBER.fullmatch(fold(text)):
        raise Unreadable("This Discord id is held as a number, which spoils its last digits.", how)
    if match := _DISCORD_ID.fullmatch(text):
        return match[1]
    raise Unreadable("This is not a Discord id, so posts cannot mention this player.", how)


def result_in(text: str) -> Result | None:
    """The result that a word such as "won" or "tie" stands for."""
    return _RESULTS.get(_DEGREE.sub("", fold(text)))


def winners_by(result: Result | None, own: Winners, others: Winners) -> Winners:
    """Those who win by a result, as the names under Player see it."""
    return {"won": own, "me": own[:1], "lost": others, "draw": (DRAW,)}.get(result or "", ())


def winner(*, has_conceded: bool, several: bool = False) -> Kind:
    """The kind of a Winner column. `has_conceded` says whether Results has such a column."""

    def read(value: Value, context: Context) -> Winners | PlayerId | None:
        found = _WinnerCell(value, context, several=several).winners(has_conceded=has_conceded)
        return (found if several else found[0]) if found else None

    takes = "names, a side, won, lost or draw" if several else "a name, won, lost or draw"
    return PLAYER._replace(takes=takes, read=read, choices="winners")


class _WinnerCell:
    """What is typed under Winner, beside the players of its row."""

    def __init__(self, value: Value, context: Context, *, several: bool) -> None:
        self._value, self._text = value, as_text(value)
        self._context, self._players, self._several = context, context.players, several
        self._own = _listed_under("player", context)
        self._others = _listed_under("opponent", context)
        self._game = self._own + self._others

    def winners(self, *, has_conceded: bool) -> Winners:
        text = self._text
        if result := result_in(in_brackets(text)):
            return winners_by(result, self._own, self._others)
        if named := self._player(text):
            if fold(text) != fold(self._players.name(named)):
                self._refuse_if_also_a_result(named)
            return (named,)
        if result := result_in(text):
            return self._by_result(result)
        if said_to_win := _NAME_AND_WIN.fullmatch(fold(text)):
            if named := self._player(said_to_win[1]):
                return (named,)
            text = said_to_win[1] if self._players.find_side(said_to_win[1]) else text
        if winners := self._side(text):
            return winners
        # The rules say what is wrong with a winner who did not play.
        if bystander := self._players.find(text) or outsider(text):
            self._context.mentioned.update([] if is_outsider(bystander) else [bystander])
            return (bystander,)
        if _FORFEIT.search(fold(text)):
            conceded = ", and yes under Conceded" if has_conceded else ""
            remedy = f"Type the winner's name here{conceded}."
            raise Unreadable(f"{quoted(text)} does not say who won.", remedy)
        if not self._several:
            raise self._unknown(text)
        if self._context.asks and (len(_PLACING.findall(text)) > 1 or ">" in text):
            message = f"{quoted(text)} could be those who won, or the order of finishing (R4)."
            raise Unreadable(message, "Type only the winners' names, with commas between.")
        winners = read_list(self._value, self._players.find, self._unknown)
        self._context.mentioned.update(winners)
        return tuple(dict.fromkeys(winners))

    def _player(self, text: str) -> PlayerId | None:
        """One who is in the game. Tom, Outsider and Outsider Tom all do for Outsider Tom."""
        if (player := self._players.find(text)) in self._game:
            return player
        named = outsider(text) or f"{OUTSIDER} {fold(text)}"
        for player in filter(is_outsider, self._game):
            if fold(named) == fold(player) or (outsider(text) and OUTSIDER in (named, player)):
                return player
        return None

    def _side(self, text: str) -> Winners:
        """Those of a side who are in the game."""
        find_side = self._players.find_side
        side = find_side(text) or find_side(fold(text).removeprefix("the "))
        members = tuple(player for player in self._game if self._players.side_of(player) == side)
        if len(members) > 1 and not self._several:
            return ()
        self._refuse_if_short_for_another(text, members)
        return members

    def _by_result(self, result: Result) -> Winners:
        text, meant = self._text, winners_by(result, self._own, self._others)
        if self._context.asks and (members := self._side(text)):
            self._refuse_if_also_a_result(members[0])
            return members if is_in_quotes(text) else meant
        if fold(text) not in _UNMISTAKABLE:
            self._refuse_if_short_for_another(text, meant)
        has_several_enemies = len(set(map(self._players.side_of, self._others))) > 1
        if result == "lost" and len(self._own) == 1 and has_several_enemies:
            names = listed(map(self._players.name, self._others))
            raise Unreadable(f"{quoted(text)} does not say which of {names} won.", "Type the name.")
        return meant

    def _refuse_if_also_a_result(self, named: PlayerId) -> None:
        """R5: an alias or a side such as Victory could be either, unless it is in quotes."""
        text, name = self._text, self._players.name(named)
        result = result_in(text) if self._context.asks and not is_in_quotes(text) else None
        if result and winners_by(result, self._own, self._others)[:1] != (named,):
            message = f"{quoted(text)} could be a result, or a name for {name} (R5)."
            raise Unreadable(message, f"Type {name}, or for the result, ({fold(text)}).")

    def _refuse_if_short_for_another(self, text: str, meant: Winners) -> None:
        """W is no sure win for Ann if her opponent is Will."""
        word, losers = fold(text), [player for player in self._game if player not in meant]
        for name in map(self._players.name, losers):
            begins_a_name = re.search(rf"(?<!\w){re.escape(word)}", fold(name))
            ends_a_name = len(word) > 3 and fold(name).endswith(word)  # Drew, for Andrew
            if meant and (begins_a_name or ends_a_name):
                winners = listed(map(self._players.name, meant))
                meaning = "a draw" if meant == (DRAW,) else f"a win for {winners}"
                message = f"{quoted(text)} could be {meaning}, or short for {name}."
                raise Unreadable(message, f"Type {winners} or {name}.")

    def _unknown(self, text: str) -> Unreadable:
        """It never suggests an alias, which would give one player every game with this word."""
        names = [*map(self._players.name, self._game), "draw"]
        advice = f"Type {listed(names, 'or')}."
        if len(self._game) < 2:
            advice = "Type the winner's name, or draw."
        # "Eve lost" is no slip for Eve.
        spelt_alike = [name for name in names if len(words_of(name)) >= len(words_of(text))]
        message = f"{quoted(text)} does not name a player in this game."
        return Unreadable(message, suggestion(text, spelt_alike, advice))


def _listed_under(field: str, context: Context) -> Winners:
    """The players that a cell of the row names, or nobody if it could not be read."""
    named: Winners | PlayerId = context.row.get(field, ())
    return named if isinstance(named, tuple) else (named,)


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


PLAYER = Kind("a player", _player, "players", names_players=True, as_text=True)
PLAYERS = PLAYER._replace(takes="a list of players", read=_players_or_nobody)
TEAM = PLAYER._replace(takes="one player or several", read=_team)
PLAYER_OR_OUTSIDER = PLAYER._replace(
    takes="a player, or Outsider", read=_player_or_outsider, choices="opponents"
)
ALIASES = Kind("names, with commas between", _aliases, names_players=True, as_text=True)
COLOUR = Kind("a colour's name, or a code such as #0072B2", _colour, as_text=True)
DISCORD_ID = Kind("a Discord user id", _discord_id, as_text=True, reads_addresses=True)
EMAIL = Kind("an email address", _email, reads_addresses=True)
SCORE, OPPONENT_SCORE = _score("player"), _score("opponent")
