package dev.anabranch.engine.function.operator;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * {@code value IN (?, ?, ...)}, as a call whose first argument is the value. The others have its
 * type, are not null, and are the same for all rows.
 */
public final class InParameters implements Kernel {
  public static final String NAME = "in parameters";

  private @Nullable InList list;
  private Vector[] listed = {};

  static void declare(Family family) {
    family
        .scalar(NAME, "")
        .neverFails()
        .kernel("any... -> boolean", (call, context) -> new InParameters());
  }

  @Override
  public void apply(Vector[] arguments, Vector out) {
    Vector[] present = new Vector[arguments.length - 1];
    for (int i = 0; i < present.length; i++) {
      Vector candidate = arguments[i + 1];
      present[i] =
          candidate.encoding() == Vector.Encoding.CONSTANT ? candidate.values() : candidate;
    }
    if (list == null || !Arrays.equals(present, listed)) {
      listed = present;
      list =
          new InList(
              arguments[0].type(),
              Arrays.stream(present).map(one -> requireNonNull(Values.get(one, 0))).toList(),
              false);
    }
    list.apply(arguments, out);
  }
}
