package dev.anabranch.engine.function.analytic;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;

/** What the planner builds {@code TABLESAMPLE} from. */
public final class SampleFunctions {
  /** A percentage as a fraction, or an error if it is none. */
  public static final String FRACTION = "sample fraction";

  /** A number in [0, 1) that looks random, and follows from the arguments alone. */
  public static final String DRAW = "sample draw";

  private SampleFunctions() {}

  static void declare(Family family) {
    family.scalar(FRACTION, "").seesNulls().row("double -> double", SampleFunctions::fraction);
    family
        .scalar(DRAW, "")
        .seesNulls()
        .neverFails()
        .batch("any... -> double", SampleFunctions::draw);
  }

  private static double fraction(Row row) {
    if (row.isNull(0) || !(row.real(0) >= 0 && row.real(0) <= 100)) {
      throw SqlState.INVALID_ARGUMENT.error("TABLESAMPLE takes a percentage from 0 to 100.");
    }
    return row.real(0) / 100;
  }

  private static void draw(Vector[] arguments, Vector out) {
    int[] hashes = new int[out.size()];
    Hashing.hash(arguments, hashes.length, hashes);
    double[] draws = out.doubles();
    for (int row = 0; row < hashes.length; row++) {
      draws[row] = Integer.toUnsignedLong(hashes[row]) * 0x1p-32;
    }
  }
}
