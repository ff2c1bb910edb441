"""Usage: list_rows.py URI TOKEN REF TABLE... Prints the rows of each on a line, by id."""
import sys

from pyiceberg.catalog import load_catalog

catalog = load_catalog("lake", type="rest", uri=sys.argv[1], token=sys.argv[2], warehouse=sys.argv[3])
for name in sys.argv[4:]:
    rows = catalog.load_table(("public", name)).scan().to_arrow().sort_by("id").to_pylist()
    print(*("|".join(map(str, row.values())) for row in rows))
