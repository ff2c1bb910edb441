package dev.anabranch.engine.operator;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small steps on batches that many operators take. */
public final class Batches {
  /** No rows; it stands for a batch of any columns. */
  public static final Batch EMPTY = new Batch(new Vector[0], 0);

  private Batches() {}

  public static List<DataType> types(List<Column> columns) {
    List<DataType> types = new ArrayList<>(columns.size());
    for (Column column : columns) {
      types.add(column.type());
    }
    return types;
  }

  public static Vector[] newVectors(List<DataType> types) {
    Vector[] vectors = new Vector[types.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = new Vector(types.get(i));
    }
    return vectors;
  }

  /** Where each of {@code wanted} stands in {@code columns}; -1 if it is not there. */
  public static int[] positions(List<Column> wanted, List<Column> columns) {
    int[] positions = new int[wanted.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = columns.indexOf(wanted.get(i));
    }
    return positions;
  }

  public static Vector[] pick(Vector[] columns, int[] positions) {
    Vector[] picked = new Vector[positions.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = columns[positions[i]];
    }
    return picked;
  }

  /** Some rows of the first {@code targets.length} columns, which last as long as those do. */
  public static Batch gather(Vector[] columns, int[] rows, int count, Vector[] targets) {
    for (int i = 0; i < targets.length; i++) {
      Vectors.gather(columns[i], rows, count, targets[i]);
    }
    return new Batch(targets, count);
  }

  /** Copies some rows to the end of the targets. */
  public static void append(Vector[] columns, int[] rows, int count, Vector[] targets) {
    for (int i = 0; i < targets.length; i++) {
      Vectors.append(columns[i], rows, count, targets[i]);
    }
  }

  public static void clear(Vector[] vectors) {
    for (Vector vector : vectors) {
      vector.reset(0);
    }
  }

  public static long retainedBytes(Vector[] vectors) {
    long total = 0;
    for (Vector vector : vectors) {
      total += vector.retainedBytes();
    }
    return total;
  }

  /** The numbers from {@code from}, {@code count} of them. */
  public static int[] range(int from, int count) {
    int[] rows = new int[count];
    for (int i = 0; i < count; i++) {
      rows[i] = from + i;
    }
    return rows;
  }

  /** The array if it has room for {@code count}; otherwise a new one, without its contents. */
  public static int[] room(int[] array, int count) {
    return array.length >= count ? array : new int[Math.max(count, 2 * array.length)];
  }

  /** A long, flat batch in pieces of {@code batchRows}. */
  public static BatchStream slices(Batch whole, int batchRows) {
    Vector[] slice = new Vector[whole.columns().length];
    Arrays.setAll(slice, i -> new Vector(whole.column(i).type()));
    return new BatchStream() {
      private int position;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(batchRows, whole.size() - position);
        position += count;
        if (count == 0) {
          return null;
        }
        return count == whole.size()
            ? whole
            : gather(whole.columns(), range(position - count, count), count, slice);
      }
    };
  }
}
