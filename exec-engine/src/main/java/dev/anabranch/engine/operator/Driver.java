package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Pushes a morsel's batches through a pipeline. It can pause after any batch and go on later, on
 * another thread, so no thread ever has to block on a full buffer.
 */
final class Driver implements AutoCloseable {
  private final OperatorContext context;
  private final Transform.State[] states;
  private final Source.Reader reader;

  /** How many of the transforms may still have output for their last input. */
  private int depth;

  Driver(Pipeline pipeline, OperatorContext context) {
    this.context = context;
    this.states = new Transform.State[pipeline.transforms().size()];
    for (int i = 0; i < states.length; i++) {
      states[i] = pipeline.transforms().get(i).newState();
    }
    this.reader = pipeline.source().newReader();
  }

  void open(int morsel) {
    depth = 0;
    reader.open(morsel);
  }

  /** The next output, empty if the rows were dropped on the way; null at the morsel's end. */
  @Nullable Batch step() {
    context.check();
    while (true) {
      Batch batch = depth == 0 ? read() : states[depth - 1].poll();
      if (batch == null) {
        if (depth == 0) {
          return null;
        }
        depth--;
      } else if (batch.size() == 0 || depth == states.length) {
        return batch;
      } else {
        states[depth++].push(batch);
      }
    }
  }

  private @Nullable Batch read() {
    Batch batch = reader.next();
    if (batch != null) {
      context.evaluation().cancellation().progress().addRows(batch.size());
    }
    return batch;
  }

  @Override
  public void close() {
    for (Transform.State state : states) {
      state.release();
    }
    reader.close();
  }
}
