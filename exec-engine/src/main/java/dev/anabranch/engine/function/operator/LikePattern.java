package dev.anabranch.engine.function.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Utf8;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A compiled {@code LIKE} pattern, which matches UTF-8 without decoding and never backtracks. */
final class LikePattern {
  /** Stands for {@code _}: no UTF-8 has this byte. */
  private static final byte ANY = (byte) 0xFF;

  /** What lies between the {@code %} signs. */
  private final byte[][] parts;

  private final boolean hasAny;

  LikePattern(String pattern, String escape) {

    if (escape.codePointCount(0, escape.length()) > 1) {
      throw SqlState.INVALID_ESCAPE.error(
          "ESCAPE takes one character, not '%s'.", Failures.shorten(escape));
    }
    int escapeCharacter = escape.isEmpty() ? -1 : escape.codePointAt(0);
    List<byte[]> found = new ArrayList<>();
    ByteBuffer part = ByteBuffer.allocate(3 * pattern.length());
    boolean escaped = false;
    boolean sawAny = false;
    for (int character : pattern.codePoints().toArray()) {
      if (!escaped && character == escapeCharacter) {
        escaped = true;
      } else if (!escaped && character == '%') {
        found.add(Arrays.copyOf(part.array(), part.position()));
        part.clear();
      } else if (!escaped && character == '_') {
        part.put(ANY);
        sawAny = true;
      } else {
        part.put(Character.toString(character).getBytes(UTF_8));
        escaped = false;
      }
    }
    if (escaped) {
      throw SqlState.INVALID_ESCAPE.error(
          "The LIKE pattern '%s' ends with its escape character.", Failures.shorten(pattern));
    }
    found.add(Arrays.copyOf(part.array(), part.position()));
    parts = found.toArray(new byte[0][]);
    hasAny = sawAny;
  }

  boolean matches(byte[] text, int start, int end) {
    int last = parts.length - 1;
    int position = matchAt(text, start, end, parts[0]);
    if (last == 0) {
      return position == end;
    }
    for (int i = 1; i < last && position >= 0; i++) {
      position = find(text, position, end, parts[i]);
    }
    return position >= 0 && endsWith(text, position, end, parts[last]);
  }

  /** Where the part ends if it starts at {@code at}, or -1. */
  private static int matchAt(byte[] text, int at, int end, byte[] part) {
    int position = at;
    for (byte expected : part) {
      if (position >= end || (expected != ANY && expected != text[position])) {
        return -1;
      }
      position = expected == ANY ? Utf8.skip(text, position, end, 1) : position + 1;
    }
    return position;
  }

  /** Where the part's first occurrence ends, or -1. */
  private int find(byte[] text, int from, int end, byte[] part) {
    if (!hasAny) {
      int at = Utf8.indexOf(text, from, end, part);
      return at < 0 ? -1 : at + part.length;
    }
    for (int at = from, tries = 1; end - at >= part.length; at = Utf8.skip(text, at, end, 1)) {
      int after = matchAt(text, at, end, part);
      if (after >= 0) {
        return after;
      } else if (tries++ % 1024 == 0) {
        Cancellation.current().check();
      }
    }
    return -1;
  }

  private static boolean endsWith(byte[] text, int from, int end, byte[] part) {
    int position = end;
    for (int i = part.length - 1; i >= 0; i--) {
      do {
        position--;
      } while (part[i] == ANY && position >= from && Utf8.isContinuation(text[position]));
      if (position < from || (part[i] != ANY && part[i] != text[position])) {
        return false;
      }
    }
    return true;
  }
}
