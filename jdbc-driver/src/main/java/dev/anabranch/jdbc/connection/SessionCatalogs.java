package dev.anabranch.jdbc.connection;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.session.Session;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.jdbc.metadata.Catalogs;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers metadata calls from the session, under the connection's lock. */
record SessionCatalogs(AnabranchConnection connection) implements Catalogs {
  @Override
  public List<String> names() throws SQLException {
    return connection.get(connection.session()::catalogs);
  }

  @Override
  public void inspect(@Nullable String catalog, Consumer<SystemTables> reader) throws SQLException {
    Session session = connection.session();
    connection.run(() -> session.inspect(requireNonNullElse(catalog, session.catalog()), reader));
  }
}
