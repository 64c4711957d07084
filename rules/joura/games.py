"""G1, G6, J6: the games that count in Joura."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from rules.games import Duel, Duels
from rules.joura.inputs import JouraInputs, JouraReport
from rules.joura.state import JouraClosing, JouraState
from rules.occasions import game_occasion, pairing_occasion
from rules.problems import Problem
from rules.reports import errors_on
from rules.rows import DRAW, PlayerId
from rules.territory.pairings import (
    Lapsed,
    challenges_reported,
    lapses,
    to_be_settled,
    unplayed_winner,
)
from rules.words import counted

JouraGame = Duel[JouraReport]


class JouraGames(Duels[JouraReport]):
    """The open turn's games so far, held against its pairings."""

    def __init__(self, state: JouraState, inputs: JouraInputs) -> None:
        super().__init__(state, inputs, state.pairings)
        self.late, self.games = self._that_count(self.late), self._that_count(self.games)
        self.places = challenges_reported(state.pairings, (game.players for game in self.games))
        """The place of the pairing that each of them reports."""
        reported = set(self.places)
        self.unreported = {n: each for n, each in enumerate(state.pairings) if n not in reported}
        self.problems += [
            game.first.source.warning(
                "opponent",
                f"{inputs.roster.listed(game.players)} were not paired for this game (J6).",
                "It counts all the same. If the names or the Turn are a slip, mend them.",
            )
            for game, place in zip(self.games, self.places, strict=True)
            if place is None
        ]

    def without_a_winner(self) -> Iterator[Problem]:
        """G2: a warning for each game on Results that has no result."""
        settled = to_be_settled(self.unreported.values(), self._state, self._inputs)
        return self.not_yet_played(settled)

    def tell(self, closing: JouraClosing) -> list[JouraGame]:
        """Tell the reported games, then what each other pairing counts as (G6). Returns all."""
        occasions, inputs, reported = closing.occasions, self._inputs, [*self.late, *self.games]
        played = {
            game: game_occasion(_series(game.players), game.players, game.rows, [game.winner])
            for game in reported
        }
        unplayed = [
            pairing_occasion(_series(pairing.players), pairing.players, place)
            for place, pairing in self.unreported.items()
        ]
        occasions.meet([*played.values(), *unplayed])

        # A late game is named last, so that it moves no die of the turn's own games.
        for game in (*self.games, *self.late):
            first_choice = 1 if occasions.key_is_public else game.first.dice_number
            game.dice_label = occasions.name(played[game], count(first_choice))
        games = list(reported)
        for game in games:
            closing.tell(game, "J6, G9" if game.first.late else "J6", game.players, game.outcome)
        so_far = Counter(player for game in self.games for player in game.players)
        for pairing, occasion in zip(self.unreported.values(), unplayed, strict=True):
            one, other = pairing.players
            label = occasions.name(occasion, count(1))
            is_one_too_many = max(so_far[one], so_far[other]) >= inputs.settings.games_per_turn
            if is_one_too_many or lapses(pairing, closing.state, inputs):
                closing.tell(Lapsed(pairing), "G6", pairing.players)
                continue
            winner = unplayed_winner(closing, pairing, label)
            row = JouraReport(turn=closing.state.turn, player=one, opponent=other, winner=winner)
            winners = () if winner == DRAW else (winner,)
            games.append(Duel(row.players, winners, rows=[row], dice_label=label, unplayed=True))
            so_far.update(pairing.players)
            closing.tell(games[-1], "G6", pairing.players, games[-1].outcome)
        return games

    def _to_agree_on(self, row: JouraReport) -> dict[str, object]:
        return super()._to_agree_on(row) | {
            "massacre": row.massacre,
            "conceded": row.conceded,
            "mission": row.is_planet_strike,
            "dice": (self._inputs.settings.table_dice and tuple(sorted(row.dice))) or None,
        }

    def _that_count(self, reported: Sequence[JouraGame]) -> list[JouraGame]:
        """J6: all but those between allies, or over the limit."""
        inputs, games = self._inputs, []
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
    rows = [report for report in game.rows if report.targets]
    own = [report for report in rows if report.player == game.winner]
    return (own or rows)[-1] if rows else None


def _cannot_count(
    game: JouraGame, so_far: Counter[PlayerId], inputs: JouraInputs
) -> Iterator[Problem]:
    roster, limit = inputs.roster, inputs.settings.games_per_turn
    player, opponent = (roster[who] for who in game.players)
    if player.side == opponent.side:
        yield from errors_on(
            game.rows,
            "opponent",
            f"{player.name} and {opponent.name} are allies, so this game cannot count (J6).",
            "Mend the names, or delete the row.",
        )
    elif over := [who for who in game.players if so_far[who] >= limit]:
        yield from errors_on(
            game.rows,
            "player" if over[0] == player.id else "opponent",
            f"This game takes {roster.listed(over)} over the limit of "
            f"{counted(limit, 'game')} a turn (J6).",
            "Mend its Turn, delete the row, or raise Games per turn on Settings.",
        )
