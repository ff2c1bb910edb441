package dev.anabranch.ingest.row;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;

/**
 * A column that a load fills.
 *
 * @param required whether a null in it makes a row bad
 * @param hasDefault whether it matters that a row does not mention it
 * @param inferred whether its type is a guess of ours, to which no value may be changed
 */
public record LoadColumn(
    String name, DataType type, boolean required, boolean hasDefault, boolean inferred) {
  public LoadColumn(String name, DataType type, boolean required, boolean hasDefault) {
    this(name, type, required, hasDefault, false);
  }

  public static LoadColumn plain(Field field) {
    return new LoadColumn(field.name(), field.type(), false, false);
  }

  public static LoadColumn inferred(Field field) {
    return new LoadColumn(field.name(), field.type(), false, false, true);
  }

  /** The column, known by its name, for a pass that wants none of its values. */
  public LoadColumn unread() {
    return new LoadColumn(name, DataType.NULL, false, false, inferred);
  }

  public boolean isRead() {
    return type.kind() != TypeKind.NULL;
  }

  public Field field() {
    return new Field(name, type);
  }

  /** The error about a value for this column. */
  public BadRow refuse(AnabranchException why) {
    return new BadRow(
        why.state(),
        name,
        inferred
            ? "%s The type %s was inferred from other values. Declare the column's with TYPES => '%s VARCHAR', or give ALL_VARCHAR => TRUE."
                .formatted(why.getMessage(), type, Names.quoteIfNeeded(name))
            : String.valueOf(why.getMessage()));
  }
}
