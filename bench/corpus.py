#!/usr/bin/env python3
"""Time one `prism render` of a folder of specs beside one warm vl-convert process.

    ENV/bin/python corpus.py PRISM EXAMPLES      # race.py says how to make ENV

Prism is timed as a whole process, which reads the data and writes an SVG for every spec. vl-convert is timed on
its calls alone. It reads no files, so it is handed their text, and it is spared the specs that load pictures.
Exits 1 if the target is missed.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import vl_convert
from race import BARS, RUNS, measure

LEAST_RATIO = 30


def inlined(value: Any, folder: Path, key: str = "") -> Any:
    """Return part of a spec with the text of each data file in place of its address."""
    if isinstance(value, list):
        return [inlined(item, folder) for item in value]
    if not isinstance(value, dict):
        return value
    if key == "data" and "url" in value:
        file = folder / value["url"]
        rest = {k: v for k, v in value.items() if k != "url"}
        return rest | {"values": file.read_text(), "format": {"type": file.suffix[1:]} | value.get("format", {})}
    return {k: inlined(v, folder, k) for k, v in value.items()}


def main(prism: str, examples: str) -> int:
    specs = sorted(Path(examples).glob("*.vl.json"))
    with tempfile.TemporaryDirectory() as out:
        runs = [measure(prism, "render", *map(str, specs), "-o", out, quiet=True) for _ in range(RUNS)]
        drawn = len(list(Path(out).glob("*.svg")))
    ours = statistics.median(r[0] for r in runs)

    vl_convert.vegalite_to_svg(BARS, allowed_base_urls=[])
    theirs, count = 0.0, 0
    for spec in specs:
        if '"image"' in (text := spec.read_text()):
            continue
        text = json.dumps(inlined(json.loads(text), spec.parent))
        start = time.perf_counter()
        try:
            vl_convert.vegalite_to_svg(text, allowed_base_urls=[])
        except ValueError:
            continue
        theirs, count = theirs + time.perf_counter() - start, count + 1
    met = drawn == len(specs) and theirs / ours >= LEAST_RATIO
    print(
        f"prism {drawn} charts {ours:.2f} s {max(r[1] for r in runs):.0f} MB | vl-convert {count} charts {theirs:.1f} s"
        f" | {theirs / ours:.1f}x (target {LEAST_RATIO}x) {'ok' if met else 'MISSED'}"
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
