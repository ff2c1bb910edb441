package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.resolve.Arguments;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.database.resolve.NameResolver;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.TransactionWrites;
import dev.anabranch.storage.iceberg.ColumnSpec;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.List;

/**
 * What a statement about tables, views and their rows may use. It works in any catalog, and reaches
 * no ref, history or store.
 */
public interface StatementContext extends QueryContext {
  NameResolver names();

  Arguments arguments();

  /** The connection's schema. */
  String schema();

  TransactionWrites transaction();

  /** Resolves a table's name, and fails unless this statement may write there. */
  ResolvedName writable(TableName name);

  /** The branch for a schema or a check, whose name is {@code [catalog.]name}. */
  Revision writableCatalog(TableName name);

  /**
   * Call it before binding a statement that can remove rows from this table. It makes it an error
   * for an unqualified name to read the same table on another ref.
   */
  void removesRowsFrom(ResolvedName place);

  /** An empty table, of which nothing is stored yet. */
  VersionedTable draftTable(ResolvedName place, List<ColumnSpec> columns);

  /** Stages the table's current state in the transaction. */
  default void save(ResolvedName place, VersionedTable table, String verb) {
    transaction()
        .write(
            place.revision(),
            table.saveTo(place.state()),
            verb + " " + table.entry().displayName());
  }

  SystemTables systemTables(Revision revision);

  /** Binds a stored query, reading the tables that it names at {@code revision}. */
  BoundQuery bindStored(String sql, String defaultSchema, Revision revision);

  /** What binding a stored query looks up. */
  Lookups lookupsOf(String sql, String defaultSchema, Revision revision);

  /** Loads record file paths relative to this location, so that a project can be moved. */
  String warehouseLocation();

  boolean isWarehouseInMemory();
}
