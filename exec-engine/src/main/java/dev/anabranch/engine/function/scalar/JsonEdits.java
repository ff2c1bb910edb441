package dev.anabranch.engine.function.scalar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.JsonText;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that take parts out of JSON, and that ask for its keys. */
public final class JsonEdits {
  /** What {@code -} means for JSON. */
  public static final String DELETE = "jsonb_delete";

  private JsonEdits() {}

  static void declare(Family family) {
    family
        .scalar(
            DELETE,
            "Without these keys or strings, or the element at this position. Also written `-`.")
        .shows("JSONB '{\"a\": 1, \"b\": 2}' - 'a'", "{\"b\": 2}")
        .row("varchar, varchar -> json", row -> without(row, List.of(row.string(1))))
        .row("varchar, array<varchar> -> json", row -> without(row, row.list(1)))
        .row("varchar, int -> json", JsonEdits::withoutElement);
    family
        .scalar(
            "jsonb_exists",
            "Whether it has this key or string at its top. PostgreSQL writes it `?`, which is a parameter here.")
        .shows("jsonb_exists('{\"a\": 1}', 'a')", "true")
        .row(
            "varchar, varchar -> boolean",
            row -> {
              JsonNode node = JsonText.parse(row.string(0));
              return node.isObject()
                  ? node.has(row.string(1))
                  : JsonText.contains(node, TextNode.valueOf(row.string(1)));
            });
    family
        .scalar(
            "json_strip_nulls,jsonb_strip_nulls",
            "Without the keys whose values are null, at any depth.")
        .shows("json_strip_nulls('{\"a\": null, \"b\": 2}')", "{\"b\":2}")
        .row(
            "varchar -> json",
            row -> JsonFunctions.json(row, withoutNulls(JsonText.parse(row.string(0)))));
  }

  private static @Nullable String without(Row row, List<?> keys) {
    JsonNode node = JsonText.parse(row.string(0));
    if (node instanceof ObjectNode object) {
      object.properties().removeIf(entry -> keys.contains(entry.getKey()));
    } else {
      array(node).removeIf(element -> element.isTextual() && keys.contains(element.textValue()));
    }
    return JsonFunctions.json(row, node);
  }

  private static @Nullable String withoutElement(Row row) {
    ArrayNode array = array(JsonText.parse(row.string(0)));
    array.remove((int) row.integer(1) + (row.integer(1) < 0 ? array.size() : 0));
    return JsonFunctions.json(row, array);
  }

  private static ArrayNode array(JsonNode node) {
    if (node instanceof ArrayNode array) {
      return array;
    }
    throw SqlState.INVALID_ARGUMENT.error(
        "That cannot be deleted from '%s'.", Failures.shorten(node.toString()));
  }

  private static JsonNode withoutNulls(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.removeNulls();
    }
    node.forEach(JsonEdits::withoutNulls);
    return node;
  }
}
