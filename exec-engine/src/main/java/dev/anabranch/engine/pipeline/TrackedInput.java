package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.Pipeline;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.storage.error.Progress;
import dev.anabranch.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A scan or a series that reports each finished morsel as progress. */
record TrackedInput(Operator operator, Progress.Input progress) implements Operator {
  @Override
  public Flow open() {
    return operator
        .open()
        .map(
            pipeline -> new Pipeline(tracked(pipeline.source()), pipeline.transforms()),
            () -> progress.advance(1));
  }

  private Source tracked(Source source) {
    return new Source() {
      @Override
      public int morselCount() {
        return source.morselCount();
      }

      @Override
      public Reader newReader() {
        Reader reader = source.newReader();
        return new Reader() {
          @Override
          public void open(int morsel) {
            reader.open(morsel);
          }

          @Override
          public @Nullable Batch next() {
            Batch batch = reader.next();
            if (batch == null) {
              progress.advance(1.0 / source.morselCount());
            }
            return batch;
          }

          @Override
          public void close() {
            reader.close();
          }
        };
      }
    };
  }
}
