package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.review.ReviewReport;
import dev.anabranch.jdbc.review.WarehouseReader;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * Prints the review of a merge. As with {@code diff(1)}, the exit code 1 is an answer, and 2 an
 * error.
 */
@Command(
    name = "diff",
    exitCodeOnExecutionException = 2,
    description =
        "Prints what TO did since it parted from FROM, and what would stop its merge into FROM. The exit code is 0 if that merge would land, 1 if not, and 2 after an error.")
final class DiffCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private WarehouseUrl url = new WarehouseUrl();

  @Parameters(index = "1", paramLabel = "FROM", description = "The branch to merge into.")
  private String from = "";

  @Parameters(index = "2", paramLabel = "TO", description = "The branch, tag or commit to review.")
  private String to = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "${COMPLETION-CANDIDATES}. The default is text.")
  private ReviewFormat format = ReviewFormat.TEXT;

  @Override
  public Integer call() throws IOException, SQLException {
    Settings settings = url.readOnlySettings(spec.commandLine().getErr());
    PrintWriter out = spec.commandLine().getOut();
    boolean lands =
        JdbcCalls.get(
            () -> {
              try (WarehouseReader reader = new WarehouseReader(settings, Cancellation::new)) {
                ReviewReport report = new ReviewReport(reader, from, to, format);
                out.print(report.text());
                return report.lands();
              }
            });
    if (out.checkError()) {
      throw new IOException("The output was closed or is full, so the review is not whole.");
    }
    return lands ? 0 : 1;
  }
}
