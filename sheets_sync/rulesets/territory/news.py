"""The news that Joura and Conquest tell alike: who leads, who holds what, and who plays whom."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from rules.dice import Roll, rolled
from rules.events import Event
from rules.games import highest
from rules.rows import PlayerId, Quantity, Tile
from rules.territory import draft, games, pairings, state, turn
from rules.territory.reach import Target
from rules.territory.state import Tally, TerritoryStateT, TileTried
from rules.words import counted, figure, grouped, listed, ordinal, signed, some
from sheets_sync.rulesets import wording
from sheets_sync.rulesets.facts import Wording, log_only, news, personal, verdict, wording_of
from sheets_sync.rulesets.news import Fixture, Happening, Narrator
from sheets_sync.rulesets.wording import agreeing, if_you, in_log, place, side, who, whose

_MOST_IN_ORDER = 2 * wording.MOST_NAMED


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
        if not (live and pairings.next_challenger(self.after, inputs)):
            return
        order = [player for player in self.after.order if player not in self.after.benched]
        named = listed(map(who, order[:_MOST_IN_ORDER]))
        text = (
            "Make your own challenges, by typing them on Results with no Winner. "
            f"The order is {named}{', and so on' if order[_MOST_IN_ORDER:] else ''}."
        )
        if live.hours:
            text += f" After {counted(live.hours, 'hour')}, the rest are paired for you."
        yield self.announce(text, dict.fromkeys(order, text))

    def the_unpaired(self) -> Iterator[Happening]:
        """Word of those who have been given no game in the turn that opens."""
        paired = {player for players in self.after.paired_games for player in players}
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
    return in_log(arithmetic) + wording.roll_told(roll, target.least_total)


def who_won(sides: Sequence[str], tally: Tally) -> str:
    if not sides:
        return "No side had a player left, so nobody won."
    best = tally.scores[sides[0]]
    next_best = max((n for name, n in tally.scores.items() if name != sides[0]), default=best)
    margin = f"with a score of {figure(best)}"
    if next_best < best:
        margin = f"{figure(best)} to {figure(next_best)}"
    deed = "won the campaign" if len(sides) == 1 else "shared the victory"
    return f"{listed(map(side, sides))} {deed}, {margin}!"


def best_general(generals: Sequence[PlayerId], tiles: int) -> str:
    title = "Best general" if len(generals) == 1 else "Best generals"
    return f"{title}: {who(*generals)}, with {counted(tiles, 'tile')}."


_OfTheDraft = state.BoardLaid | draft.PlaceInDraft | draft.Picked | draft.LeftOpen
_OfAnOpening = turn.NewPlayer | state.Benched | state.Returned | turn.PlaceInOrder
_OfLiveChallenges = state.ChallengesOpened | state.ChallengesEnded
_OfNoGame = pairings.TooFewGames | pairings.WishNotGranted | games.RolledOff | games.Lapsed
_OfTheCount = turn.TileAdjusted | Tally | turn.Victory | turn.BestGeneral


@wording_of.register
def _opening(fact: _OfTheDraft | _OfAnOpening | _OfLiveChallenges, event: Event) -> Wording:
    players, player = event.players, who(*event.players)
    match fact:
        case state.BoardLaid():
            return log_only("The club drafted at the table: the board stands as typed.")
        case draft.PlaceInDraft():
            return log_only(f"{player} picks {ordinal(fact.place)}: rolled {rolled(event.rolls)}.")
        case draft.Picked():
            return log_only(f"Round {fact.round}: {player} took {place(fact.tile)}, {fact.reason}.")
        case draft.LeftOpen():
            return log_only(f"Left open: {place(*fact.tiles)}.")
        case turn.NewPlayer():
            joined = "the campaign" if fact.side == players[0] else side(fact.side)
            return news(f"{player} joined {joined}.")
        case state.Benched():
            return news(
                f"{player} had no game for {counted(fact.idle_turns, 'turn')}, and "
                f"{agreeing(players, 'is', 'are')} benched: no pairings until "
                f"{if_you(players, 'you', 'they')} report a game or give an order."
            )
        case state.Returned():
            return news(f"{player} came off the bench.")
        case turn.PlaceInOrder():
            count = str(Quantity(fact.count, fact.of))
            if fact.of in ("tiles", "wins"):
                count = some(fact.count, fact.of.removesuffix("s"))
            dice = f"; rolled {rolled(event.rolls)}" if event.rolls else ""
            return log_only(f"{player} is {ordinal(fact.place)} in the order, with {count}{dice}.")
        case state.ChallengesOpened(hours):
            rest = f" After {counted(hours, 'hour')}, the rest are paired." if hours else ""
            return log_only(f"Players now make their own challenges, as rows on Results.{rest}")
        case state.ChallengesEnded():
            rest = "Those made so far stand, and the rest are paired."
            return log_only(f"The time for challenges is up. {rest}")


@wording_of.register
def _no_game(fact: _OfNoGame, event: Event) -> Wording:
    players = who(*event.players)
    match fact:
        case pairings.TooFewGames():
            has = f"{agreeing(event.players, 'has', 'have')} {some(fact.games, 'game')}"
            return personal(f"{players} {has} this turn: every opponent is fully booked.")
        case pairings.WishNotGranted(wished=wished, booked=booked):
            why = f"{who(booked)} {agreeing([booked], 'was', 'were')} fully booked by then"
            if fact.is_absent:
                why = f"{who(wished)} {agreeing([wished], 'gets', 'get')} no pairings this turn"
            elif fact.is_an_ally:
                why = "allies do not play each other"
            return personal(f"{players} asked to challenge {who(wished)}, but {why}.")
        case games.RolledOff(rolls):
            each = (f"{who(player)} rolled {rolled(theirs)}" for player, theirs in rolls.items())
            return personal(f"{who(*rolls)} reported no game, and rolled off: {'; '.join(each)}.")
        case games.Lapsed(pairing):
            stake = f" for {place(pairing.stake)}" if pairing.stake else ""
            return personal(f"{players} reported no game{stake}, so that pairing lapsed.")


@wording_of.register
def _after_the_games(fact: _OfTheCount, event: Event) -> Wording:
    match fact:
        case turn.TileAdjusted(row, holder):
            tile, was = place(str(row.value)), in_log(" (it was open)")
            if not (row.player or holder):
                return news(f"The organiser left {tile} open{row.because}.")
            deed = f"gave {tile} to {who(row.player)}" if row.player else f"opened {tile}"
            if holder:
                was = in_log(f" (it was {whose(holder)}{if_you([holder], 's')})", holder)
            return news(f"The organiser {deed}{was}{row.because}.")
        case Tally():
            scores = (f"{side(name)} {figure(score)}" for name, score in fact.scores.items())
            return log_only(f"Score: {', '.join(scores)}.")
        case turn.Victory():
            return verdict(who_won(fact.sides, fact.tally))
        case turn.BestGeneral():
            return verdict(best_general(event.players, fact.tiles))
