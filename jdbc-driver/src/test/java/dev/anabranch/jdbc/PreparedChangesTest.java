package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Prepared changes and their batches, against the same statements run one by one with no optimizer,
 * which also leaves out the short cuts for keys and listed rows.
 */
class PreparedChangesTest {
  private static final int STEPS = Integer.getInteger("steps", 80);

  private static final String TABLES =
      """
      CREATE TABLE t (id INT PRIMARY KEY, u VARCHAR(3) UNIQUE, n BIGINT DEFAULT 7 CHECK (n < 40),
        d DECIMAL(5, 2), day DATE);
      CREATE TABLE pairs (a BIGINT, b VARCHAR, n INT NOT NULL, PRIMARY KEY (b, a)) SORTED BY (n);
      CREATE TABLE bag (id INT, b VARBINARY, n DOUBLE, s STRUCT<x INT, y INT>);
      CREATE TABLE serials (id BIGSERIAL PRIMARY KEY, k INT UNIQUE, n INT)""";

  /** Each letter after a {@code ?} says what to give it: see {@link #value}. */
  private static final List<String> STATEMENTS =
      List.of(
          "INSERT INTO t VALUES (?k, ?u, ?n, ?d, ?t)",
          "INSERT INTO t (id, d) VALUES (?k, ?d * 2), (?k + 12, DEFAULT) RETURNING *",
          "INSERT INTO t (id, u) VALUES (?k, ?u) ON CONFLICT DO NOTHING",
          "INSERT INTO t (id, u) VALUES (?k, ?u) ON CONFLICT (id) DO NOTHING RETURNING n",
          "INSERT INTO t (id, n) VALUES (?k, ?n) ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n",
          "INSERT INTO t (id, u) VALUES (?k, ?u) ON CONFLICT (u) DO UPDATE SET id = excluded.id",
          "INSERT INTO t (id) VALUES (?k) ON CONFLICT (id) DO UPDATE SET id = ?k, u = ?u WHERE t.n > ?n",
          "UPDATE t SET n = n + ?n WHERE id = ?k RETURNING id, n * ?r",
          "UPDATE t SET u = ?u, d = ?d, day = ?t WHERE id = ?k",
          "UPDATE t SET id = ?k WHERE id = ?k",
          "UPDATE t SET u = ?u WHERE u = ?u",
          "UPDATE t AS x SET n = DEFAULT, d = round(?d, ?n) WHERE ?k = x.id AND n <> ?n",
          "UPDATE t SET n = coalesce(?n, 1), id = id + 1 WHERE n = ?n",
          "UPDATE t SET n = 1 WHERE d = ?d AND day = ?t",
          "UPDATE t SET n = (SELECT count(*) FROM t WHERE id < ?k) WHERE id > ?k",
          "DELETE FROM t WHERE id = ?k",
          "DELETE FROM t WHERE u = ?u AND n >= ?n RETURNING id, u || 'x'",
          "DELETE FROM t WHERE ?n = 3",
          "MERGE INTO t USING (VALUES (?k, ?n)) AS s (k, v) ON id = k WHEN MATCHED AND n > 9 THEN DELETE"
              + " WHEN MATCHED THEN UPDATE SET n = n + v WHEN NOT MATCHED THEN INSERT (id, n) VALUES (k, v)",
          "INSERT INTO pairs VALUES (?k, ?u, ?n) ON CONFLICT DO UPDATE SET n = pairs.n + ?n",
          "UPDATE pairs SET a = ?k, n = ?n WHERE a = ?k AND b = ?u",
          "UPDATE pairs SET n = n - 1 WHERE b = ?u",
          "DELETE FROM pairs WHERE a = ?k AND b = ?u",
          "INSERT INTO bag (id, b, n) VALUES (?k, ?b, ?d), (?k, ?b, ?n)",
          "UPDATE bag SET id = ?k, s.x = ?n WHERE id = ?k",
          "UPDATE bag SET n = n + 1, b = ?b WHERE b = ?b",
          "DELETE FROM bag WHERE id = ?k",
          "INSERT INTO serials (k, n) VALUES (?k, ?n) ON CONFLICT (k) DO UPDATE SET n = excluded.n",
          "DELETE FROM serials WHERE k = ?k");

  private static Object value(char kind, Random random, boolean tame) {
    int small = random.nextInt(12);
    // A batch does not compute RETURNING, so the values there are never wrong.
    if (kind != 'r' && random.nextInt(tame ? 60 : 6) == 0) {
      Object[] odd = {
        null,
        null,
        "" + small,
        "2.5",
        "text",
        1L << 40,
        2.5,
        true,
        new BigDecimal("3.0"),
        (long) small
      };
      return odd[random.nextInt(odd.length)];
    }
    return switch (kind) {
      case 'k' -> small;
      case 'n', 'r' -> small % 4;
      case 'u' -> small == 0 ? null : "u" + small;
      case 'd' -> BigDecimal.valueOf(small * 25L, small % 4);
      case 'b' -> new byte[] {(byte) (small % 3)};
      default -> small < 6 ? LocalDate.of(2026, 1, 1) : "2026-01-0" + (small - 5);
    };
  }

  /** Counts, rows and keys, or else the error. */
  private record Outcome(List<Object> results, List<String> keys, String state, String message) {
    static Outcome of(SQLException error) {
      return new Outcome(List.of(), List.of(), error.getSQLState(), error.getMessage());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void giveWhatPlainStatementsGive(int seed) throws SQLException {
    Random random = new Random(seed);
    try (Connection subject = open("");
        Connection oracle = open("?debug.optimizer=false")) {
      Map<String, PreparedStatement> prepared = new HashMap<>();
      for (int step = 0; step < STEPS; step++) {
        String marked = STATEMENTS.get(random.nextInt(STATEMENTS.size()));
        String sql = marked.replaceAll("\\?.", "?");
        if (!prepared.containsKey(sql)) {
          prepared.put(sql, prepare(subject, sql));
        }
        boolean batch = random.nextBoolean();
        List<List<Object>> entries = new ArrayList<>();
        for (int i = batch ? 2 + random.nextInt(1 + random.nextInt(12)) : 1; i > 0; i--) {
          entries.add(
              Pattern.compile("\\?(.)")
                  .matcher(marked)
                  .results()
                  .map(mark -> value(mark.group(1).charAt(0), random, batch))
                  .toList());
        }
        String what = "step %d: %s with %s".formatted(step, sql, entries);
        Outcome expected = oneByOne(oracle, sql + " -- " + step, entries, !batch);
        if (batch) {
          compareBatch(inBatch(prepared.get(sql), entries), expected, sql, what);
        } else {
          assertThat(alone(prepared.get(sql), entries.get(0), true)).as(what).isEqualTo(expected);
        }
        if (random.nextInt(4) == 0) {
          subject.commit();
          oracle.commit();
        }
        assertThat(contents(subject)).as(what).isEqualTo(contents(oracle));
      }
    }
  }

  private static void compareBatch(Outcome actual, Outcome expected, String sql, String what) {
    assertThat(actual.results()).as(what).isEqualTo(expected.results());
    assertThat(actual.keys()).as(what).isEqualTo(expected.keys());
    // A batch of plain inserts is checked a column at a time, so it may report a later entry.
    if (!sql.startsWith("INSERT") || sql.contains("CONFLICT")) {
      assertThat(actual.state()).as(what).isEqualTo(expected.state());
    }
  }

  private static Connection open(String properties) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:anabranch:mem:" + properties);
    try (Statement statement = connection.createStatement()) {
      statement.execute(TABLES);
    }
    connection.setAutoCommit(false);
    return connection;
  }

  private static PreparedStatement prepare(Connection connection, String sql) throws SQLException {
    return sql.contains("serials")
        ? connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)
        : connection.prepareStatement(sql);
  }

  private static void set(PreparedStatement statement, List<Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
  }

  private static Outcome alone(PreparedStatement statement, List<Object> values, boolean rows) {
    try {
      set(statement, values);
      Object result;
      if (statement.execute()) {
        List<String> returned = Database.rows(statement.getResultSet()).stream().sorted().toList();
        result = rows ? returned : (Object) returned.size();
      } else {
        result = statement.getUpdateCount();
      }
      return new Outcome(List.of(result), Database.rows(statement.getGeneratedKeys()), "", "");
    } catch (SQLException e) {
      return Outcome.of(e);
    }
  }

  private static Outcome oneByOne(
      Connection connection, String sql, List<List<Object>> entries, boolean rows)
      throws SQLException {
    Savepoint start = connection.setSavepoint();
    Outcome all = new Outcome(new ArrayList<>(), new ArrayList<>(), "", "");
    for (List<Object> entry : entries) {
      try (PreparedStatement statement = prepare(connection, sql)) {
        Outcome one = alone(statement, entry, rows);
        if (!one.state().isEmpty()) {
          connection.rollback(start);
          return one;
        }
        all.results().addAll(one.results());
        all.keys().addAll(one.keys());
      }
    }
    return all;
  }

  private static Outcome inBatch(PreparedStatement statement, List<List<Object>> entries) {
    try {
      for (List<Object> entry : entries) {
        set(statement, entry);
        statement.addBatch();
      }
      List<Object> counts =
          Arrays.stream(statement.executeBatch()).<Object>mapToObj(n -> n).toList();
      return new Outcome(counts, Database.rows(statement.getGeneratedKeys()), "", "");
    } catch (SQLException e) {
      return Outcome.of(e);
    }
  }

  private static List<String> contents(Connection connection) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      for (String table : List.of("t", "pairs", "bag", "serials")) {
        for (String row : Database.rows(statement.executeQuery("SELECT * FROM " + table))) {
          rows.add(table + ": " + row);
        }
      }
    }
    Collections.sort(rows);
    return rows;
  }
}
