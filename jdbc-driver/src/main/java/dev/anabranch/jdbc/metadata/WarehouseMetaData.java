package dev.anabranch.jdbc.metadata;

import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.object.ObjectStores;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * The {@code DatabaseMetaData} of one connection. Each superclass implements one group of methods.
 * They are classes, not interfaces, because tools such as sqlline find the methods by reflection
 * and miss default methods.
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
    return ObjectStores.isOnDisk(url.settings().location());
  }
}
