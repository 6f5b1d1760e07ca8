#!/usr/bin/env python3
"""Compare gallery models with their MiniZinc twins: time to compile, and time to solve.

Compiling is `cpkit check` beside `minizinc -c`, whole processes. Solving is the processor time of
`cpkit solve` beside `fzn-cpkit -f` on one thread, as a geometric mean over seeds: until the optimum
is proved or, where a proof takes too long, until a solution reaches a set objective.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

BENCH = Path(__file__).resolve().parent
MODELS = BENCH.parent / "models"

Command = list[str | Path]


class Instance(NamedTuple):
    model: str
    data: str
    objective: int
    prove: bool  # that the objective is the least, rather than only reach it


INSTANCES = [
    Instance("job_shop", "shop_12x12", 962, prove=True),
    Instance("project_schedule", "project_60", 112, prove=True),
    Instance("nurse_roster", "ward_month", 11, prove=False),
    Instance("vehicle_routing", "deliveries_40", 1400, prove=False),
    Instance("exam_timetable", "exams_50", 100, prove=False),
    Instance("salesperson", "towns_30", 404, prove=False),
]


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


def best_time(command: Command) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def solving_time(command: Command, label: str, instance: Instance, limit: int) -> float:
    """Processor seconds to meet the instance's aim; twice the limit if it is not met.

    In the command's output, `label` comes before each value of the objective.
    """
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout
    best, met = None, False
    for line in process.stdout:
        if found := re.search(label + r"(-?\d+)", line):
            best = int(found[1])
        proved = '"optimal"' in line or line.startswith("==========")
        reached = best is not None and best <= instance.objective
        if proved and (best != instance.objective if instance.prove else not reached):
            sys.exit(f"{instance.model}: {command[0]} claims the optimum {best}")
        if met := proved or (reached and not instance.prove):
            break
    os.kill(process.pid, signal.SIGKILL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if best is None or process.returncode in (2, 70):
        sys.exit(f"{instance.model}: {command[0]} failed, or printed no objective")
    return usage.ru_utime + usage.ru_stime if met else 2 * limit


def expose_objective(fzn: Path) -> str:
    """Have the solver print the objective, which MiniZinc would work out later; give its name."""
    text = fzn.read_text()
    name = text.rpartition("minimize")[2].strip("; \n")
    fzn.write_text(re.sub(rf"(?m)^var .*?: {name}\b", r"\g<0> :: output_var", text, count=1))
    return name


def compare(instance: Instance, folder: Path, options: argparse.Namespace) -> tuple[float, float]:
    """Print one row; return how much faster the model compiles, and its solving time's ratio."""
    name, cpkit, limit = instance.model, options.cpkit, options.time
    data = MODELS / "data" / f"{instance.data}.json"
    twin_data, fzn = folder / f"{name}.json", folder / f"{name}.fzn"
    twin_data.write_text(json.dumps(numbered(json.loads(data.read_text()))))
    files: Command = [MODELS / f"{name}.ron", data]
    twin: Command = [BENCH / "twins" / f"{name}.mzn", twin_data, "--fzn", fzn, "--no-output-ozn"]
    ours = best_time([cpkit, "check", *files])
    theirs = best_time(["minizinc", "-c", "--solver", folder / "cpkit.msc", *twin])

    def mean_time(command: Command, seed_flag: str, label: str) -> float:
        seeded = ([*command, seed_flag, str(seed)] for seed in range(options.seeds))
        return geometric_mean(solving_time(run, label, instance, limit) for run in seeded)

    flags = ["--all", "--json", "--threads=1", f"--time-limit={limit}s"]
    ron_s = mean_time([cpkit, "solve", *files, *flags], "--seed", '"objective":')
    goal = expose_objective(fzn)
    flags = ["-a", "-f", f"-t{limit * 1000}"]
    twin_s = mean_time([cpkit.with_name("fzn-cpkit"), *flags, fzn], "-r", f"^{goal} = ")
    print(
        f"{name:<18}{ours * 1e3:>9.1f}{theirs * 1e3:>12.1f}{theirs / ours:>8.1f}"
        f"{ron_s:>9.3f}{twin_s:>9.3f}{ron_s / twin_s:>7.2f}",
        flush=True,
    )
    return theirs / ours, ron_s / twin_s


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit", type=Path, help="the program, with fzn-cpkit beside it")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--time", type=int, default=20, help="seconds for each run")
    parser.add_argument("--only", default="", help="regular expression over model names")
    options = parser.parse_args()
    options.cpkit = options.cpkit.resolve()
    chosen = [instance for instance in INSTANCES if re.search(options.only, instance.model)]
    if not chosen:
        sys.exit("no model matches")

    print("model              check ms minizinc ms  faster    RON s   twin s  ratio")
    with tempfile.TemporaryDirectory() as folder:
        install = [options.cpkit, "minizinc", "install", "--dir", folder]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
        rows = [compare(instance, Path(folder), options) for instance in chosen]
    faster, ratio = min(row[0] for row in rows), geometric_mean(row[1] for row in rows)
    print(f"compiling: at least {faster:.1f} times as fast (target: 5 or more)")
    print(f"solving: {ratio:.2f} times the twins' time, geometric mean (target: 1.2 or less)")
    return int(faster < 5 or ratio > 1.2)


if __name__ == "__main__":
    sys.exit(main())
