package dev.anabranch.engine.expression;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.vector.Vector;

/** {@code COALESCE}: each argument runs on the rows that are still null. */
final class CoalesceNode extends Node {
  private final Branch[] arguments;
  private final BranchResults patchwork;
  private int[] open = RowNumbers.NONE;

  CoalesceNode(ActiveRows scope, Expr.Coalesce coalesce) {
    super(scope, coalesce.type());
    arguments = Branch.chain(scope, coalesce.arguments(), coalesce.type());
    patchwork = new BranchResults(coalesce.type());
  }

  @Override
  Vector compute(int size) {
    open = RowNumbers.all(open, size);
    patchwork.start(size);
    int count = size;
    for (int argument = 0; argument < arguments.length && count > 0; argument++) {
      Vector values = arguments[argument].evaluate(open, count);
      Vector distinct = values.encoding() == Vector.Encoding.FLAT ? values : values.values();
      if (count == size && distinct.nulls() == null) {
        return values;
      }
      patchwork.put(values, open, count);
      int kept = 0;
      for (int i = 0; i < count; i++) {
        open[kept] = open[i];
        kept += values.isNull(i) ? 1 : 0;
      }
      count = kept;
    }
    return patchwork.finish(size, out);
  }
}
