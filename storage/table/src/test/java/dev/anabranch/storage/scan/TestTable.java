package dev.anabranch.storage.scan;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.resource.Parallelism;
import dev.anabranch.storage.snapshot.FileChanges;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.write.DataFileSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.parquet.Parquet;

/** A table in memory with the columns c0, c1 and so on, whose store notes what is asked of it. */
public final class TestTable implements AutoCloseable {
  public final List<String> touched = new CopyOnWriteArrayList<>();
  public final VersionedTable table;

  /** Runs before each read of a data file. */
  volatile Runnable beforeRead = () -> {};

  /** The bytes of data and index files that were read. */
  final AtomicLong bytesRead = new AtomicLong();

  final MemoryStore objects = new MemoryStore();

  /** Whether the store says that it is in memory, where no index file is written. */
  volatile boolean inMemory = true;

  private final long cacheSize;
  private ScanCache cache;
  private final boolean remote;

  public TestTable(List<DataType> types) {
    this(types, 0);
  }

  public TestTable(List<DataType> types, long cacheSize) {
    this(types, cacheSize, false);
  }

  /** Scans take the store for a {@code remote} one if it says so. */
  TestTable(List<DataType> types, long cacheSize, boolean remote) {
    this.remote = remote;
    this.table =
        TestWarehouses.in(new NotingStore())
            .tables()
            .create(
                "public",
                "t",
                IntStream.range(0, types.size())
                    .mapToObj(i -> ColumnSpec.of("c" + i, types.get(i)))
                    .toList());
    this.cacheSize = cacheSize;
    this.cache = newCache();
  }

  private ScanCache newCache() {
    return ScanCache.open(new Settings(table.location(), Map.of("cache_size", "" + cacheSize)));
  }

  /** From now on it reads as a new process would. */
  void forget() {
    cache.close();
    cache = newCache();
    bytesRead.set(0);
  }

  public long cachedBytes() {
    return cache.columns().usedBytes();
  }

  public TableSource source() {
    return source(table);
  }

  public TableSource source(Table any) {
    List<Field> columns = IcebergTypes.toSql(any.schema().columns(), TableDefinition.EMPTY);
    return new TableSource(
        "t", any, TableContents.of(any.currentSnapshot()), any.schema(), columns, cache);
  }

  /** One commit. Each list of rows makes a row group in the file of each of its partitions. */
  @SafeVarargs
  public final List<DataFile> append(List<List<Object>>... groups) {
    List<DataFile> files = write(table, List.of(groups));
    FileChanges changes = new FileChanges();
    files.forEach(changes::add);
    changes.commit(table);
    return files;
  }

  /** An empty table in a catalog of Iceberg's own. */
  public static Table ofIceberg(Schema schema, PartitionSpec spec, int version) {
    InMemoryCatalog catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("s"));
    return catalog.createTable(
        TableIdentifier.of("s", "t"),
        schema,
        spec,
        Map.of(TableProperties.FORMAT_VERSION, "" + version));
  }

  public static List<DataFile> write(Table table, List<List<List<Object>>> groups) {
    List<DataType> types =
        table.schema().columns().stream().map(field -> IcebergTypes.toSql(field.type())).toList();
    DataFileSink sink =
        new DataFileSink(
            "t",
            table,
            SortOrder.unsorted(),
            MemoryBudget.unlimited(),
            new SpillSpace(Path.of(System.getProperty("java.io.tmpdir")), false),
            Parallelism.NONE);
    for (List<List<Object>> rows : groups) {
      try (RowSink.Writer writer = sink.newWriter()) {
        for (int start = 0; start < rows.size(); start += 1000) {
          writer.write(Batch.of(types, rows.subList(start, Math.min(rows.size(), start + 1000))));
        }
        writer.finish();
      }
    }
    return sink.finish();
  }

  /** Commits a delete file that Iceberg's own writer made. */
  public DeleteFile delete(DataFile file, long... positions) {
    try {
      PositionDeleteWriter<Void> writer =
          Parquet.writeDeletes(
                  table
                      .io()
                      .newOutputFile(
                          table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")))
              .withSpec(table.specs().get(file.specId()))
              .withPartition(file.partition())
              .buildPositionWriter();
      try (writer) {
        for (long position : positions) {
          writer.write(PositionDelete.<Void>create().set(file.location(), position));
        }
      }
      FileChanges changes = new FileChanges();
      changes.add(writer.toDeleteFile());
      changes.commit(table);
      return writer.toDeleteFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Rows of one BIGINT. */
  public static List<List<Object>> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> List.<Object>of((long) i)).toList();
  }

  public boolean opened(String location) {
    return touched.stream().anyMatch(location::endsWith);
  }

  @Override
  public void close() {
    cache.close();
  }

  private final class NotingStore extends ForwardingStore {
    NotingStore() {
      super(objects);
    }

    @Override
    public boolean isInMemory() {
      return inMemory;
    }

    @Override
    public boolean isRemote() {
      return remote;
    }

    @Override
    public Optional<byte[]> find(String key) {
      touched.add(key);
      return super.find(key);
    }

    @Override
    public Reader open(String key) {
      touched.add(key);
      Reader reader = super.open(key);
      return (position, target, offset, length) -> {
        if (key.endsWith(".parquet")) {
          beforeRead.run();
        }
        reader.readFully(position, target, offset, length);
        bytesRead.addAndGet(key.contains("/data/") ? length : 0);
      };
    }

    @Override
    public Stream<Listed> list(String prefix) {
      touched.add("list " + prefix);
      return super.list(prefix);
    }
  }
}
