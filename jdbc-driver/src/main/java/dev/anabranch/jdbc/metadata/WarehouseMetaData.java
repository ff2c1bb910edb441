package dev.anabranch.jdbc.metadata;

import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Property;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Describes one connection's warehouse. Each superclass answers one kind of question. They are
 * classes and not interfaces because sqlline and its kin look for the methods by reflection, and
 * see no default method.
 */
public final class WarehouseMetaData extends KeyListings implements PlainWrapper {
  private final Connection connection;
  private final ConnectionUrl url;
  private final Catalogs catalogs;

  public WarehouseMetaData(Connection connection, ConnectionUrl url, Catalogs catalogs) {
    this.catalogs = catalogs;
    this.connection = connection;
    this.url = url;
  }

  @Override
  Catalogs catalogs() {
    return catalogs;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return url.withoutSecrets();
  }

  @Override
  public String getUserName() {
    return url.settings().text(Property.USER);
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return connection.isReadOnly();
  }

  @Override
  public boolean usesLocalFiles() {
    return !url.settings().location().matches("(?is)(mem|s3a?|hdfs):.*");
  }
}
