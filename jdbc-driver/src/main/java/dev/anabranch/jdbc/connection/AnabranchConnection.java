package dev.anabranch.jdbc.connection;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.session.Prepared;
import dev.anabranch.database.session.Session;
import dev.anabranch.ingest.statement.IngestSql;
import dev.anabranch.jdbc.arrow.ArrowTables;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.LoginTimeout;
import dev.anabranch.jdbc.call.NetworkTimeout;
import dev.anabranch.jdbc.call.PlainWrapper;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.metadata.WarehouseMetaData;
import dev.anabranch.jdbc.result.SqlArray;
import dev.anabranch.jdbc.result.SqlStruct;
import dev.anabranch.jdbc.value.MemoryBlob;
import dev.anabranch.jdbc.value.MemoryClob;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.CancellableLock;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.resource.LeakCleaner.Cleanable;
import java.lang.ref.Reference;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.ConnectionBuilder;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Struct;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC connection over a {@link Session}. A lock serializes its calls; cancelling does not wait
 * for that lock.
 */
public final class AnabranchConnection implements Connection, PlainWrapper {
  private final Session session;
  private final ConnectionUrl url;
  private final CancellableLock lock = new CancellableLock();
  private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();
  private final Cleanable closeSession;
  private final NetworkTimeout networkTimeout = new NetworkTimeout(this::abort);

  /** Those with work or rows in flight. Held weakly, since applications forget to close them. */
  private final Set<AnabranchStatement> statements =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final Properties clientInfo = new Properties();
  private final AtomicBoolean closed = new AtomicBoolean();
  private @Nullable SQLWarning warnings;

  private AnabranchConnection(ConnectionUrl url) {
    this.url = url;
    this.session = Session.open(url.settings(), new IngestSql());
    this.closeSession = session.cleaner().register(this, session::close);
    this.warnings = SqlErrors.warn(null, url.warnings());
  }

  public static Connection open(String url, Map<String, String> properties) throws SQLException {
    return open(url, properties, DriverManager.getLoginTimeout());
  }

  public static Connection open(String url, Map<String, String> properties, int timeoutSeconds)
      throws SQLException {
    return LoginTimeout.open(
        timeoutSeconds,
        () -> JdbcCalls.get(() -> new AnabranchConnection(ConnectionUrl.parse(url, properties))));
  }

  /**
   * Also gives a {@link ConnectionBuilder}, which opens more connections like this one, and {@link
   * ArrowTables}.
   */
  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (type == ArrowTables.class) {
      return type.cast(new ArrowRegistrar(this));
    } else if (type != ConnectionBuilder.class) {
      return PlainWrapper.super.unwrap(type);
    }
    return type.cast(get(() -> new SiblingBuilder(() -> new AnabranchConnection(url))));
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == ConnectionBuilder.class || type == ArrowTables.class || type.isInstance(this);
  }

  NetworkTimeout networkTimeout() {
    return networkTimeout;
  }

  Session session() {
    return session;
  }

  Settings settings() {
    return session.settings();
  }

  /** Runs work that touches the session. */
  <T extends @Nullable Object> T get(JdbcCalls.Body<T> body) throws SQLException {
    return networkTimeout.get(() -> runLocked(Cancellation.NEVER, body));
  }

  /** For a statement or a commit, which can be cancelled even while it waits for the lock. */
  <T extends @Nullable Object> T get(Cancellation cancellation, JdbcCalls.Body<T> body)
      throws SQLException {
    // This registers before runLocked checks for a closed connection, and stop() marks it closed
    // before it reads the set. So either the work never begins, or stop() finds it.
    boolean outermost = running.add(cancellation);
    try {
      return JdbcCalls.get(
          cancellation, () -> networkTimeout.get(() -> runLocked(cancellation, body)));
    } finally {
      if (outermost) {
        running.remove(cancellation);
      }
    }
  }

  /** For a call that may commit, which an interrupt, {@link #close} or {@link #abort} stops. */
  private void committing(Consumer<Cancellation> call) throws SQLException {
    Cancellation cancellation = new Cancellation();
    get(
        cancellation,
        () -> {
          call.accept(cancellation);
          return true;
        });
  }

  private <T extends @Nullable Object> T runLocked(Cancellation wait, JdbcCalls.Body<T> body)
      throws SQLException {
    lock.lock(wait);
    try {
      checkOpen();
      return JdbcCalls.get(body);
    } finally {
      lock.unlock();
      // The session must not be cleaned up during what may be the last call.
      Reference.reachabilityFence(this);
    }
  }

  void run(JdbcCalls.Action action) throws SQLException {
    get(
        () -> {
          action.run();
          return true;
        });
  }

  void checkOpen() throws SQLException {
    if (closed.get()) {
      throw SqlErrors.of(SqlState.CONNECTION_CLOSED, "The connection is closed.");
    }
  }

  void track(AnabranchStatement statement) {
    statements.add(statement);
  }

  void forget(AnabranchStatement statement) {
    statements.remove(statement);
  }

  private List<AnabranchStatement> tracked() {
    return List.copyOf(statements);
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new AnabranchStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return withResults(createStatement(), type, concurrency);
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return new AnabranchPreparedStatement(this, prepare(sql, new Cancellation()));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keyColumns) throws SQLException {
    return returning(sql, GeneratedKeys.request(keyColumns));
  }

  private PreparedStatement returning(String sql, KeyRequest keys) throws SQLException {
    return new AnabranchPreparedStatement(
        this, prepare(sql, new Cancellation()).stream().map(one -> one.returning(keys)).toList());
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
    return returning(sql, GeneratedKeys.request(generatedKeys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keyColumns) throws SQLException {
    return returning(sql, GeneratedKeys.request(keyColumns));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    return withResults(prepareStatement(sql), type, concurrency);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  List<Prepared> prepare(@Nullable String sql, Cancellation cancellation) throws SQLException {
    if (sql == null) {
      throw SqlErrors.of(SqlState.INVALID_ARGUMENT, "The SQL text is null.");
    }
    return get(cancellation, () -> cancellation.during(() -> session.prepare(sql)));
  }

  /** JDBC requires a warning, not an error, when a requested kind of result set is downgraded. */
  private <S extends Statement> S withResults(S statement, int type, int concurrency)
      throws SQLException {
    ((StatementOptions) statement).setScrollable(type != ResultSet.TYPE_FORWARD_ONLY);
    if (type != statement.getResultSetType() || concurrency != ResultSet.CONCUR_READ_ONLY) {
      warnings =
          SqlErrors.warn(
              warnings, List.of("Result sets are read-only, and do not show later changes."));
    }
    return statement;
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    checkOpen();
    return sql;
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new WarehouseMetaData(this, url, new SessionCatalogs(this));
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    committing(cancellation -> session.setAutoCommit(autoCommit, cancellation));
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    return get(session::autoCommit);
  }

  @Override
  public void commit() throws SQLException {
    committing(session::commit);
  }

  @Override
  public void rollback() throws SQLException {
    run(session::rollback);
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    return new JdbcSavepoint(this, get(session::setSavepoint), null);
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return new JdbcSavepoint(this, get(session::setSavepoint), name);
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    run(() -> session.rollbackTo(JdbcSavepoint.idIn(this, savepoint)));
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    run(() -> session.releaseSavepoint(JdbcSavepoint.idIn(this, savepoint)));
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    Isolation isolation = IsolationLevels.of(level);
    run(() -> session.setIsolation(isolation));
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    return IsolationLevels.numberOf(get(session::isolation));
  }

  /** Whether the URL or the properties name a level, even if it is the default. */
  public boolean hasIsolationProperty() {
    return url.settings().has(Property.ISOLATION);
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    run(() -> session.setReadOnly(readOnly));
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return get(session::readOnly);
  }

  @Override
  public void setCatalog(@Nullable String catalog) throws SQLException {
    run(() -> session.setCatalog(requireNonNullElse(catalog, settings().text(Property.CATALOG))));
  }

  @Override
  public String getCatalog() throws SQLException {
    return get(session::catalog);
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    run(() -> session.setSchema(requireNonNullElse(schema, settings().text(Property.SCHEMA))));
  }

  @Override
  public String getSchema() throws SQLException {
    return get(session::schema);
  }

  @Override
  public void close() throws SQLException {
    if (stop(Cancellation::cancel)) {
      networkTimeout.closeAfter(this::release);
    }
  }

  /**
   * Returns at once, even if a statement is stuck in the store. The executor waits for that. By
   * then a commit has landed already, or never will, or is to fail with {@code 40003}.
   */
  @Override
  public void abort(@Nullable Executor executor) throws SQLException {
    if (executor == null) {
      throw SqlErrors.of(SqlState.INVALID_ARGUMENT, "abort needs an executor.");
    }
    if (stop(Cancellation::abort)) {
      executor.execute(
          () -> {
            try (networkTimeout) {
              release();
            } catch (SQLException ignored) {
              // The caller has gone.
            }
          });
    }
  }

  /** Marks the connection as closed and cancels what runs. Only the first caller gets true. */
  private boolean stop(Consumer<Cancellation> how) {
    boolean first = !closed.getAndSet(true);
    running.forEach(how);
    tracked().forEach(AnabranchStatement::stop);
    return first;
  }

  private void release() throws SQLException {
    lock.lock(Cancellation.NEVER);
    try {
      try {
        for (AnabranchStatement statement : tracked()) {
          statement.close();
        }
      } finally {
        JdbcCalls.run(closeSession::clean);
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    SqlErrors.checkNotNegative(seconds, "time-out");
    return !closed.get();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warnings;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warnings = null;
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    if (holdability != getHoldability()) {
      warnings = SqlErrors.warn(warnings, List.of("Result sets stay open after a commit."));
    }
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
    checkOpenForClientInfo();
    if (value == null) {
      clientInfo.remove(name);
    } else {
      clientInfo.setProperty(name, value);
    }
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    checkOpenForClientInfo();
    clientInfo.clear();
    for (String name : properties.stringPropertyNames()) {
      setClientInfo(name, properties.getProperty(name));
    }
  }

  private void checkOpenForClientInfo() throws SQLClientInfoException {
    try {
      checkOpen();
    } catch (SQLException e) {
      throw new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e);
    }
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    return getClientInfo().getProperty(name);
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    checkOpen();
    return (Properties) clientInfo.clone();
  }

  @Override
  public Array createArrayOf(String typeName, Object[] elements) throws SQLException {
    return get(() -> SqlArray.of(typeName, elements));
  }

  @Override
  public Struct createStruct(String typeName, Object[] attributes) throws SQLException {
    return get(() -> new SqlStruct(typeName, attributes));
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    checkOpen();
    return new HashMap<>();
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> map) throws SQLException {
    if (!map.equals(getTypeMap())) {
      throw SqlErrors.unsupported("A type map");
    }
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    checkOpen();
    return networkTimeout.milliseconds();
  }

  /** The executor is not used: one that runs tasks on the caller's thread would hang with them. */
  @Override
  public void setNetworkTimeout(@Nullable Executor executor, int milliseconds) throws SQLException {
    checkOpen();
    networkTimeout.set(milliseconds);
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    throw SqlErrors.unsupported("A stored procedure");
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return prepareCall(sql);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareCall(sql);
  }

  @Override
  public Blob createBlob() throws SQLException {
    checkOpen();
    return new MemoryBlob(new byte[0]);
  }

  @Override
  public Clob createClob() throws SQLException {
    return createNClob();
  }

  @Override
  public NClob createNClob() throws SQLException {
    checkOpen();
    return new MemoryClob("");
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    throw SqlErrors.unsupported("XML");
  }
}
