package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.console.Console;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Serves the console until the process is stopped. */
@Command(name = "ui", description = "Shows history, tables and diffs in a read-only web page.")
final class UiCommand implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private WarehouseUrl url = new WarehouseUrl();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      converter = Serving.Port.class,
      description = Serving.PORT_DESCRIPTION)
  private int port = 8180;

  @Override
  public Integer call() throws IOException, SQLException {
    Settings settings = url.readOnlySettings(spec.commandLine().getErr());
    try (Console console = new Console(settings, port)) {
      Serving.untilStopped("The console is at " + console.url(), spec.commandLine().getOut());
    }
    return 0;
  }
}
