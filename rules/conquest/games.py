"""C5, C6, G6: the games that count in Conquest, and the pairings that they report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from rules.conquest.inputs import (
    ConquestInputs,
    ConquestOrder,
    ConquestReport,
    Earning,
    tally_field,
)
from rules.conquest.state import ConquestState, Fought
from rules.events import Fact
from rules.games import Agreements, not_yet_played, notes_of, results, winner_did_not_play
from rules.inputs import Roster
from rules.occasions import Occasions, game_occasion, pairing_occasion
from rules.problems import Problem
from rules.reports import Result, by_game, errors_on, scored_teams, with_allies
from rules.rows import DRAW, PASS, PlayerId, Tile
from rules.territory.pairings import challenges_reported, to_be_settled
from rules.territory.state import Pairing
from rules.words import counted, listed


class Game(Fact, frozen=False):
    """A game that counts, with the rows that report it. One of G6's has none."""

    players: tuple[PlayerId, ...]
    winners: tuple[PlayerId, ...]
    """The first winner first. Empty for a draw."""
    stake: Tile | None
    """One that the winner is left to choose is none."""
    margin: float = 0
    rows: Sequence[ConquestReport] = ()
    pairing: Pairing | None = None
    dice_label: str = ""
    """D1: what tells this game's rolls from those of the turn's other games."""

    @property
    def losers(self) -> tuple[PlayerId, ...]:
        return tuple(p for p in self.players if p not in self.winners) if self.winners else ()

    @property
    def is_for_a_paired_stake(self) -> bool:
        """G9: a late game is unpaired, but keeps the stake of the pairing that it had."""
        late = self.rows[0].late if self.rows else None
        if late:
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
        others = self.losers or self.players
        result = turn, self.winners, others, self.stake, self.margin
        return Fought(*result, unplayed=not self.rows, notes=notes_of(self.rows))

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


class ReportedGames:
    """The open turn's games so far, held against its pairings."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs) -> None:
        self._state, self._inputs = state, inputs
        self.problems: list[Problem] = []
        self._without_result: list[ConquestReport] = []
        self._staked: defaultdict[PlayerId, list[Pairing]] = defaultdict(list)
        for pairing in state.pairings:
            for player in pairing.players if pairing.stake else ():
                self._staked[player].append(pairing)

        late = [replace(row, stake=row.stake or row.late.stake) for row in inputs.late]
        self.late = list(self._played(late, ()))
        """G9: they report no pairing, and have been held against their own turn's limit."""
        games = list(self._played(inputs.of(ConquestReport), state.pairings))
        self._fixtures = list(by_game(self._without_result))
        reported = self._match(games)
        self.games = list(self._within_the_limit(games))
        """In row order."""
        self._unreported = {
            place: pairing
            for place, pairing in enumerate(state.pairings)
            if pairing.is_a_game and place not in reported
        }
        self.unreported = list(self._unreported.values())

    def not_yet_played(self) -> Iterator[Problem]:
        settled = to_be_settled(self.unreported, self._state, self._inputs)
        return not_yet_played(self._without_result, self._inputs.roster, settled)

    def label_for_dice(self, occasions: Occasions) -> list[str]:
        """D1: give each game its label, and return those of the unreported pairings.

        A new label has the players, a Game number and a place, but never the Stake. Games that
        differ only in Stake are placed by their pairings and board order, not by row order.
        """
        places = {game: self._place(game.players, game.stake) for game in self.games}
        on_board = self._inputs.board.places
        games = sorted(
            places,
            key=lambda g: (not places[g], on_board.get(g.stake or "", -1), g.declines_a_stake),
        )
        games += self.late  # last, so that they move no die of the turn's own games
        played = [game_occasion("game", g.players, g.rows, g.winners, g.stake) for g in games]
        unplayed = [
            pairing_occasion("game", pairing.players, place, pairing.stake)
            for place, pairing in self._unreported.items()
        ]
        occasions.meet([*played, *unplayed])

        for game, occasion in zip(games, played, strict=True):
            number, place = min(row.dice_number for row in game.rows), places.get(game) or 1
            choices: Iterator[str] = (_label(game.players, number, each) for each in count(place))
            if occasions.key_is_public:  # so the Game number must not choose the dice
                choices = self._lowest_labels(game.players, game.stake)
            game.dice_label = occasions.name(occasion, choices)
        return [
            occasions.name(occasion, self._lowest_labels(pairing.players, pairing.stake))
            for pairing, occasion in zip(self.unreported, unplayed, strict=True)
        ]

    def unplayed_game(self, pairing: Pairing, winner: PlayerId, dice_label: str) -> Game:
        """G6: the game that an unreported pairing counts as. The winner may be DRAW."""
        players, roster = pairing.players, self._inputs.roster
        winners = () if winner == DRAW else with_allies([winner], players, roster)
        stake = pairing.stake or self._stake_of_live_challenge(pairing)
        return Game(players, winners, stake, pairing=pairing, dice_label=dice_label)

    def _stake_of_live_challenge(self, pairing: Pairing) -> Tile | None:
        """C10: the Stake in the challenge's own row. Each row serves one challenge."""
        if not self._inputs.settings.has_live_challenges or self._inputs.revision == 1:
            return None
        theirs = (rows for rows in self._fixtures if set(rows[0].players) == set(pairing.players))
        rows = next(theirs, None)
        if not rows:
            return None
        self._fixtures.remove(rows)
        return rows[0].played_for

    def _place(self, players: Sequence[PlayerId], stake: Tile | None) -> int | None:
        """Which of these players' pairings has this stake, counting from 1."""
        stakes = [p.stake for p in self._staked[players[0]] if set(players) <= set(p.players)]
        return stakes.index(stake) + 1 if stake in stakes else None

    def _played(
        self, reports: Sequence[ConquestReport], pairings: Sequence[Pairing]
    ) -> Iterator[Game]:
        """G1, C5: the games that have a result."""
        roster, settings = self._inputs.roster, self._inputs.settings
        agreements: Agreements[ConquestReport] = {
            "massacre": lambda row: row.massacre,
            "conceded": lambda row: row.conceded,
        }
        if settings.table_dice:
            agreements = {
                **agreements,
                "dice": lambda row: _rolls_in(row.dice, settings.dice_count) or None,
            }
        decided, problems = results(
            reports, self._state, self._inputs, agreements, _row_faults, pairings
        )
        self.problems += problems
        for rows, result in decided:
            if errors := [*_figures_at_odds(rows, roster), *self._half_a_margin(rows, result)]:
                self.problems += errors
            elif result is None:
                self._without_result += rows
            else:
                yield Game(rows[0].players, result.winners, rows[0].played_for, result.margin, rows)

    def _half_a_margin(
        self, rows: Sequence[ConquestReport], result: Result | None
    ) -> list[Problem]:
        """R4: errors for a win with one score, where win by is paid."""
        scored = [row for row in rows if row.scores != (None, None)]
        if not (scored and result and result.winners and self._inputs.asks) or scored_teams(rows):
            return []
        earnings = self._inputs.of(Earning)
        if not any(row.margin and row.is_in_force(self._state.turn) for row in earnings):
            return []
        field = "score" if scored[0].score is None else "opponent_score"
        message = "This win has only one score, but Earnings pays by the margin (R4)."
        remedy = "Type both under Score, the Player's first, as 45 to 20; or clear the one score."
        return errors_on(rows, field, message, remedy)

    def _match(self, games: Sequence[Game]) -> set[int | None]:
        """Give each pairing to the first game that reports it. Returns those pairings' places."""
        pairings = self._state.pairings
        if self._state.method.has_challenges:
            places = challenges_reported(pairings, (game.players for game in games))
        else:
            waiting = {pairing.stake: place for place, pairing in enumerate(pairings)}
            places = []
            for game in games:
                paired = pairings[waiting[game.stake]].players if game.stake in waiting else ()
                reports_it = len(set(paired).intersection(game.players)) >= 2
                places.append(waiting.pop(game.stake) if reports_it else None)
        for game, place in zip(games, places, strict=True):
            game.pairing = None if place is None else pairings[place]
        return set(places)

    def _within_the_limit(self, games: Sequence[Game]) -> Iterator[Game]:
        """C5: all but the unpaired games that take someone past Most games."""
        limit, unpaired = self._inputs.settings.most_games, Counter[PlayerId]()
        for game in games:
            counts = () if game.pairing or limit is None else game.players
            over = [player for player in counts if unpaired[player] == limit]
            if not over:
                unpaired.update(counts)
                yield game
                continue
            kind = "unpaired game" if self._state.method.is_paired else "game"
            self.problems += errors_on(
                game.rows,
                game.rows[0].column_of(over[0]),
                f"This game takes {self._inputs.roster.listed(over)} over the limit of "
                f"{counted(limit or 0, kind)} a turn (C5).",
                "Mend its Turn, delete the row, or raise Most games on Settings.",
            )

    def _lowest_labels(self, players: Sequence[PlayerId], stake: Tile | None) -> Iterator[str]:
        """The labels that a game would have as Game 1, Game 2 and so on."""
        place = self._place(players, stake) or 1
        return (_label(players, number, place) for number in count(1))


def _label(players: Sequence[PlayerId], number: int, place: int) -> str:
    return f"{' v '.join(sorted(players))}, game {number}.{place}"


def _rolls_in(faces: Sequence[int], dice: int) -> tuple[tuple[int, ...], ...]:
    """The faces roll by roll, so that 3 4 is the same as 4 3 only within one roll."""
    return tuple(tuple(sorted(faces[start : start + dice])) for start in range(0, len(faces), dice))


def _row_faults(row: ConquestReport, roster: Roster) -> Iterator[Problem]:
    """What is wrong with one row, whatever other rows say."""
    twice = [player for player in row.players if row.players.count(player) > 1]
    strangers = [winner for winner in row.winner if winner not in row.players]
    if twice:
        message = f"{roster.name(twice[0])} is named twice in this game."
        yield row.source.error("opponent", message, "Name each player once.")
    elif strangers and not row.is_a_draw:
        yield winner_did_not_play(row, strangers[0], roster)
    elif len({roster.side_of[player] for player in row.players}) < 2:
        message = f"{roster.listed(row.players)} are allies, but a game needs two sides (C5)."
        yield row.source.error("opponent", message, "Mend the names, or delete the row.")


def _figures_at_odds(rows: Sequence[ConquestReport], roster: Roster) -> Iterator[Problem]:
    """C20: errors if two reports of one game give a player different figures for a tally."""
    titles = dict.fromkeys(t for row in rows for t, _ in (*row.tallies, *row.opponent_tallies))
    for title in titles if len(rows) > 1 else {}:
        for player in rows[0].players:
            figures = {row.figure(player, title) for row in rows} - {None}
            if len(figures) > 1:
                message = (
                    f"The reports of this game give {roster.name(player)} different figures for "
                    f"{title}: {listed(sorted(figure or 0 for figure in figures))} (C20)."
                )
                for row in rows:
                    field = tally_field(title, is_opponents=player not in row.player)
                    yield row.source.error(field, message, "Make them agree, or clear one.")
                return
