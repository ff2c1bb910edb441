package dev.anabranch.storage.cache;

import dev.anabranch.storage.arrow.array.ArrayEncoder;
import dev.anabranch.storage.arrow.array.ArrowArray;
import dev.anabranch.storage.arrow.array.BufferReads;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * A column that is held as an Arrow array. Its dictionary is on the heap as well, since operators
 * cache their work by its identity.
 */
final class ArrowColumn implements CachedColumn {
  /** Copying the gaps between wanted strings beats a call for each, up to this many bytes a row. */
  private static final int SPAN_BYTES_PER_ROW = 256;

  /** Arrow's objects for one buffer, and ours. */
  private static final int BUFFER_HEAP_BYTES = 300;

  /** G1 rounds a humongous array, of half a region or more, up to whole regions. */
  private static final long REGION_BYTES =
      Math.min(
          32 << 20,
          Math.max(1 << 20, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 1024 - 1)));

  private final ArrowArray array;
  private final @Nullable Vector dictionary;

  private ArrowColumn(ArrowArray array, @Nullable Vector dictionary) {
    this.array = array;
    this.dictionary = dictionary;
  }

  static CachedColumn compact(Vector column) {
    return new ArrowColumn(
        ArrayEncoder.compact(column),
        column.encoding() == Vector.Encoding.DICTIONARY ? column.values() : null);
  }

  /** One that is only handed to applications, and never read. It takes the array over. */
  static CachedColumn plain(ArrowArray array) {
    return new ArrowColumn(array, null);
  }

  @Override
  public ArrowArray array() {
    return array;
  }

  @Override
  public ColumnReader reader(ColumnBuffers buffers) {
    return (base, rows, count) -> {
      if (dictionary == null) {
        read(array, base, rows, count, buffers);
      } else {
        int[] ids = buffers.out().setDictionary(dictionary, count);
        BufferReads.ints(array.values(), array.bits(), base, rows, count, ids);
      }
      return buffers.out();
    };
  }

  private static void read(
      ArrowArray array, int base, int[] rows, int count, ColumnBuffers buffers) {
    Vector out = buffers.out();
    out.reset(count);
    if (count == 0) {
      return;
    } else if (out.type().kind() == TypeKind.NULL) {
      Arrays.fill(out.writableNulls(), 0, count, true);
      return;
    }
    switch (out.type().layout()) {
      case LONG -> readIntegers(array, base, rows, out);
      case DOUBLE ->
          BufferReads.doubles(array.values(), array.bits(), base, rows, count, out.doubles());
      case BYTES -> readBytes(array, base, rows, out);
      case REPEATED -> readElements(array, base, rows, buffers);
      case STRUCT -> readChildren(array, base, rows, count, buffers);
    }
    if (array.nullCount() > 0) {
      BufferReads.nulls(array.validity(), base, rows, count, out.writableNulls());
    }
  }

  private static void readIntegers(ArrowArray array, int base, int[] rows, Vector out) {
    if (array.bits() == 1) {
      BufferReads.bits(array.values(), base, rows, out.size(), out.longs());
    } else if (array.bits() > Long.SIZE) {
      BufferReads.decimals(array.values(), base, rows, out.size(), out.longs(), out.widen());
    } else {
      BufferReads.longs(array.values(), array.bits(), base, rows, out.size(), out.longs());
    }
  }

  /** Sets each row's length, and its start counted from the first row's, which it returns. */
  private static int readSlices(ArrowArray array, int base, int[] rows, Vector out) {
    int count = out.size();
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    int width = ArrayEncoder.fixedWidth(out.type());
    if (width > 0) {
      for (int i = 0; i < count; i++) {
        starts[i] = (rows[i] - rows[0]) * width;
        lengths[i] = width;
      }
      return (base + rows[0]) * width;
    }
    BufferReads.ints(array.values(), Integer.SIZE, base, rows, count, starts);
    BufferReads.ints(array.values(), Integer.SIZE, base + 1, rows, count, lengths);
    int first = starts[0];
    for (int i = 0; i < count; i++) {
      lengths[i] -= starts[i];
      starts[i] -= first;
    }
    return first;
  }

  private static void readBytes(ArrowArray array, int base, int[] rows, Vector out) {
    ArrowBuf bytes = ArrayEncoder.fixedWidth(out.type()) > 0 ? array.values() : array.data();
    int first = readSlices(array, base, rows, out);
    int count = out.size();
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    int span = starts[count - 1] + lengths[count - 1];
    if (span / SPAN_BYTES_PER_ROW <= count) {
      out.allocateBytes(span);
      BufferReads.bytes(bytes, first, span, out.bytes(), 0);
      return;
    }
    for (int i = 0; i < count; i++) {
      int start = out.allocateBytes(lengths[i]);
      BufferReads.bytes(bytes, (long) first + starts[i], lengths[i], out.bytes(), start);
      starts[i] = start;
    }
  }

  private static void readElements(ArrowArray array, int base, int[] rows, ColumnBuffers buffers) {
    Vector out = buffers.out();
    int first = readSlices(array, base, rows, out);
    int[] starts = out.starts();
    int[] lengths = out.lengths();
    int total = 0;
    for (int i = 0; i < out.size(); i++) {
      total += lengths[i];
    }
    int[] elements = buffers.ints(total);
    for (int i = 0, taken = 0; i < out.size(); i++) {
      int from = starts[i];
      starts[i] = taken;
      for (int element = 0; element < lengths[i]; element++) {
        elements[taken++] = from + element;
      }
    }
    readChildren(array, first, elements, total, buffers);
  }

  private static void readChildren(
      ArrowArray array, int base, int[] rows, int count, ColumnBuffers buffers) {
    List<ArrowArray> parts = ArrayEncoder.partsOf(array, buffers.out().type());
    for (int child = 0; child < parts.size(); child++) {
      read(parts.get(child), base, rows, count, buffers.child(child));
    }
  }

  @Override
  public long heapBytes() {
    return (long) BUFFER_HEAP_BYTES * array.allBuffers().size()
        + (dictionary == null
            ? 0
            : dictionary.retainedBytes() + arrayBytes(dictionary.bytes().length));
  }

  private static long arrayBytes(long length) {
    return length < REGION_BYTES / 2 ? length : (length / REGION_BYTES + 1) * REGION_BYTES;
  }

  @Override
  public long nativeBytes() {
    return array.bytes();
  }

  @Override
  public void close() {
    array.close();
  }
}
