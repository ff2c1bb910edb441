package dev.anabranch.jdbc.shell;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.error.SqlState;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints errors and warnings. They may quote stored text, so control characters are escaped. */
final class ErrorPrinter {
  private ErrorPrinter() {}

  static void print(SQLException error, PrintWriter err) {
    err.println(
        "Error " + error.getSQLState() + ": " + TerminalText.visible("" + error.getMessage()));
    if (SqlState.INTERNAL.code().equals(error.getSQLState())) {
      requireNonNullElse(error.getCause(), error).printStackTrace(err);
    }
    err.flush();
  }

  static void print(@Nullable SQLWarning first, PrintWriter err) {
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      warn(List.of("" + warning.getMessage()), err);
    }
  }

  static void warn(List<String> warnings, PrintWriter err) {
    warnings.forEach(warning -> err.println("Warning: " + TerminalText.visible(warning)));
    err.flush();
  }

  static void warnIfUncommitted(ToolSession session, PrintWriter err) {
    if (!session.session().autoCommit()) {
      warn(List.of("The transaction was not committed, and is rolled back."), err);
    }
  }
}
