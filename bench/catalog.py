"""Appends 10 million rows to a catalog, and compares charts of the table with charts of one Parquet file.

usage: catalog.py PRISM FOLDER

Fails if an append takes 256 MB, if a chart takes over 1.2 times the CPU time, or if DuckDB finds other rows.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb

ROWS = """
SELECT i AS id, DATE '2024-01-01' + (i // 13699)::INT AS day, 'region ' || hash(i) % 12 AS region,
       'product ' || hash(i, 1) % 2000 AS product, (1 + hash(i, 2) % 20)::BIGINT AS units, (hash(i, 3) % 1000000) / 100 AS amount
FROM range(10000000) t(i)"""
TOTAL = {"field": "amount", "aggregate": "sum"}
CHARTS = {
    "bar": {"mark": "bar", "encoding": {"x": {"field": "region"}, "y": TOTAL}},
    "line": {"mark": "line", "encoding": {"x": {"field": "day", "timeUnit": "yearmonth"}, "y": {"field": "units", "aggregate": "sum"}}},
    "histogram": {"mark": "bar", "encoding": {"x": {"field": "amount", "bin": True}, "y": {"aggregate": "count"}}},
}
# A child's peak counts the memory of the process that forked it, so a small one stands in between.
MEASURE = """import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == 'darwin' else 1024) / 1e6, file=sys.stderr)
sys.exit(status != 0)"""


def main(prism: str, folder: str) -> int:
    prism = os.path.abspath(prism)
    Path(folder).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)

    def run(*args: str) -> tuple[float, float, bytes]:
        """Returns CPU seconds, peak megabytes and the output."""
        done = subprocess.run([sys.executable, "-S", "-c", MEASURE, prism, *args, "--catalog", "lake", "--store", "lake/store"], capture_output=True, check=True)
        cpu, peak = map(float, done.stderr.split()[-2:])
        return cpu, peak, done.stdout

    def digest(files: str) -> list[tuple[int, int]]:
        return duckdb.sql(f"SELECT count(*), sum(hash(id, day, region, product, units, amount)) FROM read_parquet('{files}', hive_partitioning = false)").fetchall()

    for name in ("rows.parquet", "rows.csv"):
        if not Path(name).exists():
            duckdb.sql(f"COPY ({ROWS}) TO '{name}'")
    shutil.rmtree("lake", ignore_errors=True)
    failed, want = False, digest("rows.parquet")
    for table, args in {"t": ["rows.parquet"], "csv": ["rows.csv"], "parts": ["rows.csv", "--partition-by", "region"]}.items():
        cpu, peak, _ = run("table", "append", table, *args)
        same = digest(f"lake/store/tables/{table}/**/*.parquet") == want
        print(f"append {' '.join(args)}: {cpu:.1f} s of CPU, {peak:.0f} MB; DuckDB finds {'the same' if same else 'OTHER'} rows")
        failed |= peak >= 256 or not same
    for name, chart in CHARTS.items():
        Path("file.json").write_text(json.dumps(chart | {"data": {"url": "rows.parquet"}}))
        Path("table.json").write_text(json.dumps(chart | {"data": {"table": "t"}}))
        file, table = map(min, zip(*[(run("render", "file.json")[0], run("render", "table.json")[0]) for _ in range(5)]))
        print(f"{name}: {table * 1000:.0f} ms of CPU from the table, {file * 1000:.0f} ms from the file: {table / file:.2f} times")
        failed |= table > 1.2 * file
    return int(failed)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
