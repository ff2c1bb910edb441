package dev.anabranch.storage.type;

/**
 * Kinds that most code treats alike. Code that switches on the family, and reads the rest from
 * {@link TypeKind}, needs no edit for a new member.
 */
public enum TypeFamily {
  NULL,
  BOOLEAN,
  /** Signed, and told apart by {@link TypeKind#bits}. */
  INTEGER,
  FLOATING_POINT,
  DECIMAL,
  TEXT,
  BINARY,
  UUID,
  /** Dates, times of day and timestamps. */
  DATETIME,
  INTERVAL,
  /** Structs, lists and maps. */
  NESTED
}
