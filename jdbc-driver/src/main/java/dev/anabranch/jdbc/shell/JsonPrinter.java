package dev.anabranch.jdbc.shell;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.ValueText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints a result as a JSON array, with an object on each line. */
final class JsonPrinter {
  private final JsonGenerator json;
  private final ZoneId zone;

  private JsonPrinter(JsonGenerator json, ZoneId zone) {
    this.json = json;
    this.zone = zone;
  }

  static void print(Page page) {
    ResultRows rows = page.rows;
    List<String> names = distinct(rows.labels());
    JsonFactory factory =
        new JsonFactoryBuilder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .rootValueSeparator(",\n")
            .build();
    try (JsonGenerator json = factory.createGenerator(page.out)) {
      JsonPrinter writer = new JsonPrinter(json, rows.zone());
      while (page.next()) {
        json.writeRaw(page.count() == 1 ? "[\n" : "");
        json.writeStartObject();
        for (int i = 0; i < names.size(); i++) {
          json.writeFieldName(names.get(i));
          writer.write(rows.value(i), rows.type(i));
        }
        json.writeEndObject();
      }
      json.writeRaw(page.count() == 0 ? "[]\n" : "\n]\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Most readers keep only the last of two equal keys. */
  private static List<String> distinct(List<String> labels) {
    Set<String> names = new LinkedHashSet<>();
    for (String label : labels) {
      String name = label;
      for (int n = 2; names.contains(name) || (n > 2 && labels.contains(name)); n++) {
        name = label + "_" + n;
      }
      names.add(name);
    }
    return List.copyOf(names);
  }

  private void write(@Nullable Object value, DataType type) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      json.writeNumber(ValueText.of(value, type, zone));
    } else {
      switch (type.kind()) {
        case LIST -> writeList((List<?>) value, type);
        case STRUCT -> writeStruct((List<?>) value, type);
        case MAP -> writeMap((Map<?, ?>) value, type);
        default -> json.writeString(ValueText.of(value, type, zone));
      }
    }
  }

  private void writeList(List<?> items, DataType type) throws IOException {
    json.writeStartArray();
    for (Object item : items) {
      write(item, type.child(0));
    }
    json.writeEndArray();
  }

  private void writeStruct(List<?> fields, DataType type) throws IOException {
    json.writeStartObject();
    for (int i = 0; i < fields.size(); i++) {
      json.writeFieldName(type.fields().get(i).name());
      write(fields.get(i), type.child(i));
    }
    json.writeEndObject();
  }

  private void writeMap(Map<?, ?> map, DataType type) throws IOException {
    json.writeStartObject();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      json.writeFieldName(ValueText.of(entry.getKey(), type.child(0), zone));
      write(entry.getValue(), type.child(1));
    }
    json.writeEndObject();
  }
}
