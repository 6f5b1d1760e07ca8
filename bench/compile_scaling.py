#!/usr/bin/env python3
"""Measure how loading a RON model grows with its size, and what refusing one costs.

A million unrolled constraints may take 13 times as long as 100,000, and 1 GiB.
An input past a limit must be refused within 2 s and 1 GiB. Exits 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MOST_RATIO, MOST_MIB, MOST_SECONDS = 13, 1024, 2

# The body of a loop over i in 1..n.
GROWING = {
    "linear": 'Holds("x[i] + 2 * x[i + 1] <= 20")',
    "disequality": 'Named("pair {i}", Holds("x[i] != x[i + 1]"))',
    "clause": 'Holds("x[i] < 3 or x[i + 1] > 5")',
    "guarded": 'If("x[i] == 1", Holds("x[i + 1] >= x[i] + 2"))',
    "global": 'AllDifferent("x[i], x[i + 1], x[i + 2]")',
}
# Loops that pass the limit, though that cannot be seen at their start.
TOO_LARGE = {
    "many constraints": 'ForAll("i in 1..10^5, j in 1..i", Holds("x[1] + i * x[2] != j"))',
    "many globals": 'ForAll("i in 1..10^5, j in 1..i", AllDifferent("x"))',
    "one long sum": 'Holds("sum(x[1] * x[2] for i in 1..10^5, j in 1..i) > 0")',
    "one long list": 'AllDifferent("[j for i in 1..10^5, j in 1..i]")',
    "idle turns": 'ForAll("i in 1..10^5, j in 1..i where i + j < 0", Holds("x[1] != j"))',
    "known at once": 'ForAll("i in 1..10^12", Holds("x[1] != i"))',
    "long text": 'Holds("x[1] > ' + "1+" * (15 << 20) + '1")',
    "large file": " " * (33 << 20),
}


@dataclass
class Cost:
    """What one run took."""

    seconds: float
    mib: float


def measure(cpkit: Path, n: int, constraint: str, exit_code: int, runs: int) -> Cost:
    """The fastest of some runs of `cpkit check` on a model with one constraint."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.ron")
        variables = f'vars: {{"x": Ints("1..{n + 2}", "0..9")}}'
        model.write_text(f"Model({variables}, constraints: [{constraint}])")
        for _ in range(runs):
            start = time.perf_counter()
            quiet = subprocess.DEVNULL
            child = subprocess.Popen([cpkit, "check", model], stdout=quiet, stderr=quiet)
            _, status, usage = os.wait4(child.pid, 0)
            costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1024))
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode != exit_code:
                sys.exit(f"exit code {child.returncode} for {constraint[:80]}")
    return min(costs, key=lambda cost: cost.seconds)


def main() -> int:
    """Print both tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit", type=Path)
    parser.add_argument("--runs", type=int, default=5, help="the fastest counts")
    args = parser.parse_args()
    cpkit, met = args.cpkit.resolve(), True

    print(f"{'constraint':18}{'100,000':>10}{'1,000,000':>11}{'ratio':>7}{'MiB':>7}")
    for name, body in GROWING.items():
        small, large = (
            measure(cpkit, n, f'ForAll("i in 1..{n}", {body})', 0, args.runs)
            for n in (100_000, 1_000_000)
        )
        ratio = large.seconds / small.seconds
        print(f"{name:18}{small.seconds:9.3f}s{large.seconds:10.3f}s{ratio:7.1f}{large.mib:7.0f}")
        met &= ratio <= MOST_RATIO and large.mib < MOST_MIB

    print(f"\n{'refusal':18}{'time':>10}{'MiB':>11}")
    for name, constraint in TOO_LARGE.items():
        cost = measure(cpkit, 1, constraint, 2, args.runs)
        print(f"{name:18}{cost.seconds:9.3f}s{cost.mib:11.0f}")
        met &= cost.seconds <= MOST_SECONDS and cost.mib < MOST_MIB
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
