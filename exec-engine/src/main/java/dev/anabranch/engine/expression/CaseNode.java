package dev.anabranch.engine.expression;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** {@code CASE}: each condition runs only on the rows that no earlier one matched. */
final class CaseNode extends Node {
  private final Condition[] conditions;
  private final Branch[] results;
  private final BranchResults patchwork;
  private int[] open = RowNumbers.NONE;
  private int[] taken = RowNumbers.NONE;

  CaseNode(ActiveRows scope, Expr.Case choice) {
    super(scope, choice.type());
    List<Expr> parts = choice.arguments();
    conditions = new Condition[parts.size() / 2];
    results = new Branch[conditions.length + 1];
    for (int i = 0; i < results.length; i++) {
      if (i < conditions.length) {
        conditions[i] = Conditions.compile(parts.get(2 * i), scope, i == 0);
      }
      Expr result = parts.get(Math.min(2 * i + 1, parts.size() - 1));
      results[i] = new Branch(scope, result, choice.type(), false);
    }
    patchwork = new BranchResults(choice.type());
  }

  @Override
  Vector compute(int size) {
    open = RowNumbers.all(open, size);
    taken = RowNumbers.reserve(taken, size);
    patchwork.start(size);
    int openCount = size;
    for (int i = 0; openCount > 0; i++) {
      boolean isElse = i == conditions.length;
      int count = isElse ? openCount : conditions[i].select(open, openCount, taken);
      int[] rows = isElse ? open : taken;
      if (count == size) {
        return results[i].evaluate(rows, count);
      } else if (count > 0) {
        patchwork.put(results[i].evaluate(rows, count), rows, count);
        openCount = isElse ? 0 : RowNumbers.subtract(open, openCount, taken, count, open);
      }
    }
    return patchwork.finish(size, out);
  }
}
