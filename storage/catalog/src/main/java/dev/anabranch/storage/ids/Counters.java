package dev.anabranch.storage.ids;

import dev.anabranch.storage.metadata.Sequence;

/** How far each sequence and identity has counted. No transaction undoes a change. Thread-safe. */
public interface Counters {
  /**
   * Draws {@code count} values, or fewer if the sequence runs out.
   *
   * @param bits those of the integer type that the values should fit, if they have a choice
   */
  long[] next(String key, Sequence sequence, int bits, int count);

  /** Counts the values that other processes have reserved as drawn. */
  Sequence.Position position(String key, Sequence sequence);

  /**
   * Moves the counter, for all branches and processes.
   *
   * @param mayGoBack if not, a position that would repeat values changes nothing
   * @return whether it moved
   */
  boolean set(String key, Sequence sequence, Sequence.Position position, boolean mayGoBack);
}
