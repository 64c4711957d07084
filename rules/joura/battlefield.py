"""J8, J9: what each winner would roll for. Nothing here has dice, so anyone may see it."""

from collections.abc import Iterator, Sequence

from rules.board import Tile
from rules.joura.games import JouraGame, targets_row
from rules.joura.inputs import PASS, JouraInputs, JouraOrder
from rules.joura.reach import Front
from rules.joura.state import JouraState
from rules.joura.targets import Attempt, Target, best_first
from rules.joura.terrain import Ground
from rules.problems import Problem
from rules.rows import DRAW, PlayerId


class Battlefield:
    """The map through one closing, and what each player would roll for on it."""

    def __init__(self, state: JouraState, inputs: JouraInputs) -> None:
        self._inputs = inputs
        self._ground = Ground(inputs)
        self._orders = inputs.orders(JouraOrder, "targets")
        self.now = Front(state.owners, inputs)
        self._reach = self.now if inputs.settings.reach == "live" else Front(state.owners, inputs)

    def targets(self, attempt: Attempt) -> dict[Tile, Target]:
        """J8: what is in reach and still the opponent's, best first."""
        in_reach = self._reach.in_reach(
            attempt.roller, attempt.opponent, planet_strike=attempt.is_planet_strike
        )
        still_theirs = {t: r for t, r in in_reach.items() if self.now.owners[t] == attempt.opponent}
        return best_first(attempt, still_theirs, self._ground, self._inputs.settings)

    def wish(
        self, roller: PlayerId, named: Sequence[Tile], targets: dict[Tile, Target]
    ) -> Tile | None:
        """J9: the roller's own choice, which may be PASS."""
        ordered = self._orders[roller].targets if roller in self._orders else ()
        return next((tile for tile in (*named, *ordered) if tile in targets or tile == PASS), None)

    def unused_targets(self, game: JouraGame) -> Iterator[Problem]:
        """J9: if the game names tiles and none is used, say why."""
        row = targets_row(game)
        tiles = [tile for tile in row.targets if tile != PASS] if row else []
        if not (row and tiles):
            return
        targets = self.targets(winners_attempt(game))
        wish = self.wish(game.winner, row.targets, targets)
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
        if self._reach.has_spaceport(game.winner):
            no_strike = "the Mission was not a Planet Strike"
        return f"{tile} borders no tile of {winner}'s side, and {no_strike}"


def winners_attempt(game: JouraGame) -> Attempt:
    return Attempt(
        game.winner,
        game.loser,
        is_planet_strike=any(report.is_planet_strike for report in game.reports),
        follows_massacre=any(report.massacre for report in game.reports),
        follows_concession=any(report.conceded for report in game.reports),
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
    for game in games:
        for row in game.reports if game.winner == DRAW else ():
            if row.dice or set(row.targets) - {PASS}:
                yield row.source.warning(
                    "targets" if row.targets else "dice",
                    "A draw earns no conquest roll, so Targets and Dice are not used (J7).",
                    "If somebody won, mend the Winner.",
                )
