package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.query.Deferred;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * {@code LIKE} and {@code ILIKE} with {@code ANY} or {@code ALL}, over a list, an array or a
 * subquery.
 */
final class PatternLists {
  private static final DataType PATTERNS = DataType.list(DataType.VARCHAR);

  private PatternLists() {}

  static Expr bind(String name, List<SqlNode> operands, ExpressionScope scope) {
    boolean all = name.endsWith(" all");
    Conversions conversions = scope.conversions();
    Expr text =
        scope.repeatable(conversions.withDefaultType(Expressions.bind(operands.get(0), scope)));
    List<Expr> escape = Expressions.bindAll(operands.subList(2, operands.size()), scope);
    UnaryOperator<Expr> test =
        pattern ->
            conversions.call(
                name.substring(0, name.indexOf(' ')),
                Stream.concat(Stream.of(text, pattern), escape.stream()).toList());

    List<Expr> patterns =
        operands.get(1) instanceof SqlNodeList list
            ? Expressions.bindAll(list, scope)
            : List.of(Subqueries.array(Deferred.unwrap(operands.get(1)), scope));
    if (patterns.size() == 1 && isArray(conversions.inlineText(patterns.get(0)))) {
      Column pattern = new Column("pattern", DataType.VARCHAR);
      Expr array = conversions.cast(patterns.get(0), PATTERNS, Expr.Cast.Mode.EXPLICIT);
      return Lambdas.matches(array, pattern, test.apply(pattern), all);
    }
    List<Expr> tests = patterns.stream().map(test).toList();
    return all ? Exprs.and(tests) : Exprs.or(tests);
  }

  /** As in PostgreSQL, a lone text in braces is an array. */
  private static boolean isArray(Expr value) {
    return value.type().kind() == TypeKind.LIST
        || Conversions.isUntypedParameter(value)
        || (value instanceof Literal literal
            && literal.value() instanceof String text
            && text.startsWith("{")
            && text.endsWith("}"));
  }
}
