#!/usr/bin/env python3
"""Measure the bitset engine's targets other than the race: single puzzles, counting, shuffled
models, threads, memory, and grids on which solvers freeze.

Build first: cargo build --release --bins --examples. Exits 1 on a wrong answer or a missed target.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sudoku_race import HERE, PUZZLES, RUNS, build_peer, collection, disguise, race

# Inkala's puzzle less three givens.
SPARSE = "800000000003600000070000000000007000000045700000100030001000068008500010090000400"
# No two givens clash, and there is no solution. The first is from Peter Norvig's essay on Sudoku.
IMPOSSIBLE = [
    ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........",
    ".4.......5...........123.....1........2........3.................................",
]

Command = list[str]


@dataclass
class Figure:
    name: str
    value: float
    most: float = float("inf")
    least: float = 0


@dataclass
class Setting:
    cpkit: str
    sets: Path
    folder: Path
    rng: random.Random

    @property
    def library(self) -> str:
        return str(Path(self.cpkit).parent / "examples" / "speed")

    def file(self, name: str, lines: list[str]) -> str:
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return str(self.folder / name)

    def puzzles(self, name: str, count: int) -> list[str]:
        return collection(self.sets, name, count, self.rng)

    def sudoku(self, verb: str, source: str, threads: int) -> Command:
        return [self.cpkit, "sudoku", verb, source, f"--threads={threads}"]


def output(command: Command) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def best_times(*teams: list[Command]) -> list[float]:
    """For each team of commands that run at once, its best of some interleaved runs."""

    def seconds(team: list[Command]) -> float:
        start = time.perf_counter()
        processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in team]
        if any([process.wait() for process in processes]):
            sys.exit(f"WRONG: {team} failed")
        return time.perf_counter() - start

    rounds = [[seconds(team) for team in teams] for _ in range(RUNS)]
    return [min(own) for own in zip(*rounds, strict=True)]


def alone(setting: Setting) -> Iterator[Figure]:
    solvers = {"ours": [setting.library, "alone"], "peer": [build_peer()]}
    for name, count in PUZZLES.items():
        micros = race(solvers, setting.puzzles(name, count // 4))
        most = 1 if name == "hardest" else float("inf")
        label = f"one puzzle at a time over the peer, {name} ({micros['ours']:.1f} us)"
        yield Figure(label, micros["ours"] / micros["peer"], most)


def shuffled(setting: Setting) -> Iterator[Figure]:
    solvers = {order: [setting.library, order] for order in ("tidy", "shuffled")}
    for name, count in PUZZLES.items():
        micros = race(solvers, setting.puzzles(name, count))
        yield Figure(f"shuffled model over tidy, {name}", micros["shuffled"] / micros["tidy"], 1.2)


def counting(setting: Setting) -> Iterator[Figure]:
    source = setting.file("sparse.txt", [SPARSE])
    rows = [[int(cell) for cell in SPARSE[start : start + 9]] for start in range(0, 81, 9)]
    ours, peer = setting.sudoku("count", source, 1), [build_peer(), source, "--count"]
    model = [setting.cpkit, "solve", str(HERE.parent / "models" / "sudoku.ron"), f"-Dinput={rows}"]
    model += ["--count", "--json", "--threads=1"]
    result = json.loads(output(model))
    if not result["solutions"] == int(output(ours)) == int(output(peer)):
        sys.exit("WRONG: the counts differ")
    our_time, peer_time, model_time = best_times([ours], [peer], [model])
    yield Figure(f"counting {result['solutions']} solutions over the peer", our_time / peer_time, 1)
    label = f"the RON model ({result['stats']['engine']}) over sudoku count"
    yield Figure(label, model_time / our_time, 1.3)


def threads(setting: Setting) -> Iterator[Figure]:
    hard = setting.file("hard.txt", setting.puzzles("hardest", 40_000))
    sparser = setting.file("sparser.txt", [SPARSE[:-3] + "000"])
    for verb, source in [("solve", hard), ("count", sparser)]:
        one, two = setting.sudoku(verb, source, 1), setting.sudoku(verb, source, 2)
        if output(one) != output(two):
            sys.exit("WRONG: the answers depend on the threads")
        together, apart = best_times([two], [one, one])
        label = f"throughput of two threads over two processes, {verb}"
        yield Figure(label, apart / 2 / together, least=0.9)


def memory(setting: Setting) -> Iterator[Figure]:
    source = setting.file("million.txt", setting.puzzles("17-clue", 10_000) * 100)
    with subprocess.Popen(
        [setting.cpkit, "sudoku", "solve", source], stdout=subprocess.PIPE
    ) as run:
        assert run.stdout
        # The kernel's figure at exit would include this script's memory from before the exec.
        answers = [next(run.stdout).endswith(b" unique\n") for _ in range(995_000)]
        status = Path(f"/proc/{run.pid}/status").read_text()
        answers += [line.endswith(b" unique\n") for line in run.stdout]
    if answers != [True] * 1_000_000:
        sys.exit("WRONG: not every puzzle was called unique")
    yield Figure("MiB for a million puzzles", int(status.split("VmHWM:")[1].split()[0]) / 1024, 64)


def freezing(setting: Setting) -> Iterator[Figure]:
    def slowest(puzzles: list[str], status: str) -> float:
        times = []
        for puzzle in puzzles:
            command = [setting.cpkit, "sudoku", "solve", "--time-limit=5s"]
            start = time.perf_counter()
            answer = subprocess.run(command, input=puzzle, stdout=subprocess.PIPE, text=True).stdout
            times.append(time.perf_counter() - start)
            if answer.split()[-1] not in (status, "unknown"):
                sys.exit(f"WRONG: {puzzle} gave {answer}")
        return max(times)

    def nearly_empty(size: int, givens: int) -> str:
        """Its givens differ, and lie in different rows and columns."""
        cells = [[0] * size for _ in range(size)]
        rows, columns = (setting.rng.sample(range(size), givens) for _ in range(2))
        for value, (row, column) in enumerate(zip(rows, columns, strict=True), 1):
            cells[row][column] = value
        return json.dumps(cells)

    for size in (4, 6, 9, 12, 16, 25):
        grids = [nearly_empty(size, givens) for givens in {0, 1, size // 3, size // 2}]
        yield Figure(f"seconds for a nearly empty {size}x{size}", slowest(grids, "multiple"), 1)
    grids = [disguise(grid, setting.rng) for grid in IMPOSSIBLE for _ in range(20)]
    yield Figure("seconds for a sparse 9x9 with no solution", slowest(grids, "none"), 1)


MEASURES: list[Callable[[Setting], Iterator[Figure]]]
MEASURES = [alone, shuffled, counting, threads, memory, freezing]


def main() -> int:
    names = [measure.__name__ for measure in MEASURES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit", help="path of the cpkit program, with examples/ beside it")
    parser.add_argument("sets", type=Path, help="folder of the collections")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    options = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        setting = Setting(options.cpkit, options.sets, Path(folder), random.Random())
        for measure in (measure for measure in MEASURES if measure.__name__ in options.only):
            for figure in measure(setting):
                is_met = figure.least <= figure.value <= figure.most
                print(
                    f"{figure.value:7.2f}  {figure.name}{'' if is_met else '  MISSED'}", flush=True
                )
                missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
