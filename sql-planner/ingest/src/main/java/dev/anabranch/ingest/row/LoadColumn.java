package dev.anabranch.ingest.row;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;

/**
 * A column that a load fills.
 *
 * @param required whether a null in it rejects the row
 * @param hasDefault whether a row that omits it gets a default or an identity value
 * @param inferred whether its type was inferred, so that a lossy conversion is an error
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

  /** This column with its values skipped. It keeps its name, so that headers still match. */
  public LoadColumn unread() {
    return new LoadColumn(name, DataType.NULL, false, false, inferred);
  }

  public boolean isRead() {
    return type.kind() != TypeKind.NULL;
  }

  public Field field() {
    return new Field(name, type);
  }

  /** Turns a conversion error into this column's {@link BadRow}. */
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
