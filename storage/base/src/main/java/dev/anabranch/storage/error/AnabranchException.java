package dev.anabranch.storage.error;

import org.jspecify.annotations.Nullable;

/** A failure that a user should read. The driver turns it into the matching SQLException. */
public final class AnabranchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;

  AnabranchException(SqlState state, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.state = state;
  }

  public SqlState state() {
    return state;
  }
}
