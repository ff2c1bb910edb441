package dev.anabranch.storage.commit;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The JSON of the warehouse's own files. Equal values give equal bytes, and so equal hashes. */
public final class Json {
  private static final long HEAP_BYTES_PER_BYTE = 4;
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
          .build();

  private static final Map<JavaType, ObjectWriter> WRITERS = new ConcurrentHashMap<>();

  private Json() {}

  static JavaType typeOf(Class<?> generic, Class<?> argument) {
    return MAPPER.getTypeFactory().constructParametricType(generic, argument);
  }

  /** An estimate of the heap that this JSON takes once parsed. */
  static long heapBytes(byte[] content) {
    return HEAP_BYTES_PER_BYTE * content.length;
  }

  public static byte[] write(Object value) {
    return write(value, MAPPER.constructType(value.getClass()));
  }

  static byte[] write(Object value, JavaType type) {
    try {
      return WRITERS.computeIfAbsent(type, MAPPER::writerFor).writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  static <T> T convert(JsonNode json, Class<T> type) {
    return MAPPER.convertValue(json, type);
  }

  /** Null if the JSON has a field that the type does not, or does not fit it at all. */
  static <T> @Nullable T convertIfAllKnown(JsonNode json, Class<T> type) {
    try {
      return MAPPER
          .readerFor(type)
          .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .readValue(json);
    } catch (IOException e) {
      return null;
    }
  }

  /** Parses the content of the file at {@code location}. */
  public static <T> T read(byte[] content, Class<T> type, String location) {
    return type.cast(read(content, MAPPER.constructType(type), location));
  }

  static Object read(byte[] content, JavaType type, String location) {
    try {
      Object value = MAPPER.readValue(content, type);
      if (value != null) {
        return value;
      }
    } catch (IOException e) {
      throw SqlState.DAMAGED_FILE.error(
          e, "The file %s is damaged: it is not the JSON that belongs there.", location);
    }
    throw StoreErrors.damaged(location, "it holds nothing");
  }

  /** The strings in a value's JSON, but for the names of fields. */
  public static List<String> textsIn(Object value) {
    List<String> texts = new ArrayList<>();
    addTexts(tree(value), texts);
    return texts;
  }

  private static void addTexts(JsonNode node, List<String> texts) {
    if (node.isTextual()) {
      texts.add(node.asText());
    }
    node.forEach(child -> addTexts(child, texts));
  }
}
