package dev.anabranch.engine.window;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;

/** The functions whose result is their argument at another row. */
final class RowPicker {
  private final WindowCall call;
  private final Chunk chunk;
  private final List<Column> arguments;
  private final Vector values;

  /**
   * The rows that count, which under IGNORE NULLS are not all, and how many are before each row.
   */
  private final int[] counted;

  private final int[] countedBefore;

  RowPicker(WindowCall call, Chunk chunk) {
    this.call = call;
    this.chunk = chunk;
    this.arguments = call.call().arguments();
    this.values = chunk.column(arguments.get(0));
    this.counted = new int[chunk.size];
    this.countedBefore = new int[chunk.size + 1];
    int count = 0;
    for (int row = 0; row < chunk.size; row++) {
      counted[count] = row;
      count += call.ignoreNulls() && values.isNull(row) ? 0 : 1;
      countedBefore[row + 1] = count;
    }
  }

  /** {@code lag} and {@code lead}. */
  Vector shifted() {
    long direction = call.call().function().equals("lag") ? -1 : 1;
    Vector offsets = arguments.size() > 1 ? chunk.column(arguments.get(1)) : null;
    Vector source = values;
    if (arguments.size() > 2) {
      source = Vectors.copyOf(values);
      Vectors.append(chunk.column(arguments.get(2)), source);
    }
    int[] picked = new int[chunk.size];
    for (int row = 0; row < chunk.size; row++) {
      if (offsets != null && offsets.isNull(row)) {
        picked[row] = -1;
        continue;
      }
      long offset = offsets == null ? 1 : offsets.longs()[row];
      int other = shift(row, direction * Math.max(-chunk.size, Math.min(chunk.size, offset)));
      picked[row] = other < 0 && arguments.size() > 2 ? chunk.size + row : other;
    }
    return gather(source, picked);
  }

  private int shift(int row, long offset) {
    if (offset == 0) {
      return row;
    }
    long index = offset < 0 ? countedBefore[row] + offset : countedBefore[row + 1] + offset - 1;
    boolean inPartition =
        index >= countedBefore[chunk.partitions.start(row)]
            && index < countedBefore[chunk.partitions.end(row)];
    return inPartition ? counted[(int) index] : -1;
  }

  /** {@code first_value}, {@code last_value} and {@code nth_value}. */
  Vector ofFrame() {
    Frames frames = new Frames(call.frame(), chunk);
    boolean last = call.call().function().equals("last_value");
    Vector places = arguments.size() > 1 ? chunk.column(arguments.get(1)) : null;
    int[] picked = new int[chunk.size];
    for (int row = 0; row < chunk.size; row++) {
      if (places != null && places.isNull(row)) {
        picked[row] = -1;
      } else {
        picked[row] = nth(frames, row, places == null ? 1 : places.longs()[row], last);
      }
    }
    return gather(values, picked);
  }

  private int nth(Frames frames, int row, long place, boolean fromLast) {
    if (place <= 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The second argument of nth_value must be above 0, not %d.", place);
    }
    long skip = place - 1;
    for (int i = 0; i < frames.pieces(); i++) {
      int piece = fromLast ? frames.pieces() - 1 - i : i;
      int from = countedBefore[frames.start(row, piece)];
      int count = Math.max(0, countedBefore[frames.end(row, piece)] - from);
      if (skip < count) {
        return counted[(int) (fromLast ? from + count - 1 - skip : from + skip)];
      }
      skip -= count;
    }
    return -1;
  }

  private Vector gather(Vector source, int[] rows) {
    Vector result = new Vector(call.call().output().type());
    Batches.gatherOrNull(source, rows, rows.length, result);
    return result;
  }
}
