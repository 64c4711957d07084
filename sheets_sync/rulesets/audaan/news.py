"""Au'daan's news: who played, who moved, and who is nearest the spaceport."""

import math
from collections.abc import Collection, Iterator, Sequence

from rules.audaan.contests import ContestLost, ContestOpen, Pushed
from rules.audaan.course import StartDistances, Started
from rules.audaan.earnings import XpEarned
from rules.audaan.inputs import Settings
from rules.audaan.movement import Moved, MustRest, Step, StoppedShort
from rules.audaan.state import AudaanState, Purchase, Weather
from rules.audaan.turn import CornerYielded, Escaped, PlayOffNeeded, RacerAdjusted
from rules.audaan.weather import ApocalypseSpread
from rules.events import Event
from rules.games import highest
from rules.rows import PlayerId, Tile
from rules.words import counted, grouped, listed, signed, some
from sheets_sync.rulesets.facts import (
    Wording,
    headline,
    log_only,
    news,
    personal,
    verdict,
    wording_of,
)
from sheets_sync.rulesets.news import Happening, Narrator
from sheets_sync.rulesets.wording import agreeing, if_you, in_log, place, who, whose


class AudaanNarrator(Narrator[AudaanState]):
    """Tells a closing of the race."""

    def turning_points(self) -> Iterator[Happening]:
        if not (self.turn and self.after.is_running):
            return
        was, now = self.before.progress[-1].edges_left, self.after.progress[-1].edges_left
        leaders = _nearest(now)
        if arrived := [player for player in now if now[player] == 0 and was.get(player) != 0]:
            yield self.tell(f"{who(*arrived)} reached the spaceport!")
        elif len(leaders) == 1 and leaders != _nearest(was):
            yield self.tell(f"{who(*leaders)} took the lead.")

    def summaries(self) -> Iterator[Happening]:
        if self.before.phase == "open":
            yield from self.the_idle()

    def standings(self) -> Iterator[Happening]:
        edges_left = self.after.progress[-1].edges_left
        by_distance = grouped(self.roster.in_order(edges_left), edges_left.__getitem__)
        for edges, players in sorted(by_distance.items()):
            distance = f"{counted(edges, 'edge')} to go" if edges else "On the spaceport"
            yield self.announce(f"{distance}: {', '.join(map(who, players))}")

    def outlook(self) -> Iterator[Happening]:
        if self.after.phase == "playoff":
            yield self.announce("Only the contests remain. Nothing is earned, spent or moved.")
            return
        settings = self.inputs.at(self.after.turn).settings
        yield self.announce(
            "Play anyone, as often as you like, at any size that you agree. A game earns "
            f"{counted(settings.movement_per_game, 'movement point')}, and a win "
            f"{settings.movement_per_win} more."
        )
        if resting := self.roster.in_order(self.after.resting):
            yield self.tell(f"{who(*resting)} must rest, and cannot move this turn.")


def _nearest(edges_left: dict[PlayerId, int]) -> tuple[PlayerId, ...]:
    return highest({player: -edges for player, edges in edges_left.items()})


def what_it_takes(distances: Collection[int], settings: Settings) -> str:
    """How far the starts are, in edges, points and games."""
    nearest, furthest = min(distances), max(distances)
    points = furthest * settings.edge_cost
    per_win = settings.movement_per_game + settings.movement_per_win
    edges, which = counted(furthest, "edge"), "That"
    if nearest < furthest:
        edges, which = f"{nearest} to {furthest} edges", "The longest way"
    text = (
        f"The starts are {edges} from the spaceport. "
        f"{which} costs at least {counted(points, 'movement point')}"
    )
    if per_win:
        wins = counted(math.ceil(points / per_win), "win")
        text += f": {wins} in {counted(settings.turns, 'turn')}, or more games if some are lost"
    text += ". Lines, the Apocalypse and rests add to that."
    if nearest > 3:
        text += " For a club that plays little, a template made with --radius 2 is a shorter race."
    return text


def who_won(winners: Sequence[PlayerId]) -> str:
    if not winners:
        return "Nobody reached the spaceport, so nobody won."
    return f"{who(*winners)} reached the spaceport and won the campaign!"


@wording_of.register
def _started(fact: Started, event: Event) -> Wording:
    deed = "joined the race" if event.turn else "landed"
    edges = in_log(f", {counted(fact.edges_left, 'edge')} from the spaceport", *event.players)
    return news(f"{who(*event.players)} {deed} on corner {fact.corner}{edges}.")


@wording_of.register
def _start_distances(fact: StartDistances, event: Event) -> Wording:
    return log_only(what_it_takes(fact.edges, fact.settings))


@wording_of.register
def _xp_earned(fact: XpEarned, event: Event) -> Wording:
    return personal(
        f"{who(*event.players)} earned {fact.earned} XP for {counted(fact.games, 'game')} and "
        f"{some(fact.wins, 'win')} against members{in_log(f', making {fact.in_hand}')}."
    )


@wording_of.register
def _purchase(fact: Purchase, event: Event) -> Wording:
    item = f" on {fact.item}" if fact.item else ""
    left = in_log(f", leaving {fact.in_hand}")
    return news(f"{who(fact.player)} spent {fact.cost} XP{item}{left}.")


@wording_of.register
def _contest_open(fact: ContestOpen, event: Event) -> Wording:
    return headline(
        f"{who(*event.players)} contest corner {fact.corner} of the spaceport: whoever loses "
        "their game is pushed off."
    )


@wording_of.register
def _contest_lost(fact: ContestLost, event: Event) -> Wording:
    won, loser = f"{who(fact.winner)} won the contest for corner {fact.corner}", who(fact.loser)
    if not fact.retreat:
        return headline(f"{won}, but {loser} had nowhere to go.")
    steps = in_log(f" ({' → '.join(map(str, (fact.corner, *fact.retreat)))})")
    return headline(f"{won}, and drove {loser} back to corner {fact.retreat[-1]}{steps}.")


@wording_of.register
def _pushed(fact: Pushed, event: Event) -> Wording:
    player, *pushers = event.players
    them = if_you([player], "you", "them")
    if fact.has_played:
        return personal(f"{who(player)} had played, so {who(*pushers)} could not push {them} back.")
    idle = f"{who(player)} had no game{in_log(' that counts')}"
    if fact.end is None:
        return personal(
            f"{idle}, but there was nowhere for {who(*pushers)} to push {them} back to."
        )
    start = in_log(f" from {fact.start}")
    return news(f"{idle}, so {who(*pushers)} pushed {them} back{start} to corner {fact.end}.")


@wording_of.register
def _moved(fact: Moved, event: Event) -> Wording:
    player, path = fact.outcome.player, fact.outcome.path
    if fact.plan == "rest":
        return personal(f"{who(player)} had {fact.earned}, but rested on corner {fact.start}.")
    plan = "follow their Route" if fact.plan == "route" else fact.plan
    tried = "" if fact.plan == "stay" else in_log(f", trying to {plan}")
    if not path:
        return personal(
            f"{who(player)} had {fact.earned}, and stayed on corner {fact.start}{tried}."
        )
    points = f"{sum(fact.outcome.costs)} of {if_you([player], 'your', 'their')} {fact.earned}"
    deed = f"moved {counted(len(path), 'edge')} to corner {path[-1]}"
    return news(f"{who(player)} {deed}{tried}{in_log(f', for {points}', player)}.")


@wording_of.register
def _step(fact: Step, event: Event) -> Wording:
    reason = f": {fact.reason}" if fact.reason else ""
    step = f"{fact.start} → {fact.end}"
    return log_only(f"{who(*event.players)} moved {step} for {fact.cost}{reason}.")


@wording_of.register
def _stopped_short(fact: StoppedShort, event: Event) -> Wording:
    step = fact.step
    return personal(
        f"{who(*event.players)} stopped on corner {step.start} with {some(fact.left, 'point')} "
        f"left: the step to {step.end} cost {step.explained}."
    )


@wording_of.register
def _must_rest(fact: MustRest, event: Event) -> Wording:
    edges = counted(fact.edges, "edge")
    return log_only(f"{who(*event.players)} moved {edges}, and so rests next turn.")


@wording_of.register
def _adjusted(fact: RacerAdjusted, event: Event) -> Wording:
    (player,), row = event.players, fact.row
    if row.change == "move to":
        deed = f"moved {who(player)}{in_log(f' from {fact.corner}')} to corner {row.number}"
    elif row.change == "add xp":
        deed = f"changed {whose(player)} XP by {signed(row.number)}{in_log(f', to {fact.xp}')}"
    else:
        deed = f"changed {whose(player)} movement points by {signed(row.number)}"
    return news(f"The organiser {deed}{row.because}.")


@wording_of.register
def _apocalypse(fact: ApocalypseSpread, event: Event) -> Wording:
    typed = [tile for tile, is_typed in fact.tiles.items() if is_typed]
    return news(f"The Apocalypse has taken {place(*fact.tiles)}.{_table_dice(typed)}")


@wording_of.register
def _weather(fact: Weather, event: Event) -> Wording:
    typed = [tile for tile, roll in zip(fact.tiles, event.rolls, strict=True) if roll.typed]
    tiles = listed(fact.tiles)
    return log_only(f"{fact.name} (rolled {fact.face}) on {tiles}.{_table_dice(typed)}")


def _table_dice(tiles: Sequence[Tile]) -> str:
    return in_log(f" Rolled with table dice: {listed(tiles)}.") if tiles else ""


@wording_of.register
def _play_off(fact: PlayOffNeeded, event: Event) -> Wording:
    return headline("A spaceport corner is still contested, so the campaign goes on to a play-off.")


@wording_of.register
def _corner_yielded(fact: CornerYielded, event: Event) -> Wording:
    player = f"{who(*event.players)} {agreeing(event.players, 'is', 'are')}"
    return news(f"{player} not staying for a play-off, and so gave up corner {fact.corner}.")


@wording_of.register
def _escaped(fact: Escaped, event: Event) -> Wording:
    return verdict(who_won(fact.winners))
