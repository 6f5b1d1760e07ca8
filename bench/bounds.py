#!/usr/bin/env python3
"""The dual bound on public planning problems, as a share of the best known cost.

    bounds.py PATH_TO_CPKIT INDUSTRY

INDUSTRY is the folder of the planning benchmark, with run.py, suite.tsv, models and instances.
Exits 1 if a bound is above the best known cost, or below its target.
"""

import argparse
import csv
import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

TARGETS = {"Instance5": 0.85, "Instance8": 0.85, "R101": 0.9, "RC105": 0.9}


def bound(cpkit: str, model: Path, data: dict[str, Any], seconds: int) -> int:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(data, file)
        file.flush()
        command = [
            cpkit,
            "solve",
            str(model),
            file.name,
            "--json",
            "--time-limit",
            f"{seconds}s",
            "--threads",
            "1",
        ]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
    if not run.stdout:
        sys.exit(f"exit code {run.returncode}: {run.stderr.strip()}")
    return int(json.loads(run.stdout.splitlines()[-1]).get("bound") or 0)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("cpkit", help="path of the cpkit program")
    parser.add_argument("industry", type=Path, help="folder of the planning benchmark")
    parser.add_argument(
        "--root", type=Path, help="folder of the instances (default: INDUSTRY/instances)"
    )
    parser.add_argument("--time", type=int, default=30, help="seconds for each run (default: 30)")
    parser.add_argument("--only", nargs="+", default=list(TARGETS), help="names from suite.tsv")
    options = parser.parse_args()
    sys.path.insert(0, str(options.industry))
    families = importlib.import_module("run").FAMILIES
    suite = {
        row["name"]: row
        for row in csv.DictReader((options.industry / "suite.tsv").open(), delimiter="\t")
    }

    has_failed = False
    for name in options.only:
        row, target = suite[name], TARGETS.get(name, 0.0)
        read = families[row["family"]][0]
        data = read(((options.root or options.industry / "instances") / row["file"]).read_text())
        found = bound(
            options.cpkit, options.industry / "models" / f"{row['family']}.ron", data, options.time
        )
        share = found / int(row["best"])
        has_failed |= not target <= share <= 1
        print(
            f"{name:<14}best {row['best']:>7}  bound {found:>7} {share:7.1%}  target {target:.0%}",
            flush=True,
        )
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
