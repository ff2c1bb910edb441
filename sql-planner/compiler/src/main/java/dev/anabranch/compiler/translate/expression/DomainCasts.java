package dev.anabranch.compiler.translate.expression;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.translate.scope.ExpressionScope;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.scalar.ConditionalFunctions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tests a value that is cast to a domain against the domain's rules. */
final class DomainCasts {
  private DomainCasts() {}

  static Expr checked(Expr given, DeclaredType domain, Expr.Cast.Mode mode, ExpressionScope scope) {
    Map<String, String> rules = new LinkedHashMap<>(domain.checks());
    if (domain.notNull()) {
      rules.put("NOT NULL", "VALUE IS NOT NULL");
    }
    if (rules.isEmpty()) {
      return given;
    }
    Expr value = scope.repeatable(given);
    Column standIn = new Column("value", domain.type());
    FromNames names = FromNames.of(List.of(), List.of(NamedColumn.of(standIn)), List.of());
    ExpressionScope own = ExpressionScope.withoutSubqueries(scope.environment(), names, "CHECK");
    List<Expr> arms = new ArrayList<>();
    rules.forEach(
        (name, sql) -> {
          Expr holds = Expressions.condition(own.validate(Parser.expression(sql).node()), own);
          arms.add(Expressions.not(Exprs.substitute(holds, Map.of(standIn, value))));
          arms.add(
              mode == Expr.Cast.Mode.TRY
                  ? Exprs.nullOf(value.type())
                  : Functions.call(
                      ConditionalFunctions.OUTSIDE_DOMAIN,
                      value,
                      Literals.text(domain.name()),
                      Literals.text(name)));
        });
    arms.add(value);
    return new Expr.Case(arms, value.type());
  }
}
