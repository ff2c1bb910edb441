package dev.anabranch.jdbc.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.config.Product;
import dev.anabranch.storage.error.Cancellation;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Reads statements from a person at a terminal, until they leave. */
final class InteractiveShell {
  /** Its condition names what must not be kept, so it stays out of the history. */
  private static final Pattern ERASE = Pattern.compile("(?is)\\bERASE\\b.*\\bFROM\\b");

  private static final Pattern COMMAND =
      Pattern.compile(
          "\\s*[.\\\\]?(help|\\?|exit|quit|q|format)(?:[ \\t]+([\\w-]+))?[\\s;]*",
          Pattern.CASE_INSENSITIVE);
  private static final int USUAL_WIDTH = 80;
  private static final String HELP =
      """
      End a statement with ; to run it. Tab completes refs, tables, columns and keywords.
      Up and Ctrl-R find earlier statements. Ctrl-C cancels, and Ctrl-D leaves.

        SHOW TABLES;  DESCRIBE t;            what is here
        SHOW BRANCHES;  SHOW LOG;            refs and history
        CREATE BRANCH dev;  USE BRANCH dev;  work apart
        SELECT * FROM t AT BRANCH main;      read another version
        SHOW DIFF main TO dev;               what changed
        MERGE BRANCH dev INTO main;          publish it

        format table | csv | raw-csv | json  how results are printed
        exit                                 leave""";

  private final ToolSession session;
  private final Terminal terminal;
  private final PrintWriter screen;
  private final LineReader reader;
  private OutputFormat format;

  InteractiveShell(ToolSession session, Terminal terminal, OutputFormat format, Path history) {
    this.session = session;
    this.terminal = terminal;
    this.screen = terminal.writer();
    this.format = format;
    Completions completions = new Completions(session);
    this.reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(InteractiveShell::parse)
            .completer(
                (unused, line, candidates) ->
                    completions
                        .at(line.line(), line.cursor())
                        .forEach(word -> candidates.add(new Candidate(word))))
            .variable(LineReader.HISTORY_FILE, history)
            .history(
                new DefaultHistory() {
                  @Override
                  public void add(Instant time, String line) {
                    if (!ERASE.matcher(line).find()) {
                      super.add(time, line);
                    }
                  }
                })
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P.> ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
            .option(LineReader.Option.INSERT_TAB, true)
            .build();
  }

  /** From Java 22 to 24 there is a {@code System.console()} even where input is a file. */
  static boolean hasTerminal() {
    return new JniTerminalProvider().isSystemStream(SystemStream.Input);
  }

  /** JLine's own builder finds its providers by class names, which the packaged jar changes. */
  static void runOnSystemTerminal(ToolSession session, OutputFormat format) throws IOException {
    String type = System.getenv("TERM");
    try (Terminal terminal =
        new JniTerminalProvider()
            .sysTerminal(
                Product.NAME,
                type,
                false,
                UTF_8,
                UTF_8,
                UTF_8,
                true,
                Terminal.SignalHandler.SIG_DFL,
                false,
                SystemStream.Output)) {
      Path history = Path.of(System.getProperty("user.home"), ".anabranch_history");
      new InteractiveShell(session, terminal, format, history).keepPrivate(history).run();
    }
  }

  /**
   * Creates the history file readable by its owner only, since statements may contain private data.
   */
  private InteractiveShell keepPrivate(Path history) {
    try {
      if (Files.notExists(history)
          && history.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            history,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
    } catch (IOException e) {
      reader.setVariable(LineReader.HISTORY_FILE, null);
      screen.println("Warning: " + history + " cannot be written, so no history is kept.");
    }
    return this;
  }

  private static ParsedLine parse(String line, int cursor, Parser.ParseContext context) {
    if (context != Parser.ParseContext.COMPLETE
        && !StatementText.isComplete(line)
        && !COMMAND.matcher(line).matches()) {
      throw new EOFError(-1, -1, "The statement goes on", "");
    }
    return new TypedLine(line, cursor);
  }

  void run() {
    screen.printf("%s %s. Type help for help, and exit to leave.%n", Product.NAME, Product.VERSION);
    for (boolean stay = true; stay; ) {
      try {
        stay = accept(reader.readLine(prompt()));
      } catch (UserInterruptException e) {
        // Ctrl-C drops the line.
      } catch (EndOfFileException e) {
        stay = false;
      }
    }
    ErrorPrinter.warnIfUncommitted(session, screen);
    screen.flush();
  }

  /** The ref, and a star while a transaction is open. */
  private String prompt() {
    String text =
        new AttributedStringBuilder()
            .styled(AttributedStyle.BOLD.foreground(AttributedStyle.CYAN), session.ref())
            .append(session.session().autoCommit() ? "> " : "*> ")
            .toAnsi(terminal);
    return text.replace("%", "%%");
  }

  /** Whether to go on. */
  private boolean accept(String line) {
    Matcher command = COMMAND.matcher(line);
    if (!command.matches()) {
      execute(line);
      return true;
    }
    switch (command.group(1).toLowerCase(Locale.ROOT)) {
      case "help", "?" -> screen.println(HELP);
      case "format" -> setFormat(requireNonNullElse(command.group(2), ""));
      default -> {
        return false;
      }
    }
    return true;
  }

  private void setFormat(String name) {
    Arrays.stream(OutputFormat.values())
        .filter(known -> known.toString().equalsIgnoreCase(name))
        .findAny()
        .ifPresentOrElse(
            known -> format = known,
            () ->
                screen.printf(
                    "The format is %s, of %s.%n", format, Arrays.asList(OutputFormat.values())));
  }

  private void execute(String sql) {
    Cancellation cancellation = new Cancellation();
    Terminal.SignalHandler usual =
        terminal.handle(Terminal.Signal.INT, signal -> cancellation.cancel());
    int width = terminal.getWidth() > 0 ? terminal.getWidth() : USUAL_WIDTH;
    ProgressLine progress = new ProgressLine(screen, cancellation.progress(), width);
    try (PrintWriter out = new PrintWriter(progress)) {
      new ScriptRunner(session, format, width, out, out).run(sql, cancellation);
      if (progress.seconds() >= 1) {
        out.printf(Locale.ROOT, "Took %.1f s.%n", progress.seconds());
      }
    } catch (SQLException e) {
      ErrorPrinter.print(e, screen);
    } finally {
      terminal.handle(Terminal.Signal.INT, usual);
    }
  }
}
