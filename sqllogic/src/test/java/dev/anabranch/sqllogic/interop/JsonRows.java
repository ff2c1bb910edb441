package dev.anabranch.sqllogic.interop;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * Brings the rows of the driver, and the JSON of other engines, to one form: each value in order,
 * as text.
 */
final class JsonRows {
  static final String TIME = "HH:mm:ss.SSSSSS";
  static final String TIMESTAMP = "yyyy-MM-dd'T'" + TIME;

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private JsonRows() {}

  static List<String> parse(String array) throws IOException {
    return JSON.readTree(array).valueStream().map(JsonRows::text).toList();
  }

  private static String text(JsonNode value) {
    if (value.isContainerNode()) {
      return value.valueStream().map(JsonRows::text).toList().toString();
    }
    return value.isNumber()
        ? value.decimalValue().stripTrailingZeros().toPlainString()
        : value.asText();
  }

  static List<String> read(Lake lake, String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = lake.connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          row.add(
              switch (rows.getMetaData().getColumnType(i)) {
                case Types.TIME -> rows.getObject(i, LocalTime.class);
                case Types.TIMESTAMP -> rows.getObject(i, LocalDateTime.class);
                default -> rows.getObject(i);
              });
        }
        lines.add(describe(row));
      }
    }
    return lines;
  }

  private static String describe(Object value) throws SQLException {
    if (value instanceof Struct struct) {
      return describe(Arrays.asList(struct.getAttributes()));
    } else if (value instanceof Array array) {
      return describe(Arrays.asList((Object[]) array.getArray()));
    } else if (value instanceof Map<?, ?> map) {
      return describe(map.values());
    } else if (value instanceof Iterable<?> parts) {
      List<String> texts = new ArrayList<>();
      for (Object part : parts) {
        texts.add(describe(part));
      }
      return texts.toString();
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ofPattern(TIME).format(time);
    } else if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
      return DateTimeFormatter.ofPattern(TIMESTAMP).format((Temporal) value);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
    }
    return String.valueOf(value);
  }
}
