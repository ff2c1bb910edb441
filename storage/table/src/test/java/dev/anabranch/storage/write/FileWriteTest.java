package dev.anabranch.storage.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

/** Snapshots, manifests and deletes, read back from the disk by Iceberg's own library. */
class FileWriteTest {
  private static final List<DataType> TYPES = List.of(DataType.INT, DataType.INT);

  @TempDir Path folder;
  private ObjectStore store;
  private Warehouse warehouse;
  private ScanCache cache;

  @BeforeEach
  void createTable() {
    store = ObjectStores.open(folder.toString(), TestWarehouses.settings(folder.toString()));
    warehouse = TestWarehouses.in(store);
    cache = ScanCache.open(TestWarehouses.settings(folder.toString()));
    VersionedTable table =
        warehouse
            .tables()
            .create(
                "public",
                "t",
                List.of(ColumnSpec.of("id", DataType.INT), ColumnSpec.of("part", DataType.INT)));
    table.alter().addPartitionField("identity", "part");
    TestWarehouses.commit(warehouse, "main", table::saveTo);
  }

  private final Map<String, RoaringBitmap> deleted = new HashMap<>();

  @AfterEach
  void close() {
    cache.close();
    warehouse.close();
  }

  @Test
  void aSeededRunOfInsertsAndDeletesIsPlainIceberg() {
    Random random = new Random(1);
    Map<Integer, List<Object>> model = new TreeMap<>();
    for (int step = 0; step < 60; step++) {
      int first = step * 10;
      boolean deletes = step >= 30;
      TestWarehouses.edit(
          warehouse,
          "main",
          table -> {
            try (FileWrite write = open(table)) {
              List<LiveFile> files = source(table).files(Pruning.KEEP_ALL);
              for (int i = 0; deletes && i < 4; i++) {
                DataFile file = files.get(random.nextInt(8)).file();
                long position = random.nextLong(file.recordCount());
                delete(file, position);
                model.remove(firstId(file) + (int) position);
              }
              List<List<Object>> rows = rows(first, 1 + random.nextInt(5), random.nextInt(3));
              rows.forEach(row -> model.put((Integer) row.get(0), row));
              insert(write, rows);
              write.commit(deleted);
              write.keep();
            }
          });
    }

    try (Warehouse reopened = Warehouse.open(TestWarehouses.settings(folder.toString()))) {
      VersionedTable table = TestWarehouses.table(reopened, "main");
      assertThat(IcebergOracle.rows(table))
          .containsExactlyInAnyOrderElementsOf(
              model.values().stream().map(IcebergOracle::text).toList());
      assertThat(IcebergOracle.rows(table, Expressions.equal("part", 1)))
          .hasSize((int) model.values().stream().filter(row -> row.get(1).equals(1)).count());
      assertThat(table.currentSnapshot().dataManifests(table.io())).hasSizeLessThan(26);

      List<DeleteFile> deletes = source(table).manifests().deleteFiles();
      List<DataFile> files = TestWarehouses.files(table);
      assertThat(deletes)
          .map(DeleteFile::referencedDataFile)
          .isNotEmpty()
          .doesNotHaveDuplicates()
          .isSubsetOf(files.stream().map(DataFile::location).toList());
      assertThat(table.currentSnapshot().summary())
          .containsEntry(SnapshotSummary.TOTAL_DATA_FILES_PROP, "" + files.size())
          .containsEntry(SnapshotSummary.TOTAL_DELETE_FILES_PROP, "" + deletes.size())
          .containsEntry(
              SnapshotSummary.TOTAL_RECORDS_PROP,
              "" + files.stream().mapToLong(DataFile::recordCount).sum());

      table.newDelete().deleteFromRowFilter(Expressions.lessThan("part", 3)).commit();
      assertThat(IcebergOracle.rows(table)).isEmpty();
    }
  }

  @Test
  void manyFilesGoIntoManifestsByPartition() {
    VersionedTable table = TestWarehouses.table(warehouse, "main");
    try (FileWrite write = open(table)) {
      insert(
          write, IntStream.range(0, 260).mapToObj(i -> List.<Object>of(i, i * 7 % 260)).toList());
      write.commit(deleted);
      assertThat(table.currentSnapshot().dataManifests(table.io()))
          .map(manifest -> manifest.partitions().get(0).lowerBound())
          .map(bound -> Conversions.<Integer>fromByteBuffer(Types.IntegerType.get(), bound))
          .containsExactly(0, 130);
      assertThat(IcebergOracle.rows(table, Expressions.equal("part", 259))).hasSize(1);
    }
  }

  @Test
  void aWriteThatIsNotKeptLeavesNothing() {
    VersionedTable table = TestWarehouses.table(warehouse, "main");
    DataFile file;
    try (FileWrite write = open(table)) {
      insert(write, rows(0, 3, 0));
      file = write.commit(deleted).get(0);
      write.keep();
    }
    TestWarehouses.commit(warehouse, "main", table::saveTo);
    List<String> before = keys();
    try (FileWrite write = open(table)) {
      insert(write, rows(10, 3, 1));
      delete(file, 1);
      write.commit(deleted);
      assertThat(table.currentSnapshot().summary())
          .containsEntry("added-data-files", "1")
          .containsEntry("added-delete-files", "1");
    }
    // Small files are written on other threads. One that came late would show now.
    warehouse.ioPool().close();
    assertThat(keys()).isEqualTo(before);
  }

  private FileWrite open(VersionedTable table) {
    deleted.clear();
    return new FileWrite(
        table,
        SortOrder.unsorted(),
        new WriteResources(
            cache, MemoryBudget.unlimited(), TestWarehouses.settings(folder.toString())));
  }

  private TableSource source(VersionedTable table) {
    return new TableSource("t", table, table.contents(), table.schema(), table.columns(), cache);
  }

  private static List<List<Object>> rows(int firstId, int count, int part) {
    return IntStream.range(0, count).mapToObj(i -> List.<Object>of(firstId + i, part)).toList();
  }

  private static int firstId(DataFile file) {
    return Conversions.fromByteBuffer(Types.IntegerType.get(), file.lowerBounds().get(1));
  }

  private static void insert(FileWrite write, List<List<Object>> rows) {
    try (RowSink.Writer writer = write.rows().newWriter()) {
      writer.write(Batch.of(TYPES, rows));
      writer.finish();
    }
  }

  private void delete(DataFile file, long position) {
    deleted.computeIfAbsent(file.location(), key -> new RoaringBitmap()).add((int) position);
  }

  private List<String> keys() {
    try (Stream<ObjectStore.Listed> listed = store.list("")) {
      return listed.map(ObjectStore.Listed::key).sorted().toList();
    }
  }
}
