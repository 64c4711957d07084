"""The marks that a wording is written in, and the readers who each make their own sentence of it.

A wording is text with marks in it. A mark refers to a player, a side or a place, or holds words
that only some readers get. So one wording is "Ann took C4 (adjacent, 1 claim)." in the Log, and
"You took Hive Primus (C4)." in Ann's letter. The past tense needs fewest marks, as "you" changes
no verb in it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rules.dice import Roll
from rules.events import Event
from rules.inputs import Roster
from rules.rows import PlayerId, Tile
from rules.words import listed, to_roll

MOST_NAMED = 8
"""In a list of players or places inside a sentence of the news."""
_MOST_NAMED_IN_THE_LOG = 60

# Reading a cell drops these characters, so nothing that people type can pass for a mark.
_NEXT, _OPEN, _CLOSE, _Y = "\x01", "\x02", "\x03", "\x04"
_INNERMOST_MARK = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_Y_OF_A_SENTENCE = re.compile(f"(?:^|(?<=[.!] )){_Y}")


def has_old_sentences(events: Iterable[Event]) -> bool:
    """Whether any is of formats 1 and 2, which stored just the Log's sentence."""
    return any(event.wording and not event.audience for event in events)


def _mark(*parts: str) -> str:
    return f"{_OPEN}{_NEXT.join(parts)}{_CLOSE}"


def who(*players: PlayerId) -> str:
    """Players: "Ann and Bob", or "you and Bob"."""
    return _mark("who", *players)


def whose(player: PlayerId) -> str:
    """A possessive: "Ann's", or "your"."""
    return if_you([player], f"{_Y}our", f"{who(player)}'s")


def side(name: str) -> str:
    """A side or, if it is one player under their own name, that player."""
    return _mark("side", name)


def place(*tiles: Tile) -> str:
    """Tiles. The news gives their Names too."""
    return _mark("place", *tiles)


def if_you(players: Iterable[PlayerId], words: str, otherwise: str = "") -> str:
    """Words for a reader who is one of these players."""
    return _mark("you", words, otherwise, *players)


def agreeing(players: Sequence[PlayerId], singular: str, plural: str) -> str:
    """The verb that agrees with these players: "Ann is", but "you are"."""
    return plural if len(players) > 1 else if_you(players, plural, singular)


def in_log(words: str, *and_to: PlayerId) -> str:
    """Arithmetic, which only the Log and these players get."""
    return _mark("log", words, *and_to) if words else ""


def in_full(words: str) -> str:
    """What a chat leaves out when it is short of room."""
    return _mark("full", words) if words else ""


def doer(*players: PlayerId, link: str = "and") -> str:
    """Who begins a sentence that can also go on from another: "Ann beat Eve and took C4."."""
    return _mark("doer", link, *players)


STOP = _mark("stop")
"""The end of a sentence that one with a `doer` may go on from."""


def if_several(words: str, otherwise: str) -> str:
    """Words for when deeds that differ only in their `place` are told as one."""
    return _mark("several", words, otherwise)


TIMES = _mark("times")
"""Where " (3 times)" goes, in a deed that is told once however often it was done."""


def roll_told(roll: Roll, needed: int) -> str:
    """What had to show on the dice, and what did, as a sentence to follow another."""
    each = f" ({'+'.join(map(str, roll.faces))})" if len(roll.faces) > 1 else ""
    told = f" Needed {to_roll(needed, len(roll.faces))}, rolled {roll.total}{each}."
    if roll.typed == len(roll.faces):
        told += in_log(" Rolled with table dice.")
    elif roll.typed:
        told += in_log(" The first was a table die.")
    return in_full(told)


def doers_in(text: str) -> list[PlayerId]:
    return _held_by(text, "doer")[1:]


def named_in(text: str) -> list[str]:
    """The players and sides that the text refers to."""
    return [*doers_in(text), *_held_by(text, "who", "side")]


def _held_by(text: str, *kinds: str) -> list[str]:
    """What the text's marks of these kinds hold."""
    marks = (found.split(_NEXT) for found in _INNERMOST_MARK.findall(text))
    return [part for kind, *parts in marks if kind in kinds for part in parts]


class _Joint(NamedTuple):
    """How a wording sits among the others of one passage."""

    opening: str | None = None
    """What stands for its `doer`."""
    is_continued: bool = False
    tiles: Sequence[Tile] = ()
    """Those of all the deeds that it stands for."""
    times: int = 1


_ALONE = _Joint()


class Reader(NamedTuple):
    """Whom a sentence is for: a player, everyone, a chat that is short of room, or the Log."""

    roster: Roster
    player: PlayerId | None = None
    is_brief: bool = False
    is_log: bool = False
    place_name: Callable[[Tile], str] = str

    def say(self, text: str, joint: _Joint = _ALONE) -> str:
        """The text with its marks filled in."""

        def fill(mark: re.Match[str]) -> str:
            return self._fill(mark[1].split(_NEXT), joint)

        while _INNERMOST_MARK.search(text):
            text = _INNERMOST_MARK.sub(fill, text)
        return _Y_OF_A_SENTENCE.sub("Y", text).replace(_Y, "y") if _Y in text else text

    def passage(self, events: Sequence[Event]) -> str:
        """Events told together: a game and all that came of it, or one player's deeds."""
        if len(events) == 1:
            return self.say(events[0].wording)
        said, before = [], ""
        alike = self._gathered(events)
        for texts, following in zip(alike, [*alike[1:], [""]], strict=True):
            text = texts[0]
            tiles = list(dict.fromkeys(_held_by("".join(texts), "place"))) if texts[1:] else []
            joint = _Joint(_opening(text, before), _goes_on(following[0], text), tiles, len(texts))
            gap = " " if before and not _goes_on(text, before) else ""
            said.append(gap + self.say(text, joint))
            before = text
        return "".join(said)

    def _gathered(self, events: Sequence[Event]) -> list[list[str]]:
        """The wordings, with those deeds together that read alike but for their place."""
        alike: dict[object, list[str]] = {}
        for number, event in enumerate(events):
            text = event.wording
            can_be_gathered = TIMES in text or len(set(_held_by(text, "place"))) == 1
            if doers_in(text) and can_be_gathered and (self.is_brief or not event.rolls):
                alike.setdefault(self.say(text, _Joint(tiles=[""])), []).append(text)
            else:
                alike[number] = [text]
        return list(alike.values())

    def _fill(self, mark: list[str], joint: _Joint) -> str:
        match mark:
            case ["who", *players]:
                return self._names(players)
            case ["place", *tiles]:
                return self._listed(map(self.place_name, joint.tiles or tiles))
            case ["log", words, *players]:
                return words if self.is_log or self.player in players else ""
            case ["doer", _, *players]:
                return self._names(players) if joint.opening is None else joint.opening
            case ["full", words]:
                return "" if self.is_brief else words
            case ["you", words, otherwise, *players]:
                return words if self.player in players else otherwise
            case ["stop"]:
                return "" if joint.is_continued else "."
            case ["several", words, otherwise]:
                return words if len(joint.tiles) > 1 else otherwise
            case ["times"] if joint.times > 1:
                return f" ({joint.times} times)"
            case ["side", name]:
                is_one_player = self.roster.side_of.get(name) == name
                return self._name(name) if is_one_player else self.roster.side_name(name)
        return ""

    def _names(self, players: Sequence[PlayerId]) -> str:
        if len(players) == 1:
            return self._name(players[0])
        reader_first = sorted(players, key=lambda player: player != self.player)
        return self._listed(map(self._name, reader_first))

    def _name(self, player: PlayerId) -> str:
        if player == self.player:
            return f"{_Y}ou"
        short_name = self.is_brief and player in self.roster and self.roster[player].short_name
        return short_name or self.roster.name(player)

    def _listed(self, names: Iterable[str]) -> str:
        return listed(names, most=_MOST_NAMED_IN_THE_LOG if self.is_log else MOST_NAMED)


def log_sentences(events: Iterable[Event], roster: Roster) -> list[str]:
    """What the Log says of these events, less their rules."""
    reader = Reader(roster, is_log=True)
    return [reader.say(event.wording) for event in events if event.wording]


def _goes_on(text: str, before: str) -> bool:
    return before.endswith(STOP) and bool(doers_in(text))


def _opening(text: str, before: str) -> str | None:
    """What stands for a wording's `doer` after another: " and", ", and Bob" or "Then Bob"."""
    players, earlier = doers_in(text), doers_in(before)
    if not (before and players):
        return None
    if not _goes_on(text, before):
        return f"Then {who(*players)}" if players == earlier else None
    link = _held_by(text, "doer")[0]
    if players == earlier:
        return f" {link}" if len(named_in(before)) <= 2 else f", {link}"
    return f", {link if set(players) <= set(earlier) else 'and'} {who(*players)}"
