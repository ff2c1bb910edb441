"""Usage: delete_row.py URI TOKEN REF TABLE ID. PyIceberg rewrites the row's file."""
import sys

from pyiceberg.catalog import load_catalog

catalog = load_catalog("lake", type="rest", uri=sys.argv[1], token=sys.argv[2], warehouse=sys.argv[3])
catalog.load_table(("public", sys.argv[4])).delete("id = " + sys.argv[5])
