package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** A flow's rows for one reader, in order. Closing it closes the flow. */
public final class FlowStream implements BatchStream {
  private final Flow flow;
  private final OperatorContext context;
  private final boolean expectsFewRows;
  private @Nullable BatchStream current;

  /** With {@code expectsFewRows}, nothing is read ahead unless the first morsel is not enough. */
  public FlowStream(Flow flow, OperatorContext context, boolean expectsFewRows) {
    this.flow = flow;
    this.context = context;
    this.expectsFewRows = expectsFewRows;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = current == null ? null : current.next();
      if (batch != null) {
        return batch;
      }
      closePipeline();
      Pipeline pipeline = flow.next();
      if (pipeline == null) {
        return null;
      }
      current =
          context.threads() == 1 || pipeline.source().morselCount() <= 1
              ? new SerialStream(pipeline, context)
              : new PipelineStream(pipeline, context, expectsFewRows);
    }
  }

  private void closePipeline() {
    BatchStream finished = current;
    current = null;
    if (finished != null) {
      finished.close();
    }
  }

  @Override
  public void close() {
    try (flow) {
      closePipeline();
    }
  }
}
