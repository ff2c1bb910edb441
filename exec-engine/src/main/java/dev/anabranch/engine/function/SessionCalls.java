package dev.anabranch.engine.function;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The functions that read or change the connection's state. Any thread may call them, for as long
 * as the statement runs. A sequence is named as in SQL.
 */
public interface SessionCalls {
  /** For expressions that are evaluated outside any statement. */
  SessionCalls NONE = new SessionCalls() {};

  default long[] nextValues(String sequence, int count) {
    throw absent();
  }

  /** The value that the connection last drew from a sequence or, with null, from any. */
  default long currentValue(@Nullable String sequence) {
    throw absent();
  }

  default void setValue(String sequence, long value, boolean called) {
    throw absent();
  }

  /** Notes the last of {@code count} values that an identity column drew from this counter. */
  default void drew(String counter, long value, int count) {}

  /** The name of the sequence behind a column, if it has one. */
  default @Nullable String sequenceOf(String table, String column) {
    throw absent();
  }

  default @Nullable String setting(String name, boolean mayBeUnknown) {
    throw absent();
  }

  /** Returns the new value. */
  default String set(String name, String value, boolean local) {
    throw absent();
  }

  /**
   * Notes rows to lock when the statement has run.
   *
   * @param request what the planner was given for the table and the clause
   * @param keys flat columns that identify the rows
   */
  default void claimRows(String request, Batch keys) {
    throw absent();
  }

  /** For each of the rows, whether it could be locked without waiting. */
  default boolean[] areFree(String request, Batch keys) {
    throw absent();
  }

  private static AnabranchException absent() {
    return SqlState.NOT_SUPPORTED.error("The expression depends on the connection that runs it.");
  }
}
