package dev.anabranch.storage.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.ValueText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows as JSON, each as an object on its own line. */
public record JsonRowWriter(ZoneId zone) {
  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .rootValueSeparator((String) null)
          .build();

  /** Writes one array, or else JSON Lines, and leaves {@code out} open. */
  public void write(BatchStream rows, List<Field> fields, Writer out, boolean asArray)
      throws IOException {
    DataType rowType = DataType.struct(fields);
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      boolean first = true;
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.size(); row++, first = false) {
          json.writeRaw(!asArray ? "" : first ? "[\n" : ",\n");
          write(batch.row(row), rowType, json);
          json.writeRaw(asArray ? "" : "\n");
        }
      }
      json.writeRaw(!asArray ? "" : first ? "[]\n" : "\n]\n");
    }
  }

  String text(Object value, DataType type) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(value, type, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private void write(@Nullable Object value, DataType type, JsonGenerator json) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      json.writeNumber(ValueText.of(value, type, zone));
    } else if (value instanceof Map<?, ?> entries) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        json.writeFieldName(ValueText.of(entry.getKey(), type.child(0), zone));
        write(entry.getValue(), type.child(1), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> parts && type.kind() == TypeKind.STRUCT) {
      json.writeStartObject();
      for (int i = 0; i < parts.size(); i++) {
        json.writeFieldName(type.fields().get(i).name());
        write(parts.get(i), type.child(i), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> elements) {
      json.writeStartArray();
      for (Object element : elements) {
        write(element, type.child(0), json);
      }
      json.writeEndArray();
    } else {
      json.writeString(ValueText.of(value, type, zone));
    }
  }
}
