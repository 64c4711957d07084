"""The entries of the Record, as they are stored. docs/dev/record.md describes the format."""

import os
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs, to_builtins

from rules.dice import Roll
from rules.events import Audience, Event
from rules.occasions import Occasion
from rules.problems import Problem
from rules.rows import Player, PlayerId, Row, Tile
from sheets_sync.base.addresses import WITHHELD, without_addresses
from sheets_sync.rulesets.facts import worded

Hex = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
Moment = Annotated[int, Meta(ge=0, lt=1 << 36)]
"""Seconds since 1970, UTC."""
StoredRows = dict[str, list[dict[str, Any]]]
"""Rows by their tab's stored name, each with its filled fields."""


class StoredEvent(Struct, frozen=True, array_like=True):
    """An event, as it is stored."""

    turn: int
    wording: str
    rule: str
    players: tuple[PlayerId, ...]
    kind: str
    """The outcome's stored name; empty if there is none."""
    outcome: dict[str, Any] | None
    rolls: tuple[Roll, ...]
    by_job: bool
    audience: Audience | None = None
    cause: int | None = None
    """The place, among its entry's events, of the game that it came of."""


class NotedWarning(Struct, frozen=True, array_like=True):
    """A warning, and the players whose row it is in."""

    problem: Problem
    players: tuple[PlayerId, ...]


class _Dated(Struct, frozen=True, kw_only=True):
    """What every entry has: its turn, and when it was made."""

    turn: Annotated[int, Meta(ge=0)]
    at: Moment
    nonce: str = field(default_factory=lambda: os.urandom(4).hex())
    """Two computers that do the same in the same second can still tell whose write landed."""


class StepEntry(_Dated, frozen=True, kw_only=True):
    """An entry that moves the campaign on: what went into it, and what came of it."""

    rules: str
    salt: str
    settings: dict[str, Any]
    rows: StoredRows
    """The set-up tabs whole, and the rows that were carried out."""
    events: list[StoredEvent]
    secret_orders: bool = False
    """M8: whether a workbook of secret orders was read."""


class ClosingEntry(StepEntry, frozen=True, tag="closing", kw_only=True):
    """A turn closes, or set-up is done."""

    deadline: Moment | None
    revision: int = 0
    """Of the rules that closed it. Closings from before revisions were stored have 0."""
    key: Hex
    next_key_hash: Hex | None
    changes: list[str]
    """What is different from the closing before, or from the one that was taken back."""
    skipped: list[str]
    warnings: list[NotedWarning]
    locked_rows: str = ""
    """The standing secret orders, encrypted. They are not among `rows`."""
    occasions: list[Occasion] | None = None
    """D1: if the turn had closed before, the names that its dice were rolled under this time."""
    left_out: list[str] = []
    """G9: a mark for each row of Results that was skipped, so that it is no late game."""
    dispatches: dict[int, list[str]] | None = None
    """R10: by turn, a mark for each paragraph of Dispatches that has gone out by now."""


class Interim(StepEntry, frozen=True, tag="interim", kw_only=True):
    """J14, J15: events in an open turn, with no key. Only a draft's first has rows or settings."""


class Reopening(_Dated, frozen=True, tag="reopening", kw_only=True):
    """The latest closing, or a live draft, is taken back."""

    changed_rows: list[str]


class Correction(_Dated, frozen=True, tag="correction", kw_only=True):
    """Turns closed again. Its closings take the place of all those from `turn` on."""

    closings: list[ClosingEntry]
    changed_rows: list[str]
    undone: list[str]
    instead: list[str]
    drift: list[str] = []
    """What moved because the rules had changed, not the rows."""


class Postponement(_Dated, frozen=True, tag="postponement", kw_only=True):
    """The deadline moves, for want of a quorum."""

    text: str


class Override(_Dated, frozen=True, tag="override", kw_only=True):
    """The organiser went on despite a failed check, and everyone is told."""

    text: str
    key_hash: Hex | None = None
    """With a new secret, the open turn's key changes."""


class MailedRow(Struct, frozen=True):
    """A row of Results or Orders that came by mail."""

    number: int
    """Its row, as if on a tab."""
    arrived: Moment
    player: PlayerId
    """Whose code it came with."""
    turn: int
    cells: dict[str, str]
    """By field, as text to be read."""


class MailedGame(MailedRow, frozen=True):
    """A report of a game, with what it meant when it came."""

    players: Annotated[tuple[PlayerId, ...], Meta(min_length=2)]
    game: int
    stake: Tile | None
    says: Literal["result", "challenge", "not played"]
    winners: tuple[PlayerId, ...]


class Taken(Struct):
    """The part of `Replies` that only the secret can read."""

    ids: list[str] = []
    """A hash for each message, whatever came of it."""
    buttons: list[str] = []
    """The signatures of those that were tapped for the first time."""
    orders: list[MailedRow] = []
    answered: list[PlayerId] = []
    hinted: list[PlayerId] = []
    """Those who were told how to reply."""


class Replies(_Dated, frozen=True, tag="replies", kw_only=True):
    """What one run took from the mailbox. No reopening or correction takes it back."""

    games: list[MailedGame]
    locked: str
    """`Taken`, encrypted."""


Entry = ClosingEntry | Interim | Reopening | Correction | Postponement | Override | Replies


def store_events(events: Sequence[Event]) -> list[StoredEvent]:
    """The events as the Record keeps them: each with its wording in place of its fact."""
    places = {id(event.outcome): place for place, event in enumerate(events) if event.outcome}
    return [
        StoredEvent(
            turn=event.turn,
            wording=event.wording,
            rule=event.rule,
            players=event.players,
            kind=event.outcome.stored_as if event.outcome else "",
            outcome=to_builtins(_filled_fields(event.outcome)) if event.outcome else None,
            rolls=event.rolls,
            by_job=event.by_job,
            audience=event.audience,
            cause=places.get(id(event.cause)),
        )
        for event in worded(events)
    ]


def store_rows(rows: Iterable[Row]) -> StoredRows:
    """The rows by tab, with nobody's address: the Record is for ever, and is mailed."""
    stored: StoredRows = {}
    for row in rows:
        values = _filled_fields(row) | {"source": row.source.place}
        for private in ("email", "discord"):
            values.pop(private, None)
        if isinstance(row, Player) and row.aliases:
            values["aliases"] = [name for name in row.aliases if without_addresses(name) == name]
        stored.setdefault(row.stored_as, []).append(to_builtins(values))
    return stored


def without_any_address(entry: Entry, earlier: Iterable[Entry]) -> Entry:
    """The entry with no address in any of its texts.

    One that an older format took as a player's name must stay, since rolls are named after it.
    """
    with_rows = (each for each in (*earlier, entry) if isinstance(each, StepEntry))
    players = (row for each in with_rows for row in each.rows.get(Player.stored_as, ()))
    names = {str(row.get(field)) for row in players for field in ("id", "name")}

    def if_in_a_name(address: str) -> str:
        return address if any(address in name for name in names) else WITHHELD

    def cleared(value: Any) -> Any:
        match value:
            case str():
                return without_addresses(value, if_in_a_name)
            case Roll():
                return value
            case Struct():
                fields = structs.asdict(value).items()
                return structs.replace(value, **{name: cleared(each) for name, each in fields})
            case dict():
                return {cleared(key): cleared(each) for key, each in value.items()}
            case Problem():
                return Problem(*map(cleared, value))
            case list() | tuple() if type(value) in (list, tuple):
                return type(value)(map(cleared, value))
        return value

    result: Entry = cleared(entry)
    return result


def _filled_fields(value: Any) -> dict[str, Any]:
    """A dataclass's fields, less those that are at their defaults."""
    fields = value.__dataclass_fields__
    return {name: each for name, each in vars(value).items() if each != fields[name].default}
