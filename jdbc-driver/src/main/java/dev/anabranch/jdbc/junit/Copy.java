package dev.anabranch.jdbc.junit;

import dev.anabranch.jdbc.AnabranchDataSource;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.sandbox.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.ExtensionContext.Store;

/** A sandbox with a name of its own: a fixture over a warehouse, or a test's copy of a fixture. */
@SuppressWarnings("deprecation") // JUnit before 5.13 closes only a CloseableResource.
final class Copy implements AutoCloseable, Store.CloseableResource {
  private final String warehouse;
  private final String url;
  private final Sandbox sandbox;
  private final List<Connection> connections = new CopyOnWriteArrayList<>();

  private Copy(String warehouse, Function<Settings, Sandbox> open) {
    this.warehouse = warehouse;
    this.url = warehouse + (warehouse.contains("?") ? "&" : "?") + "sandbox=" + UUID.randomUUID();
    this.sandbox = open.apply(ConnectionUrl.parse(url, Map.of()).settings());
  }

  static Copy of(String warehouse) {
    return new Copy(warehouse, Sandbox::open);
  }

  Copy copy() {
    return new Copy(warehouse, sandbox::copy);
  }

  DataSource dataSource() {
    return new AnabranchDataSource(url);
  }

  /** A connection that closes with this copy. */
  Connection connect() throws SQLException {
    Connection connection = dataSource().getConnection();
    connections.add(connection);
    return connection;
  }

  @Override
  public void close() {
    try (sandbox) {
      sandbox.unshare();
      for (Connection connection : connections) {
        connection.close();
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot close a test's connection.", e);
    }
  }
}
