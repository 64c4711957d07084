"""The Log's sentences for Conquest."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from rules.conquest.armies import Paired, Size
from rules.conquest.attacks import AttackChosen, NoAttack
from rules.conquest.banners.falling_back import Withdrew
from rules.conquest.banners.march import Journey, MarchEnded
from rules.conquest.banners.raising import Disbanded, Raised
from rules.conquest.building import Bought, BuildTried
from rules.conquest.captures import Tried
from rules.conquest.gifts import (
    ArmiesResized,
    Found,
    Paid,
    Payment,
    Promised,
    Received,
    TableRolled,
)
from rules.conquest.inputs import FORTIFY, HOLD
from rules.conquest.purses import ClaimsLapsed, PurseFilled
from rules.conquest.stakes import StakeKept, StakeRefused
from rules.conquest.state import Awarded, CapitalFounded, Fought, Razed, StakeOpened
from rules.conquest.turn import StockAdjusted, WinAtReached
from rules.dice import Roll
from rules.events import Event
from rules.inputs import Roster
from rules.rows import Quantity
from rules.territory.targets import ONES, SIXES, Target
from rules.words import counted, listed
from sheets_sync.rulesets.sentences import UNPLAYED, sentence, subject
from sheets_sync.rulesets.territory.sentences import roll_told

_MOST_ROLLS_SHOWN = 12


def quantities(amounts: Mapping[str, int]) -> str:
    """Some stocks in words: "3 score and 120 gold"."""
    return listed(Quantity(amount, stock) for stock, amount in amounts.items())


def size_in_words(size: Size) -> str:
    """An army's size, with how it is made up: "2150 (2000 + 100 for land + 50 for Output)"."""
    parts = [
        f"{'−' if points < 0 else '+'} {round(float(abs(points)), 2):.10g} for {why}"
        for why, points in size.parts.items()
    ]
    return f"{size.points} ({size.game_points} {' '.join(parts)})" if parts else str(size.points)


def _plain_roll(roll: Roll, needs: int) -> str:
    """A roll that has no modifiers and no rule for doubles, told as any other."""
    return roll_told(roll, Target("", "", needs, dice=len(roll.faces), doubles_decide=False))


@sentence.register
def _capital(fact: CapitalFounded, event: Event, roster: Roster) -> str:
    return f"{fact.tile} is {subject(event, roster)}'s Capital."


@sentence.register
def _fought(fact: Fought, event: Event, roster: Roster) -> str:
    winners, others = (listed(map(roster.name, who)) for who in (fact.winners, fact.others))
    result = f"{others} draw"
    if fact.winners:
        result = f"{winners} {'beats' if len(fact.winners) == 1 else 'beat'} {others}"
    margin = f" by {fact.margin:g}" if fact.margin else ""
    stake = f", with {fact.stake} at stake" if fact.stake else ""
    return f"{UNPLAYED} {result}{stake}." if fact.unplayed else f"{result}{margin}{stake}."


@sentence.register
def _paid(fact: Paid, event: Event, roster: Roster) -> str:
    gains = [_payment(payment) for payment in fact.payments if payment.amount >= 0]
    losses = [_payment(payment) for payment in fact.payments if payment.amount < 0]
    deeds = [
        f"{verb} {listed(each)}" for verb, each in (("gets", gains), ("loses", losses)) if each
    ]
    totals = quantities(fact.outcome.totals)
    return f"{subject(event, roster)} {', '.join(deeds)}, and now has {totals}."


def _payment(payment: Payment) -> str:
    row = payment.row
    if row.is_for_a_feature:
        reason = f"{counted(payment.times, 'tile')} with {row.paid_for}"
    elif row.paid_for == "tile":
        reason = counted(payment.times, "tile")
    elif row.margin:
        reason = f"winning by {row.margin} or more"
    else:
        reason = f"the {row.paid_for}"
    faces = listed(payment.rolls, most=_MOST_ROLLS_SHOWN)
    size = replace(row.amount, number=abs(row.amount.number))
    dice = f" ({size}, rolled {faces})" if payment.rolls else ""
    return f"{Quantity(abs(payment.amount), row.gives)} for {reason}{dice}"


@sentence.register
def _tried(fact: Tried, event: Event, roster: Roster) -> str:
    name, target, outcome = subject(event, roster), fact.target, fact.outcome
    holder = outcome.holder and roster.name(outcome.holder)
    tile, terms = target.tile, ""
    if fact.is_unopposed:
        name += ", unopposed,"
    elif target.cost:
        where = "" if target.how == "anywhere" else f"{target.how}, "
        terms = f" ({where}{counted(target.cost, 'claim')})"
    else:
        terms = " (the stake)"
    if not event.rolls:
        source = f" from {holder}" if holder else ", which was open"
        return f"{name} takes {tile}{source}{terms}."

    if outcome.captured:
        verdict = f"Captured from {holder}." if holder else "Captured."
    else:
        verdict = f"{holder} holds it." if holder else "It stays open."
    if target.doubles_decide and outcome.dice in (ONES, SIXES):
        doubles = "Two sixes always capture." if outcome.captured else "Two ones always fail."
        verdict = f"{doubles} {verdict}"
    return f"{name} rolls for {tile}{terms}. {roll_told(event.rolls[0], target)} {verdict}"


@sentence.register
def _stake_kept(fact: StakeKept, event: Event, roster: Roster) -> str:
    if not fact.holder:
        return f"After the draw, {fact.tile} stays open."
    lead = "After the draw, " if fact.was_drawn else ""
    return f"{lead}{roster.name(fact.holder)} keeps the stake, {fact.tile}."


@sentence.register
def _stake_opened(fact: StakeOpened, event: Event, roster: Roster) -> str:
    return f"After the draw, {roster.name(fact.holder)} loses {fact.tile}, which becomes open."


@sentence.register
def _stake_refused(fact: StakeRefused, event: Event, roster: Roster) -> str:
    return f"Nothing happens to the stake, {fact.tile}: {fact.why}."


@sentence.register
def _purse(fact: PurseFilled, event: Event, roster: Roster) -> str:
    words = f"{subject(event, roster)} has {counted(fact.claims, 'claim')} to spend"
    if fact.opponents:
        words += f", from the game against {listed(map(roster.name, fact.opponents))}"
    if fact.earned > fact.claims:
        words += f" ({fact.earned} were earned, but Most claims is {fact.claims})"
    return f"{words}."


@sentence.register
def _claims_lapsed(fact: ClaimsLapsed, event: Event, roster: Roster) -> str:
    why = "passes" if fact.passed else "has nothing in range"
    lapse = "lapses" if fact.claims == 1 else "lapse"
    return f"{subject(event, roster)} {why}, so {counted(fact.claims, 'claim')} {lapse}."


@sentence.register
def _build(fact: BuildTried, event: Event, roster: Roster) -> str:
    name, what = subject(event, roster), f"{fact.feature} on {fact.tile}"
    replaces = fact.outcome.replaces if fact.outcome else ()
    instead = f", in place of {listed(replaces)}" if replaces else ""
    if not fact.needs:
        return f"{name} pays {fact.price}, and builds {what}{instead}."
    verdict = f"It is built{instead}." if fact.outcome else "It is not built."
    roll = _plain_roll(event.rolls[0], fact.needs)
    return f"{name} pays {fact.price} to build {what}. {roll} {verdict}"


@sentence.register
def _razed(fact: Razed, event: Event, roster: Roster) -> str:
    return f"What was built on {fact.tile} is razed: {listed(fact.features)}."


@sentence.register
def _bought(fact: Bought, event: Event, roster: Roster) -> str:
    outcome = fact.outcome
    cost = quantities({stock: -change for stock, change in outcome.changes.items()})
    item = f" on {outcome.item}" if outcome.item else ""
    return (
        f"{subject(event, roster)} spends {cost}{item}, and has {quantities(outcome.totals)} left."
    )


@sentence.register
def _stock_adjusted(fact: StockAdjusted, event: Event, roster: Roster) -> str:
    [(stock, change)] = fact.outcome.changes.items()
    name, amount = subject(event, roster), Quantity(abs(change), stock)
    deed = f"takes {amount} from {name}" if change < 0 else f"gives {amount} to {name}"
    totals = quantities(fact.outcome.totals)
    return f"The organiser {deed}, who now has {totals}{fact.row.because}."


@sentence.register
def _win_at(fact: WinAtReached, event: Event, roster: Roster) -> str:
    return f"The winning score, {fact.score}, has been reached, so the campaign ends."


@sentence.register
def _paired(fact: Paired, event: Event, roster: Roster) -> str:
    pairing = fact.pairing
    challenger = roster.name(pairing.challenger)
    if not pairing.is_a_game:
        allies = [roster.name(player) for player in event.players[1:]]
        company = f", along with {listed(allies)}" if allies else ""
        return f"{challenger} attacks {pairing.stake} unopposed{company}, so there is no game."

    defender = pairing.defender and roster.name(pairing.defender)
    others = listed(roster.name(p) for p in pairing.players if p != pairing.defender)
    if not pairing.stake:
        game = f"{challenger} challenges {defender}"
    elif pairing.others:
        game = f"{others} fight for {pairing.stake}"
        game += f", which {defender} defends" if defender else ""
    else:
        game = f"{challenger} attacks {pairing.stake}, which {defender} defends"
    if not any(size.parts for size in fact.sizes.values()):
        return f"{game}: {pairing.points[0]} points each."
    sizes = (f"{roster.name(player)} {size_in_words(size)}" for player, size in fact.sizes.items())
    return f"{game}. Points: {'; '.join(sizes)}."


@sentence.register
def _no_attack(fact: NoAttack, event: Event, roster: Roster) -> str:
    why = "passes, and makes no attack" if fact.passed else "has no tile in reach to attack"
    return f"{subject(event, roster)} {why}."


@sentence.register
def _attack_chosen(fact: AttackChosen, event: Event, roster: Roster) -> str:
    by_lot = f", by lot from {event.rolls[0].sides} that are as good" if event.rolls else ""
    return f"{fact.tile} is chosen for {subject(event, roster)} to attack{by_lot}."


def _banners(numbers: tuple[int, ...]) -> str:
    return f"{'banner' if len(numbers) == 1 else 'banners'} {listed(numbers, most=12)}"


@sentence.register
def _raised(fact: Raised, event: Event, roster: Roster) -> str:
    allowed = f"{subject(event, roster)} may have {counted(fact.allowance, 'banner')}"
    return f"{allowed}, and raises {_banners(fact.numbers)} at {fact.home}."


@sentence.register
def _disbanded(fact: Disbanded, event: Event, roster: Roster) -> str:
    name = subject(event, roster)
    allowed = f"{name} may now have only {counted(fact.allowance, 'banner')}"
    if not fact.allowance:
        allowed = f"{name} can have no banners this turn"
    return f"{allowed}, and so loses {_banners(fact.numbers)}."


@sentence.register
def _march(fact: MarchEnded, event: Event, roster: Roster) -> str:
    journey, tile = fact.journey, fact.banner.tile
    banner = f"{subject(event, roster)}'s banner {fact.banner.number}"
    if journey.goal == FORTIFY and fact.banner.fortified:
        return f"{banner} is fortified on {tile}."
    if journey.goal == FORTIFY:
        return f"{banner} cannot fortify, as there is a battle on {tile}."
    if journey.goal in (HOLD, journey.banner.tile):
        return f"{banner} holds on {tile}."
    deed = f"stays on {tile}"
    if journey.passed:
        deed = f"marches {' → '.join((journey.banner.tile, *journey.passed))}"
    goal = journey.goal if journey.goal_may_be_told else "its goal"
    if journey.stop == "out of steps":
        deed += f", on its way to {goal}"
    elif journey.stop != "arrived":
        deed += f", short of {goal}"
    return " ".join([f"{banner} {deed}.", *_on_the_way(journey, roster)])


def _on_the_way(journey: Journey, roster: Roster) -> Iterator[str]:
    """A banner's Entry rolls, and why it stopped."""
    for tile, needs, roll in journey.entries:
        yield f"It rolls to enter {tile}. {_plain_roll(roll, needs)}"
    if journey.met:
        enemy = roster.name(journey.met)
        yield f"{enemy}'s banner is coming the other way, and {enemy} is earlier in the order."
    elif journey.stop == "enemy":
        yield "An enemy banner stops it there."
    elif journey.stop == "no way":
        yield "There is no way there."


@sentence.register
def _withdrew(fact: Withdrew, event: Event, roster: Roster) -> str:
    outcome = fact.outcome
    why = {
        "drawn": "After the draw",
        "unfought": "With its battle unfought for a second turn",
        "massacred": "Massacred",
    }.get(fact.why, "Beaten")
    banner = f"{why}, {subject(event, roster)}'s banner {outcome.number}"
    if outcome.end:
        return f"{banner} falls back from {outcome.start} to {outcome.end}."
    cornered = "" if fact.why in ("massacred", "scattered") else " has nowhere to go, and"
    return f"{banner} on {outcome.start}{cornered} leaves the map."


@sentence.register
def _promised(fact: Promised, event: Event, roster: Roster) -> str:
    return f"{subject(event, roster)} gets {fact.gift.amount} {fact.gift.gives}."


@sentence.register
def _table_rolled(fact: TableRolled, event: Event, roster: Roster) -> str:
    return f"{fact.outcome.table}: {fact.outcome.name or fact.total}."


@sentence.register
def _received(fact: Received, event: Event, roster: Roster) -> str:
    gifts = listed(f"{gift.amount} {gift.gives}" for gift in fact.outcome.gifts)
    return f"That gives {roster.listed(event.players)} {gifts}."


@sentence.register
def _found(fact: Found, event: Event, roster: Roster) -> str:
    return f"{fact.outcome.tile} gains {fact.outcome.feature}."


@sentence.register
def _resized(fact: ArmiesResized, event: Event, roster: Roster) -> str:
    return f"The armies are now {listed(map(size_in_words, fact.sizes.values()))}."


@sentence.register
def _awarded(fact: Awarded, event: Event, roster: Roster) -> str:
    return f"{fact.title}: {roster.listed(fact.players) or 'nobody'}."
