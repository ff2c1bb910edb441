package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.parse.query.TableOperator;
import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.analytic.SampleFunctions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/**
 * {@code TABLESAMPLE}. Each row draws a number in [0, 1). A percentage keeps the rows whose number
 * is below it, and a count those with the least numbers.
 */
final class TableSample {
  private TableSample() {}

  static FromItem bind(SqlCall call, FromItem input, Environment environment) {
    ExpressionScope scope =
        ExpressionScope.withoutSubqueries(environment, FromNames.NONE, "TABLESAMPLE");
    Plan rows = input.plan();
    Expr draw = Functions.call("random");
    SqlNode seed = call.getOperandList().get(2);
    if (seed != null) {
      // Threads read rows in any order, so a repeatable draw must follow from the row itself.
      List<Expr> identity = new ArrayList<>(List.of(number(seed, DataType.DOUBLE, scope)));
      List<FromNames.Table> tables = input.names().tables();
      if (tables.size() == 1
          && rows instanceof Plan.Scan
          && !tables.get(0).primaryKey().isEmpty()) {
        identity.addAll(
            rows.columns().stream().filter(tables.get(0).primaryKey()::contains).toList());
      } else {
        List<Column> values =
            FromNames.visible(input.names().columns()).stream().map(NamedColumn::column).toList();
        Column copy = new Column("row_number", DataType.BIGINT);
        rows = SelectOutput.ranked(rows, copy, values, List.of());
        identity.addAll(values);
        identity.add(copy);
      }
      draw = Functions.call(SampleFunctions.DRAW, identity);
    }

    if (TableOperator.find(call) == TableOperator.SAMPLE_PERCENT) {
      Expr fraction =
          Functions.call(SampleFunctions.FRACTION, number(call.operand(1), DataType.DOUBLE, scope));
      return new FromItem(new Plan.Filter(rows, Exprs.test("<", draw, fraction)), input.names());
    }
    Column drawn = new Column("draw", DataType.DOUBLE);
    Plan sorted =
        new Plan.Sort(
            Plan.Project.extend(rows, List.of(new Assignment(drawn, draw))),
            List.of(new SortKey(drawn, false, false)));
    return new FromItem(
        new Plan.Limit(sorted, Literals.bigint(0), number(call.operand(1), DataType.BIGINT, scope)),
        input.names());
  }

  private static Expr number(SqlNode node, DataType type, ExpressionScope scope) {
    Expr value =
        scope.conversions().inferParameter(Expressions.bind(scope.validate(node), scope), type);
    if (!value.type().kind().isNumeric()) {
      throw SqlState.TYPE_MISMATCH.error("TABLESAMPLE needs a number, not %s.", value.type());
    }
    return scope.conversions().convert(value, type);
  }
}
