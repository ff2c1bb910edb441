package dev.anabranch.jdbc.connection;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.error.SqlState;
import java.sql.Connection;
import java.sql.SQLException;

/** JDBC's numbers for the levels of isolation. It calls snapshot isolation repeatable read. */
final class IsolationLevels {
  private IsolationLevels() {}

  static Isolation of(int level) throws SQLException {
    return switch (level) {
      case Connection.TRANSACTION_READ_UNCOMMITTED, Connection.TRANSACTION_READ_COMMITTED ->
          Isolation.READ_COMMITTED;
      case Connection.TRANSACTION_REPEATABLE_READ -> Isolation.SNAPSHOT;
      case Connection.TRANSACTION_SERIALIZABLE -> Isolation.SERIALIZABLE;
      default ->
          throw SqlErrors.of(SqlState.INVALID_ARGUMENT, "%d is not a level of isolation.", level);
    };
  }

  static int numberOf(Isolation isolation) {
    return switch (isolation) {
      case READ_COMMITTED -> Connection.TRANSACTION_READ_COMMITTED;
      case SNAPSHOT -> Connection.TRANSACTION_REPEATABLE_READ;
      case SERIALIZABLE -> Connection.TRANSACTION_SERIALIZABLE;
    };
  }
}
