package dev.anabranch.jdbc.arrow;

import java.io.InputStream;
import java.sql.SQLException;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Makes Arrow data a read-only table of one connection, from {@code
 * connection.unwrap(ArrowTables.class)}. The rows are copied at once, within {@code memory_limit}
 * or else to disk, so any number of statements can read them. Their name hides any other table's
 * until it is unregistered or registered again, or the connection closes.
 */
public interface ArrowTables {
  /** Reads the remaining batches, and returns their number of rows. It leaves the reader open. */
  long register(String name, ArrowReader batches) throws SQLException;

  /** The same for the bytes of Arrow's IPC stream format, which it reads up to their end marker. */
  long register(String name, InputStream stream) throws SQLException;

  /** Frees the rows, and returns whether the name was registered. */
  boolean unregister(String name) throws SQLException;
}
