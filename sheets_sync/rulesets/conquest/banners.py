"""M1–M7: armies that march on the map."""

from collections.abc import Iterator

from rules.conquest.banners.homes import Disbanded, Raised, Withdrew
from rules.conquest.banners.march import Journey, MarchEnded
from rules.conquest.inputs import FORTIFY, HOLD
from rules.events import Event
from rules.words import counted, listed
from sheets_sync.rulesets.wording import (
    Wording,
    agreeing,
    in_log,
    personal,
    place,
    roll_told,
    who,
    whose,
    wording_of,
)


@wording_of.register
def _raised(fact: Raised, event: Event) -> Wording:
    allowed = f"{who(*event.players)} may have {counted(fact.allowance, 'banner')}"
    return personal(f"{allowed}, and raised {_numbered(fact.numbers)} at {place(fact.home)}.")


@wording_of.register
def _disbanded(fact: Disbanded, event: Event) -> Wording:
    allowed = f"may now have only {counted(fact.allowance, 'banner')}"
    if not fact.allowance:
        allowed = "can have no banners this turn"
    return personal(f"{who(*event.players)} {allowed}, and so lost {_numbered(fact.numbers)}.")


def _numbered(numbers: tuple[int, ...]) -> str:
    return f"{'banner' if len(numbers) == 1 else 'banners'} {listed(numbers, most=12)}"


@wording_of.register
def _march_ended(fact: MarchEnded, event: Event) -> Wording:
    journey, tile = fact.journey, place(fact.banner.tile)
    banner = f"{whose(fact.banner.player)} banner {fact.banner.number}"
    if journey.goal == FORTIFY and fact.banner.fortified:
        return personal(f"{banner} is fortified on {tile}.")
    if journey.goal == FORTIFY:
        return personal(f"{banner} could not fortify, as there is a battle on {tile}.")
    if journey.goal in (HOLD, journey.banner.tile):
        return personal(f"{banner} held on {tile}.")
    deed = f"stayed on {tile}"
    if journey.passed:
        deed = f"marched {' → '.join(map(place, (journey.banner.tile, *journey.passed)))}"
    goal = place(journey.goal) if journey.goal_may_be_told else "its goal"
    if journey.stop == "out of steps":
        deed += f", on its way to {goal}"
    elif journey.stop != "arrived":
        deed += f", short of {goal}"
    return personal(" ".join([f"{banner} {deed}.", *_on_the_way(journey)]))


def _on_the_way(journey: Journey) -> Iterator[str]:
    """A banner's Entry rolls, and why it stopped."""
    for tile, needs, roll in journey.entries:
        yield f"It rolled to enter {place(tile)}.{roll_told(roll, needs)}"
    if enemy := journey.met:
        earlier = f"{who(enemy)} {agreeing([enemy], 'is', 'are')} earlier in the order"
        yield f"{whose(enemy)} banner was coming the other way, and {earlier}."
    elif journey.stop == "enemy":
        yield "An enemy banner stopped it there."
    elif journey.stop == "no way":
        yield "There was no way there."


@wording_of.register
def _withdrew(fact: Withdrew, event: Event) -> Wording:
    fell = fact.outcome
    banner, start = f"{whose(fell.player)} banner {fell.number}", place(fell.start)
    why = {
        "drawn": in_log(" after the draw"),
        "unfought": ", as its battle was unfought for a second turn",
        "massacred": " after the massacre",
    }.get(fact.why, in_log(" after the defeat"))
    if fell.end:
        return personal(f"{banner} fell back from {start} to {place(fell.end)}{why}.")
    cornered = "" if fact.why in ("massacred", "scattered") else " had nowhere to go, and"
    return personal(f"{banner}{cornered} was driven off the map at {start}{why}.")
