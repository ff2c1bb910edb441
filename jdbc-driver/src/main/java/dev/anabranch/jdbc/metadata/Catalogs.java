package dev.anabranch.jdbc.metadata;

import dev.anabranch.database.system.SystemTables;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The catalogs that metadata calls can ask about, as the connection sees them. */
public interface Catalogs {
  List<String> names() throws SQLException;

  /**
   * Passes the reader one consistent state of a catalog; a null name means the connection's. For an
   * unknown catalog it does nothing, since JDBC expects an empty result.
   */
  void inspect(@Nullable String catalog, Consumer<SystemTables> reader) throws SQLException;
}
