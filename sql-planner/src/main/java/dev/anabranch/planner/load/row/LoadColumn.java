package dev.anabranch.planner.load.row;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;

/**
 * A column that a load fills.
 *
 * @param required whether a null in it makes a row bad
 * @param hasDefault whether it matters that a row does not mention it
 */
public record LoadColumn(String name, DataType type, boolean required, boolean hasDefault) {
  public static LoadColumn plain(Field field) {
    return new LoadColumn(field.name(), field.type(), false, false);
  }

  /** The error about a value for this column. */
  public BadRow refuse(AnabranchException why) {
    return new BadRow(why.state(), name, String.valueOf(why.getMessage()));
  }
}
