package dev.anabranch.storage.scan;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.scan.datafile.MappedNames;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.estimate.TableEstimates;
import dev.anabranch.storage.scan.key.KeyContext;
import dev.anabranch.storage.scan.key.KeyProbe;
import dev.anabranch.storage.scan.key.TableKey;
import dev.anabranch.storage.scan.manifest.DeleteIndex;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.scan.morsel.FileScan;
import dev.anabranch.storage.scan.morsel.ScanFile;
import dev.anabranch.storage.scan.morsel.ScanJob;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.tail.SegmentFile;
import dev.anabranch.storage.scan.tail.TailColumns;
import dev.anabranch.storage.scan.tail.TailEstimates;
import dev.anabranch.storage.scan.tail.TailScan;
import dev.anabranch.storage.scan.tail.TailSelection;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.SegmentSearch;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.tail.TailRun;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of one state of a table, those of its snapshot and of its tail as one: its columns, and
 * then {@link #HIDDEN_FIELDS}.
 */
public final class TableSource implements RowSource {
  /** Where a row is: its data file as the manifest spells it, and its position in that file. */
  public static final List<Field> HIDDEN_FIELDS =
      List.of(new Field("_file", DataType.VARCHAR), new Field("_pos", DataType.BIGINT));

  /** Some rows of a data file. */
  public record FileRows(DataFile file, RoaringBitmap positions) {}

  private final String name;
  private final Schema schema;
  private final List<Field> columns;
  private final List<Field> fields;
  private final Manifests manifests;
  private final Tail tail;
  private final MappedNames names;
  private final FileOpener files;
  private final ScanCache cache;
  private final Table table;
  private final @Nullable Snapshot snapshot;
  private final List<TableKey> keys;
  private final TableEstimates estimates;
  private final Map<Integer, FieldEstimate> fieldEstimates = new ConcurrentHashMap<>();
  private volatile double estimatedRows = -1;

  /**
   * Reads nothing yet.
   *
   * @param columns the columns of {@code schema}, with their declared lengths
   */
  public TableSource(
      String name,
      Table table,
      TableContents contents,
      Schema schema,
      List<Field> columns,
      ScanCache cache) {
    this.name = name;
    this.schema = schema;
    this.columns = List.copyOf(columns);
    this.fields = withHidden(columns);
    this.manifests = new Manifests(table, contents.snapshot(), cache.manifests());
    this.tail = contents.tail();
    this.names = new MappedNames(table);
    this.files = new FileOpener(manifests, names, cache.footers());
    this.cache = cache;
    this.table = table;
    this.snapshot = contents.snapshot();
    this.keys = TableKey.allOf(table, schema);
    this.estimates = new TableEstimates(manifests, files, cache.samples());
  }

  private static List<Field> withHidden(List<Field> columns) {
    List<Field> all = new ArrayList<>(columns.size() + HIDDEN_FIELDS.size());
    all.addAll(columns);
    all.addAll(HIDDEN_FIELDS);
    return Collections.unmodifiableList(all);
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
      double added = estimates.rows() + (double) tail.size().added();
      estimatedRows = Math.max(Math.min(1, added), added - (double) tail.size().removed());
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
        field,
        key ->
            !tail.isEmpty() && (double) tail.size().added() > estimates.rows()
                ? TailEstimates.of(tail, new TailColumns(tail.base(), schema, columns), key)
                : estimates.of(
                    schema.columns().get(key),
                    columns.get(key),
                    estimatedRows(),
                    uniqueKeys().contains(List.of(key))));
  }

  @Override
  public Scan scan(ScanRequest request) {
    // Use a fresh source, so that a re-executed statement does not read stale outside files.
    Scan ofFiles = (manifests.io().hasPinned() ? with(tail) : this).scanLiveFiles(request);
    return tail.isEmpty() ? ofFiles : withTail(ofFiles, liveInTail(request.pruning()), request);
  }

  private List<TailSelection> liveInTail(Pruning pruning) {
    return TailSelection.live(tail, new TailColumns(tail.base(), schema, columns), pruning);
  }

  private Scan withTail(Scan ofFiles, List<TailSelection> rows, ScanRequest request) {
    return rows.isEmpty()
        ? ofFiles
        : new TailScan(ofFiles, rows, new TailColumns(tail.base(), schema, columns), request);
  }

  /** The rows of its snapshot alone. */
  public TableSource withoutTail() {
    return with(Tail.NONE);
  }

  private TableSource with(Tail other) {
    return new TableSource(name, table, new TableContents(snapshot, other), schema, columns, cache);
  }

  public Tail tail() {
    return tail;
  }

  /** Just the live rows that its tail adds, with the same fields. It has a tail. */
  public RowSource tailRows() {
    return part(
        name,
        (double) tail.size().added(),
        (planner, request) ->
            withTail(scanOf(List.of(), request, () -> {}), liveInTail(request.pruning()), request));
  }

  private Scan scanLiveFiles(ScanRequest request) {
    KeyProbe probe = KeyProbe.of(request.pruning(), keys, columns);
    if (probe != null) {
      KeyContext context = keyContext(request.memory(), request.cancellation(), request.counters());
      Scan found =
          new KeyLookup(this, snapshot, cache.manifests(), context)
              .scan(probe, request, tail::removes);
      if (found != null) {
        return found;
      }
    }
    FilePlanner planner = planner(request.pruning(), request.counters(), request.cancellation());
    return scanLive(liveFiles(planner), request);
  }

  /** What it takes to read or write the indexes of this table's files. */
  public KeyContext keyContext(
      MemoryBudget memory, Cancellation cancellation, ScanCounters counters) {
    return new KeyContext(
        table,
        schema,
        columns,
        manifests.io(),
        files,
        cache.indexes(),
        cache.deletes(),
        cache.columns(),
        memory,
        cancellation,
        counters);
  }

  @Override
  public boolean locatesRows() {
    return true;
  }

  @Override
  public List<List<Integer>> uniqueKeys() {
    return keys.stream().filter(TableKey::unique).map(TableKey::positions).toList();
  }

  public Manifests manifests() {
    return manifests;
  }

  /** The data files that may hold matching rows, oldest first. The tail has more rows. */
  public List<LiveFile> files(Pruning pruning) {
    return liveFiles(planner(pruning, new ScanCounters(), Cancellation.current()));
  }

  /** Those of the table's data files and segments that are at these locations, oldest first. */
  public List<LiveFile> filesAt(Set<String> locations) {
    Set<String> stored = new HashSet<>(locations);
    stored.removeIf(Segment::isSegment);
    List<LiveFile> found = new ArrayList<>();
    for (SegmentSearch.Found one : SegmentSearch.in(tail, locations)) {
      found.add(new LiveFile(new SegmentFile(one.segment()), List.of(), one.removed()));
    }
    if (!stored.isEmpty()) {
      found.addAll(
          0,
          withDeletes(
              manifests.dataFilesAt(stored).stream()
                  .sorted(Comparator.comparingLong(DeleteIndex::sequenceNumber))
                  .toList()));
    }
    return found;
  }

  /** Reads nothing yet. Closing it, or {@code memory}, returns what it has reserved. */
  public DeletedRows deletedRows(Collection<LiveFile> some, MemoryBudget memory) {
    return deletedRows(some, memory, Cancellation.current());
  }

  private DeletedRows deletedRows(
      Collection<LiveFile> some, MemoryBudget memory, Cancellation cancellation) {
    return new DeletedRows(table, some, files, cache.deletes(), memory, cancellation);
  }

  /** The live rows of just these data files, with the same fields. */
  public RowSource only(Collection<LiveFile> some) {
    List<LiveFile> chosen = List.copyOf(some);
    return part(
        name,
        chosen.stream().mapToDouble(live -> live.file().recordCount()).sum(),
        (planner, request) ->
            scanLive(chosen.stream().filter(live -> planner.keeps(live.file())).toList(), request));
  }

  /** Just these rows, deleted or not, with the same fields. */
  public RowSource only(String label, List<FileRows> some) {
    return part(
        label,
        some.stream().mapToDouble(rows -> rows.positions().getLongCardinality()).sum(),
        (planner, request) -> {
          List<ScanFile> stored = new ArrayList<>();
          List<Segment> segments = new ArrayList<>();
          List<RoaringBitmap> positions = new ArrayList<>();
          for (FileRows rows : some) {
            if (rows.file() instanceof SegmentFile file) {
              segments.add(file.segment());
              positions.add(rows.positions());
            } else if (planner.keeps(rows.file())) {
              stored.add(scanFile(rows.file(), rows::positions));
            }
          }
          return withTail(
              scanOf(stored, request, () -> {}),
              segments.isEmpty()
                  ? List.of()
                  : List.of(
                      TailSelection.allOf(
                          TailRun.gather(tail.base().types(), segments, positions))),
              request);
        });
  }

  private RowSource part(
      String label, double rows, BiFunction<FilePlanner, ScanRequest, Scan> scan) {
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
        return rows;
      }

      @Override
      public Scan scan(ScanRequest request) {
        FilePlanner planner =
            planner(request.pruning(), request.counters(), request.cancellation());
        return scan.apply(planner, request);
      }
    };
  }

  FilePlanner planner(Pruning pruning, ScanCounters counters, Cancellation cancellation) {
    RangeFilter filter = names.forManifests(RangeFilter.of(pruning, fields), schema);
    return new FilePlanner(manifests, schema, columns, filter, counters, cancellation);
  }

  /** As the snapshot has them, without regard to the tail. */
  List<LiveFile> snapshotFiles(Pruning pruning, ScanCounters counters, Cancellation cancellation) {
    List<DataFile> some = planner(pruning, counters, cancellation).plan();
    return some.stream().map(manifests.deletesFor(some)::resolve).toList();
  }

  private List<LiveFile> liveFiles(FilePlanner planner) {
    return withDeletes(planner.plan());
  }

  private List<LiveFile> withDeletes(List<DataFile> some) {
    return some.stream().map(manifests.deletesFor(some)::resolve).map(this::withRemoved).toList();
  }

  /** The file, less the rows that the tail removes. */
  public LiveFile withRemoved(LiveFile live) {
    return tail.size().removed() == 0
        ? live
        : new LiveFile(live.file(), live.deletes(), tail.removedFrom(live.file().location()));
  }

  private Scan scanLive(List<LiveFile> some, ScanRequest request) {
    DeletedRows deleted = deletedRows(some, request.memory(), request.cancellation());
    return scanOf(
        some.stream()
            .map(live -> scanFile(live.file(), () -> live.isWhole() ? null : deleted.kept(live)))
            .toList(),
        request,
        deleted::close);
  }

  private ScanFile scanFile(DataFile file, Supplier<@Nullable RoaringBitmap> wantedRows) {
    return files.scanFile(file, schema.columns(), columns, wantedRows);
  }

  private Scan scanOf(List<ScanFile> scanned, ScanRequest request, Runnable onClose) {
    RangeFilter filter = RangeFilter.of(request.pruning(), fields);
    ScanJob job = new ScanJob(request, columns.size(), filter, cache.columns());
    boolean remote = scanned.stream().map(ScanFile::location).anyMatch(manifests.io()::isRemote);
    return new FileScan(scanned, job, remote, onClose);
  }
}
