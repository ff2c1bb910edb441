package dev.anabranch.engine.hash;

import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Hashes keys a column at a time. Keys that SQL holds equal hash alike, and null equals null. */
public final class Hashing {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long SCRAMBLE = 0xD6E8FEB86659FD93L;
  private static final long NULL_WORD = 0x5BD1E9955BD1E995L;

  private static final int LARGEST_DICTIONARY = 1 << 17;

  private Hashing() {}

  public static void hash(Vector[] keys, int count, int[] hashes) {
    hash(keys, 0, count, hashes);
  }

  /** Hashes {@code count} rows from row {@code from} on, into the start of {@code hashes}. */
  public static void hash(Vector[] keys, int from, int count, int[] hashes) {
    Arrays.fill(hashes, 0, count, 0);
    for (Vector key : keys) {
      long[] words =
          isSmallDictionaryOfText(key) ? key.values().hashes(count, Hashing::words) : null;
      if (words != null) {
        int[] ids = key.ids();
        for (int i = 0; i < count; i++) {
          hashes[i] = combine(hashes[i], words[ids[from + i]]);
        }
        continue;
      }
      Vector flat = key.flat();
      if (isPlainLong(flat)) {
        long[] values = flat.longs();
        for (int i = 0; i < count; i++) {
          hashes[i] = combine(hashes[i], values[from + i]);
        }
      } else if (flat.type().layout() == Layout.BYTES) {
        hashBytes(flat, from, count, hashes);
      } else {
        for (int i = 0; i < count; i++) {
          hashes[i] = combine(hashes[i], word(flat, from + i));
        }
      }
    }
  }

  private static boolean isSmallDictionaryOfText(Vector key) {
    return key.encoding() == Vector.Encoding.DICTIONARY
        && key.type().layout() == Layout.BYTES
        && key.values().size() <= LARGEST_DICTIONARY;
  }

  private static long[] words(Vector flat) {
    long[] words = new long[flat.size()];
    Arrays.setAll(words, row -> word(flat, row));
    return words;
  }

  private static void hashBytes(Vector flat, int from, int count, int[] hashes) {
    byte[] bytes = flat.bytes();
    int[] starts = flat.starts();
    int[] lengths = flat.lengths();
    boolean[] nulls = flat.nulls();
    for (int i = 0, row = from; i < count; i++, row++) {
      long word = nulls != null && nulls[row] ? NULL_WORD : word(bytes, starts[row], lengths[row]);
      hashes[i] = combine(hashes[i], word);
    }
  }

  /** Whether a flat vector holds only 64-bit integers, with no nulls and no high words. */
  public static boolean isPlainLong(Vector flat) {
    return flat.type().layout() == Layout.LONG && flat.nulls() == null && flat.highs() == null;
  }

  /**
   * Picks one of {@code count} partitions, a power of two. The hash is remixed with the level, so
   * the choice is independent of hash table slots and of earlier levels of partitioning.
   */
  public static int partition(int hash, int count, int level) {
    return combine(level + 1, hash) & (count - 1);
  }

  private static int combine(int hash, long word) {
    long mixed = (word + hash * SCRAMBLE) * GOLDEN;
    return (int) (((mixed ^ (mixed >>> 32)) * SCRAMBLE) >>> 32);
  }

  private static long mix(long word) {
    long mixed = word * GOLDEN;
    return mixed ^ (mixed >>> 32);
  }

  private static long word(Vector flat, int row) {
    if (flat.isNull(row)) {
      return NULL_WORD;
    }
    return switch (flat.type().layout()) {
      case LONG -> {
        long low = flat.longs()[row];
        long[] highs = flat.highs();
        yield highs == null ? low : low + mix(highs[row] - (low >> 63));
      }
      // Adding zero turns -0.0 into 0.0, and doubleToLongBits gives all NaNs the same bits.
      case DOUBLE -> mix(Long.reverseBytes(Double.doubleToLongBits(flat.doubles()[row] + 0.0)));
      case BYTES -> word(flat.bytes(), flat.starts()[row], flat.lengths()[row]);
      case STRUCT ->
          flat.type().kind() == TypeKind.INTERVAL
              ? IntervalVectors.hash(flat, row)
              : childrenWord(flat, row, 0);
      case REPEATED -> {
        long word = flat.lengths()[row];
        for (int i = 0; i < flat.lengths()[row]; i++) {
          word = childrenWord(flat, flat.starts()[row] + i, word);
        }
        yield word;
      }
    };
  }

  private static long childrenWord(Vector flat, int row, long seed) {
    long word = seed;
    for (int child = 0; child < flat.childCount(); child++) {
      word = mix(word) + word(flat.child(child), row);
    }
    return word;
  }

  private static long word(byte[] bytes, int start, int length) {
    long word = length * SCRAMBLE;
    if (length < Long.BYTES) {
      return word + shortWord(bytes, start, length);
    }
    int last = start + length - Long.BYTES;
    for (int at = start; at < last; at += Long.BYTES) {
      word = mix(word + (long) LONGS.get(bytes, at));
    }
    return word + (long) LONGS.get(bytes, last);
  }

  /** Whether two slices are equal. On short ones it beats {@link Arrays#equals}. */
  static boolean sameWords(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
    if (length < Long.BYTES) {
      return shortWord(left, leftStart, length) == shortWord(right, rightStart, length);
    }
    int last = length - Long.BYTES;
    long difference =
        (long) LONGS.get(left, leftStart + last) ^ (long) LONGS.get(right, rightStart + last);
    for (int at = 0; at < last; at += Long.BYTES) {
      difference |=
          (long) LONGS.get(left, leftStart + at) ^ (long) LONGS.get(right, rightStart + at);
    }
    return difference == 0;
  }

  /** Up to seven bytes as a little-endian number. */
  public static long shortWord(byte[] bytes, int start, int length) {
    if (start <= bytes.length - Long.BYTES) {
      return (long) LONGS.get(bytes, start) & ((1L << (8 * length)) - 1);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[start + i] & 0xFFL) << (8 * i);
    }
    return word;
  }
}
