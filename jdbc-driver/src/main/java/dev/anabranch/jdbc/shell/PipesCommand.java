package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.connection.AnabranchConnection;
import dev.anabranch.storage.type.Names;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** Refreshes a branch's pipes, round after round. Stopping it at any moment loses nothing. */
@Command(
    name = "pipes",
    description = "Refreshes every pipe of the URL's branch, and logs what each loaded.")
final class PipesCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private WarehouseUrl url = new WarehouseUrl();

  @Option(
      names = "--every",
      paramLabel = "TIME",
      converter = Time.class,
      description =
          "How often a round starts, such as 30s, 5m or 1h. Without it there is one round.")
  private @Nullable Duration every;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Time.class,
      description = "Gives a pipe up for this round after so long.")
  private Duration timeout = Duration.ZERO;

  @Option(
      names = "--properties",
      paramLabel = "FILE",
      description =
          "Connection properties as name=value lines, which keeps passwords off the command line.")
  private @Nullable Path propertiesFile;

  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      if (!text.matches("[1-9]\\d{0,4}[smh]")) {
        throw new TypeConversionException("give a time such as 30s, 5m or 1h");
      }
      return Duration.parse("PT" + text);
    }
  }

  @Override
  public Integer call() throws IOException, SQLException {
    try (Connection connection = AnabranchConnection.open(url.text, properties())) {
      ErrorPrinter.print(connection.getWarnings(), spec.commandLine().getErr());
      while (true) {
        long start = System.nanoTime();
        boolean succeeded = round(connection);
        if (every == null) {
          return succeeded ? 0 : 1;
        }
        TimeUnit.NANOSECONDS.sleep(every.toNanos() - (System.nanoTime() - start));
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      return 0;
    }
  }

  private Map<String, String> properties() throws IOException {
    Properties properties = new Properties();
    if (propertiesFile != null) {
      try (Reader text = Files.newBufferedReader(propertiesFile)) {
        properties.load(text);
      } catch (IOException | IllegalArgumentException e) {
        throw new IOException("Cannot read " + propertiesFile + " as properties in UTF-8.", e);
      }
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }

  /** Pipes are listed afresh, so that a new one needs no restart. */
  private boolean round(Connection connection) {
    List<String> pipes = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery("SHOW PIPES")) {
      while (found.next()) {
        pipes.add(found.getString("name"));
      }
    } catch (SQLException e) {
      log("The pipes cannot be listed: error " + e.getSQLState() + ": " + e.getMessage());
      return false;
    }
    if (pipes.isEmpty()) {
      log("There are no pipes.");
    }
    boolean succeeded = true;
    for (String pipe : pipes) {
      try {
        succeeded &= refresh(connection, pipe);
      } catch (SQLException e) {
        log(pipe + ": error " + e.getSQLState() + ": " + e.getMessage());
        succeeded = false;
      }
    }
    return succeeded;
  }

  /** Returns false if the refresh rejected any row or file. */
  private boolean refresh(Connection connection, String pipe) throws SQLException {
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout((int) timeout.toSeconds());
      long rows = 0;
      boolean whole = true;
      try (ResultSet report = statement.executeQuery("REFRESH PIPE " + Names.quote(pipe))) {
        boolean isCopy = report.getMetaData().getColumnLabel(1).equals("file");
        while (report.next()) {
          rows += report.getLong("rows_loaded");
          if (isCopy && report.getLong("errors_seen") > 0) {
            log(
                pipe
                    + ": "
                    + report.getString("status")
                    + ", errors: "
                    + report.getLong("errors_seen")
                    + ", the first: "
                    + report.getString("first_error"));
            whole = false;
          }
        }
      }
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        log(pipe + ": warning: " + each.getMessage());
      }
      long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      log(pipe + ": " + rows + (rows == 1 ? " row in " : " rows in ") + millis + " ms");
      return whole;
    }
  }

  private void log(String line) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(
        Instant.now().truncatedTo(ChronoUnit.SECONDS)
            + " "
            + TerminalText.visible(line.replaceAll("\\R", " ")));
    out.flush();
  }
}
