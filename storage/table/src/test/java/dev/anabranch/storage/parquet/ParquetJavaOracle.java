package dev.anabranch.storage.parquet;

import dev.anabranch.storage.write.IcebergOracle;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Reads files record by record with parquet-java, and spells each row as text. */
final class ParquetJavaOracle {
  private ParquetJavaOracle() {}

  static List<String> rows(Path file) throws IOException {
    List<String> rows = new ArrayList<>();
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
        RecordReader<Group> records =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        for (long row = 0; row < pages.getRowCount(); row++) {
          rows.add(IcebergOracle.text(struct(records.read())));
        }
      }
    }
    return rows;
  }

  private static List<Object> each(int count, IntFunction<Object> value) {
    return IntStream.range(0, count).mapToObj(value).toList();
  }

  private static List<Object> struct(Group group) {
    return each(group.getType().getFieldCount(), field -> field(group, field));
  }

  private static Object field(Group parent, int field) {
    int count = parent.getFieldRepetitionCount(field);
    if (parent.getType().getType(field).isRepetition(Type.Repetition.REPEATED)) {
      return each(count, index -> value(parent, field, index));
    }
    return count == 0 ? null : value(parent, field, 0);
  }

  private static Object value(Group parent, int field, int index) {
    Type type = parent.getType().getType(field);
    if (type.isPrimitive()) {
      return primitive(type.asPrimitiveType(), parent, field, index);
    }
    Group group = parent.getGroup(field, index);
    String annotation = String.valueOf(type.getLogicalTypeAnnotation());
    if (annotation.equals("LIST")) {
      return wrapsElements(group.getType())
          ? each(group.getFieldRepetitionCount(0), i -> field(group.getGroup(0, i), 0))
          : field(group, 0);
    }
    if (annotation.startsWith("MAP")) {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int i = 0; i < group.getFieldRepetitionCount(0); i++) {
        List<Object> entry = struct(group.getGroup(0, i));
        map.put(entry.get(0), entry.size() == 1 ? null : entry.get(1));
      }
      return map;
    }
    return struct(group);
  }

  private static boolean wrapsElements(GroupType list) {
    Type repeated = list.getType(0);
    return !repeated.isPrimitive() && List.of("list", "bag").contains(repeated.getName());
  }

  private static Object primitive(PrimitiveType type, Group parent, int field, int index) {
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> parent.getBoolean(field, index);
      case FLOAT -> parent.getFloat(field, index);
      case DOUBLE -> parent.getDouble(field, index);
      case INT32 -> integer(parent.getInteger(field, index), annotation);
      case INT64 -> integer(parent.getLong(field, index), annotation);
      case INT96 -> {
        ByteBuffer bytes = littleEndian(parent.getInt96(field, index));
        // Spark's reading, whose arithmetic wraps around as its writer's does.
        long micros =
            Math.floorDiv(bytes.getLong(), 1000) + (bytes.getInt() - 2_440_588L) * 86_400_000_000L;
        yield LocalDateTime.ofInstant(
            instant(micros, LogicalTypeAnnotation.TimeUnit.MICROS), ZoneOffset.UTC);
      }
      default -> binary(parent.getBinary(field, index), annotation);
    };
  }

  private static Object integer(long value, LogicalTypeAnnotation annotation) {
    if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
      return BigDecimal.valueOf(value, decimal.getScale());
    } else if (annotation instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
      return Long.toUnsignedString(integer.getBitWidth() == 64 ? value : value & 0xFFFF_FFFFL);
    } else if (annotation instanceof TimeLogicalTypeAnnotation time) {
      return LocalTime.ofInstant(instant(value, time.getUnit()), ZoneOffset.UTC);
    } else if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
      Instant instant = instant(value, timestamp.getUnit());
      return timestamp.isAdjustedToUTC()
          ? instant
          : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
    return LogicalTypeAnnotation.dateType().equals(annotation)
        ? LocalDate.ofEpochDay(value)
        : value;
  }

  private static Instant instant(long value, LogicalTypeAnnotation.TimeUnit unit) {
    return Instant.EPOCH
        .plus(value, ChronoUnit.valueOf(unit.name()))
        .truncatedTo(ChronoUnit.MICROS);
  }

  private static Object binary(Binary value, LogicalTypeAnnotation annotation) {
    if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
      return new BigDecimal(new BigInteger(value.getBytes()), decimal.getScale());
    }
    ByteBuffer bytes = ByteBuffer.wrap(value.getBytes());
    return switch (String.valueOf(annotation)) {
      case "STRING", "ENUM", "JSON" -> value.toStringUsingUTF8();
      case "UUID" -> new UUID(bytes.getLong(), bytes.getLong());
      case "FLOAT16" -> float16(littleEndian(value).getShort());
      default -> value.getBytes();
    };
  }

  /** Moves the fields into those of a float, and corrects the exponent's bias. */
  private static float float16(short bits) {
    int moved = (bits & 0x8000) << 16 | (bits & 0x7FFF) << 13;
    return (bits & 0x7C00) == 0x7C00
        ? Float.intBitsToFloat(moved | 0x7F80_0000)
        : Float.intBitsToFloat(moved) * 0x1p112f;
  }

  private static ByteBuffer littleEndian(Binary value) {
    return ByteBuffer.wrap(value.getBytes()).order(ByteOrder.LITTLE_ENDIAN);
  }
}
