package dev.anabranch.engine.function.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.Jsonb;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.function.aggregate.Collected.Group;
import dev.anabranch.engine.function.operator.Concatenation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Declares the aggregates that gather a group's values into one. */
public final class CollectingAggregates {
  private CollectingAggregates() {}

  public static Family family() {
    Family family = new Family("Collecting aggregates");
    family
        .aggregate("array_agg,list", "All values, nulls too, as an array.")
        .shows(BasicAggregates.over("array_join(array_agg(y ORDER BY y DESC), ' ')"), "12 5 4 3")
        .accumulator(
            "T -> array<T>", call -> new Collected(call, true, null, group -> group.values(0)));
    family
        .aggregate(
            "string_agg,listagg,group_concat",
            "The values as text, with a separator or a comma between them.")
        .shows(BasicAggregates.over("string_agg(y, '+' ORDER BY y)"), "3+4+5+12")
        .accumulator(
            "any, varchar? -> varchar",
            call -> new Collected(call, false, null, CollectingAggregates::join))
        .converting(Concatenation::asText);
    family
        .aggregate("map_agg", "A map of keys and values; for a duplicate key, the first value.")
        .shows(BasicAggregates.over("element_at(map_agg(y, x), 12)"), "7")
        .accumulator(
            "K, V -> map<K,V>",
            call -> new Collected(call, false, null, group -> byKey(group, false)));
    family
        .aggregate("histogram", "A map from each value to its number of rows.")
        .shows(BasicAggregates.over("element_at(histogram(x), 2)"), "2")
        .accumulator(
            "K -> map<K,bigint>",
            call -> new Collected(call, false, null, group -> byKey(group, true)));
    declareJson(family, "json", JsonNode::toString, "[1,2,2,7]", "{\"1\":3,\"2\":5,\"7\":12}");
    declareJson(family, "jsonb", Jsonb::text, "[1, 2, 2, 7]", "{\"1\": 3, \"2\": 5, \"7\": 12}");
    return family;
  }

  private static void declareJson(
      Family family,
      String type,
      Function<JsonNode, String> spelling,
      String array,
      String object) {
    family
        .aggregate(type + "_agg", "All values as a JSON array, instants in UTC.")
        .shows(BasicAggregates.over(type + "_agg(x ORDER BY x)"), array)
        .accumulator(
            "T -> " + type,
            call ->
                new Collected(
                    call,
                    true,
                    null,
                    group ->
                        spelling.apply(
                            JsonText.of(
                                group.values(0),
                                DataType.list(call.argumentTypes().get(0)),
                                ZoneOffset.UTC))));
    family
        .aggregate(
            type + "_object_agg",
            "A JSON object of keys and values; for a duplicate key, the first value.")
        .shows(BasicAggregates.over(type + "_object_agg(x, y)"), object)
        .accumulator(
            "K, V -> " + type,
            call ->
                new Collected(call, false, null, group -> spelling.apply(jsonObject(call, group))));
  }

  private static JsonNode jsonObject(Resolved call, Group group) {
    DataType map = DataType.map(call.argumentTypes().get(0), call.argumentTypes().get(1));
    return JsonText.of(byKey(group, false), map, ZoneOffset.UTC);
  }

  private static String join(Group group) {
    Vector[] arguments = group.arguments();
    StringBuilder text = new StringBuilder();
    for (int row : group.rows()) {
      if (row != group.rows()[0]) {
        text.append(
            arguments.length == 1 ? "," : Objects.toString(Values.get(arguments[1], row), ""));
      }
      Failures.checkLength(text.append(Values.getString(arguments[0], row)).length());
    }
    return text.toString();
  }

  private static Map<@Nullable Object, @Nullable Object> byKey(Group group, boolean counts) {
    Group sorted = group.sorted(false);
    int[] starts = Statistics.runStarts(sorted);
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int run = 0; run < starts.length; run++) {
      map.put(
          sorted.first(starts[run]),
          counts
              ? (Object) Statistics.runLength(sorted, starts, run)
              : Values.get(sorted.arguments()[1], sorted.rows()[starts[run]]));
    }
    return map;
  }
}
