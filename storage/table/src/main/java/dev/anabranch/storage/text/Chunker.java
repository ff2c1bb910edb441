package dev.anabranch.storage.text;

import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a text between records, so that many threads can parse it. It looks at nothing but quotes
 * and line ends, which is far quicker than parsing. One thread uses it at a time.
 */
public final class Chunker {
  public static final int CHUNK_CHARS = 128 << 10;
  static final int LONGEST_RECORD = 16 << 20;

  private final FileText text;
  private char[] chars;
  private int length;
  private long line = 1;
  private boolean ended;
  private @Nullable IOException failure;
  private @Nullable Character delimiter;
  private boolean spaced;

  /** Where the last whole record ends, and how many lines lie before that and in all. */
  private record Cut(int end, int linesBefore, int lines) {}

  public Chunker(FileText text, long expectedChars) {
    this.text = text;
    this.chars = new char[(int) Math.min(CHUNK_CHARS, expectedChars + 1)];
  }

  /** From now on a line end within a quoted CSV field ends no record. */
  void heedQuotes(char delimiter, boolean spaced) {
    this.spaced = spaced;
    this.delimiter = delimiter;
  }

  /** The next chunk, or null at the end. */
  public @Nullable Chunk next() {
    Cut cut = fillToCut();
    if (cut.end() == 0) {
      return null;
    }
    Chunk chunk = new Chunk(chars, cut.end(), line);
    length -= cut.end();
    chars = new char[ended ? length : Math.max(CHUNK_CHARS, length)];
    System.arraycopy(chunk.chars(), cut.end(), chars, 0, length);
    line += cut.linesBefore();
    return chunk;
  }

  /** The start of what is left, whether or not it ends with a record. */
  String peek() {
    fill();
    while (chars.length < CHUNK_CHARS && !ended && failure == null) {
      chars = Arrays.copyOf(chars, CHUNK_CHARS);
      fill();
    }
    if (failure != null) {
      throw text.failure(failure, line + cut().lines());
    }
    return new String(chars, 0, length);
  }

  /** Whether {@link #peek} has shown all that is left. */
  boolean ended() {
    return ended;
  }

  /** The number of the first line that is left. */
  long line() {
    return line;
  }

  void skipLines(long count) {
    long wanted = line + count;
    while (line < wanted && fillToCut().end() > 0) {
      int at = 0;
      int start = 0;
      for (; at < length && line < wanted; at++) {
        if (endsLine(at)) {
          line++;
          start = at + 1;
        }
      }
      start = ended && line < wanted ? length : start;
      length -= start;
      System.arraycopy(chars, start, chars, 0, length);
    }
  }

  /** All that is left, for a text that cannot be cut. */
  Reader rest() throws IOException {
    PushbackReader rest = new PushbackReader(text, length + 1);
    rest.unread(chars, 0, length);
    return rest;
  }

  private Cut fillToCut() {
    while (true) {
      fill();
      Cut cut = cut();
      if (failure != null) {
        throw text.failure(failure, line + cut.lines());
      } else if (ended) {
        return new Cut(length, cut.lines(), cut.lines());
      } else if (cut.end() > 0) {
        return cut;
      } else if (length >= LONGEST_RECORD) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "%s, line %d: the record is longer than %,d characters. Is a closing quote missing?",
            text.location(), line, LONGEST_RECORD);
      }
      chars = Arrays.copyOf(chars, Math.min(LONGEST_RECORD, Math.max(CHUNK_CHARS, 2 * length)));
    }
  }

  private void fill() {
    try {
      while (length < chars.length && !ended) {
        int count = text.read(chars, length, chars.length - length);
        ended = count < 0;
        length += Math.max(count, 0);
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  /** A quote opens a field only at its start, or right after a closing quote, as in the parser. */
  private Cut cut() {
    int end = 0;
    int linesBefore = 0;
    int lines = 0;
    int closedAt = -1;
    boolean quoted = false;
    for (int at = 0; at < length; at++) {
      char c = chars[at];
      if (c != '"' && c > '\r') {
        continue;
      }
      if (c == '"' && quoted) {
        quoted = false;
        closedAt = at;
      } else if (c == '"') {
        quoted = delimiter != null && (at == closedAt + 1 || startsField(at, end, delimiter));
      } else if (endsLine(at)) {
        lines++;
        if (!quoted) {
          end = at + 1;
          linesBefore = lines;
        }
      }
    }
    return new Cut(end, linesBefore, lines);
  }

  private boolean startsField(int at, int recordStart, char delimiter) {
    int start = at;
    while (spaced && start > recordStart && chars[start - 1] == ' ') {
      start--;
    }
    return start == recordStart || chars[start - 1] == delimiter;
  }

  /** A carriage return at the very end may yet be followed by its line feed. */
  private boolean endsLine(int at) {
    return chars[at] == '\n' || (chars[at] == '\r' && at + 1 < length && chars[at + 1] != '\n');
  }
}
