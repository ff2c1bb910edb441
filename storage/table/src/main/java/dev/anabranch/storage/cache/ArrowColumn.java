package dev.anabranch.storage.cache;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * A column in off-heap memory. Its dictionary stays on the heap: operators cache it by identity.
 */
final class ArrowColumn implements CachedColumn {
  /** Copying the gaps between wanted strings beats a call for each, up to this many bytes a row. */
  private static final int SPAN_BYTES_PER_ROW = 256;

  /** Arrow's objects for one buffer, and ours. */
  private static final int PART_HEAP_BYTES = 400;

  /** G1 rounds a humongous array, of half a region or more, up to whole regions. */
  private static final long REGION_BYTES =
      Math.min(
          32 << 20,
          Math.max(1 << 20, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 1024 - 1)));

  private final BufferAllocator allocator;
  private final List<ArrowColumn> children = new ArrayList<>();
  private final List<OffHeap> parts = new ArrayList<>();
  private final int rows;

  /**
   * The numbers, the ids, or where each row's bytes or elements start (high half) and their count.
   * A struct has none.
   */
  private final @Nullable OffHeap values;

  private @Nullable Vector dictionary;
  private @Nullable OffHeap nulls;
  private @Nullable OffHeap highs;
  private @Nullable OffHeap bytes;

  /** The bytes and elements of a flat column's rows lie in order, with no gaps. */
  ArrowColumn(BufferAllocator allocator, Vector column) {
    this.allocator = allocator;
    this.rows = column.size();
    try {
      this.values =
          column.encoding() == Vector.Encoding.DICTIONARY ? storeIds(column) : storeFlat(column);
    } catch (RuntimeException | OutOfMemoryError e) {
      close();
      throw e;
    }
  }

  private OffHeap storeIds(Vector column) {
    dictionary = column.values();
    int[] ids = column.ids();
    return store(row -> ids[row]);
  }

  private @Nullable OffHeap storeFlat(Vector column) {
    for (int child = 0; child < column.childCount(); child++) {
      children.add(new ArrowColumn(allocator, column.child(child)));
    }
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
      case BYTES -> {
        int end = rows == 0 ? 0 : column.starts()[rows - 1] + column.lengths()[rows - 1];
        bytes = keep(OffHeap.ofBytes(allocator, column.bytes(), end));
        yield storeSlices(column);
      }
      case REPEATED -> storeSlices(column);
      case STRUCT -> null;
    };
  }

  private OffHeap storeSlices(Vector column) {
    int[] starts = column.starts();
    int[] lengths = column.lengths();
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
        requireNonNull(values).read(base, wanted, count, numbers);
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
    if (count == 0) {
      return;
    }
    if (values == null) {
      readChildren(base, wanted, count, buffers);
    } else {
      readValues(values, base, wanted, count, buffers);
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

  private void readValues(
      OffHeap stored, int base, int[] wanted, int count, ColumnBuffers buffers) {
    Vector out = buffers.out();
    Layout layout = out.type().layout();
    long[] numbers = layout == Layout.LONG ? out.longs() : buffers.longs(count);
    stored.read(base, wanted, count, numbers);
    if (bytes != null) {
      readBytes(bytes, numbers, out);
    } else if (highs != null) {
      highs.read(base, wanted, count, out.widen());
    } else if (layout == Layout.REPEATED) {
      readElements(numbers, buffers);
    } else if (layout == Layout.DOUBLE) {
      double[] doubles = out.doubles();
      for (int i = 0; i < count; i++) {
        doubles[i] = Double.longBitsToDouble(numbers[i]);
      }
    }
  }

  private void readElements(long[] slices, ColumnBuffers buffers) {
    Vector out = buffers.out();
    int count = out.size();
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    int total = 0;
    for (int i = 0; i < count; i++) {
      starts[i] = total;
      lengths[i] = (int) slices[i];
      total += lengths[i];
    }
    int first = (int) (slices[0] >>> Integer.SIZE);
    int[] elements = buffers.ints(total);
    for (int i = 0; i < count; i++) {
      int shift = (int) (slices[i] >>> Integer.SIZE) - first - starts[i];
      for (int element = starts[i]; element < starts[i] + lengths[i]; element++) {
        elements[element] = element + shift;
      }
    }
    readChildren(first, elements, total, buffers);
  }

  private void readChildren(int base, int[] wanted, int count, ColumnBuffers buffers) {
    for (int child = 0; child < children.size(); child++) {
      children.get(child).readFlat(base, wanted, count, buffers.child(child));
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
  public long heapBytes() {
    return (long) PART_HEAP_BYTES * parts.size()
        + children.stream().mapToLong(ArrowColumn::heapBytes).sum()
        + (dictionary == null
            ? 0
            : dictionary.retainedBytes() + arrayBytes(dictionary.bytes().length));
  }

  private static long arrayBytes(long length) {
    return length < REGION_BYTES / 2 ? length : (length / REGION_BYTES + 1) * REGION_BYTES;
  }

  @Override
  public long nativeBytes() {
    return parts.stream().mapToLong(OffHeap::retainedBytes).sum()
        + children.stream().mapToLong(ArrowColumn::nativeBytes).sum();
  }

  @Override
  public void close() {
    children.forEach(ArrowColumn::close);
    parts.forEach(OffHeap::close);
  }
}
