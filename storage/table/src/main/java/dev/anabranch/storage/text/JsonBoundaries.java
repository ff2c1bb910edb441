package dev.anabranch.storage.text;

/**
 * Cuts before an object at the top level. An inner object follows a comma, a colon or a bracket, so
 * no depth is counted, and a damaged record cannot hide the ones after it.
 */
final class JsonBoundaries implements Boundaries {
  @Override
  public Cut cut(char[] chars, int length, boolean ended) {
    if (ended) {
      return new Cut(length, false);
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
        if (c == '{' && lineStart >= 0 && last != ',' && last != ':' && last != '[') {
          end = lineStart;
        } else if (c == '{' && last == '}') {
          end = at;
        }
        inString = c == '"';
        last = c;
        lineStart = -1;
      }
    }
    return new Cut(end, false);
  }
}
