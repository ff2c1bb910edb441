package dev.anabranch.engine.function.scalar;

import static dev.anabranch.engine.function.scalar.ArrayFunctions.arguments;
import static dev.anabranch.engine.function.scalar.ArrayFunctions.order;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.ValueOrder;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on maps. */
final class MapFunctions {
  private MapFunctions() {}

  static void declare(Family family) {
    String sample = "MAP['a', 1]";
    family
        .scalar(
            "map",
            "A map from an array of keys and one of values, or from alternating keys and values.")
        .shows("element_at(map(ARRAY['a'], ARRAY[1]), 'a')", "1")
        .seesNulls()
        .row(
            "array<K>, array<V> -> map<K,V>",
            row -> row.isNull(0) || row.isNull(1) ? null : order(row).map(row.list(0), row.list(1)))
        .row(
            "any?... -> map<K,V>",
            row ->
                new ValueOrder(row.returnType().child(0))
                    .map(arguments(row, 0, 2), arguments(row, 1, 2)))
        .converting(MapFunctions::alternatingTypes)
        .returning(
            types ->
                types.isEmpty()
                    ? DataType.map(DataType.NULL, DataType.NULL)
                    : DataType.map(types.get(0), types.get(1)));
    family
        .scalar("map_keys", "The keys.")
        .shows("map_keys(" + sample + ")[1]", "a")
        .neverFails()
        .row("map<K,V> -> array<K>", row -> new ArrayList<>(row.map(0).keySet()));
    family
        .scalar("map_values", "The values.")
        .shows("map_values(" + sample + ")[1]", "1")
        .neverFails()
        .row("map<K,V> -> array<V>", row -> new ArrayList<>(row.map(0).values()));
    family
        .scalar("map_contains_key", "Whether the map has the key.")
        .shows("map_contains_key(" + sample + ", 'b')", "false")
        .neverFails()
        .row(
            "map<K,V>, K -> boolean",
            row ->
                row.map(0).keySet().stream()
                    .anyMatch(key -> order(row).compare(key, row.value(1)) == 0));
    family
        .scalar("map_entries", "The entries, as structs of `key` and `value`.")
        .shows("cardinality(map_entries(" + sample + "))", "1")
        .neverFails()
        .row(
            "map<K,V> -> array<any>",
            row ->
                row.map(0).entrySet().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                    .toList())
        .returning(types -> DataType.list(DataType.struct(types.get(0).fields())));
    family
        .scalar("map_from_entries", "A map from an array of structs of a key and a value.")
        .shows("map_from_entries(ARRAY[ROW('a', 1)])", "{a=1}")
        .row("array<T> -> map<K,V>", MapFunctions::fromEntries)
        .returning(MapFunctions::typeOfEntries);
    family
        .scalar("map_concat", "The entries of all the maps; a later value replaces an earlier.")
        .shows("map_concat(" + sample + ", MAP['a', 2])['a']", "2")
        .neverFails()
        .row("map<K,V>... -> map<K,V>", MapFunctions::mergeMaps);
  }

  private static List<DataType> alternatingTypes(List<DataType> given) {
    if (given.size() % 2 != 0) {
      throw SqlState.UNKNOWN_FUNCTION.error("A map takes a value after each key.");
    }
    DataType[] common = {DataType.NULL, DataType.NULL};
    for (int i = 0; i < given.size(); i++) {
      DataType type = Coercions.common(common[i % 2], given.get(i));
      if (type == null) {
        throw SqlState.TYPE_MISMATCH.error(
            "A map cannot mix %s and %s.", common[i % 2], given.get(i));
      }
      common[i % 2] = type;
    }
    return IntStream.range(0, given.size()).mapToObj(i -> common[i % 2]).toList();
  }

  private static Map<@Nullable Object, @Nullable Object> mergeMaps(Row row) {
    Map<@Nullable Object, @Nullable Object> merged = new TreeMap<>(order(row));
    for (int i = 0; i < row.count(); i++) {
      merged.putAll(row.map(i));
    }
    return merged;
  }

  private static DataType typeOfEntries(List<DataType> types) {
    DataType entry = types.get(0).child(0);
    if (entry.kind() != TypeKind.STRUCT || entry.fields().size() != 2) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'map_from_entries' takes an array of structs of two fields.");
    }
    return DataType.map(entry.child(0), entry.child(1));
  }

  private static Map<Object, @Nullable Object> fromEntries(Row row) {
    return new ValueOrder(row.returnType().child(0)).map(fieldOfEach(row, 0), fieldOfEach(row, 1));
  }

  private static List<@Nullable Object> fieldOfEach(Row row, int field) {
    List<@Nullable Object> entries = row.list(0);
    entries.replaceAll(entry -> entry == null ? null : ((List<?>) entry).get(field));
    return entries;
  }
}
