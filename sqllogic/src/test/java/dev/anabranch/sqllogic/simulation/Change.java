package dev.anabranch.sqllogic.simulation;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A statement that writes the rows from {@code first} to {@code last}. The rows of a range are
 * inserted together, so under snapshot isolation it has the effect that it would have on the parent
 * of its commit.
 */
record Change(Verb verb, long first, long last, long amount) {
  enum Verb {
    INSERT,
    UPDATE,
    DELETE
  }

  int execute(Connection connection, String branch) throws SQLException {
    String table = Table.of(first) + " AT BRANCH " + branch;
    boolean one = first == last;
    String filter = one ? " WHERE id = ?" : " WHERE id BETWEEN ? AND ?";
    String sql =
        switch (verb) {
          case INSERT ->
              "INSERT INTO "
                  + table
                  + (one
                      ? " (n, id) VALUES (?, ?)"
                      : " (n, id) SELECT CAST(? AS BIGINT), i FROM generate_series(%d, %d) s (i)"
                          .formatted(first, last));
          case UPDATE -> "UPDATE " + table + " SET n = n + ?" + filter;
          case DELETE -> "DELETE FROM " + table + filter;
        };
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      int index = 1;
      if (verb != Verb.DELETE) {
        statement.setLong(index++, amount);
      }
      if (one || verb != Verb.INSERT) {
        statement.setLong(index++, first);
      }
      if (!one && verb != Verb.INSERT) {
        statement.setLong(index, last);
      }
      return statement.executeUpdate();
    }
  }

  private NavigableMap<Long, Long> range(NavigableMap<Long, Long> values) {
    return values.subMap(first, true, last, true);
  }

  boolean isDuplicateIn(Rows rows) {
    return verb == Verb.INSERT && !range(rows.values()).isEmpty();
  }

  long countIn(Rows rows) {
    return verb == Verb.INSERT ? last - first + 1 : range(rows.values()).size();
  }

  boolean seesTheSameIn(Rows one, Rows other) {
    return range(one.values()).equals(range(other.values()));
  }

  Rows applyTo(Rows rows) {
    if (isDuplicateIn(rows)) {
      throw new AssertionError(this + " made a duplicate");
    }
    NavigableMap<Long, Long> values = new TreeMap<>(rows.values());
    switch (verb) {
      case INSERT -> {
        for (long id = first; id <= last; id++) {
          values.put(id, amount);
        }
      }
      case UPDATE -> range(values).replaceAll((id, n) -> n + amount);
      case DELETE -> range(values).clear();
    }
    return new Rows(values);
  }

  @Override
  public String toString() {
    return verb
        + " "
        + first
        + (first == last ? "" : ".." + last)
        + (verb == Verb.DELETE ? "" : " +" + amount);
  }
}
