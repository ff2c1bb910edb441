package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.storage.catalog.AnabranchCatalog;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Iceberg's own library reads and writes a table whose newest rows the driver keeps in its log. */
class FreshTablesTest {
  private enum Way {
    CATALOG,
    REST
  }

  private static final TableIdentifier NAME = TableIdentifier.of("public", "t");
  private static final String TOKEN = "open-sesame";

  @TempDir private Path folder;
  private Lake lake;
  private final List<AutoCloseable> opened = new ArrayList<>();

  @BeforeEach
  void open() throws SQLException {
    lake = new Lake(folder, Map.of());
    opened.add(lake);
    lake.run("CREATE TABLE t (id INT); INSERT INTO t VALUES (1), (2)");
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable one : opened) {
      one.close();
    }
  }

  private Catalog catalog(Way way, String ref, boolean writable, Map<String, String> properties)
      throws IOException {
    if (way == Way.CATALOG) {
      Map<String, String> options = new HashMap<>(lake.catalogOptions(ref));
      options.putAll(properties);
      AnabranchCatalog catalog = new AnabranchCatalog();
      catalog.initialize("lake", options);
      opened.add(catalog);
      return catalog;
    }
    RestServer server = serve(folder, writable, properties);
    opened.add(server);
    RESTCatalog catalog = new RESTCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize("lake", Map.of("uri", server.url(), "warehouse", ref, "token", TOKEN));
    opened.add(catalog);
    return catalog;
  }

  private static RestServer serve(Path location, boolean writable, Map<String, String> properties)
      throws IOException {
    return new RestServer(
        new Settings(location.toString(), properties),
        writable,
        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
        TOKEN);
  }

  private Table table(Way way, String ref) throws IOException {
    return catalog(way, ref, true, Map.of()).loadTable(NAME);
  }

  private static List<Object> ids(IcebergGenerics.ScanBuilder scan) throws IOException {
    List<Object> ids = new ArrayList<>();
    try (CloseableIterable<Record> rows = scan.build()) {
      rows.forEach(row -> ids.add(row.get(0)));
    }
    return ids.stream().sorted().toList();
  }

  private static List<Object> ids(Table table) throws IOException {
    table.refresh();
    return ids(IcebergGenerics.read(table));
  }

  private static OutputFile newFile(Table table) {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
  }

  private static AppendFiles append(Table table, int id) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(newFile(table))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(GenericRecord.create(table.schema()).copy("id", id));
    }
    return table.newAppend().appendFile(writer.toDataFile());
  }

  /** As Spark's merge-on-read DELETE does. */
  private static RowDelta deleteFirstRow(Table table) throws IOException {
    DataFile file;
    try (var tasks = table.newScan().planFiles()) {
      file = tasks.iterator().next().file();
    }
    PositionDeleteWriter<Record> writer =
        Parquet.writeDeletes(newFile(table)).withSpec(table.spec()).buildPositionWriter();
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(file.location(), 0));
    }
    return table
        .newRowDelta()
        .addDeletes(writer.toDeleteFile())
        .validateFromSnapshot(table.currentSnapshot().snapshotId())
        .validateDataFilesExist(List.of(file.location()));
  }

  @ParameterizedTest
  @EnumSource
  void everyRefHasAllItsRows(Way way) throws Exception {
    Table main = catalog(way, "main", false, Map.of()).loadTable(NAME);
    assertThat(ids(main)).containsExactly(1, 2);
    lake.run(
        """
        INSERT INTO t VALUES (3); CREATE BRANCH dev; DELETE FROM t WHERE id IN (1, 3);
        INSERT INTO t AT BRANCH dev VALUES (4)""");
    List<String> log = lake.lines("SELECT commitHash FROM sys.log");
    assertThat(ids(main)).containsExactly(2);
    assertThat(ids(table(way, "dev"))).containsExactly(1, 2, 3, 4);
    assertThat(ids(table(way, log.get(1)))).containsExactly(1, 2, 3);
    assertThat(lake.lines("SELECT commitHash FROM sys.log")).isEqualTo(log);
    assertThat(lake.lines("SELECT snapshot_id FROM table_history('t')"))
        .endsWith("" + main.currentSnapshot().snapshotId());
  }

  /** The driver flushes heads by itself, and so this asks for an older commit. */
  @ParameterizedTest
  @EnumSource
  void readOnlyAccessNamesTheCure(Way way) throws Exception {
    lake.run("INSERT INTO t VALUES (3); INSERT INTO t VALUES (4)");
    Catalog catalog = catalog(way, "main~1", false, Map.of("read_only", "true"));
    assertThat(catalog.tableExists(NAME)).isTrue();
    assertThatThrownBy(() -> catalog.loadTable(NAME))
        .hasMessageContaining("FLUSH CATALOG AT REF 'main~1'")
        .hasMessageContaining("read_only");
    lake.run("FLUSH CATALOG AT REF 'main~1'");
    assertThat(ids(catalog.loadTable(NAME))).containsExactly(1, 2, 3);
  }

  @Test
  void aServerThatIsNotWritableOnlyFlushes(@TempDir Path empty) throws Exception {
    AppendFiles append = append(catalog(Way.REST, "main", false, Map.of()).loadTable(NAME), 3);
    assertThatThrownBy(append::commit).isInstanceOf(ForbiddenException.class);
    assertThatThrownBy(() -> serve(empty, false, Map.of())).hasMessageContaining("warehouse");
    assertThat(empty).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource
  void timeTravelNeverMissesRows(Way way) throws Exception {
    Table table = table(way, "main");
    for (String change :
        List.of(
            "INSERT INTO t VALUES (4)",
            "OPTIMIZE TABLE t",
            "INSERT INTO t VALUES (5); ALTER TABLE t ADD COLUMN n INT",
            "TRUNCATE TABLE t")) {
      lake.run("INSERT INTO t (id) VALUES (3)");
      long between = nextMillisecond();
      nextMillisecond();
      lake.run(change);
      long after = nextMillisecond();
      nextMillisecond();
      List<Object> now = ids(table);
      assertThat(ids(IcebergGenerics.read(table).asOfTime(after))).isEqualTo(now);
      assertThatThrownBy(() -> ids(IcebergGenerics.read(table).asOfTime(between)), change)
          .hasMessageContaining("Cannot find a snapshot older than");
    }
  }

  private static long nextMillisecond() {
    long start = Instant.now().toEpochMilli();
    while (Instant.now().toEpochMilli() == start) {
      Thread.onSpinWait();
    }
    return start + 1;
  }

  @ParameterizedTest
  @EnumSource
  void commitsOfBothSidesKeepEachOthersRows(Way way) throws Exception {
    Table table = table(way, "main");
    RowDelta delete = deleteFirstRow(table);
    lake.run("FLUSH CATALOG; VACUUM CATALOG RETAIN 0 SECONDS");
    delete.commit();
    AppendFiles append = append(table, 3);
    lake.run("INSERT INTO t VALUES (4), (5); DELETE FROM t WHERE id = 2");
    try (Lake open = new Lake(folder, Map.of())) {
      open.run("BEGIN; UPDATE t SET id = 6 WHERE id = 5");
      append.commit();
      open.run("COMMIT");
    }
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
    assertThat(lake.lines("SELECT id FROM t ORDER BY id")).containsExactly("3", "4", "6");
    assertThat(ids(table)).containsExactly(3, 4, 6);
  }

  /** The transaction began before the flush, and so stores the same rows in other files. */
  @ParameterizedTest
  @CsvSource({
    "CATALOG, ADD COLUMN n INT",
    "REST, ADD COLUMN n INT",
    "CATALOG, SET TBLPROPERTIES ('a' = 'b')",
    "REST, SET TBLPROPERTIES ('a' = 'b')"
  })
  void aDeleteFromFilesThatTheBranchNeverTookFails(Way way, String change) throws Exception {
    lake.run("BEGIN; ALTER TABLE t " + change);
    Table table = table(way, "main");
    RowDelta delete = deleteFirstRow(table);
    lake.run("COMMIT");
    try {
      delete.commit();
      // The driver's own flush came first, so there was only one set of files.
      assertThat(ids(table)).containsExactly(2);
    } catch (IllegalArgumentException e) {
      assertThat(e).hasMessageContaining("is not an ancestor");
      assertThat(ids(table)).containsExactly(1, 2);
    }
  }

  @Test
  void aTableKeepsItsRowsThroughARenameAndARegistration() throws Exception {
    Catalog catalog = catalog(Way.CATALOG, "main", true, Map.of());
    TableIdentifier renamed = TableIdentifier.of("public", "u");
    catalog.renameTable(NAME, renamed);
    lake.run("INSERT INTO u VALUES (3)");
    String file =
        ((HasTableOperations) catalog.loadTable(renamed))
            .operations()
            .current()
            .metadataFileLocation();
    assertThat(catalog.dropTable(renamed)).isTrue();
    catalog.registerTable(NAME, file);
    lake.run("INSERT INTO t VALUES (4); VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
    assertThat(lake.lines("SELECT sum(id) FROM t")).containsExactly("10");
    assertThat(ids(catalog.loadTable(NAME))).containsExactly(1, 2, 3, 4);
  }
}
