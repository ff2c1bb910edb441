package dev.anabranch.compiler.syntax;

/** What running a statement gives, known before it runs. */
public enum StatementKind {
  /** Rows. */
  QUERY,
  /** An update count. */
  UPDATE,
  /** An update count, and rows about those that it changed. */
  RETURNING,
  /** Rows and a count, of anything but a change of rows. */
  COMMAND
}
