"""J7–J12: the conquest rolls that a turn's wins earn, and the tiles that they can be made for."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import itemgetter
from typing import Literal, NamedTuple, Self

from rules.closing import Closing
from rules.events import Fact
from rules.games import Duel
from rules.joura.inputs import JouraInputs, JouraReport, Landscape, Settings
from rules.problems import Problem
from rules.rows import PASS, PlayerId, Tile
from rules.territory import reach
from rules.territory.reach import ONES, SIXES, Holdings, Modifier, Target, first_wish
from rules.territory.state import TerritoryOrder, TerritoryState, TileTried


@dataclass
class JouraState(TerritoryState):
    """The map, with every conquest roll so far."""

    conquests: list["ConquestAttempt"] = field(default_factory=list)


JouraClosing = Closing[JouraState, Settings]
JouraGame = Duel[JouraReport]


class ConquestAttempt(TileTried, stored_as="Conquest"):
    """A conquest roll, won or lost."""

    needs: int
    counter: bool


WhyNoRoll = Literal["landless", "out of reach", "pass"]
_Label = tuple[str, int]
"""D1: which game a roll is for, and how many counter-rolls it has come to."""
_RULE_FOR = {"landless": "J12", "out of reach": "J8", "pass": "J9"}


class Attempt(NamedTuple):
    """A right to roll, before a tile is chosen."""

    roller: PlayerId
    opponent: PlayerId
    is_planet_strike: bool = False
    rows: Sequence[JouraReport] = ()
    """The reports of the win that earned it. A counter-roll has none."""

    @classmethod
    def after(cls, game: JouraGame) -> Self:
        is_planet_strike = any(row.is_planet_strike for row in game.rows)
        return cls(game.winner, game.loser, is_planet_strike, game.rows)

    @property
    def targets_row(self) -> JouraReport | None:
        """G1: the winner's own row if it has Targets, else the last that has."""
        rows = [row for row in self.rows if row.targets]
        own = [row for row in rows if row.player == self.roller]
        return (own or rows)[-1] if rows else None


class NoRoll(Fact):
    """A win, or two ones, that led to no roll."""

    why: WhyNoRoll
    is_counter: bool


class RolledFor(Fact):
    """The tile that a conquest roll was made for."""

    target: Target
    is_counter: bool


class Battlefield:
    """The map through one closing, what each player would roll for on it, and the rolls."""

    def __init__(self, state: JouraState, inputs: JouraInputs) -> None:
        self._inputs, self._ground = inputs, inputs.derived(Landscape)
        self._orders = inputs.orders(TerritoryOrder, "targets")
        self.now = Holdings(state.owners, inputs)
        is_live = inputs.settings.reach == "live"
        self._reach = self.now if is_live else Holdings(state.owners, inputs)
        self._on_second_tile: set[PlayerId] = set()

    def targets(self, attempt: Attempt) -> dict[Tile, Target]:
        """J8–J10: what is in reach and still the opponent's, best first."""
        settings, ground, roller = self._inputs.settings, self._ground, attempt.roller
        second = settings.second_tile_modifier if roller in self._on_second_tile else 0
        massacre = any(row.massacre for row in attempt.rows)
        concession = any(row.conceded for row in attempt.rows)
        victory = reach.victory_modifiers(settings, massacre=massacre, concession=concession)
        from_game = reach.that_matter([Modifier("second tile", second), *victory])

        can_strike = attempt.is_planet_strike and self._has_spaceport(roller)
        own, friendly, board = self._reach.held[roller], self._reach.of_side(roller), self.now.board
        ranked = []
        for tile in self._reach.held[attempt.opponent] & self.now.held[attempt.opponent]:
            beside, ways = board.neighbours_among(tile, friendly), []
            if not own.isdisjoint(beside):
                ways.append(("adjacent", settings.adjacent_roll))
            if not own.issuperset(beside):
                ways.append(("beside an ally", settings.ally_roll))
            if can_strike:
                ways.append(("Planet Strike", settings.strike_roll))
            if ways:
                how, needs = min(ways, key=itemgetter(1))
                modifiers = ground.modifiers(tile, attempt.opponent) + from_game
                target = Target(tile, how, needs, modifiers)
                ranked.append((target.dice_needed, -ground.worth(tile), board.places[tile], target))
        return {target.tile: target for *_, target in sorted(ranked)}

    def choice(self, attempt: Attempt) -> Target | WhyNoRoll:
        """J9: the first wish that is in reach, or else the best odds."""
        targets = self.targets(attempt)
        if not targets:
            return "out of reach" if self.now.held[attempt.opponent] else "landless"
        wish = first_wish(self._wishes(attempt), targets)
        return "pass" if wish == PASS else targets[wish or next(iter(targets))]

    def unused_targets(self, attempt: Attempt) -> Iterator[Problem]:
        """J9: if the game names tiles and none is used, say why."""
        row = attempt.targets_row
        if not row or not (tiles := [tile for tile in row.targets if tile != PASS]):
            return
        targets = self.targets(attempt)
        wish = first_wish(self._wishes(attempt), targets)
        if wish not in tiles:
            reasons = "; ".join(self._why_not(attempt, tile, targets) for tile in tiles[:4])
            instead = "The winner's Targets on Orders come next, then the best odds."
            yield row.source.warning(
                "targets",
                f"None of these Targets can be used: {reasons} (J9).",
                f"{'The winner passes instead.' if wish == PASS else instead} "
                "The This turn tab lists the tiles in reach.",
            )

    def roll_for(self, closing: JouraClosing, game: JouraGame) -> None:
        """The winner's roll, and then a counter-roll for as long as two ones come up."""
        attempt = Attempt.after(game)
        closing.problems += self.unused_targets(attempt)
        with_dice = [row for row in game.rows if row.dice and closing.settings.table_dice]
        typed = deque(with_dice[0].dice if with_dice else ())
        faces, counters = self._roll(closing, attempt, (game.dice_label, 0), typed), count(1)
        if typed:
            message = "These dice are not used, as there was no roll (D2)."
            warning = with_dice[0].source.warning("dice", message, "The Log says why.")
            closing.problems.append(warning)
        while faces == ONES:
            attempt = Attempt(attempt.opponent, attempt.roller, attempt.is_planet_strike)
            waiting = closing.table.waiting("counter", attempt.roller)
            faces = self._roll(closing, attempt, (game.dice_label, next(counters)), waiting)

    def _roll(
        self, closing: JouraClosing, attempt: Attempt, label: _Label, typed: deque[int] | None
    ) -> tuple[int, ...]:
        """Make and tell one roll, if there is a tile to make it for. Returns its faces."""
        roller, turn, is_counter = attempt.roller, closing.state.turn, not attempt.rows
        players, target = (roller, attempt.opponent), self.choice(attempt)
        if isinstance(target, str):
            closing.tell(NoRoll(target, is_counter), _RULE_FOR[target], players)
            return ()

        roll = closing.dice.roll(turn, "conquest", *players, *label, count=2, table=typed)
        captured = target.falls_to(roll.faces)
        if captured:
            self.now.transfer(target.tile, roller)
        if captured or closing.settings.second_tile_follows == "attempt":
            self._on_second_tile.add(roller)

        by_job = target.tile not in self._wishes(attempt)
        has_doubles = is_counter or roll.faces in (ONES, SIXES)
        rules = ("J8, J9, J10" if by_job else "J8, J10") + (", J11" if has_doubles else "")
        tried = turn, roller, target.tile, roll.faces, target.modifier, target.needs or 0
        outcome = ConquestAttempt(*tried, captured=captured, counter=is_counter)
        closing.tell(RolledFor(target, is_counter), rules, players, outcome, [roll], by_job=by_job)
        return roll.faces

    def _wishes(self, attempt: Attempt) -> list[Tile]:
        """J9: the Targets of the game, and then those of the roller's order."""
        rows = attempt.targets_row, self._orders.get(attempt.roller)
        return [tile for row in rows if row for tile in row.targets]

    def _has_spaceport(self, player: PlayerId) -> bool:
        return not self._ground.spaceports.isdisjoint(self._reach.held[player])

    def _why_not(self, attempt: Attempt, tile: Tile, targets: dict[Tile, Target]) -> str:
        name, owner = self._inputs.roster.name, self.now.owners[tile]
        winner, loser = name(attempt.roller), name(attempt.opponent)
        if tile in targets:
            return f"pass comes before {tile}"
        if owner != attempt.opponent:
            holder = f"{name(owner)}'s" if owner else "open"
            return f"{tile} is {holder}, not {loser}'s"
        if self._reach.owners[tile] != attempt.opponent:
            return f"{tile} was not {loser}'s when the turn opened"
        no_strike = f"{winner} holds no spaceport"
        if self._has_spaceport(attempt.roller):
            no_strike = "the Mission was not a Planet Strike"
        return f"{tile} borders no tile of {winner}'s side, and {no_strike}"
