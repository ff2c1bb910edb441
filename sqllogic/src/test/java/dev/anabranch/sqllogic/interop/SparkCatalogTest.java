package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.sqllogic.faults.MockS3;
import dev.anabranch.storage.object.MemoryStore;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark with anabranch-spark.jar as its catalog. Each test has tables and a branch of its own. */
@Tag("servers")
class SparkCatalogTest {
  private static final Path EXAMPLE = Path.of("../examples/spark");

  private static Spark spark;
  private static Lake lake;

  @BeforeAll
  static void start(@TempDir Path folder) throws SQLException {
    spark = Spark.shared();
    lake = new Lake(folder, Map.of());
    spark.catalog("trunk", lake.catalogOptions("main"));
  }

  @AfterAll
  static void close() throws SQLException {
    lake.close();
  }

  private static void branch(String name) throws SQLException {
    lake.run("CREATE BRANCH " + name);
    spark.catalog(name, lake.catalogOptions(name));
  }

  private static void assertConflict(String branch, String reason) {
    assertThatThrownBy(() -> lake.run("MERGE BRANCH " + branch))
        .hasFieldOrPropertyWithValue("SQLState", "VC001")
        .hasMessageContaining(reason);
  }

  private static String script(String name) throws IOException {
    return Files.readString(EXAMPLE.resolve(name));
  }

  @Test
  void theExampleRuns(@TempDir Path folder) throws IOException, SQLException {
    Properties settings = new Properties();
    try (Reader reader = Files.newBufferedReader(EXAMPLE.resolve("spark.conf"))) {
      settings.load(reader);
    }
    settings.remove("spark.sql.extensions");
    settings.forEach(
        (key, value) -> spark.set("" + key, value.equals("./lake") ? "" + folder : "" + value));
    try (Lake example = new Lake(folder, Map.of())) {
      example.run(script("1-prepare.sql"));
      spark.run(script("2-load.spark.sql"));
      assertThat(example.lines("SHOW DIFF main TO nightly"))
          .containsExactly("public.meters|modified|100000|1|2");
      example.run(script("3-merge.sql"));
      assertThat(spark.lines(script("4-read.spark.sql")))
          .containsExactly("1|Ada|150", "2|Barbara|250", "1000|owner 1000|0");
      assertThat(example.lines("SELECT message FROM sys.log AT BRANCH nightly LIMIT 2"))
          .containsExactly("OVERWRITE public.meters", "APPEND public.meters");
    }
  }

  @Test
  void bothWriteOneTableAtOnce() throws SQLException {
    lake.run(
        "CREATE TABLE busy (id INT PRIMARY KEY) TBLPROPERTIES ('commit.retry.num-retries' = '100')");
    CompletableFuture<Void> job =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 1; i <= 3; i++) {
                spark.run("INSERT INTO trunk.public.busy VALUES (-" + i + ")");
              }
            });
    int rows = 0;
    while (!job.isDone() && rows < 100) {
      lake.run("INSERT INTO busy VALUES (" + ++rows + ")");
    }
    job.join();
    String expected = (rows + 3) + "|" + (rows * (rows + 1) / 2 - 6);
    assertThat(lake.lines("SELECT count(*), sum(id) FROM busy")).containsExactly(expected);
    assertThat(spark.lines("SELECT count(*), sum(id) FROM trunk.public.busy"))
        .containsExactly(expected);
  }

  @Test
  void theDriverReadsMergesAndVacuumsWhatSparkMakes() throws SQLException {
    spark.run(
        """
        CREATE NAMESPACE trunk.made;
        CREATE TABLE trunk.made.t USING iceberg PARTITIONED BY (kind, bucket(2, id))
          TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')
          AS SELECT id, element_at(array('a/b', '..', '새 %', NULL), int(id % 4) + 1) AS kind,
            named_struct('x', int(id), 'y', 'old') AS point, array(id, NULL) AS list, map('k', id * 1.5) AS pairs,
            timestamp_ntz'2024-02-29 01:02:03.456789' AS at FROM range(12)""");
    branch("reshaped");
    spark.run(
        """
        DELETE FROM reshaped.made.t WHERE id = 1;
        ALTER TABLE reshaped.made.t ADD COLUMN note STRING;
        UPDATE reshaped.made.t SET note = 'new' WHERE id = 2;
        ALTER TABLE reshaped.made.t ADD COLUMN point.z INT;
        ALTER TABLE reshaped.made.t RENAME COLUMN point.y TO label;
        ALTER TABLE reshaped.made.t DROP PARTITION FIELD bucket(2, id);
        INSERT INTO reshaped.made.t (id, point) VALUES (20, named_struct('x', 1, 'label', 'new', 'z', 9));
        CALL reshaped.system.rewrite_data_files(table => 'made.t', options => map('rewrite-all', 'true'));
        CALL reshaped.system.rewrite_manifests('made.t')""");
    lake.run(
        "DELETE FROM made.t WHERE id = 3; INSERT INTO made.t (id, kind) VALUES (30, '..'); MERGE BRANCH reshaped");
    lake.run("DROP BRANCH reshaped; VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
    String query =
        "SELECT id, kind, t.point.label, t.point.z, pairs['k'], \"at\", note FROM %smade.t t ORDER BY id";
    assertThat(lake.lines(query.formatted("")))
        .isEqualTo(spark.lines(query.replace('"', '`').formatted("trunk.")))
        .hasSize(12)
        .contains(
            "2|새 %|old|NULL|3.0|2024-02-29 01:02:03.456789|new",
            "20|NULL|new|9|NULL|NULL|NULL", "30|..|NULL|NULL|NULL|NULL|NULL");
  }

  @Test
  void anOverwriteConflictsOnlyWithWritesToItsPartitions() throws SQLException {
    lake.run(
        """
        CREATE TABLE sales (shop VARCHAR, sold TIMESTAMP WITH TIME ZONE, due DATE, n INT) PARTITIONED BY (shop, day(sold), month(due));
        INSERT INTO sales VALUES ('it''s', '2025-01-01 10:00:00', '2025-02-01', 1)""");
    branch("second_day");
    branch("third_day");
    spark.run(
        """
        SET spark.sql.sources.partitionOverwriteMode=dynamic;
        INSERT OVERWRITE second_day.public.sales VALUES ("it's", timestamp'2025-01-02 10:00:00', date'2025-02-01', 2);
        SET spark.sql.sources.partitionOverwriteMode=static;
        INSERT OVERWRITE third_day.public.sales PARTITION (shop = 'new') VALUES (timestamp'2025-01-03 10:00:00', date'2025-02-01', 3)""");
    lake.run(
        "INSERT INTO sales VALUES ('new', '2025-01-03 23:59:59', '2025-02-28', 3), ('it''s', '2025-01-03 00:00:00', '2025-02-01', 4)");
    lake.run("MERGE BRANCH second_day");
    assertConflict("third_day", "overwrote");
    assertThat(lake.lines("SELECT n FROM sales ORDER BY n")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void duplicatesAndReplacementsAreConflicts() throws SQLException {
    lake.run("CREATE TABLE keyed (id INT PRIMARY KEY, n INT); INSERT INTO keyed VALUES (1, 1)");
    branch("twice");
    branch("replaced");
    spark.run(
        """
        INSERT INTO twice.public.keyed VALUES (1, 2);
        CREATE OR REPLACE TABLE replaced.public.keyed USING iceberg AS SELECT 'other' AS n""");
    assertConflict("twice", "(id)=(1)");
    assertThat(lake.lines("SELECT * FROM keyed AT BRANCH replaced")).containsExactly("other");
    lake.run("INSERT INTO keyed VALUES (2, 2)");
    assertConflict("replaced", "public.keyed");
  }

  @Test
  void sparkDeletesNothingThatARefNeeds() throws SQLException {
    lake.run("CREATE TABLE kept AS SELECT 1 AS n; CREATE TAG frozen");
    spark.catalog("frozen", lake.catalogOptions("frozen"));
    assertThatThrownBy(() -> spark.run("INSERT INTO frozen.public.kept VALUES (2)"))
        .hasMessageContaining("not a branch");
    assertThatThrownBy(() -> spark.run("CALL trunk.system.expire_snapshots('public.kept')"))
        .hasMessageContaining("GC is disabled");
    assertThatThrownBy(() -> spark.run("CALL trunk.system.remove_orphan_files('public.kept')"))
        .hasMessageContaining("GC is disabled");
    assertThatThrownBy(() -> spark.run("DROP TABLE trunk.public.kept PURGE"))
        .hasMessageContaining("GC is disabled");
    spark.run("DROP TABLE trunk.public.kept");
    assertThat(spark.lines("SELECT * FROM frozen.public.kept")).containsExactly("1");
  }

  @Test
  void worksOnS3() throws IOException, SQLException {
    try (MockS3 s3 = new MockS3(new MemoryStore());
        Lake remote = new Lake(MockS3.LOCATION, s3.properties())) {
      remote.run("CREATE TABLE t AS SELECT 1 AS n");
      spark.catalog("remote", remote.catalogOptions("main"));
      spark.run("INSERT INTO remote.public.t SELECT n + 1 FROM remote.public.t");
      assertThat(remote.lines("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
    }
  }
}
