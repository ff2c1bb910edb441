package dev.anabranch.jdbc.shell;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.result.Result;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.RemoteSettings;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.version.Remote;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs {@code CLONE FROM}, with a progress bar on a terminal. */
@Command(
    name = "clone",
    description =
        "Clones the warehouse at SOURCE into a new one. After a failure, run it again: it reuses what has arrived.")
final class CloneCommand implements Callable<Integer> {
  private static final int SCREEN_WIDTH = 80;

  @Spec private CommandSpec spec = CommandSpec.create();

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description =
          "A folder, s3://bucket/prefix or hdfs://host/path, or its URL, whose properties are then the remote's.")
  private String source = "";

  @Parameters(
      index = "1",
      paramLabel = "TARGET",
      description = "The new warehouse's location or URL.")
  private String target = "";

  @Option(
      names = {"-b", "--branch"},
      paramLabel = "NAME",
      description = "A branch to clone; may be repeated. The default is all.")
  private List<String> branches = new ArrayList<>();

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "How many commits of each branch come with their data. The default is all.")
  private @Nullable Integer depth;

  @Override
  public Integer call() throws SQLException {
    PrintWriter err = spec.commandLine().getErr();
    Settings origin = settingsOf(source, err);
    Settings settings = settingsOf(target, err).with(RemoteSettings.naming(Remote.ORIGIN, origin));
    List<Object> parameters = new ArrayList<>(List.of(origin.location()));
    parameters.addAll(branches);
    String sql =
        "CLONE FROM ?"
            + (branches.isEmpty() ? "" : " BRANCH ?" + ", ?".repeat(branches.size() - 1))
            + (depth == null ? "" : " DEPTH " + Math.max(0, depth));
    Cancellation cancellation = new Cancellation();
    JdbcCalls.run(
        () -> {
          try (ToolSession session = ToolSession.open(settings)) {
            Result result;
            try (ProgressLine ignored = progressLine(err, cancellation)) {
              result = session.session().prepare(sql).get(0).execute(parameters, cancellation);
            }
            try (ResultRows rows = session.read(requireNonNull(result.rows()))) {
              while (rows.next()) {
                spec.commandLine()
                    .getOut()
                    .println(TerminalText.visible(String.valueOf(rows.text(1))));
              }
            }
            ErrorPrinter.warn(result.warnings(), err);
          }
        });
    return 0;
  }

  private static Settings settingsOf(String text, PrintWriter err) throws SQLException {
    return WarehouseUrl.settingsOf(
        ConnectionUrl.accepts(text) ? text : ConnectionUrl.PREFIX + text, err);
  }

  @SuppressWarnings(
      "SystemConsoleNull") // From Java 22 to 24 there is always one, so JLine decides.
  private static @Nullable ProgressLine progressLine(PrintWriter err, Cancellation cancellation) {
    return System.console() != null && InteractiveShell.hasTerminal()
        ? new ProgressLine(err, cancellation.progress(), SCREEN_WIDTH)
        : null;
  }
}
