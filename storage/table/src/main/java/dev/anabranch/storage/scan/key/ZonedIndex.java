package dev.anabranch.storage.scan.key;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.cache.CacheSlot;
import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.parquet.PageLocations;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.prune.BoundValues;
import dev.anabranch.storage.scan.prune.ValueRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * An index that is built in memory, a zone of rows at a time. Where a file is roughly sorted by the
 * key's first column, each page is a zone, and its bounds tell whether a look-up needs it.
 * Otherwise the whole file is one zone.
 */
final class ZonedIndex implements FileIndex {
  private static final int MAX_ZONE_ROWS = 1 << 18;

  /** A file is roughly sorted if a value lies within the bounds of this many zones, on average. */
  private static final double MAX_OVERLAP = 4;

  /** The rows at {@code from} to {@code to}, and the bounds of the key's first column in them. */
  record Zone(int from, int to, ValueRange range) {
    private Object min() {
      return requireNonNull(range.min());
    }

    private Object max() {
      return requireNonNull(range.max());
    }
  }

  private record ZoneKey(Object index, int from, int to) implements MetadataCache.Key<long[]> {}

  private final List<Zone> zones;
  private final List<CacheSlot<long[]>> entries;

  // Empty for a whole file. Else each zone's lower bound, and the highest upper bound up to there.
  private final Object[] mins;
  private final Object[] reaches;

  private ZonedIndex(List<Zone> zones, boolean bounded, Object name, MetadataCache cache) {
    this.zones = zones;
    this.entries =
        zones.stream()
            .map(
                zone ->
                    new CacheSlot<>(
                        cache, new ZoneKey(name, zone.from(), zone.to()), all -> 8L * all.length))
            .toList();
    this.mins = new Object[bounded ? zones.size() : 0];
    this.reaches = new Object[mins.length];
    for (int i = 0; i < mins.length; i++) {
      mins[i] = zones.get(i).min();
      Object max = zones.get(i).max();
      reaches[i] = i > 0 && BoundValues.compare(reaches[i - 1], max) > 0 ? reaches[i - 1] : max;
    }
  }

  /** {@code name} tells the index from all others in the cache. */
  static ZonedIndex ofWholeFile(int rows, Object name, MetadataCache cache) {
    return new ZonedIndex(List.of(new Zone(0, rows, ValueRange.UNKNOWN)), false, name, cache);
  }

  static ZonedIndex of(List<Zone> zones, Object name, MetadataCache cache) {
    return new ZonedIndex(zones, true, name, cache);
  }

  /** The file's zones by their lower bounds; none unless it is roughly sorted by the column. */
  static List<Zone> zonesOf(OpenDataFile file, int column) {
    Projection leading = file.project(column);
    List<Zone> zones = new ArrayList<>();
    for (RowGroup group : file.footer().rowGroups()) {
      int first = (int) group.firstRow();
      List<RowGroup.Summary> summaries = file.pageIndexes().summaries(group, leading);
      if (summaries.isEmpty()) {
        zones.add(new Zone(first, first + group.rows(), ValueRange.of(group, leading)));
      }
      for (int page = 0; page < summaries.size(); page++) {
        PageLocations pages = requireNonNull(file.pageIndexes().locations(group, leading));
        int from = first + pages.firstRow(page);
        int to = first + pages.firstRow(page + 1);
        zones.add(
            new Zone(from, to, ValueRange.of(summaries.get(page), to - from, leading.type())));
      }
    }
    zones.removeIf(zone -> !zone.range().mayHaveValue());
    if (!zones.stream().allMatch(ZonedIndex::isUsable)) {
      return List.of();
    }
    zones.sort(Comparator.comparing(Zone::min, BoundValues::compare));
    return overlap(zones) <= Math.min(MAX_OVERLAP, Math.max(1.25, zones.size() / MAX_OVERLAP))
        ? zones
        : List.of();
  }

  private static boolean isUsable(Zone zone) {
    return zone.range().min() != null
        && zone.range().max() != null
        && !zone.range().mayHaveNaN()
        && zone.to() - zone.from() <= MAX_ZONE_ROWS;
  }

  /** In how many zones a zone's lower bound lies, on average. */
  private static double overlap(List<Zone> zones) {
    Queue<Object> openUntil = new PriorityQueue<>(BoundValues::compare);
    double total = 0;
    for (Zone zone : zones) {
      while (!openUntil.isEmpty() && BoundValues.compare(openUntil.peek(), zone.min()) < 0) {
        openUntil.remove();
      }
      openUntil.add(zone.max());
      total += openUntil.size();
    }
    return total / Math.max(1, zones.size());
  }

  @Override
  public boolean find(KeyProbe probe, int value, Positions out, @Nullable Loader loader) {
    if (mins.length == 0) {
      return findIn(0, probe.hash(value), out, loader);
    }
    Object leading = probe.leading(value);
    for (int zone = lastStartingBy(leading);
        zone >= 0 && BoundValues.compare(reaches[zone], leading) >= 0;
        zone--) {
      if (zones.get(zone).range().mayHold(leading)
          && !findIn(zone, probe.hash(value), out, loader)) {
        return false;
      }
    }
    return true;
  }

  /** The entries of the whole file, if it is one zone and that is in memory. */
  long @Nullable [] cachedEntries() {
    return mins.length == 0 ? entries.get(0).find() : null;
  }

  private int lastStartingBy(Object value) {
    int low = 0;
    for (int high = mins.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (BoundValues.compare(mins[middle], value) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  private boolean findIn(int zone, int hash, Positions out, @Nullable Loader loader) {
    long[] sorted = entries.get(zone).find();
    if (sorted == null) {
      sorted = loader == null ? null : loader.build(zones.get(zone).from(), zones.get(zone).to());
      if (sorted == null) {
        return false;
      }
      entries.get(zone).put(sorted);
    }
    IndexEntries.find(sorted, hash, out);
    return true;
  }

  @Override
  public long heapBytes() {
    return 320L * zones.size();
  }
}
