package dev.anabranch.sqllogic.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.interop.Spark;
import dev.anabranch.storage.commit.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark writes each table, we register it, and the two must then return the same rows. */
@Tag("servers")
class SparkTablesTest {
  private static final String ROWS =
      "SELECT CAST(id AS INT) id, concat('n', id %% 7) name, date_add(DATE '2024-01-30', CAST(id %% 4 AS INT)) dt FROM range(%d, %d, 1, 1)";
  private static final String MERGE_ON_READ =
      "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read'";

  @TempDir static Path theirs;
  private static Spark spark;

  @TempDir Path ours;
  private Db db;

  @BeforeAll
  static void startSpark() {
    spark = Spark.shared();
    spark.catalog("theirs", Map.of("type", "hadoop", "warehouse", theirs.toUri().toString()));
  }

  @BeforeEach
  void connect() throws SQLException {
    db = Db.open(ours);
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  /** In the script, {@code $} is the table. */
  private static void sparkRuns(String table, String script) {
    spark.run(script.replace("$", "theirs.db." + table));
  }

  private static String register(String table) throws IOException {
    return "REGISTER TABLE %s FROM '%s'"
        .formatted(table, Folders.newestMetadata(theirs.resolve("db/" + table)));
  }

  private static Table load(String table) {
    return new HadoopTables(new Configuration()).load(theirs.toUri() + "db/" + table);
  }

  /** Spark answers once; each filter is ours alone, so that wrong pruning shows. */
  private void assertSameRows(String sparks, String table, String columns, String... filters)
      throws SQLException {
    String tests =
        Stream.of(filters)
            .map(filter -> ", coalesce(" + filter + ", false)")
            .collect(Collectors.joining());
    List<List<String>> rows = spark.query("SELECT " + columns + tests + " FROM " + sparks);
    int width = rows.get(0).size() - filters.length;
    for (int filter = -1; filter < filters.length; filter++) {
      int flag = width + filter;
      List<String> expected =
          rows.stream()
              .filter(row -> flag < width || row.get(flag).equals("true"))
              .map(
                  row ->
                      row.stream()
                          .limit(width)
                          .map(value -> Objects.toString(value, "NULL"))
                          .collect(Collectors.joining("|")))
              .toList();
      String sql =
          "SELECT " + columns + " FROM " + table + (filter < 0 ? "" : " WHERE " + filters[filter]);
      assertThat(db.lines(sql)).as(sql).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private void assertSparkReadsOurs(String table, String columns, String... filters)
      throws Exception {
    String name = "theirs.db." + table + "_back";
    Path folder = Files.createDirectories(theirs.resolve("db/" + table + "_back/metadata"));
    db.run("FLUSH CATALOG AT BRANCH main");
    Files.copy(Folders.newestMetadata(ours), folder.resolve("v1.metadata.json"));
    assertSameRows(name, table, columns, filters);
  }

  /** In format 1, a dropped partition field stays in the spec under its id, as a void one. */
  @Test
  void format1WithAChangedPartitioningIsReadWrittenAndMerged() throws Exception {
    sparkRuns(
        "one",
        """
        CREATE TABLE $ USING iceberg PARTITIONED BY (dt)
          TBLPROPERTIES ('format-version' = '1', 'write.metadata.compression-codec' = 'gzip') AS %s;
        ALTER TABLE $ CREATE BRANCH audit;
        ALTER TABLE $ DROP PARTITION FIELD dt;
        INSERT INTO $ %s;
        ALTER TABLE $ RENAME COLUMN name TO label;
        """
            .formatted(ROWS.formatted(0, 40), ROWS.formatted(40, 60)));
    Map<Path, Hash> files = Folders.contents(theirs.resolve("db/one"));
    db.run(register("one"));
    String[] filters = {"dt = DATE '2024-01-31'", "id > 45"};
    assertSameRows("theirs.db.one", "one", "id, label, dt", filters);
    db.run(
        """
        CREATE BRANCH b;
        INSERT INTO one AT BRANCH b VALUES (100, 'ours', DATE '2024-01-31');
        DELETE FROM one AT BRANCH b WHERE id IN (1, 41);
        DELETE FROM one WHERE dt = DATE '2024-01-30' AND id < 40;
        MERGE BRANCH b""");
    assertThat(db.value("SELECT count(*) FROM one")).isEqualTo("49");
    assertSparkReadsOurs("one", "id, label, dt", filters);
    assertThat(Folders.contents(theirs.resolve("db/one"))).isEqualTo(files);
  }

  @Test
  void format2WithPositionAndEqualityDeletes() throws Exception {
    sparkRuns(
        "two",
        """
        CREATE TABLE $ USING iceberg TBLPROPERTIES (%s, 'write.delete.granularity' = 'partition') AS %s;
        ALTER TABLE $ ADD PARTITION FIELD month(dt);
        INSERT INTO $ %s;
        DELETE FROM $ WHERE id %% 9 = 0;
        CREATE TABLE $_keys USING iceberg AS SELECT id FROM (%s);
        """
            .formatted(
                MERGE_ON_READ,
                ROWS.formatted(0, 40),
                ROWS.formatted(40, 80),
                ROWS.formatted(35, 45)));
    // Spark reads equality deletes and writes none. A data file of the key alone serves as one.
    Table keys = load("two_keys");
    Table table = load("two");
    try (var tasks = keys.newScan().planFiles()) {
      DataFile file = tasks.iterator().next().file();
      table
          .newRowDelta()
          .addDeletes(
              FileMetadata.deleteFileBuilder(table.specs().get(0))
                  .ofEqualityDeletes(1)
                  .withPath(file.location())
                  .withFileSizeInBytes(file.fileSizeInBytes())
                  .withRecordCount(file.recordCount())
                  .build())
          .commit();
    }
    sparkRuns("two", "INSERT INTO $ VALUES (37, 'again', NULL)");
    db.run(register("two"));
    String[] filters = {"dt >= DATE '2024-02-01'", "id BETWEEN 30 AND 50", "dt IS NULL"};
    assertThat(db.value("SELECT count(*) FROM two")).isEqualTo("63");
    assertSameRows("theirs.db.two", "two", "id, name, dt", filters);
    db.run(
        """
        CREATE BRANCH b;
        UPDATE two AT BRANCH b SET name = 'ours' WHERE id IN (1, 50);
        INSERT INTO two AT BRANCH b VALUES (38, 'again', NULL);
        DELETE FROM two WHERE id IN (2, 51);
        MERGE BRANCH b""");
    List<String> merged = db.lines("SELECT * FROM two ORDER BY id");
    assertThat(merged).hasSize(62).contains("1|ours|2024-01-31", "37|again|NULL", "38|again|NULL");
    assertSparkReadsOurs("two", "id, name, dt", filters);
    db.run("OPTIMIZE TABLE two");
    assertThat(db.lines("SELECT * FROM two ORDER BY id")).isEqualTo(merged);
  }

  @Test
  void format3WithDeletionVectorsIsReadAndNotWritten() throws Exception {
    sparkRuns(
        "three",
        """
        CREATE TABLE $ USING iceberg PARTITIONED BY (bucket(3, id)) TBLPROPERTIES (%s) AS %s;
        DELETE FROM $ WHERE id %% 10 = 0;
        ALTER TABLE $ SET TBLPROPERTIES ('format-version' = '3');
        UPDATE $ SET name = 'new' WHERE id %% 3 = 0 AND id < 300;
        ALTER TABLE $ ALTER COLUMN id TYPE BIGINT;
        """
            .formatted(MERGE_ON_READ, ROWS.formatted(0, 1000)));
    assertThat(Folders.files(theirs.resolve("db/three")))
        .anyMatch(file -> file.toString().endsWith(".puffin"));
    db.run(register("three"));
    assertSameRows("theirs.db.three", "three", "id, name, dt", "id = 33", "name = 'new'");
    db.refuses("DELETE FROM three WHERE id = 1", "0A000", "format 3");
    db.run("CHECK CATALOG");
    assertThat(db.value("SELECT count(*) FROM three")).isEqualTo("900");
  }

  @Test
  void everyTypeOfSparksUnderEveryTransform() throws Exception {
    sparkRuns(
        "typed",
        """
        CREATE TABLE $ USING iceberg PARTITIONED BY (hour(at), truncate(2, s), bucket(2, wide), year(d), flag, price) AS
        SELECT id = 1 flag, CAST(id - 1 AS INT) i, (id - 1) * 9007199254740993 l, CAST(id / 4 AS FLOAT) f, id / 8 dbl,
          CAST(id - 1.25 AS DECIMAL(9, 2)) price, CAST(id * 1e3 AS DECIMAL(10)) * 123456789012345678.001 wide,
          date_add(DATE '1969-12-31', CAST(id AS INT)) d, timestamp_micros(id * 1800000001 - 1800000001) at,
          TIMESTAMP_NTZ '2024-03-10 02:30:00.25' local_at, concat('ü/€ ', id) s, CAST(concat('b', id) AS BINARY) b,
          array(id, NULL) list, map('k', id) pairs, named_struct('x', id, 'y', named_struct('z', 'deep')) rec
        FROM range(0, 4, 1, 1) UNION ALL SELECT %s;
        """
            .formatted(String.join(", ", Collections.nCopies(15, "NULL"))));
    db.run(register("typed"));
    String plain = "flag, i, l, f, dbl, price, wide, d, CAST(\"at\" AS TIMESTAMP), local_at, s";
    assertThat(
            db.lines(
                "SELECT "
                    + plain
                    + ", encode(b, 'hex'), list[1], list[2], pairs['k'], t.rec.x, t.rec.y.z FROM typed t"))
        .containsExactlyInAnyOrderElementsOf(
            spark.lines(
                "SELECT "
                    + plain.replace("\"", "")
                    + ", lower(hex(b)), list[0], list[1], pairs['k'], rec.x, rec.y.z FROM theirs.db.typed"));
    assertSameRows(
        "theirs.db.typed",
        "typed",
        "i",
        "price < 0",
        "d < DATE '1970-01-01'",
        "s = 'ü/€ 2'",
        "flag",
        "wide = 0",
        "flag IS NULL");
  }

  @Test
  void importedFilesGoByTheirNameMapping(@TempDir Path plain) throws Exception {
    sparkRuns(
        "mapped",
        """
        INSERT OVERWRITE DIRECTORY '%1$s/region=east' USING parquet
          SELECT named_struct('x', id, 'tags', array('a', 'b')) rec, timestamp_seconds(id * 86400) seen, id FROM range(0, 5, 1, 1);
        CREATE TABLE $ (id BIGINT, seen TIMESTAMP, rec STRUCT<x: BIGINT, tags: ARRAY<STRING>>, region STRING)
          USING iceberg PARTITIONED BY (region);
        CALL theirs.system.add_files(table => 'db.mapped', source_table => '`parquet`.`%1$s`');
        ALTER TABLE $ RENAME COLUMN id TO n;
        ALTER TABLE $ RENAME COLUMN rec.x TO y;
        ALTER TABLE $ ADD COLUMN extra INT;
        """
            .formatted(plain));
    db.run(register("mapped"));
    assertSameRows(
        "theirs.db.mapped t",
        "mapped t",
        "n, CAST(seen AS TIMESTAMP), t.rec.y, cardinality(t.rec.tags), region, extra",
        "n > 2",
        "region = 'east'");
    db.run(
        "ALTER TABLE mapped DROP COLUMN seen; ALTER TABLE mapped ADD COLUMN seen INT; ALTER TABLE mapped RENAME COLUMN n TO m; DELETE FROM mapped WHERE m > 0");
    assertThat(db.lines("SELECT m, seen, region FROM mapped")).containsExactly("0|NULL|east");
  }

  @Test
  void aRestCatalogIsSharedAndOrcAndAvroAreRefusedByName(@TempDir Path folder) throws Exception {
    try (IcebergRestServer server = new IcebergRestServer(folder.toString());
        Db both = Db.open(ours, Map.of("rest.uri", server.uri(), "rest.writable", "true"))) {
      spark.catalog("common", Map.of("type", "rest", "uri", server.uri()));
      both.run(
          """
          CREATE SCHEMA rest.db;
          CREATE TABLE rest.db.t PARTITION BY (bucket(2, v)) AS SELECT * FROM (VALUES 1, 2, 3, 4) t (v);
          DELETE FROM rest.db.t WHERE v = 2""");
      assertThat(spark.lines("SELECT v FROM common.db.t")).containsExactlyInAnyOrder("1", "3", "4");
      for (String format : List.of("ORC", "AVRO")) {
        String table = "db." + format;
        spark.run(
            "CREATE TABLE common.%s USING iceberg TBLPROPERTIES ('write.format.default' = '%s') AS SELECT 1 v"
                .formatted(table, format));
        String file =
            both.value("SELECT file_path FROM TABLE(table_files('rest.%s'))".formatted(table));
        both.refuses("SELECT * FROM rest." + table, "0A000", format, file);
        both.refuses("REGISTER TABLE r FROM rest." + table, "0A000", format, file);
      }
    }
  }
}
