package dev.anabranch.database.transaction;

/** How much of a branch a serializable transaction has seen, and so which changes fail it. */
public enum ReadScope {
  /** Whether a name is taken, and how its object is defined. */
  DEFINITION,
  /** That, and a table's rows. A compaction leaves them as they were. */
  ROWS,
  /** That, and the files and snapshots that hold the rows. */
  FILES,
  /** Which objects there are, and how each is defined. */
  CATALOG,
  /** Which commit is the head. */
  HEAD
}
