package dev.anabranch.storage.parquet.decode;

/** Which values of a page to read: a range, or indexes that never go down. It is re-used. */
public final class Selection {
  private int[] indexes = {};
  private boolean range;
  private int first;
  private int count;

  public void setRange(int first, int count) {
    this.range = true;
    this.first = first;
    this.count = count;
  }

  /** Returns the array for the caller to fill. */
  public int[] setIndexes(int count) {
    this.range = false;
    this.count = count;
    if (indexes.length < count) {
      indexes = new int[Math.max(count, 2 * indexes.length)];
    }
    return indexes;
  }

  boolean isRange() {
    return range;
  }

  int count() {
    return count;
  }

  int first() {
    return range ? first : indexes[0];
  }

  int[] indexes() {
    if (range) {
      int[] filled = setIndexes(count);
      for (int i = 0; i < count; i++) {
        filled[i] = first + i;
      }
    }
    return indexes;
  }
}
