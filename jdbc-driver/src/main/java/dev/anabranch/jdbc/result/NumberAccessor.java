package dev.anabranch.jdbc.result;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.ZoneId;

/** Reads numbers, and booleans as 0 and 1. */
abstract class NumberAccessor extends Accessor {
  NumberAccessor(DataType type, ZoneId zone) {
    super(type, zone);
  }

  @Override
  boolean getBoolean(Vector vector, int row) throws SQLException {
    return getDouble(vector, row) != 0;
  }

  static final class Whole extends NumberAccessor {
    Whole(DataType type, ZoneId zone) {
      super(type, zone);
    }

    @Override
    long getLong(Vector vector, int row) {
      return vector.longs()[row];
    }

    @Override
    double getDouble(Vector vector, int row) {
      return (double) vector.longs()[row];
    }

    @Override
    BigDecimal getBigDecimal(Vector vector, int row) {
      return BigDecimal.valueOf(vector.longs()[row]);
    }
  }

  static final class Floating extends NumberAccessor {
    Floating(DataType type, ZoneId zone) {
      super(type, zone);
    }

    @Override
    long getLong(Vector vector, int row) throws SQLException {
      double value = vector.doubles()[row];
      if (value >= -0x1p63 && value < 0x1p63) {
        return (long) value;
      }
      throw outOfRange(value, "a long");
    }

    @Override
    double getDouble(Vector vector, int row) {
      return vector.doubles()[row];
    }

    @Override
    BigDecimal getBigDecimal(Vector vector, int row) throws SQLException {
      if (!Double.isFinite(vector.doubles()[row])) {
        throw outOfRange(vector.doubles()[row], "a BigDecimal");
      }
      return new BigDecimal(getObject(vector, row).toString());
    }
  }

  static final class Decimal extends NumberAccessor {
    Decimal(DataType type, ZoneId zone) {
      super(type, zone);
    }

    @Override
    BigDecimal getBigDecimal(Vector vector, int row) {
      return Values.getDecimal(vector, row);
    }
  }
}
