package dev.anabranch.database.history;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.tail.SegmentFile;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds the stored rows that steps removed and added. It is quickest for consecutive steps. */
final class DeltaFinder {
  /** Null where there are no rows. */
  record Delta(@Nullable RowSource removed, @Nullable RowSource added) {
    double rows() {
      return (removed == null ? 0 : removed.estimatedRows())
          + (added == null ? 0 : added.estimatedRows());
    }
  }

  private record Loaded(RowsVersion version, @Nullable TableSource rows) {}

  private final HistoryRun run;

  /** The files and segments that were met since the last flush, by their locations. */
  private final Map<String, DataFile> files = new HashMap<>();

  private @Nullable Loaded last;

  DeltaFinder(HistoryRun run) {
    this.run = run;
  }

  Delta of(HistoryStep step, Comparison comparison) {
    TableSource before = rowsOf(step.before());
    TableSource after = rowsOf(step.after());
    if (before == null || after == null || !comparison.keepsValues() || step.rebuilds()) {
      return new Delta(before, after);
    }
    Tail tail = before.tail();
    if (!before.manifests().areThoseOf(after.manifests())) {
      files.clear();
    } else if (tail.commonPrefix(after.tail()).size().segments() == tail.size().segments()) {
      return ofSegments(after.tail().segmentsAfter(tail), before, after);
    }
    try (MemoryBudget deletes = run.memory().child()) {
      TableDelta delta = TableDelta.between(before, after, deletes);
      return new Delta(unlessEmpty(delta.removed()), unlessEmpty(delta.added()));
    }
  }

  /**
   * Small writes say what they did, whereas comparing two tails takes longer the longer they are.
   */
  private Delta ofSegments(List<Segment> segments, TableSource before, TableSource after) {
    Map<String, RoaringBitmap> removed = new LinkedHashMap<>();
    Map<String, RoaringBitmap> added = new LinkedHashMap<>();
    for (Segment segment : segments) {
      segment
          .removed()
          .forEach(
              (location, positions) -> {
                RoaringBitmap own = added.get(location);
                if (own != null) {
                  own.andNot(positions);
                } else {
                  removed.computeIfAbsent(location, first -> new RoaringBitmap()).or(positions);
                }
              });
      files.put(segment.location(), new SegmentFile(segment));
      added.put(segment.location(), RoaringBitmap.bitmapOfRange(0, segment.rows().size()));
    }
    Set<String> unknown = new HashSet<>(removed.keySet());
    unknown.removeIf(files::containsKey);
    if (!unknown.isEmpty()) {
      before.filesAt(unknown).forEach(live -> files.put(live.file().location(), live.file()));
    }
    return new Delta(rowsAt(removed, before), rowsAt(added, after));
  }

  private @Nullable RowSource rowsAt(Map<String, RoaringBitmap> positions, TableSource table) {
    return unlessEmpty(
        table.only(
            table.name(),
            positions.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(
                    entry ->
                        new TableSource.FileRows(
                            requireNonNull(files.get(entry.getKey())), entry.getValue()))
                .toList()));
  }

  private static @Nullable RowSource unlessEmpty(RowSource counted) {
    return counted.estimatedRows() == 0 ? null : counted;
  }

  /** Null if it has never had a row. */
  private @Nullable TableSource rowsOf(@Nullable RowsVersion version) {
    if (version == null) {
      return null;
    }
    if (last == null || !last.version().equals(version)) {
      VersionedTable table = run.tables().load(version.entry());
      last =
          new Loaded(
              version,
              table.contents().wasNeverWritten() ? null : version.rows(table, run.scanCache()));
    }
    return last.rows();
  }
}
