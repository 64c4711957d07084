"""What `simulate` counts and advises in Joura and Conquest alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.games import highest
from rules.territory.draft import is_typed
from rules.territory.state import TerritoryInputs, TerritoryState
from sheets_sync.drawing.blocks import Block
from sheets_sync.rulesets.forecast import Chance, Figures, Forecast, Observation, Sample

_EARLY_TURN = 2

# Advice is given beyond these. A new Joura workbook scores about -0.05, 0.45 and 0.7.
_LOPSIDED = 0.15  # more than an even share
_OFTEN_LANDLESS = 0.55
_SNOWBALL = 0.8
_UNFAIR_SEATS = 1.5  # the best seat's chance, over the worst's
_SELDOM_PLAYING = 0.5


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
        races = {"side": (early.scores, end.winners), "general": (early.tiles, end.best_generals)}
        for who, (counts, winners) in races.items():
            # A shared lead is no lead, and a shared win does not keep one.
            if len(leaders := highest(counts)) == 1:
                yield from (("leads", who), ("keeps the lead", who, leaders == winners))
    for seat, (player, home) in enumerate(end.first_picks.items(), 1):
        has_won = end.winners == (roster.side_of[player],)
        yield from (("seat", seat), ("home", seat, home), ("seat wins", seat, has_won))
    games = Counter((g.turn, player) for g in end.games if not g.unplayed for player in g.players)
    for state in (state for state in states[:-1] if state.is_running):
        for player in roster.active(state, state.turn):
            yield "games", state.turn, games[state.turn, player]


class TerritoryForecast:
    """The figures of a sample. Each subject adds its own table, JSON and advice."""

    def __init__(self, sample: Sample, state: TerritoryState, inputs: TerritoryInputs) -> None:
        self._sample, self._state, self._inputs = sample, state, inputs
        self._wins = {side: sample.chance(("wins", side)) for side in inputs.roster.sides}

    def forecast(
        self, assumptions: list[str], games: int | None, remedies: Remedies, own_figures: Figures
    ) -> Forecast:
        """What the sample shows. Each player is meant to play `games` a turn, if the rules say."""
        forecast = Forecast(assumptions, [], {"games": games}, [])
        self._sides(forecast, remedies)
        is_lopsided = bool(forecast.advice)
        self._generals(forecast)
        self._seats(forecast)

        chance, after = self._sample.chance, f"after turn {_EARLY_TURN}"
        landless = chance("someone landless")
        if landless.share > _OFTEN_LANDLESS and not self._inputs.settings.shares_land:
            give_back = 'To bring someone back, add a "give tile" row on Adjustments.'
            slow_down = f"{remedies.slower_conquest} {give_back}"
            remedy = remedies.more_land if self._state.phase == "setup" else slow_down
            advice = f"Someone ends up landless in {landless.percent} of campaigns. {remedy}"
            forecast.advice.append(advice)
        side, general = (
            chance(("keeps the lead", who, True), given=("leads", who))
            for who in ("side", "general")
        )
        if side.share > _SNOWBALL and self._state.turn <= _EARLY_TURN and not is_lopsided:
            forecast.advice.append(
                f"The side that leads {after} goes on to win {side.percent} of the time. Raise "
                "Turns on Settings, to leave time for a comeback."
            )
        self._games(forecast, remedies)
        figures = {
            "tie": ("The sides tie", chance("tie")),
            "shared_best_general": ("Best general is shared", chance("best is shared")),
            "someone_landless": ("Someone ends up landless", landless),
            "leading_side_wins": (f"The side that leads {after} wins", side),
            "leading_general_wins": (f"The general who leads {after} is best", general),
        }
        forecast.add_figures({**figures, **own_figures}, "A leader must lead alone, and win alone.")
        return forecast

    def _sides(self, forecast: Forecast, remedies: Remedies) -> None:
        roster, even_share = self._inputs.roster, 1 / len(self._wins)
        named = {roster.side_name(side): wins for side, wins in self._wins.items()}
        forecast.report["sides"] = {name: wins.as_json() for name, wins in named.items()}
        if roster.has_teams:
            rows = [(name, str(wins)) for name, wins in named.items()]
            forecast.tables.append(Block("Sides", (), ("Side", "Wins outright"), rows))

        favourite, wins = max(self._wins.items(), key=lambda each: each[1])
        if wins.share <= even_share + _LOPSIDED or wins.low <= even_share:
            return
        sizes = Counter(player.side for player in roster if player.plays_in(1))
        remedy = remedies.favoured
        if self._state.phase != "setup":
            remedy = (
                'For a closer finish, add "give tile" rows on Adjustments. A higher Bonus percent '
                "per tile on Settings should help at the table, but even games cannot show that."
            )
        elif is_typed(self._inputs):
            remedy = "Share the Owners on Board more evenly between the sides."
        elif len(sizes) * sizes[favourite] > sizes.total():
            remedy = (
                "It has more players, so it drafts more tiles. Even up Side on Players, or fill "
                "in Owner on Board so that the sides start with as much each."
            )
        name = roster.side_name(favourite)
        forecast.advice.append(f"{name} wins {wins.percent} of the time. {remedy}")

    def _generals(self, forecast: Forecast) -> None:
        roster, last_turn = self._inputs.roster, max(self._inputs.settings.turns, self._state.turn)
        rows, best, landless = [], {}, {}
        for player in (player for player in roster if player.plays_in(last_turn)):
            is_best, has_none = (self._sample.chance((f, player.id)) for f in ("best", "landless"))
            best[player.name], landless[player.name] = is_best.as_json(), has_none.as_json()
            side = roster.side_name(player.side) if roster.has_teams else self._wins[player.side]
            rows.append((player.name, str(side), str(is_best), str(has_none)))
        forecast.report.update(best_general=best, landless=landless)
        note = "The best general is whoever ends with most tiles. A shared title counts for each."
        second = "Side" if roster.has_teams else "Wins outright"
        header = "Player", second, "Best general", "Ends landless"
        forecast.tables.append(Block("Generals", [note], header, rows))

    def _seats(self, forecast: Forecast) -> None:
        """Once the draft is over, the seats are known, and say nothing that the sides do not."""
        sample, seats, rows = self._sample, {}, []
        report = forecast.report["seats"] = {}
        for seat in range(1, len(self._inputs.roster.side_of) + 1):
            if self._state.phase == "setup" and sample.facts["seat", seat]:
                wins = seats[seat] = sample.chance(("seat wins", seat, True), given=("seat", seat))
                home = sample.certain(("home", seat), self._inputs.tiles)
                report[str(seat)] = {"tile": home, "wins": wins.as_json()}
                rows.append((seat, home or "varies", str(wins)))
        if not seats:
            return
        note = "Seat 1 picks first in the draft. The dice decide who gets which seat."
        header = "Seat", "First tile", "Its side wins outright"
        forecast.tables.append(Block("Seats", [note], header, rows))
        best = max(seats, key=lambda seat: seats[seat].low)
        worst = min(seats, key=lambda seat: seats[seat].high)
        if seats[best].low > _UNFAIR_SEATS * seats[worst].high:
            forecast.advice.append(
                f"The seats are unfair: seat {best} of the draft wins {seats[best].percent} of the "
                f"time, but seat {worst} only {seats[worst].percent}. Spread the best tiles more "
                "evenly, or fill in Owner on Board. If each player picks several tiles, try "
                "setting Draft to snake."
            )

    def _games(self, forecast: Forecast, remedies: Remedies) -> None:
        by_turn: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for fact, times in self._sample.facts.items():
            if isinstance(fact, tuple) and fact[0] == "games":
                by_turn[fact[1]][fact[2]] = times
        turns = {str(turn): _turnout(games) for turn, games in sorted(by_turn.items())}
        playing, _ = overall = _turnout(sum(by_turn.values(), Counter[int]()))
        forecast.report["has_a_game"] = playing.as_json()
        forecast.report["turns"] = {
            turn: {"has_a_game": chance.as_json(), "games_each": round(each, 3)}
            for turn, (chance, each) in turns.items()
        }
        turns["All"] = overall
        rows = [(turn, chance.percent, f"{each:.1f}") for turn, (chance, each) in turns.items()]
        header = "Turn", "Players with a game", "Games each"
        forecast.tables.append(Block("Games", (), header, rows))
        if playing.out_of and playing.share < _SELDOM_PLAYING:
            advice = f"A player has a game in only {playing.percent} of turns. {remedies.idle}"
            forecast.advice.append(advice)


def _turnout(games: Counter[int]) -> tuple[Chance, float]:
    """The chance of a game in a turn, and the average, given how often a player had so many."""
    played = sum(count * times for count, times in games.items())
    return Chance(games.total() - games[0], games.total()), played / max(1, games.total())
