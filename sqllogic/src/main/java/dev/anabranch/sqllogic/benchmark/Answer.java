package dev.anabranch.sqllogic.benchmark;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All the rows of a query, and how long they took to get. */
record Answer(int columns, List<List<@Nullable Object>> rows, double millis) {
  static Answer of(Statement statement, String query) throws SQLException {
    long start = System.nanoTime();
    try (ResultSet result = statement.executeQuery(query)) {
      int columns = result.getMetaData().getColumnCount();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (result.next()) {
        @Nullable Object[] row = new Object[columns];
        for (int i = 0; i < columns; i++) {
          row[i] = result.getObject(i + 1);
        }
        rows.add(Arrays.asList(row));
      }
      return new Answer(columns, rows, (System.nanoTime() - start) / 1e6);
    }
  }

  Optional<String> differenceFrom(Answer expected) {
    for (int row = 0; row < Math.min(rows.size(), expected.rows.size()); row++) {
      List<@Nullable Object> ours = rows.get(row);
      List<@Nullable Object> theirs = expected.rows.get(row);
      if (columns != expected.columns
          || !IntStream.range(0, columns).allMatch(i -> same(ours.get(i), theirs.get(i)))) {
        return Optional.of("row %d is %s, but DuckDB has %s".formatted(row + 1, ours, theirs));
      }
    }
    return rows.size() == expected.rows.size()
        ? Optional.empty()
        : Optional.of("%d rows, but DuckDB has %d".formatted(rows.size(), expected.rows.size()));
  }

  private static boolean same(@Nullable Object ours, @Nullable Object theirs) {
    if (!(ours instanceof Number our && theirs instanceof Number their)) {
      return (ours == null) == (theirs == null)
          && String.valueOf(ours).equals(String.valueOf(theirs));
    }
    if (!(our instanceof Double || their instanceof Double || their instanceof Float)) {
      return new BigDecimal(our.toString()).compareTo(new BigDecimal(their.toString())) == 0;
    }
    // DuckDB divides decimals as doubles. Our quotient has at least 6 places, of which a query
    // that turns it into a percentage leaves 4.
    double slack = our instanceof BigDecimal ? 1e-4 : 0;
    return Math.abs(our.doubleValue() - their.doubleValue())
        <= slack + 1e-9 * Math.abs(their.doubleValue());
  }
}
