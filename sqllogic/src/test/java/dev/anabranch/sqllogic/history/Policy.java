package dev.anabranch.sqllogic.history;

/** What {@code ON CONFLICT} can say. */
enum Policy {
  CANCEL,
  OVERWRITE,
  DISCARD,
  KEEP_SOURCE,
  KEEP_TARGET;

  boolean takesWholeTables() {
    return this == OVERWRITE || this == DISCARD;
  }

  boolean keepsCells() {
    return this == KEEP_SOURCE || this == KEEP_TARGET;
  }

  String sql() {
    return this == CANCEL ? "" : " ON CONFLICT " + name().replace('_', ' ');
  }
}
