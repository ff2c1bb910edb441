package dev.anabranch.engine.function.scalar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.Jsonb;
import dev.anabranch.engine.function.Row;
import dev.anabranch.engine.function.cast.ArrayParser;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on JSON, which is kept as text. A path looks like {@code $.a."b c"[0]}. */
public final class JsonFunctions {
  private static final Pattern STEP =
      Pattern.compile(
          "\\.(?:\"([^\"]*)\"|([^.\\[*]+))|\\[(?:\"([^\"]*)\"|'([^']*)'|(-?\\d{1,9}))]");
  private static final Pattern POSITION = Pattern.compile("-?\\d{1,9}");
  private static final String SAMPLE = "'{\"a\": [1, \"x\"]}'";

  private JsonFunctions() {}

  public static Family family() {
    Family family = new Family("JSON");
    family
        .scalar("json_extract,json_query", "The JSON at a path such as `$.a[0]`, or null.")
        .shows("json_extract(" + SAMPLE + ", '$.a')", "[1,\"x\"]")
        .row("varchar, varchar -> json", row -> json(row, atPath(row)));
    family
        .scalar(
            "json_extract_scalar,json_value", "The string, number or boolean at a path, as text.")
        .shows("json_extract_scalar(" + SAMPLE + ", '$.a[1]')", "x")
        .row(
            "varchar, varchar -> varchar",
            row -> atPath(row).isContainerNode() ? null : JsonText.text(atPath(row)));
    family
        .scalar("json_exists", "Whether there is anything at a path.")
        .shows("json_exists(" + SAMPLE + ", '$.b')", "false")
        .row("varchar, varchar -> boolean", row -> !atPath(row).isMissingNode());
    family
        .scalar(
            "json_extract_path,jsonb_extract_path,->",
            "The JSON under these keys and positions, which count from 0.")
        .shows("json_extract_path(" + SAMPLE + ", 'a', 1)", "\"x\"")
        .row("varchar, any... -> json", row -> json(row, underKeys(row)));
    family
        .scalar(
            "json_extract_path_text,jsonb_extract_path_text,->>",
            "The same as text, a string without its quotes.")
        .shows("json_extract_path_text(" + SAMPLE + ", 'a', 1)", "x")
        .row("varchar, any... -> varchar", row -> text(row, underKeys(row)));
    family
        .scalar(
            "json_array_length,jsonb_array_length",
            "The length of a JSON array; null for other JSON.")
        .shows("json_array_length(" + SAMPLE + ", '$.a')", "2")
        .row(
            "varchar, varchar? -> int",
            row -> atPath(row) instanceof ArrayNode array ? array.size() : null);
    declareOperators(family);
    declareRows(family);
    family
        .scalar("json_keys", "The keys of a JSON object.")
        .shows("json_keys(" + SAMPLE + ")[1]", "a")
        .row(
            "varchar, varchar? -> array<varchar>",
            row -> atPath(row).isObject() ? keys(atPath(row)) : null);
    family
        .scalar("json_size", "The number of elements or keys at a path.")
        .shows("json_size(" + SAMPLE + ", '$.a')", "2")
        .row(
            "varchar, varchar -> int",
            row -> atPath(row).isMissingNode() ? null : atPath(row).size());
    family
        .scalar("json_format", "The same JSON without spaces, as text.")
        .shows("json_format('[1, 2]')", "[1,2]")
        .row("varchar -> varchar", row -> atPath(row).toString());
    family
        .scalar(
            "json_typeof,jsonb_typeof",
            "`object`, `array`, `string`, `number`, `boolean` or `null`.")
        .shows("json_typeof('1.5')", "number")
        .row("varchar -> varchar", row -> Names.fold(atPath(row).getNodeType().name()));
    family
        .scalar("json_valid", "Whether the text is JSON.")
        .shows("json_valid('{')", "false")
        .neverFails()
        .row("varchar -> boolean", JsonFunctions::isValid);
    family
        .scalar("json_parse", "The same JSON without spaces, or an error.")
        .shows("json_parse('[1, 2]')", "[1,2]")
        .row("varchar -> json", row -> json(row, atPath(row)));
    family
        .scalar("to_json,to_jsonb,row_to_json,array_to_json", "Any value as JSON.")
        .shows("to_json(ARRAY['a', NULL])", "[\"a\",null]")
        .row("any -> json", row -> json(row, argument(row, 0)));
    family
        .scalar("json_build_array,jsonb_build_array", "A JSON array of the arguments.")
        .shows("json_build_array(1, 'a')", "[1,\"a\"]")
        .seesNulls()
        .row(
            "any?... -> json",
            row ->
                json(
                    row,
                    JsonNodeFactory.instance
                        .arrayNode()
                        .addAll(
                            IntStream.range(0, row.count())
                                .mapToObj(i -> argument(row, i))
                                .toList())));
    family
        .scalar(
            "json_build_object,jsonb_build_object",
            "A JSON object from alternating keys and values.")
        .shows("json_build_object('a', 1.50)", "{\"a\":1.50}")
        .seesNulls()
        .row("any?... -> json", JsonFunctions::object);
    JsonEdits.declare(family);
    family.declarations().forEach(function -> function.refiningByType(JsonFunctions::likeSource));
    return family;
  }

  private static void declareOperators(Family family) {
    family
        .scalar("#>", "The JSON under the keys and positions of `'{a,0}'`.")
        .shows(SAMPLE + " #> '{a,1}'", "\"x\"")
        .row("varchar, varchar -> json", row -> json(row, underArray(row)))
        .row("varchar, array<varchar> -> json", row -> json(row, underArray(row)));
    family
        .scalar("#>>", "The same as text.")
        .shows(SAMPLE + " #>> '{a,1}'", "x")
        .row("varchar, varchar -> varchar", row -> text(row, underArray(row)))
        .row("varchar, array<varchar> -> varchar", row -> text(row, underArray(row)));
    family
        .scalar(
            "json_concat,jsonb_concat",
            "Merges two objects, preferring the second's values; concatenates anything else into an array.")
        .shows("json_concat('[1]', '2')", "[1,2]")
        .row("varchar, varchar -> json", JsonFunctions::concat);
    family
        .scalar(
            "json_set,jsonb_set",
            "Sets the value at a path such as `'{a,b}'`, whose last key may be new.")
        .shows("json_set(" + SAMPLE + ", '{a}', '2')", "{\"a\":2}")
        .row("varchar, varchar, varchar -> json", JsonFunctions::set)
        .row("varchar, array<varchar>, varchar -> json", JsonFunctions::set);
  }

  private static void declareRows(Family family) {
    family
        .scalar(
            "json_array_elements,jsonb_array_elements", "A row for each element of a JSON array.")
        .shows("json_array_elements(" + SAMPLE + " -> 'a')", "1")
        .asRows()
        .row(
            "varchar -> array<json>",
            row ->
                container(row, JsonNodeType.ARRAY)
                    .valueStream()
                    .map(node -> json(row, node))
                    .toList());
    family
        .scalar(
            "json_array_elements_text,jsonb_array_elements_text",
            "The same as texts, strings without their quotes.")
        .shows("json_array_elements_text('[\"x\"]')", "x")
        .asRows()
        .row(
            "varchar -> array<varchar>",
            row ->
                container(row, JsonNodeType.ARRAY)
                    .valueStream()
                    .map(node -> text(row, node))
                    .toList());
    family
        .scalar("json_object_keys,jsonb_object_keys", "A row for each key of a JSON object.")
        .shows("json_object_keys(" + SAMPLE + ")", "a")
        .asRows()
        .row("varchar -> array<varchar>", row -> keys(container(row, JsonNodeType.OBJECT)));
    entries(
        family
            .scalar(
                "json_each,jsonb_each",
                "A row of `key` and `value` for each entry of a JSON object.")
            .shows("value FROM json_each(" + SAMPLE + ")", "[1,\"x\"]"),
        DataType.JSON,
        JsonFunctions::json);
    entries(
        family
            .scalar("json_each_text,jsonb_each_text", "The same with the values as texts.")
            .shows("key FROM json_each_text(" + SAMPLE + ")", "a"),
        DataType.VARCHAR,
        JsonFunctions::text);
  }

  private static void entries(
      Declaration function, DataType type, BiFunction<Row, JsonNode, @Nullable String> value) {
    function
        .asRows()
        .row(
            "varchar -> array<any>",
            row ->
                container(row, JsonNodeType.OBJECT)
                    .propertyStream()
                    .map(entry -> Arrays.asList(entry.getKey(), value.apply(row, entry.getValue())))
                    .toList())
        .returning(
            types -> DataType.list(DataType.struct(DataType.map(DataType.VARCHAR, type).fields())));
  }

  private static JsonNode container(Row row, JsonNodeType type) {
    JsonNode node = JsonText.parse(row.string(0));
    if (node.getNodeType() != type) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'%s' is not a JSON %s.", Failures.shorten(row.string(0)), Names.fold(type.name()));
    }
    return node;
  }

  private static List<String> keys(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).toList();
  }

  private static @Nullable String concat(Row row) {
    JsonNode left = JsonText.parse(row.string(0));
    JsonNode right = JsonText.parse(row.string(1));
    if (left instanceof ObjectNode first && right instanceof ObjectNode second) {
      return json(row, first.setAll(second));
    }
    return json(row, asArray(left).addAll(asArray(right)));
  }

  private static ArrayNode asArray(JsonNode node) {
    return node instanceof ArrayNode array ? array : JsonNodeFactory.instance.arrayNode().add(node);
  }

  private static @Nullable String set(Row row) {
    JsonNode root = JsonText.parse(row.string(0));
    List<?> keys = keysIn(row);
    if (keys.isEmpty()) {
      return json(row, root);
    }
    JsonNode parent = under(root, keys.subList(0, keys.size() - 1));
    String key = String.valueOf(keys.get(keys.size() - 1));
    JsonNode value = JsonText.parse(row.string(2));
    if (parent instanceof ObjectNode object) {
      object.set(key, value);
    } else if (parent instanceof ArrayNode array) {
      if (!POSITION.matcher(key).matches()) {
        throw SqlState.INVALID_ARGUMENT.error(
            "'%s' is not a position in a JSON array.", Failures.shorten(key));
      }
      int index = index(array, key);
      array.remove(index);
      array.insert(index, value);
    }
    return json(row, root);
  }

  private static List<?> keysIn(Row row) {
    return row.type(1).kind() == TypeKind.LIST ? row.list(1) : ArrayParser.elements(row.string(1));
  }

  private static JsonNode underArray(Row row) {
    return under(JsonText.parse(row.string(0)), keysIn(row));
  }

  private static JsonNode under(JsonNode root, List<?> keys) {
    JsonNode node = root;
    for (Object key : keys) {
      node = key == null ? MissingNode.getInstance() : child(node, key.toString());
    }
    return node;
  }

  private static JsonNode argument(Row row, int index) {
    return JsonText.of(row.value(index), row.type(index), row.context().zone());
  }

  /** What is made from a JSONB is one too. */
  private static DataType likeSource(DataType result, List<Expr> arguments) {
    if (arguments.isEmpty() || arguments.get(0).type().form() != Subtype.Form.JSONB) {
      return result;
    }
    return result.isJson() ? DataType.JSONB : result.mapParts(part -> likeSource(part, arguments));
  }

  private static boolean isOfJsonb(Row row) {
    return row.count() > 0 && row.type(0).form() == Subtype.Form.JSONB;
  }

  static @Nullable String json(Row row, JsonNode node) {
    return node.isMissingNode() ? null : isOfJsonb(row) ? Jsonb.text(node) : node.toString();
  }

  private static @Nullable String text(Row row, JsonNode node) {
    return node.isContainerNode() ? json(row, node) : JsonText.text(node);
  }

  private static JsonNode atPath(Row row) {
    String path = row.string(1, "$").replaceFirst("^(lax|strict) +", "");
    JsonNode node = JsonText.parse(row.string(0));
    Matcher step = STEP.matcher(path);
    int at = 1;
    for (; at < path.length() && step.region(at, path.length()).lookingAt(); at = step.end()) {
      node =
          child(
              node,
              IntStream.rangeClosed(1, step.groupCount())
                  .mapToObj(step::group)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElseThrow());
    }
    if (!path.startsWith("$") || at < path.length()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "'%s' is not a JSON path of keys and positions, such as $.a[0].", Failures.shorten(path));
    }
    return node;
  }

  private static JsonNode underKeys(Row row) {
    return under(
        JsonText.parse(row.string(0)),
        IntStream.range(1, row.count()).mapToObj(row::text).toList());
  }

  private static JsonNode child(JsonNode node, String key) {
    return node.isArray() && POSITION.matcher(key).matches()
        ? node.path(index(node, key))
        : node.path(key);
  }

  private static int index(JsonNode array, String position) {
    int index = Integer.parseInt(position);
    return index < 0 ? array.size() + index : index;
  }

  private static boolean isValid(Row row) {
    try {
      return !JsonText.parse(row.string(0)).isMissingNode();
    } catch (AnabranchException e) {
      return false;
    }
  }

  private static @Nullable String object(Row row) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < row.count(); i += 2) {
      if (row.isNull(i) || i + 1 == row.count()) {
        throw SqlState.INVALID_ARGUMENT.error(
            "json_build_object takes keys that are not null, each with a value.");
      }
      object.set(row.text(i), argument(row, i + 1));
    }
    return json(row, object);
  }
}
