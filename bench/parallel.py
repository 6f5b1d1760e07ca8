#!/usr/bin/env python3
"""Simulate 1, 2, 8 and 16 workers, and hold the simulation of two to two real threads.

    parallel.py target/release/cpkit suite.tsv --root INSTANCES

The workers are stepped in rounds of work on the cores that there are, and hear from each other only
between rounds. The measure is the work of the busiest worker, its waits included, until the answer
is proved. It counts the building of kernels, but neither compiling nor contention for memory.

It takes the instances that one worker proves in more than --least and at most --time seconds. A run
that does not finish counts as at least twice one worker's work. Exits 1 if the answers differ, if
the busiest of 16 workers does over a quarter of one worker's work, or if two real threads differ
from their simulation by more than a fifth. Both are geometric means.
"""

from __future__ import annotations

import argparse
import csv
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from flatzinc_runs import install
from race import Instance, execute, flatten, objective_of

WORKERS = [2, 8, 16]
MOST_OF_ONE_WORKER = 0.25
MOST_DISAGREEMENT = 0.2
# A simulation may take as long as if its busiest worker did this many times one worker's work.
PATIENCE = 2.0


@dataclass(frozen=True)
class Run:
    is_finished: bool
    answer: tuple[bool, int | None]  # whether there is a solution, and its objective
    seconds: float
    span: int


def solve(executable: str, fzn: Path, goal: str, flags: list[str], limit_s: float) -> Run:
    command = [executable, "-f", "-s", "-t", str(int(1000 * limit_s)), *flags, str(fzn)]
    output, code, *_ = execute(command, limit_s + 10)
    statistics = dict(re.findall(r"mzn-stat: (\w+)=(\S+)", output))
    if code != 0 or "span" not in statistics:
        return Run(False, (False, None), limit_s, 0)
    has_solution = "----------" in output
    is_proved = "==========" in output or "=====UNSATISFIABLE=====" in output
    objective = statistics.get("objective")
    return Run(
        is_finished=is_proved or (has_solution and goal == "sat"),
        answer=(has_solution, int(objective) if objective else objective_of(output)),
        seconds=float(statistics["solveTime"]),
        span=int(statistics["span"]),
    )


def instances(suite: Path, root: Path) -> list[Instance]:
    with suite.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [
        Instance(r["name"], [str(root / f) for f in r["files"].split()], r["goal"], r["known"])
        for r in rows
    ]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cpkit", type=Path, help="the cpkit program, with fzn-cpkit beside it")
    parser.add_argument("suites", type=Path, nargs="+", help="lists of instances, as for race.py")
    parser.add_argument("--root", type=Path, required=True, help="the folder of the instances")
    parser.add_argument("--only", nargs="+", help="the names of the instances to run")
    parser.add_argument("--least", type=float, default=2.0, help="seconds; default 2")
    parser.add_argument("--time", type=float, default=20.0, help="seconds; default 20")
    parser.add_argument("--param", action="append", default=[], help="NAME=VALUE, for every run")
    return parser.parse_args()


def main() -> int:
    options = arguments()
    solver, cores = install(options.cpkit), os.cpu_count() or 1
    params = [f"--param={param}" for param in options.param]
    ratios: dict[str, list[float]] = {name: [] for name in [*map(str, WORKERS), "2 real"]}
    is_wrong = False
    print(f"{'':24}{'1 worker':>10}" + "".join(f"{name:>9}" for name in ratios))
    for instance in (i for suite in options.suites for i in instances(suite, options.root)):
        is_chosen = not options.only or instance.name in options.only
        fzn = flatten(instance, solver) if is_chosen else None
        if fzn is None:
            continue
        one = solve(solver.executable, fzn, instance.goal, params, options.time)
        if not one.is_finished or one.seconds <= options.least or one.span == 0:
            continue
        runs = []
        for workers in WORKERS:
            threads = min(workers, cores)
            flags = [*params, f"--param=simulated_workers={workers}", "-p", str(threads)]
            limit_s = PATIENCE * one.seconds * workers / threads + 1
            runs.append(solve(solver.executable, fzn, instance.goal, flags, limit_s))
        limit_s = PATIENCE * one.seconds + 1
        runs.append(solve(solver.executable, fzn, instance.goal, [*params, "-p", "2"], limit_s))
        row = [run.span / one.span for run in runs[:-1]] + [runs[-1].seconds / one.seconds]
        line = f"{instance.name:24}{one.seconds:8.2f} s"
        for values, run, ratio in zip(ratios.values(), runs, row, strict=True):
            values.append(ratio if run.is_finished else max(ratio, PATIENCE))
            line += f"{values[-1]:8.2f}{' ' if run.is_finished else '+'}"
        differs = any(run.is_finished and run.answer != one.answer for run in runs)
        is_wrong |= differs
        print(line + ("  THE ANSWERS DIFFER" if differs else ""), flush=True)
    if not ratios["2"]:
        sys.exit("no instance took one worker long enough")
    means = {name: geometric_mean(values) for name, values in ratios.items()}
    print(f"{'geometric mean':34}" + "".join(f"{mean:8.2f} " for mean in means.values()))
    print("Each is a share of one worker's work, and the last of its time. + did not finish.")
    disagreement = abs(means["2 real"] / means["2"] - 1)
    print(f"Two real threads differ from their simulation by {disagreement:.0%}.")
    return int(is_wrong or means["16"] > MOST_OF_ONE_WORKER or disagreement > MOST_DISAGREEMENT)


if __name__ == "__main__":
    sys.exit(main())
