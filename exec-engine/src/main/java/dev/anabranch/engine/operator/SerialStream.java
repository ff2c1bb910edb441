package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** One pipeline's rows, when the reader's thread does all the work. */
final class SerialStream implements BatchStream {
  private final Pipeline pipeline;
  private final OperatorContext context;
  private final int morselCount;
  private @Nullable Driver driver;
  private int nextMorsel;

  SerialStream(Pipeline pipeline, OperatorContext context) {
    this.pipeline = pipeline;
    this.context = context;
    this.morselCount = pipeline.source().morselCount();
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch batch = driver == null ? null : driver.step();
      if (batch == null) {
        if (nextMorsel == morselCount) {
          return null;
        }
        driver = driver == null ? new Driver(pipeline, context) : driver;
        driver.open(nextMorsel++);
      } else if (batch.size() > 0) {
        return batch;
      }
    }
  }

  @Override
  public void close() {
    Driver open = driver;
    driver = null;
    nextMorsel = morselCount;
    if (open != null) {
      open.close();
    }
  }
}
