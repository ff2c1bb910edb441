package dev.anabranch.database.merge.shape;

/**
 * Thrown to abandon the merge of one object. Its reason is a clause with no full stop, to be put in
 * a longer message.
 */
public final class Conflict extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Selects the remedy that the error message suggests, besides taking one side's whole object. */
  public enum Kind {
    /** Resolved by {@code KEEP SOURCE} or {@code KEEP TARGET}. */
    KEYED_ROWS,
    /** Resolved as those are, or by a merge rule for the column. */
    LOST_UPDATE,
    /** Resolved only by editing one side's rows or keys. */
    FOREIGN_KEY,
    /** Resolved by editing one side's rows. */
    KEYLESS_ROWS,
    /** Resolved by replacing or dropping the view. */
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
