package dev.anabranch.engine.aggregate;

import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vector.Encoding;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A perfect hash for keys from a small domain. Each key is one digit of a mixed-radix number: its
 * dictionary id, or an integer's distance from a base. With a dictionary of 3 strings and the years
 * 2020 to 2023 (5 values with null), the keys (id 2, 2021) have the code 2 * 5 + 1. Codes stay
 * valid until a dictionary changes or an integer falls outside its range.
 */
final class KeyCodes {
  private static final int MAX_DOMAIN = 1 << 20;

  /** Integers with a larger dictionary are coded by value, since it changes too soon to pay off. */
  private static final int MAX_INTEGER_DICTIONARY = 1024;

  /**
   * One key's digit: the ids of {@code dictionary}, or else {@code size - 1} integers and null. A
   * key with the same ids as an earlier key adds nothing: its size is 1, and its base names that
   * key.
   */
  private record Digit(@Nullable Vector dictionary, long base, long size) {}

  private @Nullable Digit[] digits;
  private int[] groups = {};
  private long rowsSinceChange;

  KeyCodes(int keyCount) {
    digits = new Digit[keyCount];
  }

  /** For each code, its group plus one; 0 if it is not known yet. The caller fills it. */
  int[] groups() {
    return groups;
  }

  /** Fills in each row's code, or answers false if these keys are not worth coding. */
  boolean encode(Vector[] keys, int count, int[] codes) {
    rowsSinceChange += count;
    Digit[] fitted = new Digit[keys.length];
    long product = 1;
    boolean changed = false;
    for (int key = 0; key < keys.length; key++) {
      int first = nextWithSameIds(keys, key, 0, count);
      Digit digit;
      if (first < key) {
        digit = new Digit(keys[key].values(), first + 1L, 1);
      } else if (nextWithSameIds(keys, key, key + 1, count) < keys.length) {
        digit = new Digit(keys[key].values(), 0, keys[key].values().size());
      } else {
        digit = fit(digits[key], keys[key], count);
      }
      if (digit == null || product * digit.size() > MAX_DOMAIN) {
        return false;
      }
      product *= digit.size();
      changed |= !digit.equals(digits[key]);
      fitted[key] = digit;
    }
    if (changed) {
      // Resetting the array takes time proportional to the domain, so amortize it over rows.
      if (product > 4 * rowsSinceChange) {
        return false;
      }
      digits = fitted;
      groups = new int[(int) product];
      rowsSinceChange = count;
    }
    Arrays.fill(codes, 0, count, 0);
    for (int key = 0; key < keys.length; key++) {
      addDigit(fitted[key], keys[key], count, codes);
    }
    return true;
  }

  /**
   * The first other key from {@code from} on whose ids are those of {@code key}, as when both come
   * from one side of a join; past the last key if there is none.
   */
  private static int nextWithSameIds(Vector[] keys, int key, int from, int count) {
    if (keys[key].encoding() != Encoding.DICTIONARY) {
      return keys.length;
    }
    int other = from;
    while (other < keys.length
        && (other == key
            || keys[other].encoding() != Encoding.DICTIONARY
            || keys[other].values().size() != keys[key].values().size()
            || !Arrays.equals(keys[other].ids(), 0, count, keys[key].ids(), 0, count))) {
      other++;
    }
    return other;
  }

  private static @Nullable Digit fit(@Nullable Digit known, Vector key, int count) {
    boolean integers = key.type().layout() == Layout.LONG;
    if (key.encoding() == Encoding.CONSTANT && !integers) {
      return new Digit(key.values(), 0, 1);
    } else if (key.encoding() == Encoding.DICTIONARY
        && (!integers || key.values().size() <= MAX_INTEGER_DICTIONARY)) {
      return new Digit(key.values(), 0, key.values().size());
    } else if (!integers || key.flat().highs() != null) {
      return null;
    }
    long[] values = key.flat().longs();
    boolean[] nulls = key.flat().nulls();
    boolean ranged = known != null && known.dictionary() == null && known.size() > 1;
    long min = known != null && ranged ? known.base() : Long.MAX_VALUE;
    long max = known != null && ranged ? known.base() + known.size() - 2 : Long.MIN_VALUE;
    long knownMin = min;
    long knownMax = max;
    for (int row = 0; row < count; row++) {
      if (nulls == null || !nulls[row]) {
        min = values[row] < min ? values[row] : min;
        max = values[row] > max ? values[row] : max;
      }
    }
    if (min > max) {
      return new Digit(null, 0, 1);
    } else if (min < Long.MIN_VALUE / 4 || max > Long.MAX_VALUE / 4 || max - min > MAX_DOMAIN) {
      return null;
    }
    long slack = ranged ? (max - min) / 4 : 0;
    long base = min < knownMin ? min - slack : min;
    return new Digit(null, base, (max > knownMax ? max + slack : max) - base + 2);
  }

  private static void addDigit(Digit digit, Vector key, int count, int[] codes) {
    int size = (int) digit.size();
    if (size == 1) {
      return;
    } else if (digit.dictionary() != null) {
      int[] ids = key.ids();
      for (int row = 0; row < count; row++) {
        codes[row] = codes[row] * size + ids[row];
      }
      return;
    }
    long[] values = key.flat().longs();
    boolean[] nulls = key.flat().nulls();
    long base = digit.base();
    for (int row = 0; row < count; row++) {
      int value = nulls != null && nulls[row] ? size - 1 : (int) (values[row] - base);
      codes[row] = codes[row] * size + value;
    }
  }
}
