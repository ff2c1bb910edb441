package dev.anabranch.storage.text;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.Boundaries.Cut;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Cuts a text between records, so that many threads can parse it. One thread uses it at a time. */
public final class Chunker {
  public static final int CHUNK_CHARS = 128 << 10;
  static final int LONGEST_RECORD = 16 << 20;

  private final FileText text;
  private final Deque<Chunk> ready = new ArrayDeque<>();
  private Boundaries boundaries = Boundaries.LINES;
  private char[] chars;
  private int length;
  private long line = 1;
  private boolean ended;
  private @Nullable IOException failure;

  public Chunker(FileText text, long expectedChars) {
    this.text = text;
    this.chars = new char[(int) Math.min(CHUNK_CHARS, expectedChars + 1)];
  }

  /** From now on, records end where these say. */
  void cutAt(Boundaries boundaries) {
    this.boundaries = boundaries;
  }

  /** The next chunk, or null at the end. */
  public @Nullable Chunk next() {
    if (ready.isEmpty()) {
      readAhead();
    }
    return ready.poll();
  }

  /**
   * Reads past empty rows to learn whether they are padding at the end of the file. A spreadsheet
   * can write a million, but all alike, so their chunks share one array. A long run of empty rows
   * that differ is not treated as padding.
   */
  private void readAhead() {
    for (long held = 0; held < LONGEST_RECORD; ) {
      Cut cut = fillToCut();
      if (cut.end() == 0) {
        Chunk first = ready.peek();
        ready.clear();
        if (first != null) {
          ready.add(new Chunk(first.chars(), first.length(), first.firstLine(), true));
        }
        return;
      }
      Chunk before = ready.peekLast();
      boolean repeats =
          before != null && Arrays.equals(before.chars(), 0, before.length(), chars, 0, cut.end());
      ready.add(
          new Chunk(before != null && repeats ? before.chars() : chars, cut.end(), line, false));
      held += repeats ? 1 : cut.end();
      discard(cut);
      if (!cut.empty()) {
        return;
      }
    }
  }

  private void discard(Cut cut) {
    line += cut.lines();
    length -= cut.end();
    char[] rest = new char[ended ? length : Math.max(CHUNK_CHARS, length)];
    System.arraycopy(chars, cut.end(), rest, 0, length);
    chars = rest;
  }

  /** The start of what is left. It ends with a whole line, though perhaps not with a record. */
  String peekLines() {
    fillBuffer();
    int end = fillToCut().end();
    return new String(chars, 0, end);
  }

  /** The start of what is left, wherever it ends. */
  String peek() {
    fillBuffer();
    requireText();
    return new String(chars, 0, length);
  }

  /** Whether a peek has shown all that is left. */
  boolean ended() {
    return ended;
  }

  /** The number of the first line that is left. */
  long line() {
    return line;
  }

  void skipLines(long count) {
    long wanted = line + count;
    while (line < wanted) {
      int end = fillToCut().end();
      if (end == 0) {
        return;
      }
      int at = 0;
      for (long reached = line; at < end && reached < wanted; at++) {
        reached += Boundaries.endsLine(chars, length, at) ? 1 : 0;
      }
      discard(Cut.at(at, chars, length));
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
      requireText();
      Cut cut = boundaries.cut(chars, length, ended);
      if (ended || cut.end() > 0) {
        return cut;
      } else if (length >= LONGEST_RECORD) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "%s, line %d: the record is longer than %,d characters. Is a closing quote missing?",
            text.location(), line, LONGEST_RECORD);
      }
      chars = Arrays.copyOf(chars, Math.min(LONGEST_RECORD, Math.max(CHUNK_CHARS, 2 * length)));
    }
  }

  private void requireText() {
    if (failure != null) {
      throw text.failure(failure, line + Cut.at(length, chars, length).lines());
    }
  }

  private void fillBuffer() {
    fill();
    if (chars.length < CHUNK_CHARS && !ended) {
      chars = Arrays.copyOf(chars, CHUNK_CHARS);
      fill();
    }
  }

  private void fill() {
    try {
      while (length < chars.length && !ended && failure == null) {
        int count = text.read(chars, length, chars.length - length);
        ended = count < 0;
        length += Math.max(count, 0);
      }
    } catch (IOException e) {
      failure = e;
    }
  }
}
