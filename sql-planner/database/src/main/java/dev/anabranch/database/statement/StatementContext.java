package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.context.RowWatch;
import dev.anabranch.database.reference.KeyTrace;
import dev.anabranch.database.reference.ReferentialActions;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.database.resolve.Arguments;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.database.resolve.NameResolver;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.TransactionWrites;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.ids.Counters;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** The same for a statement that changes no row, which a protected branch allows. */
  ResolvedName compactable(TableName name);

  /** The same for a new object, whose name never means a temporary one unless it is to be that. */
  ResolvedName creatable(TableName name, boolean temporary);

  /** Fails unless this statement may write there. */
  void requireWritable(Revision revision);

  /** Those of the warehouse's sequences. */
  Counters counters();

  /** How the statement opens and reads the tables of this catalog. */
  StateChange.Access accessTo(Revision revision);

  void watch(VersionedTable table, RowWatch watch);

  KeyRequest keyRequest();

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

  /**
   * Saves a change of rows, and carries out the actions of the foreign keys that refer to them.
   *
   * @param trace needed if the change may have given a row another key
   */
  default void saveRows(
      ResolvedName place, VersionedTable table, String verb, @Nullable KeyTrace trace) {
    save(place, table, verb);
    if (place.state().hasForeignKeys()) {
      ReferentialActions.run(
          new ActionHost(this, place.revision(), verb + " " + table.entry().displayName()),
          place.state(),
          table.entry(),
          trace);
    }
  }

  /**
   * Runs a definition as a part of this statement, as if the connection were on that branch and in
   * that schema.
   */
  void define(String sql, Revision revision, String schema);

  SystemTables systemTables(Revision revision);

  /** Binds a stored query, reading the tables that it names at {@code revision}. */
  BoundQuery bindStored(String sql, String defaultSchema, Revision revision);

  /** What binding a stored query looks up. */
  Lookups lookupsOf(String sql, String defaultSchema, Revision revision);

  /** Loads record file paths relative to this location, so that a project can be moved. */
  String warehouseLocation();

  boolean isWarehouseInMemory();
}
