package dev.anabranch.planner.load.row;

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

/** Gives a JSON value a column's type. A text column takes any value, as its JSON. */
record JsonValues(TextValues texts) {
  @Nullable Object convert(JsonNode node, DataType type) {
    if (node.isNull()) {
      return null;
    } else if (node.isTextual()) {
      return texts.parse(node.textValue(), type);
    } else if (type.kind() == TypeKind.VARCHAR) {
      return texts.parse(node.toString(), type);
    } else if (node.isInt() && type.kind().isInteger()) {
      return node.intValue();
    } else if (node.isNumber() && type.kind().isNumeric()) {
      return texts.number(node.asText(), type);
    } else if (node.isValueNode() && !type.kind().isNested()) {
      return texts.parse(node.asText(), type);
    } else if (node.isArray() && type.kind() == TypeKind.LIST) {
      List<@Nullable Object> elements = new ArrayList<>();
      node.forEach(element -> elements.add(convert(element, type.child(0))));
      return elements;
    } else if (node.isObject() && type.kind() == TypeKind.MAP) {
      return entries(node, type);
    } else if (node.isObject() && type.kind() == TypeKind.STRUCT) {
      return fields(node, type);
    }
    throw misfit(node, type);
  }

  private Map<Object, @Nullable Object> entries(JsonNode node, DataType type) {
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      Object key = texts.parse(entry.getKey(), type.child(0));
      if (key == null || entries.containsKey(key)) {
        throw misfit(node, type);
      }
      entries.put(key, convert(entry.getValue(), type.child(1)));
    }
    return entries;
  }

  private List<@Nullable Object> fields(JsonNode node, DataType type) {
    @Nullable Object[] fields = new Object[type.fields().size()];
    BitSet given = new BitSet();
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      for (int i = 0; i < fields.length; i++) {
        if (Names.same(type.fields().get(i).name(), entry.getKey())) {
          if (given.get(i)) {
            throw misfit(node, type);
          }
          given.set(i);
          fields[i] = convert(entry.getValue(), type.child(i));
        }
      }
    }
    if (given.isEmpty() && !node.isEmpty()) {
      throw misfit(node, type);
    }
    return Arrays.asList(fields);
  }

  private static AnabranchException misfit(JsonNode node, DataType type) {
    return SqlState.INVALID_CAST.error(
        "'%s' is not a valid %s.", Failures.shorten(node.toString()), type);
  }
}
