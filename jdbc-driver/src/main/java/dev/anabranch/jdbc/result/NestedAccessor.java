package dev.anabranch.jdbc.result;

import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a list as an {@code Array}, a struct as a {@code Struct} and a map as a {@code Map}. */
final class NestedAccessor extends Accessor {
  private final List<Accessor> children;

  NestedAccessor(DataType type, ZoneId zone) {
    super(type, zone);
    children = type.fields().stream().map(field -> Accessor.of(field.type(), zone)).toList();
  }

  @Override
  Object getObject(Vector vector, int row) throws SQLException {
    return switch (type.kind()) {
      case LIST ->
          new SqlArray(
              type.child(0),
              elements(vector, 0, row),
              new SqlArray.Stored((List<?>) super.getObject(vector, row), zone));
      case MAP -> map(vector, row);
      case STRUCT -> struct(vector, row);
      default -> throw SqlState.unexpected(type.kind());
    };
  }

  private Struct struct(Vector vector, int row) throws SQLException {
    @Nullable Object[] fields = new Object[children.size()];
    for (int field = 0; field < fields.length; field++) {
      fields[field] = child(vector, field, row);
    }
    return new SqlStruct(type.toString(), fields);
  }

  private Map<?, ?> map(Vector vector, int row) throws SQLException {
    @Nullable Object[] keys = elements(vector, 0, row);
    @Nullable Object[] values = elements(vector, 1, row);
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.length; i++) {
      map.put(keys[i], values[i]);
    }
    return map;
  }

  /** An array of the elements' own class, so that callers can cast it to {@code Integer[]}. */
  private @Nullable Object[] elements(Vector vector, int child, int row) throws SQLException {
    Class<?> elementClass = JdbcType.of(type.child(child)).javaClass();
    @Nullable Object[] elements =
        (Object[]) java.lang.reflect.Array.newInstance(elementClass, vector.lengths()[row]);
    for (int i = 0; i < elements.length; i++) {
      elements[i] = child(vector, child, vector.starts()[row] + i);
    }
    return elements;
  }

  private @Nullable Object child(Vector vector, int child, int row) throws SQLException {
    return vector.child(child).isNull(row)
        ? null
        : children.get(child).getObject(vector.child(child), row);
  }
}
