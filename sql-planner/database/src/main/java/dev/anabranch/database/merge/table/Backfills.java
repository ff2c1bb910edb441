package dev.anabranch.database.merge.table;

import dev.anabranch.database.constraint.ColumnDefaults;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.scan.prune.BoundValues;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns that a side added with a default, an identity or an expression. That rewrote every
 * row, and yet is no update that the other side's deletes and updates should conflict with.
 */
final class Backfills {
  /** By field id, the value that the old rows got; empty if it is not a constant. */
  private final Map<Integer, Optional<Expr>> values = new HashMap<>();

  private final TableVersions versions;
  private final QueryContext context;

  Backfills(TableVersions versions, QueryContext context) {
    this.versions = versions;
    this.context = context;
    for (VersionedTable side : List.of(versions.ours(), versions.theirs())) {
      TableDefinition definition = side.definition();
      for (int position = 0; position < side.columns().size(); position++) {
        int id = side.schema().columns().get(position).fieldId();
        if (versions.base().hasOrDroppedField(id) || definition.successors().containsValue(id)) {
          continue;
        }
        if (definition.defaults().containsKey(id)) {
          Expr value = new ColumnDefaults(TableRules.of(side, context), context).valueOf(position);
          values.put(id, Optional.of(value).filter(TableRange::isFixed));
        } else if (definition.generated().containsKey(id)
            || definition.identities().containsKey(id)) {
          values.put(id, Optional.empty());
        }
      }
    }
  }

  /** For a table with a key: by position among these columns. */
  Map<Integer, Optional<Expr>> in(List<NestedField> columns) {
    Map<Integer, Optional<Expr>> byPosition = new HashMap<>();
    for (int position = 0; position < columns.size(); position++) {
      NestedField column = columns.get(position);
      if (values.containsKey(column.fieldId())) {
        DataType type = IcebergTypes.toSql(column.type());
        byPosition.put(
            position, values.get(column.fieldId()).map(value -> Exprs.cast(value, type)));
      }
    }
    return byPosition;
  }

  /**
   * For a table with no key, whose rows compare whole: the columns, of which each backfilled one
   * has its default in the rows that lack it. That takes constants, and sides with no null there: a
   * default that was set later has filled nothing.
   */
  List<NestedField> asIfShared(List<NestedField> columns) {
    List<NestedField> filled = new ArrayList<>();
    for (NestedField column : columns) {
      if (!values.containsKey(column.fieldId())) {
        filled.add(column);
        continue;
      }
      DataType type = IcebergTypes.toSql(column.type());
      Optional<Object> constant =
          values
              .get(column.fieldId())
              .filter(
                  value ->
                      !type.kind().isNested()
                          && !hasNulls(versions.ours(), column)
                          && !hasNulls(versions.theirs(), column))
              .map(value -> Constants.evaluate(Exprs.cast(value, type), context.evaluation()));
      if (constant.isEmpty()) {
        return columns;
      }
      filled.add(BoundValues.withInitialDefault(column, type, constant.get()));
    }
    return filled;
  }

  private boolean hasNulls(VersionedTable side, NestedField column) {
    int position = TableRows.positions(side, List.of(column.fieldId())).get(0);
    Plan rows = TableRows.scan(side, context);
    return position >= 0
        && MergeQueries.hasRows(
            new Plan.Filter(rows, Exprs.test("is null", rows.columns().get(position))), context);
  }
}
