package dev.anabranch.sqllogic.history;

/**
 * What the merge rules say of one table.
 *
 * @param merged the table if there is no conflict; null if it is gone
 */
record Verdict(Conflict conflict, Table merged) {
  /** The rules let a merge in doubt be a conflict, but never a different result. */
  enum Conflict {
    NO,
    ALLOWED,
    YES;

    static Conflict allowedIf(boolean doubt) {
      return doubt ? ALLOWED : NO;
    }

    Conflict or(Conflict other) {
      return compareTo(other) >= 0 ? this : other;
    }
  }

  /** The rules leave the outcome open, so the merge is only tried as a dry run. */
  static final class Unspecified extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unspecified(String what) {
      super(what, null, false, false);
    }
  }

  static final Verdict CONFLICT = new Verdict(Conflict.YES, null);
}
