#!/usr/bin/env python3
"""Time plain depth-first search beside Gecode's, with the same search and allDifferent strength."""

from __future__ import annotations

import re
import sys
from statistics import geometric_mean

from flatzinc_runs import Timing, install, parser, run
from race import Solver, load_solver

# The model, its size, and whether to list every solution.
PROBLEMS = [("queens", 12, True), ("golomb", 10, False), ("costas", 14, False)]
PROBLEMS += [("magic_square", 4, True)]


def answer(timing: Timing) -> list[list[str]]:
    """The values in each solution's arrays, in an order that does not depend on the solver."""
    return sorted(sorted(re.findall(r"\[[-\d, ]*\]", text)) for text in timing.solutions)


def main() -> int:
    arguments = parser(__doc__, ["value", "bounds", "domain"])
    arguments.add_argument("--repeats", type=int, default=3, help="the quickest run counts")
    args = arguments.parse_args()
    cpkit, gecode = install(args.cpkit), load_solver("gecode")

    def best(solver: Solver, model: str, data: str, flags: list[str]) -> Timing:
        runs = (run(solver, model, data, flags, 600) for _ in range(args.repeats))
        return min(runs, key=lambda timing: timing.seconds)

    worst = 0.0
    print(f"{'':24}{'cpkit s':>9}{'failures':>10}{'Gecode s':>10}{'failures':>10}{'ratio':>7}")
    for strength in args.strength:
        ratios = []
        for model, size, lists_all in PROBLEMS:
            data, flags = f'n={size};strength="{strength}";', ["-a"] if lists_all else []
            ours = best(cpkit, model, data, [*flags, "--engine", "plain"])
            theirs = best(gecode, model, data, flags)
            if not ours.solutions or answer(ours) != answer(theirs):
                sys.exit(f"{model} at {strength} strength: the answers differ")
            ratios.append(ours.seconds / theirs.seconds)
            cells = (f"{t.seconds:9.2f} {t.statistic('failures'):9}" for t in (ours, theirs))
            print(f"{f'{model} {size}, {strength}':24}{' '.join(cells)}{ratios[-1]:7.2f}")
        print(f"{f'geometric mean, {strength}':63}{geometric_mean(ratios):7.2f}", flush=True)
        worst = max(worst, geometric_mean(ratios))
    return int(args.max_ratio is not None and worst > args.max_ratio)


if __name__ == "__main__":
    sys.exit(main())
