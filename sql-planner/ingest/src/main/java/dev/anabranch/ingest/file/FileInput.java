package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.storage.vector.BatchStream;

/**
 * An open file, divided into parts that threads read in parallel. Each part is read once, and parts
 * are started in ascending order.
 */
interface FileInput extends AutoCloseable {
  /** The valid rows of one part. The stream may use {@code batch} as its buffer. */
  BatchStream read(int part, RowBatch batch);

  @Override
  void close();
}
