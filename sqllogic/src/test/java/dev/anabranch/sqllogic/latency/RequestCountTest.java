package dev.anabranch.sqllogic.latency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.latency.Traffic.Request;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What statements ask of a remote store, and how often they wait for it. */
class RequestCountTest {
  /** Long enough for requests that start together to meet, even on a busy machine. */
  private static final int DELAY_MILLIS = 100;

  private final WatchedStore store = WatchedStore.create();

  @AfterEach
  void drop() {
    store.drop();
  }

  private List<Request> requestsOf(Connection connection, String sql) throws SQLException {
    store.traffic.take();
    Sql.run(connection, sql);
    return store.traffic.take();
  }

  private List<Request> requestsOf(Connection connection, String query, String answer)
      throws SQLException {
    store.traffic.take();
    assertThat(Sql.cells(connection, query)).containsExactly(answer);
    return store.traffic.take();
  }

  private static List<Request> puts(List<Request> requests) {
    return requests.stream().filter(request -> request.verb().equals("PUT")).toList();
  }

  @Test
  void aOneRowCommitIsOneProbeAndOneRecord() throws SQLException {
    try (Connection connection = store.connect()) {
      Sql.run(connection, "CREATE TABLE t (id INT PRIMARY KEY)");
      Sql.run(connection, "INSERT INTO t VALUES (0)");
      List<Integer> counts = new ArrayList<>();
      for (int id = 1; id <= 9; id++) {
        counts.add(requestsOf(connection, "INSERT INTO t VALUES (" + id + ")").size());
      }
      // The median, since a flush in the background may come at any time.
      assertThat(counts.stream().sorted().toList().get(4)).isEqualTo(2);
    }
  }

  @Test
  void aTablesHistorySkipsOtherTablesCommits() throws SQLException {
    try (Connection connection = store.connect()) {
      Sql.run(connection, "CREATE TABLE other (n INT)");
      for (int commit = 0; commit < 400; commit++) {
        Sql.run(
            connection,
            commit == 150
                ? "CREATE TABLE t AS SELECT 1 AS n"
                : commit == 275 ? "UPDATE t SET n = 2" : "INSERT INTO other VALUES (1)");
      }
    }
    try (Connection connection = store.connect()) {
      assertThat(requestsOf(connection, "SELECT count(*) FROM table_changes('t')", "3"))
          .hasSizeLessThan(80);
    }
  }

  @Test
  void lateCommitsAskNoMoreThanEarlyOnes() throws SQLException {
    int[] requests = new int[4];
    try (Connection connection = store.connect()) {
      Sql.run(connection, "CREATE TABLE t (id INT PRIMARY KEY)");
      for (int id = 0; id < 75 * requests.length; id++) {
        requests[id / 75] += requestsOf(connection, "INSERT INTO t VALUES (" + id + ")").size();
      }
    }
    assertThat(requests[3]).isLessThan(75 * 3);
  }

  @Test
  void readsOverlapAndARepeatedQueryAsksOnlyForTheLog() throws SQLException {
    String query = "SELECT sum(id) FROM t";
    try (Connection connection = store.connect()) {
      Sql.run(connection, "CREATE TABLE t (id INT)");
      for (int id = 0; id < 12; id++) {
        Sql.run(connection, "INSERT INTO t VALUES (" + id + ")");
        Sql.run(connection, "FLUSH CATALOG");
      }
    }
    try (Connection connection = store.connect()) {
      store.traffic.delayEach(DELAY_MILLIS);
      List<Request> cold = requestsOf(connection, query, "66");
      assertThat(Traffic.endingIn(".avro", cold)).hasSize(13);
      assertThat(Traffic.rounds(Traffic.endingIn(".avro", cold))).isLessThanOrEqualTo(4);
      assertThat(Traffic.endingIn(".parquet", cold)).hasSize(12);
      assertThat(Traffic.rounds(Traffic.endingIn(".parquet", cold))).isLessThanOrEqualTo(4);
      assertThat(requestsOf(connection, query, "66"))
          .singleElement()
          .matches(request -> request.key().startsWith("log/"));
    }
  }

  @Test
  void selectiveQueryReadsOneManifestAndListsNothing() throws SQLException {
    ManyFiles.fill(store, 1000, 500);
    for (String column : List.of("part", "id")) {
      ManyFiles.Cost cost = ManyFiles.lookUp(store, column, 333);
      assertThat(cost.entries()).isEqualTo(250);
      assertThat(cost.listings()).isZero();
      assertThat(cost.requests()).isLessThanOrEqualTo(8);
    }
  }

  @Test
  void changingOneRowReadsOnlyTheManifestsOfItsPartition() throws SQLException {
    try (Connection connection = store.connect()) {
      Sql.run(connection, "CREATE TABLE t (part INT, n INT) PARTITION BY (part)");
      Sql.run(
          connection, "INSERT INTO t SELECT x / 3, x % 3 FROM generate_series(0, 2399) AS g (x)");
      Sql.run(connection, "DELETE FROM t WHERE n = 0");
    }
    try (Connection connection = store.connect()) {
      // The list, and one of the four manifests of each kind.
      assertThat(avroRead(requestsOf(connection, "SELECT count(*) FROM t WHERE part = 333", "2")))
          .hasSize(3);
      assertThat(avroRead(requestsOf(connection, "DELETE FROM t WHERE part = 333 AND n = 1")))
          .hasSizeLessThanOrEqualTo(2);
    }
    try (Connection connection = store.connect()) {
      String diff = "SELECT count(*) FROM table_diff('t', 'main~1', 'main')";
      // Two lists, the manifest of data, and that of deletes before and after.
      assertThat(avroRead(requestsOf(connection, diff, "1"))).hasSize(5);
      assertThat(Sql.cells(connection, "SELECT count(*) FROM t")).containsExactly("1599");
    }
  }

  private static List<String> avroRead(List<Request> requests) {
    return Traffic.endingIn(".avro", requests).stream()
        .filter(request -> request.verb().equals("GET"))
        .map(Request::key)
        .distinct()
        .toList();
  }

  @Test
  void connectingAsksForTheLogsTailAtOnce() throws SQLException {
    try (Connection connection = store.connect()) {
      for (int tag = 0; tag < 31; tag++) {
        Sql.run(connection, "CREATE TAG t" + tag);
      }
    }
    store.traffic.delayEach(DELAY_MILLIS);
    store.traffic.take();
    try (Connection connection = store.connect()) {
      // One by one, the 15 records after the checkpoint would make it 22.
      assertThat(Traffic.rounds(store.traffic.take())).isLessThan(20);
      store.traffic.delayEach(0);
      assertThat(Sql.cells(connection, "SELECT count(*) FROM sys.refs")).containsExactly("32");
    }
  }

  @Test
  void optimizeSortsFilesIntoManifestsByPartition() throws SQLException {
    try (Connection connection = store.connect()) {
      Sql.run(connection, "CREATE TABLE t (part INT, twice INT) PARTITION BY (part)");
      for (int first = 0; first < 4; first++) {
        Sql.run(
            connection,
            "INSERT INTO t SELECT x, 2 * x FROM generate_series(%d, 599, 4) AS g (x)"
                .formatted(first));
        Sql.run(connection, "FLUSH CATALOG");
      }
    }
    assertThat(ManyFiles.lookUp(store, "part", 333).entries()).isEqualTo(600);
    try (Connection connection = store.connect()) {
      assertThat(Traffic.endingIn(".parquet", requestsOf(connection, "OPTIMIZE TABLE t")))
          .isEmpty();
      assertThat(puts(requestsOf(connection, "OPTIMIZE TABLE t"))).isEmpty();
    }
    assertThat(ManyFiles.lookUp(store, "part", 333).entries()).isEqualTo(200);
  }

  @Test
  void aPushSendsTheChangeAndAsksNoMoreAfterALongHistory() throws SQLException {
    try (Connection laptop = DriverManager.getConnection("jdbc:anabranch:mem:")) {
      Sql.run(laptop, "CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR)");
      Sql.run(laptop, "INSERT INTO t SELECT n, md5(n::TEXT) FROM generate_series(1, 40000) g(n)");
      Sql.run(laptop, "CREATE TABLE other (n INT)");
      Sql.run(laptop, "CREATE REMOTE hub '" + store.root() + "'");
      Sql.run(laptop, "PUSH BRANCH main TO hub");
      Sql.run(laptop, "CREATE BRANCH work");
      try (Connection hub = store.connect()) {
        for (int commit = 0; commit < 480; commit++) {
          Sql.run(hub, "INSERT INTO other VALUES (1)");
        }
      }
      for (int push = 0; push < 2; push++) {
        Sql.run(laptop, "UPDATE t AT BRANCH work SET v = v || 'x' WHERE id % 400 = " + push);
        List<Request> requests = requestsOf(laptop, "PUSH BRANCH work TO hub");
        assertThat(requests).hasSizeLessThan(90);
        assertThat(Traffic.endingIn(".parquet", puts(requests)))
            .isNotEmpty()
            .allMatch(file -> store.size(file.key()).orElseThrow() < 20_000);
      }
    }
  }
}
