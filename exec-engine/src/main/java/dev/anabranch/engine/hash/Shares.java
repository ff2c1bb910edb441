package dev.anabranch.engine.hash;

/** Cuts a build side's rows into equal shares for threads. A small one is one share. */
record Shares(int rows, int count) {
  private static final int FEWEST_ROWS = 1 << 16;
  private static final int MOST = 32;

  interface Work {
    void run(int share, int from, int to);
  }

  interface Marking {
    void mark(long[] bits, int from, int to);
  }

  Shares(int rows) {
    this(rows, Math.max(1, Math.min(MOST, rows / FEWEST_ROWS)));
  }

  void run(KeyIndex.Parallel parallel, Work work) {
    if (count == 1) {
      work.run(0, 0, rows);
    } else {
      parallel.run(
          count,
          share ->
              work.run(
                  share, (int) ((long) rows * share / count), (int) (rows * (share + 1L) / count)));
    }
  }

  /**
   * A bitmap of all rows. Each thread marks a copy of its own, as sharing cache lines would be
   * slower than one thread. The copies take at most 8 bytes a row.
   */
  long[] bitmap(int words, KeyIndex.Parallel parallel, Marking marking) {
    Shares few =
        new Shares(rows, Math.max(1, Math.min(Math.min(count, parallel.threads()), rows / words)));
    long[][] copies = new long[few.count][];
    few.run(
        parallel,
        (share, from, to) -> {
          copies[share] = new long[words];
          marking.mark(copies[share], from, to);
        });
    for (int copy = 1; copy < copies.length; copy++) {
      for (int word = 0; word < words; word++) {
        copies[0][word] |= copies[copy][word];
      }
    }
    return copies[0];
  }
}
