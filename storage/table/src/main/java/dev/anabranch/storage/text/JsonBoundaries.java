package dev.anabranch.storage.text;

/**
 * Cuts before an object at the top level. An inner object follows a comma, a colon or a bracket, so
 * no depth is counted, and a damaged record cannot hide the ones after it.
 */
final class JsonBoundaries implements Boundaries {
  /** Whether a character, after the last one that is no space, opens an object at the top. */
  static boolean startsRecord(char last, boolean opensLine, char c) {
    return c == '{' && (last == '}' || (opensLine && ",:[".indexOf(last) < 0));
  }

  @Override
  public Cut cut(char[] chars, int length, boolean ended) {
    if (ended) {
      return Cut.at(length, chars, length);
    }
    int end = 0;
    int lineStart = -1;
    char last = '[';
    boolean inString = false;
    for (int at = 0; at < length; at++) {
      char c = chars[at];
      if (c == '\n' || c == '\r') {
        inString = false;
        lineStart = at + 1;
      } else if (inString) {
        inString = c != '"';
        at += c == '\\' ? 1 : 0;
      } else if (c > ' ') {
        if (startsRecord(last, lineStart >= 0, c)) {
          end = lineStart >= 0 ? lineStart : at;
        }
        inString = c == '"';
        last = c;
        lineStart = -1;
      }
    }
    return Cut.at(end, chars, length);
  }
}
