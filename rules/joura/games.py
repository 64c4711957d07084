"""G1, G6, J6: the games that count in Joura."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from rules.games import Agreements, Duel, not_yet_played, played_games
from rules.joura.inputs import JouraInputs, JouraReport
from rules.joura.state import JouraClosing, JouraState
from rules.occasions import game_occasion, pairing_occasion
from rules.problems import Problem
from rules.reports import errors_on, tell_apart
from rules.rows import PlayerId
from rules.territory.pairings import (
    Lapsed,
    challenges_reported,
    lapses,
    to_be_settled,
    unplayed_winner,
)
from rules.territory.state import Pairing
from rules.words import counted

JouraGame = Duel[JouraReport]


class JouraGames:
    """The open turn's games so far, held against its pairings."""

    def __init__(self, state: JouraState, inputs: JouraInputs) -> None:
        self._state, self._inputs = state, inputs
        self.problems: list[Problem] = []
        self.late = self._played(inputs.late, ())
        """G9: they report no pairing, and have been held against their own turn's limit."""
        self.on_time = self._played(inputs.of(JouraReport), state.pairings)
        self.places = challenges_reported(state.pairings, (game.players for game in self.on_time))
        """The place of the pairing that each of them reports."""
        reported = set(self.places)
        self.unreported = {n: each for n, each in enumerate(state.pairings) if n not in reported}
        self.problems += [
            game.first.source.warning(
                "opponent",
                f"{inputs.roster.listed(game.players)} were not paired for this game (J6).",
                "It counts all the same. If the names or the Turn are a slip, mend them.",
            )
            for game, place in zip(self.on_time, self.places, strict=True)
            if place is None
        ]

    def without_a_winner(self) -> Iterator[Problem]:
        """G2: a warning for each game on Results that has no result."""
        state, inputs, roster = self._state, self._inputs, self._inputs.roster
        settled = to_be_settled(self.unreported.values(), state, inputs)
        games, _ = tell_apart(inputs.of(JouraReport), state.pairings, roster, asks=inputs.asks)
        return not_yet_played((row for rows in games for row in rows), roster, settled)

    def tell(self, closing: JouraClosing) -> list[JouraGame]:
        """Tell the reported games, then what each other pairing counts as (G6). Returns all."""
        occasions, inputs, reported = closing.occasions, self._inputs, [*self.late, *self.on_time]
        played = {
            game: game_occasion(_series(game.players), game.players, game.reports, [game.winner])
            for game in reported
        }
        unplayed = [
            pairing_occasion(_series(pairing.players), pairing.players, place)
            for place, pairing in self.unreported.items()
        ]
        occasions.meet([*played.values(), *unplayed])

        # A late game is named last, so that it moves no die of the turn's own games.
        for game in (*self.on_time, *self.late):
            first_choice = 1 if occasions.key_is_public else game.first.dice_number
            occasions.name(played[game], count(first_choice))
        games = [replace(game, dice_label=played[game].name) for game in reported]
        for game in games:
            closing.tell(game, "J6, G9" if game.first.late else "J6", game.players, game.outcome)
        so_far = Counter(player for game in self.on_time for player in game.players)
        for pairing, occasion in zip(self.unreported.values(), unplayed, strict=True):
            one, other = pairing.players
            label = occasions.name(occasion, count(1))
            is_one_too_many = max(so_far[one], so_far[other]) >= inputs.settings.games_per_turn
            if is_one_too_many or lapses(pairing, closing.state, inputs):
                closing.tell(Lapsed(pairing), "G6", pairing.players)
                continue
            winner = unplayed_winner(closing, pairing, label)
            row = JouraReport(turn=closing.state.turn, player=one, opponent=other, winner=winner)
            games.append(Duel([row], winner, unplayed=True, dice_label=label))
            so_far.update(pairing.players)
            closing.tell(games[-1], "G6", pairing.players, games[-1].outcome)
        return games

    def _played(self, rows: Sequence[JouraReport], pairings: Sequence[Pairing]) -> list[JouraGame]:
        """J6: the games that have a result and can count."""
        inputs, games = self._inputs, []
        reported, problems = played_games(rows, self._state, inputs, _agreements(inputs), pairings)
        self.problems += problems
        so_far: Counter[PlayerId] = Counter()
        for game in reported:
            if errors := list(_cannot_count(game, so_far, inputs)):
                self.problems += errors
                continue
            games.append(game)
            if not game.first.late:
                so_far.update(game.players)
        return games


def _series(players: Sequence[PlayerId]) -> str:
    """Each two players' games are numbered by themselves."""
    return " v ".join(sorted(players))


def targets_row(game: JouraGame) -> JouraReport | None:
    """G1: the winner's own row if it has Targets, else the last that has."""
    rows = [report for report in game.reports if report.targets]
    own = [report for report in rows if report.player == game.winner]
    return (own or rows)[-1] if rows else None


def _agreements(inputs: JouraInputs) -> Agreements[JouraReport]:
    return {
        "massacre": lambda report: report.massacre,
        "conceded": lambda report: report.conceded,
        "mission": lambda report: report.is_planet_strike,
        "dice": lambda report: (inputs.settings.table_dice and tuple(sorted(report.dice))) or None,
    }


def _cannot_count(
    game: JouraGame, so_far: Counter[PlayerId], inputs: JouraInputs
) -> Iterator[Problem]:
    roster, limit = inputs.roster, inputs.settings.games_per_turn
    player, opponent = (roster[who] for who in game.players)
    if player.side == opponent.side:
        yield from errors_on(
            game.reports,
            "opponent",
            f"{player.name} and {opponent.name} are allies, so this game cannot count (J6).",
            "Mend the names, or delete the row.",
        )
    elif over := [who for who in game.players if so_far[who] >= limit]:
        yield from errors_on(
            game.reports,
            "player" if over[0] == player.id else "opponent",
            f"This game takes {roster.listed(over)} over the limit of "
            f"{counted(limit, 'game')} a turn (J6).",
            "Mend its Turn, delete the row, or raise Games per turn on Settings.",
        )
