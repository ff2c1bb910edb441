package dev.anabranch.storage.scan.delete;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.datafile.FileOpener;
import dev.anabranch.storage.scan.manifest.DeleteIndex;
import dev.anabranch.storage.scan.manifest.LiveFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;

/**
 * Computes the deleted row positions of a set of data files, from position deletes, deletion
 * vectors and equality deletes. It reads lazily, and is thread-safe.
 */
public final class DeletedRows implements AutoCloseable {
  private static final Comparator<DeleteFile> NEWEST_FIRST =
      Comparator.<DeleteFile>comparingLong(DeleteIndex::sequenceNumber)
          .reversed()
          .thenComparing(DeleteFile::location);

  /** The lock makes threads that need the same data file wait while the first reads its deletes. */
  private record FileState(Lock lock, List<Supplier<RoaringBitmap>> equalityMatches) {}

  /**
   * Groups the equality deletes of one data file. Those of one partition spec are either all of the
   * file's partition or all global.
   */
  private record Scope(int specId, Set<Integer> fieldIds) {
    Scope(DeleteFile delete) {
      this(delete.specId(), Set.copyOf(delete.equalityFieldIds()));
    }
  }

  private final Table table;
  private final DeleteReader reader;
  private final PositionDeletes byPosition;
  private final Map<String, FileState> states = new HashMap<>();

  public DeletedRows(
      Table table,
      Collection<LiveFile> dataFiles,
      FileOpener files,
      MetadataCache cache,
      MemoryBudget memory,
      Cancellation cancellation) {
    this.table = table;
    this.reader = new DeleteReader(files, cache, memory, cancellation);
    this.byPosition = new PositionDeletes(reader);
    Map<String, EqualityDeletes> byNewest = new HashMap<>();
    // Oldest data file first: a newer file's deletes, newest first, are a prefix of an older one's.
    dataFiles.stream()
        .filter(live -> !live.deletes().isEmpty())
        .sorted(Comparator.comparingLong(live -> DeleteIndex.sequenceNumber(live.file())))
        .forEachOrdered(
            live ->
                states.computeIfAbsent(
                    live.file().location(),
                    location -> new FileState(new ReentrantLock(), share(live, byNewest))));
  }

  private List<Supplier<RoaringBitmap>> share(
      LiveFile live, Map<String, EqualityDeletes> byNewest) {
    reader.cancellation().check();
    List<Supplier<RoaringBitmap>> matches = new ArrayList<>();
    for (List<DeleteFile> alike :
        live.deletes().stream()
            .filter(DeleteIndex::isEquality)
            .sorted(NEWEST_FIRST)
            .collect(groupingBy(Scope::new))
            .values()) {
      DeleteFile newest = alike.get(0);
      EqualityDeletes known = byNewest.get(newest.location());
      Supplier<RoaringBitmap> shared = known == null ? null : known.offer(live.file(), alike);
      if (shared == null) {
        EqualityDeletes own = new EqualityDeletes(reader, alike, () -> fieldsOf(newest));
        byNewest.put(newest.location(), own);
        shared = requireNonNull(own.offer(live.file(), alike));
      }
      matches.add(shared);
    }
    return matches;
  }

  /**
   * The columns that a delete compares. Older schemas are searched too, since one may have been
   * dropped.
   */
  private List<NestedField> fieldsOf(DeleteFile delete) {
    Set<Integer> ids = Set.copyOf(delete.equalityFieldIds());
    Schema schema =
        table.schemas().values().stream()
            .filter(candidate -> ids.stream().allMatch(id -> candidate.findField(id) != null))
            .max(Comparator.comparingInt(Schema::schemaId))
            .orElseThrow(
                () ->
                    SqlState.DAMAGED_FILE.error(
                        "The delete file %s compares columns that its table never had.",
                        delete.location()));
    Schema compared = TypeUtil.select(schema, ids);
    if (ids.isEmpty() || TypeUtil.find(compared, Type::isMapType) != null) {
      throw SqlState.DAMAGED_FILE.error(
          "The delete file %s compares a map or no column, which Iceberg does not allow.",
          delete.location());
    }
    return compared.columns();
  }

  /**
   * The deleted positions of one of its data files, in a new bitmap. The data file itself is read
   * only for equality deletes.
   */
  public RoaringBitmap of(LiveFile live) {
    long rows = live.file().recordCount();
    if (rows > Integer.MAX_VALUE) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The file %s is over the limit of 2^31 rows for a file with deletes.",
          live.file().location());
    }
    if (live.deletes().isEmpty()) {
      return live.removed().clone();
    }
    FileState state = requireNonNull(states.get(live.file().location()));
    return DeleteReader.locked(
        state.lock(),
        () -> {
          RoaringBitmap deleted = live.removed().clone();
          for (DeleteFile delete : live.deletes()) {
            if (!DeleteIndex.isEquality(delete)) {
              deleted.or(byPosition.of(delete, live.file()));
            }
          }
          state.equalityMatches().forEach(matches -> deleted.or(matches.get()));
          deleted.remove(rows, 1L << Integer.SIZE);
          return deleted;
        });
  }

  /** All that a position delete file holds, by data file. None of it may be modified. */
  public Map<String, RoaringBitmap> positionsIn(DeleteFile delete) {
    return byPosition.byDataFile(delete);
  }

  /** The heap that a bitmap takes. */
  public static long heapBytes(RoaringBitmap positions) {
    return DeleteReader.heapBytes(positions);
  }

  /** The positions that are not deleted. */
  public RoaringBitmap kept(LiveFile live) {
    return RoaringBitmap.flip(of(live), 0, live.file().recordCount());
  }

  @Override
  public void close() {
    reader.close();
  }
}
