package dev.anabranch.ingest.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Converts a JSON value to a column's type. A text column accepts any value, as its JSON text.
 *
 * @param inferred whether the type was inferred, in which case no value is coerced to it
 */
record JsonValues(TextValues texts, boolean inferred) {
  private static final int MAX_PLAIN_SCALE = 100;

  @Nullable Object convert(JsonNode node, DataType type) {
    return convert(node, type, "");
  }

  private @Nullable Object convert(JsonNode node, DataType type, String path) {
    if (node.isNull()) {
      return null;
    } else if (type.kind() == TypeKind.VARCHAR) {
      return texts.parse(textOf(node), type);
    } else if (node.isTextual()) {
      String text = node.textValue();
      boolean special = type.kind() == TypeKind.DOUBLE && Lossless.isNotFinite(text);
      if (inferred && !special && !texts.isNullText(text)) {
        throw Lossless.changed(node.toString(), type);
      }
      return texts.parse(text, type);
    } else if (node.isInt() && type.kind().isInteger()) {
      return node.intValue();
    } else if (node.isNumber() && type.kind().isNumeric()) {
      return number(node, type);
    } else if (node.isBoolean() && type.kind() == TypeKind.BOOLEAN) {
      return node.booleanValue();
    } else if (node.isValueNode() && !type.kind().isContainer() && !inferred) {
      return texts.parse(node.asText(), type);
    } else if (node.isArray() && type.kind() == TypeKind.LIST) {
      List<@Nullable Object> elements = new ArrayList<>();
      node.forEach(element -> elements.add(convert(element, type.child(0), path)));
      return elements;
    } else if (node.isObject() && type.kind() == TypeKind.MAP) {
      return entries(node, type, path);
    } else if (node.isObject() && type.kind() == TypeKind.STRUCT) {
      return fields(node, type, path);
    }
    throw mismatch(node, type);
  }

  private static String textOf(JsonNode node) {
    if (node.isBigDecimal() && Math.abs((long) node.decimalValue().scale()) <= MAX_PLAIN_SCALE) {
      return node.decimalValue().toPlainString();
    }
    return encodable(node.isTextual() ? node.textValue() : node.toString());
  }

  /**
   * Refuses an unpaired surrogate, which JSON can escape but UTF-8 would turn into a question mark.
   */
  private static String encodable(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && Character.isBmpCodePoint(text.codePointAt(at++))) {
        throw SqlState.INVALID_ENCODING.error(
            "'%s' holds half of a character, \\u%x.",
            Failures.shorten(text), (int) text.charAt(at - 1));
      }
    }
    return text;
  }

  private @Nullable Object number(JsonNode node, DataType type) {
    boolean whole = node.isBigDecimal() && type.kind().isInteger();
    Object value = texts.number(whole ? textOf(node) : node.asText(), type);
    if (inferred
        && value != null
        && !node.isDouble()
        && !Lossless.keeps(node.decimalValue(), value, false)) {
      throw Lossless.changed(node.asText(), type);
    }
    return value;
  }

  private Map<Object, @Nullable Object> entries(JsonNode node, DataType type, String path) {
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      Object key = texts.parse(encodable(entry.getKey()), type.child(0));
      if (key == null || entries.containsKey(key)) {
        throw mismatch(node, type);
      }
      entries.put(key, convert(entry.getValue(), type.child(1), path));
    }
    return entries;
  }

  private List<@Nullable Object> fields(JsonNode node, DataType type, String path) {
    @Nullable Object[] fields = new Object[type.fields().size()];
    BitSet given = new BitSet();
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      int field = 0;
      while (field < fields.length
          && !Names.same(type.fields().get(field).name(), entry.getKey())) {
        field++;
      }
      if (field == fields.length && inferred) {
        throw SqlState.BAD_VALUE.error(
            "The key %s%s would be lost.",
            path.isEmpty() ? "" : path.substring(1) + ".", entry.getKey());
      } else if (field == fields.length) {
        texts.column().extraField(path + "." + entry.getKey());
      } else if (given.get(field)) {
        throw mismatch(node, type);
      } else {
        given.set(field);
        DataType part = type.child(field);
        fields[field] =
            convert(
                entry.getValue(),
                part,
                part.kind().isContainer() ? path + "." + entry.getKey() : path);
      }
    }
    if (given.isEmpty() && !node.isEmpty()) {
      throw mismatch(node, type);
    }
    return Arrays.asList(fields);
  }

  private static AnabranchException mismatch(JsonNode node, DataType type) {
    return SqlState.INVALID_CAST.error(
        "'%s' is not a valid %s.", Failures.shorten(node.toString()), type);
  }
}
