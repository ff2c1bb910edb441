package dev.anabranch.sqllogic.lakehouse;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Registered tables that leave out what Iceberg lets them, or whose files are written again. */
class OutsideTablesTest {
  private static final String COUNTS =
      "added_files_count existing_files_count deleted_files_count added_rows_count"
          + " existing_rows_count deleted_rows_count";
  private static final String STATISTICS =
      "column_sizes value_counts null_value_counts nan_value_counts lower_bounds upper_bounds"
          + " split_offsets sort_order_id";

  @TempDir Path folder;
  private Db db;

  @BeforeEach
  void open() throws SQLException {
    db = Db.open("mem:");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @CsvSource({
    "1, snapshot-log metadata-log refs properties statistics partition-statistics table-uuid"
        + " schemas current-schema-id partition-specs default-spec-id last-partition-id sort-orders"
        + " default-sort-order-id, parent-snapshot-id summary schema-id, "
        + COUNTS
        + " partitions "
        + STATISTICS,
    "1, none, none, added_rows_count deleted_files_count contains_nan",
    "2, snapshot-log metadata-log refs properties, parent-snapshot-id schema-id, partitions "
        + STATISTICS,
    "2, none, none, contains_nan lower_bound upper_bound"
  })
  void optionalFieldsMayBeLeftOut(int format, String ofTable, String ofSnapshot, String ofManifest)
      throws Exception {
    OutsideTable outside = new OutsideTable(folder, format);
    DataFile gone = outside.write("gone.parquet", "a", 9);
    outside
        .table
        .newAppend()
        .appendFile(outside.write("a.parquet", "a", 1, 2))
        .appendFile(gone)
        .commit();
    outside.table.newFastAppend().appendFile(outside.write("b.parquet", "b", 3, 4)).commit();
    outside.table.newDelete().deleteFile(gone).commit();
    Snapshot current = outside.table.currentSnapshot();
    for (ManifestFile manifest : current.allManifests(outside.table.io())) {
      OutsideTable.blank(manifest.path(), words(ofManifest));
    }
    OutsideTable.blank(current.manifestListLocation(), words(ofManifest));

    register(
        outside.save(
            json -> {
              json.remove(words(ofTable));
              json.get("snapshots").forEach(one -> ((ObjectNode) one).remove(words(ofSnapshot)));
            }));

    assertThat(db.lines("SELECT id FROM t WHERE part = 'b' AND id > 3")).containsExactly("4");
    for (String view : List.of("history", "snapshot", "files", "partitions", "manifests")) {
      assertThat(db.lines("SELECT * FROM table_" + view + "('t')")).isNotEmpty();
    }
    db.run(
        """
        CREATE BRANCH b;
        CREATE BRANCH tidy;
        OPTIMIZE TABLE t AT BRANCH tidy;
        INSERT INTO t VALUES (5, 'c');
        UPDATE t AT BRANCH b SET id = 10 WHERE id = 1;
        DELETE FROM t AT BRANCH b WHERE part = 'b';
        MERGE BRANCH b""");
    assertThat(db.lines("SELECT * FROM table_diff('t', 'tidy', 'main')")).hasSize(5);
    db.run("OPTIMIZE TABLE t; VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
    assertThat(ids("t")).containsExactly("2", "5", "10");
    assertThat(ids("t AT BRANCH tidy")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aSnapshotLogMayStopEarly() throws Exception {
    OutsideTable outside = new OutsideTable(folder, 2);
    outside.table.newAppend().appendFile(outside.write("a.parquet", "a", 1)).commit();
    outside.table.newAppend().appendFile(outside.write("b.parquet", "b", 2)).commit();

    register(outside.save(json -> ((ArrayNode) json.get("snapshot-log")).remove(1)));

    assertThat(ids("t")).containsExactly("1", "2");
  }

  @Test
  void aTableMayHaveNoSnapshots() throws Exception {
    register(
        new OutsideTable(folder, 1)
            .save(json -> json.remove(words("current-snapshot-id snapshots snapshot-log refs"))));
    db.run("INSERT INTO t VALUES (1, 'a')");

    assertThat(ids("t")).containsExactly("1");
  }

  @Test
  void pathsInMetadataAreNotPercentEncoded() throws Exception {
    Files.createDirectory(folder.resolve("a b"));
    OutsideTable outside = new OutsideTable(Files.createDirectory(folder.resolve("a%20b")), 2);
    outside.table.newAppend().appendFile(outside.write("x%3Ay.parquet", "a", 1)).commit();

    db.run("REGISTER TABLE t FROM '%s'".formatted(outside.save(json -> {}).toUri()));

    assertThat(ids("t")).containsExactly("1");
  }

  @Test
  void aMalformedNameMappingIsNotRegistered() throws IOException {
    Path metadata =
        new OutsideTable(folder, 2)
            .save(json -> json.withObject("/properties").put("schema.name-mapping.default", "{}"));

    db.refuses("REGISTER TABLE t FROM '%s'".formatted(metadata), "22023", "name-mapping");
  }

  @Test
  void noCacheOutlivesTheContentOfAnOutsideFile() throws Exception {
    OutsideTable outside = new OutsideTable(folder, 2);
    DataFile data = outside.write("data.parquet", "a", 1, 2, 3);
    outside.table.newAppend().appendFile(data).commit();
    Snapshot first = outside.table.currentSnapshot();
    outside
        .table
        .newRowDelta()
        .addDeletes(outside.writeDelete("deletes.parquet", data, 0))
        .commit();
    register(outside.save(json -> {}));

    try (PreparedStatement query =
        db.connection().prepareStatement("SELECT id FROM t ORDER BY id")) {
      assertThat(Db.lines(query.executeQuery())).containsExactly("2", "3");
      outside.write("data.parquet", "a", 4, 5, 6);
      assertThat(Db.lines(query.executeQuery())).containsExactly("5", "6");
      outside.writeDelete("deletes.parquet", data, 2);
      assertThat(Db.lines(query.executeQuery())).containsExactly("4", "5");
    }

    OutsideTable other = new OutsideTable(folder.resolve("other"), 2);
    other.table.newAppend().appendFile(other.write("data.parquet", "a", 7)).commit();
    Snapshot second = other.table.currentSnapshot();
    copy(
        second.dataManifests(other.table.io()).get(0).path(),
        first.dataManifests(outside.table.io()).get(0).path());
    assertThat(ids("t")).containsExactly("7");

    other.table.newAppend().appendFile(other.write("more.parquet", "a", 8)).commit();
    copy(
        other.table.currentSnapshot().manifestListLocation(),
        outside.table.currentSnapshot().manifestListLocation());
    assertThat(ids("t")).containsExactly("7", "8");
  }

  private static void copy(String from, String to) throws IOException {
    Files.copy(OutsideTable.pathOf(from), OutsideTable.pathOf(to), REPLACE_EXISTING);
  }

  private void register(Path metadata) throws SQLException {
    db.run("REGISTER TABLE t FROM '%s'".formatted(metadata));
  }

  private List<String> ids(String table) throws SQLException {
    return db.lines("SELECT id FROM " + table + " ORDER BY id");
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
