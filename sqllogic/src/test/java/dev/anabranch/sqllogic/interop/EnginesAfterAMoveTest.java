package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.sqllogic.faults.Folders;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark, PyIceberg and Trino read and write tables whose files were first written somewhere else.
 */
@Tag("servers")
class EnginesAfterAMoveTest {
  private static final String TOKEN = Trino.TOKEN;
  private static final List<String> TABLES = List.of("flat", "parts");
  private static final String TABLE_OPTIONS =
      "TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read')";

  @TempDir private Path folder;

  /** Runs the script for each table, as {@code $t}, and flushes what each line leaves. */
  private static void each(Lake lake, String script) throws SQLException {
    for (String line : script.lines().toList()) {
      for (String table : TABLES) {
        lake.run(line.replace("$t", table));
      }
      lake.run("FLUSH CATALOG");
    }
  }

  private static void fill(Lake lake) throws SQLException {
    lake.run("CREATE TABLE flat (id INT PRIMARY KEY, part INT) " + TABLE_OPTIONS);
    lake.run("CREATE TABLE parts (id INT, part INT) PARTITIONED BY (part) " + TABLE_OPTIONS);
    each(
        lake,
        """
        INSERT INTO $t SELECT n, n % 2 FROM generate_series(1, 20) AS g(n)
        INSERT INTO $t SELECT n, n % 2 FROM generate_series(21, 40) AS g(n)
        DELETE FROM $t WHERE id IN (2, 3)""");
    lake.run("CREATE BRANCH dev");
  }

  private static RestServer serve(Path location) throws IOException {
    return new RestServer(
        new Settings(location.toString(), Map.of()),
        true,
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
        TOKEN);
  }

  /** Defines a catalog in Spark, and returns its name. */
  private String define(Map<String, String> options) {
    String name = "moved_" + UUID.randomUUID().toString().replace("-", "");
    Spark.shared().catalog(name, options);
    return name;
  }

  private String rest(RestServer server, String ref) {
    return define(Map.of("type", "rest", "uri", server.url(), "warehouse", ref, "token", TOKEN));
  }

  private void inSpark(String catalog, String script) {
    TABLES.forEach(
        table ->
            Spark.shared().run(script.replace("$c", catalog).replace("$t", "public." + table)));
  }

  /** Spark through both catalogs, PyIceberg and the driver find the same {@code count} rows. */
  private void assertAllAgree(Lake lake, RestServer server, String ref, int count)
      throws Exception {
    List<String> catalogs = List.of(rest(server, ref), define(lake.catalogOptions(ref)));
    List<String> arguments = new ArrayList<>(List.of(server.url(), TOKEN, ref));
    arguments.addAll(TABLES);
    List<String> python = PyIceberg.run("list_rows.py", arguments);
    for (String table : TABLES) {
      List<String> ours =
          lake.lines("SELECT * FROM %s AT REF '%s' ORDER BY id".formatted(table, ref));
      assertThat(ours).hasSize(count);
      assertThat(python.get(TABLES.indexOf(table))).isEqualTo(String.join(" ", ours));
      for (String catalog : catalogs) {
        assertThat(
                Spark.shared()
                    .lines("SELECT * FROM %s.public.%s ORDER BY id".formatted(catalog, table)))
            .isEqualTo(ours);
      }
    }
  }

  @Test
  void aMovedWarehouseIsReadAndWritten() throws Exception {
    Path first = folder.resolve("first");
    try (Lake lake = new Lake(first, Map.of())) {
      fill(lake);
    }
    Path second = Files.move(first, folder.resolve("second"));
    try (Lake lake = new Lake(second, Map.of());
        RestServer server = serve(second)) {
      inSpark(
          rest(server, "dev"),
          """
          DELETE FROM $c.$t WHERE id IN (4, 5, 24);
          INSERT INTO $c.$t VALUES (41, 1), (43, 1);
          UPDATE $c.$t SET id = 50 WHERE id = 6;
          CALL $c.system.rewrite_position_delete_files('$t', map('rewrite-all', 'true'));
          CALL $c.system.rewrite_manifests('$t');
          """);
      inSpark(define(lake.catalogOptions("main")), "DELETE FROM $c.$t WHERE id IN (7, 28)");
      assertThat(lake.lines("SHOW DIFF main~2 TO dev"))
          .containsExactly("public.flat|modified|3|4|0", "public.parts|modified|3|4|0");
      assertAllAgree(lake, server, "dev", 37);
      lake.run("MERGE BRANCH dev; VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
      assertAllAgree(lake, server, "main", 35);
    }
    Path third = Files.move(second, folder.resolve("third"));
    try (Lake lake = new Lake(third, Map.of());
        RestServer server = serve(third)) {
      assertThat(PyIceberg.run("delete_row.py", List.of(server.url(), TOKEN, "main", "parts", "9")))
          .isEmpty();
      lake.run("DELETE FROM flat WHERE id = 9");
      inSpark(
          rest(server, "main"),
          "CALL $c.system.rewrite_data_files(table => '$t', options => map('rewrite-all', 'true'), where => 'part = 0')");
      assertAllAgree(lake, server, "main", 34);
    }
    assertThat(first).doesNotExist();
    assertThat(second).doesNotExist();
  }

  @Test
  void aCloneIsReadAfterItsSourceHasBeenDeleted() throws Exception {
    Path source = folder.resolve("source");
    Path clone = folder.resolve("clone");
    try (Lake lake = new Lake(clone, Map.of());
        RestServer server = serve(clone)) {
      try (Lake origin = new Lake(source, Map.of())) {
        fill(origin);
        lake.run("CLONE FROM '%s'".formatted(source));
        each(lake, "INSERT INTO $t VALUES (41, 1), (42, 0); DELETE FROM $t WHERE id = 4");
        each(origin, "INSERT INTO $t VALUES (43, 1); DELETE FROM $t WHERE id IN (5, 26)");
        lake.run("PULL BRANCH main FROM origin");
      }
      Folders.delete(source);
      assertAllAgree(lake, server, "dev", 38);
      inSpark(rest(server, "main"), "DELETE FROM $c.$t WHERE id IN (6, 41, 43)");
      lake.run("VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
      assertAllAgree(lake, server, "main", 35);
    }
    assertThat(source).doesNotExist();
  }

  @Test
  void trinoMaintainsAMovedWarehouse() throws Exception {
    Path first = folder.resolve("first");
    try (Lake lake = new Lake(first, Map.of())) {
      fill(lake);
    }
    Path second = Files.move(first, folder.resolve("second"));
    try (Lake lake = new Lake(second, Map.of());
        RestServer server = serve(second)) {
      Trino trino = Trino.shared();
      trino.catalog("moved", server, "dev");
      trino.lines(
          """
        DELETE FROM moved.public.parts WHERE id IN (4, 25);
        ALTER TABLE moved.public.parts EXECUTE optimize WHERE part = 0;
        ALTER TABLE moved.public.parts EXECUTE remove_orphan_files(retention_threshold => '0s');
        """);
      assertThat(trino.lines("SELECT * FROM moved.public.parts ORDER BY id"))
          .hasSize(36)
          .isEqualTo(lake.lines("SELECT * FROM parts AT BRANCH dev ORDER BY id"));
      assertThat(lake.lines("SHOW DIFF main TO dev"))
          .containsExactly("public.parts|modified|0|2|0");
      lake.run("CHECK CATALOG");
    }
  }
}
