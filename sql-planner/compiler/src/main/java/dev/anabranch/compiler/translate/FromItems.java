package dev.anabranch.compiler.translate;

import dev.anabranch.compiler.parse.AtOperator;
import dev.anabranch.compiler.parse.query.TableOperator;
import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.translate.expression.Expressions;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.compiler.validate.Nesting;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.compiler.validate.ResultColumn.Origin;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The tables, views and subqueries of a {@code FROM} clause. */
final class FromItems {
  private FromItems() {}

  /**
   * @param lateral what a lateral item sees: the environment, and the items to its left
   */
  static FromItem bind(SqlNode node, Environment environment, Environment lateral) {
    if (node instanceof SqlJoin join) {
      environment.translation().nesting().enter(1);
      FromItem joined = Joins.bind(join, environment, lateral);
      environment.translation().nesting().leave(1);
      return joined;
    } else if (TableFunctions.isCall(node)) {
      return TableFunctions.bind(node, lateral);
    } else if (AtOperator.tableOf(node) instanceof SqlIdentifier name) {
      return named(name.names, AtOperator.versionOf(node), environment);
    } else if (node.isA(SqlKind.QUERY)) {
      return FromItem.of(environment.translate(node), List.of());
    }
    SqlCall call = (SqlCall) node;
    TableOperator clause = TableOperator.find(call);
    if (clause != null) {
      environment.translation().nesting().enter(Nesting.QUERY);
      FromItem rows = reshaped(clause, call, environment, lateral);
      environment.translation().nesting().leave(Nesting.QUERY);
      return rows;
    }
    return switch (call.getKind()) {
      case AS -> aliased(bind(call.operand(0), environment, lateral), call);
      case LATERAL -> bind(call.operand(0), lateral, lateral);
      case TABLE_REF -> bind(call.operand(0), environment, lateral);
      default ->
          throw SqlState.NOT_SUPPORTED.error(
              "%s is not supported in FROM.", call.getOperator().getName());
    };
  }

  private static FromItem reshaped(
      TableOperator clause, SqlCall call, Environment environment, Environment lateral) {
    Supplier<FromItem> input = () -> bind(call.operand(0), environment, lateral);
    return switch (clause) {
      case PIVOT -> Pivot.bind(call, input.get(), environment);
      case UNPIVOT -> Unpivot.bind(call, input.get(), environment);
      case SAMPLE_PERCENT, SAMPLE_ROWS -> TableSample.bind(call, input.get(), environment);
      case SUMMARIZE -> Summarize.bind(input.get(), environment);
      case AS_OF ->
          bind(
              AtOperator.wrap(call.operand(0), timeOf(call.operand(1), environment)),
              environment,
              lateral);
    };
  }

  private static At timeOf(SqlNode node, Environment environment) {
    Environment uncorrelated =
        new Environment(environment.translation(), environment.namespace(), Map.of(), null);
    ExpressionScope scope =
        ExpressionScope.withoutSubqueries(uncorrelated, FromNames.NONE, "AS OF");
    Expr time =
        scope
            .conversions()
            .cast(
                Expressions.bind(scope.validate(node), scope),
                DataType.TIMESTAMPTZ,
                Expr.Cast.Mode.EXPLICIT);
    if (Exprs.contains(
        time, part -> part instanceof Expr.Parameter && !scope.conversions().isGeneric(part))) {
      // The statement is only being described, and any ? says that the time is not known yet.
      return new At.Timestamp(new Argument.Parameter(0));
    }
    if (!(environment.namespace().evaluate(Exprs.cast(time, DataType.VARCHAR))
        instanceof String text)) {
      throw SqlState.NULL_NOT_ALLOWED.error("The time after AS OF cannot be null.");
    }
    return new At.Timestamp(new Argument.Text(text));
  }

  static FromItem aliased(FromItem item, SqlCall as) {
    List<String> names = SqlNodes.names(as.getOperandList().subList(1, as.operandCount()));
    return item.aliased(names.get(0), names.subList(1, names.size()));
  }

  private static FromItem named(List<String> name, @Nullable At version, Environment environment) {
    Supplier<TranslatedQuery> commonTable =
        name.size() == 1 && version == null
            ? environment.commonTables().get(Names.fold(name.get(0)))
            : null;
    if (commonTable != null) {
      return FromItem.of(commonTable.get(), name);
    }
    Relation relation = environment.namespace().relation(name, version);
    return relation instanceof Relation.View view
        ? expand(view, environment)
        : scan((Relation.Table) relation);
  }

  private static FromItem expand(Relation.View view, Environment environment) {
    try {
      TranslatedQuery query =
          new Environment(environment.translation(), view.namespace(), Map.of(), null)
              .translate(view.query().node());
      return FromItem.of(
          query.renamed(view.columnNames(), view.name()),
          List.of(view.catalog(), view.schema(), view.name()));
    } catch (AnabranchException e) {
      throw view.blamedFor(e);
    }
  }

  static FromItem scan(Relation.Table table) {
    Plan scan = TranslatedQuery.scan(table.source());
    List<Column> columns = scan.columns();
    List<NamedColumn> named = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      Origin origin =
          new Origin(
              table.catalog(), table.schema(), table.name(), name, table.identities().contains(i));
      boolean hidden = i >= columns.size() - table.hiddenColumns();
      named.add(
          new NamedColumn(name, columns.get(i), !table.notNull().contains(i), origin, hidden));
    }
    List<String> path = List.of(table.catalog(), table.schema(), table.name());
    return new FromItem(
        scan, FromNames.of(path, named, table.primaryKey().stream().map(columns::get).toList()));
  }
}
