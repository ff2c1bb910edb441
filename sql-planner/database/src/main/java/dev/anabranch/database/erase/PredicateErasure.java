package dev.anabranch.database.erase;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.range.RangeScrub;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds the stored predicates that may quote an erased value, and what can take their place. */
record PredicateErasure(RetainedVersions versions, Set<String> suspects, MergeContext context) {
  /** For those of the changes that cannot stay as they are, their new form. */
  Map<TableChange, TableChange> replace(Collection<TableChange> changes) {
    Map<TableChange, TableChange> replaced = new HashMap<>();
    Map<StoredVersion, Map<TableChange, TableRange>> byVersion = new HashMap<>();
    List<StoredVersion> all = versions.all();
    for (TableChange change : changes) {
      TableRange range = TableRange.of(context.versions().withPredicate(change));
      if (range.predicate() != null) {
        all.stream()
            .filter(
                version ->
                    version.table().entry().id().equals(change.table())
                        && version.table().shape().fieldIds().containsAll(range.columns().values()))
            .findFirst()
            .ifPresentOrElse(
                version ->
                    byVersion.computeIfAbsent(version, first -> new HashMap<>()).put(change, range),
                () -> replaced.put(change, change.withRange(null, null, null)));
      }
    }
    byVersion.forEach(
        (version, ranges) -> {
          VersionedTable table = version.table();
          List<Column> columns = TableRows.newColumns(table);
          Map<TableRange, TableRange> clean =
              new RangeScrub(table, columns, suspects, context)
                  .replace(
                      Set.copyOf(ranges.values()),
                      union(table, columns, StoredVersion::remainingRows),
                      union(table, columns, StoredVersion::erasedRows));
          ranges.forEach(
              (change, range) -> {
                TableRange now = clean.get(range);
                if (now != null) {
                  replaced.put(
                      change, change.withRange(now.predicate(), now.columns(), now.zone()));
                }
              });
        });
    return replaced;
  }

  /** Some rows of each version with this table's id, as its columns. */
  private Plan union(
      VersionedTable table, List<Column> columns, Function<StoredVersion, LocatedRows> part) {
    List<Integer> ids = table.schema().columns().stream().map(NestedField::fieldId).toList();
    List<Plan> plans = new ArrayList<>();
    for (StoredVersion version : versions.all()) {
      if (version.table().entry().id().equals(table.entry().id())) {
        LocatedRows rows = part.apply(version);
        List<Expr> values = new ArrayList<>();
        for (int position : TableRows.positions(version.table(), ids)) {
          values.add(
              as(
                  position < 0 ? null : rows.values().get(position),
                  columns.get(values.size()).type()));
        }
        plans.add(Cells.select(rows.plan(), values));
      }
    }
    Plan all = Cells.union(plans);
    return new Plan.Project(
        all,
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Plan.Assignment(columns.get(i), all.columns().get(i)))
            .toList());
  }

  private static Expr as(@Nullable Column column, DataType type) {
    if (column != null && column.type().equals(type)) {
      return column;
    }
    return column == null || type.kind().isNested()
        ? Exprs.nullOf(type)
        : new Expr.Cast(column, type, Expr.Cast.Mode.TRY);
  }
}
