package dev.anabranch.engine.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The one spelling of each JSON document, and PostgreSQL's order of them. */
public final class Jsonb {
  private static final int LONGEST_PLAIN_NUMBER = 1000;
  private static final Comparator<Map.Entry<String, JsonNode>> BY_KEY =
      Comparator.comparing(
          entry -> entry.getKey().getBytes(UTF_8),
          Comparator.<byte[]>comparingInt(key -> key.length)
              .thenComparing(Arrays::compareUnsigned));
  private static final List<JsonNodeType> TYPES =
      List.of(
          JsonNodeType.NULL,
          JsonNodeType.STRING,
          JsonNodeType.NUMBER,
          JsonNodeType.BOOLEAN,
          JsonNodeType.ARRAY,
          JsonNodeType.OBJECT);

  private Jsonb() {}

  /** Keys go by length and then by bytes, and a number has no trailing zeros. */
  public static String text(JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .sorted(BY_KEY)
          .map(entry -> TextNode.valueOf(entry.getKey()) + ": " + text(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    } else if (node.isArray()) {
      return node.valueStream().map(Jsonb::text).collect(joining(", ", "[", "]"));
    } else if (node.isPojo()) {
      return text(JsonText.parse(node.toString()));
    } else if (node.isNumber()) {
      BigDecimal number = node.decimalValue().stripTrailingZeros();
      return Math.abs((long) number.scale()) > LONGEST_PLAIN_NUMBER
          ? number.toString()
          : number.toPlainString();
    }
    return node.toString();
  }

  /** Bytes that sort as the document does. */
  public static byte[] sortKey(JsonNode document) {
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    // PostgreSQL puts an empty array before all else, but only at the top.
    key.write(document.isArray() && document.isEmpty() ? 0 : 1);
    write(document, key);
    return key.toByteArray();
  }

  private static void write(JsonNode node, ByteArrayOutputStream key) {
    key.write(TYPES.indexOf(node.getNodeType()));
    if (node.isContainerNode()) {
      key.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(node.size()).array());
    }
    if (node.isObject()) {
      node.propertyStream()
          .sorted(BY_KEY)
          .forEach(
              entry -> {
                write(TextNode.valueOf(entry.getKey()), key);
                write(entry.getValue(), key);
              });
    } else if (node.isArray()) {
      node.forEach(element -> write(element, key));
    } else if (node.isNumber()) {
      write(node.decimalValue().stripTrailingZeros(), key);
    } else {
      key.writeBytes(node.asText().getBytes(UTF_8));
      key.write(0);
    }
  }

  /** The sign, the magnitude and the digits; for a negative number the last two are inverted. */
  private static void write(BigDecimal number, ByteArrayOutputStream key) {
    key.write(number.signum() + 1);
    byte[] digits = number.unscaledValue().abs().toString().getBytes(UTF_8);
    long magnitude = (long) number.precision() - number.scale();
    for (byte part :
        ByteBuffer.allocate(Long.BYTES + digits.length + 1)
            .putLong(magnitude ^ Long.MIN_VALUE)
            .put(digits)
            .array()) {
      key.write(number.signum() < 0 ? ~part : part);
    }
  }
}
