"""The steps of a turn that Joura and Conquest take alike, at a closing and between closings."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby

from rules.closing import BetweenClosings, Closing, refused_dice
from rules.dice import Dice, roll_off
from rules.events import Fact, Joined, Reached
from rules.games import SUBSTITUTE, highest, why_absent
from rules.inputs import Inputs
from rules.problems import Problem
from rules.reports import Reports
from rules.rows import Adjustment, GameRow, Order, PlayerId, Tile, TurnRow
from rules.territory.draft import DraftPlan, is_typed, picks_to_come, share_out
from rules.territory.pairings import Issue, challengers, next_challenger, pair_up
from rules.territory.reach import Holdings
from rules.territory.state import (
    Benched,
    BestGenerals,
    ChallengesEnded,
    NextInOrder,
    Returned,
    SettingsT,
    Tally,
    TerritoryClosing,
    TerritoryInputs,
    TerritoryOrder,
    TerritoryState,
    TerritoryStateT,
    TileGiven,
)
from rules.words import counted, listed


class TileAdjusted(Fact):
    """The organiser gives a tile away, or opens it."""

    row: Adjustment
    holder: PlayerId | None


class NewPlayer(Fact):
    """G4: someone joins this side as a turn opens."""

    side: str


def check_turn(state: TerritoryState, inputs: TerritoryInputs) -> Iterator[Problem]:
    """Orders at the wrong time, typed dice, and Adjustments for someone who is not there."""
    for order in inputs.of(TerritoryOrder):
        if order.draft_picks and order.turn > 0:
            remedy = "Draft picks count only with Turn 0."
            yield order.source.warning("draft_picks", "The draft is over (J2).", remedy)
        if order.targets and order.turn == 0:
            remedy = "Give Targets a later Turn, or all."
            yield order.source.warning("targets", "Turn 0 has no conquests (J7).", remedy)
    yield from refused_dice(inputs)
    roster, has_a_next_turn = inputs.roster, state.turn < inputs.settings.turns
    joining = [each.id for each in roster.joining(state, state.turn + 1) if has_a_next_turn]
    for row in inputs.of(Adjustment):
        for name in (row.player, *row.group):
            if name and name in roster and name not in state.seated and name not in joining:
                yield row.source.error("player", *why_absent(name, state, roster))


def give_tile(closing: TerritoryClosing, row: Adjustment) -> None:
    tile = str(row.value)
    holder = closing.state.owners[tile]
    concerned = filter(None, (row.player, holder))
    closing.tell(TileAdjusted(row, holder), "", concerned, TileGiven(tile, row.player))


def open_turn(closing: TerritoryClosing) -> bool:
    """Open the next turn as far as its order. Returns whether pairings are still to be made.

    They are not in a correction, which keeps the whole opening as it was issued.
    """
    if closing.repeat(closing.inputs.issued):
        closing.table.set_aside("challenge order", "entry", "move")
        return False
    turn = closing.state.turn + 1
    closing.note(Reached("open", turn))
    closing.inputs = closing.inputs.at(turn)
    for player in closing.roster.joining(closing.state, turn):
        closing.tell(NewPlayer(player.side), "G4", [player.id], Joined(player.id))
    _bench_the_idle(closing)
    _fix_order(closing)
    return True


def _bench_the_idle(closing: TerritoryClosing) -> None:
    """G8: bench those who have not played for Idle turns, and bring back those heard from."""
    state, inputs, limit = closing.state, closing.inputs, closing.settings.idle_turns
    if not (limit or state.benched):
        return
    closed = state.turn - 1
    last_game = {p: game.turn for game in state.games if not game.unplayed for p in game.players}
    gave_orders = {order.player for order in inputs.of(Order) if order.turn == closed}
    for player in inputs.roster.active(state, state.turn):
        idle_turns = closed - max(last_game.get(player, 0), state.expected_since[player] - 1)
        if player in state.benched:
            if not limit or not idle_turns or player in gave_orders:
                closing.tell(Returned(player), "G8", [player])
        elif limit and idle_turns >= limit:
            closing.tell(Benched(player, idle_turns), "G8", [player])


def tiles_left_behind(state: TerritoryState, inputs: TerritoryInputs) -> Iterator[Problem]:
    """G4: what leavers hold today. A closing does not note it, since it may change the count."""
    next_turn = min(state.turn + 1, inputs.settings.turns)
    tiles = state.tile_counts()
    for player in inputs.roster:
        if tiles[player.id] and not player.plays_in(next_turn):
            yield player.source.warning(
                "last_turn",
                f"{player.name}'s last turn is {player.last_turn}, and their "
                f"{counted(tiles[player.id], 'tile')} will stay on the map (G4).",
                f'To hand a tile on, add a "give tile" row on Adjustments. {SUBSTITUTE}',
            )


class PlaceInOrder(Fact):
    """A player's place, and how much of what gave it."""

    place: int
    count: int
    of: str


def _fix_order(closing: TerritoryClosing) -> None:
    """J3, C4: by the size of each player's land, their wins or a stock. Ties roll off."""
    state, inputs, goes_by = closing.state, closing.inputs, closing.settings.order_goes_by
    holdings, counts = Holdings(state.owners, inputs), state.counts(goes_by)
    sizes = {
        player: len(holdings.land(player)) if goes_by == "tiles" else counts[player]
        for player in inputs.roster.active(state, state.turn)
    }
    roll = partial(closing.roll, "challenge order", count=2 if state.turn == 1 else 1)
    most_first = inputs.settings.challenge_order.startswith("most")
    ranked = sorted(sizes, key=sizes.__getitem__, reverse=most_first)
    for size, tied in groupby(ranked, key=sizes.__getitem__):
        for player, rolls in roll_off(list(tied), roll).items():
            place = PlaceInOrder(len(state.order) + 1, size, goes_by)
            closing.tell(place, "J3, D3" if rolls else "J3", [player], NextInOrder(player), rolls)


class Victory(Fact):
    """The sides that have won, and the final count."""

    sides: tuple[str, ...]
    tally: Tally


class BestGeneral(Fact):
    """How many tiles the best generals hold."""

    tiles: int


def count_up(
    closing: TerritoryClosing, worth: Callable[[Tile], int], earned: Mapping[PlayerId, int] = {}
) -> Tally:
    """Each side's score: the Worth of its tiles, and any score that its players have earned."""
    state, roster = closing.state, closing.roster
    scores = dict.fromkeys(roster.sides, 0)
    for tile, owner in state.owners.items():
        if owner:
            scores[roster.side_of[owner]] += worth(tile)
    for player, score in earned.items():
        scores[roster.side_of[player]] += score
    counts = state.tile_counts()
    tiles = {player.id: counts[player.id] for player in roster if player.id in state.seated}
    was = closing.before.owners if closing.before.is_running else {}
    changed = {tile: owner for tile, owner in was.items() if state.owners[tile] != owner}
    return Tally(scores, tiles, changed)


def declare_winners(closing: TerritoryClosing, contenders: Iterable[str], rule: str) -> None:
    """End the campaign, in favour of the highest of these sides."""
    state, roster, tally = closing.state, closing.roster, closing.state.tallies[-1]
    sides = highest({side: tally.scores[side] for side in contenders})
    closing.tell(Victory(sides, tally), rule, (), Reached("finished", state.turn, sides))
    if generals := highest({p: tally.tiles[p] for p in roster.active(state, state.turn)}):
        closing.tell(BestGeneral(tally.tiles[generals[0]]), rule, generals, BestGenerals(generals))


class LivePlay(BetweenClosings[TerritoryStateT, SettingsT], ABC):
    """What happens between closings. A rule set's subclass has its draft and its army sizes."""

    picks_field = "draft_picks"

    def __init__(self, state: TerritoryStateT, inputs: Inputs[SettingsT]) -> None:
        super().__init__(state, inputs)
        self.free_tiles = [tile for tile, owner in state.owners.items() if not owner]
        self.has_live_challenges = self.settings.challenges == "live"
        if state.phase == "setup":
            self.is_drafting = self.settings.drafting == "live" and not is_typed(inputs)
            self.hours_to_wait = self.settings.pick_hours or None
        else:
            hours = self.settings.challenge_hours or None
            self.hours_to_wait = hours if self.has_live_challenges else 0

    @abstractmethod
    def draft_plan(self) -> DraftPlan: ...

    @abstractmethod
    def challenge(self, challenger: PlayerId, defender: PlayerId) -> Issue:
        """A game between these two, with its army sizes by the map as the turn opened."""

    def picks_to_come(self) -> list[PlayerId]:
        return [player for _, player in picks_to_come(self.state, self.inputs, self.draft_plan())]

    def next_pick(self) -> PlayerId | None:
        return next(iter(self.picks_to_come()), None) if self.is_drafting else None

    def next_challenger(self) -> PlayerId | None:
        return next_challenger(self.state, self.inputs)

    def draft_slips(self, rows: Iterable[TurnRow]) -> Iterator[Problem]:
        """Picks with the wrong Turn, and a pick of tiles that are all other people's."""
        if not (waited_for := self.next_pick()):
            return
        for row in rows:
            if isinstance(row, TerritoryOrder) and row.draft_picks and row.turn > 0:
                unseen = f"does not see picks for turn {row.turn}"
                message = f"The draft is going on now, and {unseen} (J15)."
                yield row.source.warning("turn", message, "Type 0 under Turn.")
        if order := self.inputs.orders(TerritoryOrder, "draft_picks").get(waited_for):
            owners = {tile: self.state.owners.get(tile) or waited_for for tile in order.draft_picks}
            if waited_for not in owners.values():
                taken = (f"{tile} is {self.roster.name(by)}'s" for tile, by in owners.items())
                message = f"{listed(taken, most=4)} already (J15)."
                yield order.source.warning("draft_picks", message, "Name a free tile.")

    def free_enemies(self, player: PlayerId) -> list[PlayerId]:
        games = Counter(each for players in self.state.paired_games for each in players)
        limit = self.inputs.at(self.state.turn).settings.games_per_turn
        free = [each for each in challengers(self.state, self.inputs) if games[each] < limit]
        return self.roster.enemies(player, free) if player in free else []

    def arranged(self) -> TerritoryStateT:
        return self.begin().state if self.state.live_challenges else self.state

    def step(self, dice: Dice, *, is_overdue: bool) -> Closing[TerritoryStateT, SettingsT] | None:
        if self.state.live_challenges and is_overdue:
            step = self.begin(dice)
            step.tell(ChallengesEnded(), "J14")
            pair_up(step, self.state.live_challenges.wishes, self.challenge)
        elif self.is_drafting:
            step = self.begin(dice)
            share_out(step, self.draft_plan(), most_by_job=int(is_overdue))
        else:
            return None
        return step

    def begin(self, dice: Dice | None = None) -> Closing[TerritoryStateT, SettingsT]:
        """A closing in which any live challenges have been told."""
        closing = Closing(self.state, self.inputs, dice)
        self.record_challenges(closing)
        return closing

    def record_challenges(self, closing: TerritoryClosing) -> None:
        """While players make their own pairings, each game between two enemies on Results is one.

        That holds whether or not it has been played, up to each player's limit.
        """
        if not self.state.live_challenges:
            return
        active = set(self.roster.active(self.state, self.state.turn))
        games: Counter[PlayerId] = Counter()
        for row, *_ in Reports[GameRow](self.inputs).games:
            sides = {self.roster.side_of[player] for player in active.intersection(row.players)}
            has_room = all(games[player] < self.settings.games_per_turn for player in row.players)
            if len(sides) == len(row.players) == 2 and has_room:
                games.update(row.players)
                pairing, fact, rule = self.challenge(*row.players)
                closing.tell(fact, f"{rule}, J14", pairing.players, pairing)
