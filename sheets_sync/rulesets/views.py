"""What every rule set shows: its `Views`, its chart, and the common parts of its standings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from rules.events import State
from rules.inputs import Inputs
from rules.rows import Player, PlayerId, Tile
from rules.words import counted, signed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Labelled, Line, ranks
from sheets_sync.drawing.scene import Scene
from sheets_sync.rulesets.news import Fixture, place_name

RESULT_HEADINGS = ("Won", "Drawn", "Lost")
CHANGE_NOTE = "Change is since the turn before."

Feat = tuple[Sequence[PlayerId], str]
"""Some players, and what they have done best at."""


class Option(NamedTuple):
    """One order that a player could give."""

    label: str
    cells: Mapping[str, str | int]
    """By field of Orders."""
    to_fill_in: tuple[str, ...] = ()
    """The fields that are left for the player to type."""


class Choice(NamedTuple):
    """Something that is a player's to decide, with the likeliest options first."""

    label: str
    options: Sequence[Option]
    last: Sequence[Option] = ()
    """Those that are offered however many `options` are left out, such as to pass."""
    note: str = ""
    """Said once, above all the choices."""


def tile_options(
    inputs: Inputs[Any], field: str, tiles: Iterable[Tile], **cells: str | int
) -> list[Option]:
    """An option for each tile, which puts it in this field of Orders."""
    return [Option(place_name(inputs, tile), {**cells, field: tile}) for tile in tiles]


class Series(NamedTuple):
    """How one side or player has fared."""

    name: str
    colour: Colour
    values: Sequence[int | None]
    """One for each closing, set-up first. None from before they joined."""


class Chart(NamedTuple):
    """Everyone's score turn by turn, the best first."""

    title: str
    series: Sequence[Series]
    less_is_better: bool = False


class Views(Protocol):
    """What a rule set has to show. It is given no dice, so it leaks none.

    Only the first three are asked for before set-up is done.
    """

    def report(self) -> dict[str, Any]:
        """The rule set's keys of the JSON, `winners` among them."""

    def scene(self) -> Scene:
        """The map, without its title."""

    def draft(self, until: str) -> list[Block]:
        """This turn during a live draft, given when the wait for a pick ends."""
        return []

    @property
    def colours(self) -> Mapping[PlayerId, Colour]:
        """By order of seating, so that sorting Players repaints nobody."""

    def result(self) -> list[str]:
        """Who has won, in a sentence or two. Empty until the campaign is finished."""

    def standings(self) -> list[Block]:
        """The ranking. A table's most telling columns come first, as a phone shows only those."""

    def history(self) -> Block:
        """Where everyone stood as each turn closed."""

    def chart(self) -> Chart:
        """The same, for the chronicle to plot."""

    def honours(self) -> dict[str, Feat]:
        """Who leads for each title, the last being Best general, and with what: "7 tiles"."""

    def overview(self) -> list[Block]:
        """What everyone needs for the open turn."""

    def fixtures(self) -> list[Fixture]:
        """The open turn's games, paired or arranged by their players, and its lone attacks."""

    def game_briefing(self, player: PlayerId, fixture: Fixture) -> list[Labelled]:
        """What a player needs for one of the `fixtures`, besides what the fixture itself says."""

    def turn_briefing(self, player: PlayerId) -> list[Labelled]:
        """What a player needs for the open turn that is about no one game."""

    def briefing(self, player: PlayerId) -> list[Labelled]:
        """All that a player needs for the open turn: each of their games, and then the rest."""
        return self.turn_briefing(player)

    def choices(self, player: PlayerId) -> list[Choice]:
        """The orders that the player could give in the open turn."""

    def free_opponents(self, player: PlayerId) -> list[PlayerId]:
        """Whom the player may play without a pairing, the likeliest first."""
        return []

    def beyond_the_result(self, player: PlayerId, fixture: Fixture) -> list[str]:
        """The fields of Results that the rules would go by for this game, besides its winner."""
        return []

    def missing_games(self) -> Sequence[tuple[PlayerId, ...]]:
        """The games that the open turn waits for."""

    def unless_told(self, player: PlayerId) -> list[str]:
        """What will be done for the player when the turn closes, as things stand."""


def name_in_standings(player: Player, state: State) -> str:
    return player.name if player.plays_in(state.turn) else f"{player.name} (left)"


def ranking(
    now: Mapping[str, int], before: Mapping[str, int], unit: str = ""
) -> Iterator[tuple[str, int, str]]:
    """Each name, the highest first, with its rank and its change: "+2 tiles, ▲ 1 place"."""
    ranks_before = ranks(before)
    for name, rank in ranks(now).items():
        changes = [] if name in before else ["new"]
        if unit and (gain := now[name] - before.get(name, now[name])):
            changes.append(f"{signed(gain)} {unit}{'' if abs(gain) == 1 else 's'}")
        if climb := ranks_before.get(name, rank) - rank:
            changes.append(f"{'▲' if climb > 0 else '▼'} {counted(abs(climb), 'place')}")
        yield name, rank, ", ".join(changes)


class Standing(NamedTuple):
    """A side's or a player's lines on Standings."""

    name: str
    colour: Colour | None
    cells: Line
    values: Sequence[int | None] = ()
    """As in a `Series`."""


def table(heading: str, notes: list[str], header: Sequence[str], of: Sequence[Standing]) -> Block:
    rows = [(each.name, *each.cells) for each in of]
    return Block(heading, notes, header, rows, [each.colour for each in of])


def turn_by_turn(note: str, who: str, of: Sequence[Standing]) -> Block:
    turns = range(1, max((len(each.values) for each in of), default=0))
    lines = [each._replace(cells=["" if n is None else n for n in each.values]) for each in of]
    return table("Turn by turn", [note], (who, "Start", *(f"Turn {n}" for n in turns)), lines)


class WinsAndLosses:
    """The games that have been won, drawn and lost so far."""

    def __init__(self, state: State) -> None:
        self._games: defaultdict[PlayerId, list[tuple[int, str]]] = defaultdict(list)
        for number, game in enumerate(state.games):
            for player in game.players:
                self._games[player].append((number, game.result_for(player)))

    def of(self, players: Iterable[PlayerId]) -> list[int]:
        """The counts under `RESULT_HEADINGS`. A game that allies shared counts once."""
        games = {game for player in players for game in self._games[player]}
        counts = Counter(result for _, result in games)
        return [counts[heading.lower()] for heading in RESULT_HEADINGS]
