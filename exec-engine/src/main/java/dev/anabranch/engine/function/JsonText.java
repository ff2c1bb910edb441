package dev.anabranch.engine.function;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.ValueText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads JSON text with its numbers exact, and turns SQL values into JSON. */
public final class JsonText {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private JsonText() {}

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readValue(text, JsonNode.class);
    } catch (JsonProcessingException e) {
      throw SqlState.INVALID_JSON.error(e, "'%s' is not JSON.", Failures.shorten(text));
    }
  }

  public static JsonNode of(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return MAPPER.nullNode();
    } else if (type.kind() == TypeKind.LIST) {
      ArrayNode array = MAPPER.createArrayNode();
      ((List<?>) value).forEach(element -> array.add(of(element, type.child(0), zone)));
      return array;
    } else if (type.isJson()) {
      return parse((String) value);
    } else if (value instanceof BigDecimal decimal) {
      return MAPPER.getNodeFactory().rawValueNode(new RawValue(decimal.toPlainString()));
    } else if (type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ) {
      // ISO 8601, which is what readers of JSON parse.
      return TextNode.valueOf(
          ValueText.of(value, type, zone)
              .replaceFirst(" ", "T")
              .replaceFirst("(:.*[+-]\\d\\d)( BC)?$", "$1:00$2"));
    } else if (!type.kind().isContainer()) {
      return MAPPER.valueToTree(
          value instanceof Number || value instanceof Boolean
              ? value
              : ValueText.of(value, type, zone));
    }
    ObjectNode object = MAPPER.createObjectNode();
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, entry) ->
              object.set(ValueText.of(key, type.child(0), zone), of(entry, type.child(1), zone)));
    } else {
      for (int i = 0; i < type.fields().size(); i++) {
        object.set(type.fields().get(i).name(), of(((List<?>) value).get(i), type.child(i), zone));
      }
    }
    return object;
  }

  /** A string without its quotes, and other JSON as it is; null for JSON's null. */
  public static @Nullable String text(JsonNode node) {
    return node.isNull() || node.isMissingNode()
        ? null
        : node.isTextual() ? node.textValue() : node.toString();
  }

  /** PostgreSQL's containment, in which an array also holds each of its own scalars. */
  public static boolean contains(JsonNode whole, JsonNode part) {
    return holds(
        whole, whole.isArray() && part.isValueNode() ? MAPPER.createArrayNode().add(part) : part);
  }

  private static boolean holds(JsonNode whole, JsonNode part) {
    if (whole.getNodeType() != part.getNodeType()) {
      return false;
    } else if (part.isObject()) {
      return part.propertyStream()
          .allMatch(entry -> holds(whole.path(entry.getKey()), entry.getValue()));
    } else if (part.isArray()) {
      return part.valueStream()
          .allMatch(wanted -> whole.valueStream().anyMatch(element -> holds(element, wanted)));
    }
    return part.isNumber()
        ? whole.decimalValue().compareTo(part.decimalValue()) == 0
        : whole.equals(part);
  }
}
