package dev.anabranch.engine.expression;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.List;

/** Compiles boolean expressions for filters, where null and false are the same. */
final class Conditions {
  private Conditions() {}

  /** If {@code getsAllRows}, it is compiled in {@code scope} and shares its subexpressions. */
  static Condition compile(Expr condition, ActiveRows scope, boolean getsAllRows) {
    if (condition instanceof Expr.And) {
      return allOf(Exprs.conjuncts(condition), scope, getsAllRows);
    } else if (condition instanceof Expr.Or) {
      return new AnyOf(condition.arguments(), scope, getsAllRows);
    }
    RangeCondition range = RangeCondition.of(condition, scope, getsAllRows);
    return range != null
        ? range
        : new IsTrue(new Branch(scope, condition, DataType.BOOLEAN, getsAllRows));
  }

  private static Condition allOf(List<Expr> conjuncts, ActiveRows scope, boolean getsAllRows) {
    List<Condition> parts = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      Condition part = compile(conjunct, scope, getsAllRows && parts.isEmpty());
      if (parts.isEmpty()
          || !(parts.get(parts.size() - 1) instanceof RangeCondition last)
          || !last.absorb(part)) {
        parts.add(part);
      }
    }
    return new AllOf(parts.toArray(new Condition[0]));
  }

  private static final class AllOf implements Condition {
    private final Condition[] parts;

    AllOf(Condition[] parts) {
      this.parts = parts;
    }

    @Override
    public int select(int[] rows, int count, int[] rowsOut) {
      if (parts.length == 0) {
        System.arraycopy(rows, 0, rowsOut, 0, count);
      }
      int left = count;
      for (int i = 0; i < parts.length && left > 0; i++) {
        left = parts[i].select(i == 0 ? rows : rowsOut, left, rowsOut);
      }
      return left;
    }
  }

  private static final class AnyOf implements Condition {
    private final Condition[] parts;
    private int[] open = RowNumbers.NONE;
    private int[] taken = RowNumbers.NONE;

    AnyOf(List<Expr> disjuncts, ActiveRows scope, boolean getsAllRows) {
      parts = new Condition[disjuncts.size()];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = compile(disjuncts.get(i), scope, getsAllRows && i == 0);
      }
    }

    @Override
    public int select(int[] rows, int count, int[] rowsOut) {
      open = RowNumbers.reserve(open, count);
      taken = RowNumbers.reserve(taken, count);
      System.arraycopy(rows, 0, open, 0, count);
      int openCount = count;
      for (int i = 0; i < parts.length && openCount > 0; i++) {
        int takenCount = parts[i].select(open, openCount, taken);
        openCount = RowNumbers.subtract(open, openCount, taken, takenCount, open);
      }
      return RowNumbers.subtract(rows, count, open, openCount, rowsOut);
    }
  }

  private static final class IsTrue implements Condition {
    private final Branch test;

    IsTrue(Branch test) {
      this.test = test;
    }

    @Override
    public int select(int[] rows, int count, int[] rowsOut) {
      Vector truth = test.evaluate(rows, count);
      if (truth.encoding() == Vector.Encoding.CONSTANT) {
        System.arraycopy(rows, 0, rowsOut, 0, count);
        return !truth.isNull(0) && truth.values().longs()[0] != 0 ? count : 0;
      }
      boolean flat = truth.encoding() == Vector.Encoding.FLAT;
      Vector values = flat ? truth : truth.values();
      int[] ids = flat ? Vectors.allRows(count) : truth.ids();
      boolean[] nulls = values.nulls();
      return nulls == null
          ? keep(values.longs(), ids, rows, count, rowsOut)
          : keep(values.longs(), nulls, ids, rows, count, rowsOut);
    }

    private static int keep(long[] truth, int[] ids, int[] rows, int count, int[] rowsOut) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        rowsOut[kept] = rows[i];
        kept += (int) truth[ids[i]];
      }
      return kept;
    }

    private static int keep(
        long[] truth, boolean[] nulls, int[] ids, int[] rows, int count, int[] rowsOut) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        rowsOut[kept] = rows[i];
        kept += (int) truth[ids[i]] & (nulls[ids[i]] ? 0 : 1);
      }
      return kept;
    }
  }
}
