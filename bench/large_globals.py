#!/usr/bin/env python3
"""Run every global constraint at ten times a realistic size, in 2 GiB of address space.

Each run must stop within 0.5 s of its time limit, or be refused at once. The start-up must grow no
faster than the input: from a quarter of the size to the whole its CPU time may grow eightfold,
which allows for sorting and caches. It is the time of a run that ends before its search, because a
last small constraint has no solution. Exits 1 if a target is missed.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MEMORY_BYTES = 2 << 30
MOST_LATE_SECONDS, MOST_REFUSAL_SECONDS = 0.5, 0.5
SHRINK, MOST_GROWTH = 4, 8
# Below this, a start-up's time is mostly that of starting a process.
NOISE_SECONDS = 0.05
REFUTED, REFUSED = 1, 2
ENDINGS = {0: "solved", REFUTED: "refuted", REFUSED: "refused", 3: "stopped"}


def ron(variables: dict[str, tuple[int, str]], constraint: str, goal: str = "Satisfy") -> str:
    """A model with lists of integers, by length and domain, and one constraint."""
    lists = ", ".join(f'"{x}": Ints("1..{n}", "{values}")' for x, (n, values) in variables.items())
    return f"Model(vars: {{{lists}}}, constraints: [{constraint}], solve: {goal})"


def permutation(constraint: str) -> Callable[[int], str]:
    """A constraint on n variables over 1..n."""
    return lambda n: ron({"x": (n, f"1..{n}")}, constraint.replace("N", str(n)))


def schedule(constraint: str) -> Callable[[int], str]:
    """A constraint on the starts of n tasks, all to end early."""
    lengths = "[1 + i % 7 for i in 1..N]"
    text = constraint.replace("LENGTHS", lengths)
    return lambda n: ron(
        {"x": (n, f"0..{50 * n}")}, text.replace("N", str(n)), 'Minimize("max(x)")'
    )


def table(kind: str) -> Callable[[int], str]:
    """A table of n rows over six variables."""
    rows = "[[(r * (r + 7 * c) / c + r / 11) % 1009 for c in 1..6] for r in 1..N]"
    text = f'Table(vars: "x", {kind}: "{rows}")'
    return lambda n: ron({"x": (6, "0..1008")}, text.replace("N", str(n)))


def precedence(n: int) -> str:
    """Value precedence, which only FlatZinc can state."""
    names = [f"x{i}" for i in range(n)]
    chain = ", ".join(str(value) for value in range(1, n // 2 + 1))
    return (
        "".join(f"var 1..{n // 2}: {name} :: output_var;\n" for name in names)
        + f"constraint cpkit_value_precedence([{chain}], [{', '.join(names)}]);\n"
        + f"constraint int_le({n // 4}, {names[-1]});\nsolve satisfy;\n"
    )


def doomed(model: str) -> str:
    """The model with three pigeons for two holes, which posting refutes and presolve does not."""
    if model.startswith("Model"):
        model = model.replace("vars: {", 'vars: {"p": Ints("1..3", "1..2"), ', 1)
        return model.replace("], solve:", ', AllDifferent("p")], solve:')
    pigeons = "".join(f"var 1..2: p{i};\n" for i in range(3))
    apart = "constraint cpkit_all_different([p0, p1, p2]);\n"
    return pigeons + model.replace("solve ", apart + "solve ")


# By name: ten times a realistic size, and the model of a size.
CASES: dict[str, tuple[int, Callable[[int], str]]] = {
    "all_different": (10_000, permutation('AllDifferent("x")')),
    "all_different_domain": (10_000, permutation('Strength(Domain, AllDifferent("x"))')),
    "all_different_except": (10_000, permutation('AllDifferentExcept("x", "{N}")')),
    "circuit": (10_000, permutation('Circuit("x")')),
    "subcircuit": (10_000, permutation('Subcircuit("x")')),
    "inverse": (
        10_000,
        lambda n: ron({"x": (n, f"1..{n}"), "y": (n, f"1..{n}")}, 'Inverse("x", "y")'),
    ),
    "cardinality": (
        10_000,
        permutation('Cardinality(vars: "x", values: "1..N/2", counts: "[2 for i in 1..N/2]")'),
    ),
    "nvalues": (10_000, permutation('Holds("nvalues(x) == N * 2 / 5")')),
    "bin_packing": (
        10_000,
        lambda n: ron(
            {"x": (n, f"1..{n * 2 // 5}"), "l": (n * 2 // 5, "0..100")},
            f'BinPacking(bin: "x", size: "[10 + i % 37 for i in 1..{n}]", load: "l")',
        ),
    ),
    "regular": (
        4_000,
        lambda n: ron(
            {"x": (n, "1..20")},
            'Regular(vars: "x", start: "1", accept: "1..300", next: '
            f'"[[1 + (q * 7 + v * v * 13) % {n // 4} for v in 1..20] for q in 1..{n // 4}]")',
        ),
    ),
    "table": (200_000, table("allowed")),
    "forbidden_table": (200_000, table("forbidden")),
    "element": (100_000, permutation('Holds("x[x[1]] == x[N] + 1")')),
    "maximum": (100_000, permutation('Holds("max(x) == N - 1")')),
    "sum": (100_000, permutation('Holds("sum((1 + i % 9) * x[i] for i in 1..N) == 7 * N")')),
    "parity": (100_000, permutation('Holds("count(x[i] == i for i in 1..N) % 2 == 1")')),
    "increasing": (100_000, permutation('Increasing("x")')),
    "lex_less": (
        100_000,
        lambda n: ron({"x": (n, "1..9"), "y": (n, "1..9")}, 'LexLess("x", "y")'),
    ),
    "value_precedence": (10_000, precedence),
    "disjunctive": (20_000, schedule('Disjunctive(start: "x", duration: "LENGTHS")')),
    "cumulative": (
        20_000,
        schedule('Cumulative(start: "x", duration: "LENGTHS", demand: "LENGTHS", capacity: "20")'),
    ),
    "no_overlap_2d": (
        10_000,
        lambda n: ron(
            {"x": (n, f"0..{n}"), "y": (n, "0..100")},
            f'NoOverlap2d(x: "x", y: "y", width: "[1 + i % 7 for i in 1..{n}]", '
            f'height: "[1 + i % 5 for i in 1..{n}]")',
        ),
    ),
}


@dataclass
class Run:
    """How one run ended, and what it took."""

    exit_code: int
    seconds: float
    cpu_seconds: float
    mib: float


def limit_memory() -> None:
    """Make an allocation beyond the limit fail."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def run(cpkit: Path, text: str, arguments: list[str]) -> Run:
    """Run cpkit on a model."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.ron" if text.startswith("Model") else "model.fzn")
        model.write_text(text)
        quiet, start = subprocess.DEVNULL, time.perf_counter()
        child = subprocess.Popen(
            [cpkit, "solve", model, *arguments], stdout=quiet, stderr=quiet, preexec_fn=limit_memory
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(child.returncode, time.perf_counter() - start, cpu_seconds, usage.ru_maxrss / 1024)


def main() -> int:
    """Print a row for each global."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit", type=Path)
    parser.add_argument("--limits", type=float, nargs="+", default=[0.3, 1, 10], help="in seconds")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    args = parser.parse_args()
    cpkit, missed = args.cpkit.resolve(), []

    print(f"{'global':22}{'size':>8}{'ending':>9}{'late':>8}{'MiB':>6}{'start-up':>10}  growth")
    for name in args.only:
        size, model = CASES[name]
        runs = [run(cpkit, model(size), ["--time-limit", f"{limit}s"]) for limit in args.limits]
        late = max(done.seconds - limit for done, limit in zip(runs, args.limits, strict=True))
        sizes = size // SHRINK, size
        small, large = (run(cpkit, doomed(model(n)), ["--threads", "1"]) for n in sizes)
        growth = large.cpu_seconds / max(small.cpu_seconds, NOISE_SECONDS)
        print(
            f"{name:22}{size:8}{ENDINGS.get(runs[-1].exit_code, 'crashed'):>9}{max(late, 0):7.2f}s"
            f"{max(done.mib for done in runs):6.0f}{large.cpu_seconds:9.2f}s{growth:8.1f}",
            flush=True,
        )
        is_sound = all(done.exit_code in ENDINGS for done in runs)
        is_sound &= {small.exit_code, large.exit_code} <= {REFUTED, REFUSED}
        is_prompt = all(r.exit_code != REFUSED or r.seconds <= MOST_REFUSAL_SECONDS for r in runs)
        if not (is_sound and is_prompt and late <= MOST_LATE_SECONDS and growth <= MOST_GROWTH):
            missed.append(name)
    if missed:
        print("missed:", ", ".join(missed))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
