package dev.anabranch.engine.function.scalar;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Json;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions on JSON, which is kept as text. A path looks like {@code $.a."b c"[0]}. */
public final class JsonFunctions {
  private static final Pattern STEP =
      Pattern.compile(
          "\\.(?:\"([^\"]*)\"|([^.\\[*]+))|\\[(?:\"([^\"]*)\"|'([^']*)'|(-?\\d{1,9}))]");
  private static final String SAMPLE = "'{\"a\": [1, \"x\"]}'";

  private JsonFunctions() {}

  public static Family family() {
    Family family = new Family("JSON");
    family
        .scalar("json_extract,json_query", "The JSON at a path such as `$.a[0]`, or null.")
        .shows("json_extract(" + SAMPLE + ", '$.a')", "[1,\"x\"]")
        .row("varchar, varchar -> varchar", row -> json(atPath(row)));
    family
        .scalar(
            "json_extract_scalar,json_value", "The string, number or boolean at a path, as text.")
        .shows("json_extract_scalar(" + SAMPLE + ", '$.a[1]')", "x")
        .row(
            "varchar, varchar -> varchar",
            row -> atPath(row).isContainerNode() ? null : text(atPath(row)));
    family
        .scalar("json_exists", "Whether there is anything at a path.")
        .shows("json_exists(" + SAMPLE + ", '$.b')", "false")
        .row("varchar, varchar -> boolean", row -> !atPath(row).isMissingNode());
    family
        .scalar(
            "json_extract_path,->", "The JSON under these keys and positions, which count from 0.")
        .shows("json_extract_path(" + SAMPLE + ", 'a', 1)", "\"x\"")
        .row("varchar, any... -> varchar", row -> json(underKeys(row)));
    family
        .scalar("json_extract_path_text,->>", "The same as text, a string without its quotes.")
        .shows("json_extract_path_text(" + SAMPLE + ", 'a', 1)", "x")
        .row("varchar, any... -> varchar", row -> text(underKeys(row)));
    family
        .scalar("json_array_length", "The length of a JSON array; null for other JSON.")
        .shows("json_array_length(" + SAMPLE + ", '$.a')", "2")
        .row(
            "varchar, varchar? -> int",
            row -> atPath(row) instanceof ArrayNode array ? array.size() : null);
    family
        .scalar("json_array_elements", "A JSON array as an array of JSON, ready for `UNNEST`.")
        .shows("json_array_elements(" + SAMPLE + ", '$.a')[1]", "1")
        .row(
            "varchar, varchar? -> array<varchar>",
            row ->
                atPath(row) instanceof ArrayNode array
                    ? array.valueStream().map(JsonNode::toString).toList()
                    : null);
    family
        .scalar("json_keys,json_object_keys", "The keys of a JSON object.")
        .shows("json_keys(" + SAMPLE + ")[1]", "a")
        .row(
            "varchar, varchar? -> array<varchar>",
            row ->
                atPath(row) instanceof ObjectNode object
                    ? object.propertyStream().map(Map.Entry::getKey).toList()
                    : null);
    family
        .scalar("json_typeof", "`object`, `array`, `string`, `number`, `boolean` or `null`.")
        .shows("json_typeof('1.5')", "number")
        .row("varchar -> varchar", row -> Names.fold(atPath(row).getNodeType().name()));
    family
        .scalar("json_valid", "Whether the text is JSON.")
        .shows("json_valid('{')", "false")
        .neverFails()
        .row("varchar -> boolean", JsonFunctions::isValid);
    family
        .scalar("json_parse,json_format", "The same JSON without spaces, or an error.")
        .shows("json_parse('[1, 2]')", "[1,2]")
        .row("varchar -> varchar", row -> json(atPath(row)));
    family
        .scalar("to_json", "Any value as JSON.")
        .shows("to_json(ARRAY['a', NULL])", "[\"a\",null]")
        .row("any -> varchar", row -> json(argument(row, 0)));
    family
        .scalar("json_build_array", "A JSON array of the arguments.")
        .shows("json_build_array(1, 'a')", "[1,\"a\"]")
        .seesNulls()
        .row(
            "any?... -> varchar",
            row ->
                json(
                    JsonNodeFactory.instance
                        .arrayNode()
                        .addAll(
                            IntStream.range(0, row.count())
                                .mapToObj(i -> argument(row, i))
                                .toList())));
    family
        .scalar("json_build_object", "A JSON object of keys and values in turn.")
        .shows("json_build_object('a', 1.50)", "{\"a\":1.50}")
        .seesNulls()
        .row("any?... -> varchar", JsonFunctions::object);
    return family;
  }

  private static JsonNode argument(Row row, int index) {
    return Json.of(row.value(index), row.type(index), row.context().zone());
  }

  private static @Nullable String json(JsonNode node) {
    return node.isMissingNode() ? null : node.toString();
  }

  private static @Nullable String text(JsonNode node) {
    return node.isNull() ? null : node.isTextual() ? node.textValue() : json(node);
  }

  private static JsonNode atPath(Row row) {
    String path = row.string(1, "$").replaceFirst("^(lax|strict) +", "");
    JsonNode node = Json.parse(row.string(0));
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
    JsonNode node = Json.parse(row.string(0));
    for (int i = 1; i < row.count(); i++) {
      node = child(node, requireNonNull(row.text(i)));
    }
    return node;
  }

  private static JsonNode child(JsonNode node, String key) {
    if (node.isArray() && key.matches("-?\\d{1,9}")) {
      int index = Integer.parseInt(key);
      return node.path(index < 0 ? node.size() + index : index);
    }
    return node.path(key);
  }

  private static boolean isValid(Row row) {
    try {
      return !Json.parse(row.string(0)).isMissingNode();
    } catch (AnabranchException e) {
      return false;
    }
  }

  private static String object(Row row) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < row.count(); i += 2) {
      if (row.isNull(i) || i + 1 == row.count()) {
        throw SqlState.INVALID_ARGUMENT.error(
            "json_build_object takes keys that are not null, each with a value.");
      }
      object.set(row.text(i), argument(row, i + 1));
    }
    return object.toString();
  }
}
