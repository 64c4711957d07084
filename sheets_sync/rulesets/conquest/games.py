"""C4–C7: the order, pairings, army sizes and results."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rules.conquest.games import Game
from rules.conquest.inputs import (
    ARMY_POINTS,
    ATTACKS,
    CAPITAL,
    CHALLENGES,
    MARCHES,
    METHODS_BY_NAME,
    SCORE_TALLY,
    ConquestReport,
)
from rules.conquest.pairings import Armies, Paired, Size
from rules.conquest.play import OpenTurn
from rules.conquest.roll_tables import missions_in
from rules.conquest.state import ConquestState
from rules.conquest.tables import Earning, Terrain
from rules.events import Event
from rules.rows import PlayerId, Tile
from rules.territory.state import Pairing
from rules.words import grouped
from sheets_sync.books.table import Value
from sheets_sync.rulesets.conquest.earnings import earning_sentences
from sheets_sync.rulesets.conquest.mechanism import POINTS, Mechanism, Schema, Turn, pairs_by
from sheets_sync.rulesets.facts import Wording, log_only, wording_of
from sheets_sync.rulesets.news import Fixture, Happening, result_told
from sheets_sync.rulesets.territory import rulebook as shared
from sheets_sync.rulesets.territory.news import TerritoryNarrator
from sheets_sync.rulesets.territory.tabs import CHALLENGE_NEXT, ROLLS
from sheets_sync.rulesets.territory.views import challenge_choice, sizes_in_words
from sheets_sync.rulesets.views import Choice
from sheets_sync.rulesets.wording import place, who
from sheets_sync.schema import common_tabs, kinds, people
from sheets_sync.schema.declarations import Column, Context, Kind, Setting
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, suggestion

_END_AND_MEASURE = re.compile(r"(?P<end>most|highest|fewest|least|lowest)( (?P<of>.+?))??( first)?")
_ORDERS = {ATTACKS: "your Attack next", MARCHES: "a Move to for each banner"}


def _order(value: Value, _: Context) -> str:
    """C4: "most gold". Whether there is such a stock is checked with the rest of the rules."""
    parts = _END_AND_MEASURE.fullmatch(fold(as_text(value)))
    if not parts:
        advice = "Type most or fewest, and then tiles, wins or a stock, such as most gold."
        remedy = suggestion(as_text(value), _ORDER.choices, advice)
        raise Unreadable(f"{quoted(value)} is not understood here.", remedy)
    goes_by = parts["of"] or "tiles"
    goes_by = {"tile": "tiles", "land": "tiles", "win": "wins"}.get(goes_by, goes_by)
    return f"{'most' if parts['end'] in ('most', 'highest') else 'fewest'} {goes_by}"


def _has_scores(context: Context) -> bool:
    return any(row.margin or row.paid_for == SCORE_TALLY for row in context.rows(Earning))


_ORDER = Kind(
    "most or fewest, and tiles, wins or a stock",
    _order,
    ("fewest tiles", "most tiles", "fewest wins", "most wins"),
)
_SHARED = shared.citing({"J2": "C3", "J3": "C4", "J4": "C6", "J5": "C7", "J8": "C9", "J10": "C12"})
_SETTINGS = (
    Setting(
        "Pairings",
        kinds.choice(*METHODS_BY_NAME),
        "How games come about. With free, players arrange their own.",
        "C6",
        is_common=True,
    ),
    *(each._replace(kind=_ORDER) if each.field == "challenge_order" else each for each in _SHARED),
    Setting(
        "Most games",
        kinds.whole_or_blank(0, 100),
        "The most games that a player may have in a turn, beyond their pairings. Blank: no limit.",
        "C5",
    ),
    Setting(
        "Output bonus",
        POINTS,
        "Extra army size for more Output than the enemy: twice for double, thrice for triple.",
        "C7",
    ),
)
RESULTS = common_tabs.results_tab(
    ConquestReport,
    player=people.TEAM,
    opponent=people.TEAM,
    winner=people.winner(has_conceded=True, several=True),
    uses_scores=_has_scores,
)
_OUTPUT = Column("Output", kinds.whole(0, 100_000), "Counts towards the Output bonus.", width=70)
_CHALLENGE_NEXT = CHALLENGE_NEXT._replace(is_used=pairs_by("challenges"))


class Games(Mechanism):
    schema = Schema(_SETTINGS, {"Orders": [_CHALLENGE_NEXT], "Terrain": [_OUTPUT]}, rolls=ROLLS)

    def chapters(self) -> dict[str, Iterable[str]]:
        return {"Games": _games(self.turn), "Army size": _army_size(self.turn)}

    def effects(self, row: Terrain) -> Iterator[str]:
        if row.output and self.settings.output_bonus:
            yield f"Output {row.output}"

    def report(self) -> dict[str, Any]:
        state, sizes = self.state, self.state.army_points
        active = self.roster.active(state, state.turn) if state.is_running else []
        return {"army_points": {self.roster.name(p): sizes[p] for p in active if p in sizes}}

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        if self.turn.next_if(CHALLENGES):
            yield from challenge_choice(self.state, self.inputs, player)

    def orders(self) -> Iterator[str]:
        if self.turn.next_if(CHALLENGES):
            yield "Challenge next: whom you want to play next turn."


def _games(turn: Turn) -> Iterator[str]:
    settings = turn.settings
    yield shared.order(settings)
    if settings.method.has_challenges:
        yield from shared.challenges(settings)
    elif settings.method == ATTACKS:
        yield "Each turn you attack one tile, and play its holder and any other attackers."
        yield "If no enemy holds it or attacks it, you try for it without a game."
        yield (
            "To choose next turn's attack, list tiles under Attack next on Orders, or type "
            "pass. Otherwise one is chosen for you."
        )
    most = settings.most_games
    limit = "as many as you like" if most is None else f"up to {most} a turn"
    if not settings.method.is_paired:
        yield f"Arrange your own games against enemies, {limit}."
    elif most == 0:
        yield "Only paired games count."
    else:
        yield f"Other games against enemies count too, {limit}."
    yield from shared.absence(settings, has_pairings=settings.method.is_paired)
    yield "For a game of three or more, list several names under Player, Opponent or Winner."


def _army_size(turn: Turn) -> Iterator[str]:
    settings = turn.settings
    yield f"Armies are {settings.game_points} points."
    rows = [row for row in turn.earning_rows if row.gives == ARMY_POINTS]
    yield from earning_sentences(rows, turn.roster)
    if bonus := shared.bonus_per_tile(settings):
        yield f"You get {bonus} more for each tile that your land is smaller than your enemy's."
    if settings.output_bonus:
        yield (
            f"You get {settings.output_bonus} points more if your land has more Output than "
            "your enemy's, twice that for double, and three times that for triple."
        )


class ArmySizes:
    """The sizes of any game that could be played in the open turn."""

    def __init__(self, turn: OpenTurn) -> None:
        self._inputs, self._armies = turn.inputs, Armies(turn)
        self._as_issued, settings = turn.state.army_points, turn.settings
        bonuses = settings.bonus_percent_per_tile, settings.bonus_points_per_tile
        self._has_bonuses = any(bonuses) or bool(settings.output_bonus)
        self._are_all_alike = not self._has_bonuses and len(set(self._as_issued.values())) < 2

    def pairing(self, players: Sequence[PlayerId], stake: Tile | None) -> Pairing:
        pairing = self._armies.pair(players[:-1], players[-1], stake).pairing
        points = (size + self._drift(player) for player, size in pairing.sizes.items())
        return replace(pairing, points=tuple(points))

    def with_stake(self, pairing: Pairing, stake: Tile | None) -> Pairing:
        """C18: a challenge with the stake that its players have named, and its Defender points."""
        players = pairing.players
        with_it, without = (self.pairing(players, each).points for each in (stake, pairing.stake))
        points = (
            size + more - less
            for size, more, less in zip(pairing.points, with_it, without, strict=True)
        )
        return replace(pairing, stake=stake, points=tuple(max(0, size) for size in points))

    def against(
        self, player: PlayerId, enemies: Sequence[PlayerId], *, are_all: bool
    ) -> Iterator[str]:
        """Both sizes against each of these enemies, those that are alike sharing a line."""
        own = self._armies.size(player).points + self._drift(player)
        if self._are_all_alike:
            yield f"{sizes_in_words(own, own)}, against anyone."
            return
        alike = grouped(enemies, lambda enemy: self.pairing((player, enemy), None).points)
        for sizes, those in sorted(alike.items()):
            yield f"{sizes_in_words(*sizes)}: {self._inputs.roster.listed(those)}."
        if not are_all:
            yield (
                f"Against anyone else you have {own}{' or more' if self._has_bonuses else ''}. "
                "Put the game on Results with no Winner, and both sizes appear on This turn."
            )

    def _drift(self, player: PlayerId) -> int:
        """What undoes any edit to the rules since the turn opened, when sizes were fixed."""
        today = self._armies.size(player).points
        return self._as_issued.get(player, today) - today


class ConquestNarrator(TerritoryNarrator[ConquestState]):
    """Tells a closing of Conquest."""

    PRIZE = CAPITAL

    def is_prize(self, tile: Tile) -> bool:
        return tile in self.after.capitals or super().is_prize(tile)

    def fixtures(self) -> Iterator[Fixture]:
        missions = missions_in(self.after)
        for at, fixture in enumerate(super().fixtures()):
            yield fixture._replace(mission=missions.get(at, ""))

    def summaries(self) -> Iterator[Happening]:
        yield from super().summaries()
        if not self.before.method.is_paired:
            yield from self.the_idle()

    def outlook(self) -> Iterator[Happening]:
        yield from super().outlook()
        if not self.after.method.is_paired:
            yield self._army_sizes()
        else:
            yield from self.the_unpaired()
        turn = self.after.turn
        settings = self.inputs.at(turn + 1).settings
        if turn < settings.turns and (order := _ORDERS.get(settings.method)):
            yield self.announce(
                f"For next turn, give an order with {order}, and {turn} under Turn."
            )

    def _army_sizes(self) -> Happening:
        sizes, settings = self.after.army_points, self.inputs.at(self.after.turn).settings
        percent, points = settings.bonus_percent_per_tile, settings.bonus_points_per_tile
        lead, bonuses = "Arrange your own games, against any enemy.", ""
        if extra := settings.game_points * percent / 100 + points:
            bonuses += f" Whoever has less land adds {extra:g} for each tile of difference."
        if output := settings.output_bonus:
            more = f"{2 * output} if it is double, and {3 * output} if triple"
            bonuses += f" The higher Output adds {output}: {more}."
        armies = f"Points: {', '.join(f'{who(player)} {size}' for player, size in sizes.items())}."
        if len(set(sizes.values())) == 1:
            armies = f"Armies have {next(iter(sizes.values()))} points."
        own = {p: f"{lead} Your army has {size} points.{bonuses}" for p, size in sizes.items()}
        return self.announce(f"{lead} {armies}{bonuses}", own)


@wording_of.register
def _game(game: Game, event: Event) -> Wording:
    margin = f" by {game.margin:g}" if game.margin else ""
    stake = f", with {place(game.stake)} at stake" if game.stake else ""
    return result_told(game, margin + stake, is_unplayed=not game.rows)


@wording_of.register
def _paired(fact: Paired, event: Event) -> Wording:
    pairing = fact.pairing
    challenger, stake = who(pairing.challenger), place(pairing.stake or "")
    if not pairing.is_a_game:
        company = f", along with {who(*event.players[1:])}" if event.players[1:] else ""
        return log_only(f"{challenger} attacks {stake} unopposed{company}, so there is no game.")

    defender = who(pairing.defender) if pairing.defender else ""
    if not pairing.stake:
        game = f"{challenger} challenges {defender}"
    elif pairing.others:
        game = f"{who(pairing.challenger, *pairing.others)} fight for {stake}"
        game += f", which {defender} defends" if defender else ""
    else:
        game = f"{challenger} attacks {stake}, which {defender} defends"
    if not any(size.parts for size in fact.sizes.values()):
        return log_only(f"{game}: {pairing.points[0]} points each.")
    sizes = (f"{who(player)} {_size_in_words(size)}" for player, size in fact.sizes.items())
    return log_only(f"{game}. Points: {'; '.join(sizes)}.")


def _size_in_words(size: Size) -> str:
    """An army's size, with how it is made up: "2150 (2000 + 100 for land + 50 for Output)"."""
    parts = [
        f"{'−' if points < 0 else '+'} {round(float(abs(points)), 2):.10g} for {why}"
        for why, points in size.parts.items()
    ]
    return f"{size.points} ({size.game_points} {' '.join(parts)})" if parts else str(size.points)
