"""The news that Joura and Conquest tell alike: who leads, who holds what, and who plays whom."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from rules.dice import Roll, rolled
from rules.events import Event
from rules.games import highest
from rules.rows import PlayerId, Quantity, Tile
from rules.territory.draft import LeftOpen, Picked, PlaceInDraft
from rules.territory.pairings import Lapsed, RolledOff, TooFewGames, WishNotGranted, search_for
from rules.territory.reach import Target
from rules.territory.state import (
    Benched,
    BoardLaid,
    ChallengesEnded,
    ChallengesOpened,
    Returned,
    Tally,
    TerritoryStateT,
    TileTried,
)
from rules.territory.turn import BestGeneral, NewPlayer, PlaceInOrder, TileAdjusted, Victory
from rules.words import counted, figure, grouped, listed, ordinal, signed, some
from sheets_sync.rulesets.facts import Wording, log_only, news, personal, verdict, wording_of
from sheets_sync.rulesets.news import Fixture, Happening, Narrator
from sheets_sync.rulesets.wording import (
    MOST_NAMED,
    agreeing,
    if_you,
    in_log,
    place,
    roll_told,
    side,
    who,
    whose,
)

_WHY_PICKED = {
    "wish": "from their Draft picks",
    "room": "which had room around it",
    "apart": "well apart from the others",
    "border": "next to their land",
    "nearest": "the nearest free tile",
}


class TerritoryNarrator(Narrator[TerritoryStateT]):
    """Tells a closing of a campaign for territory."""

    PRIZE: ClassVar[str]
    """The feature whose capture makes a headline."""

    def is_prize(self, tile: Tile) -> bool:
        return self.PRIZE in self.inputs.tiles[tile].features

    def turning_points(self) -> Iterator[Happening]:
        if not self.turn:
            return
        now, was = self.after.tallies[-1].scores, self.before.tallies[-1].scores
        leaders = highest(now)
        if self.after.is_running and len(leaders) == 1 and leaders != highest(was):
            yield self.tell(f"{side(leaders[0])} took the lead.")
        landless = self.before.tile_counts().keys() - self.after.tile_counts().keys()
        for player in self.roster.in_order(landless):
            yield self.tell(f"{who(player)} lost {if_you([player], 'your', 'their')} last tile.")
        for event in self.events:
            tried = event.outcome
            if isinstance(tried, TileTried) and tried.captured and self.is_prize(tried.tile):
                prize = f"the {self.PRIZE.lower()} at {place(tried.tile)}"
                holder = f" from {who(event.players[1])}" if event.players[1:] else ""
                yield self.tell(f"{who(tried.player)} took {prize}{holder}.")

    def summaries(self) -> Iterator[Happening]:
        if self.turn:
            return
        land = grouped(self.after.owners, self.after.owners.__getitem__)
        for player in self.roster.in_order(filter(None, land)):
            yield self.tell(f"{who(player)} started with {place(*land[player])}.", is_personal=True)

    def standings(self) -> Iterator[Happening]:
        now, was = self.after.tallies[-1], self.after.tallies[-2:][0]
        scores = []
        for name, score in sorted(now.scores.items(), key=lambda each: -each[1]):
            gain = score - was.scores.get(name, score)
            scores.append(f"{side(name)} {score}" + (f" ({signed(gain)})" if gain else ""))
        yield self.announce(f"Score: {', '.join(scores)}")
        if any(now.scores[self.roster.side_of[each]] != held for each, held in now.tiles.items()):
            players = sorted(now.tiles, key=lambda player: -now.tiles[player])
            yield self.announce("Tiles: " + ", ".join(f"{who(p)} {now.tiles[p]}" for p in players))

    def outlook(self) -> Iterator[Happening]:
        live, inputs = self.after.live_challenges, self.inputs.at(self.after.turn)
        if not (live and search_for(self.after, inputs, {}).next_challenger()):
            return
        order = [player for player in self.after.order if player not in self.after.benched]
        named = listed(map(who, order[: 2 * MOST_NAMED]))
        text = (
            "Make your own challenges, by typing them on Results with no Winner. "
            f"The order is {named}{', and so on' if order[2 * MOST_NAMED :] else ''}."
        )
        if live.hours:
            text += f" After {counted(live.hours, 'hour')}, the rest are paired for you."
        yield self.announce(text, dict.fromkeys(order, text))

    def the_unpaired(self) -> Iterator[Happening]:
        """Word of those who have been given no game in the turn that opens."""
        games = (pairing for pairing in self.after.pairings if pairing.is_a_game)
        paired = {player for pairing in games for player in pairing.players}
        free = [player for player in self.roster.expected(self.after) if player not in paired]
        if free and not self.after.live_challenges:
            text = f"{who(*free)} {agreeing(free, 'has', 'have')} no game to play this turn."
            yield self.announce(text, dict.fromkeys(free, "You have no game to play this turn."))

    def fixtures(self) -> Iterator[Fixture]:
        return (Fixture(each.players, each.sizes, each.stake) for each in self.after.pairings)


def capture_roll_told(roll: Roll, target: Target) -> str:
    """A roll for a tile, to follow a sentence. The Log first has the modifiers."""
    modifiers = listed(f"{each.reason} {signed(each.amount)}" for each in target.modifiers)
    arithmetic = f" It takes {target.needs}, with {modifiers} on the roll." if modifiers else ""
    return in_log(arithmetic) + roll_told(roll, target.least_total)


def who_won(sides: Sequence[str], tally: Tally) -> str:
    if not sides:
        return "No side had a player left, so nobody won."
    best = tally.scores[sides[0]]
    others = (score for name, score in tally.scores.items() if name != sides[0])
    next_best = max(others, default=best)
    margin = f"with a score of {figure(best)}"
    if next_best < best:
        margin = f"{figure(best)} to {figure(next_best)}"
    deed = "won the campaign" if len(sides) == 1 else "shared the victory"
    return f"{listed(map(side, sides))} {deed}, {margin}!"


def best_general(generals: Sequence[PlayerId], tally: Tally) -> str:
    title = "Best general" if len(generals) == 1 else "Best generals"
    return f"{title}: {who(*generals)}, with {counted(tally.tiles[generals[0]], 'tile')}."


@wording_of.register
def _board_laid(fact: BoardLaid, event: Event) -> Wording:
    return log_only("The club drafted at the table: the board stands as typed.")


@wording_of.register
def _place_in_draft(fact: PlaceInDraft, event: Event) -> Wording:
    player = who(*event.players)
    return log_only(f"{player} picks {ordinal(fact.place)}: rolled {rolled(event.rolls)}.")


@wording_of.register
def _picked(fact: Picked, event: Event) -> Wording:
    why = _WHY_PICKED.get(fact.reason, fact.prize_name)
    return log_only(f"Round {fact.round}: {who(*event.players)} took {place(fact.tile)}, {why}.")


@wording_of.register
def _left_open(fact: LeftOpen, event: Event) -> Wording:
    return log_only(f"Left open: {place(*fact.tiles)}.")


@wording_of.register
def _new_player(fact: NewPlayer, event: Event) -> Wording:
    is_alone = fact.side == event.players[0]
    return news(f"{who(*event.players)} joined {'the campaign' if is_alone else side(fact.side)}.")


@wording_of.register
def _place_in_order(fact: PlaceInOrder, event: Event) -> Wording:
    roll_off = f"; rolled {rolled(event.rolls)}" if event.rolls else ""
    count = str(Quantity(fact.count, fact.of))
    if fact.of in ("tiles", "wins"):
        count = some(fact.count, fact.of.removesuffix("s"))
    return log_only(
        f"{who(*event.players)} is {ordinal(fact.place)} in the order, with {count}{roll_off}."
    )


@wording_of.register
def _too_few_games(fact: TooFewGames, event: Event) -> Wording:
    player = f"{who(*event.players)} {agreeing(event.players, 'has', 'have')}"
    games = some(fact.games, "game")
    return personal(f"{player} {games} this turn: every opponent is fully booked.")


@wording_of.register
def _wish_not_granted(fact: WishNotGranted, event: Event) -> Wording:
    (player,), wished = event.players, fact.wished
    why = {
        "ally": "allies do not play each other",
        "absent": f"{who(wished)} {agreeing([wished], 'gets', 'get')} no pairings this turn",
        "booked": f"{who(wished)} {agreeing([wished], 'was', 'were')} fully booked by then",
        "busy": f"{who(player)} {agreeing([player], 'was', 'were')} fully booked by then",
    }[fact.why]
    return personal(f"{who(player)} asked to challenge {who(wished)}, but {why}.")


@wording_of.register
def _challenges_opened(fact: ChallengesOpened, event: Event) -> Wording:
    rest = f" After {counted(fact.hours, 'hour')}, the rest are paired." if fact.hours else ""
    return log_only(f"Players now make their own challenges, as rows on Results.{rest}")


@wording_of.register
def _challenges_ended(fact: ChallengesEnded, event: Event) -> Wording:
    return log_only(
        "The time for challenges is up. Those made so far stand, and the rest are paired."
    )


@wording_of.register
def _rolled_off(fact: RolledOff, event: Event) -> Wording:
    each = (f"{who(player)} rolled {rolled(rolls)}" for player, rolls in fact.rolls.items())
    return personal(f"{who(*fact.rolls)} reported no game, and rolled off: {'; '.join(each)}.")


@wording_of.register
def _lapsed(fact: Lapsed, event: Event) -> Wording:
    stake = f" for {place(fact.pairing.stake)}" if fact.pairing.stake else ""
    players = who(*fact.pairing.players)
    return personal(f"{players} reported no game{stake}, so that pairing lapsed.")


@wording_of.register
def _benched(fact: Benched, event: Event) -> Wording:
    players = [fact.player]
    return news(
        f"{who(*players)} had no game for {counted(fact.idle_turns, 'turn')}, and "
        f"{agreeing(players, 'is', 'are')} benched: no pairings until "
        f"{if_you(players, 'you', 'they')} report a game or give an order."
    )


@wording_of.register
def _returned(fact: Returned, event: Event) -> Wording:
    return news(f"{who(fact.player)} came off the bench.")


@wording_of.register
def _tile_adjusted(fact: TileAdjusted, event: Event) -> Wording:
    row, tile = fact.row, place(str(fact.row.value))
    if not (row.player or fact.holder):
        return news(f"The organiser left {tile} open{row.because}.")
    deed = f"gave {tile} to {who(row.player)}" if row.player else f"opened {tile}"
    was = in_log(" (it was open)")
    if holder := fact.holder:
        was = in_log(f" (it was {whose(holder)}{if_you([holder], 's')})", holder)
    return news(f"The organiser {deed}{was}{row.because}.")


@wording_of.register
def _tally(fact: Tally, event: Event) -> Wording:
    scores = (f"{side(name)} {figure(score)}" for name, score in fact.scores.items())
    return log_only(f"Score: {', '.join(scores)}.")


@wording_of.register
def _victory(fact: Victory, event: Event) -> Wording:
    return verdict(who_won(fact.sides, fact.tally))


@wording_of.register
def _best_general(fact: BestGeneral, event: Event) -> Wording:
    return verdict(best_general(fact.players, fact.tally))
