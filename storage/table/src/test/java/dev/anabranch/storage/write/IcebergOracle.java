package dev.anabranch.storage.write;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ByteBuffers;

/** Reads tables with Iceberg's own library, which shares no code with the writer. */
public final class IcebergOracle {
  private IcebergOracle() {}

  public static List<String> rows(Table table) {
    return rows(table, Expressions.alwaysTrue());
  }

  static List<String> rows(Table table, Expression filter) {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).where(filter).build()) {
      // Where it applies deletes, the library leaves its position column on the record.
      int width = table.schema().columns().size();
      records.forEach(row -> rows.add(text(IntStream.range(0, width).mapToObj(row::get).toList())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  /** One spelling for a value, whether in our classes or in Iceberg's. */
  public static String text(Object value) {
    if (value instanceof Record record) {
      return text(IntStream.range(0, record.size()).mapToObj(record::get).toList());
    } else if (value instanceof List<?> list) {
      return list.stream().map(IcebergOracle::text).toList().toString();
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> text(entry.getKey()) + "=" + text(entry.getValue()))
          .toList()
          .toString();
    } else if (value instanceof ByteBuffer buffer) {
      return text(ByteBuffers.toByteArray(buffer));
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return String.valueOf(value instanceof OffsetDateTime time ? time.toInstant() : value);
  }
}
