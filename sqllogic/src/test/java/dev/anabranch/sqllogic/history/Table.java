package dev.anabranch.sqllogic.history;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * A table of integers in the model.
 *
 * @param id stays through renames, on every branch
 * @param stamp is new after each write, even one that leaves the rows as they were
 */
record Table(
    int id, String name, Kind kind, Map<Integer, Column> columns, List<Row> rows, Object stamp) {
  /** Every table starts with these columns, and may drop only the last. */
  static final int ID = 0;

  static final int A = 1;
  static final int B = 2;

  /** A column that is added with {@link #DEFAULT}, and is never null. */
  static final int FILLED = 3;

  static final int DEFAULT = 2;

  enum Kind {
    KEYLESS("id INT, a INT, b INT"),
    KEYED("id INT PRIMARY KEY, a INT, b INT"),
    GUARDED("id INT PRIMARY KEY, a INT UNIQUE, b INT, CHECK (a <> b)");

    final String definition;

    Kind(String definition) {
      this.definition = definition;
    }
  }

  record Column(String name, boolean wide) {}

  Table {
    columns = new TreeMap<>(columns);
    Set<Integer> ids = columns.keySet();
    rows = rows.stream().map(row -> row.in(ids)).toList();
  }

  static Table create(int id, String name, Kind kind) {
    Map<Integer, Column> columns =
        Map.of(ID, new Column("id", false), A, new Column("a", false), B, new Column("b", false));
    return new Table(id, name, kind, columns, List.of(), new Object());
  }

  Table withRows(List<Row> changed) {
    return new Table(id, name, kind, columns, changed, new Object());
  }

  /** A null column is dropped. */
  Table withColumn(int columnId, Column column) {
    Map<Integer, Column> changed = new TreeMap<>(columns);
    changed.compute(columnId, (key, old) -> column);
    return new Table(id, name, kind, changed, rows, new Object());
  }

  Table named(String newName) {
    return new Table(id, newName, kind, columns, rows, stamp);
  }

  boolean isKeyed() {
    return kind != Kind.KEYLESS;
  }

  String nameOf(int column) {
    return columns.get(column).name();
  }

  String definitionOf(int column) {
    return nameOf(column)
        + (columns.get(column).wide() ? " BIGINT" : " INT")
        + (column == ID && isKeyed() ? " PRIMARY KEY" : "")
        + (column == A && kind == Kind.GUARDED ? " UNIQUE" : "")
        + (column == FILLED ? " DEFAULT " + DEFAULT : "");
  }

  List<Row> rowsIn(Set<Integer> columnIds) {
    return rows.stream().map(row -> row.in(columnIds)).toList();
  }

  boolean hasContentOf(Table other) {
    return columns.equals(other.columns) && Bags.same(rows, other.rows);
  }

  boolean meetsConstraints() {
    boolean guardsHold =
        isUnique(A)
            && rows.stream().noneMatch(row -> row.get(A) != null && row.get(A).equals(row.get(B)));
    return !isKeyed()
        || (rows.stream().allMatch(row -> row.get(ID) != null)
            && isUnique(ID)
            && (kind != Kind.GUARDED || guardsHold));
  }

  private boolean isUnique(int column) {
    Set<Integer> seen = new HashSet<>();
    return rows.stream().map(row -> row.get(column)).filter(Objects::nonNull).allMatch(seen::add);
  }

  /** What {@link Database#contents} must find. */
  Contents contents() {
    Map<String, Integer> byName = new TreeMap<>();
    columns.forEach((columnId, column) -> byName.put(column.name(), columnId));
    return new Contents(
        byName.values().stream()
            .map(columns::get)
            .map(column -> Contents.heading(column.name(), column.wide()))
            .toList(),
        rows.stream()
            .map(row -> byName.values().stream().map(row::get).toList().toString())
            .toList());
  }
}
