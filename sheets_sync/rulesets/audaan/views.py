"""What Au'daan shows: above all, where each player stands and what their next steps cost."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from rules.audaan.contests import contests, way_if_pushed
from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs
from rules.audaan.movement import Race, Walk
from rules.audaan.state import AudaanState, PushedBack
from rules.audaan.turn import until_the_move
from rules.audaan.weather import ENDANGERED, is_endangered
from rules.events import Journal
from rules.hexagons import Corner, place
from rules.rows import PlayerId
from rules.words import counted, grouped, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Labelled, Line, labelled, ranks
from sheets_sync.rulesets.audaan.map import player_colours
from sheets_sync.rulesets.audaan.news import who_won
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.views import (
    CHANGE_NOTE,
    NEWCOMER,
    RESULT_HEADINGS,
    Choice,
    Option,
    Results,
    climb,
    name_in_standings,
    turn_headings,
)
from sheets_sync.rulesets.wording import Reader

_CUT_OFF = 1_000_000


class AudaanViews:
    """Au'daan's `Views`."""

    def __init__(self, state: AudaanState, inputs: AudaanInputs) -> None:
        self._state, self._inputs, self._course = state, inputs, inputs.derived(Course)
        self._contests = contests(state, inputs)
        self.colours: Mapping[PlayerId, Colour] = player_colours(state, inputs.roster)

    def result(self) -> list[str]:
        is_over = self._state.phase == "finished"
        return [Reader(self._inputs.roster).say(who_won(self._state.winners))] if is_over else []

    def standings(self) -> list[Block]:
        return _standings(self._state, self._inputs, self.colours)

    def history(self) -> Block:
        return _history(self._state, self._inputs, self.colours)

    def overview(self) -> list[Block]:
        settings, roster = self._inputs.settings, self._inputs.roster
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

    def briefing(self, player: PlayerId) -> list[Labelled]:
        return self.turn_briefing(player)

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
        active = self._inputs.roster.active(self._state, self._state.turn)
        return [other for other in active if other != player] if self._state.phase == "open" else []

    def beyond_the_result(self, player: PlayerId, fixture: Fixture) -> list[str]:
        return []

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
    def _rehearsal(self) -> tuple[Journal[AudaanState], Race | None]:
        """The open turn played up to the Move, with the games reported so far."""
        journal = Journal(self._state)
        return journal, until_the_move(journal, self._inputs)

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
            names = self._inputs.roster.listed(rivals)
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


def _standings(
    state: AudaanState, inputs: AudaanInputs, fills: Mapping[PlayerId, Colour]
) -> list[Block]:
    edges = _edges_left(state, inputs)
    ranked, ranked_before = _ranks(edges), _ranks(_edges_a_turn_ago(state, inputs))
    names = {player: name_in_standings(inputs.roster[player], state) for player in ranked}
    results = Results(state)

    rows: list[Line] = []
    for player, rank in ranked.items():
        left: str | int = "cut off" if edges[player] == _CUT_OFF else edges[player]
        change = climb(rank, ranked_before[player]) if player in ranked_before else NEWCOMER
        games = results.of([player])
        rows.append((names[player], rank, left, change, sum(games), *games))
    header = ("Player", "Rank", "Edges left", "Change", "Games", *RESULT_HEADINGS)
    race = Block("The race", [CHANGE_NOTE], header, rows, [fills[player] for player in ranked])
    return [race, *_experience(state, names, fills)]


def _history(state: AudaanState, inputs: AudaanInputs, fills: Mapping[PlayerId, Colour]) -> Block:
    edges = _edges_left(state, inputs)
    players = sorted(edges, key=edges.__getitem__)
    return Block(
        "Turn by turn",
        ["Edges left to the spaceport, as each turn closed."],
        ("Player", *turn_headings(len(state.progress))),
        [
            (inputs.roster.name(p), *(c.edges_left.get(p, "") for c in state.progress))
            for p in players
        ],
        [fills[player] for player in players],
    )


def _edges_left(state: AudaanState, inputs: AudaanInputs) -> dict[PlayerId, int]:
    edges_left = inputs.derived(Course).edges_left
    players = inputs.roster.in_order(state.seated)
    return {player: edges_left.get(state.position(player), _CUT_OFF) for player in players}


def _edges_a_turn_ago(state: AudaanState, inputs: AudaanInputs) -> dict[PlayerId, int]:
    """The same as the last turn opened, for all but those who have only just joined."""
    edges_left, latest = inputs.derived(Course).edges_left, state.progress[-1].edges_left
    earlier = state.progress[-2:][0].edges_left
    return {
        player: earlier.get(player, edges_left.get(way[0], _CUT_OFF))
        for player, way in state.ways.items()
        if player in latest or way[-1] not in edges_left
    }


def _ranks(edges_left: Mapping[PlayerId, int]) -> dict[PlayerId, int]:
    return ranks({player: -left for player, left in edges_left.items()})


def _experience(
    state: AudaanState, names: Mapping[PlayerId, str], fills: Mapping[PlayerId, Colour]
) -> Iterator[Block]:
    purchases = grouped(state.purchases, lambda purchase: purchase.player)
    totals: list[Line] = []
    bought: list[Line] = []
    for player, name in names.items():
        spent = sum(purchase.cost for purchase in purchases[player])
        totals.append((name, state.xp[player], spent, state.xp[player] + spent))
        if items := [f"{each.item or 'unnamed'} ({each.cost})" for each in purchases[player]]:
            bought.append((name, ", ".join(items)))
    header = ("Player", "In hand", "Spent", "Earned")
    yield Block("Experience", (), header, totals, [fills[player] for player in names])
    if bought:
        yield Block("Spent on", rows=bought)


def report(state: AudaanState, inputs: AudaanInputs) -> dict[str, Any]:
    roster, name = inputs.roster, inputs.roster.name
    players = roster.in_order(state.seated)
    places = {player: number for number, player in enumerate(players)}
    active = roster.active(state, state.turn) if state.is_running else []
    course = inputs.derived(Course) if active else None
    return {
        "winners": roster.names(state.winners),
        "positions": {name(player): state.position(player) for player in players},
        "xp": {name(player): state.xp[player] for player in players},
        "contests": {str(c): roster.names(rivals) for c, rivals in contests(state, inputs).items()},
        "apocalyptic": sorted(state.apocalyptic, key=place),
        "effects": {tile: state.effects[tile].name for tile in sorted(state.effects, key=place)},
        "resting": [name(player) for player in active if player in state.resting],
        "endangered": [name(p) for p in active if course and is_endangered(state, course, p)],
        "moves": [
            vars(move) | {"player": name(move.player)}
            for move in sorted(state.moves, key=lambda move: (move.turn, places[move.player]))
        ],
    }
