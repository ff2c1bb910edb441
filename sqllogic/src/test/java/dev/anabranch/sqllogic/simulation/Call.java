package dev.anabranch.sqllogic.simulation;

import dev.anabranch.sqllogic.simulation.Step.Landing;
import java.sql.SQLException;

/**
 * A step that a client ran.
 *
 * @param author names the connection, in the reflog too
 * @param began by a clock that all clients share, like {@code ended}
 * @param failure null if it succeeded
 * @param faulted whether a call of its process to the store went wrong meanwhile
 */
record Call(
    String author, Step step, long began, long ended, SQLException failure, boolean faulted) {
  boolean isInDoubt() {
    return failure != null && failure.getSQLState().equals("40003");
  }

  Landing landing() {
    if (failure == null || step.landing() == Landing.NEVER) {
      return step.landing();
    }
    return isInDoubt() ? Landing.MAYBE : Landing.NEVER;
  }

  @Override
  public String toString() {
    String outcome =
        failure == null ? "" : " ! " + failure.getSQLState() + " " + failure.getMessage();
    return "%3d-%-3d %s %s%s%s"
        .formatted(began, ended, author, step, faulted ? " (fault)" : "", outcome);
  }
}
