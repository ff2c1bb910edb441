package dev.anabranch.jdbc;

import dev.anabranch.jdbc.call.Product;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.connection.AnabranchConnection;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.error.SqlState;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Arrays;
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
    Map<String, String> given = asMap(properties);
    return Arrays.stream(Property.values())
        .filter(property -> !property.key().startsWith("debug."))
        .map(property -> describe(property, given))
        .toArray(DriverPropertyInfo[]::new);
  }

  private static DriverPropertyInfo describe(Property property, Map<String, String> given) {
    String value = given.getOrDefault(property.key(), property.defaultValue());
    DriverPropertyInfo info =
        new DriverPropertyInfo(property.key(), value.isEmpty() ? null : value);
    info.description = property.description();
    if (property.isFlag()) {
      info.choices = new String[] {"true", "false"};
    }
    return info;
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
