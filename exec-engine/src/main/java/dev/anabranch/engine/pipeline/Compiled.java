package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.scan.RuntimeFilter;
import java.util.List;

/** An operator, and the columns of its batches. */
record Compiled(Operator operator, List<Column> columns) {
  /** Applies runtime filters again, above an operator that they were pushed through. */
  Compiled guardedBy(List<RuntimeFilter.On> filters) {
    Operator guarded = operator;
    for (RuntimeFilter.On on : filters) {
      guarded =
          guarded.through(on.filter().guard(columns.indexOf(on.column()), Batches.types(columns)));
    }
    return new Compiled(guarded, columns);
  }
}
