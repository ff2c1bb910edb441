package dev.anabranch.jdbc;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.connection.AnabranchConnection;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Product;
import dev.anabranch.storage.error.SqlState;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The JDBC driver for {@code jdbc:anabranch:} URLs. {@code DriverManager} finds it by itself. */
public final class AnabranchDriver implements Driver {
  static {
    try {
      DriverManager.registerDriver(new AnabranchDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url) ? AnabranchConnection.open(url, asMap(properties)) : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw SqlErrors.of(SqlState.CANNOT_CONNECT, "The URL is null.");
    }
    return ConnectionUrl.accepts(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(
      @Nullable String url, @Nullable Properties properties) {
    return PropertyListing.of(asMap(properties));
  }

  /** Also reads values that are not strings, such as numbers, which {@code getProperty} ignores. */
  private static Map<String, String> asMap(@Nullable Properties properties) {
    Map<String, String> values = new HashMap<>();
    if (properties != null) {
      properties
          .stringPropertyNames()
          .forEach(name -> values.put(name, properties.getProperty(name)));
      properties.forEach((name, value) -> values.put(name.toString(), value.toString()));
    }
    return values;
  }

  @Override
  public int getMajorVersion() {
    return Product.MAJOR;
  }

  @Override
  public int getMinorVersion() {
    return Product.MINOR;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("Logging");
  }
}
