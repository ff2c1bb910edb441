package dev.anabranch.sqllogic.faults;

/** What happens to one call of a store. In an outage, all later calls fail too. */
enum Fault {
  FAILS_BEFORE,
  FAILS_AFTER,
  LANDS_LATE,
  OUTAGE_BEFORE,
  OUTAGE_AFTER,
  OUTAGE_LANDS_LATE,
  /** From this call on, reads and deletes work and writes do not. */
  FULL_DISK,
  /** The statement's thread is interrupted during the call. */
  INTERRUPT;

  boolean isOutage() {
    return this == OUTAGE_BEFORE || this == OUTAGE_AFTER || this == OUTAGE_LANDS_LATE;
  }
}
