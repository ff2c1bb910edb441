package dev.anabranch.compiler.translate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.query.SqlCalls;
import dev.anabranch.compiler.translate.scope.Environment;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.query.ColumnLabels;
import dev.anabranch.compiler.validate.query.ColumnReference;
import dev.anabranch.compiler.validate.query.FunctionOperators;
import dev.anabranch.compiler.validate.query.SqlNodes;
import dev.anabranch.compiler.validate.query.ValidatedSelect;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * {@code PIVOT}, as the {@code SELECT} that it stands for.
 *
 * <pre>
 * sales PIVOT (sum(v) FOR q IN ('q1', 'q2'))
 *   =&gt;  SELECT region, sum(v) FILTER (WHERE q = 'q1') AS q1, sum(v) FILTER (WHERE q = 'q2') AS q2
 *       FROM sales GROUP BY region
 * </pre>
 */
final class Pivot {
  private static final int MAX_CELLS = 10_000;

  /** One combination of the listed values. */
  private record Cell(String label, SqlNode condition) {}

  private Pivot() {}

  static FromItem bind(SqlCall call, FromItem input, Environment environment) {
    SqlNodeList measures = call.operand(1);
    SqlNodeList axes = call.operand(2);
    SqlNodeList listed = (SqlNodeList) call.getOperandList().get(3);
    SqlNode fallback = call.getOperandList().get(4);
    List<SqlNode> groups =
        listed != null ? listed : unmentioned(measures, axes, input, environment);

    SqlNodeList items = new SqlNodeList(groups, SqlParserPos.ZERO);
    for (Cell cell : cells(axes)) {
      for (SqlNode measure : measures) {
        SqlNode value = filtered(SqlUtil.stripAs(measure), cell.condition());
        boolean suffixed = measures.size() > 1 || measure.getKind() == SqlKind.AS;
        items.add(
            SqlValidatorUtil.addAlias(
                fallback == null ? value : SqlCalls.function("coalesce", value, fallback),
                suffixed ? cell.label() + "_" + ColumnLabels.of(measure) : cell.label()));
      }
    }
    SqlSelect select = SqlNodes.select(items);
    select.setGroupBy(groups.isEmpty() ? null : new SqlNodeList(groups, SqlParserPos.ZERO));
    return FromItem.of(new Select(select, null, input, environment).bind(List.of()), List.of());
  }

  /** The columns that are neither measured nor turned into columns. */
  private static List<SqlNode> unmentioned(
      SqlNodeList measures, SqlNodeList axes, FromItem input, Environment environment) {
    SqlNodeList mentions = new SqlNodeList(measures, SqlParserPos.ZERO);
    axes.forEach(axis -> mentions.add(SqlCalls.function("count", ((SqlNodeList) axis).get(0))));
    ValidatedSelect resolved =
        environment
            .validator()
            .select(SqlNodes.select(mentions), List.of(), environment.scopeOf(input.names()));
    Set<Column> read = new HashSet<>();
    for (ValidatedSelect.Item item : resolved.items()) {
      for (SqlNode part : SqlNodes.parts(item.value())) {
        if (part instanceof ColumnReference reference) {
          read.add(reference.column().column());
        }
      }
    }
    return FromNames.visible(input.names().columns()).stream()
        .filter(column -> !read.contains(column.column()))
        .map(column -> quoted(column.name()))
        .toList();
  }

  /** Without quotes, a column called {@code user} would be the function. */
  private static SqlNode quoted(String name) {
    return new SqlIdentifier(
        List.of(name), null, SqlParserPos.QUOTED_ZERO, List.of(SqlParserPos.QUOTED_ZERO));
  }

  private static List<Cell> cells(SqlNodeList axes) {
    List<Cell> cells = cellsOf((SqlNodeList) axes.get(0));
    for (SqlNode axis : axes.subList(1, axes.size())) {
      List<Cell> next = cellsOf((SqlNodeList) axis);
      if ((long) cells.size() * next.size() > MAX_CELLS) {
        throw SqlState.TOO_MANY_COLUMNS.error("PIVOT may make at most %d columns.", MAX_CELLS);
      }
      cells =
          cells.stream()
              .flatMap(
                  first ->
                      next.stream()
                          .map(
                              second ->
                                  new Cell(
                                      first.label() + "_" + second.label(),
                                      both(first.condition(), second.condition()))))
              .toList();
    }
    return cells;
  }

  private static List<Cell> cellsOf(SqlNodeList axis) {
    List<SqlNode> columns = SqlNodes.fields(axis.get(0));
    List<Cell> cells = new ArrayList<>();
    for (SqlNode item : (SqlNodeList) axis.get(1)) {
      List<SqlNode> values =
          SqlNodes.fields(SqlUtil.stripAs(item)).stream().map(Pivot::constant).toList();
      if (values.size() != columns.size()) {
        throw SqlState.SYNTAX_ERROR.error(
            "PIVOT has %d values for %d columns.", values.size(), columns.size());
      }
      SqlNode condition =
          IntStream.range(0, values.size())
              .<SqlNode>mapToObj(
                  i ->
                      SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(
                          SqlParserPos.ZERO, columns.get(i), values.get(i)))
              .reduce(Pivot::both)
              .orElseThrow();
      String label =
          item.getKind() == SqlKind.AS
              ? ColumnLabels.of(item)
              : values.stream().map(Pivot::label).collect(joining("_"));
      cells.add(new Cell(label, condition));
    }
    return cells;
  }

  /** As in DuckDB and SQL Server, a bare name in the list is text. */
  private static SqlNode constant(SqlNode value) {
    return value instanceof SqlIdentifier name && name.isSimple()
        ? SqlLiteral.createCharString(name.getSimple(), SqlParserPos.ZERO)
        : value;
  }

  private static String label(SqlNode value) {
    if (value instanceof SqlUnknownLiteral typed) {
      return typed.getValue();
    } else if (value instanceof SqlLiteral literal) {
      String text = literal.toValue();
      return text == null ? "NULL" : text.isEmpty() ? "''" : text;
    }
    throw SqlState.SYNTAX_ERROR.error(
        "A value of PIVOT that is no literal needs a name. Add one with AS.");
  }

  private static SqlNode both(SqlNode first, SqlNode second) {
    return SqlStdOperatorTable.AND.createCall(SqlParserPos.ZERO, first, second);
  }

  private static SqlNode filtered(SqlNode measure, SqlNode condition) {
    SqlShuttle addFilter =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            if (call.getKind() == SqlKind.OVER || call.isA(SqlKind.QUERY)) {
              throw SqlState.NOT_SUPPORTED.error(
                  "Windows and subqueries are not supported around the aggregates of PIVOT.");
            } else if (!FunctionOperators.isAggregate(call)) {
              return super.visit(call);
            }
            return call.getKind() == SqlKind.FILTER
                ? SqlStdOperatorTable.FILTER.createCall(
                    SqlParserPos.ZERO, call.operand(0), both(condition, call.operand(1)))
                : SqlStdOperatorTable.FILTER.createCall(SqlParserPos.ZERO, call, condition);
          }
        };
    SqlNode filtered = requireNonNull(measure.accept(addFilter));
    if (filtered == measure) {
      throw SqlState.GROUPING_ERROR.error(
          "PIVOT needs an aggregate, such as sum(x) or any_value(x).");
    }
    return filtered;
  }
}
