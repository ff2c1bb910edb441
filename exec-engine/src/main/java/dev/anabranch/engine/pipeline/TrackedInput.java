package dev.anabranch.engine.pipeline;

import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.Pipeline;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.storage.error.Progress;
import dev.anabranch.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/** A scan or a series that reports each finished morsel as progress. */
final class TrackedInput implements Operator {
  private final Operator operator;
  private final double estimatedRows;
  private Progress.@Nullable Input reported;

  TrackedInput(Operator operator, double estimatedRows) {
    this.operator = operator;
    this.estimatedRows = estimatedRows;
  }

  /** Announces itself to a run that begins. */
  void reportTo(Progress run) {
    reported = run.expect(estimatedRows);
  }

  @Override
  public Flow open() {
    Progress.Input progress = reported;
    if (progress == null) {
      return operator.open();
    }
    return operator
        .open()
        .map(
            pipeline -> new Pipeline(tracked(pipeline.source(), progress), pipeline.transforms()),
            () -> progress.advance(1));
  }

  private static Source tracked(Source source, Progress.Input progress) {
    return new Source() {
      @Override
      public int morselCount() {
        return source.morselCount();
      }

      @Override
      public boolean readsInAnyOrder() {
        return source.readsInAnyOrder();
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
