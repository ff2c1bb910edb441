package dev.anabranch.storage.scan;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.scan.manifest.DeleteIndex;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The rows of one state of an Iceberg table: its columns, and then {@link #HIDDEN_FIELDS}. */
public final class TableSource implements RowSource {
  /** Where a row is: its data file as the manifest spells it, and its position in that file. */
  public static final List<Field> HIDDEN_FIELDS =
      List.of(new Field("_file", DataType.VARCHAR), new Field("_pos", DataType.BIGINT));

  /**
   * Some rows of a data file.
   *
   * @param positions gives null for all of them
   */
  public record FileRows(
      DataFile file, long estimatedRows, Supplier<@Nullable RoaringBitmap> positions) {}

  private final String name;
  private final Schema schema;
  private final List<Field> columns;
  private final List<Field> fields;
  private final Manifests manifests;
  private final MappedNames names;
  private final FileOpener files;
  private final ScanCache cache;
  private final DeletedRows deletedRows;
  private final TableEstimates estimates;
  private final Supplier<TableSource> renew;
  private final Map<Integer, FieldEstimate> fieldEstimates = new ConcurrentHashMap<>();
  private volatile double estimatedRows = -1;

  /**
   * Reads nothing yet.
   *
   * @param snapshot null for a table that was never written
   * @param columns the columns of {@code schema}, with their declared lengths
   */
  public TableSource(
      String name,
      Table table,
      @Nullable Snapshot snapshot,
      Schema schema,
      List<Field> columns,
      ScanCache cache) {
    this.name = name;
    this.schema = schema;
    this.columns = List.copyOf(columns);
    this.fields = Stream.concat(columns.stream(), HIDDEN_FIELDS.stream()).toList();
    this.manifests = new Manifests(table, snapshot, cache.manifests());
    this.names = new MappedNames(table);
    this.files = new FileOpener(manifests, names, cache.footers());
    this.cache = cache;
    this.renew = () -> new TableSource(name, table, snapshot, schema, columns, cache);
    this.deletedRows =
        new DeletedRows(files, new EqualityDeletes(table, files, cache.deletes()), cache.deletes());
    this.estimates = new TableEstimates(manifests, files, cache.samples());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public double estimatedRows() {
    if (estimatedRows < 0) {
      estimatedRows = estimates.rows();
    }
    return estimatedRows;
  }

  /** The first call for a column reads a sample from one data file. */
  @Override
  public FieldEstimate estimate(int field) {
    if (field >= columns.size() || columns.get(field).type().kind().isNested()) {
      return FieldEstimate.UNKNOWN;
    }
    return fieldEstimates.computeIfAbsent(
        field, key -> estimates.of(schema.columns().get(key), columns.get(key), estimatedRows()));
  }

  @Override
  public Scan scan(ScanRequest request) {
    // A prepared statement scans again later, and must then see outside files as they are by then.
    return (manifests.io().hasPinned() ? renew.get() : this).scanLiveFiles(request);
  }

  private Scan scanLiveFiles(ScanRequest request) {
    FilePlanner planner = planner(request.pruning(), request.counters(), request.cancellation());
    return scanOf(liveFiles(planner).stream().map(this::rowsOf), request);
  }

  public Manifests manifests() {
    return manifests;
  }

  /** The files that may hold matching rows, oldest first. */
  public List<LiveFile> files(Pruning pruning) {
    return liveFiles(planner(pruning, new ScanCounters(), Cancellation.current()));
  }

  /** Those of the table's files that are at these locations, oldest first. */
  public List<LiveFile> filesAt(Set<String> locations) {
    return withDeletes(
        manifests.dataFilesAt(locations).stream()
            .sorted(Comparator.comparingLong(DeleteIndex::sequenceNumber))
            .toList());
  }

  /** A new bitmap. Only deletes by equality make it read the data file. */
  public RoaringBitmap deletedPositions(LiveFile file) {
    return deletedRows.of(file);
  }

  /** The rows of a file that are not deleted. */
  public FileRows rowsOf(LiveFile live) {
    long rows = live.file().recordCount();
    return new FileRows(
        live.file(),
        rows,
        () -> live.deletes().isEmpty() ? null : RoaringBitmap.flip(deletedRows.of(live), 0, rows));
  }

  /** The live rows of just these files, with the same fields. */
  public RowSource only(Collection<LiveFile> some) {
    return only(name, some.stream().map(this::rowsOf).toList());
  }

  /** Just these rows, deleted or not, with the same fields. */
  public RowSource only(String label, List<FileRows> some) {
    return new RowSource() {
      @Override
      public String name() {
        return label;
      }

      @Override
      public List<Field> fields() {
        return fields;
      }

      @Override
      public double estimatedRows() {
        return some.stream().mapToDouble(FileRows::estimatedRows).sum();
      }

      @Override
      public Scan scan(ScanRequest request) {
        FilePlanner planner =
            planner(request.pruning(), request.counters(), request.cancellation());
        return scanOf(some.stream().filter(rows -> planner.keeps(rows.file())), request);
      }
    };
  }

  private FilePlanner planner(Pruning pruning, ScanCounters counters, Cancellation cancellation) {
    RangeFilter filter = names.forManifests(RangeFilter.of(pruning, fields), schema);
    return new FilePlanner(manifests, schema, columns, filter, counters, cancellation);
  }

  private List<LiveFile> liveFiles(FilePlanner planner) {
    return withDeletes(planner.plan());
  }

  private List<LiveFile> withDeletes(List<DataFile> some) {
    return some.stream().map(manifests.deletesFor(some)::resolve).toList();
  }

  private Scan scanOf(Stream<FileRows> parts, ScanRequest request) {
    List<ScanFile> scanned =
        parts
            .map(rows -> files.scanFile(rows.file(), schema.columns(), columns, rows.positions()))
            .toList();
    RangeFilter filter = RangeFilter.of(request.pruning(), fields);
    ScanJob job = new ScanJob(request, columns.size(), filter, cache.columns());
    boolean remote = scanned.stream().map(ScanFile::location).anyMatch(manifests.io()::isRemote);
    return new FileScan(scanned, job, remote, () -> {});
  }
}
