package dev.anabranch.database.session;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.KeptRows;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.resource.LeakCleaner;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** One connection's state. Not thread-safe: calls must not overlap. */
public interface Session extends AutoCloseable {
  static Session open(Settings settings, Ingest ingest) {
    return new LocalSession(settings, ingest);
  }

  /** As {@code SET} has left them. Any thread may ask. */
  Settings settings();

  /** Parses the statements of a string, without reading the catalog. */
  List<Prepared> prepare(String sql);

  /** Runs statements that have no parameters, all or nothing, in one commit. */
  BatchResult executeBatch(List<Prepared> statements, Cancellation cancellation);

  boolean autoCommit();

  /** Switching it on commits the open transaction. */
  void setAutoCommit(boolean autoCommit, Cancellation cancellation);

  void commit(Cancellation cancellation);

  void rollback();

  /** Marks the transaction's present state, and returns the mark's id. */
  int setSavepoint();

  void rollbackTo(int savepoint);

  void releaseSavepoint(int savepoint);

  /** That of the open transaction, or else of the next. */
  Isolation isolation();

  void setIsolation(Isolation isolation);

  boolean readOnly();

  void setReadOnly(boolean readOnly);

  /** {@code lake} on the ref that the connection began on, and {@code lake@ref} elsewhere. */
  String catalog();

  void setCatalog(String catalog);

  /** {@code lake}, and {@code lake@ref} for each branch and tag. */
  List<String> catalogs();

  /** Passes the reader a catalog's system tables. Does nothing if there is no such catalog. */
  void inspect(String catalog, Consumer<SystemTables> reader);

  /**
   * Lets a tool compare states that SQL cannot name, such as a virtual merge base. It must not
   * write.
   */
  <T> T readVersions(Function<MergeContext, T> reader, Cancellation cancellation);

  String schema();

  void setSchema(String schema);

  /** A place for a result's rows within this session's memory. Any thread may ask for one. */
  KeptRows keepRows(List<DataType> types);

  /** Closes what the application drops unclosed, for as long as this session is open. */
  LeakCleaner cleaner();

  /** Rolls back the open transaction. */
  @Override
  void close();
}
