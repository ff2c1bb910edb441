package dev.anabranch.jdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.jdbc.call.Product;
import dev.anabranch.jdbc.connection.AnabranchConnection;
import dev.anabranch.jdbc.connection.AnabranchStatement;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs SQL from the command line, and stops at the first error. */
@Command(
    name = "anabranch",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {},
    version = Product.NAME + " " + Product.VERSION,
    description =
        "Runs SQL on a warehouse and prints the results. With neither -c nor -f, it reads standard input.")
public final class Main implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();

  @Parameters(arity = "0..1", paramLabel = "URL", description = WarehouseUrl.DESCRIPTION)
  private @Nullable String url;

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
          .setExpandAtFiles(false)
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
      Problems.print(error, command.getErr());
    } else if (failure instanceof IOException) {
      command.getErr().println(failure.getMessage());
    } else {
      throw failure;
    }
    return 1;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    if (url == null) {
      throw new CommandLine.ParameterException(spec.commandLine(), "Missing the URL.");
    }
    String script;
    try {
      script = script();
    } catch (IOException e) {
      String reason =
          e instanceof NoSuchFileException
              ? "there is no such file"
              : e instanceof CharacterCodingException ? "it is not UTF-8" : e.getMessage();
      throw new IOException(
          "Cannot read " + requireNonNullElse(source.file, "the input") + ": " + reason + ".", e);
    }
    runScript(url, script);
    return 0;
  }

  private String script() throws IOException {
    if (source.sql != null) {
      return source.sql;
    }
    String text =
        source.file != null
            ? Files.readString(source.file)
            : UTF_8.newDecoder().decode(java.nio.ByteBuffer.wrap(in.readAllBytes())).toString();
    // Editors on Windows start a file with a byte order mark.
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  private void runScript(String url, String script) throws SQLException {
    try (Connection connection = AnabranchConnection.open(url, Map.of());
        Statement statement = connection.createStatement()) {
      Problems.print(connection.getWarnings(), err);
      for (boolean hasRows = statement.unwrap(AnabranchStatement.class).executeStepwise(script);
          hasRows || statement.getLargeUpdateCount() != -1;
          hasRows = statement.getMoreResults()) {
        long count = statement.getLargeUpdateCount();
        if (hasRows) {
          new TextTable(statement.getResultSet(), out).print();
        } else {
          out.println(count == 0 ? "OK" : "OK, " + TextTable.rows(count));
        }
        out.flush();
        Problems.print(statement.getWarnings(), err);
        statement.clearWarnings();
      }
    }
  }
}
