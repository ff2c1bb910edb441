package dev.anabranch.engine.function.operator;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** Joins text or bytes end to end. */
public final class Concatenation {
  private Concatenation() {}

  static void declare(Family family) {
    family
        .scalar(
            "||",
            "Concatenates text, bytes or bits; if one side is text, the other is cast to text. On arrays it is `array_cat`, `array_append` or `array_prepend`, and on JSON `json_concat`.")
        .shows("'No. ' || 5", "No. 5")
        .batch("varchar, varchar -> varchar", Concatenation::bytes)
        .batch("varbinary, varbinary -> varbinary", Concatenation::bytes)
        .batch("varchar, any -> varchar", Concatenation::bytes)
        .converting(Concatenation::castToText)
        .batch("any, varchar -> varchar", Concatenation::bytes)
        .converting(Concatenation::castToText)
        .batch("varbit, varbit -> varbit", Concatenation::bytes);
  }

  /**
   * An address is joined as its cast gives it, with its length, though {@code concat} drops that.
   */
  private static List<DataType> castToText(List<DataType> given) {
    return asText(given).stream().map(type -> type.isEncoded() ? DataType.VARCHAR : type).toList();
  }

  public static List<DataType> asText(List<DataType> given) {
    return given.stream()
        .map(type -> type.kind() == TypeKind.VARCHAR ? type : DataType.VARCHAR)
        .toList();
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
