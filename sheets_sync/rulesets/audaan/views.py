"""What Au'daan shows: above all, where each player stands and what their next steps cost."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from rules.audaan.contests import contests, way_if_pushed
from rules.audaan.movement import Race, Walk
from rules.audaan.state import AudaanClosing, AudaanState, PushedBack
from rules.audaan.turn import until_the_move
from rules.audaan.weather import ENDANGERED, is_endangered
from rules.hexagons import Corner, place
from rules.rows import PlayerId
from rules.words import counted, listed
from sheets_sync.drawing.blocks import Block, Labelled, labelled
from sheets_sync.rulesets.audaan.standings import RaceViews
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.views import Choice, Option


class AudaanViews(RaceViews):
    """Au'daan's `Views`."""

    def report(self) -> dict[str, Any]:
        state, roster, name = self._state, self._roster, self._roster.name
        players = roster.in_order(state.seated)
        places = {player: number for number, player in enumerate(players)}
        active = roster.active(state, state.turn) if state.is_running else []
        return {
            "winners": roster.names(state.winners),
            "positions": {name(player): state.position(player) for player in players},
            "xp": {name(player): state.xp[player] for player in players},
            "contests": {str(c): roster.names(rivals) for c, rivals in self._contests.items()},
            "apocalyptic": sorted(state.apocalyptic, key=place),
            "effects": {t: state.effects[t].name for t in sorted(state.effects, key=place)},
            "resting": [name(player) for player in active if player in state.resting],
            "endangered": [name(p) for p in active if is_endangered(state, self._course, p)],
            "moves": [
                vars(move) | {"player": name(move.player)}
                for move in sorted(state.moves, key=lambda move: (move.turn, places[move.player]))
            ],
        }

    def overview(self) -> list[Block]:
        settings, roster = self._inputs.settings, self._roster
        notes = [
            f"Play anyone, as often as you like. Movement points: {settings.movement_per_game} a "
            f"game, and {settings.movement_per_win} more for a win. They do not carry over.",
            f"Moving more than {counted(settings.free_edges, 'edge')} means resting next turn. To "
            "choose your way, type a Route on Orders.",
            "Each game uses the effect of one tile that either player borders, as you agree.",
        ]
        if self._state.phase == "playoff":
            notes = ["Only the contests remain. Nothing is earned, spent or moved."]
        disputes = [(f"Corner {c}", roster.listed(rivals)) for c, rivals in self._contests.items()]
        blocks = [Block("How it works", notes)]
        return [*blocks, Block("Contests", rows=disputes)] if disputes else blocks

    def fixtures(self) -> list[Fixture]:
        return [Fixture(rivals) for rivals in self.missing_games()]

    def game_briefing(self, player: PlayerId, fixture: Fixture) -> list[Labelled]:
        corner = self._state.position(player)
        return [("Contest", f"Whoever loses is pushed off corner {corner}.")]

    def turn_briefing(self, player: PlayerId) -> list[Labelled]:
        state, corner = self._state, self._state.position(player)
        lines = [("Position", self._position(corner)), *labelled("Watch out", self._alerts(player))]
        if race := self._race:
            lines += [
                ("Earned so far", f"{race.earned[player]}.".capitalize()),
                *self._choices(race, player),
            ]
        effects = "\n".join(self._effects(corner))
        return [*lines, ("Your tiles", effects), ("XP in hand", str(state.xp[player]))]

    def choices(self, player: PlayerId) -> list[Choice]:
        race = self._race
        if race is None:
            return []
        others = [
            Option("Spend XP", {}, ("spend_xp", "spend_on")),
            Option("Push back", {}, ("push_back",)),
        ]
        if player in self._state.resting:
            return [Choice("Other orders", others)]
        words = [
            Option(word.capitalize(), {"route": word}) for word in ("sprint", "advance", "stay")
        ]
        near = self._course.corners.neighbours[self._before_the_move.position(player)]
        steps = [Option(f"To {corner}", {"route": corner}) for corner in near]
        own_way = Option("Another way", {}, ("route",))
        return [Choice("Your route", [*words, *steps], [own_way]), Choice("Other orders", others)]

    def free_opponents(self, player: PlayerId) -> list[PlayerId]:
        active = self._roster.active(self._state, self._state.turn)
        return [other for other in active if other != player] if self._state.phase == "open" else []

    def missing_games(self) -> list[tuple[PlayerId, PlayerId]]:
        still_open = contests(self._before_the_move, self._inputs)
        return [
            pair
            for corner, rivals in self._contests.items()
            for pair in pairwise(p for p in rivals if p in still_open.get(corner, ()))
        ]

    def unless_told(self, player: PlayerId) -> list[str]:
        race = self._race
        if race is None or player not in race.earned:
            return []
        plan = f"You have {race.earned[player]}. {self._plan(race, player)}"
        if player in self._state.resting:
            plan = "You are resting, so you do not move this turn."
        return [*self._push_back(player), plan]

    @cached_property
    def _contests(self) -> Mapping[Corner, Sequence[PlayerId]]:
        return contests(self._state, self._inputs)

    @cached_property
    def _rehearsal(self) -> tuple[AudaanClosing, Race | None]:
        """The open turn played up to the Move, with the games reported so far."""
        rehearsal = AudaanClosing(self._state, self._inputs)
        return rehearsal, until_the_move(rehearsal)

    @property
    def _before_the_move(self) -> AudaanState:
        return self._rehearsal[0].state

    @cached_property
    def _pushed_back(self) -> set[PlayerId]:
        outcomes = (event.outcome for event in self._rehearsal[0].events)
        return {outcome.player for outcome in outcomes if isinstance(outcome, PushedBack)}

    @property
    def _race(self) -> Race | None:
        return self._rehearsal[1]

    @cached_property
    def _walks(self) -> dict[PlayerId, Walk]:
        return self._race.walks() if self._race else {}

    def _position(self, corner: Corner) -> str:
        edges = self._course.edges_left.get(corner)
        if edges is None:
            return f"Corner {corner}, with no way to the spaceport."
        where = f"{counted(edges, 'edge')} from" if edges else "on"
        return f"Corner {corner}, {where} the spaceport."

    def _alerts(self, player: PlayerId) -> Iterator[str]:
        state, corner = self._state, self._state.position(player)
        if rivals := [rival for rival in self._contests.get(corner, ()) if rival != player]:
            names = self._roster.listed(rivals)
            yield f"You are in a contest with {names}: whoever loses a game is pushed off."
        if is_endangered(state, self._course, player):
            yield f"You are endangered. {ENDANGERED}"
        if player in state.resting:
            yield "You are resting: you do not move this turn, though you still earn XP."
        if player in self._pushed_back:
            yield from self._push_back(player)
        elif (moved_to := self._before_the_move.position(player)) != corner:
            yield f"As things stand, you are pushed to corner {moved_to} before the Move."
        elif self._race and not self._race.earned[player].games and len(state.ways[player]) > 1:
            end = way_if_pushed(state.ways[player], self._inputs)[-1]
            yield f"Until you play a game, you are open to a push-back to corner {end}."

    def _push_back(self, player: PlayerId) -> Iterator[str]:
        if player in self._pushed_back:
            yield (
                "A push-back has been ordered against you. Unless you report a game, you go back "
                f"to corner {self._before_the_move.position(player)}."
            )

    def _choices(self, race: Race, player: PlayerId) -> Iterator[Labelled]:
        start = self._before_the_move.position(player)
        steps = (
            next(race.steps(player, (near,))) for near in self._course.corners.neighbours[start]
        )
        yield "Next step", "\n".join(f"To {step.end} costs {step.explained}" for step in steps)
        if way := race.way(player, "sprint"):
            points = counted(sum(step.cost for step in race.steps(player, way)), "point")
            yield "To arrive", f"{points} as things stand, by {_corners(way)}."
        if player not in self._state.resting:
            yield "Your move", self._plan(race, player)

    def _plan(self, race: Race, player: PlayerId) -> str:
        walk, word = self._walks[player], race.word(player)
        source = "Your Route" if player in race.orders else "With no Route, your order"
        lead = f"{source} is to {word}." if word else "You have a Route."
        if walk.steps:
            corners = _corners((walk.steps[0].start, *walk.path))
            return f"{lead} As things stand, you move {corners}."
        if walk.too_dear:
            step = walk.too_dear
            return f"{lead} The step to {step.end} needs {counted(step.cost, 'point')}."
        return f"{lead} You stay where you are."

    def _effects(self, corner: Corner) -> Iterator[str]:
        tiles_by_text: dict[str, list[str]] = {}
        for tile in self._course.corners.tiles_at[corner]:
            effect = self._state.effects.get(tile)
            text = f"{effect.name}. {effect.text}".strip() if effect else "Apocalyptic."
            tiles_by_text.setdefault(text, []).append(place_name(self._inputs, tile))
        return (f"{listed(tiles)}: {text}" for text, tiles in tiles_by_text.items())


def _corners(path: Sequence[Corner]) -> str:
    return " → ".join(map(str, path if len(path) <= 14 else (*path[:12], "…", path[-1])))
