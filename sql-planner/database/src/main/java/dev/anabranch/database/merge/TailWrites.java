package dev.anabranch.database.merge;

import dev.anabranch.database.merge.table.WriteSet;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Segments that were appended to a table's tail, and the states before and after them. */
record TailWrites(ContentsPointer from, List<Segment> segments, ContentsPointer to) {
  static boolean isPlain(TableChange change) {
    return change.kind() == TableChange.Kind.APPEND
        || change.kind() == TableChange.Kind.CHANGE
        || change.kind() == TableChange.Kind.COMPUTE;
  }

  /** All the writes between two versions; null if anything but these and rewrites happened. */
  static @Nullable List<TailWrites> between(
      TableEntry before,
      TableEntry after,
      List<TableChange> changes,
      Tables tables,
      VersionStore versions) {
    if (!before.stored(after.handle(), before.loads()).equals(after)) {
      return null;
    }
    boolean rewritten = false;
    List<TableChange> replays = new ArrayList<>();
    for (TableChange change : changes) {
      if (change.table().equals(before.id()) && !isPlain(change) && !change.wasImplied()) {
        switch (change.kind()) {
          case REWRITE -> rewritten = true;
          case REPLAY -> replays.add(change);
          default -> {
            return null;
          }
        }
      }
    }
    TailPointer from = MetadataPointer.tailOf(before);
    TailPointer to = MetadataPointer.tailOf(after);
    // A merge may bring a state whose tail a vacuum has freed, leaving only its flush.
    Flush flush = tables.flushOf(after);
    boolean readable = flush == null || versions.horizon().covers(flush.number());
    if (!rewritten && replays.isEmpty() && from != null && to != null && readable) {
      TailWrites extension = appended(ContentsPointer.of(from), ContentsPointer.of(to), tables);
      if (extension != null) {
        return List.of(extension);
      }
    }
    List<TailWrites> found = new ArrayList<>();
    for (WriteSet.Span span :
        WriteSet.stored(tables.load(before), tables.load(after), changes, versions.horizon())
            .spans()) {
      TailWrites one = appended(span.before().pointer(), span.after().pointer(), tables);
      if (one == null) {
        return null;
      }
      found.add(one);
    }
    return replays.isEmpty() || storesAllOf(replays, found, tables) ? found : null;
  }

  /** The general rebase drops an update to the same values, which must still count as a write. */
  private static boolean storesAllOf(
      List<TableChange> replays, List<TailWrites> stored, Tables tables) {
    long removed = 0;
    for (TableChange replay : replays) {
      TailWrites original = appended(replay.start(), replay.end(), tables);
      if (original == null) {
        return false;
      }
      removed += original.olderRowsRemoved();
    }
    return removed == stored.stream().mapToLong(TailWrites::olderRowsRemoved).sum();
  }

  private long olderRowsRemoved() {
    Map<String, Long> counts = new HashMap<>();
    for (Segment segment : segments) {
      segment
          .removed()
          .forEach((file, rows) -> counts.merge(file, rows.getLongCardinality(), Long::sum));
    }
    segments.forEach(own -> counts.remove(own.location()));
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  private static @Nullable TailWrites appended(
      ContentsPointer from, ContentsPointer to, Tables tables) {
    Tail tail = tables.tails().read(to.tail());
    if (tail.isEmpty()) {
      return null;
    }
    TailPointer start = from.tail();
    boolean whole = from.equals(ContentsPointer.ofSnapshot(tail.base().manifestList()));
    Tail prefix = start != null ? tail.prefix(start) : whole ? Tail.NONE : null;
    return prefix == null ? null : new TailWrites(from, tail.segmentsAfter(prefix), to);
  }
}
