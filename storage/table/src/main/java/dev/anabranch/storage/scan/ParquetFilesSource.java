package dev.anabranch.storage.scan;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;

/** The rows of Parquet files that belong to no table. */
public final class ParquetFilesSource {
  private ParquetFilesSource() {}

  /** Finds the files that a path or glob names, on any object store, and reads their columns. */
  @SuppressWarnings("DoNotCallSuggester")
  public static RowSource open(String pattern, Settings settings, ScanCache cache) {
    throw SqlState.NOT_SUPPORTED.error("Reading %s is not supported.", pattern);
  }
}
