package dev.anabranch.jdbc.result;

import java.sql.Struct;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A struct, held in memory. */
public final class SqlStruct implements Struct {
  private final String typeName;
  private final @Nullable Object[] fields;

  public SqlStruct(String typeName, @Nullable Object[] fields) {
    this.typeName = typeName;
    this.fields = fields.clone();
  }

  @Override
  public String getSQLTypeName() {
    return typeName;
  }

  @Override
  public @Nullable Object[] getAttributes() {
    return fields.clone();
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> map) {
    return getAttributes();
  }

  @Override
  public String toString() {
    return Arrays.deepToString(fields);
  }
}
