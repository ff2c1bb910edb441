package dev.anabranch.database.merge.table;

/** Ends the merge of one object. Its message says why, as a clause with no full stop. */
public final class Conflict extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What settles it, besides taking one side's whole object. */
  public enum Kind {
    /** {@code KEEP SOURCE} or {@code KEEP TARGET}. */
    KEYED_ROWS,
    /** Editing a side's rows. */
    KEYLESS_ROWS,
    /** Replacing or dropping the view. */
    BROKEN_VIEW,
    OTHER
  }

  private final String reason;
  private final Kind kind;

  public Conflict(String reason) {
    this(reason, Kind.OTHER);
  }

  public Conflict(String reason, Kind kind) {
    super(reason, null, false, false);
    this.reason = reason;
    this.kind = kind;
  }

  public String reason() {
    return reason;
  }

  public Kind kind() {
    return kind;
  }
}
