package dev.anabranch.database.merge.table;

import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Computes the rows of {@code merge_conflicts} for one table: each conflict's kind, then the row in
 * the base, the source and the target.
 */
public final class ConflictRows {
  private ConflictRows() {}

  public static RowSource none(VersionedTable table, QueryContext context) {
    return collect(table.schema().columns(), BatchStream.of(List.of()), context);
  }

  /** {@code key} has the names of the columns by which rows pair, or none for the primary key. */
  public static RowSource of(
      TableVersions versions,
      TableShape merged,
      List<String> key,
      MergeHistory history,
      QueryContext context) {
    TableShape shape = key.isEmpty() ? merged : keyedBy(key, merged, versions.ours());
    RowDeltas deltas = RowDeltas.of(versions, shape, context);
    if (!shape.key().isEmpty()
        && !(shape.key().equals(merged.key())
            && shape.key().equals(versions.base().shape().key()))) {
      UnverifiedRows.repeatedKeys(versions, deltas, shape.key(), context)
          .ifPresent(
              keys -> {
                throw new Conflict("several rows have the key " + keys);
              });
    }
    Optional<Plan> plan =
        shape.key().isEmpty()
            ? keyless(
                new BagMerge(versions, deltas, history.rows().get(), context),
                deltas.columns().size())
            : Optional.of(
                new CellRules(versions, shape, deltas, history.columns().get(), context)
                    .plan(false)
                    .conflicts());
    return collect(
        deltas.columns(),
        plan.map(context::run).orElseGet(() -> BatchStream.of(List.of())),
        context);
  }

  private static TableShape keyedBy(List<String> names, TableShape shape, VersionedTable table) {
    Map<String, Integer> ids = new HashMap<>();
    shape.columnIds().forEach((name, id) -> ids.put(Names.fold(name), id));
    List<Integer> key = new ArrayList<>();
    for (String name : names) {
      Integer id = ids.get(Names.fold(name));
      if (id == null) {
        throw SqlState.UNKNOWN_COLUMN.error(
            "The table %s would have no column '%s'.", table.name(), name);
      }
      key.add(id);
    }
    return shape.withDefinition(
        shape
            .definition()
            .withConstraints(
                List.of(new Constraint.PrimaryKey("", key.stream().distinct().toList()))));
  }

  private static Optional<Plan> keyless(BagMerge rows, int width) {
    BagMerge.Comparison comparison = rows.compare().orElse(null);
    if (comparison == null) {
      return Optional.empty();
    }
    Overlaps.Classification classification = comparison.classification();
    if (classification.reason() != null) {
      return Optional.of(
          differing(classification.changes().where(classification.disputed()), width));
    }
    return rows.merges(classification.rest(), comparison.found())
        ? Optional.empty()
        : Optional.of(
            removedByBoth(rows.rowsRemovedByBoth(classification.rest()), comparison.found()));
  }

  /**
   * Shows a row's values in the columns of each side that gained copies of it, and in the base's
   * columns if a side lost any.
   */
  private static Plan differing(BagChanges changes, int width) {
    Expr kind =
        Functions.call("concat", verb(changes::theirs), Literals.text("/"), verb(changes::ours));
    List<Expr> values = new ArrayList<>(List.of(kind));
    Expr removed = Exprs.or(List.of(changes.ours("<"), changes.theirs("<")));
    for (Expr shown : List.of(removed, changes.theirs(">"), changes.ours(">"))) {
      for (Expr value : changes.values(width)) {
        values.add(new Expr.Case(List.of(shown, value, Exprs.nullOf(value.type())), value.type()));
      }
    }
    return Cells.select(changes.plan(), values);
  }

  private static Expr verb(Function<String, Expr> count) {
    return new Expr.Case(
        List.of(
            count.apply(">"),
            Literals.text("insert"),
            count.apply("<"),
            Literals.text("delete"),
            Literals.text("none")),
        DataType.VARCHAR);
  }

  /**
   * With no key, an update cannot be told from a delete. A side that added any row is reported as
   * updating.
   */
  private static Plan removedByBoth(Plan removed, BagMerge.Findings found) {
    String kind =
        (found.theirsAdded() ? "update/" : "delete/") + (found.oursAdded() ? "update" : "delete");
    List<Expr> values = new ArrayList<>(List.of(Literals.text(kind)));
    values.addAll(removed.columns());
    for (int side = 0; side < 2; side++) {
      removed.columns().forEach(column -> values.add(Exprs.nullOf(column.type())));
    }
    return Cells.select(removed, values);
  }

  /** The rows are held in memory, because a virtual base's files do not outlast this call. */
  private static RowSource collect(
      List<NestedField> columns, BatchStream rows, QueryContext context) {
    List<Field> fields = new ArrayList<>(List.of(new Field("kind", DataType.VARCHAR)));
    for (String side : List.of("base_", "source_", "target_")) {
      columns.forEach(c -> fields.add(new Field(side + c.name(), IcebergTypes.toSql(c.type()))));
    }
    MemoryBudget.Reservation memory = context.memory().reservation("the rows in conflict");
    List<Batch> batches = new ArrayList<>();
    try (rows) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        Batch copy = batch.copy();
        memory.resize(memory.bytes() + copy.retainedBytes());
        batches.add(copy);
      }
    }
    return new BatchSource("merge_conflicts", fields, batches);
  }
}
