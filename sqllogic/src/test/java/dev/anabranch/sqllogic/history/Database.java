package dev.anabranch.sqllogic.history;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The product, through JDBC. It keeps a script of the changes, in the form of a case file. */
final class Database implements AutoCloseable {
  private final String url;
  private final String name;
  private final Flushes flushes;
  private final List<String> script;
  private final List<String> answers;
  private Connection connection;
  private Statement statement;

  /**
   * @param name stands before its statements in the script
   * @param answers is given each statement's outcome, and each table that is read
   */
  Database(String url, String name, Flushes flushes, List<String> script, List<String> answers)
      throws SQLException {
    this.url = url;
    this.name = name;
    this.flushes = flushes;
    this.script = script;
    this.answers = answers;
    connect();
  }

  /** Another connection to the same warehouse. */
  Database newSession() throws SQLException {
    return new Database(url, name + "'", flushes, script, answers);
  }

  String location() {
    return url.substring("jdbc:anabranch:".length(), url.indexOf('?'));
  }

  private void connect() throws SQLException {
    connection = DriverManager.getConnection(url + flushes.properties);
    statement = connection.createStatement();
  }

  boolean isOnNessie() {
    return url.contains("nessie.uri");
  }

  /** Drops the caches, which would hide that a file is gone. */
  void reconnect() throws SQLException {
    connection.close();
    connect();
  }

  void execute(String sql) throws SQLException {
    String text =
        sql.replaceAll("[0-9a-f]{40}", "a hash").replaceAll("'[^']*[0-9a-f-]{36}'", "a location");
    if (flushes.isRequestedBefore(text)) {
      flush();
    }
    script.add(name + "> " + sql);
    answers.add(text);
    statement.execute(sql);
    answers.add("count " + statement.getUpdateCount());
  }

  private void flush() throws SQLException {
    script.add(name + "> FLUSH CATALOG");
    try (Connection other = DriverManager.getConnection(url + flushes.properties);
        Statement flush = other.createStatement()) {
      flush.execute("FLUSH CATALOG");
    }
  }

  /** Returns false if the statement fails in a state that starts with {@code refusal}. */
  boolean attempt(String sql, String refusal) throws SQLException {
    try {
      execute(sql);
      return true;
    } catch (SQLException e) {
      if (!e.getSQLState().startsWith(refusal)) {
        throw e;
      }
      script.add("! " + e.getSQLState() + " " + e.getMessage());
      answers.add(e.getSQLState());
      return false;
    }
  }

  /** Adds to the answers whether the last statement made a commit. */
  void noteCommit(boolean made) {
    answers.add(made ? "a commit" : "no commit");
  }

  int updateCount() throws SQLException {
    return statement.getUpdateCount();
  }

  /** The number that the last statement returned. */
  int returned() throws SQLException {
    try (ResultSet rows = statement.getResultSet()) {
      rows.next();
      return rows.getInt(1);
    }
  }

  boolean canRead(String commit) throws SQLException {
    try {
      statement.execute("SHOW TABLES AT COMMIT '" + commit + "'");
      return true;
    } catch (SQLException e) {
      if (!e.getSQLState().equals("VC003")) {
        throw e;
      }
      return false;
    }
  }

  /** The rows of a query, sorted. It shows in the script only if it fails. */
  List<String> rows(String sql) throws SQLException {
    script.add(name + "> " + sql);
    List<String> texts = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          row.add(rows.getString(i));
        }
        texts.add(row.toString());
      }
    }
    script.remove(script.size() - 1);
    Collections.sort(texts);
    return texts;
  }

  List<String> column(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  String head(String branch) throws SQLException {
    return column("SELECT commitHash FROM sys.refs WHERE refName = '" + branch + "'").get(0);
  }

  /** Every table at a ref, by name. */
  Map<String, Contents> catalog(String ref) throws SQLException {
    Map<String, Contents> tables = new TreeMap<>();
    String names =
        "SELECT table_name FROM \"lake@%s\".information_schema.tables WHERE table_schema = 'public'";
    for (String name : column(names.formatted(ref))) {
      tables.put(name, contents(name, ref));
    }
    return tables;
  }

  Contents contents(String table, String ref) throws SQLException {
    try (ResultSet rows =
        statement.executeQuery("SELECT * FROM " + table + " AT REF '" + ref + "'")) {
      ResultSetMetaData columns = rows.getMetaData();
      Map<String, Integer> byName = new TreeMap<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        byName.put(columns.getColumnLabel(i), i);
      }
      List<String> headings = new ArrayList<>();
      for (int i : byName.values()) {
        headings.add(
            Contents.heading(columns.getColumnLabel(i), columns.getColumnType(i) == Types.BIGINT));
      }
      List<String> texts = new ArrayList<>();
      while (rows.next()) {
        List<String> row = new ArrayList<>();
        for (int i : byName.values()) {
          row.add(rows.getString(i));
        }
        texts.add(row.toString());
      }
      Contents contents = new Contents(headings, texts);
      answers.add(contents.toString());
      return contents;
    }
  }

  @Override
  public void close() throws SQLException {
    if (url.contains(":mem:")) {
      statement.execute("SHUTDOWN");
    }
    connection.close();
  }
}
