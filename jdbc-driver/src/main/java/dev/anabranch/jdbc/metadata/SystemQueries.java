package dev.anabranch.jdbc.metadata;

import dev.anabranch.storage.type.Names;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the system tables of the catalog that a metadata call names. */
final class SystemQueries {
  /** Takes one row of a system table, and the table or view that it is about. */
  interface Visitor {
    void visit(TableName table, ResultSet row) throws SQLException;
  }

  /** The tables that a call asks about. A null catalog is the connection's. */
  record Selection(@Nullable String catalog, NameFilter schema, NameFilter table) {
    static Selection like(
        @Nullable String catalog, @Nullable String schema, @Nullable String table) {
      return new Selection(catalog, NameFilter.like(schema), NameFilter.like(table));
    }

    static Selection exactly(
        @Nullable String catalog, @Nullable String schema, @Nullable String table) {
      return new Selection(catalog, NameFilter.exactly(schema), NameFilter.exactly(table));
    }

    boolean holds(TableName name) {
      return schema.matches(name.schema()) && table.matches(name.name());
    }
  }

  private final Connection connection;
  private final String plainCatalog;

  SystemQueries(Connection connection, String plainCatalog) {
    this.connection = connection;
    this.plainCatalog = plainCatalog;
  }

  List<String> catalogs() throws SQLException {
    return Stream.concat(
            Stream.of(plainCatalog),
            texts("SELECT refName FROM sys.refs").stream().map(ref -> plainCatalog + "@" + ref))
        .toList();
  }

  /** Empty if there is no such catalog, which JDBC answers with no rows. */
  Optional<String> find(@Nullable String catalog) throws SQLException {
    String current = connection.getCatalog();
    if (catalog == null || catalog.equals(current)) {
      return Optional.of(current);
    }
    String[] nameAndRef = catalog.split("@", 2);
    if (!Names.same(nameAndRef[0], plainCatalog)) {
      return Optional.empty();
    }
    return nameAndRef.length == 1
        ? Optional.of(plainCatalog)
        : Optional.of(plainCatalog + "@" + nameAndRef[1]).filter(catalogs()::contains);
  }

  List<String> schemas(String catalog) throws SQLException {
    return texts(
        "SELECT schema_name FROM " + Names.quote(catalog) + ".information_schema.schemata");
  }

  /**
   * Visits the rows of a query that has {@code $catalog} for the catalog, and gives each row's
   * table.
   */
  void forEach(Selection selection, String query, Visitor visitor) throws SQLException {
    Optional<String> catalog = find(selection.catalog());
    if (catalog.isEmpty()) {
      return;
    }
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(query.replace("$catalog", Names.quote(catalog.get())))) {
      while (row.next()) {
        TableName table =
            new TableName(
                catalog.get(), row.getString("table_schema"), row.getString("table_name"));
        if (selection.holds(table)) {
          visitor.visit(table, row);
        }
      }
    }
  }

  private List<String> texts(String query) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      while (row.next()) {
        texts.add(row.getString(1));
      }
    }
    return texts;
  }
}
