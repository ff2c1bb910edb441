package dev.anabranch.storage.source;

import dev.anabranch.storage.vector.Batch;

/** Takes a plan's rows from many threads at once. Whoever created it then finishes or aborts it. */
public interface RowSink {
  /** What {@code EXPLAIN} calls it. */
  String name();

  /** A writer for one thread. */
  Writer newWriter();

  /** One thread's share of the rows. */
  interface Writer extends AutoCloseable {
    /** Takes a batch, which is valid only during the call. */
    void write(Batch batch);

    /**
     * Lets a writer hand over its buffered rows, so that all writers can share the work of
     * finishing. With several writers, it is called on each after all input, and before any
     * finishes.
     */
    default void settle() {}

    /** Called once after the last batch, unless the statement failed. */
    void finish();

    /** Always called, last. */
    @Override
    default void close() {}
  }
}
