package dev.anabranch.storage.parquet.decode;

/** Which values of a page to read, at least one, by indexes that never go down. It is re-used. */
public final class Selection {
  private int[] own = {};
  private int[] rows = own;
  private int from;
  private int shift;
  private int count;
  private boolean range;

  /** The indexes {@code rows[i] + shift}, which ascend strictly. The array is not copied. */
  public void setRows(int[] rows, int from, int to, int shift) {
    this.rows = rows;
    this.from = from;
    this.shift = shift;
    this.count = to - from;
    this.range = span() == count;
  }

  /** Returns the array for the caller to fill. */
  public int[] setIndexes(int count) {
    if (own.length < count) {
      own = new int[Math.max(count, 2 * own.length)];
    }
    this.rows = own;
    this.from = 0;
    this.shift = 0;
    this.count = count;
    this.range = false;
    return own;
  }

  boolean isRange() {
    return range;
  }

  int count() {
    return count;
  }

  int first() {
    return rows[from] + shift;
  }

  /** How many values there are from the first through the last. */
  int span() {
    return rows[from + count - 1] - rows[from] + 1;
  }

  int[] indexes() {
    if (from != 0 || shift != 0) {
      int[] source = rows;
      int start = from;
      int distance = shift;
      int[] filled = setIndexes(count);
      for (int i = 0; i < count; i++) {
        filled[i] = source[start + i] + distance;
      }
    }
    return rows;
  }

  /** Picks the selected ones from all the ids of the {@link #span}. */
  void pick(int[] spanIds, int[] out, int offset) {
    int[] source = rows;
    int start = from;
    int first = source[start];
    for (int i = 0; i < count; i++) {
      out[offset + i] = spanIds[source[start + i] - first];
    }
  }

  /** Picks them and looks them up, in one pass. */
  void lookUp(int[] spanIds, long[] dictionary, long[] out, int offset) {
    int[] source = rows;
    int start = from;
    int first = source[start];
    for (int i = 0; i < count; i++) {
      out[offset + i] = dictionary[spanIds[source[start + i] - first]];
    }
  }
}
