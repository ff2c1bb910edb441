package dev.anabranch.sqllogic.cases;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Statements that run in order on an empty warehouse, each with what it must answer. */
record Case(Path file, String name, List<Step> steps) {
  static final String RESUME = "(goes on)";

  /**
   * @param connection the name before the {@code >}; empty for the usual connection
   * @param waits whether it must wait for a lock; the next {@link #RESUME} of its connection ends
   *     it
   * @param rows what must come back; with none, the statement only has to succeed
   */
  record Step(
      int line,
      String connection,
      String sql,
      boolean waits,
      List<String> rows,
      Optional<Failure> failure) {}

  /** The start of a SQLSTATE, and text that the message must hold. */
  record Failure(String state, String text) {}
}
