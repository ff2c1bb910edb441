package dev.anabranch.database.modify;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.constraint.KeyCheck;
import dev.anabranch.database.constraint.TableConstraints;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.write.TableWrite;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * One statement's change to one table: runs its plans, adds a snapshot, and then checks the unique
 * keys.
 */
final class TableEdit implements AutoCloseable {
  private static final int MAX_GENERATED_KEYS = 2_000_000;

  private final TargetTable target;
  private final VersionedTable table;
  private final QueryContext context;
  private final TableConstraints constraints;
  private final boolean sorted;
  private final TableWrite write;
  private final List<UniqueKey> keys;
  private final CapturedRows newRows;
  private final CapturedRows generatedKeys;

  TableEdit(TargetTable target) {
    this(target, true);
  }

  /** The new files are marked with the table's sort order only if {@code sorted}. */
  TableEdit(TargetTable target, boolean sorted) {
    this.target = target;
    this.sorted = sorted;
    this.table = target.table();
    this.context = target.context();
    this.constraints = new TableConstraints(table, context);
    this.write =
        WritePlans.open(table, sorted ? WritePlans.order(table) : SortOrder.unsorted(), context);
    this.keys = UniqueKey.allOf(table);
    this.newRows =
        new CapturedRows(
            IntStream.range(0, keys.isEmpty() ? 0 : target.width()).boxed().toList(),
            KeyCheck.MAX_LISTED_KEYS);
    List<Integer> identities = List.copyOf(table.definition().identities().keySet());
    this.generatedKeys =
        new CapturedRows(
            TableRows.positions(table, identities).stream().sorted().toList(), MAX_GENERATED_KEYS);
  }

  TableConstraints constraints() {
    return constraints;
  }

  /** Returns how many rows it touched. */
  long apply(RowChanges changes, boolean inOrder) {
    return apply(changes, inOrder, null);
  }

  /** Also calls {@code onTouch}, from any thread, with each row of the plan that changes a row. */
  long apply(RowChanges changes, boolean inOrder, @Nullable ObjIntConsumer<Batch> onTouch) {
    ChangeSink sink =
        new ChangeSink(
            changes, target, constraints, write, List.of(newRows, generatedKeys), onTouch);
    WritePlans.run(changes.inOrderOf(table, sorted), sink, inOrder || !sorted, context);
    return sink.touched();
  }

  /** Drops every file without reading it. */
  void removeAll() {
    TableSource source = TableRows.source(table, context);
    source.files(Pruning.KEEP_ALL).forEach(write::remove);
    source.manifests().deleteFiles().forEach(write::remove);
  }

  /** Ends a change that wrote no row. */
  void commit() {
    write.commit();
    write.keep();
  }

  /** Ends a change that applied {@code changes} to {@code count} rows. */
  Result commit(RowChanges changes, long count) {
    Snapshot before = table.currentSnapshot();
    List<DataFile> written = write.commit();
    if (!written.isEmpty() && !changes.matchedOn().isEmpty()) {
      table.declareUpsert(changes.matchedOn(), before);
    }
    for (UniqueKey key : keys) {
      if (!written.isEmpty() && !Collections.disjoint(key.positions(), changes.assigned())) {
        verify(key, changes.onRepeat(), TableRows.scan(table, arrived(written)));
      }
    }
    if (count > 0) {
      Compactor.compactIfDue(table, context);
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
    return newRows
        .batches()
        .<RowSource>map(batches -> new BatchSource("new rows", table.columns(), batches))
        .orElseGet(
            () -> filesAt(written.stream().map(DataFile::location).collect(Collectors.toSet())));
  }

  private RowSource filesAt(Set<String> locations) {
    TableSource all = TableRows.source(table, context);
    return all.only(all.filesAt(locations));
  }

  private @Nullable ResultStream generatedKeys() {
    return generatedKeys
        .batches()
        .map(
            batches ->
                new ResultStream(
                    generatedKeys.positions().stream()
                        .map(table.columns()::get)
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
