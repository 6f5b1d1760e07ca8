#!/usr/bin/env python3
"""Run cpkit and CP-SAT on a large job shop, project and tour, and compare them.

    scale.py target/release/cpkit --time 60 --threads 1

cpkit solves each problem from the gallery's RON model and from each MiniZinc model in scale/, and
its last solution is checked. MiniZinc's own compiling is not counted. CP-SAT gets a native model
through Python, which its time and memory include. Exits 1 unless every run has a solution within
5 s, ends within 2% of CP-SAT's objective or better, and takes no more memory.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scale_problems import PROBLEMS, Data

HERE = Path(__file__).resolve().parent
FIRST_S = 5.0
MOST_RATIO = 1.02


@dataclass
class Run:
    first_s: float | None
    total_s: float
    megabytes: int
    objective: int | None


def execute(command: list[str], marker: str, evaluate: Callable[[str], int | None]) -> Run:
    """Run a solver that prints each solution on a line that matches the marker."""
    start, first_s, last = time.perf_counter(), None, ""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout is not None
    for line in process.stdout:
        if re.match(marker, line):
            first_s, last = first_s or time.perf_counter() - start, line
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    total_s = time.perf_counter() - start
    objective = evaluate(last) if last else None
    if process.returncode not in (0, 3) or (last and objective is None):
        sys.exit(f"{command[0]} failed or gave a wrong solution")
    return Run(first_s, total_s, usage.ru_maxrss // 1024, objective)


def evaluate(name: str, data: Data, line: str) -> int | None:
    """Read the decisions from a line of JSON or of FlatZinc output."""
    found = re.search(r'(start|next|visit)(?:": ?| = array[^[]*| = )(\[[^:]*\])', line)
    assert found is not None
    return PROBLEMS[name].evaluate(data, {found[1]: list(map(int, re.findall(r"-?\d+", found[2])))})


def with_names(data: Data) -> Data:
    """The gallery's models name their tasks, resources and towns."""
    sizes = {"Task": "demand", "Resource": "capacity", "Town": "distance"}
    named = data | {
        key: [f"{key}{at + 1}" for at in range(len(data[array]))]
        for key, array in sizes.items()
        if array in data
    }
    if "before" in data:
        named["before"] = [[f"Task{task}" for task in pair] for pair in data["before"]]
    return named


def cpkit_runs(name: str, options: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Run]]:
    problem = PROBLEMS[name]
    data = problem.generate(random.Random(options.seed))
    judge = partial(evaluate, name, data)
    cpkit, threads, limit = options.cpkit, str(options.threads), str(int(options.time * 1000))
    if re.search(options.forms, problem.ron + ".ron"):
        (file := folder / f"{name}-named.json").write_text(json.dumps(with_names(data)))
        model = HERE.parent / "models" / f"{problem.ron}.ron"
        flags = ["--all", "--json", "--threads", threads, "--time-limit", f"{limit}ms"]
        command = [str(cpkit), "solve", str(model), str(file), *flags]
        yield model.name, execute(command, r'\{"type": ?"solution"', judge)
    (file := folder / f"{name}.json").write_text(json.dumps(data))
    for model in (HERE / "scale" / f"{stem}.mzn" for stem in problem.minizinc):
        if re.search(options.forms, model.name):
            fzn, solver = folder / f"{model.stem}.fzn", folder / "solver"
            install = [cpkit, "minizinc", "install", "--dir", solver]
            subprocess.run(install, check=True, capture_output=True)
            flatten: list[str | Path] = [
                "minizinc",
                "-c",
                "-O-",
                "--solver",
                solver / "cpkit.msc",
                "--fzn",
                fzn,
            ]
            subprocess.run([*flatten, model, file], check=True)
            command = [
                str(cpkit.with_name("fzn-cpkit")),
                "-a",
                "-p",
                threads,
                "-t",
                limit,
                str(fzn),
            ]
            yield model.name, execute(command, "(start|next|visit) = ", judge)


def cpsat_run(name: str, options: argparse.Namespace) -> Run:
    arguments = [name, str(options.seed), str(options.time), str(options.threads)]
    return execute([sys.executable, str(HERE / "scale_problems.py"), *arguments], r"\d", int)


def row(name: str, model: str, run: Run) -> str:
    first = "none" if run.first_s is None else f"{run.first_s:.2f} s"
    figures = f"{first:>9} {run.total_s:7.1f} s {run.objective or '':>9} {run.megabytes:6} MB"
    return f"{name:8} {model:21} {figures}"


def compare(ours: Run, peer: Run) -> tuple[str, bool]:
    ratio = ours.objective / peer.objective if ours.objective and peer.objective else None
    is_met = (
        ours.first_s is not None
        and ours.first_s <= FIRST_S
        and (ratio is None or ratio <= MOST_RATIO)
        and ours.megabytes <= peer.megabytes
    )
    objective = "-" if ratio is None else f"{ratio:.3f}"
    memory = ours.megabytes / peer.megabytes
    return f"  objective {objective}, memory {memory:.2f}{'' if is_met else '  MISSED'}", is_met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cpkit", type=Path, help="the program, with fzn-cpkit beside it")
    parser.add_argument("--time", type=float, default=60, help="seconds for each run")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1, help="for the data")
    parser.add_argument("--only", nargs="+", choices=PROBLEMS, default=list(PROBLEMS))
    parser.add_argument("--forms", default="", help="a pattern for the model files to run")
    parser.add_argument("--no-peer", action="store_true", help="run cpkit alone, and judge nothing")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which to leave the data and FlatZinc"
    )
    options = parser.parse_args()
    options.cpkit = options.cpkit.resolve()

    print(f"{'problem':8} {'model':21} {'first':>9} {'end':>9} {'objective':>9} {'memory':>9}")
    all_met = True
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        for name in options.only:
            peer = None if options.no_peer else cpsat_run(name, options)
            if peer:
                print(row(name, "CP-SAT", peer), flush=True)
            for model, run in cpkit_runs(name, options, folder):
                verdict, is_met = compare(run, peer) if peer else ("", True)
                all_met &= is_met
                print(row(name, model, run) + verdict, flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
