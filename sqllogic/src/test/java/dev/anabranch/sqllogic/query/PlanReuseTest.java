package dev.anabranch.sqllogic.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A text's plans are shared by connections and branches, and never give a stale answer. */
class PlanReuseTest {
  private static final String BY_KEY = "SELECT * FROM t WHERE id = ?";

  private final String url = "jdbc:anabranch:mem:" + UUID.randomUUID();
  private QueryFixture one;
  private QueryFixture other;

  @BeforeEach
  void open() throws SQLException {
    one = connect("");
    other = connect("");
    one.rows(
        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | a");
  }

  @AfterEach
  void close() throws SQLException {
    other.close();
    one.rows("SHUTDOWN");
    one.close();
  }

  private QueryFixture connect(String properties) throws SQLException {
    return new QueryFixture(DriverManager.getConnection(url + properties));
  }

  private static void fails(String state, QueryFixture on, String sql, Object... parameters) {
    assertThatThrownBy(() -> on.rows(sql, parameters))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).startsWith(state));
  }

  @Test
  void followsRowsAndDefinitions() throws SQLException {
    other.rows("UPDATE t SET v = 'c' WHERE id = 1");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | c");
    other.rows("ALTER TABLE t ADD COLUMN w INT");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | c | null");
    other.rows(
        "ALTER TABLE t DROP COLUMN v; ALTER TABLE t DROP COLUMN w; ALTER TABLE t ADD COLUMN v VARCHAR");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | null");
    other.rows("DROP TABLE t");
    fails("42", one, BY_KEY, 1);
    other.rows("CREATE VIEW t AS SELECT 1 AS id, 'view' AS v");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | view");
    other.rows("CREATE OR REPLACE VIEW t AS SELECT 1 AS id, 'replaced' AS v");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | replaced");
  }

  @Test
  void followsTheTablesBelowAView() throws SQLException {
    String sql = "SELECT max(v) FROM later";
    one.rows("CREATE VIEW later AS SELECT v FROM t WHERE id > 1");
    assertThat(one.rows(sql)).containsExactly("b");
    other.rows("INSERT INTO t VALUES (3, 'z')");
    assertThat(one.rows(sql)).containsExactly("z");
    other.rows("ALTER TABLE t RENAME COLUMN v TO w");
    fails("42", one, sql);
  }

  @Test
  void needsAKeyThatItsGroupingReliedOn() throws SQLException {
    String sql = "SELECT v FROM k GROUP BY id ORDER BY id";
    one.rows(
        "CREATE TABLE k (id INT NOT NULL, v INT, CONSTRAINT pk PRIMARY KEY (id)); INSERT INTO k VALUES (1, 5)");
    assertThat(one.rows(sql)).containsExactly("5");
    other.rows("ALTER TABLE k DROP CONSTRAINT pk");
    fails("42", one, sql);
  }

  @Test
  void seesItsOwnTransactionOnly() throws SQLException {
    one.connection().setAutoCommit(false);
    one.rows("UPDATE t SET v = 'mine' WHERE id = 1");
    Savepoint updated = one.connection().setSavepoint();
    one.rows("ALTER TABLE t ADD COLUMN w INT");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | mine | null");
    assertThat(other.rows(BY_KEY, 1)).containsExactly("1 | a");
    one.connection().rollback(updated);
    other.rows("DELETE FROM t WHERE id = 2");
    assertThat(other.rows(BY_KEY, 2)).isEmpty();
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | mine");
    assertThat(one.rows(BY_KEY, 2)).containsExactly("2 | b");
    one.connection().rollback();
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | a");
    one.connection().setAutoCommit(true);
  }

  @Test
  void followsTheConnectionToOtherBranches() throws SQLException {
    String both = "SELECT a.v, b.v FROM t a JOIN t AT BRANCH main b USING (id) WHERE id = ?";
    assertThat(one.rows(both, 1)).containsExactly("a | a");
    one.rows("CREATE BRANCH dev; USE BRANCH dev; UPDATE t SET v = 'dev' WHERE id = 1");
    assertThat(one.rows(BY_KEY, 1)).containsExactly("1 | dev");
    assertThat(one.rows(both, 1)).containsExactly("dev | a");
    assertThat(other.rows(BY_KEY, 1)).containsExactly("1 | a");
    assertThat(catalogOfColumn(one)).isEqualTo("lake@dev");
    assertThat(catalogOfColumn(other)).isEqualTo("lake");
    assertThat(other.rows("SELECT current_branch()")).containsExactly("main");
    assertThat(one.rows("SELECT current_branch()")).containsExactly("dev");
    one.rows("USE BRANCH main");
    assertThat(one.rows("SELECT current_branch()")).containsExactly("main");
  }

  private static String catalogOfColumn(QueryFixture on) throws SQLException {
    try (PreparedStatement statement = on.connection().prepareStatement(BY_KEY)) {
      statement.setInt(1, 1);
      return statement.executeQuery().getMetaData().getCatalogName(1);
    }
  }

  @Test
  void readsTheRefThatAParameterNames() throws SQLException {
    String sql = "SELECT v FROM t AT REF ? WHERE id = ?";
    one.rows("CREATE BRANCH dev");
    for (String value : List.of("x", "y")) {
      other.rows("UPDATE t AT BRANCH ? SET v = ? WHERE id = 1", "dev", value);
      assertThat(one.rows(sql, "dev", 1)).containsExactly(value);
      assertThat(one.rows(sql, "main", 1)).containsExactly("a");
    }
    assertThat(one.rows(sql, "dev~1", 1)).containsExactly("x");
    other.rows("UPDATE t AT BRANCH ? SET v = ? WHERE id = 2", "dev", "z");
    assertThat(one.rows(sql, "dev~1", 1)).containsExactly("y");
  }

  /** A join's rows come in the order of its larger side, which shows which side was built. */
  @Test
  void refusesANamesakeOnTheRefThatAParameterNames() throws SQLException {
    String sql = "DELETE FROM t AT BRANCH ? WHERE id IN (SELECT max(id) FROM t)";
    one.rows("CREATE BRANCH dev");
    one.rows(sql, "main");
    fails("42702", one, sql, "dev");
    other.rows("USE BRANCH dev");
    fails("42702", other, sql, "main");
    other.rows(sql, "dev");
    assertThat(one.rows("SELECT id FROM t")).containsExactly("1");
    assertThat(other.rows("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void refusesADateThatNoFileCanHold() throws SQLException {
    one.rows("CREATE TABLE days (d DATE, ds DATE ARRAY)");
    for (String sql :
        List.of(
            "INSERT INTO days (d) VALUES (?)",
            "INSERT INTO days (d) SELECT ?",
            "INSERT INTO days (ds) VALUES (ARRAY[?])")) {
      one.rows(sql, LocalDate.EPOCH);
      fails("22008", one, sql, LocalDate.MAX.minusDays(1));
      fails("22008", one, sql, LocalDate.MIN.plusDays(1));
    }
    assertThat(one.rows("SELECT count(*) FROM days")).containsExactly("3");
    assertThat(one.rows("SELECT count(*) FROM days WHERE d < ?", LocalDate.MAX))
        .containsExactly("2");
  }

  @Test
  void plansAJoinAgainWhenATableHasGrown() throws SQLException {
    String sql = "SELECT t.id FROM t JOIN u ON u.id = t.id";
    one.rows("INSERT INTO t VALUES (3, 'c'), (4, 'd'); CREATE TABLE u (id INT)");
    one.rows("INSERT INTO u VALUES (2), (1)");
    assertThat(one.rows(sql)).containsExactly("1", "2");
    one.rows("INSERT INTO u SELECT n FROM generate_series(100, 200) s (n)");
    assertThat(one.rows(sql)).containsExactly("2", "1");
  }

  @Test
  void needsANamedRefToStayOfItsKind() throws SQLException {
    String sql = "SELECT count(*) FROM t AT BRANCH x";
    one.rows("CREATE BRANCH x");
    assertThat(one.rows(sql)).containsExactly("2");
    one.rows("DROP BRANCH x; CREATE TAG x");
    fails("42", one, sql);
  }

  @Test
  void goesByEachConnectionsSettings() throws SQLException {
    String sql = "SELECT CAST(TIMESTAMPTZ '2024-01-01 12:00:00+00' AS TIMESTAMP), current_user";
    try (QueryFixture east = connect("?time_zone=Asia/Tokyo&user=aki");
        QueryFixture west = connect("?time_zone=UTC&user=bo")) {
      assertThat(east.rows(sql)).containsExactly("2024-01-01 21:00:00 | aki");
      assertThat(west.rows(sql)).containsExactly("2024-01-01 12:00:00 | bo");
    }
    one.rows("CREATE SCHEMA s; CREATE TABLE s.t AS SELECT 1 AS id");
    try (PreparedStatement early = one.connection().prepareStatement(BY_KEY)) {
      one.connection().setSchema("s");
      early.setInt(1, 1);
      assertThat(early.executeQuery().getMetaData().getColumnCount()).isEqualTo(1);
    }
    assertThat(other.rows(BY_KEY, 1)).containsExactly("1 | a");
  }

  @Test
  void givesNoRightToWrite() throws SQLException {
    String sql = "DELETE FROM t WHERE id = ?";
    one.rows(sql, 9);
    other.connection().setReadOnly(true);
    fails("25", other, sql, 1);
    try (QueryFixture reader = connect("?read_only=true")) {
      fails("25", reader, sql, 1);
    }
  }

  @Test
  void countsAsASerializableRead() throws SQLException {
    one.rows("CREATE TABLE log (n INT)");
    one.rows("BEGIN ISOLATION LEVEL SERIALIZABLE");
    one.rows(BY_KEY, 1);
    one.rows("INSERT INTO log VALUES (1)");
    other.rows("UPDATE t SET v = 'c' WHERE id = 1");
    fails("40001", one, "COMMIT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT now()",
        "SELECT current_timestamp(6)",
        "SELECT CAST(now() AS VARCHAR) || v FROM t WHERE id = 1",
        "VALUES (localtimestamp)",
        "SELECT uuid() FROM t WHERE id = 1"
      })
  void computesAgainWhatChangesBetweenRuns(String sql) throws Exception {
    List<String> first = one.rows(sql);
    Thread.sleep(2);
    assertThat(one.rows(sql)).isNotEqualTo(first);
  }

  @Test
  void runsAgainAfterAFailureOrAnUnfinishedRead() throws SQLException {
    String sql = "SELECT a.id / ? FROM t a JOIN t b ON a.id = b.id WHERE b.v LIKE ? ORDER BY 1";
    assertThat(one.rows(sql, 1, "a")).containsExactly("1");
    fails("22012", one, sql, 0, "%");
    try (PreparedStatement open = one.connection().prepareStatement(sql)) {
      open.setInt(1, 1);
      open.setString(2, "%");
      ResultSet unfinished = open.executeQuery();
      assertThat(one.rows(sql, 1, "b")).containsExactly("2");
      assertThat(unfinished.next()).isTrue();
      assertThat(unfinished.getInt(1)).isEqualTo(1);
    }
    assertThat(one.rows(sql, 1, "%")).containsExactly("1", "2");
  }

  @Test
  void infersAParametersTypeAgainWhenItsColumnChanges() throws SQLException {
    for (String type : List.of("TIMESTAMP", "TIMESTAMPTZ")) {
      one.rows("DROP TABLE IF EXISTS e; CREATE TABLE e (happened " + type + ")");
      for (String sql : List.of("INSERT INTO e VALUES (?)", "SELECT 1 FROM e WHERE happened = ?")) {
        try (PreparedStatement statement = one.connection().prepareStatement(sql)) {
          assertThat(statement.getParameterMetaData().getParameterType(1))
              .isEqualTo(
                  type.equals("TIMESTAMP")
                      ? java.sql.Types.TIMESTAMP
                      : java.sql.Types.TIMESTAMP_WITH_TIMEZONE);
        }
      }
    }
  }

  @Test
  void servesThreadsAtOnce() throws Exception {
    String sql = "SELECT ?, b.v FROM t a LEFT JOIN t b ON a.id = b.id WHERE a.id = ?";
    Callable<Boolean> reader =
        () -> {
          try (QueryFixture own = connect("")) {
            for (int i = 0; i < 200; i++) {
              Object echo =
                  i % 3 == 0 ? "x" + i : i % 3 == 1 ? (Object) i : BigDecimal.valueOf(i, i % 7);
              assertThat(own.rows(sql, echo, 1 + i % 2))
                  .containsExactly(echo + (i % 2 == 0 ? " | a" : " | b"));
            }
          }
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(4, reader))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }
}
