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
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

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

  /** The record as text, even if it is not JSON. */
  public abstract String text();

  /** One JSON value. */
  public static JsonNode parse(String text) {
    try {
      return only(MAPPER.createParser(text));
    } catch (IOException | NumberFormatException e) {
      throw notJson(e);
    }
  }

  public static JsonNode parse(byte[] bytes) {
    try {
      return only(MAPPER.createParser(bytes));
    } catch (IOException | NumberFormatException e) {
      throw notJson(e);
    }
  }

  private static JsonNode only(JsonParser parser) throws IOException {
    try (parser) {
      JsonNode value = ONE_VALUE.readTree(new SignedZeros(parser));
      return value == null ? MAPPER.missingNode() : value;
    }
  }

  private static AnabranchException notJson(Exception e) {
    return SqlState.INVALID_JSON.error(
        e,
        "This is not JSON: %s.",
        e instanceof JsonProcessingException known
            ? reason(known)
            : String.valueOf(e.getMessage()));
  }

  private static String reason(JsonProcessingException e) {
    return e.getOriginalMessage()
        .replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "");
  }

  /**
   * Whether the text is objects one after another, and not an array. If so, the chunker now cuts
   * between them.
   */
  public static boolean areObjects(Chunker chunker) {
    boolean objects = !chunker.peek().stripLeading().startsWith("[");
    if (objects) {
      chunker.cutAt(new JsonBoundaries());
    }
    return objects;
  }

  /** A sequence of values in any layout. After a malformed one, reading resumes at the next. */
  public static JsonRecords of(Chunk chunk) {
    return new Sequence(chunk);
  }

  private static final class Sequence extends JsonRecords {
    private final char[] chars;
    private final int length;
    private @Nullable JsonParser parser;
    private int parserStart;
    private int start;
    private int end;
    private long line;
    private JsonNode value = MAPPER.nullNode();
    private @Nullable AnabranchException failure;

    Sequence(Chunk chunk) {
      this.chars = chunk.chars();
      this.length = chunk.length();
      this.line = chunk.firstLine();
    }

    @Override
    public boolean next() {
      for (; start < length && (start < end || isSpace(chars[start])); start++) {
        line += chars[start] <= '\r' && Boundaries.endsLine(chars, length, start) ? 1 : 0;
      }
      if (start == length) {
        return false;
      }
      try {
        if (parser == null) {
          parserStart = start;
          parser = new SignedZeros(MAPPER.createParser(chars, start, length - start));
        }
        parser.nextToken();
        value = MAPPER.readTree(parser);
        end = parserStart + (int) parser.currentLocation().getCharOffset();
        failure = null;
      } catch (IOException | NumberFormatException e) {
        failure = notJson(e);
        end = endOfDamage();
        parser = null;
      }
      return true;
    }

    private static boolean isSpace(char c) {
      return c == ' ' || c == '\n' || c == '\r' || c == '\t';
    }

    /**
     * Where the next record starts: at an object that can be within no other, or on a line that is
     * not indented further and does not start as the rest of a record would.
     */
    private int endOfDamage() {
      int indent = 0;
      while (start > indent && " \t".indexOf(chars[start - indent - 1]) >= 0) {
        indent++;
      }
      char last = chars[start];
      for (int at = start + 1, lineStart = -1; at < length; at++) {
        char c = chars[at];
        if (c == '\n' || c == '\r') {
          lineStart = at + 1;
        } else if (!isSpace(c)) {
          boolean opensLine = lineStart >= 0;
          if (JsonBoundaries.startsRecord(last, opensLine, c)
              || (opensLine && at - lineStart <= indent && "}]\",".indexOf(c) < 0)) {
            return at;
          }
          last = c;
          lineStart = -1;
        }
      }
      return length;
    }

    @Override
    public long line() {
      return line;
    }

    @Override
    public JsonNode value() {
      if (failure != null) {
        throw failure;
      }
      return value;
    }

    @Override
    public String text() {
      return new String(chars, start, end - start).strip();
    }
  }

  /** A {@code BigDecimal} has no negative zero, so that one is read as a double, as NaN is. */
  private static class SignedZeros extends JsonParserDelegate {
    SignedZeros(JsonParser parser) {
      super(parser);
    }

    @Override
    public boolean isNaN() throws IOException {
      return super.isNaN()
          || (getTextCharacters()[getTextOffset()] == '-'
              && getTextLength() == "-0.0".length()
              && getText().equals("-0.0"));
    }
  }

  /** The elements of an array, or of several. */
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
          new SignedZeros(parser) {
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
      } catch (NumberFormatException e) {
        throw SqlState.OVERFLOW.error(
            e, "%s, line %d: a number is out of any type's range.", text.location(), line);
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

    @Override
    public String text() {
      return value.toString();
    }
  }
}
