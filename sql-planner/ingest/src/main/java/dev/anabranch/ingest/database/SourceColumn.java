package dev.anabranch.ingest.database;

import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.cast.ValueCast;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source table.
 *
 * @param type the column's type in a table that {@code SYNC} creates
 * @param expression the SQL that selects it from the source
 * @param unbounded whether it is a number that may have more digits than {@code type}
 */
public record SourceColumn(
    String name, DataType type, String expression, Getter getter, boolean unbounded) {
  /** Reads a value in the Java class of the column's type, or as text to be cast to it. */
  interface Getter {
    @Nullable Object get(ResultSet row, int column) throws SQLException;
  }

  /** Whether a column of this type can take the values. Text takes anything. */
  public boolean fitsIn(DataType target) {
    return target.equals(type)
        || IcebergTypes.holdsAllOf(target, type)
        || (target.kind() == TypeKind.VARCHAR && !target.isJson())
        || (target.isJson() && type.isJson())
        || (target.kind() == type.kind() && target.form() != Subtype.Form.NONE)
        || (target.kind() == TypeKind.INTERVAL && type.kind() == TypeKind.VARCHAR)
        || (target.kind() == TypeKind.VARBINARY && type.kind() == TypeKind.VARBINARY)
        || (unbounded && target.kind().isNumeric());
  }

  /** A value as the target's type. No digit is dropped, unless the target is floating-point. */
  public @Nullable Object convert(@Nullable Object value, DataType target, ValueCast cast) {
    if (value instanceof BigDecimal number) {
      if (target.kind() == TypeKind.VARCHAR) {
        return cast.convert(number.toPlainString(), DataType.VARCHAR, target);
      } else if (!target.kind().isFloatingPoint()
          && number.scale() > target.scale()
          && number.stripTrailingZeros().scale() > target.scale()) {
        throw SqlState.OVERFLOW.error(
            "%s has more decimal places than %s.",
            Failures.shorten(number.toPlainString()), target);
      }
      return target.kind() == TypeKind.DECIMAL
          ? Decimals.fit(number, target)
          : cast.convert(number.toPlainString(), DataType.VARCHAR, target);
    } else if (value instanceof String text) {
      return cast.convert(text, DataType.VARCHAR, target);
    } else if (value instanceof Number number && type.kind().isInteger()) {
      return cast.convert(number.longValue(), DataType.BIGINT, target);
    }
    return cast.convert(value, type, target);
  }
}
