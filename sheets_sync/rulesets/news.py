"""A closing as news: its events, each told with those that came of it, and what they add up to.

An event needs nothing here: its wording says who is told. A rule set's `Narrator` adds only what
no one event says, such as a new leader.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple

from rules.events import Audience, Event, GameResult, StateT
from rules.games import CountedGame, Duel
from rules.inputs import Inputs
from rules.rows import PlayerId, Report, Tile
from rules.words import listed
from sheets_sync.rulesets.facts import Wording, news, wording_of
from sheets_sync.rulesets.wording import (
    STOP,
    Reader,
    agreeing,
    doer,
    doers_in,
    if_you,
    in_log,
    named_in,
    who,
    whose,
)

_OLD_AUDIENCES: dict[str, Audience] = {
    **dict.fromkeys(("Reached", "BestGenerals"), "verdict"),
    **dict.fromkeys(("Joined", "Placed", "Apocalypse"), "everyone"),
    **dict.fromkeys(("StocksChanged", "Experience", "FellBack"), "players"),
    **dict.fromkeys(("Tally", "NextInOrder", "Pairing"), "log"),
}


class Fixture(NamedTuple):
    """A game that is to be played."""

    players: tuple[PlayerId, ...]
    """The challenger first."""
    points: Mapping[PlayerId, int] = {}
    """Each army's size, where the rules give one."""
    stake: Tile | None = None
    is_reported: bool = False
    mission: str = ""
    """C19: the Name of what was rolled for it."""

    @property
    def is_to_be_played(self) -> bool:
        return len(self.players) > 1 and not self.is_reported

    def line(
        self, inputs: Inputs[Any], player: PlayerId | None = None, *, is_brief: bool = False
    ) -> str:
        """The game in one line, such as "Ann (2000) v Eve (2200), for Hive Primus (C4)"."""
        to = Reader(inputs.roster, player, is_brief)
        players, sizes = self.players, set(self.points.values())
        stake = place_name(inputs, self.stake) if self.stake else ""
        if len(players) == 1:
            return to.say(
                f"{who(*players)} {agreeing(players, 'attacks', 'attack')} {stake} unopposed"
            )

        def army(player: PlayerId) -> str:
            return to.say(who(player)) + (f" ({self.points[player]})" if len(sizes) > 1 else "")

        line = " v ".join(listed(map(army, team)) for team in inputs.roster.teams(self.players))
        if len(sizes) == 1:
            line += f" ({sizes.pop()} each)"
        if stake:
            line += f", for {stake}"
        if self.mission:
            line += f": {self.mission}"
        return f"{line}: reported" if self.is_reported else line


class Happening(NamedTuple):
    """One piece of news, as everyone is told it and as each of its players is."""

    text: str
    brief: str
    """With short names and no dice, for where room is short."""
    to_player: Mapping[PlayerId, str]
    quote: str = ""
    """A game's Notes."""
    is_personal: bool = False
    """Of interest only to its own players."""

    def told(self, player: PlayerId | None = None) -> str:
        """As this player or everyone is told it, with its quote."""
        text = self.to_player.get(player or "", self.text)
        return f"{text} “{self.quote}”" if self.quote else text


class Narrator(ABC, Generic[StateT]):
    """Tells one closing. `after` has whatever has been settled in the next turn since."""

    def __init__(
        self, before: StateT, after: StateT, events: Sequence[Event], inputs: Inputs[Any]
    ) -> None:
        self.before, self.after, self.events = before, after, events
        self.turn, self.roster = before.turn, inputs.roster
        self.inputs = inputs.at(self.turn)
        self._worded = [
            event if event.audience else event._replace(audience=self._old_audience(event))
            for event in events
            if event.wording
        ]

    def headlines(self) -> list[Happening]:
        """What matters most, in that order."""
        verdicts, others = (self._told_to(each) for each in ("verdict", "headline"))
        return [*self._passages(verdicts), *self.turning_points(), *self._passages(others)]

    def happenings(self) -> list[Happening]:
        """The games and all that came of them."""
        events = (e for e in self._told_to("everyone", "players") if e.turn == self.turn)
        return [*self.summaries(), *self._passages(events)]

    def openings(self) -> list[Happening]:
        """What happened as the next turn opened."""
        events = (e for e in self._told_to("everyone", "players") if e.turn > self.turn)
        return list(self._passages(events))

    @abstractmethod
    def turning_points(self) -> Iterable[Happening]:
        """The headlines that no one event makes: a new leader, and the like."""

    @abstractmethod
    def summaries(self) -> Iterable[Happening]:
        """The happenings that no one event makes."""

    @abstractmethod
    def standings(self) -> Iterable[Happening]:
        """The ranking, in a few lines."""

    @abstractmethod
    def outlook(self) -> Iterable[Happening]:
        """What to know of the turn that opens. A line that names players is mailed to them."""

    def fixtures(self) -> Iterable[Fixture]:
        """The games that were issued for the turn that opens."""
        return ()

    def note_on_sizes(self) -> str:
        """What must be said wherever the fixtures' army sizes are listed."""
        return ""

    def tell(self, text: str, *, is_personal: bool = False) -> Happening:
        """News that is told as "you" to each player whom it names."""
        told = self.announce(text, dict.fromkeys(self._named_in(text), text))
        return told._replace(is_personal=is_personal)

    def announce(self, text: str, own: Mapping[PlayerId, str] = {}) -> Happening:
        """News for everyone, with other words for some players."""
        to_player = {player: self._to(player).say(words) for player, words in own.items()}
        return Happening(self._to().say(text), self._to(is_brief=True).say(text), to_player)

    def the_idle(self) -> Iterator[Happening]:
        """Word to each who had no game, in a turn in which players arranged their own."""
        games = self.after.games[len(self.before.games) :]
        played = {player for game in games for player in game.players}
        for player in self.roster.active(self.before, self.turn):
            if player not in played:
                text = f"No game of {whose(player)}{if_you([player], 's')} was reported."
                yield self.tell(text, is_personal=True)

    def _old_audience(self, event: Event) -> Audience:
        """Who is told a sentence of formats 1 and 2, which stored no audience."""
        usual: Audience = "everyone" if 0 < event.turn == self.turn else "players"
        return _OLD_AUDIENCES.get(event.outcome.stored_as, usual) if event.outcome else usual

    def _told_to(self, *audiences: Audience) -> list[Event]:
        return [event for event in self._worded if event.audience in audiences]

    def _passages(self, events: Iterable[Event]) -> Iterator[Happening]:
        """A happening for each game with all that it caused, and for each player's other deeds."""
        passages: dict[object, list[Event]] = {}
        for number, event in enumerate(events):
            game = event.outcome if isinstance(event.outcome, GameResult) else event.cause
            doers = tuple(doers_in(event.wording))
            key = ("game", id(game)) if game else doers or number
            passages.setdefault(key, []).append(event)
        return map(self._passage, passages.values())

    def _passage(self, events: Sequence[Event]) -> Happening:
        """A winner's deeds come before the losers', and what is personal comes last."""
        first = set(doers_in(events[0].wording))
        events = sorted(events, key=lambda event: not first.issuperset(doers_in(event.wording)))
        public = [event for event in events if event.audience != "players"]
        own: dict[PlayerId, list[Event]] = {}
        for event in events:
            for player in dict.fromkeys([*event.players, *self._named_in(event.wording)]):
                own.setdefault(player, list(public))
                if event.audience == "players":
                    own[player].append(event)
        game = events[0].outcome
        return Happening(
            self._to().passage(public or events),
            self._to(is_brief=True).passage(public or events),
            {each: self._to(each).passage(own[each]) for each in own if each in self.roster},
            " ".join(game.notes.split()) if isinstance(game, GameResult) else "",
            is_personal=not public,
        )

    def _to(self, player: PlayerId | None = None, *, is_brief: bool = False) -> Reader:
        return Reader(self.roster, player, is_brief, place_name=partial(place_name, self.inputs))

    def _named_in(self, text: str) -> list[PlayerId]:
        return [player for player in named_in(text) if player in self.roster]


def place_name(inputs: Inputs[Any], tile: Tile) -> str:
    """A place by its Name with the tile after it, "Hive Primus (C4)", or else the tile alone."""
    name = inputs.tiles[tile].name if tile in inputs.tiles else ""
    return f"{name} ({tile})" if name and name != tile else tile


def result_told(game: CountedGame[Any], details: str, *, is_unplayed: bool) -> Wording:
    """Who beat whom, with the details that only the Log has."""
    result = f"{doer(*game.players)} {'did not play, and drew' if is_unplayed else 'drew'}"
    if game.winners:
        losers = who(*(player for player in game.players if player not in game.winners))
        result = f"{doer(*game.winners)} beat {losers}{' by default' if is_unplayed else ''}"
    if game.late_from:
        result += f" in a late game from turn {game.late_from}"
    why = ", as the Unplayed game setting has it" if is_unplayed else ""
    return news(f"{result}{in_log(details + why)}{STOP}")


@wording_of.register(Duel)
def _game(game: Duel[Report], event: Event) -> Wording:
    number = f" (game {game.first.game})" if game.first.game > 1 and not game.unplayed else ""
    return result_told(game, number, is_unplayed=game.unplayed)
