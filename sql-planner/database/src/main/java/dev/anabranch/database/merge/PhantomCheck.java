package dev.anabranch.database.merge;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.table.WriteSet;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Detects phantoms in a table with no key: rows that concurrent commits added, and that the
 * transaction would have acted on had it seen them. An overwrite of their range would have removed
 * them, and a {@code MERGE INTO} would have matched them.
 */
record PhantomCheck(VersionedTable base, WriteSet others, MergeContext context) {
  private static final Set<WriteSet.Part> ADDED = Set.of(WriteSet.Part.ADDED);

  /**
   * Throws a {@link Conflict} if a concurrent row falls in an overwritten range, or matches an
   * upserted row.
   */
  void refuse(List<TableChange> changes, VersionedTable written) {
    refuseInRanges(changes.stream().filter(TableChange::wasImplied).map(TableRange::of).toList());
    Map<List<Integer>, List<WriteSet.Span>> upserts = new LinkedHashMap<>();
    for (TableChange change : changes) {
      if (change.matchedOn() != null) {
        upserts
            .computeIfAbsent(change.matchedOn(), key -> new ArrayList<>())
            .add(WriteSet.Span.of(change, written));
      }
    }
    upserts.forEach((key, spans) -> refuseMatches(key, new WriteSet(spans)));
  }

  private void refuseInRanges(List<TableRange> ranges) {
    List<NestedField> columns = base.schema().columns();
    Plan rows = ranges.isEmpty() ? null : others.values(ADDED, columns, context).orElse(null);
    if (rows == null) {
      return;
    }
    Map<Integer, Column> values = TableRange.byId(columns, rows.columns());
    int first = 0;
    try {
      List<Expr> tests = ranges.stream().map(range -> range.over(values, context)).toList();
      first = RangeQueries.anyMatch(rows, tests, context).indexOf(true);
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
    }
    if (first >= 0) {
      throw new Conflict("it added rows where this one overwrote " + ranges.get(first));
    }
  }

  private void refuseMatches(List<Integer> key, WriteSet mine) {
    List<NestedField> columns =
        base.schema().columns().stream().filter(column -> key.contains(column.fieldId())).toList();
    if (!columns.isEmpty()) {
      mine.requireDisjoint(others, ADDED, columns, context);
    }
  }
}
