package dev.anabranch.storage.arrow.array;

import org.jspecify.annotations.Nullable;

/** A scan's reader that can hand over a row group as the cache holds it. */
public interface RowGroupSharing {
  /**
   * If the current batch begins a row group whose rows are all wanted, and whose columns can all be
   * cached: all those rows, which the reader then moves past. Otherwise null, and nothing has
   * moved.
   */
  @Nullable ArrowRecord takeRowGroup();
}
