package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The start of a pipeline: numbered morsels (small ranges of rows), which threads read
 * independently.
 */
public interface Source {
  int morselCount();

  Reader newReader();

  /** Whether morsels cost no more when they are read in another order. */
  default boolean readsInAnyOrder() {
    return false;
  }

  /** One thread's position. */
  interface Reader extends AutoCloseable {
    void open(int morsel);

    /** The morsel's next batch, which may be empty and lasts until the next call; null ends it. */
    @Nullable Batch next();

    @Override
    default void close() {}
  }

  /** The same rows, for one thread to read. There is at least one morsel. */
  default Source asOneMorsel() {
    return of(
        1,
        only -> {
          Reader reader = newReader();
          return new BatchStream() {
            private int opened;

            @Override
            public @Nullable Batch next() {
              Batch batch = opened == 0 ? null : reader.next();
              while (batch == null && opened < morselCount()) {
                reader.open(opened++);
                batch = reader.next();
              }
              return batch;
            }

            @Override
            public void close() {
              reader.close();
            }
          };
        });
  }

  /** A source whose morsels need no state that outlives them. */
  static Source of(int morselCount, IntFunction<BatchStream> morsels) {
    return new Source() {
      @Override
      public int morselCount() {
        return morselCount;
      }

      @Override
      public Reader newReader() {
        return new Reader() {
          private BatchStream current = () -> null;

          @Override
          public void open(int morsel) {
            close();
            current = morsels.apply(morsel);
          }

          @Override
          public @Nullable Batch next() {
            Batch batch = current.next();
            if (batch == null) {
              close();
            }
            return batch;
          }

          @Override
          public void close() {
            BatchStream finished = current;
            current = () -> null;
            finished.close();
          }
        };
      }
    };
  }
}
