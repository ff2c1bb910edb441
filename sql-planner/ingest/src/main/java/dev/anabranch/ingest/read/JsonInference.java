package dev.anabranch.ingest.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.ingest.row.Lossless;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.text.Chunk;
import dev.anabranch.storage.text.Chunker;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.FileText;
import dev.anabranch.storage.text.JsonRecords;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Infers the columns of JSON files. Values with no common type are kept as JSON text. */
final class JsonInference implements Inference {
  /** The column name for an empty JSON key, which it matches loosely. */
  private static final String NAMELESS = "_";

  private final FileFormat format;
  private final Shape root = new Shape("");

  JsonInference(FileFormat format) {
    this.format = format;
  }

  @Override
  public void sample(ExternalFile file, FileText text, int records) {
    Chunker chunker = new Chunker(text, file.size());
    if (!JsonRecords.areObjects(chunker)) {
      sample(JsonRecords.ofDocument(chunker, text), records, file.location());
      return;
    }
    int left = records;
    for (Chunk chunk = chunker.next(); chunk != null; chunk = left > 0 ? chunker.next() : null) {
      left -= sample(JsonRecords.of(chunk), left, file.location());
    }
  }

  private int sample(JsonRecords records, int limit, String location) {
    int count = 0;
    for (; count < limit && records.next(); count++) {
      try {
        records
            .value()
            .properties()
            .forEach(entry -> root.field(entry.getKey()).add(entry.getValue(), 0));
      } catch (AnabranchException e) {
        throw e.state()
            .error(e, "%s, line %d: %s", location, records.line(), String.valueOf(e.getMessage()));
      }
    }
    return count;
  }

  @Override
  public List<Field> columns() {
    return root.fields.values().stream().map(Shape::asField).toList();
  }

  /** The kinds of value seen at one path in the records. */
  private final class Shape {
    private static final int MAX_DEPTH = 20;

    private final String name;
    private final Map<String, Shape> fields = new LinkedHashMap<>();
    private final ScalarTypeInference scalars = new ScalarTypeInference();
    private @Nullable Shape element;
    private boolean objects;
    private boolean notFinite;
    private boolean text;

    Shape(String name) {
      this.name = name;
    }

    Shape field(String key) {
      return fields.computeIfAbsent(
          Names.fold(key), folded -> new Shape(key.isEmpty() ? NAMELESS : key));
    }

    void add(JsonNode node, int depth) {
      if (node.isNull() || text) {
        return;
      } else if (node.isTextual()) {
        notFinite |= Lossless.isNotFinite(node.textValue());
        text =
            !Lossless.isNotFinite(node.textValue())
                && !format.nullTexts().contains(node.textValue());
      } else if (node.isBoolean() || node.isDouble()) {
        scalars.add(node.isBoolean() ? TypeKind.BOOLEAN : TypeKind.DOUBLE);
      } else if (node.isNumber()) {
        scalars.add(node.decimalValue(), node.isIntegralNumber());
      } else if (depth == MAX_DEPTH) {
        text = true;
      } else if (node.isArray()) {
        Shape elements = element == null ? new Shape("") : element;
        element = elements;
        node.forEach(each -> elements.add(each, depth + 1));
      } else {
        objects = true;
        Set<String> keys = new HashSet<>();
        for (Map.Entry<String, JsonNode> entry : node.properties()) {
          field(entry.getKey()).add(entry.getValue(), depth + 1);
          // An empty key, or two that differ only in case, cannot be struct fields. Keep the object
          // as text.
          text |= entry.getKey().isEmpty() || !keys.add(Names.fold(entry.getKey()));
        }
        text |= fields.size() > Tables.MAX_COLUMNS;
      }
    }

    Field asField() {
      return new Field(name, type());
    }

    private DataType type() {
      boolean scalar = scalars.hasValues() || notFinite;
      if (text || (scalar ? 1 : 0) + (objects ? 1 : 0) + (element == null ? 0 : 1) > 1) {
        return DataType.VARCHAR;
      } else if (element != null) {
        return DataType.list(element.type());
      } else if (!fields.isEmpty()) {
        return DataType.struct(fields.values().stream().map(Shape::asField).toList());
      } else if (notFinite && scalars.hasValues()) {
        scalars.add(TypeKind.DOUBLE);
      }
      return scalars.type();
    }
  }
}
