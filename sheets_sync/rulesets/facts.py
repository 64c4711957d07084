"""One wording for each fact, with whom it is for. `wording` has the marks that it is written in."""

from collections.abc import Iterable
from functools import partial, singledispatch
from typing import NamedTuple

from rules.events import Audience, Event, Fact


class Wording(NamedTuple):
    """What is said of a fact, and to whom."""

    text: str
    audience: Audience


verdict = partial(Wording, audience="verdict")
"""How the campaign ended, which the news leads with."""
headline = partial(Wording, audience="headline")
news = partial(Wording, audience="everyone")
personal = partial(Wording, audience="players")
"""What is in the Log, and in the letters of the event's own players."""
log_only = partial(Wording, audience="log")
"""What no letter needs, or what letters show in some other way, as they do a pairing."""


@singledispatch
def wording_of(fact: Fact, event: Event) -> Wording:
    """The wording of a fact. Each is registered beside the rest of its mechanism."""
    raise NotImplementedError(f"There is no wording for {type(fact).__name__}.")


def worded(events: Iterable[Event]) -> list[Event]:
    """The events, with the wording of each fact."""

    def with_wording(event: Event, fact: Fact) -> Event:
        text, audience = wording_of(fact, event)
        return event._replace(wording=text, audience=audience)

    return [with_wording(event, event.fact) if event.fact else event for event in events]
