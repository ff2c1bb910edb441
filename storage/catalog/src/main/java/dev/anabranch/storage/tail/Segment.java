package dev.anabranch.storage.tail;

import dev.anabranch.storage.vector.Batch;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.roaringbitmap.RoaringBitmap;

/**
 * One statement's change to a table. Its rows are addressed as if they were a data file's, by a
 * location and a position, and keep that address on every branch and through a rebase.
 *
 * @param rows flat vectors of the tail's columns, which nobody may change
 * @param removed the positions that it removes, by the location of a data file or earlier segment
 */
public record Segment(String location, Batch rows, Map<String, RoaringBitmap> removed) {
  private static final String PREFIX = "tail/";
  private static final int ID_DIGITS = 16;

  /** Keeps the ids of different processes apart, however their generators were seeded. */
  private static final String PROCESS = HexFormat.of().toHexDigits(new SecureRandom().nextLong());

  public static Segment create(Batch rows, Map<String, RoaringBitmap> removed) {
    String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    return new Segment(PREFIX + id + PROCESS, rows, removed);
  }

  /** Whether the location is a segment's, and not a data file's. */
  public static boolean isSegment(String location) {
    return location.startsWith(PREFIX);
  }

  /** The id of the snapshot that it stands for, which a flush gives to Iceberg's. */
  public long snapshotId() {
    return HexFormat.fromHexDigitsToLong(location, PREFIX.length(), PREFIX.length() + ID_DIGITS)
        & Long.MAX_VALUE;
  }

  public long removedCount() {
    long count = 0;
    for (RoaringBitmap positions : removed.values()) {
      count += positions.getLongCardinality();
    }
    return count;
  }

  public boolean isEmpty() {
    return rows.size() == 0 && removed.isEmpty();
  }
}
