package dev.anabranch.jdbc;

import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.connection.AnabranchConnection;
import dev.anabranch.storage.config.Property;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a new connection at each call. Give it to a pool, or use it as it is. */
public final class AnabranchDataSource implements DataSource, PlainWrapper {
  private final Map<String, String> properties = new ConcurrentHashMap<>();
  private volatile String url = "";
  private volatile int loginTimeout;
  private volatile @Nullable PrintWriter logWriter;

  public AnabranchDataSource() {}

  public AnabranchDataSource(String url) {
    this.url = url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  /** Sets any of the properties that a URL takes. */
  public void setProperty(String name, String value) {
    properties.put(name, value);
  }

  /** Sets the author of commits. */
  public void setUser(String user) {
    setProperty(Property.USER.key(), user);
  }

  /** For pools that always set a login. The password is neither used nor kept. */
  public void setPassword(@Nullable String password) {}

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(null, null);
  }

  /** The user is the author of commits. The password is not used. */
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Map<String, String> withUser = new HashMap<>(properties);
    if (user != null) {
      withUser.put(Property.USER.key(), user);
    }
    return AnabranchConnection.open(
        url, withUser, loginTimeout > 0 ? loginTimeout : DriverManager.getLoginTimeout());
  }

  /** With 0, that of {@link DriverManager} applies. */
  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw SqlErrors.unsupported("Logging");
  }
}
