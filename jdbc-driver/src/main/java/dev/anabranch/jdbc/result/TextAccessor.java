package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.function.Function;

/** Reads text, and parses it for the other getters. */
final class TextAccessor extends Accessor {
  private final boolean isFlag;

  TextAccessor(DataType type, ZoneId zone) {
    super(type, zone);
    this.isFlag = type.isBits() && JdbcType.of(type).javaClass() == Boolean.class;
  }

  @Override
  Object getObject(Vector vector, int row) throws SQLException {
    return isFlag ? getBoolean(vector, row) : getString(vector, row);
  }

  @Override
  String getString(Vector vector, int row) {
    return Values.getString(vector, row);
  }

  @Override
  boolean getBoolean(Vector vector, int row) throws SQLException {
    return parse(
        vector,
        row,
        "a boolean",
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true", "t", "yes", "y", "on", "1" -> true;
              case "false", "f", "no", "n", "off", "0" -> false;
              default -> throw new IllegalArgumentException();
            });
  }

  @Override
  double getDouble(Vector vector, int row) throws SQLException {
    return parse(vector, row, "a number", Double::valueOf);
  }

  @Override
  BigDecimal getBigDecimal(Vector vector, int row) throws SQLException {
    return parse(vector, row, "a number", BigDecimal::new);
  }

  @Override
  LocalDateTime getDateTime(Vector vector, int row) throws SQLException {
    return parse(
        vector,
        row,
        "a date",
        text ->
            text.contains(":")
                ? LocalDateTime.parse(text.replace(' ', 'T'))
                : LocalDate.parse(text).atStartOfDay());
  }

  @Override
  LocalTime getTime(Vector vector, int row) throws SQLException {
    return parse(vector, row, "a time", LocalTime::parse);
  }

  private <T> T parse(Vector vector, int row, String target, Function<String, T> parser)
      throws SQLException {
    String text = getString(vector, row);
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException | DateTimeParseException e) {
      throw SqlErrors.of(SqlState.INVALID_CAST, "The text '%.100s' is not %s.", text, target);
    }
  }
}
