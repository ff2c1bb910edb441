package dev.anabranch.storage.flush;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.delta.Relocation;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.tail.Tail;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.write.WriteResources;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The latest flushes of tails that went on growing meanwhile. The next commit to such a table
 * starts from the new files, and appends what came later:
 *
 * <pre>
 * before   snapshot - s1 - s2 - s3 - s4     s1 and s2 were flushed while s3 was committed
 * after    snapshot'          - s3 - s4     stored by the commit of s4
 * </pre>
 */
final class FinishedFlushes {
  private static final int KEPT = 32;

  private record Finished(MetadataPointer source, int segments, Flush flush) {
    /** The log number in its files' names. The flush that won may be another process's. */
    long began() {
      return WarehouseFiles.beganOf(flush.path()).orElse(0);
    }
  }

  private final List<Finished> finished = new CopyOnWriteArrayList<>();

  void add(TableEntry table, Tail tail, Flush flush) {
    finished.add(0, new Finished((MetadataPointer) table.handle(), tail.size().segments(), flush));
    if (finished.size() > KEPT) {
      finished.remove(KEPT);
    }
  }

  /** Whether a beginning of the table's tail is in files that its next commit will start from. */
  boolean covers(TableEntry table, Tables tables, Horizon horizon) {
    return find(table, tables, horizon) != null;
  }

  private @Nullable Finished find(TableEntry table, Tables tables, Horizon horizon) {
    for (Finished one : finished) {
      if (one.source().path().equals(MetadataPointer.pathOf(table))
          && horizon.covers(one.began())
          && prefixOf(tables.tails().read(MetadataPointer.tailOf(table)), one) != null) {
        return one;
      }
    }
    return null;
  }

  private static @Nullable Tail prefixOf(Tail tail, Finished flush) {
    Tail node = tail;
    while (node.size().segments() > flush.segments()) {
      node = node.previous();
    }
    return !node.isEmpty() && requireNonNull(node.pointer()).equals(flush.source().tail())
        ? node
        : null;
  }

  /** See {@link Flusher#shorten}. */
  CatalogState shorten(
      CatalogState head,
      CatalogState state,
      Tables tables,
      Horizon horizon,
      WriteResources resources) {
    if (finished.isEmpty()) {
      return state;
    }
    CatalogState shorter = state;
    for (Trie.Difference<CatalogEntry> difference : head.diff(state)) {
      if (difference.after() instanceof TableEntry table && hasGrown(table)) {
        Finished flush = find(table, tables, horizon);
        if (flush != null) {
          shorter = startFrom(flush, table, shorter, tables, resources);
        }
      }
    }
    return shorter;
  }

  private static boolean hasGrown(TableEntry table) {
    TailPointer tail = MetadataPointer.tailOf(table);
    return tail != null && tail.unsaved() != null;
  }

  private CatalogState startFrom(
      Finished flush,
      TableEntry entry,
      CatalogState state,
      Tables tables,
      WriteResources resources) {
    try (MemoryBudget memory = resources.memory().child()) {
      VersionedTable written = tables.load(entry, null);
      VersionedTable stored = tables.load(entry, flush.flush());
      Tail prefix = requireNonNull(prefixOf(written.tail(), flush));
      new Relocation(
              resources.read(written, new TableContents(written.currentSnapshot(), prefix)),
              resources.read(stored),
              memory)
          .ofSegments(written.tail().segmentsAfter(prefix))
          .forEach(stored::append);
      TableChange rewrite =
          TableChange.between(
              entry.id(), TableChange.Kind.REWRITE, written.pointer(), stored.pointer());
      return state.with(stored.save()).recording(List.of(rewrite)).begunBy(flush.began());
    } catch (AnabranchException e) {
      // The commit is just as right with the longer tail, which will be flushed again.
      Cancellation.current().check();
      finished.remove(flush);
      return state;
    }
  }
}
