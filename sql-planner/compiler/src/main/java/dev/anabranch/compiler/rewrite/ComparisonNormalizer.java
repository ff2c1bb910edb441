package dev.anabranch.compiler.rewrite;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes comparisons with constants sargable, so that statistics can use them: column, then value.
 *
 * <pre>
 * 5 &lt; CAST(n AS BIGINT)  =&gt;  n &gt; 5
 * n = 1 OR n = 2         =&gt;  n IN (1, 2)
 * </pre>
 */
public final class ComparisonNormalizer {
  private static final Map<String, String> MIRRORED =
      Map.of("=", "=", "<>", "<>", "<", ">", ">", "<", "<=", ">=", ">=", "<=");

  private ComparisonNormalizer() {}

  public static boolean isComparison(Expr.Call call) {
    return MIRRORED.containsKey(call.function());
  }

  /** {@code 5 < CAST(n AS BIGINT)} becomes {@code n > 5}. */
  static Expr simplify(Expr.Call call, Simplifier simplifier) {
    String mirrored = MIRRORED.get(call.function());
    if (mirrored == null) {
      return call;
    }
    Expr left = call.arguments().get(0);
    Expr right = call.arguments().get(1);
    if (left instanceof Literal && !(right instanceof Literal)) {
      return simplify(new Expr.Call(mirrored, List.of(right, left), call.type()), simplifier);
    }
    if (left instanceof Expr.Cast cast && right instanceof Literal literal && isWidening(cast)) {
      Literal narrow = narrowed(literal, cast.value().type(), simplifier);
      if (narrow != null) {
        return simplify(
            new Expr.Call(call.function(), List.of(cast.value(), narrow), call.type()), simplifier);
      }
    }
    return call;
  }

  /** {@code CAST(n AS BIGINT) IN (1, 2)} loses its cast if every constant fits. */
  static Expr simplify(Expr.In in, Simplifier simplifier) {
    if (!(in.value() instanceof Expr.Cast cast) || !isWidening(cast)) {
      return in;
    }
    List<Object> constants = new ArrayList<>();
    for (Object constant : in.constants()) {
      Literal narrow =
          narrowed(new Literal(constant, cast.type()), cast.value().type(), simplifier);
      if (narrow == null || narrow.value() == null) {
        return in;
      }
      constants.add(narrow.value());
    }
    return new Expr.In(cast.value(), constants, in.listHasNull());
  }

  /** {@code x = 1 OR x = 2} becomes {@code x IN (1, 2)}, in the place of the first. */
  static List<Expr> mergeIntoLists(List<Expr> disjuncts) {
    List<Expr> merged = new ArrayList<>();
    Map<Expr, Integer> places = new HashMap<>();
    Map<Expr, List<Object>> constants = new HashMap<>();
    for (Expr disjunct : disjuncts) {
      Expr.In in = asList(disjunct);
      Integer place = in == null ? null : places.putIfAbsent(in.value(), merged.size());
      if (in != null) {
        List<Object> all = constants.computeIfAbsent(in.value(), value -> new ArrayList<>());
        all.addAll(in.constants());
        if (place != null) {
          merged.set(place, new Expr.In(in.value(), all, false));
          continue;
        }
      }
      merged.add(disjunct);
    }
    return merged;
  }

  private static Expr.@Nullable In asList(Expr condition) {
    if (Plans.isVolatile(condition)) {
      return null;
    } else if (condition instanceof Expr.In in) {
      return in.listHasNull() ? null : in;
    }
    Equality equality = Equality.of(condition);
    return equality != null
            && !equality.nullsMatch()
            && equality.right() instanceof Literal literal
            && literal.value() != null
            && holds(equality.left().type(), literal.type())
        ? new Expr.In(equality.left(), List.of(literal.value()), false)
        : null;
  }

  private static boolean holds(DataType column, DataType constant) {
    return !column.kind().isNested()
        && (!column.kind().isInteger()
            || column.bits() >= constant.bits()
            || column.form() == Subtype.Form.NONE)
        && (column.kind() != TypeKind.DECIMAL || column.precision() >= constant.precision());
  }

  /** The same value in a narrower type, if it has one. */
  private static @Nullable Literal narrowed(Literal wide, DataType type, Simplifier simplifier) {
    Literal narrow = simplifier.fold(new Expr.Cast(wide, type, Expr.Cast.Mode.TRY));
    Literal back =
        narrow == null
            ? null
            : simplifier.fold(new Expr.Cast(narrow, wide.type(), Expr.Cast.Mode.TRY));
    return back != null && Objects.equals(back.value(), wide.value()) ? narrow : null;
  }

  /** Whether a cast keeps every value, and with them their order. */
  public static boolean isWidening(Expr.Cast cast) {
    return Coercions.isWidening(cast.value().type(), cast.type());
  }
}
