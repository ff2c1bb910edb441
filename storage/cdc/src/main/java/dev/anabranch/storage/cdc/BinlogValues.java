package dev.anabranch.storage.cdc;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Converts the binary log's values to those that a JDBC query returns. By default Debezium would
 * turn a zero date into 1970, and decode BIT and geometry values its own way.
 */
public final class BinlogValues implements CustomConverter<SchemaBuilder, RelationalColumn> {
  private static final int ZERO_YEAR_IN_LOG = 1900;
  private static final Map<String, Function<String, Object>> PARSERS =
      Map.of(
          "DATE",
          LocalDate::parse,
          "DATETIME",
          LocalDateTime::parse,
          "TIMESTAMP",
          text -> ZonedDateTime.parse(text).toInstant());
  private static final Pattern AS_STORED =
      Pattern.compile("VECTOR|GEOM.*|(MULTI)?(POINT|LINESTRING|POLYGON)");

  @Override
  public void configure(Properties properties) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    String type = column.typeName().toUpperCase(Locale.ROOT);
    int length = column.length().orElse(0);
    if (PARSERS.containsKey(type)) {
      registration.register(
          SchemaBuilder.string().name(type).optional(),
          value -> value == null ? null : value.toString());
    } else if (type.equals("TIME")) {
      registration.register(
          SchemaBuilder.string().optional(),
          value -> value instanceof Duration time ? timeText(time, length) : null);
    } else if (type.equals("YEAR")) {
      registration.register(
          SchemaBuilder.int32().optional(),
          value ->
              value instanceof Year year
                  ? (year.getValue() == ZERO_YEAR_IN_LOG ? 0 : year.getValue())
                  : null);
    } else if (type.equals("BIT") && length > 1) {
      registration.register(
          SchemaBuilder.bytes().optional(),
          value -> value instanceof BitSet bits ? bytesOf(bits, length) : null);
    } else if (AS_STORED.matcher(type).matches()) {
      registration.register(
          SchemaBuilder.bytes().optional(), value -> value instanceof byte[] ? value : null);
    }
  }

  private static String timeText(Duration time, int places) {
    Duration size = time.abs();
    String fraction = String.format(Locale.ROOT, ".%09d", size.toNanosPart());
    return String.format(
        Locale.ROOT,
        "%s%02d:%02d:%02d%s",
        time.isNegative() ? "-" : "",
        size.toHours(),
        size.toMinutesPart(),
        size.toSecondsPart(),
        places == 0 ? "" : fraction.substring(0, places + 1));
  }

  private static byte[] bytesOf(BitSet bits, int length) {
    byte[] word =
        ByteBuffer.allocate(Long.BYTES).putLong(bits.isEmpty() ? 0 : bits.toLongArray()[0]).array();
    return Arrays.copyOfRange(word, Long.BYTES - (length + Byte.SIZE - 1) / Byte.SIZE, Long.BYTES);
  }

  /** A column that was added after the row was written is null. */
  static @Nullable Object get(Struct row, String column) {
    Field field = row.schema().field(column);
    Object value = field == null ? null : row.getWithoutDefault(column);
    if (field != null && value instanceof String text && field.schema().name() != null) {
      return PARSERS.getOrDefault(field.schema().name(), same -> same).apply(text);
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return bytes;
    }
    return value;
  }
}
