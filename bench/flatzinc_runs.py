"""Compile the models in models/ for a solver, and time the solver on them."""

from __future__ import annotations

import argparse
import re
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from race import CACHE, Instance, Solver, execute, flatten, load_solver

MODELS = Path(__file__).resolve().parent / "models"


@dataclass(frozen=True)
class Timing:
    seconds: float  # of processor time, for the whole process
    output: str

    @property
    def solutions(self) -> list[str]:
        return self.output.split("----------")[:-1]

    def statistic(self, name: str) -> int:
        values = re.findall(rf"mzn-stat: {name}=(\d+)", self.output)
        return int(values[-1]) if values else 0


def parser(description: str | None, strengths: list[str]) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description)
    result.add_argument("cpkit", type=Path, help="the cpkit program, with fzn-cpkit beside it")
    result.add_argument("--strength", nargs="+", choices=strengths, default=strengths)
    result.add_argument("--max-ratio", type=float, help="fail if a mean ratio is above this")
    return result


def install(cpkit: Path) -> Solver:
    CACHE.mkdir(exist_ok=True)
    folder = tempfile.mkdtemp(dir=CACHE)
    subprocess.run([cpkit, "minizinc", "install", "--dir", folder], check=True, capture_output=True)
    return load_solver(f"{folder}/cpkit.msc")


def run(solver: Solver, model: str, data: str, flags: list[str], limit_s: float) -> Timing:
    fzn = flatten(Instance(model, [str(MODELS / f"{model}.mzn"), "-D", data], "sat", ""), solver)
    if fzn is None:
        raise SystemExit(f"{model} does not compile for {solver.name}")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output, *_ = execute([solver.executable, "-s", *flags, str(fzn)], limit_s)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timing(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output)
