package dev.anabranch.storage.arrow.array;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** Record batches for one reader, in order. Closing it early stops whatever produces them. */
public interface RecordStream extends AutoCloseable {
  /** The next one, which is not empty and which the caller closes; null at the end. */
  @Nullable ArrowRecord next();

  @Override
  void close();

  /** Copies each batch. */
  static RecordStream of(BatchStream batches) {
    return new RecordStream() {
      @Override
      public @Nullable ArrowRecord next() {
        Batch batch = batches.next();
        return batch == null ? null : ArrowRecord.copyOf(batch);
      }

      @Override
      public void close() {
        batches.close();
      }
    };
  }
}
