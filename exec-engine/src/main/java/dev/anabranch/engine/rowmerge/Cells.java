package dev.anabranch.engine.rowmerge;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares values as a merge must: null equals null, {@code -0.0} is not {@code 0.0}, and a day is
 * not 24 hours.
 */
public final class Cells {
  private Cells() {}

  public static Expr same(Expr left, Expr right) {
    return same(List.of(left), List.of(right));
  }

  public static Expr same(List<? extends Expr> left, List<? extends Expr> right) {
    List<Expr> mine = identity(left);
    List<Expr> theirs = identity(right);
    return Exprs.and(
        IntStream.range(0, mine.size())
            .mapToObj(i -> Exprs.test("is not distinct from", mine.get(i), theirs.get(i)))
            .toList());
  }

  /** The values, plus expressions that tell apart what SQL's equality does not. */
  public static List<Expr> identity(List<? extends Expr> values) {
    List<Expr> parts = new ArrayList<>(values);
    for (Expr value : values) {
      Expr text = Exprs.cast(value, DataType.VARCHAR);
      if (value.type().kind().isFloatingPoint()) {
        Expr zero = Exprs.cast(bigint(0), value.type());
        parts.add(choose(Exprs.test("=", value, zero), text, Exprs.nullOf(DataType.VARCHAR)));
      } else if (hasEqualsThatDiffer(value.type())) {
        parts.add(text);
      }
    }
    return parts;
  }

  private static boolean hasEqualsThatDiffer(DataType type) {
    return type.kind().isFloatingPoint()
        || type.kind() == TypeKind.INTERVAL
        || type.fields().stream().anyMatch(field -> hasEqualsThatDiffer(field.type()));
  }

  static Expr not(Expr condition) {
    return Exprs.test("not", condition);
  }

  static Expr choose(Expr condition, Expr then, Expr otherwise) {
    return new Expr.Case(List.of(condition, then, otherwise), then.type());
  }

  static Expr onlyIf(Expr condition, Expr value) {
    return choose(condition, value, Exprs.nullOf(value.type()));
  }

  static Expr bigint(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }

  /** Projects each expression to a new column. */
  public static Plan select(Plan input, List<? extends Expr> values) {
    List<Plan.Assignment> assignments = new ArrayList<>();
    for (Expr value : values) {
      String name = value instanceof Column column ? column.name() : "value";
      assignments.add(new Plan.Assignment(new Column(name, value.type()), value));
    }
    return new Plan.Project(input, assignments);
  }

  /** The rows of one or more plans whose columns line up. */
  public static Plan union(List<Plan> inputs) {
    Plan first = inputs.get(0);
    return inputs.size() == 1
        ? first
        : new Plan.UnionAll(inputs, first.columns().stream().map(Column::fresh).toList());
  }

  /** A hash join on equal columns. */
  public static Plan join(
      Plan.JoinKind kind, Plan left, List<Column> leftKey, Plan right, List<Column> rightKey) {
    List<Plan.JoinKey> keys =
        IntStream.range(0, leftKey.size())
            .mapToObj(i -> new Plan.JoinKey(leftKey.get(i), rightKey.get(i), true))
            .toList();
    return new Plan.Join(kind, left, right, keys, Exprs.TRUE, null, Plan.JoinMethod.BUILD_RIGHT);
  }

  static List<Expr> concat(List<? extends Expr> first, Expr... more) {
    return Stream.concat(first.stream(), Stream.of(more)).toList();
  }
}
