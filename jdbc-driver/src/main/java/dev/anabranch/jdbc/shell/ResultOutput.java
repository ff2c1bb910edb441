package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.vector.BatchStream;
import java.io.PrintWriter;

/**
 * A result that is being printed. Reading stops once the output is closed, as after {@code | head}.
 */
final class ResultOutput {
  private static final int ROWS_BETWEEN_CHECKS = 4096;

  final ResultRows rows;
  final PrintWriter out;
  private long count;

  ResultOutput(ResultRows rows, PrintWriter out) {
    this.rows = rows;
    this.out = out;
  }

  boolean next() {
    boolean broken = (count + 1) % ROWS_BETWEEN_CHECKS == 0 && out.checkError();
    if (broken || !rows.next()) {
      return false;
    }
    count++;
    return true;
  }

  /** The rows in batches, in place of {@link #next}. */
  BatchStream batches() {
    return () -> out.checkError() ? null : rows.batches().next();
  }

  /** How many rows have been read. */
  long count() {
    return count;
  }
}
