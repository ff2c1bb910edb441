package dev.anabranch.storage.vector;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind.Layout;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column of values over re-used arrays, which may be longer than {@link #size}.
 *
 * <p>Whoever made a vector writes it; everyone else only reads it, and only until its maker
 * produces the next batch. To keep values, {@link Vectors#append} them to a vector of your own.
 *
 * <p>The array accessors need a flat vector: call {@link #flat} first, or handle the encoding. A
 * null row holds an arbitrary number, or an arbitrary slice that is within bounds. Slices may
 * overlap and come in any order.
 */
public final class Vector {
  /** How rows map to values. */
  public enum Encoding {
    FLAT,
    /** Every row is row 0 of {@link #values}. */
    CONSTANT,
    /** Row i is row {@code ids()[i]} of {@link #values}, which holds the nulls too. */
    DICTIONARY
  }

  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 16;
  private static final long[] NO_LONGS = {};
  private static final double[] NO_DOUBLES = {};
  private static final int[] NO_INTS = {};
  private static final byte[] NO_BYTES = {};
  private static final boolean[] NO_FLAGS = {};
  private static final Vector[] NO_CHILDREN = {};

  private final DataType type;
  private final Layout layout;
  private final Vector[] children;
  private Encoding encoding = Encoding.FLAT;
  private int size;
  private int capacity;

  private boolean hasNulls;
  private boolean[] nulls = NO_FLAGS;
  private long[] longs = NO_LONGS;
  private boolean wide;
  private long[] highs = NO_LONGS;
  private double[] doubles = NO_DOUBLES;
  private int[] starts = NO_INTS;
  private int[] lengths = NO_INTS;
  private byte[] ownBytes = NO_BYTES;
  private byte[] bytes = NO_BYTES;
  private int bytesUsed;

  private int[] ids = NO_INTS;
  private @Nullable Vector values;
  private @Nullable Vector flattened;
  private boolean flattenedIsCurrent;
  private int hashedRows;
  private volatile long @Nullable [] hashes;

  public Vector(DataType type) {
    this.type = type;
    this.layout = type.layout();
    this.children = type.fields().isEmpty() ? NO_CHILDREN : new Vector[type.fields().size()];
    for (int i = 0; i < children.length; i++) {
      children[i] = new Vector(type.child(i));
    }
  }

  public DataType type() {
    return type;
  }

  public Encoding encoding() {
    return encoding;
  }

  public int size() {
    return size;
  }

  /** Starts over as a flat vector of {@code rows} unset rows, none of them null. */
  public void reset(int rows) {
    encoding = Encoding.FLAT;
    values = null;
    hasNulls = false;
    wide = false;
    bytes = ownBytes;
    bytesUsed = 0;
    size = 0;
    for (Vector child : children) {
      child.reset(0);
    }
    resize(rows);
  }

  /** Grows or cuts a flat vector, keeping its rows. Fetch the arrays again afterwards. */
  public void resize(int rows) {
    if (rows > capacity) {
      capacity = grown(capacity, rows);
      switch (layout) {
        case LONG -> longs = Arrays.copyOf(longs, capacity);
        case DOUBLE -> doubles = Arrays.copyOf(doubles, capacity);
        case BYTES, REPEATED -> {
          starts = Arrays.copyOf(starts, capacity);
          lengths = Arrays.copyOf(lengths, capacity);
        }
        case STRUCT -> {}
      }
    }
    if (hasNulls && rows > size) {
      nulls = nulls.length < rows ? Arrays.copyOf(nulls, capacity) : nulls;
      Arrays.fill(nulls, size, rows, false);
    }
    if (wide && highs.length < rows) {
      highs = Arrays.copyOf(highs, capacity);
    }
    if (layout == Layout.STRUCT) {
      for (Vector child : children) {
        child.resize(rows);
      }
    }
    size = rows;
  }

  /** Becomes {@code rows} copies of the first row of {@code value}, which must never change. */
  public void setConstant(Vector value, int rows) {
    flattenedIsCurrent &= encoding == Encoding.CONSTANT && values == value && size == rows;
    encoding = Encoding.CONSTANT;
    values = value;
    size = rows;
  }

  /**
   * Becomes {@code rows} references into {@code dictionary}, and returns the ids to fill. The
   * dictionary is flat and must never change, so that readers can cache work by its identity. It
   * may hold values that no row uses, and one value twice.
   */
  public int[] setDictionary(Vector dictionary, int rows) {
    flattenedIsCurrent = false;
    encoding = Encoding.DICTIONARY;
    values = dictionary;
    size = rows;
    if (ids.length < rows) {
      ids = new int[grown(ids.length, rows)];
    }
    return ids;
  }

  /** The flat vector behind a constant or a dictionary. */
  public Vector values() {
    return requireNonNull(values);
  }

  /**
   * For a dictionary, which never changes: a hash of each entry. Null until as many rows have been
   * asked for as it has entries, since hashing those rows is then no slower.
   */
  public long @Nullable [] hashes(int rows, Function<Vector, long[]> compute) {
    long[] known = hashes;
    if (known == null) {
      // Threads may lose each other's counts, which only delays the work.
      hashedRows += rows;
      if (hashedRows >= size) {
        known = compute.apply(this);
        hashes = known;
      }
    }
    return known;
  }

  public int[] ids() {
    return ids;
  }

  /** These rows as a flat vector. Decoding writes to this object, so it is for one thread only. */
  public Vector flat() {
    if (encoding == Encoding.FLAT) {
      return this;
    }
    if (flattened == null) {
      flattened = new Vector(type);
    }
    if (!flattenedIsCurrent) {
      Vectors.gatherFlat(
          values(), encoding == Encoding.CONSTANT ? new int[size] : ids, size, flattened);
      flattenedIsCurrent = true;
    }
    return flattened;
  }

  /** Works on every encoding. */
  public boolean isNull(int row) {
    return switch (encoding) {
      case FLAT -> hasNulls && nulls[row];
      case CONSTANT -> values().isNull(0);
      case DICTIONARY -> values().isNull(ids[row]);
    };
  }

  /** True for each null row; absent only if no row is null. */
  public boolean @Nullable [] nulls() {
    assert encoding == Encoding.FLAT;
    return hasNulls ? nulls : null;
  }

  /** The null flags, for a writer. One that sets a flag must leave that row's slice in bounds. */
  public boolean[] writableNulls() {
    if (!hasNulls) {
      if (nulls.length < size) {
        nulls = new boolean[capacity];
      } else {
        Arrays.fill(nulls, 0, size, false);
      }
      hasNulls = true;
    }
    return nulls;
  }

  /** Makes a row null, and with it the fields of a struct. */
  public void setNull(int row) {
    writableNulls()[row] = true;
    if (layout == Layout.STRUCT) {
      for (Vector child : children) {
        child.setNull(row);
      }
    } else if (layout == Layout.BYTES || layout == Layout.REPEATED) {
      starts[row] = 0;
      lengths[row] = 0;
    }
  }

  /** The values; of a decimal, the low 64 bits of the unscaled value. */
  public long[] longs() {
    assert encoding == Encoding.FLAT;
    return longs;
  }

  /** A decimal's high 64 bits; absent while every value fits a long, whatever the precision. */
  public long @Nullable [] highs() {
    assert encoding == Encoding.FLAT;
    return wide ? highs : null;
  }

  /** Switches to 128 bits, extending the sign of each row. From then on, set both words. */
  public long[] widen() {
    if (!wide) {
      highs = highs.length < size ? new long[capacity] : highs;
      for (int row = 0; row < size; row++) {
        highs[row] = longs[row] >> 63;
      }
      wide = true;
    }
    return highs;
  }

  /** Sets a decimal, and widens the vector only if this value needs it. */
  public void setDecimal(int row, long high, long low) {
    if (wide || high != low >> 63) {
      widen()[row] = high;
    }
    longs[row] = low;
  }

  public double[] doubles() {
    assert encoding == Encoding.FLAT;
    return doubles;
  }

  public int[] starts() {
    assert encoding == Encoding.FLAT;
    return starts;
  }

  public int[] lengths() {
    assert encoding == Encoding.FLAT;
    return lengths;
  }

  public byte[] bytes() {
    assert encoding == Encoding.FLAT;
    return bytes;
  }

  /** After {@link #reset}: slices will point into someone else's array, which is never written. */
  public void borrowBytes(byte[] shared) {
    bytes = shared;
  }

  /** Makes room in {@link #bytes}, which may become another array, and returns where it starts. */
  public int allocateBytes(long length) {
    assert bytes == ownBytes : "borrowed bytes are read-only";
    int start = bytesUsed;
    if (start + length > ownBytes.length) {
      int wanted = grown(ownBytes.length, start + length);
      ownBytes = Arrays.copyOf(ownBytes, MemoryBudget.arrayLength(start + length, wanted));
      bytes = ownBytes;
    }
    bytesUsed = (int) (start + length);
    return start;
  }

  /** How many of its own bytes its values take. */
  public int usedBytes() {
    return bytesUsed;
  }

  /** Copies a value in. */
  public void setBytes(int row, byte[] source, int offset, int length) {
    int start = allocateBytes(length);
    System.arraycopy(source, offset, bytes, start, length);
    starts[row] = start;
    lengths[row] = length;
  }

  /** A flat part of a nested value. Where a struct is null, so is each of its fields. */
  public Vector child(int index) {
    assert encoding == Encoding.FLAT;
    return children[index];
  }

  public int childCount() {
    return children.length;
  }

  /** The heap that this vector's own arrays take. */
  public long retainedBytes() {
    long total =
        8L * longs.length
            + 8L * highs.length
            + 8L * doubles.length
            + 8L * starts.length
            + 4L * ids.length
            + nulls.length
            + ownBytes.length;
    for (Vector child : children) {
      total += child.retainedBytes();
    }
    return total + (flattened == null ? 0 : flattened.retainedBytes());
  }

  private static int grown(int current, long needed) {
    if (needed > MAX_ARRAY_LENGTH) {
      throw SqlState.LIMIT_EXCEEDED.error("One column's values in memory at once exceed 2 GB.");
    }
    return (int) Math.min(MAX_ARRAY_LENGTH, Math.max(needed, 2L * current));
  }
}
