"""Where a Joura campaign stands, and the outcome that only Joura has."""

from dataclasses import dataclass, field

from rules.closing import Closing
from rules.events import outcomes_in
from rules.joura.inputs import Settings
from rules.territory import state as territory


@dataclass
class JouraState(territory.TerritoryState):
    """The map, with every conquest roll so far."""

    conquests: list["ConquestAttempt"] = field(default_factory=list)


JouraClosing = Closing[JouraState, Settings]


class ConquestAttempt(territory.TileTried, stored_as="Conquest"):
    """A conquest roll, won or lost."""

    needs: int
    counter: bool


OUTCOMES = outcomes_in("rules.events", "rules.territory", "rules.joura")
