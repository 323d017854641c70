#!/usr/bin/env python3
"""Time a small bar chart from spec text to SVG inside a running process, in Prism and in vl-convert.

    ENV/bin/python warm.py WARM      # WARM is bench/warm, built; race.py says how to make ENV

The two take turns, after a round that warms them up. Each draws one chart at a time, and never the same spec twice.
A round gives the mean time of its charts, garbage collection included, and the result is the median round.
Exits 1 if a target is missed, or if the last charts of any round disagree.
"""

import itertools
import json
import statistics
import subprocess
import sys
import time

import vl_convert
from race import BARS, labels

ROUNDS = 9
PRISM_CHARTS, PEER_CHARTS = 2000, 25  # in a round; about half a second each
MOST_MS, LEAST_RATIO = 0.36, 100


def spec(n: int) -> str:
    """Return the race's bar chart, with values that no other n gives."""
    values = [row | {"b": row["b"] + n / 1000} for row in BARS["data"]["values"]]
    return json.dumps(BARS | {"data": {"values": values}})


def agree(ours: str, theirs: str) -> bool:
    bar = 'aria-roledescription="bar"'
    return labels(ours) == labels(theirs) and ours.count(bar) == theirs.count(bar) > 0


def main(program: str) -> int:
    numbers = itertools.count()
    ours: list[float] = []
    theirs: list[float] = []
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as prism:
        assert prism.stdin and prism.stdout
        for _ in range(1 + ROUNDS):
            specs = [spec(next(numbers)) for _ in range(PRISM_CHARTS)]
            print(json.dumps(specs), file=prism.stdin, flush=True)
            drawn = json.loads(prism.stdout.readline() or sys.exit(f"{program} failed"))
            ours.append(1000 * drawn["seconds"] / PRISM_CHARTS)

            start = time.perf_counter()
            pictures = [vl_convert.vegalite_to_svg(text, allowed_base_urls=[]) for text in specs[-PEER_CHARTS:]]
            theirs.append(1000 * (time.perf_counter() - start) / PEER_CHARTS)
            if not agree(drawn["svg"], pictures[-1]):
                sys.exit(f"WRONG CHART for {specs[-1]}")

    for name, times in ("prism", ours[1:]), ("vl-convert", theirs[1:]):
        print(f"{name:10} {statistics.median(times):7.3f} ms a chart (rounds from {min(times):.3f} to {max(times):.3f})")
    ms = statistics.median(ours[1:])
    ratio = statistics.median(theirs[1:]) / ms
    met = ms <= MOST_MS and ratio >= LEAST_RATIO
    print(f"{ratio:.0f}x (target {LEAST_RATIO}x, and {MOST_MS} ms) {'ok' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
