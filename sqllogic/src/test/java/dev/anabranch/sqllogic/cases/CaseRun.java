package dev.anabranch.sqllogic.cases;

import dev.anabranch.sqllogic.cases.Case.Step;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One case in one mode, on a warehouse of its own. */
final class CaseRun implements AutoCloseable {
  private static final String NO_ROWS = "(no rows)";
  private static final Pattern LEAVES_STATE =
      Pattern.compile(
          "(?i)(^|;)\\s*(BEGIN|PREPARE|START|USE|SET|CREATE\\s+TEMP\\w*)\\b|(next|set)val|set_config");
  private static final Set<String> OWN_WAREHOUSE = Set.of("x", "y", "z");
  private static final int SHOWN_ROWS = 40;
  private static final int SHOWN_FRAMES = 14;

  private final Case script;
  private final Mode mode;
  private final Path scratch;
  private final Subject subject;
  private final Map<String, FutureTask<List<String>>> waiting = new HashMap<>();
  private final Map<String, Connection> connections = new HashMap<>();
  private final Set<String> stateful = new HashSet<>();

  CaseRun(Case script, Mode mode, Path scratch) {
    this(
        script,
        mode,
        scratch,
        (mode == Mode.REOPENED ? scratch.resolve("lake") : "mem:" + UUID.randomUUID()) + "?");
  }

  /** In a warehouse whose part of the URL ends in {@code ?} or {@code &}. */
  CaseRun(Case script, Mode mode, Path scratch, String location) {
    this(
        script,
        mode,
        scratch,
        new Subject() {
          @Override
          public Connection connect() throws SQLException {
            return connect("");
          }

          @Override
          public Connection connect(String name) throws SQLException {
            String user = name.isEmpty() ? "tester" : name;
            String place = OWN_WAREHOUSE.contains(name) ? scratch.resolve(name) + "?" : location;
            return DriverManager.getConnection(
                "jdbc:anabranch:" + place + "time_zone=UTC&user=" + user + mode.properties);
          }
        });
  }

  CaseRun(Case script, Mode mode, Path scratch, Subject subject) {
    this.script = script;
    this.mode = mode;
    this.scratch = scratch;
    this.subject = subject;
  }

  /** Runs on past a wrong answer to a query, so that one run shows them all. */
  List<String> problems() throws SQLException {
    List<String> problems = new ArrayList<>();
    for (Step step : script.steps()) {
      Optional<String> problem = problem(step);
      problem.ifPresent(
          text ->
              problems.add(
                  "%s:%d [%s] %s\n> %s\n%s"
                      .formatted(
                          script.file().getFileName(),
                          step.line(),
                          mode,
                          script.name(),
                          step.sql(),
                          text)));
      if (problem.isPresent() && step.rows().isEmpty() && step.failure().isEmpty()) {
        break;
      }
      if (LEAVES_STATE.matcher(step.sql()).find()) {
        stateful.add(step.connection());
      }
      if (mode == Mode.REOPENED && !stateful.contains(step.connection()) && !step.waits()) {
        connections.remove(step.connection()).close();
      }
    }
    return problems;
  }

  private Optional<String> problem(Step step) throws SQLException {
    if (!connections.containsKey(step.connection())) {
      connections.put(step.connection(), subject.connect(step.connection()));
    }
    String sql =
        step.sql()
            .replace("$HERE", script.file().getParent().toAbsolutePath().toString())
            .replace("$TEMP", scratch.toString());
    List<String> rows;
    try {
      if (step.waits()) {
        return start(step.connection(), sql)
            ? Optional.empty()
            : Optional.of("expected it to wait for a lock, but it ended\n");
      }
      rows =
          sql.equals(Case.RESUME)
              ? outcome(waiting.remove(step.connection()))
              : answer(connections.get(step.connection()), sql);
    } catch (SQLException e) {
      return step.failure().filter(failure -> subject.matches(failure, e)).isPresent()
          ? Optional.empty()
          : Optional.of("expected:\n" + expectation(step) + "but got:\n" + describe(e));
    }
    boolean right = step.failure().isEmpty() && (step.rows().isEmpty() || step.rows().equals(rows));
    return right
        ? Optional.empty()
        : Optional.of("expected:\n" + expectation(step) + "but got:\n" + show(rows));
  }

  /** Runs the statement on a thread of its own, until it waits. False if it ends instead. */
  private boolean start(String name, String sql) throws SQLException {
    Connection connection = connections.get(name);
    FutureTask<List<String>> task = new FutureTask<>(() -> answer(connection, sql));
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    waiting.put(name, task);
    while (!task.isDone() && !subject.isWaiting(thread)) {
      LockSupport.parkNanos(200_000);
    }
    return !task.isDone();
  }

  private static List<String> outcome(FutureTask<List<String>> task) throws SQLException {
    try {
      return task.get(1, TimeUnit.MINUTES);
    } catch (ExecutionException e) {
      throw (SQLException) e.getCause();
    } catch (InterruptedException | TimeoutException e) {
      throw new SQLException("It still waits.", "(none)", e);
    }
  }

  /** The rows of the last result; an update count reads as one row. */
  private List<String> answer(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      List<String> last = List.of();
      for (boolean hasRows = statement.execute(sql);
          hasRows || statement.getLargeUpdateCount() != -1;
          hasRows = statement.getMoreResults()) {
        last =
            hasRows
                ? rows(statement.getResultSet())
                : List.of("" + statement.getLargeUpdateCount());
      }
      return last;
    }
  }

  private List<String> rows(ResultSet result) throws SQLException {
    List<String> rows = new ArrayList<>();
    int columns = result.getMetaData().getColumnCount();
    while (result.next()) {
      StringJoiner row = new StringJoiner(" | ");
      for (int column = 1; column <= columns; column++) {
        row.add(Objects.toString(subject.textOf(result, column), "NULL"));
      }
      rows.add(row.toString().replace("\n", "\\n").stripTrailing());
    }
    return rows.isEmpty() ? List.of(NO_ROWS) : rows;
  }

  private static String expectation(Step step) {
    return step.failure()
        .map(failure -> "! " + failure.state() + " " + failure.text() + "\n")
        .orElse(step.rows().isEmpty() ? "success\n" : show(step.rows()));
  }

  private static String show(List<String> rows) {
    return rows.stream()
        .limit(SHOWN_ROWS)
        .map(row -> "= " + row + "\n")
        .collect(Collectors.joining());
  }

  private static String describe(SQLException e) {
    String text = "! " + e.getSQLState() + " " + e.getMessage() + "\n";
    if (!e.getSQLState().equals("XX000")) {
      return text;
    }
    Throwable root = e;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    StringWriter trace = new StringWriter();
    root.printStackTrace(new PrintWriter(trace));
    return text
        + trace.toString().lines().limit(SHOWN_FRAMES).collect(Collectors.joining("\n", "", "\n"));
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections.values()) {
      connection.close();
    }
  }
}
