package dev.anabranch.engine.expression;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** {@code AND} and {@code OR} as three-valued results. */
final class LogicNode extends Node {
  private final Branch[] operands;
  private final long decisive;
  private int[] open = RowNumbers.NONE;

  LogicNode(ActiveRows scope, List<Expr> operands, boolean isOr) {
    super(scope, DataType.BOOLEAN);
    this.operands = Branch.chain(scope, operands, DataType.BOOLEAN);
    this.decisive = isOr ? 1 : 0;
  }

  @Override
  Vector compute(int size) {
    out.reset(size);
    Arrays.fill(out.longs(), 0, size, 1 - decisive);
    open = RowNumbers.all(open, size);
    int count = size;
    for (int i = 0; i < operands.length && count > 0; i++) {
      Vector operand = operands[i].evaluate(open, count).flat();
      count =
          operand.nulls() == null && out.nulls() == null
              ? settle(operand.longs(), count)
              : settleWithNulls(operand, count);
    }
    return out;
  }

  private int settle(long[] values, int count) {
    long[] results = out.longs();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = open[i];
      results[row] = values[i];
      open[kept] = row;
      kept += (int) (values[i] ^ decisive);
    }
    return kept;
  }

  private int settleWithNulls(Vector operand, int count) {
    boolean[] unknown = out.writableNulls();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = open[i];
      if (!operand.isNull(i) && operand.longs()[i] == decisive) {
        out.longs()[row] = decisive;
        unknown[row] = false;
      } else {
        unknown[row] |= operand.isNull(i);
        open[kept++] = row;
      }
    }
    return kept;
  }
}
