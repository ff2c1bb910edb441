package dev.anabranch.database.modify;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.constraint.ComputedKey;
import dev.anabranch.database.constraint.Identities;
import dev.anabranch.database.constraint.KeyCheck;
import dev.anabranch.database.constraint.TableConstraints;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.context.RowWatch;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.TableSource.FileRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.write.PendingDeletes;
import dev.anabranch.storage.write.Rewrites;
import dev.anabranch.storage.write.TableWrite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One statement's change to one table: runs its plans, applies what they give, and then checks the
 * unique keys.
 */
public final class TableEdit implements AutoCloseable {
  private static final int MAX_GENERATED_KEYS = 2_000_000;

  private final TargetTable target;
  private final VersionedTable table;
  private final QueryContext context;
  private final TableConstraints constraints;
  private final boolean sorted;
  private final TableWrite write;
  private final Consumer<Batch> check;
  private final CapturedRows newRows;
  private final CapturedRows generatedKeys;
  private final RowWatch watch;

  /** All the new rows, if they were given at once and are few. */
  private @Nullable BatchSource held;

  /** The positions of the columns that it may have given new values, if that is known. */
  private @Nullable List<Integer> changed;

  TableEdit(TargetTable target) {
    this(target, true);
  }

  /** The new files are marked with the table's sort order only if {@code sorted}. */
  public TableEdit(TargetTable target, boolean sorted) {
    this.target = target;
    this.sorted = sorted;
    this.table = target.table();
    this.context = target.context();
    this.constraints = new TableConstraints(table, target.rules(), context);
    this.watch = context.watchOf(table);
    if (watch.partition() != null) {
      constraints.requireWithin(watch.partition());
    }
    this.check = constraints.rowCheck();
    this.write =
        WritePlans.open(table, sorted ? Rewrites.orderOf(table) : SortOrder.unsorted(), context);
    this.newRows =
        new CapturedRows(
            target.rules().keys().isEmpty() && target.rules().computedKeys().isEmpty()
                ? List.of()
                : target.rules().positions(),
            KeyCheck.MAX_LISTED_KEYS);

    this.generatedKeys = new CapturedRows(watch.keyColumns(), MAX_GENERATED_KEYS);
  }

  TargetTable target() {
    return target;
  }

  /** Takes rows that it has {@linkplain #admit admitted} and {@linkplain #noteWritten noted}. */
  RowSink rows() {
    return write.rows();
  }

  public PendingDeletes deletedRows() {
    return write.deletedRows();
  }

  RowWatch.@Nullable Replacements replacements() {
    return watch.replacements();
  }

  TableConstraints constraints() {
    return constraints;
  }

  /** Returns how many rows it touched. */
  long apply(RowChanges changes, boolean inOrder) {
    return new PlannedChange(changes, inOrder, sorted, target).applyTo(this);
  }

  /**
   * Completes and checks new rows, on any thread, and shows them to those who asked.
   *
   * @param generated the positions of the identity columns in which a null stands for a new value
   */
  public Batch admit(Batch rows, Set<Integer> generated) {
    Batch numbered = Identities.fill(rows, generated, table, context.evaluation().session());
    Batch complete = target.rules().generated().compute(numbered, context.evaluation());
    check.accept(complete);
    generatedKeys.add(complete);
    if (watch.keysRequired() && generatedKeys.batches().isEmpty()) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A statement can return at most %,d generated keys. Split it, or do not ask for them.",
          MAX_GENERATED_KEYS);
    }
    target.returnRows(complete);
    return complete;
  }

  /** Remembers rows for the check of their keys. */
  void noteWritten(Batch rows) {
    newRows.add(rows);
  }

  /** Writes flat rows that it has admitted, which must not change afterwards. */
  public void write(List<Batch> batches) {
    if (batches.isEmpty()) {
      return;
    }
    BatchSource all = new BatchSource("new rows", target.rules().columns(), batches);
    held = all.estimatedRows() <= KeyCheck.MAX_LISTED_KEYS ? all : null;
    if (held == null) {
      batches.forEach(this::noteWritten);
    }
    if (sorted && table.sortOrder().isSorted() && all.estimatedRows() > 1) {
      WritePlans.run(WritePlans.sorted(TableRows.scan(table, all), table), rows(), true, context);
      return;
    }
    try (RowSink.Writer writer = rows().newWriter()) {
      for (Batch batch : batches) {
        context.evaluation().cancellation().check();
        writer.write(batch);
      }
      writer.finish();
    }
  }

  /** Removes every row without reading it. */
  void removeAll() {
    write.removeAll();
  }

  /** Ends a change that wrote no row. */
  void commit() {
    write.commit();
    write.keep();
  }

  /** Ends a change that applied {@code changes} to {@code count} rows. */
  Result commit(RowChanges changes, long count) {
    List<UniqueKey> assigned = new ArrayList<>(target.rules().keys());
    List<Integer> generated =
        changes.onlyDeletes() ? List.of() : target.rules().generated().positions();
    assigned.removeIf(
        key ->
            Collections.disjoint(key.positions(), changes.assigned())
                && Collections.disjoint(key.positions(), generated));
    changesOnly(changes.assigned());
    return commit(assigned, changes.onRepeat(), changes.matchedOn(), count);
  }

  /** Says that no other columns get new values. */
  public void changesOnly(Collection<Integer> positions) {
    changed =
        Stream.concat(positions.stream(), target.rules().generated().positions().stream()).toList();
  }

  /** Ends a change to {@code count} rows, which may have made duplicates of these keys only. */
  public Result commit(List<UniqueKey> keys, RowChanges.OnRepeat onRepeat, long count) {
    return commit(keys, onRepeat, List.of(), count);
  }

  private Result commit(
      List<UniqueKey> keys, RowChanges.OnRepeat onRepeat, List<Integer> matchedOn, long count) {
    if (watch.replacements() != null) {
      watch.replacements().removed(write.deletedRows().byFile());
    }
    Snapshot before = table.currentSnapshot();
    List<DataFile> written = write.commit();
    if (!written.isEmpty() && !matchedOn.isEmpty()) {
      table.declareUpsert(matchedOn);
    }
    for (UniqueKey key : keys) {
      if (!written.isEmpty()) {
        verify(key, onRepeat, TableRows.scan(table, arrived(written)));
      }
    }
    for (ComputedKey key : target.rules().computedKeys()) {
      if (!written.isEmpty() && (changed == null || !Collections.disjoint(key.read(), changed))) {
        key.verify(table, TableRows.scan(table, arrived(written)), context);
      }
    }
    if (count > 0) {
      Rewrites.afterWrite(table, before, WritePlans.resources(context));
    }
    write.keep();
    return new Result(null, count, generatedKeys(), List.of());
  }

  private void verify(UniqueKey key, RowChanges.OnRepeat onRepeat, Plan arrived) {
    KeyCheck check = new KeyCheck(key, table, context);
    if (!(onRepeat instanceof RowChanges.Refuse refuse && refuse.arbiters().contains(key))) {
      check.verify(arrived);
      return;
    }
    check
        .findDuplicate(arrived)
        .ifPresent(
            duplicate -> {
              throw SqlState.CARDINALITY_VIOLATION.error(
                  "%s got two rows with the key %s for %s. Remove the duplicates from the source.",
                  refuse.statement(), duplicate, table.name());
            });
  }

  private RowSource arrived(List<DataFile> written) {
    if (held != null) {
      return held;
    }
    return newRows
        .batches()
        .<RowSource>map(batches -> new BatchSource("new rows", table.columns(), batches))
        .orElseGet(
            () -> filesAt(written.stream().map(DataFile::location).collect(Collectors.toSet())));
  }

  private RowSource filesAt(Set<String> locations) {
    TableSource all = TableRows.source(table, context);
    return all.only(
        table.name(),
        all.filesAt(locations).stream()
            .map(LiveFile::file)
            .map(file -> new FileRows(file, RoaringBitmap.bitmapOfRange(0, file.recordCount())))
            .toList());
  }

  private @Nullable ResultStream generatedKeys() {
    return generatedKeys
        .batches()
        .map(
            batches ->
                new ResultStream(
                    generatedKeys.positions().stream()
                        .map(target.rules().columns()::get)
                        .map(ResultColumn::of)
                        .toList(),
                    BatchStream.of(batches)))
        .orElse(null);
  }

  @Override
  public void close() {
    write.close();
  }
}
