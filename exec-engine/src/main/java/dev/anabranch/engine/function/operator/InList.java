package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Kernel;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** {@code value IN (constants)}, through a hash table of the constants. */
public final class InList implements Kernel {
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private final Vector constants;
  private final boolean listHasNull;
  private final int shift;

  /** A constant's row plus one, or 0 for a free slot. */
  private final int[] slots;

  public InList(DataType type, List<Object> values, boolean listHasNull) {
    this.listHasNull = listHasNull;
    // Keep the table sparse, so that most misses end at their first slot.
    int bits = Math.max(8, 34 - Integer.numberOfLeadingZeros(values.size()));
    shift = 64 - bits;
    slots = new int[1 << bits];
    constants = new Vector(type);
    constants.reset(values.size());
    for (int row = 0; row < values.size(); row++) {
      Values.set(constants, row, values.get(row));
      slots[find(constants, row)] = row + 1;
    }
  }

  @Override
  public void apply(Vector[] arguments, Vector out) {
    Vector values = arguments[0].flat();
    long[] results = out.longs();
    if (values.type().layout() == TypeKind.Layout.LONG
        && values.highs() == null
        && constants.highs() == null) {
      findLongs(values.longs(), results, out.size());
    } else {
      for (int row = 0; row < out.size(); row++) {
        results[row] = !out.isNull(row) && slots[find(values, row)] != 0 ? 1 : 0;
      }
    }
    for (int row = 0; listHasNull && row < out.size(); row++) {
      out.writableNulls()[row] |= results[row] == 0;
    }
  }

  private void findLongs(long[] values, long[] results, int size) {
    long[] known = constants.longs();
    int mask = slots.length - 1;
    for (int row = 0; row < size; row++) {
      int slot = (int) ((values[row] * SPREAD) >>> shift);
      while (slots[slot] != 0 && known[slots[slot] - 1] != values[row]) {
        slot = (slot + 1) & mask;
      }
      results[row] = (long) (-slots[slot] >>> 31);
    }
  }

  /** The slot that holds the value, or the free one where it would go. */
  private int find(Vector values, int row) {
    int slot = (int) ((hash(values, row) * SPREAD) >>> shift);
    while (slots[slot] != 0 && Ordering.compare(constants, slots[slot] - 1, values, row) != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** A hash that values equal in SQL share. It is weak in its low bits until it is multiplied. */
  public static long hash(Vector flat, int row) {
    if (flat.isNull(row)) {
      return 0;
    }
    return switch (flat.type().layout()) {
      case LONG -> flat.longs()[row];
      case DOUBLE -> ComparisonOperators.sortable(flat.doubles()[row]);
      case BYTES -> hashBytes(flat.bytes(), flat.starts()[row], flat.lengths()[row]);
      case STRUCT ->
          flat.type().kind() == TypeKind.INTERVAL
              ? IntervalVectors.hash(flat, row)
              : hashChildren(flat, row, 1);
      case REPEATED -> hashChildren(flat, flat.starts()[row], flat.lengths()[row]);
    };
  }

  private static long hashBytes(byte[] bytes, int start, int length) {
    long hash = length;
    for (int i = start; i < start + length; i++) {
      hash = hash * 0x100000001B3L + bytes[i];
    }
    return hash;
  }

  private static long hashChildren(Vector flat, int first, int count) {
    long hash = count;
    for (int child = 0; child < flat.childCount(); child++) {
      for (int row = first; row < first + count; row++) {
        hash = hash * SPREAD + hash(flat.child(child), row);
      }
    }
    return hash;
  }
}
