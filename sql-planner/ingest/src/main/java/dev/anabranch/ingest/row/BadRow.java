package dev.anabranch.ingest.row;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/** Thrown to reject one row. The code that catches it adds the row's location. */
public final class BadRow extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;
  private final @Nullable String column;

  public BadRow(SqlState state, @Nullable String column, String reason) {
    super(reason, null, false, false);
    this.state = state;
    this.column = column;
  }

  public AnabranchException at(String place) {
    return state.error("%s", describe(place));
  }

  Rejections.Rejection rejected(String place, @Nullable String text) {
    return new Rejections.Rejection(column, state, describe(place), text);
  }

  private String describe(String place) {
    return place + (column == null ? "" : ", column " + column) + ": " + getMessage();
  }
}
