"""G6, J6, C6: a turn's games held against its pairings, and what becomes of those never played."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain

from rules.dice import Roll, roll_off
from rules.events import Fact
from rules.games import GameT, Results
from rules.occasions import Occasions
from rules.problems import Problem
from rules.reports import GameRowT, errors_on, with_allies
from rules.rows import DRAW, PlayerId
from rules.territory.state import Pairing, TerritoryClosing, TerritoryInputs, TerritoryState


class Lapsed(Fact):
    """A pairing that was never played, and counts for nothing."""

    pairing: Pairing


class RolledOff(Fact):
    """A pairing that was never played is settled by dice."""

    rolls: dict[PlayerId, tuple[Roll, ...]]
    """The winner's first."""


class PairedGames(Results[GameRowT, GameT], ABC):
    """The open turn's games so far. A rule set's subclass matches them with the pairings."""

    def __init__(self, state: TerritoryState, inputs: TerritoryInputs) -> None:
        super().__init__(state, inputs, state.pairings)
        self.pairings: dict[GameT, Pairing] = {}
        """Of the games that report one."""
        self.unreported = {n: each for n, each in enumerate(state.pairings) if each.is_a_game}
        """The pairings that no game reports, by their places."""

    def without_a_winner(self) -> Iterator[Problem]:
        """G2: a warning for each game on Results that has no result."""
        settled = (each for each in self.unreported.values() if not self._lapses(each))
        return self.not_yet_played({frozenset(pairing.players) for pairing in settled})

    def to_tell(self, closing: TerritoryClosing, rule: str) -> Iterator[tuple[GameT, str]]:
        """Each game that counts, with the rules by which it does: those reported, then G6's.

        A lapse or a roll off is told from here in its place, so tell each game as it comes.
        """
        labels = self.label_for_dice(closing.occasions)
        for game in self.counted:
            yield game, f"{rule}, G9" if game.late_from else rule
        for pairing, label in zip(self.unreported.values(), labels, strict=True):
            if self._lapses(pairing):
                closing.tell(Lapsed(pairing), "G6", pairing.players)
                continue
            winner = _unplayed_winner(closing, pairing, label)
            winners = () if winner == DRAW else with_allies([winner], pairing.players, self._roster)
            yield self._unplayed_game(pairing, winners, label), "G6"

    @abstractmethod
    def label_for_dice(self, occasions: Occasions) -> list[str]:
        """D1: give each game its label, and return those of the unreported pairings."""

    @abstractmethod
    def _unplayed_game(self, pairing: Pairing, winners: tuple[PlayerId, ...], label: str) -> GameT:
        """G6: the game that an unreported pairing counts as."""

    def _lapses(self, pairing: Pairing) -> bool:
        """Whether the pairing counts for nothing if nobody reports it."""
        roster, rule = self._roster, self._inputs.settings.unplayed_game
        someone_has_left = not all(roster[p].plays_in(self._state.turn) for p in pairing.players)
        are_allies_by_now = len(roster.teams(pairing.players)) < 2
        lacks_a_defender = rule in ("defender wins", "roll off") and not pairing.defender
        return rule == "lapses" or someone_has_left or are_allies_by_now or lacks_a_defender

    def _match_challenges(self) -> None:
        """Each game reports the first unreported challenge between its players."""
        waiting: dict[frozenset[PlayerId], list[int]] = {}
        for place, pairing in self.unreported.items():
            waiting.setdefault(frozenset(pairing.players), []).append(place)
        for game in self.games:
            if places := waiting.get(frozenset(game.players)):
                self.pairings[game] = self.unreported.pop(places.pop(0))

    def _refuse(self, game: GameT, over: Sequence[PlayerId], limit: str, setting: str) -> None:
        """Errors for a game that takes these players over the limit that a setting gives."""
        message = f"This game takes {self._roster.listed(over)} over the limit of {limit}."
        remedy = f"Mend its Turn, delete the row, or raise {setting} on Settings."
        self.problems += errors_on(game.rows, game.rows[0].column_of(over[0]), message, remedy)


def _unplayed_winner(closing: TerritoryClosing, pairing: Pairing, dice_label: str) -> PlayerId:
    """Who wins an unreported pairing that does not lapse, or DRAW. A roll off is told."""
    rule = closing.settings.unplayed_game
    challenger, defender = pairing.challenger, pairing.defender
    if rule == "draw":
        return DRAW
    if rule == "challenger wins" or not defender:
        return challenger
    if rule == "defender wins":
        return defender

    def roll(player: PlayerId, attempt: int) -> Roll:
        other = defender if player == challenger else challenger
        return closing.roll("unplayed", player, other, dice_label, attempt)

    rolls = roll_off([challenger, defender], roll)
    closing.tell(RolledOff(rolls), "G6, D3", pairing.players, rolls=chain(*rolls.values()))
    return next(iter(rolls))
