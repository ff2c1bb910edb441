package dev.anabranch.compiler.validate;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.type.Names;
import java.util.List;

/**
 * The texts that stand for a time by the statement's own: {@code 'now'}, {@code 'today'} and their
 * like.
 */
final class RelativeTimes {
  private static final List<String> DAYS = List.of("yesterday", "today", "tomorrow");

  private RelativeTimes() {}

  static boolean isOne(Literal literal) {
    return literal.value() instanceof String
        && (DAYS.contains(word(literal)) || word(literal).equals("now"));
  }

  static Expr valueOf(Literal literal) {
    return word(literal).equals("now")
        ? Functions.call("now")
        : Functions.call(
            "+", Functions.call("current_date"), Literals.bigint(DAYS.indexOf(word(literal)) - 1));
  }

  private static String word(Literal literal) {
    return Names.fold(String.valueOf(literal.value()).strip());
  }
}
