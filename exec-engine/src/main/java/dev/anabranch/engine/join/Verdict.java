package dev.anabranch.engine.join;

import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.vector.Vector;

/** Whether a left row has a match, in three-valued logic. A later match can only raise it. */
final class Verdict {
  static final byte FALSE = 0;
  static final byte UNKNOWN = 1;
  static final byte TRUE = 2;

  private Verdict() {}

  static byte of(Vector flatBooleans, int row) {
    return flatBooleans.isNull(row) ? UNKNOWN : flatBooleans.longs()[row] != 0 ? TRUE : FALSE;
  }

  /** Whether a left row is returned on its own, and not in a pair, given its final verdict. */
  static boolean returnsRow(JoinKind kind, byte verdict) {
    return kind == JoinKind.MARK || (kind == JoinKind.SEMI) == (verdict == TRUE);
  }

  static void write(byte verdict, Vector mark, int row) {
    mark.longs()[row] = verdict == TRUE ? 1 : 0;
    if (verdict == UNKNOWN) {
      mark.setNull(row);
    }
  }
}
