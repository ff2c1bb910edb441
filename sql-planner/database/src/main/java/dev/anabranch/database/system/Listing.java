package dev.anabranch.database.system;

import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares a system table: each column's name and type, and how an item gives its value. */
final class Listing<T> {
  private final String name;
  private final List<Field> fields = new ArrayList<>();
  private final List<Function<T, @Nullable Object>> getters = new ArrayList<>();

  Listing(String name) {
    this.name = name;
  }

  Listing<T> column(String column, DataType type, Function<T, @Nullable Object> getter) {
    fields.add(new Field(column, type));
    getters.add(getter);
    return this;
  }

  /** A column of each value's {@code toString}. */
  Listing<T> text(String column, Function<T, @Nullable Object> getter) {
    return column(column, DataType.VARCHAR, item -> Objects.toString(getter.apply(item), null));
  }

  /** The standard's spelling of a boolean. */
  Listing<T> yesNo(String column, Predicate<T> test) {
    return text(column, item -> test.test(item) ? "YES" : "NO");
  }

  RowSource of(List<T> items) {
    return BatchSource.ofRows(name, fields, items.stream().map(this::row).toList());
  }

  /** For a long list, which a scan reads only as far as it needs, on any thread. */
  RowSource streaming(Supplier<Stream<T>> items) {
    return new StreamSource(name, fields, () -> items.get().map(this::row).iterator());
  }

  private List<@Nullable Object> row(T item) {
    List<@Nullable Object> values = new ArrayList<>();
    getters.forEach(getter -> values.add(getter.apply(item)));
    return values;
  }
}
