package dev.anabranch.storage.vector;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches for one reader, in order. Closing it early stops whatever produces them. */
public interface BatchStream extends AutoCloseable {
  /** The next batch, never empty and valid until the next call; null at the end. */
  @Nullable Batch next();

  @Override
  default void close() {}

  static BatchStream of(List<Batch> batches) {
    Iterator<Batch> remaining = batches.stream().filter(batch -> batch.size() > 0).iterator();
    return () -> remaining.hasNext() ? remaining.next() : null;
  }
}
