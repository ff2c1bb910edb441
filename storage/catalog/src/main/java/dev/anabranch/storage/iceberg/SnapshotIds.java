package dev.anabranch.storage.iceberg;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.tail.Tail;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The ids by which SQL knows a table's snapshots: one for each write, wherever its rows are stored.
 * Iceberg has snapshots only for what has reached files, so their summaries say how the two relate.
 *
 * <pre>
 * SQL       A - s1 - s2 - s3 - B      s1 to s3 are segments of a tail
 * Iceberg   A ----------- F - G - B   F moves the tail to files: its id is s3, and its parent s2
 *                                     G folds tiny files: its id is s3 too
 * </pre>
 */
public final class SnapshotIds {
  private static final String ID = "anabranch.snapshot-id";

  /** Present where writes lie between a snapshot and its parent in Iceberg's metadata. */
  private static final String PARENT = "anabranch.parent-id";

  private static final long NONE = -1;

  private SnapshotIds() {}

  /** Null if the table was never written. */
  public static @Nullable Long of(TableContents contents) {
    Tail written = lastWrite(contents.tail());
    if (!written.isEmpty()) {
      return written.segment().snapshotId();
    }
    return contents.snapshot() == null ? null : of(contents.snapshot());
  }

  public static long of(Snapshot snapshot) {
    return NumberUtils.toLong(labelOf(snapshot, ID), snapshot.snapshotId());
  }

  /** The tail less the segments at its end that change no row, and so are no snapshots. */
  public static Tail lastWrite(Tail tail) {
    Tail node = tail;
    while (!node.isEmpty() && node.segment().isEmpty()) {
      node = node.previous();
    }
    return node;
  }

  /** The id of the write before that of {@code snapshot}, which is one of the table's. */
  public static @Nullable Long parentOf(Snapshot snapshot, Table table) {
    if (skipsWrites(snapshot)) {
      long parent = NumberUtils.toLong(labelOf(snapshot, PARENT), NONE);
      return parent == NONE ? null : parent;
    }
    Snapshot parent = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
    return parent == null ? snapshot.parentId() : Long.valueOf(of(parent));
  }

  /**
   * The summary entries of a snapshot that takes the place of a tail. None if that has no write.
   */
  public static Map<String, String> forMoveOf(TableContents contents) {
    Tail written = lastWrite(contents.tail());
    if (written.isEmpty()) {
      return Map.of();
    }
    Long parent = of(new TableContents(contents.snapshot(), written.previous()));
    return Map.of(
        ID,
        Long.toString(written.segment().snapshotId()),
        PARENT,
        Long.toString(Objects.requireNonNullElse(parent, NONE)));
  }

  /** Those of a write that follows a tail which never reaches files, as a truncation does. */
  public static Map<String, String> forWriteAfter(TableContents contents) {
    return Map.of(PARENT, Long.toString(Objects.requireNonNullElse(of(contents), NONE)));
  }

  /** Those of a snapshot that has the rows of this one, and is no write of its own. */
  public static Map<String, String> forFoldOf(Snapshot snapshot) {
    return Map.of(ID, Long.toString(of(snapshot)));
  }

  /** Those of a snapshot that stands for these rows, wherever they were stored. */
  public static Map<String, String> forCopyOf(TableContents contents) {
    Long id = of(contents);
    return id == null ? Map.of() : Map.of(ID, Long.toString(id));
  }

  private static boolean skipsWrites(Snapshot snapshot) {
    return labelOf(snapshot, PARENT) != null;
  }

  private static @Nullable String labelOf(Snapshot snapshot, String key) {
    return snapshot.summary() == null ? null : snapshot.summary().get(key);
  }

  /**
   * Makes the log of snapshots in the metadata's JSON start after the last gap. An engine that
   * travels to an earlier time then fails, where it would have missed the rows of a tail.
   */
  static void startLogAfterGaps(ObjectNode json, TableMetadata metadata) {
    List<HistoryEntry> log = metadata.snapshotLog();
    // The log leaves out the snapshots in the middle of a commit, so it may lack this one.
    long gap =
        metadata.snapshots().stream()
            .filter(SnapshotIds::skipsWrites)
            .mapToLong(Snapshot::sequenceNumber)
            .max()
            .orElse(0);
    int start = log.size() - 1;
    while (start > 0
        && metadata.snapshot(log.get(start - 1).snapshotId()).sequenceNumber() >= gap) {
      start--;
    }
    ArrayNode entries = json.withArrayProperty("snapshot-log");
    for (int i = 0; i < start; i++) {
      entries.remove(0);
    }
  }
}
