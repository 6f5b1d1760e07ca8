#!/usr/bin/env python3
"""Compare gallery models with their MiniZinc twins: time to compile, and time to solve.

Compiling is `cpkit check` beside `minizinc -c`, whole processes. Solving is what each of
`cpkit solve` and `fzn-cpkit -f` reports for proving the optimum, on one thread, as a geometric
mean over several seeds. The two must agree on the optimum.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

BENCH = Path(__file__).resolve().parent
MODELS = BENCH.parent / "models"
INSTANCES = {
    "job_shop": "shop_12x12",
    "project_schedule": "project_60",
    "nurse_roster": "ward_month",
    "vehicle_routing": "deliveries_40",
    "exam_timetable": "exams_50",
    "salesperson": "towns_30",
}

Command = list[str | Path]


class Solve(NamedTuple):
    seconds: float
    optimum: int | None  # None unless proved


def numbered(data: dict[str, Any]) -> dict[str, Any]:
    """The data for MiniZinc: names become ranges and positions, and ragged rows sets."""
    sets = {k: v for k, v in data.items() if isinstance(v, list) and isinstance(v[0], str)}
    position = {name: at for names in sets.values() for at, name in enumerate(names, 1)}

    def convert(value: Any) -> Any:
        if not isinstance(value, list):
            return position.get(value, value)
        if isinstance(value[0], list) and len({len(row) for row in value}) > 1:
            return [{"set": row} for row in value]
        return [convert(item) for item in value]

    return {k: {"set": [[1, len(v)]]} if k in sets else convert(v) for k, v in data.items()}


def output(command: Command) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return done.stdout


def best_time(command: Command) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        output(command)
        times.append(time.perf_counter() - start)
    return min(times)


def solve_ron(cpkit: Path, files: Command, seed: int, limit: int) -> Solve:
    flags = ["--json", "--threads=1", f"--seed={seed}", f"--time-limit={limit}s"]
    result = json.loads(output([cpkit, "solve", *files, *flags]).splitlines()[-1])
    proved = result["status"] == "optimal"
    return Solve(result["stats"]["seconds"], result["objective"] if proved else None)


def solve_twin(cpkit: Path, fzn: Path, seed: int, limit: int) -> Solve:
    text = output([cpkit.with_name("fzn-cpkit"), "-fs", f"-r{seed}", f"-t{limit * 1000}", fzn])
    stats = dict(re.findall(r"mzn-stat: (\w+)=(.*)", text))
    proved = "==========" in text
    return Solve(float(stats["solveTime"]), int(stats["objective"]) if proved else None)


def compare(name: str, folder: Path, options: argparse.Namespace) -> tuple[float, float]:
    """Print one row; return how much faster the model compiles, and its solving time's ratio."""
    data = MODELS / "data" / f"{INSTANCES[name]}.json"
    twin_data, fzn = folder / f"{name}.json", folder / f"{name}.fzn"
    twin_data.write_text(json.dumps(numbered(json.loads(data.read_text()))))
    files: Command = [MODELS / f"{name}.ron", data]
    twin: Command = [BENCH / "twins" / f"{name}.mzn", twin_data, "--fzn", fzn, "--no-output-ozn"]
    ours = best_time([options.cpkit, "check", *files])
    theirs = best_time(["minizinc", "-c", "--solver", folder / "cpkit.msc", *twin])

    seeds = range(options.seeds)
    rons = [solve_ron(options.cpkit, files, seed, options.time) for seed in seeds]
    twins = [solve_twin(options.cpkit, fzn, seed, options.time) for seed in seeds]
    optima = [run.optimum for run in rons + twins]
    if len(set(optima) - {None}) > 1:
        sys.exit(f"{name}: the optima disagree: {optima}")
    ron_s, twin_s = (geometric_mean(run.seconds for run in runs) for runs in (rons, twins))
    remark = f"  {optima.count(None)} runs met the limit" if None in optima else ""
    print(
        f"{name:<18}{ours * 1e3:>9.1f}{theirs * 1e3:>12.1f}{theirs / ours:>8.1f}"
        f"{ron_s:>9.3f}{twin_s:>9.3f}{ron_s / twin_s:>7.2f}{remark}",
        flush=True,
    )
    return theirs / ours, ron_s / twin_s


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit", type=Path, help="the program, with fzn-cpkit beside it")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--time", type=int, default=20, help="seconds for each run")
    parser.add_argument("--only", default="", help="regular expression over model names")
    options = parser.parse_args()
    names = [name for name in INSTANCES if re.search(options.only, name)]
    if not names:
        sys.exit("no model matches")

    print("model              check ms minizinc ms  faster    RON s   twin s  ratio")
    with tempfile.TemporaryDirectory() as folder:
        output([options.cpkit, "minizinc", "install", "--dir", folder])
        rows = [compare(name, Path(folder), options) for name in names]
    faster, ratio = min(row[0] for row in rows), geometric_mean(row[1] for row in rows)
    print(f"compiling: at least {faster:.1f} times as fast (target: 5 or more)")
    print(f"solving: {ratio:.2f} times the twins' time, geometric mean (target: 1.2 or less)")
    return int(faster < 5 or ratio > 1.2)


if __name__ == "__main__":
    sys.exit(main())
