package dev.anabranch.planner.merge.table;

/** Ends the merge of one object. Its message says why, as a clause with no full stop. */
public final class Conflict extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String reason;
  private final boolean inKeyedRows;

  public Conflict(String reason) {
    this(reason, false);
  }

  Conflict(String reason, boolean inKeyedRows) {
    super(reason, null, false, false);
    this.reason = reason;
    this.inKeyedRows = inKeyedRows;
  }

  public String reason() {
    return reason;
  }

  /** Whether {@code KEEP SOURCE} or {@code KEEP TARGET} would settle it. */
  public boolean inKeyedRows() {
    return inKeyedRows;
  }
}
