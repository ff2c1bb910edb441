package dev.anabranch.sqllogic.history;

/** When a history's tails are moved to files. It must make no difference to any answer. */
enum Flushes {
  /** A warehouse in memory flushes nothing while its tails are short. */
  NEVER(""),
  /** From another connection, before one statement in three, inside transactions too. */
  ON_REQUEST(""),
  /** In the background, at every other commit of a table. */
  AT_BOUND("&debug.tail_commits=2");

  final String properties;

  Flushes(String properties) {
    this.properties = properties;
  }

  /** Warehouses that share commits flush at different moments, if they flush at all. */
  Flushes inWarehouse(int number) {
    return this == NEVER ? NEVER : values()[(ordinal() + number) % values().length];
  }

  /** It goes by the statement's text, so that shrinking a history keeps its other flushes. */
  boolean isRequestedBefore(String sql) {
    return this == ON_REQUEST && sql.hashCode() % 3 == 0;
  }
}
