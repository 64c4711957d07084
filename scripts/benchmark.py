"""Times whole commands on made-up campaigns, against the project's targets.

The parts are closing (turn 5, beside a bare openpyxl load and save of the same workbook), banners
(the same, with 240 banners), saga (a closing beside one of empires), idle (a run with nothing new
at turn 50, beside a closing) and simulate. Run it with the project's own Python, on an idle
computer. It exits 1 if a target is missed.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

from benchmark_clubs import (
    IDLE_TURN,
    SIZES,
    TIMED_TURN,
    TRIALS,
    Size,
    Workbooks,
    build,
    build_long,
    build_start,
    workbooks_in,
)
from benchmark_timing import (
    BOOK,
    CAMPAIGN,
    Cost,
    Line,
    close_through,
    machine,
    measure,
    middle,
    print_table,
    workplace,
)

from sheets_sync import rulesets

PARTS = ("closing", "banners", "saga", "idle", "simulate")
SAGA_PLAYERS, MOST_SAGA_TO_EMPIRES = 80, 1.2
IDLE_PLAYERS, MOST_IDLE_RATIO = 480, 0.2
SIMULATED_RUNS, SIMULATED_PLAYERS = 1000, 8
MOST_SIMULATE_SECONDS = {"joura": 2.9, "audaan": 2.0}
MOST_CONQUEST_TO_JOURA = 2
BARE = (sys.executable, "-c", f"import openpyxl; openpyxl.load_workbook({BOOK!r}).save('b.xlsx')")


def time_closing(
    key: str, size: Size, folder: Path, repeats: int, beside: tuple[str, Path] | None
) -> Line:
    """All take turns, so that a busy spell slows each. The first round only warms up.

    `beside` is another version's `campaign`, and the same club as that version has played it.
    """
    jobs, bares, others = [], [], []
    for _ in range(1 + repeats):
        with workplace(folder) as fresh:
            shutil.copytree(folder, fresh)
            jobs.append(close_through(TIMED_TURN, fresh))
            bares.append(measure(BARE, fresh))
        if beside:
            with workplace(beside[1]) as fresh:
                shutil.copytree(beside[1], fresh)
                others.append(close_through(TIMED_TURN, fresh, beside[:1]))
    job, bare = middle(jobs[1:]), middle(bares[1:])
    ratio, peak = job.ratio_to(bare), max(cost.megabytes for cost in jobs[1:])
    to_other = job.ratio_to(middle(others[1:])) if beside else None
    targets = {f"{size.most_ratio}× bare": ratio <= size.most_ratio} if size.most_ratio else {}
    if to_other and not size.most_ratio:
        targets["1× the other"] = to_other <= 1
    if size.most_megabytes:
        targets[f"{size.most_megabytes} MB"] = peak < size.most_megabytes
    cells = (
        *(TRIALS[key].title, size.players, f"{size.tiles:,}", f"{job.seconds:.2f} s"),
        *(f"{bare.seconds:.2f} s", f"{ratio:.2f}×", f"{to_other:.2f}×" if to_other else "–"),
        f"{peak:.0f} MB" if peak else "unknown",
        ", ".join(targets) or "–",
    )
    return Line(cells, all(targets.values()))


def time_saga(folders: Sequence[Path], repeats: int) -> Line:
    """Of saga's folder and that of empires, in turns. The first round only warms up."""
    costs: list[list[Cost]] = [[], []]
    for _ in range(1 + repeats):
        for folder, its_costs in zip(folders, costs, strict=True):
            with workplace(folder) as fresh:
                shutil.copytree(folder, fresh)
                its_costs.append(close_through(TIMED_TURN, fresh))
    saga, empires = (middle(each[1:]) for each in costs)
    ratio = saga.seconds / empires.seconds
    cells = (
        *(SAGA_PLAYERS, f"{saga.seconds:.2f} s", f"{empires.seconds:.2f} s", f"{ratio:.2f}×"),
        f"{saga.cpu_seconds / empires.cpu_seconds:.2f}×" if empires.cpu_seconds else "unknown",
        f"{MOST_SAGA_TO_EMPIRES}×",
    )
    return Line(cells, ratio <= MOST_SAGA_TO_EMPIRES)


def time_idle(key: str, folder: Path, repeats: int) -> Line:
    closings, idles = [], []
    for _ in range(repeats):
        with workplace(folder) as fresh:
            shutil.copytree(folder, fresh)
            closings.append(close_through(IDLE_TURN, fresh))
            idles.append(measure((*CAMPAIGN, "run", BOOK, "--no-mail"), fresh))
    closing, idle = middle(closings), middle(idles)
    ratio = idle.seconds / closing.seconds
    cells = (
        *(TRIALS[key].title, IDLE_PLAYERS, f"{closing.seconds:.1f} s", f"{idle.seconds:.2f} s"),
        *(f"{ratio:.2f}×", f"{MOST_IDLE_RATIO}×"),
    )
    return Line(cells, ratio <= MOST_IDLE_RATIO)


def time_simulate(folders: Mapping[str, Path], repeats: int) -> Iterator[Line]:
    """Conquest's target goes by Joura's time, so `folders` has Joura if it has Conquest."""
    command = (*CAMPAIGN, "simulate", BOOK, "--runs", str(SIMULATED_RUNS), "--seed", "1")
    costs = {
        key: middle([measure(command, folder) for _ in range(1 + repeats)][1:])
        for key, folder in folders.items()
    }
    for key, cost in costs.items():
        most = MOST_SIMULATE_SECONDS.get(key) or MOST_CONQUEST_TO_JOURA * costs["joura"].seconds
        cells = (
            *(TRIALS[key].title, SIMULATED_PLAYERS, f"{SIMULATED_RUNS:,}", f"{cost.seconds:.1f} s"),
            f"{cost.cpu_seconds:.1f} s" if cost.cpu_seconds else "unknown",
            f"{most:.1f} s",
        )
        yield Line(cells, cost.seconds <= most)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="these parts")
    parser.add_argument("--rules", nargs="+", choices=rulesets.TITLES, default=rulesets.TITLES)
    parser.add_argument(
        "--players", nargs="+", type=int, choices=SIZES, default=SIZES, help="for closing"
    )
    parser.add_argument(
        "--turns", type=int, choices=(5, 6), default=5, help="with 6, closing turn 5 opens another"
    )
    parser.add_argument(
        "--beside",
        type=os.path.abspath,
        metavar="PROGRAM",
        help="another installed version's campaign, whose closings are timed too",
    )
    parser.add_argument("--repeats", type=int, default=5, metavar="N", help="default: 5")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the workbooks here, and reuse any that are"
    )
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be 1 or more")
    return arguments


def closing_lines(arguments: argparse.Namespace, workbooks: Workbooks) -> Iterator[Line]:
    sizes = arguments.players if "closing" in arguments.only else ()
    trials = list(product(sizes, arguments.rules))
    if "banners" in arguments.only and "conquest" in arguments.rules:
        trials.append((80, "banners"))
    for players, key in trials:
        folder = workbooks.folder(build, key, players, arguments.turns)
        beside = None
        if other := arguments.beside:
            beside = other, workbooks.folder(build, key, players, arguments.turns, other)
        yield time_closing(key, SIZES[players], folder, arguments.repeats, beside)


def saga_lines(arguments: argparse.Namespace, workbooks: Workbooks) -> Iterator[Line]:
    """The timed closing opens another turn, so that it rolls the event and the missions too."""
    if "saga" in arguments.only and "conquest" in arguments.rules:
        keys = ("saga", "conquest")
        folders = [workbooks.folder(build, key, SAGA_PLAYERS, TIMED_TURN + 1) for key in keys]
        yield time_saga(folders, arguments.repeats)


def idle_lines(arguments: argparse.Namespace, workbooks: Workbooks) -> Iterator[Line]:
    for key in arguments.rules if "idle" in arguments.only else ():
        folder = workbooks.folder(build_long, key, IDLE_PLAYERS, IDLE_TURN + 2)
        yield time_idle(key, folder, arguments.repeats)


def simulate_lines(arguments: argparse.Namespace, workbooks: Workbooks) -> Iterator[Line]:
    keys = list(arguments.rules) if "simulate" in arguments.only else []
    if "conquest" in keys and "joura" not in keys:
        keys.insert(0, "joura")
    folders = {
        key: workbooks.folder(build_start, key, SIMULATED_PLAYERS, TIMED_TURN) for key in keys
    }
    return time_simulate(folders, arguments.repeats)


def main() -> int:
    arguments = parse_arguments()
    with workbooks_in(arguments.keep) as workbooks:
        closings = list(closing_lines(arguments, workbooks))
        sagas = list(saga_lines(arguments, workbooks))
        idles = list(idle_lines(arguments, workbooks))
        simulations = list(simulate_lines(arguments, workbooks))
    print(f"{machine()}. Whole processes; medians of {arguments.repeats}.")
    print_table(
        "Campaign | Players | Tiles | Closing turn 5 | Bare openpyxl | CPU to bare | "
        "CPU to the other version | Peak memory",
        closings,
    )
    print_table("Players | Closing of saga | Of empires | Ratio | CPU ratio", sagas)
    print_table("Campaign | Players | Closing turn 50 | A run with nothing new | Ratio", idles)
    print_table("Simulating | Players | Runs | Time | CPU time", simulations)
    return 0 if all(line.is_met for line in (*closings, *sagas, *idles, *simulations)) else 1


if __name__ == "__main__":
    sys.exit(main())
