"""C20: the columns in which players report their own figures, and the titles that are awarded."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from rules.conquest.inputs import MOST_IN_A_TALLY, SCORE_TALLY, tally_field
from rules.conquest.tables import Earning
from rules.conquest.tallies import COUNTED_FOR_AWARDS, Award, Awarded, title_holders
from rules.events import Event
from rules.problems import Problem
from rules.rows import PlayerId, Row
from rules.words import counted, listed
from sheets_sync.books.grid import Colour
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Block
from sheets_sync.rulesets.conquest.mechanism import Mechanism, Schema, Turn
from sheets_sync.rulesets.facts import Wording, log_only, verdict, wording_of
from sheets_sync.rulesets.views import Feat
from sheets_sync.rulesets.wording import who
from sheets_sync.schema import kinds, numbers
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema
from sheets_sync.schema.text import Unreadable, as_text, quoted, stem, suggestion

_MOST_NAMED = 5


def possible_titles(context: Context) -> Iterator[tuple[str, str]]:
    """The title of each column that could be a tally, less any aside in brackets, with its tab."""
    yield SCORE_TALLY, "Results"
    for tab in ("Results", "Orders"):
        titles = (title.partition("(")[0].strip() for title in context.spare_titles(tab))
        yield from ((title, tab) for title in titles if title)


def find(text: str, context: Context) -> str | None:
    """The tally that a For names, if any. The row is told on which tab it is."""
    tabs = {tab: title for title, tab in possible_titles(context) if stem(title) == stem(text)}
    if len(tabs) > 1:
        message = f"Both Results and Orders have a column {quoted(text)} (C20)."
        raise Unreadable(message, "Give one of the two another title.")
    if not tabs:
        return None
    [(context.row["tally_on"], title)] = tabs.items()
    return title


def own_columns(rows: Iterable[Row]) -> dict[str, list[Column]]:
    """The columns of Results and Orders that these rows of Earnings have made tallies of."""
    tallies = (row for row in rows if isinstance(row, Earning) and row.tally_on)
    titles = {(row.tally_on, stem(row.paid_for)): row.paid_for for row in tallies}
    columns: dict[str, list[Column]] = {}
    for (tab, _), title in titles.items():
        if title != SCORE_TALLY:
            columns.setdefault(tab, []).extend(columns_for_tally(title, tab))
    return columns


def _faults(rows: Iterable[Row]) -> Iterator[Problem]:
    """An error for a tally whose column is another's, with the Opponent's figures."""
    tallies = [row for row in rows if isinstance(row, Earning) and row.tally_on == "Results"]
    theirs = {stem(f"Opponent {row.paid_for}"): row.paid_for for row in tallies}
    for row in tallies:
        if title := theirs.get(stem(row.paid_for)):
            fault = (
                f"{row.paid_for} has the Opponent's figure for {title}, so it is no tally (C20)."
            )
            yield row.source.error("paid_for", fault, "Add a column with another title for this.")


def columns_for_tally(title: str, tab: str) -> list[Column]:
    if tab == "Orders":
        help = "A number, or yes for 1. Your rows for a turn add up. Rules says what it earns."
        return [_column(title, tab, help)._replace(telling=True)]
    theirs = _column(title, tab, "The same for the Opponent.", is_opponents=True)
    return [
        _column(title, tab, "The Player's: a number, or yes for 1. Rules says what it earns."),
        theirs._replace(title=f"Opponent {title}", synonyms=(f"Opponent's {title}",), width=130),
    ]


def _column(title: str, tab: str, help: str, *, is_opponents: bool = False) -> Column:
    field = "opponent_tallies" if is_opponents else "tallies"

    def read(value: Value, context: Context) -> None:
        """Add the figure to the row's tallies, if this was a tally in the row's turn."""
        for row in context.rows(Earning):
            if (row.tally_on, stem(row.paid_for)) == (tab, stem(title)):
                context.row[field] = (*context.row.get(field, ()), (row.paid_for, _figure(value)))
                return

    kind = Kind(f"0 to {MOST_IN_A_TALLY:,}, yes or no", read, reads_zero=True)
    stored_as = tally_field(title, is_opponents=is_opponents)
    return Column(title, kind, help, width=90, stored_as=stored_as)


def _figure(value: Value) -> int:
    with suppress(Unreadable):
        return int(numbers.yes_or_no(value))
    return numbers.whole(value, 0, MOST_IN_A_TALLY)


def _most(value: Value, context: Context) -> str:
    known = context.spellings.get("stock", {}) | {stem(each): each for each in COUNTED_FOR_AWARDS}
    text = as_text(value)
    if most := known.get(stem(text)) or known.get(stem(text.lower().removeprefix("most "))):
        return most
    choices = listed(dict.fromkeys(known.values()), "or", most=12)
    advice = f"Type {choices}. For a tally, have Earnings give a stock for it, and name that."
    message = f"{quoted(value)} is not counted, so nobody can have most of it (C20)."
    raise Unreadable(message, suggestion(text, known.values(), advice))


_COLUMNS = (
    Column("Title", kinds.NAME, "Such as Warlord.", ("Award",), required=True, width=180),
    Column(
        "Most",
        Kind("tiles, games, wins, captures or a stock", _most, COUNTED_FOR_AWARDS),
        "It goes to whoever has most tiles, games, wins or captures, or most of a stock.",
        required=True,
    ),
)
_ABOUT = "Titles for the end of the campaign. Standings shows who leads for each."
_AWARDS = TabSchema("Awards", Award, _ABOUT, _COLUMNS, known_by="most")
_MISSION = Column("Mission", None, "For your own use. It is not read.", ("Scenario",))


def titles_on(tab: str, turn: Turn) -> list[str]:
    return list(dict.fromkeys(row.paid_for for row in turn.earning_rows if row.tally_on == tab))


class Tallying(Mechanism):
    schema = Schema(columns={"Results": [_MISSION]}, tabs=[_AWARDS], faults=_faults)

    def chapters(self) -> dict[str, Iterable[str]]:
        words = {"games": "reported games", "wins": "reported wins", "captures": "tiles taken"}
        titles = (
            f"{row.title} goes to whoever has most {words.get(row.most, row.most)} at the end."
            for row in self.inputs.of(Award)
        )
        return {"What you earn": _how_to_report(self.turn), "Titles": titles}

    def report(self) -> dict[str, Any]:
        leading, names = title_holders(self.turn), self.roster.names
        return {"awards": {each.title: names(each.players) for each in leading}}

    def orders(self) -> Iterator[str]:
        for title in titles_on("Orders", self.turn):
            yield f"{title}: your figure for this turn. Your rows add up."

    def standings(self, colours: Mapping[PlayerId, Colour]) -> Iterator[Block]:
        heading = "Titles" if self.state.phase == "finished" else "Leading for titles"
        if leading := title_holders(self.turn):
            yield Block(heading, rows=[(each.title, self._holders(each)) for each in leading])

    def _holders(self, awarded: Awarded) -> str:
        names = self.roster.listed(awarded.players, most=_MOST_NAMED)
        return f"{names}, with {_feat(awarded)}." if names else f"Nobody has any {awarded.most}."


def _how_to_report(turn: Turn) -> Iterator[str]:
    for title in titles_on("Results", turn):
        if title == SCORE_TALLY:
            yield "What you scored in a game is rounded down, and is never less than 0."
        else:
            whose = f"{title} is the Player's and Opponent {title} the Opponent's"
            yield f"In a game's row, {whose}: a number, or yes for 1."
    for title in titles_on("Orders", turn):
        yield f"On Orders, {title} is a number, or yes for 1. Your rows for a turn add up."


def titles(turn: Turn) -> dict[str, Feat]:
    """Who leads for each title, or has won it, and with what."""
    return {each.title: (each.players, _feat(each)) for each in title_holders(turn)}


def _feat(awarded: Awarded) -> str:
    """What a title's holders have: "4 wins"."""
    each = " each" if len(awarded.players) > 1 else ""
    if awarded.most in COUNTED_FOR_AWARDS:
        return counted(awarded.count, awarded.most.removesuffix("s")) + each
    return f"{awarded.count} {awarded.most}{each}"


@wording_of.register
def _awarded(fact: Awarded, event: Event) -> Wording:
    if not fact.players:
        return log_only(f"Nobody won the title {fact.title}, since nobody had any {fact.most}.")
    deed = "shared" if len(fact.players) > 1 else "won"
    return verdict(f"{who(*fact.players)} {deed} the title {fact.title}, with {_feat(fact)}.")
