package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.sqllogic.faults.Folders;
import dev.anabranch.storage.catalog.AnabranchCatalog;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Iceberg's REST client, which opens files by their paths, on a warehouse that has left its place.
 */
class MovedWarehouseTest {
  private static final TableIdentifier NAME = TableIdentifier.of("public", "t");
  private static final String TOKEN = "open-sesame";

  private static final String FLUSH = "; FLUSH CATALOG;";

  @TempDir private Path folder;
  private Path root;
  private Lake lake;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @BeforeEach
  void open() throws SQLException {
    openAt(folder.resolve("first"));
  }

  private void openAt(Path location) throws SQLException {
    root = location;
    lake = new Lake(root, Map.of());
    opened.push(lake);
  }

  @AfterEach
  void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private void move(String name) throws Exception {
    close();
    openAt(Files.move(root, folder.resolve(name)));
  }

  /** The rows 1 to 40 in two partitions, less 2 and 3, which have position deletes. */
  private void fill(String key) throws SQLException {
    lake.run(
        "CREATE TABLE t (id INT %s, part INT) PARTITIONED BY (part);".formatted(key)
            + "INSERT INTO t SELECT n, n % 2 FROM generate_series(1, 40) AS g(n)"
            + FLUSH
            + "DELETE FROM t WHERE id IN (2, 3)"
            + FLUSH);
  }

  private Table table(String ref) throws IOException {
    return table(ref, Map.of());
  }

  private Table table(String ref, Map<String, String> properties) throws IOException {
    return catalog(ref, properties).loadTable(NAME);
  }

  private Catalog catalog(String ref, Map<String, String> properties) throws IOException {
    RestServer server =
        new RestServer(
            new Settings(root.toString(), properties),
            true,
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            TOKEN);
    opened.push(server);
    RESTCatalog catalog = new RESTCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize("lake", Map.of("uri", server.url(), "warehouse", ref, "token", TOKEN));
    opened.push(catalog);
    return catalog;
  }

  private static List<String> ids(IcebergGenerics.ScanBuilder scan) throws IOException {
    List<Integer> ids = new ArrayList<>();
    try (CloseableIterable<Record> rows = scan.build()) {
      rows.forEach(row -> ids.add(row.get(0, Integer.class)));
    }
    return ids.stream().sorted().map(String::valueOf).toList();
  }

  private void assertSameRows(Table table, String ref, int count) throws Exception {
    table.refresh();
    assertThat(ids(IcebergGenerics.read(table)))
        .hasSize(count)
        .isEqualTo(lake.lines("SELECT id FROM t AT REF '%s' ORDER BY id".formatted(ref)));
  }

  private static List<FileScanTask> tasks(Table table) throws IOException {
    List<FileScanTask> all = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(all::add);
    }
    return all;
  }

  private static String newLocation(Table table) {
    return table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
  }

  /** One delete file for each partition, as Spark's merge-on-read writes by default. */
  private static RowDelta delete(Table table, Integer... ids) throws IOException {
    table.refresh();
    Map<Integer, List<Record>> byPartition = new TreeMap<>();
    Schema located =
        TypeUtil.join(
            table.schema(), new Schema(MetadataColumns.FILE_PATH, MetadataColumns.ROW_POSITION));
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).project(located).build()) {
      for (Record row : rows) {
        if (List.of(ids).contains(row.get(0, Integer.class))) {
          byPartition
              .computeIfAbsent(row.get(1, Integer.class), any -> new ArrayList<>())
              .add(row.copy());
        }
      }
    }
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (List<Record> rows : byPartition.values()) {
      PositionDeleteWriter<Record> writer =
          Parquet.writeDeletes(table.io().newOutputFile(newLocation(table)))
              .withSpec(table.spec())
              .withPartition(partition(table, rows.get(0).get(1, Integer.class)))
              .buildPositionWriter();
      try (writer) {
        rows.stream()
            .sorted(Comparator.comparing(row -> row.getField("_file").toString()))
            .forEach(
                row ->
                    writer.write(
                        PositionDelete.<Record>create()
                            .set(row.getField("_file").toString(), (Long) row.getField("_pos"))));
      }
      delta.addDeletes(writer.toDeleteFile()).validateDataFilesExist(writer.referencedDataFiles());
    }
    return delta.validateDeletedFiles();
  }

  private static Record partition(Table table, int part) {
    return GenericRecord.create(table.spec().partitionType()).copy("part", part);
  }

  private static DataFile write(Table table, int part, List<Integer> ids) throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(newLocation(table)))
            .forTable(table)
            .withPartition(partition(table, part))
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      ids.forEach(
          id -> writer.write(GenericRecord.create(table.schema()).copy("id", id, "part", part)));
    }
    return writer.toDataFile();
  }

  private List<String> files() throws IOException {
    return Folders.filesIn(root.resolve("tables")).stream()
        .map(file -> file.getFileName().toString())
        .sorted()
        .toList();
  }

  private List<String> copies() throws IOException {
    return files().stream().filter(name -> name.contains(".at-")).toList();
  }

  /** How many rows were added, removed and modified. */
  private List<String> changesOfDev() throws SQLException {
    return lake.lines("SHOW DIFF main TO dev");
  }

  @Test
  @Tag("servers")
  void everyRefAndSnapshotIsReadAfterEachMove() throws Exception {
    fill("");
    lake.run("CREATE TAG old; CREATE BRANCH dev; DELETE FROM t AT BRANCH dev WHERE id = 4");
    Snapshot unmoved = table("main").currentSnapshot();
    assertThat(copies()).isEmpty();
    assertThat(unmoved.manifestListLocation()).as("needs no look inside").contains("-snap-local-");
    move("second");
    lake.run("INSERT INTO t VALUES (41, 1); DELETE FROM t WHERE id = 5" + FLUSH);
    move("third");
    lake.run("INSERT INTO t VALUES (42, 0); DELETE FROM t WHERE id IN (6, 41)");
    List<String> log = lake.lines("SELECT commitHash FROM sys.log");
    Table main = table("main");
    assertSameRows(main, "main", 37);
    assertSameRows(table("dev"), "dev", 37);
    assertSameRows(table("old"), "old", 38);
    assertThat(ids(IcebergGenerics.read(main).useSnapshot(unmoved.snapshotId()))).hasSize(38);
    assertThat(lake.lines("SELECT commitHash FROM sys.log")).isEqualTo(log);
    String file = ((BaseTable) main).operations().current().metadataFileLocation();
    assertThat(Files.readString(Path.of(file))).doesNotContain("/first/", "/second/");
    assertSameRows(new BaseTable(new StaticTableOperations(file, main.io()), "t"), "main", 37);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "PRIMARY KEY"})
  void anEnginesCommitIsOnlyWhatItChanged(String key) throws Exception {
    fill(key);
    lake.run(
        "INSERT INTO t VALUES (41, 1), (43, 1), (45, 1), (47, 1), (49, 1); CREATE BRANCH dev"
            + FLUSH);
    List<String> first = lake.lines("SELECT DISTINCT _file FROM t ORDER BY 1");
    move("second");
    Table dev = table("dev");
    delete(dev, 4, 5, 41).addRows(write(dev, 0, List.of(50))).commit();
    assertSameRows(dev, "dev", 41);
    assertThat(changesOfDev()).containsExactly("public.t|modified|1|3|0");
    assertThat(lake.lines("SELECT DISTINCT _file FROM t AT BRANCH dev WHERE id < 50 ORDER BY 1"))
        .isEqualTo(first);

    lake.run(
        "DELETE FROM t WHERE id = 7; MERGE BRANCH dev; VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
    assertSameRows(table("main"), "main", 40);
    assertSameRows(dev, "dev", 41);
    move("third");
    assertSameRows(table("main"), "main", 40);
    assertSameRows(table("dev"), "dev", 41);
  }

  @Test
  @Tag("servers")
  void aTransactionConflictsOnlyWithTheRowsThatAnEngineWrote() throws Exception {
    fill("PRIMARY KEY");
    move("second");
    Table table = table("main");
    lake.run("BEGIN; DELETE FROM t WHERE id = 8");
    delete(table, 4).commit();
    lake.run("COMMIT; BEGIN; UPDATE t SET id = 60 WHERE id = 6");
    delete(table, 6).commit();
    assertThatThrownBy(() -> lake.run("COMMIT")).hasMessageContaining("both wrote");
    assertSameRows(table, "main", 35);

    RowDelta late = delete(table, 10);
    lake.run("INSERT INTO t VALUES (41, 1)");
    late.commit();
    RowDelta overtaken = delete(table, 12);
    lake.run("OPTIMIZE TABLE t");
    assertThatThrownBy(overtaken::commit).isInstanceOf(ValidationException.class);
    assertSameRows(table, "main", 35);
  }

  @Test
  @Tag("servers")
  void anEnginesMaintenanceIsNoChangeToAMerge() throws Exception {
    fill("");
    lake.run("INSERT INTO t VALUES (41, 1); CREATE BRANCH dev" + FLUSH);
    move("second");
    Table dev = table("dev");
    Transaction both = dev.newTransaction();
    both.rewriteManifests().clusterBy(file -> "all").commit();
    FileScanTask even =
        tasks(dev).stream()
            .filter(task -> task.file().partition().get(0, Integer.class) == 0)
            .findAny()
            .orElseThrow();
    both.newRewrite()
        .validateFromSnapshot(dev.currentSnapshot().snapshotId())
        .deleteFile(even.file())
        .deleteFile(even.deletes().get(0))
        .addFile(write(dev, 0, IntStream.rangeClosed(2, 20).mapToObj(n -> 2 * n).toList()))
        .commit();
    both.commitTransaction();
    assertThat(changesOfDev()).isEmpty();
    assertSameRows(dev, "dev", 39);
    delete(dev, 7).commit();
    lake.run("DELETE FROM t WHERE id IN (4, 5); MERGE BRANCH dev; CHECK CATALOG");
    assertSameRows(table("main"), "main", 36);
  }

  @Test
  @Tag("servers")
  void workOnACopyLeavesTheOriginalAlone() throws Exception {
    fill("");
    close();
    Path original = root;
    Map<Path, String> before = Folders.contents(original);
    openAt(Folders.copy(original, folder.resolve("copy")));
    Table table = table("main");
    delete(table, 4).addRows(write(table, 1, List.of(41))).commit();
    assertSameRows(table, "main", 38);
    List<String> named = new ArrayList<>(ReachableFileUtil.metadataFileLocations(table, true));
    named.addAll(ReachableFileUtil.manifestListLocations(table));
    for (Snapshot snapshot : table.snapshots()) {
      snapshot.allManifests(table.io()).forEach(manifest -> named.add(manifest.path()));
    }
    for (FileScanTask task : tasks(table)) {
      named.add(task.file().location());
      task.deletes().forEach(deletes -> named.add(deletes.location()));
    }
    assertThat(named).allMatch(file -> file.startsWith(root + "/") && Files.exists(Path.of(file)));
    assertThat(Folders.contents(original)).isEqualTo(before);
  }

  @Test
  @Tag("servers")
  void aSmallCommitIsFollowedByFewCopies() throws Exception {
    fill("");
    move("second");
    Table table = table("main");
    List<String> before = copies();
    lake.run("INSERT INTO t VALUES (41, 1)");
    assertSameRows(table, "main", 39);
    assertThat(copies())
        .containsAll(before)
        .as("a metadata file and a list")
        .hasSize(before.size() + 2);
  }

  @Test
  @Tag("servers")
  void readOnlyAccessNamesTheCure() throws Exception {
    fill("");
    move("second");
    Map<String, String> readOnly = Map.of("read_only", "true");
    assertThatThrownBy(() -> table("main", readOnly))
        .hasMessageContaining("FLUSH CATALOG AT REF 'main'")
        .hasMessageContaining("read_only");
    assertThat(lake.lines("FLUSH CATALOG AT REF 'main'").get(0)).contains("Flushed 1 table");
    assertThat(lake.lines("FLUSH CATALOG").get(0)).contains("Flushed 0 tables");
    assertSameRows(table("main", readOnly), "main", 38);
  }

  @Test
  @Tag("servers")
  void aVacuumFreesTheCopiesWithTheirSources() throws Exception {
    fill("");
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS");
    move("second");
    Table table = table("main");
    assertSameRows(table, "main", 38);
    delete(table, 4).commit();
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS");
    assertSameRows(table("main", Map.of("read_only", "true")), "main", 37);
    lake.run("DROP TABLE t; VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(files()).isEmpty();
  }

  @Test
  @Tag("servers")
  void anErasureLeavesNoCopyOfTheOldManifests() throws Exception {
    fill("");
    move("second");
    Table table = table("main");
    delete(table, 4).addRows(write(table, 1, List.of(41))).commit();
    table.rewriteManifests().clusterBy(file -> "all").commit();
    List<String> old =
        files().stream().filter(name -> name.endsWith(".avro") || name.contains(".at-")).toList();
    lake.run("ERASE FROM t WHERE id = 40");
    assertThat(files()).doesNotContainAnyElementsOf(old);
    assertSameRows(table, "main", 37);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "DEPTH 1"})
  @Tag("servers")
  void anEnginesCommitInACloneIsPushedAsItsChangeAlone(String depth) throws Exception {
    fill("");
    lake.run("INSERT INTO t VALUES (41, 1)" + FLUSH);
    Path source = root;
    Lake origin = lake;
    openAt(folder.resolve("clone"));
    lake.run("CLONE FROM '%s' %s; CREATE BRANCH dev".formatted(source, depth));
    Table dev = table("dev");
    for (Snapshot snapshot : dev.snapshots()) {
      assertThat(snapshot.allManifests(dev.io()))
          .allMatch(one -> one.path().startsWith(root + "/"));
    }
    delete(dev, 4).addRows(write(dev, 0, List.of(50))).commit();
    lake.run("PUSH BRANCH dev TO origin");
    Folders.delete(root.resolve("tables"));
    root = source;
    lake = origin;
    assertThat(changesOfDev()).containsExactly("public.t|modified|1|1|0");
    lake.run("DELETE FROM t WHERE id = 6; MERGE BRANCH dev; VACUUM CATALOG RETAIN 0 SECONDS");
    assertSameRows(table("main"), "main", 38);
  }

  @Test
  @Tag("servers")
  void ourCatalogReadsWhatWasFetchedAfterItOpened() throws Exception {
    fill("");
    close();
    Path source = root;
    openAt(folder.resolve("clone"));
    try (AnabranchCatalog catalog = new AnabranchCatalog()) {
      catalog.initialize("lake", lake.catalogOptions("main"));
      lake.run("CLONE FROM '%s' DEPTH 1".formatted(source));
      Folders.delete(source);
      assertSameRows(catalog.loadTable(NAME), "main", 38);
    }
    assertThat(copies()).isEmpty();
  }

  @Test
  @Tag("servers")
  void clientsThatComeAtOnceShareOneSetOfCopies() throws Exception {
    fill("");
    move("second");
    Catalog catalog = catalog("main", Map.of());
    ExecutorService clients = Executors.newFixedThreadPool(4);
    opened.push(clients::shutdown);
    Callable<List<String>> read = () -> ids(IcebergGenerics.read(catalog.loadTable(NAME)));
    for (Future<List<String>> rows : clients.invokeAll(Collections.nCopies(4, read))) {
      assertThat(rows.get()).hasSize(38);
    }
  }

  /** What stands in for expired snapshots is written once, and must not outlast its root. */
  @Test
  @Tag("servers")
  void aStreamFromTheStartReadsLocalFiles() throws Exception {
    lake.run(
        "CREATE TABLE t (id INT); INSERT INTO t VALUES (1)"
            + FLUSH
            + "INSERT INTO t VALUES (2)"
            + FLUSH
            + "VACUUM CATALOG RETAIN 0 SECONDS");
    for (String next : List.of("second", "third", "first")) {
      try (AnabranchCatalog catalog = new AnabranchCatalog()) {
        catalog.initialize("lake", lake.catalogOptions("main"));
        for (Table table : List.of(catalog.loadTable(NAME), table("main"))) {
          assertThat(EngineCalls.read(table, table.newIncrementalAppendScan()))
              .containsExactly(1, 2);
        }
      }
      move(next);
    }
  }

  /** A registered table may be of format 3, and has files that no move changes. */
  @Test
  @Tag("servers")
  void deletionVectorsFollowTheirDataFiles() throws Exception {
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "id", Types.IntegerType.get()),
            Types.NestedField.optional(2, "part", Types.IntegerType.get()));
    Table outside =
        new HadoopTables(new Configuration())
            .create(
                schema,
                PartitionSpec.builderFor(schema).identity("part").build(),
                Map.of("format-version", "3"),
                folder.resolve("outside").toString());
    outside.newAppend().appendFile(write(outside, 0, List.of(2, 4, 6))).commit();
    lake.run(
        "REGISTER TABLE t FROM '%s'"
            .formatted(((BaseTable) outside).operations().current().metadataFileLocation()));
    Table table = table("main");
    table.newAppend().appendFile(write(table, 1, List.of(1, 3, 5))).commit();
    deleteByVectors(table, 1);
    move("second");
    table = table("main");
    assertSameRows(table, "main", 4);
    deleteByVectors(table, 2);
    assertSameRows(table, "main", 2);
    move("third");
    table = table("main");
    assertSameRows(table, "main", 2);
    for (FileScanTask task : tasks(table)) {
      try (PuffinReader vectors =
          Puffin.read(table.io().newInputFile(task.deletes().get(0).location())).build()) {
        assertThat(vectors.fileMetadata().blobs())
            .map(blob -> blob.properties().get("referenced-data-file"))
            .contains(task.file().location());
      }
    }
  }

  /** Replaces each data file's vector by one for its first {@code count} rows. */
  private static void deleteByVectors(Table table, int count) throws IOException {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    DVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (writer) {
      for (FileScanTask task : tasks(table)) {
        task.deletes().forEach(delta::removeDeletes);
        for (int position = 0; position < count; position++) {
          writer.delete(task.file().location(), position, table.spec(), task.file().partition());
        }
      }
    }
    writer.result().deleteFiles().forEach(delta::addDeletes);
    delta.commit();
  }
}
