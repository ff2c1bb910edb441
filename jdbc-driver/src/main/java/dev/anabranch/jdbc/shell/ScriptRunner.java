package dev.anabranch.jdbc.shell;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.syntax.StatementKind;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.session.Prepared;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;

/**
 * Runs statements in order, prints what each gives, and stops at the first error.
 *
 * @param screenWidth how wide a table may be
 */
record ScriptRunner(
    ToolSession session, OutputFormat format, int screenWidth, PrintWriter out, PrintWriter err) {

  void run(String script, Cancellation cancellation) throws SQLException {
    JdbcCalls.run(
        () -> {
          List<Prepared> statements = session.session().prepare(script);
          if (statements.stream().anyMatch(statement -> statement.parameterCount() > 0)) {
            throw SqlState.MISSING_PARAMETER.error(
                "The shell has no values for '?' parameters. Write the values in their place.");
          }
          for (Prepared statement : statements) {
            cancellation.check();
            Result result = statement.execute(List.of(), cancellation);
            print(result, statement.kind());
            if (out.checkError()) {
              return;
            }
            ErrorPrinter.warn(result.warnings(), err);
          }
        });
  }

  void load(CopyBlock copy, ScriptLines rows, Cancellation cancellation)
      throws IOException, SQLException {
    try {
      report("OK, " + TerminalText.rows(copy.load(rows, session, cancellation)));
    } catch (AnabranchException e) {
      throw SqlErrors.of(e.state(), "COPY %s: %s", copy.table(), String.valueOf(e.getMessage()));
    }
  }

  private void print(Result result, StatementKind kind) {
    if (result.rows() == null) {
      long count = result.updateCount();
      report(count == 0 ? "OK" : "OK, " + TerminalText.rows(count));
      return;
    }
    try (ResultRows rows = session.read(result.rows())) {
      if (kind == StatementKind.COMMAND && TextTable.isAcknowledgement(rows)) {
        while (rows.next()) {
          report(TerminalText.visible(requireNonNullElse(rows.text(1), "OK")));
        }
      } else {
        format.print(rows, out, screenWidth);
      }
    }
  }

  /**
   * With CSV or JSON, status lines go to standard error, so that standard output stays parseable.
   */
  void report(String outcome) {
    PrintWriter target = format == OutputFormat.TABLE ? out : err;
    target.println(outcome);
    target.flush();
  }
}
