#!/usr/bin/env python3
"""Time allDifferent under learning on 16x16 and 25x25 grids, beside Gecode and Pumpkin.

The puzzles are shuffled full grids with cells blanked at random, near the hardest density.
Every solver is free to choose its own search. A run that is cut off counts as the time limit.
"""

from __future__ import annotations

import random
import re
import sys
from itertools import product
from statistics import geometric_mean

from flatzinc_runs import install, parser, run
from race import load_solver

# The side of a box, and the share of cells that are given.
SHAPES = [(4, 0.35), (5, 0.46)]


def puzzle(box: int, density: float, seed: int) -> list[int]:
    rng, n = random.Random(seed), box * box

    def lines() -> list[int]:
        return [
            b * box + i for b in rng.sample(range(box), box) for i in rng.sample(range(box), box)
        ]

    digits = rng.sample(range(1, n + 1), n)
    grid = [digits[(box * (r % box) + r // box + c) % n] for r, c in product(lines(), lines())]
    kept = set(rng.sample(range(n * n), round(density * n * n)))
    return [digit if cell in kept else 0 for cell, digit in enumerate(grid)]


def solves(solution: str, box: int, given: list[int]) -> bool:
    n = box * box
    grid = [int(digit) for digit in re.findall(r"\d+", solution.rsplit("[", 1)[1].split("]")[0])]
    places = [divmod(cell, n) for cell in range(n * n)]
    groups = [(r, n + c, 2 * n + r // box * box + c // box) for r, c in places]
    uses = {(group, digit) for three, digit in zip(groups, grid, strict=True) for group in three}
    keeps_givens = all(g in (0, d) and 1 <= d <= n for g, d in zip(given, grid, strict=True))
    return keeps_givens and len(uses) == 3 * n * n


def main() -> int:
    arguments = parser(__doc__, ["value", "domain"])
    arguments.add_argument("--puzzles", type=int, default=5, help="of each size")
    arguments.add_argument("--limit", type=float, default=20, help="seconds for each run")
    args = arguments.parse_args()
    solvers = [(install(args.cpkit), ["-f", "--engine", "learning"])]
    solvers += [(load_solver(peer), ["-f"]) for peer in ("gecode", "pumpkin")]
    worst = 0.0
    for (box, density), strength in product(SHAPES, args.strength):
        n, means, cells = box * box, [], []
        for solver, flags in solvers:
            times, solved = [], 0
            for seed in range(args.puzzles):
                given = puzzle(box, density, seed)
                data = f'box={box};strength="{strength}";given=array2d(1..{n},1..{n},{given});'
                timing = run(solver, "sudoku", data, flags, args.limit)
                wrong = any(not solves(text, box, given) for text in timing.solutions)
                if wrong or "UNSATISFIABLE" in timing.output:
                    sys.exit(f"{solver.name} is wrong on the {n}x{n} puzzle with seed {seed}")
                times.append(timing.seconds if timing.solutions else args.limit)
                solved += bool(timing.solutions)
            means.append(geometric_mean(times))
            cells.append(f"{solver.name} {means[-1]:.3f} s ({solved}/{args.puzzles})")
        ratio = means[0] / min(means[1:])
        print(f"{n}x{n} {strength:7} {'  '.join(cells)}  ratio {ratio:.2f}", flush=True)
        worst = max(worst, ratio)
    return int(args.max_ratio is not None and worst > args.max_ratio)


if __name__ == "__main__":
    sys.exit(main())
