package dev.anabranch.jdbc;

import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.memory.MemoryBudget;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScrollingTest extends Database {
  private static final String ROWS =
      "SELECT x, CASE WHEN x % 7 > 0 THEN repeat('ab', x % 90) END, ARRAY[x, -x], 'same'"
          + " FROM generate_series(1, ?) AS g (x)";

  @TempDir Path temp;

  private static PreparedStatement scrolling(Connection on, int rows) throws SQLException {
    PreparedStatement query = on.prepareStatement(ROWS, TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY);
    query.setInt(1, rows);
    return query;
  }

  @ParameterizedTest
  @CsvSource({
    "debug.batch_rows=3, 12",
    "debug.batch_rows=5&debug.spill=true, 40",
    "debug.batch_rows=64&memory_limit=256KB, 6000",
    "threads=2, 9000"
  })
  void movesAgreeWithAList(String settings, int mostRows) throws SQLException {
    try (Connection own = DriverManager.getConnection(url + "&" + settings)) {
      for (int seed = 0; seed < 40; seed++) {
        Random random = new Random(seed * 7919L);
        int rows = seed < 3 ? seed : random.nextInt(mostRows);
        int limit = random.nextInt(3) == 0 ? random.nextInt(mostRows) : 0;
        try (PreparedStatement query = scrolling(own, rows)) {
          query.setMaxRows(limit);
          walk(query.executeQuery(), limit == 0 ? rows : Math.min(rows, limit), random, seed);
        }
      }
    }
  }

  private static void walk(ResultSet result, int size, Random random, int seed)
      throws SQLException {
    int at = 0;
    for (int step = 0; step < 60; step++) {
      int reach = random.nextBoolean() ? 3 : size + 2;
      int n = random.nextInt(2 * reach + 1) - reach;
      Boolean onRow = null;
      switch (random.nextInt(10)) {
        case 0 -> {
          onRow = result.absolute(n);
          at = n >= 0 ? n : size + 1 + n;
        }
        case 1, 2 -> {
          onRow = result.relative(n);
          at += n;
        }
        case 3 -> {
          onRow = result.previous();
          at--;
        }
        case 4 -> {
          onRow = result.first();
          at = 1;
        }
        case 5 -> {
          onRow = result.last();
          at = size;
        }
        case 6 -> {
          result.beforeFirst();
          at = 0;
        }
        case 7 -> {
          result.afterLast();
          at = size + 1;
        }
        default -> {
          onRow = result.next();
          at++;
        }
      }
      at = Math.max(0, Math.min(at, size + 1));
      boolean on = at >= 1 && at <= size;
      assertThat(
              List.of(
                  onRow == null ? on : onRow,
                  result.getRow(),
                  result.isBeforeFirst(),
                  result.isFirst(),
                  result.isLast(),
                  result.isAfterLast()))
          .as("seed %d, step %d", seed, step)
          .isEqualTo(
              List.of(
                  on,
                  on ? at : 0,
                  size > 0 && at == 0,
                  on && at == 1,
                  on && at == size,
                  size > 0 && at > size));
      if (on) {
        assertThat(result.getInt(1)).isEqualTo(at);
        assertThat(result.getString(2)).isEqualTo(at % 7 > 0 ? "ab".repeat(at % 90) : null);
        assertThat(result.getObject(3, Integer[].class)).containsExactly(at, -at);
        assertThat(result.getString(4)).isEqualTo("same");
      } else {
        fails("24000", () -> result.getInt(1));
      }
    }
  }

  @Test
  void rowsStayWithinTheLimitAndAreFreedAtClose() throws SQLException {
    Path spills = temp.resolve("spills");
    try (Connection own =
        DriverManager.getConnection(url + "&memory_limit=2MB&temp_directory=" + spills)) {
      long before = MemoryBudget.usage().get(0).used();
      ResultSet result = scrolling(own, 100_000).executeQuery();
      assertThat(result.last()).isTrue();
      assertThat(MemoryBudget.usage().get(0).used() - before).isBetween(1L << 18, 1L << 20);
      assertThat(spills).exists();
      result.close();
      assertThat(MemoryBudget.usage().get(0).used()).isLessThanOrEqualTo(before);
      assertThat(spills).isEmptyDirectory();
      fails("55000", result::first);
    }
  }

  @Test
  void rowsThatCannotBeKeptAreNeverSkipped() throws Exception {
    Path blocked = Files.createFile(temp.resolve("file"));
    try (Connection own =
        DriverManager.getConnection(url + "&debug.spill=true&temp_directory=" + blocked)) {
      ResultSet result = scrolling(own, 3).executeQuery();
      fails("53100", result::next);
      fails("53100", result::last);
    }
  }

  @Test
  void aSensitiveResultIsDowngraded() throws SQLException {
    statement.execute("CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2)");
    connection.createStatement(TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY).close();
    assertThat((Throwable) connection.getWarnings()).isNull();
    Statement sensitive =
        connection.createStatement(ResultSet.TYPE_SCROLL_SENSITIVE, CONCUR_READ_ONLY);
    assertThat(connection.getWarnings().getMessage()).contains("later changes");
    sensitive.setFetchDirection(ResultSet.FETCH_REVERSE);
    ResultSet result = sensitive.executeQuery("SELECT n FROM t");
    statement.execute("DELETE FROM t");
    assertThat(
            List.of(result.getType(), result.getFetchDirection(), result.last(), result.getRow()))
        .isEqualTo(List.of(TYPE_SCROLL_INSENSITIVE, ResultSet.FETCH_REVERSE, true, 2));
    fails("22023", () -> result.setFetchDirection(7));
  }

  @Test
  void metadataScrollsAndSaysSo() throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    assertThat(meta.supportsResultSetConcurrency(TYPE_SCROLL_INSENSITIVE, CONCUR_READ_ONLY))
        .isTrue();
    assertThat(meta.supportsResultSetType(ResultSet.TYPE_SCROLL_SENSITIVE)).isFalse();
    ResultSet catalogs = meta.getCatalogs();
    assertThat(catalogs.last()).isTrue();
    catalogs.beforeFirst();
    assertThat(rows(catalogs)).containsExactly("lake", "lake@main");
    assertThat(meta.getProcedures(null, null, null).last()).isFalse();
  }
}
