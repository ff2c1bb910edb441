package dev.anabranch.storage.text;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.util.Iterator;

/** A cursor over JSON records. Numbers keep all their digits. */
public abstract class JsonRecords {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();
  private static final ObjectReader ONE_VALUE =
      MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private JsonRecords() {}

  /** Moves to the next record. An error here leaves the rest of the file unreadable. */
  public abstract boolean next();

  public abstract long line();

  /** The record. An error here is about this record alone, and does not say where it is. */
  public abstract JsonNode value();

  /** One JSON value. */
  public static JsonNode parse(String text) {
    try {
      return ONE_VALUE.readTree(text);
    } catch (JsonProcessingException e) {
      throw SqlState.INVALID_JSON.error(e, "This is not JSON: %s.", reason(e));
    }
  }

  public static JsonNode parse(byte[] bytes) {
    try {
      return ONE_VALUE.readTree(bytes);
    } catch (IOException e) {
      throw SqlState.INVALID_JSON.error(
          e,
          "This is not JSON: %s.",
          e instanceof JsonProcessingException known ? reason(known) : e);
    }
  }

  private static String reason(JsonProcessingException e) {
    return e.getOriginalMessage()
        .replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "");
  }

  /** Whether the text has one object on each line, and so can be cut into chunks. */
  public static boolean areLines(Chunker chunker, String location) {
    String first = chunker.peek().stripLeading().lines().findFirst().orElse("").strip();
    return (FileFormat.extension(location).matches("jsonl|ndjson") && !first.startsWith("["))
        || (first.startsWith("{") && first.endsWith("}"));
  }

  public static JsonRecords ofLines(Chunk chunk) {
    Iterator<String> lines = new String(chunk.chars(), 0, chunk.length()).lines().iterator();
    return new JsonRecords() {
      private long line = chunk.firstLine() - 1;
      private String text = "";

      @Override
      public boolean next() {
        for (text = ""; text.isBlank() && lines.hasNext(); line++) {
          text = lines.next();
        }
        return !text.isBlank();
      }

      @Override
      public long line() {
        return line;
      }

      @Override
      public JsonNode value() {
        return parse(text);
      }
    };
  }

  /** The elements of an array, or values one after another, laid out in any way. */
  public static JsonRecords ofDocument(Chunker chunker, FileText text) {
    try {
      return new Document(MAPPER.createParser(chunker.rest()), text);
    } catch (IOException e) {
      throw text.failure(e, 1);
    }
  }

  private static final class Document extends JsonRecords {
    private final JsonParser parser;
    private final FileText text;
    private JsonNode value = MAPPER.nullNode();
    private long line;
    private long recordStart;

    Document(JsonParser parser, FileText text) {
      this.text = text;
      this.parser =
          new JsonParserDelegate(parser) {
            @Override
            public JsonToken nextToken() throws IOException {
              if (currentLocation().getCharOffset() - recordStart > Chunker.LONGEST_RECORD) {
                throw SqlState.LIMIT_EXCEEDED.error(
                    "%s, line %d: the record is longer than %,d characters. Records are the elements of an array at the top.",
                    text.location(), line, Chunker.LONGEST_RECORD);
              }
              return super.nextToken();
            }
          };
    }

    @Override
    public boolean next() {
      try {
        JsonToken token = parser.nextToken();
        while (token == JsonToken.END_ARRAY
            || (token == JsonToken.START_ARRAY
                && parser.getParsingContext().getParent().inRoot())) {
          token = parser.nextToken();
        }
        if (token != null) {
          JsonLocation start = parser.currentTokenLocation();
          line = start.getLineNr();
          recordStart = start.getCharOffset();
          value = MAPPER.readTree(parser);
        }
        return token != null;
      } catch (JsonProcessingException e) {
        throw SqlState.INVALID_JSON.error(
            e,
            "%s, line %d: this is not JSON: %s.",
            text.location(),
            parser.currentLocation().getLineNr(),
            reason(e));
      } catch (IOException e) {
        throw text.failure(e, parser.currentLocation().getLineNr());
      }
    }

    @Override
    public long line() {
      return line;
    }

    @Override
    public JsonNode value() {
      return value;
    }
  }
}
