package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.ValueOrder;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on arrays and structs. Positions count from 1. */
public final class ArrayFunctions {
  private ArrayFunctions() {}

  public static Family family() {
    Family family = new Family("Arrays, maps and structs");
    declareMakers(family);
    declareLookups(family);
    declareChanges(family);
    declareSets(family);
    declareContains(
        family, "@>", 0, "Whether the first array or JSON holds all of the second.", "true");
    declareContains(
        family, "<@", 1, "Whether the second array or JSON holds all of the first.", "false");
    MapFunctions.declare(family);
    return family;
  }

  private static void declareMakers(Family family) {
    family
        .scalar("array", "An array of the arguments.")
        .shows("cardinality(ARRAY[1, NULL])", "2")
        .seesNulls()
        .neverFails()
        .row("T?... -> array<T>", row -> arguments(row, 0, 1));
    family
        .scalar("row", "A struct of the arguments.")
        .shows("ROW(1, 'a') IS NULL", "false")
        .seesNulls()
        .neverFails()
        .batch("any... -> any", ArrayFunctions::struct)
        .returning(
            types ->
                DataType.struct(
                    IntStream.range(0, types.size())
                        .mapToObj(i -> new Field("f" + (i + 1), types.get(i)))
                        .toList()));
    family
        .scalar("sequence", "The integers from start to stop inclusive, by a step.")
        .shows("array_join(sequence(1, 7, 3), ' ')", "1 4 7")
        .row("bigint, bigint, bigint? -> array<bigint>", ArrayFunctions::sequence);
  }

  private static void declareLookups(Family family) {
    ArrayDimensions.declare(family);
    family
        .scalar("element_at", "`x[i]`: the element or value there, or null; -1 is the last.")
        .shows("element_at(ARRAY[5, 6], -1)", "6")
        .neverFails()
        .batch("array<T>, bigint -> T", ArrayFunctions::element)
        .batch("map<K,V>, K -> V", ArrayFunctions::element);
    family
        .scalar(
            "contains,array_contains",
            "Whether an array contains the element, or a text the substring.")
        .shows("contains(ARRAY[5, 6], 6)", "true")
        .neverFails()
        .row("varchar, varchar -> boolean", row -> row.string(0).contains(row.string(1)))
        .row(
            "array<T>, T -> boolean",
            row ->
                position(row) > 0
                    ? Boolean.TRUE
                    : row.list(0).contains(null) ? null : Boolean.FALSE);
    family
        .scalar("array_position", "The element's first position, or null.")
        .shows("array_position(ARRAY[5, 6], 6)", "2")
        .seesNulls()
        .neverFails()
        .row(
            "array<T>, T -> int",
            row -> row.isNull(0) || position(row) == 0 ? null : position(row));
    family
        .scalar("array_positions", "All positions of the element.")
        .shows("array_positions(ARRAY[5, 6, 5], 5)", "[1, 3]")
        .seesNulls()
        .neverFails()
        .row(
            "array<T>, T -> array<int>",
            row -> row.isNull(0) ? null : positions(row).boxed().toList());
    family
        .scalar("array_min", "The least element that is not null.")
        .shows("array_min(ARRAY[6, 5])", "5")
        .neverFails()
        .row(
            "array<T> -> T",
            row -> row.list(0).stream().filter(Objects::nonNull).min(order(row)).orElse(null));
    family
        .scalar("array_max", "The greatest element that is not null.")
        .shows("array_max(ARRAY[6, 5])", "6")
        .neverFails()
        .row(
            "array<T> -> T",
            row -> row.list(0).stream().filter(Objects::nonNull).max(order(row)).orElse(null));
    family
        .scalar(
            "array_join,array_to_string",
            "The elements as text with a separator; nulls are left out, or replaced.")
        .shows("array_join(ARRAY[1, NULL], '-', '?')", "1-?")
        .row("array<T>, varchar, varchar? -> varchar", ArrayFunctions::join);
  }

  private static void declareChanges(Family family) {
    family
        .scalar("array_append", "With one more element at the end.")
        .shows("array_append(ARRAY[1], 2)[2]", "2")
        .seesNulls()
        .row("array<T>, T -> array<T>", row -> both(orEmpty(row, 0), arguments(row, 1, 2)));
    family
        .scalar("array_prepend", "With one more element at the start.")
        .shows("array_prepend(0, ARRAY[1])[1]", "0")
        .seesNulls()
        .row("T, array<T> -> array<T>", row -> both(arguments(row, 0, 2), orEmpty(row, 1)));
    family
        .scalar("array_cat,array_concat", "Concatenates arrays; a null one counts as empty.")
        .shows("array_cat(ARRAY[1], ARRAY[2])[2]", "2")
        .seesNulls()
        .row("array<T>... -> array<T>", ArrayFunctions::concat);
    family
        .scalar("array_remove", "Without the elements equal to the value.")
        .shows("cardinality(array_remove(ARRAY[1, 2, 1], 1))", "1")
        .seesNulls()
        .neverFails()
        .row(
            "array<T>, T -> array<T>",
            row -> row.isNull(0) ? null : select(row, arguments(row, 1, 2), false));
    family
        .scalar(
            "array_replace", "Replaces each element equal to the second argument with the third.")
        .shows("array_replace(ARRAY[1, 2], 1, 5)", "[5, 2]")
        .seesNulls()
        .neverFails()
        .row("array<T>, T, T -> array<T>", row -> row.isNull(0) ? null : replace(row));
    family
        .scalar("trim_array", "Without its last n elements.")
        .shows("trim_array(ARRAY[1, 2], 1)", "[1]")
        .row("array<T>, bigint -> array<T>", ArrayFunctions::trim);
    family
        .scalar("array_sort", "In ascending order, nulls last.")
        .shows("array_sort(ARRAY[6, 5])[1]", "5")
        .neverFails()
        .row("array<T> -> array<T>", row -> row.list(0).stream().sorted(order(row)).toList());
    family
        .scalar("slice", "n elements from a position; a negative position counts from the end.")
        .shows("slice(ARRAY[4, 5, 6], -2, 1)[1]", "5")
        .row("array<T>, bigint, bigint -> array<T>", ArrayFunctions::slice);
    family
        .scalar("flatten", "An array of arrays as one array.")
        .shows("cardinality(flatten(ARRAY[ARRAY[1], ARRAY[2, 3]]))", "3")
        .neverFails()
        .row(
            "array<array<T>> -> array<T>",
            row ->
                row.list(0).stream()
                    .filter(Objects::nonNull)
                    .flatMap(inner -> ((List<?>) inner).stream())
                    .toList());
  }

  private static void declareContains(
      Family family, String name, int whole, String doc, String result) {
    family
        .scalar(name, doc)
        .shows("ARRAY[1, 2] " + name + " ARRAY[2]", result)
        .row(
            "array<T>, array<T> -> boolean",
            row -> holdsAll(row.list(whole), row.list(1 - whole), order(row)))
        .row(
            "varchar, varchar -> boolean",
            row ->
                JsonText.contains(
                    JsonText.parse(row.string(whole)), JsonText.parse(row.string(1 - whole))));
  }

  private static boolean holdsAll(List<?> whole, List<?> part, ValueOrder order) {
    Set<@Nullable Object> elements = new TreeSet<>(order);
    elements.addAll(whole);
    return part.stream().allMatch(element -> element != null && elements.contains(element));
  }

  private static void declareSets(Family family) {
    String twoArrays = "array<T>, array<T> -> array<T>";
    family
        .scalar("array_distinct", "Without duplicates.")
        .shows("cardinality(array_distinct(ARRAY[1, 2, 1]))", "2")
        .neverFails()
        .row("array<T> -> array<T>", row -> order(row).distinct(row.list(0)));
    family
        .scalar("array_union", "The elements of either, once each.")
        .shows("cardinality(array_union(ARRAY[1, 2], ARRAY[2, 3]))", "3")
        .row(twoArrays, row -> order(row).distinct(both(row.list(0), row.list(1))));
    family
        .scalar("array_intersect", "The elements of both, once each.")
        .shows("array_intersect(ARRAY[1, 2], ARRAY[2, 3])[1]", "2")
        .neverFails()
        .row(twoArrays, row -> order(row).distinct(select(row, row.list(1), true)));
    family
        .scalar("array_except", "The distinct elements of the first that are not in the second.")
        .shows("array_except(ARRAY[1, 2], ARRAY[2, 3])[1]", "1")
        .neverFails()
        .row(twoArrays, row -> order(row).distinct(select(row, row.list(1), false)));
    family
        .scalar(
            "arrays_overlap,&&", "Whether they share an element that is not null, or an address.")
        .shows("arrays_overlap(ARRAY[1, 2], ARRAY[2])", "true")
        .neverFails()
        .row(
            "array<T>, array<T> -> boolean",
            row -> select(row, row.list(1), true).stream().anyMatch(Objects::nonNull))
        .row(
            "inet, inet -> boolean",
            row -> NetworkFunctions.holds(row, 0, 1) || NetworkFunctions.holds(row, 1, 0));
  }

  /** The order of the first argument's elements or keys. */
  static ValueOrder order(Row row) {
    return row.prepared("", ValueOrder.class, unused -> new ValueOrder(row.type(0).child(0)));
  }

  static List<@Nullable Object> arguments(Row row, int first, int step) {
    return IntStream.iterate(first, i -> i < row.count(), i -> i + step)
        .mapToObj(row::value)
        .toList();
  }

  private static List<@Nullable Object> orEmpty(Row row, int index) {
    return row.isNull(index) ? List.of() : row.list(index);
  }

  private static List<@Nullable Object> both(List<?> first, List<?> second) {
    Failures.checkElements((double) first.size() + second.size());
    List<@Nullable Object> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  static @Nullable List<@Nullable Object> concat(Row row) {
    List<@Nullable Object> all = null;
    for (int i = 0; i < row.count(); i++) {
      all = row.isNull(i) ? all : both(all == null ? List.of() : all, row.list(i));
    }
    return all;
  }

  static List<@Nullable Object> reverse(Row row) {
    List<@Nullable Object> elements = row.list(0);
    Collections.reverse(elements);
    return elements;
  }

  private static List<@Nullable Object> select(Row row, List<?> others, boolean among) {
    Set<@Nullable Object> set = new TreeSet<>(order(row));
    set.addAll(others);
    return row.list(0).stream().filter(element -> set.contains(element) == among).toList();
  }

  private static int position(Row row) {
    return positions(row).findFirst().orElse(0);
  }

  private static List<@Nullable Object> replace(Row row) {
    List<@Nullable Object> elements = row.list(0);
    positions(row).forEach(position -> elements.set(position - 1, row.value(2)));
    return elements;
  }

  private static List<@Nullable Object> trim(Row row) {
    List<@Nullable Object> elements = row.list(0);
    if (row.integer(1) < 0 || row.integer(1) > elements.size()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "trim_array cannot take %d of %d elements.", row.integer(1), elements.size());
    }
    return elements.subList(0, elements.size() - (int) row.integer(1));
  }

  private static IntStream positions(Row row) {
    List<@Nullable Object> elements = row.list(0);
    Object wanted = row.value(1);
    return IntStream.range(0, elements.size())
        .filter(i -> order(row).compare(elements.get(i), wanted) == 0)
        .map(i -> i + 1);
  }

  private static void struct(Vector[] arguments, Vector out) {
    for (int i = 0; i < arguments.length; i++) {
      Vectors.copy(arguments[i].flat(), Vectors.allRows(out.size()), out.size(), out.child(i), 0);
    }
  }

  private static void element(Vector[] arguments, Vector out) {
    Vector containers = arguments[0].flat();
    Vector keys = arguments[1].flat();
    int[] one = new int[1];
    for (int row = 0; row < out.size(); row++) {
      one[0] = out.isNull(row) ? -1 : find(containers, keys, row);
      if (one[0] < 0) {
        out.setNull(row);
      } else {
        Vectors.copy(containers.child(containers.childCount() - 1), one, 1, out, row);
      }
    }
  }

  /** The row of the children that a key or a position names, or -1. */
  private static int find(Vector containers, Vector keys, int row) {
    int start = containers.starts()[row];
    int length = containers.lengths()[row];
    if (containers.type().kind() == TypeKind.LIST) {
      long index = keys.longs()[row] < 0 ? length + keys.longs()[row] : keys.longs()[row] - 1;
      return index >= 0 && index < length ? start + (int) index : -1;
    }
    for (int entry = start; entry < start + length; entry++) {
      if (Ordering.compare(containers.child(0), entry, keys, row) == 0) {
        return entry;
      }
    }
    return -1;
  }

  private static String join(Row row) {
    List<@Nullable String> texts = new ArrayList<>();
    for (Object element : row.list(0)) {
      texts.add(
          element != null
              ? ValueText.of(element, row.type(0).child(0), row.context().zone())
              : row.count() > 2 ? row.string(2) : null);
    }
    return DelimitedText.join(texts, row.string(1));
  }

  private static List<@Nullable Object> slice(Row row) {
    List<@Nullable Object> elements = row.list(0);
    if (row.integer(1) == 0 || row.integer(2) < 0) {
      throw SqlState.INVALID_ARGUMENT.error("slice counts from 1, and takes no negative length.");
    }
    long start = row.integer(1) < 0 ? elements.size() + row.integer(1) : row.integer(1) - 1;
    return start < 0 ? List.of() : elements.stream().skip(start).limit(row.integer(2)).toList();
  }

  private static List<Long> sequence(Row row) {
    long start = row.integer(0);
    long span = Math.subtractExact(row.integer(1), start);
    long step = row.integer(2, span < 0 ? -1 : 1);
    if (step == 0) {
      throw SqlState.INVALID_ARGUMENT.error("The step of a sequence cannot be 0.");
    }
    int count = Failures.checkElements((double) Math.floorDiv(span, step) + 1);
    return IntStream.range(0, count).mapToObj(i -> start + i * step).toList();
  }
}
