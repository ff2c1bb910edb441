package dev.anabranch.database.diff;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows that differ between two states of a table: {@code diff_type}, then each state's columns.
 *
 * <p>Rows pair up by a key that is given, or by the primary key where both states have the same
 * one, and otherwise cancel as a bag.
 */
public final class TableDiff {
  public static final String ADDED = "added";
  public static final String REMOVED = "removed";
  public static final String MODIFIED = "modified";

  private final VersionedTable from;
  private final VersionedTable to;
  private final DiffVersion first;
  private final DiffVersion second;
  private final List<ComparedColumn> compared;
  private final RowSource removedRows;
  private final RowSource addedRows;
  private final boolean mayPair;

  private TableDiff(@Nullable TableEntry before, @Nullable TableEntry after, MergeContext context) {
    this.from = context.tables().load(requireNonNullElse(before, after));
    this.to = context.tables().load(requireNonNullElse(after, before));
    this.first = DiffVersion.of(from, from, to);
    this.second = DiffVersion.of(to, from, to);
    this.compared = ComparedColumn.allOf(first, second);
    TableSource old = first.rows(before != null, context);
    TableSource now = second.rows(after != null, context);
    if (from.entry().id().equals(to.entry().id())
        && compared.stream().noneMatch(ComparedColumn::changedField)) {
      TableDelta delta = TableDelta.between(old, now, context.memory());
      this.removedRows = delta.removed();
      this.addedRows = delta.added();
      this.mayPair = removedRows.estimatedRows() > 0 && addedRows.estimatedRows() > 0;
    } else {
      this.removedRows = old;
      this.addedRows = now;
      this.mayPair = true;
    }
  }

  /**
   * One state may lack the table. {@code key} has the names of columns, or none for the primary
   * key.
   */
  public static Plan plan(
      @Nullable TableEntry before,
      @Nullable TableEntry after,
      List<String> key,
      MergeContext context) {
    TableDiff diff = new TableDiff(before, after, context);
    List<ComparedColumn> given = key.stream().map(diff::named).distinct().toList();
    if (!diff.mayPair) {
      return diff.unpaired();
    }
    List<ComparedColumn> primary = diff.primaryKey();
    if (given.isEmpty() || Set.copyOf(given).equals(Set.copyOf(primary))) {
      return primary.isEmpty() ? diff.asBags() : diff.byPrimaryKey(primary);
    }
    return diff.byColumns(given);
  }

  private ComparedColumn named(String name) {
    boolean inTo = to.columns().stream().anyMatch(column -> Names.same(column.name(), name));
    int id = (inTo ? to : from).column(name).fieldId();
    return compared.stream()
        .filter(column -> (inTo ? column.to() : column.from()) == id)
        .filter(
            column -> column.from() != ComparedColumn.NONE && column.to() != ComparedColumn.NONE)
        .findAny()
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_COLUMN.error(
                    "The column '%s' cannot be the key: only one of the two versions of %s has it.",
                    name, to.name()));
  }

  /** Empty unless both states have the same one. */
  private List<ComparedColumn> primaryKey() {
    List<Integer> before = from.shape().key();
    List<Integer> after = to.shape().key();
    List<ComparedColumn> key =
        compared.stream().filter(c -> before.contains(c.from()) && after.contains(c.to())).toList();
    return key.size() == before.size() && key.size() == after.size() ? key : List.of();
  }

  private DiffSide removed() {
    return new DiffSide(first, removedRows, true);
  }

  private DiffSide added() {
    return new DiffSide(second, addedRows, false);
  }

  private Plan unpaired() {
    DiffSide removed = removed();
    DiffSide added = added();
    Plan gone = output(removed.plan(), text(REMOVED), removed.columns(), nulls(added));
    Plan come = output(added.plan(), text(ADDED), nulls(removed), added.columns());
    return new Plan.UnionAll(
        List.of(gone, come), gone.columns().stream().map(Column::fresh).toList());
  }

  private Plan asBags() {
    return joined(
        removed(),
        added(),
        side -> side.numberCopies(side.values(compared), List.of()),
        Exprs.FALSE);
  }

  private Plan byPrimaryKey(List<ComparedColumn> key) {
    DiffSide removed = removed();
    DiffSide added = added();
    Expr differ = Exprs.test("not", Cells.same(removed.values(compared), added.values(compared)));
    return joined(removed, added, side -> side.compute(side.values(key)), differ);
  }

  /** Nothing makes such a key unique, so equal rows cancel first, and the rest pair up in order. */
  private Plan byColumns(List<ComparedColumn> key) {
    return joined(
        removed().without(added(), compared),
        added().without(removed(), compared),
        side -> side.numberCopies(side.values(key), side.values(compared)),
        Exprs.TRUE);
  }

  private Plan joined(
      DiffSide removed, DiffSide added, Function<DiffSide, List<Column>> key, Expr modified) {
    List<Column> left = key.apply(removed);
    List<Column> right = key.apply(added);
    Plan join = Cells.join(Plan.JoinKind.FULL, removed.plan(), left, added.plan(), right);
    Expr kind =
        new Expr.Case(
            List.of(removed.absent(), text(ADDED), added.absent(), text(REMOVED), text(MODIFIED)),
            DataType.VARCHAR);
    Expr differs = Exprs.or(List.of(removed.absent(), added.absent(), modified));
    return output(new Plan.Filter(join, differs), kind, removed.columns(), added.columns());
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

  public static Expr text(String value) {
    return new Expr.Literal(value, DataType.VARCHAR);
  }
}
