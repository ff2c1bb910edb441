package dev.anabranch.engine.operator;

import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of an operator, as pipelines whose rows follow one another: the arms of a union, a join's
 * probe and then its unmatched rows, the rounds of a recursion. Closing it frees what they hold.
 */
public interface Flow extends AutoCloseable {
  Flow EMPTY = () -> null;

  /** The next pipeline, or null. Call it only when the one before has run to its end. */
  @Nullable Pipeline next();

  @Override
  default void close() {}

  static Flow of(Source source) {
    return of(source, () -> {});
  }

  /** Closing the flow runs {@code release}. */
  static Flow of(Source source, Runnable release) {
    return new Flow() {
      private boolean taken;

      @Override
      public @Nullable Pipeline next() {
        Pipeline only = taken ? null : new Pipeline(source, List.of());
        taken = true;
        return only;
      }

      @Override
      public void close() {
        release.run();
      }
    };
  }

  /** The operators' rows in turn; each opens when the one before has ended and is closed. */
  static Flow concat(List<Operator> parts) {
    Iterator<Operator> remaining = parts.iterator();
    return chain(() -> remaining.hasNext() ? remaining.next().open() : null);
  }

  /** As {@link #concat}, for parts that are made on demand until one is null. */
  static Flow chain(Supplier<@Nullable Flow> parts) {
    return new Flow() {
      private @Nullable Flow current = EMPTY;

      @Override
      public @Nullable Pipeline next() {
        while (current != null) {
          Pipeline pipeline = current.next();
          if (pipeline != null) {
            return pipeline;
          }
          close();
          current = parts.get();
        }
        return null;
      }

      @Override
      public void close() {
        Flow finished = current;
        current = null;
        if (finished != null) {
          finished.close();
        }
      }
    };
  }

  default Flow through(Transform transform) {
    return map(pipeline -> pipeline.through(transform), () -> {});
  }

  default Flow onClose(Runnable release) {
    return map(pipeline -> pipeline, release);
  }

  default Flow map(UnaryOperator<Pipeline> change, Runnable release) {
    Flow inner = this;
    return new Flow() {
      @Override
      public @Nullable Pipeline next() {
        Pipeline pipeline = inner.next();
        return pipeline == null ? null : change.apply(pipeline);
      }

      @Override
      public void close() {
        // Close the inner flow first: its read-ahead threads still use what is released.
        try {
          inner.close();
        } finally {
          release.run();
        }
      }
    };
  }
}
