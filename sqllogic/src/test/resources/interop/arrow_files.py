"""Writes Arrow files as pyarrow, pandas and polars do, or reads those that Anabranch has exported."""

import datetime
import decimal
import pathlib
import sys
import uuid
import warnings

import pandas
import polars
import pyarrow as pa
import pyarrow.feather as feather

D = decimal.Decimal
DAY = datetime.date(2025, 3, 1)
LONG = "a text of more than twelve bytes: é"
NOON = 1740830400


def column(value, type):
    return pa.array([value, None], type)


def every_type():
    return pa.table({
        "i8": column(-128, pa.int8()),
        "u8": column(255, pa.uint8()),
        "u16": column(65535, pa.uint16()),
        "u32": column(2**32 - 1, pa.uint32()),
        "u64": column(2**64 - 1, pa.uint64()),
        "half": column(1.5, pa.float32()).cast(pa.float16()),
        "d32": column(D("-1.25"), pa.decimal32(5, 2)),
        "d64": column(D("-1.25"), pa.decimal64(15, 2)),
        "d256": column(D("-12345678901234567890123.45"), pa.decimal256(38, 2)),
        "hundreds": column(D("1200"), pa.decimal128(3, -2)),
        "large": column(LONG, pa.large_string()),
        "short_view": column("heron", pa.string_view()),
        "long_view": column(LONG, pa.string_view()),
        "day": column(DAY, pa.date64()),
        "t_s": column(61, pa.time32("s")),
        "t_ms": column(61001, pa.time32("ms")),
        "t_ns": column(61000001000, pa.time64("ns")),
        "ts_s": column(NOON, pa.timestamp("s")),
        "ts_ns": column(NOON * 10**9 + 1000, pa.timestamp("ns", "Asia/Tokyo")),
        "span": column(90000, pa.duration("s")),
        "age": column((1, 2, 3000), pa.month_day_nano_interval()),
        "id": column(uuid.UUID(int=1).bytes, pa.uuid()),
        "fixed": column([1, 2], pa.list_(pa.int16(), 2)),
        "large_list": column([LONG, None], pa.large_list(pa.string_view())),
        "list_view": column([3], pa.list_view(pa.int8())),
        "tags": column([("a", 1)], pa.map_(pa.string(), pa.int64())),
        "point": column({"x": 1, "y": "b"}, pa.struct({"x": pa.int8(), "y": pa.dictionary(pa.int8(), pa.string())})),
        "coded": column(7, pa.int64()).dictionary_encode(),
        "runs": pa.RunEndEncodedArray.from_arrays([1, 2], ["r", None]),
        "nothing": pa.nulls(2),
    })


def write(path, batches, new=pa.ipc.new_file, **options):
    with new(str(path), batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write(batch)


def birds(*names):
    return pa.record_batch({"bird": pa.DictionaryArray.from_arrays([len(names) - 1], list(names))})


def write_all(folder):
    for name in ("types", "many", "dictionaries", "refused"):
        (folder / name).mkdir()
    write(folder / "types/plain.arrow", [every_type()])
    write(folder / "types/lz4.feather", [every_type()], compression="lz4")
    write(folder / "types/zstd.arrows", [every_type()], pa.ipc.new_stream, compression="zstd")
    write(folder / "types/legacy.arrows", [every_type()], pa.ipc.new_stream, use_legacy_format=True)

    numbers = range(150_000)
    frame = pandas.DataFrame({
        "n": numbers,
        "bird": pandas.Categorical([None if n % 7 == 0 else f"bird {n % 7}" for n in numbers]),
        "note": [f"the note of number {n}" for n in numbers],
        "seen": pandas.to_datetime(list(numbers), unit="s", utc=True).as_unit("ns"),
    })
    frame.to_feather(folder / "many/pandas.feather")
    other = polars.from_pandas(frame)
    other.write_ipc(folder / "many/polars.arrow")
    other.write_ipc(folder / "many/polars-zstd.ipc", compression="zstd")
    other.write_ipc_stream(folder / "many/polars.arrows", compression="lz4")

    growing = [birds("heron"), birds("heron", "ibis")]
    write(folder / "dictionaries/delta.arrow", growing, emit_dictionary_deltas=True)
    write(folder / "dictionaries/delta.arrows", growing, pa.ipc.new_stream, emit_dictionary_deltas=True)
    write(folder / "dictionaries/replaced.arrows", [birds("heron"), birds("ibis")], pa.ipc.new_stream)

    for name, values in {
        "nanos": column(1001, pa.timestamp("ns")),
        "far": column(2**62, pa.timestamp("s")),
        "wide": column(D(1), pa.decimal256(60, 0)),
        "union": pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])]),
        "latin": column(b"\xe9", pa.binary()).view(pa.string()),
    }.items():
        write(folder / f"refused/{name}.arrow", [pa.table({"v": values})])
    with warnings.catch_warnings(action="ignore"):
        feather.write_feather(pa.table({"v": [1]}), folder / "refused/old.feather", version=1)
    (folder / "refused/cut.arrow").write_bytes((folder / "types/plain.arrow").read_bytes()[:-20])


def read_all(folder):
    file = pa.ipc.open_file(folder / "types.arrow").read_all()
    file.validate(full=True)
    assert file.equals(pa.ipc.open_stream(folder / "types.arrows").read_all())
    assert file.to_pylist() == every_type().to_pylist(), file.to_pylist()
    theirs = polars.read_ipc(folder / "many/polars.arrow")
    ours = polars.read_ipc(folder / "many.feather")
    assert ours.rows() == theirs.rows()
    print(len(pandas.read_feather(folder / "many.feather")))


{"write": write_all, "read": read_all}[sys.argv[1]](pathlib.Path(sys.argv[2]))
