package dev.anabranch.jdbc.progress;

import java.util.OptionalDouble;

/**
 * How far a statement's latest execution has come. Get it from {@code
 * statement.unwrap(QueryProgress.class)}, before or during the execution, and read it from any
 * thread: it never waits for the statement.
 */
public interface QueryProgress {
  /** The rows that all its steps have read. It only rises until the next execution begins. */
  long rows();

  /**
   * The share of its input that has been read, from 0 to 1; absent until the input is known. It may
   * fall when more input turns up, and stays at 1 while a last sort or merge works.
   */
  OptionalDouble fraction();
}
