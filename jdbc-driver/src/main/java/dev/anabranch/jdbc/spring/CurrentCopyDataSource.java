package dev.anabranch.jdbc.spring;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * Connects to the running test's copy. It pools nothing, so no connection leads to an earlier
 * test's.
 */
final class CurrentCopyDataSource extends AbstractDataSource {
  private final CopyStack copies;

  CurrentCopyDataSource(CopyStack copies) {
    this.copies = copies;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return copies.current().getConnection();
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return copies.current().getConnection(user, password);
  }
}
