"""The made-up campaigns that the benchmarks time."""

import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from benchmark_timing import BOOK, close_through, workplace

from sheets_sync import rulesets
from sheets_sync.rulesets.styles_contract import TypedRow as Row
from sheets_sync.rulesets.styles_contract import styles_of

if TYPE_CHECKING:
    from sheets_sync.campaign.campaign import Campaign

TIMED_TURN = 5
GAMES_EACH = 3
IDLE_TURN = 50


class Size(NamedTuple):
    """A size of club, with what a closing may cost at it."""

    players: int
    radius: int
    most_ratio: float
    most_megabytes: int | None = None

    @property
    def tiles(self) -> int:
        return 3 * self.radius * (self.radius + 1) + 1


SIZES = {
    size.players: size for size in (Size(8, 3, 0.8), Size(80, 11, 0.5), Size(480, 28, 0.5, 400))
}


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


def build(key: str, size: Size, turns: int, folder: Path) -> None:
    """Leaves a campaign with turn 5 typed in."""
    from sheets_sync.books import open_book
    from sheets_sync.campaign.campaign import Campaign
    from sheets_sync.demo.pretend_club import made_up_results, type_in

    build_start(key, size, turns, folder)
    random = Random(size.players)
    for turn in range(TIMED_TURN):
        close_through(turn, folder)
        campaign = Campaign.read(open_book(str(folder / BOOK)))
        results = made_up_results(campaign, GAMES_EACH, random)
        type_in(folder / BOOK, {"Results": results, "Orders": list(orders(key, campaign, random))})


def build_long(key: str, size: Size, turns: int, folder: Path) -> None:
    """Leaves a campaign with turn 50 typed in. Its games ignore the pairings, to save 50 runs."""
    from sheets_sync.demo.pretend_club import type_in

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
        self, make: Callable[[str, Size, int, Path], None], key: str, players: int, turns: int
    ) -> Path:
        print(f"{TRIALS[key].title}, {players} players…", file=sys.stderr)
        folder = self.root / f"{make.__name__}-{key}-{players}-{turns}"
        if not folder.exists():
            with workplace(folder) as club:
                self._builder.submit(make, key, SIZES[players], turns, club).result()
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
