"""What Joura and Conquest both show: the order, the games and their odds, and a live draft."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from rules.games import highest
from rules.inputs import Inputs
from rules.reports import by_game, has_result
from rules.rows import PASS, GameRow, PlayerId, Tile
from rules.territory.draft import DraftPlan, picks_to_come
from rules.territory.reach import Target
from rules.territory.state import (
    Pairing,
    TerritoryInputs,
    TerritorySettings,
    TerritoryState,
    TerritoryStateT,
)
from rules.territory.turn import LivePlay
from rules.words import counted, grouped, listed, to_roll
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Labelled, Line, labelled
from sheets_sync.drawing.scene import Scene
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.territory.news import best_general, who_won
from sheets_sync.rulesets.territory.rulebook import unplayed_game
from sheets_sync.rulesets.territory.standings import LandMap, Standings
from sheets_sync.rulesets.views import Chart, Choice, Feat, Option, Views, tile_options
from sheets_sync.rulesets.wording import Reader

SettingsT = TypeVar("SettingsT", bound=TerritorySettings)
GameT = TypeVar("GameT")


@dataclass(frozen=True)
class Match(Generic[GameT]):
    """One of the open turn's games, or a lone attack, with its result if it has one."""

    pairing: Pairing
    is_issued: bool
    """If not, its players arranged it, and the pairing has been worked out for them."""
    game: GameT | None = None
    winners: tuple[PlayerId, ...] = ()
    leavers: tuple[PlayerId, ...] = ()
    """Those of the pairing who have since left the campaign."""
    place: int | None = None
    """In the list of pairings, where the rules roll for each."""
    mission: str = ""

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return tuple(player for player in self.pairing.players if player not in self.leavers)

    @property
    def fixture(self) -> Fixture:
        sizes = {player: self.pairing.sizes[player] for player in self.players}
        return Fixture(self.players, sizes, self.pairing.stake, self.game is not None, self.mission)

    def may_be_won_by(self, player: PlayerId) -> bool:
        """Whether the player has won it, or still could."""
        return not self.game or player in self.winners


class TerritoryViews(Views, Generic[TerritoryStateT, SettingsT, GameT]):
    """The `Views` of a campaign for territory, but for what its games are played for."""

    live: ClassVar[LivePlay]

    def __init__(self, state: TerritoryStateT, inputs: Inputs[SettingsT]) -> None:
        self._state, self._inputs = state, inputs
        self._settings, self._roster = inputs.settings, inputs.roster
        self._active = set(inputs.roster.active(state, state.turn))

    @abstractmethod
    def _issued_and_reported(self) -> Iterator[Match[GameT]]:
        """Each pairing with the game that reports it, and then the games that were not paired."""

    @abstractmethod
    def _pairing_for(self, row: GameRow) -> Pairing:
        """The pairing that a row of Results amounts to, with its army sizes."""

    @abstractmethod
    def _prospects(self, player: PlayerId, match: Match[GameT]) -> list[Labelled]:
        """What the player stands to gain or lose by a game."""

    @abstractmethod
    def _notes_on_games(self) -> list[str]:
        """What is said above the list of games."""

    def _with_stake(self, pairing: Pairing, stake: Tile | None) -> Pairing:
        """A challenge, once its players have named a stake."""
        return replace(pairing, stake=stake)

    def report(self) -> dict[str, Any]:
        state, roster, name = self._state, self._roster, self._roster.name
        scores = state.tallies[-1].scores if state.tallies else {}
        seated = {roster.side_of.get(player) for player in state.seated} if scores else set()
        sides = [side for side in roster.sides if side in scores or side in seated]
        next_pick = self.live.next_pick(state, self._inputs)
        next_challenger = self.live.next_challenger(state, self._inputs)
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
            "scores": {roster.side_name(side): scores.get(side, 0) for side in sides},
            "best_generals": roster.names(state.best_generals),
            "order": [name(player) for player in state.order],
            "pairings": pairings,
            "next_pick": next_pick and name(next_pick),
            "next_challenger": next_challenger and name(next_challenger),
            "benched": roster.names(state.benched & self._active),
        }

    def scene(self) -> Scene:
        return self._map.scene(self.live.next_pick(self._state, self._inputs))

    def draft(self, until: str) -> list[Block]:
        return draft_blocks(self._state, self._inputs, self.live.draft_plan(self._inputs), until)

    @cached_property
    def colours(self) -> Mapping[PlayerId, Colour]:
        return {player: holder.colour for player, holder in self._map.holders.items()}

    def result(self) -> list[str]:
        state, tally = self._state, self._state.tallies[-1]
        if state.phase != "finished":
            return []
        lines = [who_won(state.winners, tally)]
        if state.best_generals:
            lines.append(best_general(state.best_generals, tally.tiles[state.best_generals[0]]))
        return list(map(Reader(self._roster).say, lines))

    def standings(self) -> list[Block]:
        return self._standings.tables()

    def history(self) -> Block:
        return self._standings.history()

    def chart(self) -> Chart:
        return self._map.chart()

    def honours(self) -> dict[str, Feat]:
        """J13's best generals once the campaign is over, and until then those with most tiles."""
        tiles = self._state.tallies[-1].tiles
        best = self._state.best_generals or highest(tiles)
        return {"Best general": (best, counted(tiles.get(best[0], 0) if best else 0, "tile"))}

    def overview(self) -> list[Block]:
        games = [self._listing(match) for match in self._matches if self._is_on(match)]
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
        return [match.fixture for match in self._matches if self._is_on(match)]

    def game_briefing(self, player: PlayerId, fixture: Fixture) -> list[Labelled]:
        theirs = (match for match in self._matches_of[player] if match.fixture == fixture)
        match = next(theirs, None)
        return self._prospects(player, match) if match else []

    def turn_briefing(self, player: PlayerId) -> list[Labelled]:
        return labelled("Note", self._notices(player))

    def briefing(self, player: PlayerId) -> list[Labelled]:
        facts = []
        for match in filter(self._is_on, self._matches_of[player]):
            facts += [self._introduction(player, match), *self._prospects(player, match)]
        return facts + self.turn_briefing(player)

    def choices(self, player: PlayerId) -> list[Choice]:
        if player not in self._state.benched:
            return []
        return [Choice("You are benched", [Option("I am back", {"player": player})])]

    def beyond_the_result(self, player: PlayerId, fixture: Fixture) -> list[str]:
        settings = self._settings
        modifiers = {
            "massacre": settings.massacre_modifier,
            "conceded": settings.concession_modifier,
        }
        return [field for field, modifier in modifiers.items() if modifier]

    def missing_games(self) -> Sequence[tuple[PlayerId, ...]]:
        awaited = (match.players for match in self._matches if match.is_issued and not match.game)
        return list(filter(self._has_enemies, awaited))

    @cached_property
    def _map(self) -> LandMap:
        return LandMap(self._state, self._inputs)

    @cached_property
    def _standings(self) -> Standings:
        return Standings(self._state, self._inputs, self.colours)

    @cached_property
    def _matches(self) -> list[Match[GameT]]:
        return [
            replace(match, leavers=tuple(p for p in match.players if p not in self._active))
            for match in self._with_arranged(list(self._issued_and_reported()))
        ]

    @cached_property
    def _matches_of(self) -> defaultdict[PlayerId, list[Match[GameT]]]:
        by_player = defaultdict(list)
        for match in self._matches:
            for player in match.players:
                by_player[player].append(match)
        return by_player

    def _with_arranged(self, matches: list[Match[GameT]]) -> list[Match[GameT]]:
        """Add the games on Results that have no result yet, unless they are among the pairings."""
        waiting = {place: match for place, match in enumerate(matches) if not match.game}
        places_of: defaultdict[PlayerId, list[int]] = defaultdict(list)
        for place, match in waiting.items():
            for player in match.players:
                places_of[player].append(place)

        unplayed = (rows[0] for rows in by_game(self._inputs.of(GameRow)) if not has_result(rows))
        for arranged in map(self._pairing_for, unplayed):
            theirs = filter(waiting.__contains__, places_of[arranged.challenger])
            if same := [at for at in theirs if _is_part_of(arranged, waiting[at].pairing)]:
                issued = waiting.pop(same[0])
                # A challenge has no stake until its players name one.
                staked = self._with_stake(issued.pairing, issued.pairing.stake or arranged.stake)
                matches[same[0]] = replace(issued, pairing=staked)
            elif self._has_enemies(arranged.players):
                matches.append(Match(arranged, is_issued=False))
        return matches

    def _has_enemies(self, players: Sequence[PlayerId]) -> bool:
        return len({self._roster.side_of[player] for player in players}) > 1

    def _is_on(self, match: Match[GameT]) -> bool:
        """Whether it can still take place, now that some may have left."""
        return not match.leavers or self._has_enemies(match.players)

    def _notices(self, player: PlayerId) -> Iterator[str]:
        if player in self._state.benched:
            yield (
                "You are benched, so you get no pairings. A reported game, or any row on Orders, "
                "brings you back next turn."
            )
        for match in self._matches_of[player]:
            if match.leavers:
                verb = "has" if len(match.leavers) == 1 else "have"
                result = "goes on without them" if self._is_on(match) else "against them is off"
                names = self._roster.listed(match.leavers)
                yield f"{names} {verb} left the campaign, so your game {result}."

    def _listing(self, match: Match[GameT]) -> Labelled:
        """A game as everyone is shown it."""
        names, points = self._roster.versus(match.players), match.fixture.points
        teams = self._roster.teams(match.players)
        if not match.pairing.is_a_game:
            return names, f"Attacks {self._place(match.pairing.stake)} unopposed."
        armies = " v ".join(listed(points[player] for player in team) for team in teams)
        if len(set(points.values())) == 1:
            armies = f"{points[match.players[0]]} each"
        mission = f": {match.mission}" if match.mission else ""
        return names, f"{armies}{self._for_stake(match)}{mission}. {self._status(match)}"

    def _introduction(self, player: PlayerId, match: Match[GameT]) -> Labelled:
        """A game as one of its players is shown it."""
        if not match.pairing.is_a_game:
            return "Attack", f"You attack {self._place(match.pairing.stake)} unopposed."
        name, sizes = self._roster.name, match.fixture.points
        others = self._roster.enemies(player, match.players)
        if len(others) == 1 or len(set(sizes.values())) == 1:
            armies = sizes_in_words(sizes[player], sizes[others[0]])
        else:
            theirs = listed(f"{name(other)}'s {sizes[other]}" for other in others)
            armies = f"Your {sizes[player]} points against {theirs}"
        status = f" {self._status(match)}" if match.game else ""
        return f"v {listed(map(name, others))}", f"{armies}{self._for_stake(match)}.{status}"

    def _for_stake(self, match: Match[GameT]) -> str:
        return f", for {self._place(match.pairing.stake)}" if match.pairing.stake else ""

    def _status(self, match: Match[GameT]) -> str:
        if not match.game:
            return "Not reported." if match.is_issued else "Arranged, not yet played."
        return f"{self._roster.listed(match.winners)} won." if match.winners else "A draw."

    def _place(self, tile: Tile | None) -> str:
        return place_name(self._inputs, tile or "")


def sizes_in_words(own: int, theirs: int) -> str:
    return f"{own} points each" if own == theirs else f"Your {own} points against their {theirs}"


def _is_part_of(arranged: Pairing, issued: Pairing) -> bool:
    has_its_stake = not (arranged.stake and issued.stake) or arranged.stake == issued.stake
    return has_its_stake and set(arranged.players) <= set(issued.players)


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


def places(
    inputs: TerritoryInputs, tiles: Sequence[Tile], last: str = "and", most: int = _MOST_PLACES
) -> str:
    """Tiles in words, such as "B2, Hive Primus (C4) or D1"."""
    names = [place_name(inputs, tile) for tile in tiles[: most + 1]]
    if len(tiles) > most + 1:
        names[most:] = [f"{len(tiles) - most} more"]
    return listed(names, last)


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


def draft_blocks(
    state: TerritoryState, inputs: TerritoryInputs, plan: DraftPlan, until: str
) -> list[Block]:
    """Whose pick it is, how to pick, the order, and what is free. `until` may be empty."""
    held = grouped(state.owners, state.owners.__getitem__)
    to_come = [player for _, player in picks_to_come(state, inputs, plan)]
    order: list[Line] = [
        (f"{place}. {inputs.roster.name(player)}", places(inputs, held[player]) or "Nothing yet")
        for place, player in enumerate(state.order, 1)
    ]
    snake = ["Every second round runs backwards."] if inputs.settings.draft == "snake" else []
    return [
        _whose_pick(inputs, to_come, until),
        Block("How to pick", _HOW_TO_PICK),
        Block("Free tiles", rows=_by_features(inputs, held[None])),
        Block("The order, and the picks so far", snake, rows=order),
    ]


def _whose_pick(inputs: TerritoryInputs, to_come: Sequence[PlayerId], until: str) -> Block:
    if not to_come:
        return Block("The draft is over", ["Turn 1 opens once the organiser has finished set-up."])
    picker, *later = map(inputs.roster.name, to_come[: 1 + _MOST_AHEAD])
    notes = [f"With no pick by {until}, one is made for {picker}."] if until else []
    if later:
        notes.append(f"Next: {', '.join(later)}.")
    notes.append(f"{counted(len(to_come), 'pick')} to go.")
    return Block(f"It is {picker}'s pick", notes)


def _by_features(inputs: TerritoryInputs, tiles: Sequence[Tile]) -> list[Line]:
    alike = grouped(tiles, lambda tile: tuple(sorted(inputs.tiles[tile].features)))
    plain = "No features" if any(alike) else "Free"
    return [
        (listed(features) or plain, places(inputs, alike[features], most=_MOST_FREE))
        for features in sorted(alike)
    ]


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
