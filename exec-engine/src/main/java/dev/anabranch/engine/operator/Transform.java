package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The middle of a pipeline: turns each batch into any number of others, keeping their order. */
public interface Transform {
  State newState();

  /** One thread's buffers. After a push it is polled until it gives null, or the run is dropped. */
  interface State {
    /** Takes a batch with at least one row, which stays valid until the next push. */
    void push(Batch input);

    /** An output, which may be empty and lasts until the next call; null asks for more input. */
    @Nullable Batch poll();

    /** Tells that its thread is done with it. */
    default void release() {}
  }

  /**
   * A transform with one output for each input. Its functions are pooled for later runs, so that
   * lateral joins and recursion compile their expressions once. The pool holds them weakly, since
   * their last batch may keep alive a hash table that the budget no longer counts.
   */
  static Transform mapping(Supplier<UnaryOperator<Batch>> functions) {
    Queue<WeakReference<UnaryOperator<Batch>>> idle = new ConcurrentLinkedQueue<>();
    return () -> {
      WeakReference<UnaryOperator<Batch>> released = idle.poll();
      UnaryOperator<Batch> used = released == null ? null : released.get();
      UnaryOperator<Batch> function = used == null ? functions.get() : used;
      return new State() {
        private @Nullable Batch output;

        @Override
        public void push(Batch input) {
          output = function.apply(input);
        }

        @Override
        public @Nullable Batch poll() {
          Batch result = output;
          output = null;
          return result;
        }

        @Override
        public void release() {
          idle.add(new WeakReference<>(function));
        }
      };
    };
  }
}
