"""J14, J15: drafting and challenging after seeing the map, in the course of a turn."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rules.closing import Closing
from rules.dice import Dice
from rules.live import BetweenClosings
from rules.problems import Problem
from rules.reports import tell_apart
from rules.rows import GameRow, PlayerId, Tile, TurnRow
from rules.territory import draft
from rules.territory.inputs import TerritoryInputs, TerritoryOrder
from rules.territory.pairings import IssueChallenge, challengers, pair_up, search_for
from rules.territory.picks import DraftPlan
from rules.territory.state import ChallengesEnded, TerritoryClosing, TerritoryState, TerritoryStateT
from rules.words import listed


@dataclass(frozen=True)
class LivePlay(BetweenClosings[Any]):
    """What happens between closings, given one rule set's draft and army sizes."""

    draft_plan: Callable[[Any], DraftPlan]
    """Is given the inputs."""
    challenge_issuer: Callable[[Any, Any], IssueChallenge]
    """Is given the state and the inputs."""

    picks_field = "draft_picks"

    def is_drafting(self, state: TerritoryState, inputs: TerritoryInputs) -> bool:
        is_live = inputs.settings.drafting == "live" and not draft.is_typed(inputs)
        return state.phase == "setup" and is_live

    def next_pick(self, state: TerritoryState, inputs: TerritoryInputs) -> PlayerId | None:
        if not self.is_drafting(state, inputs):
            return None
        picks = draft.picks_to_come(state, inputs, self.draft_plan(inputs))
        return picks[0][1] if picks else None

    def free_tiles(self, state: TerritoryState) -> list[Tile]:
        return [tile for tile, owner in state.owners.items() if not owner]

    def draft_slips(
        self, state: TerritoryState, inputs: TerritoryInputs, rows: Iterable[TurnRow]
    ) -> Iterator[Problem]:
        """Picks with the wrong Turn, and a pick of tiles that are all other people's."""
        if not (waited_for := self.next_pick(state, inputs)):
            return
        for row in rows:
            if isinstance(row, TerritoryOrder) and row.draft_picks and row.turn > 0:
                message = (
                    f"The draft is going on now, and does not see picks for turn {row.turn} (J15)."
                )
                yield row.source.warning("turn", message, "Type 0 under Turn.")

        order = inputs.orders(TerritoryOrder, "draft_picks").get(waited_for)
        if order is None:
            return
        owners = {tile: state.owners.get(tile) for tile in order.draft_picks}
        if all(owner not in (None, waited_for) for owner in owners.values()):
            taken = (
                f"{tile} is {inputs.roster.name(owner or '')}'s" for tile, owner in owners.items()
            )
            message = f"{listed(taken, most=4)} already (J15)."
            yield order.source.warning("draft_picks", message, "Name a free tile.")

    def has_live_challenges(self, inputs: TerritoryInputs) -> bool:
        return inputs.settings.challenges == "live"

    def next_challenger(self, state: TerritoryState, inputs: TerritoryInputs) -> PlayerId | None:
        return search_for(state, inputs, {}).next_challenger() if state.live_challenges else None

    def free_enemies(
        self, state: TerritoryState, inputs: TerritoryInputs, player: PlayerId
    ) -> list[PlayerId]:
        games = Counter(each for players in state.paired_games for each in players)
        limit = inputs.at(state.turn).settings.games_per_turn
        free = [each for each in challengers(state, inputs) if games[each] < limit]
        return inputs.roster.enemies(player, free) if player in free else []

    def hours_to_wait(self, state: TerritoryState, inputs: TerritoryInputs) -> int | None:
        settings = inputs.settings
        if state.phase == "setup":
            return settings.pick_hours or None
        return (settings.challenge_hours or None) if settings.challenges == "live" else 0

    def arranged(self, state: TerritoryStateT, inputs: TerritoryInputs) -> TerritoryStateT:
        if not state.live_challenges:
            return state
        rehearsal = Closing(state, inputs)
        self.record_challenges(rehearsal)
        return rehearsal.state

    def step(
        self, state: TerritoryState, inputs: TerritoryInputs, dice: Dice, *, is_overdue: bool
    ) -> TerritoryClosing | None:
        step = Closing(state, inputs, dice)
        if self.is_drafting(state, inputs):
            draft.share_out(step, self.draft_plan(inputs), most_by_job=int(is_overdue))
            return step
        if not (state.live_challenges and is_overdue):
            return None
        self.record_challenges(step)
        step.tell(ChallengesEnded(), "J14")
        pair_up(step, state.live_challenges.wishes, self.challenge_issuer(state, inputs))
        return step

    def record_challenges(self, closing: TerritoryClosing) -> None:
        """While players make their own pairings, each game between two enemies on Results is one.

        That holds whether or not it has been played, up to each player's limit.
        """
        state, inputs = closing.state, closing.inputs
        if not state.live_challenges:
            return
        issue = self.challenge_issuer(state, inputs)
        active = set(inputs.roster.active(state, state.turn))
        games: Counter[PlayerId] = Counter()
        on_results, _ = tell_apart(inputs.of(GameRow), (), inputs.roster, asks=inputs.asks)
        for row, *_ in on_results:
            sides = {inputs.roster.side_of[player] for player in active.intersection(row.players)}
            has_room = all(games[player] < inputs.settings.games_per_turn for player in row.players)
            if len(sides) == len(row.players) == 2 and has_room:
                games.update(row.players)
                pairing, fact, rule = issue(*row.players)
                closing.tell(fact, f"{rule}, J14", pairing.players, pairing)
