"""C5, C6, G6: the games that count in Conquest, and the pairings that they report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product

from rules.conquest.inputs import ConquestInputs, ConquestOrder, ConquestReport, tally_field
from rules.conquest.state import ConquestState
from rules.conquest.tables import Earning
from rules.events import Fact, GameResult
from rules.games import CountedGame
from rules.occasions import Occasions, game_occasion, pairing_occasion
from rules.problems import Problem
from rules.reports import Result, errors_on, scored_teams
from rules.rows import PASS, PlayerId, Tile
from rules.territory.games import PairedGames
from rules.territory.state import Pairing
from rules.words import counted, listed


class Fought(GameResult, stored_as="Fought"):
    """C5: a game between any number of players."""

    winners: tuple[PlayerId, ...]
    """The first winner first. Empty for a draw."""
    others: tuple[PlayerId, ...]
    """The losers, or everyone in a draw."""
    stake: Tile | None = None
    margin: float = 0

    @property
    def players(self) -> tuple[PlayerId, ...]:
        return self.winners + self.others

    @property
    def victors(self) -> tuple[PlayerId, ...]:
        return self.winners


class Game(CountedGame[ConquestReport], Fact, frozen=False):
    """A game between any number of players. One of G6's has no rows."""

    pairing: Pairing | None = None

    @property
    def losers(self) -> tuple[PlayerId, ...]:
        return tuple(p for p in self.players if p not in self.winners) if self.winners else ()

    @property
    def is_for_a_paired_stake(self) -> bool:
        """G9: a late game is unpaired, but keeps the stake of the pairing that it had."""
        if self.rows and (late := self.rows[0].late):
            return late.stake_was_paired and late.stake == self.stake
        return bool(self.pairing and self.pairing.stake)

    @property
    def is_a_massacre(self) -> bool:
        return any(row.massacre for row in self.rows)

    @property
    def declines_a_stake(self) -> bool:
        return any(row.stake == PASS for row in self.rows)

    @property
    def was_conceded(self) -> bool:
        return any(row.conceded for row in self.rows)

    def figure(self, player: PlayerId, tally: str) -> int:
        """C20: what the game's reports give the player for a tally."""
        return max((row.figure(player, tally) or 0 for row in self.rows), default=0)

    def outcome(self, turn: int) -> Fought:
        result = turn, self.winners, self.losers or self.players, self.stake, self.margin
        return Fought(*result, unplayed=not self.rows, notes=self.notes)

    def row_with(self, field: str, player: PlayerId) -> ConquestReport | None:
        """G1, C5: the row whose Targets or Dice are this player's: their own, else the last."""
        theirs = [r for r in self.rows if getattr(r, field) and self.first_winner_in(r) == player]
        own = [row for row in theirs if player in row.player]
        return (own or theirs)[-1] if theirs else None

    def first_winner_in(self, row: ConquestReport) -> PlayerId | None:
        """The first that the row names under Winner or with the higher score, else the game's."""
        if not self.winners:
            return None
        teams = scored_teams([row])
        named = row.winner or (teams[0].players if teams else ())
        return named[0] if named and named[0] in self.winners else self.winners[0]


def wishes_of(player: PlayerId, games: Iterable[Game], order: ConquestOrder | None) -> list[Tile]:
    """C11: the player's Targets in these games, in row order, and then those of their order."""
    rows = [*(game.row_with("targets", player) for game in games), order]
    return [tile for row in rows if row for tile in row.targets]


class ReportedGames(PairedGames[ConquestReport, Game]):
    """The open turn's games so far, held against its pairings."""

    _game_class = Game
    _state: ConquestState
    _inputs: ConquestInputs

    def __init__(self, state: ConquestState, inputs: ConquestInputs) -> None:
        super().__init__(state, inputs)
        if state.method.has_challenges:
            self._match_challenges()
        else:
            self._match_stakes()
        for game, pairing in self.pairings.items():
            game.pairing = pairing
        if (limit := inputs.settings.most_games) is not None:
            self.games = list(self._within(limit))

    def label_for_dice(self, occasions: Occasions) -> list[str]:
        """A new label has the players, a Game number and a place, but never the Stake.

        Games that differ only in Stake are placed by their pairings and board order, not by row.
        """
        staked = defaultdict(list)
        for pairing in self._state.pairings:
            for player in pairing.players if pairing.stake else ():
                staked[player].append(pairing)

        def place_of(game: Game | Pairing) -> int | None:
            """Which of its players' pairings has its stake, counting from 1."""
            theirs = staked[game.players[0]]
            stakes = [each.stake for each in theirs if set(game.players) <= set(each.players)]
            return stakes.index(game.stake) + 1 if game.stake in stakes else None

        def lowest_labels(game: Game | Pairing) -> Iterator[str]:
            return (_label(game.players, number, place_of(game) or 1) for number in count(1))

        places = {game: place_of(game) for game in self.games}
        on_board = self._inputs.board.places
        games = sorted(
            places,
            key=lambda g: (not places[g], on_board.get(g.stake or "", -1), g.declines_a_stake),
        )
        games += self.late  # last, so that they move no die of the turn's own games
        played = {g: game_occasion("game", g.players, g.rows, g.winners, g.stake) for g in games}
        unplayed = {
            pairing_occasion("game", pairing.players, place, pairing.stake): pairing
            for place, pairing in self.unreported.items()
        }
        occasions.meet([*played.values(), *unplayed])

        for game, occasion in played.items():
            number, place = min(row.dice_number for row in game.rows), places.get(game) or 1
            choices: Iterator[str] = (_label(game.players, number, each) for each in count(place))
            if occasions.key_is_public:  # so the Game number must not choose the dice
                choices = lowest_labels(game)
            game.dice_label = occasions.name(occasion, choices)
        return [occasions.name(each, lowest_labels(pairing)) for each, pairing in unplayed.items()]

    def _unplayed_game(self, pairing: Pairing, winners: tuple[PlayerId, ...], label: str) -> Game:
        stake = pairing.stake or self._stake_of_live_challenge(pairing)
        return Game(pairing.players, winners, stake, pairing=pairing, dice_label=label)

    def _stake_of_live_challenge(self, pairing: Pairing) -> Tile | None:
        """C10: the Stake in the challenge's own row. Each row serves one challenge."""
        if self._inputs.settings.has_live_challenges and self._inputs.revision != 1:
            for place, (row, *_) in enumerate(self.fixtures):
                if set(row.players) == set(pairing.players):
                    del self.fixtures[place]
                    return row.played_for
        return None

    def _row_faults(self, row: ConquestReport) -> Iterator[Problem]:
        yield from super()._row_faults(row)
        if len(set(map(self._roster.team_of, row.players))) < 2 <= len(set(row.players)):
            names = self._roster.listed(row.players)
            message = f"{names} are allies, but a game needs two sides (C5)."
            yield row.source.error("opponent", message, "Mend the names, or delete the row.")

    def _to_agree_on(self, row: ConquestReport) -> dict[str, object]:
        """Dice agree roll by roll, so that 3 4 is the same as 4 3 only within one roll."""
        settings = self._inputs.settings
        faces, dice = row.dice if settings.table_dice else (), settings.dice_count
        rolls = tuple(tuple(sorted(faces[at : at + dice])) for at in range(0, len(faces), dice))
        own = {"massacre": row.massacre, "conceded": row.conceded, "dice": rolls or None}
        return super()._to_agree_on(row) | own

    def _game_faults(
        self, rows: Sequence[ConquestReport], result: Result | None
    ) -> Iterator[Problem]:
        yield from super()._game_faults(rows, result)
        if len(rows) > 1:
            yield from self._figures_at_odds(rows)
        scored = [row for row in rows if row.scores != (None, None)]
        is_a_win = result and result.winners and self._inputs.asks
        paid = (row for row in self._inputs.of(Earning) if row.is_in_force(self._state.turn))
        if scored and is_a_win and not scored_teams(rows) and any(row.margin for row in paid):
            yield from errors_on(
                rows,
                "score" if scored[0].score is None else "opponent_score",
                "This win has only one score, but Earnings pays by the margin (R4).",
                "Type both under Score, the Player's first, as 45 to 20; or clear the one score.",
            )

    def _figures_at_odds(self, rows: Sequence[ConquestReport]) -> Iterator[Problem]:
        """C20: errors if two reports of one game give a player different figures for a tally."""
        titles = dict.fromkeys(t for row in rows for t, _ in (*row.tallies, *row.opponent_tallies))
        for title, player in product(titles, rows[0].players):
            figures = {row.figure(player, title) for row in rows} - {None}
            if len(figures) > 1:
                message = (
                    f"The reports of this game give {self._roster.name(player)} different figures "
                    f"for {title}: {listed(sorted(figure or 0 for figure in figures))} (C20)."
                )
                for row in rows:
                    field = tally_field(title, is_opponents=player not in row.player)
                    yield row.source.error(field, message, "Make them agree, or clear one.")
                return

    def _match_stakes(self) -> None:
        """C6: the first game with a pairing's stake, and two of its players, reports it."""
        waiting = {pairing.stake: place for place, pairing in self.unreported.items()}
        for game in self.games:
            paired = self.unreported[waiting[game.stake]].players if game.stake in waiting else ()
            if len(set(paired) & set(game.players)) >= 2:
                self.pairings[game] = self.unreported.pop(waiting.pop(game.stake))

    def _within(self, limit: int) -> Iterator[Game]:
        """C5: all but the unpaired games that take someone past Most games."""
        unpaired: Counter[PlayerId] = Counter()
        kind = "unpaired game" if self._state.method.is_paired else "game"
        for game in self.games:
            players = () if game.pairing else game.players
            if over := [player for player in players if unpaired[player] == limit]:
                self._refuse(game, over, f"{counted(limit, kind)} a turn (C5)", "Most games")
            else:
                unpaired.update(players)
                yield game


def _label(players: Sequence[PlayerId], number: int, place: int) -> str:
    return f"{' v '.join(sorted(players))}, game {number}.{place}"
