package dev.anabranch.engine.operator;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Helpers on batches that many operators use. */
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

  /**
   * Gathers rows of the first {@code targets.length} columns. The result may share their memory.
   */
  public static Batch gather(Vector[] columns, int[] rows, int count, Vector[] targets) {
    for (int i = 0; i < targets.length; i++) {
      Vectors.gather(columns[i], rows, count, targets[i]);
    }
    return new Batch(targets, count);
  }

  /** Copies some rows to the end of the targets. */
  public static void append(Vector[] columns, int[] rows, int count, Vector[] targets) {
    for (int i = 0; count > 0 && i < targets.length; i++) {
      Vectors.append(columns[i], rows, count, targets[i]);
    }
  }

  /** A flat copy, in which text may share bytes: see {@link Vectors#appendLoosely}. */
  static Batch looseCopy(Batch batch) {
    Vector[] copies = new Vector[batch.columns().length];
    for (int i = 0; i < copies.length; i++) {
      copies[i] = new Vector(batch.column(i).type());
      Vectors.appendLoosely(batch.column(i), batch.size(), copies[i]);
    }
    return new Batch(copies, batch.size());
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

  /** As {@link Vectors#gather} from a flat vector, where row -1 stands for null. */
  public static void gatherOrNull(Vector flat, int[] rows, int count, Vector target) {
    if (flat.size() == 0) {
      target.setConstant(Values.single(flat.type(), null), count);
      return;
    }
    int[] present = new int[count];
    for (int i = 0; i < count; i++) {
      present[i] = Math.max(0, rows[i]);
    }
    Vectors.gather(flat, present, count, target);
    for (int i = 0; i < count; i++) {
      if (rows[i] < 0) {
        target.setNull(i);
      }
    }
  }

  /** The rows {@code order[from..to]} of some long columns, in batches of {@code batchRows}. */
  public static BatchStream slices(Vector[] columns, int[] order, int from, int to, int batchRows) {
    Vector[] slice = new Vector[columns.length];
    Arrays.setAll(slice, i -> new Vector(columns[i].type()));
    int[] rows = new int[Math.min(batchRows, to - from)];
    return new BatchStream() {
      private int position = from;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(rows.length, to - position);
        System.arraycopy(order, position, rows, 0, count);
        position += count;
        return count == 0 ? null : gather(columns, rows, count, slice);
      }
    };
  }
}
