package dev.anabranch.sqllogic.interop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark and PyIceberg return the driver's rows, for every type and transform, at each stage of a
 * table's life. They find the tables through the REST catalog, and read them with no code of ours.
 */
@Tag("servers")
class PlainIcebergTest {
  private static final List<String> TABLES =
      List.of("plain", "identities", "buckets", "cuts", "months", "days");

  /** Each stage's tag, and what leads to it. {@code $t} is a table. */
  private static final Map<String, String> STAGES = new LinkedHashMap<>();

  static {
    STAGES.put("inserted", "");
    STAGES.put(
        "merged",
        """
        DELETE FROM $t WHERE id = 2; UPDATE $t SET word = 'changed' WHERE id = 3;
        CREATE BRANCH $t_side; USE BRANCH $t_side;
        ALTER TABLE $t ADD COLUMN theirs INT; ALTER TABLE $t ADD PARTITION FIELD truncate(4, id);
        INSERT INTO $t (id, theirs) VALUES (8, 80), (9, 90); DELETE FROM $t WHERE id IN (4, 9);
        USE BRANCH main;
        ALTER TABLE $t RENAME COLUMN word TO renamed;
        ALTER TABLE $t ALTER COLUMN small TYPE BIGINT; ALTER TABLE $t ALTER COLUMN single TYPE DOUBLE;
        ALTER TABLE $t ALTER COLUMN cents TYPE DECIMAL(20, 2); MERGE BRANCH $t_side; DROP BRANCH $t_side;
        ALTER TABLE $t DROP COLUMN lists; ALTER TABLE $t ADD COLUMN lists VARCHAR; UPDATE $t SET lists = 'ours' WHERE id = 5""");
    STAGES.put("compacted", "OPTIMIZE TABLE $t; DELETE FROM $t WHERE id = 6");
  }

  private static Lake lake;
  private static RestServer server;

  private static RestServer serve(Path folder, String token) throws IOException {
    Settings settings = new Settings(folder.toString(), Map.of());
    return new RestServer(
        settings, token != null, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), token);
  }

  /** The vacuum at the end keeps the tags' files, and takes those of all the steps between. */
  @BeforeAll
  static void write(@TempDir Path folder) throws IOException, SQLException {
    lake = new Lake(folder, Map.of());
    lake.run(Files.readString(Path.of("src/test/resources/interop/every-type.sql")));
    for (Map.Entry<String, String> stage : STAGES.entrySet()) {
      for (String table : stage.getValue().isEmpty() ? List.<String>of() : TABLES) {
        lake.run(stage.getValue().replace("$t", table));
      }
      lake.run("CREATE TAG " + stage.getKey());
    }
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS");
    server = serve(folder, null);
  }

  @AfterAll
  static void close() throws SQLException {
    server.close();
    lake.close();
  }

  private static List<String> ourRows(String tag, String table) throws SQLException {
    List<String> rows =
        JsonRows.read(lake, "SELECT * FROM %s AT TAG %s ORDER BY id".formatted(table, tag));
    assertThat(rows).hasSizeGreaterThanOrEqualTo(5);
    return rows;
  }

  @Test
  void sparkReturnsOurRows() throws IOException, SQLException {
    Spark spark = Spark.shared();
    String select =
        "SELECT to_json(struct(*), map('ignoreNullFields', 'false', 'timestampFormat', \"%1$s\", 'timestampNTZFormat', \"%1$s\")), id"
            .formatted(JsonRows.TIMESTAMP);
    for (String tag : STAGES.keySet()) {
      spark.catalog(tag, Map.of("type", "rest", "uri", server.url(), "warehouse", tag));
      for (String table : Stream.concat(TABLES.stream(), Stream.of("fixed_parts")).toList()) {
        String rows =
            spark.query("%s FROM %s.public.%s ORDER BY id".formatted(select, tag, table)).stream()
                .map(row -> row.get(0))
                .collect(joining(",", "[", "]"));
        assertThat(JsonRows.parse(rows)).as("%s at %s", table, tag).isEqualTo(ourRows(tag, table));
      }
    }
  }

  /** One wrong partition value or bound, and Spark would skip the row's file. */
  @Test
  void sparkPrunesNoRowAway() {
    Spark spark = Spark.shared();
    spark.catalog("pruned", Map.of("type", "rest", "uri", server.url(), "warehouse", "merged"));
    String firstRow =
        """
        NOT flag AND small = -3000 AND big = -9000000000 AND single = -0.75D AND wide = 1.125D AND cents = -3.75
        AND mills = -370370367037.035 AND huge = -3234567890123456789012345.6789 AND renamed = '' AND bytes = X'6231C3A9'
        AND on_day = date'1968-12-31' AND local_at = timestamp_ntz'1969-12-31 21:59:59.999999'
        AND instant = timestamp'2024-02-29 22:30:00.000001'""";
    for (String table : TABLES) {
      assertThat(spark.lines("SELECT id FROM pruned.public.%s WHERE %s".formatted(table, firstRow)))
          .as(table)
          .containsExactly("1");
    }
  }

  /** Trino copies each table to another warehouse, where the driver reads what it wrote. */
  @Test
  void trinoReadsAndWritesOurRows(@TempDir Path folder) throws IOException, SQLException {
    Trino trino = Trino.shared();
    try (Lake copies = new Lake(folder, Map.of());
        RestServer writable = serve(folder, Trino.TOKEN)) {
      trino.catalog("copies", writable, "main");
      for (String tag : List.of("merged", "compacted")) {
        trino.catalog(tag, server, tag);
        for (String table : Stream.concat(TABLES.stream(), Stream.of("times")).toList()) {
          trino.lines(
              "CREATE OR REPLACE TABLE copies.public.t AS SELECT * FROM %s.public.%s"
                  .formatted(tag, table));
          assertThat(JsonRows.read(copies, "SELECT * FROM t ORDER BY id"))
              .as("%s at %s", table, tag)
              .isEqualTo(ourRows(tag, table));
        }
      }
    }
  }

  /** Leaves out {@code single}: Trino fails to filter on a REAL column that became DOUBLE. */
  @Test
  void trinoPrunesNoRowAway() throws IOException {
    Trino trino = Trino.shared();
    trino.catalog("pruned", server, "merged");
    String firstRow =
        """
        NOT flag AND small = -3000 AND big = -9000000000 AND wide = 1.125E0 AND cents = -3.75
        AND mills = -370370367037.035 AND huge = -3234567890123456789012345.6789 AND renamed = '' AND bytes = X'6231C3A9'
        AND on_day = DATE '1968-12-31' AND local_at = TIMESTAMP '1969-12-31 21:59:59.999999'
        AND instant = TIMESTAMP '2024-02-29 22:30:00.000001 UTC' AND uid = UUID '12345678-9abc-4def-8123-456789abcdef'""";
    for (String table : TABLES) {
      assertThat(trino.lines("SELECT id FROM pruned.public.%s WHERE %s".formatted(table, firstRow)))
          .as(table)
          .containsExactly("1");
    }
  }

  @Test
  void pyIcebergReturnsOurRows() throws Exception {
    List<String> names = new ArrayList<>(List.of("inserted/times"));
    STAGES.keySet().forEach(tag -> TABLES.forEach(table -> names.add(tag + "/" + table)));
    List<String> arguments = new ArrayList<>(List.of(server.url()));
    arguments.addAll(names);
    List<String> tables = PyIceberg.run("read_tables.py", arguments);
    for (int i = 0; i < names.size(); i++) {
      String[] name = names.get(i).split("/", 2);
      assertThat(JsonRows.parse(tables.get(i)))
          .as(names.get(i))
          .isEqualTo(ourRows(name[0], name[1]));
    }
  }

  @Test
  void bothWriteABranchThroughTheRestCatalog(@TempDir Path folder) throws Exception {
    try (Lake written = new Lake(folder, Map.of());
        RestServer writable = serve(folder, "open-sesame")) {
      written.run(
          """
          CREATE TABLE birds (id INT PRIMARY KEY, name VARCHAR); INSERT INTO birds VALUES (1, 'rook'), (2, 'wren');
          CREATE BRANCH dev; UPDATE birds SET name = 'Wren' WHERE id = 2; ALTER TABLE birds ADD COLUMN span INT""");
      PyIceberg.run("write_tables.py", List.of(writable.url(), "open-sesame"));
      Spark spark = Spark.shared();
      spark.catalog(
          "served",
          Map.of(
              "type", "rest", "uri", writable.url(), "warehouse", "dev", "token", "open-sesame"));
      spark.run("UPDATE served.public.birds SET call = 'kree' WHERE id = 3");
      written.run("MERGE BRANCH dev");
      assertThat(written.lines("SELECT id, name, span, \"call\" FROM birds ORDER BY id"))
          .containsExactly("2|Wren|NULL|NULL", "3|tern|NULL|kree");
      assertThat(written.lines("SELECT * FROM notes.diary")).containsExactly("seen at dawn");
    }
  }
}
