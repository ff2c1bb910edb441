package dev.anabranch.jdbc.metadata;

import dev.anabranch.database.system.SystemTables;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connection's view of the catalogs that metadata calls name. */
public interface Catalogs {
  List<String> names() throws SQLException;

  /**
   * Shows the reader one state of a catalog, or of the connection's own if the name is null. If
   * there is no such catalog it does nothing, as JDBC answers that with no rows.
   */
  void inspect(@Nullable String catalog, Consumer<SystemTables> reader) throws SQLException;
}
