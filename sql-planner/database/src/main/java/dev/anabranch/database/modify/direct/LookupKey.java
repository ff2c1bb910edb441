package dev.anabranch.database.modify.direct;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Columns by whose values rows are found. A value of the key is a Java object that equals another
 * if SQL's values do. A key that contains a null has none, since it matches nothing.
 *
 * @param unique whether a constraint allows at most one row for each value
 */
public record LookupKey(List<Integer> positions, boolean unique) {
  /** Whether Java's equality is SQL's for this type. */
  public static boolean supports(DataType type) {
    return !type.kind().isNested() && !type.kind().isFloatingPoint();
  }

  public @Nullable Object valueIn(Vector[] columns, int row) {
    if (positions.size() == 1) {
      return comparable(Values.get(columns[positions.get(0)], row));
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (int position : positions) {
      parts.add(Values.get(columns[position], row));
    }
    return valueOf(parts);
  }

  /** {@code parts} has a Java value of each column's type. */
  public static @Nullable Object valueOf(List<@Nullable Object> parts) {
    if (parts.contains(null)) {
      return null;
    }
    return parts.size() == 1
        ? comparable(parts.get(0))
        : parts.stream().map(LookupKey::comparable).toList();
  }

  private static @Nullable Object comparable(@Nullable Object part) {
    return part instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : part;
  }

  /** The distinct Java values that one of its columns has in these values of the key. */
  List<Object> partsOf(Set<Object> values, int column) {
    Collection<Object> parts = values;
    if (positions.size() > 1) {
      parts = new HashSet<>();
      for (Object value : values) {
        parts.add(((List<?>) value).get(column));
      }
    }
    List<Object> plain = new ArrayList<>(parts.size());
    for (Object part : parts) {
      plain.add(part instanceof ByteBuffer bytes ? ByteBuffers.toByteArray(bytes) : part);
    }
    return plain;
  }
}
