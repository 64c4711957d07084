"""What Joura and Conquest both show: the order, the games and their odds, and a live draft."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from typing import Any, Generic

from rules.games import GameT
from rules.reports import by_game, has_result
from rules.rows import PASS, GameRow, PlayerId, Tile
from rules.territory.games import PairedGames
from rules.territory.reach import Target
from rules.territory.state import (
    Pairing,
    SettingsT,
    TerritoryInputs,
    TerritoryState,
    TerritoryStateT,
)
from rules.words import counted, grouped, listed, to_roll
from sheets_sync.drawing.blocks import Block, Labelled, Line, labelled
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.territory.rulebook import unplayed_game
from sheets_sync.rulesets.territory.standings import LandViews
from sheets_sync.rulesets.views import Choice, Option, tile_options

_MOST_PLACES = 20
"""In one list. The rest are counted."""
_MOST_LINES = 8
_MOST_AHEAD = 4
_MOST_FREE = 200
_HOW_TO_PICK = (
    "To pick, add a row on Orders with Turn 0, your name, and tiles under Draft picks, best first. "
    "You get the first that is still free.",
    "List several, and the draft need not wait for you. A later row takes the place of your "
    "earlier one, and picks that have been made stay.",
)


@dataclass(eq=False)
class Match(Generic[GameT]):
    """One of the open turn's games, or a lone attack, with its result if it has one."""

    pairing: Pairing
    place: int | None = None
    """In the list of pairings. None if its players arranged it, and it was sized for them."""
    game: GameT | None = None
    mission: str = ""
    leavers: tuple[PlayerId, ...] = ()
    """Those of the pairing who have since left the campaign."""
    is_on: bool = True
    """Whether it can still take place without them."""

    @property
    def is_issued(self) -> bool:
        return self.place is not None

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return tuple(player for player in self.pairing.players if player not in self.leavers)

    @property
    def winners(self) -> tuple[PlayerId, ...]:
        return self.game.winners if self.game else ()

    @property
    def fixture(self) -> Fixture:
        sizes = {player: self.pairing.sizes[player] for player in self.players}
        return Fixture(self.players, sizes, self.pairing.stake, self.game is not None, self.mission)

    def may_be_won_by(self, player: PlayerId) -> bool:
        """Whether the player has won it, or still could."""
        return not self.game or player in self.winners


class TerritoryViews(
    LandViews[TerritoryStateT, SettingsT],
    Generic[TerritoryStateT, SettingsT, GameT],
):
    """The `Views` of a campaign for territory, but for what its games are played for."""

    @abstractmethod
    def _reported(self) -> PairedGames[Any, GameT]:
        """The open turn's games so far."""

    @abstractmethod
    def _pairing_for(self, players: Sequence[PlayerId], stake: Tile | None) -> Pairing:
        """The pairing that a game amounts to if it was not issued, with its army sizes."""

    @abstractmethod
    def _prospects(self, player: PlayerId, match: Match[GameT]) -> list[Labelled]:
        """What the player stands to gain or lose by a game."""

    @abstractmethod
    def _notes_on_games(self) -> list[str]:
        """What is said above the list of games."""

    def _with_stake(self, pairing: Pairing, stake: Tile | None) -> Pairing:
        """A challenge, once its players have named a stake."""
        return replace(pairing, stake=stake)

    def _missions(self) -> Mapping[int | None, str]:
        """What was rolled for each pairing, by its place."""
        return {}

    def report(self) -> dict[str, Any]:
        state, roster, name = self._state, self._roster, self._roster.name
        seated = {*self._scores, *map(roster.side_of.get, state.seated)}
        sides = [side for side in roster.sides if self._scores and side in seated]
        next_pick, next_challenger = self._live.next_pick(), self._live.next_challenger()
        pairings = [
            {
                "challenger": name(pairing.challenger),
                "defender": pairing.defender and name(pairing.defender),
                "points": {name(player): points for player, points in pairing.sizes.items()},
            }
            for pairing in state.pairings
        ]
        return {
            "winners": [roster.side_name(side) for side in sides if side in state.winners],
            "owners": {tile: owner and name(owner) for tile, owner in state.owners.items()},
            "scores": {roster.side_name(side): self._scores.get(side, 0) for side in sides},
            "best_generals": roster.names(state.best_generals),
            "order": [name(player) for player in state.order],
            "pairings": pairings,
            "next_pick": next_pick and name(next_pick),
            "next_challenger": next_challenger and name(next_challenger),
            "benched": roster.names(state.benched & self._active),
        }

    def draft(self, until: str) -> list[Block]:
        """Whose pick it is, how to pick, what is free, and the order. `until` may be empty."""
        state, inputs, name = self._state, self._inputs, self._roster.name
        heading = "The draft is over"
        notes = ["Turn 1 opens once the organiser has finished set-up."]
        if to_come := self._live.picks_to_come():
            picker, *later = map(name, to_come[: 1 + _MOST_AHEAD])
            notes = [f"With no pick by {until}, one is made for {picker}."] if until else []
            if later:
                notes.append(f"Next: {', '.join(later)}.")
            notes.append(f"{counted(len(to_come), 'pick')} to go.")
            heading = f"It is {picker}'s pick"

        held = grouped(state.owners, state.owners.__getitem__)
        alike = grouped(held[None], lambda tile: tuple(sorted(inputs.tiles[tile].features)))
        plain = "No features" if any(alike) else "Free"
        free: list[Line] = [
            (listed(features) or plain, places(inputs, tiles, most=_MOST_FREE))
            for features, tiles in sorted(alike.items())
        ]
        order: list[Line] = [
            (f"{place}. {name(player)}", places(inputs, held[player]) or "Nothing yet")
            for place, player in enumerate(state.order, 1)
        ]
        snake = ["Every second round runs backwards."] if self._settings.draft == "snake" else []
        return [
            Block(heading, notes),
            Block("How to pick", _HOW_TO_PICK),
            Block("Free tiles", rows=free),
            Block("The order, and the picks so far", snake, rows=order),
        ]

    def overview(self) -> list[Block]:
        games = [self._listing(match) for match in self._matches if match.is_on]
        notes = self._notes_on_games()
        if not games:
            notes.insert(0, "There are none so far.")
        if self._settings.unplayed_game != "lapses" and self.missing_games():
            notes.append(unplayed_game(self._settings))
        if benched := self._active & self._state.benched:
            notes.append(f"Benched, and so not paired: {self._roster.listed(benched)}.")
        in_order = [player for player in self._state.order if player in self._active]
        names = enumerate(map(self._roster.name, in_order), 1)
        order = ", ".join(f"{place}.\N{NO-BREAK SPACE}{name}" for place, name in names)
        return [Block("Games", notes, rows=games), Block("Order of play", [order])]

    def fixtures(self) -> list[Fixture]:
        return [match.fixture for match in self._matches if match.is_on]

    def game_briefing(self, player: PlayerId, fixture: Fixture) -> list[Labelled]:
        theirs = (match for match in self._matches_of[player] if match.fixture == fixture)
        match = next(theirs, None)
        return self._prospects(player, match) if match else []

    def turn_briefing(self, player: PlayerId) -> list[Labelled]:
        return labelled("Note", self._notices(player))

    def briefing(self, player: PlayerId) -> list[Labelled]:
        facts = []
        for match in (match for match in self._matches_of[player] if match.is_on):
            facts += [self._introduction(player, match), *self._prospects(player, match)]
        return facts + self.turn_briefing(player)

    def choices(self, player: PlayerId) -> list[Choice]:
        if player not in self._state.benched:
            return []
        return [Choice("You are benched", [Option("I am back", {"player": player})])]

    def beyond_the_result(self, player: PlayerId, fixture: Fixture) -> list[str]:
        massacre, conceded = self._settings.massacre_modifier, self._settings.concession_modifier
        return [field for field, adds in (("massacre", massacre), ("conceded", conceded)) if adds]

    def missing_games(self) -> Sequence[tuple[PlayerId, ...]]:
        awaited = (match.players for match in self._matches if match.is_issued and not match.game)
        return list(filter(self._has_enemies, awaited))

    @cached_property
    def _matches(self) -> list[Match[GameT]]:
        """The pairings, then the games that were not paired, then those that are only arranged."""
        reported, missions, matches = self._reported(), self._missions(), []
        games = {id(pairing): game for game, pairing in reported.pairings.items()}
        for place, pairing in enumerate(self._state.pairings):
            game = games.get(id(pairing))
            if game and game.stake != pairing.stake:  # a challenge's players name their own stake
                pairing = self._with_stake(pairing, game.stake)
            matches.append(Match(pairing, place, game, missions.get(place, "")))
        for game in (game for game in reported.games if game not in reported.pairings):
            matches.append(Match(self._pairing_for(game.players, game.stake), None, game))
        for match in self._with_arranged(matches):
            match.leavers = tuple(player for player in match.players if player not in self._active)
            match.is_on = not match.leavers or self._has_enemies(match.players)
        return matches

    @cached_property
    def _matches_of(self) -> defaultdict[PlayerId, list[Match[GameT]]]:
        by_player = defaultdict(list)
        for match in self._matches:
            for player in match.players:
                by_player[player].append(match)
        return by_player

    def _with_arranged(self, matches: list[Match[GameT]]) -> list[Match[GameT]]:
        """Add the games on Results that have no result yet, unless they are among the pairings."""
        waiting = [match for match in matches if not match.game]
        for row, *_ in filterfalse(has_result, by_game(self._inputs.of(GameRow))):
            arranged = self._pairing_for(row.players, row.played_for)
            players, stake = set(arranged.players), arranged.stake
            theirs = (match for match in waiting if players.issubset(match.pairing.players))
            same = (match for match in theirs if not stake or match.pairing.stake in (None, stake))
            if issued := next(same, None):
                waiting.remove(issued)
                # A challenge has no stake until its players name one.
                issued.pairing = self._with_stake(issued.pairing, issued.pairing.stake or stake)
            elif self._has_enemies(arranged.players):
                matches.append(Match(arranged))
        return matches

    def _has_enemies(self, players: Sequence[PlayerId]) -> bool:
        return len({self._roster.side_of[player] for player in players}) > 1

    def _notices(self, player: PlayerId) -> Iterator[str]:
        if player in self._state.benched:
            yield (
                "You are benched, so you get no pairings. A reported game, or any row on Orders, "
                "brings you back next turn."
            )
        for match in self._matches_of[player]:
            if match.leavers:
                verb = "has" if len(match.leavers) == 1 else "have"
                result = "goes on without them" if match.is_on else "against them is off"
                names = self._roster.listed(match.leavers)
                yield f"{names} {verb} left the campaign, so your game {result}."

    def _listing(self, match: Match[GameT]) -> Labelled:
        """A game as everyone is shown it."""
        names, points = self._roster.versus(match.players), match.fixture.points
        stake = place_name(self._inputs, match.pairing.stake or "")
        if not match.pairing.is_a_game:
            return names, f"Attacks {stake} unopposed."
        teams = self._roster.teams(match.players)
        armies = " v ".join(listed(points[player] for player in team) for team in teams)
        if len(set(points.values())) == 1:
            armies = f"{points[match.players[0]]} each"
        armies += f", for {stake}" if stake else ""
        mission = f": {match.mission}" if match.mission else ""
        return names, f"{armies}{mission}. {self._status(match)}"

    def _introduction(self, player: PlayerId, match: Match[GameT]) -> Labelled:
        """A game as one of its players is shown it."""
        stake = place_name(self._inputs, match.pairing.stake or "")
        if not match.pairing.is_a_game:
            return "Attack", f"You attack {stake} unopposed."
        name, sizes = self._roster.name, match.fixture.points
        others = self._roster.enemies(player, match.players)
        if len(others) == 1 or len(set(sizes.values())) == 1:
            armies = sizes_in_words(sizes[player], sizes[others[0]])
        else:
            theirs = listed(f"{name(other)}'s {sizes[other]}" for other in others)
            armies = f"Your {sizes[player]} points against {theirs}"
        armies += f", for {stake}" if stake else ""
        status = f" {self._status(match)}" if match.game else ""
        return f"v {listed(map(name, others))}", f"{armies}.{status}"

    def _status(self, match: Match[GameT]) -> str:
        if not match.game:
            return "Not reported." if match.is_issued else "Arranged, not yet played."
        return f"{self._roster.listed(match.winners)} won." if match.winners else "A draw."


def sizes_in_words(own: int, theirs: int) -> str:
    return f"{own} points each" if own == theirs else f"Your {own} points against their {theirs}"


def places(
    inputs: TerritoryInputs, tiles: Sequence[Tile], last: str = "and", most: int = _MOST_PLACES
) -> str:
    """Tiles in words, such as "B2, Hive Primus (C4) or D1"."""
    names = [place_name(inputs, tile) for tile in tiles[: most + 1]]
    return listed([*names, *tiles[most + 1 :]], last, most)  # the rest are only counted


def odds(target: Target) -> str:
    """What must show on the dice, and how likely that is: "6+ on 2D6, 26 in 36 (72%)"."""
    needed = to_roll(target.least_total, target.dice)
    share = target.chances / target.outcomes
    return f"{needed}, {target.chances} in {target.outcomes} ({share:.0%})"


def terms(target: Target) -> str:
    """A tile's cost and its odds, where it has them."""
    cost = counted(target.cost, "claim") if target.cost else ""
    roll = "" if target.needs is None else odds(target)
    return ", ".join(filter(None, [cost, roll]))


def lines_by_terms(inputs: TerritoryInputs, alike: Mapping[str, Sequence[Tile]]) -> Iterator[str]:
    """A line for each set of tiles that have the same `terms`, in the order given."""
    groups = list(alike.items())
    for text, tiles in groups[:_MOST_LINES]:
        yield ": ".join(filter(None, [places(inputs, tiles, "or"), text]))
    if harder := sum(len(tiles) for _, tiles in groups[_MOST_LINES:]):
        yield f"… and {counted(harder, 'harder tile')}"


def target_choice(inputs: TerritoryInputs, label: str, tiles: Iterable[Tile]) -> list[Choice]:
    """The choice of a tile to take, if there is any."""
    options = tile_options(inputs, "targets", tiles)
    no_tile = Option("Take no tile", {"targets": PASS})
    note = "You can send several tiles to take: the latest is tried first."
    return [Choice(label, options, [no_tile], note)] if options else []


def challenge_choice(
    state: TerritoryState, inputs: TerritoryInputs, player: PlayerId
) -> list[Choice]:
    """J4: the choice of whom to challenge, if the next turn's pairings go by it."""
    roster, turn = inputs.roster, state.turn + 1
    settings = inputs.at(turn).settings
    if turn > settings.turns or settings.challenges == "live":
        return []
    enemies = roster.enemies(player, roster.active(state, turn))
    options = [Option(roster.name(enemy), {"challenge_next": enemy}) for enemy in enemies]
    return [Choice("Whom to challenge next turn", options)] if len(options) > 1 else []
