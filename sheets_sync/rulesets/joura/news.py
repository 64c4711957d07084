"""Joura's news: each game, with the conquest roll that it earned."""

from rules.events import Event
from rules.joura.conquest import NoRoll, RolledFor
from rules.joura.state import JouraState
from rules.joura.turn import Challenged, MercenariesAllowed
from rules.rows import SPACEPORT
from rules.territory.reach import ONES, SIXES
from rules.words import counted
from sheets_sync.rulesets.facts import Wording, log_only, news, wording_of
from sheets_sync.rulesets.territory.news import TerritoryNarrator, capture_roll_told
from sheets_sync.rulesets.wording import doer, in_log, place, who, whose

MERCENARIES = (
    "Bonus points may buy mercenaries from other army lists. They fill normal slots and do not "
    "get the army's special rules."
)


class JouraNarrator(TerritoryNarrator[JouraState]):
    """Tells a closing of Joura."""

    PRIZE = SPACEPORT

    def note_on_sizes(self) -> str:
        if not any(pairing.bonus_to for pairing in self.after.pairings):
            return ""
        return "Bonus points may buy mercenaries, in normal slots and without your army's rules."


@wording_of.register
def _challenged(fact: Challenged, event: Event) -> Wording:
    pairing = fact.pairing
    challenger, defender = map(who, pairing.players)
    sizes = f"{pairing.points[0]} points each"
    if pairing.bonus_to:
        sizes = (
            f"{pairing.points[0]} points against {pairing.points[1]}; {who(pairing.bonus_to)} is "
            f"{counted(fact.tiles_behind, 'tile')} behind and gets {pairing.bonus}"
        )
    return log_only(f"{challenger} challenges {defender}: {sizes}.")


@wording_of.register
def _mercenaries(fact: MercenariesAllowed, event: Event) -> Wording:
    return log_only(MERCENARIES)


@wording_of.register
def _no_roll(fact: NoRoll, event: Event) -> Wording:
    other = event.players[1]
    deed = {
        "landless": f"found no tile{in_log(f' of {whose(other)}')} left to take",
        "out of reach": f"had no tile{in_log(f' of {whose(other)}')} in reach",
        "pass": f"passed up the roll{in_log(f' against {who(other)}')}",
    }[fact.why]
    return news(f"{_roller(event, 'but', is_counter=fact.is_counter)} {deed}.")


@wording_of.register
def _rolled_for(fact: RolledFor, event: Event) -> Wording:
    target, (roll,), other = fact.target, event.rolls, who(event.players[1])
    link, verb = ("and", "took") if target.falls_to(roll.faces) else ("but", "failed to take")
    doubles = " Two sixes always capture." if roll.faces == SIXES else ""
    if roll.faces == ONES:
        doubles = f" Two ones always fail, and give {other} a counter-roll."
    return news(
        f"{_roller(event, link, is_counter=fact.is_counter)} {verb} {place(target.tile)}"
        f"{in_log(f' from {other} ({target.how})')}."
        f"{capture_roll_told(roll, target)}{in_log(doubles)}"
    )


def _roller(event: Event, link: str, *, is_counter: bool) -> str:
    if is_counter:
        return f"On that double one, {who(event.players[0])} struck back {link}"
    return doer(event.players[0], link=link)
