package dev.anabranch.database.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.TableContents;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that differ between two states of a table: {@code diff_type}, then each state's columns.
 *
 * <p>Rows pair up by the primary key where both states have the same one, and otherwise cancel as a
 * bag. A column that either state has dropped is not compared, since whether its old values are
 * still in a file depends on rewrites. A column that one state never had is null there.
 */
public final class TableDiff {
  static final String ADDED = "added";
  static final String REMOVED = "removed";
  static final String MODIFIED = "modified";

  private final VersionedTable from;
  private final VersionedTable to;
  private final DiffSide removed;
  private final DiffSide added;
  private final boolean mayPair;

  private TableDiff(@Nullable TableEntry before, @Nullable TableEntry after, MergeContext context) {
    this.from = context.tables().load(requireNonNullElse(before, after));
    this.to = context.tables().load(requireNonNullElse(after, before));
    TableDelta delta =
        TableDelta.between(
            source(from, before != null, context),
            source(to, after != null, context),
            context.memory());
    RowSource removedRows = delta.removed();
    RowSource addedRows = delta.added();
    this.removed = new DiffSide(from, removedRows);
    this.added = new DiffSide(to, addedRows);
    this.mayPair =
        from.entry().id().equals(to.entry().id())
            && removedRows.estimatedRows() > 0
            && addedRows.estimatedRows() > 0;
  }

  /** One state may lack the table. A table that was replaced has only removed and added rows. */
  public static Plan plan(
      @Nullable TableEntry before, @Nullable TableEntry after, MergeContext context) {
    TableDiff diff = new TableDiff(before, after, context);
    return diff.mayPair ? diff.paired() : diff.unpaired();
  }

  private static TableSource source(VersionedTable table, boolean exists, MergeContext context) {
    return new TableSource(
        table.entry().displayName(),
        table,
        exists ? table.contents() : TableContents.EMPTY,
        table.schema(),
        table.columns(),
        context.scanCache());
  }

  private Plan unpaired() {
    Plan gone = output(removed.plan(), text(REMOVED), removed.columns(), nulls(added));
    Plan come = output(added.plan(), text(ADDED), nulls(removed), added.columns());
    return new Plan.UnionAll(
        List.of(gone, come), gone.columns().stream().map(Column::fresh).toList());
  }

  private Plan paired() {
    Set<Integer> key = to.schema().identifierFieldIds();
    boolean keyed = !key.isEmpty() && key.equals(from.schema().identifierFieldIds());
    Map<Integer, DataType> compared = comparedTypes();
    List<Expr> before = removed.values(compared);
    List<Expr> after = added.values(compared);
    List<Expr> differences = new ArrayList<>(List.of(removed.absent(), added.absent()));
    if (keyed) {
      differences.add(Exprs.test("not", Cells.same(before, after)));
      compared.keySet().retainAll(key);
    }
    List<Column> left =
        keyed ? removed.compute(removed.values(compared)) : removed.numberCopies(before);
    List<Column> right = keyed ? added.compute(added.values(compared)) : added.numberCopies(after);
    Plan join = Cells.join(Plan.JoinKind.FULL, removed.plan(), left, added.plan(), right);
    Expr kind =
        new Expr.Case(
            List.of(removed.absent(), text(ADDED), added.absent(), text(REMOVED), text(MODIFIED)),
            DataType.VARCHAR);
    return output(
        new Plan.Filter(join, Exprs.or(differences)), kind, removed.columns(), added.columns());
  }

  private Map<Integer, DataType> comparedTypes() {
    Map<Integer, DataType> types = new LinkedHashMap<>();
    for (DiffSide side : List.of(removed, added)) {
      side.byFieldId()
          .forEach(
              (id, column) ->
                  types.merge(id, column.type(), (a, b) -> requireNonNull(Coercions.common(a, b))));
    }
    from.entry().droppedFieldIds().forEach(types::remove);
    to.entry().droppedFieldIds().forEach(types::remove);
    return types;
  }

  private Plan output(
      Plan input, Expr kind, List<? extends Expr> before, List<? extends Expr> after) {
    List<Assignment> columns = new ArrayList<>();
    columns.add(new Assignment(new Column("diff_type", DataType.VARCHAR), kind));
    addColumns("from_", from, before, columns);
    addColumns("to_", to, after, columns);
    return new Plan.Project(input, columns);
  }

  private static void addColumns(
      String prefix, VersionedTable table, List<? extends Expr> values, List<Assignment> columns) {
    for (int i = 0; i < values.size(); i++) {
      Column column = new Column(prefix + table.columns().get(i).name(), values.get(i).type());
      columns.add(new Assignment(column, values.get(i)));
    }
  }

  private static List<Expr> nulls(DiffSide side) {
    return side.columns().stream().map(column -> Exprs.nullOf(column.type())).toList();
  }

  static Expr text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }
}
