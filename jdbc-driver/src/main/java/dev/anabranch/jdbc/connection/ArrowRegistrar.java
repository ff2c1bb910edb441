package dev.anabranch.jdbc.connection;

import dev.anabranch.database.result.KeptRows;
import dev.anabranch.database.result.KeptTable;
import dev.anabranch.database.session.Session;
import dev.anabranch.jdbc.arrow.ArrowTables;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.arrow.ipc.ImportedRows;
import dev.anabranch.storage.arrow.ipc.IpcStream;
import dev.anabranch.storage.arrow.ipc.ReaderRows;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.function.Function;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Copies Arrow data outside the connection's lock, since it may be one of the connection's results.
 */
record ArrowRegistrar(AnabranchConnection connection) implements ArrowTables {
  private static final int BATCH_ROWS = 2048;

  @Override
  public long register(String name, ArrowReader batches) throws SQLException {
    return keep(
        name, batches, memory -> new ReaderRows(batches, "the table " + name, BATCH_ROWS, memory));
  }

  @Override
  public long register(String name, InputStream stream) throws SQLException {
    return keep(
        name, stream, memory -> new IpcStream(stream, "the table " + name, BATCH_ROWS, memory));
  }

  private long keep(
      @Nullable String name, @Nullable Object data, Function<MemoryBudget, ImportedRows> open)
      throws SQLException {
    if (name == null || name.isEmpty() || data == null) {
      throw SqlErrors.of(
          SqlState.INVALID_ARGUMENT, "Registering Arrow data takes a name and the data.");
    }
    Session session = connection.get(connection::session);
    return JdbcCalls.get(
        () -> {
          try (ImportedRows rows = open.apply(session.memory())) {
            return keep(name, rows, session);
          }
        });
  }

  private long keep(String name, ImportedRows rows, Session session) throws SQLException {
    KeptRows kept = session.keepRows(rows.fields().stream().map(Field::type).toList());
    try {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        kept.add(batch);
        if (connection.isClosed()) {
          break;
        }
      }
      // This fails if the connection has been closed.
      return connection.get(
          () -> {
            session.registered().add(new KeptTable(name, rows.fields(), kept));
            return kept.size();
          });
    } catch (SQLException | RuntimeException | Error e) {
      kept.close();
      throw e;
    }
  }

  @Override
  public boolean unregister(String name) throws SQLException {
    return connection.get(() -> connection.session().registered().remove(name));
  }
}
