package dev.anabranch.database.rowlock;

import dev.anabranch.compiler.syntax.LockMode;
import dev.anabranch.compiler.syntax.Locking;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.lock.LockRequest;
import dev.anabranch.database.lock.Lockable;
import dev.anabranch.database.lock.LockedRead;
import dev.anabranch.database.lock.SessionLocks;
import dev.anabranch.database.modify.direct.LookupKey;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.TransactionWrites;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.write.TableWrite;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table that a locking clause has claimed. Those locked for an update are then
 * rewritten as they are, so that every commit, of any process, takes them for written.
 */
public final class LockedRows {
  private final Revision branch;
  private final TableEntry entry;
  private final LockMode mode;
  private final Locking.Wait waiting;
  private final SessionLocks locks;
  private final int room;
  private final RowIdentity identity;
  private final Set<Long> hashes = new HashSet<>();

  /** For each column of the identity, the values to prune by; null if it has others. */
  private final List<@Nullable Set<Object>> values = new ArrayList<>();

  public LockedRows(
      Revision branch, TableEntry entry, LockMode mode, Locking.Wait waiting, SessionLocks locks) {
    this.branch = branch;
    this.entry = entry;
    this.mode = mode;
    this.waiting = waiting;
    this.locks = locks;
    this.room = locks.room();
    VersionedTable table = branch.catalog().load(entry);
    this.identity = RowIdentity.of(table);
    for (int position : identity.positions()) {
      DataType type = table.columns().get(position).type();
      values.add(
          LookupKey.supports(type) && type.kind().family() != TypeFamily.BINARY
              ? new HashSet<>()
              : null);
    }
  }

  public boolean[] areFree(Batch keys) {
    Lockable table = Lockable.of(branch.name(), entry);
    boolean[] free = new boolean[keys.size()];
    for (int row = 0; row < free.length; row++) {
      free[row] =
          locks.isFree(
              new LockRequest(
                  table.withRow(Lockable.hash(keys.columns(), identity.fieldIds(), row)), mode));
    }
    return free;
  }

  public void claim(Batch keys) {
    for (int row = 0; row < keys.size() && hashes.size() <= room; row++) {
      hashes.add(Lockable.hash(keys.columns(), identity.fieldIds(), row));
      for (int column = 0; column < values.size(); column++) {
        Set<Object> known = values.get(column);
        Object value = known == null ? null : Values.get(keys.column(column), row);
        if (known != null && value != null) {
          known.add(value);
        } else {
          values.set(column, null);
        }
      }
    }
  }

  /** Call it when the statement has run. */
  public void lock(TransactionWrites transaction, WriteResources resources) {
    Revision latest = transaction.latest(branch);
    boolean exclusive = mode.conflictsWith(mode);
    Locking.Wait forTable = waiting == Locking.Wait.NOWAIT ? waiting : Locking.Wait.WAIT;
    if (hashes.size() > room) {
      lockTable(
          transaction, latest, entry, exclusive ? LockMode.EXCLUSIVE : LockMode.SHARE, forTable);
      return;
    }
    Lockable table = Lockable.of(branch.name(), entry);
    List<LockRequest> requests =
        new ArrayList<>(List.of(new LockRequest(table, LockMode.ROW_SHARE, forTable)));
    hashes.forEach(hash -> requests.add(new LockRequest(table.withRow(hash), mode, waiting)));
    if (!hashes.isEmpty()) {
      transaction.lock(
          latest,
          exclusive ? rewritten(latest, resources) : latest.state(),
          requests,
          exclusive
              ? List.of()
              : List.of(new LockedRead(entry, hashes, mode == LockMode.FOR_KEY_SHARE)));
    }
  }

  /** A mode that keeps writers out holds against other processes too, at the commit. */
  public static void lockTable(
      TransactionWrites transaction,
      Revision branch,
      TableEntry entry,
      LockMode mode,
      Locking.Wait waiting) {
    boolean stopsWriters = mode.conflictsWith(LockMode.ROW_EXCLUSIVE);
    CatalogState state = branch.state();
    if (stopsWriters && mode.conflictsWith(mode)) {
      VersionedTable table = branch.catalog().load(state.sameTable(entry).orElseThrow());
      table.touch();
      state = table.saveTo(state);
    }
    transaction.lock(
        branch,
        state,
        List.of(new LockRequest(Lockable.of(branch.name(), entry), mode, waiting)),
        stopsWriters ? List.of(new LockedRead(entry, null, false)) : List.of());
  }

  private CatalogState rewritten(Revision latest, WriteResources resources) {
    VersionedTable table = latest.catalog().load(latest.state().sameTable(entry).orElseThrow());
    int width = table.columns().size();
    List<Integer> fields =
        IntStream.range(0, width + TableSource.HIDDEN_FIELDS.size()).boxed().toList();
    try (TableWrite write = new TableWrite(table, SortOrder.unsorted(), resources)) {
      try (RowSink.Writer writer = write.rows().newWriter()) {
        TableRows.forEach(
            resources.read(table),
            fields,
            pruning(),
            resources.memory(),
            batch -> {
              int[] rows =
                  IntStream.range(0, batch.size())
                      .filter(row -> hashes.contains(identity.hash(batch, row)))
                      .toArray();
              if (rows.length > 0) {
                Vector[] found =
                    Stream.of(batch.columns())
                        .map(column -> new Vector(column.type()))
                        .toArray(Vector[]::new);
                Batches.append(batch.columns(), rows, rows.length, found);
                write.deletedRows().add(found[width], found[width + 1], rows.length, rows);
                writer.write(new Batch(Arrays.copyOf(found, width), rows.length));
              }
            });
        writer.finish();
      }
      write.commit();
      write.keep();
    }
    return table.saveTo(latest.state());
  }

  private Pruning pruning() {
    List<Pruning> tests = new ArrayList<>();
    for (int column = 0; column < values.size(); column++) {
      Set<Object> known = values.get(column);
      if (known != null) {
        tests.add(new Pruning.In(identity.positions().get(column), List.copyOf(known)));
      }
    }
    return new Pruning.And(tests);
  }
}
