"""What Au'daan shows: how the race stands, and what each player's next steps cost."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from rules.audaan.course import Course
from rules.audaan.games import contests, way_if_pushed
from rules.audaan.movement import Race
from rules.audaan.state import AudaanInputs, AudaanState, PushedBack
from rules.audaan.turn import AudaanTurn
from rules.audaan.weather import ENDANGERED, is_endangered
from rules.games import highest
from rules.hexagons import Corner, place
from rules.rows import SPACEPORT, PlayerId, Tile
from rules.words import counted, grouped, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Labelled, labelled
from sheets_sync.drawing.colours import Palette
from sheets_sync.drawing.scene import Key, Runner, Scene, TileLook, initials_of
from sheets_sync.rulesets import views
from sheets_sync.rulesets.audaan.news import who_won
from sheets_sync.rulesets.news import Fixture, place_name
from sheets_sync.rulesets.views import Choice, Option
from sheets_sync.rulesets.wording import Reader

_APOCALYPSE_FILL = "EFA48F"
_SPACEPORT_FILL = "A9CDEE"
_MOST_WINNERS_NAMED = 6
_CUT_OFF = 1_000_000


class AudaanViews(views.Views):
    """Au'daan's `Views`."""

    def __init__(self, state: AudaanState, inputs: AudaanInputs) -> None:
        self._state, self._inputs, self._roster = state, inputs, inputs.roster

    def scene(self) -> Scene:
        state, runners, legend = self._state, [], []
        moves = {move.player: move.path for move in state.moves if move.turn == state.last_closed}
        taken: set[str] = set()
        for player in map(self._roster.__getitem__, state.trails):
            label, corner = player.short_name or player.name, state.position(player.id)
            initials, trails = initials_of(label, taken), state.trails[player.id]
            steps, fill = len(moves.get(player.id, ())), self.colours[player.id]
            last_move = trails[-1][-steps - 1 :] if steps else ()
            runners.append(Runner(initials, fill, corner, trails, last_move))
            where = "at" if player.plays_in(state.turn) else "left at"
            legend.append(Key(f"{label}, {where} corner {corner}", fill, initials=initials))
        notes = [Key("End on a corner of the spaceport. Numbers are corners, for your Route.")]
        if state.apocalyptic:
            cost = self._inputs.settings.apocalypse_cost
            notes.append(Key(f"A step that touches the Apocalypse costs {cost}."))
        return Scene(
            {tile: self._look(tile) for tile in self._inputs.tiles},
            runners=runners,
            legend=legend,
            notes=notes,
            last_turn=state.last_closed,
            headline=self._winners() if state.phase == "finished" else "",
        )

    @cached_property
    def colours(self) -> Mapping[PlayerId, Colour]:
        palette = Palette({player.colour for player in self._roster})
        return {
            player: self._roster[player].colour or palette.for_runner(seat)
            for seat, player in enumerate(self._state.trails)
        }

    def result(self) -> list[str]:
        is_over = self._state.phase == "finished"
        return [Reader(self._roster).say(who_won(self._state.winners))] if is_over else []

    def standings(self) -> list[Block]:
        xp, purchases = self._state.xp, grouped(self._state.purchases, lambda each: each.player)
        totals, bought = [], []
        for player, standing in self._standings.items():
            spent = sum(purchase.cost for purchase in purchases[player])
            totals.append(standing._replace(cells=(xp[player], spent, xp[player] + spent)))
            items = [f"{each.item or 'unnamed'} ({each.cost})" for each in purchases[player]]
            bought += labelled(standing.name, [", ".join(items)])
        header = "Player", "Rank", "Edges left", "Change", "Games", *views.RESULT_HEADINGS
        tables = [
            views.table("The race", [views.CHANGE_NOTE], header, list(self._standings.values())),
            views.table("Experience", [], ("Player", "In hand", "Spent", "Earned"), totals),
        ]
        return [*tables, Block("Spent on", rows=bought)] if bought else tables

    def history(self) -> Block:
        note = "Edges left to the spaceport, as each turn closed."
        return views.turn_by_turn(note, "Player", list(self._standings.values()))

    def chart(self) -> views.Chart:
        edges, name = self._state.progress[-1].edges_left, self._roster.name
        series = [
            views.Series(name(player), self.colours[player], self._standings[player].values)
            for player in sorted(edges, key=edges.__getitem__)
        ]
        return views.Chart("Edges left to the spaceport", series, less_is_better=True)

    def honours(self) -> dict[str, views.Feat]:
        """The best generals have won the most games, since a race has no land to count."""
        wins = Counter(p for game in self._state.games for p in game.victors if p in self._roster)
        return {"Best general": (highest(wins), counted(max(wins.values(), default=0), "win"))}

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
        if race := self._rehearsal.race:
            lines += self._ways_on(race, player)
        effects = "\n".join(self._effects(corner))
        return [*lines, ("Your tiles", effects), ("XP in hand", str(state.xp[player]))]

    def choices(self, player: PlayerId) -> list[Choice]:
        if not self._rehearsal.race:
            return []
        spend = Option("Spend XP", {}, ("spend_xp", "spend_on"))
        others = Choice("Other orders", [spend, Option("Push back", {}, ("push_back",))])
        if player in self._state.resting:
            return [others]
        routes = [Option(word.title(), {"route": word}) for word in ("sprint", "advance", "stay")]
        near = self._course.corners.neighbours[self._rehearsal.state.position(player)]
        routes += [Option(f"To {corner}", {"route": corner}) for corner in near]
        return [Choice("Your route", routes, [Option("Another way", {}, ("route",))]), others]

    def free_opponents(self, player: PlayerId) -> list[PlayerId]:
        active = self._roster.active(self._state, self._state.turn)
        return [other for other in active if other != player] if self._state.phase == "open" else []

    def missing_games(self) -> list[tuple[PlayerId, PlayerId]]:
        still_open = contests(self._rehearsal.state, self._inputs)
        return [
            pair
            for corner, rivals in self._contests.items()
            for pair in pairwise(p for p in rivals if p in still_open.get(corner, ()))
        ]

    def unless_told(self, player: PlayerId) -> list[str]:
        race = self._rehearsal.race
        if race is None or player not in race.earned:
            return []
        plan = f"You have {race.earned[player]}. {self._plan(race, player)}"
        if player in self._state.resting:
            plan = "You are resting, so you do not move this turn."
        return [self._push_backs[player], plan] if player in self._push_backs else [plan]

    @property
    def _course(self) -> Course:
        return self._inputs.derived(Course)

    def _look(self, tile: Tile) -> TileLook:
        row, effect = self._inputs.tiles[tile], self._state.effects.get(tile)
        look = TileLook(row.name, note=effect.name if effect else "")
        if SPACEPORT in row.features:
            return look._replace(features=(SPACEPORT,), fill=_SPACEPORT_FILL)
        if tile in self._state.apocalyptic:
            return look._replace(features=("Apocalypse",), fill=_APOCALYPSE_FILL)
        return look

    def _winners(self) -> str:
        names = [self._roster[p].short_name or self._roster.name(p) for p in self._state.winners]
        if not names:
            return "Nobody has reached the spaceport"
        return f"{listed(names, most=_MOST_WINNERS_NAMED)} {'wins' if len(names) == 1 else 'win'}"

    @cached_property
    def _standings(self) -> dict[PlayerId, views.Standing]:
        """The nearest first."""
        state, edges_left = self._state, self._course.edges_left
        latest, earlier = state.progress[-1].edges_left, state.progress[-2:][0].edges_left
        now, before, standings, results = {}, {}, {}, views.WinsAndLosses(state)
        for player in self._roster.in_order(state.seated):
            way = state.ways[player]
            now[player] = -edges_left.get(way[-1], _CUT_OFF)
            if player in latest or way[-1] not in edges_left:  # or else they have only just joined
                before[player] = -earlier.get(player, edges_left.get(way[0], _CUT_OFF))
        for player, rank, change in views.ranking(now, before):
            left, games = edges_left.get(state.position(player), "cut off"), results.of([player])
            standings[player] = views.Standing(
                views.name_in_standings(self._roster[player], state),
                self.colours[player],
                (rank, left, change, sum(games), *games),
                [closing.edges_left.get(player) for closing in state.progress],
            )
        return standings

    @cached_property
    def _contests(self) -> Mapping[Corner, Sequence[PlayerId]]:
        return contests(self._state, self._inputs)

    @cached_property
    def _rehearsal(self) -> AudaanTurn:
        """The open turn played up to the Move, with the games reported so far."""
        return AudaanTurn(self._state, self._inputs)

    @cached_property
    def _push_backs(self) -> dict[PlayerId, str]:
        """What to tell each player who is about to be pushed back."""
        return {
            outcome.player: "A push-back has been ordered against you. Unless you report a game, "
            f"you go back to corner {outcome.way[-1]}."
            for outcome in (event.outcome for event in self._rehearsal.events)
            if isinstance(outcome, PushedBack)
        }

    def _position(self, corner: Corner) -> str:
        edges = self._course.edges_left.get(corner)
        if edges is None:
            return f"Corner {corner}, with no way to the spaceport."
        where = f"{counted(edges, 'edge')} from" if edges else "on"
        return f"Corner {corner}, {where} the spaceport."

    def _alerts(self, player: PlayerId) -> Iterator[str]:
        state, corner, race = self._state, self._state.position(player), self._rehearsal.race
        if rivals := [rival for rival in self._contests.get(corner, ()) if rival != player]:
            names = self._roster.listed(rivals)
            yield f"You are in a contest with {names}: whoever loses a game is pushed off."
        if is_endangered(state, self._course, player):
            yield f"You are endangered. {ENDANGERED}"
        if player in state.resting:
            yield "You are resting: you do not move this turn, though you still earn XP."
        if player in self._push_backs:
            yield self._push_backs[player]
        elif (moved_to := self._rehearsal.state.position(player)) != corner:
            yield f"As things stand, you are pushed to corner {moved_to} before the Move."
        elif race and not race.earned[player].games and len(state.ways[player]) > 1:
            end = way_if_pushed(state.ways[player], self._inputs)[-1]
            yield f"Until you play a game, you are open to a push-back to corner {end}."

    def _ways_on(self, race: Race, player: PlayerId) -> Iterator[Labelled]:
        start, earned = self._rehearsal.state.position(player), race.earned[player]
        yield "Earned so far", f"{earned}.".capitalize()
        near = self._course.corners.neighbours[start]
        steps = (race.roads.step(start, end, earned.friends) for end in near)
        yield "Next step", "\n".join(f"To {step.end} costs {step.explained}" for step in steps)
        if way := race.way(player, "sprint"):
            cost = sum(race.roads.cost(*edge, earned.friends) for edge in pairwise((start, *way)))
            yield "To arrive", f"{counted(cost, 'point')} as things stand, by {_corners(way)}."
        if player not in self._state.resting:
            yield "Your move", self._plan(race, player)

    def _plan(self, race: Race, player: PlayerId) -> str:
        walk, word = race.walks[player], race.word(player)
        source = "Your Route" if player in race.orders else "With no Route, your order"
        lead = f"{source} is to {word}." if word else "You have a Route."
        if walk.steps:
            corners = _corners((walk.steps[0].start, *walk.path))
            return f"{lead} As things stand, you move {corners}."
        if step := walk.too_dear:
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
