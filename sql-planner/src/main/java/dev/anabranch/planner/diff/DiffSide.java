package dev.anabranch.planner.diff;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows that only one state has, in that state's columns, on their way into a join. */
final class DiffSide {
  private final Map<Integer, Column> byFieldId = new LinkedHashMap<>();
  private final Column present = new Column("present", DataType.BOOLEAN);
  private Plan plan;

  DiffSide(VersionedTable table, RowSource rows) {
    for (int i = 0; i < table.columns().size(); i++) {
      Column column = new Column(table.columns().get(i).name(), table.columns().get(i).type());
      byFieldId.put(table.schema().columns().get(i).fieldId(), column);
    }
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

  Map<Integer, Column> byFieldId() {
    return byFieldId;
  }

  /** After an outer join: whether this side has no row. */
  Expr absent() {
    return Exprs.test("is null", present);
  }

  /** A field in a type that both sides share; null if this side lacks it. */
  Column comparable(int fieldId, DataType type) {
    Column own = byFieldId.get(fieldId);
    if (own != null && own.type().equals(type)) {
      return own;
    }
    Column column = new Column("compared", type);
    Expr value = own == null ? Exprs.nullOf(type) : Exprs.cast(own, type);
    plan = Plan.Project.extend(plan, List.of(new Assignment(column, value)));
    return column;
  }

  /** Numbers the copies of each row, so that one copy cancels only one on the other side. */
  Column numberCopies(List<Column> compared) {
    Column copy = new Column("copy", DataType.BIGINT);
    WindowCall call =
        new WindowCall(AggregateCall.of(copy, "row_number"), WindowCall.Frame.DEFAULT, false);
    plan = new Plan.Window(plan, compared, List.of(), List.of(call));
    return copy;
  }
}
