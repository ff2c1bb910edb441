package dev.anabranch.ingest.database;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one schema of a source. In a database that has catalogs but no schemas, such as
 * MySQL, a catalog counts as a schema.
 */
public final class SourceSchema {
  private static final String DOING = "listing its tables";
  private static final Pattern PLAIN_TABLE = Pattern.compile("(BASE |PARTITIONED )?TABLE");
  private static final Pattern READABLE = Pattern.compile(".*(TABLE|VIEW)");

  private final SourceConnection connection;
  private final boolean inCatalogs;
  private final String name;
  private final Map<String, String> types = new TreeMap<>();

  /** A null {@code wanted} means the source connection's current schema. */
  public SourceSchema(SourceConnection connection, @Nullable String wanted) {
    this.connection = connection;
    this.inCatalogs =
        connection.call(DOING, open -> !open.getMetaData().supportsSchemasInDataManipulation());
    this.name =
        wanted == null
            ? currentSchema()
            : pick(wanted, schemas(), "schema", connection.source().name());
    connection.call(
        DOING,
        open -> {
          try (ResultSet tables = open.getMetaData().getTables(catalog(open), null, "%", null)) {
            while (tables.next()) {
              String type = tables.getString("TABLE_TYPE");
              if (type != null
                  && READABLE.matcher(type).matches()
                  && (inCatalogs || name.equals(tables.getString("TABLE_SCHEM")))) {
                types.put(tables.getString("TABLE_NAME"), type);
              }
            }
          }
          return types;
        });
  }

  private @Nullable String catalog(Connection open) throws SQLException {
    return !inCatalogs ? open.getCatalog() : name.isEmpty() ? null : name;
  }

  private String currentSchema() {
    String own = connection.call(DOING, open -> inCatalogs ? open.getCatalog() : open.getSchema());
    if ((own == null || own.isEmpty()) && !schemas().isEmpty()) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "The URL of the source '%s' selects no schema. Name one after the source.",
          connection.source());
    }
    return own == null ? "" : own;
  }

  private List<String> schemas() {
    return connection.call(
        DOING,
        open -> {
          List<String> names = new ArrayList<>();
          DatabaseMetaData metadata = open.getMetaData();
          try (ResultSet found = inCatalogs ? metadata.getCatalogs() : metadata.getSchemas()) {
            while (found.next()) {
              names.add(found.getString(1));
            }
          }
          return names;
        });
  }

  /** The exact name if it exists, or else the only name that differs from it just in case. */
  private static String pick(String wanted, List<String> known, String kind, String owner) {
    List<String> alike =
        known.stream().filter(other -> Names.same(other, wanted)).distinct().toList();
    if (alike.contains(wanted) || alike.size() == 1) {
      return alike.contains(wanted) ? wanted : alike.get(0);
    }
    throw (kind.equals("table") ? SqlState.UNKNOWN_TABLE : SqlState.UNKNOWN_OBJECT)
        .error(
            "The source %s has no %s '%s' that its user may read.%s",
            owner, kind, wanted, Suggestions.didYouMean(wanted, known));
  }

  public SourceDefinitions definitions() {
    return SourceDefinitions.of(connection, name);
  }

  /** Its tables, without views and partitions. */
  public List<SourceTable> tables() {
    Set<String> partitions =
        connection.call(DOING, open -> connection.dialect().partitions(open, name));
    return types.entrySet().stream()
        .filter(table -> !partitions.contains(table.getKey()))
        .filter(table -> PLAIN_TABLE.matcher(table.getValue()).matches())
        .map(table -> describe(table.getKey()))
        .toList();
  }

  public SourceTable table(String wanted) {
    return describe(pick(wanted, List.copyOf(types.keySet()), "table", toString()));
  }

  public boolean has(String table) {
    return types.containsKey(table);
  }

  public boolean isView(SourceTable table) {
    return String.valueOf(types.get(table.name())).endsWith("VIEW");
  }

  private SourceTable describe(String table) {
    return connection.call(
        "describing " + table,
        open -> {
          Map<Integer, String> key = new TreeMap<>();
          try (ResultSet parts =
              open.getMetaData().getPrimaryKeys(catalog(open), inCatalogs ? null : name, table)) {
            while (parts.next()) {
              key.put(parts.getInt("KEY_SEQ"), parts.getString("COLUMN_NAME"));
            }
          }
          List<SourceColumn> columns = columns(open, "*", table);
          // MySQL can generate an invisible primary key, which SELECT * leaves out.
          for (String part : key.values()) {
            if (columns.stream().noneMatch(column -> column.name().equals(part))) {
              columns.addAll(columns(open, connection.quote(part), table));
            }
          }
          return new SourceTable(
              connection.source(), name, table, columns, List.copyOf(key.values()));
        });
  }

  private List<SourceColumn> columns(Connection open, String selected, String table)
      throws SQLException {
    String sql = "SELECT " + selected + " FROM " + connection.quote(name, table) + " WHERE 1 = 0";
    try (Statement statement = open.createStatement();
        ResultSet none = statement.executeQuery(sql)) {
      ResultSetMetaData metadata = none.getMetaData();
      List<SourceColumn> columns = new ArrayList<>();
      for (int i = 1; i <= metadata.getColumnCount(); i++) {
        String column = metadata.getColumnLabel(i);
        Dialect.Described described =
            new Dialect.Described(
                column,
                connection.quote(column),
                metadata.getColumnType(i),
                Names.fold(metadata.getColumnTypeName(i)),
                metadata.getPrecision(i),
                metadata.getScale(i));
        columns.add(connection.dialect().column(described));
      }
      return columns;
    }
  }

  @Override
  public String toString() {
    return connection.source() + (name.isEmpty() ? "" : "." + name);
  }
}
