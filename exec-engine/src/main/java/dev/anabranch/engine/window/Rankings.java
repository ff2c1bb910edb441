package dev.anabranch.engine.window;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/** The functions that go by a row's place in its partition, whatever the frame. */
final class Rankings {
  private Rankings() {}

  static Vector compute(AggregateCall call, Chunk chunk) {
    Vector result = new Vector(call.output().type());
    result.reset(chunk.size);
    Chunk.Runs partitions = chunk.partitions;
    IntUnaryOperator before = row -> chunk.peers().start(row) - partitions.start(row);
    IntUnaryOperator size = row -> partitions.end(row) - partitions.start(row);
    IntConsumer set =
        switch (call.function()) {
          case "row_number" -> row -> result.longs()[row] = (long) row - partitions.start(row) + 1;
          case "rank" -> row -> result.longs()[row] = before.applyAsInt(row) + 1L;
          case "dense_rank" -> {
            int[] group = chunk.peers().of();
            yield row -> result.longs()[row] = (long) group[row] - group[partitions.start(row)] + 1;
          }
          case "percent_rank" ->
              row ->
                  result.doubles()[row] =
                      before.applyAsInt(row) / Math.max(1.0, size.applyAsInt(row) - 1.0);
          case "cume_dist" ->
              row ->
                  result.doubles()[row] =
                      (chunk.peers().end(row) - partitions.start(row))
                          / (double) size.applyAsInt(row);
          default -> {
            Vector tiles = chunk.column(call.arguments().get(0));
            yield row -> {
              if (tiles.isNull(row)) {
                result.setNull(row);
              } else {
                result.longs()[row] =
                    tile(row - partitions.start(row), size.applyAsInt(row), tiles.longs()[row]);
              }
            };
          }
        };
    for (int row = 0; row < chunk.size; row++) {
      set.accept(row);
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
