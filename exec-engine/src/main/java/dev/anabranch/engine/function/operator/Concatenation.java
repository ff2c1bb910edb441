package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins text, bytes or arrays end to end. */
public final class Concatenation {
  private Concatenation() {}

  static void declare(Family family) {
    family
        .scalar("||", "Joins text, bytes or arrays. Beside text, any value becomes text.")
        .shows("'No. ' || 5", "No. 5")
        .batch("varchar, varchar -> varchar", Concatenation::bytes)
        .batch("varbinary, varbinary -> varbinary", Concatenation::bytes)
        .row("array<T>, array<T> -> array<T>", row -> join(row.list(0), row.list(1)))
        .row(
            "array<T>, T -> array<T>",
            row -> join(row.list(0), Collections.singletonList(row.value(1))))
        .row(
            "T, array<T> -> array<T>",
            row -> join(Collections.singletonList(row.value(0)), row.list(1)))
        .batch("varchar, any -> varchar", Concatenation::bytes)
        .converting(Concatenation::asText)
        .batch("any, varchar -> varchar", Concatenation::bytes)
        .converting(Concatenation::asText);
  }

  public static List<DataType> asText(List<DataType> given) {
    return given.stream()
        .map(type -> type.kind() == TypeKind.VARCHAR ? type : DataType.VARCHAR)
        .toList();
  }

  private static List<@Nullable Object> join(List<?> first, List<?> second) {
    Failures.checkElements((double) first.size() + second.size());
    List<@Nullable Object> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** Leaves out null arguments, where the result is not null already. */
  public static void bytes(Vector[] arguments, Vector out) {
    for (int row = 0; row < out.size(); row++) {
      if (out.isNull(row)) {
        continue;
      }
      long length = 0;
      for (Vector argument : arguments) {
        length += argument.isNull(row) ? 0 : argument.flat().lengths()[row];
      }
      out.lengths()[row] = Failures.checkLength((double) length);
      int position = out.allocateBytes(length);
      out.starts()[row] = position;
      for (Vector argument : arguments) {
        Vector part = argument.flat();
        if (!part.isNull(row)) {
          System.arraycopy(
              part.bytes(), part.starts()[row], out.bytes(), position, part.lengths()[row]);
          position += part.lengths()[row];
        }
      }
    }
  }
}
