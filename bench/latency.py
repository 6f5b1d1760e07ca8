#!/usr/bin/env python3
"""Time how soon cpkit starts, and how soon it stops at a time limit or at Ctrl-C."""

from __future__ import annotations

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

MODELS = Path(__file__).resolve().parent.parent / "models"
SLOW_FIXPOINT = """Model(vars: {"x": Int("0..10^15"), "y": Int("0..10^15"), "z": Int("0..10^15")},
    constraints: [Holds("3 * x + z < 3 * y"), Holds("3 * y <= 3 * x + z")])"""
HUGE = """Model(vars: {"x": Ints("1..1200", "1..1200")},
    constraints: [ForAll("i, j in 1..1200 where i < j", Holds("abs(x[i] - x[j]) != j - i")),
        AllDifferent("x")])"""


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def start_up(cpkit: str) -> float:
    solve = [cpkit, "solve", str(MODELS / "sudoku.ron"), str(MODELS / "data" / "inkala.ron")]
    pairs = [(seconds([cpkit, "--version"]), seconds(solve)) for _ in range(300)]
    idle, busy = median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)
    print(f"--version {idle * 1e3:.2f} ms, Inkala's Sudoku {busy * 1e3:.2f} ms")
    print(f"start-up ratio {busy / idle:.2f} (target: 5 or less)")
    return busy / idle


def overrun(command: list[str], after: float, by_signal: bool) -> float | None:
    """How long a run went on once it should have stopped; None if it ended sooner."""
    start = time.perf_counter()
    limit = [] if by_signal else [f"--time-limit={after}s"]
    with subprocess.Popen(command + limit, stdout=subprocess.DEVNULL) as process:
        time.sleep(after)
        if process.poll() is not None and by_signal:
            return None
        if by_signal:
            process.send_signal(signal.SIGINT)
        if process.wait() not in (0, 1, 3):
            sys.exit(f"{command} ended with {process.returncode}")
    return time.perf_counter() - start - after


def stopping(cpkit: str, folder: Path) -> float:
    (folder / "fixpoint.ron").write_text(SLOW_FIXPOINT)
    (folder / "huge.ron").write_text(HUGE)
    cases = [
        ("optimising", [str(MODELS / "golomb.ron"), "-Dmarks=16"], [0.5]),
        ("counting", [str(MODELS / "queens.ron"), "-Dn=30", "--count"], [0.5]),
        ("one long fixpoint", [str(folder / "fixpoint.ron")], [0.5]),
        ("a huge model", [str(folder / "huge.ron")], [0.3, 1, 2, 3, 5]),
    ]
    worst = 0.0
    for name, arguments, moments in cases:
        for by_signal in (False, True):
            runs = [overrun([cpkit, "solve", *arguments], after, by_signal) for after in moments]
            shown = ", ".join("ended" if late is None else f"{late:.3f} s" for late in runs)
            print(f"{name}, {'Ctrl-C' if by_signal else 'time limit'}: {shown}", flush=True)
            worst = max(worst, *(late or 0 for late in runs))
    print(f"longest overrun {worst:.3f} s (target: 0.2 or less)")
    return worst


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit")
    cpkit = parser.parse_args().cpkit
    ratio = start_up(cpkit)
    with tempfile.TemporaryDirectory() as folder:
        return int(stopping(cpkit, Path(folder)) > 0.2 or ratio > 5)


if __name__ == "__main__":
    sys.exit(main())
