package dev.anabranch.storage.remote;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.erasure.ErasureScreen;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.SnapshotIds;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.version.ErasureLog;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

/** Decides how each state of a table will be stored in the target, and what that takes. */
final class StatePlanner {
  /** The target's note of a flush is to become {@code after}, if it is absent or {@code before}. */
  private record Note(@Nullable Flush before, @Nullable Flush after) {}

  /** Stands for the number of the record that will hold a note. */
  private static final long WHEN_IT_LANDS = Long.MAX_VALUE;

  private final TransferContext context;
  private final Warehouse source;
  private final Warehouse target;
  private final Cargo cargo;
  private final Cargo held = new Cargo();
  private final Cargo confined = new Cargo();
  private final MetadataCache sourceManifests = new MetadataCache("manifests");
  private final MetadataCache targetManifests = new MetadataCache("manifests");
  private final Set<TableHandle> settled = new HashSet<>();
  private final Map<MetadataPointer, Note> notes = new HashMap<>();

  StatePlanner(TransferContext context, Cargo cargo) {
    this.context = context;
    this.source = context.source();
    this.target = context.target();
    this.cargo = cargo;
  }

  private TableWalk walkSource() {
    return new TableWalk(source, context.outsideFiles(), sourceManifests, List.of(cargo, held));
  }

  /** Takes note of a state that is planned already, or is in a commit that the target retains. */
  void rely(TableEntry entry) {
    if (settled.add(entry.handle())) {
      try {
        // Only this form is sure to last as long as the commit.
        TableWalk walk =
            new TableWalk(target, context.outsideFiles(), targetManifests, List.of(held));
        walk.addOutline(entry, target.tables().flushOf(entry));
        held.addAll(walk.found());
      } catch (TableWalk.OutsideFile e) {
        // A registered table. What follows it is checked in full.
      }
    }
  }

  /** Whether the source's form of the state can be read without leaving that warehouse. */
  boolean isConfined(TableEntry entry) {
    try {
      TableWalk walk =
          new TableWalk(source, context.outsideFiles(), sourceManifests, List.of(confined));
      walk.addForm(entry, source.tables().flushOf(entry));
      confined.addAll(walk.found());
      return true;
    } catch (TableWalk.OutsideFile e) {
      return false;
    }
  }

  /** Takes note of the states that are not to be copied as the source has them. */
  void follow(ErasureScreen screen) {
    screen.held().forEach(this::rely);
    for (TableEntry entry : screen.purged()) {
      settled.add(entry.handle());
      notes.put((MetadataPointer) entry.handle(), new Note(target.tables().flushOf(entry), null));
    }
    for (DataFile file : screen.reusedFiles()) {
      cargo.add(
          new Cargo.Stored(
              source,
              source.tables().io().keyOf(file.location()),
              file.fileSizeInBytes(),
              file.format() == FileFormat.PARQUET));
    }
  }

  /** Takes the metadata files in which the screen has stored its states. */
  void note(List<TableEntry> entries, List<String> paths) {
    for (int i = 0; i < entries.size(); i++) {
      Flush after = new Flush(Commit.RECEIVED, paths.get(i));
      notes.computeIfPresent(
          (MetadataPointer) entries.get(i).handle(),
          (handle, note) -> new Note(note.before(), after));
    }
  }

  /** Fills the caches from a remote source. Many threads may call it while nothing else runs. */
  void prefetch(TableEntry entry) {
    try {
      sourceForms(entry, source.tables().flushOf(entry));
    } catch (AnabranchException | TableWalk.OutsideFile e) {
      // Planning meets it again.
    }
  }

  /** Returns whether the state is to be copied from the source. */
  boolean plan(TableEntry entry) {
    if (settled.contains(entry.handle())) {
      return false;
    }
    MetadataPointer handle = (MetadataPointer) entry.handle();
    Flush theirs = source.tables().flushOf(entry);
    Flush ours = target.tables().flushOf(entry);
    // A remote's note must not give other rows to a state that commits here already have.
    boolean mayBeHere =
        ours != null || (theirs != null && (handle.tail() == null || !context.isPush()));
    Cargo own = mayBeHere ? ownForms(entry, ours) : null;
    cargo.addAll(own != null ? own : sourceForms(entry, theirs));
    Flush after = own != null ? ours : theirs == null ? null : copyOf(theirs);
    if (ours != null || after != null) {
      notes.put(handle, new Note(ours, after));
    }
    settled.add(handle);
    return own == null;
  }

  private Flush copyOf(Flush flush) {
    boolean asWritten = source.versions().horizon().covers(flush.number());
    return new Flush(asWritten ? WHEN_IT_LANDS : Commit.RECEIVED, flush.path());
  }

  private Cargo sourceForms(TableEntry entry, @Nullable Flush flush) {
    return forms(walkSource(), entry, flush, source);
  }

  private static Cargo forms(
      TableWalk walk, TableEntry entry, @Nullable Flush flush, Warehouse holder) {
    if (flush != null) {
      walk.addForm(entry, flush);
    }
    if (flush == null || holder.versions().horizon().covers(flush.number())) {
      walk.addForm(entry, null);
    }
    return walk.found();
  }

  /** Null unless the target can read the state as it is. A vacuum may have left part of it. */
  private @Nullable Cargo ownForms(TableEntry entry, @Nullable Flush flush) {
    String path = flush == null ? MetadataPointer.pathOf(entry) : flush.path();
    try {
      if (!isInTarget(TableWalk.requireKey(path, target))) {
        return null;
      }
      Cargo own =
          forms(
              new TableWalk(target, context.outsideFiles(), targetManifests, List.of(cargo, held)),
              entry,
              flush,
              target);
      own.objects().forEach(Cargo.Packed::read);
      List<String> keys = own.files().stream().map(Cargo.Stored::key).toList();
      return IoPool.readAll(target.isRemote(), keys, this::isInTarget).contains(false) ? null : own;
    } catch (TableWalk.OutsideFile e) {
      return null;
    } catch (AnabranchException e) {
      if (e.state() != SqlState.MISSING_FILE) {
        throw e;
      }
      return null;
    }
  }

  private boolean isInTarget(String key) {
    return target.store().size(key).isPresent();
  }

  /**
   * Adds the states that a commit went through on its way from {@code parent}'s. Returns false if
   * the source no longer has them all.
   */
  boolean planWrites(Commit commit, CatalogState parent, CatalogState state) {
    Tables tables = source.tables();
    TableWalk walk = walkSource();
    try {
      for (Trie.Difference<CatalogEntry> difference : parent.diff(state)) {
        if (difference.after() instanceof TableEntry entry) {
          Flush flush = tables.flushOf(entry);
          // As written, it lists more of the older snapshots than any flush of it does.
          VersionedTable table =
              tables.load(
                  entry,
                  flush != null && source.versions().horizon().covers(flush.number())
                      ? null
                      : flush);
          TableEntry old = parent.sameTable(entry).orElse(null);
          walk.addSnapshotsAfter(
              table,
              old == null ? null : SnapshotIds.of(tables.load(old).contents()),
              old != null && MetadataPointer.tailOf(old) != null && commit.parents().size() == 1);
          for (TableChange change : commit.changes()) {
            if (change.table().equals(entry.id())) {
              walk.addContents(table, change.start());
              walk.addContents(table, change.end());
            }
          }
        }
      }
    } catch (TableWalk.OutsideFile e) {
      return false;
    } catch (AnabranchException e) {
      if (e.state() != SqlState.MISSING_FILE) {
        throw e;
      }
      return false;
    }
    cargo.addAll(walk.found());
    return true;
  }

  /** The log's keys of the flushes that the transfer needs. */
  List<String> flushKeys() {
    return notes.keySet().stream().map(Flush::keyOf).toList();
  }

  /** Their new values, for the record after {@code state}. */
  Map<String, @Nullable String> flushValues(LogState state) {
    Map<String, @Nullable String> values = new HashMap<>();
    notes.forEach(
        (handle, note) -> {
          String key = Flush.keyOf(handle);
          Flush now = state.values().get(key).map(Flush::parse).orElse(null);
          Flush after = note.after();
          if (now == null || now.equals(note.before())) {
            values.put(
                key,
                after == null
                    ? null
                    : new Flush(Math.min(after.number(), state.number() + 1), after.path())
                        .value());
          }
          if (handle.tail() == null && state.values().get(ErasureLog.KEY).isEmpty()) {
            values.put(ErasureLog.KEY, ErasureLog.ELSEWHERE);
          }
        });
    return values;
  }
}
