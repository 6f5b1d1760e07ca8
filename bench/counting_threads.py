#!/usr/bin/env python3
"""Count solutions on two threads, beside two one-thread processes run at once.

Exits 1 if the counts differ, or if the threads reach less than 0.9 of the processes' throughput.
"""

import argparse
import json
import sys
from pathlib import Path

from sudoku_speed import best_times, output

MODELS = Path(__file__).resolve().parent.parent / "models"
CASES = [
    ("queens", "-Dn=13", "plain"),
    ("queens", "-Dn=14", "bitset"),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit")
    cpkit, worst = parser.parse_args().cpkit, float("inf")
    for model, data, engine in CASES:
        count = [cpkit, "solve", str(MODELS / f"{model}.ron"), data, "--count", "--json"]
        one, two = ([*count, f"--engine={engine}", f"--threads={n}"] for n in (1, 2))
        if json.loads(output(one))["solutions"] != json.loads(output(two))["solutions"]:
            sys.exit("WRONG: the count depends on the threads")
        together, apart = best_times([two], [one, one])
        ratio = apart / 2 / together
        print(f"{model} {data}, {engine}: {together:.2f} s, throughput {ratio:.2f}")
        worst = min(worst, ratio)
    return int(worst < 0.9)


if __name__ == "__main__":
    sys.exit(main())
