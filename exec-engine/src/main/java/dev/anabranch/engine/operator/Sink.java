package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;

/** The end of a pipeline, for one thread. */
public interface Sink {
  /**
   * Takes a batch with at least one row, valid only during the call.
   *
   * @param morsel increases with the rows' order in the flow. One sink gets all of a morsel.
   */
  void accept(Batch batch, long morsel);
}
