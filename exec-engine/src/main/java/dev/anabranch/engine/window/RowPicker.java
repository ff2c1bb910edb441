package dev.anabranch.engine.window;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.List;

/** The value functions, such as {@code lag}, which return their argument at another row. */
final class RowPicker {
  private final WindowCall call;
  private final WindowChunk chunk;
  private final List<Column> arguments;
  private final Marks partitions;

  /** The rows that offsets count: all of them, or under IGNORE NULLS those that are not null. */
  private final Marks counted;

  RowPicker(WindowCall call, WindowChunk chunk) {
    this.call = call;
    this.chunk = chunk;
    this.arguments = call.call().arguments();
    this.partitions = chunk.all().partitions();
    this.counted = call.ignoreNulls() ? chunk.all().notNull(arguments.get(0)) : Marks.ALL;
  }

  /** {@code lag} and {@code lead}. */
  Vector shifted() {
    long direction = call.call().function().equals("lag") ? -1 : 1;
    Vector offsets = arguments.size() > 1 ? chunk.column(arguments.get(1)) : null;
    int rows = chunk.all().size();
    int[] picked = new int[chunk.size()];
    for (int index = 0; index < picked.length; index++) {
      if (offsets != null && offsets.isNull(index)) {
        picked[index] = -1;
      } else {
        long offset = offsets == null ? 1 : offsets.longs()[index];
        picked[index] =
            shift(chunk.first() + index, direction * Math.max(-rows, Math.min(rows, offset)));
      }
    }
    Vector values = chunk.all().gather(arguments.get(0), picked);
    return arguments.size() > 2 ? withDefaults(values, picked) : values;
  }

  private Vector withDefaults(Vector values, int[] picked) {
    Vector offsets = chunk.column(arguments.get(1));
    Vector both = Vectors.copyOf(values);
    Vectors.append(chunk.column(arguments.get(2)), both);
    int[] chosen = new int[picked.length];
    Arrays.setAll(chosen, i -> picked[i] < 0 && !offsets.isNull(i) ? picked.length + i : i);
    Vector result = new Vector(values.type());
    Vectors.append(both, chosen, chosen.length, result);
    return result;
  }

  private int shift(int row, long offset) {
    if (offset == 0) {
      return row;
    }
    long mark = offset < 0 ? counted.before(row) + offset : counted.before(row + 1) + offset - 1;
    boolean inPartition =
        mark >= counted.before(partitions.start(row)) && mark < counted.before(partitions.end(row));
    return inPartition ? counted.at((int) mark) : -1;
  }

  /** {@code first_value}, {@code last_value} and {@code nth_value}. */
  Vector ofFrame() {
    Frames frames = new Frames(call.frame(), chunk);
    boolean last = call.call().function().equals("last_value");
    Vector places = arguments.size() > 1 ? chunk.column(arguments.get(1)) : null;
    int[] picked = new int[chunk.size()];
    for (int index = 0; index < picked.length; index++) {
      if (places != null && places.isNull(index)) {
        picked[index] = -1;
      } else {
        picked[index] = nth(frames, index, places == null ? 1 : places.longs()[index], last);
      }
    }
    return chunk.all().gather(arguments.get(0), picked);
  }

  private int nth(Frames frames, int index, long place, boolean fromLast) {
    if (place <= 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The second argument of nth_value must be above 0, not %d.", place);
    }
    long skip = place - 1;
    for (int i = 0; i < frames.pieces(); i++) {
      int piece = fromLast ? frames.pieces() - 1 - i : i;
      int from = counted.before(frames.start(index, piece));
      int count = Math.max(0, counted.before(frames.end(index, piece)) - from);
      if (skip < count) {
        return counted.at((int) (fromLast ? from + count - 1 - skip : from + skip));
      }
      skip -= count;
    }
    return -1;
  }
}
