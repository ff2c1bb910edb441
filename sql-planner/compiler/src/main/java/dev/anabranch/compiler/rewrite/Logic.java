package dev.anabranch.compiler.rewrite;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Identities of {@code AND}, {@code OR} and {@code NOT} that hold in three-valued logic. */
public final class Logic {
  private static final Map<String, String> OPPOSITES =
      Map.of(
          "=",
          "<>",
          "<>",
          "=",
          "<",
          ">=",
          ">=",
          "<",
          ">",
          "<=",
          "<=",
          ">",
          "is null",
          "is not null",
          "is not null",
          "is null");

  private Logic() {}

  /** Simplifies an {@code AND} or {@code OR} whose arguments are already simple. */
  static Expr simplify(Expr connective) {
    boolean isAnd = connective instanceof Expr.And;
    List<Expr> parts = new ArrayList<>();
    for (Expr argument : connective.arguments()) {
      parts.addAll(isAnd ? Exprs.conjuncts(argument) : disjuncts(argument));
    }
    Expr decisive = isAnd ? Exprs.FALSE : Exprs.TRUE;
    if (parts.contains(decisive)) {
      return decisive;
    }
    parts = distinct(parts);
    return isAnd ? Exprs.and(parts) : factor(ComparisonNormalizer.mergeIntoLists(parts));
  }

  static List<Expr> disjuncts(Expr condition) {
    return condition instanceof Expr.Or or
        ? or.arguments()
        : condition.equals(Exprs.FALSE) ? List.of() : List.of(condition);
  }

  /** Drops repeats, except those that may have another value each time. */
  public static List<Expr> distinct(Collection<Expr> parts) {
    Set<Expr> seen = new LinkedHashSet<>();
    return parts.stream().filter(part -> seen.add(part) || Plans.isVolatile(part)).toList();
  }

  /** {@code (a AND b) OR (a AND c)} becomes {@code a AND (b OR c)}, which can expose a join key. */
  private static Expr factor(List<Expr> branches) {
    if (branches.size() < 2) {
      return Exprs.or(branches);
    }
    Set<Expr> common = new LinkedHashSet<>(Exprs.conjuncts(branches.get(0)));
    for (Expr branch : branches) {
      List<Expr> parts = Exprs.conjuncts(branch);
      // A part that can fail may rely on those before it, so it only moves from the front.
      common.removeIf(
          part -> !parts.contains(part) || (parts.indexOf(part) > 0 && Functions.canFail(part)));
    }
    common.removeIf(Plans::isVolatile);
    if (common.isEmpty()) {
      return Exprs.or(branches);
    }
    List<Expr> rests = new ArrayList<>();
    for (Expr branch : branches) {
      rests.add(
          Exprs.and(
              Exprs.conjuncts(branch).stream().filter(part -> !common.contains(part)).toList()));
    }
    return Exprs.and(Plans.concat(common, List.of(simplify(new Expr.Or(rests)))));
  }

  public static Expr not(Expr condition) {
    if (condition instanceof Expr.Literal literal) {
      return literal.value() instanceof Boolean value
          ? (value ? Exprs.FALSE : Exprs.TRUE)
          : literal;
    } else if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<Expr> negated = condition.arguments().stream().map(Logic::not).toList();
      return simplify(condition instanceof Expr.And ? new Expr.Or(negated) : new Expr.And(negated));
    } else if (condition instanceof Expr.Call call) {
      String opposite = OPPOSITES.get(call.function());
      if (call.function().equals("not")) {
        return call.arguments().get(0);
      } else if (opposite != null && !call.arguments().get(0).type().kind().isNested()) {
        return new Expr.Call(opposite, call.arguments(), call.type());
      }
    }
    return Exprs.test("not", condition);
  }

  /** The same test for a place where null counts as false, such as {@code WHERE}. */
  public static Expr nullAsFalse(Expr condition) {
    if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      Expr rewritten = condition.mapArguments(Logic::nullAsFalse);
      return rewritten == condition ? condition : simplify(rewritten);
    }
    return Simplifier.isNull(condition) ? Exprs.FALSE : condition;
  }

  /**
   * A condition that follows from {@code condition} and is built of {@code usable} parts alone:
   * {@code (a = 1 AND b = 2) OR (a = 3 AND b = 4)} gives {@code a = 1 OR a = 3}. True if none does.
   */
  public static Expr implied(Expr condition, Predicate<Expr> usable) {
    if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      return simplify(condition.mapArguments(part -> implied(part, usable)));
    }
    return usable.test(condition) && isSafe(condition) ? condition : Exprs.TRUE;
  }

  /** Whether it can run on more rows, or more often, than the query asks, and nobody can tell. */
  public static boolean isSafe(Expr expression) {
    return !Functions.canFail(expression) && !Plans.isVolatile(expression);
  }

  /** Whether the condition is surely not true on a row where all of {@code columns} are null. */
  public static boolean rejectsNulls(Expr condition, Set<Column> columns) {
    if (condition instanceof Expr.And) {
      return condition.arguments().stream().anyMatch(part -> rejectsNulls(part, columns));
    } else if (condition instanceof Expr.Or) {
      return condition.arguments().stream().allMatch(part -> rejectsNulls(part, columns));
    } else if (condition instanceof Expr.Call call && call.function().equals("is not null")) {
      return isNullWith(call.arguments().get(0), columns);
    }
    return isNullWith(condition, columns);
  }

  /** Whether the value is surely null on a row where all of {@code columns} are null. */
  public static boolean isNullWith(Expr value, Set<Column> columns) {
    if (value instanceof Column column) {
      return columns.contains(column);
    }
    return Functions.isStrict(value)
        && value.arguments().stream().anyMatch(argument -> isNullWith(argument, columns));
  }
}
