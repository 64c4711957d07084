"""J7–J12: the conquest rolls that a turn's wins earn, and the tiles that they can be made for."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count
from operator import itemgetter
from typing import Literal, NamedTuple

from rules.dice import Roll
from rules.events import Fact
from rules.joura.games import JouraGame, targets_row
from rules.joura.inputs import JouraInputs
from rules.joura.state import ConquestAttempt, JouraClosing, JouraState
from rules.joura.terrain import Landscape
from rules.problems import Problem
from rules.rows import DRAW, PASS, PlayerId, Tile
from rules.territory.reach import (
    ONES,
    SIXES,
    Holdings,
    Modifier,
    Target,
    first_wish,
    that_matter,
    victory_modifiers,
)
from rules.territory.state import TerritoryOrder

WhyNoRoll = Literal["landless", "out of reach", "pass"]
_RULE_FOR = {"landless": "J12", "out of reach": "J8", "pass": "J9"}


class Attempt(NamedTuple):
    """A right to roll, before a tile is chosen."""

    roller: PlayerId
    opponent: PlayerId
    is_planet_strike: bool = False
    is_second_tile: bool = False
    follows_massacre: bool = False
    follows_concession: bool = False


class Battlefield:
    """The map through one closing, and what each player would roll for on it."""

    def __init__(self, state: JouraState, inputs: JouraInputs) -> None:
        self._inputs = inputs
        self._ground = inputs.derived(Landscape)
        self._orders = inputs.orders(TerritoryOrder, "targets")
        self.now = Holdings(state.owners, inputs)
        is_live = inputs.settings.reach == "live"
        self._reach = self.now if is_live else Holdings(state.owners, inputs)

    def targets(self, attempt: Attempt) -> dict[Tile, Target]:
        """J8, J9: what is in reach and still the opponent's, best first."""
        from_game, places = self._game_modifiers(attempt), self._inputs.board.places
        ranked = []
        for tile, (needs, how) in self._in_reach(attempt).items():
            modifiers = self._ground.modifiers(tile, attempt.opponent) + from_game
            target = Target(tile, how, needs, modifiers)
            ranked.append((target.dice_needed, -self._ground.worth(tile), places[tile], target))
        return {target.tile: target for *_, target in sorted(ranked)}

    def wishes(self, roller: PlayerId, named: Sequence[Tile]) -> tuple[Tile, ...]:
        """J9: the Targets of the game, and then those of the roller's order."""
        return *named, *(self._orders[roller].targets if roller in self._orders else ())

    def choice(self, attempt: Attempt, named: Sequence[Tile]) -> Target | WhyNoRoll:
        """J9: the first wish that is in reach, or else the best odds."""
        targets = self.targets(attempt)
        if not targets:
            return "out of reach" if self.now.held[attempt.opponent] else "landless"
        wish = first_wish(self.wishes(attempt.roller, named), targets)
        return "pass" if wish == PASS else targets[wish or next(iter(targets))]

    def _in_reach(self, attempt: Attempt) -> dict[Tile, tuple[int, str]]:
        """J8: the opponent's tiles that are in reach, each with the lowest roll that applies."""
        settings, reach, roller = self._inputs.settings, self._reach, attempt.roller
        can_strike = attempt.is_planet_strike and self._has_spaceport(roller)
        own, friendly = reach.held[roller], reach.of_side(roller)
        in_reach = {}
        for tile in reach.held[attempt.opponent] & self.now.held[attempt.opponent]:
            beside = reach.board.neighbours_among(tile, friendly)
            ways = []
            if not own.isdisjoint(beside):
                ways.append((settings.adjacent_roll, "adjacent"))
            if not own.issuperset(beside):
                ways.append((settings.ally_roll, "beside an ally"))
            if can_strike:
                ways.append((settings.strike_roll, "Planet Strike"))
            if ways:
                in_reach[tile] = min(ways, key=itemgetter(0))
        return in_reach

    def _has_spaceport(self, player: PlayerId) -> bool:
        return not self._ground.spaceports.isdisjoint(self._reach.held[player])

    def _game_modifiers(self, attempt: Attempt) -> tuple[Modifier, ...]:
        """J10: what the game, rather than the tile, does to the roll."""
        settings = self._inputs.settings
        second = settings.second_tile_modifier if attempt.is_second_tile else 0
        massacre, concession = attempt.follows_massacre, attempt.follows_concession
        victory = victory_modifiers(settings, massacre=massacre, concession=concession)
        return that_matter([Modifier("second tile", second), *victory])

    def unused_targets(self, game: JouraGame) -> Iterator[Problem]:
        """J9: if the game names tiles and none is used, say why."""
        row = targets_row(game)
        tiles = [tile for tile in row.targets if tile != PASS] if row else []
        if not (row and tiles):
            return
        targets = self.targets(winners_attempt(game))
        wish = first_wish(self.wishes(game.winner, row.targets), targets)
        if wish not in tiles:
            reasons = "; ".join(self._why_not(game, tile, targets) for tile in tiles[:4])
            instead = "The winner's Targets on Orders come next, then the best odds."
            yield row.source.warning(
                "targets",
                f"None of these Targets can be used: {reasons} (J9).",
                f"{'The winner passes instead.' if wish == PASS else instead} "
                "The This turn tab lists the tiles in reach.",
            )

    def _why_not(self, game: JouraGame, tile: Tile, targets: dict[Tile, Target]) -> str:
        winner, loser = map(self._inputs.roster.name, (game.winner, game.loser))
        if tile in targets:
            return f"pass comes before {tile}"
        if self.now.owners[tile] != game.loser:
            owner = self.now.owners[tile]
            holder = f"{self._inputs.roster.name(owner)}'s" if owner else "open"
            return f"{tile} is {holder}, not {loser}'s"
        if self._reach.owners[tile] != game.loser:
            return f"{tile} was not {loser}'s when the turn opened"
        no_strike = f"{winner} holds no spaceport"
        if self._has_spaceport(game.winner):
            no_strike = "the Mission was not a Planet Strike"
        return f"{tile} borders no tile of {winner}'s side, and {no_strike}"


def winners_attempt(game: JouraGame) -> Attempt:
    return Attempt(
        game.winner,
        game.loser,
        is_planet_strike=any(report.is_planet_strike for report in game.rows),
        follows_massacre=any(report.massacre for report in game.rows),
        follows_concession=any(report.conceded for report in game.rows),
    )


def foresee_targets(
    state: JouraState, inputs: JouraInputs, games: Sequence[JouraGame]
) -> Iterator[Problem]:
    """Targets that are out of reach on the map as it stands, while there is time to mend them."""
    if named := [game for game in games if game.winner != DRAW and targets_row(game)]:
        field = Battlefield(state, inputs)
        for game in named:
            yield from field.unused_targets(game)


def drawn_games(games: Sequence[JouraGame]) -> Iterator[Problem]:
    for row in (row for game in games if game.winner == DRAW for row in game.rows):
        if row.dice or set(row.targets) - {PASS}:
            message = "A draw earns no conquest roll, so Targets and Dice are not used (J7)."
            field = "targets" if row.targets else "dice"
            yield row.source.warning(field, message, "If somebody won, mend the Winner.")


class NoRoll(Fact):
    """A win, or two ones, that led to no roll."""

    why: WhyNoRoll
    is_counter: bool


class RolledFor(Fact):
    """The tile that a conquest roll was made for."""

    target: Target
    is_counter: bool


class ConquestRolls:
    """One closing's conquest rolls, made one after another."""

    def __init__(self, closing: JouraClosing) -> None:
        self._closing = closing
        self._field = Battlefield(closing.state, closing.inputs)
        self._on_second_tile: set[PlayerId] = set()

    def roll_for(self, games: Sequence[JouraGame]) -> None:
        """J7: winners go in challenge order, each making all their rolls in row order."""
        places = {player: place for place, player in enumerate(self._closing.state.order)}
        won = [game for game in games if game.winner != DRAW]
        for game in sorted(won, key=lambda game: places.get(game.winner, len(places))):
            with self._closing.because_of(game):
                self._roll_for_win(game)

    def _roll_for_win(self, game: JouraGame) -> None:
        attempt, row = winners_attempt(game), targets_row(game)
        self._closing.problems += self._field.unused_targets(game)
        with_dice = [r for r in game.rows if r.dice and self._closing.settings.table_dice]
        typed = deque(with_dice[0].dice if with_dice else ())
        roll = self._attempt(attempt, game, row.targets if row else (), typed, counters=0)
        if typed:
            message = "These dice are not used, as there was no roll (D2)."
            warning = with_dice[0].source.warning("dice", message, "The Log says why.")
            self._closing.problems.append(warning)
        for counters in count(1):
            if not roll or roll.faces != ONES:
                return
            attempt = Attempt(attempt.opponent, attempt.roller, attempt.is_planet_strike)
            waiting = self._closing.table.waiting("counter", attempt.roller)
            roll = self._attempt(attempt, game, (), waiting, counters)

    def _attempt(
        self,
        attempt: Attempt,
        game: JouraGame,
        named: Sequence[Tile],
        typed: deque[int] | None,
        counters: int,
    ) -> Roll | None:
        """Make and tell one roll, if there is a tile to make it for."""
        closing, roller, is_counter = self._closing, attempt.roller, counters > 0
        players, turn = (roller, attempt.opponent), closing.state.turn
        attempt = attempt._replace(is_second_tile=roller in self._on_second_tile)
        target = self._field.choice(attempt, named)
        if isinstance(target, str):
            closing.tell(NoRoll(target, is_counter), _RULE_FOR[target], players)
            return None

        purpose = turn, "conquest", *players, game.dice_label, counters
        roll = closing.dice.roll(*purpose, count=2, table=typed)
        captured = target.falls_to(roll.faces)
        if captured:
            self._field.now.transfer(target.tile, roller)
        if captured or closing.settings.second_tile_follows == "attempt":
            self._on_second_tile.add(roller)

        by_job = target.tile not in self._field.wishes(roller, named)
        has_doubles = is_counter or roll.faces in (ONES, SIXES)
        rules = ("J8, J9, J10" if by_job else "J8, J10") + (", J11" if has_doubles else "")
        outcome = ConquestAttempt(
            turn=turn,
            player=roller,
            tile=target.tile,
            dice=roll.faces,
            modifier=target.modifier,
            needs=target.needs or 0,
            captured=captured,
            counter=is_counter,
        )
        closing.tell(RolledFor(target, is_counter), rules, players, outcome, [roll], by_job=by_job)
        return roll
