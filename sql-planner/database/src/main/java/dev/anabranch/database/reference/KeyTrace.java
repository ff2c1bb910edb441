package dev.anabranch.database.reference;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.context.RowWatch;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.write.PendingDeletes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Follows a parent's rows through one statement. Its result alone cannot tell a changed key from a
 * deleted row and a new one, and the two have different actions. Thread-safe.
 */
public final class KeyTrace implements RowWatch.Replacements {
  private final TableSource before;
  private final List<Integer> positions;
  private final List<Field> fields = new ArrayList<>();
  private final MemoryBudget.Reservation memory;
  private final PendingDeletes replaced;
  private final List<Batch> batches = new ArrayList<>();
  private final Map<String, RoaringBitmap> removed = new HashMap<>();

  /** Call it before the table changes. It holds the new values of these columns in memory. */
  public KeyTrace(VersionedTable table, List<Reference> references, QueryContext context) {
    this.before = TableRows.source(table, context);
    this.positions =
        TableRows.positions(
            table,
            references.stream().flatMap(one -> one.parentFieldIds().stream()).distinct().toList());
    positions.forEach(position -> fields.add(table.columns().get(position)));
    fields.addAll(TableSource.HIDDEN_FIELDS);
    this.memory = context.memory().reservation("the keys that an update may change");
    this.replaced =
        new PendingDeletes(context.memory().reservation("the rows that an update replaces"));
  }

  @Override
  public synchronized void written(Batch rows, Vector files, Vector places) {
    replaced.add(files, places, rows.size(), new int[rows.size()]);
    Vector[] columns =
        Stream.concat(positions.stream().map(rows::column), Stream.of(files, places))
            .toArray(Vector[]::new);
    Batch copy = new Batch(columns, rows.size()).copy();
    memory.resize(memory.bytes() + copy.retainedBytes());
    batches.add(copy);
  }

  @Override
  public synchronized void removed(Map<String, RoaringBitmap> places) {
    places.forEach(
        (file, rows) -> removed.computeIfAbsent(file, first -> new RoaringBitmap()).or(rows));
  }

  /** The keys of the rows that were deleted. */
  Optional<Plan> deleted(Reference reference, KeyPlans plans) {
    Map<String, RoaringBitmap> gone = new HashMap<>();
    removed.forEach(
        (file, rows) ->
            gone.put(
                file,
                RoaringBitmap.andNot(
                    rows, replaced.byFile().getOrDefault(file, new RoaringBitmap()))));
    return oldRows(gone)
        .map(
            rows ->
                plans.values(
                    rows, TableRows.positions(reference.parent(), reference.parentFieldIds())));
  }

  /** For each row whose key changed, the old values and then the new ones. */
  Optional<Plan> changed(Reference reference, KeyPlans plans) {
    List<Integer> key = TableRows.positions(reference.parent(), reference.parentFieldIds());
    return oldRows(replaced.byFile())
        .map(
            old -> {
              LocatedRows now = LocatedRows.of(new BatchSource("new keys", fields, batches));
              Plan paired =
                  Cells.join(
                      Plan.JoinKind.INNER,
                      old.plan(),
                      List.of(old.file(), old.position()),
                      now.plan(),
                      List.of(now.file(), now.position()));
              List<Expr> from = plans.comparable(old.values(key));
              List<Expr> to =
                  plans.comparable(now.values(key.stream().map(positions::indexOf).toList()));
              Plan differing =
                  new Plan.Filter(
                      paired,
                      Exprs.test("not", KeyPlans.compare("is not distinct from", from, to)));
              return Cells.select(differing, Stream.concat(from.stream(), to.stream()).toList());
            });
  }

  private Optional<LocatedRows> oldRows(Map<String, RoaringBitmap> places) {
    List<TableSource.FileRows> rows =
        before.filesAt(places.keySet()).stream()
            .map(
                live ->
                    new TableSource.FileRows(
                        live.file(), requireNonNull(places.get(live.file().location()))))
            .filter(some -> !some.positions().isEmpty())
            .toList();
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(LocatedRows.of(before.only(before.name(), rows)));
  }
}
