package dev.anabranch.database.rowlock;

import dev.anabranch.compiler.syntax.LockMode;
import dev.anabranch.database.constraint.ComputedKey;
import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.lock.LockRequest;
import dev.anabranch.database.lock.Lockable;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.database.merge.table.WrittenRows;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The locks that some writes need, as PostgreSQL would take them. They are read off the rows that
 * were written, so every kind of statement gets them.
 *
 * <pre>
 * a row that is replaced or removed      FOR NO KEY UPDATE
 * a value that a unique key gains/loses  FOR UPDATE
 * a value that a foreign key gains       FOR KEY SHARE, on the parent's key
 * </pre>
 */
public final class WriteLocks {
  private final String branch;
  private final StateChange change;
  private final List<LockRequest> requests = new ArrayList<>();
  private final int room;
  private final EvaluationContext evaluation;

  private WriteLocks(String branch, StateChange change, int room, EvaluationContext evaluation) {
    this.branch = branch;
    this.change = change;
    this.room = room;
    this.evaluation = evaluation;
  }

  /** {@code room} is how many rows may be locked one by one. */
  public static List<LockRequest> of(
      String branch, StateChange change, int room, EvaluationContext evaluation) {
    WriteLocks locks = new WriteLocks(branch, change, room, evaluation);
    for (Trie.Difference<CatalogEntry> difference : change.differences()) {
      if (difference.before() instanceof TableEntry old) {
        if (difference.after() instanceof TableEntry table && !locks.replacesWhole(old, table)) {
          locks.addRows(change.load(table));
        } else {
          locks.requests.add(new LockRequest(Lockable.of(branch, old), LockMode.ACCESS_EXCLUSIVE));
        }
      }
    }
    return locks.requests;
  }

  /** Whether it would conflict with any other write to the table. */
  private boolean replacesWhole(TableEntry old, TableEntry table) {
    for (TableChange recorded : change.recorded()) {
      if (recorded.table().equals(old.id()) && recorded.isExclusive()) {
        return true;
      }
    }
    if (!old.id().equals(table.id()) || !old.definition().equals(table.definition())) {
      return true;
    }
    // A second change of the same kind is not recorded again.
    VersionedTable before = change.load(old);
    VersionedTable after = change.load(table);
    return before.schema() != after.schema() && !TableVersions.sameDefinition(before, after);
  }

  private void addRows(VersionedTable table) {
    WrittenRows rows = change.writtenIn(table).orElseThrow();
    Lockable whole = Lockable.of(branch, table.entry());
    if (rows.count() > room) {
      // Appends seldom meet, and a commit finds out if they did.
      requests.add(
          new LockRequest(
              whole, rows.removed().isEmpty() ? LockMode.ROW_EXCLUSIVE : LockMode.EXCLUSIVE));
      return;
    } else if (rows.count() == 0) {
      return;
    }
    requests.add(new LockRequest(whole, LockMode.ROW_EXCLUSIVE));
    List<Tally> all = new ArrayList<>();
    List<Integer> identity = RowIdentity.of(table).fieldIds();
    all.add(new Tally(whole, LockMode.FOR_NO_KEY_UPDATE, Wanted.REMOVED, identity, identity));
    for (Constraint key : table.definition().uniqueKeys()) {
      all.add(
          new Tally(whole, LockMode.FOR_UPDATE, Wanted.CHANGED, key.fieldIds(), key.fieldIds()));
    }
    for (Constraint.ForeignKey key : table.definition().foreignKeys()) {
      if (key.rules().enforced() && !rows.added().isEmpty()) {
        Reference.of(key, table, change.after(), change::load)
            .ifPresent(
                reference ->
                    all.add(
                        new Tally(
                            Lockable.of(branch, reference.parent().entry()),
                            LockMode.FOR_KEY_SHARE,
                            Wanted.GAINED,
                            key.fieldIds(),
                            reference.parentFieldIds())));
      }
    }
    Set<Integer> needed = new LinkedHashSet<>();
    all.forEach(values -> needed.addAll(values.fieldIds));
    List<Integer> read = List.copyOf(needed);
    rows.forEach(
        rows.positions(read),
        change.resources().memory(),
        (batch, sign) -> all.forEach(values -> values.add(batch, read, sign)));
    all.forEach(Tally::request);
    if (!table.definition().computedKeys().isEmpty()) {
      TableRules.of(table, evaluation).computedKeys().forEach(key -> addComputed(key, whole, rows));
    }
  }

  private void addComputed(ComputedKey key, Lockable table, WrittenRows rows) {
    Map<Long, Integer> counts = new HashMap<>();
    rows.forEach(
        key.read(),
        change.resources().memory(),
        (batch, sign) -> {
          Vector values = key.values(batch, evaluation);
          Vector[] parts = new Vector[values.type().fields().size()];
          Arrays.setAll(parts, values::child);
          // The parts are no fields, so the index's name sets them apart from other keys' values.
          List<Integer> ids =
              IntStream.range(0, parts.length)
                  .mapToObj(part -> key.name().hashCode() + part)
                  .toList();
          for (int row = 0; row < batch.size(); row++) {
            if (!values.isNull(row)) {
              counts.merge(Lockable.hash(parts, ids, row), sign, Integer::sum);
            }
          }
        });
    counts.values().removeIf(count -> count == 0);
    counts
        .keySet()
        .forEach(hash -> requests.add(new LockRequest(table.withRow(hash), LockMode.FOR_UPDATE)));
  }

  private enum Wanted {
    REMOVED,
    CHANGED,
    GAINED
  }

  /**
   * The values that the written rows have in some columns, and by how much their numbers changed.
   */
  private final class Tally {
    private final Lockable table;
    private final LockMode mode;
    private final Wanted wanted;
    private final List<Integer> fieldIds;
    private final List<Integer> lockedAs;
    private final Map<Long, Integer> counts = new HashMap<>();

    Tally(
        Lockable table,
        LockMode mode,
        Wanted wanted,
        List<Integer> fieldIds,
        List<Integer> lockedAs) {
      this.table = table;
      this.mode = mode;
      this.wanted = wanted;
      this.fieldIds = fieldIds;
      this.lockedAs = lockedAs;
    }

    void add(Batch batch, List<Integer> read, int sign) {
      if (wanted == Wanted.REMOVED && sign > 0) {
        return;
      }
      Vector[] columns = new Vector[fieldIds.size()];
      Arrays.setAll(columns, i -> batch.column(read.indexOf(fieldIds.get(i))));
      for (int row = 0; row < batch.size(); row++) {
        boolean complete = true;
        for (Vector column : columns) {
          complete &= !column.isNull(row);
        }
        if (complete || wanted == Wanted.REMOVED) {
          counts.merge(Lockable.hash(columns, lockedAs, row), sign, Integer::sum);
        }
      }
    }

    void request() {
      counts.values().removeIf(count -> wanted == Wanted.GAINED ? count <= 0 : count == 0);
      if (wanted == Wanted.GAINED && !counts.isEmpty()) {
        requests.add(new LockRequest(table, LockMode.ROW_SHARE));
      }
      counts.keySet().forEach(hash -> requests.add(new LockRequest(table.withRow(hash), mode)));
    }
  }
}
