package dev.anabranch.jdbc.arrow;

import java.io.InputStream;
import java.sql.SQLException;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * A result's rows as Arrow, from {@code resultSet.unwrap(ArrowResult.class)}. Call one of its
 * methods once, before the first {@code next()}. Closing what that returns closes the result.
 */
public interface ArrowResult {
  /** Batches in memory of their own, as {@code unwrap(ArrowReader.class)} gives them. */
  ArrowReader reader() throws SQLException;

  /**
   * Batches that may be the cache's own memory, with no copy. <b>Never write to their vectors</b>,
   * nor call {@code reset} on them: that would change what other queries read.
   */
  ArrowReader sharedReader() throws SQLException;

  /** The bytes of Arrow's IPC stream format, which are made as they are read. */
  InputStream stream() throws SQLException;
}
