"""The made-up campaigns that the benchmarks time."""

import sys
import tempfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from benchmark_timing import BOOK, CAMPAIGN, close_through, measure, workplace

from sheets_sync import rulesets
from sheets_sync.starter.contents import TypedRow as Row
from sheets_sync.starter.contents import styles_of

if TYPE_CHECKING:
    from sheets_sync.campaign.campaign import Campaign

TIMED_TURN = 5
GAMES_EACH = 3
IDLE_TURN = 50


class Size(NamedTuple):
    """A size of club, with what a closing may cost at it."""

    players: int
    radius: int
    most_ratio: float | None = None
    """To bare openpyxl."""
    most_megabytes: int | None = None

    @property
    def tiles(self) -> int:
        return 3 * self.radius * (self.radius + 1) + 1


SIZES = {size.players: size for size in (Size(8, 3, 0.8), Size(80, 11), Size(480, 28, None, 400))}


class Trial(NamedTuple):
    """A way to play that is timed."""

    title: str
    rules: str
    style: str
    settings: Row


TRIALS = {
    "joura": Trial("Joura", "joura", "standard", {}),
    "audaan": Trial("Au'daan", "audaan", "standard", {}),
    # As many games as Joura has, and no early end.
    "conquest": Trial("Conquest", "conquest", "empires", {"Games per turn": 2, "Win at": ""}),
    "saga": Trial("Saga", "conquest", "saga", {"Games per turn": 2}),
    "banners": Trial(
        "Banners", "conquest", "banners", {"Banners": 3, "Tiles per banner": "", "Move": 3}
    ),
}


HARD = {
    "borders": ("300 territories that all border each other", Size(12, 0)),
    "within": ("Ten `within` rows, 2,500 tiles, 10 claims each", Size(60, 0)),
}
"""Campaigns of Conquest that cost far more than their players would suggest."""


def create(trial: Trial, size: Size, settings: Row, folder: Path) -> list[Row]:
    """A new workbook in a new folder. Returns its rows of Players."""
    from sheets_sync.books import open_book
    from sheets_sync.starter.contents import contents_of
    from sheets_sync.starter.pages import template_pages

    style = styles_of(trial.rules)[trial.style]
    players = list(roster(style.example_players, size.players))
    contents = contents_of(
        rulesets.load(trial.rules),
        style,
        radius=size.radius,
        settings={**trial.settings, **settings},
        players=players,
    )
    folder.mkdir(parents=True)
    open_book(str(folder / BOOK)).create(template_pages(contents))
    return players


def build_start(key: str, size: Size, turns: int, folder: Path) -> None:
    """Leaves a campaign that is ready for set-up."""
    create(TRIALS[key], size, {"Turns": turns}, folder)


def create_with(program: str, trial: Trial, size: Size, turns: int, folder: Path) -> None:
    """As `create`, but by another version's `new`, since it may not know today's settings."""
    import openpyxl

    from sheets_sync.demo import type_in

    folder.mkdir(parents=True)
    style = ("--style", trial.style) if trial.rules == "conquest" else ()
    measure((program, "new", trial.rules, BOOK, *style, "--radius", str(size.radius)), folder)
    settings, workbook = {**trial.settings, "Turns": turns}, openpyxl.load_workbook(folder / BOOK)
    for title, value, *_ in workbook["Settings"].iter_rows():
        if title.value in settings:
            value.value = None
    workbook.save(folder / BOOK)
    players = roster(styles_of(trial.rules)[trial.style].example_players, size.players)
    rows: list[Row] = [{"Setting": title, "Value": value} for title, value in settings.items()]
    type_in(folder / BOOK, {"Settings": rows, "Players": list(players)})


def build(key: str, size: Size, turns: int, folder: Path, other: str = "") -> None:
    """Leaves a campaign with turn 5 typed in. `other` is a `campaign` to play it with instead."""
    from sheets_sync.books import open_book
    from sheets_sync.campaign.campaign import Campaign
    from sheets_sync.demo import made_up_results, type_in

    if other:
        create_with(other, TRIALS[key], size, turns, folder)
    else:
        build_start(key, size, turns, folder)
    random = Random(size.players)
    for turn in range(TIMED_TURN):
        close_through(turn, folder, [other] if other else CAMPAIGN)
        campaign = Campaign.read(open_book(str(folder / BOOK)))
        results = made_up_results(campaign, GAMES_EACH, random)
        type_in(folder / BOOK, {"Results": results, "Orders": list(orders(key, campaign, random))})


def build_long(key: str, size: Size, turns: int, folder: Path) -> None:
    """Leaves a campaign with turn 50 typed in. Its games ignore the pairings, to save 50 runs."""
    from sheets_sync.demo import type_in

    settings: Row = {"Turns": turns, "First deadline": f"{date.today() + timedelta(days=7)} 20:00"}
    players = sorted(create(TRIALS[key], size, settings, folder), key=lambda p: p.get("Side", ""))
    names = [player["Player"] for player in players]
    ours, theirs = names[: len(names) // 2], deque(names[len(names) // 2 :])
    random, results = Random(size.players), list[Row]()
    for turn in sorted(2 * [*range(1, IDLE_TURN + 1)]):
        theirs.rotate()
        for one, other in zip(ours, theirs, strict=True):
            winner = random.choice((one, other))
            results.append({"Turn": turn, "Player": one, "Opponent": other, "Winner": winner})
    type_in(folder / BOOK, {"Results": results})
    close_through(IDLE_TURN - 1, folder)


def build_hard(key: str, size: Size, turns: int, folder: Path) -> None:
    """Leaves one of the `HARD` campaigns, with turn 1 typed in and everyone paired off in it."""
    import openpyxl

    from rules.hexagons import hexagon
    from sheets_sync.demo import type_in

    names = [f"Player {number}" for number in range(1, size.players + 1)]
    claims: list[Row] = [{"Take": "open", "Where": "adjacent"}]
    if key == "borders":
        tiles = [f"Land {number}" for number in range(1, 301)]
        board: list[Row] = [
            {"Tile": tile, "Borders": ", ".join(other for other in tiles if other != tile)}
            for tile in tiles
        ]
    else:
        board = [{"Tile": tile} for tile in islice(hexagon(29), 2500)]
        claims = [{"Take": "open", "Where": f"within {n}0", "Needs": 1 + n} for n in range(1, 11)]
    settings: dict[str, str | int] = {"Rules": "Conquest", "Turns": turns, "Starting tiles": 3}
    settings["Map"] = "territories" if key == "borders" else "hexes"
    tabs: dict[str, list[Row]] = {
        "Settings": [{"Setting": title, "Value": value} for title, value in settings.items()],
        "Players": [{"Player": n, "Email": f"{n.replace(' ', '')}@club.example"} for n in names],
        "Board": board,
        "Claims": claims,
        "Earnings": [{"For": "game", "Gives": "claims", "Amount": 1 if key == "borders" else 10}],
        "Results": [
            {"Turn": 1, "Player": one, "Opponent": other, "Winner": one}
            for one, other in zip(names[::2], names[1::2], strict=True)
        ],
    }
    workbook = openpyxl.Workbook()
    for title, rows in tabs.items():
        workbook.create_sheet(title).append(list(rows[0]))
    folder.mkdir(parents=True)
    workbook.save(folder / BOOK)
    type_in(folder / BOOK, tabs)
    close_through(0, folder)


def roster(examples: Sequence[Row], players: int) -> Iterator[Row]:
    for number in range(players):
        example = examples[number % len(examples)]
        name = f"{example['Player']} {number + 1}"
        yield {**example, "Player": name, "Email": f"player{number + 1}@club.example"}


def orders(key: str, campaign: "Campaign", random: Random) -> Iterator[Row]:
    """One player in four gives an order."""
    tiles = list(campaign.inputs.tiles)
    for player in random.sample(campaign.active_players, len(campaign.active_players) // 4):
        row: Row = {"Turn": campaign.state.turn, "Player": campaign.inputs.roster.name(player)}
        if key == "audaan":
            yield {**row, "Route": "sprint"}
        elif key == "banners":
            yield {**row, "Banner": 1, "Move to": random.choice(tiles)}
        elif key == "saga":
            yield {**row, "Targets": " ".join(random.sample(tiles, 4)), "Painted": 1}
        else:
            yield {**row, "Targets": " ".join(random.sample(tiles, 4))}


class Workbooks:
    """The folders of made-up campaigns, each built when it is first wanted."""

    def __init__(self, root: Path, builder: ProcessPoolExecutor) -> None:
        self.root, self._builder = root, builder

    def folder(
        self, make: Callable[..., None], key: str, players: int, turns: int, *other: str
    ) -> Path:
        """`make` is given the key, the size, the turns, a folder and `other`."""
        title, size = HARD[key] if key in HARD else (TRIALS[key].title, SIZES[players])
        print(f"{title}, {players} players…", file=sys.stderr)
        by_whom = f"-{zlib.crc32(other[0].encode()):x}" if other else ""
        folder = self.root / f"{make.__name__}-{key}-{players}-{turns}{by_whom}"
        if not folder.exists():
            with workplace(folder) as club:
                self._builder.submit(make, key, size, turns, club, *other).result()
                club.rename(folder)
        return folder


@contextmanager
def workbooks_in(kept: Path | None) -> Iterator[Workbooks]:
    """The made-up campaigns, in a folder that is kept or else in a temporary one."""
    with ExitStack() as stack:
        root = Path(kept or stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        root.mkdir(parents=True, exist_ok=True)
        # A child's peak memory starts from its parent's, so this process never opens a workbook.
        yield Workbooks(root, stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))))
