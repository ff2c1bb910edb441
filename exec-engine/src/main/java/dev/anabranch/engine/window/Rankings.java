package dev.anabranch.engine.window;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * The ranking functions, which depend on a row's position in its partition and ignore the frame.
 */
final class Rankings {
  private Rankings() {}

  static Vector compute(AggregateCall call, WindowChunk chunk) {
    Vector result = new Vector(call.output().type());
    result.reset(chunk.size());
    SortedRows all = chunk.all();
    Marks partitions = all.partitions();
    int first = chunk.first();
    IntUnaryOperator position = i -> first + i - partitions.start(first + i);
    IntUnaryOperator before = i -> all.peers().start(first + i) - partitions.start(first + i);
    IntUnaryOperator through = i -> all.peers().end(first + i) - partitions.start(first + i);
    IntUnaryOperator size = i -> partitions.end(first + i) - partitions.start(first + i);
    IntConsumer set =
        switch (call.function()) {
          case "row_number" -> i -> result.longs()[i] = position.applyAsInt(i) + 1L;
          case "rank" -> i -> result.longs()[i] = before.applyAsInt(i) + 1L;
          case "dense_rank" -> {
            Marks peers = all.peers();
            yield i ->
                result.longs()[i] =
                    (long) peers.run(first + i) - peers.run(partitions.start(first + i)) + 1;
          }
          case "percent_rank" ->
              i ->
                  result.doubles()[i] =
                      before.applyAsInt(i) / Math.max(1.0, size.applyAsInt(i) - 1.0);
          case "cume_dist" ->
              i -> result.doubles()[i] = through.applyAsInt(i) / (double) size.applyAsInt(i);
          case "ntile" -> {
            Vector tiles = chunk.column(call.arguments().get(0));
            yield i -> {
              if (tiles.isNull(i)) {
                result.setNull(i);
              } else {
                result.longs()[i] =
                    tile(position.applyAsInt(i), size.applyAsInt(i), tiles.longs()[i]);
              }
            };
          }
          default -> throw SqlState.unexpected(call.function());
        };
    for (int index = 0; index < chunk.size(); index++) {
      chunk.window().checkAt(index);
      set.accept(index);
    }
    return result;
  }

  /** The first tiles take one row more than the others. */
  private static long tile(long position, long rows, long tiles) {
    if (tiles <= 0) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The argument of ntile must be above 0, not %d.", tiles);
    }
    long small = rows / tiles;
    long inLargeTiles = (rows % tiles) * (small + 1);
    return position < inLargeTiles
        ? position / (small + 1) + 1
        : rows % tiles + (position - inLargeTiles) / small + 1;
  }
}
