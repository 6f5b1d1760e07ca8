#!/usr/bin/env python3
"""Time fzn-cpkit beside fzn-gecode on made-up FlatZinc files of 5 and 50 MB.

The files mix the items that MiniZinc writes most. Whole processes are timed. Gecode is stopped at
its first node, so that it only reads the file and sets up; cpkit also finds a solution, which
takes no backtracking.
"""

from __future__ import annotations

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BYTES_A_STEP = 428


def write_model(path: Path, megabytes: float) -> None:
    steps, rng = int(megabytes * 1e6 / BYTES_A_STEP), random.Random(1)
    with path.open("w") as file:
        file.write("array [1..3] of int: weights = [2,3,-1];\n")
        for i in range(steps):
            file.write(f"var 0..{rng.randint(20, 99)}: X_INTRODUCED_{i}_;\n")
            file.write(f"var bool: B_INTRODUCED_{i}_ ::var_is_introduced :: is_defined_var;\n")
        names = ",".join(f"X_INTRODUCED_{i}_" for i in range(steps))
        file.write(f"array [1..{steps}] of var int: x:: output_array([1..{steps}]) = [{names}];\n")
        for i in range(steps):
            x, y, z = (f"X_INTRODUCED_{(i + k) % steps}_" for k in (0, 1, rng.randint(2, 999)))
            p, q, r = (f"B_INTRODUCED_{(i + k) % steps}_" for k in (0, 1, rng.randint(2, 999)))
            file.write(f"constraint int_lin_le(weights,[{x},{y},{z}],{rng.randint(50, 90)});\n")
            file.write(f"constraint int_le_reif({x},{z},{p}):: defines_var({p});\n")
            file.write(f"constraint bool_clause([{p},{q}],[{r}]);\n")
        file.write("solve satisfy;\n")


def measure(command: list[str], marker: str) -> tuple[float, int]:
    """Wall seconds and peak megabytes of a run that must print the marker."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode or marker not in output.read():
            sys.exit(f"{command[0]} did not print {marker}")
    return seconds, usage.ru_maxrss // 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fzn_cpkit")
    parser.add_argument("--megabytes", type=float, default=50)
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    options = parser.parse_args()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "big.fzn"
        for megabytes in (options.megabytes / 10, options.megabytes):
            write_model(model, megabytes)
            cpkit, gecode = (
                [options.fzn_cpkit, str(model)],
                ["fzn-gecode", "-node", "1", str(model)],
            )
            ours, our_mb = min(measure(cpkit, "----------") for _ in range(options.runs))
            theirs, their_mb = min(measure(gecode, "UNKNOWN") for _ in range(options.runs))
            times.append(ours)
            print(
                f"{model.stat().st_size / 1e6:5.1f} MB: cpkit {ours:.2f} s and {our_mb} MB, "
                f"Gecode {theirs:.2f} s and {their_mb} MB, ratio {ours / theirs:.2f}"
            )
    print(f"ten times the size takes {times[1] / times[0]:.1f} times as long")
    return int(ours >= 3 * theirs)


if __name__ == "__main__":
    sys.exit(main())
