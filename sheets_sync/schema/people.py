"""The kinds of cell that name a player or describe one."""

import re

from rules.rows import OUTSIDER, PlayerId
from sheets_sync.base.addresses import without_addresses
from sheets_sync.books.table import Value
from sheets_sync.schema.declarations import Context, Kind
from sheets_sync.schema.names import read_list
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted

_NOBODY = {"no", "nobody", "no one", "no-one"}
_OUTSIDER = re.compile(r"outsider\b\W*+(.{0,60}?)\W*+", re.IGNORECASE)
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


def outsider(text: str) -> PlayerId | None:
    """Someone from outside the campaign, if the text says Outsider."""
    match = _OUTSIDER.fullmatch(without_addresses(text))
    return f"{OUTSIDER} {match[1]}".rstrip() if match else None


def is_forfeit(text: str) -> bool:
    return _FORFEIT.search(fold(text)) is not None


def is_bye(value: Value, context: Context) -> bool:
    """Whether a cell says that there was nobody to play. Somebody may be called Bye, though."""
    is_worded_so = isinstance(value, str) and _BYE.fullmatch(fold(value)) is not None
    return is_worded_so and not context.players.find(str(value))


def is_nobody(value: Value, context: Context) -> bool:
    return isinstance(value, str) and fold(value) in _NOBODY and not context.players.find(value)


def players_in(value: Value, context: Context) -> tuple[PlayerId, ...]:
    """The players that a cell names, if it holds nothing else."""
    if not isinstance(value, str):
        return ()
    try:
        return read_list(value, context.players.find, lambda _: Unreadable("", ""))
    except Unreadable:
        return ()


def named_in(value: Value, context: Context) -> tuple[PlayerId, ...]:
    """The players or the outsider that a cell names, if it holds nothing else."""
    stranger = outsider(value.strip()) if isinstance(value, str) else None
    return players_in(value, context) or ((stranger,) if stranger else ())


def mentioned_in(value: Value, context: Context) -> set[PlayerId]:
    """The players whose names stand anywhere in a sentence."""
    words = re.findall(r"[\w'.-]+", fold(value[:500])) if isinstance(value, str) else []
    phrases = (words[start : start + length] for start in range(len(words)) for length in (1, 2, 3))
    names = (" ".join(phrase).removesuffix("'s") for phrase in phrases)
    return set(filter(None, map(context.players.find, names)))


def _player(value: Value, context: Context) -> PlayerId:
    text = as_text(value)
    if player := context.players.find(text):
        context.mentioned.add(player)
        return player
    if len(players_in(value, context)) > 1:
        raise Unreadable(f"{quoted(text)} is more than one player.", "Only one can be named here.")
    raise _unknown(text, context)


def _players(value: Value, context: Context) -> tuple[PlayerId, ...]:
    players = read_list(value, context.players.find, lambda name: _unknown(name, context))
    context.mentioned.update(players)
    return players


def _team(value: Value, context: Context) -> tuple[PlayerId, ...]:
    return tuple(dict.fromkeys(_players(value, context)))


def _players_or_nobody(value: Value, context: Context) -> tuple[PlayerId, ...] | None:
    return None if is_nobody(value, context) else _players(value, context)


def _unknown(text: str, context: Context) -> Unreadable:
    if is_forfeit(text):
        return Unreadable(
            f"{quoted(text)} is not a player.",
            "Name both players and the winner, even if one of them conceded or did not come.",
        )
    return context.players.unknown(text, context.suggestions)


def _player_or_outsider(value: Value, context: Context) -> PlayerId:
    text = as_text(value)
    if not context.players.find(text) and (stranger := outsider(text)):
        return stranger
    try:
        return _player(text, context)
    except Unreadable as fault:
        remedy = f"{fault.remedy} For someone outside the campaign, type Outsider."
        raise Unreadable(fault.message, remedy) from None


def _aliases(value: Value, context: Context) -> tuple[str, ...]:
    text = as_text(value)
    if context.players.find(text):
        return (text,)  # a former name, which may itself have a comma
    pieces = re.split(r"[,;/|\n]", value if isinstance(value, str) else text)
    return tuple(filter(None, map(as_text, pieces)))


def _colour(value: Value, _: Context) -> str:
    typed = fold(as_text(value)).replace(" ", "")
    if re.fullmatch("#?[0-9a-f]{6}", typed):
        return typed.lstrip("#").upper()
    from PIL import ImageColor

    try:
        return bytes(ImageColor.getrgb(typed)[:3]).hex().upper()
    except ValueError:
        raise Unreadable(
            f"{quoted(value)} is not a colour, so one is picked.",
            "Type a name such as dark red, or a code such as #0072B2.",
        ) from None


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
