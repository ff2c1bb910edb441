package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Structured Streaming copies one table to another, while the driver writes to both. */
@Tag("servers")
class SparkStreamingTest extends BesideEngines {
  private final Spark spark = Spark.shared();
  private int last;

  private void insert(int rows) throws SQLException {
    for (int i = 0; i < rows; i++) {
      lake.run("INSERT INTO source VALUES (" + ++last + ")");
    }
  }

  private void flushEach(String table, int rows) throws SQLException {
    for (int i = 0; i < rows; i++) {
      lake.run(
          "INSERT INTO %s VALUES (%d); FLUSH CATALOG"
              .formatted(table, table.equals("sink") ? 0 : ++last));
    }
  }

  private void assertEveryRowOnce() throws SQLException {
    spark.query("STREAM DRAIN");
    assertThat(lake.lines("SELECT count(*), count(DISTINCT v), max(v) FROM sink WHERE v > 0"))
        .containsExactly(last + "|" + last + "|" + last);
  }

  @Test
  void everyRowArrivesOnceAcrossARestart() throws Exception {
    lake.run(
        """
        CREATE TABLE source (v INT) TBLPROPERTIES ('history.expire.min-snapshots-to-keep' = '2');
        CREATE TABLE sink (v INT) TBLPROPERTIES (
          'history.expire.min-snapshots-to-keep' = '2', 'commit.retry.num-retries' = '100')""");
    flushEach("source", 12);
    lake.run("ALTER TABLE source UNSET TBLPROPERTIES ('history.expire.min-snapshots-to-keep')");
    spark.catalog("streams", lake.catalogOptions("main"));
    Path checkpoint = folder.resolve("checkpoint");
    String start = "STREAM START streams.public.source streams.public.sink " + checkpoint;
    try {
      spark.query(start);
      assertEveryRowOnce();
      // The writer never pauses, so each of the reader's flushes is overtaken.
      while (Integer.parseInt(lake.lines("SELECT count(*) FROM table_history('sink')").get(0))
          < 5) {
        spark.query("STREAM CHECK");
        insert(20);
      }
      lake.run("INSERT INTO sink VALUES (0)");
      insert(1);
      assertEveryRowOnce();
      spark.query("STREAM STOP");

      forgetTheLastBatch(checkpoint.resolve("commits"));
      lake.run("CREATE BRANCH dev; INSERT INTO sink AT BRANCH dev VALUES (0)");
      flushEach("sink", 5);
      lake.run("MERGE BRANCH dev");
      flushEach("source", 7);
      insert(3);
      spark.query(start);
      assertEveryRowOnce();
    } finally {
      spark.query("STREAM STOP");
    }
  }

  /** As if Spark had died between the sink's commit and its own note of that. */
  private static void forgetTheLastBatch(Path commits) throws IOException {
    int batch = 0;
    while (Files.exists(commits.resolve("" + (batch + 1)))) {
      batch++;
    }
    Files.delete(commits.resolve("" + batch));
    Files.deleteIfExists(commits.resolve("." + batch + ".crc"));
  }
}
