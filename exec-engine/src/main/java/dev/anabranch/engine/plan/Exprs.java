package dev.anabranch.engine.plan;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Builds expressions and takes them apart. */
public final class Exprs {
  public static final Expr TRUE = new Expr.Literal(true, DataType.BOOLEAN);
  public static final Expr FALSE = new Expr.Literal(false, DataType.BOOLEAN);

  private Exprs() {}

  /** A call that returns a boolean, over arguments that already have the types it takes. */
  public static Expr test(String function, Expr... arguments) {
    return new Expr.Call(function, List.of(arguments), DataType.BOOLEAN);
  }

  public static Expr nullOf(DataType type) {
    return new Expr.Literal(null, type);
  }

  public static Expr cast(Expr value, DataType type) {
    return value.type().equals(type) ? value : new Expr.Cast(value, type, Expr.Cast.Mode.EXPLICIT);
  }

  public static Expr and(Collection<? extends Expr> conditions) {
    List<Expr> parts = new ArrayList<>();
    conditions.forEach(condition -> addConjuncts(condition, parts));
    return parts.isEmpty() ? TRUE : parts.size() == 1 ? parts.get(0) : new Expr.And(parts);
  }

  public static Expr and(Expr... conditions) {
    return and(List.of(conditions));
  }

  public static Expr or(List<Expr> parts) {
    return parts.isEmpty() ? FALSE : parts.size() == 1 ? parts.get(0) : new Expr.Or(parts);
  }

  /** The conditions that must all hold, in order; none for {@code TRUE}. */
  public static List<Expr> conjuncts(Expr condition) {
    List<Expr> parts = new ArrayList<>();
    addConjuncts(condition, parts);
    return parts;
  }

  private static void addConjuncts(Expr condition, List<Expr> parts) {
    if (condition instanceof Expr.And and) {
      and.arguments().forEach(part -> addConjuncts(part, parts));
    } else if (!condition.equals(TRUE)) {
      parts.add(condition);
    }
  }

  /** The columns that an expression reads, in order of first use. */
  public static Set<Column> columns(Expr expression) {
    Set<Column> columns = new LinkedHashSet<>();
    addColumns(expression, columns);
    return columns;
  }

  public static void addColumns(Expr expression, Collection<Column> columns) {
    if (expression instanceof Column column) {
      columns.add(column);
    }
    for (Expr argument : expression.arguments()) {
      addColumns(argument, columns);
    }
  }

  public static boolean contains(Expr expression, Predicate<Expr> wanted) {
    if (wanted.test(expression)) {
      return true;
    }
    for (Expr argument : expression.arguments()) {
      if (contains(argument, wanted)) {
        return true;
      }
    }
    return false;
  }

  public static Expr substitute(Expr expression, Map<Column, ? extends Expr> replacements) {
    if (expression instanceof Column column) {
      Expr replacement = replacements.get(column);
      return replacement == null ? column : replacement;
    }
    return expression.mapArguments(argument -> substitute(argument, replacements));
  }
}
