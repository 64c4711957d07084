"""C1–C3, C15: the map, the sides, the start and victory."""

from rules.conquest.state import CapitalFounded
from rules.conquest.turn import WinAtReached
from rules.events import Event
from sheets_sync.rulesets.wording import Wording, news, personal, place, whose, wording_of


@wording_of.register
def _capital_founded(fact: CapitalFounded, event: Event) -> Wording:
    return personal(f"{place(fact.tile)} is {whose(event.players[0])} Capital.")


@wording_of.register
def _win_at_reached(fact: WinAtReached, event: Event) -> Wording:
    return news(f"The winning score, {fact.score}, was reached, so the campaign ended.")
