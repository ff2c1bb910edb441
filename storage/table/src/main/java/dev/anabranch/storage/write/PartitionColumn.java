package dev.anabranch.storage.write;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.parquet.write.DistinctValues;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.BucketUtil;
import org.jspecify.annotations.Nullable;

/**
 * One field of a partition spec. The vectorized code here only groups rows that are sure to share a
 * partition value. The value itself comes from Iceberg's transform, once for each group.
 */
final class PartitionColumn {
  private static final long MICROS_PER_HOUR = 3600 * Micros.PER_SECOND;

  private final PartitionField field;
  private final List<Integer> path;
  private final Function<Object, Object> transform;
  private final String kind;
  private final int argument;
  private long[] codes = {};

  @SuppressWarnings("unchecked")
  PartitionColumn(Schema schema, PartitionField field) {
    this.field = field;
    this.path = pathTo(schema.asStruct(), field.sourceId());
    Type source = schema.findType(field.sourceId());
    // A spec's own transform may be tied to the type that the column had before it was widened.
    this.transform =
        ((Transform<Object, Object>) Transforms.fromString(field.transform().toString()))
            .bind(source);
    String[] spelling = field.transform().toString().split("[\\[\\]]");
    this.kind = spelling[0];
    this.argument = spelling.length > 1 ? Integer.parseInt(spelling[1]) : 0;
  }

  private static List<Integer> pathTo(Types.StructType struct, int fieldId) {
    List<Integer> path = new ArrayList<>();
    for (int i = 0; i < struct.fields().size() && path.isEmpty(); i++) {
      Types.NestedField child = struct.fields().get(i);
      if (child.type().isStructType()) {
        path.addAll(pathTo(child.type().asStructType(), fieldId));
      }
      if (child.fieldId() == fieldId || !path.isEmpty()) {
        path.add(0, i);
      }
    }
    return path;
  }

  /** A code for each row, such that non-null rows with equal codes have equal partition values. */
  long[] codes(Vector source, int count, DistinctValues distinct) {
    if (codes.length < count) {
      codes = new long[count];
    }
    if (source.type().layout() == TypeKind.Layout.BYTES) {
      codeBytes(source, count, distinct);
    } else if (source.type().layout() == TypeKind.Layout.DOUBLE) {
      for (int row = 0; row < count; row++) {
        codes[row] = Double.doubleToLongBits(source.doubles()[row]);
      }
    } else if (source.highs() != null) {
      for (int row = 0; row < count; row++) {
        codes[row] = row;
      }
    } else if (kind.equals("bucket") && source.type().kind() != TypeKind.DECIMAL) {
      for (int row = 0; row < count; row++) {
        codes[row] = bucket(BucketUtil.hash(source.longs()[row]));
      }
    } else {
      long unit = unit(source.type().kind());
      for (int row = 0; row < count; row++) {
        codes[row] = Math.floorDiv(source.longs()[row], unit);
      }
    }
    return codes;
  }

  private long unit(TypeKind source) {
    return switch (kind) {
      case "truncate" -> argument;
      case "hour" -> MICROS_PER_HOUR;
      case "day", "month", "year" -> source == TypeKind.DATE ? 1 : Micros.PER_DAY;
      default -> 1;
    };
  }

  private void codeBytes(Vector source, int count, DistinctValues distinct) {
    byte[] bytes = source.bytes();
    int[] starts = source.starts();
    int[] lengths = source.lengths();
    if (kind.equals("bucket")) {
      for (int row = 0; row < count; row++) {
        codes[row] = bucket(BucketUtil.hash(ByteBuffer.wrap(bytes, starts[row], lengths[row])));
      }
      return;
    }
    distinct.ofBytes(
        bytes,
        starts,
        kind.equals("truncate") ? prefixLengths(source, count) : lengths,
        count,
        count);
    for (int row = 0; row < count; row++) {
      codes[row] = distinct.ids()[row];
    }
  }

  private int[] prefixLengths(Vector source, int count) {
    boolean text = source.type().kind() == TypeKind.VARCHAR;
    int[] prefixes = new int[count];
    for (int row = 0; row < count; row++) {
      int length = 0;
      for (int units = 0; length < source.lengths()[row]; length++) {
        boolean continues = text && (source.bytes()[source.starts()[row] + length] & 0xC0) == 0x80;
        if (!continues && units++ == argument) {
          break;
        }
      }
      prefixes[row] = length;
    }
    return prefixes;
  }

  private int bucket(int hash) {
    return (hash & Integer.MAX_VALUE) % argument;
  }

  Vector source(Batch batch) {
    Vector vector = batch.column(path.get(0)).flat();
    for (int child : path.subList(1, path.size())) {
      vector = vector.child(child);
    }
    return vector;
  }

  /** A row's partition value, in Iceberg's internal representation. */
  @Nullable Object value(Vector source, int row) {
    if (source.isNull(row)) {
      return null;
    }
    Object input =
        switch (source.type().kind().family()) {
          case DATETIME ->
              source.type().kind().bits() <= Integer.SIZE
                  ? (Object) (int) source.longs()[row]
                  : (Object) source.longs()[row];
          case BINARY -> ByteBuffer.wrap(Values.getBytes(source, row));
          case NULL, BOOLEAN, INTEGER, FLOATING_POINT, DECIMAL, TEXT, UUID, INTERVAL, NESTED ->
              Values.get(source, row);
        };
    Object value = transform.apply(input);
    if (wrapsAround(source, row, value)) {
      throw SqlState.OVERFLOW.error(
          "The value %s is out of range for the partition field '%s'.",
          String.valueOf(Values.get(source, row)), field.name());
    }
    return value;
  }

  /** Iceberg lets these overflow, and every engine would then prune the row away by mistake. */
  private boolean wrapsAround(Vector source, int row, Object value) {
    if (!kind.equals("hour") && !kind.equals("truncate")) {
      return false;
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.precision() > source.type().precision();
    }
    return value instanceof Number number
        && (kind.equals("hour")
            ? number.longValue() != Math.floorDiv(source.longs()[row], MICROS_PER_HOUR)
            : number.longValue() > source.longs()[row]);
  }
}
