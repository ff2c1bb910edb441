package dev.anabranch.jdbc.shell;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.error.SqlState;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** Prints errors and warnings. They quote stored text, which must not steer the terminal. */
final class Problems {
  private Problems() {}

  static void print(SQLException error, PrintWriter err) {
    err.println("Error " + error.getSQLState() + ": " + TextTable.visible("" + error.getMessage()));
    if (SqlState.INTERNAL.code().equals(error.getSQLState())) {
      requireNonNullElse(error.getCause(), error).printStackTrace(err);
    }
    err.flush();
  }

  static void print(@Nullable SQLWarning first, PrintWriter err) {
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      err.println("Warning: " + TextTable.visible("" + warning.getMessage()));
    }
    err.flush();
  }
}
