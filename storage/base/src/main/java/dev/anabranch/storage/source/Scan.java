package dev.anabranch.storage.source;

import dev.anabranch.storage.vector.Vector;

/**
 * One pass over a source, cut into numbered morsels that threads read independently. Making a scan
 * prunes manifests and files, and opens no data file, unless it looks up a key.
 */
public interface Scan extends AutoCloseable {
  int morselCount();

  /** Cuts morsels smaller if they are too few for so many threads. Call it before the others. */
  default void splitFor(int threads) {}

  /** Whether morsels cost no more when they are read in another order. */
  default boolean readsInAnyOrder() {
    return false;
  }

  /** A reader for one thread. */
  Reader newReader();

  @Override
  default void close() {}

  /** Decodes a column only when asked, so a filter's columns come first and the rest sparsely. */
  interface Reader extends AutoCloseable {
    /** Moves to before the first batch of a morsel. */
    void open(int morsel);

    /** From the next morsel on, rows that fail this may be left out too. */
    default void narrow(Pruning pruning) {}

    /** Moves to the next batch and returns its rows, deleted ones left out; 0 ends the morsel. */
    int advance();

    /**
     * Some rows of the current batch, as a vector of {@code count} rows that lasts until the next
     * {@link #advance}. Each column is read at most once a batch, or not at all.
     *
     * @param column a position in the request's fields
     * @param rows strictly ascending, so a {@code count} of the batch's size means every row
     */
    Vector read(int column, int[] rows, int count);

    @Override
    default void close() {}
  }
}
