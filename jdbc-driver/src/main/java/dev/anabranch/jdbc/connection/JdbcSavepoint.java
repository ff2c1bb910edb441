package dev.anabranch.jdbc.connection;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** A JDBC savepoint. It exposes either its name or its id, never both. */
record JdbcSavepoint(Connection owner, int id, @Nullable String name) implements Savepoint {
  static int idIn(Connection connection, Savepoint savepoint) throws SQLException {
    if (savepoint instanceof JdbcSavepoint mark && mark.owner == connection) {
      return mark.id;
    }
    throw SqlErrors.of(SqlState.INVALID_SAVEPOINT, "The savepoint was not set on this connection.");
  }

  @Override
  public int getSavepointId() throws SQLException {
    if (name != null) {
      throw SqlErrors.of(SqlState.INVALID_SAVEPOINT, "A named savepoint has no id.");
    }
    return id;
  }

  @Override
  public String getSavepointName() throws SQLException {
    if (name == null) {
      throw SqlErrors.of(SqlState.INVALID_SAVEPOINT, "The savepoint has no name.");
    }
    return name;
  }
}
