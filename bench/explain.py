#!/usr/bin/env python3
"""Plant a clash in a large roster, and time `cpkit explain` against proving it with `solve`."""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

TARGET = 20.0
NURSES, DAYS = 60, 28
MODEL = """Model(
    params: {
        "nurses": Int, "days": Int, "need": Ints("1..days, 1..3"),
        "banned": Ints("_, 1..3"), "booked": Ints("_, 1..3"),
    },
    // Shift 0 is a day off, and 3 is a night.
    vars: {"shift": Ints("1..nurses, 1..days", "0..3")},
    constraints: [
        ForAll("d in 1..days, s in 1..3", Named("cover {d} {s}",
            Holds("count(shift[n, d] == s for n in 1..nurses) >= need[d, s]"))),
        ForAll("n in 1..nurses", All([
            Named("hours {n}", Holds("count(shift[n, d] != 0 for d in 1..days) <= 20")),
            Named("nights {n}", Holds("count(shift[n, d] == 3 for d in 1..days) <= 7")),
            ForAll("d in 1..days-1", All([
                Named("late {n} {d}", Holds("shift[n, d] == 2 -> shift[n, d + 1] != 1")),
                Named("night {n} {d}", Holds("shift[n, d] == 3 -> shift[n, d + 1] in {0, 3}")),
            ])),
            ForAll("d in 1..days-5", Named("break {n} {d}",
                Holds("any(shift[n, e] == 0 for e in d..d+5)"))),
        ])),
        ForAll("k in indices(banned)", Named("banned {k}",
            Holds("shift[banned[k, 1], banned[k, 2]] != banned[k, 3]"))),
        ForAll("k in indices(booked)", Named("booked {k}",
            Holds("shift[booked[k, 1], booked[k, 2]] == booked[k, 3]"))),
    ],
)"""


def roster(clash: str, seed: int) -> dict[str, Any]:
    """Data for a roster that has solutions but for the clash, which may be "none"."""
    rng = random.Random(seed)
    need = [[12, 10, 6] for _ in range(DAYS)]
    pairs = [(nurse, day) for nurse in range(1, NURSES + 1) for day in range(1, DAYS + 1)]
    banned = [[nurse, day, rng.randint(1, 3)] for nurse, day in rng.sample(pairs, 200)]
    nurse, day = rng.randint(1, NURSES), rng.randint(2, DAYS - 7)
    banned = [ban for ban in banned if ban[0] != nurse]
    booked = [[nurse, day, 3]]
    if clash == "chain":  # A night, no day off, and then an early shift.
        banned += [[nurse, day + ahead, 0] for ahead in (1, 2, 3)]
        booked.append([nurse, day + 4, 1])
    elif clash == "cover":  # All but five are barred from a night that needs six.
        others = [other for other in range(1, NURSES + 1) if other != nurse]
        banned += [[other, day, 3] for other in rng.sample(others, NURSES - 5)]
    elif clash == "search":  # Three can work the night or the next morning, which need two each.
        free = {nurse, *rng.sample([other for other in range(1, NURSES + 1) if other != nurse], 2)}
        need[day + 3][2] = need[day + 4][0] = 2
        banned = [ban for ban in banned if ban[0] not in free]
        for other in set(range(1, NURSES + 1)) - free:
            banned += [[other, day + 4, 3], [other, day + 5, 1]]
    return {"nurses": NURSES, "days": DAYS, "need": need, "banned": banned, "booked": booked}


def timed(command: list[str], runs: int, exit_code: int) -> tuple[float, dict[str, Any]]:
    """The median time of a command, and the last line that it prints."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds.append(time.perf_counter() - start)
        if done.returncode != exit_code:
            sys.exit(f"{' '.join(command)} exited with {done.returncode}: {done.stderr}")
    return statistics.median(seconds), json.loads(done.stdout.splitlines()[-1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cpkit", help="the program to time")
    parser.add_argument("--runs", type=int, default=5, help="runs of each command")
    parser.add_argument("--seeds", type=int, default=3, help="rosters for each kind of clash")
    args = parser.parse_args()
    worst = 0.0
    print("clash   seed  constraints  members  prove (s)  explain (s)  ratio")
    with tempfile.TemporaryDirectory() as folder:
        model, data = Path(folder, "roster.ron"), Path(folder, "roster.json")
        model.write_text(MODEL, encoding="utf-8")
        rest = [str(model), str(data), "--json", "--threads", "1", "--time-limit", "60s"]
        for seed in range(args.seeds):
            data.write_text(json.dumps(roster("none", seed)), encoding="utf-8")
            timed([args.cpkit, "solve", *rest], 1, 0)
            for clash in ("chain", "cover", "search"):
                planted = roster(clash, seed)
                data.write_text(json.dumps(planted), encoding="utf-8")
                size = (
                    3 * DAYS + NURSES * (3 * DAYS - 5) + len(planted["banned"] + planted["booked"])
                )
                prove, _ = timed([args.cpkit, "solve", *rest], args.runs, 1)
                explain, conflict = timed([args.cpkit, "explain", *rest], args.runs, 0)
                if not conflict["minimal"]:
                    sys.exit(f"the {clash} clash of seed {seed} was not proved minimal")
                members, ratio = len(conflict["constraints"]), explain / prove
                worst = max(worst, ratio)
                print(
                    f"{clash:8}{seed:4}{size:13}{members:9}{prove:11.3f}{explain:13.3f}{ratio:7.1f}"
                )
    print(f"worst ratio {worst:.1f}; the target is at most {TARGET:.0f}")
    return 0 if worst <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
