package dev.anabranch.engine.window;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whole partitions, sorted, with the partition and the peer group that each row is in. */
final class Chunk {
  final Vector[] vectors;
  final int size;
  final List<Column> columns;
  final List<SortField> order;
  final Runs partitions;
  private final List<SortField> partition;
  private @Nullable Runs peers;

  /**
   * Stretches of rows that tie on some keys.
   *
   * @param of each row's run
   * @param starts each run's first row, and after the last run the number of rows
   */
  record Runs(int[] of, int[] starts) {
    int start(int row) {
      return starts[of[row]];
    }

    int end(int row) {
      return starts[of[row] + 1];
    }
  }

  Chunk(
      Vector[] vectors,
      int size,
      List<Column> columns,
      List<SortField> partition,
      List<SortField> order) {
    this.vectors = vectors;
    this.size = size;
    this.columns = columns;
    this.partition = partition;
    this.order = order;
    this.partitions = runs(vectors, size, partition);
  }

  Vector column(Column column) {
    return vectors[columns.indexOf(column)];
  }

  Runs peers() {
    if (peers == null) {
      peers = runs(vectors, size, Stream.concat(order.stream(), partition.stream()).toList());
    }
    return peers;
  }

  private static Runs runs(Vector[] vectors, int size, List<SortField> keys) {
    int[] of = new int[size];
    int[] starts = new int[size + 1];
    int run = 0;
    for (int row = 1; row < size; row++) {
      if (SortField.compare(keys, vectors, row - 1, vectors, row) != 0) {
        starts[++run] = row;
      }
      of[row] = run;
    }
    starts[run + 1] = size;
    return new Runs(of, starts);
  }
}
