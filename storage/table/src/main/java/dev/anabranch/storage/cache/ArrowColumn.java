package dev.anabranch.storage.cache;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** A flat column off the heap. A dictionary stays on it, since operators know it by identity. */
final class ArrowColumn implements CachedColumn {
  /** Copying the gaps between wanted strings beats a call for each, up to this many bytes a row. */
  private static final int SPAN_BYTES_PER_ROW = 256;

  private final BufferAllocator allocator;
  private final List<OffHeap> parts = new ArrayList<>();
  private final int rows;

  /** The numbers, the ids, or where each row's bytes start (high half) and their length. */
  private final OffHeap values;

  private @Nullable Vector dictionary;
  private @Nullable OffHeap nulls;
  private @Nullable OffHeap highs;
  private @Nullable OffHeap bytes;

  ArrowColumn(BufferAllocator allocator, Vector column) {
    this.allocator = allocator;
    this.rows = column.size();
    try {
      this.values =
          column.encoding() == Vector.Encoding.DICTIONARY ? storeIds(column) : storeFlat(column);
    } catch (RuntimeException | OutOfMemoryError e) {
      parts.forEach(OffHeap::close);
      throw e;
    }
  }

  private OffHeap storeIds(Vector column) {
    dictionary = column.values();
    int[] ids = column.ids();
    return store(row -> ids[row]);
  }

  private OffHeap storeFlat(Vector column) {
    boolean[] flags = column.nulls();
    if (flags != null) {
      nulls = store(row -> flags[row] ? 1 : 0);
    }
    if (column.highs() != null) {
      highs = keep(OffHeap.ofLongs(allocator, requireNonNull(column.highs()), rows));
    }
    return switch (column.type().layout()) {
      case LONG -> keep(OffHeap.ofLongs(allocator, column.longs(), rows));
      case DOUBLE -> store(row -> Double.doubleToRawLongBits(column.doubles()[row]));
      case BYTES -> storeBytes(Vectors.copyOf(column));
      default -> throw SqlState.unexpected(column.type().layout());
    };
  }

  /** A copy has its rows' bytes in order, with no gaps. */
  private OffHeap storeBytes(Vector copy) {
    int[] starts = copy.starts();
    int[] lengths = copy.lengths();
    bytes = keep(OffHeap.ofBytes(allocator, copy.bytes(), starts[rows - 1] + lengths[rows - 1]));
    return store(row -> (long) starts[row] << Integer.SIZE | lengths[row]);
  }

  private OffHeap store(IntToLongFunction value) {
    long[] numbers = new long[rows];
    for (int row = 0; row < rows; row++) {
      numbers[row] = value.applyAsLong(row);
    }
    return keep(OffHeap.ofLongs(allocator, numbers, rows));
  }

  private OffHeap keep(OffHeap part) {
    parts.add(part);
    return part;
  }

  @Override
  public ColumnReader reader(ColumnBuffers buffers) {
    return (base, wanted, count) -> {
      if (dictionary == null) {
        readFlat(base, wanted, count, buffers);
      } else {
        long[] numbers = buffers.longs(count);
        values.read(base, wanted, count, numbers);
        int[] ids = buffers.out().setDictionary(dictionary, count);
        for (int i = 0; i < count; i++) {
          ids[i] = (int) numbers[i];
        }
      }
      return buffers.out();
    };
  }

  private void readFlat(int base, int[] wanted, int count, ColumnBuffers buffers) {
    Vector out = buffers.out();
    out.reset(count);
    Layout layout = out.type().layout();
    long[] numbers = layout == Layout.LONG ? out.longs() : buffers.longs(count);
    values.read(base, wanted, count, numbers);
    if (bytes != null) {
      readBytes(bytes, numbers, out);
    } else if (highs != null) {
      highs.read(base, wanted, count, out.widen());
    } else if (layout == Layout.DOUBLE) {
      double[] doubles = out.doubles();
      for (int i = 0; i < count; i++) {
        doubles[i] = Double.longBitsToDouble(numbers[i]);
      }
    }
    if (nulls != null) {
      long[] flags = buffers.longs(count);
      nulls.read(base, wanted, count, flags);
      boolean[] isNull = out.writableNulls();
      for (int i = 0; i < count; i++) {
        isNull[i] = flags[i] != 0;
      }
    }
  }

  private static void readBytes(OffHeap bytes, long[] slices, Vector out) {
    int count = out.size();
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    int first = (int) (slices[0] >>> Integer.SIZE);
    for (int i = 0; i < count; i++) {
      starts[i] = (int) (slices[i] >>> Integer.SIZE) - first;
      lengths[i] = (int) slices[i];
    }
    int span = starts[count - 1] + lengths[count - 1];
    if (span / SPAN_BYTES_PER_ROW <= count) {
      out.allocateBytes(span);
      bytes.copyBytes(first, span, out.bytes(), 0);
      return;
    }
    for (int i = 0; i < count; i++) {
      int start = out.allocateBytes(lengths[i]);
      bytes.copyBytes(first + starts[i], lengths[i], out.bytes(), start);
      starts[i] = start;
    }
  }

  @Override
  public long retainedBytes() {
    return parts.stream().mapToLong(OffHeap::retainedBytes).sum()
        + (dictionary == null ? 0 : dictionary.retainedBytes() + dictionary.bytes().length);
  }

  @Override
  public void close() {
    parts.forEach(OffHeap::close);
  }
}
