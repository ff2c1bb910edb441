package dev.anabranch.database.diff;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One input of a diff's join: the stored rows that only one state has, in that state's columns. */
final class DiffSide {
  private final Map<Integer, Column> byFieldId = new LinkedHashMap<>();
  private final Column present = new Column("present", DataType.BOOLEAN);
  private final boolean isFrom;
  private Plan plan;

  DiffSide(DiffVersion version, RowSource rows, boolean isFrom) {
    this.isFrom = isFrom;
    version
        .fields()
        .forEach((id, field) -> byFieldId.put(id, new Column(field.name(), field.type())));
    Plan scan =
        new Plan.Scan(rows, IntStream.range(0, byFieldId.size()).boxed().toList(), columns());
    plan = Plan.Project.extend(scan, List.of(new Assignment(present, Exprs.TRUE)));
  }

  Plan plan() {
    return plan;
  }

  List<Column> columns() {
    return new ArrayList<>(byFieldId.values());
  }

  /** After an outer join: whether this side has no row. */
  Expr absent() {
    return Exprs.test("is null", present);
  }

  /**
   * The given fields, cast to the types in which the sides are compared; null for a field that this
   * side lacks.
   */
  List<Expr> values(List<ComparedColumn> columns) {
    List<Expr> values = new ArrayList<>();
    for (ComparedColumn column : columns) {
      Column own = byFieldId.get(isFrom ? column.from() : column.to());
      values.add(own == null ? Exprs.nullOf(column.type()) : Exprs.cast(own, column.type()));
    }
    return values;
  }

  /**
   * The join key for a bag difference: the row's values, then a number for each duplicate, so that
   * one copy cancels only one.
   */
  List<Column> numberCopies(List<Expr> values, List<Expr> order) {
    List<Column> identity = compute(Cells.identity(values));
    Column copy = new Column("copy", DataType.BIGINT);
    WindowCall call =
        new WindowCall(AggregateCall.of(copy, "row_number"), WindowCall.Frame.DEFAULT, false);
    List<Plan.SortKey> keys =
        compute(order).stream().map(key -> new Plan.SortKey(key, false, false)).toList();
    plan = new Plan.Window(plan, identity, keys, List.of(call));
    return Stream.concat(identity.stream(), Stream.of(copy)).toList();
  }

  /** Adds these values to the plan as columns. */
  List<Column> compute(List<Expr> values) {
    List<Assignment> parts =
        values.stream()
            .map(part -> new Assignment(new Column("value", part.type()), part))
            .toList();
    plan = Plan.Project.extend(plan, parts);
    return parts.stream().map(Assignment::column).toList();
  }

  /** Leaves out each row that the other side has too, copy for copy. */
  DiffSide without(DiffSide other, List<ComparedColumn> columns) {
    List<Column> mine = numberCopies(values(columns), List.of());
    List<Column> others = other.numberCopies(other.values(columns), List.of());
    plan = Cells.join(Plan.JoinKind.ANTI, plan, mine, other.plan, others);
    return this;
  }
}
