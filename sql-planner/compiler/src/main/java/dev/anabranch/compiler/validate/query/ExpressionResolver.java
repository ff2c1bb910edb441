package dev.anabranch.compiler.validate.query;

import dev.anabranch.compiler.parse.query.LambdaCalls;
import dev.anabranch.compiler.validate.Nesting;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Copies a query's expressions for Calcite's validator, which modifies its input. In the copy, the
 * names of columns and functions are resolved, and subqueries and outer references are {@link
 * Deferred}.
 */
final class ExpressionResolver {
  private final NameScope scope;
  private final ColumnResolver columns;
  private final NamedWindows windows;
  private final Nesting nesting;
  private Set<String> aliases = Set.of();
  private boolean aggregates;

  /** The parameters of the lambdas around the present node, the innermost first. */
  private final Deque<LambdaVariable> variables = new ArrayDeque<>();

  ExpressionResolver(NameScope scope, NamedWindows windows, Nesting nesting) {
    this.scope = scope;
    this.columns = new ColumnResolver(scope);
    this.windows = windows;
    this.nesting = nesting;
  }

  ColumnResolver columns() {
    return columns;
  }

  /** From now on, these folded names are left for the validator unless a column has them. */
  void allowAliases(Set<String> labels) {
    aliases = labels;
  }

  /** Whether anything copied so far calls an aggregate of this query. */
  boolean sawAggregate() {
    return aggregates;
  }

  SqlNode copy(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      for (LambdaVariable variable : variables) {
        if (!name.isStar() && variable.isCalled(name.names.get(0))) {
          SqlNode value = variable;
          for (String field : name.names.subList(1, name.names.size())) {
            value = SqlNodes.field(value, field);
          }
          return value;
        }
      }
      boolean alias =
          name.isSimple()
              && aliases.contains(Names.fold(name.getSimple()))
              && !scope.hasColumn(name.getSimple());
      return alias ? name.clone(SqlParserPos.ZERO) : columns.resolve(name);
    } else if (node instanceof SqlNodeList list) {
      return new SqlNodeList(list.stream().map(this::copy).toList(), SqlParserPos.ZERO);
    } else if (node.isA(SqlKind.QUERY)) {
      return defer(node);
    } else if (node instanceof SqlCall call) {
      nesting.enter(1);
      SqlNode copy = LambdaCalls.isLambda(call) ? copyLambda(call) : copyCall(call);
      nesting.leave(1);
      refuseAggregateOfVariable(Deferred.unwrap(copy));
      return copy;
    }
    return node;
  }

  private SqlNode copyLambda(SqlCall lambda) {
    List<String> names = SqlNodes.names(lambda.<SqlNodeList>operand(0));
    if (names.stream().map(Names::fold).distinct().count() < names.size()) {
      throw SqlState.DUPLICATE_ALIAS.error("A lambda's parameters need different names.");
    }
    List<LambdaVariable> own = names.stream().map(LambdaVariable::new).toList();
    own.forEach(variables::push);
    SqlNode body = copy(lambda.operand(1));
    own.forEach(variable -> variables.pop());
    return LambdaCalls.LAMBDA.createCall(
        SqlParserPos.ZERO, new SqlNodeList(own, SqlParserPos.ZERO), body);
  }

  private void refuseAggregateOfVariable(SqlNode node) {
    if (!variables.isEmpty()
        && node instanceof SqlCall call
        && (call.getKind() == SqlKind.OVER || SqlNodes.function(call).getOperator().isAggregator())
        && SqlNodes.parts(call).stream()
            .anyMatch(part -> variables.stream().anyMatch(open -> open == part))) {
      throw SqlState.NOT_SUPPORTED.error(
          "An aggregate or window function of a lambda's parameter is not supported.");
    }
  }

  private SqlNode defer(SqlNode node) {
    return new Deferred(node, scope.level());
  }

  private SqlNode copyCall(SqlCall call) {
    SqlOperator operator = call.getOperator();
    return switch (call.getKind()) {
      case AND, OR -> balanced(operator, SqlNodes.flatten(call, call.getKind()));
      case IN ->
          operator.createCall(SqlParserPos.ZERO, copy(call.operand(0)), copyItems(call.operand(1)));
      case DOT -> SqlNodes.field(copy(call.operand(0)), ColumnLabels.of(call));
      case OVER ->
          operator.createCall(
              SqlParserPos.ZERO,
              invocation(call.operand(0)),
              copyWindow(windows.define(call.operand(1))));
      default -> {
        SqlCall copy = invocation(call);
        if (call.getKind() == SqlKind.WITHIN_GROUP
            && SqlNodes.function(copy).getOperator().requiresOver()) {
          throw SqlState.NOT_SUPPORTED.error(
              "A window function WITHIN GROUP is not supported. Use OVER.");
        }
        yield SqlNodes.function(copy).getOperator().isAggregator() ? assignToQuery(copy) : copy;
      }
    };
  }

  /** A long chain of conditions becomes a shallow tree with the same order. */
  private SqlNode balanced(SqlOperator operator, List<SqlNode> operands) {
    int middle = operands.size() / 2;
    return middle == 0
        ? copy(operands.get(0))
        : operator.createCall(
            SqlParserPos.ZERO,
            balanced(operator, operands.subList(0, middle)),
            balanced(operator, operands.subList(middle, operands.size())));
  }

  private SqlNode copyItems(SqlNode items) {
    boolean constants =
        items instanceof SqlNodeList list && list.stream().allMatch(SqlNodes::isLiteralOrParameter);
    return constants ? defer(items) : copy(items);
  }

  private SqlWindow copyWindow(SqlWindow window) {
    return (SqlWindow) withOperands(window.getOperator(), window, window.getOperandList());
  }

  /** A call with the clauses around it, such as {@code FILTER}. */
  private SqlCall invocation(SqlCall call) {
    SqlOperator operator = call.getOperator();
    List<SqlNode> operands = call.getOperandList();
    if (SqlNodes.function(call) != call) {
      List<SqlNode> copies = new ArrayList<>(List.of(invocation(call.operand(0))));
      operands.stream().skip(1).map(this::copy).forEach(copies::add);
      return operator.createCall(SqlParserPos.ZERO, copies);
    }
    if (operator instanceof SqlUnresolvedFunction) {
      operator = FunctionOperators.of(operator);
    }
    boolean countsRows =
        operator.getName().equals("count")
            && operands.size() == 1
            && operands.get(0) instanceof SqlIdentifier star
            && star.isStar()
            && star.names.size() == 1;
    return withOperands(operator, call, countsRows ? List.of() : operands);
  }

  private SqlCall withOperands(SqlOperator operator, SqlCall call, List<SqlNode> operands) {
    @Nullable SqlNode[] copies = new SqlNode[operands.size()];
    for (int i = 0; i < copies.length; i++) {
      copies[i] = operands.get(i) == null ? null : copy(operands.get(i));
    }
    return operator.createCall(call.getFunctionQuantifier(), SqlParserPos.ZERO, copies);
  }

  /** An aggregate belongs to the innermost query whose columns it reads. */
  private SqlNode assignToQuery(SqlCall call) {
    int level = -1;
    for (SqlNode part : scope.level() == 0 ? List.<SqlNode>of() : SqlNodes.parts(call)) {
      if (part instanceof ColumnReference) {
        level = scope.level();
      } else if (part instanceof Deferred deferred && !(deferred.node() instanceof SqlNodeList)) {
        level = Math.max(level, deferred.level());
      }
    }
    if (level >= 0 && level < scope.level()) {
      return new Deferred(call, level);
    }
    aggregates = true;
    return call;
  }
}
