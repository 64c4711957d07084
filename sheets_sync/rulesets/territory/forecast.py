"""What `simulate` counts and advises in Joura and Conquest alike."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rules.games import highest
from rules.territory.draft import is_typed
from rules.territory.state import TerritoryInputs, TerritoryState
from sheets_sync.drawing.blocks import Block
from sheets_sync.rulesets.forecast import Chance, Forecast, Observation, Sample

_EARLY_TURN = 2

# Advice is given beyond these. A new Joura workbook scores about -0.05, 0.45 and 0.7.
_LOPSIDED = 0.15  # more than an even share
_OFTEN_LANDLESS = 0.55
_SNOWBALL = 0.8
_UNFAIR_SEATS = 1.5  # the best seat's chance, over the worst's
_SELDOM_PLAYING = 0.5

Figures = Mapping[str, tuple[str, Chance]]
"""By its key in the JSON, each figure with its label."""


class Remedies(NamedTuple):
    """A rule set's own part of the advice: what to change when a figure is bad."""

    more_land: str
    """Before set-up."""
    slower_conquest: str
    favoured: str
    """When neither the sides' sizes nor the Owners explain it."""
    idle: str


def observe(states: Sequence[TerritoryState], inputs: TerritoryInputs) -> Iterator[Observation]:
    end, roster = states[-1], inputs.roster
    yield ("wins", end.winners[0]) if len(end.winners) == 1 else "tie"
    yield from (("best", general) for general in end.best_generals)
    if len(end.best_generals) > 1:
        yield "best is shared"
    tiles = end.tile_counts()
    if landless := [player for player in roster.active(end, end.turn) if not tiles[player]]:
        yield "someone landless"
        yield from (("landless", player) for player in landless)
    if end.turn > _EARLY_TURN:
        early = end.tallies[_EARLY_TURN]
        yield from _early_lead("side", early.scores, end.winners)
        yield from _early_lead("general", early.tiles, end.best_generals)
    for seat, (player, home) in enumerate(end.first_picks.items(), 1):
        yield from (("seat", seat), ("seat", seat, home))
        if end.winners == (roster.side_of[player],):
            yield "seat wins", seat
    yield from _turnout(states, inputs)


def _early_lead(
    who: str, counts: Mapping[str, int], winners: tuple[str, ...]
) -> Iterator[Observation]:
    """A shared lead is no lead, and a shared win does not keep one."""
    if len(leaders := highest(counts)) == 1:
        yield who, "leads"
        if leaders == winners:
            yield who, "keeps the lead"


def _turnout(states: Sequence[TerritoryState], inputs: TerritoryInputs) -> Iterator[Observation]:
    """For each turn from today's on, and each of its players, how many games they had."""
    played = (game for game in states[-1].games if not game.unplayed)
    games = Counter((game.turn, player) for game in played for player in game.players)
    for state in (state for state in states[:-1] if state.is_running):
        for player in inputs.roster.active(state, state.turn):
            yield "games", state.turn, games[state.turn, player]


class TerritoryForecast:
    """The figures of a sample, as tables, JSON and advice."""

    def __init__(self, sample: Sample, state: TerritoryState, inputs: TerritoryInputs) -> None:
        self._sample, self._state, self._inputs = sample, state, inputs
        last_turn = max(inputs.settings.turns, state.turn)
        self._generals = [player for player in inputs.roster if player.plays_in(last_turn)]
        self._wins = {side: sample.chance(("wins", side)) for side in inputs.roster.sides}
        # Once the draft is over, the seats are known, and say nothing that the sides do not.
        seats = range(1, len(inputs.roster.side_of) + 1) if state.phase == "setup" else ()
        self._seats = {
            seat: sample.chance(("seat wins", seat), given=("seat", seat))
            for seat in seats
            if sample.facts["seat", seat]
        }
        self._games_by_turn: dict[int, Counter[int]] = {}
        for fact, times in sample.facts.items():
            if isinstance(fact, tuple) and fact[0] == "games":
                self._games_by_turn.setdefault(fact[1], Counter())[fact[2]] = times
        self._all_games = sum(self._games_by_turn.values(), Counter[int]())

    def forecast(
        self, assumptions: list[str], games: int | None, remedies: Remedies, own_figures: Figures
    ) -> Forecast:
        """What the simulated campaigns show.

        `games` is what each player is meant to play in a turn, if the rules say.
        """
        figures = {**self._figures(), **own_figures}
        overall = [(label, str(chance)) for label, chance in figures.values()]
        tables = [
            *self._tables(),
            Block("How it goes", ["A leader must lead alone, and win alone."], rows=overall),
        ]
        report = {"games": games, **self._report()}
        report |= {key: chance.as_json() for key, (_, chance) in figures.items()}
        return Forecast(assumptions, tables, report, list(self._advice(remedies)))

    def _figures(self) -> Figures:
        chance, after = self._sample.chance, f"after turn {_EARLY_TURN}"
        return {
            "tie": ("The sides tie", chance("tie")),
            "shared_best_general": ("Best general is shared", chance("best is shared")),
            "someone_landless": ("Someone ends up landless", chance("someone landless")),
            "leading_side_wins": (f"The side that leads {after} wins", self._keeps_lead("side")),
            "leading_general_wins": (
                f"The general who leads {after} is best",
                self._keeps_lead("general"),
            ),
        }

    def _keeps_lead(self, who: str) -> Chance:
        return self._sample.chance((who, "keeps the lead"), given=(who, "leads"))

    def _by_general(self, fact: str) -> dict[str, Chance]:
        return {player.name: self._sample.chance((fact, player.id)) for player in self._generals}

    def _home_of(self, seat: int) -> str | None:
        """The seat's first tile, if that is the same in every run."""
        facts = self._sample.facts
        always = facts["seat", seat]
        return next((t for t in self._inputs.tiles if facts["seat", seat, t] == always), None)

    def _tables(self) -> Iterator[Block]:
        roster, has_teams = self._inputs.roster, self._inputs.roster.has_teams
        best, landless = self._by_general("best"), self._by_general("landless")
        if has_teams:
            rows = [(roster.side_name(side), str(wins)) for side, wins in self._wins.items()]
            yield Block("Sides", (), ("Side", "Wins outright"), rows)
        yield Block(
            "Generals",
            ["The best general is whoever ends with most tiles. A shared title counts for each."],
            ("Player", "Side" if has_teams else "Wins outright", "Best general", "Ends landless"),
            [
                (
                    player.name,
                    roster.side_name(player.side) if has_teams else str(self._wins[player.side]),
                    str(best[player.name]),
                    str(landless[player.name]),
                )
                for player in self._generals
            ],
        )
        if self._seats:
            note = "Seat 1 picks first in the draft. The dice decide who gets which seat."
            seats = [(n, self._home_of(n) or "varies", str(c)) for n, c in self._seats.items()]
            yield Block("Seats", [note], ("Seat", "First tile", "Its side wins outright"), seats)
        turns = [(str(turn), games) for turn, games in sorted(self._games_by_turn.items())]
        yield Block(
            "Games",
            (),
            ("Turn", "Players with a game", "Games each"),
            [
                (turn, _has_a_game(games).percent, f"{_average(games):.1f}")
                for turn, games in (*turns, ("All", self._all_games))
            ],
        )

    def _report(self) -> dict[str, Any]:
        side_name = self._inputs.roster.side_name
        return {
            "sides": {side_name(side): wins.as_json() for side, wins in self._wins.items()},
            "best_general": {name: c.as_json() for name, c in self._by_general("best").items()},
            "landless": {name: c.as_json() for name, c in self._by_general("landless").items()},
            "seats": {
                str(seat): {"tile": self._home_of(seat), "wins": wins.as_json()}
                for seat, wins in self._seats.items()
            },
            "has_a_game": _has_a_game(self._all_games).as_json(),
            "turns": {
                str(turn): {
                    "has_a_game": _has_a_game(games).as_json(),
                    "games_each": round(_average(games), 3),
                }
                for turn, games in sorted(self._games_by_turn.items())
            },
        }

    def _advice(self, remedies: Remedies) -> Iterator[str]:
        state, even_share = self._state, 1 / len(self._wins)
        favourite = max(self._wins, key=self._wins.__getitem__)
        wins, name = self._wins[favourite], self._inputs.roster.side_name(favourite)
        is_lopsided = wins.share > even_share + _LOPSIDED and wins.low > even_share
        if is_lopsided:
            yield f"{name} wins {wins.percent} of the time. {self._to_even(favourite, remedies)}"
        yield from self._about_seats()

        landless = self._sample.chance("someone landless")
        if landless.share > _OFTEN_LANDLESS and not self._inputs.settings.shares_land:
            give_back = 'To bring someone back, add a "give tile" row on Adjustments.'
            slow_down = f"{remedies.slower_conquest} {give_back}"
            remedy = remedies.more_land if state.phase == "setup" else slow_down
            yield f"Someone ends up landless in {landless.percent} of campaigns. {remedy}"

        holds = self._keeps_lead("side")
        if holds.share > _SNOWBALL and state.turn <= _EARLY_TURN and not is_lopsided:
            yield (
                f"The side that leads after turn {_EARLY_TURN} goes on to win {holds.percent} of "
                "the time. Raise Turns on Settings, to leave time for a comeback."
            )

        playing = _has_a_game(self._all_games)
        if playing.out_of and playing.share < _SELDOM_PLAYING:
            yield f"A player has a game in only {playing.percent} of turns. {remedies.idle}"

    def _about_seats(self) -> Iterator[str]:
        seats = self._seats
        if seats:
            best = max(seats, key=lambda seat: seats[seat].low)
            worst = min(seats, key=lambda seat: seats[seat].high)
            if seats[best].low > _UNFAIR_SEATS * seats[worst].high:
                yield (
                    f"The seats are unfair: seat {best} of the draft wins {seats[best].percent} "
                    f"of the time, but seat {worst} only {seats[worst].percent}. Spread the best "
                    "tiles more evenly, or fill in Owner on Board. If each player picks several "
                    "tiles, try setting Draft to snake."
                )

    def _to_even(self, favourite: str, remedies: Remedies) -> str:
        if self._state.phase != "setup":
            return (
                'For a closer finish, add "give tile" rows on Adjustments. A higher Bonus percent '
                "per tile on Settings should help at the table, but even games cannot show that."
            )
        if is_typed(self._inputs):
            return "Share the Owners on Board more evenly between the sides."
        sizes = Counter(player.side for player in self._inputs.roster if player.plays_in(1))
        if len(sizes) * sizes[favourite] > sizes.total():
            return (
                "It has more players, so it drafts more tiles. Even up Side on Players, or fill "
                "in Owner on Board so that the sides start with as much each."
            )
        return remedies.favoured


def _has_a_game(games: Counter[int]) -> Chance:
    """The chance that a player has a game in a turn.

    `games` says how often a player had so many games in a turn.
    """
    return Chance(games.total() - games[0], games.total())


def _average(games: Counter[int]) -> float:
    return sum(count * times for count, times in games.items()) / max(1, games.total())
