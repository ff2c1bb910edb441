package dev.anabranch.engine.window;

import dev.anabranch.engine.sort.SortField;
import java.util.Arrays;
import java.util.BitSet;

/** {@link Marks} as a bitmap with rank and select, at 1.5 bits a row. Not thread-safe. */
final class BitMarks implements Marks {
  private final long[] words;

  /** The marks before each word, and then all of them. */
  private final int[] counts;

  /** Where the last search ended, since lookups come almost in order. */
  private int lastWord;

  BitMarks(BitSet marked, int rows) {
    words = Arrays.copyOf(marked.toLongArray(), rows / Long.SIZE + 1);
    words[rows / Long.SIZE] |= 1L << rows;
    counts = new int[words.length + 1];
    for (int word = 0; word < words.length; word++) {
      counts[word + 1] = counts[word] + Long.bitCount(words[word]);
    }
  }

  /** Includes the temporary copies made while building. */
  static long bytesFor(int rows) {
    return rows / 2;
  }

  @Override
  public int before(int row) {
    int word = row / Long.SIZE;
    return counts[word] + Long.bitCount(words[word] & ((1L << row) - 1));
  }

  @Override
  public int at(int mark) {
    if (mark < counts[lastWord] || mark >= counts[lastWord + 1]) {
      lastWord = SortField.firstNear(lastWord, 0, words.length, word -> counts[word + 1] > mark);
    }
    long bits = words[lastWord];
    for (int skip = mark - counts[lastWord]; skip > 0; skip--) {
      bits &= bits - 1;
    }
    return lastWord * Long.SIZE + Long.numberOfTrailingZeros(bits);
  }
}
