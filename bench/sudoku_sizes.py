#!/usr/bin/env python3
"""Time cpkit on Sudoku grids of every size: whole process, one thread, one made-up grid a run.

sparse  The slowest answer for empty and nearly empty grids of each size, and for sparse 9x9 grids
        with no solution. Exits 1 above a second.
peers   The total time on 16x16 and 25x25 grids, beside Gecode and Pumpkin. Each solver looks for
        two solutions, and a run that reaches the limit counts as the limit. The peers get FlatZinc,
        whose flattening is not timed. Exits 1 unless cpkit's total is the lowest at both sizes.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

Grid = list[int]
PEERS = Path(__file__).resolve().parent / "peers"
PROGRAMS = {"gecode": "fzn-gecode", "pumpkin": "pumpkin-solver"}
MODEL = """include "all_different.mzn";
array[0..{last}] of var 1..{size}: x :: add_to_output = array1d(0..{last}, {cells});
{constraints}
solve :: int_search(x, first_fail, indomain_min) satisfy;
"""
# From Peter Norvig's essay on Sudoku: his grid with no solution, and his slowest with many.
NORVIG = {
    ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........": "none",
    ".....6....59.....82....8....45........3........6..3.54...325..6..................": "multiple",
}


def groups(size: int) -> list[list[int]]:
    height = max(rows for rows in range(1, math.isqrt(size) + 1) if size % rows == 0)
    width = size // height
    found: dict[tuple[object, ...], list[int]] = {}
    for cell in range(size * size):
        i, j = divmod(cell, size)
        for key in (("row", i), ("column", j), ("box", i // height, j // width)):
            found.setdefault(key, []).append(cell)
    return list(found.values())


def solves(puzzle: Grid, solution: Grid) -> bool:
    size = math.isqrt(len(puzzle))
    values = set(range(1, size + 1))
    return all(given in (0, value) for given, value in zip(puzzle, solution, strict=True)) and all(
        {solution[cell] for cell in group} == values for group in groups(size)
    )


def timed(command: list[str], limit: float, text: str = "") -> tuple[float, str | None]:
    start = time.perf_counter()
    try:
        run = subprocess.run(
            command, input=text, stdout=subprocess.PIPE, text=True, timeout=limit, check=False
        )
    except subprocess.TimeoutExpired:
        return limit, None
    return time.perf_counter() - start, run.stdout


def run_cpkit(cpkit: str, puzzle: Grid, limit: float) -> tuple[float, str]:
    command = [cpkit, "sudoku", "solve", "--json", "--threads", "1"]
    seconds, printed = timed(command, limit, ",".join(map(str, puzzle)))
    answer = {"status": "unknown"} if printed is None else json.loads(printed)
    solution = [int(value) for row in answer.get("solution", []) for value in row]
    if answer["status"] in ("unique", "multiple") and not solves(puzzle, solution):
        sys.exit(f"WRONG: cpkit's solution of {puzzle}")
    return seconds, answer["status"]


def run_peer(name: str, puzzle: Grid, limit: float, strength: str) -> tuple[float, str]:
    size = math.isqrt(len(puzzle))
    cells = "[" + ",".join(str(value or "_") for value in puzzle) + "]"
    constraints = "\n".join(
        f"constraint all_different([x[i] | i in {group}]){strength};" for group in groups(size)
    )
    with tempfile.TemporaryDirectory() as folder:
        model, flat = Path(folder, "sudoku.mzn"), Path(folder, "sudoku.fzn")
        text = MODEL.format(last=size * size - 1, size=size, cells=cells, constraints=constraints)
        model.write_text(text)
        peer = {"id": f"peer.{name}", "name": name, "version": "1", "executable": PROGRAMS[name]}
        config = Path(folder, "peer.msc")
        config.write_text(json.dumps(peer | {"mznlib": str(PEERS / name / "mznlib")}))
        subprocess.run(["minizinc", "-c", "--solver", config, model, "-o", flat], check=True)
        seconds, count = first_two(name, flat, limit)
    return seconds, "unknown" if count is None else ("none", "unique", "multiple")[count]


def first_two(name: str, flat: Path, limit: float) -> tuple[float, int | None]:
    """The time to a second solution or the end of the search. Pumpkin has no `-n`."""
    flags = ["-a", "-t", str(int(limit * 1000))] + (["-f"] if name == "pumpkin" else [])
    start, count = time.perf_counter(), 0
    with subprocess.Popen([PROGRAMS[name], *flags, flat], stdout=subprocess.PIPE) as peer:
        for line in peer.stdout or []:
            count += line.startswith(b"-----")
            if count == 2 or line.startswith((b"==========", b"=====UNSAT")):
                peer.kill()
                return min(time.perf_counter() - start, limit), count
    if peer.returncode != 0:
        sys.exit(f"{name} failed")
    return limit, None


def scatter(size: int, givens: int, rng: random.Random) -> Grid:
    """Random givens, no two of which clash."""
    grid, every_group = [0] * size * size, groups(size)
    for cell in rng.sample(range(size * size), givens):
        taken = {grid[other] for group in every_group if cell in group for other in group}
        grid[cell] = rng.choice(sorted(set(range(1, size + 1)) - taken) or [0])
    return grid


def disguise(puzzle: str, rng: random.Random) -> Grid:
    rows, columns = (
        [3 * band + line for band in rng.sample(range(3), 3) for line in rng.sample(range(3), 3)]
        for _ in range(2)
    )
    labels = dict(zip(".123456789", [0, *rng.sample(range(1, 10), 9)], strict=True))
    return [labels[puzzle[9 * row + column]] for row in rows for column in columns]


def unsolvable(cpkit: str, rng: random.Random) -> list[Grid]:
    """Sparse grids that have no solution."""
    grids = [scatter(9, rng.randint(14, 22), rng) for _ in range(5000)]
    text = "".join("".join(map(str, grid)) + "\n" for grid in grids)
    _, printed = timed([cpkit, "sudoku", "solve"], 60, text)
    lines = (printed or "").splitlines()
    return [grid for grid, line in zip(grids, lines, strict=True) if line.endswith("none")][:300]


def sparse(cpkit: str, rng: random.Random) -> bool:
    cases: dict[str, tuple[list[Grid], set[str]]] = {}
    for size in (4, 6, 9, 12, 16, 25):
        counts = [0, 1, 2, size // 2, size] + [size * size // 20, size * size // 10] * 3
        grids = [scatter(size, givens, rng) for givens in counts]
        cases[f"{size}x{size}, nearly empty"] = grids, {"none", "unique", "multiple"}
    cases["9x9, no solution"] = unsolvable(cpkit, rng), {"none"}
    for puzzle, status in NORVIG.items():
        cases[f"9x9, Norvig's, {status}"] = [disguise(puzzle, rng) for _ in range(20)], {status}
    is_quick = True
    for name, (grids, statuses) in cases.items():
        times, answers = zip(*(run_cpkit(cpkit, grid, 5) for grid in grids), strict=True)
        if not set(answers) <= statuses | {"unknown"}:
            sys.exit(f"WRONG: {name} gave {set(answers)}")
        print(f"{name:<26} {len(grids):>3} grids, slowest {max(times):.3f} s", flush=True)
        is_quick &= max(times) <= 1
    return is_quick


def puzzles(cpkit: str, size: int, count: int, seed: int) -> Iterator[tuple[str, Grid]]:
    """Proper puzzles, and their solutions with a random share of the cells given."""
    rng, kind = random.Random(seed), ["--minimal"] if size == 16 else ["--level", "medium"]
    command = [cpkit, "sudoku", "generate", "--json", "--size", str(size), "--seed", str(seed)]
    for line in subprocess.check_output([*command, "-n", str(count), *kind]).splitlines():
        made = json.loads(line)
        yield "proper", [value for row in made["puzzle"] for value in row]
        for percent in (10, 30, 40, 45, 50, 60):
            cells = (value for row in made["solution"] for value in row)
            yield f"{percent}% given", [v if 100 * rng.random() < percent else 0 for v in cells]


def race(cpkit: str, size: int, options: argparse.Namespace) -> bool:
    names, limit = ["cpkit", "gecode", "gecode domain", "pumpkin"], options.time
    results: dict[str, list[list[tuple[float, str]]]] = {}
    for kind, puzzle in puzzles(cpkit, size, options.n, options.seed):
        runs = [
            run_cpkit(cpkit, puzzle, limit),
            run_peer("gecode", puzzle, limit, ""),
            run_peer("gecode", puzzle, limit, " :: domain"),
            run_peer("pumpkin", puzzle, limit, ""),
        ]
        if len({status for _, status in runs} - {"unknown"}) > 1:
            sys.exit(f"WRONG: the solvers disagree on {puzzle}: {runs}")
        results.setdefault(kind, []).append(runs)
    results["total"] = [runs for rows in results.values() for runs in rows]
    print(f"{size}x{size}: seconds (runs at the limit)")
    print(" " * 10 + "".join(f"{name:>16}" for name in names))
    for kind, rows in results.items():
        columns = list(zip(*rows, strict=True))
        totals = [sum(seconds for seconds, _ in column) for column in columns]
        stops = [sum(status == "unknown" for _, status in column) for column in columns]
        cells = (f"{total:.3f} ({stop})" for total, stop in zip(totals, stops, strict=True))
        print(f"{kind:<10}" + "".join(f"{cell:>16}" for cell in cells))
    print(f"cpkit's total over the best peer's: {totals[0] / min(totals[1:]):.2f}", flush=True)
    return bool(totals[0] < min(totals[1:]))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cpkit", help="path of the cpkit program")
    parser.add_argument("check", choices=["sparse", "peers"])
    parser.add_argument("--size", type=int, action="append", choices=[16, 25])
    parser.add_argument("-n", type=int, default=3, help="puzzles of each kind")
    parser.add_argument("--time", type=float, default=10, help="seconds a run")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.check == "sparse":
        return not sparse(options.cpkit, random.Random(options.seed))
    return sum(not race(options.cpkit, size, options) for size in options.size or [16, 25]) > 0


if __name__ == "__main__":
    sys.exit(main())
