package dev.anabranch.compiler.syntax;

/** PostgreSQL's modes of table locks. As there, each mode of a row lock is one of them. */
public enum LockMode {
  ACCESS_SHARE(".......X"),
  ROW_SHARE("......XX"),
  ROW_EXCLUSIVE("....XXXX"),
  SHARE_UPDATE_EXCLUSIVE("...XXXXX"),
  SHARE("..XX.XXX"),
  SHARE_ROW_EXCLUSIVE("..XXXXXX"),
  EXCLUSIVE(".XXXXXXX"),
  ACCESS_EXCLUSIVE("XXXXXXXX");

  public static final LockMode FOR_KEY_SHARE = ACCESS_SHARE;
  public static final LockMode FOR_SHARE = ROW_SHARE;
  public static final LockMode FOR_NO_KEY_UPDATE = EXCLUSIVE;
  public static final LockMode FOR_UPDATE = ACCESS_EXCLUSIVE;

  /** An X for each mode, in their order, that cannot be held beside this one. */
  private final String conflicts;

  LockMode(String conflicts) {
    this.conflicts = conflicts;
  }

  public boolean conflictsWith(LockMode other) {
    return conflicts.charAt(other.ordinal()) == 'X';
  }

  /** Whether it keeps out all that the other does. */
  public boolean covers(LockMode other) {
    for (int i = 0; i < conflicts.length(); i++) {
      if (other.conflicts.charAt(i) == 'X' && conflicts.charAt(i) != 'X') {
        return false;
      }
    }
    return true;
  }
}
