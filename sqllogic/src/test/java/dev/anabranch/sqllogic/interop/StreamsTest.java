package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Incremental scans and sinks' markers, through the calls that Flink and Spark make. */
@Tag("servers")
class StreamsTest extends BesideEngines {
  private static final String KEEPING_TWO =
      "CREATE TABLE t (v INT) TBLPROPERTIES ('history.expire.min-snapshots-to-keep' = '2')";

  private void insertEach(int from, int to) throws SQLException {
    for (int value = from; value <= to; value++) {
      lake.run("INSERT INTO t VALUES (" + value + "); FLUSH CATALOG");
    }
  }

  private static List<Integer> upTo(int last) {
    return IntStream.rangeClosed(1, last).boxed().toList();
  }

  private static List<Integer> fromStart(Table table) throws IOException {
    table.refresh();
    return EngineCalls.read(table, table.newIncrementalAppendScan());
  }

  private static List<Integer> since(Table table, Snapshot seen) throws IOException {
    table.refresh();
    return EngineCalls.read(
        table, table.newIncrementalAppendScan().fromSnapshotExclusive(seen.snapshotId()));
  }

  @Test
  void aScanFromTheStartGetsEveryRowOnce() throws Exception {
    lake.run(KEEPING_TWO);
    Table table = table("main");
    for (int value = 1; value <= 6; value++) {
      insertEach(value, value);
      assertThat(fromStart(table)).isEqualTo(upTo(value));
    }
    lake.run("OPTIMIZE TABLE t");
    table.refresh();
    table.newAppend().appendFile(EngineCalls.write(table, 7)).commit();
    assertThat(fromStart(table)).isEqualTo(upTo(7));
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(fromStart(table)).isEqualTo(upTo(7));
    assertThat(lake.lines("SELECT count(*) FROM table_history('t')")).containsExactly("1");
    assertSound();
  }

  @Test
  void orAnErrorIfItsCatalogMayNotWrite() throws Exception {
    lake.run(KEEPING_TWO);
    insertEach(1, 4);
    Map<String, String> options = lake.catalogOptions("main");
    options.put("read_only", "true");
    Table table = catalog(options).loadTable(TableIdentifier.of("public", "t"));
    assertThat(EngineCalls.read(table, table.newScan())).isEqualTo(upTo(4));
    assertThatThrownBy(() -> fromStart(table))
        .hasMessageContaining("need-a-catalog-that-may-write");
  }

  @Test
  void aReaderResumesAfterATransactionOfLargeInserts() throws Exception {
    lake.run("CREATE TABLE t (v INT); INSERT INTO t VALUES (0)");
    Table table = table("main");
    Snapshot seen = table.currentSnapshot();
    lake.run("BEGIN");
    for (int part = 0; part < 7; part++) {
      lake.run(
          "INSERT INTO t SELECT %d + n FROM generate_series(1, 2100) s (n)".formatted(2100 * part));
    }
    lake.run("COMMIT");
    assertThat(since(table, seen)).isEqualTo(upTo(7 * 2100));
  }

  @Test
  void aReaderThatFallsBehindGetsAnError() throws Exception {
    lake.run(KEEPING_TWO + "; INSERT INTO t VALUES (0)");
    Table table = table("main");
    Snapshot seen = table.currentSnapshot();
    insertEach(1, 4);
    assertThatThrownBy(() -> since(table, seen)).hasMessageContaining("not a parent ancestor");
  }

  @ParameterizedTest
  @CsvSource({"min-snapshots-to-keep, 9", "max-snapshot-age-ms, 86400000"})
  void whatTheTableAsksForOutlastsAVacuumButNoErasure(String name, String value) throws Exception {
    lake.run(
        "CREATE TABLE t (v INT) TBLPROPERTIES ('anabranch.snapshots-kept' = '1', 'history.expire.%s' = '%s')"
            .formatted(name, value));
    insertEach(0, 0);
    Table table = table("main");
    Snapshot seen = table.currentSnapshot();
    insertEach(1, 3);
    lake.run("OPTIMIZE TABLE t; VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(since(table, seen)).isEqualTo(upTo(3));
    lake.run("CREATE TABLE u (v INT); ERASE FROM u WHERE v = 0");
    assertThat(Path.of(seen.manifestListLocation())).doesNotExist();
    assertThat(fromStart(table)).containsExactly(0, 1, 2, 3);
  }

  @Test
  void insertsAreAppendsBesideUpdatesAndDeletes() throws Exception {
    lake.run("CREATE TABLE t (v INT); INSERT INTO t VALUES (-1), (-2)");
    Table table = table("main");
    Snapshot seen = table.currentSnapshot();
    lake.run(
        """
        INSERT INTO t VALUES (1), (20), (9); DELETE FROM t WHERE v IN (-1, 9);
        UPDATE t SET v = -3 WHERE v = -2; UPDATE t SET v = 2 WHERE v = 20; INSERT INTO t VALUES (3)""");
    assertThat(since(table, seen)).isEqualTo(upTo(3));
    assertThat(EngineCalls.read(table, table.newScan())).containsExactly(-3, 1, 2, 3);
    assertThat(lake.lines("SELECT count(*) FROM table_history('t')")).containsExactly("6");
  }

  @Test
  void aReaderGoesOnFromAFlushThatTheWriterDidNotSee() throws Exception {
    lake.run("CREATE TABLE t (v INT); INSERT INTO t VALUES (0), (-1); CREATE BRANCH early");
    lake.run("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)");
    Snapshot seen = table("early").currentSnapshot();
    lake.run("DELETE FROM t WHERE v = -1");
    Table table = table("main");
    assertThat(since(table, seen)).isEqualTo(upTo(2));
    assertThat(lake.lines("SELECT v FROM t ORDER BY v")).containsExactly("0", "1", "2");
  }

  private void commit(String ref, int value, Map<String, String> marker) throws IOException {
    Table table = table(ref);
    AppendFiles append = table.newAppend().appendFile(EngineCalls.write(table, value));
    marker.forEach(append::set);
    append.commit();
  }

  private static Map<String, String> spark(String query, int epoch) {
    return Map.of("spark.sql.streaming.queryId", query, "spark.sql.streaming.epochId", "" + epoch);
  }

  @Test
  void eachSinksNewestMarkerSurvives() throws Exception {
    Map<String, String> flink =
        Map.of(
            "flink.job-id",
            "j",
            "flink.operator-id",
            "o",
            "flink.max-committed-checkpoint-id",
            "7");
    Map<String, String> connect = Map.of("kafka.connect.offsets.control.g", "{\"0\":5,\"1\":9}");
    lake.run(KEEPING_TWO);
    commit("main", 1, flink);
    commit("main", 2, connect);
    commit("main", 3, spark("a", 9));
    lake.run("CREATE BRANCH dev");
    commit("dev", 4, spark("a", 10));
    commit("dev", 5, spark("b", 0));
    lake.run("INSERT INTO t VALUES (6)");
    for (String step :
        List.of(
            "MERGE BRANCH dev",
            "INSERT INTO t VALUES (7); FLUSH CATALOG; INSERT INTO t VALUES (8); OPTIMIZE TABLE t",
            "VACUUM CATALOG RETAIN 0 SECONDS",
            "ERASE FROM t WHERE v = 8")) {
      lake.run(step);
      Table table = table("main");
      for (Map<String, String> marker : List.of(flink, connect, spark("a", 10), spark("b", 0))) {
        assertThat(EngineCalls.lastSummaryOf(table, marker)).as(step).containsAllEntriesOf(marker);
      }
    }
    assertThat(fromStart(table("main"))).isEqualTo(upTo(7));
    assertThat(lake.lines("SHOW CREATE TABLE t").get(0)).doesNotContain("sink");
  }

  @Test
  void aPickBringsOnlyItsOwnMarker() throws Exception {
    lake.run("CREATE TABLE t (v INT); INSERT INTO t VALUES (0); CREATE BRANCH dev");
    commit("dev", 1, spark("a", 1));
    commit("dev", 2, spark("b", 1));
    lake.run("CHERRY PICK REF dev");
    assertThat(EngineCalls.lastSummaryOf(table("main"), spark("a", 1))).isEmpty();
    assertThat(EngineCalls.lastSummaryOf(table("main"), spark("b", 1)))
        .containsAllEntriesOf(spark("b", 1));
  }
}
