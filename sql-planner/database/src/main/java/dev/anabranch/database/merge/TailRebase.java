package dev.anabranch.database.merge;

import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.Relocation;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.tail.RunIndex;
import dev.anabranch.storage.tail.Segment;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The {@link Rebase} of small writes over small writes, which runs no query. If no concurrent
 * segment removes a row that the transaction removes, or adds a key that it adds, the transaction's
 * segments are simply appended to the head's tail:
 *
 * <pre>
 * snapshot - s1 - s2 - s3          the head
 *              \
 *               mine     becomes   snapshot - s1 - s2 - s3 - mine
 * </pre>
 *
 * <p>Where a flush came between, the rows that it removes are first found again in the new files.
 * Whatever else has happened, this gives up, and leaves the table to the general rebase.
 */
public final class TailRebase {
  /**
   * What came of it. With neither part, it cannot tell.
   *
   * @param table the head's table with the transaction's writes
   * @param contested a row that both have removed, in the columns of the head's table
   */
  record Outcome(@Nullable TableEntry table, @Nullable Supplier<RowSource> contested) {
    static final Outcome UNKNOWN = new Outcome(null, null);
  }

  private final VersionStore versions;
  private final Tables tables;
  private final WriteResources resources;
  private final Commit base;
  private final Commit head;
  private @Nullable List<Commit> concurrent;

  /** For a transaction that began at {@code base}. Reads nothing yet. */
  public TailRebase(
      VersionStore versions, Tables tables, WriteResources resources, Commit base, Commit head) {
    this.versions = versions;
    this.tables = tables;
    this.resources = resources;
    this.base = base;
    this.head = head;
  }

  /**
   * Rebases one table.
   *
   * @param was the table at the transaction's start
   * @param changes what the transaction did, to any table
   */
  Outcome of(TableEntry was, TableEntry ours, List<TableChange> changes) {
    for (TableChange change : changes) {
      if (change.table().equals(was.id())
          && !(TailWrites.isPlain(change) && change.matchedOn() == null)) {
        return Outcome.UNKNOWN;
      }
    }
    List<TailWrites> own =
        tables.keepsTails() && keepsMetadata(was, ours)
            ? TailWrites.between(was, ours, List.of(), tables, versions)
            : null;
    if (own == null || own.size() != 1 || concurrent().isEmpty()) {
      return Outcome.UNKNOWN;
    }
    // Another warehouse may have erased rows between a commit and its parent.
    if (concurrent().stream().anyMatch(commit -> commit.began() == Commit.RECEIVED)) {
      return Outcome.UNKNOWN;
    }
    List<TailWrites> others = new ArrayList<>();
    TableEntry before = was;
    for (Commit commit : stepsOf(was)) {
      if (!(versions.stateOf(commit).entry(was.key()).orElse(null) instanceof TableEntry after)) {
        return Outcome.UNKNOWN;
      }
      List<TailWrites> step =
          after.equals(before)
              ? List.of()
              : TailWrites.between(before, after, commit.changes(), tables, versions);
      if (step == null) {
        return Outcome.UNKNOWN;
      }
      others.addAll(step);
      before = after;
    }
    VersionedTable target = tables.load(before);
    boolean sameDefinition =
        MetadataPointer.pathOf(was).equals(MetadataPointer.pathOf(before))
            || TableVersions.sameDefinition(tables.load(was), target);
    return sameDefinition && target.buffersRows()
        ? new Replay(target, own.get(0)).over(others)
        : Outcome.UNKNOWN;
  }

  /** The concurrent commits, or just the head if they only appended to the table's tail. */
  private List<Commit> stepsOf(TableEntry was) {
    for (Commit commit : concurrent()) {
      for (TableChange change : commit.changes()) {
        if (!TailWrites.isPlain(change) && change.table().equals(was.id())) {
          return concurrent();
        }
      }
    }
    TailPointer start = MetadataPointer.tailOf(was);
    boolean extended =
        start != null
            && versions.stateOf(head).entry(was.key()).orElse(null) instanceof TableEntry now
            && MetadataPointer.pathOf(now).equals(MetadataPointer.pathOf(was))
            && tables.flushOf(now) == null
            && tables.tails().read(MetadataPointer.tailOf(now)).prefix(start) != null;
    return extended ? List.of(head) : concurrent();
  }

  /** Whether the transaction wrote no metadata file of its own. */
  private boolean keepsMetadata(TableEntry was, TableEntry ours) {
    String path = MetadataPointer.pathOf(ours);
    if (path.equals(MetadataPointer.pathOf(was))) {
      return true;
    }
    Flush flush = tables.flushOf(was);
    return flush != null && flush.path().equals(path);
  }

  /** Oldest first; none if the head does not descend from the base by first parents. */
  private List<Commit> concurrent() {
    if (concurrent == null) {
      List<Commit> commits = new ArrayList<>();
      Commit commit = head;
      for (;
          commit.generation() > base.generation();
          commit = versions.commitOf(commit.parents().get(0))) {
        commits.add(commit);
      }
      Collections.reverse(commits);
      concurrent = commit.equals(base) ? commits : List.of();
    }
    return concurrent;
  }

  /** The transaction's segments on their way past those of the others. */
  private final class Replay {
    private final VersionedTable target;
    private final List<int[]> keys = new ArrayList<>();
    private final Set<Long> myKeys = new HashSet<>();
    private List<Segment> mine;

    /** The state by whose places {@link #mine} names the rows that it removes. */
    private ContentsPointer at;

    Replay(VersionedTable target, TailWrites own) {
      this.target = target;
      this.mine = own.segments();
      this.at = own.from();
      for (UniqueKey key : UniqueKey.allOf(target)) {
        keys.add(key.positions().stream().mapToInt(Integer::intValue).toArray());
      }
      for (Segment segment : mine) {
        for (int key = 0; key < keys.size(); key++) {
          for (int row = 0; row < segment.rows().size(); row++) {
            myKeys.add(RunIndex.hash(segment.rows(), keys.get(key), row) + key);
          }
        }
      }
    }

    Outcome over(List<TailWrites> others) {
      boolean sharesKey = false;
      for (TailWrites writes : others) {
        moveTo(writes.from());
        for (Segment theirs : writes.segments()) {
          Supplier<RowSource> contested = commonRow(theirs, writes.to());
          if (contested != null) {
            return new Outcome(null, contested);
          }
          sharesKey =
              sharesKey
                  || mayShareKey(theirs)
                  || (theirs.rows().size() > 0 && !target.definition().computedKeys().isEmpty());
        }
        at = writes.to();
      }
      if (sharesKey) {
        // The general rebase knows whether that row is still there, and which rule it breaks.
        return Outcome.UNKNOWN;
      }
      moveTo(target.pointer());
      mine.forEach(target::append);
      return new Outcome(target.save(), null);
    }

    private boolean mayShareKey(Segment theirs) {
      for (int key = 0; key < keys.size() && !myKeys.isEmpty(); key++) {
        for (int row = 0; row < theirs.rows().size(); row++) {
          if (myKeys.contains(RunIndex.hash(theirs.rows(), keys.get(key), row) + key)
              && !hasNull(theirs, keys.get(key), row)) {
            return true;
          }
        }
      }
      return false;
    }

    /** {@code state} has the same rows as the one that {@link #mine} goes by, perhaps elsewhere. */
    private void moveTo(ContentsPointer state) {
      if (!state.equals(at) && mine.stream().anyMatch(segment -> !segment.removed().isEmpty())) {
        mine = new Relocation(read(at), read(state), resources.memory()).ofSegments(mine);
      }
      at = state;
    }

    private TableSource read(ContentsPointer state) {
      return resources.read(target, target.contentsAt(state));
    }

    private @Nullable Supplier<RowSource> commonRow(Segment theirs, ContentsPointer state) {
      for (Segment segment : mine) {
        for (Map.Entry<String, RoaringBitmap> removed : segment.removed().entrySet()) {
          RoaringBitmap other = theirs.removed().get(removed.getKey());
          if (other != null && RoaringBitmap.intersects(removed.getValue(), other)) {
            return () -> {
              TableSource source = read(state);
              return source.only(
                  target.name(),
                  List.of(
                      new TableSource.FileRows(
                          source.filesAt(Set.of(removed.getKey())).get(0).file(),
                          RoaringBitmap.and(removed.getValue(), other))));
            };
          }
        }
      }
      return null;
    }
  }

  private static boolean hasNull(Segment segment, int[] key, int row) {
    for (int column : key) {
      if (segment.rows().column(column).isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
