"""Writes the files in this folder with pyarrow and pandas. Run it here."""
import datetime as dt, uuid
from decimal import Decimal
import numpy as np, pandas as pd, pyarrow as pa, pyarrow.compute as pc, pyarrow.parquet as pq

when = dt.datetime(2026, 3, 31, 12, 30, 5)
def col(a, b, type): return pa.array([a, None, b], type)
# Parquet has these types too, and must give the same rows.
common = pa.table({
    "bool": col(True, False, pa.bool_()), "i8": col(-128, 1, pa.int8()), "u32": col(2**32 - 1, 0, pa.uint32()),
    "i64": col(2**63 - 1, -1, pa.int64()), "u64": col(2**64 - 1, 7, pa.uint64()),
    "f16": pa.array(np.array([1.5, 6e-8, -np.inf], "f2")), "f32": col(0.1, float("nan"), pa.float32()), "f64": col(0.1, -2.5, pa.float64()),
    "d128": col(Decimal("-0.07"), Decimal("123456789012345678901.25"), pa.decimal128(30, 2)),
    "d256": col(Decimal(10**30 + 1), Decimal(-3), pa.decimal256(50, 0)),
    "text": col("é", "", pa.string()), "large": col("a", "b", pa.large_string()),
    "bytes": col(b"\xff\x00", b"ok", pa.binary()), "uuid": col(uuid.UUID(int=1).bytes, uuid.UUID(int=2**127).bytes, pa.uuid()),
    "d32": col(dt.date(1969, 12, 31), when.date(), pa.date32()), "d64": col(dt.date(1969, 12, 31), when.date(), pa.date64()),
    "wall": col(when, when, pa.timestamp("s")), "zoned": col(-1, 1500, pa.timestamp("ns", "Europe/Berlin")),
    "t32": col(1500, 0, pa.time32("ms")), "t64": col(when.time(), dt.time(0), pa.time64("us")), "span": col(5, -5, pa.duration("s")),
    "dict": col("x", "y", pa.string()).dictionary_encode(), "numbers": col(5, 5, pa.int64()).dictionary_encode(),
    "list": col([1, None], [], pa.list_(pa.int32())), "deep": col([[when.date()]], [None], pa.large_list(pa.list_(pa.date32()))),
    "struct": col({"a": 1, "b": "x"}, {"a": None, "b": "y"}, pa.struct({"a": pa.int8(), "b": pa.string()})),
    "map": col([("k", 1), ("j", 2), ("k", 3)], [], pa.map_(pa.string(), pa.int8())),
})
pq.write_table(common, "common.parquet", store_schema=False, write_statistics=False)
def write(name, new, batches, **options):
    with new(name, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as w:
        for b in batches: w.write(b)
write("common.arrow", pa.ipc.new_file, common.to_batches(2), compression="zstd")
write("common.arrows", pa.ipc.new_stream, common.to_batches())

write("only.arrows", pa.ipc.new_stream, pa.table({
    "null": pa.nulls(3), "view": col("more than twelve bytes", "s", pa.string_view()), "d32": col(Decimal("1.5"), Decimal("-2"), pa.decimal32(5, 1)),
    "runs": pc.run_end_encode(pa.array(["a", "a", None])), "fixed": col([1, 2], [3, 4], pa.list_(pa.int8(), 2)), "views": col([1], [2, 3], pa.list_view(pa.int8())),
    "dense": pa.UnionArray.from_dense(pa.array([0, 1, 0], pa.int8()), pa.array([0, 0, 1], pa.int32()), [pa.array([1, 2]), pa.array(["u"])]),
    "sparse": pa.UnionArray.from_sparse(pa.array([0, 1, 0], pa.int8()), [pa.array([1, 2, None]), pa.array(["u", "v", "w"])]),
}).to_batches(), use_legacy_format=True)
def coded(codes, values): return pa.record_batch({"k": pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8()), values)})
write("changing.arrows", pa.ipc.new_stream, [coded([0], ["a"]), coded([1, 0], ["a", "b"]), coded([0, 1], ["c", None])], emit_dictionary_deltas=True)
pd.DataFrame({"city": pd.Categorical(["Oslo", "Rome"]), "day": pd.to_datetime(["2026-01-02", None]), "n": [1.5, None]}).to_feather("pandas.feather")
