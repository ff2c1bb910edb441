package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.storage.error.Cancellation;
import java.io.IOException;
import java.io.Reader;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a script as psql does: SQL, blocks of rows, and commands that start with a backslash. The
 * SQL between two of those is parsed before any of it runs. A script that goes on after errors, as
 * a dump does, runs statement by statement.
 */
final class ScriptReader {
  private static final String DUMP = "-- PostgreSQL database dump";
  private static final Pattern COMMAND = Pattern.compile("\\s*\\\\(\\w+)\\s*(.*?)[\\s;]*");
  private static final Pattern MAY_END = Pattern.compile(";\\s*(--.*|/\\*.*\\*/\\s*)?$");

  private final ScriptLines lines;
  private final ScriptRunner runner;
  private final Cancellation cancellation = new Cancellation();

  /** Whole statements that have not run yet, and the unfinished one after them. */
  private final StringBuilder waiting = new StringBuilder();

  private final StringBuilder unfinished = new StringBuilder();
  private int firstLine = 1;
  private boolean keepsGoing;
  private boolean chosen;
  private int failures;

  ScriptReader(Reader script, ScriptRunner runner, boolean keepsGoing) {
    this.lines = new ScriptLines(script);
    this.runner = runner;
    this.keepsGoing = keepsGoing;
  }

  private interface Step {
    void run() throws IOException, SQLException;
  }

  /** Returns how many statements failed without ending the script. */
  int run() throws IOException, SQLException {
    for (String line = lines.next();
        line != null && !runner.out().checkError();
        line = lines.next()) {
      // Editors on Windows start a file with a byte order mark.
      if (!accept(lines.number() == 1 && line.startsWith("\uFEFF") ? line.substring(1) : line)) {
        return failures;
      }
    }
    waiting.append(unfinished);
    runWaiting();
    return failures;
  }

  private boolean accept(String line) throws IOException, SQLException {
    keepsGoing |= !chosen && lines.number() <= 3 && line.strip().equals(DUMP);
    Matcher command = COMMAND.matcher(line);
    if (command.matches() && StatementText.isComplete(unfinished.toString())) {
      unfinished.setLength(0);
      runWaiting();
      attempt(lines.number(), () -> obey(command.group(1), command.group(2)));
      return !command.group(1).matches("q|quit");
    }
    unfinished.append(line);
    if (line.indexOf(';') >= 0
        && MAY_END.matcher(line).find()
        && StatementText.isComplete(unfinished.toString())) {
      String last = StatementText.last(unfinished.toString());
      Optional<CopyBlock> copy = CopyBlock.startedBy(last);
      waiting.append(unfinished, 0, unfinished.length() - (copy.isPresent() ? last.length() : 0));
      unfinished.setLength(0);
      if (keepsGoing || copy.isPresent()) {
        runWaiting();
      }
      if (copy.isPresent()) {
        attempt(lines.number(), () -> runner.load(copy.get(), lines, cancellation));
        firstLine = lines.number() + 1;
      }
    }
    return true;
  }

  private void runWaiting() throws IOException, SQLException {
    // The empty lines make a syntax error name its line of the script.
    String sql = keepsGoing ? waiting.toString() : "\n".repeat(firstLine - 1) + waiting;
    waiting.setLength(0);
    firstLine = lines.number() + 1;
    attempt(lines.number(), () -> runner.run(keepsGoing ? sql.strip() : sql, cancellation));
  }

  private void attempt(int line, Step step) throws IOException, SQLException {
    try {
      step.run();
    } catch (SQLException failure) {
      if (!keepsGoing) {
        throw failure;
      }
      failures++;
      runner.out().flush();
      runner.err().print("Line " + line + ": ");
      ErrorPrinter.print(failure, runner.err());
    }
  }

  private void obey(String command, String argument) throws SQLException {
    switch (command) {
      case "c", "connect" ->
          connect(argument.replaceFirst("^-reuse-previous=\\w+ +\"dbname='(.*)'\"$", "\"$1\""));
      case "echo" -> runner.report(TerminalText.visible(argument.replaceFirst("^'(.*)'$", "$1")));
      case "set", "unset" -> {
        if (!argument.startsWith("ON_ERROR_STOP")) {
          throw SqlErrors.unsupported("The variable " + argument);
        }
        chosen = true;
        keepsGoing = command.equals("unset") || argument.matches("(?i).* (off|0|false)");
      }
      case "encoding" -> {
        if (!argument.matches("(?i)'?utf-?8'?|SQL_ASCII")) {
          throw SqlErrors.unsupported("A script in " + argument);
        }
      }
      case "restrict", "unrestrict", "timing", "pset", "x", "q", "quit" -> {}
      default -> throw SqlErrors.unsupported("The command \\" + command);
    }
  }

  /** A database is a schema here. */
  private void connect(String name) throws SQLException {
    runner.run("USE SCHEMA " + name.replaceFirst("^(\"[^\"]*\"|\\S+).*", "$1"), cancellation);
  }
}
