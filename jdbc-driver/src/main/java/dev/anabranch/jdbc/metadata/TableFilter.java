package dev.anabranch.jdbc.metadata;

import dev.anabranch.database.system.SystemTables;
import dev.anabranch.storage.metadata.RelationEntry;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and views that a metadata call asks about. */
record TableFilter(NameFilter schema, NameFilter table) {
  static TableFilter like(@Nullable String schema, @Nullable String table) {
    return new TableFilter(NameFilter.like(schema), NameFilter.like(table));
  }

  /** JDBC takes no pattern here, but DBeaver and others ask for all tables with a lone %. */
  static TableFilter exactly(@Nullable String schema, @Nullable String table) {
    return new TableFilter(
        NameFilter.exactly(schema), NameFilter.exactly("%".equals(table) ? null : table));
  }

  boolean holds(String schemaName, String tableName) {
    return table.matches(tableName) && schema.matches(schemaName);
  }

  Stream<RelationEntry> relations(SystemTables catalog) {
    return catalog.facts().relations(schema::matches).stream()
        .filter(relation -> holds(relation.schema(), relation.name()));
  }

  /**
   * System tables have everyday names, such as {@code log}, that tools could mistake for a user's.
   * So they are listed only if {@code asked} for, or if the schema filter excludes {@code public}.
   */
  Stream<QualifiedTable> systemTables(SystemTables catalog, boolean asked) {
    if (!asked && schema.matches("public")) {
      return Stream.empty();
    }
    return catalog.names().stream()
        .map(name -> name.split("\\."))
        .filter(name -> holds(name[0], name[1]))
        .map(name -> new QualifiedTable(catalog.catalog(), name[0], name[1]));
  }
}
