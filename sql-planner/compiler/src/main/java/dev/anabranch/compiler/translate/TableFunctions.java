package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.parse.AtOperator;
import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.expression.SetReturningFunctions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.compiler.validate.query.ColumnLabels;
import dev.anabranch.compiler.validate.query.FunctionOperators;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.jspecify.annotations.Nullable;

/** Function calls in {@code FROM}. Their arguments may read the items to their left. */
final class TableFunctions {
  private TableFunctions() {}

  /** Whether the item, under any alias, is {@code UNNEST} or a table function. */
  static boolean isCall(SqlNode item) {
    SqlKind kind = unwrap(item).getKind();
    return kind == SqlKind.UNNEST || kind == SqlKind.COLLECTION_TABLE;
  }

  static boolean isUnnest(SqlNode item) {
    return unwrap(item).getKind() == SqlKind.UNNEST;
  }

  private static SqlNode unwrap(SqlNode item) {
    return AtOperator.tableOf(withoutAlias(item));
  }

  private static SqlNode withoutAlias(SqlNode item) {
    boolean wrapped = item.getKind() == SqlKind.AS || item.getKind() == SqlKind.LATERAL;
    return wrapped ? withoutAlias(((SqlCall) item).operand(0)) : item;
  }

  static FromItem bind(SqlNode item, Environment lateral) {
    ExpressionScope scope = ExpressionScope.of(lateral, FromNames.NONE, "a function in FROM");
    if (isUnnest(item)) {
      return unnest(item, TranslatedQuery.oneRow(), scope);
    }
    SqlCall call = ((SqlCall) unwrap(item)).operand(0);
    String name = Names.fold(call.getOperator().getName());
    FunctionOperators.requireNoSchema(call.getOperator().getNameAsId());
    List<Expr> arguments = Expressions.bindParsed(operands(call, name), scope);
    if (name.equals("generate_series")) {
      Plan.Series series = SetReturningFunctions.series(arguments, scope);
      Plan plan =
          scope.requireSteps().isEmpty()
              ? series
              : SetReturningFunctions.lateralJoin(scope.prepare(TranslatedQuery.oneRow()), series);
      return named(item, name, plan, List.of(series.column()));
    }
    Declaration function = Functions.find(name).orElse(null);
    if (function != null && function.kind() == Declaration.Kind.SCALAR) {
      Column value = scope.column(scope.conversions().call(name, arguments));
      return function.isSetReturning()
          ? elementsOf(item, name, value, scope)
          : oneColumn(item, name, scope.prepare(TranslatedQuery.oneRow()), value, name);
    }
    List<@Nullable Object> constants = new ArrayList<>();
    for (Expr argument : arguments) {
      if (!Exprs.columns(argument).isEmpty()) {
        throw SqlState.NOT_SUPPORTED.error(
            "Columns and subqueries are not supported as arguments of '%s'.", name);
      }
      constants.add(lateral.namespace().evaluate(scope.finish(argument)));
    }
    Plan source =
        lateral
            .namespace()
            .tableFunction(name, constants, AtOperator.versionOf(withoutAlias(item)));
    FromItem rows = FromItem.of(new TranslatedQuery(source, columnsOf(source)), List.of(name));
    return item.getKind() == SqlKind.AS ? FromItems.aliased(rows, (SqlCall) item) : rows;
  }

  /** A function that reads files takes {@code option => value} for {@code 'option', value}. */
  private static List<SqlNode> operands(SqlCall call, String function) {
    boolean takesOptions = function.startsWith("read_");
    List<SqlNode> operands = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      boolean arrow = operand.getKind() == SqlKind.ARGUMENT_ASSIGNMENT;
      if (arrow && !takesOptions) {
        throw SqlState.NOT_SUPPORTED.error(
            "%s takes no named arguments. Give them in order.", function);
      } else if (operand instanceof SqlCall pair
          && (arrow || (takesOptions && pair.getKind() == SqlKind.EQUALS))
          && pair.operand(arrow ? 1 : 0) instanceof SqlIdentifier option
          && option.isSimple()) {
        operands.add(SqlLiteral.createCharString(option.getSimple(), option.getParserPosition()));
        operands.add(pair.operand(arrow ? 0 : 1));
      } else {
        operands.add(operand);
      }
    }
    return operands;
  }

  private static List<NamedColumn> columnsOf(Plan rows) {
    List<Column> columns = rows.columns();
    int shown =
        columns.size() - (rows instanceof Plan.Scan scan ? scan.source().hiddenFields() : 0);
    return IntStream.range(0, columns.size())
        .mapToObj(
            i -> new NamedColumn(columns.get(i).name(), columns.get(i), true, null, i >= shown))
        .toList();
  }

  private static FromItem elementsOf(
      SqlNode item, String function, Column array, ExpressionScope scope) {
    Column element = SetReturningFunctions.elements(array).get(0);
    Plan plan =
        new Plan.Unnest(
            scope.prepare(TranslatedQuery.oneRow()), List.of(array), List.of(element), null);
    if (element.type().kind() != TypeKind.STRUCT) {
      return oneColumn(
          item, function, plan, element, function.contains("_elements") ? "value" : function);
    }
    List<Assignment> fields = fieldsOf(element);
    return named(
        item,
        function,
        Plan.Project.extend(plan, fields),
        fields.stream().map(Assignment::column).toList());
  }

  /** The function's alias also names its only column. */
  private static FromItem oneColumn(
      SqlNode item, String function, Plan plan, Column column, String label) {
    String alias = item.getKind() == SqlKind.AS ? ColumnLabels.of(item) : function;
    List<NamedColumn> columns =
        List.of(
            NamedColumn.of(column).renamed(label.equals(function) ? alias : label),
            new NamedColumn(alias, column, true, null, true));
    FromItem rows = new FromItem(plan, FromNames.of(List.of(function), columns, List.of()));
    return item.getKind() == SqlKind.AS ? FromItems.aliased(rows, (SqlCall) item) : rows;
  }

  private static List<Assignment> fieldsOf(Column struct) {
    List<Field> fields = struct.type().fields();
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                new Assignment(
                    new Column(fields.get(i).name(), fields.get(i).type()),
                    new Expr.GetField(struct, i)))
        .toList();
  }

  /** Repeats the rows of {@code input}, which {@code scope} sees; only the elements get names. */
  static FromItem unnest(SqlNode item, Plan input, ExpressionScope scope) {
    SqlCall call = (SqlCall) unwrap(item);
    List<Column> collections =
        Expressions.bindParsed(call.getOperandList(), scope).stream().map(scope::column).toList();
    List<Column> elements =
        collections.stream()
            .flatMap(each -> SetReturningFunctions.elements(each).stream())
            .toList();
    Column ordinality =
        ((SqlUnnestOperator) call.getOperator()).withOrdinality
            ? new Column("ordinality", DataType.BIGINT)
            : null;
    Plan plan = new Plan.Unnest(scope.prepare(input), collections, elements, ordinality);

    // An array of structs gives a column for each field, unless the alias names the struct as one.
    int namesGiven = item.getKind() == SqlKind.AS ? ((SqlCall) item).operandCount() - 2 : 0;
    boolean spread = namesGiven != elements.size() + (ordinality == null ? 0 : 1);
    List<Column> shown = new ArrayList<>();
    List<Assignment> fields = new ArrayList<>();
    for (Column element : elements) {
      if (spread && element.name().equals("unnest") && element.type().kind() == TypeKind.STRUCT) {
        for (Assignment field : fieldsOf(element)) {
          fields.add(field);
          shown.add(field.column());
        }
      } else {
        shown.add(element);
      }
    }
    if (ordinality != null) {
      shown.add(ordinality);
    }
    return named(item, "unnest", Plan.Project.extend(plan, fields), shown);
  }

  /** A function's only column is named after the function, or after its alias. */
  private static FromItem named(SqlNode item, String function, Plan plan, List<Column> columns) {
    List<NamedColumn> named = new ArrayList<>(columns.stream().map(NamedColumn::of).toList());
    if (item.getKind() != SqlKind.AS) {
      return new FromItem(plan, FromNames.of(List.of(function), named, List.of()));
    }
    SqlCall as = (SqlCall) item;
    if (named.get(0).isCalled(function)
        && named.stream().filter(column -> column.isCalled(function)).count() == 1) {
      named.set(0, named.get(0).renamed(ColumnLabels.of(as)));
    }
    return FromItems.aliased(new FromItem(plan, FromNames.of(List.of(), named, List.of())), as);
  }
}
