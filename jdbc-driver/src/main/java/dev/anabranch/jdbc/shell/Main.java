package dev.anabranch.jdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.tool.HttpService;
import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.config.Product;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line: an interactive shell, a runner of scripts, and the subcommands. */
@Command(
    name = "anabranch",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      CloneCommand.class,
      UiCommand.class,
      DiffCommand.class,
      ServeCommand.class,
      PipesCommand.class
    },
    version = Product.NAME + " " + Product.VERSION,
    description =
        "Runs SQL on a warehouse. With neither -c nor -f it opens a shell, or reads standard input if that is no terminal.")
public final class Main implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Parameters(arity = "0..1", paramLabel = "URL", description = WarehouseUrl.DESCRIPTION)
  private @Nullable String url;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "How results are printed: ${COMPLETION-CANDIDATES}. The default is table.")
  private OutputFormat format = OutputFormat.TABLE;

  @Option(
      names = "--keep-going",
      description = "Go on after a statement fails. A dump of pg_dump does so by itself.")
  private boolean keepsGoing;

  @ArgGroup private Source source = new Source();

  private static final class Source {
    @Option(
        names = {"-c", "--command"},
        paramLabel = "SQL",
        description = "The statements to run.")
    @Nullable String sql;

    @Option(
        names = {"-f", "--file"},
        paramLabel = "FILE",
        description = "A script to run, in UTF-8.")
    @Nullable Path file;
  }

  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;

  private Main(InputStream in, PrintWriter out, PrintWriter err) {
    this.in = in;
    this.out = out;
    this.err = err;
  }

  public static void main(String[] arguments) {
    HttpService.JVM_PROPERTIES.forEach(
        (key, value) -> System.setProperty(key, System.getProperty(key, value)));
    System.exit(
        run(
            arguments,
            System.in,
            new PrintWriter(System.out, false, UTF_8),
            new PrintWriter(System.err, true, UTF_8)));
  }

  /** The exit code: 1 after an error, and 2 for wrong usage. */
  static int run(String[] arguments, InputStream in, PrintWriter out, PrintWriter err) {
    try {
      return new CommandLine(new Main(in, out, err))
          .registerConverter(Path.class, text -> Path.of(LocalPaths.resolve(text)))
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setOut(out)
          .setErr(err)
          .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, command))
          .execute(arguments);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Every command throws its failures to here. */
  private static int report(Exception failure, CommandLine command) throws Exception {
    command.getOut().flush();
    if (failure instanceof SQLException error) {
      ErrorPrinter.print(error, command.getErr());
    } else if (failure instanceof IOException) {
      command.getErr().println(failure.getMessage());
    } else if (failure instanceof AnabranchException error) {
      ErrorPrinter.print(
          SqlErrors.of(error.state(), "%s", "" + error.getMessage()), command.getErr());
    } else {
      throw failure;
    }
    return command.getCommandSpec().exitCodeOnExecutionException();
  }

  @Override
  public Integer call() throws IOException, SQLException {
    if (url == null) {
      throw new CommandLine.ParameterException(spec.commandLine(), "Missing the URL.");
    }
    Settings settings = WarehouseUrl.settingsOf(url, err);
    int failures = 0;
    try (Reader script = isInteractive() ? null : openScript();
        ToolSession session = JdbcCalls.get(() -> ToolSession.open(settings))) {
      if (script == null) {
        InteractiveShell.runOnSystemTerminal(session, format);
      } else {
        failures =
            new ScriptReader(
                    script,
                    new ScriptRunner(session, format, Integer.MAX_VALUE, out, err),
                    keepsGoing)
                .run();
        ErrorPrinter.warnIfUncommitted(session, err);
      }
    } catch (NoSuchFileException | CharacterCodingException e) {
      throw new IOException(
          "Cannot read %s: %s."
              .formatted(
                  requireNonNullElse(source.file, "the input"),
                  e instanceof NoSuchFileException ? "there is no such file" : "it is not UTF-8"),
          e);
    }
    if (failures > 0) {
      err.println("Statements that failed: " + failures + ". All others ran.");
    }
    if (out.checkError()) {
      throw new IOException("The output was closed or is full, so not all of the script ran.");
    }
    return failures == 0 ? 0 : 1;
  }

  /** Asks JLine last, so that scripts never load it. */
  @SuppressWarnings(
      "SystemConsoleNull") // From Java 22 to 24 there is always a console, so JLine decides.
  private boolean isInteractive() {
    return source.sql == null
        && source.file == null
        && in == System.in
        && System.console() != null
        && InteractiveShell.hasTerminal();
  }

  private Reader openScript() throws IOException {
    if (source.sql != null) {
      return new StringReader(source.sql);
    }
    return new InputStreamReader(
        source.file != null ? Files.newInputStream(source.file) : in, UTF_8.newDecoder());
  }
}
