package dev.anabranch.storage.flush;

import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.version.Horizon;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The log's list of a table's latest flushes, by the segment in which each ended. A tail may grow
 * while it is flushed, and its next flush then starts from the last one's files:
 *
 * <pre>
 * commits     A - s1 - s2 - s3 - s4
 * flushes     A ------ F ------- G      and not A - G
 * </pre>
 *
 * <p>A stream that has read F can go on only to a snapshot that descends from F.
 */
final class RecentFlushes {
  private static final int KEPT = 16;

  /** A beginning of a tail, and the files that hold the same rows. */
  record Prefix(Tail tail, Flush flush) {
    long began() {
      return WarehouseFiles.beganOf(flush.path()).orElse(0);
    }
  }

  private RecentFlushes() {}

  private static String keyOf(TableEntry table) {
    return "#flushed/" + table.id();
  }

  /** Each is a segment's snapshot id, a colon, and the hash in the flush's key. Newest first. */
  private static List<String> in(LogState state, TableEntry table) {
    return state
        .values()
        .get(keyOf(table))
        .map(value -> List.of(value.split(" ")))
        .orElse(List.of());
  }

  /** The longest flushed beginning whose files are safe from the vacuums so far. */
  static @Nullable Prefix of(Tail tail, TableEntry table, LogState state) {
    Map<Long, String> hashes = new HashMap<>();
    for (String one : in(state, table)) {
      int colon = one.indexOf(':');
      hashes.put(Long.parseLong(one, 0, colon, 10), one.substring(colon + 1));
    }
    for (Tail node = tail; !hashes.isEmpty() && !node.isEmpty(); node = node.previous()) {
      String hash = hashes.get(node.segment().snapshotId());
      String note = hash == null ? null : state.values().get(Flush.KEYS + hash).orElse(null);
      if (note != null) {
        Prefix prefix = new Prefix(node, Flush.parse(note));
        return Horizon.in(state).covers(prefix.began()) ? prefix : null;
      }
    }
    return null;
  }

  /** Adds the flush of this state, whose tail it is, to the list. */
  static LogRecord.Update adding(Tail tail, TableEntry table, LogState state) {
    String hash = Flush.keyOf((MetadataPointer) table.handle()).substring(Flush.KEYS.length());
    String list =
        Stream.concat(
                Stream.of(tail.segment().snapshotId() + ":" + hash), in(state, table).stream())
            .limit(KEPT)
            .collect(Collectors.joining(" "));
    return new LogRecord.Update(
        "flush", keyOf(table), state.values().get(keyOf(table)).orElse(null), list);
  }
}
