package dev.anabranch.ingest.database;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.TopicReader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * A JDBC connection to a source, in one transaction. Its errors name the source, and never show a
 * secret.
 */
public final class SourceConnection implements AutoCloseable {
  /** Some calls to the driver. */
  interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  private final SourceSettings source;
  private final Dialect dialect;
  private final Cancellation cancellation;
  private final Connection connection;
  private final Cancellation.Registration abortOnCancel;

  public SourceConnection(SourceSettings source, Cancellation cancellation) {
    this.source = source;
    this.dialect = Dialect.of(source.url());
    this.cancellation = cancellation;
    this.connection = connect(source, dialect);
    try {
      dialect.begin(connection);
    } catch (SQLException e) {
      abort();
      throw source.failure(SqlState.SOURCE_FAILED, "beginning a transaction", e);
    }
    // A driver that is blocked on its server cannot see a cancellation, so abort its connection.
    this.abortOnCancel = cancellation.onCancel(this::abort);
  }

  private static Connection connect(SourceSettings source, Dialect dialect) {
    if (source.url().startsWith(TopicReader.URL_PREFIX)) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "The source '%s' is Kafka. Write COPY INTO table FROM %s.topic.", source, source);
    }
    Properties properties = new Properties();
    properties.putAll(source.clientProperties());
    properties.putAll(dialect.properties());
    try {
      for (Driver driver : drivers()) {
        if (driver.acceptsURL(source.url())) {
          return driver.connect(source.url(), properties);
        }
      }
    } catch (SQLException e) {
      boolean refused = String.valueOf(e.getSQLState()).startsWith("28");
      throw source.failure(
          refused ? SqlState.BAD_CREDENTIALS : SqlState.SOURCE_FAILED, "connecting", e);
    }
    throw SqlState.SOURCE_FAILED.error(
        "No JDBC driver takes source.%s.url. Check the URL, and put its driver on the class path beside Anabranch.",
        source);
  }

  /**
   * Also asks {@link ServiceLoader}: drivers in an isolated class loader have not registered with
   * {@link DriverManager} yet.
   */
  private static List<Driver> drivers() {
    return Stream.concat(
            DriverManager.drivers(),
            ServiceLoader.load(Driver.class, SourceConnection.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get))
        .toList();
  }

  SourceSettings source() {
    return source;
  }

  Dialect dialect() {
    return dialect;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** {@code doing} completes "The source failed while". */
  <T> T call(String doing, Work<T> work) {
    try {
      return work.run(connection);
    } catch (SQLException e) {
      throw failure(doing, e);
    }
  }

  AnabranchException failure(String doing, SQLException cause) {
    cancellation.check();
    return source.failure(SqlState.SOURCE_FAILED, doing, cause);
  }

  /** Runs a statement, and gives its few rows, if any, as text. */
  List<List<String>> texts(String doing, String sql, String... parameters) {
    return call(
        doing,
        open -> {
          List<List<String>> rows = new ArrayList<>();
          try (Statement statement =
              parameters.length == 0 ? open.createStatement() : open.prepareStatement(sql)) {
            ResultSet found = execute(statement, sql, parameters) ? statement.getResultSet() : null;
            while (found != null && found.next()) {
              List<String> row = new ArrayList<>();
              for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
                row.add(Objects.requireNonNullElse(found.getString(i), ""));
              }
              rows.add(row);
            }
          }
          return rows;
        });
  }

  private static boolean execute(Statement statement, String sql, String[] parameters)
      throws SQLException {
    if (parameters.length == 0) {
      return statement.execute(sql);
    }
    PreparedStatement prepared = (PreparedStatement) statement;
    for (int i = 0; i < parameters.length; i++) {
      prepared.setString(i + 1, parameters[i]);
    }
    return prepared.execute();
  }

  String quote(String name) {
    String mark = call("describing itself", open -> open.getMetaData().getIdentifierQuoteString());
    if (mark.isBlank()) {
      throw SqlState.NOT_SUPPORTED.error(
          "The driver of the source '%s' cannot quote names.", source);
    }
    return mark + name.replace(mark, mark + mark) + mark;
  }

  String quote(String schema, String table) {
    return (schema.isEmpty() ? "" : quote(schema) + ".") + quote(table);
  }

  /** Drops the connection. Unlike closing, this does not first drain an open result. */
  void abort() {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException | UnsupportedOperationException e) {
      // Not every driver can. Closing follows.
    }
  }

  @Override
  public void close() {
    abortOnCancel.close();
    try (connection) {
      if (!connection.isClosed() && !connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      // The transaction only read, so a failed rollback loses nothing.
    }
  }
}
