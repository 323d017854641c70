#!/usr/bin/env python3
"""Check how the races' scans scale with cores and rows, and time a mere read of their columns.

    ENV/bin/python scale.py PRISM FLOOR DATA_FOLDER      # after race.py has filled the folder; FLOOR is bench/floor, built

Needs Linux and two cores. Exits 1 if a target is missed.
"""

import os
import statistics
import sys
import time

from race import measure

RUNS = 9
LEAST_SPEEDUP, MOST_GROWTH, MOST_MEMORY_GROWTH = 1.7, 11, 1.5
SCANS = {
    "histogram-10m": ("sales-10m.parquet", "amount"),
    "monthly-10m": ("sales-10m.parquet", "ts", "region", "amount", "qty"),
    "join-10m": ("sales-10m.parquet", "store", "amount"),
    "top-of-1m-keys": ("users-10m.parquet", "name", "amount"),
    "boxplots-10m": ("sales-10m.parquet", "region", "amount"),
    "heatmap-10m": ("sales-10m.parquet", "store", "amount", "qty"),
    "monthly-100m": ("sales-100m.parquet", "ts", "region", "amount", "qty"),
}


def on_cores(cores: list[int], *command: str) -> tuple[float, float, str]:
    os.sched_setaffinity(0, cores)
    return measure(*command)


def read_through(file: str) -> float:
    buffer, start = bytearray(1 << 20), time.perf_counter()
    with open(file, "rb", buffering=0) as f:
        while f.readinto(buffer):
            pass
    return time.perf_counter() - start


def main(prism: str, floor: str, folder: str) -> int:
    prism, floor = os.path.abspath(prism), os.path.abspath(floor)
    os.chdir(folder)
    cores = sorted(os.sched_getaffinity(0))[:2]
    missed, seconds, megabytes = [], {}, {}
    for name, columns in SCANS.items():
        render = (prism, "render", f"{name}.vl.json", "-o", f"{name}.svg")
        rounds = [(on_cores(cores[:1], *render), on_cores(cores, *render), on_cores(cores, floor, *columns)) for _ in range(RUNS)]
        one, seconds[name] = (statistics.median(r[i][0] for r in rounds) for i in (0, 1))
        megabytes[name] = max(r[1][1] for r in rounds)
        reading = statistics.median(float(r[2][2]) for r in rounds)
        if one / seconds[name] < LEAST_SPEEDUP:
            missed.append(name)
        print(f"{name:15} one core {one:.3f} s, two {seconds[name]:.3f} s: {one / seconds[name]:.2f}x (target {LEAST_SPEEDUP}x) | read and decompress {reading:.3f} s", flush=True)
    for file in ("sales-5m.csv", "walk.csv"):
        print(f"{file:15} read on one core {statistics.median(read_through(file) for _ in range(RUNS)):.3f} s")
    growth = seconds["monthly-100m"] / seconds["monthly-10m"]
    small, large = megabytes["monthly-10m"], megabytes["monthly-100m"]
    print(f"10 to 100 million rows: {growth:.1f}x the time (target {MOST_GROWTH}x), {small:.0f} to {large:.0f} MB")
    if growth > MOST_GROWTH or large > MOST_MEMORY_GROWTH * small:
        missed.append("growth")
    print(f"missed: {' '.join(missed)}" if missed else "every target met")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
