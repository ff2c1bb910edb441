"""Usage: write_tables.py URI TOKEN. Changes the branch dev through the REST catalog."""
import sys

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.types import StringType

catalog = load_catalog("lake", type="rest", uri=sys.argv[1], warehouse="dev", token=sys.argv[2])

birds = catalog.load_table("public.birds")
birds.append(pa.Table.from_pylist([{"id": 3, "name": "tern"}], birds.schema().as_arrow()))
birds.delete("id = 1")
with birds.update_schema() as update:
    update.add_column("call", StringType())

catalog.create_namespace("notes")
rows = pa.Table.from_pylist([{"line": "seen at dawn"}])
with catalog.create_table_transaction("notes.diary", rows.schema) as transaction:
    transaction.append(rows)
