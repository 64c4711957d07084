"""Au'daan's news: who played, who moved, and who is nearest the spaceport."""

import math
from collections.abc import Collection, Iterator, Sequence

from rules.audaan import course, games, movement, turn
from rules.audaan.state import AudaanState, Purchase, Settings, Weather
from rules.audaan.weather import ApocalypseSpread
from rules.events import Event
from rules.games import highest
from rules.rows import PlayerId, Tile
from rules.words import counted, grouped, listed, signed, some
from sheets_sync.rulesets import facts
from sheets_sync.rulesets.facts import Wording, headline, log_only, news, personal, wording_of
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


_OfTheCourse = course.Started | course.StartDistances | ApocalypseSpread | Weather
_OfTheEnd = turn.RacerAdjusted | turn.PlayOffNeeded | turn.CornerYielded | turn.Escaped
_OfGames = games.XpEarned | Purchase | games.ContestOpen | games.ContestLost | games.Pushed
_OfTheMove = movement.Moved | movement.Step | movement.StoppedShort | movement.MustRest


@wording_of.register
def _of_the_campaign(fact: _OfTheCourse | _OfTheEnd, event: Event) -> Wording:
    player = who(*event.players)
    match fact:
        case course.Started(corner, edges_left):
            deed = "joined the race" if event.turn else "landed"
            edges = in_log(f", {counted(edges_left, 'edge')} from the spaceport", *event.players)
            return news(f"{player} {deed} on corner {corner}{edges}.")
        case course.StartDistances():
            return log_only(what_it_takes(fact.edges, fact.settings))
        case ApocalypseSpread(tiles):
            typed = [tile for tile, is_typed in tiles.items() if is_typed]
            return news(f"The Apocalypse has taken {place(*tiles)}.{_table_dice(typed)}")
        case Weather(face, name):
            typed = [tile for tile, roll in zip(fact.tiles, event.rolls, strict=True) if roll.typed]
            return log_only(f"{name} (rolled {face}) on {listed(fact.tiles)}.{_table_dice(typed)}")
        case turn.RacerAdjusted(row):
            theirs, change = whose(event.players[0]), signed(row.number)
            deed = {
                "move to": f"moved {player}{in_log(f' from {fact.corner}')} to corner {row.number}",
                "add xp": f"changed {theirs} XP by {change}{in_log(f', to {fact.xp}')}",
                "add movement": f"changed {theirs} movement points by {change}",
            }[row.change]
            return news(f"The organiser {deed}{row.because}.")
        case turn.PlayOffNeeded():
            why = "A spaceport corner is still contested"
            return headline(f"{why}, so the campaign goes on to a play-off.")
        case turn.CornerYielded(corner):
            player += f" {agreeing(event.players, 'is', 'are')}"
            return news(f"{player} not staying for a play-off, and so gave up corner {corner}.")
        case turn.Escaped():
            return facts.verdict(who_won(event.players))


def _table_dice(tiles: Sequence[Tile]) -> str:
    return in_log(f" Rolled with table dice: {listed(tiles)}.") if tiles else ""


@wording_of.register
def _of_games(fact: _OfGames, event: Event) -> Wording:
    player, others = who(event.players[0]), who(*event.players[1:])
    match fact:
        case games.XpEarned():
            played = f"{counted(fact.games, 'game')} and {some(fact.wins, 'win')} against members"
            making = in_log(f", making {fact.in_hand}")
            return personal(f"{player} earned {fact.earned} XP for {played}{making}.")
        case Purchase():
            item = f" on {fact.item}" if fact.item else ""
            left = in_log(f", leaving {fact.in_hand}")
            return news(f"{player} spent {fact.cost} XP{item}{left}.")
        case games.ContestOpen():
            contest = f"{who(*event.players)} contest corner {fact.corner} of the spaceport"
            return headline(f"{contest}: whoever loses their game is pushed off.")
        case games.ContestLost(game, corner, retreat):
            won, loser = f"{who(game.winner)} won the contest for corner {corner}", who(game.loser)
            if not retreat:
                return headline(f"{won}, but {loser} had nowhere to go.")
            steps = in_log(f" ({' → '.join(map(str, (corner, *retreat)))})")
            return headline(f"{won}, and drove {loser} back to corner {retreat[-1]}{steps}.")
        case games.Pushed(has_played, start, end):
            them = if_you(event.players[:1], "you", "them")
            idle = f"{player} had no game{in_log(' that counts')}"
            if has_played:
                return personal(f"{player} had played, so {others} could not push {them} back.")
            if end is None:
                nowhere = f"there was nowhere for {others} to push {them} back to"
                return personal(f"{idle}, but {nowhere}.")
            way = f"{in_log(f' from {start}')} to corner {end}"
            return news(f"{idle}, so {others} pushed {them} back{way}.")


@wording_of.register
def _of_the_move(fact: _OfTheMove, event: Event) -> Wording:
    player = who(*event.players)
    match fact:
        case movement.Moved(earned, start, plan, move):
            tried = "" if plan == "stay" else in_log(f", trying to {plan}")
            if plan == "rest":
                return personal(f"{player} had {earned}, but rested on corner {start}.")
            if not move.path:
                return personal(f"{player} had {earned}, and stayed on corner {start}{tried}.")
            points = f"{sum(move.costs)} of {if_you(event.players, 'your', 'their')} {earned}"
            deed = f"moved {counted(len(move.path), 'edge')} to corner {move.path[-1]}"
            return news(f"{player} {deed}{tried}{in_log(f', for {points}', move.player)}.")
        case movement.Step():
            reason = f": {fact.reason}" if fact.reason else ""
            return log_only(f"{player} moved {fact.start} → {fact.end} for {fact.cost}{reason}.")
        case movement.StoppedShort(step, left):
            stopped = f"{player} stopped on corner {step.start} with {some(left, 'point')} left"
            return personal(f"{stopped}: the step to {step.end} cost {step.explained}.")
        case movement.MustRest(edges):
            return log_only(f"{player} moved {counted(edges, 'edge')}, and so rests next turn.")
