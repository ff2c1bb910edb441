package dev.anabranch.ingest.file;

import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.storage.vector.BatchStream;

/** One open file, whose parts any threads read, each once. They are begun in ascending order. */
interface FileInput extends AutoCloseable {
  /** The good rows of a part. They may arrive in {@code batch}. */
  BatchStream read(int part, RowBatch batch);

  @Override
  void close();
}
