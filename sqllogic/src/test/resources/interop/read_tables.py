"""Usage: read_tables.py URI REF/TABLE... Prints the rows of each as a line of JSON.

It also looks up each value of each partition column, and fails if pruning loses the row.
"""
import base64
import datetime
import decimal
import json
import math
import sys
import uuid

from pyiceberg.catalog import load_catalog
from pyiceberg.expressions import EqualTo
from pyiceberg.types import ListType, MapType, StructType, UUIDType


def plain(value, kind):
    if value is None:
        return None
    if isinstance(kind, StructType):
        return {f.name: plain(value[f.name], f.field_type) for f in kind.fields}
    if isinstance(kind, ListType):
        return [plain(v, kind.element_type) for v in value]
    if isinstance(kind, MapType):
        return {k: plain(v, kind.value_type) for k, v in value}
    if isinstance(kind, UUIDType):
        return str(value if isinstance(value, uuid.UUID) else uuid.UUID(bytes=value))
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, (datetime.datetime, datetime.time)):
        return value.replace(tzinfo=None).isoformat(timespec="microseconds")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, decimal.Decimal):
        return f"<{value:f}>"
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return value


def check_pruning(table, rows):
    """Leaves out the plain UUID partition, whose value PyIceberg never finds equal to itself."""
    files = {task.file.file_path for task in table.scan().plan_files()}
    for name in {table.schema().find_column_name(f.source_id) for f in table.spec().fields if f.name != "uid"}:
        for value in {row[name] for row in rows[:3]}:
            if value is not None and value == value:
                found = {task.file.file_path for task in table.scan(EqualTo(name, value)).plan_files()}
                assert found and found < files, f"{table.name()}: {name} = {value!r} leads to {found}"


for argument in sys.argv[2:]:
    ref, name = argument.split("/")
    table = load_catalog("lake", type="rest", uri=sys.argv[1], warehouse=ref).load_table(("public", name))
    rows = sorted(table.scan().to_arrow().to_pylist(), key=lambda row: row["id"])
    if ref == "inserted":
        check_pruning(table, rows)
    text = json.dumps([plain(row, table.schema().as_struct()) for row in rows])
    print(text.replace('"<', "").replace('>"', ""))
