package dev.anabranch.jdbc.connection;

import dev.anabranch.jdbc.call.JdbcCalls;
import java.sql.Connection;
import java.sql.ConnectionBuilder;
import java.sql.SQLException;
import java.sql.ShardingKey;

/**
 * Opens connections with the URL and properties of another, for code that has only that one, such
 * as a migration tool's plug-in. The URL that the metadata shows lacks the credentials.
 */
record SiblingBuilder(JdbcCalls.Body<Connection> opener) implements ConnectionBuilder {
  @Override
  public Connection build() throws SQLException {
    return JdbcCalls.get(opener);
  }

  @Override
  public ConnectionBuilder user(String user) {
    throw fixed();
  }

  @Override
  public ConnectionBuilder password(String password) {
    throw fixed();
  }

  @Override
  public ConnectionBuilder shardingKey(ShardingKey key) {
    throw fixed();
  }

  @Override
  public ConnectionBuilder superShardingKey(ShardingKey key) {
    throw fixed();
  }

  private static UnsupportedOperationException fixed() {
    return new UnsupportedOperationException(
        "This builder repeats a connection's settings. For others, use DriverManager or a DataSource.");
  }
}
