"""Reads a table into pyarrow, changes it there, and writes it back on a branch.

    python examples/python/branch.py jdbc-driver/target/anabranch.jar
"""

import sys

import jpype
import pyarrow as pa
import pyarrow.compute as pc

jpype.startJVM("-Xmx512m", classpath=[sys.argv[1]])
ArrowResult = jpype.JClass("dev.anabranch.jdbc.arrow.ArrowResult")
ArrowTables = jpype.JClass("dev.anabranch.jdbc.arrow.ArrowTables")


def query(connection, sql):
    with connection.createStatement() as statement:
        with statement.executeQuery(sql).unwrap(ArrowResult).stream() as stream:
            return pa.ipc.open_stream(bytes(stream.readAllBytes())).read_all()


def register(connection, name, table):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    stream = jpype.java.io.ByteArrayInputStream(sink.getvalue().to_pybytes())
    connection.unwrap(ArrowTables).register(name, stream)


driver = jpype.JClass("dev.anabranch.jdbc.AnabranchDriver")()
with driver.connect("jdbc:anabranch:mem:", jpype.java.util.Properties()) as lake:
    sql = lake.createStatement()
    sql.execute("""
        CREATE TABLE prices (article VARCHAR PRIMARY KEY, price DECIMAL(8,2));
        INSERT INTO prices VALUES ('pan', 30), ('pot', 24);
        CREATE BRANCH sale""")

    prices = query(lake, "SELECT * FROM prices")
    register(lake, "reduced", prices.set_column(1, "price", pc.subtract(prices["price"], 5)))
    sql.execute("UPDATE prices AT BRANCH sale AS p SET price = r.price FROM reduced r WHERE r.article = p.article")

    for branch in ("main", "sale"):
        rows = query(lake, f"SELECT * FROM prices AT BRANCH {branch} ORDER BY article").to_pylist()
        print(branch, *(f"{row['article']}={row['price']}" for row in rows))
