package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.parse.query.UnionByName;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.engine.plan.Plan.JoinKey;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.engine.plan.Plan.JoinMethod;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.Subtype;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;

/** {@code UNION}, {@code INTERSECT} and {@code EXCEPT}, which all treat nulls as equal. */
final class SetOperations {
  private SetOperations() {}

  static TranslatedQuery bind(SqlCall call, Environment environment) {
    List<TranslatedQuery> given = operands(call).stream().map(environment::translate).toList();
    List<TranslatedQuery> inputs =
        call.getOperator() instanceof UnionByName ? alignedByName(given) : given;
    List<DataType> types = commonTypes(inputs, call.getKind().name());
    List<Plan> plans = inputs.stream().map(input -> input.convertedTo(types).plan()).toList();
    List<Column> columns = newColumns(inputs.get(0), types);
    Plan plan =
        call.getKind() == SqlKind.UNION
            ? new Plan.UnionAll(plans, columns)
            : compare(call, plans.get(0), plans.get(1));
    List<Column> held = plan.columns();
    List<NamedColumn> named =
        IntStream.range(0, held.size())
            .mapToObj(i -> NamedColumn.of(columns.get(i)).heldIn(held.get(i)))
            .toList();
    return new TranslatedQuery(
        keepsDuplicates(call) ? plan : new Plan.Aggregate(plan, held, List.of()), named);
  }

  /** Gives each input the columns of all, in order of first appearance. Those it lacks are null. */
  private static List<TranslatedQuery> alignedByName(List<TranslatedQuery> inputs) {
    Map<String, String> names = new LinkedHashMap<>();
    inputs.forEach(
        input ->
            input
                .columns()
                .forEach(column -> names.putIfAbsent(Names.fold(column.name()), column.name())));
    List<TranslatedQuery> aligned = new ArrayList<>();
    for (TranslatedQuery input : inputs) {
      List<Assignment> values = new ArrayList<>();
      for (String name : names.values()) {
        NamedColumn found = FromNames.find(input.columns(), name);
        Expr value = found == null ? Exprs.nullOf(DataType.NULL) : found.column();
        values.add(new Assignment(new Column(name, value.type()), value));
      }
      aligned.add(TranslatedQuery.of(new Plan.Project(input.plan(), values)));
    }
    return aligned;
  }

  static boolean keepsDuplicates(SqlCall call) {
    return ((SqlSetOperator) call.getOperator()).isAll();
  }

  /** A chain of the same union is one operation, however long. */
  private static List<SqlNode> operands(SqlCall call) {
    List<SqlNode> operands = new ArrayList<>();
    SqlCall link = call;
    while (call.getKind() == SqlKind.UNION
        && link.operand(0) instanceof SqlCall left
        && left.getOperator() == call.getOperator()) {
      operands.add(link.operand(1));
      link = left;
    }
    operands.add(link.operand(1));
    operands.add(link.operand(0));
    Collections.reverse(operands);
    return operands;
  }

  static List<DataType> commonTypes(List<TranslatedQuery> inputs, String operator) {
    List<DataType> types = new ArrayList<>(inputs.get(0).types());
    for (TranslatedQuery input : inputs) {
      if (input.columns().size() != types.size()) {
        throw SqlState.SYNTAX_ERROR.error(
            "The queries of a %s must have as many columns each, not %d and %d.",
            operator, types.size(), input.columns().size());
      }
      for (int i = 0; i < types.size(); i++) {
        types.set(i, common(types.get(i), input.columns().get(i).type(), operator));
      }
    }
    return types;
  }

  /** Text beside an enum is one of its labels, so that the result keeps the enum's order. */
  private static DataType common(DataType one, DataType other, String operator) {
    if (one.form() == Subtype.Form.ENUM && other.equals(DataType.VARCHAR)) {
      return one;
    }
    return other.form() == Subtype.Form.ENUM && one.equals(DataType.VARCHAR)
        ? other
        : Conversions.common(one, other, operator);
  }

  /** Columns of these types under the query's names. */
  static List<Column> newColumns(TranslatedQuery query, List<DataType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Column(query.columns().get(i).name(), types.get(i)))
        .toList();
  }

  /** With {@code ALL}, a row's copies are numbered, so that each cancels or matches just one. */
  private static Plan compare(SqlCall call, Plan first, Plan second) {
    Plan left = keepsDuplicates(call) ? numbered(first) : first;
    Plan right = keepsDuplicates(call) ? numbered(second) : second;
    List<Column> leftColumns = left.columns();
    List<Column> rightColumns = right.columns();
    List<JoinKey> keys =
        IntStream.range(0, leftColumns.size())
            .mapToObj(i -> new JoinKey(leftColumns.get(i), rightColumns.get(i), true))
            .toList();
    JoinKind kind = call.getKind() == SqlKind.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
    return Plan.Project.keep(
        new Plan.Join(kind, left, right, keys, Exprs.TRUE, null, JoinMethod.BUILD_RIGHT),
        first.columns());
  }

  private static Plan numbered(Plan rows) {
    return SelectOutput.ranked(
        rows, new Column("row_number", DataType.BIGINT), rows.columns(), List.of());
  }
}
