package dev.anabranch.storage.snapshot;

import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A struct's values by position, in Iceberg's internal representation. */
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
