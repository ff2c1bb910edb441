package dev.anabranch.sqllogic.simulation;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What all tables hold at one commit: {@code n} by {@code id}. No id is in two rows. */
record Rows(NavigableMap<Long, Long> values) {
  static Rows read(Connection connection, String ref) throws SQLException {
    String query =
        String.join(
            " UNION ALL ",
            Stream.of(Table.values())
                .map(table -> "SELECT id, n FROM " + table + " AT REF ?")
                .toList());
    NavigableMap<Long, Long> values = new TreeMap<>();
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (Table table : Table.values()) {
        statement.setString(table.ordinal() + 1, ref);
      }
      ResultSet rows = statement.executeQuery();
      while (rows.next()) {
        if (values.put(rows.getLong(1), rows.getLong(2)) != null) {
          throw new AssertionError("Row " + rows.getLong(1) + " is twice in " + ref);
        }
      }
    }
    return new Rows(values);
  }

  /** The ids of the rows that differ. */
  Set<Long> diff(Rows other) {
    Set<Long> ids = new TreeSet<>();
    for (Rows side : List.of(this, other)) {
      side.values.keySet().stream().filter(id -> !agrees(other, id)).forEach(ids::add);
    }
    return ids;
  }

  boolean agrees(Rows other, long id) {
    return Objects.equals(values.get(id), other.values.get(id));
  }

  /** These rows, with the given ones as they are in {@code source}. */
  Rows with(Set<Long> ids, Rows source) {
    NavigableMap<Long, Long> result = new TreeMap<>(values);
    ids.forEach(id -> result.compute(id, (key, old) -> source.values.get(id)));
    return new Rows(result);
  }

  void require(Rows found, String what) {
    if (!equals(found)) {
      throw new AssertionError(
          what
              + " differs from the model: "
              + diff(found).stream()
                  .limit(10)
                  .map(id -> "%d is %s, not %s".formatted(id, found.values.get(id), values.get(id)))
                  .toList());
    }
  }

  @Override
  public String toString() {
    return values.size()
        + " rows "
        + values.entrySet().stream().filter(row -> Table.isHot(row.getKey())).toList();
  }
}
