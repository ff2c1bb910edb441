package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sizes of arrays. An array of arrays has several dimensions, as in PostgreSQL. */
final class ArrayDimensions {
  private ArrayDimensions() {}

  static void declare(Family family) {
    family
        .scalar(
            "cardinality",
            "The number of elements or entries; for an array of arrays, of the innermost elements.")
        .shows("cardinality(ARRAY[5, 6])", "2")
        .neverFails()
        .kernel(
            "array<T> -> int",
            (call, context) ->
                depth(call.argumentTypes().get(0)) <= 1
                    ? TextKernels::sliceLength
                    : new Row(call, context).kernel(row -> innermost(row.list(0), row.type(0))))
        .batch("map<K,V> -> int", TextKernels::sliceLength)
        .row("array<T>, bigint -> int", ArrayDimensions::length);
    family
        .scalar(
            "array_length,array_upper",
            "The number of elements or entries. With a dimension, its length, or null if it is empty or its arrays differ in length.")
        .shows("array_length(ARRAY[ARRAY[1, 2, 3], ARRAY[4, 5, 6]], 2)", "3")
        .neverFails()
        .batch("array<T> -> int", TextKernels::sliceLength)
        .batch("map<K,V> -> int", TextKernels::sliceLength)
        .row("array<T>, bigint -> int", ArrayDimensions::length);
    family
        .scalar("array_lower", "1, if the dimension has a length.")
        .shows("array_lower(ARRAY[5, 6], 1)", "1")
        .neverFails()
        .row("array<T>, bigint -> int", row -> length(row) == null ? null : 1);
    family
        .scalar("array_ndims", "The number of dimensions, or null for an empty array.")
        .shows("array_ndims(ARRAY[ARRAY[5, 6]])", "2")
        .neverFails()
        .row("array<T> -> int", row -> row.list(0).isEmpty() ? null : depth(row.type(0)));
  }

  private static int depth(DataType type) {
    return type.kind() == TypeKind.LIST ? 1 + depth(type.child(0)) : 0;
  }

  private static int innermost(List<?> array, DataType type) {
    return depth(type) == 1
        ? array.size()
        : array.stream()
            .mapToInt(inner -> inner == null ? 0 : innermost((List<?>) inner, type.child(0)))
            .sum();
  }

  private static @Nullable Integer length(Row row) {
    long dimension = row.integer(1);
    if (dimension < 1 || dimension > depth(row.type(0))) {
      return null;
    }
    Stream<List<?>> arrays = Stream.of(row.list(0));
    for (int level = 1; level < dimension; level++) {
      arrays =
          arrays.flatMap(List::stream).map(inner -> inner == null ? List.of() : (List<?>) inner);
    }
    List<Integer> lengths = arrays.map(List::size).distinct().toList();
    return lengths.size() == 1 && lengths.get(0) > 0 ? lengths.get(0) : null;
  }
}
