package dev.anabranch.storage.snapshot;

import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Values in the order of a struct's fields, in the classes that Iceberg uses inside. */
final class Tuple implements StructLike {
  private final @Nullable Object[] values;

  Tuple(@Nullable Object... values) {
    this.values = values;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> type) {
    return type.cast(values[position]);
  }

  @Override
  public <T> void set(int position, @Nullable T value) {
    values[position] = value;
  }
}
