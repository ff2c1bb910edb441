package dev.anabranch.storage.iceberg.stream;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * Which snapshots a table's metadata lists. Each file repeats them all, so by default their number
 * is bounded, and a write costs the same however long the history is.
 *
 * @param count the newest so many are kept
 * @param ageMillis and so are all that are younger than this
 */
public record SnapshotRetention(long count, long ageMillis) {
  /** The first release's name for {@code history.expire.min-snapshots-to-keep}. */
  public static final String SNAPSHOTS_KEPT = "anabranch.snapshots-kept";

  private static final int DEFAULT_COUNT = 50;

  /** What a metadata file lists. */
  public static SnapshotRetention listedBy(Map<String, String> properties) {
    return of(properties, NumberUtils.toLong(properties.get(SNAPSHOTS_KEPT), DEFAULT_COUNT));
  }

  /** What the table asks a vacuum to keep, whichever commits expire. */
  public static SnapshotRetention askedBy(Map<String, String> properties) {
    return of(properties, 1);
  }

  private static SnapshotRetention of(Map<String, String> properties, long count) {
    return new SnapshotRetention(
        Math.max(
            1, NumberUtils.toLong(properties.get(TableProperties.MIN_SNAPSHOTS_TO_KEEP), count)),
        NumberUtils.toLong(properties.get(TableProperties.MAX_SNAPSHOT_AGE_MS), 0));
  }

  /** The snapshots that it keeps beside the current one. */
  public List<Snapshot> kept(TableMetadata metadata) {
    return past(metadata, true);
  }

  /**
   * The snapshots to leave out of the next file. They go many at a time, since a new oldest
   * snapshot needs new {@link StandIns}.
   */
  public List<Snapshot> toDrop(TableMetadata metadata) {
    List<Snapshot> expired = past(metadata, false);
    return expired.size() >= Math.min(count, DEFAULT_COUNT) ? expired : List.of();
  }

  private List<Snapshot> past(TableMetadata metadata, boolean kept) {
    List<Snapshot> newestFirst = new ArrayList<>(metadata.snapshots());
    newestFirst.remove(metadata.currentSnapshot());
    // Snapshots of Iceberg's format 1 have no sequence numbers.
    newestFirst.sort(
        Comparator.comparingLong(Snapshot::sequenceNumber)
            .thenComparingLong(Snapshot::timestampMillis)
            .reversed());
    long since = ageMillis > 0 ? System.currentTimeMillis() - ageMillis : Long.MAX_VALUE;
    return IntStream.range(0, newestFirst.size())
        .filter(i -> kept == (i + 1 < count || newestFirst.get(i).timestampMillis() >= since))
        .mapToObj(newestFirst::get)
        .toList();
  }
}
