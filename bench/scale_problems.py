"""The problems of scale.py: each makes its data, checks a solution, and states itself to CP-SAT.

Run with a problem's name, a seed, seconds and threads, it has CP-SAT solve that problem and prints
the objective of each solution.
"""

from __future__ import annotations

import math
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

Data = dict[str, Any]


@dataclass(frozen=True)
class Problem:
    generate: Callable[[random.Random], Data]
    evaluate: Callable[[Data, dict[str, list[int]]], int | None]  # None if the solution is wrong
    state: Callable[[Data, Any], None]
    ron: str
    minizinc: list[str]


def generate_shop(rng: random.Random, jobs: int = 100, steps: int = 20) -> Data:
    """Taillard's recipe: every job visits every machine once, in an order of its own."""
    return {
        "jobs": jobs,
        "steps": steps,
        "machine": [rng.sample(range(1, steps + 1), steps) for _ in range(jobs)],
        "duration": [[rng.randint(1, 99) for _ in range(steps)] for _ in range(jobs)],
    }


def evaluate_shop(data: Data, values: dict[str, list[int]]) -> int | None:
    starts = iter(values["start"])
    jobs = [[(start := next(starts), start + d) for d in job] for job in data["duration"]]
    machines: dict[int, list[tuple[int, int]]] = {}
    for job, route in zip(jobs, data["machine"], strict=True):
        for span, machine in zip(job, route, strict=True):
            machines.setdefault(machine, []).append(span)
    chains = jobs + [sorted(spans) for spans in machines.values()]
    if min(values["start"]) < 0 or any(a[1] > b[0] for c in chains for a, b in pairwise(c)):
        return None
    return int(max(job[-1][1] for job in jobs))


def state_shop(data: Data, model: Any) -> None:
    horizon = sum(map(sum, data["duration"]))
    finish = model.new_int_var(0, horizon, "")
    machines: dict[int, list[Any]] = {}
    for route, durations in zip(data["machine"], data["duration"], strict=True):
        ready = 0
        for machine, duration in zip(route, durations, strict=True):
            start = model.new_int_var(0, horizon, "")
            model.add(ready <= start)
            task = model.new_fixed_size_interval_var(start, duration, "")
            machines.setdefault(machine, []).append(task)
            ready = start + duration
        model.add(ready <= finish)
    for tasks in machines.values():
        model.add_no_overlap(tasks)
    model.minimize(finish)


def generate_project(rng: random.Random, tasks: int = 1000, resources: int = 4) -> Data:
    """Each task waits for up to three of the hundred before it, and needs most of the resources."""
    return {
        "duration": [rng.randint(1, 10) for _ in range(tasks)],
        "capacity": [rng.randint(25, 35) for _ in range(resources)],
        "demand": [
            [rng.randint(1, 10) * (rng.random() < 0.75) for _ in range(resources)]
            for _ in range(tasks)
        ],
        "before": [
            [earlier, task]
            for task in range(10, tasks + 1)
            for earlier in rng.sample(range(max(1, task - 100), task), rng.randint(1, 3))
        ],
    }


def evaluate_project(data: Data, values: dict[str, list[int]]) -> int | None:
    starts = values["start"]
    ends = [start + duration for start, duration in zip(starts, data["duration"], strict=True)]
    if min(starts) < 0 or any(ends[a - 1] > starts[b - 1] for a, b in data["before"]):
        return None
    for resource, capacity in enumerate(data["capacity"]):
        load = [0] * max(ends)
        for start, end, demands in zip(starts, ends, data["demand"], strict=True):
            for time in range(start, end):
                load[time] += demands[resource]
        if max(load) > capacity:
            return None
    return int(max(ends))


def state_project(data: Data, model: Any) -> None:
    horizon = sum(data["duration"])
    finish = model.new_int_var(0, horizon, "")
    tasks = [
        model.new_fixed_size_interval_var(model.new_int_var(0, horizon, ""), duration, "")
        for duration in data["duration"]
    ]
    for task in tasks:
        model.add(task.end_expr() <= finish)
    for a, b in data["before"]:
        model.add(tasks[a - 1].end_expr() <= tasks[b - 1].start_expr())
    for resource, capacity in enumerate(data["capacity"]):
        model.add_cumulative(tasks, [demands[resource] for demands in data["demand"]], capacity)
    model.minimize(finish)


def generate_tour(rng: random.Random, towns: int = 200) -> Data:
    places = [(rng.uniform(0, 1000), rng.uniform(0, 1000)) for _ in range(towns)]
    return {"distance": [[round(math.dist(a, b)) for b in places] for a in places]}


def evaluate_tour(data: Data, values: dict[str, list[int]]) -> int | None:
    towns = len(data["distance"])
    visits = values.get("visit", [1])
    while len(visits) < towns:
        visits.append(values["next"][visits[-1] - 1])
    closes = "next" not in values or values["next"][visits[-1] - 1] == 1
    if not closes or sorted(visits) != list(range(1, towns + 1)):
        return None
    return int(sum(data["distance"][a - 1][b - 1] for a, b in pairwise(visits + visits[:1])))


def state_tour(data: Data, model: Any) -> None:
    towns = range(len(data["distance"]))
    arcs = [(a, b, model.new_bool_var("")) for a in towns for b in towns if a != b]
    model.add_circuit(arcs)
    model.minimize(sum(data["distance"][a][b] * taken for a, b, taken in arcs))


PROBLEMS = {
    "shop": Problem(
        generate_shop, evaluate_shop, state_shop, "job_shop", ["shop_global", "shop_pairs"]
    ),
    "project": Problem(
        generate_project, evaluate_project, state_project, "project_schedule", ["project"]
    ),
    "tour": Problem(
        generate_tour,
        evaluate_tour,
        state_tour,
        "salesperson",
        ["tour_successors", "tour_positions"],
    ),
}


def run_cpsat(name: str, seed: int, seconds: float, threads: int) -> None:
    from ortools.sat.python import cp_model

    class Report(cp_model.CpSolverSolutionCallback):  # type: ignore[misc, unused-ignore]
        def on_solution_callback(self) -> None:
            print(round(self.objective_value), flush=True)

    model = cp_model.CpModel()
    PROBLEMS[name].state(PROBLEMS[name].generate(random.Random(seed)), model)
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = threads
    solver.solve(model, Report())


if __name__ == "__main__":
    run_cpsat(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
